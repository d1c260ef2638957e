"""Split a mesh into patches of nearby vertices, so that the search can skip those that cannot extend the box."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from assetproc.formats.meshes.graph import Skin
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import transformed
from assetproc.kinds.model.rigged import RiggedMesh

_MAX_VERTICES = 512  # A patch holds at most this many vertices.


class Patch(NamedTuple):
    """v vertices, with the j joints and the t morph targets that move them."""

    vertices: Floats  # (3, v)
    skin: Skin  # This holds only the patch's own vertices and joints.
    weights: Floats  # (j, v)
    max_weights: Floats  # (j,): each joint's greatest absolute weight
    weighted: Floats  # (4 * j, v): each vertex as [x, y, z, 1] in each joint's space, times the joint's weight
    targets: Indices  # (t,): indices into the targets of all the mesh's morphs, concatenated
    offsets: Floats  # (t, 3, v): how far each target moves each vertex
    # The remaining fields describe the vertices that each joint influences, in that joint's space.
    centers: Floats  # (j, 3): the centre of their bounding box
    half_extents: Floats  # (j, 3)
    radii: Floats  # (j,): their greatest distance from the joint
    morph_radii: Floats  # (j, t): the longest offset in each morph target


def split_into_patches(mesh: RiggedMesh) -> Iterator[Patch]:
    """Group the vertices by their heaviest joint, and then halve each large group along its longest side."""
    heaviest = mesh.heaviest_joints()
    order = np.argsort(heaviest, kind="stable")
    waiting = np.split(order, np.flatnonzero(np.diff(heaviest[order])) + 1)
    while waiting:
        rows = waiting.pop()
        if len(rows) <= _MAX_VERTICES:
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
    morph_radii = np.array([np.linalg.norm(bind[:3, :3] @ offsets, axis=1).max(axis=1) for bind in binds])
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
        morph_radii,
    )
