"""Fits a 2D capsule to a box, and makes a polygon for the engines that have no capsules."""

import math

from assetproc.geometry.planar.rings import Bounds, Point, Ring, convex_hull


def capsule_in(box: Bounds) -> tuple[Point, Point, float]:
    """Return the two end points and the radius of the capsule that fills a box. A square gives a circle."""
    radius = min(box.right - box.left, box.bottom - box.top) / 2
    return (box.left + radius, box.top + radius), (box.right - radius, box.bottom - radius), radius


def octagon_around(box: Bounds, radius: float, step: float) -> Ring:
    """Cut the box's corners as far as possible, in multiples of `step`, without cutting into the capsule."""
    cut = math.floor(radius * (2 - math.sqrt(2)) / step) * step
    tall = Bounds(box.left + cut, box.top, box.right - cut, box.bottom)
    wide = Bounds(box.left, box.top + cut, box.right, box.bottom - cut)
    return convex_hull(tall.ring() + wide.ring())
