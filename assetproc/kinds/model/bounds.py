"""Make the sidecar's axis-aligned boxes and their spheres, rounded to float32 and then verified."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Floats, as_points, enclosing_radius, round32_up
from assetproc.sidecar.models import Box3, Sphere

LARGEST = 1e38  # the largest coordinate allowed, which leaves room in float32 for the sphere's radius
_SMALLEST = 2.0**-126  # a smaller float32 has too few digits for a radius to be rounded up reliably
_BOX_CORNERS = np.array(list(product([False, True], repeat=3)))


def boxes_and_spheres(extents: Floats) -> list[tuple[Box3, Sphere]]:
    """For (n, 2, 3) minimum and maximum corners, return each box and the sphere through its corners."""
    extents = extents.astype(np.float32)
    # The centre is rounded first, and the radius reaches from there to the farthest corner.
    lows, highs = extents.astype(float).swapaxes(0, 1)
    centers = ((lows + highs) / 2).astype(np.float32)
    reaches = np.sqrt((np.maximum(highs - centers, centers - lows) ** 2).sum(axis=1))
    reaches[(reaches > 0) & (reaches < _SMALLEST)] = _SMALLEST
    corners = as_points(extents)
    boxes = list(map(Box3, corners[0::2], corners[1::2]))
    spheres = list(map(Sphere, as_points(centers), map(enclosing_radius, reaches.tolist())))
    verify_bounds(boxes, spheres, extents)
    return list(zip(boxes, spheres, strict=True))


def enclosing_bounds(low: Floats, high: Floats) -> tuple[Box3, Sphere]:
    """Return the box and the sphere for (3,) minimum and maximum corners, rounding the box outward."""
    return boxes_and_spheres(np.array([(-round32_up(-low), round32_up(high))]))[0]


def verify_bounds(boxes: Sequence[Box3], spheres: Sequence[Sphere], extents: Floats) -> None:
    """Check in float32 that each box contains its (2, 3) extent, and that each sphere contains its box."""
    lows = np.array([box.min for box in boxes], np.float32)
    highs = np.array([box.max for box in boxes], np.float32)
    centers = np.array([sphere.center for sphere in spheres], np.float32)
    radii = np.array([sphere.radius for sphere in spheres], np.float32)
    offsets = np.where(_BOX_CORNERS[:, None], highs, lows) - centers
    # Scaling by a power of two changes no rounding, and keeps the squares of huge or tiny models in range.
    radii, exponents = np.frexp(radii)
    squared = np.ldexp(offsets, -exponents[:, None]) ** 2
    holds_extent = (lows <= extents[:, 0]).all() and (highs >= extents[:, 1]).all()
    if not (holds_extent and (squared.sum(axis=2) <= radii**2).all()):
        raise AssetError(Code.UNVERIFIED, "a box or sphere leaves a vertex outside once rounded; please report this")
