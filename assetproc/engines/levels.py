"""A level as an editor's file describes it, in the same terms for every editor.

An engine that reads maps has a module `maps`, whose `read_levels(data, files, is_wanted)` yields SourceLevels. It
raises ValueError if the file is damaged. `is_wanted` tells by a layer's name whether to read that layer.
Coordinates are pixels with y down, and a matrix is a (2, 3) array that takes (x, y, 1) to (x, y).
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.engines.references import Size, Use
from assetproc.formats.atlases.cells import Rect
from assetproc.geometry.arrays import Floats, Indices
from assetproc.sidecar.base import Physics

MAX_LAYER_CELLS = 2**24  # This is 4,096 by 4,096.
MAX_MAP_CELLS = 2**26
MAX_COORDINATE = 2**20  # Farther out, a 32-bit float is coarser than an eighth of a pixel.


class MapFiles(Protocol):
    """Opens the files that a map names, by their paths from its folder. It returns None for a missing file."""

    def read(self, path: str) -> bytes | None: ...

    def image_size(self, path: str) -> Size | None: ...


class Figure(NamedTuple):
    """A polygon or a line that a designer drew, or that was fitted to a tile's art."""

    points: Floats  # (n, 2). For an ellipse, they are the corners of a polygon that touches it on every side.
    form: Literal["polygon", "ellipse", "line", "fitted"] = "polygon"
    name: str | None = None
    physics: Physics = Physics()

    def moved(self, matrix: Floats) -> "Figure":
        return self._replace(points=self.points @ matrix[:, :2].T + matrix[:, 2])


class Tile(NamedTuple):
    """One tile of a tileset, or one value of an IntGrid. Its figures are measured from its top-left corner."""

    size: Size = (0, 0)
    image: str | None = None  # This is the path from the map's folder.
    rect: Rect | None = None  # This is the tile's part of the image. It is None if the image is missing.
    use: Use = Use()  # This is how the tileset cuts the image.
    drawn: Sequence[Figure] = ()
    is_walkable: bool = False  # The designer has chosen which tiles collide, and this is not one of them.
    physics: Physics = Physics()
    animation: Sequence["Tile"] = ()  # These other tiles are shown in its place in turn.
    missing: str = ""  # For an unknown tile, this names what could not be found, such as "the tileset 'a.tsx'".


class PlacedTiles(NamedTuple):
    """All of a layer's uses of one tile that are flipped in the same way."""

    tile: Tile
    matrix: Floats  # This flips and moves the tile as if its position were (0, 0).
    positions: Floats  # (n, 2)
    order: Indices  # (n,) Where tiles of a layer overlap, the one with the higher number is drawn on top.


class TileObject(NamedTuple):
    tile: Tile
    matrix: Floats
    name: str | None
    physics: Physics


class SourceLayer(NamedTuple):
    name: str
    tiles: Sequence[PlacedTiles] = ()
    cell: Size = (1, 1)  # The tiles are merged on a grid with cells of this size.
    offset: tuple[float, float] = (0, 0)  # This is added to the positions of the tiles.
    objects: Sequence[Figure | TileObject] = ()
    physics: Physics = Physics()
    is_orthogonal: bool = True  # This is false if the cells are diamonds or hexagons.
    art: Iterable[PlacedTiles] = ()  # These tiles never collide. They are read only if the gallery asks for them.
    opacity: float = 1  # This is 0 for a layer that the editor hides.


class SourceLevel(NamedTuple):
    name: str | None  # This is None for a level that is named after its file.
    position: tuple[int, int]
    size: Size
    layers: Iterable[SourceLayer]  # Each is read when it is asked for, so that only one takes up memory.
    is_top_layer_first: bool = False


def translation(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y]], float)


def compose(first: Floats, *others: Floats) -> Floats:
    """Return the matrix that applies these matrices in order."""
    for matrix in others:
        first = matrix @ np.vstack([first, [0, 0, 1]])
    return first


def check_cell_counts(counts: Sequence[int]) -> None:
    """Refuse a map whose layers have too many cells. This is done before any layer is decoded."""
    for count, limit, where in (
        (max(counts, default=0), MAX_LAYER_CELLS, "one layer"),
        (sum(counts), MAX_MAP_CELLS, "all"),
    ):
        if count > limit:
            message = f"it has {count:,} cells in {where}, over the limit of {limit:,}; split it, or narrow map.layers"
            raise AssetError(Code.TOO_LARGE, message)


def indices_by_value(values: np.ndarray) -> Iterable[tuple[int, np.ndarray]]:
    """Return each different value, with the indices at which it occurs."""
    order = np.argsort(values, kind="stable")
    distinct, firsts = np.unique(values[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)
