"""Arithmetic on (..., 3) arrays of vectors. The arrays are mostly small, so the code minimises calls to numpy."""

import numpy as np

from assetproc.geometry.arrays import Floats

# The next and the previous index among three coordinates or corners. Use them with `take`, which is faster than [].
NEXT, PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])


def squared_norms(vectors: Floats) -> Floats:
    total: Floats = np.einsum("...i,...i", vectors, vectors)
    return total


def unit(vectors: Floats) -> Floats:
    """Normalise the vectors. A zero vector stays zero."""
    lengths = np.sqrt(squared_norms(vectors))[..., None]
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def cross(a: Floats, b: Floats) -> Floats:
    """Return the cross products. `np.cross` has too much overhead for small arrays."""
    product: Floats = a.take(NEXT, -1) * b.take(PREVIOUS, -1) - a.take(PREVIOUS, -1) * b.take(NEXT, -1)
    return product


def area_vectors(faces: Floats) -> Floats:
    """Return the (m, 3) normals of (m, 3, 3) triangles, each scaled to the triangle's area."""
    return cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]) / 2


def direction_keys(normals: Floats) -> Floats:
    """Hash each of the (n, 3) unit normals, rounded to 9 places, to one number. Numbers sort faster than rows."""
    x, y, z = normals.round(9).T
    keys: Floats = x + np.pi * y + np.e**3 * z  # irrational weights keep different normals from colliding
    return keys


def centroid(points: Floats) -> Floats:
    """Return `points.mean(axis=0)`, in half the time."""
    mean: Floats = np.einsum("ij->j", points) / len(points)
    return mean
