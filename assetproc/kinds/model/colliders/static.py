"""Colliders for what never moves: for each node the simplest convex ones within the tolerance, else its triangles."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from assetproc.kinds.model.colliders.convex import Fitter
from assetproc.kinds.model.colliders.meshes import mesh_colliders
from assetproc.kinds.model.colliders.nodes import Fitted, Node, alike, soup_of, tolerance_for
from assetproc.kinds.model.instances import factors
from assetproc.settings.model import ModelSettings

_MAX_AUTO_TOLERANCE = 0.2  # so that a level in metres never swallows a step


def static_colliders(nodes: Sequence[Node], settings: ModelSettings) -> Iterator[Fitted]:
    """For each node, in order."""
    fitted: dict[int, Fitted] = {}
    for group in alike(nodes):
        fitted |= _convex(group, settings)
    meshes = mesh_colliders([node for node in nodes if node.number not in fitted], settings)
    return (fitted.get(node.number) or next(meshes) for node in nodes)


def _convex(nodes: list[Node], settings: ModelSettings) -> dict[int, Fitted]:
    """For nodes that are alike, or for none. Only the one whose tolerance is least for its size is searched on."""
    scales = np.array([factors(node.transform).scale for node in nodes])
    tolerances = np.array([tolerance_for(soup_of(node), settings, _MAX_AUTO_TOLERANCE) for node in nodes])
    first = int((tolerances / scales).astype(np.float32).argmin())
    fitter = Fitter(soup_of(nodes[first]), tolerances[first], settings)
    if not (fits := fitter.simplest(strict=True)):
        return {}
    gap = max(fit.gap for fit in fits)
    fitted = {}
    for node, scale in zip(nodes, scales, strict=True):
        colliders = [fit.collider for fit in fits]
        if node is not nodes[first]:
            colliders = [fitter.moved(fit, node.transform @ np.linalg.inv(nodes[first].transform)) for fit in fits]
        fitted[node.number] = Fitted([replace(each, node=node.name) for each in colliders], gap * scale / scales[first])
    return fitted
