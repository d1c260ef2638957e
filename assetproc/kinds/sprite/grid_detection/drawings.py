"""Tells an image that holds several drawings on no grid from one sprite."""

import numpy as np

from assetproc.diagnostics import AssetError
from assetproc.geometry.arrays import Indices, Mask
from assetproc.kinds.sprite.islands import island_rects

_GAP = 2  # the default of sprite.island_gap
_MIN_DRAWINGS = 3
_MAX_DRAWINGS = 2048  # more are stars or snow, and slow to sort out
_MIN_SIDE = 8  # pixels, of a drawing
_MAX_SHARE = 0.6  # of all the drawings' area; one that is larger is the sprite, and the rest are its trimmings


def count_drawings(solid: Mask) -> int:
    """How many drawings the image plainly holds; 0 for one sprite, though it be in pieces or throw off sparks."""
    if min(solid.shape) < _MIN_SIDE or solid.size < _MIN_DRAWINGS * 2 * _MIN_SIDE**2 or not _may_be_apart(solid):
        return 0
    try:
        rects = np.array(island_rects(solid, _GAP, _MAX_DRAWINGS))
    except AssetError:  # specks are no drawings
        return 0
    areas = rects[:, 2] * rects[:, 3]
    drawn = rects[:, 2:].min(axis=1) >= _MIN_SIDE
    if drawn.sum() < _MIN_DRAWINGS or areas.max() > _MAX_SHARE * areas.sum() or drawn.mean() < 0.5:
        return 0
    return 0 if _is_lettering(rects[drawn]) else len(rects)


def _may_be_apart(solid: Mask) -> bool:
    """Whether a clear line parts the art, or lines both ways meet it again and again."""

    def runs(lines: Mask) -> int:
        return int(np.count_nonzero(lines[..., 1:] > lines[..., :-1]) + np.count_nonzero(lines[..., 0]))

    if any(runs(np.logical_or.reduce(solid, axis)) > 1 for axis in (0, 1)):
        return True
    samples = (lines[len(lines) // 8 :: len(lines) // 4 + 1] for lines in (solid, solid.T))
    return all(runs(lines) >= 2 * len(lines) for lines in samples)


def _is_lettering(rects: Indices) -> bool:
    """Whether the rectangles stand in one row and close together, as the letters of a title do."""
    x, y, width, height = rects.T
    gaps = x[1:] - (x + width)[:-1]
    return bool(y.max() < (y + height).min() and np.median(gaps) < np.median(height) / 4)
