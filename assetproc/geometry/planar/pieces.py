"""Splits a simple ring into convex pieces, by triangulating it and merging neighbours (Hertel and Mehlhorn, 1983)."""

import math
from itertools import pairwise

import shapely

from assetproc.geometry.planar.rings import Ring, area, ring_of, sides, starting_top_left, turn, vertex_triples


def convex_pieces(ring: Ring, max_vertices: int) -> list[Ring]:
    """Return strictly convex rings that exactly tile a clockwise ring. `max_vertices` is 0 for no limit."""
    if is_convex(ring):
        return _fan(_without_collinear(ring), max_vertices or len(ring))

    triangles = map(ring_of, shapely.get_parts(shapely.constrained_delaunay_triangles(shapely.Polygon(ring))))
    pieces = [triangle if area(triangle) > 0 else triangle[::-1] for triangle in triangles]
    owner = {side: piece for piece in pieces for side in sides(piece)}

    # Remove the longest diagonals first, because they make the thinnest pieces.
    diagonals = [(a, b) for a, b in owner if a < b and (b, a) in owner]
    for a, b in sorted(diagonals, key=lambda side: (-math.dist(*side), side)):
        one, other = owner[a, b], owner[b, a]
        at_b, at_a = one.index(b), other.index(a)
        merged = (one[at_b:] + one[:at_b])[:-1] + (other[at_a:] + other[:at_a])[:-1]
        if _is_valid_piece(merged, max_vertices):
            pieces = [piece for piece in pieces if piece is not one and piece is not other] + [merged]
            owner.update(dict.fromkeys(sides(merged), merged))
    return [_without_collinear(piece) for piece in pieces if area(piece) > 0]


def is_convex(ring: Ring) -> bool:
    """Return whether a simple clockwise ring is convex. Collinear points are allowed."""
    return all(turn(*corner) >= 0 for corner in vertex_triples(ring))


def _fan(ring: Ring, max_vertices: int) -> list[Ring]:
    """Split a convex ring into the fewest pieces. They fan out from its first point, with similar vertex counts."""
    triangles = len(ring) - 2
    pieces = math.ceil(triangles / (max_vertices - 2))
    ends = [1 + triangles * piece // pieces for piece in range(pieces + 1)]
    return [[ring[0], *ring[first : last + 1]] for first, last in pairwise(ends)]


def _is_valid_piece(ring: Ring, max_vertices: int) -> bool:
    return is_convex(ring) and not 0 < max_vertices < sum(turn(*corner) > 0 for corner in vertex_triples(ring))


def _without_collinear(ring: Ring) -> Ring:
    return starting_top_left(
        [vertex for before, vertex, after in vertex_triples(ring) if turn(before, vertex, after) > 0]
    )
