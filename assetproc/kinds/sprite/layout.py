"""Decides where an image's frames lie, from the settings, an atlas file, the game's project or a guess."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Literal, NamedTuple

from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Cell, Grid, Page, Rect, Tiling, sheet_grid
from assetproc.formats.images.aseprite import Slice
from assetproc.formats.images.image import Decoded, check_frames
from assetproc.kinds.jobs import AssetSpec, cite
from assetproc.kinds.sprite.art import Pictures
from assetproc.kinds.sprite.atlas_choice import found_page, stated_page
from assetproc.kinds.sprite.grid_detection import SURE, Guess, guess_frames
from assetproc.kinds.sprite.islands import island_rects
from assetproc.kinds.sprite.project_cut import ProjectCut, project_cut
from assetproc.kinds.sprite.slices import frame_slices, slice_cells, spread_tags, with_slices
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.sprites import Tag

LayoutKind = Literal["plain", "animation", "grid", "rects", "slices", "atlas"]


class Layout(NamedTuple):
    """How an image is cut into frames."""

    kind: LayoutKind
    cells: list[list[Cell]]  # There is a list for each picture.
    tags: list[Tag] | None = None
    grid: Grid | None = None
    color_key: str | None = None  # This is a colour that the atlas file makes clear.
    source: Literal["default", "settings", "atlas", "project", "guess"] = "settings"
    cause: str = ""  # This names what decided the cut, for `show` and -v.
    is_tiled: bool = False  # The atlas file is a tileset.


@dataclass
class OpenedSprite:
    """An opened image, with everything that may say how to cut it."""

    sources: Sources
    decoded: Decoded
    spec: AssetSpec
    pictures: Pictures
    warnings: list[Diagnostic]

    @property
    def settings(self) -> SpriteSettings:
        settings: SpriteSettings = self.spec.settings
        return settings

    @cached_property
    def guess(self) -> Guess:
        """Guess the frames from the pixels. An animation's frames are its pictures, so nothing is guessed for it."""
        if self.decoded.picture_count > 1:
            return Guess()
        (art,) = self.pictures
        return guess_frames(art.picture.image, art.masks.unmarked, self.sources.name)

    @cached_property
    def project_cut(self) -> ProjectCut | None:
        return project_cut(self.spec.uses, self.decoded.size, lambda: self.guess.grid and self.guess.grid.cell)


def choose_layout(image: OpenedSprite) -> Layout:
    layout = next(layout for source in _LAYOUT_SOURCES if (layout := source(image)))
    aseprite = image.decoded.aseprite
    if aseprite is None or layout.kind == "atlas":
        return layout
    cells = with_slices(aseprite, layout.cells, only_shapes=layout.kind == "slices")
    return layout._replace(cells=cells, tags=spread_tags(aseprite.tags, list(map(len, cells))))


def _slices(image: OpenedSprite) -> Layout | None:
    """Make a frame of each slice in an Aseprite file, or in the JSON that Aseprite exported with the image."""
    if image.settings.grid != "slices":
        return None
    aseprite, tags = image.decoded.aseprite, None
    if aseprite:
        canvas = Cell("", (0, 0, *aseprite.size), aseprite.size)
        frames = [(canvas, frame_slices(aseprite, picture)) for picture in range(aseprite.frame_count)]
    else:
        atlas = _stated_atlas(image) or _found_atlas(image) or Layout("atlas", [[]])
        frames = [(c, {name: Slice(rect, None) for name, rect in (c.slices or {}).items()}) for c in atlas.cells[0]]
        tags = atlas.tags
    check_frames(sum(len(slices) for _, slices in frames), 0)
    cells = [list(slice_cells(*frame, f"_{index}" if len(frames) > 1 else "")) for index, frame in enumerate(frames)]
    flat = [cell for of_frame in cells for cell in of_frame]
    if not flat:
        raise AssetError(Code.BAD_SETTING, 'it has no Aseprite slices to cut; narrow the rule for grid = "slices"')
    check_frames(0, sum(cell.size[0] * cell.size[1] for cell in flat))
    return Layout("slices", cells if aseprite else [flat], spread_tags(tags or [], list(map(len, cells))))


def _stated_atlas(image: OpenedSprite) -> Layout | None:
    if image.settings.atlas in ("auto", "none"):
        return None
    if (count := image.decoded.picture_count) > 1:
        message = f"sprite.atlas cuts only the first of its {count} pictures, and the others get no shapes"
        image.warnings.append(warning(Code.BAD_SETTING, f"{message}; narrow the rule that sets it"))
    return _of_page(image, *stated_page(image.sources, image.spec.atlases[0], image.decoded.size))


def _stated_grid(image: OpenedSprite) -> Layout | None:
    grid = sheet_grid(image.decoded.size, image.settings)
    return _of_grid(image, grid) if grid else None


