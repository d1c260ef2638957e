"""Exports scenes and tile sets for Godot 3 and 4."""

import re
from functools import partial

from assetproc.engines.exporting.fixtures import without_shape_slices
from assetproc.engines.exporting.target import NOTICE, FileForEach, OneAsset, Rendered
from assetproc.engines.godot.export.document import Version
from assetproc.engines.godot.export.models import model_scene
from assetproc.engines.godot.export.sprites import sprite_scene
from assetproc.engines.godot.export.tilesets import tile_set
from assetproc.settings.sprite import ShapeSettings, SpriteSettings
from assetproc.sidecar.models import Model
from assetproc.sidecar.sprites import Sprite


def render(version: Version, asset: OneAsset[Sprite | Model]) -> Rendered:
    record, settings = asset.record, asset.settings.sprite
    if isinstance(record, Model):
        return model_scene(version, record, asset.settings.model)

    record = without_shape_slices(record, settings)
    is_steady = _is_set(settings, "steady") or settings.method == "character"
    is_animation = is_steady or bool(record.tags) or any(frame.duration_ms for frame in record.frames)
    if is_animation or len(record.frames) == 1:
        return sprite_scene(version, record, is_steady)
    tiles = tile_set(version, record, settings, asset.path)
    is_tileset = asset.is_tileset or _is_set(settings, "snap") or settings.method == "tile"
    if is_tileset and tiles.files:
        return tiles
    scene = sprite_scene(version, record, is_steady)
    if is_tileset:
        return Rendered(scene.files, [*tiles.omissions, *scene.omissions])
    # A grid alone does not tell a tileset from an animation, so such a sheet is written as both where it can be.
    return scene if tiles.omissions else Rendered(scene.files | tiles.files, scene.omissions)


def _is_set(settings: SpriteSettings, key: str) -> bool:
    """Return whether the key differs from its default for any shape of any frame."""
    values = [value for rule in settings.shapes or () for name, value in rule.values if name == key]
    return any(value != getattr(ShapeSettings(), key) for value in [getattr(settings, key), *values])


def _target(version: Version) -> FileForEach[Sprite | Model]:
    mark = re.compile(f"; {NOTICE}".encode())
    return FileForEach((".tscn", ".tres"), mark, partial(render, version))


TARGETS = {"godot": _target(3), "godot4": _target(4)}
