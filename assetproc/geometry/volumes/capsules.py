"""Search for a small capsule around points.

For a given axis and radius, the shortest segment can be computed directly, so only the axis and the radius are searched
for. From each of several starts, the search tries random changes and keeps the best one. It works on a few extreme
points, and runs again if the result leaves other points outside. This is the (1 + lambda) evolution strategy of Beyer
and Schwefel, "Evolution strategies: a comprehensive introduction" (2002).
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import EPSILON32, Floats, argsort32, enclosing_radius, snap32
from assetproc.geometry.volumes.cloud import Cloud, principal_axes, spread_directions, support_points, top_points
from assetproc.geometry.volumes.spheres import smallest_center
from assetproc.geometry.volumes.vectors import squared_norms, unit

_MIN_TILT_SAVING = 0.02  # the fraction of the volume that tilting must save, since an aligned capsule is easier to use
_DIRECTIONS = spread_directions(96)
_TILTED_STARTS = 6
_SLACKS = np.array([0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8])
# A candidate is 7 numbers: a point on the axis, the axis's direction, and a slack s. Its radius is 1 + s² times the
# smallest radius for that axis. Each of 32 rounds tries 40 random changes to a candidate, ordered from small to large.
_MUTATIONS = np.random.default_rng(0).normal(size=(32, 40, 7)) * np.geomspace(0.1, 1.5, 40)[:, None]
_MUTATIONS[:, 0] = 0


class Capsule(NamedTuple):
    a: Floats  # (3,)
    b: Floats  # (3,)
    radius: float


def capsule_segment(cloud: Cloud) -> Floats:
    """Return the (2, 3) ends of the segment of the smallest capsule found. They coincide if a sphere is best."""
    center = smallest_center(cloud)
    ball = np.array([center, center])
    radius = _max_distance(ball, cloud)
    if radius == 0:
        return ball
    points = np.unique(support_points(cloud, _DIRECTIONS), axis=0)
    candidates = _starts((points - center) / radius)
    for _ in range(4):
        candidates = _improved(candidates, (points - center) / radius)
        best = _preferred(candidates, (points - center) / radius)
        ends = center + radius * _ends(best, (points - center) / radius)
        outliers = top_points(cloud, partial(_squared_distances, ends), 48)
        if _max_distance(ends, [outliers]) <= _max_distance(ends, [points]) * 1.001:
            break
        points = np.unique(np.concatenate([points, outliers]), axis=0)
    length, width = np.sqrt(squared_norms(ends[1] - ends[0])) / radius, _max_distance(ends, cloud) / radius
    return ends if width**2 * (0.75 * length + width) < 0.999 else ball


def enclosing_capsule(ends: Floats, cloud: Cloud) -> Capsule:
    """Round the segment's (2, 3) ends to float32, and return the capsule around it that contains the points."""
    length = np.sqrt(squared_norms(ends[1] - ends[0]))
    ends = snap32(ends, length)
    ends = ends[np.argsort(ends[:, np.abs(ends[1] - ends[0]).argmax()], kind="stable")]
    # A game first finds the segment's nearest point, whose rounding error grows with its distance from the origin.
    error = EPSILON32 * (2 * np.sqrt(squared_norms(ends).max()) + 8 * length) if length else 0
    return Capsule(ends[0], ends[1], enclosing_radius(_max_distance(ends, cloud) + error))


def _squared_distances(ends: Floats, points: Floats) -> Floats:
    """Return the (n,) squared distances of the (n, 3) points from the segment."""
    axis, offsets = ends[1] - ends[0], points - ends[0]
    along = np.clip(offsets @ axis / (axis @ axis or 1), 0, 1)
    return squared_norms(offsets - along[:, None] * axis)


def _max_distance(ends: Floats, cloud: Cloud) -> float:
    return float(np.sqrt(max(_squared_distances(ends, batch).max() for batch in cloud)))


def _starts(points: Floats) -> Floats:
    """Return (k, 7) starting candidates: first the best one along X, Y or Z, then the best tilted ones."""
    axes = np.concatenate([np.eye(3)[[1, 2, 0]], principal_axes(points)[::-1], _DIRECTIONS[:48:2]])
    candidates = np.zeros((len(axes), len(_SLACKS), 7))
    candidates[..., 3:6], candidates[..., 6] = axes[:, None], _SLACKS
    for candidate, axis in zip(candidates[:4], axes, strict=False):  # centre the four likeliest axes exactly
        candidate[:, :3] = smallest_center([points - np.outer(points @ axis, axis)])
    costs = _measure(candidates, points)[0]
    candidates, costs = candidates[np.arange(len(axes)), costs.argmin(axis=1)], costs.min(axis=1)
    starts: Floats = candidates[[argsort32(costs[:3])[0], *(3 + argsort32(costs[3:])[:_TILTED_STARTS])]]
    return starts


def _improved(candidates: Floats, points: Floats) -> Floats:
    """Run the search from each of the (k, 7) candidates. The step size grows whenever a large change wins."""
    rows = np.arange(len(candidates))
    width = _measure(candidates, points)[3]
    steps = np.ones((len(candidates), 7)) * 0.25
    steps[:, :6] *= width[:, None]
    steps[0, 3:6] = 0  # the first candidate stays parallel to X, Y or Z
    for mutations in _MUTATIONS:
        trials = candidates[:, None] + mutations * steps[:, None]
        trials[..., 3:6] = unit(trials[..., 3:6])
        chosen = _measure(trials, points)[0].astype(np.float32).argmin(axis=1)
        candidates = trials[rows, chosen]
        steps *= np.where(chosen < len(mutations) // 2, 0.65, 1.1)[:, None]
    return candidates


def _preferred(candidates: Floats, points: Floats) -> Floats:
    costs = _measure(candidates, points)[0]
    costs[0] *= 1 - _MIN_TILT_SAVING
    best: Floats = candidates[argsort32(costs)[0]]
    return best


def _ends(candidate: Floats, points: Floats) -> Floats:
    _, low, high, _ = _measure(candidate, points)
    ends: Floats = candidate[:3] + np.outer([low, high], candidate[3:6])
    return ends


def _measure(candidates: Floats, points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Evaluate (..., 7) candidates. Return their volumes / pi, segment starts and ends along the axis, and radii."""
    origins, axes, slacks = np.split(candidates.reshape(-1, 7), [3, 6], axis=1)
    along = points @ axes.T - (origins * axes).sum(axis=1)
    across = squared_norms(points)[:, None] - 2 * points @ origins.T + squared_norms(origins) - along**2
    radius2 = np.maximum(across.max(axis=0), 1e-14) * (1 + slacks[:, 0] ** 2) ** 2
    cap = np.sqrt(radius2 - across)  # how far past the segment's end each point may lie
    low, high = (along + cap).min(axis=0), (along - cap).max(axis=0)
    low, high = np.minimum(low, (low + high) / 2), np.maximum(high, (low + high) / 2)
    radius, shape = np.sqrt(radius2), candidates.shape[:-1]
    volume = radius2 * (high - low + 4 / 3 * radius)
    return volume.reshape(shape), low.reshape(shape), high.reshape(shape), radius.reshape(shape)
