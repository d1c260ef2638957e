"""Traces the rings that bound a grid's cells. The solid side of every edge is on its right, as seen on screen."""

from typing import NamedTuple

import numpy as np
import shapely

from assetproc.geometry.arrays import Indices, Mask
from assetproc.geometry.planar.merging.cells import FULL, Cells, point_keys, points_of

_ROUNDING = 1.5  # Cutting a slope at a cell's edge bends it by less than this many lattice steps.


class Rings(NamedTuple):
    """Many rings in two arrays. Outer rings run clockwise, and holes anticlockwise."""

    points: Indices  # (n, 2), ring after ring
    ring: Indices  # (n,) the number of each point's ring, in rising order

    def neighbours(self) -> tuple[Indices, Indices]:
        """Return the index of the point before each point, and of the one after it."""
        before, after = np.arange(len(self.ring)) - 1, np.arange(len(self.ring)) + 1
        firsts, lasts = np.flatnonzero(np.diff(self.ring, prepend=-1)), np.flatnonzero(np.diff(self.ring, append=-1))
        before[firsts], after[lasts] = lasts, firsts
        return before, after

    def select(self, chosen: Mask | Indices) -> "Rings":
        """Return only those points, with the remaining rings numbered from 0."""
        return Rings(self.points[chosen], np.unique(self.ring[chosen], return_inverse=True)[1])


def trace_boundary(cells: Cells, min_edge: float) -> tuple[Rings, Indices]:
    """Return the rings, and for each one the number of the outer ring of its island, which may be its own.

    No ring touches itself. No vertex lies in a straight run, and edges shorter than `min_edge` are avoided.
    """
    starts, ends = _without_shared_edges(*_edges_of(cells))
    # Turning right wherever there is a choice keeps apart the islands that touch at a corner. A hole that touches its
    # island's edge is then still part of that ring, and turning left where a ring meets itself splits it off.
    _, ring = _cycles(_successors(starts, ends, np.zeros(len(starts), int), is_right_turn=True))
    order, ring = _cycles(_successors(starts, ends, ring, is_right_turn=False))
    traced = Rings(starts[order], ring[order])
    return _tidied(traced, _islands(traced), min_edge)


def rings_of_area(area: shapely.MultiPolygon, min_edge: float) -> tuple[Rings, Indices]:
    """Return the same values as `trace_boundary`, for one area whose coordinates are whole numbers."""
    rings, polygon = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)), return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    is_not_last = np.diff(ring, append=-1) == 0  # shapely repeats a ring's first point at its end.
    traced = Rings(points[is_not_last].astype(np.int64), ring[is_not_last])
    return _tidied(traced, np.searchsorted(polygon, polygon), min_edge)


def _tidied(rings: Rings, island: Indices, min_edge: float) -> tuple[Rings, Indices]:
    """Drop the needless vertices, and renumber the rings that remain."""
    kept = _vertices_to_keep(rings, min_edge)
    remaining = np.unique(rings.ring[kept])
    return rings.select(kept), np.searchsorted(remaining, island[remaining])


def doubled_areas(rings: Rings) -> Indices:
    """Return twice the area of each ring, which is negative for a hole."""
    products = _cross(rings.points, rings.points[rings.neighbours()[1]])
    return np.add.reduceat(products, np.flatnonzero(np.diff(rings.ring, prepend=-1)))


def _edges_of(cells: Cells) -> tuple[Indices, Indices]:
    """Return the (n, 2) starts and ends of the edges of every cell's area."""
    is_full = cells.contents == FULL
    # Most cells are full, so a row of full cells is taken as one rectangle.
    full = cells.places[is_full]
    is_apart = np.diff(point_keys(full), prepend=-1, append=-1) != 1
    (left, top), (right, bottom) = (full[is_apart[:-1]] * cells.size).T, ((full[is_apart[1:]] + 1) * cells.size).T
    corners = [np.column_stack(corner) for corner in ((left, top), (right, top), (right, bottom), (left, bottom))]

    polygons, area_of_polygon = shapely.get_parts(shapely.orient_polygons(cells.areas), return_index=True)
    rings, polygon_of_ring = shapely.get_rings(polygons, return_index=True)
    points, ring_of_point = shapely.get_coordinates(rings, return_index=True)
    edges = np.flatnonzero(np.diff(ring_of_point) == 0)
    counts = np.bincount(area_of_polygon[polygon_of_ring[ring_of_point[edges]]], minlength=len(cells.areas))
    contents = cells.contents[~is_full]
    placed = edges[_ranges((np.cumsum(counts) - counts)[contents], counts[contents])]
    origins = np.repeat(cells.places[~is_full] * cells.size, counts[contents], axis=0)
    starts, ends = (points[placed + end].astype(np.int64) + origins for end in (0, 1))
    return np.concatenate([*corners, starts]), np.concatenate([*corners[1:], corners[0], ends])


