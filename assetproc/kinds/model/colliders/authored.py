"""Convert the collision shapes that an artist made into colliders, and warn about their problems."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.engines.node_names import asks_for_collider, is_not_imported
from assetproc.geometry.arrays import as_points, shortest
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes.cloud import spread_directions, support_points
from assetproc.geometry.volumes.parts import matches_its_hull
from assetproc.geometry.volumes.polytope import hull_vertices
from assetproc.geometry.volumes.topology import connected_triangles, welded, wound_outward
from assetproc.kinds.model.colliders.convex import ColliderSet, Convex, ConvexFitter, with_radius
from assetproc.kinds.model.colliders.dynamic import dynamic_colliders
from assetproc.kinds.model.colliders.meshes import mesh_colliders
from assetproc.kinds.model.colliders.nodes import Node, Soup, soup_of, tolerance_for
from assetproc.kinds.model.mesh import factor_matrix
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.wording import quote_names
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import CapsuleCollider, HullCollider, SphereCollider

_MAX_ERROR = 0.01  # warn of hollows or hull growth beyond this fraction of a mesh's diagonal
_HULL_VERTEX_LIMIT = 4096  # the highest value that model.max_hull_vertices accepts
_DIRECTIONS = spread_directions(400)


class _Authored(NamedTuple):
    """The convex colliders that a node's name asks for."""

    name: str
    colliders: list[Convex]
    is_concave: bool  # true only if the engine that the node is named for requires a convex mesh
    vertices_needed: int  # the exact hull's vertex count if model.max_hull_vertices made the hull too large, else 0


def authored_colliders(nodes: Sequence[Node]) -> tuple[list[ColliderSet], list[Diagnostic]]:
    """Return the colliders of each node, and the warnings about them all."""
    meshes = mesh_colliders([node for node in nodes if node.role.shape == "mesh" and not _must_be_convex(node)])
    found, convex = [], []
    for node in nodes:
        if node.role.shape != "mesh":
            convex.append(_convex(node, node.settings))
            fitted = ColliderSet(convex[-1].colliders)
        elif _must_be_convex(node):
            soup = soup_of(node)
            fitted = dynamic_colliders(soup, tolerance_for(soup, node.settings), node.settings, f"node {node.name!r}")
        else:
            fitted = next(meshes)
        named = [replace(each, node=node.name, authored=True) for each in fitted.colliders]
        found.append(fitted._replace(colliders=named))
    return found, list(_convex_warnings(convex))


def _must_be_convex(node: Node) -> bool:
    """Return whether the node cannot have a mesh collider.

    Engines handle moving mesh colliders badly or not at all, and a mesh sensor misses what is inside it.
    """
    return node.settings.collider == "dynamic" or bool(node.settings.sensor and not node.has_collider_rule)


def _convex(node: Node, settings: ModelSettings) -> _Authored:
    kind, soup = node.role.shape, soup_of(node)
    assert kind is not None and kind != "mesh"
    if node.stated and node.stated.ends is not None and kind == node.stated.kind:
        factors = factor_matrix(node.transform)
        if np.allclose(factors.stretch, np.eye(3), atol=1e-4):
            a, b = as_points(transformed(node.stated.ends, node.transform))
            (radius,) = shortest(node.stated.radius * factors.scale)
            if kind == "sphere":
                return _Authored(node.name, [with_radius(SphereCollider(None, center=a, radius=radius))], False, 0)
            return _Authored(node.name, [with_radius(CapsuleCollider(None, a=a, b=b, radius=radius))], False, 0)
        kind = "hull"  # stretching made it oval
    is_convex, pieces = True, [soup]
    if node.role.convention == "Unreal" and not _is_convex(soup, settings):
        pieces = _connected_pieces(soup)  # Unreal allows several separate convex pieces in one mesh
        is_convex = len(pieces) > 1 and all(_is_convex(piece, settings) for piece in pieces)
    colliders = [ConvexFitter(piece, _MAX_ERROR * piece.diagonal, settings).smallest(kind) for piece in pieces]
    needed = 0 if node.role.is_art or node.stated else max(map(_vertices_needed, pieces, colliders))
    return _Authored(node.name, colliders, not is_convex, needed if needed > settings.max_hull_vertices else 0)


def _convex_warnings(nodes: Sequence[_Authored]) -> Iterator[Diagnostic]:
    if names := [node.name for node in nodes if node.is_concave]:
        yield warning(
            Code.BAD_COLLIDER,
            f"the mesh of {quote_names(names)} is not convex, so its collider fills its hollows; split it into convex"
            " meshes",
        )
    if names := [node.name for node in nodes if node.vertices_needed]:
        needed = min(max(node.vertices_needed for node in nodes), _HULL_VERTEX_LIMIT)
        yield warning(
            Code.BAD_COLLIDER,
            f"the hull of {quote_names(names)} has too many vertices, so its collider is larger than it was modelled;"
            f" simplify it, or set model.max_hull_vertices = {needed}",
        )


def empty_node_warnings(scene: Scene, nodes: Sequence[Node]) -> Iterator[Diagnostic]:
    """Warn about collision nodes that have no mesh.

    Godot shapes such a node from how Blender displayed it, but glTF and FBX files do not store that.
    """
    # Do not warn if a descendant has a collider: an OBJ object is an empty node, with its groups as children.
    has_collider: set[int | None] = {node.scene_index for node in nodes if node.role.shape or node.role.is_doubtful}
    for index in reversed(range(len(scene.nodes))):
        if index in has_collider:
            has_collider.add(scene.nodes[index].parent)
    empty = (index for index, node in enumerate(scene.nodes) if node.is_chosen and index not in has_collider)
    hinted = (index for index in empty if asks_for_collider(scene.nodes[index].name))
    if names := [scene.nodes[index].name for index in hinted if not is_not_imported(scene.path(index))]:
        yield warning(
            Code.BAD_COLLIDER,
            f"no collider is made of {quote_names(names)}: the name asks for one, but the node has no triangles;"
            " give it a mesh, or name the meshes below it so",
        )


def _vertices_needed(soup: Soup, collider: Convex) -> int:
    """Return the exact hull's vertex count if the collider is a hull that is noticeably larger, and otherwise 0."""
    if not isinstance(collider, HullCollider):
        return 0
    excess = support_points([np.array(collider.vertices)], _DIRECTIONS) - support_points([soup.vertices], _DIRECTIONS)
    is_larger = (excess * _DIRECTIONS).sum(axis=1).max() > _MAX_ERROR * soup.diagonal
    return len(hull_vertices(soup.vertices)) if is_larger else 0


def _is_convex(soup: Soup, settings: ModelSettings) -> bool:
    vertices, triangles = welded(soup.vertices - soup.vertices[0], soup.triangles)
    # Drop duplicate triangles, or the inside of a two-sided mesh would count as air.
    triangles = wound_outward(vertices, triangles[np.unique(np.sort(triangles), return_index=True, axis=0)[1]])
    if matches_its_hull(vertices, triangles):
        return True
    limit = _MAX_ERROR * soup.diagonal
    fitter = ConvexFitter(Soup(vertices, triangles), limit, replace(settings, max_hull_vertices=_HULL_VERTEX_LIMIT))
    return not limit or fitter.gap(fitter.smallest("hull"), limit).distance <= limit


def _connected_pieces(soup: Soup) -> list[Soup]:
    vertices, triangles = welded(*soup)
    pieces = []
    for group in connected_triangles(triangles):
        used, renumbered = np.unique(triangles[group], return_inverse=True)
        pieces.append(Soup(vertices[used], renumbered.reshape(-1, 3)))
    return pieces
