"""Computes an FBX node's transform from its nine transform properties, and handles FBX's modes of scale inheritance."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from assetproc.formats.meshes.animation import motions
from assetproc.formats.meshes.animation.clips import LocalTransform
from assetproc.formats.meshes.animation.curves import Curve, Values, constant, evaluate_together
from assetproc.formats.meshes.animation.motions import ONE, Motion
from assetproc.formats.meshes.animation.rig import World, child_world, constant_world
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
_IGNORE_PARENT_SCALE, _COMPONENTWISE_SCALE = 1, 2  # ufbx's inherit modes; 0 is ordinary inheritance
Overrides = Mapping[str, Sequence[float]]  # one node's entry in `takes.rest_overrides`: X, Y and Z by property name


def rest_transform(node: Any, overrides: Overrides) -> LocalTransform:
    return transform_function(node, overrides, {})(np.zeros((2, 1)))


def transform_function(
    node: Any, overrides: Overrides, curves: Mapping[str, Sequence[Curve]]
) -> Callable[[Floats], LocalTransform]:
    """Return a function that evaluates the node's transform over (2, n) intervals of time.

    Each property comes from its X, Y and Z `curves` if it has any, or else from `overrides`, or else from the node.
    """
    constants, changing = {}, {}
    for name in PROPERTIES:
        convert = _converter(name, node.rotation_order.name)
        if name not in curves:
            constants[name] = convert(constant(np.array(overrides.get(name) or own_value(node, name))))
        elif all(len(curve.times) == 1 for curve in curves[name]):
            constants[name] = convert(evaluate_together(curves[name], np.zeros((2, 1))))
        else:
            changing[name] = convert, curves[name]
    return lambda intervals: _combine(
        constants | {name: convert(evaluate_together(axes, intervals)) for name, (convert, axes) in changing.items()}
    )


def _converter(name: str, order: str) -> Callable[[Values], Motion]:
    """Return the function that converts the named property's X, Y and Z into a vector or a matrix."""
    if name.endswith("Rotation"):
        return partial(_euler_rotation, order if name == "Lcl Rotation" else "XYZ")
    return motions.diagonal if name == "Lcl Scaling" else motions.vector


def _euler_rotation(order: str, degrees: Values) -> Motion:
    rotation = ONE
    for axis in map("XYZ".index, order if len(order) == 3 else ""):  # ufbx treats the order "SPHERIC" as no rotation
        angle = Values(degrees.ends[axis : axis + 1], degrees.sag[axis : axis + 1])
        rotation = motions.axis_rotation(axis, angle) @ rotation
    return rotation


def _combine(parts: Mapping[str, Motion]) -> LocalTransform:
    """Combine the properties by Autodesk's formula: T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹."""
    rotation = parts["PreRotation"] @ parts["Lcl Rotation"] @ parts["PostRotation"].transposed()
    scale = parts["Lcl Scaling"]
    unrotated = parts["ScalingOffset"] + parts["ScalingPivot"] - scale @ parts["ScalingPivot"] - parts["RotationPivot"]
    translation = parts["Lcl Translation"] + parts["RotationOffset"] + parts["RotationPivot"] + rotation @ unrotated
    return LocalTransform(translation, rotation, scale)


def scale_ancestors(elements: Sequence[Any], nodes: Sequence[Node]) -> dict[int, int | None]:
    """Compute `Animation.scale_ancestors`. This relies on ufbx listing each parent before its children."""
    ancestors: dict[int, int | None] = {}
    for parent, node in enumerate(nodes):
        for child in node.children:
            if elements[child].inherit_mode == _COMPONENTWISE_SCALE:
                ancestors[child] = parent
            elif elements[child].inherit_mode == _IGNORE_PARENT_SCALE:
                ancestors[child] = ancestors.get(parent)
    return ancestors


def apply_overrides(elements: Sequence[Any], nodes: Sequence[Node], overrides: Mapping[int, Overrides]) -> list[Node]:
    """Return the nodes with new transforms for every node that has overrides, and for all its descendants."""
    ancestors = scale_ancestors(elements, nodes)
    worlds: dict[int, World] = {0: constant_world(matrix(elements[0].node_to_world))}
    changed = set(overrides)
    for parent, node in enumerate(nodes):
        for child in node.children:
            ancestor = ancestors.get(child)
            scale = None if child not in ancestors else ONE if ancestor is None else worlds[ancestor].scale
            local = rest_transform(elements[child], overrides.get(child, {}))
            worlds[child] = child_world(worlds[parent], local, scale)
            if parent in changed:
                changed.add(child)
    return [
        node._replace(transform=np.vstack([worlds[index].matrices(1)[:, :, 0, 0], IDENTITY[3]]))
        if index in changed
        else node
        for index, node in enumerate(nodes)
    ]