def _ranges(firsts: Indices, counts: Indices) -> Indices:
    """Return range(first, first + count) for each pair, joined into one array."""
    joined: Indices = np.repeat(firsts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
    return joined


def _without_shared_edges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Cancel the stretches that two cells run along in opposite directions. Slanted edges have none."""
    is_slanted = (starts != ends).all(axis=1)
    kept = [(starts[is_slanted], ends[is_slanted])]
    for axes in ([0, 1], [1, 0]):  # Vertical edges are handled as horizontal ones, with x and y swapped.
        # Along each line, count 1 where an edge starts and -1 where it ends. Every vertex splits the line that it is
        # on, so that a corner which touches the middle of an edge becomes a vertex of both rings.
        is_on_line = (starts[:, axes[1]] == ends[:, axes[1]]).astype(int)
        keys, which = np.unique(point_keys(np.concatenate([starts, ends])[:, axes]), return_inverse=True)
        direction = np.bincount(which, np.concatenate([is_on_line, -is_on_line])).cumsum()[:-1]
        points = points_of(keys)[:, axes]
        kept.append((points[:-1][direction > 0], points[1:][direction > 0]))
        kept.append((points[1:][direction < 0], points[:-1][direction < 0]))
    starts, ends = np.concatenate([each for each, _ in kept]), np.concatenate([each for _, each in kept])
    order = np.argsort(point_keys(starts), kind="stable")  # Following a ring is quicker when its edges lie close by.
    return starts[order], ends[order]


def _successors(starts: Indices, ends: Indices, group: Indices, is_right_turn: bool) -> Indices:
    """Return the edge that follows each edge. Of several in its group, it takes the sharpest turn to that side."""
    # Around a vertex, arriving and leaving edges alternate. So sort both kinds by angle, and pair them off.
    angles = [np.arctan2(*step.T[::-1]) * (-1 if is_right_turn else 1) for step in (starts - ends, ends - starts)]
    keys = point_keys(ends), point_keys(starts)
    arriving, leaving = (np.lexsort((angle, group, key)) for angle, key in zip(angles, keys, strict=True))
    is_first = (np.diff(keys[0][arriving], prepend=-1) != 0) | (np.diff(group[arriving], prepend=-1) != 0)
    firsts, vertex = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    counts = np.diff(firsts, append=len(starts))
    leaves_first = angles[1][leaving[firsts]] < angles[0][arriving[firsts]]
    rank = np.arange(len(starts)) - firsts[vertex]
    successors = np.empty(len(starts), int)
    successors[arriving] = leaving[firsts[vertex] + (rank + leaves_first[vertex]) % counts[vertex]]
    return successors


def _cycles(successors: Indices) -> tuple[Indices, Indices]:
    """Return the edges in the order in which the rings visit them, and the number of each edge's ring."""
    following, ring, order, count = successors.tolist(), [-1] * len(successors), [], 0
    for edge in range(len(following)):
        if ring[edge] < 0:
            current = edge
            while ring[current] < 0:
                ring[current] = count
                order.append(current)
                current = following[current]
            count += 1
    return np.array(order), np.array(ring)


def _islands(rings: Rings) -> Indices:
    """Return, for each ring, the smallest outer ring around it. An outer ring gets its own number."""
    areas = doubled_areas(rings)
    island, holes, outers = np.arange(len(areas)), np.flatnonzero(areas < 0), np.flatnonzero(areas > 0)
    if len(holes):
        # Rings touch only at vertices, so the middle of an edge is clearly inside or outside any other ring.
        firsts = np.searchsorted(rings.ring, holes)
        middles = shapely.points((rings.points[firsts] + rings.points[firsts + 1]) / 2)
        shells = rings.select(areas[rings.ring] > 0)
        polygons = shapely.polygons(shapely.linearrings(shells.points, indices=shells.ring))
        around, inside = shapely.STRtree(np.asarray(middles)).query(polygons, "contains")
        by_size = np.argsort(areas[outers[around]], kind="stable")
        found, smallest = np.unique(inside[by_size], return_index=True)
        island[holes[found]] = outers[around[by_size[smallest]]]
    return island


def _vertices_to_keep(rings: Rings, min_edge: float) -> Indices:
    before, after = (rings.points[each] - rings.points for each in rings.neighbours())
    corners = kept = np.flatnonzero(_cross(before, after))
    while len(kept) and (needless := _needless_vertices(Rings(rings.points[kept], rings.ring[kept]), min_edge)).any():
        kept = kept[~needless]
        kept = kept[np.bincount(rings.ring[kept])[rings.ring[kept]] >= 3]
    if len(kept) < len(corners):
        # Where dropping a vertex has made a ring touch itself, the ring keeps all its corners. So does a tiny island.
        result, is_restored = rings.select(kept), doubled_areas(rings) > 0
        if len(kept):
            is_simple = shapely.is_simple(shapely.linearrings(result.points, indices=result.ring))
            is_restored[np.unique(rings.ring[kept])] = np.logical_not(is_simple)
        kept = np.union1d(kept, corners[is_restored[rings.ring[corners]]])
    return kept


def _needless_vertices(rings: Rings, min_edge: float) -> Mask:
    """Choose vertices that hardly bend their ring, or that end a very short edge. No two of them are neighbours."""
    before, after = rings.neighbours()
    back, ahead = rings.points[before] - rings.points, rings.points[after] - rings.points
    bend = _cross(ahead, back)  # This is positive at a convex vertex.
    is_flat = np.abs(bend) <= _ROUNDING * np.hypot(*(ahead - back).T)
    # Dropping a concave vertex adds to the area, so of a short edge's two ends, that one goes if there is one.
    is_short = np.hypot(*ahead.T) < min_edge
    is_needless = is_flat | (is_short & ((bend < 0) | (bend[after] > 0))) | (is_short[before] & (bend < 0))
    # Of two such neighbours, the one at an even index goes first, and the other is judged again afterwards.
    rank = np.arange(len(bend)) + len(bend) * (np.arange(len(bend)) % 2)
    rank[~is_needless] = 2 * len(bend)
    chosen: Mask = is_needless & (rank < rank[before]) & (rank < rank[after])
    return chosen


def _cross(a: Indices, b: Indices) -> Indices:
    product: Indices = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    return product
