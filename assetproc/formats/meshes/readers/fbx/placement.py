"""An FBX node's placement, from its nine properties, and FBX's ways of inheriting scale."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from assetproc.formats.meshes.animation import arcs
from assetproc.formats.meshes.animation.arcs import ONE, Arc
from assetproc.formats.meshes.animation.clips import Placement
from assetproc.formats.meshes.animation.curves import Curve, Values, constant, together
from assetproc.formats.meshes.animation.rig import World, fixed, placed
from assetproc.formats.meshes.graph import Node
from assetproc.formats.meshes.readers.fbx.binding import matrix
from assetproc.formats.meshes.readers.fbx.takes import own_value
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY

PROPERTIES = (
    "Lcl Translation",
    "Lcl Rotation",
    "Lcl Scaling",
    "PreRotation",
    "PostRotation",
    "RotationOffset",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
)
_IGNORE_PARENT_SCALE, _COMPONENTWISE_SCALE = 1, 2  # ufbx's ways of inheriting, besides the usual one
Stated = Mapping[str, Sequence[float]]


def rest_placement(node: Any, stated: Stated) -> Placement:
    return motion(node, stated, {})(np.zeros((2, 1)))


def motion(node: Any, stated: Stated, curves: Mapping[str, Sequence[Curve]]) -> Callable[[Floats], Placement]:
    """A property follows its three curves; else it is as stated; else it is the node's own."""
    still, changing = {}, {}
    for name in PROPERTIES:
        make = _arc_maker(name, node.rotation_order.name)
        if name not in curves:
            still[name] = make(constant(np.array(stated.get(name) or own_value(node, name))))
        elif all(len(curve.times) == 1 for curve in curves[name]):
            still[name] = make(together(curves[name], np.zeros((2, 1))))
        else:
            changing[name] = make, curves[name]
    return lambda intervals: _placement(
        still | {name: make(together(own, intervals)) for name, (make, own) in changing.items()}
    )


def _arc_maker(name: str, order: str) -> Callable[[Values], Arc]:
    if name.endswith("Rotation"):
        return partial(_euler_turn, order if name == "Lcl Rotation" else "XYZ")
    return arcs.diagonal if name == "Lcl Scaling" else arcs.vector


def _euler_turn(order: str, degrees: Values) -> Arc:
    turn = ONE
    for axis in map("XYZ".index, order if len(order) == 3 else ""):  # ufbx takes "SPHERIC" for no turn
        turn = arcs.axis_turn(axis, Values(degrees.ends[axis : axis + 1], degrees.sag[axis : axis + 1])) @ turn
    return turn


def _placement(of: Mapping[str, Arc]) -> Placement:
    """Autodesk's T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹."""
    rotation = of["PreRotation"] @ of["Lcl Rotation"] @ of["PostRotation"].transposed()
    scale = of["Lcl Scaling"]
    unturned = of["ScalingOffset"] + of["ScalingPivot"] - scale @ of["ScalingPivot"] - of["RotationPivot"]
    translation = of["Lcl Translation"] + of["RotationOffset"] + of["RotationPivot"] + rotation @ unturned
    return Placement(translation, rotation, scale)


def scale_ancestors(elements: Sequence[Any], nodes: Sequence[Node]) -> dict[int, int | None]:
    """See `Animation.scale_ancestors`. ufbx lists a parent before its children."""
    ancestors: dict[int, int | None] = {}
    for parent, node in enumerate(nodes):
        for child in node.children:
            if elements[child].inherit_mode == _COMPONENTWISE_SCALE:
                ancestors[child] = parent
            elif elements[child].inherit_mode == _IGNORE_PARENT_SCALE:
                ancestors[child] = ancestors.get(parent)
    return ancestors


def restated(elements: Sequence[Any], nodes: Sequence[Node], stated: Mapping[int, Stated]) -> list[Node]:
    """The nodes, with the transforms that these values give them and all below them."""
    ancestors = scale_ancestors(elements, nodes)
    worlds: dict[int, World] = {0: fixed(matrix(elements[0].node_to_world))}
    changed = set(stated)
    for parent, node in enumerate(nodes):
        for child in node.children:
            ancestor = ancestors.get(child)
            scale = None if child not in ancestors else ONE if ancestor is None else worlds[ancestor].scale
            worlds[child] = placed(worlds[parent], rest_placement(elements[child], stated.get(child, {})), scale)
            if parent in changed:
                changed.add(child)
    return [
        node._replace(transform=np.vstack([worlds[index].matrices(1)[:, :, 0, 0], IDENTITY[3]]))
        if index in changed
        else node
        for index, node in enumerate(nodes)
    ]
