"""Checks finished 2D shapes, independently of the code that built them."""

import math

import numpy as np
import shapely

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.planar.masks import Rows
from assetproc.geometry.planar.rings import NOISE, Bounds, Ring, bounds_of, ends_at, sides
from assetproc.geometry.planar.stacks import RingStack

_TOP_AND_BOTTOM = np.array([[0.0], [1.0]])  # Adding this to (n,) rows gives the (2, n) y of their top and bottom edges.


def are_strictly_convex(rings: RingStack) -> bool:
    """Return whether every ring turns clockwise at each vertex, and winds around only once."""
    following, dx, dy = rings.sides()
    goes_right = (dx > 0) | ((dx == 0) & (dy > 0))
    peaks = np.count_nonzero(goes_right & ~goes_right[following])  # Each winding has one rightmost point.
    return bool((dx * dy[following] > dy * dx[following]).all() and peaks == len(rings.starts))


def suit_box2d(polygons: RingStack, clearances: Floats) -> bool:
    """Return whether Box2D would drop or weld no vertex of any polygon, given the (n,) clearance of each."""
    following, dx, dy = polygons.sides()
    next_dx, next_dy, clearance = dx[following], dy[following], clearances[polygons.ring]
    is_sharp = dx * next_dy - dy * next_dx > clearance * np.hypot(dx + next_dx, dy + next_dy)
    return bool((is_sharp & (np.hypot(dx, dy) > 2 * clearance)).all())


def contain_rows(rings: RingStack, rows: Rows, ring: Indices) -> bool:
    """Return whether the convex rings contain every pixel of the rows. `ring` has the index of each row's ring."""
    return all(contain_spans(rings, y, rows.left, rows.right, ring).all() for y in (rows.y, rows.y + 1))


def contain_spans(
    rings: RingStack, y: Floats | Indices, left: Floats | Indices, right: Floats | Indices, ring: Indices
) -> Mask:
    """Return which of some horizontal line segments lie inside their convex rings.

    The four arrays have an item for each segment, and `ring` has the index of its ring. A segment may be a point.
    """
    _, dx, dy = rings.sides()
    top, bottom = np.minimum.reduceat(rings.y, rings.starts)[ring], np.maximum.reduceat(rings.y, rings.starts)[ring]
    is_inside: Mask = (y >= top - NOISE) & (y <= bottom + NOISE)
    # Complex numbers sort by their real parts first, so one search finds both the ring and the side at that height.
    places, side_tops = ring + 1j * np.maximum(y, top), rings.ring + 1j * (rings.y + np.minimum(dy, 0))
    tolerances = NOISE * np.hypot(dx, dy)
    for x, is_facing in ((left, dy < 0), (right, dy > 0)):
        (facing,) = is_facing.nonzero()
        facing = facing[side_tops[facing].argsort(kind="stable")]
        side = facing[side_tops[facing].searchsorted(places, "right") - 1]
        is_inside &= dx[side] * (y - rings.y[side]) - dy[side] * (x - rings.x[side]) >= -tolerances[side]
    return is_inside


def contain_mask(polygons: list[Ring], mask: Mask, left: int, top: int) -> bool:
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
        start, end = np.maximum(*lefts) - NOISE, np.minimum(*rights) + NOISE
        x = np.arange(x0, x1) + left
        uncovered[y0:y1, x0:x1] &= (x < start[:, None]) | (x + 1 > end[:, None])
    return not uncovered.any()


def islands_contain(islands: list[tuple[Ring, list[Ring]]], polygons: list[Ring], tolerance: float) -> bool:
    """Return whether the islands, each an outer ring and its holes, are valid and contain the polygons."""
    shape = shapely.MultiPolygon(islands)
    if not shape.is_valid:
        return False
    grown = shape.buffer(tolerance, join_style="mitre")
    shapely.prepare(grown)
    return bool(shapely.covers(grown, [shapely.Polygon(polygon) for polygon in polygons]).all())


def contain_ring(polygons: list[Ring], ring: Ring) -> bool:
    """Return whether the polygons together cover the whole inside of a simple ring."""
    union = shapely.union_all([shapely.Polygon(polygon) for polygon in polygons])
    shape = shapely.Polygon(ring)
    return shape.difference(union).area <= NOISE * shape.length


def capsule_fills(ends: Ring, radius: float, box: Bounds, tolerance: float) -> bool:
    """Return whether the capsule is horizontal or vertical, and touches all four sides of the box."""
    left, top, right, bottom = bounds_of(ends)
    reached = (left - radius, top - radius, right + radius, bottom + radius)
    return min(right - left, bottom - top) <= tolerance and math.dist(reached, box) <= 2 * tolerance


def contains_discs(ring: Ring, centers: Ring, radius: float) -> bool:
    """Return whether a convex ring contains a disc at each centre. If so, it contains the capsule between them too."""
    for (ax, ay), (bx, by) in sides(ring):
        dx, dy = bx - ax, by - ay
        min_distance = (radius - NOISE) * math.hypot(dx, dy)
        for x, y in centers:
            if dx * (y - ay) - dy * (x - ax) < min_distance:
                return False
    return True
