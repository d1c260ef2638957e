"""Converts FBX's takes into clips. A take is one animation, which ufbx calls an animation stack.

Where a property simply follows its keys, its curves are converted exactly. Blended layers, extrapolation and properties
that are linked to others can be evaluated only by ufbx, so those are sampled instead (see sampling.py).
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from assetproc.formats.meshes.animation import motions
from assetproc.formats.meshes.animation.clips import (
    NO_KEYS,
    Animation,
    Clip,
    LocalTransform,
    Work,
    bad_clip,
    check_finite,
    key_times,
)
from assetproc.formats.meshes.animation.curves import Curve, Values, evaluate_together
from assetproc.formats.meshes.globs import is_chosen
from assetproc.formats.meshes.graph import Node
from assetproc.formats.meshes.readers.fbx import transforms
from assetproc.formats.meshes.readers.fbx.binding import matrix
from assetproc.formats.meshes.readers.fbx.curves import is_extrapolated, read_curve, repeated_key_times
from assetproc.formats.meshes.readers.fbx.sampling import SAMPLE_RATE, sample_curve
from assetproc.formats.meshes.readers.fbx.takes import Properties, Take, has_missing_target, own_value
from assetproc.formats.meshes.readers.fbx.transforms import PROPERTIES, Overrides
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import composed
from assetproc.settings.model import ModelSettings

_CONNECTED = 0x8000  # ufbx's flag on a property that takes its value from another
_GEOMETRIC = ("GeometricTranslation", "GeometricRotation", "GeometricScaling")
_PART_BY_PROPERTY = {"Lcl Translation": "translation", "Lcl Rotation": "rotation", "Lcl Scaling": "scale"}
_MISSING_TARGET = "has keys for something that the file lacks, which are passed over"


def read_animation(
    takes: Mapping[Any, Take],
    elements: Sequence[Any],
    nodes: Sequence[Node],
    channels: Mapping[int, Sequence[Any]],
    overrides: Mapping[int, Overrides],
    settings: ModelSettings,
) -> Animation | None:
    """Read the takes that model.clips chooses. Return None if no clip of this file or another can move the nodes.

    `takes` maps each ufbx stack to its Take, and `elements` holds the ufbx object for each of `nodes`. `channels` holds
    the ufbx blend channels and `overrides` holds the result of `rest_overrides`, both by node index.
    """
    has_keys = any(_key_count(properties) for take in takes.values() for properties in take.values())
    if not has_keys and not any(map(has_missing_target, takes)):
        takes = {}  # exporters write an empty take even for a model that never moves
    if not takes and not settings.clips_from:
        return None
    chosen = {stack: take for stack, take in takes.items() if is_chosen(stack.name, settings.clips)}
    work = Work()
    work.spend(sum(_key_count(properties) for take in chosen.values() for properties in take.values()))
    linked = {element.element_id for element in elements if _is_linked(element, PROPERTIES)}
    linked |= {each.element_id for group in channels.values() for each in group if _is_linked(each, ["DeformPercent"])}
    clips = []
    for stack, take in chosen.items():
        reader = _TakeReader(stack, take, linked, work.spend)
        node_motions = {
            index: reader.node_motion(element, overrides.get(index, {}))
            for index, element in enumerate(elements)
            if index and reader.affects(element)
        }
        weights = {
            index: partial(evaluate_together, [reader.blend_curve(channel) for channel in group])
            for index, group in channels.items()
            if any(map(reader.affects, group))
        }
        clips.append(
            reader.clip(node_motions, {index: reader.parts(elements[index]) for index in node_motions}, weights)
        )
    # Compute the rest pose now, because ufbx's scene is freed before any clip is measured.
    rest = [transforms.rest_transform(element, overrides.get(index, {})) for index, element in enumerate(elements)]
    names, root = [stack.name for stack in takes], matrix(elements[0].node_to_world)
    return Animation(names, clips, rest.__getitem__, root, transforms.scale_ancestors(elements, nodes))


def _curves(properties: Properties) -> list[Any]:
    """Return the properties' ufbx curves that have at least one key."""
    every = (curve for layers in properties.values() for layer in layers for curve in layer.curves)
    return [curve for curve in every if curve and len(curve.keyframes)]


