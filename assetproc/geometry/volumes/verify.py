"""Validators, which test a volume exactly as it will be written, in float32 arithmetic as a game would.

Points and half extents are (3,), vertices are (n, 3), and triangles are (m, 3).
"""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.boxes import rotation_axes
from assetproc.geometry.volumes.cloud import Cloud, table_batches
from assetproc.geometry.volumes.vectors import NEXT, area_vectors, centroid, squared_norms, unit


def sphere_contains(center: Floats, radius: float, cloud: Cloud) -> bool:
    return capsule_contains(center, center, radius, cloud)


def capsule_contains(a: Floats, b: Floats, radius: float, cloud: Cloud) -> bool:
    if not np.isfinite([*a, *b, radius]).all():
        return False
    shift = _exponent(max(radius, np.abs(b - a).max()))
    start, end, limit = _float32(a, shift), _float32(b, shift), _float32(np.array(radius), shift)
    axis = end - start
    for batch in cloud:
        points = _float32(batch, shift)
        along = np.clip(((points - start) * axis).sum(axis=1) / ((axis * axis).sum() or np.float32(1)), 0, 1)
        if not (squared_norms(points - (start + along[:, None] * axis)) <= limit * limit).all():
            return False
    return True


def box_contains(center: Floats, half_extents: Floats, rotation: Floats, cloud: Cloud) -> bool:
    if not (np.isfinite([*center, *half_extents]).all() and abs(squared_norms(rotation) - 1) < 1e-6):
        return False
    axes, limits = rotation_axes(_float32(rotation)), _float32(half_extents)
    return all((np.abs((_float32(batch) - _float32(center)) @ axes.T) <= limits).all() for batch in cloud)


def is_convex_solid(vertices: Floats, triangles: Indices) -> bool:
    """Check that the triangles form one closed surface that faces outward, with no vertex above any triangle."""
    if not np.isfinite(vertices).all() or len(triangles) != 2 * len(vertices) - 4:
        return False
    tails, heads = triangles.ravel(), triangles.take(NEXT, axis=1).ravel()
    forward, backward = np.sort(tails * len(vertices) + heads), np.sort(heads * len(vertices) + tails)
    if not np.array_equal(forward, backward) or (forward[1:] == forward[:-1]).any():
        return False
    vertices = vertices - centroid(vertices)
    faces = vertices.take(triangles, axis=0)
    normals = unit(area_vectors(faces))
    offsets = (normals * faces[:, 0]).sum(axis=1)
    # The allowance covers the error of this float64 arithmetic, and is far below float32's precision.
    return bool(offsets.min() > 0) and _all_below(normals, offsets + 1e-10 * np.abs(vertices).max(), vertices)


def hull_contains(vertices: Floats, triangles: Indices, cloud: Cloud) -> bool:
    shift = _exponent(np.ptp(vertices, axis=0).max())
    faces = _float32(vertices, shift).take(triangles, axis=0)
    normals = area_vectors(faces)
    normals = unit(_float32(normals, np.frexp(np.abs(normals).max(axis=1, keepdims=True))[1]))
    offsets = (normals * faces[:, 0]).sum(axis=1)
    return all(_all_below(normals, offsets, _float32(batch, shift)) for batch in cloud)


def is_clean_mesh(vertices: Floats, triangles: Indices) -> bool:
    """Check that no vertex or triangle is duplicated, and that every triangle has an area."""
    vertices = _float32(vertices).astype(float)
    for rows in (vertices, np.sort(triangles, axis=1)):
        if not np.diff(rows[np.lexsort(rows.T)], axis=0).any(axis=1).all():
            return False
    return bool(np.isfinite(vertices).all() and area_vectors(vertices[triangles]).any(axis=1).all())


def pieces_cover(faces: Floats, pieces: Floats, sources: Indices) -> bool:
    """Check that (k, 3, 3) pieces add up to the (m, 3, 3) faces, where piece i was cut from face `sources[i]`."""
    areas = np.bincount(sources, np.sqrt(squared_norms(area_vectors(pieces))), len(faces))
    whole = np.sqrt(squared_norms(area_vectors(faces)))
    size = np.ptp(faces.reshape(-1, 3), axis=0).max()
    allowance = 1e-9 * size * (size + 1e-4 * np.abs(faces).max())
    return bool(np.bincount(sources, minlength=len(faces)).all() and (np.abs(areas - whole) <= allowance).all())


def _all_below(normals: Floats, offsets: Floats, points: Floats) -> bool:
    return all((batch @ normals.T <= offsets).all() for batch in table_batches(points, len(normals)))


def _exponent(size: float) -> int:
    return int(np.frexp(size)[1])


def _float32(values: Floats, exponent: int | Indices = 0) -> Floats:
    """Convert to float32 and divide by 2**exponent. The division is exact, and keeps squares within range."""
    scaled: Floats = np.ldexp(values.astype(np.float32), -exponent)
    return scaled
