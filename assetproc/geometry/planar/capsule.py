"""The 2D capsule that fills a box, and a polygon to stand in for it."""

import math

from assetproc.geometry.planar.rings import Bounds, Point, Ring, convex_hull


def capsule_in(box: Bounds) -> tuple[Point, Point, float]:
    """The ends of its segment, which runs along the longer side, and its radius. In a square the ends are one."""
    radius = min(box.right - box.left, box.bottom - box.top) / 2
    return (box.left + radius, box.top + radius), (box.right - radius, box.bottom - radius), radius


def octagon_around(box: Bounds, radius: float, step: float) -> Ring:
    """The box, with as much cut from each corner as leaves the capsule whole, on the lattice of that step."""
    cut = math.floor(radius * (2 - math.sqrt(2)) / step) * step
    tall = Bounds(box.left + cut, box.top, box.right - cut, box.bottom)
    wide = Bounds(box.left, box.top + cut, box.right, box.bottom - cut)
    return convex_hull(tall.ring() + wide.ring())
