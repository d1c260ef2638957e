"""A mesh as it is measured: posed, and with its place in the model."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from assetproc.formats.meshes.faces import by_first_use
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY, transformed

_BLOCK = 2**13  # vertices moved at a time: few enough to stay in the processor's cache


class Mesh(Struct, frozen=True):
    """The triangles that one node draws with one material. It becomes one Geometry of the sidecar."""

    path: tuple[str, ...]  # node names, from the root down to this node
    material: str | None
    vertices: Floats  # (n, 3) in the node's own space; a triangle uses each of them
    triangles: Indices  # (m, 3), with m above 0
    transform: Floats  # (4, 4) from the node's space to the model's, for column vectors
    node: int = 0  # which of the scene's nodes draws it


def placed_vertices(mesh: Mesh) -> Floats:
    """The vertices in the model's space, in 64 bits."""
    return transformed(mesh.vertices, mesh.transform)


def placed_extents(meshes: Sequence[Mesh]) -> Floats:
    """(meshes, 2, 3): the least and the greatest of each one's coordinates in the model's space."""
    extents = np.empty((len(meshes), 2, 3))
    # A call to numpy costs more than a small mesh does, so meshes of one size are placed together.
    for size, alike in by_first_use(np.arange(len(meshes)), np.array([len(mesh.vertices) for mesh in meshes])):
        step = _BLOCK // size + 1
        for rows in (alike[first : first + step] for first in range(0, len(alike), step)):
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
