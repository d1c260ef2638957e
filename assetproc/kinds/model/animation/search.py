"""The search for a clip's reach: branch and bound over its intervals."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.formats.meshes.animation.clips import Clip, bad_clip
from assetproc.formats.meshes.animation.curves import Values, constant
from assetproc.formats.meshes.animation.rig import Rig
from assetproc.formats.meshes.faces import ranks
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.animation.patches import Patch
from assetproc.kinds.model.animation.sweeps import Sweep, shares_over, side_by_side
from assetproc.kinds.model.rigged import RiggedMesh

_TOLERANCE = 0.001  # of the diagonal
_MOST_PIECES = 16  # that an interval is cut into at a time
_SHORTEST = 2.0**-36  # of its time. What still cannot be bounded is a jump, as when a cubic quaternion passes through 0
_BLOCK = 2**17  # intervals times nodes and patches, at a time

Patched = Sequence[tuple[RiggedMesh, Sequence[Patch]]]


class Found(NamedTuple):
    seen: Floats  # (6,): a reach that poses do attain
    bound: Floats  # (6,): one that no pose passes
    closest: Floats  # (2, 6): for each side, the interval in which the moving vertices may come nearest to it


def diagonal(reach: Floats) -> float:
    return float(np.linalg.norm(reach[:3] + reach[3:]))


def search(rig: Rig, clip: Clip, moving: Patched, still: Floats, spend: Callable[[int], None]) -> Found:
    """`still` is the reach of what the clip does not move. `spend` is told of each further batch of intervals."""
    seen, bound, closest = still.copy(), np.full(6, -np.inf), np.full((2, 6), clip.times[0])
    width = len(rig.moving(clip)) + len(clip.nodes) + sum(len(patches) for _, patches in moving)
    per_block = np.clip(_BLOCK // max(width, 1), 64, 4096)
    intervals = np.array([clip.times, np.append(clip.times[1:], clip.times[-1])])  # a jump may end the clip
    while moving and intervals.size:
        finer = []
        blocks = -(-intervals.shape[1] // per_block)
        for first in range(blocks):
            block = intervals[:, first::blocks]  # from all through the clip, so that `seen` soon nears its last value
            outer, sag = _outer_reach(list(_sweeps(rig, clip, moving, block)), seen)
            if not ((outer < np.inf).all() and np.isfinite(seen).all()):
                raise bad_clip(clip.name, "a vertex becomes NaN or infinite")
            tolerance = _tolerance(seen)
            is_open = (outer > seen[:, None] + tolerance).any(axis=0)
            # The others are settled, and bound the box.
            outer[:, is_open] = -np.inf
            is_nearer = outer.max(axis=1) > bound
            closest[:, is_nearer] = block[:, outer.argmax(axis=1)[is_nearer]]
            bound = np.maximum(bound, outer.max(axis=1))
            # Sag falls with the square of an interval's length.
            is_open &= block[1] - block[0] > _SHORTEST * np.maximum(np.abs(block[1]), 1)
            pieces = np.ceil(np.sqrt(sag[is_open] / tolerance)).clip(2, _MOST_PIECES).astype(int)
            spend(int(pieces.sum()))
            finer.append(_cut(block[:, is_open], pieces))
        intervals = np.concatenate(finer, axis=1)
    return Found(seen, np.maximum(seen, bound), closest)


def rest_reaches(rig: Rig, meshes: Patched) -> Iterator[Floats]:
    """Each mesh's, while no clip moves it."""
    sweeps = _sweeps(rig, Clip("", 0, np.zeros(1), (), lambda _: {}, {}), meshes, np.zeros((2, 1)))
    for _, patches in meshes:
        yield np.max([next(sweeps).reach(np.zeros(1, int))[:, 0] for _ in patches], axis=0)


def _sweeps(rig: Rig, clip: Clip, moving: Patched, intervals: Floats) -> Iterator[Sweep]:
    nodes = {node for _, patches in moving for patch in patches for node in patch.skin.nodes}
    joints = side_by_side(rig.over(clip, intervals), nodes, intervals.shape[1])
    for mesh, patches in moving:
        shares = shares_over(mesh.morphs, morph_weights(mesh, clip, intervals)) if any(mesh.morphs) else None
        yield from (Sweep(patch, joints, shares) for patch in patches)


def morph_weights(mesh: RiggedMesh, clip: Clip, intervals: Floats) -> Values:
    motion = clip.morph_weights.get(mesh.graph_node)
    return motion(intervals) if motion else constant(np.array(mesh.morph_weights))


def _outer_reach(sweeps: Sequence[Sweep], seen: Floats) -> tuple[Floats, Floats]:
    """For each interval, a (6, n) reach that no instant passes, and the greatest sag that bears on it. `seen` grows."""
    rough = [sweep.rough_reach() + sweep.sag for sweep in sweeps]
    farthest = np.array([reach.max(axis=1) for reach in rough]).clip(max=np.finfo(float).max)
    outer, sag = np.full(rough[0].shape, -np.inf), np.zeros(rough[0].shape[1])
    for index in np.argsort((farthest.max(axis=0) - farthest).min(axis=1), kind="stable"):  # the outermost first
        sweep, reach = sweeps[index], rough[index]
        near = np.flatnonzero(~(reach <= seen[:, None]).all(axis=0))
        if len(near):
            exact = sweep.reach(near)
            np.maximum(seen, exact.max(axis=1), out=seen)
            reach[:, near] = exact + sweep.sag[near]
            sag[near] = np.maximum(sag[near], sweep.sag[near])
            outer[:, near] = np.maximum(outer[:, near], reach[:, near])
    return outer, sag


def _tolerance(seen: Floats) -> float:
    """It is never finer than the 32 bits in which the box is written."""
    return max(_TOLERANCE * diagonal(seen), float(np.abs(seen).max()) * 2.0**-24, 1e-37)


def _cut(intervals: Floats, pieces: Indices) -> Floats:
    """Each interval in so many equal pieces."""
    starts, ends = np.repeat(intervals, pieces, axis=1)
    along = (ranks(pieces) + np.array([[0], [1]])) / np.repeat(pieces, pieces)
    cuts: Floats = np.where(along == 1, ends, starts + (ends - starts) * along)
    return cuts
