"""Extents become the sidecar's boxes and spheres: rounded to 32 bits, then verified as rounded."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Floats, enclosing_radius, shortest
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Box3, Sphere

LARGEST = 1e38  # of a coordinate; it leaves room in 32 bits for the sphere's radius
_SMALLEST = 2.0**-126  # below this a 32-bit radius has too few digits to be rounded up
_BOX_CORNERS = np.array(list(product([False, True], repeat=3)))


def boxes_and_spheres(extents: Floats) -> list[tuple[Box3, Sphere]]:
    """For each of the (n, 2, 3) least and greatest coordinates, its box and the sphere through that box's corners."""
    extents = extents.astype(np.float32)
    # The centre is rounded first, and the radius reaches from there to the farthest corner.
    lows, highs = extents.astype(float).swapaxes(0, 1)
    centers = ((lows + highs) / 2).astype(np.float32)
    reaches = np.sqrt((np.maximum(highs - centers, centers - lows) ** 2).sum(axis=1))
    reaches[(reaches > 0) & (reaches < _SMALLEST)] = _SMALLEST
    corners = _points(extents)
    boxes = list(map(Box3, corners[0::2], corners[1::2]))
    spheres = list(map(Sphere, _points(centers), map(enclosing_radius, reaches.tolist())))
    verify_bounds(boxes, spheres, extents)
    return list(zip(boxes, spheres, strict=True))


def rounded_outward(low: Floats, high: Floats) -> Floats:
    """The (2, 3) extent in 32 bits that holds this one."""
    exact = np.array([low, high])
    held = exact.astype(np.float32)
    outward = np.array([[-np.inf], [np.inf]], np.float32)
    return np.where(np.array([held[0] > low, held[1] < high]), np.nextafter(held, outward), held)


def _points(rows: Floats) -> list[Point3]:
    values = shortest(rows)
    return list(zip(values[0::3], values[1::3], values[2::3], strict=True))


def verify_bounds(boxes: Sequence[Box3], spheres: Sequence[Sphere], extents: Floats) -> None:
    """Test the written numbers as a game will, in 32 bits: a box holds its extent, and a sphere its box's corners."""
    lows = np.array([box.min for box in boxes], np.float32)
    highs = np.array([box.max for box in boxes], np.float32)
    centers = np.array([sphere.center for sphere in spheres], np.float32)
    radii = np.array([sphere.radius for sphere in spheres], np.float32)
    offsets = np.where(_BOX_CORNERS[:, None], highs, lows) - centers
    # Scaling by a power of two changes no rounding, and keeps the squares of huge or tiny models in range.
    radii, exponents = np.frexp(radii)
    squares = np.ldexp(offsets, -exponents[:, None]) ** 2
    holds_extent = (lows <= extents[:, 0]).all() and (highs >= extents[:, 1]).all()
    if not (holds_extent and (squares.sum(axis=2) <= radii**2).all()):
        raise AssetError(Code.UNVERIFIED, "a box or sphere leaves a vertex outside once rounded; please report this")
