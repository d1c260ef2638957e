"""The smallest sphere around points, by pivoting as in Gärtner, "Fast and robust smallest enclosing balls" (1999)."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Mask, enclosing_radius
from assetproc.geometry.volumes.cloud import Cloud, highest
from assetproc.geometry.volumes.rounding import denoised
from assetproc.geometry.volumes.vectors import squares

_SETTLED = 1 + 1e-12  # a squared distance within this factor of the squared radius is on the sphere
_POINTS_PER_PASS = 256


class Ball(NamedTuple):
    center: Floats
    radius: float


def min_sphere(cloud: Cloud) -> Ball:
    center = smallest_center(cloud)
    center = denoised(center, np.sqrt(squares(next(iter(cloud)) - center).max()))
    reach = max(squares(batch - center).max() for batch in cloud)
    return Ball(center, enclosing_radius(np.sqrt(reach)))


def smallest_center(cloud: Cloud) -> Floats:
    """The centre of the smallest sphere, unrounded. Each pass over the cloud collects the points farthest out."""
    support = next(iter(cloud))[:1]
    origin = support[0]  # near the points, so that a far-off mesh loses no digits
    support, center, bound = support - origin, np.zeros_like(origin), 0.0

    def distances(points: Floats) -> Floats:
        return squares(points - origin - center)

    while True:
        outliers = np.concatenate([support, highest(cloud, distances, _POINTS_PER_PASS) - origin])
        before = bound
        while (reach := squares(outliers - center)).max() > bound * _SETTLED:
            grown = _pivot(support, outliers[reach.argmax()])
            if grown[2] <= bound:  # only rounding is left
                break
            support, center, bound = grown
        if bound == before:
            placed: Floats = origin + center
            return placed


def _pivot(support: Floats, outlier: Floats) -> tuple[Floats, Floats, float]:
    """The support, centre and squared radius of the smallest sphere around the old support and a point outside it.

    That is the largest of the spheres through the outlier and some of the support whose centre lies among them.
    """
    subsets = _subsets(len(support))
    spokes = (support - outlier) * subsets[:, :, None]
    gram = spokes @ spokes.transpose(0, 2, 1) + np.eye(len(support)) * ~subsets[:, :, None]
    lengths = np.diagonal(gram, axis1=1, axis2=2)
    independent = np.linalg.det(gram / lengths[:, :, None]) > 1e-15
    independent &= np.linalg.slogdet(gram)[0] > 0  # rounding can tell the two apart, and solve goes by this one
    subsets, spokes = subsets[independent], spokes[independent]
    weights = np.linalg.solve(gram[independent], squares(spokes)[:, :, None] / 2)
    centers = (weights * spokes).sum(axis=1)
    among = (weights >= -1e-12).all(axis=(1, 2)) & (weights.sum(axis=(1, 2)) <= 1 + 1e-12)
    best = np.argmax(squares(centers) * among)
    return np.vstack([support[subsets[best]], outlier]), outlier + centers[best], float(squares(centers[best]))


@cache
def _subsets(count: int) -> Mask:
    return np.array([chosen for chosen in product([False, True], repeat=count) if 1 <= sum(chosen) <= 3])
