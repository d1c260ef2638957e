"""The preview command: which assets need drawing, and where their files and the gallery go."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from assetproc.commands.advice import Adviser
from assetproc.diagnostics import Code, Diagnostic
from assetproc.files.paths import prefix_of
from assetproc.files.writing import write_marked
from assetproc.gallery.cards import Card
from assetproc.gallery.drawing import Drawn, draw, is_viewer_script
from assetproc.gallery.figures import Figures, read_figures
from assetproc.gallery.gallery import gallery_page, is_gallery
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import decode_result
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.pipeline.pool import crash_diagnostic, in_workers
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.worker import Crash, Step
from assetproc.project.assets import Asset
from assetproc.project.file_names import PREVIEW_SUFFIX
from assetproc.project.plan import Plan
from assetproc.project.request import Request

_SCRIPT_ENDING = ".preview.js"


class _Outdated(NamedTuple):
    asset: Asset
    result: bytes
    warnings: list[Code]  # those that are not ignored, since the advice goes by them
    inputs: bytes


def preview(request: Request, progress: Progress) -> tuple[Outcome, str | None]:
    """Also gives the gallery's path, unless it was not written."""
    assert request.destination
    out = prefix_of(request.destination)
    plan, tally = start(request)
    figures: dict[str, Figures] = {}
    outdated: list[_Outdated] = []

    def sort_out(measured: Measured) -> list[Diagnostic]:
        asset = measured.asset
        warnings = [found.code for found in measured.diagnostics if found.code not in asset.settings.ignore]
        inputs, (picture, script) = measured.inputs + " ".join(warnings).encode(), _paths(out, asset)
        if stamps.is_current(picture, inputs) and stamps.is_current(script, inputs):
            with suppress(OSError):
                figures[asset.path] = read_figures(picture)
        if asset.path not in figures:
            outdated.append(_Outdated(asset, measured.encoded_result, warnings, inputs))
        return []

    with OutputStamps(plan.project.cache_dir, [path for a in plan.assets for path in _paths(out, a)]) as stamps:
        measure_each(plan.assets, sort_out, plan.project, tally, progress)
        for asset, drawn, faults in _draw_all(outdated, out, stamps, request.jobs, progress):
            tally.note_asset(asset, faults)
            if drawn:
                figures[asset.path] = drawn
    page = None
    if plan.assets:  # a mistyped path or glob should not cost the last gallery
        cards = list(_cards(plan, out, figures, tally.report().diagnostics))
        tally.note(faults := write_marked(out + "index.html", gallery_page(cards), is_gallery))
        page = None if faults else out + "index.html"
    return finish(request, plan.assets, tally), page


def _draw_all(
    outdated: list[_Outdated], out: str, stamps: OutputStamps, jobs: int | None, progress: Progress
) -> Iterator[tuple[Asset, Figures | None, list[Diagnostic]]]:
    """Draw each asset and write its files. Gives its figures if it has a picture, and what went wrong."""
    work = [(each.asset.spec, each.result, each.warnings) for each in outdated]
    answers: Generator[tuple[int, Drawn | Diagnostic | Crash]]
    answers = in_workers(_drawing_steps, work, [each.asset.path for each in outdated], jobs, progress)
    with closing(answers):
        for index, answer in answers:
            asset, inputs = outdated[index].asset, outdated[index].inputs
            picture, script = _paths(out, asset)
            if not isinstance(answer, Drawn):
                yield asset, None, [crash_diagnostic(answer) if isinstance(answer, Crash) else answer]
            elif faults := write_marked(picture, answer.picture, lambda _: True):  # the suffix is its mark
                yield asset, None, faults
            else:
                progress.explain(picture, "drawn")
                stamps.learn(picture, inputs, answer.picture, None)
                if not (faults := write_marked(script, answer.script, is_viewer_script)):
                    stamps.learn(script, inputs, answer.script, None)
                yield asset, answer.figures, faults


def _drawing_steps(_: object) -> list[Step]:
    return [_draw_encoded]


def _draw_encoded(work: tuple[AssetSpec, bytes, list[Code]]) -> Drawn | Diagnostic:
    spec, result, warnings = work
    record = decode_result(result).record
    assert record
    return draw(spec, record, warnings)


def _cards(plan: Plan, out: str, figures: dict[str, Figures], diagnostics: list[Diagnostic]) -> Iterator[Card]:
    adviser, by_path = Adviser(plan.project), defaultdict(list)
    for diagnostic in diagnostics:
        by_path[diagnostic.path].append(diagnostic)
    for asset in plan.assets:
        name, (picture, script) = asset.place.from_root + asset.name, _paths(out, asset)
        found = [diagnostic for path in (asset.path, picture, script) for diagnostic in by_path.get(path, ())]
        card = Card(name, asset.kind.name, asset.settings.sidecar, found)
        if drawn := figures.get(asset.path):
            card = card._replace(
                picture=name + PREVIEW_SUFFIX,
                script=None if script in by_path else name + _SCRIPT_ENDING,  # a user's own file must not be run
                figures=drawn,
                tips=tuple(adviser.tip(asset, advice) for advice in drawn.advice if asset.settings.sidecar),
            )
        yield card


def _paths(out: str, asset: Asset) -> tuple[str, str]:
    """Of its picture, and of the viewer's script."""
    start = out + asset.place.from_root.replace("/", os.sep) + asset.name
    return start + PREVIEW_SUFFIX, start + _SCRIPT_ENDING
