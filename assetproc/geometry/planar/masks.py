"""Masks of solid pixels, indexed [y, x]. Pixel (x, y) is the square from (x, y) to (x + 1, y + 1)."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from assetproc.geometry.arrays import Indices, Mask
from assetproc.geometry.planar.rings import Ring, convex_chain

_BAND_ROWS = 256
_MAX_SAMPLES = 1 << 16


class Rows(NamedTuple):
    """The rows that hold a solid pixel, each from its first such pixel's left edge to its last one's right edge."""

    y: Indices
    left: Indices
    right: Indices


def solid_rows(mask: Mask) -> Rows:
    if not mask.size:
        return Rows(*np.empty((3, 0), int))
    left, from_right = _first_solid(mask), _first_solid(mask[:, ::-1])
    (y,) = (left | mask[:, 0]).nonzero()  # an empty row also has its first at 0
    return Rows(y, left[y], mask.shape[1] - from_right[y])


def _first_solid(mask: Mask) -> Indices:
    if len(mask) <= _BAND_ROWS:
        return np.asarray(mask.argmax(1))
    # numpy copies a view before it searches it, so a large mask goes a band at a time.
    return np.concatenate([mask[top : top + _BAND_ROWS].argmax(1) for top in range(0, len(mask), _BAND_ROWS)])


def hull_of_rows(rows: Rows) -> Ring:
    """The convex hull of the pixels' squares, clockwise from the top left. There must be a row."""
    tops, lefts, rights = np.array(rows, float).tolist()
    bottoms = [y + 1 for y in tops]
    # On each side, the rows before the one that reaches farthest offer only their near corners, and those after it
    # only their far ones.
    i, j = rights.index(max(rights)), lefts.index(min(lefts))
    down = zip(rights[: i + 1] + rights[i:], tops[: i + 1] + bottoms[i:], strict=True)
    up = zip(reversed(lefts[: j + 1] + lefts[j:]), reversed(tops[: j + 1] + bottoms[j:]), strict=True)
    ring = convex_chain(down) + convex_chain(up)
    return [ring[-1], *ring[:-1]]


def solid_runs(mask: Mask) -> Rows:
    """As `solid_rows`, but a row is there once for each unbroken run of solid pixels in it."""
    edges = np.diff(mask, axis=1, prepend=False, append=False)
    y, x = np.divmod(np.flatnonzero(edges), edges.shape[1])  # many times quicker than nonzero() in two dimensions
    return Rows(y[::2], x[::2], x[1::2])


def grow(mask: Mask, pixels: int) -> Mask:
    """Grow the solid area by that many pixels in x and in y, so that a rectangle stays one; or shrink it if negative.

    Growing adds that many pixels to each side of the mask. Shrinking keeps its size.
    """
    if pixels > 0:
        return _spread(np.pad(mask, pixels), pixels)
    return ~_spread(~np.pad(mask, 1), -pixels)[1:-1, 1:-1]


def _spread(mask: Mask, pixels: int) -> Mask:
    for view in (mask, mask.T):
        reached = 0
        while reached < pixels:  # each pass doubles the reach
            shift = min(reached + 1, pixels - reached)
            view[shift:] |= view[:-shift]
            view[:-shift] |= view[shift:]
            reached += shift
    return mask


def crop(mask: Mask, fractions: tuple[float, float, float, float]) -> tuple[Mask, int, int]:
    """The pixels that reach into that part of the solid area's box, and the place of the first of them in the mask."""
    box = solid_box(mask)
    if box is None:
        return mask, 0, 0
    x, y, width, height = box
    # Rounded first, since 0.7 * 10 is just over 7.
    left, top, right, bottom = (round(f * side, 6) for f, side in zip(fractions, (width, height) * 2, strict=True))
    left, top = x + math.floor(left), y + math.floor(top)
    return mask[top : y + math.ceil(bottom), left : x + math.ceil(right)], left, top


def extend_to_edges(mask: Mask, left: int, top: int, size: tuple[int, int], reach: int) -> tuple[Mask, int, int]:
    """Carry each solid pixel out to any edge of a frame that has at most `reach` pixels between it and the pixel.

    The mask's corner is at (left, top) in a frame of that size. Gives the new mask and its corner.
    """
    mask, left = _extend_rows(mask, left, size[0], reach)
    mask, top = _extend_rows(mask.T, top, size[1], reach)  # this also fills the corners
    return mask.T, left, top


def _extend_rows(mask: Mask, left: int, width: int, reach: int) -> tuple[Mask, int]:
    before, after = (min(max(0, gap), reach) for gap in (left, width - left - mask.shape[1]))
    source, left = np.pad(mask, [(0, 0), (before, after)]), left - before
    extended = source.copy()
    x = np.arange(left, left + source.shape[1])
    for distance, inward in ((x, 1), (width - 1 - x, -1)):
        columns = np.flatnonzero((distance >= 0) & (distance <= reach))[::-inward]
        extended[:, columns] |= np.logical_or.accumulate(source[:, columns], axis=1)
    return extended, left


def share_inside(area: "shapely.Geometry", mask: Mask, corner: tuple[float, float]) -> float:
    """The share of the solid pixels whose centres the area holds, or 1 if there are none. A large mask is sampled."""
    stride = 1 + math.isqrt(mask.size // _MAX_SAMPLES)
    ys, xs = mask[::stride, ::stride].nonzero()
    inside = shapely.intersects_xy(area, xs * stride + corner[0] + 0.5, ys * stride + corner[1] + 0.5)
    return np.count_nonzero(inside) / len(xs) if len(xs) else 1.0


def solid_box(mask: Mask) -> tuple[int, int, int, int] | None:
    """The x, y, width and height of the solid area."""
    xs, ys = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return (int(xs[0]), int(ys[0]), int(xs[-1] + 1 - xs[0]), int(ys[-1] + 1 - ys[0])) if len(xs) else None
