"""Verifies a map's finished shape. It reads its numbers as a game will: as 32-bit floats."""

from itertools import chain

import numpy as np
import shapely

from assetproc.geometry.arrays import Floats
from assetproc.geometry.planar.box2d import Limits
from assetproc.geometry.planar.rings import Ring
from assetproc.kinds.sprite.fitting.verify import require
from assetproc.sidecar.maps import MapShape


def verify_shape(shape: MapShape, true_area: float, limits: Limits) -> None:
    """Check the polygons and the outlines. `true_area` is the area of the tiles or the figures that were merged."""
    corners, counts = _as_read(shape.polygons)
    before, after, farther = (corners[_ahead(counts, places)] - corners for places in (-1, 1, 2))
    turns = _cross(after, before)
    require(counts.max() <= limits.max_vertices, "a polygon has too many vertices")
    require((turns > 0).all() and (_cross(after, farther) > 0).all(), "a polygon is not convex")
    is_apart = np.hypot(*after.T) > 2 * limits.required_clearance
    is_sharp = turns > limits.required_clearance * np.hypot(*(after - before).T)
    require((is_apart & is_sharp).all(), "Box2D would alter a polygon")

    points, lengths = _as_read([ring for outline in shape.outlines or () for ring in (outline.outer, *outline.holes)])
    rings = shapely.linearrings(points, indices=np.repeat(np.arange(len(lengths)), lengths))
    require(shapely.is_simple(rings).all(), "an outline touches itself")
    # Only a slope can have been moved, by rounding or to get rid of a very short edge. Elsewhere the areas are exact.
    edges = points[_ahead(lengths, 1)] - points
    slack = (limits.clearance + 2 * limits.step) * np.hypot(*edges[edges.all(axis=1)].T).sum() + 1e-9 * true_area
    outline_area = _cross(points - points[0], edges).sum() / 2
    require(outline_area >= true_area - slack, "the outlines cut off a tile")
    require(outline_area <= true_area + slack + limits.clearance * np.hypot(*edges.T).sum(), "the outlines are loose")
    require(_cross(corners - points[0], after).sum() / 2 >= outline_area - slack, "the polygons leave a gap")


def _as_read(rings: list[Ring]) -> tuple[Floats, np.ndarray]:
    """Return all the points as one (n, 2) array, and the length of each ring."""
    numbers = np.fromiter(chain.from_iterable(chain.from_iterable(rings)), np.float32)
    return numbers.astype(float).reshape(-1, 2), np.fromiter(map(len, rings), int)


def _ahead(lengths: np.ndarray, places: int) -> np.ndarray:
    """Return the index of the point that is that many places farther along each point's ring."""
    starts, length = np.repeat(np.cumsum(lengths) - lengths, lengths), np.repeat(lengths, lengths)
    indices: np.ndarray = starts + (np.arange(len(starts)) - starts + places) % length
    return indices


def _cross(a: Floats, b: Floats) -> Floats:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