def _key_count(properties: Properties) -> int:
    return max((len(curve.keyframes) for curve in _curves(properties)), default=0)


def _is_linked(element: Any, names: Sequence[str]) -> bool:
    """Return whether any of the named properties takes its value from another property."""
    return any((found := element.props.find_prop(name)) and found.flags & _CONNECTED for name in names)


class _TakeReader:
    """Converts one take. `linked` holds the IDs of elements with linked properties, and `spend` is `Work.spend`."""

    def __init__(self, stack: Any, take: Take, linked: set[int], spend: Callable[[int], None]) -> None:
        self._stack, self._take, self._linked, self._spend = stack, take, linked, spend
        self._curves_read: list[Curve] = []
        self._is_sampled = False
        self._keyed_curves = [curve for properties in take.values() for curve in _curves(properties)]
        self._start, self._end = stack.time_begin, stack.time_end
        if self._end <= self._start:  # the take states no duration, so use the range of its keys
            self._start = min((curve.min_time for curve in self._keyed_curves), default=0)
            self._end = max([self._start, *(curve.max_time for curve in self._keyed_curves)])

    def affects(self, element: Any) -> bool:
        """Return whether the take can change a node or a blend channel."""
        return element.element_id in self._take or element.element_id in self._linked

    def parts(self, node: Any) -> set[str]:
        """Return the fields of the node's LocalTransform that the take sets."""
        names = self._take.get(node.element_id, {}).keys() & PROPERTIES
        has_pivots = any(any(own_value(node, name)) for name in ("RotationPivot", "ScalingPivot", "ScalingOffset"))
        if has_pivots or names - _PART_BY_PROPERTY.keys() or node.element_id in self._linked:
            return set(LocalTransform._fields)  # one property then affects several fields
        return {_PART_BY_PROPERTY[name] for name in names}

    def clip(
        self,
        node_motions: dict[int, Callable[[Floats], LocalTransform]],
        parts: Mapping[int, set[str]],
        weights: Mapping[int, Callable[[Floats], Values]],
    ) -> Clip:
        """Build the Clip from the results of `node_motion`, `parts` and `blend_curve`, each by node index."""
        times = key_times(self._start, self._end, self._curves_read)
        warning = _MISSING_TARGET if has_missing_target(self._stack) else None if self._keyed_curves else NO_KEYS
        name, seconds = self._stack.name, self._end - self._start

        def placements(intervals: Floats) -> dict[int, LocalTransform]:
            return {index: evaluate(intervals) for index, evaluate in node_motions.items()}

        return Clip(name, seconds, times, parts, placements, weights, self._is_sampled, warning)

    def node_motion(self, node: Any, overrides: Overrides) -> Callable[[Floats], LocalTransform]:
        """Return a function that evaluates the node's transform over (2, n) intervals of time."""
        self._refuse_geometric(node)
        exact = self._exact_curves(node, PROPERTIES)
        if exact is not None and "RotationOrder" not in self._take[node.element_id]:
            return transforms.transform_function(node, overrides, exact)

        def evaluate(times: Floats) -> Floats:
            found = (node.evaluate_transform(self._stack.anim, time) for time in times.tolist())
            rows = np.array([(*offset, *rotation, *scale) for offset, rotation, scale in found])
            # A rotation is sampled as a matrix, because a quaternion may flip its sign between samples.
            rotations = composed(rows[:, :3], rows[:, 3:7], np.ones((len(rows), 3)))[:, :3, :3]
            return np.hstack([rows[:, :3], rotations.reshape(-1, 9), rows[:, 7:]]).T

        return partial(_sampled_transform, self._sampled(node, evaluate, _transform_magnitudes))

    def blend_curve(self, channel: Any) -> Curve:
        """Return the curve of a blend channel's weight, converted from a percentage to a fraction."""
        exact = self._exact_curves(channel, ["DeformPercent"])
        if exact is None:
            weight_at = partial(channel.evaluate_blend_weight, self._stack.anim)
            return self._sampled(
                channel, lambda times: np.array([[*map(weight_at, times.tolist())]]), lambda _: np.ones(1)
            )
        if not exact:
            return Curve(np.zeros(1), np.array([[channel.weight]]))
        percent = exact["DeformPercent"][0]
        handles = None if percent.handles is None else percent.handles / 100
        return percent._replace(values=percent.values / 100, handles=handles)

    def _refuse_geometric(self, node: Any) -> None:
        """Raise an error if the take changes the node's geometric transform, which is not supported."""
        read = partial(read_curve, self._stack.name, node.name)
        for name in _GEOMETRIC:
            for layer in self._take.get(node.element_id, {}).get(name, ()):
                axes = zip(map(read, layer.curves, layer.values), own_value(node, name), strict=True)
                if not all(np.allclose(curve.values, default) for curve, default in axes):
                    raise bad_clip(self._stack.name, f"the {name} of '{node.name}' is animated, which is not read")

    def _exact_curves(self, element: Any, names: Sequence[str]) -> dict[str, list[Curve]] | None:
        """Return the X, Y and Z curves of each named property that the take sets, or None if sampling is needed."""
        found = self._take.get(element.element_id, {})
        top_layers = {name: found[name][-1] for name in names if name in found}
        is_exact = not any(
            top.is_blended or any(curve and is_extrapolated(curve, self._start, self._end) for curve in top.curves)
            for top in top_layers.values()
        )
        if not is_exact or element.element_id in self._linked:
            return None
        read = partial(read_curve, self._stack.name, element.name)
        curves = {name: list(map(read, top.curves, top.values)) for name, top in top_layers.items()}
        self._curves_read += [curve for axes in curves.values() for curve in axes]
        return curves

    def _sampled(
        self, element: Any, evaluate: Callable[[Floats], Floats], magnitudes: Callable[[Floats], Floats]
    ) -> Curve:
        """Sample an element at every key and at a steady rate. See `sample_curve` for `evaluate` and `magnitudes`."""
        name, start, end = self._stack.name, self._start, self._end
        keyed = [read_curve(name, element.name, each, 0) for each in _curves(self._take.get(element.element_id, {}))]
        self._spend(max(int((end - start) * SAMPLE_RATE), len(self._all_key_times)))
        steady = np.arange(np.ceil(start * SAMPLE_RATE), end * SAMPLE_RATE) / SAMPLE_RATE
        times = np.concatenate([key_times(start, end, keyed), self._all_key_times, steady])
        curve = sample_curve(evaluate, magnitudes, np.unique(times.clip(start, end)), self._spend)
        if curve is None:
            raise bad_clip(name, f"'{element.name}' moves too fast to be sampled unless its animation is baked")
        check_finite(name, element.name, curve.values)
        self._curves_read.append(curve)
        self._is_sampled = True
        return curve

    @cached_property
    def _all_key_times(self) -> Floats:
        """Return the times of all the take's keys. Links and layer weights let any key affect any element."""
        every = [repeated_key_times(curve, self._start, self._end, self._spend) for curve in self._keyed_curves]
        return np.unique(np.concatenate([[], *every]))


def _transform_magnitudes(values: Floats) -> Floats:
    """Return the (15,) magnitudes that set the sampling tolerance for (15, n) samples of a node's transform.

    The 3 translation rows use the distance travelled, the 9 rotation rows use 1, and the 3 scale rows use the largest
    scale.
    """
    travel = np.ptp(values[:3], axis=1).max() + 1e-3 * np.abs(values[:3]).max()
    return np.repeat([travel, 1, np.abs(values[12:]).max()], [3, 9, 3])


def _sampled_transform(curve: Curve, intervals: Floats) -> LocalTransform:
    ends, sag = curve.over(intervals)
    translation, rotation, scale = map(Values, np.split(ends, [3, 12]), np.split(sag, [3, 12]))
    return LocalTransform(motions.vector(translation), motions.matrix(rotation), motions.diagonal(scale))
