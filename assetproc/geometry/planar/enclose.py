"""The tightest convex polygon of few vertices around a hull, held inside a box and fit for Box2D.

The sides are chosen among the hull's edges by dynamic programming, after Aggarwal, Chang and Yap, "Minimum area
circumscribing polygons" (1985). Then any corner that Box2D would alter is enlarged, in the cheapest way.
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

_Line = tuple[float, float, float, float]  # a point on it, and its direction

_AXES = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))
_NOISE = 1e-9  # pixels; far above 64-bit rounding and far below a lattice step
_OVERSHOOT = 1.02  # enlarging one corner flattens its neighbours a little; aiming past the limit lets that settle
_MAX_ENLARGEMENTS = 200


def enclose(hull: Ring, within: Bounds, limits: Limits) -> Ring:
    """A polygon on the lattice that contains the hull. `within` is a rectangle that is itself fit for Box2D."""
    if polygon := _fit_polygon(hull, within, limits):
        return polygon
    # A short side in a corner of the box may have no room to grow. A fit square around each point makes that room.
    squares = (fit_rectangle(Bounds(x, y, x, y), limits, within).ring() for x, y in hull)
    polygon = _fit_polygon(convex_hull([corner for square in squares for corner in square]), within, limits)
    return min(filter(None, [polygon, fit_rectangle(bounds_of(hull), limits, within).ring()]), key=area)


def _fit_polygon(hull: Ring, within: Bounds, limits: Limits) -> Ring | None:
    ring = _fewest_sides(hull, within, limits.max_vertices) if 0 < limits.max_vertices < len(hull) else hull
    for _ in range(_MAX_ENLARGEMENTS):
        index = first_unfit_vertex(ring, limits.clearance)
        if index is None:
            return starting_top_left(round_outward(ring, limits.step))
        options = list(_enlargements(ring[index:] + ring[:index], within, limits.clearance))
        if not options:
            break
        ring = min(options, key=area)
    return None


def fit_rectangle(box: Bounds, limits: Limits, within: Bounds | None = None) -> Bounds:
    """The box, widened where a side is too short for Box2D: evenly, unless that would leave `within`."""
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


def _fewest_sides(hull: Ring, within: Bounds, count: int) -> Ring:
    """The polygon of least area whose sides are at most `count` of the lines that touch the hull."""
    # The top line is always a side, which opens the cycle into a path from it and back to it. That loses nothing
    # on a hull of pixels: it has an edge on each side of its box, which no polygon inside the box can skip.
    lines = _touching_lines(hull)
    lines.append(lines[0])
    cost = _corner_costs(lines, within)
    cost[-1, -1] = 0  # a path may end early

    # best[j] is the cheapest path to line j, and each round allows it one more corner.
    best, rounds, row_starts = cost[:, 0], [], np.arange(0, cost.size, len(lines))
    for _ in range(count - 1):
        totals = cost + best
        rounds.append(previous := totals.argmin(1))
        best = totals.take(row_starts + previous)
    path = [len(lines) - 1]
    for previous in reversed(rounds):
        path.append(previous.item(path[-1]))
    chosen = [lines[index] for index in sorted({0, *path})]
    return list(dict.fromkeys(map(_meeting, chosen, chosen[1:])))


def _corner_costs(lines: list[_Line], within: Bounds) -> Floats:
    """At [j, i], the shoelace sum from line i's point, by the corner where it meets line j, to line j's point.

    It is infinite unless j is the later and they meet inside the box.
    """
    order = np.arange(len(lines))
    is_later = order[:, None] > order
    later, earlier = is_later.nonzero()  # flat lists of pairs, since broadcasting costs more than so little arithmetic
    table = np.fromiter(chain.from_iterable(lines), float).reshape(-1, 4).T
    (x, y, dx, dy), (next_x, next_y, next_dx, next_dy) = table.take(earlier, 1), table.take(later, 1)
    gap_x, gap_y, sine = next_x - x, next_y - y, dx * next_dy - dy * next_dx
    sine[sine <= 0] = np.nan  # their corner is then nowhere
    along = (gap_x * next_dy - gap_y * next_dx) / sine
    x, y = x + along * dx, y + along * dy
    left, top, right, bottom = within
    is_inside = (x >= left - _NOISE) & (x <= right + _NOISE) & (y >= top - _NOISE) & (y <= bottom + _NOISE)
    cost = np.full(is_later.shape, np.inf)
    cost[is_later] = np.where(is_inside, x * gap_y - y * gap_x, np.inf)
    return cost


def _touching_lines(hull: Ring) -> list[_Line]:
    """The hull's edges and its box's sides, clockwise from the top. With the latter there is always a solution."""
    lines = [(a[0], a[1], b[0] - a[0], b[1] - a[1]) for a, b in sides(hull)]
    present = {(dx / abs(dx + dy), dy / abs(dx + dy)) for _, _, dx, dy in lines if not (dx and dy)}
    if len(present) == len(_AXES) and hull[0][1] == hull[1][1]:  # as for every hull of pixels
        return lines
    for dx, dy in _AXES:
        if (dx, dy) not in present:
            lines.append((*max(hull, key=lambda point: point[0] * dy - point[1] * dx), dx, dy))
    return sorted(lines, key=lambda line: math.atan2(line[3], line[2]) % math.tau)


def _meeting(first: _Line, second: _Line) -> Point:
    # One division, and that last, so that a corner that lies on the lattice comes out exactly there.
    (ax, ay, adx, ady), (bx, by, bdx, bdy) = first, second
    sine, along = adx * bdy - ady * bdx, (bx - ax) * bdy - (by - ay) * bdx
    return bx if bdx == 0 else ax + along * adx / sine, by if bdy == 0 else ay + along * ady / sine


def _enlargements(ring: Ring, within: Bounds, clearance: float) -> Iterator[Ring]:
    """Larger rings in which the first vertex is gone or nearer to fit: a side of it is lengthened, or done without."""
    length = math.dist(ring[0], ring[1])
    if length <= 2 * clearance:
        factor = _OVERSHOOT * 2 * clearance / length
        options = [_lengthen(ring, 1, 0, factor, within), _lengthen(ring, 0, 1, factor, within)]
    else:
        # Lengthening either of a vertex's sides raises its height in proportion.
        factor = _OVERSHOOT * clearance / max(height(ring[-1], ring[0], ring[1]), _NOISE)
        options = [_lengthen(ring, 1, 0, factor, within), _lengthen(ring, -1, 0, factor, within)]
        if not any(options):  # it is in a corner of the box, so its neighbours must move away instead
            options = [_lengthen(ring, 0, 1, factor, within), _lengthen(ring, 0, len(ring) - 1, factor, within)]
        options.append(_without_first_side(ring[-1:] + ring[:-1], within))
    options.append(_without_first_side(ring, within))
    return (_without_dents(option) for option in options if option)


def _lengthen(ring: Ring, fixed: int, moved: int, factor: float, within: Bounds) -> Ring | None:
    """Slide one end of a side along that side's line, no farther than the box."""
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
    """Let the sides before and after it run on until they meet."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = ring[-1], *ring[:3]
    if (bx - ax) * (dy - cy) - (by - ay) * (dx - cx) <= _NOISE:
        return None
    corner = _meeting((bx, by, bx - ax, by - ay), (cx, cy, dx - cx, dy - cy))
    inside = _clamp(corner, within)
    return [inside, *ring[2:]] if math.dist(corner, inside) <= _NOISE else None


def _clamp(point: Point, within: Bounds) -> Point:
    """The point, moved onto any side of the box that it is past or within noise of."""
    x, y = point
    x = within.left if x < within.left + _NOISE else within.right if x > within.right - _NOISE else x
    y = within.top if y < within.top + _NOISE else within.bottom if y > within.bottom - _NOISE else y
    return x, y


def _without_dents(ring: Ring) -> Ring:
    for index, corner in enumerate(vertex_triples(ring)):
        if len(ring) > 3 and turn(*corner) <= _NOISE:
            return _without_dents(ring[:index] + ring[index + 1 :])
    return ring
