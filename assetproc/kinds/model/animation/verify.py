"""Check a clip's box as it will be written, by posing whole meshes at instants that the search did not evaluate."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.animation.clips import Clip
from assetproc.formats.meshes.animation.rig import Rig
from assetproc.formats.meshes.posing import morphed, skinned
from assetproc.geometry.arrays import Floats
from assetproc.kinds.model.animation.search import morph_weights
from assetproc.kinds.model.rigged import RiggedMesh
from assetproc.sidecar.models import Box3

# The search cuts intervals into equal pieces, so it never lands on an irrational fraction of one.
_GOLDEN = (5**0.5 - 1) / 2
_SPREAD = np.arange(1, 3) * _GOLDEN % 1


def verify_clip(box: Box3, rig: Rig, clip: Clip, meshes: Sequence[RiggedMesh], critical: Floats) -> None:
    """Test an instant in each of the (2, 6) `critical` intervals, and two more instants elsewhere in the clip."""
    start, end = clip.times[[0, -1]]
    instants = np.union1d(critical[0] + (critical[1] - critical[0]) * _GOLDEN, start + (end - start) * _SPREAD)
    intervals = np.array([instants, instants])
    worlds = rig.over(clip, intervals)
    at = cache(lambda node: worlds[node].matrices(len(instants))[:, :, 0])
    weightless = np.zeros((3, 4, len(instants)))  # stands in for joints with no weight, which the rig omits
    low, high = np.array([box.min, box.max], np.float32)
    for mesh in meshes:
        matrices = np.array([at(node) if node in worlds else weightless for node in mesh.skin.nodes])
        weights = morph_weights(mesh, clip, intervals).ends[:, 0]
        vertices = morphed(mesh.vertices, zip(mesh.morphs, weights, strict=True))
        posed = skinned(vertices, mesh.skin, matrices.transpose(3, 0, 1, 2) @ mesh.skin.inverse_binds)
        least, greatest = np.array([posed.min(axis=1), posed.max(axis=1)], np.float32)
        is_inside = ((least >= low) & (greatest <= high)).all(axis=1)
        if not is_inside.all():
            raise AssetError(
                Code.UNVERIFIED,
                f"the box of clip '{clip.name}' leaves a vertex outside at {instants[is_inside.argmin()]:g} s;"
                " leave the clip out of model.clips, and please report this",
            )
