"""Exact convex hulls, including those of flat or collinear points.

They are computed by Qhull: Barber, Dobkin and Huhdanpaa, "The Quickhull algorithm for convex hulls" (1996).
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.cloud import principal_axes, spread_directions, support_points, widths_along
from assetproc.geometry.volumes.vectors import area_vectors, centroid, squared_norms

if TYPE_CHECKING:
    from scipy.spatial import ConvexHull

FLAT = 1e-6  # points count as flat if they are thinner than this fraction of their length
_MAX_DIRECTIONS = 600
_OPTIONS = "Q5"  # skip Qhull's final pass, which only measures the hull's precision


class Polytope(NamedTuple):
    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3), anticlockwise as seen from outside
    normals: Floats  # (m, 3), of unit length
    offsets: Floats  # (m,): a point x is inside where normal · x <= offset
    areas: Floats  # (m,)

    @property
    def volume(self) -> float:
        return float(self.areas @ (self.offsets - self.normals @ self.vertices[0])) / 3

    def heights(self, points: Floats) -> Floats:
        """Return (points, faces): the signed distance of each of the (n, 3) points above each face."""
        heights: Floats = points @ self.normals.T
        heights -= self.offsets
        return heights


class ExactHull:
    """The hull of (n, 3) points, which may span a solid, a plane, a line or a single point.

    Qhull uses one tolerance for all directions, so the points are first stretched to a width of 2 along each of their
    principal axes.
    """

    def __init__(self, points: Floats) -> None:
        self.center, self.axes = centroid(points), principal_axes(points)
        offsets = points - self.center
        self.widths = widths_along(self.axes, offsets)
        is_wide = self.widths > 1e-3 * FLAT * self.widths.max()
        self._stretched = offsets @ (self.axes.T[:, is_wide] * (2 / self.widths[is_wide]))
        if self._stretched.shape[1] > 1:
            self._qhull = _qhull(self._stretched)
            used = _used(self._qhull)
        else:
            used = np.array([self._stretched.argmin(), self._stretched.argmax()] if is_wide.any() else [0])
        self._used = used[np.lexsort(points.take(used, axis=0).T[::-1])]
        self.vertices = points.take(self._used, axis=0)  # (k, 3), sorted

    @cached_property
    def stretched(self) -> Polytope:
        """Return the hull of the stretched points, in the same order as `vertices`. The points must not be flat."""
        return _polytope(self._stretched, self._qhull, self._used)


def hull_vertices(points: Floats) -> Floats:
    """Return the sorted (k, 3) vertices of the hull of the (n, 3) points."""
    return ExactHull(points).vertices


def convex_hull(points: Floats) -> Polytope:
    """Return the hull of (n, 3) points. Flat points are thickened first, which moves the vertices slightly."""
    origin = points[0]
    points, found = _solid_hull(points - origin)
    vertices, triangles, normals, offsets, areas = _polytope(points, found, _used(found))
    return Polytope(vertices + origin, triangles, normals, offsets + normals @ origin, areas)


def hull_size(points: Floats) -> tuple[float, float]:
    """Return the volume and surface area of the hull of (n, 3) points, faster than `convex_hull` would."""
    hull = _solid_hull(points - points[0])[1]
    return hull.volume, hull.area


def subsample(points: Floats, count: int) -> Floats:
    """Choose at most `count` of the (n, 3) points: the extreme ones in many directions, and then random ones."""
    if len(points) <= count:
        return points
    axes = principal_axes(points)
    widths = widths_along(axes, points)
    # Adjust the directions to the shape's proportions. Otherwise nearly all of them would find the tips of a rod.
    directions = spread_directions(min(count, _MAX_DIRECTIONS)) / (widths + (0.01 * widths.max() or 1)) @ axes
    others = points[np.random.default_rng(0).choice(len(points), count - len(directions), replace=False)]
    return np.unique(np.concatenate([support_points([points], directions), others]), axis=0)


def random_points(hull: Polytope, on: int, within: int) -> tuple[Floats, Floats]:
    """Return seeded random points: (on, 3) on the hull's surface, and (within, 3) inside it."""
    random = np.random.default_rng(0)
    faces = np.searchsorted(hull.areas.cumsum(), random.random(on + within) * hull.areas.sum() * (1 - 1e-9))
    # These weights favour the edges, where a shape tends to be farthest from its mesh.
    points = np.einsum("ij,ijk->ik", random.dirichlet([0.6] * 3, on + within), hull.vertices[hull.triangles[faces]])
    middle = hull.vertices.mean(axis=0)
    return points[:on], middle + (points[on:] - middle) * np.cbrt(random.random((within, 1)))


def _used(hull: "ConvexHull") -> Indices:
    """Return the indices of the input points that are vertices of the hull."""
    return np.bincount(hull.simplices.ravel()).nonzero()[0]


def _polytope(points: Floats, hull: "ConvexHull", used: Indices) -> Polytope:
    numbers = np.empty(len(points), int)
    numbers[used] = np.arange(len(used))
    vertices, triangles, normals = points.take(used, axis=0), numbers.take(hull.simplices), hull.equations[:, :3]
    areas = np.einsum("ij,ij->i", area_vectors(vertices.take(triangles, axis=0)), normals)
    triangles = np.where(areas[:, None] < 0, triangles[:, ::-1], triangles)  # Qhull winds them either way
    return Polytope(vertices, triangles, normals, -hull.equations[:, 3], np.abs(areas))


def _solid_hull(points: Floats) -> tuple[Floats, "ConvexHull"]:
    from scipy.spatial import ConvexHull, QhullError

    try:
        return points, ConvexHull(points, qhull_options=_OPTIONS)
    except QhullError:
        thickness = FLAT * (np.sqrt(squared_norms(points).max()) or 1)
        points = hull_vertices(points)  # Qhull can loop for ever on a thin slab with nearly equal points
        for axis in principal_axes(points):
            if np.ptp(points @ axis) < thickness:
                points = np.concatenate([points - thickness * axis, points + thickness * axis])
        return points, _qhull(points)


def _qhull(points: Floats) -> "ConvexHull":
    from scipy.spatial import ConvexHull, QhullError

    try:
        return ConvexHull(points, qhull_options=_OPTIONS)
    except QhullError:  # "QJ" perturbs the points slightly and repeatably, which separates nearly coincident faces
        return ConvexHull(points, qhull_options="QJ")
