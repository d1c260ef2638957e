"""Collides a model's colliders with a capsule, or with another model's colliders.

The bounding volume hierarchy finds the nearby pieces, and GJK measures the distance to each piece's core (see
convex.py). If the cores themselves overlap, a separating-axis test finds the direction in which to push.
"""

import math
from collections.abc import Iterable, Iterator

from assetproc.runtime.convex import Convex, place, separation
from assetproc.runtime.matrices import World, make_invertible, unpack_finite
from assetproc.runtime.tree import Branch, Piece, Tree, collider_tree, make_piece, overlaps
from assetproc.runtime.vectors import AXES, ZERO, add_scaled, cross, dot, finite_point, length, minus, times, unit
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Model

# An overlap up to this fraction of the capsule's distance from the origin counts as only touching. It amounts to a few
# rounding errors of a 32-bit position. Without it, a capsule would still collide after being pushed out.
_TOUCH = 2**-22
_SEGMENT = make_piece((ZERO, AXES[0]), 0)  # a unit segment, which a matrix maps onto any capsule's axis
_MAX_REFINEMENTS = 16  # limits the search for a push out of a stretched sphere or capsule


def collide_capsule(
    model: Model, world: Iterable[float], a: Iterable[float], b: Iterable[float], radius: float
) -> Point3 | None:
    """Return the push that moves a capsule out of its deepest contact with the colliders, or None if none overlaps.

    The capsule is in world space, and is a sphere if `a == b`. Touching does not count as overlapping, and sensors are
    ignored. Raises ValueError if the model was built without colliders, if the radius is negative, or for NaN.
    """
    tree, placed = collider_tree(model), make_invertible(unpack_finite(world))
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
    """Return whether any collider of one model touches or overlaps any collider of the other, sensors included.

    A mesh collider is only a surface, so a shape that is entirely inside it does not collide. Raises ValueError if a
    model was built without colliders, or for NaN.
    """
    ours, theirs = collider_tree(first, with_sensors=True), collider_tree(second, with_sensors=True)
    our_world, their_world = make_invertible(unpack_finite(first_world)), make_invertible(unpack_finite(second_world))
    if ours is None or theirs is None or our_world is None or their_world is None:
        return False
    into_ours = their_world.then(our_world.inverse())

    def subtrees_meet(a: Tree, b: Tree, low: Point3, high: Point3) -> bool:
        """Descend into the larger subtree. `low` and `high` are the box of `b`, in the model space of `a`."""
        if not overlaps(a, low, high):
            return False
        if isinstance(a, Branch) and (isinstance(b, Piece) or math.dist(a.low, a.high) > math.dist(low, high)):
            return subtrees_meet(a.first, b, low, high) or subtrees_meet(a.second, b, low, high)
        if isinstance(b, Branch):
            return any(subtrees_meet(a, half, *into_ours.box(half.low, half.high)) for half in (b.first, b.second))
        assert isinstance(a, Piece)
        one, other = place(a, our_world), place(b, their_world)
        return length(separation(one, other, one.margin + other.margin)) <= one.margin + other.margin

    return subtrees_meet(ours, theirs, *into_ours.box(theirs.low, theirs.high))


def _local_box(capsule: Convex, world: World) -> tuple[Point3, Point3]:
    """Return the capsule's bounding box in model space."""
    inverse = world.inverse()
    low, high = capsule.world.then(inverse).box(_SEGMENT.low, _SEGMENT.high)
    x, y, z = (length(inverse.transposed(axis)) for axis in AXES)
    return add_scaled(low, (x, y, z), -capsule.margin), add_scaled(high, (x, y, z), capsule.margin)


def _pieces_within(tree: Tree, low: Point3, high: Point3) -> Iterator[Piece]:
    stack = [tree]
    while stack:
        if overlaps(node := stack.pop(), low, high):
            if isinstance(node, Branch):
                stack += node.first, node.second
            else:
                yield node


def _contact(capsule: Convex, solid: Convex) -> tuple[float, Point3]:
    """Return how far the capsule must move to clear the solid, and in which direction."""
    margins = capsule.margin + solid.margin
    apart = separation(capsule, solid, margins)
    if length(apart) > margins:
        return 0, ZERO
    direction = _push_direction(capsule, solid) if apart == ZERO else unit(apart)
    return _penetration(capsule, solid, direction) + margins, direction


def _penetration(capsule: Convex, solid: Convex, direction: Point3) -> float:
    """Return how far the capsule must move in a direction for the two cores to separate."""
    return dot(minus(solid.support(direction), capsule.support(times(direction, -1))), direction)


def _push_direction(capsule: Convex, solid: Convex) -> Point3:
    """Return the direction that separates two overlapping cores with the shortest move."""
    least, best = math.inf, ZERO
    for axis in filter(any, map(unit, _separating_axes(capsule.world.x, solid))):
        for direction in axis, times(axis, -1):
            if (overlap := _penetration(capsule, solid, direction)) < least:
                least, best = overlap, direction
    # A curved core has no finite set of separating axes, so refine the direction: move the capsule just outside, and
    # take the direction from the core's nearest point.
    for _ in range(_MAX_REFINEMENTS if solid.stretched else 0):
        outside = capsule.world._replace(translation=add_scaled(capsule.world.translation, best, 1.1 * least))
        direction = unit(separation(Convex(_SEGMENT, outside), solid, math.inf))
        if direction == ZERO or (overlap := _penetration(capsule, solid, direction)) >= least:
            break
        least, best = overlap, direction
    return best


def _separating_axes(segment: Point3, solid: Convex) -> Iterator[Point3]:
    """Yield the axes to test between a capsule's segment and a hull, a triangle, or another capsule."""
    points, world, inverse = solid.piece.points, solid.world, solid.world.inverse()
    if solid.piece.triangles:
        for i, j, k in solid.piece.triangles:
            yield inverse.transposed(cross(minus(points[j], points[i]), minus(points[k], points[i])))
            for start, end in (i, j), (j, k), (k, i):
                if start < end:  # Each edge appears twice, once in each direction.
                    yield cross(segment, world.direction(minus(points[end], points[start])))
    elif len(points) == 3:
        # Only use the triangle's normal. A sideways push might be shorter, but would move the capsule into the next
        # triangle and leave it stuck in the floor.
        yield inverse.transposed(cross(minus(points[1], points[0]), minus(points[2], points[0])))
    else:
        core = world.direction(minus(points[1], points[0]))
        yield cross(segment, core)
        for axis in map(inverse.transposed, AXES):
            yield from (axis, cross(segment, axis), cross(core, axis))
