"""Size an oriented box with given axes, so that it contains its points after rounding to float32."""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import EPSILON32, Floats, argsort32, round32, round32_up, snap32
from assetproc.geometry.volumes.cloud import Cloud
from assetproc.geometry.volumes.vectors import squared_norms, unit

CUBE = np.array(list(product([-1.0, 1.0], repeat=3)))  # (8, 3): a cube's corners, with z changing fastest
# The 48 ways to reorder and reverse three axes, all of which describe the same box.
_AXIS_PERMUTATIONS = np.array(
    [np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product([1, -1], repeat=3)]
)


class Box(NamedTuple):
    center: Floats  # (3,)
    half_extents: Floats  # (3,)
    rotation: Floats  # a quaternion [x, y, z, w]


def enclosing_box(axes: Floats, cloud: Cloud) -> Box:
    """Return the box whose axes are the rows of `axes` (3, 3), or the axis-aligned box if that is no larger."""
    aligned, rotation = _aligned_box(cloud), _quaternion(axes)
    if not rotation[:3].any():
        return aligned
    rotated = _rotated_box(rotation, cloud)
    return rotated if _sizes(rotated.half_extents) < _sizes(aligned.half_extents) else aligned


def rotation_axes(rotation: Floats) -> Floats:
    """Return a quaternion's x, y and z axes as the rows of a (3, 3) array, in the quaternion's own dtype."""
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
    """Return a key for comparing boxes: the volume, then the area and the length to break ties between flat ones."""
    x, y, z = half_extents
    return x * y * z, x * y + y * z + z * x, x + y + z


def _span(cloud: Cloud, origin: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Return the points' lowest and highest coordinates along the axes, measured from `origin`, as (3,) arrays."""
    tables = (axes @ (batch - origin).T for batch in cloud)
    spans = np.array([(table.min(axis=1), table.max(axis=1)) for table in tables])
    return spans[:, 0].min(axis=0), spans[:, 1].max(axis=0)


def _aligned_box(cloud: Cloud) -> Box:
    """Return the axis-aligned box. It needs no margin, because a game tests a point with a single subtraction."""
    low, high = map(round32, _span(cloud, np.zeros(3), np.eye(3)))
    center = round32((low + high) / 2)
    return Box(center, round32_up(np.maximum(high - center, center - low)), np.array([0.0, 0, 0, 1]))


def _rotated_box(rotation: Floats, cloud: Cloud) -> Box:
    axes, origin = rotation_axes(unit(rotation)), round32(next(iter(cloud))[0])
    low, high = _span(cloud, origin, axes)
    center = snap32(origin + (low + high) / 2 @ axes, (high - low).max())
    shift = axes @ (center - origin)
    reach = np.maximum(high - shift, shift - low)
    # Rotating a point mixes the rounding errors of its three coordinates, except along the axis of rotation.
    is_rotation_axis = (rotation[[1, 2, 0]] == 0) & (rotation[[2, 0, 1]] == 0)
    error = 12 * EPSILON32 * np.where(is_rotation_axis, reach, np.sqrt(squared_norms(reach)))
    return Box(center, round32_up(reach + error), rotation)


def _quaternion(axes: Floats) -> Floats:
    """Return the smallest rotation that aligns a box with the rows of `axes`."""
    frames = _AXIS_PERMUTATIONS @ axes
    frames = frames[np.linalg.det(frames) > 0]
    frame = frames[argsort32(-np.trace(frames, axis1=1, axis2=2))[0]]
    # The smallest rotation is at most 63 degrees, so w is large and this simple formula is accurate.
    skew = frame - frame.T
    rotation = unit(np.array([skew[1, 2], skew[2, 0], skew[0, 1], 1 + frame.trace()]))
    return snap32(rotation, 1)
