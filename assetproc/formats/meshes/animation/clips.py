"""The records in which a reader returns a file's animation, and the errors and limits that apply to clips."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.animation.curves import Curve, Values
from assetproc.formats.meshes.animation.motions import Motion
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY

# A ten-minute motion capture at 120 keys per second has 72,000 poses. These limits allow such a clip to move 690 nodes
# and 690,000 vertices.
_MAX_NODE_POSES = 50_000_000
_MAX_VERTEX_POSES = 50_000_000_000
NO_KEYS = "has no keys, so its box is that of a still pose"


class LocalTransform(NamedTuple):
    """A node's transform relative to its parent. The scale applies first, then the rotation, then the translation."""

    translation: Motion
    rotation: Motion
    scale: Motion


class Clip(NamedTuple):
    """One animation clip. Its functions take (2, n) intervals of time, which curves.py describes."""

    name: str
    seconds: float
    times: Floats  # sorted: the clip's start, the time of every key on a curve that changes, and the clip's end
    # This maps an index in Graph.nodes to the fields of LocalTransform that the clip sets.
    nodes: Mapping[int, Collection[str]]
    placements: Callable[[Floats], Mapping[int, LocalTransform]]  # returns the transform of each of `nodes`
    # This has an entry for each node whose morphs are animated.
    morph_weights: Mapping[int, Callable[[Floats], Values]]
    is_sampled: bool = False  # whether some motion was approximated by sampling, so that its sag is not exact
    warning: str | None = None  # the text of a warning, to be printed after the clip's name


class Animation(NamedTuple):
    names: Sequence[str]  # the names of all the clips in the file
    clips: Sequence[Clip]  # only the clips that model.clips selects
    rest: Callable[[int], LocalTransform]  # returns a node's transform when no clip moves it
    root: Floats = IDENTITY  # (4, 4) transform that applies to all the root nodes
    # FBX lets a node inherit its parent's rotation without the parent's scale. This maps each such node to the ancestor
    # whose scale it applies along its own axes instead, or to None if it inherits no scale at all.
    scale_ancestors: Mapping[int, int | None] = {}


def key_times(start: float, end: float, curves: Sequence[Curve]) -> Floats:
    """Return `start`, `end` and the times of the curves' keys between them, sorted and without duplicates."""
    distinct = {id(curve.times): curve.times for curve in curves if len(curve.times) > 1}
    return np.unique(np.concatenate([[start, end], *distinct.values()]).clip(start, end))


def check_finite(clip: str, node: str, numbers: Floats) -> None:
    if not np.isfinite(numbers).all():
        raise not_finite(clip, node)


def check_times(clip: str, node: str, times: Floats) -> None:
    """Raise an error unless the key times are finite and in order. Two keys may share a time, which makes a jump."""
    check_finite(clip, node, times)
    if (late := np.flatnonzero(times[1:] < times[:-1])).size:
        before, after = times[late[0] : late[0] + 2]
        raise bad_clip(clip, f"the keys of '{node}' are out of order: {after:g} s follows {before:g} s")


def not_finite(clip: str, node: str) -> AssetError:
    return bad_clip(clip, f"a key of '{node}' is NaN or infinite")


def bad_clip(clip: str, cause: str) -> AssetError:
    return AssetError(
        Code.BAD_ANIMATION, f"in clip '{clip}', {cause}; export it again, or leave the clip out of model.clips"
    )


class Work:
    """Counts the node and vertex poses that measuring a model's clips takes, and raises an error past the limits."""

    def __init__(self) -> None:
        self._nodes = self._vertices = 0

    def spend(self, instants: int, nodes: int = 1, vertices: int = 0) -> None:
        """Count the cost of posing this many nodes and vertices at this many instants."""
        self._nodes += instants * nodes
        self._vertices += instants * vertices
        _check_poses(self._nodes, _MAX_NODE_POSES, "nodes")
        _check_poses(self._vertices, _MAX_VERTEX_POSES, "vertices")


def _check_poses(count: int, limit: int, things: str) -> None:
    if count > limit:
        message = f"its clips come to more than {limit:,} poses of {things}; thin their keys, or choose fewer"
        raise AssetError(Code.TOO_LARGE, message)
