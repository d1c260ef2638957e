"""Operations on masks of solid pixels.

A mask is a (height, width) array of booleans. Pixel (x, y) is the square from (x, y) to (x + 1, y + 1).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from assetproc.geometry.arrays import Indices, Mask
from assetproc.geometry.planar.stacks import groups_of

_BAND_ROWS = 256
_MAX_SAMPLES = 1 << 16


class Rows(NamedTuple):
    """Horizontal spans of pixels, as three (n,) arrays. A span includes pixel `left` and ends before pixel `right`."""

    y: Indices
    left: Indices
    right: Indices

    def moved(self, x: int, y: int) -> "Rows":
        return Rows(self.y + y, self.left + x, self.right + x) if x or y else self


def solid_rows(mask: Mask) -> Rows:
    """Return one span for each non-empty row, from its first solid pixel to its last."""
    if not mask.size:
        return Rows(*np.empty((3, 0), int))
    left, from_right = _first_solid(mask), _first_solid(mask[:, ::-1])
    (y,) = (left | mask[:, 0]).nonzero()  # argmax also returns 0 for an empty row.
    return Rows(y, left[y], mask.shape[1] - from_right[y])


def _first_solid(mask: Mask) -> Indices:
    if len(mask) <= _BAND_ROWS:
        return np.asarray(mask.argmax(1))
    # numpy copies a view before searching it, so a large mask is searched in bands to save memory.
    return np.concatenate([mask[top : top + _BAND_ROWS].argmax(1) for top in range(0, len(mask), _BAND_ROWS)])


def stack_rows(arts: Sequence[Rows]) -> tuple[Rows, Indices]:
    """Return the rows of one or more masks end to end, and the index of the mask that each row came from."""
    return Rows(*map(np.concatenate, zip(*arts, strict=True))), groups_of([len(art.y) for art in arts])[0]


def solid_runs(mask: Mask) -> Rows:
    """Return one span for each unbroken run of solid pixels."""
    edges = np.diff(mask, axis=1, prepend=False, append=False)
    y, x = np.divmod(np.flatnonzero(edges), edges.shape[1])  # This is many times faster than a 2D nonzero().
    return Rows(y[::2], x[::2], x[1::2])


def grow(mask: Mask, pixels: int) -> Mask:
    """Grow the solid area by `pixels` on every side, keeping corners square. A negative number shrinks it.

    Growing also makes the array larger by `pixels` on every side. Shrinking keeps the array's size.
    """
    if pixels > 0:
        return smear(_padded(mask, 0, 2 * pixels), 2 * pixels)
    inset = min(-pixels, *mask.shape)
    return ~smear(~_padded(mask, 1, inset), 2 * inset)[1 + inset :, 1 + inset :]


def _padded(mask: Mask, before: int, after: int) -> Mask:
    """Add empty rows and columns on both sides. On a small frame, np.pad would take longer than growing it."""
    height, width = mask.shape
    padded = np.zeros((before + height + after, before + width + after), bool)
    padded[before : before + height, before : before + width] = mask
    return padded


def smear(mask: Mask, pixels: int) -> Mask:
    """Extend every solid pixel to the right and downward by `pixels`, in place, and return the mask."""
    for view in (mask, mask.T):
        reached = 0
        while reached < min(pixels, len(view)):  # Each pass doubles the distance.
            shift = min(reached + 1, pixels - reached)
            view[shift:] |= view[:-shift]
            reached += shift
    return mask


def crop(mask: Mask, fractions: tuple[float, float, float, float]) -> tuple[Mask, int, int]:
    """Crop to part of the solid area's box, given as left, top, right and bottom fractions of that box.

    Return the cropped mask, and the x and y of its corner in the original. Partly covered pixels are kept.
    """
    box = solid_box(mask)
    if box is None:
        return mask, 0, 0
    x, y, width, height = box
    # Round before taking the ceiling, because 0.7 * 10 is slightly more than 7.
    left, top, right, bottom = (round(f * side, 6) for f, side in zip(fractions, (width, height) * 2, strict=True))
    left, top = x + math.floor(left), y + math.floor(top)
    return mask[top : y + math.ceil(bottom), left : x + math.ceil(right)], left, top


def extend_to_edges(mask: Mask, left: int, top: int, size: tuple[int, int], reach: int) -> tuple[Mask, int, int]:
    """Extend each solid pixel to any edge of the frame that is at most `reach` pixels away from it.

    The mask's corner is at (left, top) in a frame of the given size. Return the new mask and its new left and top.
    """
    mask, left = _extend_rows(mask, left, size[0], reach)
    mask, top = _extend_rows(mask.T, top, size[1], reach)  # The second pass also fills the corners.
    return mask.T, left, top


def _extend_rows(mask: Mask, left: int, width: int, reach: int) -> tuple[Mask, int]:
    pad_left, pad_right = (min(max(0, gap), reach) for gap in (left, width - left - mask.shape[1]))
    source, left = np.pad(mask, [(0, 0), (pad_left, pad_right)]), left - pad_left
    extended = source.copy()
    x = np.arange(left, left + source.shape[1])
    for distance, inward in ((x, 1), (width - 1 - x, -1)):
        columns = np.flatnonzero((distance >= 0) & (distance <= reach))[::-inward]
        extended[:, columns] |= np.logical_or.accumulate(source[:, columns], axis=1)
    return extended, left


def share_inside(area: "shapely.Geometry", mask: Mask, corner: tuple[float, float]) -> float:
    """Return the fraction of the solid pixels whose centres are inside `area`, or 1 if none is solid.

    `corner` is the position of the mask's top-left. A large mask is only sampled.
    """
    stride = 1 + math.isqrt(mask.size // _MAX_SAMPLES)
    ys, xs = mask[::stride, ::stride].nonzero()
    inside = shapely.intersects_xy(area, xs * stride + corner[0] + 0.5, ys * stride + corner[1] + 0.5)
    return np.count_nonzero(inside) / len(xs) if len(xs) else 1.0


def solid_box(mask: Mask) -> tuple[int, int, int, int] | None:
    """Return the x, y, width and height of the solid area, or None if the mask is empty."""
    xs, ys = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return (int(xs[0]), int(ys[0]), int(xs[-1] + 1 - xs[0]), int(ys[-1] + 1 - ys[0])) if len(xs) else None
