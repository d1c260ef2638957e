"""What lets the nodes that draw one mesh share the costly searches on it."""

from collections.abc import Hashable
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.kinds.model.mesh import Mesh


class Factors(NamedTuple):
    """A matrix less its translation, as `scale * turn @ stretch`.

    A box, a capsule or a cut stays the best when it is turned, mirrored or scaled evenly. So a search is made on the
    stretched mesh, and serves every node with that stretch.
    """

    scale: float
    turn: Floats  # (3, 3), and may mirror
    stretch: Floats  # (3, 3), with 1 as its largest entry

    @property
    def stretch_key(self) -> Hashable:
        return (self.stretch.round(5) + 0.0).tobytes()  # adding zero turns -0.0 into 0.0


def factors(matrix: Floats) -> Factors:
    turn, stretch = np.linalg.qr(matrix[:3, :3])
    signs, scale = np.where(stretch.diagonal() < 0, -1, 1), np.abs(stretch).max() or 1.0
    return Factors(scale, turn * signs, (stretch * signs[:, None] / scale).round(12))


def mesh_key(mesh: Mesh) -> Hashable:
    """Equal for meshes of equal vertices and triangles."""
    return tuple((array.dtype, sha256(array.tobytes()).digest()) for array in (mesh.vertices, mesh.triangles))
