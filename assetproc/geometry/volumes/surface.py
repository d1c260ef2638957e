"""How far points are from a mesh, and whether they are in its air, through a tree of boxes over its triangles.

The winding number is that of Barill and others, "Fast winding numbers for soups and clouds" (2018): a group of
triangles that is far enough from a point counts as one flat patch. trimesh samples the surface and finds the nearest
point of a triangle. Its own search for the nearest triangle needs rtree, and goes point by point.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import trimesh
from scipy.spatial import KDTree

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.volumes.vectors import area_vectors, squares

_AIR = 0.25 + 0.01  # the winding number under which a point is air, and room for the error of the patches
_FAR = 2.5  # in a group's radii: from here on it counts as a patch
_PRECISION = 0.998  # a triangle is passed over unless it could be nearer than this share of the best so far
_SAMPLES = 4000
_LEAF = 6  # triangles, at most
_PAIRS_AT_ONCE = 4096


class _Level(NamedTuple):
    """The groups at one depth of the tree. Each has an equal share of the next level's, in order."""

    low: Floats
    high: Floats
    center: Floats  # of its area
    radius: Floats
    area_vector: Floats


class Surface:
    """A mesh that may be open, doubled or wound either way. It should be near the origin, and about 1 across."""

    def __init__(self, vertices: Floats, triangles: Indices) -> None:
        faces = vertices[triangles]
        depth = max(0, int(np.ceil(np.log2(len(faces) / _LEAF))))
        self._faces = _in_tree_order(faces, depth)
        counts = [*(1 << level for level in range(depth, 1, -3)[::-1]), len(self._faces)]
        self._levels = list(_levels(self._faces, counts))

        mesh = trimesh.Trimesh(vertices, triangles, process=False)
        samples, owners = trimesh.sample.sample_surface(mesh, min(_SAMPLES, 20 * len(faces)), seed=0)[:2]
        self._samples = KDTree(np.concatenate([faces.mean(axis=1), samples]), balanced_tree=False)
        self._sampled_faces = np.concatenate([faces, faces[owners]])

    def distance_bounds(self, points: Floats) -> Floats:
        """At least each point's distance, and seldom much more: that to the triangle of a sample near it."""
        return _distances(self._sampled_faces[self._samples.query(points, eps=0.1)[1]], points)

    def distances(self, points: Floats, bounds: Floats) -> Floats:
        """Each point's distance, given its `distance_bounds`."""

        def may_be_nearer(level: _Level, point: Indices, group: Indices) -> Mask:
            at = points.take(point, axis=0)
            nearest = np.minimum(np.maximum(at, level.low.take(group, axis=0)), level.high.take(group, axis=0))
            return squares(at - nearest) < (_PRECISION * bounds[point]) ** 2

        found = bounds.copy()
        for point, faces in self._reached(len(points), may_be_nearer):
            np.minimum.at(found, point, _distances(faces, points[point]))
        return found

    def is_air(self, points: Floats) -> Mask:
        """Whether the winding number is under a quarter: true in a room, and false in a pillar without ends."""
        angles = np.zeros(len(points))

        def add_far_groups(level: _Level, point: Indices, group: Indices) -> Mask:
            offsets = level.center.take(group, axis=0) - points.take(point, axis=0)
            lengths = np.sqrt(squares(offsets))
            is_near: Mask = lengths <= _FAR * level.radius[group]
            lengths[is_near] = np.inf
            flux = np.einsum("ij,ij->i", offsets, level.area_vector.take(group, axis=0))
            angles[:] += np.bincount(point, flux / (lengths * lengths * lengths), len(points))
            return is_near

        for point, faces in self._reached(len(points), add_far_groups):
            angles += np.bincount(point, _solid_angles(faces - points[point, None]), len(points))
        return angles < 4 * np.pi * _AIR

    def _reached(
        self, count: int, enters: Callable[[_Level, Indices, Indices], Mask]
    ) -> Iterator[tuple[Indices, Floats]]:
        """Walk `count` points down the tree. Yields batches of a point's index and a triangle that it came to."""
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


def _in_tree_order(faces: Floats, depth: int) -> Floats:
    """The triangles, sorted so that each half, each quarter and so on lies together. Points fill out the count."""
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
    weights = np.sqrt(squares(vectors))[:, None] + 1e-30
    for count in counts:
        starts = np.arange(0, len(faces), len(faces) // count)
        center = np.add.reduceat(centers * weights, starts) / np.add.reduceat(weights, starts)
        radius = np.sqrt(squares(faces.reshape(count, -1, 3) - center[:, None]).max(axis=1))
        low, high = np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)
        yield _Level(low, high, center, np.maximum(radius, 1e-30), np.add.reduceat(vectors, starts))


def _distances(faces: Floats, points: Floats) -> Floats:
    """From each point to its own triangle. One without area can give NaN, and then its first corner stands in."""
    if not len(points):
        return np.empty(0)
    with np.errstate(all="ignore"):
        nearest = trimesh.triangles.closest_point(faces, points)
    lengths: Floats = np.sqrt(np.fmin(squares(nearest - points), squares(faces[:, 0] - points)))
    return lengths


def _solid_angles(faces: Floats) -> Floats:
    """Of each triangle from the origin, positive from behind: Van Oosterom and Strackee's formula (1983)."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners = np.ascontiguousarray(faces.transpose(1, 2, 0))
    a, b, c = np.sqrt((corners * corners).sum(axis=1))
    ab, bc, ca = (corners * corners[[1, 2, 0]]).sum(axis=1)
    volumes = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)
    angles: Floats = 2 * np.arctan2(volumes, a * b * c + ab * c + bc * a + ca * b)
    return angles
