"""Fit a box and a hit capsule to each bone, in the bone's own space. A bone is any node that moves vertices.

The box contains every vertex that the bone influences. The capsule contains those for which it is the main bone.
"""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.faces import by_first_use
from assetproc.formats.meshes.posing import morphed, target_shares
from assetproc.geometry.arrays import Floats, Indices, shortest
from assetproc.geometry.transforms import IDENTITY, transformed
from assetproc.geometry.volumes.capsules import capsule_segment
from assetproc.kinds.model import verified
from assetproc.kinds.model.bounds import LARGEST, enclosing_bounds
from assetproc.kinds.model.hitboxes import merged_points
from assetproc.kinds.model.rigged import RiggedMesh, rigged_meshes
from assetproc.kinds.model.scene import Scene
from assetproc.sidecar.models import Bone, Capsule


def measure_bones(scene: Scene, max_capsules: int | None) -> list[Bone]:
    """Return the bones. Every bone keeps its box, so that the boxes hold the mesh in any pose."""
    extents: defaultdict[int, list[Floats]] = defaultdict(list)
    owned: defaultdict[int, list[Floats]] = defaultdict(list)
    joints: set[int] = set()  # the nodes that a skin uses
    with np.errstate(all="ignore"):  # NaN and overflow are reported below
        for mesh in rigged_meshes(scene):
            joints.update(() if mesh.is_rigid else mesh.skin.nodes)
            for joint, rows in _influenced(mesh):
                extents[mesh.skin.nodes[joint]] += _extent(mesh, rows, mesh.skin.inverse_binds[joint])
            at_rest = morphed(mesh.vertices, zip(mesh.morphs, mesh.morph_weights, strict=True))
            for joint, rows in by_first_use(np.arange(len(at_rest)), mesh.heaviest_joints()):
                owned[mesh.skin.nodes[joint]].append(transformed(at_rest[rows], mesh.skin.inverse_binds[joint]))

    bones: list[Bone] = []
    nearest_bone: list[int | None] = []  # for each node, its own bone index or that of its nearest ancestor
    for index, node in enumerate(scene.nodes):
        parent = None if node.parent is None else nearest_bone[node.parent]
        nearest_bone.append(len(bones) if index in extents else parent)
        if index not in extents:
            continue
        low, high = np.min(extents[index], axis=0), np.max(extents[index], axis=0)
        if not (np.abs([*low, *high, *node.transform.ravel()]) <= LARGEST).all():
            raise AssetError(
                Code.NON_FINITE,
                f"bone '{node.name}' or a vertex that it moves is NaN, infinite or beyond 32 bits; export it again",
            )
        box, _ = enclosing_bounds(low, high)
        bones.append(Bone(node.name, parent, shortest(node.transform.T), box, None))

    nodes = sorted(extents)
    points = {bone: np.concatenate(owned[node]) for bone, node in enumerate(nodes) if node in owned}
    if max_capsules and len(points) > max_capsules:
        carried = {bone for bone, node in enumerate(nodes) if joints and node not in joints}
        transforms = np.array([scene.nodes[node].transform for node in nodes])
        points = merged_points(points, bones, transforms, carried, max_capsules)
    capsules: dict[bytes, Capsule] = {}  # a cache, since many nodes may draw the same mesh
    return [
        replace(bone, capsule=_capsule(points[index], capsules)) if index in points else bone
        for index, bone in enumerate(bones)
    ]


def _influenced(mesh: RiggedMesh) -> Iterator[tuple[int, Indices]]:
    """Yield each joint that has any weight, with the indices of the vertices that it influences."""
    rows, columns = np.nonzero(mesh.skin.weights)
    return by_first_use(rows, mesh.skin.joints[rows, columns])


def _extent(mesh: RiggedMesh, rows: Indices, inverse_bind: Floats) -> list[Floats]:
    """Return the (3,) minimum and maximum of the vertices `rows` in a joint's space, over all morph weights."""
    low = high = transformed(mesh.vertices[rows], inverse_bind)
    for morph, at_rest in zip(mesh.morphs, mesh.morph_weights, strict=True):
        # A vertex moves linearly between morph targets, so its extremes are at a target or at an end of the range.
        weights = np.array([0, 1, at_rest, *(target.weight for target in morph if 0 < target.weight < 1)])
        if morph:
            offsets = np.array([transformed(target.of(rows), inverse_bind * (1, 1, 1, 0)) for target in morph])
            moves = (target_shares(morph, weights)[:, :, None, None] * offsets).sum(axis=1)
            low, high = low + moves.min(axis=0), high + moves.max(axis=0)
    return [low.min(axis=0), high.max(axis=0)]


def _capsule(points: Floats, known: dict[bytes, Capsule]) -> Capsule:
    key = sha256(points.tobytes()).digest()
    if key not in known:
        cloud = verified.placed_cloud(points, IDENTITY)
        known[key] = verified.capsule(capsule_segment(cloud), cloud)
    return known[key]
