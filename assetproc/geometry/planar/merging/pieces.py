"""Splits outlines into convex polygons. It cuts them into trapezoids, and stacks those while they stay convex."""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Indices
from assetproc.geometry.planar.box2d import MAX_VERTICES, first_unfit_vertex
from assetproc.geometry.planar.merging.boundary import Rings
from assetproc.geometry.planar.merging.cells import point_keys
from assetproc.geometry.planar.rings import Point, Ring, turn, vertex_triples


class Trapezoids(NamedTuple):
    """Each field is an (n,) array. A side that lies on a slope is rounded outward."""

    top: Indices
    bottom: Indices
    top_left: Indices
    top_right: Indices
    bottom_left: Indices
    bottom_right: Indices
    left_edge: Indices  # This is the index of the outline's edge on which the left side lies.
    right_edge: Indices


class _Stack(NamedTuple):
    """A convex piece that may still grow downward. Both sides are listed from the top."""

    left: list[Point]
    right: list[Point]
    left_edge: int
    right_edge: int

    def ring(self) -> Ring:
        return list(dict.fromkeys([self.left[0], *self.right, *self.left[:0:-1]]))


def split_into_pieces(rings: Rings, clearance: float) -> tuple[Indices, list[Ring]]:
    """Return the (n, 4) left, top, right and bottom of the rectangles, and the clockwise rings of the other pieces."""
    found = _trapezoids(rings)
    is_rectangle = (found.top_left == found.bottom_left) & (found.top_right == found.bottom_right)
    # Two rectangles that could be stacked would be one already, so only those that meet a slope need to be tried.
    tops = point_keys(np.column_stack([found.top_left, found.top]))
    bottoms = point_keys(np.column_stack([found.bottom_left, found.bottom]))
    meets_slope = np.isin(bottoms, tops[~is_rectangle]) | np.isin(tops, bottoms[~is_rectangle])
    is_alone = is_rectangle & ~meets_slope
    rectangles = np.column_stack([found.top_left, found.top, found.top_right, found.bottom])[is_alone]
    return rectangles, _stacked(np.column_stack(found)[~is_alone].tolist(), clearance)


def _trapezoids(rings: Rings) -> Trapezoids:
    """Cut the rings' area into trapezoids, by sweeping a horizontal line downward.

    A trapezoid continues for as long as the same two edges are neighbours along that line.
    """
    ends = np.stack([rings.points, rings.points[rings.neighbours()[1]]], axis=1)  # (edges, 2 ends, x and y)
    ends = ends[ends[:, 0, 1] != ends[:, 1, 1]]
    ends = np.where((ends[:, 0, 1] < ends[:, 1, 1])[:, None, None], ends, ends[:, ::-1])
    x0, y0, x1, y1 = ends[np.argsort(ends[:, 0, 1], kind="stable")].reshape(-1, 4).T.copy()
    slope = (x1 - x0) / (y1 - y0)
    levels = np.union1d(y0, y1)
    first_new = np.searchsorted(y0, levels).tolist()

    crossing, partner, opened = np.empty(0, int), np.full(len(x0), -1), []
    for index, (y, next_y) in enumerate(zip(levels.tolist(), levels[1:].tolist(), strict=False)):
        crossing = np.concatenate([crossing[y1[crossing] > y], np.arange(first_new[index], first_new[index + 1])])
        x = x0[crossing] + slope[crossing] * ((y + next_y) / 2 - y0[crossing])
        crossing = crossing[np.argsort(x, kind="stable")]
        lefts, rights = crossing[0::2], crossing[1::2]
        is_new = partner[lefts] != rights
        partner[rights], partner[lefts] = -1, rights
        opened.append((lefts[is_new], rights[is_new], np.full(np.count_nonzero(is_new), y)))
    left, right, top = map(np.concatenate, zip(*opened, strict=True))

    # A trapezoid ends with either of its edges, or where the next one on either of them begins.
    bottom = np.minimum(y1[left], y1[right])
    for side in (left, right):
        order = np.argsort(side, kind="stable")
        earlier, later = (each[np.diff(side[order]) == 0] for each in (order[:-1], order[1:]))
        bottom[earlier] = np.minimum(bottom[earlier], top[later])

    def x_at(edge: Indices, y: Indices, outward: int) -> Indices:
        x: Indices = x0[edge] - outward * (-outward * (y - y0[edge]) * (x1 - x0)[edge] // (y1 - y0)[edge])
        return x

    corners = x_at(left, top, -1), x_at(right, top, 1), x_at(left, bottom, -1), x_at(right, bottom, 1)
    return Trapezoids(top, bottom, *corners, left, right)


def _stacked(trapezoids: list[list[int]], clearance: float) -> list[Ring]:
    """Join each trapezoid to the piece above it if they share a whole side, unless Box2D would refuse the result."""
    finished: list[_Stack] = []
    by_base: dict[tuple[Point, Point], _Stack] = {}
    for top, bottom, top_left, top_right, bottom_left, bottom_right, left_edge, right_edge in trapezoids:
        left, right = [(top_left, top), (bottom_left, bottom)], [(top_right, top), (bottom_right, bottom)]
        piece = _Stack([*left], [*right], left_edge, right_edge)
        if above := by_base.pop((left[0], right[0]), None):
            joined = _Stack(
                [*above.left[: -1 if above.left_edge == left_edge else None], left[1]],
                [*above.right[: -1 if above.right_edge == right_edge else None], right[1]],
                left_edge,
                right_edge,
            )
            if top_left < top_right and _is_better(joined.ring(), above.ring(), piece.ring(), clearance):
                piece = joined
            else:
                finished.append(above)
        if replaced := by_base.get((left[1], right[1])):  # Two pieces may end in one point.
            finished.append(replaced)
        by_base[left[1], right[1]] = piece
    return [piece.ring() for piece in (*finished, *by_base.values())]


def _is_better(joined: Ring, above: Ring, below: Ring, clearance: float) -> bool:
    """Return whether the joined ring is convex, and Box2D takes it or would refuse one of its two parts anyway."""
    if len(joined) > MAX_VERTICES or any(turn(*corner) <= 0 for corner in vertex_triples(joined)):
        return False
    suits_box2d = [len(ring) > 2 and first_unfit_vertex(ring, clearance) is None for ring in (joined, above, below)]
    return suits_box2d[0] or not all(suits_box2d[1:])
