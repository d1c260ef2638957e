"""Decides what each tile collides with: what the designer drew on it, or what its image's own settings give it."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from assetproc.engines.exporting.fixtures import repeats_own_shape
from assetproc.engines.levels import Figure, Tile
from assetproc.files.sources import InputFile, Sources, folded_name, stamp_of
from assetproc.formats.atlases.cells import Rect
from assetproc.kinds.jobs import AssetSpec, Job, OpenJob
from assetproc.kinds.map import MapJobSettings
from assetproc.kinds.map.reading import MapFolder, blaming_image
from assetproc.kinds.sprite.steps import STEPS
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Frame

Frames = dict[Rect, Frame]

# A game's maps share their tilesets, so a worker keeps those that it has measured, with the files that it read.
_measured: dict[tuple[str, bytes], tuple[list[InputFile], Frames]] = {}
_MAX_KEPT_IMAGES = 1024


class TileFigures:
    def __init__(self, files: MapFolder, images: Sequence[AssetSpec], settings: MapJobSettings) -> None:
        self._files, self._settings = files, settings
        self._images = {folded_name(spec.path): spec for spec in images}
        self._frames: dict[AssetSpec, Frames] = {}

    def missing_part(self, tile: Tile) -> str:
        """Name what the tile's shapes would be made from, if that cannot be found."""
        needs_image = tile.image and not (self._settings.map.authored and (tile.drawn or tile.is_walkable))
        return tile.missing or (f"the image '{tile.image}'" if needs_image and tile.rect is None else "")

    def of(self, tile: Tile) -> list[Figure]:
        """Return the tile's figures, measured from its top-left corner."""
        if tile.image is None:
            return list(tile.drawn)
        is_authored = self._settings.map.authored
        if is_authored and tile.is_walkable:
            return []
        if is_authored and tile.drawn:
            # The config may still make a drawn tile one-way, or turn it off. Only then does its image matter.
            frame = self._frame_of(tile) if _has_physics_or_none(self._spec_of(tile).settings) else None
            if frame and frame.method == "none":
                return []
            stated = frame.physics if frame else None
            return [with_physics(figure, tile.physics, figure.physics, stated) for figure in tile.drawn]
        # An animated tile keeps one shape, which holds the art of all its frames.
        figures = [figure for each in (tile, *tile.animation) for figure in _figures_of(self._frame_of(each))]
        return [with_physics(each, tile.physics if each.name is None else None, each.physics) for each in figures]

    def _spec_of(self, tile: Tile) -> AssetSpec:
        assert tile.image
        return self._images.get(folded_name(tile.image)) or AssetSpec(tile.image, self._settings.sprite)

    def _frame_of(self, tile: Tile) -> Frame | None:
        if tile.rect is None:
            return None
        spec = self._spec_of(tile)
        settings = replace(spec.settings, combine=False, strip_markers=False)
        if tile.use.color_key and settings.color_key == "auto":
            settings = replace(settings, color_key=tile.use.color_key)
        if frame := self._frames_of(replace(spec, settings=settings, uses=spec.uses or (tile.use,))).get(tile.rect):
            return frame
        # Something else cuts the image in another way, so cut it again as this tileset does.
        for_all_frames = tuple(rule for rule in settings.shapes or () if not rule.frames)
        settings = replace(settings, grid=None, cells="none", rects="none", atlas="none", shapes=for_all_frames)
        return self._frames_of(AssetSpec(spec.path, settings, uses=(tile.use,))).get(tile.rect)

    def _frames_of(self, spec: AssetSpec) -> Frames:
        if spec in self._frames:
            return self._frames[spec]
        sources = self._files.sources_of(spec.path)
        key = os.path.abspath(sources.path), msgspec.msgpack.encode(replace(spec, path=""))
        read, frames = _measured.get(key, ([], {}))
        folder = os.path.dirname(sources.path)
        if not read or any(
            not f.stamp or f.stamp != stamp_of(os.path.join(folder, os.fsdecode(f.reference))) for f in read
        ):
            read, frames = _measure(replace(spec, path=sources.path), spec.path)
            if len(_measured) >= _MAX_KEPT_IMAGES:
                _measured.clear()
            _measured[key] = read, frames
        sources.note(read)
        self._frames[spec] = frames
        return frames


def with_physics(figure: Figure, *sources: Physics | None) -> Figure:
    """Give the figure the physics keys of all the sources. Where two of them set one key, the later wins."""
    values = {key: value for each in sources if each for key, value in asdict(each).items() if value is not None}
    return figure._replace(physics=Physics(**values))


def _measure(spec: AssetSpec, path_in_map: str) -> tuple[list[InputFile], Frames]:
    """Measure an image as its own job does. That job reports the image's warnings, so they are dropped here."""
    sources = Sources(spec.path)
    value: Any = OpenJob(Job((spec,)), [sources])
    with blaming_image(path_in_map):
        for step in STEPS:
            value = step(value)
    return sources.input_files, {f.rect: f for f in reversed(value[0].record.frames) if not _is_turned(f)}


def _is_turned(frame: Frame) -> bool:
    return frame.rotated or frame.flip_x or frame.flip_y


def _has_physics_or_none(settings: SpriteSettings) -> bool:
    values = (value for key in Physics.__struct_fields__ for value in settings.values_of(key))
    return any(value is not None for value in values) or "none" in settings.values_of("method")


def _figures_of(frame: Frame | None) -> Iterable[Figure]:
    if frame is None:
        return
    to_corner = np.subtract(frame.origin, frame.offset or (0, 0))
    for name, shape in ((None, frame), *frame.shapes.items()):
        if name is None or not repeats_own_shape(name, shape, frame):
            for ring in shape.polygons:
                points = np.array(ring, np.float32).astype(float) + to_corner.astype(np.float32)
                yield Figure(points, "fitted", name, shape.physics or Physics())
