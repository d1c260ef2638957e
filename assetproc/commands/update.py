"""`export --update`, which writes shapes into tilesets that belong to the user."""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from assetproc.commands.export import check_format, expressible, load_target, not_exported, seen_from, write_one
from assetproc.diagnostics import Code, Diagnostic, error, warning
from assetproc.engines import EXPORTS
from assetproc.engines.engine import Engine, Export
from assetproc.engines.exporting.target import FileForEach, Updated
from assetproc.engines.exporting.updating import count_tiles
from assetproc.files.editing import edit_file
from assetproc.files.sources import portable_name
from assetproc.files.writing import unwritable
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset
from assetproc.project.plan import Plan
from assetproc.project.request import Request


def update_tilesets(request: Request, progress: Progress, name: str, is_dry_run: bool = False) -> Outcome:
    """Write each image's shapes into its tilesets. Given a destination, an image that has none gets a new one there."""
    (engine, export), target = EXPORTS[name], load_target(name)
    assert isinstance(target, FileForEach)
    check_format(request, name, target)
    plan, tally = start(replace(request, defaults=dict(export.defaults)))
    tilesets_of = {asset.path: _tilesets_of(asset, engine, export, plan) for asset in plan.assets}
    by_tileset: dict[str, list[Measured]] = defaultdict(list)

    def gather(measured: Measured) -> list[Diagnostic]:
        tilesets = tilesets_of[measured.asset.path]
        for tileset in () if measured.asset.is_in_doubt else tilesets:
            by_tileset[tileset].append(measured)
        if damaged := measured.asset.damaged_files:
            return [
                error(
                    Code.UNWRITABLE, f"its shapes are not written while '{portable_name(damaged[0].path)}' is damaged"
                )
            ]
        if tilesets:
            return []
        if request.destination:
            return [] if is_dry_run else write_one(target, request.destination, measured, progress)
        remedy = (
            f"add it to a tileset that has a file of its own in {engine.title}, give --out for a new one, or exclude it"
        )
        return not_exported([f"no tileset names it; {remedy}"])

    assets = plan.assets
    if export.updates_whole_project and not request.destination:
        assets = [
            each for each in assets if tilesets_of[each.path] or (each.damaged_files and each.kind.name == "sprite")
        ]
        if plan.assets and not assets:
            message = f"no tileset uses any of its images; make one in {engine.title}, or give --out for new files"
            tally.note([warning(Code.NOT_EXPORTED, message, plan.project.paths[0])])
    measure_each(expressible(assets, name, target.kinds, tally, progress), gather, plan.project, tally, progress)
    seen = {path: [seen_from(os.path.dirname(path) or ".", each) for each in by_tileset[path]] for path in by_tileset}
    edit = engine.module("edit")
    update = edit.update
    if export.updates_whole_project:
        update = partial(edit.update, with_physics=edit.images_with_physics(seen))
    for path, images in sorted(by_tileset.items()):
        _update_file(path, images, partial(update, assets=seen[path], path=path), engine, is_dry_run, tally, progress)
    return finish(request, plan.assets, tally)


def _tilesets_of(asset: Asset, engine: Engine, export: Export, plan: Plan) -> list[str]:
    """Return the files to write the image's shapes into."""
    named = dict.fromkeys(file for stated in asset.uses if stated.editable_by == engine.name for file in stated.files)
    tilesets = [path for path in named if plan.project.not_excluded(os.path.dirname(path), [os.path.basename(path)])]
    if export.updates_whole_project:
        return tilesets
    # The tilesets that cut the image come first, then those beside it, and then all that name it.
    atlases = {os.path.realpath(os.path.join(asset.place.source, name)) for name in asset.spec.atlases}
    folder = os.path.realpath(asset.place.source or ".")
    cutting = [path for path in named if os.path.realpath(path) in atlases]
    return cutting or [path for path in tilesets if os.path.dirname(os.path.realpath(path)) == folder] or tilesets


def _update_file(
    path: str,
    images: list[Measured],
    update: Callable[[bytes], Updated],
    engine: Engine,
    is_dry_run: bool,
    tally: Tally,
    progress: Progress,
) -> None:
    attempts: list[Updated] = []

    def change(old: bytes) -> bytes:
        attempts.append(update(old))
        return old if is_dry_run else attempts[-1].data

    try:
        edit_file(path, change)
    except OSError as fault:
        tally.note([unwritable(path, fault, "edit")])
        return
    except (ValueError, RecursionError) as fault:
        tally.note([error(Code.UNWRITABLE, f"cannot edit it ({fault}); save it again in {engine.title}", path)])
        return

    updated = attempts[-1]
    for measured, messages in zip(images, updated.omissions, strict=True):
        tally.note_asset(measured.asset, not_exported(f"in '{portable_name(path)}', {each}" for each in messages))
    changed = f"{'would change' if is_dry_run else 'changed'} {count_tiles(updated.changed_tiles)}"
    progress.tell(path, "; ".join([changed, *updated.notes]))
    for detail in updated.details:
        progress.explain(path, detail)
