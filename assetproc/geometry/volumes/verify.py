"""Validators. Each takes a volume as it will be written, and tests points against it in 32 bits as a game would."""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.boxes import rotation_axes
from assetproc.geometry.volumes.cloud import Cloud, table_batches
from assetproc.geometry.volumes.vectors import NEXT, area_vectors, centroid, squares, unit


def sphere_contains(center: Floats, radius: float, cloud: Cloud) -> bool:
    return capsule_contains(center, center, radius, cloud)


def capsule_contains(a: Floats, b: Floats, radius: float, cloud: Cloud) -> bool:
    if not np.isfinite([*a, *b, radius]).all():
        return False
    shift = _exponent(max(radius, np.abs(b - a).max()))
    start, end, limit = _single(a, shift), _single(b, shift), _single(np.array(radius), shift)
    axis = end - start
    for batch in cloud:
        points = _single(batch, shift)
        along = np.clip(((points - start) * axis).sum(axis=1) / ((axis * axis).sum() or np.float32(1)), 0, 1)
        if not (squares(points - (start + along[:, None] * axis)) <= limit * limit).all():
            return False
    return True


def box_contains(center: Floats, half_extents: Floats, rotation: Floats, cloud: Cloud) -> bool:
    if not (np.isfinite([*center, *half_extents]).all() and abs(squares(rotation) - 1) < 1e-6):
        return False
    axes, limits = rotation_axes(_single(rotation)), _single(half_extents)
    return all((np.abs((_single(batch) - _single(center)) @ axes.T) <= limits).all() for batch in cloud)


def is_convex_solid(vertices: Floats, triangles: Indices) -> bool:
    """Whether the triangles close up into one surface, wound outward, with no vertex above any of them."""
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
    # The allowance is for this 64-bit arithmetic, and is far below what 32 bits can hold.
    return bool(offsets.min() > 0) and _under(normals, offsets + 1e-10 * np.abs(vertices).max(), vertices)


def hull_contains(vertices: Floats, triangles: Indices, cloud: Cloud) -> bool:
    shift = _exponent(np.ptp(vertices, axis=0).max())
    faces = _single(vertices, shift).take(triangles, axis=0)
    normals = area_vectors(faces)
    normals = unit(_single(normals, np.frexp(np.abs(normals).max(axis=1, keepdims=True))[1]))
    offsets = (normals * faces[:, 0]).sum(axis=1)
    return all(_under(normals, offsets, _single(batch, shift)) for batch in cloud)


def is_clean_mesh(vertices: Floats, triangles: Indices) -> bool:
    """Whether no vertex and no triangle is there twice, and every triangle has an area."""
    vertices = _single(vertices).astype(float)
    for rows in (vertices, np.sort(triangles, axis=1)):
        if not np.diff(rows[np.lexsort(rows.T)], axis=0).any(axis=1).all():
            return False
    return bool(np.isfinite(vertices).all() and area_vectors(vertices[triangles]).any(axis=1).all())


def pieces_cover(faces: Floats, pieces: Floats, sources: Indices) -> bool:
    """Whether the pieces (k, 3, 3) cut from each triangle (m, 3, 3) add up to it. `sources` says which that was."""
    areas = np.bincount(sources, np.sqrt(squares(area_vectors(pieces))), len(faces))
    whole = np.sqrt(squares(area_vectors(faces)))
    size = np.ptp(faces.reshape(-1, 3), axis=0).max()
    allowance = 1e-9 * size * (size + 1e-4 * np.abs(faces).max())
    return bool(np.bincount(sources, minlength=len(faces)).all() and (np.abs(areas - whole) <= allowance).all())


def _under(normals: Floats, offsets: Floats, points: Floats) -> bool:
    return all((batch @ normals.T <= offsets).all() for batch in table_batches(points, len(normals)))


def _exponent(size: float) -> int:
    return int(np.frexp(size)[1])


def _single(values: Floats, exponent: int | Indices = 0) -> Floats:
    """In 32 bits, over a power of two. That changes no rounding, and keeps squares from overflowing or vanishing."""
    scaled: Floats = np.ldexp(values.astype(np.float32), -exponent)
    return scaled
