"""glTF's animations as clips."""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

import msgspec
import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.animation import arcs
from assetproc.formats.meshes.animation.arcs import Arc
from assetproc.formats.meshes.animation.clips import (
    NO_KEYS,
    Animation,
    Clip,
    Placement,
    Work,
    bad_clip,
    check_times,
    key_times,
)
from assetproc.formats.meshes.animation.curves import Curve, Values, constant, is_constant, simplified
from assetproc.formats.meshes.globs import is_chosen
from assetproc.formats.meshes.graph import Node
from assetproc.formats.meshes.readers.gltf import document as gltf
from assetproc.formats.meshes.readers.gltf.accessors import Accessors
from assetproc.formats.meshes.readers.gltf.channels import moving_samplers, read_curves, some_of
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import decomposed

_ARCS: dict[str, Callable[[Values], Arc]] = {
    "translation": arcs.vector,
    "rotation": arcs.quaternion_turn,
    "scale": arcs.diagonal,
}


class _Track(NamedTuple):
    path: str
    nodes: list[int]
    curves: Curve  # one for each node


def read_animation(accessors: Accessors, nodes: Sequence[Node], globs: Sequence[str]) -> Animation:
    stored = accessors.document.animations or []
    try:
        names = [each.name or "" for each in msgspec.convert(stored, list[gltf.Named])]
    except msgspec.ValidationError as fault:
        raise AssetError(Code.BAD_ANIMATION, f"an animation is not valid glTF ({fault}); export it again") from None
    reader = _Reader(accessors, nodes)
    clips = [
        reader.clip(_typed(name, each)) for name, each in zip(names, stored, strict=True) if is_chosen(name, globs)
    ]
    return Animation(names, clips, reader.rest)


def _typed(name: str, stored: object) -> gltf.Animation:
    try:
        return msgspec.convert(stored, gltf.Animation, strict=False)
    except msgspec.ValidationError as fault:
        raise bad_clip(name, f"something is not valid glTF ({fault})") from None


class _Reader:
    def __init__(self, accessors: Accessors, nodes: Sequence[Node]) -> None:
        self._accessors, self._document, self._nodes = accessors, accessors.document, nodes
        self._work = Work()
        # Clips repeat these over and over.
        self._floats = cache(lambda accessor: accessors.array(accessor, "SCALAR")[:, 0].astype(float))
        self._constant = cache(lambda path, values: _ARCS[path](constant(np.array(values))))

    def rest(self, index: int) -> Placement:
        if self._document.nodes[index].has_matrix():  # it may hold a shear
            transform = self._nodes[index].transform
            linear = arcs.matrix(constant(transform[:3, :3].ravel()))
            return Placement(arcs.vector(constant(transform[:3, 3])), linear, arcs.ONE)
        return self._still(index, {})

    def clip(self, animation: gltf.Animation) -> Clip:
        name = animation.name or ""
        samplers, warning = moving_samplers(animation, self._document)
        users = {animation.samplers[each.sampler].input: each.target.node for each in animation.channels}
        self._count_keys(samplers, users.keys())
        times = {accessor: self._floats(accessor) for accessor in users}
        for accessor, user in users.items():
            check_times(name, self._nodes[user].name if user in samplers else "", times[accessor])

        # Most channels share their times, and working on those together is many times faster.
        alike: dict[tuple[str, int, str], list[int]] = {}
        weights: dict[int, Curve] = {}
        for index, own in samplers.items():
            for path, sampler in own.items():
                if path != "weights":
                    alike.setdefault((path, sampler.input, sampler.interpolation), []).append(index)
                elif (node := self._nodes[index]).morph_weights:
                    curves = read_curves(name, path, [(node, sampler)], times[sampler.input], self._accessors)
                    weights[index] = simplified(some_of(curves, 0))
        constants: dict[int, dict[str, tuple[float, ...]]] = {index: {} for own in alike.values() for index in own}
        tracks = []
        for (path, accessor, _), indices in alike.items():
            channels = [(self._nodes[index], samplers[index][path]) for index in indices]
            curves = read_curves(name, path, channels, times[accessor], self._accessors)
            changes = ~is_constant(curves)
            for index, first in compress(zip(indices, curves.values[..., 0].T.tolist(), strict=True), ~changes):
                constants[index][path] = tuple(first)
            if changes.any():
                tracks.append(_Track(path, list(compress(indices, changes)), some_of(curves, changes)))

        ends = [float(time) for keys in times.values() if len(keys) for time in (keys[0], keys[-1])]
        start, end = min([0, *ends]), max([0, *ends])
        return Clip(
            name,
            end,
            key_times(start, end, [*weights.values(), *(track.curves for track in tracks)]),
            constants.keys(),
            partial(_placements, {index: self._still(index, own) for index, own in constants.items()}, tracks),
            {index: curve.over for index, curve in weights.items()},
            warning=warning if ends else NO_KEYS,
        )

    def _count_keys(self, samplers: Mapping[int, Mapping[str, gltf.Sampler]], inputs: Set[int]) -> None:
        """Before any is decoded, since a small file can declare a great many."""
        header = self._accessors.header
        for index, own in samplers.items():
            widths = {"weights": max(len(self._nodes[index].morph_weights), 1)}
            self._work.spend(max(header(each.input).count * widths.get(path, 1) for path, each in own.items()))
        moving = {each.input for own in samplers.values() for each in own.values()}
        self._work.spend(sum(header(accessor).count for accessor in inputs - moving))  # these bear on the clip's length

    def _still(self, index: int, given: Mapping[str, tuple[float, ...]]) -> Placement:
        """The node's own placement, but for what is given by path."""
        node = self._document.nodes[index]
        own = dict(zip(_ARCS, (node.translation, node.rotation, node.scale), strict=True))
        if node.has_matrix():  # the specification forbids animating it, but engines take it apart
            own = dict(zip(_ARCS, map(tuple, decomposed(self._nodes[index].transform)), strict=True))
        return Placement(*(self._constant(path, given.get(path, values)) for path, values in own.items()))


def _placements(still: dict[int, Placement], tracks: Sequence[_Track], intervals: Floats) -> dict[int, Placement]:
    placements = dict(still)
    for path, nodes, curves in tracks:
        for node, arc in zip(nodes, _ARCS[path](curves.over(intervals)).split(), strict=True):
            placements[node] = placements[node]._replace(**{path: arc})
    return placements
