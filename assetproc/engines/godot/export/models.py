"""A model's scene: a static body with its colliders, or else with its geometries' volumes."""

import math
import os

import numpy as np

from assetproc.engines.exporting.collision import shapes_of
from assetproc.engines.exporting.solids import Solid, as_oriented, axes_along, placement
from assetproc.engines.exporting.target import Rendered
from assetproc.engines.exporting.text import number
from assetproc.engines.godot.export.document import Document, Properties, Version, call, capsule_size
from assetproc.geometry.arrays import Floats, shortest
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Capsule, Hull, MeshCollider, Model, Sphere


def model_scene(version: Version, model: Model, settings: ModelSettings) -> Rendered:
    """A body collides as the union of its shapes, so only the closest-fitting kind of volume is enabled."""
    document, suffix = Document(version), "" if version == 3 else "3D"
    document.node(os.path.splitext(model.source)[0], f"StaticBody{suffix}", None, {})
    shapes, omissions = shapes_of(model, settings)
    for shape in shapes:
        kind, fields, matrix = _resource(document, shape.solid)
        properties = {} if matrix is None else {"transform": _transform(matrix, suffix)}
        properties["shape"] = document.resource(kind + suffix, fields)
        if not shape.is_closest:
            properties["disabled"] = "true"
        name = document.numbered(f"{shape.node}_{shape.kind}" if shape.node else shape.kind)
        groups = ([] if shape.node is None else [f"node:{shape.node}"]) + [f"{shape.role}:{shape.kind}"]
        document.node(name, f"CollisionShape{suffix}", ".", properties, groups)
    return Rendered({".tscn": document.as_scene()}, omissions)


def _resource(document: Document, solid: Solid) -> tuple[str, Properties, Floats | None]:
    """The shape's type in Godot 3, its properties, and the matrix that places it."""
    is_godot_3, matrix = document.version == 3, np.eye(4)
    match solid:
        case Hull():
            return "ConvexPolygonShape", {"points": document.points(solid.vertices)}, None
        case MeshCollider():
            # Godot's fronts run clockwise. Godot 4 lets things through from behind unless it is told not to.
            corners = (index for triangle in solid.triangles for index in reversed(triangle))
            both_sides = {} if is_godot_3 else {"backface_collision": "true"}
            return "ConcavePolygonShape", {"data": document.points(solid.vertices, corners), **both_sides}, None
        case Sphere():
            matrix[:3, 3] = solid.center
            return "SphereShape", {"radius": number(solid.radius)}, matrix
        case Capsule():
            # It lies along z in Godot 3, and along y in Godot 4.
            matrix[:3, :3] = np.roll(axes_along(solid), 0 if is_godot_3 else -1, axis=0).T
            matrix[:3, 3] = np.add(solid.a, solid.b) / 2
            return "CapsuleShape", capsule_size(document.version, math.dist(solid.a, solid.b), solid.radius), matrix
    box = as_oriented(solid) if isinstance(solid, Box3) else solid
    if is_godot_3:
        return "BoxShape", {"extents": call("Vector3", box.half_extents)}, placement(box)
    return "BoxShape", {"size": call("Vector3", shortest(2 * np.array(box.half_extents)))}, placement(box)


def _transform(matrix: Floats, suffix: str) -> str:
    return call(f"Transform{suffix}", [*shortest(matrix[:3, :3]), *shortest(matrix[:3, 3])])
