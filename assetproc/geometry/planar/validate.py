"""Checks finished 2D shapes, independently of the code that built them."""

import math

import numpy as np
import shapely

from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.masks import Rows
from assetproc.geometry.planar.rings import Bounds, Ring, bounds_of, ends_at, sides, turn, vertex_triples

_NOISE = 1e-9  # in pixels; allows for rounding where a side passes exactly through a pixel's corner
_TOP_AND_BOTTOM = np.array([[0.0], [1.0]])  # Adding this to (n,) rows gives the (2, n) y of their top and bottom edges.


def is_strictly_convex(ring: Ring) -> bool:
    """Return whether the ring turns clockwise at every vertex, and winds around only once."""
    peaks = 0
    for a, b, c in vertex_triples(ring):
        if turn(a, b, c) <= 0:
            return False
        if a < b > c:
            peaks += 1
    return peaks == 1


def holds_rows(ring: Ring, rows: Rows) -> bool:
    """Return whether a convex ring contains every pixel of the rows."""
    left, right = ends_at(ring, rows.y + _TOP_AND_BOTTOM)
    return bool(np.maximum(left - rows.left, rows.right - right).max() <= _NOISE)


def cover_mask(polygons: list[Ring], mask: Mask, left: int, top: int) -> bool:
    """Return whether every solid pixel lies entirely inside one of the convex polygons.

    The mask is (height, width), and its corner is at (left, top).
    """
    uncovered = mask.copy()
    height, width = mask.shape
    for polygon in polygons:
        box = bounds_of(polygon)
        x0, y0 = max(0, math.ceil(box.left) - left), max(0, math.ceil(box.top) - top)
        x1, y1 = min(width, math.floor(box.right) - left), min(height, math.floor(box.bottom) - top)
        # The polygon covers a pixel if it spans both the pixel's top edge and its bottom edge.
        lefts, rights = ends_at(polygon, np.arange(y0, y1) + top + _TOP_AND_BOTTOM)
        start, end = np.maximum(*lefts) - _NOISE, np.minimum(*rights) + _NOISE
        x = np.arange(x0, x1) + left
        uncovered[y0:y1, x0:x1] &= (x < start[:, None]) | (x + 1 > end[:, None])
    return not uncovered.any()


def islands_hold(islands: list[tuple[Ring, list[Ring]]], polygons: list[Ring], tolerance: float) -> bool:
    """Return whether the islands, each an outer ring and its holes, are valid and contain the polygons."""
    shape = shapely.MultiPolygon(islands)
    if not shape.is_valid:
        return False
    grown = shape.buffer(tolerance, join_style="mitre")
    shapely.prepare(grown)
    return bool(shapely.covers(grown, [shapely.Polygon(polygon) for polygon in polygons]).all())


def cover_ring(polygons: list[Ring], ring: Ring) -> bool:
    """Return whether the polygons together cover the whole inside of a simple ring."""
    union = shapely.union_all([shapely.Polygon(polygon) for polygon in polygons])
    shape = shapely.Polygon(ring)
    return shape.difference(union).area <= _NOISE * shape.length


def capsule_fills(ends: Ring, radius: float, box: Bounds, tolerance: float) -> bool:
    """Return whether the capsule is horizontal or vertical, and touches all four sides of the box."""
    left, top, right, bottom = bounds_of(ends)
    reached = (left - radius, top - radius, right + radius, bottom + radius)
    return min(right - left, bottom - top) <= tolerance and math.dist(reached, box) <= 2 * tolerance


def holds_discs(ring: Ring, centers: Ring, radius: float) -> bool:
    """Return whether a convex ring contains a disc at each centre. If so, it contains the capsule between them too."""
    for (ax, ay), (bx, by) in sides(ring):
        dx, dy = bx - ax, by - ay
        min_distance = (radius - _NOISE) * math.hypot(dx, dy)
        for x, y in centers:
            if dx * (y - ay) - dy * (x - ax) < min_distance:
                return False
    return True
