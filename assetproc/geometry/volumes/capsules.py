"""A small capsule around points.

Given the axis and the radius, the shortest segment follows directly. Those two are found by a local search from
several starts, on the few points that stand out. The search is the (1 + lambda) evolution strategy of Beyer and
Schwefel, "Evolution strategies: a comprehensive introduction" (2002), with a step that grows when a long move wins.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, enclosing_radius
from assetproc.geometry.volumes.cloud import Cloud, extremes, highest, principal_axes, spread_directions
from assetproc.geometry.volumes.rounding import ROUNDING, denoised, ranked
from assetproc.geometry.volumes.spheres import smallest_center
from assetproc.geometry.volumes.vectors import squares, unit

_TILT_MUST_SAVE = 0.02  # of the volume; a capsule along an axis is easier to use than one slightly tighter
_DIRECTIONS = spread_directions(96)
_TILTED_STARTS = 6
_SLACKS = np.array([0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8])
# A candidate is a point on the axis, the axis's direction, and a slack s that widens the least radius by 1 + s².
# Each round tries these moves from it, short and long ones together. The seed makes them a constant.
_MOVES = np.random.default_rng(0).normal(size=(32, 40, 7)) * np.geomspace(0.1, 1.5, 40)[:, None]
_MOVES[:, 0] = 0


class Capsule(NamedTuple):
    a: Floats
    b: Floats
    radius: float


def capsule_segment(cloud: Cloud) -> Floats:
    """The two ends (2, 3) of the segment about which the capsule is least."""
    center = smallest_center(cloud)
    ball = np.array([center, center])
    radius = _reach(ball, cloud)
    if radius == 0:
        return ball
    points = np.unique(extremes(cloud, _DIRECTIONS), axis=0)
    candidates = _starts((points - center) / radius)
    for _ in range(4):
        candidates = _improved(candidates, (points - center) / radius)
        best = _preferred(candidates, (points - center) / radius)
        ends = center + radius * _ends(best, (points - center) / radius)
        outliers = highest(cloud, partial(_distances, ends), 48)
        if _reach(ends, [outliers]) <= _reach(ends, [points]) * 1.001:
            break
        points = np.unique(np.concatenate([points, outliers]), axis=0)
    length, width = np.sqrt(squares(ends[1] - ends[0])) / radius, _reach(ends, cloud) / radius
    return ends if width**2 * (0.75 * length + width) < 0.999 else ball


def enclosing_capsule(ends: Floats, cloud: Cloud) -> Capsule:
    """The capsule about that segment, as rounded, that holds the points."""
    length = np.sqrt(squares(ends[1] - ends[0]))
    ends = denoised(ends, length)
    ends = ends[np.argsort(ends[:, np.abs(ends[1] - ends[0]).argmax()], kind="stable")]
    # A game finds the nearest point of the segment first. That is rounded at its distance from the origin.
    error = ROUNDING * (2 * np.sqrt(squares(ends).max()) + 8 * length) if length else 0
    return Capsule(ends[0], ends[1], enclosing_radius(_reach(ends, cloud) + error))


def _distances(ends: Floats, points: Floats) -> Floats:
    """Squared, from the segment."""
    axis, offsets = ends[1] - ends[0], points - ends[0]
    along = np.clip(offsets @ axis / (axis @ axis or 1), 0, 1)
    return squares(offsets - along[:, None] * axis)


def _reach(ends: Floats, cloud: Cloud) -> float:
    return float(np.sqrt(max(_distances(ends, batch).max() for batch in cloud)))


def _starts(points: Floats) -> Floats:
    """The best candidate along a coordinate axis, then the most promising tilted ones."""
    axes = np.concatenate([np.eye(3)[[1, 2, 0]], principal_axes(points)[::-1], _DIRECTIONS[:48:2]])
    candidates = np.zeros((len(axes), len(_SLACKS), 7))
    candidates[..., 3:6], candidates[..., 6] = axes[:, None], _SLACKS
    for candidate, axis in zip(candidates[:4], axes, strict=False):  # the likely axes get their exact centre
        candidate[:, :3] = smallest_center([points - np.outer(points @ axis, axis)])
    costs = _measure(candidates, points)[0]
    candidates, costs = candidates[np.arange(len(axes)), costs.argmin(axis=1)], costs.min(axis=1)
    starts: Floats = candidates[[ranked(costs[:3])[0], *(3 + ranked(costs[3:])[:_TILTED_STARTS])]]
    return starts


def _improved(candidates: Floats, points: Floats) -> Floats:
    rows = np.arange(len(candidates))
    width = _measure(candidates, points)[3]
    steps = np.ones((len(candidates), 7)) * 0.25
    steps[:, :6] *= width[:, None]
    steps[0, 3:6] = 0  # the first stays along its coordinate axis
    for moves in _MOVES:
        trials = candidates[:, None] + moves * steps[:, None]
        trials[..., 3:6] = unit(trials[..., 3:6])
        chosen = _measure(trials, points)[0].astype(np.float32).argmin(axis=1)
        candidates = trials[rows, chosen]
        steps *= np.where(chosen < len(moves) // 2, 0.65, 1.1)[:, None]
    return candidates


def _preferred(candidates: Floats, points: Floats) -> Floats:
    costs = _measure(candidates, points)[0]
    costs[0] *= 1 - _TILT_MUST_SAVE
    best: Floats = candidates[ranked(costs)[0]]
    return best


def _ends(candidate: Floats, points: Floats) -> Floats:
    _, low, high, _ = _measure(candidate, points)
    ends: Floats = candidate[:3] + np.outer([low, high], candidate[3:6])
    return ends


def _measure(candidates: Floats, points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For each: the capsule's volume over pi, where its segment starts and ends along the axis, and its radius."""
    origins, axes, slacks = np.split(candidates.reshape(-1, 7), [3, 6], axis=1)
    along = points @ axes.T - (origins * axes).sum(axis=1)
    across = squares(points)[:, None] - 2 * points @ origins.T + squares(origins) - along**2
    radius2 = np.maximum(across.max(axis=0), 1e-14) * (1 + slacks[:, 0] ** 2) ** 2
    cap = np.sqrt(radius2 - across)  # how far past the segment's end each point may lie
    low, high = (along + cap).min(axis=0), (along - cap).max(axis=0)
    low, high = np.minimum(low, (low + high) / 2), np.maximum(high, (low + high) / 2)
    radius, shape = np.sqrt(radius2), candidates.shape[:-1]
    volume = radius2 * (high - low + 4 / 3 * radius)
    return volume.reshape(shape), low.reshape(shape), high.reshape(shape), radius.reshape(shape)
