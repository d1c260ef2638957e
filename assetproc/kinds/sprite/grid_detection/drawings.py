"""Tells an image of several drawings on no grid apart from a single sprite."""

import numpy as np

from assetproc.diagnostics import AssetError
from assetproc.geometry.arrays import Indices, Mask
from assetproc.kinds.sprite.islands import island_rects

_GAP = 2  # the default of sprite.island_gap
_MIN_DRAWINGS = 3
_MAX_DRAWINGS = 2048  # More islands than this are stars or snow, and would be slow to separate.
_MIN_SIDE = 8  # the smallest width and height of a drawing, in pixels
_SPRITE_PIXELS = 128 * 128  # An image this small is rarely a packed atlas, so it gets only the quicker test.
_MAX_SHARE = 0.6  # If one drawing has more of the total area than this, it is the sprite and the rest are details.


def count_drawings(solid: Mask) -> int:
    """Count the drawings in a (height, width) mask. Return 0 for one sprite, even if it has loose parts or sparks."""
    if min(solid.shape) < _MIN_SIDE or solid.size < _MIN_DRAWINGS * 6 * _MIN_SIDE**2 or not _may_be_disconnected(solid):
        return 0
    try:
        rects = np.array(island_rects(solid, _GAP, _MAX_DRAWINGS))
    except AssetError:  # There are too many islands for them to be drawings.
        return 0
    areas = rects[:, 2] * rects[:, 3]
    is_large = rects[:, 2:].min(axis=1) >= _MIN_SIDE
    if is_large.sum() < _MIN_DRAWINGS or areas.max() > _MAX_SHARE * areas.sum() or is_large.mean() < 0.5:
        return 0
    return 0 if _is_lettering(rects[is_large]) else len(rects)


def _may_be_disconnected(solid: Mask) -> bool:
    """Return whether empty rows and columns split the art into enough parts, or sampled ones cross it repeatedly."""

    def count_runs(lines: Mask) -> int:
        return int(np.count_nonzero(lines[..., 1:] > lines[..., :-1]) + np.count_nonzero(lines[..., 0]))

    columns, rows = (count_runs(np.logical_or.reduce(solid, axis)) for axis in (0, 1))
    if columns * rows >= _MIN_DRAWINGS or solid.size <= _SPRITE_PIXELS:
        return columns * rows >= _MIN_DRAWINGS
    samples = (lines[len(lines) // 8 :: len(lines) // 4 + 1] for lines in (solid, solid.T))
    return columns * rows > 1 or all(count_runs(lines) >= 2 * len(lines) for lines in samples)


def _is_lettering(rects: Indices) -> bool:
    """Return whether (n, 4) rectangles stand close together in one row, like the letters of a title."""
    x, y, width, height = rects.T
    gaps = x[1:] - (x + width)[:-1]
    return bool(y.max() < (y + height).min() and np.median(gaps) < np.median(height) / 4)
