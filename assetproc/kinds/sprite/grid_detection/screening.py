"""Decides which kinds of grid an image could have at all.

Every build guesses at every uncut image, so these tests are cheap, and most single sprites fail all of them.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.grid_detection.gutters import size_suggests_gutters
from assetproc.kinds.sprite.grid_detection.lines import Lines, is_one_piece, lines_of, solid_counts
from assetproc.kinds.sprite.grid_detection.names import NameHints
from assetproc.kinds.sprite.grid_detection.opaque import without_background
from assetproc.kinds.sprite.grid_detection.sheets import has_thin_seams

_MIN_STRIP_ASPECT = 3  # An image this elongated may be a strip of frames, even with no gaps in its art.
_MIN_SQUARES = 4  # in a strip whose art has no gaps
_SINGLE_TILE_SIDE = 128  # An image up to this size whose art is in one piece is probably a single tile or sprite.
_MIN_TILESET_SIDE = 96  # A smaller image counts as a tileset only if its name says so.
_LARGE_PIXELS = 1 << 16  # From this size up, guessing is cheap compared with decoding the image.
_ICON_SIDE = 24  # A roughly square image up to this size is too small to hold frames.
_MIN_SIDE = 4


class Screened(NamedTuple):
    """An image that may have a grid, with what the detectors need to know about it."""

    solid: Mask  # (height, width), without a flat background colour
    columns: Lines
    rows: Lines
    hints: NameHints
    one_piece: bool
    is_opaque: bool
    may_be_sheet: bool
    may_be_tileset: bool


def screen(image: Image.Image, solid: Mask, hints: NameHints, one_piece: bool) -> Screened | None:
    """Return None if the image is plainly a single sprite."""
    is_named = bool(hints.cells) or hints.is_tileset
    is_long = max(image.size) >= (2 if hints.is_animation else _MIN_STRIP_ASPECT) * min(image.size)
    is_opaque = (is_long or max(image.size) > _SINGLE_TILE_SIDE) and bool(solid.all())
    if is_opaque:
        solid = without_background(image, solid)
        one_piece = is_one_piece(solid)
    sheet = is_named or _may_be_sheet(solid, hints, is_long, one_piece)
    tileset = is_named or _may_be_tileset(solid, hints, one_piece)
    gutters = size_suggests_gutters(image.size) and (not one_piece or bool(solid[0, 0]))
    if not (is_opaque or sheet or tileset or gutters) or min(image.size) < _MIN_SIDE or not solid.any():
        return None
    return Screened(solid, *lines_of(image, solid), hints, one_piece, is_opaque, sheet, tileset)


def _may_be_sheet(solid: Mask, hints: NameHints, is_long: bool, one_piece: bool) -> bool:
    short, long = sorted(solid.shape)
    if not one_piece:
        is_icon = long <= _ICON_SIDE and long < 2 * short
        return is_long or (not is_icon and any(map(has_thin_seams, solid_counts(solid))))
    if hints.is_single_picture:
        return False
    # Connected art can still be a strip of frames that it fills completely, or frames that a faint glow joins.
    is_strip = is_long and (hints.is_animation or (long >= _MIN_SQUARES * short and not long % short))
    return is_strip or (solid.size >= _LARGE_PIXELS and _reaches_top_or_left(solid))


def _may_be_tileset(solid: Mask, hints: NameHints, one_piece: bool) -> bool:
    height, width = solid.shape
    # A JPEG's 8-pixel compression blocks would look like tiles.
    if max(width, height) < _MIN_TILESET_SIDE or hints.is_single_picture or hints.is_jpeg:
        return False
    if solid.size >= _LARGE_PIXELS:
        return not one_piece or _reaches_top_or_left(solid)
    is_one_tile = one_piece and max(width, height) <= _SINGLE_TILE_SIDE and (width == height or not solid[0, 0])
    return not (width % 8 or height % 8 or is_one_tile) and _reaches_top_or_left(solid)


def _reaches_top_or_left(solid: Mask) -> bool:
    """Return whether art runs along the image's top or left edge. A tileset's usually does, and a sprite's rarely."""
    return any(np.count_nonzero(edge) > len(edge) // 16 for edge in (solid[0], solid[:, 0]))
