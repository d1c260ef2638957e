"""The distance between two convex pieces in the world, by Gilbert, Johnson and Keerthi's method (GJK, 1988)."""

from itertools import combinations
from typing import NamedTuple

from assetproc.runtime.tree import Piece
from assetproc.runtime.vectors import ZERO, World, along, cross, dot, length, minus, times, unit
from assetproc.sidecar.base import Point3

_MAX_STEPS = 64  # only a curved piece takes more than a few
_TOLERANCE = 1e-10  # as a share of the lengths compared


class Convex(NamedTuple):
    """A placed piece: all that lies within `margin` of its core.

    The core of a sphere or a capsule is its axis. Stretched unevenly it has no margin, and is all core.
    """

    piece: Piece
    world: World
    margin: float = 0
    stretched: bool = False

    def farthest(self, direction: Point3) -> Point3:
        """The point of the core that is farthest that way."""
        x, y, z = local = self.world.transposed(direction)
        point = max(self.piece.points, key=lambda p: p[0] * x + p[1] * y + p[2] * z)
        return self.world.point(along(point, unit(local), self.piece.radius) if self.stretched else point)


def place(piece: Piece, world: World) -> Convex:
    scale = world.even_scale() if piece.radius else 0
    return Convex(piece, world, stretched=True) if scale is None else Convex(piece, world, piece.radius * scale)


def separation(a: Convex, b: Convex, enough: float) -> Point3:
    """The shortest vector from the core of `b` to that of `a`, or zero where they meet.

    Once it is known to be longer than `enough`, any such vector.
    """
    nearest = minus(a.world.point(a.piece.points[0]), b.world.point(b.piece.points[0]))
    simplex = [nearest]
    for _ in range(_MAX_STEPS):
        point = minus(a.farthest(times(nearest, -1)), b.farthest(nearest))
        distance, size = length(nearest), length(point)
        if distance <= _TOLERANCE * size:
            return ZERO
        if dot(point, nearest) > distance * min(distance * (1 - _TOLERANCE), enough + _TOLERANCE * size):
            break
        closer, simplex = _closest(point, simplex)
        if length(closer) >= distance:
            break
        nearest = closer
    return nearest


def _closest(new: Point3, old: list[Point3]) -> tuple[Point3, list[Point3]]:
    """The simplex's nearest point to the origin, and the corners of the part that it lies in. `new` is one of them."""
    found = [(new, [new])]
    for p in old:
        edge = minus(p, new)
        if 0 < -dot(new, edge) < dot(edge, edge):
            found.append((along(new, edge, -dot(new, edge) / dot(edge, edge)), [new, p]))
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
