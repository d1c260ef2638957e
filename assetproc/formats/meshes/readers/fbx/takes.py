"""Indexes the properties that each FBX take (animation) sets.

A take is a stack of layers. In each layer, a "curve node" drives one property of one element, with a curve or a
constant value for each of X, Y and Z.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from assetproc.formats.meshes.readers.fbx.binding import owned

_LOCAL = ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")


class CurveNode(NamedTuple):
    values: Sequence[float]  # X, Y and Z, each used if that axis has no curve
    curves: Sequence[Any]  # a ufbx curve or None for each axis
    is_blended: bool  # whether it blends with the layers below, instead of replacing them


Properties = dict[str, list[CurveNode]]  # Each key is a property's name, and each list starts with the bottom layer.
Take = dict[int, Properties]  # Each key is an element_id.


def read_take(stack: Any, version: int) -> Take:
    take: Take = {}
    for index, layer in enumerate(map(owned, stack.layers)):
        nodes: dict[tuple[int, str], CurveNode] = {}
        for animated in layer.anim_props:
            element, name, value = owned(animated.element), animated.prop_name, owned(animated.anim_value)
            curves = [*map(owned, value.curves)]
            values = value.default_value if all(curves) or version < 7000 else _values(value, element, name)
            node = CurveNode(values, curves, index > 0 and layer.blended)
            nodes.setdefault((element.element_id, name), node)  # if a property has two, ufbx uses the first
        for (element_id, name), node in nodes.items():
            take.setdefault(element_id, {}).setdefault(name, []).append(node)
    return take


def _values(curve_node: Any, element: Any, name: str) -> list[float]:
    """Return a curve node's X, Y and Z. ufbx reports a missing value as 0, but the element's own value applies."""
    find = curve_node.props.find_prop
    found = [find("d|X") or find(f"d|{name}"), find("d|Y"), find("d|Z")]
    return [each.value_vec4[0] if each else own for each, own in zip(found, own_value(element, name), strict=True)]


def rest_overrides(takes: Iterator[Take], nodes: Sequence[Any]) -> dict[int, dict[str, Sequence[float]]]:
    """Find the curve nodes that change a node's rest pose. Return their values by node index and property name.

    A curve node with no curves can hold a translation, rotation or scale that differs from the node's own. Autodesk's
    SDK uses that value, and therefore so does XNA. If the takes disagree about it, each take is a separate pose, and
    the node's own value stays the rest pose.
    """
    first = next(takes, {})
    candidates = [
        (index, node.element_id, name, layers[0].values)
        for index, node in enumerate(nodes)
        for name, layers in first.get(node.element_id, {}).items()
        if name in _LOCAL
        and _is_constant_at(layers, layers[0].values)
        and not _is_same(layers[0].values, own_value(node, name))
    ]
    others = list(takes) if candidates else []  # most files have no candidates, so the other takes need not be read
    overrides: dict[int, dict[str, Sequence[float]]] = {}
    for index, element, name, values in candidates:
        if index and all(_is_constant_at(take.get(element, {}).get(name, ()), values) for take in others):
            overrides.setdefault(index, {})[name] = values
    return overrides


def _is_constant_at(layers: Sequence[CurveNode], values: Sequence[float]) -> bool:
    """Return whether every layer sets the property to these values, with no curves or blending."""
    return all(not any(each.curves) and not each.is_blended and _is_same(each.values, values) for each in layers)


def own_value(element: Any, name: str) -> Sequence[float]:
    """Return the X, Y and Z that the element itself has for a property, or FBX's default if it has none."""
    found = element.props.find_prop(name)
    return [float(name.endswith("Scaling"))] * 3 if found is None else found.value_vec4[:3]


def _is_same(first: Sequence[float], second: Sequence[float]) -> bool:
    """Compare with a tolerance, because curve nodes hold 32-bit values that exporters compute separately."""
    return math.dist(first, second) <= 1e-4 * max(math.hypot(*second), 1)


def has_missing_target(stack: Any) -> bool:
    """Return whether the take has keys for an element that is not in the file."""
    for layer in map(owned, stack.layers):
        linked = {owned(animated.anim_value).element_id for animated in layer.anim_props}
        unlinked = (value for value in map(owned, layer.anim_values) if value.element_id not in linked)
        if any(curve and len(curve.keyframes) for value in unlinked for curve in map(owned, value.curves)):
            return True
    return False
