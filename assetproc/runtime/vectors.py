"""Arithmetic on 3D points as tuples, and on world matrices.

A matrix is 16 numbers with the translation in the last four: XNA's M11 to M44, and glTF's order.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from assetproc.sidecar.base import Point3

ZERO = (0.0, 0.0, 0.0)
AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_FLOAT_PRECISION = 1e-7
_NEAR_ZERO = 1e-4  # more than inverting a matrix in 32 bits leaves of a zero

_Projection = tuple[float, float, float, float]  # a model's point lies at x, y and z times these, plus the last


def dot(a: Point3, b: Point3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Point3, b: Point3) -> Point3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def minus(a: Point3, b: Point3) -> Point3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def along(start: Point3, step: Point3, count: float) -> Point3:
    return start[0] + step[0] * count, start[1] + step[1] * count, start[2] + step[2] * count


def times(a: Point3, factor: float) -> Point3:
    return along(ZERO, a, factor)  # adding to zero turns -0.0 into 0.0


def length(a: Point3) -> float:
    return math.sqrt(dot(a, a))


def unit(a: Point3) -> Point3:
    """The same direction with a length of 1. Zero stays zero."""
    size = length(a)
    return (a[0] / size + 0.0, a[1] / size + 0.0, a[2] / size + 0.0) if size else ZERO


def finite_point(numbers: Iterable[float], name: str) -> Point3:
    x, y, z = map(float, numbers)
    if not math.isfinite(x + y + z):
        raise ValueError(f"{name} holds NaN or infinity")
    return x, y, z


class World(NamedTuple):
    """Where a model's x, y and z axes go, and its origin."""

    x: Point3
    y: Point3
    z: Point3
    translation: Point3

    def direction(self, vector: Point3) -> Point3:
        (x, y, z, _), (u, v, w) = self, vector
        return u * x[0] + v * y[0] + w * z[0], u * x[1] + v * y[1] + w * z[1], u * x[2] + v * y[2] + w * z[2]

    def point(self, point: Point3) -> Point3:
        return along(self.direction(point), self.translation, 1)

    def transposed(self, vector: Point3) -> Point3:
        """The transpose's `direction`. It takes a plane's normal the other way: from the world to the model."""
        return dot(self.x, vector), dot(self.y, vector), dot(self.z, vector)

    def project(self, axis: Point3) -> _Projection:
        return dot(self.x, axis), dot(self.y, axis), dot(self.z, axis), dot(self.translation, axis)

    def box(self, low: Point3, high: Point3) -> tuple[Point3, Point3]:
        x, y, z = (span(low, high, onto) for onto in zip(*self, strict=True))
        return (x[0], y[0], z[0]), (x[1], y[1], z[1])

    def then(self, other: "World") -> "World":
        x, y, z = map(other.direction, self[:3])
        return World(x, y, z, other.point(self.translation))

    def cofactors(self) -> "World":
        return World(cross(self.y, self.z), cross(self.z, self.x), cross(self.x, self.y), ZERO)

    def inverse(self) -> "World":
        cofactors = self.cofactors()
        scale = 1 / dot(self.x, cofactors.x)
        x, y, z = (times(cofactors.transposed(axis), scale) for axis in AXES)
        return World(x, y, z, times(cofactors.transposed(self.translation), -scale))

    def even_scale(self) -> float | None:
        """The scale, if it is the same in every direction, so that a sphere stays a sphere."""
        x, y, z, _ = self
        squared = dot(x, x)
        error = abs(dot(y, y) - squared) + abs(dot(z, z) - squared) + abs(dot(x, y)) + abs(dot(y, z)) + abs(dot(z, x))
        # Each of the five terms may be a few roundings off.
        return math.sqrt(squared) if error <= 20 * _FLOAT_PRECISION * squared else None


def span(low: Point3, high: Point3, onto: _Projection) -> tuple[float, float]:
    """The least and greatest of a box's eight corners, found a coordinate at a time (Arvo, Graphics Gems, 1990)."""
    x, y, z, shift = onto
    low_x, high_x = (low[0], high[0]) if x >= 0 else (high[0], low[0])
    low_y, high_y = (low[1], high[1]) if y >= 0 else (high[1], low[1])
    low_z, high_z = (low[2], high[2]) if z >= 0 else (high[2], low[2])
    return low_x * x + low_y * y + low_z * z + shift, high_x * x + high_y * y + high_z * z + shift


def unpack(world: Iterable[float]) -> World:
    m = tuple(world)
    # A matrix written for column vectors and flattened by rows has its translation where the zeros belong.
    if len(m) != 16 or max(abs(m[3]), abs(m[7]), abs(m[11])) > _NEAR_ZERO:
        raise ValueError("a world matrix is 16 numbers, with the translation in the last four; flatten or transpose it")
    m = tuple(map(float, m))  # numpy's 32-bit numbers would round each step
    return World((m[0], m[1], m[2]), (m[4], m[5], m[6]), (m[8], m[9], m[10]), (m[12], m[13], m[14]))


def finite_world(world: Iterable[float]) -> World:
    placed = unpack(world)
    if not math.isfinite(sum(map(sum, placed))):
        raise ValueError("a matrix holds NaN or infinity")
    return placed


def invertible(world: World) -> World | None:
    """The matrix, thickened by a rounding if it flattens the model. None if it leaves only a line or a point."""
    x, y, z, translation = world
    size = math.sqrt(dot(x, x) + dot(y, y) + dot(z, z))
    u, v, w, _ = world.cofactors()
    area = math.sqrt(dot(u, u) + dot(v, v) + dot(w, w))
    if area <= _FLOAT_PRECISION * size * size:
        return None
    if abs(dot(x, u)) >= _FLOAT_PRECISION * size * area:
        return world
    # A flat matrix's cofactors take the direction that it loses to the normal of the plane that it leaves.
    thickness = 2 * _FLOAT_PRECISION * size / area
    return World(along(x, u, thickness), along(y, v, thickness), along(z, w, thickness), translation)
