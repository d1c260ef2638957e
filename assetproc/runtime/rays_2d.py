"""Casts a ray against the pieces of a 2D shape or a level."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from assetproc.runtime.kd_tree import KdTree, Split, pieces_near
from assetproc.runtime.pieces import Piece2, contains, grown, touch_at, within
from assetproc.runtime.rays import checked_ray, intersect_capsule
from assetproc.runtime.vectors import unit
from assetproc.sidecar.base import Point2
from assetproc.sidecar.maps import MapShape

# Pieces are enlarged by this fraction of the touching distance, so that no ray slips between two neighbours.
_PADDING = 1 / 1024
_FARTHEST = 1e40  # This is past any 32-bit coordinate. Infinity would not do, because 0 * inf is NaN.


class Hit2(Struct, frozen=True):
    """The point where a ray first hits a 2D shape, in world space. `normal` has a length of 1 and faces the ray."""

    distance: float
    point: Point2
    normal: Point2
    shape: MapShape | None  # This is the level's shape that was hit, or None for raycast_frame.


class _Crossing(NamedTuple):
    rank: float  # The crossing with the lowest rank is the hit. See _cross_edges.
    distance: float
    normal: Point2
    piece: Piece2


def cast_ray(
    tree: KdTree, origin: Iterable[float], direction: Iterable[float], max_distance: float, scale: float = 1
) -> Hit2 | None:
    (x, y), (step_x, step_y) = origin, direction
    (x, y, _), (step_x, step_y, _) = checked_ray((x, y, 0), (step_x, step_y, 0), max_distance)
    touch = touch_at((x, y), scale)

    def point_at(distance: float) -> Point2:
        return x + step_x * distance, y + step_y * distance

    # A ray often starts on a surface, as one from a character's feet does. Start it just behind its origin, so that it
    # hits that surface from outside. If it is leaving the surface instead, start it just ahead.
    start = -2 * touch
    if _solid_at(tree, point_at(start), touch):
        start = 2 * touch
        if piece := _solid_at(tree, point_at(start), touch):
            return Hit2(0.0, (x, y), (0.0 - step_x, 0.0 - step_y), piece.shape)
    crossing = _nearest(tree, point_at(start), (step_x, step_y), max_distance - start + touch * _PADDING, touch)
    if crossing is None:
        return None
    distance = min(max(crossing.distance + start, 0.0), max_distance)
    return Hit2(distance, point_at(distance), crossing.normal, crossing.piece.shape)


def _solid_at(tree: KdTree, point: Point2, touch: float) -> Piece2 | None:
    near = pieces_near(tree, grown(point + point, touch))
    return next((piece for piece in near if piece.role == "solid" and contains(piece, point, touch * _PADDING)), None)


def _nearest(tree: KdTree, start: Point2, step: Point2, limit: float, touch: float) -> _Crossing | None:
    """Visit the cells along the ray from near to far. Each entry of the stack has the ray's span within its cell."""
    inverse = [1 / (part or 1e-100) for part in step]
    nearest, stack = None, [(tree, 0.0, min(limit, _FARTHEST))]
    while stack:
        node, enter, leave = stack.pop()
        if nearest and enter > nearest.distance + touch:
            continue
        while isinstance(node, Split):
            per_pixel = inverse[node.axis]
            near, far = (node.low, node.high) if per_pixel > 0 else (node.high, node.low)
            middle, margin = (node.at - start[node.axis]) * per_pixel, touch * abs(per_pixel)
            if middle + margin < enter:
                node = far
                continue
            if middle - margin <= leave:
                stack.append((far, max(enter, middle - margin), leave))
            node, leave = near, min(leave, middle + margin)
        x0, x1 = sorted((start[0] + step[0] * enter, start[0] + step[0] * leave))
        y0, y1 = sorted((start[1] + step[1] * enter, start[1] + step[1] * leave))
        for piece in within(node, (x0 - touch, y0 - touch, x1 + touch, y1 + touch)):
            if piece.role == "passable":
                continue
            crossing = _cross_round(piece, start, step) if piece.radius else _cross_edges(piece, start, step, touch)
            if crossing and crossing.distance <= limit and not (nearest and nearest.rank <= crossing.rank):
                nearest = crossing
    return nearest


def _cross_edges(piece: Piece2, start: Point2, step: Point2, touch: float) -> _Crossing | None:
    """Return where the ray enters a polygon or crosses a segment.

    A ray that hits the ground exactly at a seam meets the surface and the hidden edge between two pieces at the same
    distance. Of the edges that meet there, the one that leans most towards the ray is always part of the surface. So
    each edge is ranked by its point that lies `touch` nearer than the crossing, or farther if the edge ends there.
    """
    (x, y), (step_x, step_y) = start, step
    padding, nearest = touch * _PADDING, None
    last_x, last_y = piece.ring[-1]
    last_side = step_x * (last_y - y) - step_y * (last_x - x)
    for next_x, next_y in piece.ring:
        side = step_x * (next_y - y) - step_y * (next_x - x)  # the vertex's signed distance from the ray's line
        if last_side > side <= padding and last_side >= -padding and (piece.role == "solid" or next_x > last_x):
            edge_x, edge_y = next_x - last_x, next_y - last_y
            length, fraction = math.hypot(edge_x, edge_y), min(max(last_side / (last_side - side), 0), 1)
            to_edge, lean = (last_x - x) * step_x + (last_y - y) * step_y, edge_x * step_x + edge_y * step_y
            distance, near_end = to_edge + lean * fraction, to_edge + min(lean, 0)
            rank = near_end + abs(distance - near_end - touch * abs(lean) / length)
            if distance >= 0 and not (nearest and nearest.rank <= rank):
                nearest = _Crossing(rank, distance, (edge_y / length + 0.0, 0.0 - edge_x / length), piece)
        last_x, last_y, last_side = next_x, next_y, side
    return nearest


def _cross_round(piece: Piece2, start: Point2, step: Point2) -> _Crossing | None:
    found = intersect_capsule((*piece.ring[0], 0), (*piece.ring[-1], 0), piece.radius, (*start, 0), (*step, 0))
    if found is None:
        return None
    distance, normal = found
    return _Crossing(distance, distance, unit(normal)[:2], piece)
