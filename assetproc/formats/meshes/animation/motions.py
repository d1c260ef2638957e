"""Matrices and vectors that change over time, with guaranteed bounds on their values between samples.

A clip's box must hold the model at every instant, not only at sampled ones. So for each interval of time, a Motion
stores a matrix's values at the two ends, and its "sag": the most that the true matrix can differ from linear
interpolation between those ends. Adding or multiplying Motions yields a valid sag for the result, so the bound carries
down a hierarchy of nodes. Sag shrinks with the square of an interval's length, so few subdivisions are needed.

Matrices are measured by their spectral norm, which is the most that they stretch any vector. A vector is stored as a
matrix with one column.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assetproc.formats.meshes.animation.curves import Values
from assetproc.geometry.arrays import Floats

_AXES = [0, 1, 2]


@dataclass
class Motion:
    """A 3x3 matrix or a vector over n intervals. For a constant, the axes of length 2 and n have length 1."""

    ends: Floats  # (3, 3 or 1, 2, n) values at the start and the end of each interval
    sag: Floats  # (n,) upper bounds on the distance from linear interpolation between the ends
    size: Floats  # (n,) upper bounds on the norm, at any time in the interval

    @cached_property
    def change(self) -> Floats:
        """Return (n,) upper bounds on the norm of the difference between each interval's two ends."""
        return _length(self.ends[:, :, -1] - self.ends[:, :, 0], (0, 1))

    def __add__(self, other: "Motion") -> "Motion":
        if self is ZERO or other is ZERO:
            return other if self is ZERO else self
        return Motion(self.ends + other.ends, self.sag + other.sag, self.size + other.size)

    def __sub__(self, other: "Motion") -> "Motion":
        return self if other is ZERO else self + Motion(-other.ends, other.sag, other.size)

    def __matmul__(self, other: "Motion") -> "Motion":
        if self is ONE or other is ZERO:
            return other
        if other is ONE:
            return self
        sag = self.sag * other.size + self.size * other.sag
        if self.ends.shape[2] == other.ends.shape[2] == 2:
            sag = sag + self.change * other.change / 4  # the product of two linear motions is a parabola
        return Motion(np.einsum("ij...,jk...->ik...", self.ends, other.ends), sag, self.size * other.size)

    def split(self) -> "list[Motion]":
        """Split a Motion that was made from a batch of m curves into m separate Motions."""
        return list(map(Motion, self.ends.transpose(2, 0, 1, 3, 4), self.sag, self.size))

    def transposed(self) -> "Motion":
        return self if self is ONE else Motion(self.ends.swapaxes(0, 1), self.sag, self.size)


ZERO = Motion(np.zeros((3, 1, 1, 1)), np.zeros(1), np.zeros(1))
ONE = Motion(np.eye(3)[:, :, None, None], np.zeros(1), np.ones(1))


def vector(values: Values) -> Motion:
    """Return the Motion of a vector, given its x, y and z."""
    if _is_always(values, 0):
        return ZERO
    sag = _length(values.sag)
    return Motion(values.ends[:, None], sag, _length(values.ends).max(axis=-2) + sag)


def diagonal(values: Values) -> Motion:
    """Return the Motion of a scaling matrix, given its three factors."""
    if _is_always(values, 1):
        return ONE
    sag = values.sag.max(axis=0)
    ends = np.zeros((3, *values.ends.shape))
    ends[_AXES, _AXES] = values.ends
    return Motion(ends, sag, np.abs(values.ends).max(axis=(0, -2)) + sag)


def matrix(values: Values) -> Motion:
    """Return the Motion of a matrix, given its nine numbers row by row."""
    ends, sag = values.ends.reshape(3, 3, *values.ends.shape[1:]), _length(values.sag)
    # The squared norm of M is the largest eigenvalue of M times its transpose, which Gershgorin's theorem bounds. The
    # bound is exact for a rotation with a uniform scale.
    squared = np.abs((ends[:, None] * ends).sum(axis=2)).sum(axis=1).max(axis=(0, 1))
    return Motion(ends, sag, np.sqrt(squared) + sag)


def axis_rotation(axis: int, degrees: Values) -> Motion:
    """Return the Motion of a rotation about X, Y or Z, for `axis` 0, 1 or 2."""
    if _is_always(degrees, 0):
        return ONE
    angle = np.radians(degrees.ends[0])
    ends = np.zeros((3, 3, *angle.shape))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    ends[axis, axis] = 1
    ends[first, first] = ends[second, second] = np.cos(angle)
    ends[second, first] = np.sin(angle)
    ends[first, second] = -ends[second, first]
    return _rotation(ends, (angle[-1] - angle[0]) ** 2 / 8 + np.radians(degrees.sag[0]))


def quaternion_rotation(values: Values) -> Motion:
    """Return the Motion of a rotation, given a quaternion [x, y, z, w] that need not be normalised."""
    length = _length(values.ends)
    x, y, z, w = values.ends * (2**0.5 / np.where(length > 0, length, 1))
    ends = np.array(
        [
            [1 - y * y - z * z, x * y - z * w, x * z + y * w],
            [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
            [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
        ]
    )
    # The sag has two terms. While the quaternion moves in a straight line, the matrix accelerates by at most
    # 4 * (travel / length)², and its sag is an eighth of that. When the quaternion strays from the line by a distance
    # d, the matrix changes by at most 2 * d / length.
    travel = _length(values.ends[..., -1, :] - values.ends[..., 0, :])
    min_length = np.maximum(length.min(axis=-2) - travel / 2, 1e-30)
    return _rotation(ends, (travel / min_length) ** 2 / 2 + 2 * _length(values.sag) / min_length)


def _rotation(ends: Floats, sag: Floats) -> Motion:
    return Motion(ends, np.minimum(sag, 2), np.ones_like(sag))  # no two rotations differ by more than 2


def _is_always(values: Values, number: float) -> bool:
    return values.ends.shape[-2] == 1 and bool((values.ends == number).all())


def _length(array: Floats, axis: int | tuple[int, int] = 0) -> Floats:
    length: Floats = np.sqrt((array * array).sum(axis=axis))
    return length
