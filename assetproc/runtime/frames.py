"""Places frames and their named shapes in a 2D world, and collides them with the separating-axis test."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, product, starmap

from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Shape

# An overlap up to this many of the art's pixels counts as only touching. Without it, rounding would leave two frames
# still colliding after they were pushed apart.
_TOUCH = 1 / 1024

_Overlap = tuple[float, float, float]  # how deeply two rings overlap along a direction, and that direction's x and y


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


def place_polygons(frame: Shape, placement: Placement) -> list[Ring]:
    """Return the polygons of a frame or a named shape in world space. Mirroring does not change their winding."""
    return _place(frame.polygons, placement)


def collide_frames(a: Shape, at_a: Placement, b: Shape, at_b: Placement) -> Point2 | None:
    """Return the shortest move of `a` that separates the most deeply overlapping polygons, or None if none overlap.

    `a` and `b` are frames or named shapes. Touching does not count as overlapping. Circles and capsules are tested as
    truly round, unless their scale is non-uniform, in which case their polygons are used.
    """
    (ours, our_radius), (theirs, their_radius) = _rings_and_radius(a, at_a), _rings_and_radius(b, at_b)
    radius = our_radius + their_radius
    reach = _bounding_radius(ours, at_a) + _bounding_radius(theirs, at_b) + radius
    if not math.dist(at_a._position, at_b._position) < reach:
        return None
    deepest, push = _TOUCH * min(at_a._min_scale, at_b._min_scale), None
    if deepest == 0:  # One of the shapes is scaled to zero.
        return None
    others = _with_boxes(_place(theirs, at_b), 0)
    for ring, left, top, right, bottom in _with_boxes(_place(ours, at_a), radius):
        for other, other_left, other_top, other_right, other_bottom in others:
            if not (left < other_right and other_left < right and top < other_bottom and other_top < bottom):
                continue
            if found := _smallest_overlap(ring, other, radius, deepest):
                deepest, x, y = found
                push = (x * deepest + 0.0, y * deepest + 0.0)  # Adding zero turns -0.0 into 0.0.
    return push


def _rings_and_radius(shape: Shape, placement: Placement) -> tuple[list[Ring], float]:
    """Return a shape's polygons and 0, or else a circle's centre or a capsule's ends and its world radius."""
    if shape.primitive and placement._min_scale == placement._max_scale:
        if shape.primitive == "circle" and shape.circle:
            return [[shape.circle.center]], shape.circle.radius * placement._min_scale
        if shape.primitive == "capsule" and shape.capsule:
            return [[shape.capsule.a, shape.capsule.b]], shape.capsule.radius * placement._min_scale
    return shape.polygons, 0


def _place(rings: list[Ring], placement: Placement) -> list[Ring]:
    xx, xy, yx, yy = placement._matrix
    left, top = placement._position
    step = -1 if placement._mirrored else 1
    return [[(x * xx + y * yx + left, x * xy + y * yy + top) for x, y in ring[::step]] for ring in rings]


def _bounding_radius(rings: list[Ring], placement: Placement) -> float:
    """Return the rings' greatest distance from the origin. The frame's `circle` bounds only the pixels."""
    return max(starmap(math.hypot, chain.from_iterable(rings)), default=0) * placement._max_scale


def _with_boxes(rings: list[Ring], margin: float) -> list[tuple[Ring, float, float, float, float]]:
    return [
        (ring, min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)
        for ring in rings
        if ring
        for xs, ys in [zip(*ring, strict=True)]
    ]


def _smallest_overlap(ring: Ring, other: Ring, radius: float, min_depth: float) -> _Overlap | None:
    """Return the shortest move that takes `ring` to `radius` away from `other`. None if it is at most `min_depth`."""
    overlaps = chain(_edge_overlaps(other, ring, 1), _edge_overlaps(ring, other, -1))
    if radius:
        overlaps = chain(overlaps, _corner_overlaps(ring, other))
    elif ring.count(ring[0]) == len(ring) or other.count(other[0]) == len(other):  # A single point has no area.
        return None
    least, found = math.inf, None
    for overlap, x, y in overlaps:
        if (depth := overlap + radius) <= min_depth:
            return None
        if depth < least:
            least, found = depth, (depth, x, y)
    return found


def _edge_overlaps(ring: Ring, other: Ring, sign: int) -> Iterator[_Overlap]:
    """Yield how far `other` reaches past each edge of `ring`, with the edge's outward normal times `sign`."""
    last_x, last_y = ring[-1]
    for x, y in ring:
        if length := math.hypot(x - last_x, y - last_y):
            normal_x, normal_y = (y - last_y) / length, (last_x - x) / length
            overlap = x * normal_x + y * normal_y - min([u * normal_x + v * normal_y for u, v in other])
            yield overlap, sign * normal_x, sign * normal_y
        last_x, last_y = x, y


def _corner_overlaps(ring: Ring, other: Ring) -> Iterator[_Overlap]:
    """Yield the overlap along each line between two vertices, as round ends need. Concentric circles push upward."""
    for (to_x, to_y), (from_x, from_y) in product(ring, other):
        length = math.hypot(to_x - from_x, to_y - from_y)
        x, y = ((to_x - from_x) / length, (to_y - from_y) / length) if length else (0, -1)
        yield max([u * x + v * y for u, v in other]) - min([u * x + v * y for u, v in ring]), x, y
