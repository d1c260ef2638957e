"""Traces the boundary of a union of polygons, for the engines that have chain shapes."""

import math

import shapely

from assetproc.geometry.planar.box2d import Limits
from assetproc.geometry.planar.rings import Ring, ring_of, starting_top_left, turn, vertex_triples


def union_rings(polygons: list[Ring], limits: Limits) -> list[tuple[Ring, list[Ring]]]:
    """Return each island's clockwise outer ring and the anticlockwise rings of its holes, rounded to the lattice."""
    if len(polygons) == 1:
        return [(polygons[0], [])]
    union = shapely.union_all([shapely.Polygon(ring) for ring in polygons], grid_size=limits.step)
    exact = [
        [ring_of(ring) for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(shapely.orient_polygons(union))
    ]
    # Filling a notch can make a ring cross a neighbouring edge. In that case, use the rings without filling.
    for min_edge in (limits.clearance, 0):
        found = [[_fill_notches(ring, min_edge) for ring in rings] for rings in exact]
        found = [[outer, *sorted(filter(None, holes), key=_first_point)] for outer, *holes in found]
        islands = shapely.MultiPolygon([(outer, holes) for outer, *holes in found])
        if islands.is_valid and islands.covers(union):
            break
    return [(outer, holes) for outer, *holes in sorted(found, key=lambda rings: _first_point(rings[0]))]


def _fill_notches(ring: Ring, min_edge: float) -> Ring:
    """Remove collinear vertices, and concave vertices that end an edge too short for a chain shape."""
    while len(ring) >= 3:
        for index, (a, b, c) in enumerate(vertex_triples(ring)):
            bend = turn(a, b, c)
            if bend == 0 or (bend < 0 and min(math.dist(a, b), math.dist(b, c)) <= min_edge):
                ring = ring[:index] + ring[index + 1 :]
                break
        else:
            return starting_top_left(ring)
    return []  # The ring was a small hole, and has closed.


def _first_point(ring: Ring) -> tuple[float, float]:
    return ring[0][1], ring[0][0]
