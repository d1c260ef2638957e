"""What a reader returns of a file's animation, and the errors and limits that readers share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.animation.arcs import Arc
from assetproc.formats.meshes.animation.curves import Curve, Values
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY

# A ten-minute motion capture at 120 keys a second has 72,000 instants: these allow it 690 nodes and 690,000 vertices.
_MAX_NODE_POSES = 50_000_000
_MAX_VERTEX_POSES = 50_000_000_000
NO_KEYS = "has no keys, so its box is that of a still pose"


class Placement(NamedTuple):
    """A node in its parent's space: scaled, then turned, then moved."""

    translation: Arc
    rotation: Arc
    scale: Arc


class Clip(NamedTuple):
    """Its functions take intervals, as `Curve.over` does."""

    name: str
    seconds: float
    times: Floats  # rising: its start, each instant within it at which something that changes has a key, and its end
    nodes: Collection[int]  # those that it places
    placements: Callable[[Floats], Mapping[int, Placement]]  # of those nodes
    morph_weights: Mapping[int, Callable[[Floats], Values]]  # for each node whose morphs it weighs
    is_sampled: bool = False  # some curves stand in for motion that could only be sampled
    warning: str | None = None  # what follows the clip's name in one


class Animation(NamedTuple):
    names: Sequence[str]  # of all the file's clips
    clips: Sequence[Clip]  # those that model.clips chooses
    rest: Callable[[int], Placement]  # of a node
    root: Floats = IDENTITY  # (4, 4) above all the nodes
    # FBX's nodes that turn with their parents but do not stretch with them. Each takes, along its own axes, the scale
    # of the ancestor given here, if any.
    scale_ancestors: Mapping[int, int | None] = {}


def key_times(start: float, end: float, curves: Sequence[Curve]) -> Floats:
    """What `Clip.times` holds."""
    distinct = {id(curve.times): curve.times for curve in curves if len(curve.times) > 1}
    return np.unique(np.concatenate([[start, end], *distinct.values()]).clip(start, end))


def check_finite(clip: str, node: str, numbers: Floats) -> None:
    if not np.isfinite(numbers).all():
        raise not_finite(clip, node)


def check_times(clip: str, node: str, times: Floats) -> None:
    """Two keys at one time are a jump."""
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
    """Counts the poses that a model's clips call for, and refuses too many."""

    def __init__(self) -> None:
        self._nodes = self._vertices = 0

    def spend(self, instants: int, nodes: int = 1, vertices: int = 0) -> None:
        self._nodes += instants * nodes
        self._vertices += instants * vertices
        if self._nodes > _MAX_NODE_POSES or self._vertices > _MAX_VERTEX_POSES:
            limit, things = (
                (_MAX_NODE_POSES, "nodes") if self._nodes > _MAX_NODE_POSES else (_MAX_VERTEX_POSES, "vertices")
            )
            raise AssetError(
                Code.TOO_LARGE,
                f"its clips come to more than {limit:,} poses of {things}; thin their keys, or choose fewer",
            )
