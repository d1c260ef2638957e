"""Has the steps that commands share: `start` plans a run, `measure_each` measures its assets, and `finish` reports."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from assetproc.diagnostics import Code, Diagnostic, Severity, UsageError, error
from assetproc.files.paths import prefix_of
from assetproc.files.writing import delete_temporaries, unwritable
from assetproc.kinds.process import OUT_OF_MEMORY
from assetproc.pipeline.decisions import decisions
from assetproc.pipeline.measure import Measured, measure
from assetproc.pipeline.output.clashes import is_used_by_build
from assetproc.pipeline.output.log import append_blocks, log_block
from assetproc.pipeline.output.reports import write_report
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.results import Report
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset, FilesRead
from assetproc.project.plan import Plan, make_plan
from assetproc.project.project import Project
from assetproc.project.request import Request
from assetproc.sidecar.codec import Format

Step = Callable[[Measured], list[Diagnostic]]


class Outcome(NamedTuple):
    report: Report
    assets: list[Asset]
    files_read: FilesRead
    # If the request has `list_exports`, this maps each file that an export may write to whether it exists.
    exports: Mapping[str, bool] = {}


def start(request: Request, no_assets: Severity | None = "warning") -> tuple[Plan, Tally]:
    """Plan the run. `no_assets` is the severity of finding none, or None if that is fine."""
    project = Project(request)
    plan = make_plan(project)
    logs = any(_is_logged(asset, request) for asset in plan.assets)
    for path in (request.depfile, request.report_file, project.log_file if logs else None):
        if path and is_used_by_build(path, plan.assets, project.config.path, {}):
            raise UsageError(f"{path}: the build reads or makes this file, so it cannot also write here; rename one")
    for path in filter(None, (request.depfile, request.report_file)):
        delete_temporaries(project.listings.folder(prefix_of(os.path.dirname(path) or ".")).temporary_paths)
    for folder in project.listings.walk(request.destination) if request.destination else ():
        delete_temporaries([] if folder.linked else folder.temporary_paths)

    tally = Tally(project, len(plan.assets))
    tally.note(plan.diagnostics)
    if no_assets and not plan.assets:
        message = "no sprite, map or model was found, or all are excluded; check the path, include and exclude"
        tally.note([Diagnostic(project.paths[0], no_assets, Code.NO_ASSETS, message)])
    return plan, tally


def measure_each(
    assets: list[Asset], step: Step, project: Project, tally: Tally, progress: Progress, formats: Sequence[Format] = ()
) -> FilesRead:
    """Measure, count and log the assets, and call `step` for each one that has a record.

    `formats` are those in which the step will want the record, so that the workers can encode it.
    """
    request = project.request
    files_read: FilesRead = {}
    blocks: dict[str, str] = {}

    def take(measured: Measured) -> None:
        asset, found = measured.asset, measured.diagnostics
        if measured.inputs:  # Only an asset that was measured successfully has a digest of its inputs.
            found = found + step(measured)
            if request.keep_records:
                tally.records[asset.path] = measured.record
            if measured.reason or measured.was_written:
                tally.summary.built += 1
            else:
                tally.summary.cached += 1
        if found:
            found = tally.note_asset(asset, found)
        if _is_logged(asset, request):
            blocks[asset.path] = log_block(asset.path, measured.result.record, found)

    with closing(measure(assets, formats, project.cache_dir, request.force, request.jobs, progress)) as results:
        for measured in results:
            files_read[measured.asset.path] = measured.members
            try:
                if progress.is_verbose:
                    _explain(measured, project, progress)
                take(measured)
            except MemoryError:
                tally.note_asset(measured.asset, [OUT_OF_MEMORY])
    if blocks:
        tally.note(_write_log([blocks[path] for path in sorted(blocks)], assets, project, files_read))
    return files_read


def finish(request: Request, assets: list[Asset], tally: Tally, files_read: FilesRead | None = None) -> Outcome:
    if request.report_file:
        paths = [asset.path for asset in assets]
        tally.note(write_report(request.report_file, request.report, tally.report(), paths, request.strict))
    return Outcome(tally.report(), assets, files_read or {})


def _explain(measured: Measured, project: Project, progress: Progress) -> None:
    reasons = [f"measured, because {measured.reason}"] if measured.reason else []
    for line in reasons + decisions(measured.asset, measured.result, project):
        progress.explain(measured.asset.path, line)


def _is_logged(asset: Asset, request: Request) -> bool:
    return request.log if asset.settings.log is None else asset.settings.log


def _write_log(blocks: list[str], assets: list[Asset], project: Project, files_read: FilesRead) -> list[Diagnostic]:
    path = project.log_file
    # Only now is it known which files the models read.
    if is_used_by_build(path, assets, project.config.path, files_read):
        return [error(Code.UNWRITABLE, "an asset is made from this file; give the log another name", path)]
    try:
        append_blocks(path, blocks)
    except OSError as exception:
        return [unwritable(path, exception)]
    return []
