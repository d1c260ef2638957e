"""Warnings that an image's frames are probably not the ones that the artist drew."""

import numpy as np
from PIL import Image

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.formats.atlases.cells import Grid, Rect, Size
from assetproc.geometry.arrays import Mask
from assetproc.kinds.jobs import cite
from assetproc.kinds.sprite.grid_detection import SURE, GridGuess, Guess, guess_grid
from assetproc.kinds.sprite.layout import Layout, OpenedSprite
from assetproc.kinds.sprite.project_cut import ProjectCut, cells_of
from assetproc.kinds.wording import counted
from assetproc.settings.sprite import SpriteSettings

_CUT_SHARE = 0.4  # A grid may cut through the drawings if `_crossing` returns at least this.


def layout_warning(image: OpenedSprite, layout: Layout) -> Diagnostic | None:
    """Return the most important doubt about the way in which the image has been cut, if there is one."""
    settings = image.settings
    if layout.source == "default":
        may_guess = settings.grid is None and image.spec.may_guess
        return _looks_like_sheet(image.guess, settings) if may_guess or settings.grid == "auto" else None
    if layout.source == "project":
        is_one_region = layout.kind == "rects" and len(layout.cells[0]) == 1 and image.spec.may_guess
        return _one_region_of_a_sheet(image, layout) if is_one_region else _project_disagrees_with_itself(image)
    if layout.source == "guess" and settings.grid is None:
        assert image.guess.grid
        found = f"it was cut into cells of {'{}x{}'.format(*image.guess.grid.cell)} on a confident guess"
        remedy = f"run assetproc init or set {_setting(image.guess.grid, settings)} to confirm that"
        return warning(Code.GUESSED_GRID, f'{found}; {remedy}, or set sprite.grid = "none" if it is one sprite')
    if layout.source == "settings" and image.project_cut and layout.kind != "slices":
        return _project_disagrees(image, image.project_cut, layout)
    return _grid_misses_art(image, layout, layout.grid) if layout.grid else None


def _looks_like_sheet(guess: Guess, settings: SpriteSettings) -> Diagnostic | None:
    grid, drawings = guess.grid, guess.drawings
    if grid:
        found, setting = f"the art lies in cells of {grid.cell[0]}x{grid.cell[1]}", _setting(grid, settings)
    elif drawings:
        found, setting = f"the image holds {drawings} separate drawings", 'sprite.grid = "islands"'
    else:
        return None
    return warning(
        Code.LOOKS_LIKE_SHEET, f'{found} but gets one shape; set {setting}, or sprite.grid = "none" if it is one sprite'
    )


def _one_region_of_a_sheet(image: OpenedSprite, layout: Layout) -> Diagnostic | None:
    """Warn where the project draws one region of a sheet, since a script probably moves that region about."""
    if image.guess.grid is None or image.guess.grid.confidence < SURE:
        return None
    found = f"{layout.cause} draws one region of it, which is its only frame, but it looks like a sheet of more"
    remedy = f'set {_setting(image.guess.grid, image.settings)}, or ignore = ["looks-like-sheet"] if that is meant'
    return warning(Code.LOOKS_LIKE_SHEET, f"{found}; {remedy}")


def _project_disagrees_with_itself(image: OpenedSprite) -> Diagnostic | None:
    cut = image.project_cut
    if cut is None or cut.rival is None:
        return None
    ours, theirs = (cells_of(image.spec.uses[index], image.decoded.size)[0].size for index in (cut.use, cut.rival))
    return warning(
        Code.BAD_SETTING,
        f"it is cut into frames of {ours[0]}x{ours[1]} as {cite(cut.use)} states, but {cite(cut.rival)} cuts it into "
        f"{theirs[0]}x{theirs[1]}; set sprite.grid = {list(ours)} or {list(theirs)} to choose",
    )


def _project_disagrees(image: OpenedSprite, cut: ProjectCut, layout: Layout) -> Diagnostic | None:
    """Warn if the settings' frames lack a region that the game draws, which suggests that a rule is out of date."""
    size, made = image.decoded.size, {cell.rect for cell in layout.cells[0]}
    stated = ({cell.rect for cell in cells_of(use, size)} for use in image.spec.uses)
    if made >= (cut.drawn or {(0, 0, *size)}) or made in stated:
        return None
    frames = cut.tiling.grid(size).rects() if cut.tiling else cut.cells
    theirs = f"cuts it into {counted(len(frames), 'frame')}" if frames else "uses it whole"
    return warning(
        Code.BAD_SETTING,
        f"a setting cuts it into {counted(len(made), 'frame')}, but {cite(cut.use)} {theirs}"
        f"{' of other sizes or places' if len(frames) == len(made) else ''}; "
        'delete the setting to follow the project, or set ignore = ["bad-setting"] if that is meant',
    )


def _grid_misses_art(image: OpenedSprite, layout: Layout, grid: Grid) -> Diagnostic | None:
    for index, art in enumerate(image.pictures):
        solid, is_stated = art.masks.solid, index == 0 and layout.source == "settings"
        found = grid_cuts_art(art.picture.image, solid, image.sources.name, grid) if is_stated else None
        if found := found or _grid_leaves_art(solid, grid, layout.cells[0][-1].rect):
            return found
    return None


def grid_cuts_art(image: Image.Image, solid: Mask, name: str, grid: Grid) -> Diagnostic | None:
    """Warn if the grid cuts through the drawings, and another grid does not.

    Cutting through art is not enough for a warning, because a tileset's grid rightly runs through trees and walls.
    """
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
    """Warn of solid pixels past the last cell. Margins and spacing are ignored, since they may hold grid lines."""
    x, y, width, height = last_cell
    gap = max(grid.margin, grid.spacing)
    if not solid[:, x + width + gap :].any() and not solid[y + height + gap :].any():
        return None
    remedy = "correct sprite.grid, sprite.margin or sprite.spacing"
    return warning(
        Code.BAD_SETTING, f"cells of {width}x{height} leave out solid pixels at the right or bottom; {remedy}"
    )


def _setting(guess: GridGuess, stated: Grid | SpriteSettings) -> str:
    """Return the settings to paste for the guessed grid.

    They include the margin and spacing if either grid has any, since the stated values would otherwise stay in force.
    """
    is_spaced = guess.spacing or stated.margin or stated.spacing
    spaced = f", sprite.margin = {guess.margin} and sprite.spacing = {guess.spacing}" if is_spaced else ""
    return f"sprite.grid = {list(guess.cell)}{spaced}"


def _crossing(solid: Mask, cell: Size, margin: int, spacing: int) -> float:
    """Return how much art crosses the cells' edges, relative to the solid pixels in an average row or column.

    The result is for the worse of the two axes. It is 0 for a grid that runs between the drawings.
    """
    shares = [0.0]
    for lines, side in zip((solid.T, solid), cell, strict=True):
        edges = np.arange(margin + side, len(lines), side + spacing)
        if len(edges):
            crossing = int(np.count_nonzero(lines[edges - 1] & lines[edges])) / len(edges)
            shares.append(crossing * len(lines) / max(1, int(np.count_nonzero(solid))))
    return max(shares)
