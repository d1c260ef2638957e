"""Convex pieces of 2D shapes, and the separating-axis test between two of them."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Literal

from msgspec import Struct

from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.maps import MapShape

# An overlap up to this many of the art's pixels counts as only touching. Without it, rounding would leave two shapes
# still colliding after they were pushed apart.
TOUCH = 1 / 1024
# Far from the origin a 32-bit position is coarser than TOUCH, so this fraction of the distance is used instead.
_RELATIVE_TOUCH = 2**-22

Bounds = tuple[float, float, float, float]  # left, top, right and bottom
# How far the first piece must move along a direction to clear the second, and that direction's x and y.
Overlap = tuple[float, float, float]
# A one-way piece is one top edge of a one-way shape. A passable piece stops nothing, but overlap_level reports it.
Role = Literal["solid", "one_way", "passable"]


class Piece2(Struct, gc=False):
    """Every point within `radius` of a clockwise convex ring, which may also be a segment or a single point."""

    ring: Ring
    radius: float
    box: Bounds
    role: Role = "solid"
    shape: MapShape | None = None

    def moved(self, x: float, y: float) -> "Piece2":
        left, top, right, bottom = self.box
        return Piece2([(u + x, v + y) for u, v in self.ring], self.radius, (left + x, top + y, right + x, bottom + y))


def make_pieces(
    rings: Iterable[Ring], radius: float = 0, role: Role = "solid", shape: MapShape | None = None
) -> list[Piece2]:
    """Return a piece for each ring, except for a single point with no radius."""
    return [
        Piece2(ring, radius, (min(xs) - radius, min(ys) - radius, max(xs) + radius, max(ys) + radius), role, shape)
        for ring in rings
        if ring and (radius or ring.count(ring[0]) < len(ring))
        for xs, ys in [zip(*ring, strict=True)]
    ]


def touch_at(coordinates: Iterable[float], scale: float = 1) -> float:
    """Return the deepest overlap that counts as only touching, near these coordinates."""
    return max(TOUCH * scale, _RELATIVE_TOUCH * max(map(abs, coordinates)))


def grown(box: Bounds, margin: float) -> Bounds:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def within(pieces: Iterable[Piece2], box: Bounds) -> list[Piece2]:
    """Return the pieces whose bounding boxes overlap the box."""
    left, top, right, bottom = box
    return [piece for piece in pieces if (b := piece.box)[0] < right and left < b[2] and b[1] < bottom and top < b[3]]


def contains(piece: Piece2, point: Point2, margin: float) -> bool:
    """Return whether the point is inside the piece, or no more than `margin` outside its edges."""
    return smallest_overlap(Piece2([point], 0, point + point), piece, -margin) is not None


def smallest_overlap(piece: Piece2, other: Piece2, min_depth: float) -> Overlap | None:
    """Return the shortest move that takes `piece` out of `other`, or None if it is no longer than `min_depth`."""
    least, found = math.inf, None
    for overlap in overlaps(piece, other):
        if overlap[0] <= min_depth:
            return None
        if overlap[0] < least:
            least, found = overlap[0], overlap
    return found


def overlaps(piece: Piece2, other: Piece2) -> Iterator[Overlap]:
    """Yield the overlap along each axis that could separate two pieces. It is negative along an axis that does."""
    radius = piece.radius + other.radius
    edges = chain(_edge_overlaps(other.ring, piece.ring, radius, 1), _edge_overlaps(piece.ring, other.ring, radius, -1))
    return chain(edges, _corner_overlaps(piece, other)) if radius else edges


def overlap_along(piece: Piece2, other: Piece2, x: float, y: float) -> Overlap:
    depth = max([u * x + v * y for u, v in other.ring]) - min([u * x + v * y for u, v in piece.ring])
    return depth + piece.radius + other.radius, x, y


def _edge_overlaps(ring: Ring, other: Ring, radius: float, sign: int) -> Iterator[Overlap]:
    """Yield how far `other` reaches past each edge of `ring`, with the edge's outward normal times `sign`."""
    last_x, last_y = ring[-1]
    for x, y in ring:
        if length := math.hypot(x - last_x, y - last_y):
            normal_x, normal_y = (y - last_y) / length, (last_x - x) / length
            depth = x * normal_x + y * normal_y - min([u * normal_x + v * normal_y for u, v in other])
            yield depth + radius, sign * normal_x, sign * normal_y
        last_x, last_y = x, y


def _corner_overlaps(piece: Piece2, other: Piece2) -> Iterator[Overlap]:
    """Yield the overlap along each line between two vertices, as round ends need. Concentric circles push upward."""
    for (to_x, to_y), (from_x, from_y) in product(piece.ring, other.ring):
        length = math.hypot(to_x - from_x, to_y - from_y)
        x, y = ((to_x - from_x) / length, (to_y - from_y) / length) if length else (0, -1)
        yield overlap_along(piece, other, x, y)
