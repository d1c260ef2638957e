"""The preview command. It draws the assets whose pictures are out of date, and writes the gallery's page."""

import os
from collections import defaultdict
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from assetproc.commands.advice import TipWriter
from assetproc.commands.old_pictures import PictureLog
from assetproc.diagnostics import Code, Diagnostic
from assetproc.files.paths import prefix_of, relative_path, relative_prefix
from assetproc.files.writing import write_marked
from assetproc.gallery.cards import Card
from assetproc.gallery.drawing import SCRIPT_SUFFIX, Drawn, draw, is_viewer_script
from assetproc.gallery.figures import Figures
from assetproc.gallery.gallery import gallery_page, is_gallery
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import decode_result
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.orphans import delete
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.pipeline.pool import crash_diagnostic, in_workers
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.worker import Crash, Step
from assetproc.project.assets import Asset
from assetproc.project.file_names import PREVIEW_SUFFIX
from assetproc.project.plan import Plan
from assetproc.project.request import Request


class _Task(NamedTuple):
    """What a worker needs to draw one asset."""

    spec: AssetSpec
    encoded_result: bytes
    warnings: list[Code]  # The advice depends on the warnings, so the ones that the user ignores are left out.


def preview(request: Request, progress: Progress) -> tuple[Outcome, str | None]:
    """Run the command. Return its outcome, and the path of the page if that was written."""
    assert request.destination
    out = prefix_of(request.destination)
    plan, tally = start(request)
    figures: dict[str, Figures] = {}
    outdated: list[tuple[Asset, bytes]] = []
    tasks: list[_Task] = []

    def reuse_or_queue(measured: Measured) -> list[Diagnostic]:
        asset = measured.asset
        warnings = [found.code for found in measured.diagnostics if found.code not in asset.settings.ignore]
        inputs, (picture, script) = measured.inputs + " ".join(warnings).encode(), _paths(out, asset)
        if picture in drawn_before and stamps.is_current(picture, inputs) and stamps.is_current(script, inputs):
            figures[asset.path] = drawn_before[picture]
        else:
            outdated.append((asset, inputs))
            tasks.append(_Task(asset.spec, measured.encoded_result, warnings))
        return []

    def write_files(asset: Asset, inputs: bytes, drawn: Drawn) -> list[Diagnostic]:
        picture, script = _paths(out, asset)
        if errors := write_marked(picture, drawn.picture, lambda _: True):  # The suffix shows that the file is ours.
            return errors
        progress.explain(picture, "drawn")
        figures[asset.path] = drawn.figures
        log.add(picture, drawn.figures)
        stamps.learn(picture, inputs, drawn.picture, None)
        if not (errors := write_marked(script, drawn.script, is_viewer_script)):
            stamps.learn(script, inputs, drawn.script, None)
        return errors

    paths = [path for asset in plan.assets for path in _paths(out, asset)]
    with OutputStamps(plan.project.cache_dir, paths) as stamps, PictureLog(plan.project, request.destination) as log:
        drawn_before = log.figures_of([path for path in paths if path.endswith(PREVIEW_SUFFIX)])
        measure_each(plan.assets, reuse_or_queue, plan.project, tally, progress)
        with closing(in_workers(_steps, tasks, [a.path for a, _ in outdated], request.jobs, progress)) as answers:
            for index, answer in answers:
                asset, inputs = outdated[index]
                answer = crash_diagnostic(answer) if isinstance(answer, Crash) else answer
                tally.note_asset(asset, write_files(asset, inputs, answer) if isinstance(answer, Drawn) else [answer])
    page = None
    if plan.assets:  # Otherwise a mistyped path or glob would empty the existing gallery.
        # Folders that this leaves empty are deleted too, unless they could be the user's folders of art.
        tidied = request.destination if relative_path(plan.project.root, request.destination) is None else None
        for path in log.files_of_deleted_assets(set(paths)):
            delete(path, "removed, because its asset is gone", tidied, tally, progress)
        html = _page(plan, out, figures, tally.report().diagnostics)
        tally.note(errors := write_marked(out + "index.html", html, is_gallery))
        page = None if errors else out + "index.html"
    return finish(request, plan.assets, tally), page


def _steps(_: _Task) -> list[Step]:
    return [_draw]


def _draw(task: _Task) -> Drawn | Diagnostic:
    record = decode_result(task.encoded_result).record
    assert record
    return draw(task.spec, record, task.warnings)


def _page(plan: Plan, out: str, figures: dict[str, Figures], diagnostics: list[Diagnostic]) -> bytes:
    writer, by_path, cards = TipWriter(plan.project), defaultdict(list), []
    for diagnostic in diagnostics:
        by_path[diagnostic.path].append(diagnostic)
    for asset in plan.assets:
        name, (picture, script) = asset.place.from_root + asset.name, _paths(out, asset)
        # If the script could not be written, the file may be the user's own, and the page must not run it.
        has_script = script not in by_path
        found = [diagnostic for path in (asset.path, picture, script) for diagnostic in by_path.pop(path, ())]
        card = Card(name, asset.kind.name, asset.settings.sidecar, found)
        if drawn := figures.get(asset.path):
            card = card._replace(
                picture=name + PREVIEW_SUFFIX,
                script=name + SCRIPT_SUFFIX if has_script else None,
                figures=drawn,
                tips=tuple(writer.tip(asset, advice) for advice in drawn.advice if asset.settings.sidecar),
            )
        cards.append(card)
    # The diagnostics that are left are about other files, such as the config. Like the cards, they start at the root.
    others = [
        replace(diagnostic, path=relative_prefix(os.path.dirname(path), plan.project.root) + os.path.basename(path))
        for path, found in by_path.items()
        for diagnostic in found
    ]
    return gallery_page(cards, others)


def _paths(out: str, asset: Asset) -> tuple[str, str]:
    """Return the paths of the asset's picture and of its script for the viewer."""
    stem = out + asset.place.from_root.replace("/", os.sep) + asset.name
    return stem + PREVIEW_SUFFIX, stem + SCRIPT_SUFFIX
