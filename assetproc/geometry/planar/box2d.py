"""The rules that a polygon must meet for Box2D (2.4.2 and 3.x) to use it unaltered.

Box2D drops a vertex that is within 0.01 m of the line between its neighbours, and welds vertices that are within 0.02 m
of each other. Converted to pixels, the first distance is the *clearance*, and the second is twice the clearance.
"""

import math
from typing import NamedTuple

from assetproc.geometry.planar.rings import Point, Ring, sides, turn, vertex_triples

MAX_VERTICES = 8
_LINEAR_SLOP_METERS = 0.005
_INERTIA_ROUNDINGS = 8  # An inertia larger than this many rounding errors is computed to within 50%.


class Limits(NamedTuple):
    """The limits on each polygon of a frame."""

    max_vertices: int  # 0 for no limit
    required_clearance: float  # The validator demands this. It is 0 if the polygons are not meant for Box2D.
    clearance: float  # The builders aim for this, which is a little more, to leave room for rounding.
    step: float  # Every coordinate is a multiple of this; see lattice.py.


def polygon_limits(max_vertices: int, pixels_per_meter: float, step: float) -> Limits:
    if not 0 < max_vertices <= MAX_VERTICES:
        return Limits(max_vertices, 0, 0, step)
    exact = 2 * _LINEAR_SLOP_METERS * pixels_per_meter
    margin = exact / 1000 + 4 * step  # The game converts to metres, and Box2D computes, in 32-bit floats.
    return Limits(max_vertices, exact + margin, exact + 3 * margin, step)


def height(before: Point, vertex: Point, after: Point) -> float:
    """Return the distance from a vertex to the line between its neighbours. It is negative at a concave vertex."""
    return turn(before, vertex, after) / math.dist(before, after)


def first_unfit_vertex(ring: Ring, clearance: float) -> int | None:
    """Return the index of the first vertex that Box2D would drop as too flat or weld to the next one, or None.

    Only neighbouring vertices need testing. Any other two are at least the sum of their heights apart.
    """
    for index, (before, vertex, after) in enumerate(vertex_triples(ring)):
        if math.dist(vertex, after) <= 2 * clearance or height(before, vertex, after) <= clearance:
            return index
    return None


def loses_inertia(polygons: list[Ring], area: float, centroid: Point) -> bool:
    """Return whether rounding errors could swamp the rotational inertia that Box2D computes for these polygons.

    Box2D computes the inertia about the body's origin, and then subtracts the centroid's term in 32-bit floats. For a
    small shape far from the origin, the two numbers are nearly equal.
    """
    rounding = _INERTIA_ROUNDINGS * 2.0**-24 * (centroid[0] ** 2 + centroid[1] ** 2)
    if area / math.tau >= rounding:  # A disc has the least inertia of any shape with this area.
        return False
    doubled_area = moment = 0.0
    for polygon in polygons:
        for (ax, ay), (bx, by) in sides([(x - centroid[0], y - centroid[1]) for x, y in polygon]):
            weight = ax * by - ay * bx
            doubled_area += weight
            moment += weight * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by)
    return moment / doubled_area / 6 < rounding
