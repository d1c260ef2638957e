"""The records that say where a sprite's frames lie in its image."""

from typing import Literal

from msgspec import Struct

from assetproc.diagnostics import AssetError, Code
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.sprites import Tag

Size = tuple[int, int]
Rect = tuple[int, int, int, int]


class Cell(Struct, frozen=True):
    """Where one frame is stored. A packer may have trimmed its transparent border, and rotated what was left."""

    name: str
    rect: Rect  # This is the x, y, width and height of the stored pixels in the image.
    size: Size  # This is the frame's size before it was trimmed or rotated.
    offset: tuple[int, int] = (0, 0)  # This is where the stored pixels go in the frame, once they are upright.
    turns: int = 0  # This many quarter turns anticlockwise set the stored pixels upright.
    pivot: tuple[float, float] | None = None  # This is in fractions of the size.
    duration_ms: int | None = None
    slices: dict[str, Rect] | None = None
    flip_x: bool = False  # The pixels are mirrored after they are turned, and before `offset` is applied.
    flip_y: bool = False


class Tiling(Struct, frozen=True):
    """A grid as Tiled describes one, which does not depend on the image's size."""

    cell: Size
    margin: int
    spacing: int

    def grid(self, size: Size) -> "Grid":
        """Return the grid for an image of that size. As in Tiled, a cell that would pass the edge is left out."""
        columns, rows = (
            max(0, (length - self.margin + self.spacing) // (side + self.spacing))
            for length, side in zip(size, self.cell, strict=True)
        )
        return Grid(self.cell, columns, rows, self.margin, self.spacing)


class Page(Struct, frozen=True):
    """What an atlas file says about one image. Some formats have several pages in one file."""

    image: str
    size: Size | None
    cells: list[Cell]
    tags: list[Tag] | None = None
    warnings: list[str] = []  # Each completes a sentence that starts with the atlas file's name.
    # Frames that were drawn by hand may overlap on purpose. Packed ones overlap only if they were packed as polygons.
    packing: Literal["rectangles", "polygons", "by hand"] = "rectangles"
    from_bottom: bool = False  # The rectangles count y upward from the bottom. `place_page` converts them.
    tiling: Tiling | None = None  # A tileset has this instead of cells. `place_page` makes the cells from it.
    color_key: str | None = None  # This is written as #rrggbb.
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
    """Return the grid that sprite.cells or sprite.grid states, if either does."""
    margin, spacing = settings.margin, settings.spacing
    if settings.cells != "none":
        columns, rows = settings.cells
        for margins in (2 * margin, margin):  # As in Tiled, the margin after the last cell may be missing.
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
