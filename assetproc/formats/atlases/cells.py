"""Where the frames of a sprite lie in its image."""

from typing import Literal

from msgspec import Struct

from assetproc.diagnostics import AssetError, Code
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.sprites import Tag

Size = tuple[int, int]
Rect = tuple[int, int, int, int]


class Cell(Struct, frozen=True):
    """One frame's place. An atlas may have trimmed the frame's clear border, and turned what was left."""

    name: str
    rect: Rect  # in the image file
    size: Size  # untrimmed and upright
    offset: tuple[int, int] = (0, 0)  # of the stored pixels, once upright, from the frame's top-left
    turns: int = 0  # quarter turns anticlockwise that set the stored pixels upright
    pivot: tuple[float, float] | None = None  # as fractions of the size
    duration_ms: int | None = None
    slices: dict[str, Rect] | None = None
    flip_x: bool = False  # the stored pixels are mirrored after the turns; `offset` is that of the result
    flip_y: bool = False


class Tiling(Struct, frozen=True):
    """A grid as Tiled states one, whatever the image's size."""

    cell: Size
    margin: int
    spacing: int

    def grid(self, size: Size) -> "Grid":
        """As in Tiled, a cell that would pass the image's edge is left out."""
        columns, rows = (
            max(0, (length - self.margin + self.spacing) // (side + self.spacing))
            for length, side in zip(size, self.cell, strict=True)
        )
        return Grid(self.cell, columns, rows, self.margin, self.spacing)


class Page(Struct, frozen=True):
    """What a description says of one image."""

    image: str
    size: Size | None
    cells: list[Cell]
    tags: list[Tag] | None = None
    caveats: list[str] = []  # each says why shapes may be off, and what to do
    packing: Literal["rectangles", "polygons", "by hand"] = "rectangles"  # only a hand means rectangles to overlap
    from_bottom: bool = False  # its rectangles count y upward, until the image's size is known
    tiling: Tiling | None = None  # a tileset has this in place of cells, until the image's size is known
    color_key: str | None = None  # as #rrggbb
    file: str = ""  # This is the atlas file's name. It is filled in once the page is chosen for an image.


class Grid(Struct, frozen=True):
    cell: Size
    columns: int
    rows: int
    margin: int
    spacing: int

    def rects(self) -> list[Rect]:
        width, height = self.cell
        xs = [self.margin + column * (width + self.spacing) for column in range(self.columns)]
        ys = [self.margin + row * (height + self.spacing) for row in range(self.rows)]
        return [(x, y, width, height) for y in ys for x in xs]


def sheet_grid(size: Size, settings: SpriteSettings) -> Grid | None:
    """The grid that the settings state."""
    margin, spacing = settings.margin, settings.spacing
    if settings.cells != "none":
        columns, rows = settings.cells
        for margins in (2 * margin, margin):  # as in Tiled, there need be none after the last cell
            width, spare_x = divmod(size[0] - margins - (columns - 1) * spacing, columns)
            height, spare_y = divmod(size[1] - margins - (rows - 1) * spacing, rows)
            if min(width, height) > 0 and not spare_x and not spare_y:
                return Grid((width, height), columns, rows, margin, spacing)
        raise AssetError(
            Code.BAD_SETTING,
            f"a {size[0]}x{size[1]} image does not divide into sprite.cells = [{columns}, {rows}]; "
            "correct that, sprite.margin or sprite.spacing, or give the cell's size as sprite.grid",
        )
    if not (isinstance(settings.grid, tuple) or settings.grid == "square"):
        return None
    cell = (max(1, min(size) - 2 * margin),) * 2 if settings.grid == "square" else settings.grid
    grid = Tiling(cell, margin, spacing).grid(size)
    if not grid.columns or not grid.rows:
        raise AssetError(
            Code.BAD_SETTING,
            f"a {size[0]}x{size[1]} image holds no cell of {cell[0]}x{cell[1]}; "
            "correct sprite.grid, or narrow the rule that sets it",
        )
    return grid
