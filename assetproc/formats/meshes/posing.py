"""Applies morphs, skins and GPU instancing to a primitive's vertices. They act in that order, before the node's
transform.

Morph weights and joint matrices may have extra leading axes, written "..." in shapes, to compute many poses at once.
"""

from collections.abc import Iterable

import numpy as np

from assetproc.formats.meshes.faces import ranks
from assetproc.formats.meshes.graph import Morph, Skin
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import decomposed

_BLOCK = 2**14  # vertices to move at a time, which bounds the memory that their matrices take


def target_shares(morph: Morph, weight: Floats | float) -> Floats:
    """Return the (..., targets) factors by which to multiply each target's offsets, for the (...) morph weights.

    A weight interpolates between the two nearest targets. The undeformed mesh counts as a target at weight 0.
    """
    target_weights = np.array([target.weight for target in morph])
    rest = int(np.searchsorted(target_weights, 0))
    target_weights = np.insert(target_weights, rest, 0)
    below = np.searchsorted(target_weights[1:-1], weight)[..., None]  # a weight outside the range is extrapolated
    fraction = (np.expand_dims(weight, -1) - target_weights[below]) / (
        target_weights[below + 1] - target_weights[below]
    )
    places = np.delete(np.arange(len(target_weights)), rest)
    return np.where(places == below, 1 - fraction, np.where(places == below + 1, fraction, 0))


def morphed(vertices: Floats, weighted: Iterable[tuple[Morph, Floats | float]]) -> Floats:
    """Apply (morph, weight) pairs to (n, 3) vertices. Return (..., n, 3), or `vertices` itself if all weights are 0."""
    active = [(morph, weight) for morph, weight in weighted if morph and np.any(weight)]
    if not active:
        return vertices
    moved = np.empty((*np.broadcast_shapes(*(np.shape(weight) for _, weight in active)), *vertices.shape))
    moved[:] = vertices
    for morph, weight in active:
        for target, share in zip(morph, np.moveaxis(target_shares(morph, weight), -1, 0), strict=True):
            if share.any():
                moved[..., target.vertices, :] += share[..., None, None] * target.offsets
    return moved


def influence_rows(counts: Indices, joints: Indices, weights: Floats, fallback: int) -> tuple[Indices, Floats]:
    """Convert flat lists of joints and weights into the (n, k) arrays of a Skin, and normalise the weights.

    Vertex i owns the next counts[i] entries of the lists. A vertex with no weight is bound to the joint `fallback`.
    """
    shape = len(counts), int(counts.max(initial=1))
    places = np.repeat(np.arange(len(counts)), counts), ranks(counts)
    joint_rows, weight_rows = np.zeros(shape, np.int32), np.zeros(shape)
    joint_rows[places], weight_rows[places] = joints, weights
    is_weightless = weight_rows.sum(axis=1) <= 0
    joint_rows[is_weightless], weight_rows[is_weightless] = fallback, np.eye(1, shape[1])
    return joint_rows, weight_rows / weight_rows.sum(axis=1, keepdims=True)


def skinned(vertices: Floats, skin: Skin, matrices: Floats) -> Floats:
    """Return the (..., n, 3) vertices moved by the skin.

    `matrices` is (..., joints, 4, 4), and holds each joint's transform multiplied by its inverse bind matrix.
    """
    # numpy is several times faster when the last axis is long, so the vertex axis is moved to the end.
    sums = np.zeros((*np.broadcast_shapes(vertices.shape[:-2], matrices.shape[:-3]), 3, len(skin.weights)))
    points = np.ascontiguousarray(np.moveaxis(vertices, -1, 0)[..., None, :], float)
    columns = np.ascontiguousarray(np.moveaxis(matrices[..., :3, :], (-1, -3), (0, -1)))
    for joints, weights in zip(skin.joints.T, skin.weights.T, strict=True):
        for rows in _blocks(np.flatnonzero(weights)):
            x, y, z = points.take(rows, axis=-1)
            a, b, c, d = columns if len(skin.nodes) == 1 else columns.take(joints[rows], axis=-1)
            is_contiguous = rows[-1] - rows[0] < len(rows)
            sums[..., slice(rows[0], rows[-1] + 1) if is_contiguous else rows] += weights[rows] * (
                x * a + y * b + z * c + d
            )
    moved = sums.swapaxes(-1, -2)
    if skin.dual is not None:
        for rows in _blocks(np.flatnonzero(skin.dual > 0)):
            dual_moved = _dual_skinned(vertices[..., rows, :], skin.joints[rows], skin.weights[rows], matrices)
            share = np.minimum(skin.dual[rows, None], 1)
            moved[..., rows, :] = share * dual_moved + (1 - share) * moved[..., rows, :]
    return moved


def _dual_skinned(vertices: Floats, joints: Indices, weights: Floats, matrices: Floats) -> Floats:
    """Skin the (..., n, 3) vertices as in Kavan et al., "Skinning with Dual Quaternions".

    `joints` and `weights` are (n, k). Scale is blended separately and applied first, as in Maya.
    """
    offsets, rotations, scales = (part[..., joints, :] for part in decomposed(matrices))  # (..., n, k, 3 or 4)
    weights = weights[..., None]
    # q and -q are the same rotation. Use whichever is nearer to the quaternion of the vertex's first joint.
    rotations = rotations * np.where(
        (rotations * rotations[..., :1, :]).sum(axis=-1, keepdims=True) < 0, -weights, weights
    )
    real = rotations.sum(axis=-2)
    scaled = vertices * (scales * weights).sum(axis=-2)
    blended = _multiply(real, _as_quaternions(scaled)) + _multiply(_as_quaternions(offsets), rotations).sum(axis=-2)
    moved: Floats = _multiply(blended, real * (-1, -1, -1, 1))[..., :3] / (real * real).sum(axis=-1, keepdims=True)
    return moved


def _as_quaternions(vectors: Floats) -> Floats:
    """Return (..., 3) vectors as (..., 4) quaternions whose w is 0."""
    return np.concatenate([vectors, np.zeros_like(vectors[..., :1])], axis=-1)


def _multiply(first: Floats, second: Floats) -> Floats:
    """Multiply (..., 4) quaternions, stored as [x, y, z, w]."""
    u, a, v, b = first[..., :3], first[..., 3:], second[..., :3], second[..., 3:]
    return np.concatenate([a * v + b * u + np.cross(u, v), a * b - (u * v).sum(axis=-1, keepdims=True)], axis=-1)


def copied(vertices: Floats, triangles: Indices, matrices: Floats) -> tuple[Floats, Indices]:
    """Make one copy of a mesh per (count, 4, 4) matrix. Return the (count * n, 3) vertices and their triangles."""
    copies = np.empty((len(matrices), len(vertices), 3))
    x, y, z = vertices.T[:, :, None]
    step = _BLOCK // len(vertices) + 1
    for start in range(0, len(matrices), step):
        a, b, c, d = np.moveaxis(matrices[start : start + step, None, :3], -1, 0)
        copies[start : start + step] = x * a + y * b + z * c + d
    firsts = np.arange(len(matrices), dtype=np.int32) * len(vertices)
    return copies.reshape(-1, 3), (triangles.astype(np.int32) + firsts[:, None, None]).reshape(-1, 3)


def _blocks(rows: Indices) -> list[Indices]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
