"""A mesh cut into patches of neighbouring vertices, so that most can be passed over in most intervals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from assetproc.formats.meshes.graph import Skin
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import transformed
from assetproc.kinds.model.rigged import RiggedMesh

_PATCH = 512  # vertices at most


class Patch(NamedTuple):
    vertices: Floats  # (3, v)
    skin: Skin  # of these vertices, with only the j joints that weigh on them
    weights: Floats  # (j, v)
    greatest_weights: Floats  # (j,), whatever their signs
    weighted: Floats  # (4 j, v): x, y, z and 1 in each joint's own space, times its weight
    targets: Indices  # (t,): which of the mesh's morph targets, counted end to end, move these vertices
    offsets: Floats  # (t, 3, v)
    # These are in each joint's own space, and of the vertices on which it weighs.
    centers: Floats  # (j, 3) of their box
    halves: Floats  # (j, 3) of its sides
    radii: Floats  # (j,): the farthest from the joint
    pulls: Floats  # (j, t): the longest offset


def cut(mesh: RiggedMesh) -> Iterator[Patch]:
    """By the joint of greatest weight, and then by halving along the longest side."""
    heaviest = mesh.heaviest_joints()
    order = np.argsort(heaviest, kind="stable")
    waiting = np.split(order, np.flatnonzero(np.diff(heaviest[order])) + 1)
    while waiting:
        rows = waiting.pop()
        if len(rows) <= _PATCH:
            yield _patch(mesh, np.sort(rows))
        else:
            points = mesh.vertices[rows]
            waiting += np.array_split(rows[np.argsort(points[:, np.ptp(points, axis=0).argmax()], kind="stable")], 2)


def _patch(mesh: RiggedMesh, rows: Indices) -> Patch:
    vertices, joints, shares = mesh.vertices[rows].astype(float), mesh.skin.joints[rows], mesh.skin.weights[rows]
    used = np.unique(joints[shares != 0])
    joints = np.searchsorted(used, joints) * (shares != 0)
    weights = np.zeros((len(used), len(rows)))
    np.add.at(weights, (joints, np.arange(len(rows))[:, None]), shares)
    dual = None if mesh.skin.dual is None or not mesh.skin.dual[rows].any() else mesh.skin.dual[rows]
    binds = mesh.skin.inverse_binds[used].astype(float)
    skin = Skin([mesh.skin.nodes[joint] for joint in used], binds, joints, shares, dual)

    offsets = np.array([target.of(rows).T for morph in mesh.morphs for target in morph]).reshape(-1, 3, len(rows))
    targets = np.flatnonzero(offsets.any(axis=(1, 2)))
    offsets = offsets[targets]

    own = [transformed(vertices[(joints == joint).any(axis=1)], bind) for joint, bind in enumerate(binds)]
    low, high = np.array([(points.min(axis=0), points.max(axis=0)) for points in own]).swapaxes(0, 1)
    radii = np.array([np.linalg.norm(points, axis=1).max() for points in own])
    pulls = np.array([np.linalg.norm(bind[:3, :3] @ offsets, axis=1).max(axis=1) for bind in binds])
    weighted = (weights[:, None] * (binds @ np.vstack([vertices.T, np.ones(len(rows))]))).reshape(-1, len(rows))
    return Patch(
        vertices.T,
        skin,
        weights,
        np.abs(weights).max(axis=1),
        weighted,
        targets,
        offsets,
        (low + high) / 2,
        (high - low) / 2,
        radii,
        pulls,
    )
