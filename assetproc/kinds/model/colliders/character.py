"""Fit an upright capsule for a character controller: from the soles to the top of the head, as wide as the trunk.

The surface is sampled and cut into horizontal slices. The median slice gives the trunk's position and width, since few
slices include the arms. The capsule's height is then taken from the points near the trunk's axis.
"""

import numpy as np
import trimesh

from assetproc.geometry.arrays import Floats, as_points
from assetproc.kinds.model.colliders.convex import with_radius
from assetproc.kinds.model.colliders.nodes import Soup
from assetproc.sidecar.models import CapsuleCollider

_SAMPLES = 60_000
_LEVELS = np.linspace(0.2, 0.8, 25)  # the heights of the slices, as fractions of the model's height
_CLEARANCE = 0.02  # anything separated from the body by this fraction of the height is not trunk
_MAX_LENGTH = 1.2  # a model is upright if its length is at most this multiple of its height


def character_capsule(soup: Soup) -> tuple[CapsuleCollider, bool]:
    """Return the capsule, and whether the model stands upright."""
    samples = trimesh.sample.sample_surface(trimesh.Trimesh(*soup, process=False), _SAMPLES, seed=0)[0]
    bottom, top = soup.vertices[:, 1].min(), soup.vertices[:, 1].max()
    axis = np.median(samples[:, [0, 2]], axis=0)
    for _ in range(2):  # two passes, since a raised weapon or a shield skews the first estimate of the height and axis
        axis, radius = _trunk(samples, axis, bottom, top)
        points = np.concatenate([soup.vertices, samples])
        reach = np.hypot(*(points[:, [0, 2]] - axis).T)
        top = points[reach <= max(radius, reach.min()), 1].max()
        bottom = points[reach <= max(radius, reach.min(), (top - bottom) / 3), 1].min()  # the feet may be well apart

    length = np.ptp(np.quantile(samples[:, [0, 2]], [0.05, 0.95], axis=0), axis=0).max()  # ignores thin limbs
    is_upright = length <= _MAX_LENGTH * np.ptp(soup.vertices[:, 1])
    if not is_upright:  # the head is not above the trunk, so use the full height
        top = soup.vertices[:, 1].max()
    radius = min(radius, (top - bottom) / 2) or radius
    low, high = (bottom + radius, top - radius) if top - bottom > 2 * radius else ((bottom + top) / 2,) * 2
    x, z = np.where(np.abs(axis) < 0.05 * radius, 0, axis)  # snap to the origin, which a character turns about
    a, b, (radius, _, _) = as_points(np.array([[x, low, z], [x, high, z], [radius] * 3]))
    return with_radius(CapsuleCollider(node=None, a=a, b=b, radius=radius)), bool(is_upright)


def _trunk(samples: Floats, axis: Floats, bottom: float, top: float) -> tuple[Floats, float]:
    """Return the trunk's centre [x, z] and its radius, from (n, 3) samples and an estimate of the centre."""
    height = top - bottom
    spans = []
    for level in bottom + height * _LEVELS:
        section = samples[np.abs(samples[:, 1] - level) <= height * (_LEVELS[1] - _LEVELS[0]) / 2]
        if len(section):
            left, right = _span(section[:, 0], axis[0], _CLEARANCE * height)
            section = section[(left <= section[:, 0]) & (section[:, 0] <= right)]
            spans.append([(left, right), _span(section[:, 2], axis[1], _CLEARANCE * height)])
    if not spans:
        return axis, float(np.ptp(samples[:, [0, 2]], axis=0).max()) / 2
    return np.median(np.mean(spans, axis=2), axis=0), float(np.median(np.ptp(spans, axis=2), axis=0).max()) / 2


def _span(values: Floats, middle: float, clearance: float) -> tuple[float, float]:
    """Return the ends of the run of (n,) coordinates around `middle` that has no break wider than `clearance`."""
    values = np.sort(values)
    breaks = np.flatnonzero(np.diff(values) > clearance)
    starts, ends = values[np.append(0, breaks + 1)], values[np.append(breaks, -1)]
    return starts[max(0, np.searchsorted(starts, middle) - 1)], ends[min(np.searchsorted(ends, middle), len(ends) - 1)]
