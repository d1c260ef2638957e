"""Present every mesh as skinned, for measuring clips and bones. A rigid mesh gets one joint: its own node."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.graph import Morph, Node, Primitive, Skin, Target
from assetproc.formats.meshes.posing import copied
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.scene import Scene


class RiggedMesh(NamedTuple):
    graph_node: int  # the index in `Graph.nodes` of the node that draws it
    vertices: Floats  # (n, 3), as stored in the file
    morphs: Sequence[Morph]
    morph_weights: Sequence[float]  # These are the weights when no clip plays.
    skin: Skin  # its `nodes` are indices into `Scene.nodes`
    is_rigid: bool

    def heaviest_joints(self) -> Indices:
        """Return (n,): each vertex's joint of greatest weight, summing the weights of a joint listed twice."""
        joints, weights = self.skin.joints, self.skin.weights
        shares = np.stack([(weights * (joints == column[:, None])).sum(axis=1) for column in joints.T], axis=1)
        return np.take_along_axis(joints, shares.argmax(axis=1)[:, None], axis=1)[:, 0]


def rigged_meshes(scene: Scene) -> Iterator[RiggedMesh]:
    """Yield one rigged mesh for each of `scene.meshes`, in the same order."""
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
    """Return the (n, 3) vertices and the morphs, repeated for each GPU instance if the node has any."""
    if node.copies is None:
        return primitive.vertices, primitive.morphs
    if primitive.skin:
        raise AssetError(
            Code.BAD_ANIMATION,
            f"node '{node.name}' has both a skin and GPU instances, which engines do not move alike;"
            " leave it out of model.nodes, or ask for no clips or bones",
        )
    rows, linear = np.arange(len(primitive.vertices)), node.copies * (1, 1, 1, 0)
    morphs = [
        [Target(each.weight, slice(None), copied(each.of(rows), primitive.triangles[:0], linear)[0]) for each in morph]
        for morph in primitive.morphs
    ]
    return copied(primitive.vertices, primitive.triangles[:0], node.copies)[0], morphs
