"""Warnings that an image's frames are probably not the ones that the artist drew."""

import numpy as np
from PIL import Image

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.formats.atlases.cells import Grid, Rect, Size
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.art import Art
from assetproc.kinds.sprite.grid_detection import SURE, GridGuess, guess_frames, guess_grid
from assetproc.kinds.sprite.layout import Layout
from assetproc.settings.sprite import SpriteSettings

_CUT_SHARE = 0.4  # of the art that crosses the average line; seams that more crosses run through the drawings


def layout_warning(
    layout: Layout, art: Art, name: str, settings: SpriteSettings, is_first_picture: bool
) -> Diagnostic | None:
    image, solid, grid = art.picture.image, art.masks.solid, layout.grid
    if layout.kind == "plain":
        return _looks_like_sheet(image, art.masks.unmarked, name, settings)
    if grid is None:
        return None
    if is_first_picture and settings.grid != "auto" and (found := grid_cuts_art(image, solid, name, grid)):
        return found
    return _grid_leaves_art(solid, grid, layout.cells[0][-1].rect)


def _looks_like_sheet(image: Image.Image, solid: Mask, name: str, settings: SpriteSettings) -> Diagnostic | None:
    """For an image that nothing cuts."""
    grid, drawings = guess_frames(image, solid, name)
    if grid:
        found, setting = f"the art lies in cells of {grid.cell[0]}x{grid.cell[1]}", _setting(grid, settings)
    elif drawings:
        found, setting = f"the image holds {drawings} separate drawings", 'sprite.grid = "islands"'
    else:
        return None
    return warning(
        Code.LOOKS_LIKE_SHEET,
        f'{found} but gets one shape; set {setting}, or ignore = ["looks-like-sheet"] if it is one sprite',
    )


def grid_cuts_art(image: Image.Image, solid: Mask, name: str, grid: Grid) -> Diagnostic | None:
    """A tileset's grid rightly runs through trees and walls, so this speaks only where another grid runs clear."""
    crossing = _crossing(solid, grid.cell, grid.margin, grid.spacing)
    guess = guess_grid(image, solid, name) if crossing >= _CUT_SHARE else None
    if not guess or _crossing(solid, guess.cell, guess.margin, guess.spacing) > crossing / 4:
        return None
    is_doubled = guess.cell == (2 * grid.cell[0], 2 * grid.cell[1])
    if guess.confidence < SURE and not is_doubled:
        return None
    return warning(
        Code.BAD_SETTING,
        f"cells of {grid.cell[0]}x{grid.cell[1]} cut through the drawings, which lie in cells of "
        f'{guess.cell[0]}x{guess.cell[1]}; set {_setting(guess, grid)}, or ignore = ["bad-setting"] if that is meant',
    )


def _grid_leaves_art(solid: Mask, grid: Grid, last_cell: Rect) -> Diagnostic | None:
    """Margins and spacing may hold grid lines or bleed, but what lies past the last cell is art cut off."""
    x, y, width, height = last_cell
    gap = max(grid.margin, grid.spacing)
    if not solid[:, x + width + gap :].any() and not solid[y + height + gap :].any():
        return None
    remedy = "correct sprite.grid, sprite.margin or sprite.spacing"
    return warning(
        Code.BAD_SETTING, f"cells of {width}x{height} leave out solid pixels at the right or bottom; {remedy}"
    )


def _setting(guess: GridGuess, stated: Grid | SpriteSettings) -> str:
    """With the margin and spacing if either has any, since those that are stated would otherwise stay."""
    is_spaced = guess.spacing or stated.margin or stated.spacing
    spaced = f", sprite.margin = {guess.margin} and sprite.spacing = {guess.spacing}" if is_spaced else ""
    return f"sprite.grid = {list(guess.cell)}{spaced}"


def _crossing(solid: Mask, cell: Size, margin: int, spacing: int) -> float:
    """The art that runs over a cell's far edge, as a share of that on the average line. The worse axis counts."""
    shares = [0.0]
    for lines, side in zip((solid.T, solid), cell, strict=True):
        edges = np.arange(margin + side, len(lines), side + spacing)
        if len(edges):
            crossing = int(np.count_nonzero(lines[edges - 1] & lines[edges])) / len(edges)
            shares.append(crossing * len(lines) / max(1, int(np.count_nonzero(solid))))
    return max(shares)
