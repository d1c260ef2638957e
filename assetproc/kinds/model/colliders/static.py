"""Fit colliders to scenery: each node gets the simplest convex ones that meet the tolerance, or else its triangles."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from assetproc.kinds.model.colliders.convex import ConvexFitter
from assetproc.kinds.model.colliders.meshes import mesh_colliders
from assetproc.kinds.model.colliders.nodes import ColliderSet, Node, instance_groups, soup_of, tolerance_for
from assetproc.kinds.model.mesh import factor_matrix
from assetproc.settings.model import ModelSettings

_MAX_AUTO_TOLERANCE = 0.2  # small enough that the colliders of a level in metres do not cover up a stair step


def static_colliders(nodes: Sequence[Node], settings: ModelSettings) -> Iterator[ColliderSet]:
    """Return the colliders of each node, in the nodes' order."""
    fitted: dict[int, ColliderSet] = {}
    for group in instance_groups(nodes):
        fitted |= _convex(group, settings)
    meshes = mesh_colliders([node for node in nodes if node.scene_index not in fitted], settings)
    return (fitted.get(node.scene_index) or next(meshes) for node in nodes)


def _convex(nodes: list[Node], settings: ModelSettings) -> dict[int, ColliderSet]:
    """Fit convex colliders to a group of instances, keyed by scene index. Return {} if they miss the tolerance."""
    scales = np.array([factor_matrix(node.transform).scale for node in nodes])
    tolerances = np.array([tolerance_for(soup_of(node), settings, _MAX_AUTO_TOLERANCE) for node in nodes])
    # Search only on the instance with the strictest tolerance for its size, and transform the result to the others.
    first = int((tolerances / scales).astype(np.float32).argmin())
    fitter = ConvexFitter(soup_of(nodes[first]), tolerances[first], settings)
    if not (fits := fitter.simplest(strict=True)):
        return {}
    gap = max(fit.gap for fit in fits)
    fitted = {}
    for node, scale in zip(nodes, scales, strict=True):
        colliders = [fit.collider for fit in fits]
        if node is not nodes[first]:
            colliders = [fitter.moved(fit, node.transform @ np.linalg.inv(nodes[first].transform)) for fit in fits]
        named = [replace(each, node=node.name) for each in colliders]
        fitted[node.scene_index] = ColliderSet(named, gap * scale / scales[first])
    return fitted
