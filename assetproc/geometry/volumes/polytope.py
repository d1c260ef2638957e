"""The exact convex hull, as the record that the other builders work on.

It comes from Qhull: Barber, Dobkin and Huhdanpaa, "The Quickhull algorithm for convex hulls" (1996).
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.cloud import extremes, principal_axes, spread_directions, widths_along
from assetproc.geometry.volumes.vectors import area_vectors, centroid, squares

if TYPE_CHECKING:
    from scipy.spatial import ConvexHull

FLAT = 1e-6  # points thinner than this share of their length have no inside that could be told from rounding
_MAX_DIRECTIONS = 600
_OPTIONS = "Q5"  # skips a last pass over the points, which only measures how far off the faces they may be


class Polytope(NamedTuple):
    vertices: Floats
    triangles: Indices  # anticlockwise from outside
    normals: Floats  # of each triangle, of length 1
    offsets: Floats  # normal · x <= offset inside
    areas: Floats

    @property
    def volume(self) -> float:
        return float(self.areas @ (self.offsets - self.normals @ self.vertices[0])) / 3


class ExactHull:
    """The hull of points that may fill a solid, a plane or a line.

    Qhull has one tolerance for all directions, so it is given the points stretched until they are 2 wide along each
    of their principal axes.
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
        self.vertices = points.take(self._used, axis=0)  # those of the points that the hull needs, sorted

    @cached_property
    def stretched(self) -> Polytope:
        """The hull as Qhull saw it, with its vertices in the same order. The points must not be flat."""
        return _polytope(self._stretched, self._qhull, self._used)


def hull_vertices(points: Floats) -> Floats:
    """Those of the points that their hull needs, sorted."""
    return ExactHull(points).vertices


def convex_hull(points: Floats) -> Polytope:
    """Points with no inside get a little thickness first, so the vertices are not always among them."""
    origin = points[0]
    points, found = _solid_hull(points - origin)
    vertices, triangles, normals, offsets, areas = _polytope(points, found, _used(found))
    return Polytope(vertices + origin, triangles, normals, offsets + normals @ origin, areas)


def hull_size(points: Floats) -> tuple[float, float]:
    """The hull's volume and surface area, at less cost than the hull."""
    hull = _solid_hull(points - points[0])[1]
    return hull.volume, hull.area


def subsample(points: Floats, count: int) -> Floats:
    """At most that many of the points, the outermost among them, to search on in place of them all."""
    if len(points) <= count:
        return points
    axes = principal_axes(points)
    widths = widths_along(axes, points)
    # Directions are spread evenly over the shape as if it were round, or a rod would be found only at its tips.
    directions = spread_directions(min(count, _MAX_DIRECTIONS)) / (widths + (0.01 * widths.max() or 1)) @ axes
    others = points[np.random.default_rng(0).choice(len(points), count - len(directions), replace=False)]
    return np.unique(np.concatenate([extremes([points], directions), others]), axis=0)


def random_points(hull: Polytope, on: int, within: int) -> tuple[Floats, Floats]:
    """That many fixed random points on the hull, and inside it."""
    random = np.random.default_rng(0)
    faces = np.searchsorted(hull.areas.cumsum(), random.random(on + within) * hull.areas.sum() * (1 - 1e-9))
    # These weights favour the edges, where a shape tends to be farthest from its mesh.
    points = np.einsum("ij,ijk->ik", random.dirichlet([0.6] * 3, on + within), hull.vertices[hull.triangles[faces]])
    middle = hull.vertices.mean(axis=0)
    return points[:on], middle + (points[on:] - middle) * np.cbrt(random.random((within, 1)))


def _used(hull: "ConvexHull") -> Indices:
    """Which of the points are its vertices."""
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
        thickness = FLAT * (np.sqrt(squares(points).max()) or 1)
        points = hull_vertices(points)  # Qhull can loop for ever on a thin slab with nearly equal points
        for axis in principal_axes(points):
            if np.ptp(points @ axis) < thickness:
                points = np.concatenate([points - thickness * axis, points + thickness * axis])
        return points, _qhull(points)


def _qhull(points: Floats) -> "ConvexHull":
    from scipy.spatial import ConvexHull, QhullError

    try:
        return ConvexHull(points, qhull_options=_OPTIONS)
    except QhullError:  # Qhull's remedy for faces that it cannot tell apart: it shakes the last bits, repeatably
        return ConvexHull(points, qhull_options="QJ")
