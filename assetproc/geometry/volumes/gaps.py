"""The gap of a convex shape: how far a point of air inside it can be from the mesh that it was fitted to.

Points are tried all over the shape, and just off each of the mesh's faces and open edges, since that is where a
doorway is, however long its wall. The farthest few then climb at random to the top of their pockets of air.
"""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, random_points, subsample
from assetproc.geometry.volumes.rounding import ROUNDING
from assetproc.geometry.volumes.surface import Surface
from assetproc.geometry.volumes.topology import edge_keys, edges, welded
from assetproc.geometry.volumes.vectors import area_vectors, cross, squares, unit

_SEEDS = 2000  # off faces, and as many off open edges
_ON_THE_SHAPE = 300
_IN_THE_SHAPE = 100
_IN_THE_HULL = 1200
_MAX_HULL_POINTS = 700
_CLIMBERS = 4
_STEPS = np.geomspace(0.6, 0.015, 9)  # of a climber's distance from the mesh, for each round
_MOVES = np.random.default_rng(0).normal(size=(len(_STEPS), 16, 3))  # the seed makes them a constant


class Air(NamedTuple):
    """Points of air, and their distances from the mesh."""

    points: Floats
    distances: Floats

    @property
    def gap(self) -> float:
        return float(self.distances.max(initial=0))


class GapFinder:
    """Measures gaps to one mesh. It searches hardest for those of about `tolerance`."""

    def __init__(self, vertices: Floats, triangles: Indices, tolerance: float) -> None:
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        self._center, self._size = (low + high) / 2, float(np.sqrt(squares(high - low))) or 1.0
        # Rounding alone may stand a shape off its mesh by this much, which counts as no gap. Far from the origin
        # it could hide a doorway, so it is kept well within the tolerance.
        self._noise = 1e-5 + min(32 * ROUNDING * np.abs(vertices).max(), tolerance / 10) / self._size
        self._tolerance = max(tolerance / self._size, self._noise)
        self._vertices, triangles = welded((vertices - self._center) / self._size, triangles)
        self._surface = Surface(self._vertices, triangles)
        self._offset = 1.25 * min(max(self._tolerance, 1e-4), 0.1)
        self._seeds = _seeds(self._vertices, triangles, self._offset)

    def gap(self, vertices: Floats, limit: float = np.inf) -> float:
        """That of the hull of those vertices. The search may end as soon as it proves to be over `limit`."""
        return self._farthest_in(vertices, 0, limit / self._size).gap * self._size

    def over_tolerance(self, vertices: Floats) -> Air:
        """Air in the hull of those vertices that shows its gap to be over the tolerance, if it is."""
        air = self._farthest_in(vertices, self._tolerance, self._tolerance)
        is_over = air.distances > self._tolerance
        return Air(air.points[is_over] * self._size + self._center, air.distances[is_over] * self._size)

    def samples_over_tolerance(self) -> Air:
        """Air from all over the mesh's hull that is farther from the mesh than the tolerance."""
        hull = convex_hull(subsample(self._vertices, _MAX_HULL_POINTS))
        seeds = self._seeds[_heights(self._seeds, hull).max(axis=1) <= self._noise]
        points = np.concatenate([*random_points(hull, _ON_THE_SHAPE, _IN_THE_HULL), seeds])
        air = self._air_among(points, self._surface.distance_bounds(points), self._tolerance)
        return Air(air.points * self._size + self._center, air.distances * self._size)

    def _farthest_in(self, vertices: Floats, least: float, limit: float) -> Air:
        """The search ends early once the gap is plainly under `least`, or is over `limit`."""
        hull = convex_hull((vertices - self._center) / self._size)
        seeds = _moved_into(hull, self._seeds[_heights(self._seeds, hull).max(axis=1) < self._offset])
        points = np.concatenate([hull.vertices, *random_points(hull, _ON_THE_SHAPE, _IN_THE_SHAPE), seeds])
        air = self._farthest_of(points, max(least / 2, self._noise))
        for step, moves in zip(_STEPS, _MOVES, strict=True):
            if air.gap * (1 + 4 * step) <= least or air.gap > limit:
                break
            air = _far_apart(air)
            trials = air.points[:, None] + step * moves * air.distances[:, None, None]
            trials = _moved_into(hull, trials.reshape(-1, 3))
            air = _together(air, self._air_among(trials, self._surface.distance_bounds(trials), air.distances.min()))
        return air

    def _farthest_of(self, points: Floats, least: float) -> Air:
        """The farthest air among the points, and some that comes near it. Most are ruled out by their bounds alone."""
        bounds = self._surface.distance_bounds(points)
        order, count = np.argsort(-bounds, kind="stable"), 48
        air = Air(np.empty((0, 3)), np.empty(0))
        while len(order) and bounds[order[0]] > max(least, air.gap):
            batch, order, count = order[:count], order[count:], 3 * count
            air = _together(air, self._air_among(points[batch], bounds[batch], max(least, 0.8 * air.gap)))
        return air

    def _air_among(self, points: Floats, bounds: Floats, least: float) -> Air:
        """Those of the points that are air, and farther than `least`."""
        points, bounds = points[bounds > least], bounds[bounds > least]
        distances = self._surface.distances(points, bounds)
        points, distances = points[distances > least], distances[distances > least]
        is_air = self._surface.is_air(points)
        return Air(points[is_air], distances[is_air])


def _together(first: Air, second: Air) -> Air:
    return Air(np.concatenate([first.points, second.points]), np.concatenate([first.distances, second.distances]))


def _far_apart(air: Air) -> Air:
    """The farthest few points, less those so near a better one that they would climb to the same place."""
    chosen: list[int] = []
    left = np.where(air.distances > 0.5 * air.gap, air.distances, 0)
    while len(chosen) < _CLIMBERS and left.any():
        chosen.append(best := int(left.argmax()))
        left[squares(air.points - air.points[best]) < air.distances[best] ** 2] = 0
    return Air(air.points[chosen], air.distances[chosen])


def _seeds(vertices: Floats, triangles: Indices, offset: float) -> Floats:
    """Points at that offset in front of triangles, and beyond the edges that only one triangle has."""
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
    """Up to _SEEDS indices: a fixed random choice, in which the long are likelier.

    Each of 26 directions gets an equal share, or a finely divided wall would crowd out the sides of its doorway.
    """
    lengths = np.sqrt(squares(vectors))
    directions = (np.rint(unit(vectors)).astype(int) + 1) @ [1, 3, 9]
    weights = lengths / np.maximum(np.bincount(directions, lengths), 1e-300)[directions]
    keys = weights / (1 - np.random.default_rng(0).random(len(vectors)))
    return np.argsort(-keys, kind="stable")[:_SEEDS]


def _heights(points: Floats, hull: Polytope) -> Floats:
    """Of each point over each face."""
    heights: Floats = points @ hull.normals.T - hull.offsets
    return heights


def _moved_into(hull: Polytope, points: Floats) -> Floats:
    """The points, each pushed under the face that it is farthest above, a few times. Any still outside are dropped."""
    for _ in range(4):
        heights = _heights(points, hull)
        points = points - hull.normals[heights.argmax(axis=1)] * np.maximum(heights.max(axis=1, keepdims=True), 0)
    inside: Floats = points[_heights(points, hull).max(axis=1) < 1e-5]
    return inside
