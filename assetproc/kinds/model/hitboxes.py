"""Choose the bones that keep a hitbox under `model.max_bones`, and hand them the vertices of the others.

A bone matters by its reach: the distance from its joint to its farthest vertex, which is how far that vertex swings.
The bone with the shortest reach is merged into its nearest remaining ancestor, again and again. So the fingers join the
hand one by one, and the hand comes to reach far enough to be kept.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import transformed
from assetproc.sidecar.models import Bone


def merged_points(
    points: Mapping[int, Floats], bones: Sequence[Bone], transforms: Floats, carried: Collection[int], limit: int
) -> dict[int, Floats]:
    """Return the (n, 3) points of the `limit` bones that remain, by bone index and in each bone's own space.

    `transforms` is (bones, 4, 4), at rest. The `carried` bones, such as swords and hats, are the first to be merged.
    """
    at_rest = {bone: transformed(own, transforms[bone]) for bone, own in points.items()}
    reaches = {
        bone: 0 if bone in carried else float(np.linalg.norm(own - transforms[bone, :3, 3], axis=1).max())
        for bone, own in at_rest.items()
    }
    heirs = _heirs(reaches, bones, limit)
    merged = defaultdict(list)
    for bone, own in points.items():
        heir = heirs[bone]
        merged[heir].append(own if heir == bone else transformed(at_rest[bone], np.linalg.pinv(transforms[heir])))
    return {bone: np.concatenate(own) for bone, own in merged.items()}


def _heirs(reaches: dict[int, float], bones: Sequence[Bone], limit: int) -> list[int]:
    """Return for each bone the bone whose hitbox holds its vertices. `reaches` has the bones that have vertices."""

    def rank(bone: int) -> tuple[float, int]:
        return float(f"{reaches.get(bone, 0):.4g}"), bone  # rounding keeps noise from deciding between equal bones

    heirs = list(range(len(bones)))
    queue = sorted(rank(index) for index, bone in enumerate(bones) if bone.parent is not None)
    while queue and len(reaches) > limit:
        _, bone = queued = heapq.heappop(queue)
        if rank(bone) > queued:  # it has inherited vertices since it was queued
            heapq.heappush(queue, rank(bone))
            continue
        heir = bones[bone].parent
        assert heir is not None
        while heirs[heir] != heir:
            heirs[heir] = heirs[heirs[heir]]  # this shortens the path for the next search
            heir = heirs[heir]
        heirs[bone] = heir
        if (reach := reaches.pop(bone, None)) is not None:
            between = math.dist(bones[bone].transform[12:15], bones[heir].transform[12:15]) if reach else 0
            reaches[heir] = max(reaches.get(heir, 0), between + reach)

    # If there are still too many, they are all roots and have no ancestor. The smallest then join the largest.
    kept = sorted(reaches, key=rank, reverse=True)
    lost = set(kept[limit:])
    for bone in range(len(heirs)):  # an ancestor comes first, so its heir is already final
        heirs[bone] = kept[0] if bone in lost else heirs[heirs[bone]]
    return heirs
