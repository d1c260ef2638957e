"""The check command, which judges the assets, their sidecars and their exports, and changes none of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from assetproc.commands.exporting import listed_exports
from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.files.sources import folded_name
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import FileRule
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.orphans import orphan_diagnostics, unwanted_diagnostics, with_remedy
from assetproc.pipeline.output.sidecars import find_mismatch, output_paths
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.pipeline.pool import crash_diagnostic, in_workers
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.worker import Crash
from assetproc.project.assets import Asset
from assetproc.project.request import Request
from assetproc.settings import Settings


def check(request: Request, progress: Progress, sidecars: bool) -> Outcome:
    plan, tally = start(request, no_assets="error")
    project = plan.project
    exports = listed_exports(plan, tally, progress, is_check=True)
    results: dict[str, Measured] = {}
    file_rules: list[tuple[Asset, str]] = []

    def judge_asset(measured: Measured) -> list[Diagnostic]:
        asset = measured.asset
        file_rules.extend((asset, key) for key in asset.kind.module("rules").FILE_RULES if _is_on(key, asset.settings))
        return [_broken(key, problem) for key, problem in _apply_rules(measured) if problem]

    def judge_with_outputs(measured: Measured) -> list[Diagnostic]:
        asset, found = measured.asset, judge_asset(measured)
        if exports:
            results[asset.path] = measured
        unwanted = unwanted_diagnostics(measured, plan.unwanted.get(asset.path, ()), stamps, "error")
        found += [with_remedy(diagnostic, plan.linked) for diagnostic in unwanted]
        for suffix in asset.suffixes:
            if mismatch := find_mismatch(measured, suffix, stamps):
                found.append(error(mismatch.code, f"{asset.output(suffix)} {mismatch.problem}; {mismatch.remedy}"))
        return found

    if sidecars:
        with OutputStamps(project.cache_dir, output_paths(plan.assets)) as stamps:
            measure_each(plan.assets, judge_with_outputs, project, tally, progress, project.formats)
        tally.note(plan.unlisted_outputs)
        orphans = orphan_diagnostics(plan.orphans, "error")
        if exports:
            exports.update_tilesets()
            orphans += exports.write_files(results, "error")
        tally.note(with_remedy(orphan, plan.linked) for orphan in orphans)
    else:
        measure_each(plan.assets, judge_asset, project, tally, progress)

    for asset, found in [*_apply_file_rules(file_rules, request.jobs, progress), *_case_collisions(plan.assets)]:
        tally.note_asset(asset, [found])
    return finish(request, plan.assets, tally)


def _apply_rules(measured: Measured) -> Iterator[tuple[str, str | None]]:
    """Yield the key of each rule that is on, with what the asset gets wrong, if anything."""
    asset, settings = measured.asset, measured.asset.settings
    limit, size = settings.check.max_file_kb, measured.input_files[0].size / 1024
    if _is_on("max_file_kb", settings) and size > limit:
        yield "max_file_kb", f"the file is {size:.1f} KB, over {limit:g}; make it smaller"
    pattern = settings.check.name_pattern
    if _is_on("name_pattern", settings) and not re.fullmatch(pattern or "", measured.record.source):
        yield "name_pattern", f"the whole file name must match '{pattern}'; rename it"
    for key, rule in asset.kind.module("rules").RULES.items():
        if _is_on(key, settings):
            yield key, rule(measured.record, getattr(settings.check, key), settings)


def _apply_file_rules(
    rules: list[tuple[Asset, str]], jobs: int | None, progress: Progress
) -> Iterator[tuple[Asset, Diagnostic]]:
    work = [(asset.kind.module("rules").FILE_RULES[key], asset.spec) for asset, key in rules]
    with closing(in_workers(_steps_of_file_rule, work, [asset.path for asset, _ in rules], jobs, progress)) as answers:
        for index, answer in answers:
            asset, key = rules[index]
            if answer:
                yield asset, crash_diagnostic(answer) if isinstance(answer, Crash) else _broken(key, answer)


def _steps_of_file_rule(work: tuple[FileRule, AssetSpec]) -> list[Callable[[Any], str | None]]:
    rule, spec = work
    return [lambda _: rule(spec)]


def _is_on(key: str, settings: Settings) -> bool:
    value = getattr(settings.check, key)
    return value is not False and value != () and key.replace("_", "-") not in settings.ignore


def _broken(key: str, problem: str) -> Diagnostic:
    return error(Code(key.replace("_", "-")), f"{problem}, or change check.{key}")


def _case_collisions(assets: list[Asset]) -> Iterator[tuple[Asset, Diagnostic]]:
    alike = defaultdict(list)
    for asset in assets:
        alike[folded_name(asset.path)].append(asset)
    for first, *others in alike.values():
        for asset in others:
            if Code.CASE_COLLISION not in asset.settings.ignore:
                message = f"Windows and macOS take this and {first.path} for one file; rename one of them"
                yield asset, error(Code.CASE_COLLISION, message)
