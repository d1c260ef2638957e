"""Lays frames over one another, so that they can share a shape under `steady`, `combine` or `character`."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Cell, Size
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.masks import solid_box
from assetproc.geometry.planar.rings import Point, Ring, bounds_of, ring_around
from assetproc.kinds.sprite.fitting.regions import Region, origin_of
from assetproc.settings.sprite import SpriteSettings

_MAX_PIXELS = 2**29


class Stance(NamedTuple):
    """Where the art stands in one frame, measured from the frame's top-left corner."""

    frame_size: Size
    origin: Point
    middle: float  # This is the x of the middle of the art's box.
    bottom: float
    height: int


class Overlay:
    """Regions that are laid over one another in one frame, origin on origin, as the game draws them."""

    def __init__(self, frame_size: Size, origin: Point, is_counted: bool = False, is_exact: bool = True) -> None:
        """Start an empty overlay. With `is_counted` it counts the regions at each pixel, in four times the memory.

        A region may have to move by part of a pixel. An exact overlay then paints both pixels that each one touches,
        so that it still contains the art. Any other moves the region by the nearest whole number of pixels.
        """
        self.frame_size, self.origin, self._is_exact = frame_size, origin, is_exact
        self.counts = np.zeros((0, 0), np.uint32 if is_counted else bool)  # (height, width)
        self.corner = (0, 0)  # This is where the first of the counts lies in the frame.
        self.stances: list[Stance] = []  # There is one for each region that had solid pixels.
        self.rings: list[Ring] = []

    def add(self, region: Region) -> None:
        dx, dy = shift_between(region.origin, self.origin)
        if region.ring:
            self.rings.append([(x + dx, y + dy) for x, y in region.ring])
        box = solid_box(region.solid)
        if box is None:
            return
        x, y, width, height = box
        solid, left, top = region.solid[y : y + height, x : x + width], region.offset[0] + x, region.offset[1] + y
        self.stances.append(Stance(region.frame_size, region.origin, left + width / 2, top + height, height))
        if not self._is_exact:
            dx, dy = math.floor(dx + 0.5), math.floor(dy + 0.5)
        if dx % 1:
            solid = np.pad(solid, [(0, 0), (0, 1)]) | np.pad(solid, [(0, 0), (1, 0)])
        if dy % 1:
            solid = np.pad(solid, [(0, 1), (0, 0)]) | np.pad(solid, [(1, 0), (0, 0)])
        self._paint(solid, left + math.floor(dx), top + math.floor(dy))

    def region(self, core: float = 0) -> Region:
        """Return the pixels that are solid in that share of the non-empty regions, and one ring for all rings."""
        solid = self.counts >= max(1, math.ceil(round(core * len(self.stances), 6)))
        ring = self.rings[0] if self.rings else None
        if any(other != ring for other in self.rings):
            ring = ring_around(shapely.union_all([shapely.Polygon(other) for other in self.rings]))
        return Region(self.frame_size, self.origin, solid, self.corner, ring)

    def _paint(self, mask: Mask, x: int, y: int) -> None:
        """Add the mask to the counts, which grow to hold it."""
        left, top = self.corner if self.counts.size else (x, y)
        (height, width), (rows, columns) = mask.shape, self.counts.shape
        before = max(0, top - y), max(0, left - x)
        after = max(0, y + height - top - rows), max(0, x + width - left - columns)
        if any(before) or any(after):
            rows, columns = rows + before[0] + after[0], columns + before[1] + after[1]
            if rows * columns > _MAX_PIXELS:
                message = f"laid origin on origin, its frames span {columns}x{rows}, over 2^29 pixels"
                raise AssetError(Code.TOO_LARGE, f"{message}; correct their pivots, or set sprite.origin")
            self.counts = np.pad(self.counts, list(zip(before, after, strict=True)))
            top, left = top - before[0], left - before[1]
        self.corner = left, top
        self.counts[y - top : y - top + height, x - left : x - left + width] += mask


def combined_cell(cells: list[Cell], name: str, settings: SpriteSettings) -> Cell:
    """Return the one frame that `combine` makes. Slices of the same name become the box around them."""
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
    """Return the move from one origin to another. It is rounded, because a pivot often just misses a whole pixel."""
    return round(target[0] - origin[0], 6), round(target[1] - origin[1], 6)
