"""A node's own triangles as a collider, and whether they are closed."""

from collections.abc import Iterator, Sequence

import numpy as np
import trimesh
from msgspec.structs import replace

from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes import verify
from assetproc.geometry.volumes.rounding import rounded
from assetproc.kinds.model import verified
from assetproc.kinds.model.colliders.convex import Fitter
from assetproc.kinds.model.colliders.nodes import (
    Fitted,
    Node,
    Soup,
    check_triangles,
    listed,
    nodes_of,
    soup_of,
    tolerance_for,
)
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import MeshCollider

_WELD = 2.0**-30  # of the largest coordinate: too fine for 32 bits to tell, except for the noise around a zero
_SLIVER = 2.0**-22  # a triangle that is lower than this share of its length has no normal in 32-bit arithmetic


def _welded(soup: Soup) -> tuple[Soup, float]:
    """Rounded to 32 bits, with no vertex and no triangle twice; and how near two vertices had to be to become one."""
    vertices = rounded(soup.vertices)
    step = _WELD * 2.0 ** np.frexp(np.abs(vertices).max())[1]
    kept, renumbered = trimesh.grouping.unique_rows(np.rint(vertices / step).astype(np.int64), keep_order=True)
    triangles = renumbered[soup.triangles]
    triangles = triangles[trimesh.grouping.unique_rows(np.sort(triangles, axis=1), keep_order=True)[0]]
    return Soup(vertices[kept], triangles), step


def _cleaned(soup: Soup) -> Soup:
    """Welded, and without the triangles that have no area. There may be none left."""
    (vertices, triangles), step = _welded(soup)
    lengths, heights = trimesh.triangles.extents(vertices[triangles] / step).T
    used, triangles = np.unique(triangles[heights > np.maximum(1, _SLIVER * lengths)], return_inverse=True)
    return Soup(vertices[used], triangles.reshape(-1, 3))


def mesh_colliders(nodes: Sequence[Node], settings: ModelSettings) -> Iterator[Fitted]:
    """For each node, its triangles. If none has any area it gets a thin box, since engines refuse an empty mesh."""
    check_triangles(nodes)
    for node in nodes:
        soup = soup_of(node)
        vertices, triangles = _cleaned(soup)
        if len(triangles):
            verified.require(verify.is_clean_mesh(vertices, triangles), "mesh collider")
            mesh = MeshCollider(
                node=node.name, vertices=verified.points(vertices), triangles=verified.triples(triangles)
            )
            yield Fitted([mesh], 0)
        else:
            fitter = Fitter(soup, tolerance_for(soup, settings), settings)
            yield Fitted([box := replace(fitter.one("box"), node=node.name)], fitter.gap(box))


def open_edges(scene: Scene) -> str | None:
    """What is not closed about the nodes that can collide, in words for a message, or None if they all are."""
    nodes = [node for node in nodes_of(scene.meshes) if node.role.is_art or node.role.shape]
    found = [(node.name, middles) for node in nodes if len(middles := _open_edge_middles(soup_of(node)))]
    if not found:
        return None
    names, count = [name for name, _ in found], sum(len(middles) for _, middles in found)
    example = ", ".join(f"{value + 0.0:.4g}" for value in found[0][1][0])
    where = listed(names) if any(names) else "the mesh"
    return f"{count:,} edges of {where} have a face on one side only, such as the one at ({example})"


def _open_edge_middles(soup: Soup) -> Floats:
    """Triangles without area count, as long as they have three corners: they are what closes a T-junction."""
    (vertices, triangles), _ = _welded(soup)
    triangles = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
    pairs = np.sort(trimesh.geometry.faces_to_edges(triangles), axis=1)
    alone = pairs[trimesh.grouping.group_rows(pairs, require_count=1)] if len(pairs) else pairs
    middles: Floats = vertices[alone].mean(axis=1)
    return middles
