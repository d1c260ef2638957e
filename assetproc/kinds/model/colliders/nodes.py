"""Group a scene's meshes by node, since colliders are fitted to all of a node's materials together."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.engines.node_names import MeshNode, Role, is_not_imported, roles_of
from assetproc.formats.meshes.graph import PhysicsShape
from assetproc.formats.meshes.limits import damaged
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.bounds import LARGEST
from assetproc.kinds.model.mesh import Mesh, placed_vertices
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import ModelSettings

_MAX_TRIANGLES = 5_000_000  # the limit for the input of one collider, and for a model's mesh colliders in total
_AUTO_TOLERANCE = 0.06  # This is a fraction of the diagonal.


class Node(NamedTuple):
    """A node's art, or else one shape that a physics extension gives to a node."""

    name: str
    role: Role
    meshes: list[Mesh]
    stated: PhysicsShape | None = None
    settings: ModelSettings = ModelSettings()  # `node_rules.py` sets this field and the next
    has_collider_rule: bool = False  # whether a rule for some nodes sets its model.collider

    @property
    def scene_index(self) -> int:
        return self.meshes[0].node

    @property
    def transform(self) -> Floats:
        return self.meshes[0].transform


class Soup(NamedTuple):
    """A triangle soup in the model's space. It may be open, and have duplicate or degenerate triangles."""

    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3)

    @property
    def diagonal(self) -> float:
        return float(np.linalg.norm(np.ptp(self.vertices, axis=0)))


def mesh_nodes(scene: Scene) -> list[Node]:
    """Return the chosen nodes that draw a mesh. Their roles also depend on the nodes that model.nodes leaves out."""
    meshes = defaultdict(list)
    for mesh in sorted([*scene.meshes, *scene.left_out], key=lambda mesh: mesh.node):
        meshes[mesh.node].append(mesh)
    described = {}
    for index, own in meshes.items():
        node = scene.graph.nodes[scene.nodes[index].graph_node]
        sides = np.ptp(np.concatenate([mesh.vertices for mesh in own]), axis=0).tolist()
        described[index] = MeshNode(own[0].path, sides, node.mesh_id, node.mesh_name)
    roles = roles_of(described)
    return [Node(own[0].path[-1], roles[index], own) for index, own in meshes.items() if scene.nodes[index].is_chosen]


def stated_nodes(scene: Scene) -> list[Node]:
    """Return a Node for each shape that a physics extension states. A node that is scaled to nothing has none."""
    found = []
    for index, node in enumerate(scene.nodes):
        for shape in scene.graph.nodes[node.graph_node].physics_shapes if node.is_chosen else ():
            mesh = Mesh(scene.path(index), None, shape.vertices, shape.triangles, node.transform, index)
            if not (np.abs(placed_vertices(mesh)) <= LARGEST).all():
                raise damaged(f"the physics shape of node {node.name!r} is NaN, infinite or beyond 32 bits")
            if node.transform[:3, :3].any() and not is_not_imported(mesh.path):
                found.append(Node(node.name, Role(shape.kind, False, "glTF", (index,)), [mesh], shape))
    return found


def soup_of(*nodes: Node) -> Soup:
    """Merge the nodes' triangles in the model's space, restoring the winding where a transform mirrors them."""
    check_triangles(nodes)
    meshes = [mesh for node in nodes for mesh in node.meshes]
    starts = accumulate((len(mesh.vertices) for mesh in meshes), initial=0)
    triangles = [
        mesh.triangles[:, [0, 2, 1] if np.linalg.det(mesh.transform[:3, :3]) < 0 else [0, 1, 2]].astype(np.int64)
        + start
        for mesh, start in zip(meshes, starts, strict=False)
    ]
    return Soup(np.concatenate([placed_vertices(mesh) for mesh in meshes]), np.concatenate(triangles))


def tolerance_for(soup: Soup, settings: ModelSettings, max_auto: float = np.inf) -> float:
    return min(_AUTO_TOLERANCE * soup.diagonal, max_auto) if settings.tolerance == "auto" else settings.tolerance


def check_triangles(nodes: Sequence[Node]) -> None:
    count = sum(len(mesh.triangles) for node in nodes for mesh in node.meshes)
    if count > _MAX_TRIANGLES:
        raise AssetError(
            Code.TOO_LARGE,
            f"the model has more than {_MAX_TRIANGLES:,} triangles to make colliders of; split it, or in a [[rule]]"
            ' with `nodes` set model.collider = "hull" or "none" for its most detailed nodes',
        )
