"""The check command: judges the assets and their sidecars, and changes neither."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from assetproc.commands.rules import broken, broken_rules, holes_in, is_on
from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.files.sources import folded_name
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.orphans import orphan_faults, unwanted_faults, with_remedy
from assetproc.pipeline.output.sidecars import find_mismatch, output_paths
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.pipeline.pool import crash_diagnostic, in_workers
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.worker import Crash
from assetproc.project.assets import Asset
from assetproc.project.request import Request
from assetproc.sidecar.models import Model


def check(request: Request, progress: Progress, sidecars: bool) -> Outcome:
    plan, tally = start(request, no_assets="error")
    project = plan.project
    to_be_watertight: list[Asset] = []

    def judge_asset(measured: Measured) -> list[Diagnostic]:
        if is_on("watertight", measured.asset.settings) and isinstance(measured.record, Model):
            to_be_watertight.append(measured.asset)
        return broken_rules(measured)

    def judge_with_outputs(measured: Measured) -> list[Diagnostic]:
        asset, found = measured.asset, judge_asset(measured)
        unwanted = unwanted_faults(measured, plan.unwanted.get(asset.path, ()), stamps, "error")
        found += [with_remedy(fault, plan.linked) for fault in unwanted]
        for ending in asset.endings:
            if mismatch := find_mismatch(measured, ending, stamps):
                found.append(error(mismatch.code, f"{asset.output(ending)} {mismatch.fault}; {mismatch.remedy}"))
        return found

    if sidecars:
        with OutputStamps(project.cache_dir, output_paths(plan.assets)) as stamps:
            measure_each(plan.assets, judge_with_outputs, project, tally, progress, project.formats)
        tally.note(plan.unlisted_outputs)
        tally.note(with_remedy(fault, plan.linked) for fault in orphan_faults(plan.orphans, "error"))
    else:
        measure_each(plan.assets, judge_asset, project, tally, progress)
    for asset, fault in [*_holes(to_be_watertight, request.jobs, progress), *_case_collisions(plan.assets)]:
        tally.note_asset(asset, [fault])
    return finish(request, plan.assets, tally)


def _holes(models: list[Asset], jobs: int | None, progress: Progress) -> Iterator[tuple[Asset, Diagnostic]]:
    work, paths = [model.job for model in models], [model.path for model in models]
    with closing(in_workers(holes_in, work, paths, jobs, progress)) as answers:
        for index, answer in answers:
            if answer:
                yield (
                    models[index],
                    crash_diagnostic(answer) if isinstance(answer, Crash) else broken("watertight", answer),
                )


def _case_collisions(assets: list[Asset]) -> Iterator[tuple[Asset, Diagnostic]]:
    alike = defaultdict(list)
    for asset in assets:
        alike[folded_name(asset.path)].append(asset)
    for first, *others in alike.values():
        for asset in others:
            if Code.CASE_COLLISION not in asset.settings.ignore:
                message = f"Windows and macOS take this and {first.path} for one file; rename one of them"
                yield asset, error(Code.CASE_COLLISION, message)
