"""Points in batches, and the few of them that decide the shape of a volume."""

from collections.abc import Callable, Iterable

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes.vectors import centroid, squares

# Arrays (n, 3) that can be walked more than once, so that a large scene is never in memory whole.
Cloud = Iterable[Floats]

BATCH = 1 << 16  # points handled at a time
_TABLE_CELLS = 1 << 18


def batches(points: Floats, size: int = BATCH) -> list[Floats]:
    return [points[start : start + size] for start in range(0, len(points), size)]


def table_batches(rows: Floats, columns: int) -> list[Floats]:
    """Batches whose tables against that many columns are small enough to stay in the processor's cache."""
    return batches(rows, max(16, _TABLE_CELLS // columns))


def spread_directions(count: int) -> Floats:
    """Unit vectors on a Fibonacci spiral. None is square to an axis, so a box's extremes are its corners."""
    steps = np.arange(count) + 0.5
    z, turn = 1 - 2 * steps / count, steps * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z], axis=1)


def widths_along(axes: Floats, points: Floats) -> Floats:
    """How far the points stretch along each of those rows."""
    places = axes @ points.T
    widths: Floats = places.max(axis=-1) - places.min(axis=-1)
    return widths


def reach_along(directions: Floats, points: Floats) -> Floats:
    """The greatest `direction · point` for each direction."""
    reach = np.full(len(directions), -np.inf)
    for batch in table_batches(points, len(directions)):
        reach = np.maximum(reach, (batch @ directions.T).max(axis=0))
    return reach


def principal_axes(points: Floats) -> Floats:
    """Unit rows, from the direction in which the points spread least to that in which they spread most."""
    offsets = points - centroid(points)
    scatter = offsets.T @ offsets
    # A cube spreads alike in all directions. Unrounded, its axes would be chosen by the last bit.
    shares, columns = np.linalg.eigh((scatter / (scatter.trace() or 1)).round(12))
    axes: Floats = columns.T
    if len(axes) == 3 and shares[1] < 1e-4:  # that rounding hides a needle's cross-section, so take it by itself
        section = offsets @ axes[:2].T
        if squares(section).sum() > 1e-22 * scatter.trace():
            axes[:2] = principal_axes(section) @ axes[:2]
    return axes


def extremes(cloud: Cloud, directions: Floats) -> Floats:
    """The farthest point in each direction."""
    best, found = np.full(len(directions), -np.inf), np.zeros_like(directions)
    for batch in cloud:
        for points in table_batches(batch, len(directions)):
            farthest = points[(directions @ points.T).argmax(axis=1)]
            reach = (farthest * directions).sum(axis=1)
            found[reach > best] = farthest[reach > best]
            best = np.maximum(best, reach)
    return found


def highest(cloud: Cloud, score: Callable[[Floats], Floats], count: int) -> Floats:
    """Up to `count` of the points, from the highest score down."""
    kept: Floats = np.empty((0, 3))
    for batch in cloud:
        points = np.concatenate([kept, batch])
        scores = score(points)
        bar = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
        high = np.flatnonzero(scores >= bar)
        kept = points[high[np.argsort(-scores[high], kind="stable")[:count]]]
    return kept
