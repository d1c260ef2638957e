"""Basic operations on rings, which are closed loops of points.

x points right and y points down, so a ring that runs clockwise on screen has a positive area. Rings are lists of
tuples, which are several times faster than arrays for so few points.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from assetproc.geometry.arrays import Floats

Point = tuple[float, float]
Ring = list[Point]

NOISE = 1e-9  # This many pixels is much more than a 64-bit rounding error, and much less than a lattice step.


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def ring(self) -> Ring:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


def bounds_of(points: Sequence[Point]) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return Bounds(min(xs), min(ys), max(xs), max(ys))


def sides(ring: Ring) -> Iterator[tuple[Point, Point]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def vertex_triples(ring: Ring) -> Iterator[tuple[Point, Point, Point]]:
    """Yield (previous, vertex, next) for each vertex."""
    return zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)


def turn(a: Point, b: Point, c: Point) -> float:
    """Return twice the signed area of the triangle, which is positive if the path turns clockwise at b."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def area(ring: Ring) -> float:
    return sum([a[0] * b[1] - a[1] * b[0] for a, b in sides(ring)]) / 2


def area_and_centroid(rings: Sequence[Ring]) -> tuple[float, Point]:
    """Return the area and the centroid of the rings' union."""
    if len(rings) > 1:
        union = shapely.union_all([shapely.Polygon(ring) for ring in rings])
        return union.area, (union.centroid.x, union.centroid.y)
    doubled = moment_x = moment_y = 0.0
    for (ax, ay), (bx, by) in sides(rings[0]):
        weight = ax * by - ay * bx
        doubled += weight
        moment_x += (ax + bx) * weight
        moment_y += (ay + by) * weight
    return doubled / 2, (moment_x / doubled / 3, moment_y / doubled / 3)


def starting_top_left(ring: Ring) -> Ring:
    """Return the same ring, starting at its topmost point, or the leftmost of several."""
    keys = [(y, x) for x, y in ring]
    first = keys.index(min(keys))
    return ring[first:] + ring[:first]


def ring_of(polygon: "shapely.Geometry") -> Ring:
    """Return the points of a shapely ring, or of a shapely polygon without holes, in their existing order."""
    return list(map(tuple, shapely.get_coordinates(polygon)[:-1].tolist()))


def ring_around(area: "shapely.Geometry") -> Ring:
    """Return the outer ring of a shapely area, or its convex hull if the area has several parts."""
    return ring_of(area.exterior if isinstance(area, shapely.Polygon) else shapely.convex_hull(area))


def convex_hull(points: Floats | Sequence[Point]) -> Ring:
    """Return the hull of (n, 2) points, clockwise from the top left and without collinear points.

    If all the points lie on one line, the result has fewer than three points.
    """
    hull = shapely.convex_hull(shapely.linestrings(points))
    assert isinstance(hull, shapely.Geometry)
    ring = ring_of(hull)
    return starting_top_left(ring[::-1]) if ring else []  # shapely's hulls wind the other way.


def ends_at(ring: Ring, y: Floats) -> tuple[Floats, Floats]:
    """Return the left and right x of a convex ring at each height, as two arrays with the same shape as `y`.

    The ring must start at its top-left point. Above and below the ring, left is infinity and right is minus infinity.
    """
    xs, ys = zip(*ring, ring[0], strict=True)
    top_right = 1 if ys[1] == ys[0] else 0
    bottom_right = ys.index(max(ys))
    bottom_left = bottom_right + (ys[bottom_right + 1] == ys[bottom_right])
    down, up = slice(top_right, bottom_right + 1), slice(None, bottom_left - 1, -1)
    return np.interp(y, ys[up], xs[up], np.inf, np.inf), np.interp(y, ys[down], xs[down], -np.inf, -np.inf)


def sort_about(points: Sequence[Point], center: Point) -> Ring:
    """Sort points clockwise around a centre, with the nearer point first where two have the same angle.

    If the centre is not inside the points' hull, their mean is used instead.
    """
    hull = convex_hull(points)
    scale = 1
    if not all(turn(a, b, center) > 0 for a, b in sides(hull)):
        # Scale everything by the point count instead of dividing, because rounding would break exact ties.
        scale, center = len(points), (sum(x for x, _ in points), sum(y for _, y in points))

    def bearing(point: Point) -> tuple[float, float]:
        x, y = point[0] * scale - center[0], point[1] * scale - center[1]
        distance = abs(x) + abs(y)
        # This increases with the angle, as atan2 does, but is exactly equal for all the points on one ray.
        return math.copysign(1 - x / distance, y) if distance else 0.0, distance

    ring = sorted(points, key=bearing)
    # A point exactly on the centre sorts at 0 degrees. Drop it if that makes the ring double back on itself.
    if not shapely.Polygon(ring).is_valid:
        ring = [point for point in ring if bearing(point)[1]]
    return starting_top_left(ring)
