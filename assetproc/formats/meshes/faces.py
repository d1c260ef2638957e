"""Index arithmetic on faces: turning fans and strips into triangles, grouping triangles and dropping unused vertices.

A list of faces is passed as two flat arrays. `corners` holds the vertex indices of all the faces, one face after
another, and `sizes` holds the number of corners in each face. Triangles are (m, 3) vertex indices.
"""

from collections.abc import Iterator

import numpy as np

from assetproc.formats.meshes.limits import damaged
from assetproc.geometry.arrays import Floats, Indices

_BLOCK = 2**16  # numpy copies an index array to 64 bits before using it, so a large one is used in blocks


def triangle_counts(sizes: Indices) -> Indices:
    """Return the number of triangles in each face. A point or a line has none."""
    return np.maximum(sizes, 2) - 2


def fan_triangles(corners: Indices, sizes: Indices) -> Indices:
    """Split each face into a fan of triangles around its first corner."""
    if (sizes == 3).all():
        return corners.reshape(-1, 3)
    first, step = _triangle_steps(sizes)
    return np.stack([corners[first], corners[first + step + 1], corners[first + step + 2]], axis=1)


def strip_triangles(corners: Indices, sizes: Indices) -> Indices:
    """Split each triangle strip into triangles. Every second one is reversed, so that all have the same winding."""
    first, step = _triangle_steps(sizes)
    start, odd = first + step, step % 2
    return np.stack([corners[start], corners[start + 1 + odd], corners[start + 2 - odd]], axis=1)


def _triangle_steps(sizes: Indices) -> tuple[Indices, Indices]:
    """Return two (m,) arrays: where each triangle's face starts in `corners`, and the triangle's number in its face."""
    counts = triangle_counts(sizes)
    return np.repeat(np.cumsum(sizes) - sizes, counts), ranks(counts)


def ranks(sizes: Indices) -> Indices:
    """Concatenate range(size) for each size. For example, [2, 3] becomes [0, 1, 0, 1, 2]."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def by_first_use(rows: Indices, keys: Indices) -> Iterator[tuple[int, Indices]]:
    """Group the rows by their keys. Yield each key with its rows, in the order in which the keys first appear."""
    if not len(keys):
        return
    if (keys == keys[0]).all():
        yield int(keys[0]), rows
        return
    order = np.argsort(keys, kind="stable")
    bounds = np.r_[0, np.flatnonzero(np.diff(keys[order])) + 1, len(keys)]
    firsts = order[bounds[:-1]]
    for key, start, end in np.c_[keys[firsts], bounds[:-1], bounds[1:]][firsts.argsort()].tolist():
        yield key, rows[order[start:end]]


def check_indices(indices: Indices, vertex_count: int) -> tuple[int, int]:
    """Raise an error if a vertex index is out of range. Otherwise return the lowest and the highest index."""
    low, high = int(indices.min()), int(indices.max())
    if low < 0 or high >= vertex_count:
        raise damaged(f"a face's index is out of range: the mesh has {vertex_count:,} vertices")
    return low, high


def used_vertices(triangles: Indices, vertex_count: int) -> tuple[Indices | slice, Indices]:
    """Return the sorted indices of the vertices that the triangles use, and the triangles renumbered to match."""
    low, high = check_indices(triangles, vertex_count)
    if high - low > 4 * triangles.size:  # the triangles use only a few vertices of a large shared list
        used, renumbered = np.unique(triangles, return_inverse=True)
        return used, renumbered.reshape(-1, 3)
    if low:
        triangles = triangles - low
    is_used = np.zeros(high - low + 1, bool)
    for start in range(0, len(triangles), _BLOCK):
        is_used[triangles[start : start + _BLOCK].astype(np.intp)] = True
    if is_used.all():
        return slice(low, high + 1), triangles
    return np.flatnonzero(is_used) + low, (np.cumsum(is_used, dtype=np.int32) - 1)[triangles]


def compacted(vertices: Floats, triangles: Indices) -> tuple[Floats, Indices]:
    """Drop the unused rows of the (n, 3) vertices. Return the remaining vertices and the renumbered triangles."""
    used, triangles = used_vertices(triangles, len(vertices))
    return vertices[used], triangles
