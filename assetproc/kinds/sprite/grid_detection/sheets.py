"""Measures the evidence for each cell size of a sprite sheet. Every size that divides the image is a candidate."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from operator import mul
from typing import NamedTuple

import numpy as np

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Indices
from assetproc.kinds.sprite.grid_detection.lines import Lines, is_flat, periods_of, repeats_exactly, repetition
from assetproc.kinds.sprite.grid_detection.names import NameHints

_MAX_ASPECT = 6  # Cells that are more elongated than this are bars or stripes.
_MAX_CROSSING = 1.1  # A period with a higher `crossing` cue is not considered.
_PATTERN_CROSSING = 0.5  # Above this `crossing`, art that repeats exactly is a pattern and not a sheet.
_MIN_SEAM_DEPTH = 0.4  # as a fraction of the solid pixels in the fullest line


class SheetCues(NamedTuple):
    """The evidence for or against one cell size. The *overlay* is all the cells stacked on top of each other."""

    cut: float  # always 1, as a bias against cutting, because most images are single sprites
    crossing: float  # how much art crosses the seams, relative to an average line
    border: float  # how much art lies on the overlay's edge, relative to its fullest line
    valley: float  # the overlay's deepest inner gap, squared, which suggests a seam that this grid misses
    drift: float  # how far the art's centre moves from cell to cell
    repetition: float  # how similar neighbouring cells are, along the axis on which they are most similar
    cells: float  # log2 of the number of non-empty cells, up to 16, since two cells may be one symmetric drawing
    holes: float  # the share of empty columns or rows before the last one with art, since a sheet skips no frames
    square: float  # 1 if the cell is square
    two_way: float  # 1 if there are both columns and rows, which a symmetric drawing can also suggest
    oblong: float  # log2 of the ratio between the cell's longer and shorter sides
    flat: float  # 1 if all the art has one colour, like lettering or a placeholder
    animation_name: float  # 1 if the file is named like an animation
    named: float  # 1 if the file name states this cell size

    def score(self) -> float:
        return float(sum(map(mul, SHEET_WEIGHTS, self)))


SHEET_WEIGHTS = SheetCues(-2.9, -5.3, -3, -5.3, -5.3, 4.3, 2, -4.9, 2.8, -4.3, -0.6, -2, 3, 6)


class _AxisCues(NamedTuple):
    """The cues along one axis, for one period."""

    period: int
    filled: int  # the number of non-empty cells
    valley: float
    crossing: float
    border: float
    drift: float
    holes: float


def has_thin_seams(counts: Indices) -> bool:
    """Return whether the art thins out at the seams of any period. `counts` is the (lines,) solid pixel counts.

    This is a cheap test that nearly every single sprite fails.
    """
    level = _water_level(counts)
    depths = level - counts
    min_depth = _MIN_SEAM_DEPTH * int(level[counts.argmax()])
    if depths[depths.argmax()] <= min_depth:
        return False
    # Art may touch one side of a seam, as feet touch the bottom of their cell, so use the emptier side.
    seams = np.maximum(depths[:-1], depths[1:]).tolist()
    return any(sum(seams[p - 1 :: p]) > min_depth * (len(counts) // p - 1) for p in periods_of(len(counts)))


def sheet_candidates(
    columns: Lines, rows: Lines, hints: NameHints, min_score: float
) -> Iterator[tuple[Size, SheetCues]]:
    """Yield each cell size that could score above `min_score`, with its cues.

    Repetition is slow to measure, so it is measured only for the sizes that pass with its best possible value.
    """
    size, named, flat = (len(columns.counts), len(rows.counts)), hints.cells, is_flat(columns)

    @cache
    def repetition_along(axis: int, period: int) -> float:
        return repetition((columns, rows)[axis], period, round(period / 4)) if 2 * period <= size[axis] else -1

    for across, down in product(_axis_cues(columns, [w for w, _ in named]), _axis_cues(rows, [h for _, h in named])):
        cell = across.period, down.period
        if across.filled * down.filled > 1 and (cell in named or _is_likely_shape(cell, size)):
            cues = _cues(across, down, size, hints, flat)
            if cues.score() > min_score:
                # The square root lets a slight likeness count, as between the frames of an explosion.
                yield cell, cues._replace(repetition=math.sqrt(max(0, *map(repetition_along, (0, 1), cell))))


def _is_likely_shape(cell: Size, size: Size) -> bool:
    (w, h), (width, height) = cell, size
    is_halved_square = width == height and 2 * w * h == width * height  # such as a pause icon or a pair of eyes
    return not (width % w or height % h or is_halved_square) and max(cell) <= _MAX_ASPECT * min(cell)


def _cues(across: _AxisCues, down: _AxisCues, size: Size, hints: NameHints, flat: bool) -> SheetCues:
    """Combine the cues of the two axes, assuming the best possible repetition."""
    w, h = across.period, down.period
    return SheetCues(
        cut=1,
        crossing=max(across.crossing, down.crossing),
        border=max(across.border, down.border),
        valley=max(across.valley, down.valley) ** 2,
        drift=max(across.drift, down.drift),
        repetition=1,
        cells=math.log2(min(across.filled * down.filled, 16)),
        holes=max(across.holes, down.holes),
        square=w == h,
        two_way=size[0] >= 2 * w and size[1] >= 2 * h,
        oblong=abs(math.log2(w / h)),
        flat=flat,
        animation_name=hints.is_animation,
        named=(w, h) in hints.cells,
    )


def _axis_cues(lines: Lines, named: list[int]) -> Iterator[_AxisCues]:
    """Yield the cues of each plausible period along one axis. `named` lists the periods that the name suggests."""
    length, solid = len(lines.counts), lines.shades > 0
    # joins[i] counts the samples that are solid in both line i and line i + 1.
    joins = np.add.reduce(solid[:, 1:] & solid[:, :-1], 0, np.uint16).tolist()
    average_joins = max(sum(joins), 1) / max(len(joins), 1)
    for period in sorted({*periods_of(length), *named, length}):
        used = length - length % period
        seams = joins[period - 1 : used - 1 : period]
        crossing = sum(seams) / len(seams) / average_joins if seams else 0
        if crossing > _MAX_CROSSING and period not in named:
            continue
        if crossing > _PATTERN_CROSSING and repeats_exactly(lines, period):
            continue  # This is a repeating pattern, such as a scrolling backdrop.
        cells = lines.counts[:used].reshape(-1, period)
        overlay = np.add.reduce(cells)  # (period,)
        if not (peak := max(overlay.tolist())):
            continue
        areas, moments = np.add.reduce(cells, 1).tolist(), (cells @ np.arange(period)).tolist()
        centres = [moment / area / period for moment, area in zip(moments, areas, strict=True) if area]
        middle = sum(centres) / len(centres)
        yield _AxisCues(
            period,
            filled=len(centres),
            valley=max((_water_level(overlay) - overlay).tolist()) / peak,
            crossing=crossing,
            border=int(min(overlay[0], overlay[-1])) / peak if seams else 0,
            drift=math.dist(centres, [middle] * len(centres)) / math.sqrt(len(centres)),
            holes=1 - len(centres) / max(number for number, area in enumerate(areas, 1) if area),
        )


def _water_level(counts: Indices) -> Indices:
    """Treat (lines,) counts as a terrain's heights, and return the level to which water would fill each dip."""
    level: Indices = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return level
