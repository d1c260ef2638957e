"""Where Tiled draws a map's cells and objects, in each of its four orientations."""

import numpy as np

from assetproc.engines.levels import translation
from assetproc.engines.references import Size
from assetproc.engines.tiled.maps.document import TileMap
from assetproc.formats.atlases.cells import Rect
from assetproc.geometry.arrays import Floats, Indices

ORIENTATIONS = "orthogonal", "isometric", "staggered", "hexagonal"


def cell_corners(tile_map: TileMap, places: Indices) -> Floats:
    """Return the bottom-left corner of the box around each of the (n, 2) cells. A tile of any size stands on it."""
    width, height = tile_map.tilewidth, tile_map.tileheight
    columns, rows = places.T
    if tile_map.orientation == "orthogonal":
        return np.column_stack([columns * width, (rows + 1) * height]).astype(float)
    if tile_map.orientation == "isometric":
        left = np.floor((columns - rows + tile_map.height) * width / 2) - width // 2
        return np.column_stack([left, (columns + rows) * height / 2 + height])
    # Every second row or column is shifted by half a cell.
    axis = "xy".index(tile_map.staggeraxis)
    is_shifted = (places[:, axis] % 2 == 1) == (tile_map.staggerindex == "odd")
    advance, size = _staggered_cell(tile_map)
    corners = places * advance + (0, size[1])
    corners[:, 1 - axis] += is_shifted * (size[1 - axis] // 2)
    return corners.astype(float)


def merging_cell(tile_map: TileMap) -> Size:
    """Return the size of a rectangular grid that repeats along with the cells. The tiles are merged on it."""
    if tile_map.orientation in ("orthogonal", "isometric"):
        return tile_map.tilewidth, tile_map.tileheight
    (x, y), _ = _staggered_cell(tile_map)
    return max(1, x), max(1, y)


def picture_rect(tile_map: TileMap, cells: Rect) -> Rect:
    """Return the part of the plane that Tiled draws for a rectangle of cells."""
    (column, row, columns, rows), width, height = cells, tile_map.tilewidth, tile_map.tileheight
    if tile_map.orientation == "orthogonal":
        return column * width, row * height, columns * width, rows * height
    if tile_map.orientation == "isometric":
        left = int((column - row - rows) * width / 2) + tile_map.height * width // 2
        return left, int((column + row) * height / 2), (columns + rows) * width // 2, (columns + rows) * height // 2
    axis, counts = "xy".index(tile_map.staggeraxis), (columns, rows)
    advance, size = _staggered_cell(tile_map)
    extent = [(count - 1) * step + side for count, step, side in zip(counts, advance, size, strict=True)]
    extent[1 - axis] += size[1 - axis] // 2 if counts[axis] > 1 else 0
    return column * advance[0], row * advance[1], extent[0], extent[1]


def object_projection(orientation: str, cell: Size, rows: int) -> Floats:
    """Return the matrix from the coordinates in which Tiled stores objects to the picture's."""
    if orientation != "isometric":
        return translation(0, 0)
    # Along both isometric axes, one cell is as many units long as the cell is high in pixels.
    across = cell[0] / cell[1] / 2
    return np.array([[across, -across, rows * cell[0] // 2], [0.5, 0.5, 0]])


def _staggered_cell(tile_map: TileMap) -> tuple[list[int], list[int]]:
    """Return how far each column and each row advances, and the size of a cell's box."""
    axis = "xy".index(tile_map.staggeraxis)
    sides = [0, 0]  # A diamond is a hexagon whose two straight sides have no length.
    sides[axis] = tile_map.hexsidelength if tile_map.orientation == "hexagonal" else 0
    tips = [(length - side) // 2 for length, side in zip((tile_map.tilewidth, tile_map.tileheight), sides, strict=True)]
    size = [2 * tip + side for tip, side in zip(tips, sides, strict=True)]
    advance = list(size)
    advance[axis] -= tips[axis]
    return advance, size
