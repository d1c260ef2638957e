"""An oriented box with given axes, rounded so that it still holds its points."""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes.cloud import Cloud
from assetproc.geometry.volumes.rounding import ROUNDING, denoised, ranked, rounded, rounded_up
from assetproc.geometry.volumes.vectors import squares, unit

CUBE = np.array(list(product([-1.0, 1.0], repeat=3)))  # the signs of a box's corners
# The 48 ways to reorder and reverse three axes, all of which describe the same box.
_RELABELLINGS = np.array(
    [np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product([1, -1], repeat=3)]
)


class Box(NamedTuple):
    center: Floats
    half_extents: Floats
    rotation: Floats  # a quaternion [x, y, z, w]


def enclosing_box(axes: Floats, cloud: Cloud) -> Box:
    """The box along those rows, or the plain box where that is no larger."""
    plain, rotation = _plain_box(cloud), _quaternion(axes)
    if not rotation[:3].any():
        return plain
    turned = _turned_box(rotation, cloud)
    return turned if _sizes(turned.half_extents) < _sizes(plain.half_extents) else plain


def rotation_axes(rotation: Floats) -> Floats:
    """The box's own x, y and z as rows, worked out in the precision of the quaternion."""
    x, y, z, w = rotation
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
            [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
            [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
        ],
        rotation.dtype,
    )


def _sizes(half_extents: Floats) -> tuple[float, float, float]:
    """Volume, then area and length, which tell flat boxes apart."""
    x, y, z = half_extents
    return x * y * z, x * y + y * z + z * x, x + y + z


def _span(cloud: Cloud, origin: Floats, axes: Floats) -> tuple[Floats, Floats]:
    tables = (axes @ (batch - origin).T for batch in cloud)
    spans = np.array([(table.min(axis=1), table.max(axis=1)) for table in tables])
    return spans[:, 0].min(axis=0), spans[:, 1].max(axis=0)


def _plain_box(cloud: Cloud) -> Box:
    """With no rotation a game's test is one subtraction, and its rounding cannot carry a point past the bound."""
    low, high = map(rounded, _span(cloud, np.zeros(3), np.eye(3)))
    center = rounded((low + high) / 2)
    return Box(center, rounded_up(np.maximum(high - center, center - low)), np.array([0.0, 0, 0, 1]))


def _turned_box(rotation: Floats, cloud: Cloud) -> Box:
    axes, origin = rotation_axes(unit(rotation)), rounded(next(iter(cloud))[0])
    low, high = _span(cloud, origin, axes)
    center = denoised(origin + (low + high) / 2 @ axes, (high - low).max())
    shift = axes @ (center - origin)
    reach = np.maximum(high - shift, shift - low)
    # Turning a point mixes the errors of all its coordinates, except along the very axis that it is turned about.
    is_pivot = (rotation[[1, 2, 0]] == 0) & (rotation[[2, 0, 1]] == 0)
    error = 12 * ROUNDING * np.where(is_pivot, reach, np.sqrt(squares(reach)))
    return Box(center, rounded_up(reach + error), rotation)


def _quaternion(axes: Floats) -> Floats:
    """The least rotation that lines a box up with those axes."""
    frames = _RELABELLINGS @ axes
    frames = frames[np.linalg.det(frames) > 0]
    frame = frames[ranked(-np.trace(frames, axis1=1, axis2=2))[0]]
    # It turns by 63 degrees at most, so w is large and this form is exact enough.
    skew = frame - frame.T
    rotation = unit(np.array([skew[1, 2], skew[2, 0], skew[0, 1], 1 + frame.trace()]))
    return denoised(rotation, 1)
