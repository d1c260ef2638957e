"""Reads FBX's skins and blend shapes, interpreting them in the same way as ufbx's own evaluation."""

from typing import Any

import numpy as np

from assetproc.formats.meshes.faces import ranks
from assetproc.formats.meshes.graph import Morph, Skin, Target
from assetproc.formats.meshes.posing import influence_rows
from assetproc.formats.meshes.readers.fbx.binding import array, integers, matrix, owned
from assetproc.geometry.arrays import Indices


def read_skin(mesh: Any) -> Skin | None:
    """Read the mesh's first skin, for all its vertices. A vertex with no bone weights follows the mesh's own node."""
    if not len(mesh.skin_deformers):
        return None
    deformer, mesh_node = owned(mesh.skin_deformers[0]), owned(mesh.instances[0])
    clusters = [owned(cluster) for cluster in deformer.clusters]
    nodes = [owned(cluster.bone_node).typed_id for cluster in clusters] + [mesh_node.typed_id]
    inverse_binds = [matrix(cluster.geometry_to_bone) for cluster in clusters] + [matrix(mesh_node.geometry_to_node)]
    starts, counts, dual = np.array(list(deformer.vertices), float).reshape(-1, 3)[: mesh.num_vertices].T
    sizes = counts.astype(int)
    rows = np.repeat(starts.astype(int), sizes) + ranks(sizes)
    influences = np.array(list(deformer.weights), float).reshape(-1, 2)[rows]  # each is a cluster index and a weight
    joints, weights = influence_rows(sizes, influences[:, 0].astype(int), influences[:, 1], len(clusters))
    dual[joints[:, 0] == len(clusters)] = 0
    return Skin(nodes, np.array(inverse_binds), joints, weights, dual if dual.any() else None)


def blend_channels(mesh: Any) -> list[Any]:
    return [owned(channel) for deformer in mesh.blend_deformers for channel in owned(deformer).channels]


def read_morph(channel: Any) -> Morph:
    """Read a blend channel's targets. Their vertex indices refer to the whole mesh."""
    targets = {}
    for key in channel.keyframes:
        shape = owned(key.shape)
        if key.target_weight:
            vertices = integers(shape.offset_vertices)
            offsets = array(shape.position_offsets).reshape(-1, 3)
            scales = np.fromiter(shape.offset_weights, float)[: len(offsets)]
            offsets[: len(scales)] *= scales[:, None]
            targets[key.target_weight] = Target(key.target_weight, vertices, offsets)
    return [targets[weight] for weight in sorted(targets)]


def skin_of(skin: Skin, used: Indices) -> Skin:
    """Restrict a skin to the vertices whose indices are in `used`."""
    dual = None if skin.dual is None else skin.dual[used]
    return skin._replace(joints=skin.joints[used], weights=skin.weights[used], dual=dual)


def target_of(target: Target, used: Indices) -> Target:
    """Restrict a target to the sorted vertex indices in `used`. If it lists a vertex twice, the offsets are added."""
    assert not isinstance(target.vertices, slice)
    is_used = np.isin(target.vertices, used)
    vertices, rows = np.unique(np.searchsorted(used, target.vertices[is_used]), return_inverse=True)
    offsets = np.zeros((len(vertices), 3))
    np.add.at(offsets, rows, target.offsets[is_used])
    return Target(target.weight, vertices, offsets)
