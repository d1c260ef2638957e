"""Rays against a model's colliders, and against its posed bones' capsules.

The ray is taken into the model's space, where its step is not 1 long, but a count of steps is still a distance in
the world. That is exact under any matrix.
"""

import math
from collections.abc import Iterable

from msgspec import Struct

from assetproc.runtime.models import posed_bones
from assetproc.runtime.tree import Branch, Piece, Tree, piece_of, tree_of
from assetproc.runtime.vectors import (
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

# Each triangle is this much too large, as a share of its size, so that no ray slips between two.
_SEAM = 1e-9

_Crossing = tuple[float, Point3]  # a count of steps, and a normal of any length, either way; zero from inside


class Hit(Struct, frozen=True):
    """Where a ray first meets a model, in the world. `normal` has a length of 1, and faces the ray."""

    distance: float
    point: Point3
    normal: Point3
    collider: int  # an index into the model's `colliders`; from raycast_bones, into its `bones`


def raycast(
    model: Model,
    world: Iterable[float],
    origin: Iterable[float],
    direction: Iterable[float],
    max_distance: float = math.inf,
) -> Hit | None:
    """The nearest hit on the model's colliders, or None.

    Either side of a triangle is hit. A ray that starts inside a convex collider hits at 0.
    Raises ValueError for a model built without colliders, and for a ray of no length or with NaN.
    """
    tree, ray = tree_of(model), _ray(origin, direction, max_distance)
    return _cast(tree, invertible(finite_world(world)), *ray, max_distance)


def raycast_bones(
    model: Model,
    matrices: Iterable[Iterable[float]],
    origin: Iterable[float],
    direction: Iterable[float],
    max_distance: float = math.inf,
) -> Hit | None:
    """The nearest hit on the bones' capsules, given a matrix for each bone in order. `collider` is the bone's index."""
    ray, nearest = _ray(origin, direction, max_distance), None
    for index, (bone, world) in enumerate(posed_bones(model, matrices)):
        if bone.capsule:
            piece = piece_of((bone.capsule.a, bone.capsule.b), index, radius=bone.capsule.radius)
            hit = _cast(piece, invertible(world), *ray, max_distance)
            if hit and not (nearest and nearest.distance <= hit.distance):
                nearest = hit
    return nearest


def _ray(origin: Iterable[float], direction: Iterable[float], max_distance: float) -> tuple[Point3, Point3]:
    start, step = finite_point(origin, "the ray's origin"), unit(finite_point(direction, "the ray's direction"))
    if step == ZERO:
        raise ValueError("the ray's direction has no length")
    if not max_distance >= 0:
        raise ValueError("the ray's greatest distance is negative or NaN")
    return start, step


def _cast(tree: Tree | None, world: World | None, origin: Point3, direction: Point3, limit: float) -> Hit | None:
    if tree is None or world is None:
        return None
    inverse = world.inverse()
    found = _nearest(tree, inverse.direction(minus(origin, world.translation)), inverse.direction(direction), limit)
    if found is None:
        return None
    (distance, normal), piece = found
    normal = direction if normal == ZERO else unit(inverse.transposed(normal))
    facing = times(normal, -1) if dot(normal, direction) > 0 else normal
    return Hit(distance + 0.0, along(origin, direction, distance), facing, piece.collider)


def _nearest(tree: Tree, start: Point3, step: Point3, limit: float) -> tuple[_Crossing, Piece] | None:
    x, y, z = start
    per_x, per_y, per_z = (1 / (part or 1e-100) for part in step)  # finite, since 0 times infinity is NaN
    found, stack = None, [tree]
    while stack:
        node = stack.pop()
        # The slab test, written out because most of a ray's time goes here.
        low, high = node.low, node.high
        in_x, out_x = (low[0], high[0]) if per_x > 0 else (high[0], low[0])
        in_y, out_y = (low[1], high[1]) if per_y > 0 else (high[1], low[1])
        in_z, out_z = (low[2], high[2]) if per_z > 0 else (high[2], low[2])
        entry = max((in_x - x) * per_x, (in_y - y) * per_y, (in_z - z) * per_z, 0.0)
        if entry > min((out_x - x) * per_x, (out_y - y) * per_y, (out_z - z) * per_z, limit):
            continue
        if isinstance(node, Branch):
            stack += (node.second, node.first) if step[node.axis] > 0 else (node.first, node.second)
            continue
        crossing = _enter(node, start, step)
        if crossing is None or not 0 <= crossing[0] <= limit:
            continue
        if found is None or crossing[0] < limit or node.order < found[1].order:
            found, limit = (crossing, node), crossing[0]
    return found


def _enter(piece: Piece, start: Point3, step: Point3) -> _Crossing | None:
    points = piece.points
    if not piece.triangles:
        if len(points) == 2:
            return _enter_capsule(points[0], points[1], piece.radius, start, step)
        return _cross_triangle(points[0], points[1], points[2], start, step)
    # The planes of a hull's thin triangles are mostly rounding, so its triangles themselves are crossed.
    crossings = [
        c for i, j, k in piece.triangles if (c := _cross_triangle(points[i], points[j], points[k], start, step))
    ]
    if not any(steps >= 0 for steps, _ in crossings):
        return None
    first = min(crossings, key=lambda crossing: crossing[0])
    return first if first[0] >= 0 else (0.0, ZERO)


def _cross_triangle(a: Point3, b: Point3, c: Point3, start: Point3, step: Point3) -> _Crossing | None:
    """Where the whole line crosses it, behind `start` too (Möller and Trumbore, 1997)."""
    side, other_side, to_a = minus(b, a), minus(c, a), minus(a, start)
    normal = cross(side, other_side)
    slope = dot(normal, step)
    if slope * slope <= 1e-24 * dot(normal, normal) * dot(step, step):  # parallel, but for rounding
        return None
    moment = cross(to_a, step)
    u, v = dot(other_side, moment) / slope, -dot(side, moment) / slope
    if u < -_SEAM or v < -_SEAM or u + v > 1 + _SEAM:
        return None
    return dot(normal, to_a) / slope, normal


def _enter_capsule(a: Point3, b: Point3, radius: float, start: Point3, step: Point3) -> _Crossing | None:
    axis, from_a = minus(b, a), minus(start, a)
    squared = dot(axis, axis) or 1

    def from_axis(offset: Point3) -> Point3:
        return along(offset, axis, -min(max(dot(offset, axis) / squared, 0), 1))

    if length(from_axis(from_a)) <= radius:
        return 0.0, ZERO
    height, climb = dot(from_a, axis) / squared, dot(step, axis) / squared
    side = _enter_ball(along(from_a, axis, -height), along(step, axis, -climb), radius)  # as seen along the axis
    steps = min(_enter_ball(from_a, step, radius), _enter_ball(minus(start, b), step, radius))
    if side < steps and 0 <= height + side * climb <= 1:
        steps = side
    return (steps, from_axis(along(from_a, step, steps))) if steps < math.inf else None


def _enter_ball(offset: Point3, step: Point3, radius: float) -> float:
    """Worked back from the closest approach, which stays exact from far away. Infinity for a miss."""
    squared = dot(step, step)
    if squared == 0:
        return math.inf
    steps = -dot(offset, step) / squared
    closest = along(offset, step, steps)
    spare = radius * radius - dot(closest, closest)
    return max(steps - math.sqrt(spare / squared), 0.0) if spare >= 0 and steps >= 0 else math.inf
