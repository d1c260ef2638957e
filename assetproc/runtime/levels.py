"""Tests bodies, points and rays against the layers of a level, at a cost that does not grow with the level."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from numbers import Real
from typing import Any

from assetproc.runtime.kd_tree import build_tree, pieces_near
from assetproc.runtime.pieces import Piece2, Role, contains, grown, make_pieces, smallest_overlap, touch_at
from assetproc.runtime.placement import IDENTITY, Body, Placement, finite_point2, pieces_of, rings_and_radius
from assetproc.runtime.push_out import PushSearch
from assetproc.runtime.rays_2d import Hit2, cast_ray
from assetproc.sidecar.base import Physics, Point2, Ring
from assetproc.sidecar.maps import Layer, MapShape


class LevelIndex:
    """A spatial index of the shapes in one or more layers. Build it once, when the level loads.

    `keep` chooses among the shapes, as in `LevelIndex(layer, keep=lambda shape: shape.name != "water")`.
    """

    __slots__ = ("_tree",)

    def __init__(self, layers: Layer | Iterable[Layer], keep: Callable[[MapShape], object] | None = None) -> None:
        shapes = [shape for layer in ([layers] if isinstance(layers, Layer) else layers) for shape in layer.shapes]
        self._tree = build_tree([piece for shape in filter(keep, shapes) for piece in _pieces(shape)])


def collide_level(
    index: LevelIndex,
    body: Body,
    placement: Placement | None = None,
    *,
    motion: Iterable[float] = (0, 0),
    direction: Iterable[float] | None = None,
) -> Point2 | None:
    """Return the shortest move that takes a body out of all the level's solid shapes, or None if it overlaps none.

    `body` is a frame or a named shape with its placement, a rectangle or a Circle. Touching does not count as
    overlapping, and sensors are ignored. `motion` is the move that the body has just made: a one-way shape stops the
    body only if it was above that shape before the move. `direction` allows only a push that points that way.
    """
    parts, motion = pieces_of(body, placement), finite_point2(motion, "the motion")
    search = PushSearch(parts, index._tree, touch_at(parts[0].box if parts else [0]), motion)
    if direction is None:
        return search.shortest()
    x, y = finite_point2(direction, "the push's direction")
    if not (length := math.hypot(x, y)):
        raise ValueError("the push's direction has no length")
    return search.along(x / length, y / length)


def overlap_level(index: LevelIndex, body: Body, placement: Placement | None = None) -> list[MapShape]:
    """Return each shape that a body overlaps, including sensors and one-way shapes.

    `body` is the same as for collide_level, or a point (x, y). A point on a shape's edge counts as inside it.
    """
    found: list[Piece2] = []
    if point := _as_point(body):
        touch = touch_at(point)
        near = pieces_near(index._tree, grown(point + point, touch))
        found += [piece for piece in near if contains(piece, point, touch)]
    else:
        for part in pieces_of(body, placement):
            touch = touch_at(part.box)
            found += [piece for piece in pieces_near(index._tree, part.box) if smallest_overlap(part, piece, touch)]
    return list({id(piece.shape): piece.shape for piece in found if piece.shape}.values())


def raycast_level(
    index: LevelIndex, origin: Iterable[float], direction: Iterable[float], max_distance: float = math.inf
) -> Hit2 | None:
    """Return the nearest hit on the level's shapes, or None.

    Rays pass through sensors, and hit one-way shapes only from above. A ray that starts inside a solid shape hits it at
    distance 0. Raises ValueError if the direction is zero, or for NaN.
    """
    return cast_ray(index._tree, origin, direction, max_distance)


def _as_point(body: Body) -> Point2 | None:
    parts: list[Any] = list(body) if isinstance(body, Iterable) else []
    return finite_point2(parts, "the point") if len(parts) == 2 and isinstance(parts[0], Real) else None


def _pieces(shape: MapShape) -> list[Piece2]:
    physics = shape.physics or Physics()
    role: Role = "passable" if physics.sensor or physics.one_way else "solid"
    pieces = make_pieces(*rings_and_radius(shape, IDENTITY), role, shape)
    pieces += make_pieces(map(list, pairwise(shape.polyline or [])), 0, role, shape)
    if physics.one_way and not physics.sensor:
        pieces += make_pieces(_top_edges(shape), 0, "one_way", shape)
    return pieces


def _top_edges(shape: MapShape) -> Iterator[Ring]:
    """Yield the edges that face upward, which are those that run from left to right."""
    # Prefer the outlines, because the polygons also have top edges inside the shape.
    rings = [ring for outline in shape.outlines or [] for ring in (outline.outer, *outline.holes)] or shape.polygons
    line = shape.polyline or []
    for path in [*(ring + ring[:1] for ring in rings), line, line[::-1]]:
        yield from ([a, b] for a, b in pairwise(path) if a[0] < b[0])
