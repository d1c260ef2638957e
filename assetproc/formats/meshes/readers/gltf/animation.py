"""Converts glTF's animations into clips.

In glTF, a channel's "path" is the node property that it animates: translation, rotation, scale or morph weights. Its
sampler names an `input` accessor of key times and an `output` accessor of values.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

import msgspec
import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.animation import motions
from assetproc.formats.meshes.animation.clips import (
    NO_KEYS,
    Animation,
    Clip,
    LocalTransform,
    Work,
    bad_clip,
    check_times,
    key_times,
)
from assetproc.formats.meshes.animation.curves import Curve, Values, constant, is_constant, simplified
from assetproc.formats.meshes.animation.motions import Motion
from assetproc.formats.meshes.animation.rig import constant_world
from assetproc.formats.meshes.globs import is_chosen
from assetproc.formats.meshes.graph import Node
from assetproc.formats.meshes.readers.gltf import document as gltf
from assetproc.formats.meshes.readers.gltf.accessors import Accessors
from assetproc.formats.meshes.readers.gltf.channels import moving_samplers, read_curves, select_curves
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import composed, decomposed

_MOTION_BY_PATH: dict[str, Callable[[Values], Motion]] = {
    "translation": motions.vector,
    "rotation": motions.quaternion_rotation,
    "scale": motions.diagonal,
}


class _Track(NamedTuple):
    """A batch of channels that share their path, key times and interpolation."""

    path: str
    nodes: list[int]
    curves: Curve  # a batch with one curve for each of `nodes`


def read_animation(accessors: Accessors, nodes: Sequence[Node], globs: Sequence[str]) -> Animation:
    """Read the animations whose names match the globs. The others are not validated, apart from their names."""
    raw = accessors.document.animations or []
    try:
        names = [each.name or "" for each in msgspec.convert(raw, list[gltf.Named])]
    except msgspec.ValidationError as error:
        raise AssetError(Code.BAD_ANIMATION, f"an animation is not valid glTF ({error}); export it again") from None
    reader = _Reader(accessors, nodes)
    clips = [
        reader.clip(_validate(name, each)) for name, each in zip(names, raw, strict=True) if is_chosen(name, globs)
    ]
    return Animation(names, clips, reader.rest)


def _validate(name: str, raw: object) -> gltf.Animation:
    try:
        return msgspec.convert(raw, gltf.Animation, strict=False)
    except msgspec.ValidationError as error:
        raise bad_clip(name, f"something is not valid glTF ({error})") from None


class _Reader:
    def __init__(self, accessors: Accessors, nodes: Sequence[Node]) -> None:
        self._accessors, self._document, self._nodes = accessors, accessors.document, nodes
        self._work = Work()
        # Many clips share the same key times and the same constant values.
        self._key_times = cache(lambda accessor: accessors.array(accessor, "SCALAR")[:, 0].astype(float))
        self._constant = cache(lambda path, values: _MOTION_BY_PATH[path](constant(np.array(values))))

    def rest(self, index: int) -> LocalTransform:
        """Return a node's transform when no clip moves it."""
        if self._document.nodes[index].has_matrix() and _is_sheared(self._nodes[index].transform):
            matrix = constant_world(self._nodes[index].transform)
            return LocalTransform(matrix.origin, matrix.linear, motions.ONE)
        return self._constant_transform(index, {})

    def clip(self, animation: gltf.Animation) -> Clip:
        name = animation.name or ""
        samplers, warning = moving_samplers(animation, self._document)
        node_by_input = {animation.samplers[each.sampler].input: each.target.node for each in animation.channels}
        self._count_keys(samplers, node_by_input.keys())
        times = {accessor: self._key_times(accessor) for accessor in node_by_input}
        for accessor, node_index in node_by_input.items():
            check_times(name, self._nodes[node_index].name if node_index in samplers else "", times[accessor])

        # Most channels share their key times, and processing them in batches is many times faster.
        batches: dict[tuple[str, int, str], list[int]] = {}
        weights: dict[int, Curve] = {}
        for index, by_path in samplers.items():
            for path, sampler in by_path.items():
                if path != "weights":
                    batches.setdefault((path, sampler.input, sampler.interpolation), []).append(index)
                elif (node := self._nodes[index]).morph_weights:
                    curves = read_curves(name, path, [(node, sampler)], times[sampler.input], self._accessors)
                    weights[index] = simplified(select_curves(curves, 0))

        # Separate the channels that never change, so that only the others are evaluated for every interval.
        constants: dict[int, dict[str, tuple[float, ...]]] = {each: {} for batch in batches.values() for each in batch}
        tracks = []
        for (path, accessor, _), indices in batches.items():
            channels = [(self._nodes[index], samplers[index][path]) for index in indices]
            curves = read_curves(name, path, channels, times[accessor], self._accessors)
            changes = ~is_constant(curves)
            for index, first in compress(zip(indices, curves.values[..., 0].T.tolist(), strict=True), ~changes):
                constants[index][path] = tuple(first)
            if changes.any():
                tracks.append(_Track(path, list(compress(indices, changes)), select_curves(curves, changes)))
        defaults = {index: self._constant_transform(index, parts) for index, parts in constants.items()}

        ends = [float(time) for keys in times.values() if len(keys) for time in (keys[0], keys[-1])]
        start, end = min([0, *ends]), max([0, *ends])
        return Clip(
            name,
            end,
            key_times(start, end, [*weights.values(), *(track.curves for track in tracks)]),
            {index: samplers[index].keys() - {"weights"} for index in constants},
            partial(_evaluate_tracks, defaults, tracks),
            {index: curve.over for index, curve in weights.items()},
            warning=warning if ends else NO_KEYS,
        )

    def _count_keys(self, samplers: Mapping[int, Mapping[str, gltf.Sampler]], inputs: Set[int]) -> None:
        """Count the keys towards the limit before decoding any, because a small file can declare a huge number."""
        header = self._accessors.header
        for index, by_path in samplers.items():
            widths = {"weights": max(len(self._nodes[index].morph_weights), 1)}
            self._work.spend(max(header(each.input).count * widths.get(path, 1) for path, each in by_path.items()))
        moving = {each.input for by_path in samplers.values() for each in by_path.values()}
        # Key times that move nothing are still decoded, because they affect the clip's length.
        self._work.spend(sum(header(accessor).count for accessor in inputs - moving))

    def _constant_transform(self, index: int, overrides: Mapping[str, tuple[float, ...]]) -> LocalTransform:
        """Return the node's transform, after replacing any translation, rotation or scale that is in `overrides`."""
        node = self._document.nodes[index]
        parts = dict(zip(_MOTION_BY_PATH, (node.translation, node.rotation, node.scale), strict=True))
        if node.has_matrix():  # the specification forbids animating such a node, but engines decompose its matrix
            parts = dict(zip(_MOTION_BY_PATH, map(tuple, decomposed(self._nodes[index].transform)), strict=True))
        return LocalTransform(*(self._constant(path, overrides.get(path, values)) for path, values in parts.items()))


def _is_sheared(matrix: Floats) -> bool:
    """Return whether a (4, 4) matrix is more than a translation, a rotation and a scale."""
    with np.errstate(all="ignore"):
        rebuilt = composed(*decomposed(matrix[None]))[0]
    return not np.allclose(rebuilt[:3, :3], matrix[:3, :3], rtol=0, atol=1e-6 * np.abs(matrix[:3, :3]).max())


def _evaluate_tracks(
    defaults: dict[int, LocalTransform], tracks: Sequence[_Track], intervals: Floats
) -> dict[int, LocalTransform]:
    """Return each node's transform over (2, n) intervals. The parts that no track animates come from `defaults`."""
    placements = dict(defaults)
    for path, nodes, curves in tracks:
        for node, motion in zip(nodes, _MOTION_BY_PATH[path](curves.over(intervals)).split(), strict=True):
            placements[node] = placements[node]._replace(**{path: motion})
    return placements
