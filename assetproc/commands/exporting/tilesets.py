"""Writes shapes into tilesets that belong to the user."""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from assetproc.commands.exporting.each_asset import exporter_input
from assetproc.commands.exporting.files import not_exported
from assetproc.diagnostics import Code, error
from assetproc.engines import EXPORTS
from assetproc.engines.exporting.target import Updated
from assetproc.files.editing import edit_file
from assetproc.files.sources import portable_name
from assetproc.files.writing import unwritable
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.tally import Found
from assetproc.project.assets import Asset
from assetproc.project.plan import Plan


def tilesets_by_image(name: str, plan: Plan) -> dict[str, list[str]]:
    """Map each image's path to the tilesets that should get its shapes. An image that has none is left out."""
    return {asset.path: found for asset in plan.assets if asset.uses and (found := _tilesets_of(asset, name, plan))}


def update_tilesets(
    name: str, images: list[Measured], tilesets: dict[str, list[str]], is_dry_run: bool
) -> tuple[Found, dict[str, Updated]]:
    """Edit the images' tilesets. Return the diagnostics, and what became of each file that could be edited."""
    engine, export = EXPORTS[name]
    by_tileset: dict[str, list[Measured]] = defaultdict(list)
    for image in images:
        for path in tilesets[image.asset.path]:
            by_tileset[path].append(image)
    inputs = {
        path: [exporter_input(image, os.path.dirname(path) or ".") for image in its_images]
        for path, its_images in by_tileset.items()
    }
    update = engine.module("edit").update
    if export.updates_whole_project:
        update = partial(update, with_physics=engine.module("edit").images_with_physics(inputs))

    found: Found = []
    results = {}
    for path in sorted(by_tileset):
        try:
            results[path] = _edit(path, partial(update, assets=inputs[path], path=path), is_dry_run)
        except OSError as fault:
            found.append((None, unwritable(path, fault, "edit")))
        except (ValueError, RecursionError) as fault:
            found.append(
                (None, error(Code.UNWRITABLE, f"cannot edit it ({fault}); save it again in {engine.title}", path))
            )
        else:
            for image, messages in zip(by_tileset[path], results[path].omissions, strict=True):
                warnings = not_exported(f"in '{portable_name(path)}', {each}" for each in messages)
                found += [(image.asset, each) for each in warnings]
    return found, results


def _tilesets_of(asset: Asset, name: str, plan: Plan) -> list[str]:
    engine, export = EXPORTS[name]
    named = dict.fromkeys(file for stated in asset.uses if stated.editable_by == engine.name for file in stated.files)
    tilesets = [path for path in named if plan.project.not_excluded(os.path.dirname(path), [os.path.basename(path)])]
    if export.updates_whole_project:
        return tilesets
    # The tilesets that cut the image come first, then those beside it, and then all that name it.
    atlases = {os.path.realpath(os.path.join(asset.place.source, name)) for name in asset.spec.atlases}
    folder = os.path.realpath(asset.place.source or ".")
    cutting = [path for path in named if os.path.realpath(path) in atlases]
    return cutting or [path for path in tilesets if os.path.dirname(os.path.realpath(path)) == folder] or tilesets


def _edit(path: str, update: Callable[[bytes], Updated], is_dry_run: bool) -> Updated:
    """Edit one file, and return the last attempt. The edit starts again if somebody saves the file meanwhile."""
    attempts: list[Updated] = []

    def change(old: bytes) -> bytes:
        attempts.append(update(old))
        return old if is_dry_run else attempts[-1].data

    edit_file(path, change)
    return attempts[-1]
