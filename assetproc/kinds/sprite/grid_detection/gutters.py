"""Detects tiles that do not touch: tiles with gutters between them, and tiles with extruded borders."""

from functools import cache

import numpy as np

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Indices
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines

_MARGINS_AND_SPACINGS = ((0, 1), (1, 1), (0, 2), (2, 2), (1, 2))
_COMMON_TILE_SIZES = (16, 18, 24, 32, 48, 64)
_MIN_TILE = 8
_MIN_GUTTERS = 5
# Tiles reach right up to a gutter, while a sheet's frames do not. So the lines beside a gutter must hold this fraction
# of the art in an average line.
_MIN_ART_BESIDE_GUTTER = 0.3
_CONFIDENCE = 0.9  # So many gutters rarely line up by chance.


@cache
def size_suggests_gutters(size: Size) -> bool:
    """Return whether the size is no multiple of 16, but exactly fits common tiles with gutters between them."""
    return bool(size[0] % 16 or size[1] % 16) and any(
        all((length - 2 * margin + spacing) % (tile + spacing) == 0 and length > 2 * tile for length in size)
        and sum(size) >= (_MIN_GUTTERS + 2) * tile
        for tile in _COMMON_TILE_SIZES
        for margin, spacing in _MARGINS_AND_SPACINGS
    )


def guess_spaced(columns: Lines, rows: Lines) -> GridGuess | None:
    """Detect square tiles separated by gutters that are transparent or of a single colour."""
    blanks = [(lines.shades == lines.shades[0]).all(axis=0) for lines in (columns, rows)]
    (starts,) = np.nonzero(blanks[0][:-1] & ~blanks[0][1:])
    for second in (starts[:3] + 1).tolist():  # Try each place where the second column of tiles might start.
        for margin, spacing in _MARGINS_AND_SPACINGS:
            period = second - margin
            tile = period - spacing
            if period % 8 == 0:  # Art of 14 pixels every 16 is in cells of 16 that it does not quite fill.
                continue
            # The last tile may be followed by the margin, by a gutter or by nothing.
            if tile < _MIN_TILE or any((len(b) - margin - tile) % period not in (0, margin, spacing) for b in blanks):
                continue
            ends = [np.arange(second, len(blank) - tile + 1, period) for blank in blanks]
            if sum(map(len, ends)) >= _MIN_GUTTERS and all(
                len(at) and blank[at - 1].all() and blank[at - spacing].all() and _art_beside(lines, at, spacing)
                for lines, blank, at in zip((columns, rows), blanks, ends, strict=True)
            ):
                return GridGuess((tile, tile), _CONFIDENCE, margin, spacing)
    return None


def _art_beside(lines: Lines, ends: Indices, spacing: int) -> bool:
    """Return whether there is art on both sides of the gutters. `ends` is the (n,) first line after each gutter."""
    art = np.count_nonzero(lines.shades != lines.shades[0, ends[0] - 1], axis=0)
    return bool(min(art[ends].mean(), art[ends - spacing - 1].mean()) > _MIN_ART_BESIDE_GUTTER * art.mean())


def guess_extruded(columns: Lines, rows: Lines) -> GridGuess | None:
    """Detect square tiles whose outermost pixels were repeated, as packers do to prevent texture bleeding."""
    width, height = len(columns.counts), len(rows.counts)
    periods = [p for p in range(_MIN_TILE + 2, min(width, height) + 1, 8) if not width % p and not height % p]
    if not periods:
        return None
    changes = np.concatenate([np.flatnonzero(np.diff(lines.shades).any(axis=0)) + 1 for lines in (columns, rows)])
    if np.gcd.reduce(changes) != 1:  # The image is upscaled pixel art, in which every line is repeated.
        return None
    for period in periods:
        # The pixels must change at most seams, but never between a cell's border and the line just inside it.
        at = np.bincount(changes % period, minlength=period)
        if at[0] >= max(_MIN_GUTTERS, (width + height) // period // 2) and not at[1] and not at[-1]:
            return GridGuess((period - 2, period - 2), _CONFIDENCE, margin=1, spacing=2)
    return None
