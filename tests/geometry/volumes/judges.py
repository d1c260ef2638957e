"""Containment as games test it, written apart from the product's validators and in other forms than theirs."""

from fractions import Fraction

import numpy as np
import trimesh


def single(values):
    return np.asarray(values, np.float32)


def in_sphere(center, radius, points):
    return ((single(points) - single(center)) ** 2).sum(axis=1) <= single(radius) ** 2


def in_capsule(a, b, radius, points):
    offsets, axis = single(points) - single(a), single(b) - single(a)
    along = np.clip(offsets @ axis / (axis @ axis or np.float32(1)), 0, 1)
    return np.linalg.norm(offsets - along[:, None] * axis, axis=1) <= single(radius)


def in_box(center, half_extents, rotation, points):
    offsets, inverse, w = single(points) - single(center), -single(rotation)[:3], single(rotation)[3]
    twice = 2 * np.cross(inverse, offsets)
    return (np.abs(offsets + w * twice + np.cross(inverse, twice)) <= single(half_extents)).all(axis=1)


def in_hull(vertices, triangles, points):
    a, b, c = single(vertices)[np.array(triangles).T]
    return (((single(points)[:, None] - a) * np.cross(b - a, c - a)).sum(axis=2) <= 0).all(axis=1)


def in_parts(parts, points):
    return np.any([in_hull(vertices, triangles, points) for vertices, triangles in parts], axis=0)


def hull_volume(vertices, triangles):
    vertices = single(vertices).astype(float)
    return np.linalg.det((vertices - vertices[0])[np.array(triangles)]).sum() / 6


def assert_convex_solid(vertices, triangles):
    """Closed, wound outward, and bent outward at every edge, in exact arithmetic on the 32-bit values."""
    mesh = trimesh.Trimesh(vertices, triangles, process=False)
    assert mesh.is_watertight and mesh.is_winding_consistent and mesh.euler_number == 2
    assert hull_volume(vertices, triangles) > 0
    exact = np.array([[Fraction(float(value)) for value in vertex] for vertex in single(vertices)])
    a, b, c = exact[mesh.faces[mesh.face_adjacency[:, 0]].T]
    heights = (np.cross(b - a, c - a) * (exact[mesh.face_adjacency_unshared[:, 1]] - a)).sum(axis=1)
    assert (heights <= 0).all()


def on_surface(vertices, triangles, each=6):
    """Every vertex, and points along the edges and across the face of every triangle."""
    weights = np.random.default_rng(0).dirichlet([1, 1, 1], (len(triangles), each))
    weights[:, :3] *= 1 - np.eye(3)
    weights /= weights.sum(axis=2, keepdims=True)
    return np.concatenate([vertices, (weights @ vertices[triangles]).reshape(-1, 3)])
