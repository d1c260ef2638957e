"""The edge of a union of polygons, for engines that take a chain of segments."""

import math

import shapely

from assetproc.geometry.planar.box2d import Limits
from assetproc.geometry.planar.rings import Ring, ring_of, starting_top_left, turn, vertex_triples


def union_rings(polygons: list[Ring], limits: Limits) -> list[tuple[Ring, list[Ring]]]:
    """Each island's clockwise ring, and the anticlockwise rings of its holes, on the lattice."""
    if len(polygons) == 1:
        return [(polygons[0], [])]
    union = shapely.union_all([shapely.Polygon(ring) for ring in polygons], grid_size=limits.step)
    exact = [
        [ring_of(ring) for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(shapely.orient_polygons(union))
    ]
    # Filling a notch can run into or past a neighbouring edge. The unfilled rings never do.
    for shortest in (limits.clearance, 0):
        found = [[_filled(ring, shortest) for ring in rings] for rings in exact]
        found = [[outer, *sorted(filter(None, holes), key=_first_point)] for outer, *holes in found]
        drawn = shapely.MultiPolygon([(outer, holes) for outer, *holes in found])
        if drawn.is_valid and drawn.covers(union):
            break
    return [(outer, holes) for outer, *holes in sorted(found, key=lambda rings: _first_point(rings[0]))]


def _filled(ring: Ring, shortest: float) -> Ring:
    """Without points in line, or a dent at the end of an edge too short for a chain."""
    while len(ring) >= 3:
        for index, (a, b, c) in enumerate(vertex_triples(ring)):
            bend = turn(a, b, c)
            if bend == 0 or (bend < 0 and min(math.dist(a, b), math.dist(b, c)) <= shortest):
                ring = ring[:index] + ring[index + 1 :]
                break
        else:
            return starting_top_left(ring)
    return []  # a hole that has closed


def _first_point(ring: Ring) -> tuple[float, float]:
    return ring[0][1], ring[0][0]