def _stated_rects(image: OpenedSprite) -> Layout | None:
    if image.settings.rects == "none":
        return None
    size = image.decoded.size
    for x, y, width, height in image.settings.rects:
        if x + width > size[0] or y + height > size[1]:
            raise AssetError(
                Code.BAD_SETTING,
                f"the frame {[x, y, width, height]} passes the edge of the {size[0]}x{size[1]} image; "
                "correct sprite.rects, or narrow the rule that sets it",
            )
    return _of_rects(image, "rects", image.settings.rects)


def _islands(image: OpenedSprite) -> Layout | None:
    if image.settings.grid != "islands":
        return None
    # All the pictures are merged, so that a drawing keeps the same frame while it moves.
    solid = reduce(or_, (art.masks.solid for art in image.pictures))
    if solid.all():
        message = "it has no clear pixel, and so is one island; set sprite.color_key to the colour behind the drawings"
        image.warnings.append(warning(Code.BAD_SETTING, message))
    rects = island_rects(solid, image.settings.island_gap)
    return _of_rects(image, "rects", rects) if rects else None


def _found_atlas(image: OpenedSprite) -> Layout | None:
    # An atlas file describes a still image. An animation of the same name is its preview, or its Aseprite source.
    if not image.spec.atlases or image.decoded.picture_count > 1 or image.decoded.aseprite:
        return None
    return _of_page(image, *found_page(image.sources, image.spec.atlases, image.decoded.size))


def _from_project(image: OpenedSprite) -> Layout | None:
    cut = image.project_cut if image.spec.uses and image.settings.grid != "none" else None
    if cut is None:
        return None
    if cut.tiling:
        layout = _of_grid(image, cut.tiling.grid(image.decoded.size))
    else:
        layout = _of_cells(image, "rects", cut.cells) if cut.cells else _whole(image)
    return layout._replace(source="project", cause=cite(cut.use))


def _guessed_grid(image: OpenedSprite) -> Layout | None:
    settings = image.settings
    if settings.grid != "auto" and (settings.grid is not None or not image.spec.may_guess):
        return None
    guess = image.guess.grid
    if guess is None:
        return None
    grid = Tiling(guess.cell, guess.margin, guess.spacing).grid(image.decoded.size)
    if settings.grid is None and (guess.confidence < SURE or _has_one_hitbox(image, grid)):
        return None
    if (settings.margin, settings.spacing) not in ((0, 0), (guess.margin, guess.spacing)):
        found = f"the guessed grid has a margin of {guess.margin} and a spacing of {guess.spacing}"
        image.warnings.append(
            warning(Code.BAD_SETTING, f"{found}, not the stated ones; state sprite.grid to use those")
        )
    return _of_grid(image, grid)._replace(source="guess", cause="a guess from its pixels")


def _has_one_hitbox(image: OpenedSprite, grid: Grid) -> bool:
    """Return whether the user has stated or drawn one hitbox for the whole image, which a cut would break up."""
    (art,) = image.pictures
    marked = art.masks.marked
    if marked is None:
        return image.settings.shape != "none"
    return any(0 < marked[y : y + height, x : x + width].sum() < 3 for x, y, width, height in grid.rects())


def _whole(image: OpenedSprite) -> Layout:
    size = image.decoded.size
    if image.decoded.picture_count > 1:
        return _of_rects(image, "animation", [(0, 0, *size)])._replace(source="default")
    return Layout("plain", [[Cell(os.path.splitext(image.sources.name)[0], (0, 0, *size), size)]], source="default")


# The first of these that returns a layout wins.
_LAYOUT_SOURCES = (
    _slices,
    _stated_atlas,
    _stated_grid,
    _stated_rects,
    _islands,
    _found_atlas,
    _from_project,
    _guessed_grid,
    _whole,
)


def _of_page(image: OpenedSprite, page: Page | None, warnings: list[Diagnostic]) -> Layout | None:
    image.warnings.extend(warnings)
    if page is None:
        return None
    check_frames(len(page.cells), sum(cell.rect[2] * cell.rect[3] for cell in page.cells))
    return Layout(
        "atlas",
        [page.cells],
        page.tags,
        color_key=page.color_key,
        source="atlas",
        cause=page.file,
        is_tiled=bool(page.tiling),
    )


def _of_grid(image: OpenedSprite, grid: Grid) -> Layout:
    check_frames(image.decoded.picture_count * grid.columns * grid.rows, 0)
    return _of_rects(image, "grid", grid.rects())._replace(grid=grid)


def _of_rects(image: OpenedSprite, kind: LayoutKind, rects: Sequence[Rect]) -> Layout:
    return _of_cells(image, kind, [Cell("", rect, rect[2:]) for rect in rects])


def _of_cells(image: OpenedSprite, kind: LayoutKind, cells: Sequence[Cell]) -> Layout:
    """Cut every picture in the same way, and number the frames."""
    stem, pictures = os.path.splitext(image.sources.name)[0], image.decoded.picture_count
    check_frames(pictures * len(cells), pictures * sum(cell.rect[2] * cell.rect[3] for cell in cells))
    named = [
        [replace(cell, name=f"{stem}_{picture * len(cells) + index}") for index, cell in enumerate(cells)]
        for picture in range(pictures)
    ]
    return Layout(kind, named)
