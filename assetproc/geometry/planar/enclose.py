"""Encloses a convex hull in the tightest polygon that has few vertices, stays inside a box and suits Box2D.

First, dynamic programming chooses which of the hull's edges to keep, extending them until they meet (Aggarwal, Chang
and Yap, "Minimum area circumscribing polygons", 1985). Then each vertex that Box2D would drop or weld is repaired, by
whichever enlargement adds the least area. Last, the vertices are rounded outward to the lattice.
"""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.geometry.planar.box2d import Limits, first_unfit_vertex, height
from assetproc.geometry.planar.lattice import round_outward
from assetproc.geometry.planar.rings import (
    Bounds,
    Point,
    Ring,
    area,
    bounds_of,
    convex_hull,
    sides,
    starting_top_left,
    turn,
    vertex_triples,
)

_Line = tuple[float, float, float, float]  # the x and y of a point on the line, and of its direction

_AXES = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))
_NOISE = 1e-9  # in pixels; much more than a 64-bit rounding error, and much less than a lattice step
# Repairing one vertex flattens its neighbours a little, so repairs aim past the limit in order to converge.
_OVERSHOOT = 1.02
_MAX_ENLARGEMENTS = 200


def enclose(hull: Ring, within: Bounds, limits: Limits) -> Ring:
    """Return a polygon that contains the hull. `within` must contain the hull and be large enough for Box2D."""
    if polygon := _fit_polygon(hull, within, limits):
        return polygon
    # A short side in a corner of the box may have no room to grow. Try again with a small square around each point, and
    # fall back on a rectangle.
    squares = (fit_rectangle(Bounds(x, y, x, y), limits, within).ring() for x, y in hull)
    polygon = _fit_polygon(convex_hull([corner for square in squares for corner in square]), within, limits)
    return min(filter(None, [polygon, fit_rectangle(bounds_of(hull), limits, within).ring()]), key=area)


def _fit_polygon(hull: Ring, within: Bounds, limits: Limits) -> Ring | None:
    """Reduce the hull's sides and repair its vertices. Return None if a vertex cannot be repaired."""
    ring = _reduce_sides(hull, within, limits.max_vertices) if 0 < limits.max_vertices < len(hull) else hull
    for _ in range(_MAX_ENLARGEMENTS):
        index = first_unfit_vertex(ring, limits.clearance)
        if index is None:
            return starting_top_left(round_outward(ring, limits.step))
        candidates = list(_enlargements(ring[index:] + ring[:index], within, limits.clearance))
        if not candidates:
            break
        ring = min(candidates, key=area)
    return None


def fit_rectangle(box: Bounds, limits: Limits, within: Bounds | None = None) -> Bounds:
    """Widen a box where it is too thin for Box2D. It grows equally on both sides, unless `within` prevents that."""
    shortest_side = (math.floor(2 * limits.clearance / limits.step) + 1) * limits.step

    def widen(low: float, high: float, floor: float, ceiling: float) -> tuple[float, float]:
        if high - low >= shortest_side:
            return low, high
        low = math.ceil((low + high - shortest_side) / 2 / limits.step) * limits.step
        low = max(floor, min(low, ceiling - shortest_side))
        return low, low + shortest_side

    bounds = within or Bounds(-math.inf, -math.inf, math.inf, math.inf)
    left, right = widen(box.left, box.right, bounds.left, bounds.right)
    top, bottom = widen(box.top, box.bottom, bounds.top, bounds.bottom)
    return Bounds(left, top, right, bottom)


def _reduce_sides(hull: Ring, within: Bounds, count: int) -> Ring:
    """Return the smallest polygon that can be formed from at most `count` of the hull's tangent lines."""
    # Always keep the top line, which turns the search for a cycle into a search for a path from that line back to
    # itself. This loses nothing for a hull of pixels, which has an edge on each side of its box: a polygon that stays
    # inside the box must keep those edges anyway.
    lines = _tangent_lines(hull)
    lines.append(lines[0])
    cost = _corner_costs(lines, within)
    cost[-1, -1] = 0  # This lets a path use fewer than `count` lines.

    # best[j] is the cost of the cheapest path to line j. Each round allows the paths one more corner.
    best, rounds, row_starts = cost[:, 0], [], np.arange(0, cost.size, len(lines))
    for _ in range(count - 1):
        totals = cost + best
        rounds.append(previous := totals.argmin(1))
        best = totals.take(row_starts + previous)
    path = [len(lines) - 1]
    for previous in reversed(rounds):
        path.append(previous.item(path[-1]))
    chosen = [lines[index] for index in sorted({0, *path})]
    return list(dict.fromkeys(map(_intersection, chosen, chosen[1:])))


