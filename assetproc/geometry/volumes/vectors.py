"""Arithmetic on arrays of 3D vectors. The arrays are mostly small, so each is written to make few calls to numpy."""

import numpy as np

from assetproc.geometry.arrays import Floats

# For each of three coordinates or corners, the next one and the one before. `take` is far quicker with them than [].
NEXT, PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])


def squares(vectors: Floats) -> Floats:
    """Squared lengths along the last axis."""
    total: Floats = np.einsum("...i,...i", vectors, vectors)
    return total


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1. One of no length stays so."""
    lengths = np.sqrt(squares(vectors))[..., None]
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def cross(a: Floats, b: Floats) -> Floats:
    """As np.cross, whose set-up takes longer than the sums on the small arrays that are usual here."""
    product: Floats = a.take(NEXT, -1) * b.take(PREVIOUS, -1) - a.take(PREVIOUS, -1) * b.take(NEXT, -1)
    return product


def area_vectors(faces: Floats) -> Floats:
    """For triangles (m, 3, 3): each one's normal, at the length of its area."""
    return cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]) / 2


def direction_keys(normals: Floats) -> Floats:
    """One number for each unit normal, equal for those that agree to 9 places. It sorts far faster than a row."""
    x, y, z = normals.round(9).T
    keys: Floats = x + np.pi * y + np.e**3 * z  # no ratio of the weights is rational, so others do not collide
    return keys


def centroid(points: Floats) -> Floats:
    """As `points.mean(axis=0)`, in half the time."""
    mean: Floats = np.einsum("ij->j", points) / len(points)
    return mean
