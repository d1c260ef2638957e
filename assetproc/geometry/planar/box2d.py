"""What Box2D (2.4.2 and 3.x) asks of a polygon, if it is to take it unaltered.

Its hull builder drops a vertex within 0.01 m of the chord between its neighbours, and welds two vertices
within 0.02 m. The first distance, in pixels, is the *clearance*; the second is twice that.
"""

import math
from typing import NamedTuple

from assetproc.geometry.planar.rings import Point, Ring, sides, turn, vertex_triples

MAX_VERTICES = 8
_LINEAR_SLOP_METERS = 0.005
_INERTIA_ROUNDINGS = 8  # an inertia above this many of them comes out within a half of its true value


class Limits(NamedTuple):
    """What each polygon of a frame must keep to."""

    max_vertices: int  # 0 for no limit
    required_clearance: float  # what the validator demands; 0 where the polygons are not meant for Box2D
    clearance: float  # what builders work to: enough more that rounding to the lattice cannot use it up
    step: float  # of the lattice


def polygon_limits(max_vertices: int, pixels_per_meter: float, step: float) -> Limits:
    if not 0 < max_vertices <= MAX_VERTICES:
        return Limits(max_vertices, 0, 0, step)
    exact = 2 * _LINEAR_SLOP_METERS * pixels_per_meter
    margin = exact / 1000 + 4 * step  # the game divides by the scale, and Box2D computes, in 32 bits
    return Limits(max_vertices, exact + margin, exact + 3 * margin, step)


def height(before: Point, vertex: Point, after: Point) -> float:
    """How far a vertex stands out from the chord between its neighbours."""
    return turn(before, vertex, after) / math.dist(before, after)


def first_unfit_vertex(ring: Ring, clearance: float) -> int | None:
    """The first that is too flat, or too near the next.

    Vertices that are not neighbours need no test: the line between two of them crosses both their chords.
    """
    for index, (before, vertex, after) in enumerate(vertex_triples(ring)):
        if math.dist(vertex, after) <= 2 * clearance or height(before, vertex, after) <= clearance:
            return index
    return None


def loses_inertia(polygons: list[Ring], area: float, centroid: Point) -> bool:
    """Whether rounding may swamp the rotational inertia of a body made of these polygons.

    Box2D finds it about the body's origin, and takes away the centroid's share of that in 32 bits.
    """
    rounding = _INERTIA_ROUNDINGS * 2.0**-24 * (centroid[0] ** 2 + centroid[1] ** 2)
    if area / math.tau >= rounding:  # no shape of that area has less than a disc
        return False
    doubled_area = moment = 0.0
    for polygon in polygons:
        for (ax, ay), (bx, by) in sides([(x - centroid[0], y - centroid[1]) for x, y in polygon]):
            weight = ax * by - ay * bx
            doubled_area += weight
            moment += weight * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by)
    return moment / doubled_area / 6 < rounding
