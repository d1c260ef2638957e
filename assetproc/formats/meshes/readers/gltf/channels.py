"""Converts the channels of a glTF animation into curves, following section 3.11 and appendix C of the specification."""

import re
from collections.abc import Sequence

import numpy as np

from assetproc.formats.meshes.animation.clips import bad_clip, not_finite
from assetproc.formats.meshes.animation.curves import Curve
from assetproc.formats.meshes.graph import Node
from assetproc.formats.meshes.readers.gltf.accessors import Accessors
from assetproc.formats.meshes.readers.gltf.document import Animation, Document, Sampler
from assetproc.geometry.arrays import Floats, Mask

_TYPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
_POINTER = re.compile(r"/nodes/(\d{1,18})/(translation|rotation|scale|weights)")
_OTHER_MOVING_POINTER = re.compile(r"/(nodes|meshes)/\d+/(translation|rotation|scale|weights|matrix)")


def moving_samplers(animation: Animation, document: Document) -> tuple[dict[int, dict[str, Sampler]], str | None]:
    """Return the samplers that can move vertices, by node and then by path, and a warning if a channel was skipped."""
    name = animation.name or ""
    samplers: dict[int, dict[str, Sampler]] = {}
    warning = None
    for channel in animation.channels:
        if channel.sampler >= len(animation.samplers):
            raise bad_clip(name, f"a channel has sampler {channel.sampler}, which the clip lacks")
        sampler = animation.samplers[channel.sampler]
        if max(sampler.input, sampler.output) >= len(document.accessors):
            raise bad_clip(name, "a sampler has an accessor that the file lacks")
        node, path = channel.target.node, channel.target.path
        if pointer := channel.target.pointer():
            if found := _POINTER.fullmatch(pointer):
                node, path = int(found[1]), found[2]
            elif _OTHER_MOVING_POINTER.match(pointer):
                raise bad_clip(name, f"a channel points to {pointer[:60]}, which is not read")
        elif path not in _TYPES:
            warning = f"has a channel with the unknown path {path[:40]!r}, which is passed over"
        if path not in _TYPES:
            continue
        if node is not None and node >= len(document.nodes):
            raise bad_clip(name, f"a channel moves node {node}, which the file lacks")
        if node is None or not document.accessors[sampler.input].count:
            warning = f"has a {path} channel with no {'node' if node is None else 'keys'}, which is passed over"
        elif samplers.setdefault(node, {}).setdefault(path, sampler) != sampler:
            raise bad_clip(name, f"two channels set the {path} of '{document.nodes[node].name or node}'")
    return samplers, warning


def read_curves(
    clip: str, path: str, channels: Sequence[tuple[Node, Sampler]], times: Floats, accessors: Accessors
) -> Curve:
    """Read (node, sampler) pairs that share their key times and interpolation, as one batch of curves.

    If `path` is "weights", there must be exactly one pair.
    """
    interpolation, kind = channels[0][1].interpolation, _TYPES[path]
    is_cubic = interpolation == "CUBICSPLINE"
    width = len(channels[0][0].morph_weights) if path == "weights" else int(kind[-1])
    count = len(times) * (3 if is_cubic else 1) * (width if path == "weights" else 1)
    for node, sampler in channels:
        header = accessors.header(sampler.output)
        if (header.type, header.count) != (kind, count):
            raise bad_clip(clip, f"the {path} of '{node.name}' needs {count:,} values of type {kind} for its keys")
    stored = np.array([accessors.array(sampler.output, kind) for _, sampler in channels])
    rows = stored.reshape(len(channels), len(times), -1, width).transpose(3, 0, 2, 1)
    # `rows` is (width, channels, 1 or 3, keys), and a key's value is in the middle of the third axis.
    values, handles = rows[:, :, rows.shape[2] // 2].copy(), None
    is_finite = np.isfinite(values).all(axis=(0, 2))
    if is_cubic:  # each key holds an incoming tangent, a value and an outgoing tangent
        thirds = np.diff(times) / 3
        leaving, arriving = values[..., :-1] + rows[:, :, 2, :-1] * thirds, values[..., 1:] - rows[:, :, 0, 1:] * thirds
        handles = np.stack([leaving, arriving], axis=2)
        is_finite &= np.isfinite(handles).all(axis=(0, 2, 3))
    if not is_finite.all():
        raise not_finite(clip, channels[is_finite.argmin()][0].name)
    if path == "rotation" and not (is_nonzero := np.abs(values).max(axis=0).min(axis=1) > 0).all():
        raise bad_clip(clip, f"a rotation key of '{channels[is_nonzero.argmin()][0].name}' is all zeros")
    is_step = np.ones(len(times) - 1, bool) if interpolation == "STEP" else None
    return Curve(times, values, is_step, handles, is_slerp=path == "rotation" and not is_cubic)


def select_curves(curves: Curve, chosen: Mask | int) -> Curve:
    """Select from a batch of curves. A mask returns a smaller batch, and an index returns a single curve."""
    handles = None if curves.handles is None else curves.handles[:, chosen]
    return curves._replace(values=curves.values[:, chosen], handles=handles)
