"""Guesses the grid of an image from its pixels and its name. docs/sheets.md says how well."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.grid_detection.drawings import count_drawings
from assetproc.kinds.sprite.grid_detection.gutters import guess_extruded, guess_spaced, suits_gutters
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, is_one_piece, lines_of, solid_counts
from assetproc.kinds.sprite.grid_detection.names import NameHints, name_hints
from assetproc.kinds.sprite.grid_detection.opaque import guess_scenes, without_background
from assetproc.kinds.sprite.grid_detection.sheets import guess_sheet, has_thin_seams
from assetproc.kinds.sprite.grid_detection.tilesets import guess_tileset

__all__ = ["SURE", "GridGuess", "guess_frames", "guess_grid"]

SURE = 0.9  # a guess with less confidence is worth a look
_STRIP_ASPECT = 3  # an image this long may be a strip though its art has no thin seams
_MIN_SQUARES = 4
_SINGLE_TILE_SIDE = 128
_TILESET_SIDE = 96  # an image with no side this long is taken for a tileset only if its name says so
_LARGE_PIXELS = 1 << 16  # decoding so many takes longer than any guess
_MIN_SIDE = 4


class Guess(NamedTuple):
    """With neither, the image looks like one sprite."""

    grid: GridGuess | None = None
    drawings: int = 0  # if there are several, on no grid


def guess_frames(image: Image.Image, solid: Mask, name: str) -> Guess:
    """Every build asks this of every image that nothing cuts, so each cue is behind a test that most fail at once."""
    hints, is_whole = name_hints(name, image.size), is_one_piece(solid)
    if grid := _grid(image, solid, hints, is_whole):
        return Guess(grid)
    return Guess() if is_whole or hints.is_one_picture else Guess(drawings=count_drawings(solid))


def guess_grid(image: Image.Image, solid: Mask, name: str) -> GridGuess | None:
    return guess_frames(image, solid, name).grid


def _grid(image: Image.Image, solid: Mask, hints: NameHints, is_whole: bool) -> GridGuess | None:
    is_named = bool(hints.cells) or hints.is_tileset
    is_long = max(image.size) >= _STRIP_ASPECT * min(image.size)
    try_scenes = (is_long or solid.size >= _LARGE_PIXELS) and not hints.mentions_tiles and bool(solid.all())
    if try_scenes:
        solid = without_background(image, solid)
        is_whole = is_one_piece(solid)
    try_sheet = is_named or (not (is_whole and hints.is_one_picture) and _may_be_sheet(solid, is_long, is_whole))
    try_tileset = is_named or _may_be_tileset(solid, hints, try_sheet)
    try_gutters = (not is_whole or bool(solid[0, 0])) and suits_gutters(image.size)
    if not (try_scenes or try_sheet or try_tileset or try_gutters):
        return None
    if min(image.size) < _MIN_SIDE or not solid.any():
        return None

    columns, rows = lines_of(image, solid)
    if guess := guess_extruded(columns, rows) or guess_spaced(columns, rows):
        return guess
    if try_scenes and (guess := guess_scenes(columns, rows)):
        return guess
    sheet = guess_sheet(columns, rows, hints.cells) if try_sheet else None
    guess = _likelier(sheet, guess_tileset(columns, rows, hints) if try_tileset else None, hints)
    if guess and hints.is_extruded and guess.cell[0] % 8 == 2:  # frames with clear borders show no copies
        return GridGuess((guess.cell[0] - 2, guess.cell[1] - 2), guess.confidence, margin=1, spacing=2)
    return None if guess and hints.is_one_picture and guess.confidence < SURE else guess


def _may_be_sheet(solid: Mask, is_long: bool, is_whole: bool) -> bool:
    if is_whole:  # as a strip of squares is, if its art fills them
        squares, rest = divmod(int(max(solid.shape)), int(min(solid.shape)))
        return squares >= _MIN_SQUARES and not rest
    return is_long or any(map(has_thin_seams, solid_counts(solid)))


def _may_be_tileset(solid: Mask, hints: NameHints, has_seams: bool) -> bool:
    height, width = solid.shape
    # A JPEG's blocks of 8 pixels would pass for tiles.
    if max(width, height) < _TILESET_SIDE or hints.is_one_picture or hints.is_jpeg:
        return False
    if solid.size >= _LARGE_PIXELS:
        return True
    # A small square with no seam in it is far more often one tile, and a sprite keeps clear of the image's edge.
    is_tidy = not width % 8 and not height % 8 and (has_seams or width != height or width > _SINGLE_TILE_SIDE)
    return is_tidy and bool(np.count_nonzero(solid[0]) or np.count_nonzero(solid[:, 0]))


def _likelier(sheet: GridGuess | None, tileset: GridGuess | None, hints: NameHints) -> GridGuess | None:
    if not sheet or not tileset:
        return sheet or tileset
    if sheet.cell[0] != sheet.cell[1] and (hints.mentions_tiles or sheet.confidence < SURE):
        return tileset
    return max(sheet, tileset, key=lambda guess: guess.confidence)
