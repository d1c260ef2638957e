"""Finds tiles that do not touch: those between gutters, and those whose border pixels were doubled."""

from functools import cache

import numpy as np

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Indices
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines

_MARGINS_AND_SPACINGS = ((0, 1), (1, 1), (0, 2), (2, 2), (1, 2))
_USUAL_TILES = (16, 18, 24, 32, 48, 64)
_MIN_TILE = 8
_MIN_GUTTERS = 5
_FILLED = 0.3  # of the art in the average line: tiles come right up to a gutter, and a sheet's frames do not
_CONFIDENCE = 0.9  # so many gutters hardly fall into place by chance


@cache
def suits_gutters(size: Size) -> bool:
    """Whether tiles of a usual size, with gutters between them, would just fill an image of an unusual size."""
    return bool(size[0] % 16 or size[1] % 16) and any(
        all((length - 2 * margin + spacing) % (tile + spacing) == 0 and length > 2 * tile for length in size)
        for tile in _USUAL_TILES
        for margin, spacing in _MARGINS_AND_SPACINGS
    )


def guess_spaced(columns: Lines, rows: Lines) -> GridGuess | None:
    """Square tiles between gutters that are clear or of one colour."""
    blanks = [(lines.shades == lines.shades[0]).all(axis=0) for lines in (columns, rows)]
    (starts,) = np.nonzero(blanks[0][:-1] & ~blanks[0][1:])
    for second in (starts[:3] + 1).tolist():  # where the second column of tiles may start
        for margin, spacing in _MARGINS_AND_SPACINGS:
            period = second - margin
            tile = period - spacing
            # After the last tile comes the margin, a gutter or nothing.
            if tile < _MIN_TILE or any((len(b) - margin - tile) % period not in (0, margin, spacing) for b in blanks):
                continue
            ends = [np.arange(second, len(blank) - tile + 1, period) for blank in blanks]
            if sum(map(len, ends)) >= _MIN_GUTTERS and all(
                len(at) and blank[at - 1].all() and blank[at - spacing].all() and _meets_art(lines, at, spacing)
                for lines, blank, at in zip((columns, rows), blanks, ends, strict=True)
            ):
                return GridGuess((tile, tile), _CONFIDENCE, margin, spacing)
    return None


def _meets_art(lines: Lines, ends: Indices, spacing: int) -> bool:
    """Whether there is art on both sides of the gutters that end at those lines."""
    art = np.count_nonzero(lines.shades != lines.shades[0, ends[0] - 1], axis=0)
    return bool(min(art[ends].mean(), art[ends - spacing - 1].mean()) > _FILLED * art.mean())


def guess_extruded(columns: Lines, rows: Lines) -> GridGuess | None:
    """Square tiles, each in a ring of copies of its outermost pixels, which tools add against bleeding."""
    width, height = len(columns.counts), len(rows.counts)
    periods = [p for p in range(_MIN_TILE + 2, min(width, height) + 1, 8) if not width % p and not height % p]
    if not periods:
        return None
    changes = np.concatenate([np.flatnonzero(np.diff(lines.shades).any(axis=0)) + 1 for lines in (columns, rows)])
    if np.gcd.reduce(changes) != 1:  # enlarged pixels are copies too
        return None
    for period in periods:
        at = np.bincount(changes % period, minlength=period)
        if at[0] >= _MIN_GUTTERS and not at[1] and not at[-1]:
            return GridGuess((period - 2, period - 2), _CONFIDENCE, margin=1, spacing=2)
    return None
