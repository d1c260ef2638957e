"""Test whether a character would walk on a convex shape as it would on the mesh that it was fitted to.

A small gap is not enough for that. A box around a road and its pavement has a small gap, but it raises the whole road.
And by its winding number a house with no inner faces is solid, so a box that shuts its doorway has no gap at all.

A character's foot is taken to be a ball as wide as the tolerance, so a crack that the ball rolls over may be filled.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, random_points
from assetproc.geometry.volumes.surface import sample_faces
from assetproc.geometry.volumes.vectors import area_vectors, unit

_UP = np.array([0.0, 1, 0])
_MAX_SLOPE = 46  # in degrees. Most character controllers climb up to 45
_FOOT_RADIUS = 0.5  # This is a fraction of the tolerance.
_MAX_RISE = 0.1  # how far a floor may be from the art, as a fraction of the tolerance
_FLOOR_SAMPLES = 1000
_SHAPE_SAMPLES = 300


class WalkingTest:
    """Tests shapes against one mesh of (n, 3) vertices and (m, 3) triangles.

    Up is +Y if `is_upright`. Otherwise the shapes will be used at several tilts, and any side may be a floor.
    """

    def __init__(
        self, vertices: Floats, triangles: Indices, finder: GapFinder, tolerance: float, is_upright: bool
    ) -> None:
        self._faces, self._finder, self._is_upright = vertices[triangles], finder, is_upright
        self._tolerance, self._radius = max(tolerance, finder.noise), _FOOT_RADIUS * tolerance
        self._rise, self._bottom = max(_MAX_RISE * tolerance, finder.noise), vertices[:, 1].min()

    def passes(self, points: Floats, others: Sequence[Polytope]) -> bool:
        """Test the hull of (n, 3) points. The places where it meets the `others` cannot be reached, so do not count."""
        hull = convex_hull(points)
        return not (self._buries_a_floor(hull) or self._stands_off(hull, others))

    @cached_property
    def _floors(self) -> tuple[Floats, Floats]:
        """Return (n, 3) points on the faces that are level enough to stand on, and their (n, 3) normals."""
        normals = unit(area_vectors(self._faces))
        faces, normals = self._faces[self._is_floor(normals)], normals[self._is_floor(normals)]
        if not len(faces):
            return normals, normals
        points, owners = sample_faces(faces, _FLOOR_SAMPLES)
        # The middles of the faces are added so that a narrow step beside a wide floor is not missed.
        some = slice(None, None, 1 + len(faces) // _FLOOR_SAMPLES)
        return np.concatenate([points, faces[some].mean(axis=1)]), np.concatenate([normals[owners], normals[some]])

    def _is_floor(self, normals: Floats) -> Mask:
        return normals[:, 1] > (np.cos(np.radians(_MAX_SLOPE)) if self._is_upright else -np.inf)

    def _buries_a_floor(self, hull: Polytope) -> bool:
        """Return whether the hull rises above a place on the mesh that has room for a foot."""
        points, normals = self._floors
        is_buried = hull.heights(points + self._rise * (_UP if self._is_upright else normals)).max(axis=1) < 0
        feet = (points + max(self._radius, self._rise) * normals)[is_buried]
        feet = feet[self._finder.is_farther(feet, 0.98 * self._radius)]
        return bool(self._finder.is_air(feet).any())

    def _stands_off(self, hull: Polytope, others: Sequence[Polytope]) -> bool:
        """Return whether the hull shuts an opening in the mesh, or has a floor where the mesh has none."""
        points, normals = self._surface_samples(hull)
        # Scenery is often modelled without an underside, and nothing can enter through that hole.
        is_exposed = ~((normals[:, 1] < -0.99) & (points[:, 1] < self._bottom + self._rise) & self._is_upright)
        for other in others:
            is_exposed &= other.heights(points).max(axis=1) > self._finder.noise
        feet = (points + self._radius * normals)[is_exposed & self._is_floor(normals)]
        if self._finder.is_farther(feet, self._radius + self._rise).any():
            return True
        return bool(self._finder.is_farther(points[is_exposed], self._tolerance).any())

    def _surface_samples(self, hull: Polytope) -> tuple[Floats, Floats]:
        """Return (n, 3) points on the hull, and the (n, 3) normals there."""
        seeds = self._finder.seeds
        seeds = seeds[np.abs(hull.heights(seeds).max(axis=1)) < self._tolerance + self._rise]
        points = np.concatenate([hull.vertices, random_points(hull, _SHAPE_SAMPLES, 0)[0], seeds])
        # A corner belongs to several faces. Raising it a little chooses the one that faces up the most.
        nearest = hull.heights(points + self._finder.noise * _UP).argmax(axis=1)
        normals = hull.normals[nearest]
        points = points - normals * ((points * normals).sum(axis=1) - hull.offsets[nearest])[:, None]
        is_on_hull = hull.heights(points).max(axis=1) <= self._finder.noise
        return points[is_on_hull], normals[is_on_hull]
