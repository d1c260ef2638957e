"""Frames laid over one another, for `steady` and `combine`."""

import math

import numpy as np
import shapely
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Cell, Size
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.rings import Point, Ring, bounds_of, ring_around
from assetproc.kinds.sprite.fitting.regions import Region, origin_of
from assetproc.settings.sprite import SpriteSettings

_MAX_PIXELS = 2**29


class Overlay:
    """Regions laid over one another in one frame, origin on origin, as the game draws them."""

    def __init__(self, frame_size: Size, origin: Point, is_counted: bool = False) -> None:
        """Only a counted overlay has a core other than the union. It takes four times the memory."""
        self._frame_size, self._origin = frame_size, origin
        self._counts, self._left, self._top = np.zeros((0, 0), np.uint32 if is_counted else bool), 0, 0
        self.filled = 0  # how many of the regions had pixels
        self._rings: list[Ring] = []

    def add(self, region: Region) -> None:
        dx, dy = shift_between(region.origin, self._origin)
        if region.ring:
            self._rings.append([(x + dx, y + dy) for x, y in region.ring])
        solid = region.solid
        # A shift by part of a pixel touches the pixels on both sides.
        if dx % 1:
            solid = np.pad(solid, [(0, 0), (0, 1)]) | np.pad(solid, [(0, 0), (1, 0)])
        if dy % 1:
            solid = np.pad(solid, [(0, 1), (0, 0)]) | np.pad(solid, [(1, 0), (0, 0)])
        self._paint(solid, region.offset[0] + math.floor(dx), region.offset[1] + math.floor(dy))
        self.filled += bool(solid.any())

    def region(self, core: float = 0) -> Region:
        """The pixels that are solid in at least that share of the regions that have any, and one ring for all rings."""
        solid = self._counts >= max(1, math.ceil(round(core * self.filled, 6)))
        ring = self._rings[0] if self._rings else None
        if any(other != ring for other in self._rings):
            ring = ring_around(shapely.union_all([shapely.Polygon(other) for other in self._rings]))
        return Region(self._frame_size, self._origin, solid, (self._left, self._top), ring)

    def _paint(self, mask: Mask, x: int, y: int) -> None:
        """The canvas grows to hold it."""
        if not self._counts.size:
            self._left, self._top = x, y
        (height, width), (rows, columns) = mask.shape, self._counts.shape
        before = max(0, self._top - y), max(0, self._left - x)
        after = max(0, y + height - self._top - rows), max(0, x + width - self._left - columns)
        if any(before) or any(after):
            rows, columns = rows + before[0] + after[0], columns + before[1] + after[1]
            if rows * columns > _MAX_PIXELS:
                message = f"laid origin on origin, its frames span {columns}x{rows}, over 2^29 pixels"
                raise AssetError(Code.TOO_LARGE, f"{message}; correct their pivots, or set sprite.origin")
            self._counts = np.pad(self._counts, list(zip(before, after, strict=True)))
            self._top, self._left = self._top - before[0], self._left - before[1]
        self._counts[y - self._top : y - self._top + height, x - self._left : x - self._left + width] += mask


def combined_cell(cells: list[Cell], name: str, settings: SpriteSettings) -> Cell:
    """The one frame that stands for them all. Each of its slices is the box around those of that name."""
    widths, heights = zip(*(cell.size for cell in cells), strict=True)
    whole = replace(cells[0], name=name, size=(max(widths), max(heights)), offset=(0, 0), duration_ms=None)
    corners: dict[str, Ring] = {}
    for cell in cells:
        for slice_name, (x, y, width, height) in (cell.slices or {}).items():
            dx, dy = shift_between(origin_of(cell, settings), origin_of(whole, settings))
            corners.setdefault(slice_name, []).extend([(x + dx, y + dy), (x + width + dx, y + height + dy)])
    slices = {}
    for slice_name, points in corners.items():
        left, top, right, bottom = bounds_of(points)
        x, y = math.floor(left), math.floor(top)
        slices[slice_name] = (x, y, math.ceil(right) - x, math.ceil(bottom) - y)
    return replace(whole, slices=slices)


def shift_between(origin: Point, target: Point) -> Point:
    """What moves one origin onto another. Rounded, since a pivot's fraction often just misses a whole pixel."""
    return round(target[0] - origin[0], 6), round(target[1] - origin[1], 6)
