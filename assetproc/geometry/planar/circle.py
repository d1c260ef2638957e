"""Finds the smallest circle around a few points, by the method of Elzinga and Hearn (1972).

The circle rests on up to three support points. While any point lies outside it, the farthest one is added to the
support and the circle is recomputed. shapely's version returns a polygon, and is several times slower on a sprite.
"""

import math
from itertools import combinations, repeat

from assetproc.geometry.planar.rings import Point, Ring


def smallest_circle_center(points: Ring) -> Point:
    center, radius, support = points[0], 0.0, points[:1]
    while True:
        all_distances = distances(center, points)
        farthest = max(all_distances)
        if farthest <= radius:
            return center
        larger = _circle_through(points[all_distances.index(farthest)], support)
        if larger[0] <= radius:  # The point was outside only because of rounding.
            return center
        radius, center, support = larger


def distances(center: Point, points: Ring) -> list[float]:
    return list(map(math.dist, repeat(center), points))


def _circle_through(point: Point, support: Ring) -> tuple[float, Point, Ring]:
    """Return the radius, centre and support of the smallest circle through `point` that contains `support`."""
    (x, y), enclosed = point, [point, *support]
    candidates = [(((x + a[0]) / 2, (y + a[1]) / 2), [point, a]) for a in support]
    for a, b in combinations(support, 2):
        ax, ay, bx, by = a[0] - x, a[1] - y, b[0] - x, b[1] - y
        if divisor := 2 * (ax * by - ay * bx):
            aa, bb = ax * ax + ay * ay, bx * bx + by * by
            candidates.append(((x + (aa * by - bb * ay) / divisor, y + (bb * ax - aa * bx) / divisor), [point, a, b]))
    return min([(max(distances(center, enclosed)), center, on_circle) for center, on_circle in candidates])
