"""Converts every type of volume and collider to one form for drawing: points, edges, triangles and a radius."""

from itertools import product
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import composed, transformed
from assetproc.sidecar import models
from assetproc.sidecar.base import Matrix
from assetproc.sidecar.volumes import VolumeRecord

_SIGNS = np.array(list(product((-1.0, 1.0), repeat=3)))
_BOX_EDGES = np.array([(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit])
_BOX_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_BOX_TRIANGLES = _BOX_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
_NO_EDGES, _NO_TRIANGLES = np.empty((0, 2), int), np.empty((0, 3), int)
_FLAT = 0.99999  # Two triangles are parts of one flat face if the cosine between their normals is above this.


class Wireframe(NamedTuple):
    points: Floats
    edges: Indices
    triangles: Indices
    radius: float = 0  # A sphere or a capsule reaches this far from its points.
    is_convex: bool = True  # A convex shape is solid, while a mesh collider is only a surface.
    name: str = ""  # The viewer shows this when the pointer is over the shape.
    is_sensor: bool = False  # The viewer draws a sensor with dashed lines, and always shows its name.

    @property
    def size(self) -> float:
        return float(np.linalg.norm(np.ptp(self.points, axis=0))) + 2 * self.radius

    def longest_edges(self, count: int) -> Indices:
        lengths = np.linalg.norm(self.points[self.edges[:, 0]] - self.points[self.edges[:, 1]], axis=1)
        return self.edges[np.argsort(-lengths, kind="stable")[:count]]


def wireframe(shape: VolumeRecord | models.Collider, name: str, transform: Matrix | None = None) -> Wireframe:
    """Convert a shape. Under an uneven `transform` a round shape stays round, and grows by the largest scale."""
    wire = _untransformed(shape)._replace(name=name)
    if transform is None:
        return wire
    matrix = np.array(transform).reshape(4, 4).T
    scale = float(np.linalg.norm(matrix[:3, :3], axis=0).max())
    return wire._replace(points=transformed(wire.points, matrix), radius=wire.radius * scale)


def _untransformed(shape: VolumeRecord | models.Collider) -> Wireframe:
    match shape:
        case models.Box3():
            return Wireframe(np.where(_SIGNS < 0, shape.min, shape.max), _BOX_EDGES, _BOX_TRIANGLES)
        case models.OrientedBox() | models.BoxCollider():
            (matrix,) = composed(np.array([shape.center]), np.array([shape.rotation]), np.array([shape.half_extents]))
            return Wireframe(transformed(_SIGNS, matrix), _BOX_EDGES, _BOX_TRIANGLES)
        case models.Sphere() | models.SphereCollider():
            return Wireframe(np.array([shape.center]), _NO_EDGES, _NO_TRIANGLES, shape.radius)
        case models.Capsule() | models.CapsuleCollider():
            return Wireframe(np.array([shape.a, shape.b]), np.array([(0, 1)]), _NO_TRIANGLES, shape.radius)
        case models.Hull() | models.HullCollider() | models.MeshCollider():
            vertices, triangles = np.array(shape.vertices), np.array(shape.triangles)
            is_convex = not isinstance(shape, models.MeshCollider)
            return Wireframe(vertices, _creases(vertices, triangles), triangles, is_convex=is_convex)


def _creases(vertices: Floats, triangles: Indices) -> Indices:
    """Return a mesh's edges, except for the diagonals that only divide a flat face into triangles."""
    a, b, c = vertices[triangles.T]
    normals = np.cross(b - a, c - a)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    edges = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    keys = edges[:, 0] * len(vertices) + edges[:, 1]
    order = np.argsort(keys, kind="stable")
    _, starts, uses = np.unique(keys[order], return_index=True, return_counts=True)
    one, other = order[starts], order[starts + uses - 1]
    creases: Indices = edges[one[(uses != 2) | ((normals[one // 3] * normals[other // 3]).sum(axis=1) < _FLAT)]]
    return creases
