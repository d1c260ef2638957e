"""Casts rays against a model's colliders, or against the capsules of its posed bones.

The ray is transformed into model space as `start + steps * step`. There `step` is not normalised, so `steps` is still
the distance in world space. This is exact for any matrix, including one with a non-uniform scale.
"""

import math
from collections.abc import Iterable

from msgspec import Struct

from assetproc.runtime.matrices import World, make_invertible, unpack_finite
from assetproc.runtime.models import posed_bones
from assetproc.runtime.tree import Branch, Piece, Tree, collider_tree, make_piece
from assetproc.runtime.vectors import ZERO, add_scaled, cross, dot, finite_point, length, minus, times, unit
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Model

# Each triangle is enlarged by this fraction of its size, so that no ray slips between two neighbours.
_TRIANGLE_PADDING = 1e-9

# The number of steps to a surface, and its normal, which may have any length and face either way. The normal is zero if
# the ray starts inside.
_Crossing = tuple[float, Point3]


class Hit(Struct, frozen=True):
    """The point where a ray first hits a model, in world space. `normal` has a length of 1 and faces the ray."""

    distance: float
    point: Point3
    normal: Point3
    collider: int  # an index into the model's `colliders`, or into its `bones` for raycast_bones


def raycast(
    model: Model,
    world: Iterable[float],
    origin: Iterable[float],
    direction: Iterable[float],
    max_distance: float = math.inf,
) -> Hit | None:
    """Return the nearest hit on the model's colliders, or None. Rays pass through sensors.

    Triangles can be hit from either side. A ray that starts inside a convex collider hits it at distance 0. Raises
    ValueError if the model was built without colliders, if the direction is zero, or for NaN.
    """
    tree, ray = collider_tree(model), checked_ray(origin, direction, max_distance)
    return _cast(tree, make_invertible(unpack_finite(world)), *ray, max_distance)


def raycast_bones(
    model: Model,
    matrices: Iterable[Iterable[float]],
    origin: Iterable[float],
    direction: Iterable[float],
    max_distance: float = math.inf,
) -> Hit | None:
    """Return the nearest hit on the bones' capsules, or None. `matrices` is the same as for pose_box."""
    ray, nearest = checked_ray(origin, direction, max_distance), None
    for index, (bone, world) in enumerate(posed_bones(model, matrices)):
        if bone.capsule:
            piece = make_piece((bone.capsule.a, bone.capsule.b), index, radius=bone.capsule.radius)
            hit = _cast(piece, make_invertible(world), *ray, max_distance)
            if hit and not (nearest and nearest.distance <= hit.distance):
                nearest = hit
    return nearest


def checked_ray(origin: Iterable[float], direction: Iterable[float], max_distance: float) -> tuple[Point3, Point3]:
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
    return Hit(distance + 0.0, add_scaled(origin, direction, distance), facing, piece.collider)


def _nearest(tree: Tree, start: Point3, step: Point3, limit: float) -> tuple[_Crossing, Piece] | None:
    x, y, z = start
    per_x, per_y, per_z = (1 / (part or 1e-100) for part in step)  # Avoid infinity, as 0 * inf is NaN.
    found, stack = None, [tree]
    while stack:
        node = stack.pop()
        # This is the slab test for a ray and a box. It is inlined because most of a ray's time is spent here.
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
        crossing = _intersect_piece(node, start, step)
        if crossing is None or not 0 <= crossing[0] <= limit:
            continue
        if found is None or crossing[0] < limit or node.order < found[1].order:
            found, limit = (crossing, node), crossing[0]
    return found


def _intersect_piece(piece: Piece, start: Point3, step: Point3) -> _Crossing | None:
    points = piece.points
    if not piece.triangles:
        if len(points) == 2:
            return intersect_capsule(points[0], points[1], piece.radius, start, step)
        return _intersect_triangle(points[0], points[1], points[2], start, step)
    # Test a hull's triangles instead of its planes, because rounding makes a thin triangle's plane unreliable.
    crossings = [
        c for i, j, k in piece.triangles if (c := _intersect_triangle(points[i], points[j], points[k], start, step))
    ]
    if not any(steps >= 0 for steps, _ in crossings):
        return None
    first = min(crossings, key=lambda crossing: crossing[0])
    return first if first[0] >= 0 else (0.0, ZERO)


def _intersect_triangle(a: Point3, b: Point3, c: Point3, start: Point3, step: Point3) -> _Crossing | None:
    """Intersect a triangle with the ray's whole line, including behind `start` (Möller and Trumbore, 1997)."""
    side, other_side, to_a = minus(b, a), minus(c, a), minus(a, start)
    normal = cross(side, other_side)
    slope = dot(normal, step)
    if slope * slope <= 1e-24 * dot(normal, normal) * dot(step, step):  # The ray is parallel to the triangle.
        return None
    moment = cross(to_a, step)
    u, v = dot(other_side, moment) / slope, -dot(side, moment) / slope
    if u < -_TRIANGLE_PADDING or v < -_TRIANGLE_PADDING or u + v > 1 + _TRIANGLE_PADDING:
        return None
    return dot(normal, to_a) / slope, normal


def intersect_capsule(a: Point3, b: Point3, radius: float, start: Point3, step: Point3) -> _Crossing | None:
    axis, from_a = minus(b, a), minus(start, a)
    squared = dot(axis, axis) or 1

    def from_axis(offset: Point3) -> Point3:
        return add_scaled(offset, axis, -min(max(dot(offset, axis) / squared, 0), 1))

    if length(from_axis(from_a)) <= radius:
        return 0.0, ZERO
    height, climb = dot(from_a, axis) / squared, dot(step, axis) / squared
    # Seen along its axis, the capsule's cylinder is a circle.
    side = _intersect_sphere(add_scaled(from_a, axis, -height), add_scaled(step, axis, -climb), radius)
    steps = min(_intersect_sphere(from_a, step, radius), _intersect_sphere(minus(start, b), step, radius))
    if side < steps and 0 <= height + side * climb <= 1:
        steps = side
    return (steps, from_axis(add_scaled(from_a, step, steps))) if steps < math.inf else None


def _intersect_sphere(offset: Point3, step: Point3, radius: float) -> float:
    """Return the steps to a sphere, or infinity for a miss. `offset` is the ray's start relative to the centre.

    Working back from the closest approach stays accurate even when the ray starts far away.
    """
    squared = dot(step, step)
    if squared == 0:
        return math.inf
    steps = -dot(offset, step) / squared
    closest = add_scaled(offset, step, steps)
    discriminant = radius * radius - dot(closest, closest)
    return max(steps - math.sqrt(discriminant / squared), 0.0) if discriminant >= 0 and steps >= 0 else math.inf
