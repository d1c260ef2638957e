"""The smallest circle around a few points, by the farthest-point method of Elzinga and Hearn (1972).

shapely has one too, but gives it as a polygon, and takes several times as long over a sprite's hull.
"""

import math
from itertools import combinations, repeat

from assetproc.geometry.planar.rings import Point, Ring


def smallest_circle_center(points: Ring) -> Point:
    center, radius, rim = points[0], 0.0, points[:1]
    while True:
        reaches = distances(center, points)
        reach = max(reaches)
        if reach <= radius:
            return center
        larger = _circle_through(points[reaches.index(reach)], rim)
        if larger[0] <= radius:  # the point was outside only by rounding
            return center
        radius, center, rim = larger


def distances(center: Point, points: Ring) -> list[float]:
    return list(map(math.dist, repeat(center), points))


def _circle_through(point: Point, rim: Ring) -> tuple[float, Point, Ring]:
    """The smallest that passes through the point and holds the others: its radius, its centre and those that fix it."""
    (x, y), held = point, [point, *rim]
    options = [(((x + a[0]) / 2, (y + a[1]) / 2), [point, a]) for a in rim]
    for a, b in combinations(rim, 2):
        ax, ay, bx, by = a[0] - x, a[1] - y, b[0] - x, b[1] - y
        if divisor := 2 * (ax * by - ay * bx):
            aa, bb = ax * ax + ay * ay, bx * bx + by * by
            options.append(((x + (aa * by - bb * ay) / divisor, y + (bb * ax - aa * bx) / divisor), [point, a, b]))
    return min([(max(distances(center, held)), center, fixing) for center, fixing in options])
