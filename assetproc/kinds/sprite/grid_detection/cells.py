"""Judges what the cells of a guessed grid hold: the parts of one pattern, the tiles of a level, or frames."""

import numpy as np

from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines, is_flat, repeats_exactly, repetition
from assetproc.kinds.sprite.grid_detection.screening import Screened

_MARGIN = 2  # pixels
_MAX_STEPS = 12  # Three plain rectangles make this many steps in the solid pixel counts of the columns and rows.
_MIN_CORNERS = 0.3  # the share of a tileset's cell corners that are solid, counting only the cells with art
_MAX_TILE_REPETITION = 0.6  # Neighbouring cells that are more alike than this are the frames of an animation.


def is_pattern(image: Screened, grid: GridGuess) -> bool:
    """Return whether the cells could be parts of one drawing, however well they line up.

    Identical cells are probably a fence or a row of hearts, unless each has a clear margin all round, as frames have.
    Two cells are probably a pair of eyes if they mirror each other, or a menu's buttons if the image is opaque.
    A few rectangles of one colour are a symbol or a placeholder.
    """
    axes = _divided_axes(image, grid)
    (lines, period), *others = axes
    is_pair = not others and len(lines.counts) == 2 * period
    if is_pair and (image.is_opaque or np.array_equal(lines.shades, lines.shades[:, ::-1])):
        return True
    if all(_repeats_between_its_ends(lines, period) for lines, period in axes):
        return not _has_margin(image)
    steps = sum(np.count_nonzero(np.diff(lines.counts)) for lines in (image.columns, image.rows))
    return bool(steps <= _MAX_STEPS) and is_flat(image.columns)


def _has_margin(image: Screened) -> bool:
    return not any(
        lines.counts[:_MARGIN].any() or lines.counts[-_MARGIN:].any() for lines in (image.columns, image.rows)
    )


def _repeats_between_its_ends(lines: Lines, period: int) -> bool:
    """Return whether all cells are the same, apart from the outermost lines, where a fence's rails may stop short."""
    end = period // 8
    return repeats_exactly(lines._replace(shades=lines.shades[:, end : len(lines.counts) - end]), period)


def are_tiles(image: Screened, grid: GridGuess) -> bool:
    """Return whether the cells are the tiles of a level.

    Tiles must meet their neighbours, so they fill their cells' corners. Frames rarely do, and resemble each other.
    """
    if image.hints.is_tileset or image.hints.is_animation:
        return image.hints.is_tileset
    axes = _divided_axes(image, grid)
    is_strip, is_named = len(axes) == 1, image.hints.mentions_tiles
    are_alike = any(repetition(lines, period, period // 4) > _MAX_TILE_REPETITION for lines, period in axes)
    if is_strip + are_alike > is_named:  # A name with "tile" in it outweighs one sign of an animation, but not both.
        return False
    (width, height), step = grid.cell, grid.spacing
    windows = np.lib.stride_tricks.sliding_window_view(image.solid[grid.margin :, grid.margin :], (height, width))
    cells = windows[:: height + step, :: width + step]  # (rows, columns, height, width)
    corners = cells[:, :, :: height - 1, :: width - 1]
    return bool(corners.sum() > _MIN_CORNERS * 4 * cells.any(axis=(2, 3)).sum())


def _divided_axes(image: Screened, grid: GridGuess) -> list[tuple[Lines, int]]:
    """Return the lines and the period of each axis that has more than one cell."""
    axes = zip((image.columns, image.rows), grid.cell, strict=True)
    return [(lines, side + grid.spacing) for lines, side in axes if len(lines.counts) >= 2 * side]
