"""The colliders that an artist modelled, and what is wrong with them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.engines.node_names import role_of
from assetproc.geometry.volumes.cloud import extremes, spread_directions
from assetproc.geometry.volumes.parts import matches_its_hull
from assetproc.geometry.volumes.polytope import hull_vertices
from assetproc.geometry.volumes.topology import connected_triangles, welded, wound_outward
from assetproc.kinds.model.colliders.convex import Convex, Fitter
from assetproc.kinds.model.colliders.nodes import Node, Soup, listed, soup_of
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import HullCollider

_MAX_ERROR = 0.01  # of a mesh's diagonal: how deep its hollows may be, or how far its hull may stand off, unremarked
_MOST_HULL_VERTICES = 4096  # that the setting takes
_DIRECTIONS = spread_directions(400)


class Authored(NamedTuple):
    """The convex colliders that a node's name asks for."""

    name: str
    colliders: list[Convex]
    is_concave: bool  # and its engine needs it convex
    vertices_needed: int  # by a hull that `max_hull_vertices` has made plainly larger, or else 0


def authored_convex(node: Node, settings: ModelSettings) -> Authored:
    kind, soup = node.role.shape, soup_of(node)
    assert kind is not None and kind != "mesh"
    is_convex, pieces = True, [soup]
    if node.role.engine == "Unreal" and not _is_convex(soup, settings):
        pieces = _connected_pieces(soup)  # Unreal takes several convex pieces in one mesh, if they do not touch
        is_convex = len(pieces) > 1 and all(_is_convex(piece, settings) for piece in pieces)
    colliders = [Fitter(piece, _MAX_ERROR * piece.diagonal, settings).one(kind) for piece in pieces]
    needed = 0 if node.role.is_art else max(map(_vertices_needed, pieces, colliders))
    return Authored(node.name, colliders, not is_convex, needed if needed > settings.max_hull_vertices else 0)


def convex_warnings(nodes: Sequence[Authored]) -> Iterator[Diagnostic]:
    if names := [node.name for node in nodes if node.is_concave]:
        yield warning(
            Code.BAD_COLLIDER,
            f"the mesh of {listed(names)} is not convex, so its collider fills its hollows; split it into convex"
            " meshes",
        )
    if names := [node.name for node in nodes if node.vertices_needed]:
        needed = min(max(node.vertices_needed for node in nodes), _MOST_HULL_VERTICES)
        yield warning(
            Code.BAD_COLLIDER,
            f"the hull of {listed(names)} has too many vertices, so its collider is larger than it was modelled;"
            f" simplify it, or set model.max_hull_vertices = {needed}",
        )


def empty_node_warnings(scene: Scene, nodes: Sequence[Node]) -> Iterator[Diagnostic]:
    """Godot makes a shape of an empty only by how Blender drew it, which glTF and FBX do not record."""
    # An OBJ's object is such a node, above its groups, so one with a collider below it has had its way.
    served: set[int | None] = {node.number for node in nodes if node.role.shape}
    for index in reversed(range(len(scene.nodes))):
        if index in served:
            served.add(scene.nodes[index].parent)
    empty = ((index, node.name) for index, node in enumerate(scene.nodes) if node.is_chosen and index not in served)
    if names := [name for index, name in empty if role_of([name]).shape and role_of(scene.path(index)).shape]:
        yield warning(
            Code.BAD_COLLIDER,
            f"no collider is made of {listed(names)}: the name asks for one, but the node has no triangles; give it"
            " a mesh, or name the meshes below it so",
        )


def _vertices_needed(soup: Soup, collider: Convex) -> int:
    """How many vertices the mesh's own hull has, if the collider is a hull that stands well off that; else 0."""
    if not isinstance(collider, HullCollider):
        return 0
    excess = extremes([np.array(collider.vertices)], _DIRECTIONS) - extremes([soup.vertices], _DIRECTIONS)
    is_larger = (excess * _DIRECTIONS).sum(axis=1).max() > _MAX_ERROR * soup.diagonal
    return len(hull_vertices(soup.vertices)) if is_larger else 0


def _is_convex(soup: Soup, settings: ModelSettings) -> bool:
    vertices, triangles = welded(soup.vertices - soup.vertices[0], soup.triangles)
    # Each triangle once: the inside of a two-sided mesh would count as air.
    triangles = wound_outward(vertices, triangles[np.unique(np.sort(triangles), return_index=True, axis=0)[1]])
    if matches_its_hull(vertices, triangles):
        return True
    limit = _MAX_ERROR * soup.diagonal
    fitter = Fitter(Soup(vertices, triangles), limit, replace(settings, max_hull_vertices=_MOST_HULL_VERTICES))
    return not limit or fitter.gap(fitter.one("hull"), limit) <= limit


def _connected_pieces(soup: Soup) -> list[Soup]:
    vertices, triangles = welded(*soup)
    pieces = []
    for group in connected_triangles(triangles):
        used, renumbered = np.unique(triangles[group], return_inverse=True)
        pieces.append(Soup(vertices[used], renumbered.reshape(-1, 3)))
    return pieces
