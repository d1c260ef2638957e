"""A capsule against a model's colliders, and two models' colliders against each other."""

import math
from collections.abc import Iterable, Iterator

from assetproc.runtime.convex import Convex, place, separation
from assetproc.runtime.tree import Branch, Piece, Tree, overlaps, piece_of, tree_of
from assetproc.runtime.vectors import (
    AXES,
    ZERO,
    World,
    along,
    cross,
    dot,
    finite_point,
    finite_world,
    invertible,
    length,
    minus,
    times,
    unit,
)
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Model

# An overlap of no more than this share of the capsule's distance from the origin is a touch: a few roundings of a
# 32-bit position. Without it, a capsule would still collide after its push.
_TOUCH = 2**-22
_SEGMENT = piece_of((ZERO, AXES[0]), 0)  # a matrix makes this any capsule's axis
_REFINEMENTS = 16  # the most steps of the search for a way out of a stretched sphere or capsule


def collide_capsule(
    model: Model, world: Iterable[float], a: Iterable[float], b: Iterable[float], radius: float
) -> Point3 | None:
    """The push that takes a capsule out of its deepest contact with the colliders, or None if it at most touches.

    The capsule is in the world, and `a == b` is a sphere.
    Raises ValueError for a model built without colliders, for NaN, and for a negative radius.
    """
    tree, placed = tree_of(model), invertible(finite_world(world))
    start, end, radius = finite_point(a, "the capsule"), finite_point(b, "the capsule"), float(radius)
    if not 0 <= radius < math.inf:
        raise ValueError("the capsule's radius is negative, NaN or infinite")
    if tree is None or placed is None:
        return None
    capsule = Convex(_SEGMENT, World(minus(end, start), ZERO, ZERO, start), radius)
    deepest, push = _TOUCH * (max(length(start), length(end)) + radius), None
    for piece in sorted(_pieces_within(tree, *_local_box(capsule, placed)), key=lambda piece: piece.order):
        depth, direction = _contact(capsule, place(piece, placed))
        if depth > deepest:
            deepest, push = depth, times(direction, depth)
    return push


def collide_colliders(first: Model, first_world: Iterable[float], second: Model, second_world: Iterable[float]) -> bool:
    """Whether any collider of one model touches or overlaps any of the other's. A mesh is a surface, with no inside.

    Raises ValueError for a model built without colliders, and for NaN.
    """
    ours, theirs = tree_of(first), tree_of(second)
    our_world, their_world = invertible(finite_world(first_world)), invertible(finite_world(second_world))
    if ours is None or theirs is None or our_world is None or their_world is None:
        return False
    into_ours = their_world.then(our_world.inverse())

    def meet(a: Tree, b: Tree, low: Point3, high: Point3) -> bool:
        """`low` and `high` are the box of `b` in the space of `a`. The larger of the two is split."""
        if not overlaps(a, low, high):
            return False
        if isinstance(a, Branch) and (isinstance(b, Piece) or math.dist(a.low, a.high) > math.dist(low, high)):
            return meet(a.first, b, low, high) or meet(a.second, b, low, high)
        if isinstance(b, Branch):
            return any(meet(a, half, *into_ours.box(half.low, half.high)) for half in (b.first, b.second))
        assert isinstance(a, Piece)
        one, other = place(a, our_world), place(b, their_world)
        return length(separation(one, other, one.margin + other.margin)) <= one.margin + other.margin

    return meet(ours, theirs, *into_ours.box(theirs.low, theirs.high))


def _local_box(capsule: Convex, world: World) -> tuple[Point3, Point3]:
    inverse = world.inverse()
    low, high = capsule.world.then(inverse).box(_SEGMENT.low, _SEGMENT.high)
    x, y, z = (length(inverse.transposed(axis)) for axis in AXES)
    return along(low, (x, y, z), -capsule.margin), along(high, (x, y, z), capsule.margin)


def _pieces_within(tree: Tree, low: Point3, high: Point3) -> Iterator[Piece]:
    stack = [tree]
    while stack:
        if overlaps(node := stack.pop(), low, high):
            if isinstance(node, Branch):
                stack += node.first, node.second
            else:
                yield node


def _contact(capsule: Convex, solid: Convex) -> tuple[float, Point3]:
    """How far the capsule must go to be clear, and which way."""
    margins = capsule.margin + solid.margin
    apart = separation(capsule, solid, margins)
    if length(apart) > margins:
        return 0, ZERO
    direction = _way_out(capsule, solid) if apart == ZERO else unit(apart)
    return _overlap(capsule, solid, direction) + margins, direction


def _overlap(capsule: Convex, solid: Convex, direction: Point3) -> float:
    """How far the capsule must go that way for the cores to part."""
    return dot(minus(solid.farthest(direction), capsule.farthest(times(direction, -1))), direction)


def _way_out(capsule: Convex, solid: Convex) -> Point3:
    """The direction in which cores that meet are soonest parted."""
    least, best = math.inf, ZERO
    for axis in filter(any, map(unit, _separating_axes(capsule.world.x, solid))):
        for direction in axis, times(axis, -1):
            if (overlap := _overlap(capsule, solid, direction)) < least:
                least, best = overlap, direction
    # A curved core has no list of axes. Seen from just outside, its nearest point shows a shorter way.
    for _ in range(_REFINEMENTS if solid.stretched else 0):
        outside = capsule.world._replace(translation=along(capsule.world.translation, best, 1.1 * least))
        direction = unit(separation(Convex(_SEGMENT, outside), solid, math.inf))
        if direction == ZERO or (overlap := _overlap(capsule, solid, direction)) >= least:
            break
        least, best = overlap, direction
    return best


def _separating_axes(segment: Point3, solid: Convex) -> Iterator[Point3]:
    points, world, inverse = solid.piece.points, solid.world, solid.world.inverse()
    if solid.piece.triangles:
        for i, j, k in solid.piece.triangles:
            yield inverse.transposed(cross(minus(points[j], points[i]), minus(points[k], points[i])))
            for start, end in (i, j), (j, k), (k, i):
                if start < end:  # each edge is in two triangles, once each way
                    yield cross(segment, world.direction(minus(points[end], points[start])))
    elif len(points) == 3:
        # Out by an edge may be shorter, but leads into the next triangle, and leaves the capsule in a floor.
        yield inverse.transposed(cross(minus(points[1], points[0]), minus(points[2], points[0])))
    else:
        core = world.direction(minus(points[1], points[0]))
        yield cross(segment, core)
        for axis in map(inverse.transposed, AXES):
            yield from (axis, cross(segment, axis), cross(core, axis))
