"""Arithmetic on world matrices.

Callers pass a matrix as 16 numbers with the translation in the last four, which is the order of XNA and of glTF.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from assetproc.runtime.vectors import AXES, ZERO, add_scaled, cross, dot, times
from assetproc.sidecar.base import Point3

_FLOAT_PRECISION = 1e-7
_NEAR_ZERO = 1e-4  # more than the error that inverting a 32-bit matrix leaves where a zero should be

# (a, b, c, d) projects the model's point (x, y, z) to a*x + b*y + c*z + d on some world axis.
_Projection = tuple[float, float, float, float]


class World(NamedTuple):
    """A world matrix: the model's x, y and z axes and its origin, in world space."""

    x: Point3
    y: Point3
    z: Point3
    translation: Point3

    def direction(self, vector: Point3) -> Point3:
        (x, y, z, _), (u, v, w) = self, vector
        return u * x[0] + v * y[0] + w * z[0], u * x[1] + v * y[1] + w * z[1], u * x[2] + v * y[2] + w * z[2]

    def point(self, point: Point3) -> Point3:
        return add_scaled(self.direction(point), self.translation, 1)

    def transposed(self, vector: Point3) -> Point3:
        """Multiply a vector by the transposed matrix. This takes a plane's normal from world to model space."""
        return dot(self.x, vector), dot(self.y, vector), dot(self.z, vector)

    def project(self, axis: Point3) -> _Projection:
        return dot(self.x, axis), dot(self.y, axis), dot(self.z, axis), dot(self.translation, axis)

    def box(self, low: Point3, high: Point3) -> tuple[Point3, Point3]:
        """Return the axis-aligned box around a transformed box."""
        x, y, z = (project_box(low, high, onto) for onto in zip(*self, strict=True))
        return (x[0], y[0], z[0]), (x[1], y[1], z[1])

    def then(self, other: "World") -> "World":
        """Return the matrix that applies this matrix first and `other` second."""
        x, y, z = map(other.direction, self[:3])
        return World(x, y, z, other.point(self.translation))

    def cofactors(self) -> "World":
        return World(cross(self.y, self.z), cross(self.z, self.x), cross(self.x, self.y), ZERO)

    def inverse(self) -> "World":
        cofactors = self.cofactors()
        scale = 1 / dot(self.x, cofactors.x)
        x, y, z = (times(cofactors.transposed(axis), scale) for axis in AXES)
        return World(x, y, z, times(cofactors.transposed(self.translation), -scale))

    def uniform_scale(self) -> float | None:
        """Return the scale if it is the same in every direction, so that spheres stay spheres. Otherwise None."""
        x, y, z, _ = self
        squared = dot(x, x)
        error = abs(dot(y, y) - squared) + abs(dot(z, z) - squared) + abs(dot(x, y)) + abs(dot(y, z)) + abs(dot(z, x))
        # Each of the five terms may be off by a few rounding errors.
        return math.sqrt(squared) if error <= 20 * _FLOAT_PRECISION * squared else None


def project_box(low: Point3, high: Point3, onto: _Projection) -> tuple[float, float]:
    """Return the interval that a box covers on an axis, without visiting its corners (Arvo, Graphics Gems, 1990)."""
    x, y, z, shift = onto
    low_x, high_x = (low[0], high[0]) if x >= 0 else (high[0], low[0])
    low_y, high_y = (low[1], high[1]) if y >= 0 else (high[1], low[1])
    low_z, high_z = (low[2], high[2]) if z >= 0 else (high[2], low[2])
    return low_x * x + low_y * y + low_z * z + shift, high_x * x + high_y * y + high_z * z + shift


def unpack(world: Iterable[float]) -> World:
    m = tuple(world)
    # A column-vector matrix that was flattened row by row has its translation where these zeros belong.
    if len(m) != 16 or max(abs(m[3]), abs(m[7]), abs(m[11])) > _NEAR_ZERO:
        raise ValueError("a world matrix is 16 numbers, with the translation in the last four; flatten or transpose it")
    m = tuple(map(float, m))  # Arithmetic on numpy's 32-bit floats would lose precision.
    return World((m[0], m[1], m[2]), (m[4], m[5], m[6]), (m[8], m[9], m[10]), (m[12], m[13], m[14]))


def unpack_finite(world: Iterable[float]) -> World:
    placed = unpack(world)
    if not math.isfinite(sum(map(sum, placed))):
        raise ValueError("a matrix holds NaN or infinity")
    return placed


def make_invertible(world: World) -> World | None:
    """Return a matrix that can be inverted, or None if the matrix collapses the model to a line or a point.

    A matrix that flattens the model into a plane is given a tiny thickness.
    """
    x, y, z, translation = world
    size = math.sqrt(dot(x, x) + dot(y, y) + dot(z, z))
    u, v, w, _ = world.cofactors()
    area = math.sqrt(dot(u, u) + dot(v, v) + dot(w, w))
    if area <= _FLOAT_PRECISION * size * size:
        return None
    if abs(dot(x, u)) >= _FLOAT_PRECISION * size * area:
        return world
    # A flat matrix's cofactors map the collapsed direction to the plane's normal, so adding them restores that
    # direction.
    thickness = 2 * _FLOAT_PRECISION * size / area
    return World(add_scaled(x, u, thickness), add_scaled(y, v, thickness), add_scaled(z, w, thickness), translation)
