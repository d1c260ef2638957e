"""Detects the frames of a sheet that has no transparent pixels between them."""

import numpy as np
from PIL import Image

from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines, periods_of, repeats_exactly, repetition

_MIN_FRAME = 32
_MIN_REPETITION = 0.5
_MIN_JUMP = 3  # The shade must change this many times more at a seam than between two average lines.
_CONFIDENCE = 0.7


def without_background(image: Image.Image, solid: Mask) -> Mask:
    """Return the (height, width) mask of an opaque image's art, leaving out a flat background colour.

    The background must fill the top row and the left column. Otherwise `solid` is returned unchanged.
    """
    if not all(image.crop((0, 0, *edge)).getcolors(1) for edge in ((image.width, 1), (1, image.height))):
        return solid
    if image.crop((0, 0, 1, 1)).convert("RGBA").tobytes()[3] < 255:  # This is a glow, which may have the art's colour.
        return solid
    gray = np.asarray(image.convert("L"))
    art: Mask = gray != gray[0, 0]
    return art


def guess_opaque_frames(columns: Lines, rows: Lines) -> GridGuess | None:
    """Detect full pictures side by side, which are similar but not identical, and change abruptly at every seam."""
    cell = _frame_length(columns), _frame_length(rows)
    count = len(columns.counts) * len(rows.counts) // (cell[0] * cell[1])
    return GridGuess(cell, _CONFIDENCE) if count > 2 and max(cell) <= 3 * min(cell) else None


def _frame_length(lines: Lines) -> int:
    """Return the size of a frame along one axis, or the image's whole length if it is not divided."""
    length = len(lines.counts)
    changes = np.abs(np.diff(lines.shades)).mean(axis=0)
    for period in periods_of(length):
        has_jumps = period >= _MIN_FRAME and changes[period - 1 :: period].min() > _MIN_JUMP * changes.mean()
        if has_jumps and repetition(lines, period, period // 4) > _MIN_REPETITION:
            return length if repeats_exactly(lines, period) else period
    return length
