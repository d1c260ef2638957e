"""Arithmetic on 3D vectors, which are plain tuples."""

import math
from collections.abc import Iterable

from assetproc.sidecar.base import Point3

ZERO = (0.0, 0.0, 0.0)
AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


def dot(a: Point3, b: Point3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Point3, b: Point3) -> Point3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def minus(a: Point3, b: Point3) -> Point3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def add_scaled(start: Point3, step: Point3, count: float) -> Point3:
    return start[0] + step[0] * count, start[1] + step[1] * count, start[2] + step[2] * count


def times(a: Point3, factor: float) -> Point3:
    return add_scaled(ZERO, a, factor)  # Adding to zero turns -0.0 into 0.0.


def length(a: Point3) -> float:
    return math.sqrt(dot(a, a))


def unit(a: Point3) -> Point3:
    """Return the vector normalised to a length of 1, or zero if it is zero."""
    size = length(a)
    return (a[0] / size + 0.0, a[1] / size + 0.0, a[2] / size + 0.0) if size else ZERO


def finite_point(numbers: Iterable[float], name: str) -> Point3:
    x, y, z = map(float, numbers)
    if not math.isfinite(x + y + z):
        raise ValueError(f"{name} holds NaN or infinity")
    return x, y, z
