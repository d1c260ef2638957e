"""Judges of finished 2D shapes. They know nothing of how a shape was built."""

import math

import numpy as np
import shapely

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.planar.masks import Rows
from assetproc.geometry.planar.rings import Bounds, Ring, bounds_of, ends_at, sides, turn, vertex_triples

_NOISE = 1e-9  # pixels; interpolating along a side that passes through a pixel's corner rounds either way
_TOP_AND_BOTTOM = np.array([[0.0], [1.0]])  # of a row of pixels


def is_strictly_convex(ring: Ring) -> bool:
    """Whether it turns clockwise at every point, and goes round once."""
    peaks = 0
    for a, b, c in vertex_triples(ring):
        if turn(a, b, c) <= 0:
            return False
        if a < b > c:
            peaks += 1
    return peaks == 1


def holds_rows(ring: Ring, rows: Rows) -> bool:
    """Whether a convex ring contains every solid pixel."""
    left, right = ends_at(ring, rows.y + _TOP_AND_BOTTOM)
    return bool(np.maximum(left - rows.left, rows.right - right).max() <= _NOISE)


def cover_mask(polygons: list[Ring], mask: Mask, left: int, top: int) -> bool:
    """Whether each solid pixel lies whole in one of the convex polygons. The mask's corner is at (left, top)."""
    uncovered = mask.copy()
    height, width = mask.shape
    for polygon in polygons:
        box = bounds_of(polygon)
        x0, y0 = max(0, math.ceil(box.left) - left), max(0, math.ceil(box.top) - top)
        x1, y1 = min(width, math.floor(box.right) - left), min(height, math.floor(box.bottom) - top)
        start, end = _covered_spans(polygon, np.arange(y0, y1) + top)
        x = np.arange(x0, x1) + left
        uncovered[y0:y1, x0:x1] &= (x < start[:, None]) | (x + 1 > end[:, None])
    return not uncovered.any()


def islands_hold(islands: list[tuple[Ring, list[Ring]]], polygons: list[Ring], slack: float) -> bool:
    """Whether the islands' rings are simple, and enclose the polygons but for that many pixels."""
    drawn = shapely.MultiPolygon(islands)
    if not drawn.is_valid:
        return False
    zone = drawn.buffer(slack, join_style="mitre")
    shapely.prepare(zone)
    return bool(shapely.covers(zone, [shapely.Polygon(polygon) for polygon in polygons]).all())


def cover_ring(polygons: list[Ring], ring: Ring) -> bool:
    """Whether the polygons together contain all that a simple ring encloses."""
    union = shapely.union_all([shapely.Polygon(polygon) for polygon in polygons])
    drawn = shapely.Polygon(ring)
    return drawn.difference(union).area <= _NOISE * drawn.length


def capsule_fills(ends: Ring, radius: float, box: Bounds, slack: float) -> bool:
    """Whether the capsule is level or upright, and touches all four sides of the box."""
    left, top, right, bottom = bounds_of(ends)
    reached = (left - radius, top - radius, right + radius, bottom + radius)
    return min(right - left, bottom - top) <= slack and math.dist(reached, box) <= 2 * slack


def holds_discs(ring: Ring, centers: Ring, radius: float) -> bool:
    """Whether a convex ring contains a disc at each centre, and so all that lies between them."""
    for (ax, ay), (bx, by) in sides(ring):
        dx, dy = bx - ax, by - ay
        least = (radius - _NOISE) * math.hypot(dx, dy)
        for x, y in centers:
            if dx * (y - ay) - dy * (x - ax) < least:
                return False
    return True


def _covered_spans(ring: Ring, y: Indices) -> tuple[Floats, Floats]:
    """In each of those rows of pixels, the range of x that a convex ring covers from the row's top to its bottom."""
    left, right = ends_at(ring, y + _TOP_AND_BOTTOM)
    return np.maximum(left[0], left[1]) - _NOISE, np.minimum(right[0], right[1]) + _NOISE
