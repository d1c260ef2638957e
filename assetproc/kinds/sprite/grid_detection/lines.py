"""An image as its columns, or as its rows, which is how every cue to a grid is measured."""

from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Indices, Mask

_MIN_CELL = 6  # pixels; smaller repeats are patterns in the art
_GLANCES = 7
_SAMPLES = 128  # pixels of each line


class GridGuess(NamedTuple):
    cell: Size
    confidence: float  # from 0 to 1
    margin: int = 0
    spacing: int = 0


class Lines(NamedTuple):
    counts: Indices  # (lines,) of solid pixels
    shades: NDArray[np.int16]  # (samples, lines); 0 is clear, 64 black and 253 white


def is_one_piece(solid: Mask) -> bool:
    """A glance that settles most sprites: a few lines each way meet the art at one place, and seldom leave it."""
    for lines in (solid, solid.T):
        step = len(lines) // _GLANCES + 1
        pixels, length = lines[step // 2 :: step].tobytes(), lines.shape[1]
        # A line is one long number here, since calling numpy would take longer than the work.
        met = [line for at in range(0, len(pixels), length) if (line := int.from_bytes(pixels[at : at + length]))]
        if 2 * sum(map(_is_one_run, met)) <= len(met) or not _is_one_run(reduce(or_, met)):
            return False
    return True


def _is_one_run(line: int) -> bool:
    """Whether just one solid pixel follows a clear one. Each pixel is a byte."""
    return (line & ~(line >> 8)).bit_count() == 1


def solid_counts(solid: Mask) -> tuple[Indices, Indices]:
    """For each column, and for each row."""
    pixels = solid.view(np.uint8)
    return np.add.reduce(pixels, 0, np.uint16), np.add.reduce(pixels, 1, np.uint16)


def lines_of(image: Image.Image, solid: Mask) -> tuple[Lines, Lines]:
    """The columns and the rows."""
    # Odd steps, so that the samples do not keep to one line of every cell.
    step_x, step_y = (length // _SAMPLES | 1 for length in image.size)
    across, down = solid_counts(solid)
    columns = _shades(image, solid, 1, step_y)
    rows = columns if step_x == step_y == 1 else _shades(image, solid, step_x, 1)
    return Lines(across.astype(int), columns), Lines(down.astype(int), np.ascontiguousarray(rows.T))


def _shades(image: Image.Image, solid: Mask, step_x: int, step_y: int) -> NDArray[np.int16]:
    """Of the pixels [::step_y, ::step_x], which are picked out first so that a large image is never copied."""
    mask = solid[::step_y, ::step_x]
    if mask.shape != solid.shape:
        picks = (step_x, 0, (1 - step_x) / 2, 0, step_y, (1 - step_y) / 2)
        image = image.transform((mask.shape[1], mask.shape[0]), Image.Transform.AFFINE, picks)
    return np.asarray((np.asarray(image.convert("L")) // 4 * 3 + 64) * mask, np.int16)


@cache
def periods_of(length: int) -> list[int]:
    """The lengths of cell that divide it."""
    return [period for period in range(_MIN_CELL, length // 2 + 1) if length % period == 0]


def repeats_exactly(lines: Lines, period: int) -> bool:
    return bool((lines.shades[:, period:] == lines.shades[:, :-period]).all())


def repetition(lines: Lines, period: int, nudge: int) -> float:
    """How much better the picture matches itself a period away than a nudge off that: 0 for no better, at most 1."""
    shades, length = lines.shades, len(lines.counts)
    twice = np.concatenate([shades, shades], axis=1)  # so that the last cell is compared with the first

    def difference(shift: int) -> float:
        return int(np.abs(shades - twice[:, shift % length :][:, :length]).sum()) + 0.01 * shades.size

    return max(-0.5, 1 - difference(period) / min(difference(period - nudge), difference(period + nudge)))
