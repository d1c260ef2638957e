"""Indexes a frame's solid pixels, so that many polygons can be measured against them quickly."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely

from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.hulls import hulls_of_rows
from assetproc.geometry.planar.masks import solid_rows, solid_runs
from assetproc.geometry.planar.outline.cuts import Chunk, cropped
from assetproc.geometry.planar.rings import Bounds, Ring, area, convex_hull, ends_at

# The time grows with the number of runs of solid pixels. Art with more runs than this is downsampled into square
# blocks.
_MAX_RUNS = 1 << 14
_ROUNDING = 0.01  # Rounding to the lattice moves a polygon by less than this many pixels.


class SolidRuns:
    """The art as runs of solid pixels. Rings are in the frame's pixels, and chunks in blocks from the art's corner."""

    def __init__(self, mask: Mask, left: int, top: int) -> None:
        mask, self._left, self._top, rows = cropped(mask, left, top)
        self._size = mask.shape[::-1]
        mask, self.block = _in_blocks(mask)
        self.whole = Chunk(mask, 0, 0, rows if self.block == 1 else solid_rows(mask))
        self._runs = y, start, end = solid_runs(mask)
        # Lay the rows end to end. One interpolation then gives the total solid length before any position.
        self._row_pitch = mask.shape[1] + 1
        self._stops = np.column_stack([start, end]).ravel() + self._row_pitch * y.repeat(2).astype(float)
        self._solid_before = np.concatenate([[0.0], (end - start).cumsum().repeat(2)[:-1]])
        self.area = float(self._solid_before[-1]) * self.block**2

    def hulls_of(self, chunks: Sequence[Chunk]) -> list[Ring]:
        if self.block > 1:
            return [self._hull_of_blocks(chunk) for chunk in chunks]
        return hulls_of_rows([chunk.rows.moved(chunk.left + self._left, chunk.top + self._top) for chunk in chunks])

    def _hull_of_blocks(self, chunk: Chunk) -> Ring:
        y, start, end = chunk.rows
        # The last blocks may extend beyond the art's box. Once they are clipped, any of their corners may be on the
        # hull.
        corners = np.concatenate([np.column_stack([x, y + drop]) for x in (start, end) for drop in (0, 1)])
        corners = (corners + np.array([chunk.left, chunk.top])) * self.block
        return convex_hull(np.minimum(corners, self._size) + np.array([self._left, self._top], float))

    def waste(self, ring: Ring) -> float:
        """Return the transparent area inside a convex ring, measured along the middle of each row."""
        ys = [(y - self._top) / self.block for _, y in ring]
        rows = np.arange(max(0, math.ceil(min(ys) - 0.5)), min(len(self.whole.mask), math.ceil(max(ys) - 0.5)))
        ends = np.array(ends_at(ring, (rows + 0.5) * self.block + self._top))
        ends = np.minimum(np.maximum((ends - self._left) / self.block, 0), self._row_pitch - 1)
        before, after = np.interp(ends + rows * self._row_pitch, self._stops, self._solid_before)
        return area(ring) - math.fsum((after - before).tolist()) * self.block**2

    def are_joined(self, one: Bounds, other: Bounds) -> bool:
        """Return whether two pieces may be worth merging: their boxes touch, or there is art halfway between them."""
        left, right = max(one.left, other.left), min(one.right, other.right)
        top, bottom = max(one.top, other.top), min(one.bottom, other.bottom)
        if left <= right + self.block and top <= bottom + self.block:
            return True
        if left > right and top > bottom:
            return False
        x, y = ((left + right) / 2 - self._left) / self.block, ((top + bottom) / 2 - self._top) / self.block
        return bool(self.whole.mask[int(y), int(x)])

    def tolerance_test(self, tolerance: float) -> Callable[[Ring], bool]:
        """Return a function that tests whether every point inside a ring is within `tolerance` of a solid pixel."""
        reach = max(0, tolerance - (self.block - 1) * math.sqrt(2))
        y, start, end = (np.multiply(values, self.block) for values in self._runs)
        left, top = self._left, self._top
        runs = shapely.box(start + left, y + top, end + left, y + top + self.block)
        # Buffer each run before the union. Buffering the union instead can take minutes.
        zone = shapely.union_all(shapely.buffer(runs, reach + _ROUNDING, quad_segs=4))
        shapely.prepare(zone)
        return lambda ring: zone.covers(shapely.Polygon(ring))


def block_size(mask: Mask) -> int:
    """Return the side of the blocks into which a non-empty mask is downsampled, or 1 if it is not."""
    return _in_blocks(cropped(mask, 0, 0).mask)[1]


def _in_blocks(mask: Mask) -> tuple[Mask, int]:
    block = 1
    while np.count_nonzero(mask[:, 1:] > mask[:, :-1]) > _MAX_RUNS:
        mask, block = _halved(mask), block * 2
    return mask, block


def _halved(mask: Mask) -> Mask:
    """Halve a mask's width and height. A new pixel is solid if any of its four old pixels is."""
    even = np.pad(mask, [(0, side % 2) for side in mask.shape])
    return even[::2, ::2] | even[1::2, ::2] | even[::2, 1::2] | even[1::2, 1::2]
