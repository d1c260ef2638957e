"""Finds the distance between two convex pieces with the GJK algorithm (Gilbert, Johnson and Keerthi, 1988).

The distance between two shapes is the distance from the origin to their Minkowski difference. GJK keeps a simplex of up
to four points of that difference. Each step adds the support point in the direction of the origin, and then drops the
points that are no longer needed.
"""

from itertools import combinations
from typing import NamedTuple

from assetproc.runtime.matrices import World
from assetproc.runtime.tree import Piece
from assetproc.runtime.vectors import ZERO, add_scaled, cross, dot, length, minus, times, unit
from assetproc.sidecar.base import Point3

_MAX_STEPS = 64  # Only a curved piece needs more than a few steps.
_TOLERANCE = 1e-10  # This is relative to the lengths that are compared.


class Convex(NamedTuple):
    """A piece placed in the world: a convex *core*, plus everything within `margin` of the core.

    A sphere's core is its centre and a capsule's core is its segment, with the radius as the margin. A non-uniform
    scale makes either one `stretched`: its whole curved shape is then the core, and it has no margin.
    """

    piece: Piece
    world: World
    margin: float = 0
    stretched: bool = False

    def support(self, direction: Point3) -> Point3:
        """Return the point of the core that lies farthest in a direction."""
        x, y, z = local = self.world.transposed(direction)
        point = max(self.piece.points, key=lambda p: p[0] * x + p[1] * y + p[2] * z)
        return self.world.point(add_scaled(point, unit(local), self.piece.radius) if self.stretched else point)


def place(piece: Piece, world: World) -> Convex:
    scale = world.uniform_scale() if piece.radius else 0
    return Convex(piece, world, stretched=True) if scale is None else Convex(piece, world, piece.radius * scale)


def separation(a: Convex, b: Convex, max_distance: float) -> Point3:
    """Return the shortest vector from the core of `b` to the core of `a`, or zero if the cores overlap.

    If the cores are more than `max_distance` apart, the search may stop early and return a longer vector.
    """
    nearest = minus(a.world.point(a.piece.points[0]), b.world.point(b.piece.points[0]))
    simplex = [nearest]
    for _ in range(_MAX_STEPS):
        point = minus(a.support(times(nearest, -1)), b.support(nearest))
        distance, size = length(nearest), length(point)
        if distance <= _TOLERANCE * size:
            return ZERO
        if dot(point, nearest) > distance * min(distance * (1 - _TOLERANCE), max_distance + _TOLERANCE * size):
            break
        closer, simplex = _reduce_simplex(point, simplex)
        if length(closer) >= distance:
            break
        nearest = closer
    return nearest


def _reduce_simplex(new: Point3, old: list[Point3]) -> tuple[Point3, list[Point3]]:
    """Add a point to the simplex. Return its closest point to the origin, and the corners needed to span that point."""
    found = [(new, [new])]
    for p in old:
        edge = minus(p, new)
        if 0 < -dot(new, edge) < dot(edge, edge):
            found.append((add_scaled(new, edge, -dot(new, edge) / dot(edge, edge)), [new, p]))
    for p, q in combinations(old, 2):
        normal = cross(minus(p, new), minus(q, new))
        if all(dot(normal, cross(start, minus(end, start))) > 0 for start, end in [(new, p), (p, q), (q, new)]):
            found.append((times(normal, dot(normal, new) / dot(normal, normal)), [new, p, q]))
    if len(old) == 3:
        p, q, r = old
        volumes = [dot(new, cross(p, q)), dot(new, cross(q, r)), dot(new, cross(r, p)), -dot(p, cross(q, r))]
        if min(volumes) > 0 or max(volumes) < 0:
            return ZERO, []
    return min(found, key=lambda candidate: dot(candidate[0], candidate[0]))
