"""Draws the tiles of each layer of a map into one image. A large level is reduced, so that the memory is bounded."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.diagnostics import AssetError
from assetproc.engines.levels import PlacedTiles, SourceLayer, SourceLevel, TileObject, compose, translation
from assetproc.engines.references import Use
from assetproc.files.sources import Sources, portable_name
from assetproc.formats.atlases.cells import Rect
from assetproc.gallery.figures import to_png
from assetproc.gallery.sprite.art import keyed_image
from assetproc.geometry.arrays import Floats
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.map.reading import MapFolder, is_chosen, open_levels
from assetproc.kinds.sprite.frames import open_sprite
from assetproc.sidecar.maps import Level, Map, MapShape

# These limit the pixels of all the layers' images together.
_MAX_LEVEL_PIXELS = 2**25
_MAX_MAP_PIXELS = 2**26
_MAX_SIDE = 2**14


class DrawnLayer(NamedTuple):
    name: str
    shapes: Sequence[MapShape]
    png: bytes | None  # This is None for a layer that shows no tiles.
    rect: Rect  # This is the part of the level that the image covers.
    opacity: float


class DrawnLevel(NamedTuple):
    level: Level
    layers: list[DrawnLayer]  # The bottom layer is first.
    factor: int  # The images are reduced by this factor.


def draw_levels(record: Map, spec: AssetSpec) -> list[DrawnLevel]:
    """Draw every layer, so that a collision layer is seen over the scenery even if only it has shapes."""
    # A layer that `map.layers` leaves out may be damaged or too large, and then only the chosen layers are drawn.
    with suppress(AssetError):
        return _draw_levels(record, spec, ("*",))
    return _draw_levels(record, spec, spec.settings.map.layers)


def _draw_levels(record: Map, spec: AssetSpec, globs: tuple[str, ...]) -> list[DrawnLevel]:
    sources = Sources(spec.path)
    files = MapFolder(sources)
    painter = _Painter(files, spec, min(_MAX_LEVEL_PIXELS, _MAX_MAP_PIXELS // len(record.levels)))
    with open_levels(sources, files, lambda name: is_chosen(name, globs)) as found:
        return [painter.draw_level(level, source) for level, source in zip(record.levels, found, strict=True)]


class _Stamp(NamedTuple):
    """A tile as it appears in a layer's image: flipped, scaled and reduced."""

    colors: Image.Image
    alpha: Image.Image


class _Painter:
    def __init__(self, files: MapFolder, spec: AssetSpec, max_pixels: int) -> None:
        self._files, self._spec, self._max_pixels = files, spec, max_pixels
        self._image = cache(self._read_image)

    def draw_level(self, level: Level, source: SourceLevel) -> DrawnLevel:
        layers = list(source.layers)
        tiles = [list(_visible_tiles(layer)) for layer in layers]
        rects = [_rect_around(each) for each in tiles]
        factor = self._factor_for(rects)
        shapes: dict[str, deque[list[MapShape]]] = defaultdict(deque)  # Several layers may have the same name.
        for built in level.layers:
            shapes[built.name].append(built.shapes)
        drawn = []
        for layer, placed, rect in zip(layers, tiles, rects, strict=True):
            name = portable_name(layer.name)
            x, y, width, height = rect
            size = math.ceil(width / factor), math.ceil(height / factor)
            png = to_png(self._draw_tiles(placed, (x, y), size, factor)) if all(size) else None
            own = shapes[name].popleft() if shapes[name] else []
            drawn.append(DrawnLayer(name, own, png, (x, y, size[0] * factor, size[1] * factor), layer.opacity))
        return DrawnLevel(level, drawn[::-1] if source.is_top_layer_first else drawn, factor)

    def _factor_for(self, rects: list[Rect]) -> int:
        """Return the reduction that fits the limits. It is a power of two, which divides most tile sizes."""
        pixels = sum(width * height for _, _, width, height in rects)
        side = max((max(rect[2:]) for rect in rects), default=0)
        return 1 << math.ceil(math.log2(max(1, math.sqrt(pixels / self._max_pixels), side / _MAX_SIDE)))

    def _draw_tiles(
        self, tiles: list[PlacedTiles], corner: tuple[int, int], size: tuple[int, int], factor: int
    ) -> Image.Image:
        stamps = [self._stamp(each, factor) for each in tiles]
        places = np.concatenate([(each.positions + _bounds(each)[0] - corner) // factor for each in tiles])
        which = np.repeat(np.arange(len(tiles)), [len(each.positions) for each in tiles])
        order = np.argsort(np.concatenate([each.order for each in tiles]))
        xs, ys = places[order].astype(int).T
        # With premultiplied alpha, pasting through a mask blends correctly, and is much faster than compositing.
        image = Image.new("RGBa", size)
        for index, x, y in zip(which[order].data, xs.data, ys.data, strict=True):
            image.paste(stamps[index].colors, (x, y), stamps[index].alpha)
        return image.convert("RGBA")

    def _stamp(self, placed: PlacedTiles, factor: int) -> _Stamp:
        assert placed.tile.rect
        (x, y, width, height), (low, high) = placed.tile.rect, _bounds(placed)
        art = self._image(placed.tile.image, placed.tile.use).crop((x, y, x + width, y + height))
        size = np.maximum(1, np.ceil((high - low) / factor)).astype(int)
        # Transform the tile at twice the size and then reduce it, so that reduced art is not speckled.
        detail = min(2, factor)
        to_stamp = compose(placed.matrix, translation(*-low)) * (size * detail / (high - low))[:, None]
        inverse = np.linalg.inv(np.vstack([to_stamp, (0, 0, 1)]))[:2]
        art = art.transform((size * detail).tolist(), Image.Transform.AFFINE, inverse.ravel().tolist()).reduce(detail)
        return _Stamp(art.convert("RGB").convert("RGBA").convert("RGBa"), art.getchannel("A"))

    def _read_image(self, path: str, use: Use) -> Image.Image:
        spec = AssetSpec(path, self._spec.settings.sprite, uses=(use,))
        return keyed_image(next(iter(open_sprite(self._files.sources_of(path), spec).pictures)))


def _visible_tiles(layer: SourceLayer) -> Iterator[PlacedTiles]:
    """Yield the layer's tiles and tile objects that have art, with the layer's offset applied."""
    if not layer.opacity:
        return
    objects = (
        PlacedTiles(item.tile, item.matrix, np.zeros((1, 2)), np.array([index]))
        for index, item in enumerate(layer.objects)
        if isinstance(item, TileObject)
    )
    for placed in (*layer.tiles, *layer.art, *objects):
        if placed.tile.rect and np.linalg.det(placed.matrix[:, :2]):
            yield placed._replace(matrix=compose(placed.matrix, translation(*layer.offset)))


def _bounds(placed: PlacedTiles) -> tuple[Floats, Floats]:
    """Return the corners of the box around the tile's art, as if its position were (0, 0)."""
    assert placed.tile.rect
    width, height = placed.tile.rect[2:]
    corners = placed.matrix @ [(0, width, 0, width), (0, 0, height, height), (1, 1, 1, 1)]
    return corners.min(axis=1), corners.max(axis=1)


def _rect_around(tiles: list[PlacedTiles]) -> Rect:
    if not tiles:
        return 0, 0, 0, 0
    boxes = np.array([np.add(_bounds(each), (each.positions.min(0), each.positions.max(0))) for each in tiles])
    (left, top), (right, bottom) = np.floor(boxes[:, 0].min(axis=0)), np.ceil(boxes[:, 1].max(axis=0))
    return int(left), int(top), int(right - left), int(bottom - top)
