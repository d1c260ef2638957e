"""How much of some convex shapes lies in the rooms of the mesh that they were fitted to."""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.polytope import convex_hull, random_points
from assetproc.geometry.volumes.surface import Surface, middle_and_diagonal

_SAMPLES = 600  # in all the shapes together


def room_shares(vertices: Floats, triangles: Indices, shapes: list[Floats], clearance: float) -> tuple[float, float]:
    """About how much of the volume of those shapes' hulls is in a closed room of the mesh, and how much in any room.

    That is air which is farther than `clearance` from the mesh, and has it on all six sides, or on at least five.
    """
    center, size = middle_and_diagonal(vertices)
    surface = Surface((vertices - center) / size, triangles)
    hulls = [convex_hull((shape - center) / size) for shape in shapes]
    volumes = np.array([hull.volume for hull in hulls])
    counts = np.ceil(_SAMPLES * volumes / volumes.sum()).astype(int)
    points = np.concatenate([random_points(hull, 0, count)[1] for hull, count in zip(hulls, counts, strict=True)])
    weights = np.repeat(volumes / np.maximum(counts, 1), counts)
    inner = np.flatnonzero(surface.is_air(points))
    inner = inner[surface.distances(points[inner], surface.distance_bounds(points[inner])) > clearance / size]
    shares, sides = weights[inner] / volumes.sum(), surface.sides_hit(points[inner])
    return float(shares[sides == 6].sum()), float(shares[sides >= 5].sum())
