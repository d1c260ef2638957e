"""What moves a primitive's vertices before its node does: morphs, then a skin, then GPU instances.

Morph weights and joint matrices may have leading axes, which gives many poses at once.
"""

from collections.abc import Iterable

import numpy as np

from assetproc.formats.meshes.faces import ranks
from assetproc.formats.meshes.graph import Morph, Skin
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import decomposed

_BLOCK = 2**14  # vertices moved at a time, since each needs a matrix of its own


def target_shares(morph: Morph, weight: Floats | float) -> Floats:
    """(..., targets): how much of each target a weight takes. It blends the two nearest, of which one may be rest."""
    stops = np.array([target.weight for target in morph])
    rest = int(np.searchsorted(stops, 0))
    stops = np.insert(stops, rest, 0)
    below = np.searchsorted(stops[1:-1], weight)[..., None]  # past either end, the last two carry on
    along = (np.expand_dims(weight, -1) - stops[below]) / (stops[below + 1] - stops[below])
    places = np.delete(np.arange(len(stops)), rest)
    return np.where(places == below, 1 - along, np.where(places == below + 1, along, 0))


def morphed(vertices: Floats, weighted: Iterable[tuple[Morph, Floats | float]]) -> Floats:
    """(..., n, 3), given each morph with its weight. With no weight above or below 0, it is `vertices` itself."""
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
    """A Skin's joints and weights, from influences that lie end to end, so many a vertex.

    A vertex that has no weight follows the joint `fallback`.
    """
    shape = len(counts), int(counts.max(initial=1))
    places = np.repeat(np.arange(len(counts)), counts), ranks(counts)
    joint_rows, weight_rows = np.zeros(shape, np.int32), np.zeros(shape)
    joint_rows[places], weight_rows[places] = joints, weights
    is_weightless = weight_rows.sum(axis=1) <= 0
    joint_rows[is_weightless], weight_rows[is_weightless] = fallback, np.eye(1, shape[1])
    return joint_rows, weight_rows / weight_rows.sum(axis=1, keepdims=True)


def skinned(vertices: Floats, skin: Skin, matrices: Floats) -> Floats:
    """The (..., n, 3) vertices under (..., joints, 4, 4) matrices: each joint's transform times its inverse bind."""
    # numpy is several times faster along a long axis, so the vertices come last here.
    sums = np.zeros((*np.broadcast_shapes(vertices.shape[:-2], matrices.shape[:-3]), 3, len(skin.weights)))
    points = np.ascontiguousarray(np.moveaxis(vertices, -1, 0)[..., None, :], float)
    columns = np.ascontiguousarray(np.moveaxis(matrices[..., :3, :], (-1, -3), (0, -1)))
    for joints, weights in zip(skin.joints.T, skin.weights.T, strict=True):
        for rows in _blocks(np.flatnonzero(weights)):
            x, y, z = points.take(rows, axis=-1)
            a, b, c, d = columns if len(skin.nodes) == 1 else columns.take(joints[rows], axis=-1)
            is_run = rows[-1] - rows[0] < len(rows)
            sums[..., slice(rows[0], rows[-1] + 1) if is_run else rows] += weights[rows] * (x * a + y * b + z * c + d)
    moved = sums.swapaxes(-1, -2)
    if skin.dual is not None:
        for rows in _blocks(np.flatnonzero(skin.dual > 0)):
            turned = _dual_skinned(vertices[..., rows, :], skin.joints[rows], skin.weights[rows], matrices)
            share = np.minimum(skin.dual[rows, None], 1)
            moved[..., rows, :] = share * turned + (1 - share) * moved[..., rows, :]
    return moved


def _dual_skinned(vertices: Floats, joints: Indices, weights: Floats, matrices: Floats) -> Floats:
    """After Kavan et al., "Skinning with Dual Quaternions". Scale is blended apart and acts first, as in Maya."""
    offsets, turns, scales = (part[..., joints, :] for part in decomposed(matrices))  # (..., n, k, 3 or 4)
    weights = weights[..., None]
    # Of a turn's two quaternions, take the one nearer to the first joint's.
    turns = turns * np.where((turns * turns[..., :1, :]).sum(axis=-1, keepdims=True) < 0, -weights, weights)
    real = turns.sum(axis=-2)
    scaled = vertices * (scales * weights).sum(axis=-2)
    blended = _times(real, _pure(scaled)) + _times(_pure(offsets), turns).sum(axis=-2)
    moved: Floats = _times(blended, real * (-1, -1, -1, 1))[..., :3] / (real * real).sum(axis=-1, keepdims=True)
    return moved


def _pure(vectors: Floats) -> Floats:
    return np.concatenate([vectors, np.zeros_like(vectors[..., :1])], axis=-1)


def _times(first: Floats, second: Floats) -> Floats:
    """The product of quaternions [x, y, z, w]."""
    u, a, v, b = first[..., :3], first[..., 3:], second[..., :3], second[..., 3:]
    return np.concatenate([a * v + b * u + np.cross(u, v), a * b - (u * v).sum(axis=-1, keepdims=True)], axis=-1)


def copied(vertices: Floats, triangles: Indices, matrices: Floats) -> tuple[Floats, Indices]:
    """One mesh that holds a copy for each matrix."""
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
