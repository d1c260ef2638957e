"""The warning for a model whose volume `parts` fills a room. A level's always do, and look well from outside."""

from collections import defaultdict

import numpy as np

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes.rooms import room_shares
from assetproc.kinds.model.colliders.nodes import MAX_TRIANGLES, alike, listed, nodes_of, soup_of
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Model

_CLEARANCE = 0.01  # of a node's diagonal: air nearer to its mesh than this is no room
# Shares of the volume of a node's parts. A room without a roof may be only a recess, such as the top of a barrel.
_MAX_CLOSED_ROOM = 0.015
_MAX_ANY_ROOM = 0.1


def filled_room_warnings(model: Model, scene: Scene, settings: ModelSettings) -> list[Diagnostic]:
    """Nothing, unless the model's geometries have parts."""
    parts: dict[int, list[Floats]] = defaultdict(list)
    for geometry, mesh in zip(model.geometries, scene.meshes, strict=True):
        parts[mesh.node] += [np.array(part.vertices) for part in geometry.parts or ()]
    nodes = [node for node in nodes_of(scene.meshes) if parts[node.number] and node.triangles <= MAX_TRIANGLES]
    names, shares = [], []
    for group in alike(nodes):
        soup = soup_of(group[0])
        clearance = _CLEARANCE * soup.diagonal if settings.tolerance == "auto" else settings.tolerance
        closed, share = room_shares(*soup, parts[group[0].number], clearance)
        if closed > _MAX_CLOSED_ROOM or share > _MAX_ANY_ROOM:
            names += [node.name for node in group]
            shares.append(share)
    if not names:
        return []
    message = (
        f"the parts of {listed(names)} fill a room, about {max(shares):.0%} of their volume; for a level set"
        ' model.collider = "static", and otherwise raise model.max_parts or see that the faces point outward'
    )
    return [warning(Code.LOOSE_FIT, message)]
