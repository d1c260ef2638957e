"""Encloses a convex hull in the tightest polygon that has few vertices, stays inside a box and suits Box2D.

First the hull's sides are reduced to the number allowed. Then each vertex that Box2D would drop or weld is repaired, by
whichever enlargement adds the least area. Last, the vertices are rounded outward to the lattice.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from assetproc.geometry.planar.box2d import Limits, first_unfit_vertex, height
from assetproc.geometry.planar.lattice import round_outward
from assetproc.geometry.planar.reduce import intersection, reduce_sides
from assetproc.geometry.planar.rings import (
    NOISE,
    Bounds,
    Point,
    Ring,
    area,
    bounds_of,
    convex_hull,
    starting_top_left,
    turn,
    vertex_triples,
)

# Repairing one vertex flattens its neighbours a little, so repairs aim past the limit in order to converge.
_OVERSHOOT = 1.02
_MAX_ENLARGEMENTS = 200


def enclose(hull: Ring, within: Bounds, limits: Limits) -> Ring:
    """Return a polygon that contains the hull. `within` must contain the hull and be large enough for Box2D."""
    return enclose_all([hull], [within], [limits])[0]


def enclose_all(hulls: Sequence[Ring], boxes: Sequence[Bounds], limits: Sequence[Limits]) -> list[Ring]:
    """Do what `enclose` does for each hull, with its own box and limits. This is much quicker than one at a time."""
    return [
        _repaired(ring, box, limit) or _enclose_thickened(hull, box, limit)
        for hull, ring, box, limit in zip(hulls, _reduced(hulls, boxes, limits), boxes, limits, strict=True)
    ]


def _reduced(hulls: Sequence[Ring], boxes: Sequence[Bounds], limits: Sequence[Limits]) -> list[Ring]:
    """Return the hulls, with each one that has too many vertices replaced by a polygon around it."""
    rings, by_count = list(hulls), defaultdict(list)
    for index, limit in enumerate(limits):
        if 0 < limit.max_vertices < len(hulls[index]):
            by_count[limit.max_vertices].append(index)
    for count, indices in by_count.items():
        reduced = reduce_sides([hulls[index] for index in indices], [boxes[index] for index in indices], count)
        for index, ring in zip(indices, reduced, strict=True):
            rings[index] = ring
    return rings


def _enclose_thickened(hull: Ring, within: Bounds, limits: Limits) -> Ring:
    """Enclose a hull whose polygon cannot be repaired, as when a short side in a corner of the box has no room to grow.

    This tries again with a small square around each point, and falls back on a rectangle.
    """
    squares = (fit_rectangle(Bounds(x, y, x, y), limits, within).ring() for x, y in hull)
    (ring,) = _reduced([convex_hull([corner for square in squares for corner in square])], [within], [limits])
    rectangle = fit_rectangle(bounds_of(hull), limits, within).ring()
    return min(filter(None, [_repaired(ring, within, limits), rectangle]), key=area)


def _repaired(ring: Ring, within: Bounds, limits: Limits) -> Ring | None:
    """Repair the vertices that Box2D would alter, and round them all. Return None if one cannot be repaired."""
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


def _enlargements(ring: Ring, within: Bounds, clearance: float) -> Iterator[Ring]:
    """Yield larger rings that remove or improve the first vertex, by lengthening or dropping one of its sides."""
    length = math.dist(ring[0], ring[1])
    if length <= 2 * clearance:
        factor = _OVERSHOOT * 2 * clearance / length
        candidates = [_lengthen(ring, 1, 0, factor, within), _lengthen(ring, 0, 1, factor, within)]
    else:
        # Lengthening either side of a vertex increases its height roughly in proportion.
        factor = _OVERSHOOT * clearance / max(height(ring[-1], ring[0], ring[1]), NOISE)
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
    if factor < 1 + NOISE:
        return None
    return [*ring[:moved], _clamp((x + dx * factor, y + dy * factor), within), *ring[moved + 1 :]]


def _without_first_side(ring: Ring, within: Bounds) -> Ring | None:
    """Drop the first side by extending its two neighbours. Return None unless they meet inside the box."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = ring[-1], *ring[:3]
    if (bx - ax) * (dy - cy) - (by - ay) * (dx - cx) <= NOISE:
        return None
    corner = intersection((bx, by, bx - ax, by - ay), (cx, cy, dx - cx, dy - cy))
    inside = _clamp(corner, within)
    return [inside, *ring[2:]] if math.dist(corner, inside) <= NOISE else None


def _clamp(point: Point, within: Bounds) -> Point:
    """Move a point onto any side of the box that it is beyond, or within rounding error of."""
    x, y = point
    x = within.left if x < within.left + NOISE else within.right if x > within.right - NOISE else x
    y = within.top if y < within.top + NOISE else within.bottom if y > within.bottom - NOISE else y
    return x, y


def _remove_concave_vertices(ring: Ring) -> Ring:
    for index, corner in enumerate(vertex_triples(ring)):
        if len(ring) > 3 and turn(*corner) <= NOISE:
            return _remove_concave_vertices(ring[:index] + ring[index + 1 :])
    return ring
