"""A posed mesh with its transform, and the keys that let instances of one mesh share slow searches."""

from collections.abc import Hashable, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from assetproc.formats.meshes.faces import by_first_use
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY, transformed

_BLOCK = 2**13  # This many vertices are transformed at a time, so that they stay in the CPU's cache.


class Mesh(Struct, frozen=True):
    """The triangles that one node draws with one material. It becomes one Geometry of the sidecar."""

    path: tuple[str, ...]  # node names, from the root down to this node
    material: str | None
    vertices: Floats  # (n, 3) in the node's own space. Every vertex belongs to a triangle
    triangles: Indices  # (m, 3), with m above 0
    transform: Floats  # (4, 4) from the node's space to the model's, for column vectors
    node: int = 0  # the index in `Scene.nodes` of the node that draws it


def placed_vertices(mesh: Mesh) -> Floats:
    """Return the (n, 3) vertices in the model's space, as float64."""
    return transformed(mesh.vertices, mesh.transform)


def placed_extents(meshes: Sequence[Mesh]) -> Floats:
    """Return (meshes, 2, 3): each mesh's minimum and maximum corner in the model's space."""
    extents = np.empty((len(meshes), 2, 3))
    # Numpy's overhead per call dominates for small meshes, so meshes with equal vertex counts are batched.
    for size, same_size in by_first_use(np.arange(len(meshes)), np.array([len(mesh.vertices) for mesh in meshes])):
        step = _BLOCK // size + 1
        for rows in (same_size[first : first + step] for first in range(0, len(same_size), step)):
            extents[rows, 0], extents[rows, 1] = _extents_of_one_size([meshes[row] for row in rows.tolist()])
    return extents


def _extents_of_one_size(meshes: Sequence[Mesh]) -> tuple[Floats, Floats]:
    is_moved = any(mesh.transform is not IDENTITY for mesh in meshes)
    matrices = np.array([mesh.transform for mesh in meshes])
    lows, highs = np.full((len(meshes), 3), np.inf), np.full((len(meshes), 3), -np.inf)
    for start in range(0, len(meshes[0].vertices), _BLOCK):
        # numpy is several times faster along a long axis, so the vertices come last in memory.
        points = np.array([mesh.vertices[start : start + _BLOCK].T for mesh in meshes]).swapaxes(1, 2)
        placed = transformed(points, matrices) if is_moved else points
        lows, highs = np.minimum(lows, placed.min(axis=1)), np.maximum(highs, placed.max(axis=1))
    return lows, highs


class MatrixFactors(NamedTuple):
    """A transform's linear part, factored as `scale * rotation @ stretch`.

    The best box or capsule stays the best when it is rotated, mirrored or uniformly scaled. So one search on the
    stretched mesh serves every node that has the same stretch.
    """

    scale: float
    rotation: Floats  # (3, 3), which may include a mirror
    stretch: Floats  # (3, 3): the non-uniform scale and shear, with 1 as the largest entry

    @property
    def stretch_key(self) -> Hashable:
        return (self.stretch.round(5) + 0.0).tobytes()  # adding zero turns -0.0 into 0.0


def factor_matrix(matrix: Floats) -> MatrixFactors:
    rotation, stretch = np.linalg.qr(matrix[:3, :3])
    signs, scale = np.where(stretch.diagonal() < 0, -1, 1), np.abs(stretch).max() or 1.0
    return MatrixFactors(scale, rotation * signs, (stretch * signs[:, None] / scale).round(12))


def mesh_key(mesh: Mesh) -> Hashable:
    """Return a key that is equal for meshes with identical vertices and triangles."""
    return tuple((array.dtype, sha256(array.tobytes()).digest()) for array in (mesh.vertices, mesh.triangles))
