"""Guesses the cell of a sheet of frames. Each cell that divides the image is scored, and the whole image scores 0.

The weights are those of a logistic regression on real games, rounded; benchmarks/guess_grids.py makes one.
Only `named` is not fitted. It is enough to settle a doubt, but not to cut through one drawing.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Indices
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines, periods_of, repeats_exactly, repetition

_MAX_ASPECT = 6  # longer cells are bars and stripes
_MAX_CROSSING = 1.1
_SEAMLESS = 0.5
_HOPELESS = -1  # a cell that cannot score more hardly changes the confidence in another
_DEEP_SEAM = 0.15  # of the solid pixels in the fullest line


class Cues(NamedTuple):
    """What speaks for a cell, or against it."""

    cut: float  # always 1: most images are single sprites
    crossing: float  # art that runs over a seam, against that which runs over any line
    border: float  # with all cells laid on one another: the art at their edge, against the most
    valley: float  # and the deepest dip inside them, squared, which is a seam that this grid misses
    wander: float  # how far the centre of the art moves from cell to cell
    repetition: float  # how alike neighbouring cells are, in colour
    cells: float  # log2 of the cells with art, up to 16; two alike halves are often one symmetric drawing
    square: float
    small: float  # log2 of how far the cell is under 16 pixels
    two_way: float  # cut into both columns and rows, which one symmetric drawing also allows
    long: float  # log2 of the image's aspect, up to 4:1
    named: float  # the file's name gives this cell


WEIGHTS = Cues(-2, -5.5, -5, -4.5, -8, 2.5, 1.5, 3.5, -2, -2, 1.5, 6)


class _Split(NamedTuple):
    """The cues of one axis, cut at one period."""

    period: int
    filled: int
    valley: float
    crossing: float
    border: float
    wander: float


def has_thin_seams(counts: Indices) -> bool:
    """A quick test that nearly every single sprite fails: whether the art thins out at the seams of any period."""
    rim = _rim(counts)
    depths = rim - counts
    deep = _DEEP_SEAM * int(rim[counts.argmax()])
    if depths[depths.argmax()] <= deep:
        return False
    # Art may touch one side of a seam, as feet touch the floor of their cell, so the deeper side counts.
    seams = np.maximum(depths[:-1], depths[1:]).tolist()
    return any(sum(seams[p - 1 :: p]) > deep * (len(counts) // p - 1) for p in periods_of(len(counts)))


def guess_sheet(columns: Lines, rows: Lines, named: list[Size]) -> GridGuess | None:
    scores = {cell: _score(cues) for cell, cues in candidates(columns, rows, named, _HOPELESS)}
    best = max(scores, key=lambda cell: scores[cell], default=None)
    if best is None or scores[best] <= 0:
        return None
    return GridGuess(best, 1 / sum(math.exp(score - scores[best]) for score in [0, *scores.values()]))


def candidates(columns: Lines, rows: Lines, named: list[Size], floor: float) -> Iterator[tuple[Size, Cues]]:
    """Each cell that may score above the floor. Repetition is slow to measure, so it is left for last."""
    size = len(columns.counts), len(rows.counts)

    @cache
    def alike(axis: int, period: int) -> float:
        return repetition((columns, rows)[axis], period, round(period / 4)) if 2 * period <= size[axis] else -1

    for across, down in product(_splits(columns, [w for w, _ in named]), _splits(rows, [h for _, h in named])):
        cell = across.period, down.period
        if across.filled * down.filled > 1 and (cell in named or _is_likely_shape(cell, size)):
            cues = _cues(across, down, size, cell in named)
            if _score(cues) > floor:
                yield cell, cues._replace(repetition=max(map(alike, (0, 1), cell)))


def _score(cues: Cues) -> float:
    return sum(weight * cue for weight, cue in zip(WEIGHTS, cues, strict=True))


def _is_likely_shape(cell: Size, size: Size) -> bool:
    (w, h), (width, height) = cell, size
    is_halved_square = width == height and 2 * w * h == width * height  # a pause sign, or a pair of eyes
    return not (width % w or height % h or is_halved_square) and max(cell) <= _MAX_ASPECT * min(cell)


def _cues(across: _Split, down: _Split, size: Size, is_named: bool) -> Cues:
    """With the best repetition that there could be."""
    w, h = across.period, down.period
    return Cues(
        cut=1,
        crossing=max(across.crossing, down.crossing),
        border=max(across.border, down.border),
        valley=max(across.valley, down.valley) ** 2,
        wander=max(across.wander, down.wander),
        repetition=1,
        cells=math.log2(min(across.filled * down.filled, 16)),
        square=w == h,
        small=max(0, math.log2(16 / min(w, h))),
        two_way=size[0] >= 2 * w and size[1] >= 2 * h,
        long=min(2, abs(math.log2(size[0] / size[1]))),
        named=is_named,
    )


def _splits(lines: Lines, named: list[int]) -> Iterator[_Split]:
    length, solid = len(lines.counts), lines.shades > 0
    joins = np.add.reduce(solid[:, 1:] & solid[:, :-1], 0, np.uint16).tolist()
    usual = max(sum(joins), 1) / max(len(joins), 1)
    for period in sorted({*periods_of(length), *named, length}):
        used = length - length % period
        seams = joins[period - 1 : used - 1 : period]
        crossing = sum(seams) / len(seams) / usual if seams else 0
        if crossing > _MAX_CROSSING and period not in named:
            continue
        if crossing > _SEAMLESS and repeats_exactly(lines, period):
            continue  # a pattern, as a scrolling backdrop is
        cells = lines.counts[:used].reshape(-1, period)
        overlay = np.add.reduce(cells)  # all the cells, laid on one another
        if not (most := max(overlay.tolist())):
            continue
        areas, moments = np.add.reduce(cells, 1).tolist(), (cells @ np.arange(period)).tolist()
        centres = [moment / area / period for moment, area in zip(moments, areas, strict=True) if area]
        middle = sum(centres) / len(centres)
        yield _Split(
            period,
            filled=len(centres),
            valley=max((_rim(overlay) - overlay).tolist()) / most,
            crossing=crossing,
            border=int(min(overlay[0], overlay[-1])) / most if seams else 0,
            wander=math.dist(centres, [middle] * len(centres)) / math.sqrt(len(centres)),
        )


def _rim(counts: Indices) -> Indices:
    """The level to which water would fill each dip: a line with more art somewhere on each side of it."""
    rim: Indices = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return rim
