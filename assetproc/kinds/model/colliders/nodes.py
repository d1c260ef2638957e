"""A scene's meshes as colliders see them: by node, with all of a node's materials together."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import Diagnostic
from assetproc.engines.node_names import Role, role_of
from assetproc.formats.meshes.limits import check_limit
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.instances import factors, mesh_key
from assetproc.kinds.model.mesh import Mesh, placed_vertices
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Collider

MAX_TRIANGLES = 5_000_000  # that one collider is fitted to, or that a model's mesh colliders have in all
_AUTO_TOLERANCE = 0.06  # of the diagonal


class Node(NamedTuple):
    name: str
    role: Role
    meshes: list[Mesh]

    @property
    def number(self) -> int:
        """Its index among the scene's nodes."""
        return self.meshes[0].node

    @property
    def transform(self) -> Floats:
        return self.meshes[0].transform

    @property
    def triangles(self) -> int:
        return sum(len(mesh.triangles) for mesh in self.meshes)


class Soup(NamedTuple):
    """Triangles in the model's space, as the file has them: perhaps open, repeated or without area."""

    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3)

    @property
    def diagonal(self) -> float:
        return float(np.linalg.norm(np.ptp(self.vertices, axis=0)))


class Fitted(NamedTuple):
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


def alike(nodes: Sequence[Node]) -> list[list[Node]]:
    """The nodes in groups that draw the same meshes, stretched alike, at sizes within a factor of two."""
    groups = defaultdict(list)
    for node in nodes:
        factored = factors(node.transform)
        key: Hashable = *map(mesh_key, node.meshes), factored.stretch_key, np.floor(np.log2(factored.scale) + 0.5)
        is_flattened = factored.stretch.diagonal().min() < 1e-3  # so no matrix takes it to another node's place
        is_rigid = all(np.array_equal(mesh.transform, node.transform) for mesh in node.meshes)
        groups[key if is_rigid and not is_flattened else node.number].append(node)
    return list(groups.values())


def soup_of(*nodes: Node) -> Soup:
    """The nodes' triangles. A mirroring transform turns them over, so those are turned back."""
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
    check_limit(sum(node.triangles for node in nodes), MAX_TRIANGLES, "triangles to make colliders of")


def listed(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    quoted = [repr(name) for name in dict.fromkeys(names)]
    return ", ".join(quoted[:3]) + (f" and {len(quoted) - 3:,} more" if len(quoted) > 3 else "")
