"""Frames and their named shapes placed in a 2D world, and the separating-axis test between two of them."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, product, starmap

from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Shape

# An overlap of no more than this many of the art's pixels is a touch.
# Without it, rounding would leave two frames colliding after the push that parts them.
_TOUCH = 1 / 1024

_Exit = tuple[float, float, float]  # how far two rings overlap along a direction, and its x and y


class Placement:
    """Where a frame stands: mirrored, scaled and turned about its origin, in that order, then moved to `position`.

    `rotation` is in radians from +x towards +y, which is clockwise on a screen whose y runs down.
    `scale` is one number or (x, y). `mirror_x` swaps left and right, `mirror_y` top and bottom.
    """

    __slots__ = ("_greatest_scale", "_least_scale", "_matrix", "_mirrored", "_position")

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
        across, down = scale if isinstance(scale, Iterable) else (scale, scale)
        across, down = -across if mirror_x else across, -down if mirror_y else down
        cos, sin = math.cos(rotation), math.sin(rotation)
        self._position = (x, y)
        self._matrix = (across * cos, across * sin, -down * sin, down * cos)
        self._mirrored = across * down < 0
        self._least_scale, self._greatest_scale = sorted((abs(across), abs(down)))


def place_polygons(frame: Shape, placement: Placement) -> list[Ring]:
    """The polygons of a frame or a named shape, in the world. Mirrored or not, each keeps a positive shoelace sum."""
    return _place(frame.polygons, placement)


def collide_frames(a: Shape, at_a: Placement, b: Shape, at_b: Placement) -> Point2 | None:
    """The shortest move of `a` that parts the deepest pair of polygons, or None if they at most touch.

    Each is a frame or a named shape. A circle or a capsule is round, unless it is scaled unevenly.
    """
    (ours, our_radius), (theirs, their_radius) = _rings(a, at_a), _rings(b, at_b)
    radius = our_radius + their_radius
    if not math.dist(at_a._position, at_b._position) < _reach(ours, at_a) + _reach(theirs, at_b) + radius:
        return None
    deepest, push = _TOUCH * min(at_a._least_scale, at_b._least_scale), None
    if deepest == 0:  # scaled to nothing
        return None
    others = _boxed(_place(theirs, at_b), 0)
    for ring, left, top, right, bottom in _boxed(_place(ours, at_a), radius):
        for other, other_left, other_top, other_right, other_bottom in others:
            if not (left < other_right and other_left < right and top < other_bottom and other_top < bottom):
                continue
            if found := _shortest_exit(ring, other, radius, deepest):
                deepest, x, y = found
                push = (x * deepest + 0.0, y * deepest + 0.0)  # adding zero turns -0.0 into 0.0
    return push


def _rings(shape: Shape, placement: Placement) -> tuple[list[Ring], float]:
    """The shape as all that lies within some radius of some rings. The radius is the world's."""
    if shape.primitive and placement._least_scale == placement._greatest_scale:
        if shape.primitive == "circle" and shape.circle:
            return [[shape.circle.center]], shape.circle.radius * placement._least_scale
        if shape.primitive == "capsule" and shape.capsule:
            return [[shape.capsule.a, shape.capsule.b]], shape.capsule.radius * placement._least_scale
    return shape.polygons, 0


def _place(rings: list[Ring], placement: Placement) -> list[Ring]:
    xx, xy, yx, yy = placement._matrix
    left, top = placement._position
    step = -1 if placement._mirrored else 1
    return [[(x * xx + y * yx + left, x * xy + y * yy + top) for x, y in ring[::step]] for ring in rings]


def _reach(rings: list[Ring], placement: Placement) -> float:
    """How far they go from the origin. `circle` will not do: it fits the pixels, and polygons stand outside it."""
    return max(starmap(math.hypot, chain.from_iterable(rings)), default=0) * placement._greatest_scale


def _boxed(rings: list[Ring], margin: float) -> list[tuple[Ring, float, float, float, float]]:
    return [
        (ring, min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)
        for ring in rings
        if ring
        for xs, ys in [zip(*ring, strict=True)]
    ]


def _shortest_exit(ring: Ring, other: Ring, radius: float, floor: float) -> _Exit | None:
    """The separating-axis test: how `ring` soonest gets `radius` away from `other`; None if that is within `floor`."""
    exits = chain(_across_edges(other, ring, 1), _across_edges(ring, other, -1))
    if radius:
        exits = chain(exits, _away_from_corners(ring, other))
    elif ring.count(ring[0]) == len(ring) or other.count(other[0]) == len(other):  # a point has no area
        return None
    least, found = math.inf, None
    for overlap, x, y in exits:
        if (depth := overlap + radius) <= floor:
            return None
        if depth < least:
            least, found = depth, (depth, x, y)
    return found


def _across_edges(ring: Ring, other: Ring, sign: int) -> Iterator[_Exit]:
    """How far `other` is behind each edge, and the edge's outward normal times `sign`."""
    last_x, last_y = ring[-1]
    for x, y in ring:
        if length := math.hypot(x - last_x, y - last_y):
            normal_x, normal_y = (y - last_y) / length, (last_x - x) / length
            overlap = x * normal_x + y * normal_y - min([u * normal_x + v * normal_y for u, v in other])
            yield overlap, sign * normal_x, sign * normal_y
        last_x, last_y = x, y


def _away_from_corners(ring: Ring, other: Ring) -> Iterator[_Exit]:
    """The further ways by which a round end may leave. Two circles with one centre part upwards."""
    for (to_x, to_y), (from_x, from_y) in product(ring, other):
        length = math.hypot(to_x - from_x, to_y - from_y)
        x, y = ((to_x - from_x) / length, (to_y - from_y) / length) if length else (0, -1)
        yield max([u * x + v * y for u, v in other]) - min([u * x + v * y for u, v in ring]), x, y
