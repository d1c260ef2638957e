"""Group a scene's meshes by node, since colliders are fitted to all of a node's materials together."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import Diagnostic
from assetproc.engines.node_names import Role, role_of
from assetproc.formats.meshes.limits import check_limit
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.mesh import Mesh, factor_matrix, mesh_key, placed_vertices
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Collider

_MAX_TRIANGLES = 5_000_000  # the limit for the input of one collider, and for a model's mesh colliders in total
_AUTO_TOLERANCE = 0.06  # as a fraction of the diagonal


class Node(NamedTuple):
    name: str
    role: Role
    meshes: list[Mesh]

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


class ColliderSet(NamedTuple):
    """The colliders of a node or of the whole model."""

    colliders: Sequence[Collider]
    gap: float
    warning: Diagnostic | None = None


def nodes_of(meshes: Sequence[Mesh]) -> list[Node]:
    nodes: dict[int, Node] = {}
    for mesh in meshes:
        if mesh.node not in nodes:
            nodes[mesh.node] = Node(mesh.path[-1], role_of(mesh.path), [])
        nodes[mesh.node].meshes.append(mesh)
    return list(nodes.values())


def instance_groups(nodes: Sequence[Node]) -> list[list[Node]]:
    """Group the nodes that can share colliders: the same meshes and stretch, and scales within a factor of two."""
    groups = defaultdict(list)
    for node in nodes:
        factored = factor_matrix(node.transform)
        key: Hashable = *map(mesh_key, node.meshes), factored.stretch_key, np.floor(np.log2(factored.scale) + 0.5)
        is_flattened = factored.stretch.diagonal().min() < 1e-3  # its transform cannot be inverted reliably
        is_rigid = all(np.array_equal(mesh.transform, node.transform) for mesh in node.meshes)
        groups[key if is_rigid and not is_flattened else node.scene_index].append(node)
    return list(groups.values())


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
    check_limit(count, _MAX_TRIANGLES, "triangles to make colliders of")


def quote_names(names: Sequence[str]) -> str:
    """Format the first three distinct names for a message, with a count of the rest."""
    quoted = [repr(name) for name in dict.fromkeys(names)]
    return ", ".join(quoted[:3]) + (f" and {len(quoted) - 3:,} more" if len(quoted) > 3 else "")