def _corner_costs(lines: list[_Line], within: Bounds) -> Floats:
    """Return an (n, n) array in which [j, i] is the cost of going from line i to line j.

    The cost is the shoelace sum from line i's point, through the two lines' intersection, to line j's point. So a
    closed path costs twice its area. The cost is infinite unless j comes after i and the lines meet inside the box.
    """
    order = np.arange(len(lines))
    is_later = order[:, None] > order
    later, earlier = is_later.nonzero()  # For arrays this small, flat lists of pairs are faster than broadcasting.
    table = np.fromiter(chain.from_iterable(lines), float).reshape(-1, 4).T
    (x, y, dx, dy), (next_x, next_y, next_dx, next_dy) = table.take(earlier, 1), table.take(later, 1)
    gap_x, gap_y, sine = next_x - x, next_y - y, dx * next_dy - dy * next_dx
    sine[sine <= 0] = np.nan  # These lines are parallel or diverge, so they form no corner.
    along = (gap_x * next_dy - gap_y * next_dx) / sine
    x, y = x + along * dx, y + along * dy
    left, top, right, bottom = within
    is_inside = (x >= left - _NOISE) & (x <= right + _NOISE) & (y >= top - _NOISE) & (y <= bottom + _NOISE)
    cost = np.full(is_later.shape, np.inf)
    cost[is_later] = np.where(is_inside, x * gap_y - y * gap_x, np.inf)
    return cost


def _tangent_lines(hull: Ring) -> list[_Line]:
    """Return the lines of the hull's edges and of its box's sides, clockwise from the top.

    Including the box's sides guarantees that there is a solution.
    """
    lines = [(a[0], a[1], b[0] - a[0], b[1] - a[1]) for a, b in sides(hull)]
    present = {(dx / abs(dx + dy), dy / abs(dx + dy)) for _, _, dx, dy in lines if not (dx and dy)}
    if len(present) == len(_AXES) and hull[0][1] == hull[1][1]:  # This is true of every hull of pixels.
        return lines
    for dx, dy in _AXES:
        if (dx, dy) not in present:
            lines.append((*max(hull, key=lambda point: point[0] * dy - point[1] * dx), dx, dy))
    return sorted(lines, key=lambda line: math.atan2(line[3], line[2]) % math.tau)


def _intersection(first: _Line, second: _Line) -> Point:
    # Divide only once, and last, so that an intersection on the lattice is computed exactly.
    (ax, ay, adx, ady), (bx, by, bdx, bdy) = first, second
    sine, along = adx * bdy - ady * bdx, (bx - ax) * bdy - (by - ay) * bdx
    return bx if bdx == 0 else ax + along * adx / sine, by if bdy == 0 else ay + along * ady / sine


def _enlargements(ring: Ring, within: Bounds, clearance: float) -> Iterator[Ring]:
    """Yield larger rings that remove or improve the first vertex, by lengthening or dropping one of its sides."""
    length = math.dist(ring[0], ring[1])
    if length <= 2 * clearance:
        factor = _OVERSHOOT * 2 * clearance / length
        candidates = [_lengthen(ring, 1, 0, factor, within), _lengthen(ring, 0, 1, factor, within)]
    else:
        # Lengthening either side of a vertex increases its height roughly in proportion.
        factor = _OVERSHOOT * clearance / max(height(ring[-1], ring[0], ring[1]), _NOISE)
        candidates = [_lengthen(ring, 1, 0, factor, within), _lengthen(ring, -1, 0, factor, within)]
        if not any(candidates):  # The vertex is in a corner of the box, so move its neighbours instead.
            candidates = [_lengthen(ring, 0, 1, factor, within), _lengthen(ring, 0, len(ring) - 1, factor, within)]
        candidates.append(_without_first_side(ring[-1:] + ring[:-1], within))
    candidates.append(_without_first_side(ring, within))
    return (_remove_concave_vertices(candidate) for candidate in candidates if candidate)


def _lengthen(ring: Ring, fixed: int, moved: int, factor: float, within: Bounds) -> Ring | None:
    """Lengthen a side by `factor`, moving its vertex `moved` no farther than the box. Return None if it cannot move."""
    (x, y), (end_x, end_y) = ring[fixed], ring[moved]
    dx, dy = end_x - x, end_y - y
    if dx:
        factor = min(factor, ((within.right if dx > 0 else within.left) - x) / dx)
    if dy:
        factor = min(factor, ((within.bottom if dy > 0 else within.top) - y) / dy)
    if factor < 1 + _NOISE:
        return None
    return [*ring[:moved], _clamp((x + dx * factor, y + dy * factor), within), *ring[moved + 1 :]]


def _without_first_side(ring: Ring, within: Bounds) -> Ring | None:
    """Drop the first side by extending its two neighbours. Return None unless they meet inside the box."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = ring[-1], *ring[:3]
    if (bx - ax) * (dy - cy) - (by - ay) * (dx - cx) <= _NOISE:
        return None
    corner = _intersection((bx, by, bx - ax, by - ay), (cx, cy, dx - cx, dy - cy))
    inside = _clamp(corner, within)
    return [inside, *ring[2:]] if math.dist(corner, inside) <= _NOISE else None


def _clamp(point: Point, within: Bounds) -> Point:
    """Move a point onto any side of the box that it is beyond, or within rounding error of."""
    x, y = point
    x = within.left if x < within.left + _NOISE else within.right if x > within.right - _NOISE else x
    y = within.top if y < within.top + _NOISE else within.bottom if y > within.bottom - _NOISE else y
    return x, y


def _remove_concave_vertices(ring: Ring) -> Ring:
    for index, corner in enumerate(vertex_triples(ring)):
        if len(ring) > 3 and turn(*corner) <= _NOISE:
            return _remove_concave_vertices(ring[:index] + ring[index + 1 :])
    return ring
