"""Cuts overlapping tiles along a grid, so that each grid cell has one area and no two areas overlap."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import translate

from assetproc.geometry.arrays import Indices

Areas = NDArray[Any]  # This is an array of shapely's MultiPolygons.

FULL = 0  # This is the index of the area that fills a whole cell.
_OFFSET = 2**30  # Adding this makes any coordinate positive, and leaves it within 32 bits.


class Repeated(NamedTuple):
    """One area, and the (n, 2) positions at which it is placed."""

    area: shapely.MultiPolygon
    positions: Indices


class Cells(NamedTuple):
    """The cells that are not empty, row by row."""

    size: tuple[int, int]
    places: Indices  # (n, 2) columns and rows
    contents: Indices  # (n,) indices into `areas`
    areas: Areas  # Each is measured from its cell's top-left corner.


def count_fragments(tiles: Sequence[Repeated], size: tuple[int, int]) -> int:
    """Return about how many parts `cut_into_cells` has to handle, which is what its time and memory depend on."""
    spans = (np.ceil(np.ptp(np.reshape(tile.area.bounds, (2, 2)), axis=0) / size) for tile in tiles)
    return sum(int(span.prod()) * len(tile.positions) for span, tile in zip(spans, tiles, strict=True))


def cut_into_cells(tiles: Sequence[Repeated], size: tuple[int, int]) -> Cells:
    areas = _AreaTable(size)
    found = [(places, areas.index_of(area)) for tile in tiles for places, area in _fragments(tile, size)]
    keys = np.concatenate([point_keys(places) for places, _ in found])
    fragments = np.repeat([index for _, index in found], [len(places) for places, _ in found])
    order = np.lexsort((fragments, keys))
    keys, fragments = keys[order], fragments[order]

    # Start each cell with its first fragment, and add one more in each round. Many cells add the same two areas.
    cell_keys, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    contents, growing = fragments[firsts], np.arange(len(firsts))
    for depth in range(1, counts.max()):
        growing = growing[(counts[growing] > depth) & (contents[growing] != FULL)]
        pairs = np.column_stack([contents[growing], fragments[firsts[growing] + depth]])
        pair_keys, which = np.unique(point_keys(pairs), return_inverse=True)
        unions = [areas.index_of_union(one, other) for one, other in points_of(pair_keys).tolist()]
        contents[growing] = np.array(unions, int)[which]
    return Cells(size, points_of(cell_keys), contents, np.array(areas.areas, object))


def point_keys(points: Indices) -> Indices:
    """Return one number for each of the (n, 2) points. The numbers sort by y, and then by x."""
    keys: Indices = ((points[:, 1].astype(np.int64) + _OFFSET) << 32) + (points[:, 0] + _OFFSET)
    return keys


def points_of(keys: Indices) -> Indices:
    """Undo `point_keys`."""
    return np.column_stack([keys & 0xFFFFFFFF, keys >> 32]) - _OFFSET


def polygons_in(geometry: shapely.Geometry) -> shapely.MultiPolygon:
    """Drop the lines and points that an intersection leaves where two areas only touch."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))


def _fragments(tile: Repeated, size: tuple[int, int]) -> Iterator[tuple[Indices, shapely.MultiPolygon]]:
    """Yield each part of the tile that lies in one cell, with the (n, 2) cells in which that part is placed."""
    places, shifts = np.divmod(tile.positions, size)
    shift_keys, whole_cell = point_keys(shifts), shapely.box(0, 0, *size)
    shapely.prepare(tile.area)
    for key in np.unique(shift_keys):
        shift, shifted_places = points_of(key[None])[0], places[shift_keys == key]
        low, high = np.reshape(tile.area.bounds, (2, 2)).astype(int) + shift
        (left, top), (right, bottom) = low // size, -(-high // size)
        cells = np.mgrid[left:right, top:bottom].reshape(2, -1).T
        corners = cells * size - shift
        boxes = shapely.box(*corners.T, *(corners + size).T)
        # A large tile fills most of its cells or misses them, and only the others need the slow intersection.
        is_full = shapely.covers(tile.area, boxes)
        if is_full.any():
            yield (shifted_places + cells[is_full, None]).reshape(-1, 2), shapely.MultiPolygon([whole_cell])
        for cell in cells[shapely.intersects(tile.area, boxes) & ~is_full]:
            moved = translate(tile.area, *(shift - cell * size))
            part = polygons_in(shapely.intersection(moved, whole_cell, grid_size=1))
            if not part.is_empty:
                yield shifted_places + cell, part


class _AreaTable:
    """Numbers the different areas that a cell may hold."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.areas: list[shapely.MultiPolygon] = [shapely.MultiPolygon([shapely.box(0, 0, *size)])]
        self._full_area = size[0] * size[1]
        self._indices: dict[bytes, int] = {}

    def index_of(self, area: shapely.MultiPolygon) -> int:
        if area.area == self._full_area:
            return FULL
        index = self._indices.setdefault(area.normalize().wkb, len(self.areas))
        if index == len(self.areas):
            self.areas.append(area)
        return index

    def index_of_union(self, one: int, other: int) -> int:
        return self.index_of(polygons_in(shapely.union(self.areas[one], self.areas[other], grid_size=1)))
