"""Fit colliders once for all the nodes that draw the same mesh, and transform the result to each of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from msgspec.structs import replace

from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes.gaps import Gap
from assetproc.kinds.model.colliders.convex import ColliderSet, ConvexFitter
from assetproc.kinds.model.colliders.nodes import Node, Soup, soup_of, tolerance_for
from assetproc.kinds.model.mesh import factor_matrix, mesh_key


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


def shared_fit(
    group: Sequence[Node], fit: Callable[[Soup, float], ColliderSet], max_auto_tolerance: float = np.inf
) -> dict[int, ColliderSet]:
    """Return the colliders of a group's nodes by scene index, or {} if `fit` finds none.

    `fit` takes a soup and its tolerance. It is called for the node that has the strictest tolerance for its size.
    """
    settings = group[0].settings
    scales = np.array([factor_matrix(node.transform).scale for node in group])
    tolerances = np.array([tolerance_for(soup_of(node), settings, max_auto_tolerance) for node in group])
    first = int((tolerances / scales).astype(np.float32).argmin())
    soup = soup_of(group[first])
    found = fit(soup, tolerances[first])
    fitter, fitted = ConvexFitter(soup, tolerances[first], settings), {}
    for node, scale in zip(group, scales, strict=True) if found.colliders else ():
        own = found
        if node is not group[first]:
            matrix = node.transform @ np.linalg.inv(group[first].transform)
            at = transformed(np.reshape(found.gap.at, (-1, 3)), matrix).ravel().tolist()
            gap = Gap(found.gap.distance * scale / scales[first], tuple(at))
            own = ColliderSet([fitter.moved(each, matrix) for each in found.fits], gap)
        fitted[node.scene_index] = own._replace(colliders=[replace(each, node=node.name) for each in own.colliders])
    return fitted
