"""Finds the convex hulls of many sets of pixels, or of points, at once."""

from collections.abc import Sequence

import numpy as np
import shapely

from assetproc.geometry.arrays import Indices, Mask
from assetproc.geometry.planar.masks import Rows, stack_rows
from assetproc.geometry.planar.rings import Ring, starting_top_left
from assetproc.geometry.planar.stacks import split_rings, stack_rings

_SPACING = 1 << 32  # This is more than the difference between any two x coordinates.


def hulls_of_rows(arts: Sequence[Rows]) -> list[Ring]:
    """Return the convex hull of each set of one or more rows of pixels, clockwise from the top left."""
    if not arts:
        return []
    (y, left, right), art = stack_rows(arts)

    # A corner can be on the hull only if its row sticks out farther than all the rows above it, or all those below it.
    # Such corners form four staircases, which are listed here clockwise from the top right.
    top_right, top_left = (_exceeds_earlier(reach, art).nonzero()[0] for reach in (right, -left))
    bottom_right, bottom_left = (
        _exceeds_earlier(reach[::-1], -art[::-1])[::-1].nonzero()[0] for reach in (right, -left)
    )
    bottom_left, top_left = bottom_left[::-1], top_left[::-1]
    xs = np.concatenate([right[top_right], right[bottom_right], left[bottom_left], left[top_left]])
    ys = np.concatenate([y[top_right], y[bottom_right] + 1, y[bottom_left] + 1, y[top_left]])
    stairs = np.concatenate(
        [4 * art[top_right], 4 * art[bottom_right] + 1, 4 * art[bottom_left] + 2, 4 * art[top_left] + 3]
    )

    # Both ends of a staircase are on the hull. Between them, drop the corners that do not turn clockwise until all do.
    corners = np.array([xs, ys, stairs]).take(stairs.argsort(kind="stable"), axis=1)
    while True:
        dx, dy, gap = corners[:, 1:] - corners[:, :-1]
        is_kept = np.ones(corners.shape[1], bool)
        is_kept[1:-1] = (dx[:-1] * dy[1:] > dy[:-1] * dx[1:]) | (gap[:-1] + gap[1:] > 0)
        if is_kept.all():
            break
        corners = corners.compress(is_kept, axis=1)
    xs, ys, stairs = corners
    return [ring[-1:] + ring[:-1] for ring in split_rings(xs.astype(float), ys.astype(float), np.bincount(stairs // 4))]


def convex_hulls(point_sets: Sequence[Ring]) -> list[Ring]:
    """Return the convex hull of each set of points, clockwise from the top left. No set may lie on one line."""
    if not point_sets:
        return []
    x, y, indices, _ = stack_rings(point_sets)
    hulls = shapely.convex_hull(shapely.linestrings(x, y, indices=indices))
    x, y = shapely.get_coordinates(hulls).T
    # shapely's hulls wind the other way, and repeat their first point at the end.
    return [
        starting_top_left(ring[-2::-1]) for ring in split_rings(x, y, np.asarray(shapely.get_num_coordinates(hulls)))
    ]


def _exceeds_earlier(values: Indices, group: Indices) -> Mask:
    """Return which values are greater than all the earlier ones in their group. The groups must be in rising order."""
    highest = np.maximum.accumulate(values + group * _SPACING)
    return np.concatenate([[True], highest[1:] > highest[:-1]])
