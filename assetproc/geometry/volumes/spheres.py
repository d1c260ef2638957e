"""Find the smallest sphere around points, as in Gärtner, "Fast and robust smallest enclosing balls" (1999).

The sphere is defined by at most four points on its surface, called its support. Each step adds the point that is
farthest outside, and recomputes the sphere and its support, until no point is outside.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Mask, enclosing_radius, snap32
from assetproc.geometry.volumes.cloud import Cloud, top_points
from assetproc.geometry.volumes.vectors import squared_norms

_SETTLED = 1 + 1e-12  # a squared distance within this factor of the squared radius is on the sphere
_POINTS_PER_PASS = 256


class Ball(NamedTuple):
    center: Floats  # (3,)
    radius: float


def min_sphere(cloud: Cloud) -> Ball:
    center = smallest_center(cloud)
    center = snap32(center, np.sqrt(squared_norms(next(iter(cloud)) - center).max()))
    reach = max(squared_norms(batch - center).max() for batch in cloud)
    return Ball(center, enclosing_radius(np.sqrt(reach)))


def smallest_center(cloud: Cloud) -> Floats:
    """Return the smallest sphere's (3,) centre, unrounded. Each pass over the cloud collects the farthest points."""
    support = next(iter(cloud))[:1]
    origin = support[0]  # work relative to one of the points, to keep precision far from the origin
    support, center, bound = support - origin, np.zeros_like(origin), 0.0

    def distances(points: Floats) -> Floats:
        return squared_norms(points - origin - center)

    while True:
        outliers = np.concatenate([support, top_points(cloud, distances, _POINTS_PER_PASS) - origin])
        before = bound
        while (reach := squared_norms(outliers - center)).max() > bound * _SETTLED:
            grown = _pivot(support, outliers[reach.argmax()])
            if grown[2] <= bound:  # the sphere did not grow, so the point is outside only by rounding error
                break
            support, center, bound = grown
        if bound == before:
            placed: Floats = origin + center
            return placed


def _pivot(support: Floats, outlier: Floats) -> tuple[Floats, Floats, float]:
    """Add a (3,) outside point to the (k, 3) support, and return the new support, centre and squared radius.

    Each subset of the support defines a sphere through itself and the new point. The answer is the largest such sphere
    whose centre lies within the hull of its defining points.
    """
    subsets = _subsets(len(support))
    spokes = (support - outlier) * subsets[:, :, None]
    gram = spokes @ spokes.transpose(0, 2, 1) + np.eye(len(support)) * ~subsets[:, :, None]
    lengths = np.diagonal(gram, axis1=1, axis2=2)
    independent = np.linalg.det(gram / lengths[:, :, None]) > 1e-15
    independent &= np.linalg.slogdet(gram)[0] > 0  # `solve` fails if this unscaled determinant rounds to 0
    subsets, spokes = subsets[independent], spokes[independent]
    weights = np.linalg.solve(gram[independent], squared_norms(spokes)[:, :, None] / 2)
    centers = (weights * spokes).sum(axis=1)
    among = (weights >= -1e-12).all(axis=(1, 2)) & (weights.sum(axis=(1, 2)) <= 1 + 1e-12)
    best = np.argmax(squared_norms(centers) * among)
    return np.vstack([support[subsets[best]], outlier]), outlier + centers[best], float(squared_norms(centers[best]))


@cache
def _subsets(count: int) -> Mask:
    return np.array([chosen for chosen in product([False, True], repeat=count) if 1 <= sum(chosen) <= 3])
