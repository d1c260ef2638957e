"""Faces of any shape become triangles. Nearly all can be fans, which numpy finds for many faces at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from assetproc.formats.meshes.faces import check_indices, fan_triangles, triangle_counts
from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.settings.model import ModelSettings

_BLOCK = 2**15  # corners looked at together: few enough to stay in the processor's cache
_NEGLIGIBLE = 1e-9  # of a face's area
_FLAT = 0.01  # of a face's width: how far its corners may lie off one plane


class Triangulator:
    """Cuts one file's faces, and counts those whose edges cross if the settings make that matter."""

    def __init__(self, settings: ModelSettings) -> None:
        # A box or a hull needs only the corners.
        self._is_counting = settings.collider in ("static", "dynamic", "mesh", "parts") or "parts" in settings.volumes
        self.crossed_faces = 0

    def triangles(self, vertices: Floats, corners: Indices, sizes: Indices) -> Indices:
        """As `face_triangles`."""
        triangles = face_triangles(vertices, corners, sizes)
        if self._is_counting:
            self.crossed_faces += sum(_crossed_count(vertices, rings) for _, rings in _by_size(corners, sizes))
        return triangles


def face_triangles(vertices: Floats, corners: Indices, sizes: Indices) -> Indices:
    """The triangles of faces of these sizes, whose corners lie end to end.

    A face of n corners gives n - 2, which are wound as it is and reach all its corners. Some may have no area.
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


def pierced_triangles(vertices: Floats, outline: Indices, holes: Sequence[Indices]) -> Indices:
    """The triangles of one face, less its holes."""
    from assetproc.formats.meshes.concave import constrained_triangles

    rings = [outline, *(hole for hole in holes if len(hole) > 2)]
    check_indices(np.concatenate(rings), len(vertices))
    triangles = None
    if len(outline) > 2:
        triangles = constrained_triangles(vertices, rings, _fan_normals(vertices, outline[:, None]).sum(axis=1)[:, 0])
    return fan_triangles(outline, np.array([len(outline)])) if triangles is None else triangles


def _by_size(corners: Indices, sizes: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Blocks of faces that have one size, above 3, each with its (size, faces) corners."""
    first_corners = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 3]).astype(int).tolist():
        faces, step = np.flatnonzero(sizes == size), _BLOCK // size + 1
        for start in range(0, len(faces), step):
            block = faces[start : start + step]
            yield block, corners[first_corners[block] + np.arange(size)[:, None]]


def _concave_triangles(vertices: Floats, rings: Indices) -> Indices:
    """(faces, size - 2, 3). A face with a single dent is a fan about that corner."""
    size, count = rings.shape
    points, normals = _points(vertices, rings), _fan_normals(vertices, rings).sum(axis=1, keepdims=True)
    turns = _cross(points - np.roll(points, 1, axis=1), np.roll(points, -1, axis=1) - points)
    dents = (turns * normals).sum(axis=0).argmin(axis=0)
    rings = np.take_along_axis(rings, (dents + np.arange(size)[:, None]) % size, axis=0)
    triangles = fan_triangles(rings.T.ravel(), np.full(count, size)).reshape(count, -1, 3)
    if size > 4:  # a quad that folds about both its diagonals is twisted, and has no better triangles
        for face in np.flatnonzero(_is_fan_folded(vertices, rings)):
            from assetproc.formats.meshes.concave import constrained_triangles  # few files need shapely

            if (found := constrained_triangles(vertices, [rings[:, face]], normals[:, 0, face])) is not None:
                triangles[face] = found
    return triangles


def _crossed_count(vertices: Floats, rings: Indices) -> int:
    """Of the flat faces. The edges of a twisted one pass each other."""
    from assetproc.formats.meshes.concave import crossed_count

    # The lobes of a bow tie cancel in its own normal, so that of its largest triangle serves.
    normals, points = _fan_normals(vertices, rings), _points(vertices, rings)
    largest = np.take_along_axis(normals, (normals * normals).sum(axis=0).argmax(axis=0)[None, None], axis=1)
    is_folded = (normals * largest).sum(axis=0).min(axis=0) < 0
    heights = (points * largest).sum(axis=0) / np.linalg.norm(largest, axis=0)
    is_flat = np.ptp(heights, axis=0) < _FLAT * np.ptp(points, axis=1).max(axis=0)
    kept_axes = (np.abs(largest).argmax(axis=0) + np.array([[1], [2]])) % 3
    return crossed_count(np.take_along_axis(points, kept_axes[:, None], axis=0).T[is_folded & is_flat])


def _is_fan_folded(vertices: Floats, rings: Indices) -> Mask:
    """For each face, whether its fan has a triangle that faces backwards, and so covers what the face does not."""
    normals = _fan_normals(vertices, rings)
    whole = normals.sum(axis=1, keepdims=True)
    is_folded: Mask = (normals * whole).sum(axis=0).min(axis=0) < -_NEGLIGIBLE * (whole * whole).sum(axis=(0, 1))
    return is_folded


def _fan_normals(vertices: Floats, rings: Indices) -> Floats:
    """(3, size - 2, faces), each twice as long as its triangle's area. Their sum is Newell's normal of the face."""
    points = _points(vertices, rings)
    spokes = points[:, 1:] - points[:, :1]
    return _cross(spokes[:, :-1], spokes[:, 1:])


def _points(vertices: Floats, rings: Indices) -> Floats:
    """(3, size, faces) from (size, faces). numpy is several times faster along a long axis, so the faces come last."""
    return np.moveaxis(vertices.take(rings, axis=0), -1, 0).astype(float, order="C")


def _cross(first: Floats, second: Floats) -> Floats:
    (a, b, c), (x, y, z) = first, second
    return np.stack([b * z - c * y, c * x - a * z, a * y - b * x])
