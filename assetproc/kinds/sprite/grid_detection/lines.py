"""Summarises an image's columns and rows for the grid detectors.

A *line* is a column or a row, so the same code serves both axes. A *period* is a candidate cell size along one axis,
and a *seam* is the boundary between two cells. Masks are (height, width).
"""

from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Indices, Mask
from assetproc.kinds.sprite.solidity import FAINT_ALPHA

_MIN_CELL = 6  # Anything that repeats at fewer pixels than this is a pattern in the art.
_QUICK_TEST_LINES = 7
_SAMPLES = 128  # about how many pixels of each line are sampled


class GridGuess(NamedTuple):
    cell: Size
    confidence: float  # from 0 to 1
    margin: int = 0
    spacing: int = 0
    is_tileset: bool = False  # The cells are tiles of a level, and not frames of a sprite.


class Lines(NamedTuple):
    """All the columns of an image, or all its rows."""

    counts: Indices  # (lines,): the number of solid samples in each line
    shades: NDArray[np.int16]  # (samples, lines): brightness, where 0 is transparent, 64 black and 253 white


def is_one_piece(solid: Mask) -> bool:
    """Quickly estimate whether the art is one connected blob, as it is in most sprites.

    A few rows and columns are sampled. Most must cross the art just once, and together they must leave no gap.
    """
    for lines in (solid, solid.T):
        step = len(lines) // _QUICK_TEST_LINES + 1
        pixels, length = lines[step // 2 :: step].tobytes(), lines.shape[1]
        # Each line becomes one big integer, because at this size numpy's overhead would exceed the work.
        filled = [line for at in range(0, len(pixels), length) if (line := int.from_bytes(pixels[at : at + length]))]
        if 2 * sum(map(_is_one_run, filled)) <= len(filled) or not _is_one_run(reduce(or_, filled)):
            return False
    return True


def _is_one_run(line: int) -> bool:
    """Return whether a line, packed with one byte per pixel, has exactly one run of solid pixels."""
    return (line & ~(line >> 8)).bit_count() == 1


def solid_counts(solid: Mask) -> tuple[Indices, Indices]:
    """Return the number of solid pixels in each column, as (width,), and in each row, as (height,)."""
    pixels = solid.view(np.uint8)
    return np.add.reduce(pixels, 0, np.uint16), np.add.reduce(pixels, 1, np.uint16)


def lines_of(image: Image.Image, solid: Mask) -> tuple[Lines, Lines]:
    """Return the image's columns and its rows."""
    # The steps are odd, so that the samples do not hit the same line of every cell.
    step_x, step_y = (length // _SAMPLES | 1 for length in image.size)
    columns = _shades(image, solid, 1, step_y)
    rows = columns if step_x == step_y == 1 else _shades(image, solid, step_x, 1)
    rows = np.ascontiguousarray(rows.T)
    return Lines(np.count_nonzero(columns, axis=0), columns), Lines(np.count_nonzero(rows, axis=0), rows)


def _shades(image: Image.Image, solid: Mask, step_x: int, step_y: int) -> NDArray[np.int16]:
    """Return the shades of the pixels [::step_y, ::step_x]. Sampling comes first, to avoid copying a large image."""
    mask = solid[::step_y, ::step_x]
    if mask.shape != solid.shape:
        sampling = (step_x, 0, (1 - step_x) / 2, 0, step_y, (1 - step_y) / 2)
        image = image.transform((mask.shape[1], mask.shape[0]), Image.Transform.AFFINE, sampling)
    pixels = np.asarray(image.convert("LA"))
    gray, alpha = pixels[..., 0], pixels[..., 1]
    # A faint glow may fill the gaps between frames, so it is left out, unless it is nearly all the art.
    visible = mask & (alpha > FAINT_ALPHA)
    if 8 * np.count_nonzero(visible) > np.count_nonzero(mask):
        mask = visible
    return np.asarray((gray // 4 * 3 + 64) * mask, np.int16)


@cache
def periods_of(length: int) -> list[int]:
    """Return the cell sizes that divide a length into two or more equal cells."""
    return [period for period in range(_MIN_CELL, length // 2 + 1) if length % period == 0]


def is_flat(lines: Lines) -> bool:
    """Return whether all the art has one shade."""
    return bool(np.count_nonzero(lines.shades) == np.count_nonzero(lines.shades == lines.shades.max()))


def repeats_exactly(lines: Lines, period: int) -> bool:
    return bool((lines.shades[:, period:] == lines.shades[:, :-period]).all())


def repetition(lines: Lines, period: int, nudge: int) -> float:
    """Measure how strongly the image repeats at a period, from 1 for exactly down to 0 or less for not at all.

    The image is compared with itself shifted by the period, and with itself shifted by `nudge` pixels more or less.
    """
    shades, length = lines.shades, len(lines.counts)
    # The shift wraps around, so the last cell is compared with the first.
    doubled = np.concatenate([shades, shades], axis=1)

    def difference(shift: int) -> float:
        return int(np.abs(shades - doubled[:, shift % length :][:, :length]).sum()) + 0.01 * shades.size

    return max(-0.5, 1 - difference(period) / min(difference(period - nudge), difference(period + nudge)))
