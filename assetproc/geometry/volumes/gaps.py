"""Measure a convex shape's gap: the greatest distance from the mesh to any point of air inside the shape.

"Air" is space that is outside the mesh's solid, as `Surface.is_air` decides. The search samples points on and inside
the shape. It also samples "seeds" just off the mesh's faces and open edges, which find a doorway even in a very long
wall. The farthest few samples are then moved farther from the mesh by random hill climbing.
"""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import EPSILON32, Floats, Indices, Mask, argsort32
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, random_points, subsample
from assetproc.geometry.volumes.surface import Surface
from assetproc.geometry.volumes.topology import edge_keys, edges, welded
from assetproc.geometry.volumes.vectors import area_vectors, cross, squared_norms, unit

_SEEDS = 2000  # At most this many seeds lie in front of faces, and as many again beside open edges.
_SURFACE_SAMPLES = 300
_INTERIOR_SAMPLES = 100
_MESH_HULL_SAMPLES = 1200
_MAX_HULL_POINTS = 700
_CLIMBERS = 4
_STEPS = np.geomspace(0.6, 0.015, 9)  # each round's step, as a fraction of a point's distance from the mesh
_MOVES = np.random.default_rng(0).normal(size=(len(_STEPS), 16, 3))  # 16 random moves for each round


class Gap(NamedTuple):
    """Gaps compare by their distance, so `max` finds the widest."""

    distance: float = 0
    at: tuple[float, ...] = ()  # the point of air that is farthest from the mesh, or () if the distance is 0


class AirPoints(NamedTuple):
    points: Floats  # (n, 3)
    distances: Floats  # (n,): each point's distance from the mesh

    @property
    def gap(self) -> float:
        return float(self.distances.max(initial=0))


class GapFinder:
    """Measures the gaps between convex shapes and one mesh of (n, 3) vertices and (m, 3) triangles.

    It is most reliable for gaps near `tolerance`. Its private methods work on the mesh scaled to a diagonal of 1.
    """

    def __init__(self, vertices: Floats, triangles: Indices, tolerance: float) -> None:
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        self._center, self._size = (low + high) / 2, float(np.sqrt(squared_norms(high - low))) or 1.0
        # A gap this small can come from rounding alone, and counts as 0. Far from the origin, rounding errors could be
        # as wide as a doorway, so the allowance is capped at a tenth of the tolerance.
        self._noise = 1e-5 + min(32 * EPSILON32 * np.abs(vertices).max(), tolerance / 10) / self._size
        self._tolerance = max(tolerance / self._size, self._noise)
        self._vertices, triangles = welded((vertices - self._center) / self._size, triangles)
        self._surface = Surface(self._vertices, triangles)
        self._offset = 1.25 * min(max(self._tolerance, 1e-4), 0.1)
        self._seeds = _seeds(self._vertices, triangles, self._offset)

    @property
    def noise(self) -> float:
        """Return the greatest distance that rounding alone could explain."""
        return float(self._noise * self._size)

    @property
    def seeds(self) -> Floats:
        """Return (n, 3) points just off the mesh's faces and open edges, where an opening is most likely."""
        seeds: Floats = self._seeds * self._size + self._center
        return seeds

    def gap(self, vertices: Floats, limit: float = np.inf) -> Gap:
        """Return the gap of the hull of the (n, 3) vertices. The search may stop early once it exceeds `limit`."""
        air = self._farthest_in(vertices, 0, limit / self._size)
        if not air.gap:
            return Gap()
        farthest = air.points[argsort32(-air.distances)[0]]
        return Gap(air.gap * self._size, tuple((farthest * self._size + self._center).tolist()))

    def is_air(self, points: Floats) -> Mask:
        return self._surface.is_air((points - self._center) / self._size)

    def is_farther(self, points: Floats, distance: float) -> Mask:
        """Return which of the (n, 3) points are more than `distance` from the mesh, in the air or in the solid."""
        points, distance = (points - self._center) / self._size, distance / self._size
        bounds = self._surface.distance_bounds(points)
        is_far = bounds > distance
        # Any triangle within the distance settles the question, so the search need not look beyond it.
        reach = np.minimum(bounds[is_far], 1.01 * distance)
        is_far[is_far] = self._surface.distances(points[is_far], reach) > distance
        return is_far

    def over_tolerance(self, vertices: Floats) -> AirPoints:
        """Search the hull of the (n, 3) vertices for air that is farther from the mesh than the tolerance."""
        air = self._farthest_in(vertices, self._tolerance, self._tolerance)
        is_over = air.distances > self._tolerance
        return AirPoints(air.points[is_over] * self._size + self._center, air.distances[is_over] * self._size)

    def samples_over_tolerance(self) -> AirPoints:
        """Sample the mesh's whole hull, and return the air that is farther from the mesh than the tolerance."""
        hull = convex_hull(subsample(self._vertices, _MAX_HULL_POINTS))
        seeds = self._seeds[hull.heights(self._seeds).max(axis=1) <= self._noise]
        points = np.concatenate([*random_points(hull, _SURFACE_SAMPLES, _MESH_HULL_SAMPLES), seeds])
        air = self._air_among(points, self._surface.distance_bounds(points), self._tolerance)
        return AirPoints(air.points * self._size + self._center, air.distances * self._size)

    def _farthest_in(self, vertices: Floats, minimum: float, limit: float) -> AirPoints:
        """Search a hull for its farthest air. Stop once the gap is clearly below `minimum`, or above `limit`."""
        hull = convex_hull((vertices - self._center) / self._size)
        seeds = _moved_into(hull, self._seeds[hull.heights(self._seeds).max(axis=1) < self._offset])
        points = np.concatenate([hull.vertices, *random_points(hull, _SURFACE_SAMPLES, _INTERIOR_SAMPLES), seeds])
        air = self._farthest_of(points, max(minimum / 2, self._noise))
        for step, moves in zip(_STEPS, _MOVES, strict=True):
            if air.gap * (1 + 4 * step) <= minimum or air.gap > limit:
                break
            air = _climb_starts(air)
            trials = air.points[:, None] + step * moves * air.distances[:, None, None]
            trials = _moved_into(hull, trials.reshape(-1, 3))
            air = _concatenate(air, self._air_among(trials, self._surface.distance_bounds(trials), air.distances.min()))
        return air

    def _farthest_of(self, points: Floats, minimum: float) -> AirPoints:
        """Return the farthest air among the (n, 3) points, and any runners-up that were measured on the way."""
        bounds = self._surface.distance_bounds(points)
        order, count = np.argsort(-bounds, kind="stable"), 48
        air = AirPoints(np.empty((0, 3)), np.empty(0))
        while len(order) and bounds[order[0]] > max(minimum, air.gap):
            batch, order, count = order[:count], order[count:], 3 * count
            air = _concatenate(air, self._air_among(points[batch], bounds[batch], max(minimum, 0.8 * air.gap)))
        return air

    def _air_among(self, points: Floats, bounds: Floats, minimum: float) -> AirPoints:
        """Keep the (n, 3) points that are air and farther than `minimum`. `bounds` are their `distance_bounds`."""
        is_kept = bounds > minimum
        is_kept[is_kept] = self._surface.is_air(points[is_kept])
        distances = self._surface.distances(points[is_kept], bounds[is_kept])
        return AirPoints(points[is_kept][distances > minimum], distances[distances > minimum])


