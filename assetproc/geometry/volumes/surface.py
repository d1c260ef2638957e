"""Query a mesh for the distance to a point, and for whether a point is in the air or inside the solid.

Both queries walk a bounding volume hierarchy for many points at once. trimesh's own nearest-triangle search is not
used, because it needs rtree and handles one point at a time.

Air is found by the winding number, which is 1 inside a closed mesh and 0 outside, and degrades gradually if the mesh
has holes. A distant group of triangles is approximated by one flat patch, as in Barill and others, "Fast winding
numbers for soups and clouds" (2018).
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.volumes.cloud import batches
from assetproc.geometry.volumes.vectors import NEXT, PREVIOUS, area_vectors, cross, squared_norms, unit

_AIR_WINDING = 0.25 + 0.01  # a point is air below this winding number. The 0.01 allows for the approximation
_FAR = 2.5  # a group is approximated when a point is more than this many of its radii away
_PRECISION = 0.998  # skip a triangle unless it could be nearer than this fraction of the known upper bound
_SAMPLES = 4000
_LEAF_SIZE = 6  # the most triangles in a leaf
_PAIRS_AT_ONCE = 4096
_SMALL_MESH = 1500  # up to this many triangles, visiting them all is faster than walking the tree
_TABLE_CELLS = 1 << 15  # A table with this many cells stays in the CPU's cache.


class _Level(NamedTuple):
    """The g groups of triangles at one depth of the tree. Each has equally many consecutive children."""

    low: Floats  # (g, 3)
    high: Floats  # (g, 3)
    center: Floats  # (g, 3), weighted by area
    radius: Floats  # (g,)
    area_vector: Floats  # (g, 3): the sum of the triangles' area vectors


class Surface:
    """A mesh near the origin and about 1 unit across. It may be open, inside out or have duplicate triangles."""

    def __init__(self, vertices: Floats, triangles: Indices) -> None:
        from scipy.spatial import KDTree

        faces = vertices[triangles]
        depth = max(0, int(np.ceil(np.log2(len(faces) / _LEAF_SIZE))))
        self._faces = _in_tree_order(faces, depth)
        counts = [*(1 << level for level in range(depth, 1, -3)[::-1]), len(self._faces)]
        self._levels = list(_levels(self._faces, counts))

        self._vertices, self._triangles, self._area_vectors = vertices, triangles, area_vectors(faces)
        self._plane_offsets = np.einsum("ij,ij->i", self._area_vectors, faces[:, 0])[:, None]
        # (3, m): the squared length of the side opposite each corner.
        self._opposite_sides = squared_norms(faces[:, NEXT] - faces[:, PREVIOUS]).T.astype(np.float32)

        samples, owners = sample_faces(faces, min(_SAMPLES, 20 * len(faces)))
        self._samples = KDTree(np.concatenate([faces.mean(axis=1), samples]), balanced_tree=False)
        self._sampled_faces = np.concatenate([faces, faces[owners]])

    def distance_bounds(self, points: Floats) -> Floats:
        """Return (n,) close upper bounds on the (n, 3) points' distances, by measuring to one nearby triangle each."""
        return _distances(self._sampled_faces[self._samples.query(points, eps=0.1)[1]], points)

    def distances(self, points: Floats, bounds: Floats) -> Floats:
        """Return the (n,) distances of the (n, 3) points from the mesh, given their `distance_bounds`."""

        def may_be_nearer(level: _Level, point: Indices, group: Indices) -> Mask:
            at = points.take(point, axis=0)
            nearest = np.minimum(np.maximum(at, level.low.take(group, axis=0)), level.high.take(group, axis=0))
            return squared_norms(at - nearest) < (_PRECISION * bounds[point]) ** 2

        found = bounds.copy()
        for point, faces in self._traverse(len(points), may_be_nearer):
            np.minimum.at(found, point, _distances(faces, points[point]))
        return found

    def is_air(self, points: Floats) -> Mask:
        """Return an (n,) mask of the points in the air. A room is air, but a pillar with no end caps is solid."""
        angles = self._summed_angles(points) if len(self._triangles) <= _SMALL_MESH else self._tree_angles(points)
        return angles < 4 * np.pi * _AIR_WINDING

    def _summed_angles(self, points: Floats) -> Floats:
        """Return the (n,) solid angles of the mesh, from a table of every triangle against every point."""
        from scipy.spatial.distance import cdist

        totals = [np.empty(0)]
        for batch in batches(points, 1 + _TABLE_CELLS // len(self._triangles)):
            lengths = cdist(self._vertices, batch).astype(np.float32).take(self._triangles.T, axis=0)
            volumes = (self._plane_offsets - self._area_vectors @ batch.T).astype(np.float32)
            # This is the formula of `_solid_angles`, doubled, with its dot products replaced by the law of cosines.
            a, b, c = lengths
            cosines = (a + b) * (b + c) * (c + a) - np.einsum("ijk,ij->jk", lengths, self._opposite_sides)
            totals.append(2 * np.arctan2(4 * volumes, cosines).sum(axis=0))
        return np.concatenate(totals)

    def _tree_angles(self, points: Floats) -> Floats:
        """Return the (n,) solid angles of the mesh, approximating the groups of triangles that are far away."""
        angles = np.zeros(len(points))

        def add_far_groups(level: _Level, point: Indices, group: Indices) -> Mask:
            offsets = level.center.take(group, axis=0) - points.take(point, axis=0)
            lengths = np.sqrt(squared_norms(offsets))
            is_near: Mask = lengths <= _FAR * level.radius[group]
            lengths[is_near] = np.inf
            flux = np.einsum("ij,ij->i", offsets, level.area_vector.take(group, axis=0))
            angles[:] += np.bincount(point, flux / (lengths * lengths * lengths), len(points))
            return is_near

        for point, faces in self._traverse(len(points), add_far_groups):
            angles += np.bincount(point, _solid_angles(faces - points[point, None]), len(points))
        return angles

    def _traverse(
        self, count: int, enters: Callable[[_Level, Indices, Indices], Mask]
    ) -> Iterator[tuple[Indices, Floats]]:
        """Walk `count` points down the tree where `enters` allows. Yield (k,) point indices and (k, 3, 3) triangles."""
        stack = [(0, np.arange(count), np.zeros(count, int))]
        while stack:
            depth, point, group = stack.pop()
            if len(point) > _PAIRS_AT_ONCE:
                stack += zip([depth, depth], np.array_split(point, 2), np.array_split(group, 2), strict=True)
            elif depth == len(self._levels):
                yield point, self._faces.take(group, axis=0)
            elif len(point):
                level = self._levels[depth]
                each = len(level.low) // (len(self._levels[depth - 1].low) if depth else 1)
                point, group = point.repeat(each), (group[:, None] * each + np.arange(each)).ravel()
                entered = np.flatnonzero(enters(level, point, group))
                stack.append((depth + 1, point[entered], group[entered]))


def sample_faces(faces: Floats, count: int) -> tuple[Floats, Indices]:
    """Return (count, 3) seeded random points spread evenly over (m, 3, 3) triangles, and each one's triangle."""
    random, areas = np.random.default_rng(0), np.sqrt(squared_norms(area_vectors(faces))).cumsum()
    owners = np.searchsorted(areas, random.random(count) * areas[-1])
    return np.einsum("ij,ijk->ik", random.dirichlet([1] * 3, count), faces[owners]), owners


def _in_tree_order(faces: Floats, depth: int) -> Floats:
    """Sort (m, 3, 3) triangles by repeated median splits. Empty triangles pad m to a multiple of 2**depth."""
    spare = -len(faces) % (1 << depth)
    faces = np.concatenate([faces, faces[np.linspace(0, len(faces) - 1, spare).astype(int)][:, [0, 0, 0]]])
    centers, order = faces.mean(axis=1).T.astype(np.float32), np.arange(len(faces))
    for level in range(depth):
        groups = order.reshape(1 << level, -1)
        places = centers[:, groups]
        along = places[np.ptp(places, axis=2).argmax(axis=0), np.arange(len(groups))]
        order = np.take_along_axis(groups, along.argsort(axis=1, kind="stable"), axis=1).ravel()
    return faces[order]


def _levels(faces: Floats, counts: list[int]) -> Iterator[_Level]:
    vectors, centers, lows, highs = area_vectors(faces), faces.mean(axis=1), faces.min(axis=1), faces.max(axis=1)
    weights = np.sqrt(squared_norms(vectors))[:, None] + 1e-30
    for count in counts:
        starts = np.arange(0, len(faces), len(faces) // count)
        center = np.add.reduceat(centers * weights, starts) / np.add.reduceat(weights, starts)
        radius = np.sqrt(squared_norms(faces.reshape(count, -1, 3) - center[:, None]).max(axis=1))
        low, high = np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)
        yield _Level(low, high, center, np.maximum(radius, 1e-30), np.add.reduceat(vectors, starts))


def _distances(faces: Floats, points: Floats) -> Floats:
    """Return the distance from each of (n, 3) points to the matching one of (n, 3, 3) triangles."""
    sides, spokes = faces.take(NEXT, axis=1) - faces, points[:, None] - faces
    along = np.einsum("ijk,ijk->ij", spokes, sides) / np.maximum(squared_norms(sides), 1e-300)
    to_edges = squared_norms(spokes - np.minimum(np.maximum(along, 0), 1)[..., None] * sides).min(axis=1)
    # A point that lies over the triangle is nearest to its plane. No point lies over a triangle that has no area.
    normals = unit(cross(sides[:, 0], sides[:, 1]))
    is_over = (np.einsum("ijk,ik->ij", cross(sides, spokes), normals) > 1e-18).all(axis=1)
    lengths: Floats = np.where(is_over, np.abs(np.einsum("ij,ij->i", spokes[:, 0], normals)), np.sqrt(to_edges))
    return lengths


def _solid_angles(faces: Floats) -> Floats:
    """Return the solid angles of (n, 3, 3) triangles at the origin, positive when seen from behind."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners = np.ascontiguousarray(faces.transpose(1, 2, 0))
    a, b, c = np.sqrt((corners * corners).sum(axis=1))
    ab, bc, ca = (corners * corners[[1, 2, 0]]).sum(axis=1)
    volumes = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)
    angles: Floats = 2 * np.arctan2(volumes, a * b * c + ab * c + bc * a + ca * b)  # Van Oosterom and Strackee (1983)
    return angles
