"""Finds the frames of a sheet that has no clear pixels to part them."""

import numpy as np
from PIL import Image

from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines, periods_of, repeats_exactly, repetition

_MIN_FRAME = 32
_ALIKE = 0.5
_JUMP = 3  # times the change of shade between the average two lines
_CONFIDENCE = 0.7


def without_background(image: Image.Image, solid: Mask) -> Mask:
    """The art of an opaque image that is drawn on one flat colour, which shows all along its top and left."""
    if not all(image.crop((0, 0, *edge)).getcolors(1) for edge in ((image.width, 1), (1, image.height))):
        return solid
    gray = np.asarray(image.convert("L"))
    art: Mask = gray != gray[0, 0]
    return art


def guess_scenes(columns: Lines, rows: Lines) -> GridGuess | None:
    """Whole pictures side by side: alike but not the same, and with a jump at every seam. A backdrop is neither."""
    cell = _scene_length(columns), _scene_length(rows)
    count = len(columns.counts) * len(rows.counts) // (cell[0] * cell[1])
    return GridGuess(cell, _CONFIDENCE) if count > 2 and max(cell) <= 3 * min(cell) else None


def _scene_length(lines: Lines) -> int:
    length = len(lines.counts)
    changes = np.abs(np.diff(lines.shades)).mean(axis=0)
    for period in periods_of(length):
        has_jumps = period >= _MIN_FRAME and changes[period - 1 :: period].min() > _JUMP * changes.mean()
        if has_jumps and repetition(lines, period, period // 4) > _ALIKE:
            return length if repeats_exactly(lines, period) else period
    return length