def _concatenate(first: AirPoints, second: AirPoints) -> AirPoints:
    return AirPoints(np.concatenate([first.points, second.points]), np.concatenate([first.distances, second.distances]))


def _climb_starts(air: AirPoints) -> AirPoints:
    """Choose the farthest few points to climb from. Skip points near a chosen one, which would repeat its climb."""
    chosen: list[int] = []
    left = np.where(air.distances > 0.5 * air.gap, air.distances, 0)
    while len(chosen) < _CLIMBERS and left.any():
        chosen.append(best := int(left.argmax()))
        left[squared_norms(air.points - air.points[best]) < air.distances[best] ** 2] = 0
    return AirPoints(air.points[chosen], air.distances[chosen])


def _seeds(vertices: Floats, triangles: Indices, offset: float) -> Floats:
    """Return (n, 3) points that lie `offset` in front of triangles, or `offset` beyond open edges."""
    faces = vertices[triangles]
    vectors = area_vectors(faces)
    chosen = _weighted_choice(vectors)
    fronts = faces[chosen].mean(axis=1) + offset * unit(vectors[chosen])

    pairs = edges(triangles)
    _, first, uses = np.unique(edge_keys(pairs, len(vertices)), return_index=True, return_counts=True)
    tails, heads = vertices[pairs[first[uses == 1]].T]
    outward = unit(cross(heads - tails, vectors[first[uses == 1] // 3]))
    return np.concatenate([fronts, ((tails + heads) / 2 + offset * outward)[_weighted_choice(heads - tails)]])


def _weighted_choice(vectors: Floats) -> Indices:
    """Choose up to _SEEDS indices into the (n, 3) vectors at random, favouring long vectors.

    Each of 26 directions has the same total weight. Otherwise a wall would crowd out the sides of its doorway.
    """
    lengths = np.sqrt(squared_norms(vectors))
    directions = (np.rint(unit(vectors)).astype(int) + 1) @ [1, 3, 9]
    weights = lengths / np.maximum(np.bincount(directions, lengths), 1e-300)[directions]
    keys = weights / (1 - np.random.default_rng(0).random(len(vectors)))
    return np.argsort(-keys, kind="stable")[:_SEEDS]


def _moved_into(hull: Polytope, points: Floats) -> Floats:
    """Move (n, 3) points into the hull by projecting them onto its faces. Drop any that remain outside."""
    for _ in range(4):
        heights = hull.heights(points)
        points = points - hull.normals[heights.argmax(axis=1)] * np.maximum(heights.max(axis=1, keepdims=True), 0)
    inside: Floats = points[hull.heights(points).max(axis=1) < 1e-5]
    return inside
