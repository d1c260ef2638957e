"""Make triangle mesh colliders, and find the open edges of a mesh."""

from collections.abc import Iterator, Sequence

import numpy as np
import trimesh
from msgspec.structs import replace

from assetproc.geometry.arrays import Floats, as_points, round32
from assetproc.geometry.volumes import verify
from assetproc.kinds.model import verified
from assetproc.kinds.model.colliders.convex import ColliderSet, ConvexFitter
from assetproc.kinds.model.colliders.nodes import Node, Soup, check_triangles, mesh_nodes, soup_of, tolerance_for
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.wording import quote_names
from assetproc.sidecar.models import MeshCollider

_WELD = 2.0**-30  # the welding distance, as a fraction of the largest coordinate. It only merges noise around zero
_SLIVER = 2.0**-22  # a triangle thinner than this fraction of its length has no usable normal in float32


def _welded(soup: Soup) -> tuple[Soup, float]:
    """Round to float32 and remove duplicate vertices and triangles. Return the result and the welding distance."""
    vertices = round32(soup.vertices)
    step = _WELD * 2.0 ** np.frexp(np.abs(vertices).max())[1]
    kept, renumbered = trimesh.grouping.unique_rows(np.rint(vertices / step).astype(np.int64), keep_order=True)
    triangles = renumbered[soup.triangles]
    triangles = triangles[trimesh.grouping.unique_rows(np.sort(triangles, axis=1), keep_order=True)[0]]
    return Soup(vertices[kept], triangles), step


def _cleaned(soup: Soup) -> Soup:
    """Weld the soup and drop the triangles that have no area, which may leave none."""
    (vertices, triangles), step = _welded(soup)
    lengths, heights = trimesh.triangles.extents(vertices[triangles] / step).T
    used, triangles = np.unique(triangles[heights > np.maximum(1, _SLIVER * lengths)], return_inverse=True)
    return Soup(vertices[used], triangles.reshape(-1, 3))


def mesh_colliders(nodes: Sequence[Node]) -> Iterator[ColliderSet]:
    """Yield a mesh collider for each node. A node with no area gets a thin box, as engines reject an empty mesh."""
    check_triangles(nodes)
    for node in nodes:
        soup = soup_of(node)
        vertices, triangles = _cleaned(soup)
        if len(triangles):
            verified.require(verify.is_clean_mesh(vertices, triangles), "mesh collider")
            mesh = MeshCollider(node=node.name, vertices=as_points(vertices), triangles=verified.triples(triangles))
            yield ColliderSet([mesh])
        else:
            fitter = ConvexFitter(soup, tolerance_for(soup, node.settings), node.settings)
            yield ColliderSet([box := replace(fitter.smallest("box"), node=node.name)], fitter.gap(box))


def open_edges(scene: Scene) -> str | None:
    """Describe the open edges of the nodes that can collide, for a message. Return None if all are closed."""
    nodes = [node for node in mesh_nodes(scene) if node.role.is_art or node.role.shape]
    found = [(node.name, middles) for node in nodes if len(middles := _open_edge_middles(soup_of(node)))]
    if not found:
        return None
    names, count = [name for name, _ in found], sum(len(middles) for _, middles in found)
    example = ", ".join(f"{value + 0.0:.4g}" for value in found[0][1][0])
    where = quote_names(names) if any(names) else "the mesh"
    return f"{count:,} edges of {where} have a face on one side only, such as the one at ({example})"


def _open_edge_middles(soup: Soup) -> Floats:
    """Return the (k, 3) midpoints of the open edges. Collinear triangles are kept, since they close T-junctions."""
    (vertices, triangles), _ = _welded(soup)
    triangles = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
    pairs = np.sort(trimesh.geometry.faces_to_edges(triangles), axis=1)
    alone = pairs[trimesh.grouping.group_rows(pairs, require_count=1)] if len(pairs) else pairs
    middles: Floats = vertices[alone].mean(axis=1)
    return middles
