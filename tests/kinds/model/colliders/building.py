"""Build a model from named solids, and judge its colliders with no code of the product's."""

import numpy as np
import trimesh
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from assetproc.files.sources import Sources
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings
from tests.geometry.volumes import judges
from tests.kinds.model.files import Gltf


def glb(*nodes):
    """Build a GLB from (name, mesh) or (name, mesh, matrix) nodes. A mesh is a solid, a list of solids or None."""
    file = Gltf()
    for name, solids, *matrix in nodes:
        fields = {"matrix": matrix[0].T.ravel().tolist()} if matrix else {}
        if solids is not None:
            solids = solids if isinstance(solids, list) else [solids]
            primitives = [file.primitive(vertices, np.ravel(triangles).tolist()) for vertices, triangles in solids]
            fields["mesh"] = file.mesh(*primitives)
        file.node(name=name, **fields)
    return file.glb()


def mesh_in(file, solid, **fields):
    return file.mesh(file.primitive(solid[0], np.ravel(solid[1]).tolist()), **fields)


def built(game, collider, *nodes, **settings):
    """Return the model, and its warnings as "code: message"."""
    return measured(game, glb(*nodes), collider, **settings)


def measured(game, data, collider="static", **settings):
    path = game.write("model.glb", data)
    model, warnings = measure_model(Sources(str(path)), ModelSettings(collider=collider, **settings))
    return model, [f"{warning.code}: {warning.message}" for warning in warnings]


def placement(linear=None, offset=(0, 0, 0)):
    return np.vstack([np.column_stack([np.eye(3) if linear is None else linear, offset]), [0, 0, 0, 1]])


def kinds(model):
    return [collider.type for collider in model.colliders]


def depths(collider, points):
    """Return a value for each point that is negative if the point is inside the convex collider."""
    points = np.array(points, float)
    if collider.type == "box":
        local = Rotation.from_quat(collider.rotation).inv().apply(points - collider.center)
        return (np.abs(local) - collider.half_extents).max(axis=1)
    if collider.type == "hull":
        middle = np.mean(collider.vertices, axis=0)
        planes = ConvexHull(collider.vertices - middle).equations
        return ((points - middle) @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    a, b = np.array([collider.center] * 2 if collider.type == "sphere" else [collider.a, collider.b])
    along = np.clip((points - a) @ (b - a) / ((b - a) @ (b - a) or 1), 0, 1)
    return np.linalg.norm(points - a - along[:, None] * (b - a), axis=1) - collider.radius


def is_inside(model, points, slack=0):
    return np.any([depths(each, points) <= slack for each in model.colliders if each.type != "mesh"], axis=0)


def holds_surface(model, solid):
    vertices = np.float32(solid[0]).astype(float)
    return is_inside(model, judges.on_surface(vertices, solid[1]), 1e-6 * np.abs(vertices).max()).all()


def sampled_gap(model, solid, count=1500):
    """Estimate the gap by brute force, from random points of air inside the colliders."""
    vertices, triangles = solid
    margin = 0.1 * np.ptp(vertices, axis=0)
    points = np.random.default_rng(0).uniform(vertices.min(axis=0) - margin, vertices.max(axis=0) + margin, (count, 3))
    points = points[is_inside(model, points)]
    spokes = vertices[triangles] - points[:, None, None]
    a, b, c = np.moveaxis(spokes / np.linalg.norm(spokes, axis=3, keepdims=True), 2, 0)
    halves = np.arctan2((a * np.cross(b, c)).sum(axis=2), 1 + (a * b + b * c + c * a).sum(axis=2))
    air = points[halves.sum(axis=1) / (2 * np.pi) < 0.25]
    if not len(air):
        return 0
    return trimesh.proximity.closest_point_naive(trimesh.Trimesh(*solid, process=False), air)[1].max()
