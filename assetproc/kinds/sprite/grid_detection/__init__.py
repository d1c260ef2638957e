"""Guesses an image's grid from its pixels and its name. docs/sheets.md reports the accuracy.

Tiles with gutters and opaque frames have exact tests of their own. For every other image, each cell size is scored as
the frames of a sheet and as the tiles of a tileset, and the scores compete with leaving the image whole.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.grid_detection.cells import are_tiles, is_pattern
from assetproc.kinds.sprite.grid_detection.drawings import count_drawings
from assetproc.kinds.sprite.grid_detection.gutters import guess_extruded, guess_spaced
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, is_one_piece
from assetproc.kinds.sprite.grid_detection.names import name_hints
from assetproc.kinds.sprite.grid_detection.opaque import guess_opaque_frames
from assetproc.kinds.sprite.grid_detection.screening import Screened, screen
from assetproc.kinds.sprite.grid_detection.sheets import SheetCues, sheet_candidates
from assetproc.kinds.sprite.grid_detection.tilesets import TileCues, tile_candidates

__all__ = ["SURE", "GridGuess", "guess_frames", "guess_grid"]

SURE = 0.9  # A build cuts on a guess of this confidence. A guess with less only warns.
_RIVAL_WEIGHT = (
    0.5  # Cutting a single sprite is worse than choosing the wrong cell for an image that does need cutting.
)
_PATTERN_CONFIDENCE = 0.5  # The pixels cannot tell a row of spikes from a sheet whose frames are all the same.


class Guess(NamedTuple):
    """What an image seems to hold. With no grid and no drawings, it looks like a single sprite."""

    grid: GridGuess | None = None
    drawings: int = 0  # the number of separate drawings, if there are several and they lie on no grid


def guess_frames(image: Image.Image, solid: Mask, name: str) -> Guess:
    """Guess how an image divides into frames. `solid` is its (height, width) mask, and `name` its file name."""
    hints, one_piece = name_hints(name, image.size), is_one_piece(solid)
    screened = screen(image, solid, hints, one_piece)
    if screened and (grid := _find_grid(screened)):
        if grid.cell not in hints.cells and is_pattern(screened, grid):
            grid = grid._replace(confidence=min(grid.confidence, _PATTERN_CONFIDENCE))
        if grid.confidence >= SURE or not hints.is_single_picture:
            return Guess(grid._replace(is_tileset=are_tiles(screened, grid)))
    return Guess() if one_piece or hints.is_single_picture else Guess(drawings=count_drawings(solid))


def guess_grid(image: Image.Image, solid: Mask, name: str) -> GridGuess | None:
    return guess_frames(image, solid, name).grid


def candidates(image: Screened, min_score: float) -> Iterator[tuple[Size, SheetCues | TileCues]]:
    """Yield the cell sizes that could score above `min_score`, with their cues. A size may come once for each kind."""
    if image.may_be_sheet:
        yield from sheet_candidates(image.columns, image.rows, image.hints, min_score)
    if image.may_be_tileset:
        yield from tile_candidates(image.columns, image.rows, image.hints, image.one_piece)


def _find_grid(image: Screened) -> GridGuess | None:
    if guess := guess_extruded(image.columns, image.rows) or guess_spaced(image.columns, image.rows):
        return guess
    guess = _likeliest_cell(image)
    if image.is_opaque and not (guess and guess.confidence >= SURE):
        guess = guess_opaque_frames(image.columns, image.rows) or guess
    # Extrusion cannot be seen in the pixels when the frames' borders are transparent, so trust the name.
    if guess and image.hints.is_extruded and guess.cell[0] % 8 == 2:
        return GridGuess((guess.cell[0] - 2, guess.cell[1] - 2), guess.confidence, margin=1, spacing=2)
    return guess


def _likeliest_cell(image: Screened) -> GridGuess | None:
    """Return the cell size with the best odds, or None if leaving the image whole is likelier.

    A candidate's score is the weighted sum of its cues, and is the logarithm of its odds against a single sprite.
    benchmarks/guess_grids.py fits the weights to real games by logistic regression.
    """
    odds: dict[Size, float] = defaultdict(float)
    for cell, cues in candidates(image, min_score=-1):  # A lower score barely affects the winner's confidence.
        odds[cell] += math.exp(cues.score())
    best = max(odds, key=lambda cell: odds[cell], default=None)
    if best is None or odds[best] <= 1:
        return None
    rivals = sum(odds.values()) - odds[best]
    return GridGuess(best, odds[best] / (1 + odds[best] + _RIVAL_WEIGHT * rivals))
