"""Decide which art still needs colliders when an artist has made some, and warn about art that is left with none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.geometry.volumes.surface import sample_faces
from assetproc.geometry.volumes.topology import welded, wound_outward
from assetproc.kinds.model.colliders.nodes import Node, Soup, soup_of, tolerance_for
from assetproc.kinds.model.colliders.static import MAX_AUTO_TOLERANCE
from assetproc.kinds.model.mesh import placed_extents
from assetproc.kinds.wording import quote_names

_SAMPLES = 64


def art_to_fit(art: Sequence[Node], authored: Sequence[Node]) -> tuple[list[Node], list[Diagnostic]]:
    """Return the art that colliders should be fitted to, besides the authored ones, and any warnings."""
    warnings = list(_stray_prefix_warnings(art))
    art = _not_replaced(art, authored)
    # In Unreal a collider replaces one mesh. In Godot and in glTF's extensions, nothing else in the model collides.
    exclusive = [node for node in authored if node.role.convention != "Unreal"]
    if not exclusive:
        return art, warnings
    fitted = [node for node in art if node.has_collider_rule]
    uncovered = _far_from(authored, [node for node in art if not node.has_collider_rule])
    if not uncovered:
        return fitted, warnings
    names, hints = (quote_names([node.name for node in nodes]) for nodes in (uncovered, exclusive))
    if all(node.role.is_doubtful for node in exclusive):
        message = (
            f"Godot takes {hints} for a collider by its name, which may be an accident, so colliders were also fitted"
            f" to {names}; if it is art, rename it or set model.authored = false, and if not, end its name with -col"
        )
        return fitted + uncovered, [*warnings, warning(Code.BAD_COLLIDER, message)]
    message = (
        f"nothing collides with {names}, because the model has its own colliders ({hints}) and none is near; add some,"
        f' or set model.collider for those nodes in a [[rule]] with nodes = ["{uncovered[0].name}"] ("none" accepts it)'
    )
    return fitted, [*warnings, warning(Code.BAD_COLLIDER, message)]


def _stray_prefix_warnings(art: Sequence[Node]) -> Iterator[Diagnostic]:
    strays = [node for node in art if node.role.convention == "Unreal" and node.settings.uses_authored]
    if strays:
        yield warning(
            Code.BAD_COLLIDER,
            f"no mesh has the name that follows the prefix of {quote_names([node.name for node in strays])}, so that is"
            " taken as art; name a collider after its mesh, as in UCX_Crate_00, or set model.authored = false",
        )


def _not_replaced(art: Sequence[Node], authored: Sequence[Node]) -> list[Node]:
    """Drop the art that a collider names. If several nodes have that name, drop only those that it touches."""
    counts, by_name = Counter(node.name for node in art), defaultdict(list)
    for collider in authored:
        if collider.role.stands_for:
            by_name[collider.role.stands_for].append(_extent(collider))
    by_index, replaced = {node.scene_index: node for node in art}, {node.scene_index for node in authored}
    for named, extents in by_name.items():
        lows, highs = np.swapaxes(extents, 0, 1)
        for node in filter(None, map(by_index.get, named)):
            low, high = _extent(node)
            if counts[node.name] == 1 or ((lows <= high) & (low <= highs)).all(axis=1).any():
                replaced.add(node.scene_index)
    return [node for node in art if node.scene_index not in replaced]


def _far_from(authored: Sequence[Node], art: Sequence[Node]) -> list[Node]:
    """Return the art that no collider was made for, and of which most of the surface is far from every collider."""
    if not art:
        return []
    # An invisible collider belongs to the smallest art around its centre, as a trunk's collider belongs to its tree.
    lows, highs = np.array([_extent(node) for node in art]).swapaxes(0, 1)
    sizes, owners = np.linalg.norm(highs - lows, axis=1), set()
    for node in authored:
        if not node.role.is_art and node.role.convention != "Unreal" and not (node.stated and node.stated.is_trigger):
            center = _extent(node).mean(axis=0)
            if len(around := np.flatnonzero(((lows <= center) & (center <= highs)).all(axis=1))):
                owners.add(around[sizes[around].argmin()])
    others = [node for index, node in enumerate(art) if index not in owners]
    if not others:
        return []
    vertices, triangles = welded(*soup_of(*authored))
    finder = GapFinder(vertices, wound_outward(vertices - vertices[0], triangles), MAX_AUTO_TOLERANCE)
    return [node for node in others if _is_mostly_far(soup_of(node), node, finder)]


def _is_mostly_far(soup: Soup, node: Node, colliders: GapFinder) -> bool:
    points = sample_faces(soup.vertices[soup.triangles], _SAMPLES)[0]
    far = points[colliders.is_farther(points, max(tolerance_for(soup, node.settings), MAX_AUTO_TOLERANCE))]
    return bool(colliders.is_air(far).sum() > _SAMPLES / 2)


def _extent(node: Node) -> Floats:
    """Return (2, 3): the node's minimum and maximum corner in the model's space."""
    extents = placed_extents(node.meshes)
    return np.array([extents[:, 0].min(axis=0), extents[:, 1].max(axis=0)])
