"""Point clouds, which are processed in batches, and queries for their extreme points."""

from collections.abc import Callable, Iterable

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes.vectors import centroid, squared_norms

# Batches of points, each (n, 3), so that a large scene need not be in memory at once. It may be iterated repeatedly.
Cloud = Iterable[Floats]

BATCH = 1 << 16  # points handled at a time
_TABLE_CELLS = 1 << 18


def batches(points: Floats, size: int = BATCH) -> list[Floats]:
    return [points[start : start + size] for start in range(0, len(points), size)]


def table_batches(rows: Floats, columns: int) -> list[Floats]:
    """Split the rows into batches, so that a table of one batch by `columns` fits in the CPU's cache."""
    return batches(rows, max(16, _TABLE_CELLS // columns))


def spread_directions(count: int) -> Floats:
    """Return (count, 3) evenly spread unit vectors. None is perpendicular to an axis, so box corners never tie."""
    steps = np.arange(count) + 0.5
    z, turn = 1 - 2 * steps / count, steps * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z], axis=1)


def widths_along(axes: Floats, points: Floats) -> Floats:
    """Return the width of the (n, 3) points along each of the (..., 3) axes."""
    projections = axes @ points.T
    widths: Floats = projections.max(axis=-1) - projections.min(axis=-1)
    return widths


def support_values(directions: Floats, points: Floats) -> Floats:
    """For each of the (k, 3) directions, return the greatest dot product with any of the (n, 3) points."""
    reach = np.full(len(directions), -np.inf)
    for batch in table_batches(points, len(directions)):
        reach = np.maximum(reach, (batch @ directions.T).max(axis=0))
    return reach


def principal_axes(points: Floats) -> Floats:
    """Return the principal axes of (n, d) points as (d, d) unit rows, from the least spread to the greatest."""
    offsets = points - centroid(points)
    scatter = offsets.T @ offsets
    # A cube spreads equally in all directions. Without rounding here, noise would decide its axes.
    variances, columns = np.linalg.eigh((scatter / (scatter.trace() or 1)).round(12))
    axes: Floats = columns.T
    if len(axes) == 3 and variances[1] < 1e-4:  # rounding erased a needle's cross-section, so analyse it separately
        section = offsets @ axes[:2].T
        if squared_norms(section).sum() > 1e-22 * scatter.trace():
            axes[:2] = principal_axes(section) @ axes[:2]
    return axes


def support_points(cloud: Cloud, directions: Floats) -> Floats:
    """Return (k, 3): the cloud's farthest point in each of the (k, 3) directions."""
    best, found = np.full(len(directions), -np.inf), np.zeros_like(directions)
    for batch in cloud:
        for points in table_batches(batch, len(directions)):
            farthest = points[(directions @ points.T).argmax(axis=1)]
            reach = (farthest * directions).sum(axis=1)
            found[reach > best] = farthest[reach > best]
            best = np.maximum(best, reach)
    return found


def top_points(cloud: Cloud, score: Callable[[Floats], Floats], count: int) -> Floats:
    """Return (at most count, 3): the points with the highest scores, highest first."""
    kept: Floats = np.empty((0, 3))
    for batch in cloud:
        points = np.concatenate([kept, batch])
        scores = score(points)
        threshold = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
        high = np.flatnonzero(scores >= threshold)
        kept = points[high[np.argsort(-scores[high], kind="stable")[:count]]]
    return kept
