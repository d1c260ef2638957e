"""Triangulates faces of any shape.

Nearly every face can be split into a fan around its first corner, which numpy does for many faces at once. The fan is
wrong if it is "folded": one of its triangles faces backwards, and so covers area outside the face. Such a face is tried
again as a fan around its most concave corner. If that fan is folded too, the face goes to concave.py.

Vertices are (n, 3), and faces.py describes `corners` and `sizes`. `rings` holds the (size, faces) vertex indices of
faces that all have the same size. The faces are on the last axis because numpy is several times faster when the last
axis is long.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from assetproc.formats.meshes.faces import check_indices, fan_triangles, triangle_counts
from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.settings.model import ModelSettings

_BLOCK = 2**15  # corners to process at a time, which is few enough to stay in the CPU's cache
_NEGLIGIBLE = 1e-9  # a backward triangle is ignored if it has less than this fraction of its face's area
_FLAT = 0.01  # a face is flat if its corners are within this fraction of its width from one plane


class Triangulator:
    """Triangulates one file's faces. It also counts the faces whose edges cross, if the settings make them matter."""

    def __init__(self, settings: ModelSettings) -> None:
        # Crossed edges cannot affect a box or a hull, which depends only on the vertices.
        needs_faces = settings.collider_kinds & {"static", "dynamic", "mesh", "parts"}
        self._is_counting = bool(needs_faces) or "parts" in settings.volumes
        self.crossed_faces = 0

    def triangles(self, vertices: Floats, corners: Indices, sizes: Indices) -> Indices:
        """Return the result of `face_triangles`, and add to the count of crossed faces."""
        triangles = face_triangles(vertices, corners, sizes)
        if self._is_counting:
            self.crossed_faces += sum(_crossed_count(vertices, rings) for _, rings in _by_size(corners, sizes))
        return triangles


def face_triangles(vertices: Floats, corners: Indices, sizes: Indices) -> Indices:
    """Return the faces' triangles as (m, 3) vertex indices.

    A face with n corners gets n - 2 triangles, which keep its winding and use all its corners. Some may have no area.
    """
    triangles = fan_triangles(corners, sizes)
    if sizes.max(initial=0) <= 3:
        return triangles
    check_indices(triangles, len(vertices))
    counts = triangle_counts(sizes)
    first_triangles = np.cumsum(counts) - counts
    for faces, rings in _by_size(corners, sizes):
        is_folded = _is_fan_folded(vertices, rings)
        if is_folded.any():
            rows = first_triangles[faces[is_folded], None] + np.arange(len(rings) - 2)
            triangles[rows] = _concave_triangles(vertices, rings[:, is_folded])
    return triangles


def triangles_with_holes(vertices: Floats, outline: Indices, holes: Sequence[Indices]) -> Indices:
    """Return the (m, 3) triangles of one face that has holes. If it is too tangled, return a fan of its outline."""
    from assetproc.formats.meshes.concave import constrained_triangles

    rings = [outline, *(hole for hole in holes if len(hole) > 2)]
    check_indices(np.concatenate(rings), len(vertices))
    triangles = None
    if len(outline) > 2:
        triangles = constrained_triangles(vertices, rings, _fan_normals(vertices, outline[:, None]).sum(axis=1)[:, 0])
    return fan_triangles(outline, np.array([len(outline)])) if triangles is None else triangles


def _by_size(corners: Indices, sizes: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Yield the faces with more than three corners, in blocks of one size. Each block is its face indices and rings."""
    first_corners = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 3]).astype(int).tolist():
        faces, step = np.flatnonzero(sizes == size), _BLOCK // size + 1
        for start in range(0, len(faces), step):
            block = faces[start : start + step]
            yield block, corners[first_corners[block] + np.arange(size)[:, None]]


def _concave_triangles(vertices: Floats, rings: Indices) -> Indices:
    """Return the (faces, size - 2, 3) triangles of faces whose first fan was folded."""
    size, count = rings.shape
    points, normals = _points(vertices, rings), _fan_normals(vertices, rings).sum(axis=1, keepdims=True)
    turns = _cross(points - np.roll(points, 1, axis=1), np.roll(points, -1, axis=1) - points)
    most_concave = (turns * normals).sum(axis=0).argmin(axis=0)
    rings = np.take_along_axis(rings, (most_concave + np.arange(size)[:, None]) % size, axis=0)
    triangles = fan_triangles(rings.T.ravel(), np.full(count, size)).reshape(count, -1, 3)
    if size > 4:  # a quad that folds on both diagonals is twisted, and has no better triangulation
        for face in np.flatnonzero(_is_fan_folded(vertices, rings)):
            from assetproc.formats.meshes.concave import constrained_triangles  # few files need shapely

            if (found := constrained_triangles(vertices, [rings[:, face]], normals[:, 0, face])) is not None:
                triangles[face] = found
    return triangles


def _crossed_count(vertices: Floats, rings: Indices) -> int:
    """Count the flat faces whose edges cross. In a twisted face, the edges pass each other without meeting."""
    from assetproc.formats.meshes.concave import crossed_count

    # The two halves of a bow tie cancel out in the face's normal, so the largest triangle's normal is used instead.
    normals, points = _fan_normals(vertices, rings), _points(vertices, rings)
    largest = np.take_along_axis(normals, (normals * normals).sum(axis=0).argmax(axis=0)[None, None], axis=1)
    is_folded = (normals * largest).sum(axis=0).min(axis=0) < 0
    heights = (points * largest).sum(axis=0) / np.linalg.norm(largest, axis=0)
    is_flat = np.ptp(heights, axis=0) < _FLAT * np.ptp(points, axis=1).max(axis=0)
    kept_axes = (np.abs(largest).argmax(axis=0) + np.array([[1], [2]])) % 3
    return crossed_count(np.take_along_axis(points, kept_axes[:, None], axis=0).T[is_folded & is_flat])


def _is_fan_folded(vertices: Floats, rings: Indices) -> Mask:
    """Return a (faces,) mask of the faces whose fan has a backward triangle."""
    normals = _fan_normals(vertices, rings)
    face_normals = normals.sum(axis=1, keepdims=True)
    is_folded: Mask = (normals * face_normals).sum(axis=0).min(axis=0) < -_NEGLIGIBLE * (
        face_normals * face_normals
    ).sum(axis=(0, 1))
    return is_folded


def _fan_normals(vertices: Floats, rings: Indices) -> Floats:
    """Return the (3, size - 2, faces) normals of the fans' triangles.

    The length of each is twice its triangle's area, so their sum is the face's normal by Newell's method.
    """
    points = _points(vertices, rings)
    spokes = points[:, 1:] - points[:, :1]
    return _cross(spokes[:, :-1], spokes[:, 1:])


def _points(vertices: Floats, rings: Indices) -> Floats:
    """Return the (3, size, faces) positions of the rings' corners."""
    return np.moveaxis(vertices.take(rings, axis=0), -1, 0).astype(float, order="C")


def _cross(first: Floats, second: Floats) -> Floats:
    """Return the cross products of vectors whose x, y and z are on the first axis."""
    (a, b, c), (x, y, z) = first, second
    return np.stack([b * z - c * y, c * x - a * z, a * y - b * x])
