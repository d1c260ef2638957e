"""What FBX's takes set: for each property of each element, a curve node in each layer that has one."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from assetproc.formats.meshes.readers.fbx.binding import owned

_LOCAL = ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")


class CurveNode(NamedTuple):
    values: Sequence[float]  # X, Y and Z, for where there is no curve
    curves: Sequence[Any]  # ufbx's, or None
    is_blended: bool  # with the layers below, which it otherwise replaces


Properties = dict[str, list[CurveNode]]
Take = dict[int, Properties]  # by element_id


def read_take(stack: Any, version: int) -> Take:
    take: Take = {}
    for index, layer in enumerate(map(owned, stack.layers)):
        nodes: dict[tuple[int, str], CurveNode] = {}
        for animated in layer.anim_props:
            element, name, value = owned(animated.element), animated.prop_name, owned(animated.anim_value)
            curves = [*map(owned, value.curves)]
            values = value.default_value if all(curves) or version < 7000 else _values(value, element, name)
            node = CurveNode(values, curves, index > 0 and layer.blended)
            nodes.setdefault((element.element_id, name), node)  # of two for one property, ufbx heeds the first
        for (element_id, name), node in nodes.items():
            take.setdefault(element_id, {}).setdefault(name, []).append(node)
    return take


def _values(curve_node: Any, element: Any, name: str) -> list[float]:
    """Where a curve node states no value, ufbx gives 0, but the element's own holds."""
    find = curve_node.props.find_prop
    found = [find("d|X") or find(f"d|{name}"), find("d|Y"), find("d|Z")]
    return [each.value_vec4[0] if each else own for each, own in zip(found, own_value(element, name), strict=True)]


def stated_values(takes: Iterator[Take], nodes: Sequence[Any]) -> dict[int, dict[str, Sequence[float]]]:
    """By node, each translation, rotation or scale that stands in a curve node with no curve, and is not its own.

    Autodesk's SDK uses these, and so XNA does. Where the takes disagree, each holds a pose and the node's own is rest.
    """
    first = next(takes, {})
    found = [
        (index, node.element_id, name, layers[0].values)
        for index, node in enumerate(nodes)
        for name, layers in first.get(node.element_id, {}).items()
        if name in _LOCAL and _holds(layers, layers[0].values) and not _is_same(layers[0].values, own_value(node, name))
    ]
    others = list(takes) if found else []  # nearly always, they need not be read
    stated: dict[int, dict[str, Sequence[float]]] = {}
    for index, element, name, values in found:
        if index and all(_holds(take.get(element, {}).get(name, ()), values) for take in others):
            stated.setdefault(index, {})[name] = values
    return stated


def _holds(layers: Sequence[CurveNode], values: Sequence[float]) -> bool:
    return all(not any(each.curves) and not each.is_blended and _is_same(each.values, values) for each in layers)


def own_value(element: Any, name: str) -> Sequence[float]:
    found = element.props.find_prop(name)
    return [float(name.endswith("Scaling"))] * 3 if found is None else found.value_vec4[:3]


def _is_same(first: Sequence[float], second: Sequence[float]) -> bool:
    """A curve node holds 32 bits, and exporters work its value out anew."""
    return math.dist(first, second) <= 1e-4 * max(math.hypot(*second), 1)


def has_lost_target(stack: Any) -> bool:
    """Whether the take has keys for an element that is not in the file."""
    for layer in map(owned, stack.layers):
        linked = {owned(animated.anim_value).element_id for animated in layer.anim_props}
        unlinked = (value for value in map(owned, layer.anim_values) if value.element_id not in linked)
        if any(curve and len(curve.keyframes) for value in unlinked for curve in map(owned, value.curves)):
            return True
    return False
