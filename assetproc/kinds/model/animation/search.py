"""Find a clip's reach by branch and bound over its time intervals. `__init__.py` defines "reach" and "sag".

The poses at an interval's ends show a reach that really occurs, and adding the sag bounds the poses in between. An
interval whose bound exceeds the reach seen so far by more than the tolerance is subdivided and examined again.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.formats.meshes.animation.clips import Clip, bad_clip
from assetproc.formats.meshes.animation.curves import Values, constant
from assetproc.formats.meshes.animation.rig import Rig
from assetproc.formats.meshes.faces import ranks
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.animation.patches import Patch
from assetproc.kinds.model.animation.sweeps import Sweep, stack_joints, target_weights
from assetproc.kinds.model.rigged import RiggedMesh

# The tolerance is a fraction of the box's diagonal. Sag adds up along a chain of joints, so a rig that is deeper than
# _DEEP gets a wider tolerance in proportion, up to the maximum.
_TOLERANCE, _MAX_TOLERANCE, _DEEP = 0.001, 0.005, 60
_MAX_PIECES = 16  # the most pieces that one round cuts an interval into
# An interval shorter than this fraction of its end time is not subdivided. If it is still unbounded it contains a
# jump, as when a cubic quaternion curve passes through 0.
_MIN_INTERVAL = 2.0**-36
_BLOCK = 2**17  # limits a batch's memory: its intervals, times the number of nodes and patches
_LARGE_BLOCK = 2**20  # the same limit for a large rig, where small batches would spend their time in numpy's overhead

PatchedMeshes = Sequence[tuple[RiggedMesh, Sequence[Patch]]]


class ClipReach(NamedTuple):
    seen: Floats  # (6,): the greatest reach of the poses that were evaluated
    bound: Floats  # (6,): a reach that no pose exceeds
    critical: Floats  # (2, 6): for each side of the box, the start and end of the interval that may come closest to it


def diagonal(reach: Floats) -> float:
    return float(np.linalg.norm(reach[:3] + reach[3:]))


def search_reach(rig: Rig, clip: Clip, moving: PatchedMeshes, still: Floats, spend: Callable[[int], None]) -> ClipReach:
    """Find a clip's reach. `still` is the (6,) reach of the meshes that the clip does not move.

    `spend` is called with each count of new intervals, and raises an error if the model needs too many.
    """
    seen, bound, critical = still.copy(), np.full(6, -np.inf), np.full((2, 6), clip.times[0])
    width = len(rig.moving(clip)) + len(clip.nodes) + sum(len(patches) for _, patches in moving)
    per_block = np.clip(_BLOCK // max(width, 1), np.clip(_LARGE_BLOCK // max(width, 1), 64, 512), 4096)
    fraction = np.clip(_TOLERANCE * rig.depth / _DEEP, _TOLERANCE, _MAX_TOLERANCE)
    intervals = np.array([clip.times, np.append(clip.times[1:], clip.times[-1])])  # the last is the final instant
    while moving and intervals.size:
        finer = []
        blocks = -(-intervals.shape[1] // per_block)
        for first in range(blocks):
            block = intervals[:, first::blocks]  # spread over the whole clip, so that `seen` grows early
            outer, sag = _outer_reach(list(_sweeps(rig, clip, moving, block)), seen)
            if not ((outer < np.inf).all() and np.isfinite(seen).all()):
                raise bad_clip(clip.name, "a vertex becomes NaN or infinite")
            tolerance = _tolerance(seen, fraction)
            is_open = (outer > seen[:, None] + tolerance).any(axis=0)
            # This is the distance from the end poses to the box.
            room = np.maximum((seen[:, None] - outer).min(axis=0) + sag, 0)
            # Open intervals will be subdivided. The others are final, and contribute to the bound.
            outer[:, is_open] = -np.inf
            is_nearer = outer.max(axis=1) > bound
            critical[:, is_nearer] = block[:, outer.argmax(axis=1)[is_nearer]]
            bound = np.maximum(bound, outer.max(axis=1))
            # Sag falls with the square of an interval's length, and needs to fall only until it fits in the room.
            is_open &= block[1] - block[0] > _MIN_INTERVAL * np.maximum(np.abs(block[1]), 1)
            pieces = np.ceil(np.sqrt(sag[is_open] / (tolerance + room[is_open] / 2))).clip(2, _MAX_PIECES).astype(int)
            spend(int(pieces.sum()))
            finer.append(_subdivide(block[:, is_open], pieces))
        intervals = np.concatenate(finer, axis=1)
    return ClipReach(seen, np.maximum(seen, bound), critical)


def rest_reaches(rig: Rig, meshes: PatchedMeshes) -> Iterator[Floats]:
    """Yield each mesh's (6,) reach when no clip moves it."""
    sweeps = _sweeps(rig, Clip("", 0, np.zeros(1), {}, lambda _: {}, {}), meshes, np.zeros((2, 1)))
    for _, patches in meshes:
        yield np.max([next(sweeps).reach(np.zeros(1, int))[:, 0] for _ in patches], axis=0)


def _sweeps(rig: Rig, clip: Clip, moving: PatchedMeshes, intervals: Floats) -> Iterator[Sweep]:
    nodes = {node for _, patches in moving for patch in patches for node in patch.skin.nodes}
    joints = stack_joints(rig.over(clip, intervals), nodes, intervals.shape[1])
    for mesh, patches in moving:
        shares = target_weights(mesh.morphs, morph_weights(mesh, clip, intervals)) if any(mesh.morphs) else None
        yield from (Sweep(patch, joints, shares) for patch in patches)


def morph_weights(mesh: RiggedMesh, clip: Clip, intervals: Floats) -> Values:
    motion = clip.morph_weights.get(mesh.graph_node)
    return motion(intervals) if motion else constant(np.array(mesh.morph_weights))


def _outer_reach(sweeps: Sequence[Sweep], seen: Floats) -> tuple[Floats, Floats]:
    """Return a (6, n) bound on each interval's reach, and the (n,) greatest sag in it. Update `seen` in place."""
    rough = [sweep.rough_reach() + sweep.sag for sweep in sweeps]
    farthest = np.array([reach.max(axis=1) for reach in rough]).clip(max=np.finfo(float).max)
    outer, sag = np.full(rough[0].shape, -np.inf), np.zeros(rough[0].shape[1])
    for index in np.argsort((farthest.max(axis=0) - farthest).min(axis=1), kind="stable"):  # outermost first
        sweep, reach = sweeps[index], rough[index]
        near = np.flatnonzero(~(reach <= seen[:, None]).all(axis=0))
        if len(near):
            exact = sweep.reach(near)
            np.maximum(seen, exact.max(axis=1), out=seen)
            reach[:, near] = exact + sweep.sag[near]
            sag[near] = np.maximum(sag[near], sweep.sag[near])
            outer[:, near] = np.maximum(outer[:, near], reach[:, near])
    return outer, sag


def _tolerance(seen: Floats, fraction: float) -> float:
    """Return the search's tolerance, which is never finer than the float32 precision of the box."""
    return max(fraction * diagonal(seen), float(np.abs(seen).max()) * 2.0**-24, 1e-37)


def _subdivide(intervals: Floats, pieces: Indices) -> Floats:
    """Cut each of the (2, n) intervals into `pieces[i]` equal intervals."""
    starts, ends = np.repeat(intervals, pieces, axis=1)
    along = (ranks(pieces) + np.array([[0], [1]])) / np.repeat(pieces, pieces)
    cuts: Floats = np.where(along == 1, ends, starts + (ends - starts) * along)
    return cuts
