"""FBX's takes as clips."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from assetproc.formats.meshes.animation import arcs
from assetproc.formats.meshes.animation.clips import (
    NO_KEYS,
    Animation,
    Clip,
    Placement,
    Work,
    bad_clip,
    check_finite,
    key_times,
)
from assetproc.formats.meshes.animation.curves import Curve, Values, together
from assetproc.formats.meshes.globs import is_chosen
from assetproc.formats.meshes.graph import Node
from assetproc.formats.meshes.readers.fbx import placement
from assetproc.formats.meshes.readers.fbx.binding import matrix
from assetproc.formats.meshes.readers.fbx.curves import is_extrapolated, read_curve, repeated_key_times
from assetproc.formats.meshes.readers.fbx.placement import PROPERTIES, Stated
from assetproc.formats.meshes.readers.fbx.sampling import RATE, sampled
from assetproc.formats.meshes.readers.fbx.takes import Properties, Take, has_lost_target, own_value
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import composed

_CONNECTED = 0x8000  # ufbx's flag on a property that takes its value from another
_GEOMETRIC = ("GeometricTranslation", "GeometricRotation", "GeometricScaling")
_LOST_TARGET = "has keys for something that the file lacks, which are passed over"


def read_animation(
    takes: Mapping[Any, Take],
    elements: Sequence[Any],
    nodes: Sequence[Node],
    channels: Mapping[int, Sequence[Any]],
    stated: Mapping[int, Stated],
    globs: Sequence[str],
) -> Animation | None:
    """`takes` is by ufbx's stack. `elements` are ufbx's for the nodes, and `channels` its blend channels of each."""
    has_keys = any(_key_count(own) for take in takes.values() for own in take.values())
    if not has_keys and not any(map(has_lost_target, takes)):
        return None  # exporters give every still model an empty take
    chosen = {stack: take for stack, take in takes.items() if is_chosen(stack.name, globs)}
    work = Work()
    work.spend(sum(_key_count(own) for take in chosen.values() for own in take.values()))
    linked = {element.element_id for element in elements if _is_linked(element, PROPERTIES)}
    linked |= {each.element_id for own in channels.values() for each in own if _is_linked(each, ["DeformPercent"])}
    clips = []
    for stack, take in chosen.items():
        reader = _TakeReader(stack, take, linked, work.spend)
        motions = {
            index: reader.node_motion(element, stated.get(index, {}))
            for index, element in enumerate(elements)
            if index and reader.sets(element)
        }
        weights = {
            index: partial(together, [reader.blend_curve(channel) for channel in own])
            for index, own in channels.items()
            if any(map(reader.sets, own))
        }
        clips.append(reader.clip(motions, weights))
    # ufbx's scene is freed before any clip is measured.
    rest = [placement.rest_placement(element, stated.get(index, {})) for index, element in enumerate(elements)]
    names, root = [stack.name for stack in takes], matrix(elements[0].node_to_world)
    return Animation(names, clips, rest.__getitem__, root, placement.scale_ancestors(elements, nodes))


def _curves(properties: Properties) -> list[Any]:
    """Those of ufbx that have keys."""
    every = (curve for layers in properties.values() for layer in layers for curve in layer.curves)
    return [curve for curve in every if curve and len(curve.keyframes)]


def _key_count(properties: Properties) -> int:
    return max((len(curve.keyframes) for curve in _curves(properties)), default=0)


def _is_linked(element: Any, names: Sequence[str]) -> bool:
    return any((found := element.props.find_prop(name)) and found.flags & _CONNECTED for name in names)


class _TakeReader:
    def __init__(self, stack: Any, take: Take, linked: set[int], spend: Callable[[int], None]) -> None:
        self._stack, self._take, self._linked, self._spend = stack, take, linked, spend
        self._read: list[Curve] = []
        self._is_sampled = False
        self._keyed = [curve for properties in take.values() for curve in _curves(properties)]
        self._start, self._end = stack.time_begin, stack.time_end
        if self._end <= self._start:  # it states no length, so its keys give one
            self._start = min((curve.min_time for curve in self._keyed), default=0)
            self._end = max([self._start, *(curve.max_time for curve in self._keyed)])

    def sets(self, element: Any) -> bool:
        return element.element_id in self._take or element.element_id in self._linked

    def clip(
        self, motions: dict[int, Callable[[Floats], Placement]], weights: Mapping[int, Callable[[Floats], Values]]
    ) -> Clip:
        times = key_times(self._start, self._end, self._read)
        warning = _LOST_TARGET if has_lost_target(self._stack) else None if self._keyed else NO_KEYS
        name, seconds = self._stack.name, self._end - self._start

        def placements(intervals: Floats) -> dict[int, Placement]:
            return {index: motion(intervals) for index, motion in motions.items()}

        return Clip(name, seconds, times, motions.keys(), placements, weights, self._is_sampled, warning)

    def node_motion(self, node: Any, stated: Stated) -> Callable[[Floats], Placement]:
        self._refuse_geometric(node)
        plain = self._plain_curves(node, PROPERTIES)
        if plain is not None and "RotationOrder" not in self._take[node.element_id]:
            return placement.motion(node, stated, plain)

        def evaluate(times: Floats) -> Floats:
            found = (node.evaluate_transform(self._stack.anim, time) for time in times.tolist())
            rows = np.array([(*offset, *turn, *scale) for offset, turn, scale in found])
            # A turn is sampled as a matrix, since a quaternion may change its sign.
            turns = composed(rows[:, :3], rows[:, 3:7], np.ones((len(rows), 3)))[:, :3, :3]
            return np.hstack([rows[:, :3], turns.reshape(-1, 9), rows[:, 7:]]).T

        return partial(_sampled_placement, self._sampled(node, evaluate, _placement_sizes))

    def blend_curve(self, channel: Any) -> Curve:
        plain = self._plain_curves(channel, ["DeformPercent"])
        if plain is None:
            weight_at = partial(channel.evaluate_blend_weight, self._stack.anim)
            return self._sampled(
                channel, lambda times: np.array([[*map(weight_at, times.tolist())]]), lambda _: np.ones(1)
            )
        if not plain:
            return Curve(np.zeros(1), np.array([[channel.weight]]))
        percent = plain["DeformPercent"][0]
        handles = None if percent.handles is None else percent.handles / 100
        return percent._replace(values=percent.values / 100, handles=handles)

    def _refuse_geometric(self, node: Any) -> None:
        read = partial(read_curve, self._stack.name, node.name)
        for name in _GEOMETRIC:
            for layer in self._take.get(node.element_id, {}).get(name, ()):
                axes = zip(map(read, layer.curves, layer.values), own_value(node, name), strict=True)
                if not all(np.allclose(curve.values, own) for curve, own in axes):
                    raise bad_clip(self._stack.name, f"the {name} of '{node.name}' is animated, which is not read")

    def _plain_curves(self, element: Any, names: Sequence[str]) -> dict[str, list[Curve]] | None:
        """X, Y and Z of each of these properties that the take sets. None if their keys do not tell the whole of it."""
        found = self._take.get(element.element_id, {})
        tops = {name: found[name][-1] for name in names if name in found}
        is_plain = not any(
            top.is_blended or any(curve and is_extrapolated(curve, self._start, self._end) for curve in top.curves)
            for top in tops.values()
        )
        if not is_plain or element.element_id in self._linked:
            return None
        read = partial(read_curve, self._stack.name, element.name)
        curves = {name: list(map(read, top.curves, top.values)) for name, top in tops.items()}
        self._read += [curve for own in curves.values() for curve in own]
        return curves

    def _sampled(self, element: Any, evaluate: Callable[[Floats], Floats], sizes: Callable[[Floats], Floats]) -> Curve:
        name, start, end = self._stack.name, self._start, self._end
        keyed = [read_curve(name, element.name, each, 0) for each in _curves(self._take.get(element.element_id, {}))]
        self._spend(max(int((end - start) * RATE), len(self._every_key)))
        steady = np.arange(np.ceil(start * RATE), end * RATE) / RATE
        times = np.concatenate([key_times(start, end, keyed), self._every_key, steady])
        curve = sampled(evaluate, sizes, np.unique(times.clip(start, end)), self._spend)
        if curve is None:
            raise bad_clip(name, f"'{element.name}' moves too fast to be sampled unless its animation is baked")
        check_finite(name, element.name, curve.values)
        self._read.append(curve)
        self._is_sampled = True
        return curve

    @cached_property
    def _every_key(self) -> Floats:
        """The times of all the take's keys, since an element also follows its links and the weights of layers."""
        every = [repeated_key_times(curve, self._start, self._end, self._spend) for curve in self._keyed]
        return np.unique(np.concatenate([[], *every]))


def _placement_sizes(values: Floats) -> Floats:
    """A move is judged against the whole of its travel, a turn against 1, and a scale against its greatest."""
    travel = np.ptp(values[:3], axis=1).max() + 1e-3 * np.abs(values[:3]).max()
    return np.repeat([travel, 1, np.abs(values[12:]).max()], [3, 9, 3])


def _sampled_placement(curve: Curve, intervals: Floats) -> Placement:
    ends, sag = curve.over(intervals)
    translation, rotation, scale = map(Values, np.split(ends, [3, 12]), np.split(sag, [3, 12]))
    return Placement(arcs.vector(translation), arcs.matrix(rotation), arcs.diagonal(scale))
