"""Guesses an image's grid from its pixels and its name. docs/sheets.md reports the accuracy.

There is one detector for each kind of image: tiles with gutters, opaque frames, sprite sheets and tilesets. Every build
runs this on every uncut image, so each detector sits behind a cheap test that most single sprites fail.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.grid_detection.drawings import count_drawings
from assetproc.kinds.sprite.grid_detection.gutters import guess_extruded, guess_spaced, size_suggests_gutters
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, is_one_piece, lines_of, solid_counts
from assetproc.kinds.sprite.grid_detection.names import NameHints, name_hints
from assetproc.kinds.sprite.grid_detection.opaque import guess_opaque_frames, without_background
from assetproc.kinds.sprite.grid_detection.sheets import guess_sheet, has_thin_seams
from assetproc.kinds.sprite.grid_detection.tilesets import guess_tileset

__all__ = ["SURE", "GridGuess", "guess_frames", "guess_grid"]

SURE = 0.9  # A guess with a lower confidence than this should be checked by the user.
_MIN_STRIP_ASPECT = 3  # An image this elongated may be a strip of frames, even with no gaps in its art.
_MIN_SQUARES = 4  # in a strip whose art has no gaps
_SINGLE_TILE_SIDE = 128  # A square image up to this size may be a single tile.
_MIN_TILESET_SIDE = 96  # A smaller image counts as a tileset only if its name says so.
_LARGE_PIXELS = 1 << 16  # From this size up, guessing is cheap compared with decoding the image.
_MIN_SIDE = 4


class Guess(NamedTuple):
    """What an image seems to hold. With no grid and no drawings, it looks like a single sprite."""

    grid: GridGuess | None = None
    drawings: int = 0  # the number of separate drawings, if there are several and they lie on no grid


def guess_frames(image: Image.Image, solid: Mask, name: str) -> Guess:
    """Guess how an image divides into frames. `solid` is its (height, width) mask, and `name` its file name."""
    hints, one_piece = name_hints(name, image.size), is_one_piece(solid)
    if grid := _find_grid(image, solid, hints, one_piece):
        return Guess(grid._replace(is_tileset=grid.is_tileset or hints.mentions_tiles))
    return Guess() if one_piece or hints.is_single_picture else Guess(drawings=count_drawings(solid))


def guess_grid(image: Image.Image, solid: Mask, name: str) -> GridGuess | None:
    return guess_frames(image, solid, name).grid


def _find_grid(image: Image.Image, solid: Mask, hints: NameHints, one_piece: bool) -> GridGuess | None:
    is_named = bool(hints.cells) or hints.is_tileset
    is_long = max(image.size) >= _MIN_STRIP_ASPECT * min(image.size)
    try_opaque = (is_long or solid.size >= _LARGE_PIXELS) and not hints.mentions_tiles and bool(solid.all())
    if try_opaque:
        solid = without_background(image, solid)
        one_piece = is_one_piece(solid)
    try_sheet = is_named or (not (one_piece and hints.is_single_picture) and _may_be_sheet(solid, is_long, one_piece))
    try_tileset = is_named or _may_be_tileset(solid, hints, try_sheet)
    try_gutters = (not one_piece or bool(solid[0, 0])) and size_suggests_gutters(image.size)
    if not (try_opaque or try_sheet or try_tileset or try_gutters):
        return None
    if min(image.size) < _MIN_SIDE or not solid.any():
        return None

    columns, rows = lines_of(image, solid)
    if guess := guess_extruded(columns, rows) or guess_spaced(columns, rows):
        return guess
    if try_opaque and (guess := guess_opaque_frames(columns, rows)):
        return guess
    sheet = guess_sheet(columns, rows, hints.cells) if try_sheet else None
    guess = _more_likely(sheet, guess_tileset(columns, rows, hints) if try_tileset else None, hints)
    # Extrusion cannot be seen in the pixels when the frames' borders are transparent, so trust the name.
    if guess and hints.is_extruded and guess.cell[0] % 8 == 2:
        return GridGuess((guess.cell[0] - 2, guess.cell[1] - 2), guess.confidence, margin=1, spacing=2)
    return None if guess and hints.is_single_picture and guess.confidence < SURE else guess


def _may_be_sheet(solid: Mask, is_long: bool, one_piece: bool) -> bool:
    if one_piece:  # Connected art can still be a strip of square frames that it fills completely.
        squares, rest = divmod(int(max(solid.shape)), int(min(solid.shape)))
        return squares >= _MIN_SQUARES and not rest
    return is_long or any(map(has_thin_seams, solid_counts(solid)))


def _may_be_tileset(solid: Mask, hints: NameHints, has_seams: bool) -> bool:
    height, width = solid.shape
    # A JPEG's 8-pixel compression blocks would look like tiles.
    if max(width, height) < _MIN_TILESET_SIDE or hints.is_single_picture or hints.is_jpeg:
        return False
    if solid.size >= _LARGE_PIXELS:
        return True
    # A small square with no seams is usually a single tile. A tileset's art also reaches the image's top or left edge,
    # which a sprite's art rarely does.
    has_tileset_size = not width % 8 and not height % 8 and (has_seams or width != height or width > _SINGLE_TILE_SIDE)
    return has_tileset_size and bool(np.count_nonzero(solid[0]) or np.count_nonzero(solid[:, 0]))


def _more_likely(sheet: GridGuess | None, tileset: GridGuess | None, hints: NameHints) -> GridGuess | None:
    if not sheet or not tileset:
        return sheet or tileset
    if sheet.cell[0] != sheet.cell[1] and (hints.mentions_tiles or sheet.confidence < SURE):
        return tileset
    return max(sheet, tileset, key=lambda guess: guess.confidence)
