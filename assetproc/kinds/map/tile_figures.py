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
from assetproc.kinds.map.reading import MapFolder, naming_image_in_errors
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
        """Name the missing tileset, image or tile that the shapes need. Return "" if nothing is missing."""
        needs_image = tile.image and not (self._settings.map.authored and (tile.drawn or tile.is_walkable))
        return tile.missing or (f"the image '{tile.image}'" if needs_image and tile.rect is None else "")

    def is_walkable(self, tile: Tile) -> bool:
        return self._settings.map.authored and tile.is_walkable

    def figures_of(self, tile: Tile, is_orthogonal: bool) -> list[Figure]:
        """Return the tile's figures, measured from its top-left corner."""
        if tile.image is None:
            return list(tile.drawn)
        if self.is_walkable(tile):
            return []
        if self._settings.map.authored and tile.drawn:
            # The config may still make a drawn tile one-way, or turn it off. Only then does its image matter.
            frame = self._frame_of(tile) if _affects_drawn_tiles(self._spec_of(tile).settings) else None
            if frame and frame.method == "none":
                return []
            stated = frame.physics if frame else None
            return [with_physics(figure, tile.physics, figure.physics, stated) for figure in tile.drawn]
        # An animated tile keeps one shape, which holds the art of all its frames.
        frames = (self._frame_in_map(each, is_orthogonal) for each in (tile, *tile.animation))
        figures = [figure for frame in frames for figure in _frame_figures(frame)]
        return [with_physics(each, tile.physics if each.name is None else None, each.physics) for each in figures]

    def _spec_of(self, tile: Tile) -> AssetSpec:
        assert tile.image
        return self._images.get(folded_name(tile.image)) or AssetSpec(tile.image, self._settings.sprite)

    def _frame_in_map(self, tile: Tile, is_orthogonal: bool) -> Frame | None:
        frame = self._frame_of(tile)
        # The default squares a tile off to meet its neighbours, but a square would overhang a hexagon or a diamond.
        if frame and frame.method == "tile" and not is_orthogonal and self._spec_of(tile).settings.method == "auto":
            return self._frame_of(tile, method="hull")
        return frame

    def _frame_of(self, tile: Tile, method: str | None = None) -> Frame | None:
        if tile.rect is None:
            return None
        spec = self._spec_of(tile)
        settings = replace(spec.settings, combine=False, strip_markers=False, method=method or spec.settings.method)
        if tile.use.color_key and settings.color_key == "auto":
            settings = replace(settings, color_key=tile.use.color_key)
        if frame := self._frames_of(replace(spec, settings=settings, uses=spec.uses or (tile.use,))).get(tile.rect):
            return frame
        # The config or another tileset cuts the image differently, so cut it again as this tileset does.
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
        if not read or not all(_is_unchanged(file, folder) for file in read):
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
    with naming_image_in_errors(path_in_map):
        for step in STEPS:
            value = step(value)
    return sources.input_files, {f.rect: f for f in reversed(value[0].record.frames) if not _is_turned(f)}


def _is_unchanged(file: InputFile, folder: str) -> bool:
    return file.stamp is not None and file.stamp == stamp_of(os.path.join(folder, os.fsdecode(file.reference)))


def _is_turned(frame: Frame) -> bool:
    return frame.rotated or frame.flip_x or frame.flip_y


def _affects_drawn_tiles(settings: SpriteSettings) -> bool:
    """Return whether the settings give any frame a physics key, or the method "none"."""
    values = (value for key in Physics.__struct_fields__ for value in settings.values_of(key))
    return any(value is not None for value in values) or "none" in settings.values_of("method")


def _frame_figures(frame: Frame | None) -> Iterable[Figure]:
    if frame is None:
        return
    to_corner = np.subtract(frame.origin, frame.offset or (0, 0))
    for name, shape in ((None, frame), *frame.shapes.items()):
        if name is None or not repeats_own_shape(name, shape, frame):
            for ring in shape.polygons:
                points = np.array(ring, np.float32).astype(float) + to_corner.astype(np.float32)
                yield Figure(points, "fitted", name, shape.physics or Physics())
