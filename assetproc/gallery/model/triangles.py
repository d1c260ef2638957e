"""Prepares a model's triangles for drawing: scaled to the unit cube, and few enough for the viewer to keep up."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.kinds.model.mesh import Mesh, placed_vertices
from assetproc.sidecar.models import Box3

MAX_TRIANGLES = 100_000
_BATCH = 1 << 15
_FINEST_GRID, _COARSEST_GRID = 4096, 64  # In cells across the model.


class Space(NamedTuple):
    """Moves and scales a model to the unit cube around the origin, so that one set of tolerances suits every model."""

    center: Floats
    size: float

    @classmethod
    def around(cls, box: Box3) -> Self:
        return cls(np.add(box.min, box.max) / 2, float(np.subtract(box.max, box.min).max()) or 1.0)

    def normalised(self, points: Floats) -> Floats:
        return (points - self.center) / self.size


def model_triangles(meshes: Sequence[Mesh], space: Space, notes: list[str]) -> Floats:
    """Return the meshes' triangles, as (n, 3, 3). If they had to be simplified, add a note that says so."""
    triangles, count = simplified(_batches(meshes, space), MAX_TRIANGLES), sum(len(mesh.triangles) for mesh in meshes)
    if len(triangles) < count:
        notes.append(f"The model is simplified from {count:,} triangles to {len(triangles):,}, which may hide details.")
    return triangles


def simplified(batches: Iterable[Floats], limit: int) -> Floats:
    """Join batches of triangles. If there are more than `limit`, merge all the corners in each cell of a grid.

    The grid gets coarser until few enough triangles remain. A heap of large triangles survives even the coarsest
    grid, so in that case only a sample of them is kept.
    """
    kept: Floats = np.empty((0, 3, 3))
    grid, stride = 0, 1
    for batch in batches:
        kept = np.concatenate([kept, _survivors(batch, grid)[::stride] if grid else batch])
        while len(kept) > limit and grid != _COARSEST_GRID:
            grid = grid // 2 or _FINEST_GRID
            kept = _survivors(kept, grid)
        while len(kept) > limit:
            kept, stride = kept[::2], stride * 2
    if not grid:
        return kept
    _, cells, counts = np.unique(_cell_ids(kept, grid).ravel(), return_inverse=True, return_counts=True)
    means: Floats = np.column_stack([np.bincount(cells, values) / counts for values in kept.reshape(-1, 3).T])
    return means[cells].reshape(-1, 3, 3)


def _survivors(triangles: Floats, grid: int) -> Floats:
    """Return the triangles whose corners lie in three different cells."""
    a, b, c = _cell_ids(triangles, grid).T
    survivors: Floats = triangles[(a != b) & (b != c) & (c != a)]
    return survivors


def _cell_ids(triangles: Floats, grid: int) -> Floats:
    """Return a number for the cell of each corner, as (n, 3)."""
    cells = np.floor(triangles * grid)
    ids: Floats = (cells[..., 0] * 2**16 + cells[..., 1]) * 2**16 + cells[..., 2]
    return ids


def _batches(meshes: Sequence[Mesh], space: Space) -> Iterator[Floats]:
    """Yield the triangles in batches, because a mesh with many instances may not fit in memory all at once."""
    waiting, count = [], 0
    for mesh in meshes:
        vertices = space.normalised(placed_vertices(mesh))
        for start in range(0, len(mesh.triangles), _BATCH):
            waiting.append(vertices[mesh.triangles[start : start + _BATCH]])
            if (count := count + len(waiting[-1])) >= _BATCH:
                yield np.concatenate(waiting)
                waiting, count = [], 0
    if waiting:
        yield np.concatenate(waiting)
