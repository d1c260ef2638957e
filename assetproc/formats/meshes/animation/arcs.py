"""Matrices that change over intervals of time, with a bound on what they do between the ends.

Sums and products keep the bound true. It shrinks with the square of an interval's length, so few cuts are needed.
A matrix's size is the most that it stretches any vector, and a vector is a matrix of one column.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assetproc.formats.meshes.animation.curves import Values
from assetproc.geometry.arrays import Floats

_AXES = [0, 1, 2]


@dataclass
class Arc:
    ends: Floats  # (3, 3 or 1, 2, n). For a constant, the last two axes have length 1, as do `sag` and `size`
    sag: Floats  # (n,): at no instant is it farther than this from steady motion between its ends
    size: Floats  # (n,): at no instant is it larger

    @cached_property
    def change(self) -> Floats:
        """At least the size of the difference between its ends."""
        return _length(self.ends[:, :, -1] - self.ends[:, :, 0], (0, 1))

    def __add__(self, other: "Arc") -> "Arc":
        if self is ZERO or other is ZERO:
            return other if self is ZERO else self
        return Arc(self.ends + other.ends, self.sag + other.sag, self.size + other.size)

    def __sub__(self, other: "Arc") -> "Arc":
        return self if other is ZERO else self + Arc(-other.ends, other.sag, other.size)

    def __matmul__(self, other: "Arc") -> "Arc":
        if self is ONE or other is ZERO:
            return other
        if other is ONE:
            return self
        sag = self.sag * other.size + self.size * other.sag
        if self.ends.shape[2] == other.ends.shape[2] == 2:
            sag = sag + self.change * other.change / 4  # two steady motions multiply to a parabola
        return Arc(np.einsum("ij...,jk...->ik...", self.ends, other.ends), sag, self.size * other.size)

    def split(self) -> "list[Arc]":
        """The m arcs that were made at once from m curves."""
        return list(map(Arc, self.ends.transpose(2, 0, 1, 3, 4), self.sag, self.size))

    def transposed(self) -> "Arc":
        return self if self is ONE else Arc(self.ends.swapaxes(0, 1), self.sag, self.size)


ZERO = Arc(np.zeros((3, 1, 1, 1)), np.zeros(1), np.zeros(1))
ONE = Arc(np.eye(3)[:, :, None, None], np.zeros(1), np.ones(1))


def vector(values: Values) -> Arc:
    if _is_always(values, 0):
        return ZERO
    sag = _length(values.sag)
    return Arc(values.ends[:, None], sag, _length(values.ends).max(axis=-2) + sag)


def diagonal(values: Values) -> Arc:
    if _is_always(values, 1):
        return ONE
    sag = values.sag.max(axis=0)
    ends = np.zeros((3, *values.ends.shape))
    ends[_AXES, _AXES] = values.ends
    return Arc(ends, sag, np.abs(values.ends).max(axis=(0, -2)) + sag)


def matrix(values: Values) -> Arc:
    """From nine numbers, row by row."""
    ends, sag = values.ends.reshape(3, 3, *values.ends.shape[1:]), _length(values.sag)
    # Gershgorin's bound on the eigenvalues of the matrix times its transpose. It is exact for a turn and an even scale.
    squared = np.abs((ends[:, None] * ends).sum(axis=2)).sum(axis=1).max(axis=(0, 1))
    return Arc(ends, sag, np.sqrt(squared) + sag)


def axis_turn(axis: int, degrees: Values) -> Arc:
    """About X, Y or Z."""
    if _is_always(degrees, 0):
        return ONE
    angle = np.radians(degrees.ends[0])
    ends = np.zeros((3, 3, *angle.shape))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    ends[axis, axis] = 1
    ends[first, first] = ends[second, second] = np.cos(angle)
    ends[second, first] = np.sin(angle)
    ends[first, second] = -ends[second, first]
    return _turn(ends, (angle[-1] - angle[0]) ** 2 / 8 + np.radians(degrees.sag[0]))


def quaternion_turn(values: Values) -> Arc:
    """From [x, y, z, w] of any length."""
    length = _length(values.ends)
    x, y, z, w = values.ends * (2**0.5 / np.where(length > 0, length, 1))
    ends = np.array(
        [
            [1 - y * y - z * z, x * y - z * w, x * z + y * w],
            [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
            [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
        ]
    )
    # Along the quaternion's chord the turn accelerates by at most 4 (travel / length)², and a step aside from the
    # chord changes the turn by at most twice that step over the length.
    travel = _length(values.ends[..., -1, :] - values.ends[..., 0, :])
    least = np.maximum(length.min(axis=-2) - travel / 2, 1e-30)
    return _turn(ends, (travel / least) ** 2 / 2 + 2 * _length(values.sag) / least)


def _turn(ends: Floats, sag: Floats) -> Arc:
    return Arc(ends, np.minimum(sag, 2), np.ones_like(sag))  # no two turns differ by more than 2


def _is_always(values: Values, number: float) -> bool:
    return values.ends.shape[-2] == 1 and bool((values.ends == number).all())


def _length(array: Floats, axis: int | tuple[int, int] = 0) -> Floats:
    length: Floats = np.sqrt((array * array).sum(axis=axis))
    return length
