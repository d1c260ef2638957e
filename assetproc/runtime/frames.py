"""Tests a frame or a named shape against another one, or against a point, a rectangle, a circle or a ray."""

import math
from collections.abc import Iterable
from itertools import chain, starmap

from assetproc.runtime.pieces import TOUCH, Piece2, contains, grown, smallest_overlap, touch_at, within
from assetproc.runtime.placement import (
    IDENTITY,
    Body,
    Placement,
    Rect,
    finite_point2,
    pieces_of,
    place_pieces,
    rings_and_radius,
)
from assetproc.runtime.push_out import PushSearch
from assetproc.runtime.rays_2d import Hit2, cast_ray
from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Circle, Shape


def collide_frames(a: Body, at_a: Placement | None, b: Body, at_b: Placement | None) -> Point2 | None:
    """Return the shortest move of `a` that separates the most deeply overlapping polygons, or None if none overlap.

    `a` and `b` are frames, named shapes, rectangles or circles. Pass None as the placement of one that is already in
    world space. Touching does not count as overlapping. Circles and capsules are tested as truly round, unless their
    scale is non-uniform, in which case their polygons are used.
    """
    at_a, at_b = at_a or IDENTITY, at_b or IDENTITY
    (ours, our_radius), (theirs, their_radius) = rings_and_radius(a, at_a), rings_and_radius(b, at_b)
    reach = _bounding_radius(ours, at_a) + _bounding_radius(theirs, at_b) + our_radius + their_radius
    if not math.dist(at_a._position, at_b._position) < reach:
        return None
    deepest, push = TOUCH * min(at_a._min_scale, at_b._min_scale), None
    others = place_pieces(theirs, their_radius, at_b)
    for piece in place_pieces(ours, our_radius, at_a):
        for other in within(others, piece.box):
            if found := smallest_overlap(piece, other, deepest):
                deepest, x, y = found
                push = (x * deepest + 0.0, y * deepest + 0.0)  # Adding zero turns -0.0 into 0.0.
    return push


def collide_point(frame: Shape, placement: Placement, point: Iterable[float]) -> bool:
    """Return whether a point is inside a frame or a named shape, or on its edge."""
    point = finite_point2(point, "the point")
    touch = touch_at(point, placement._min_scale)
    near = within(pieces_of(frame, placement), grown(point + point, touch))
    return any(contains(piece, point, touch) for piece in near)


def collide_rect(frame: Shape, placement: Placement, rect: Rect) -> Point2 | None:
    """Return the shortest move that takes a rectangle out of a frame or a named shape, or None if they do not overlap.

    The rectangle is a pygame.Rect, a pygame.FRect or (x, y, width, height). Touching does not count as overlapping.
    """
    return _push_out(pieces_of(rect), frame, placement)


def collide_circle(frame: Shape, placement: Placement, center: Iterable[float], radius: float) -> Point2 | None:
    """Return the shortest move that takes a circle out of a frame or a named shape, or None if they do not overlap."""
    x, y = center
    return _push_out(pieces_of(Circle((x, y), radius)), frame, placement)


def raycast_frame(
    frame: Shape,
    placement: Placement,
    origin: Iterable[float],
    direction: Iterable[float],
    max_distance: float = math.inf,
) -> Hit2 | None:
    """Return the nearest hit on a frame or a named shape, or None.

    A ray that starts inside hits at distance 0. Raises ValueError if the direction is zero, or for NaN.
    """
    return cast_ray(pieces_of(frame, placement), origin, direction, max_distance, placement._min_scale)


def _push_out(body: list[Piece2], frame: Shape, placement: Placement) -> Point2 | None:
    if not body:
        return None
    return PushSearch(body, pieces_of(frame, placement), touch_at(body[0].box, placement._min_scale)).shortest()


def _bounding_radius(rings: list[Ring], placement: Placement) -> float:
    """Return the rings' greatest distance from the origin. The frame's `circle` bounds only the pixels."""
    return max(starmap(math.hypot, chain.from_iterable(rings)), default=0) * placement._max_scale
