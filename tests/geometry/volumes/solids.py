"""Small meshes whose right volumes are known. Each is (vertices, triangles), wound outward."""

from itertools import product

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation


def box(low=(-1, -1, -1), high=(1, 1, 1)):
    mesh = trimesh.creation.box(bounds=[low, high])
    return np.where(mesh.vertices > mesh.centroid, high, low).astype(float), np.array(mesh.faces)


def together(*solids):
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in solids)])
    triangles = [faces + start for (_, faces), start in zip(solids, starts, strict=False)]
    return np.concatenate([vertices for vertices, _ in solids]), np.concatenate(triangles)


def blocks(filled):
    """The outer skin of the true cells of a 3D array, with no faces between them."""
    filled = np.pad(np.array(filled, bool), 1)
    faces = []
    for cell in np.argwhere(filled):
        vertices, triangles = box(cell - 1, cell)
        for corners in vertices[triangles]:
            normal = np.cross(corners[1] - corners[0], corners[2] - corners[0]).astype(int)
            if not filled[tuple(cell + normal)]:
                faces.append(corners)
    return np.concatenate(faces), np.arange(3 * len(faces)).reshape(-1, 3)


def ell():
    return together(box((0, 0, 0), (3, 1, 1)), box((0, 1, 0), (1, 3, 1)))


def doorway():
    """A wall 6 wide and 3 high, open from x = 2 to 3 up to y = 2."""
    return together(box((0, 0, 0), (2, 3, 0.25)), box((3, 0, 0), (6, 3, 0.25)), box((2, 2, 0), (3, 3, 0.25)))


def window():
    return blocks([[[1], [1], [1]], [[1], [0], [1]], [[1], [1], [1]], [[1], [1], [1]]])


def crate():
    """A box of 5 by 4 by 5 that is open at the top."""
    filled = np.ones((5, 4, 5))
    filled[1:-1, 1:, 1:-1] = 0
    return blocks(filled)


def stairs(count, rise, run, width=2):
    """One skin of steps that climb along z."""
    vertices, triangles = blocks([np.triu(np.ones((count, count)))])
    return vertices * [width, rise, run], triangles


def house(has_floor=True):
    """The outer faces of a house of 6 by 3 by 6. Its side at z = 0 has a hole from x = 2 to 3, up to y = 2."""
    vertices, triangles = blocks(np.ones((6, 3, 6)))
    x, y, z = vertices[triangles].mean(axis=1).T
    return vertices, triangles[~((z == 0) & (x > 2) & (x < 3) & (y < 2)) & (has_floor | (y > 0))]


def road():
    """One skin of a road 10 wide at y = 0, with a pavement 0.15 high from z = 8 on."""
    vertices, triangles = blocks([[[1, 1], [0, 1]]])
    x, y, z = vertices.astype(int).T
    return np.column_stack([10 * x, np.take([-0.3, 0, 0.15], y), np.take([0, 8, 10], z)]), triangles


def table():
    legs = [box((x, 0, z), (x + 0.25, 1.5, z + 0.25)) for x, z in product((0.25, 3.5), (0.25, 1.5))]
    return together(box((0, 1.5, 0), (4, 1.75, 2)), *legs)


def flat_ell():
    vertices = np.array([(0, 0, 0), (3, 0, 0), (3, 0, 1), (1, 0, 1), (1, 0, 3), (0, 0, 3)], float)
    return vertices, np.array([(0, 2, 1), (0, 3, 2), (0, 4, 3), (0, 5, 4)])


def ball(subdivisions=3):
    return _arrays(trimesh.creation.icosphere(subdivisions))


def cylinder(radius=1, height=2, sections=96):
    """Along z."""
    return _arrays(trimesh.creation.cylinder(radius, height, sections))


def torus(around=32, across=12):
    """About z, with a hole of radius 1.5."""
    return _arrays(trimesh.creation.torus(2, 0.5, around, across))


def subdivided(solid, times):
    for _ in range(times):
        solid = trimesh.remesh.subdivide(*solid)
    return solid


def scattered(points):
    """Triangles that use each of the points."""
    return np.array(points, float), (np.arange(len(points))[:, None] + np.arange(3)) % len(points)


def turn(seed):
    return Rotation.from_quat(np.random.default_rng(seed).normal(size=4)).as_matrix()


def turned(solid, seed):
    """Turned at random and stored in 32 bits, as an exporter leaves a mesh."""
    return (solid[0] @ turn(seed).T).astype(np.float32).astype(float), solid[1]


def _arrays(mesh):
    return np.array(mesh.vertices), np.array(mesh.faces)


def random_points(seed):
    """A few points or many, round or stretched, some on a lattice where ties abound."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.choice([4, 5, 6, 9, 30, 300]), 3))
    if seed % 4 == 0:
        return points / np.linalg.norm(points, axis=1, keepdims=True)
    if seed % 4 == 1:
        return np.vstack([np.rint(points * 2), np.eye(3), np.zeros(3)])
    return points * rng.uniform(0.2, 3, 3) @ turn(seed) + rng.normal(size=3)
