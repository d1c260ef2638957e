"""The build command."""

import os

from msgspec.structs import replace

from assetproc.commands.exporting import listed_exports
from assetproc.diagnostics import Diagnostic
from assetproc.files.writing import delete_temporaries
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.depfile import write_depfile
from assetproc.pipeline.output.orphans import (
    delete,
    ignores_orphan,
    is_behind_link,
    orphan_diagnostics,
    unwanted_diagnostics,
    with_remedy,
)
from assetproc.pipeline.output.sidecars import find_mismatch, output_paths, write_output
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.project.plan import make_plan
from assetproc.project.project import Project
from assetproc.project.request import Request


def build(request: Request, progress: Progress) -> Outcome:
    plan, tally = start(request)
    exports = listed_exports(plan, tally, progress)
    if exports and exports.update_tilesets():
        plan = make_plan(Project(request))  # A tileset's shapes matter to the maps that use it.
        exports = listed_exports(plan, tally, progress)
    project = plan.project
    results: dict[str, Measured] = {}

    def prune_or_warn(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        kept = []
        for diagnostic in diagnostics:
            if project.prune and not is_behind_link(diagnostic.path, plan.linked):
                delete(diagnostic.path, f"removed, because {diagnostic.message}", project.out, tally, progress)
            else:
                kept.append(with_remedy(diagnostic, plan.linked))
        return kept

    def write(measured: Measured) -> list[Diagnostic]:
        if exports:
            results[measured.asset.path] = measured
        unwanted = plan.unwanted.get(measured.asset.path)
        found = prune_or_warn(unwanted_diagnostics(measured, unwanted, stamps, "warning")) if unwanted else []
        return found + _write_outputs(measured, request.force, stamps, progress)

    # An output folder that cannot be listed is only a warning here, since the worst result is a missed orphan.
    tally.note(replace(diagnostic, severity="warning") for diagnostic in plan.unlisted_outputs)
    delete_temporaries(path for path in plan.temporaries if not is_behind_link(path, plan.linked))
    with OutputStamps(project.cache_dir, output_paths(plan.assets)) as stamps:
        files_read = measure_each(plan.assets, write, project, tally, progress, project.formats)
    orphans = {path: lost for path, lost in plan.orphans.items() if not ignores_orphan(project, lost)}
    tally.note(prune_or_warn(orphan_diagnostics(orphans, "warning")))
    if exports:
        tally.note(prune_or_warn(exports.write_files(results, "warning")))
    if request.depfile:
        write_depfile(request.depfile, plan.assets, files_read, project.config.path, project.paths, tally)
    outcome = finish(request, plan.assets, tally, files_read)
    if exports and request.list_exports:
        return outcome._replace(exports={path: os.path.exists(path) for path in exports.paths()})
    return outcome


def _write_outputs(measured: Measured, force: bool, stamps: OutputStamps, progress: Progress) -> list[Diagnostic]:
    found = []
    for suffix in measured.asset.suffixes:
        if force and not measured.asset.is_in_doubt:
            found += write_output(measured, suffix, stamps)
        elif mismatch := find_mismatch(measured, suffix, stamps):
            found += write_output(measured, suffix, stamps)
            if not measured.reason:
                progress.explain(measured.asset.output(suffix), f"written again, because it was {mismatch.code}")
    return found
