"""`export --update`, which writes shapes into tilesets that belong to the user."""

import os
from collections import defaultdict

from assetproc.commands.export import check_format, expressible, load_target, not_exported, seen_from, write_one
from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.engines import EXPORTS
from assetproc.engines.engine import Engine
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
    (engine, _), target = EXPORTS[name], load_target(name)
    assert isinstance(target, FileForEach)
    check_format(request, name, target)
    plan, tally = start(request)
    by_tileset: dict[str, list[Measured]] = defaultdict(list)

    def gather(measured: Measured) -> list[Diagnostic]:
        tilesets = _tilesets_of(measured.asset, engine, plan)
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

    measure_each(expressible(plan.assets, name, ("sprite",), tally, progress), gather, plan.project, tally, progress)
    for path, images in sorted(by_tileset.items()):
        _update_file(path, images, engine, is_dry_run, tally, progress)
    return finish(request, plan.assets, tally)


def _tilesets_of(asset: Asset, engine: Engine, plan: Plan) -> list[str]:
    """Return the tilesets that cut the image. Failing that, return those beside it, or else all that name it."""
    named = dict.fromkeys(file for stated in asset.uses if stated.editable_by == engine.name for file in stated.files)
    tilesets = [path for path in named if plan.project.not_excluded(os.path.dirname(path), [os.path.basename(path)])]
    atlases = {os.path.realpath(os.path.join(asset.place.source, name)) for name in asset.spec.atlases}
    folder = os.path.realpath(asset.place.source or ".")
    cutting = [path for path in named if os.path.realpath(path) in atlases]
    return cutting or [path for path in tilesets if os.path.dirname(os.path.realpath(path)) == folder] or tilesets


def _update_file(
    path: str, images: list[Measured], engine: Engine, is_dry_run: bool, tally: Tally, progress: Progress
) -> None:
    assets = [seen_from(os.path.dirname(path) or ".", each) for each in images]
    attempts: list[Updated] = []

    def change(old: bytes) -> bytes:
        attempts.append(engine.module("edit").update(old, assets, path))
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
