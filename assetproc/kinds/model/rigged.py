"""A scene's meshes in one form, for clips and bones: a rigid mesh is a skin whose only joint is its node."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.graph import Morph, Node, Primitive, Skin, Target
from assetproc.formats.meshes.posing import copied
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.scene import Scene


class RiggedMesh(NamedTuple):
    graph_node: int  # which of the graph's nodes draws it
    vertices: Floats  # (n, 3), as stored
    morphs: Sequence[Morph]
    morph_weights: Sequence[float]  # at rest
    skin: Skin  # whose `nodes` are the scene's
    is_rigid: bool

    def heaviest_joints(self) -> Indices:
        """For each vertex, the joint with the greatest share of it. A joint may be listed more than once."""
        joints, weights = self.skin.joints, self.skin.weights
        shares = np.stack([(weights * (joints == column[:, None])).sum(axis=1) for column in joints.T], axis=1)
        return np.take_along_axis(joints, shares.argmax(axis=1)[:, None], axis=1)[:, 0]


def rigged_meshes(scene: Scene) -> Iterator[RiggedMesh]:
    """One for each of the scene's meshes."""
    instances = {node.graph_node: index for index, node in enumerate(scene.nodes)}
    for index in dict.fromkeys(mesh.node for mesh in scene.meshes):
        graph_node = scene.nodes[index].graph_node
        node = scene.graph.nodes[graph_node]
        for primitive in node.primitives:
            vertices, morphs = _with_copies(primitive, node)
            if primitive.skin:
                skin = primitive.skin._replace(nodes=[instances[joint] for joint in primitive.skin.nodes])
            else:
                shape = len(vertices), 1
                skin = Skin([index], node.geometric[None], np.broadcast_to(0, shape), np.broadcast_to(1.0, shape))
            yield RiggedMesh(graph_node, vertices, morphs, node.morph_weights, skin, not primitive.skin)


def _with_copies(primitive: Primitive, node: Node) -> tuple[Floats, Sequence[Morph]]:
    if node.copies is None:
        return primitive.vertices, primitive.morphs
    if primitive.skin:
        raise AssetError(
            Code.BAD_ANIMATION,
            f"node '{node.name}' has both a skin and GPU instances, which engines do not move alike;"
            " leave it out of model.nodes, or ask for no clips or bones",
        )
    rows, turns = np.arange(len(primitive.vertices)), node.copies * (1, 1, 1, 0)
    morphs = [
        [Target(each.weight, slice(None), copied(each.of(rows), primitive.triangles[:0], turns)[0]) for each in morph]
        for morph in primitive.morphs
    ]
    return copied(primitive.vertices, primitive.triangles[:0], node.copies)[0], morphs
