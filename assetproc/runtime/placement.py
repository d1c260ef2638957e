"""Places a frame, a named shape, a rectangle or a circle in a 2D world."""

import math
from collections.abc import Iterable
from typing import Any

from assetproc.runtime.pieces import Piece2, make_pieces
from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Box2, Circle, Shape

# A rectangle is (x, y, width, height) or ((x, y), (width, height)), as in pygame, or a sidecar's box.
Rect = Iterable[float] | Iterable[Iterable[float]] | Box2
Body = Shape | Circle | Rect


class Placement:
    """A frame's transform: it is mirrored, scaled and rotated about its origin, and then moved to `position`.

    `rotation` is in radians from +x towards +y, which is clockwise on a screen whose y points down. `scale` is one
    number or (x, y). `mirror_x` swaps left and right, and `mirror_y` swaps top and bottom.
    """

    __slots__ = ("_matrix", "_max_scale", "_min_scale", "_mirrored", "_position")

    def __init__(
        self,
        position: Iterable[float],
        rotation: float = 0,
        scale: float | Iterable[float] = 1,
        *,
        mirror_x: bool = False,
        mirror_y: bool = False,
    ) -> None:
        x, y = position
        scale_x, scale_y = scale if isinstance(scale, Iterable) else (scale, scale)
        scale_x, scale_y = -scale_x if mirror_x else scale_x, -scale_y if mirror_y else scale_y
        cos, sin = math.cos(rotation), math.sin(rotation)
        self._position = (x, y)
        self._matrix = (scale_x * cos, scale_x * sin, -scale_y * sin, scale_y * cos)
        self._mirrored = scale_x * scale_y < 0
        self._min_scale, self._max_scale = sorted((abs(scale_x), abs(scale_y)))


IDENTITY = Placement((0, 0))


def place_polygons(frame: Shape, placement: Placement) -> list[Ring]:
    """Return the polygons of a frame or a named shape in world space. Mirroring does not change their winding."""
    return _place(frame.polygons, placement)


def place_pieces(rings: list[Ring], radius: float, placement: Placement) -> list[Piece2]:
    """Return the result of rings_and_radius as pieces in world space. A shape that is scaled to zero has none."""
    return make_pieces(_place(rings, placement), radius) if placement._min_scale else []


def pieces_of(body: Body, placement: Placement | None = None) -> list[Piece2]:
    placement = placement or IDENTITY
    return place_pieces(*rings_and_radius(body, placement), placement)


def rings_and_radius(body: Body, placement: Placement) -> tuple[list[Ring], float]:
    """Return a body's polygons and 0, or else a circle's centre or a capsule's ends and its world radius."""
    if isinstance(body, Shape):
        if body.primitive and placement._min_scale == placement._max_scale:
            if body.primitive == "circle" and body.circle:
                return [[body.circle.center]], body.circle.radius * placement._min_scale
            if body.primitive == "capsule" and body.capsule:
                return [[body.capsule.a, body.capsule.b]], body.capsule.radius * placement._min_scale
        return body.polygons, 0
    if isinstance(body, Circle):
        if not 0 <= body.radius < math.inf:
            raise ValueError("the circle's radius is negative, NaN or infinite")
        return [[finite_point2(body.center, "the circle's centre")]], body.radius * placement._max_scale
    return _rect_rings(body), 0


def finite_point2(numbers: Iterable[float], name: str) -> Point2:
    x, y = map(float, numbers)
    if not math.isfinite(x + y):
        raise ValueError(f"{name} holds NaN or infinity")
    return x, y


def _rect_rings(rect: Rect) -> list[Ring]:
    """Return a rectangle's corners. As in pygame, its size may be negative, and a size of zero makes it empty."""
    if isinstance(rect, Box2):
        (x0, y0), (x1, y1) = rect.min, rect.max
    else:
        try:
            parts: list[Any] = list(rect)
            x0, y0, width, height = map(float, [*parts[0], *parts[1]] if len(parts) == 2 else parts)
        except (TypeError, ValueError):
            raise TypeError(f"expected a shape or a rectangle (x, y, width, height), not {rect!r}") from None
        x1, y1 = x0 + width, y0 + height
    if not math.isfinite(x0 + y0 + x1 + y1):
        raise ValueError("the rectangle holds NaN or infinity")
    (left, right), (top, bottom) = sorted((x0, x1)), sorted((y0, y1))
    return [[(left, top), (right, top), (right, bottom), (left, bottom)]] if left < right and top < bottom else []


def _place(rings: list[Ring], placement: Placement) -> list[Ring]:
    xx, xy, yx, yy = placement._matrix
    left, top = placement._position
    step = -1 if placement._mirrored else 1
    return [[(x * xx + y * yx + left, x * xy + y * yy + top) for x, y in ring[::step]] for ring in rings]
