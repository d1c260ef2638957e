"""4x4 transform matrices for column vectors.

Products are written out, because `@` uses BLAS, whose results differ in the last bit between systems.
"""

import math
from collections.abc import Sequence

import numpy as np

from assetproc.geometry.arrays import Floats

IDENTITY: Floats = np.eye(4)
IDENTITY.flags.writeable = False


def product(first: Floats, *others: Floats) -> Floats:
    """Multiply (..., 4, 4) matrices from left to right, so that the last one is applied to a point first."""
    for other in others:
        if first is IDENTITY:
            first = other
        elif other is not IDENTITY:
            first = (first[..., None] * other[..., None, :, :]).sum(axis=-2)
    return first


def transformed(points: Floats, matrix: Floats) -> Floats:
    """Apply a (..., 4, 4) matrix to (..., n, 3) points, and return (..., n, 3) float64 points."""
    axes = points.swapaxes(-1, -2).astype(float, order="C")  # numpy is several times faster along a long axis
    moved: Floats = matrix[..., :3, :1] * axes[..., :1, :]
    moved += matrix[..., :3, 1:2] * axes[..., 1:2, :]
    moved += matrix[..., :3, 2:3] * axes[..., 2:, :]
    moved += matrix[..., :3, 3:]
    return moved.swapaxes(-1, -2)


def translation(offset: Sequence[float]) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def scaling(factors: Sequence[float]) -> Floats:
    return np.diag([*factors, 1.0])


def rotation(axis: Sequence[float], degrees: float) -> Floats:
    """Return an anticlockwise rotation, as seen from the axis's tip. Quarter turns about X, Y or Z are exact."""
    length = math.hypot(*axis)
    if not degrees or not length:
        return IDENTITY
    angle = math.radians(degrees % 360)
    cos, sin = math.cos(angle), math.sin(angle)
    if degrees % 90 == 0:
        cos, sin = round(cos), round(sin)
    x, y, z = unit = np.divide(axis, length)
    matrix = np.eye(4)
    matrix[:3, :3] = (1 - cos) * np.outer(unit, unit) + [
        [cos, -sin * z, sin * y],
        [sin * z, cos, -sin * x],
        [-sin * y, sin * x, cos],
    ]
    return matrix


def composed(offsets: Floats, quaternions: Floats, scales: Floats) -> Floats:
    """Build (n, 4, 4) matrices from (n, 3) offsets, (n, 4) quaternions [x, y, z, w] and (n, 3) scales.

    Each matrix scales first, then rotates, then translates.
    """
    x, y, z, w = quaternions.T
    # Dividing by the squared length keeps a quaternion that was rounded from stretching the mesh.
    squared = x * x + y * y + z * z + w * w
    k = 2 / np.where(squared == 0, 1, squared)
    rotations = np.array(
        [
            [1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)],
            [k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w)],
            [k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y)],
        ]
    )
    matrices = np.zeros((len(offsets), 4, 4))
    matrices[:, :3, :3] = rotations.transpose(2, 0, 1) * scales[:, None, :]
    matrices[:, :3, 3] = offsets
    matrices[:, 3, 3] = 1
    return matrices


def decomposed(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """Split (..., 4, 4) matrices into the arguments of `composed`. Mirroring becomes a negative X scale."""
    linear = matrices[..., :3, :3]
    scales = np.sqrt((linear * linear).sum(axis=-2))
    is_mirrored = (np.cross(linear[..., 0], linear[..., 1]) * linear[..., 2]).sum(axis=-1) < 0
    scales[..., 0] *= np.where(is_mirrored, -1, 1)
    rotations = linear / np.where(scales == 0, 1, scales)[..., None, :]
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(rotations, (-2, -1), (0, 1))
    # Row i is the quaternion scaled by its own component i. For precision, use a row whose component is large.
    multiples = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    row = np.where(xx + yy + zz > 0, 3, np.argmax([xx, yy, zz], axis=0))
    quaternions = np.moveaxis(np.choose(row, multiples), 0, -1)
    return matrices[..., :3, 3], quaternions / np.sqrt((quaternions**2).sum(axis=-1, keepdims=True)), scales
