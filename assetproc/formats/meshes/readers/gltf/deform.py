"""Reads glTF's morph targets, skins and GPU instances."""

from collections.abc import Sequence
from itertools import count, takewhile

import numpy as np

from assetproc.formats.meshes.graph import Morph, Skin, Target
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.gltf.accessors import Accessors
from assetproc.formats.meshes.readers.gltf.document import Attributes, Node, item
from assetproc.formats.meshes.readers.gltf.primitives import Surface
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY, composed

_INSTANCE_DEFAULTS = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}


def read_morphs(surface: Surface, wanted: Sequence[bool]) -> list[Morph]:
    """Return one Morph for each flag in `wanted`. A Morph is empty if its flag is False or it moves no vertex."""
    morphs: list[Morph] = [()] * len(wanted)
    for index, target in enumerate((surface.primitive.targets or ())[: len(wanted)]):
        if wanted[index] and "POSITION" in target:
            morphs[index] = [Target(1, slice(None), surface.attribute("POSITION", target))]
    return morphs


def read_skin(surface: Surface, index: int) -> Skin | None:
    """Read the skin with this index for one surface. Return None if the surface has no joints and weights."""
    names = surface.primitive.attributes
    sets = list(takewhile(lambda n: f"JOINTS_{n}" in names and f"WEIGHTS_{n}" in names, count()))
    if not sets:
        return None
    skin = item(surface.accessors.document.skins, index, "skin")
    inverse_binds = np.broadcast_to(IDENTITY, (len(skin.joints), 4, 4))
    if skin.inverse_bind_matrices is not None:
        columns = surface.accessors.array(skin.inverse_bind_matrices, "MAT4")[: len(skin.joints)]
        if len(columns) < len(skin.joints):
            raise damaged("a skin has fewer inverse bind matrices than joints")
        inverse_binds = columns.reshape(-1, 4, 4).swapaxes(1, 2)
    joints = np.hstack([surface.attribute(f"JOINTS_{n}") for n in sets]).astype(np.int32)
    weights = np.hstack([surface.attribute(f"WEIGHTS_{n}") for n in sets]).astype(float)
    # Like game engines, normalise the weights, and bind a vertex that has no weight to its first joint.
    weights[weights.sum(axis=1) == 0, 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    if (((joints < 0) | (joints >= len(skin.joints))) & (weights != 0)).any():
        raise damaged(f"a vertex's joint is out of range: the skin has {len(skin.joints)} joints")
    return Skin(skin.joints, inverse_binds, joints, weights)


def instance_count(node: Node, accessors: Accessors) -> int:
    counts = {accessors.header(index).count for index in _instance_attributes(node).values()}
    if len(counts) > 1:
        raise damaged("a node's instance attributes differ in length")
    return counts.pop() if counts else 1


def instance_matrices(node: Node, accessors: Accessors) -> Floats | None:
    """Return the (count, 4, 4) transforms of the node's GPU instances, or None if it does not use instancing."""
    attributes = _instance_attributes(node)
    if not attributes:
        return None
    instances = instance_count(node, accessors)
    offsets, quaternions, scales = (
        accessors.array(attributes[name], f"VEC{len(default)}").astype(float)
        if name in attributes
        else np.broadcast_to(np.array(default, float), (instances, len(default)))
        for name, default in _INSTANCE_DEFAULTS.items()
    )
    return composed(offsets, quaternions, scales)


def _instance_attributes(node: Node) -> Attributes:
    instancing = node.extensions and node.extensions.instancing
    return instancing.attributes if instancing else {}
