"""Writes a model's scene: a body with its colliders, or else with its geometries' volumes."""

import math
import os
from collections import defaultdict

import numpy as np
from msgspec.structs import asdict, replace

from assetproc.engines.exporting.collision import CollisionShape, shapes_of
from assetproc.engines.exporting.fixtures import FILTER_KEYS, MATERIAL_KEYS, Fixture, body_physics
from assetproc.engines.exporting.solids import Solid, as_oriented, axes_along, placement
from assetproc.engines.exporting.target import Rendered
from assetproc.engines.exporting.text import number
from assetproc.engines.godot.export.document import Document, Properties, Version, call, capsule_size
from assetproc.engines.godot.export.shapes_2d import add_physics
from assetproc.geometry.arrays import Floats, as_points, shortest
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.models import Box3, Capsule, Hull, MeshCollider, Model, OrientedBox, Sphere

# These are the types of the root in Godot 3 and in Godot 4, by the model's `body`.
_MOVING_BODIES = {"dynamic": ("RigidBody", "RigidBody3D"), "character": ("KinematicBody", "CharacterBody3D")}

_Shapes = list[tuple[CollisionShape, Physics]]


def model_scene(version: Version, model: Model, settings: ModelSettings) -> Rendered:
    """Return a scene whose root is the body that `model.collider` calls for, with an area for each sensor."""
    document, name = Document(version), os.path.splitext(model.source)[0]
    shapes, omissions = shapes_of(model, settings)
    keys = [collider.physics or Physics() for collider in model.colliders or ()] or [Physics()] * len(shapes)
    solids: _Shapes = []
    sensors: dict[tuple[str, Physics], _Shapes] = defaultdict(list)
    for shape, physics in zip(shapes, keys, strict=True):
        filters = Physics(category=physics.category, collides_with=physics.collides_with)
        (sensors[shape.node or "sensor", filters] if physics.sensor else solids).append((shape, physics))

    if model.body in _MOVING_BODIES:
        omissions += _add_moving_body(document, name, model.body, solids)
    else:
        _add_static_bodies(document, name, solids)
    for (node, filters), own in sensors.items():
        area = document.numbered(node)
        document.node(area, _type(document, "Area"), ".", add_physics(document, asdict(filters)))
        _add_shapes(document, area, own)
    return Rendered({".tscn": document.as_scene()}, omissions)


def _add_static_bodies(document: Document, name: str, solids: _Shapes) -> None:
    """Add the root, and a body under it for each further set of physics keys, since a body has only one."""
    groups: dict[Physics, _Shapes] = defaultdict(list)
    for shape, physics in solids:
        groups[replace(physics, sensor=None, density=None)].append((shape, physics))
    for index, (physics, own) in enumerate(groups.items() or [(Physics(), [])]):
        body = document.numbered("body") if index else name
        document.node(
            body, _type(document, "StaticBody"), "." if index else None, add_physics(document, asdict(physics))
        )
        _add_shapes(document, body if index else ".", own)


def _add_moving_body(document: Document, name: str, body: str, solids: _Shapes) -> list[str]:
    """Add the root with all the solid shapes, and return messages about the physics keys that it cannot hold."""
    fixtures = [Fixture(shape.node or shape.kind, physics, []) for shape, physics in solids]
    values, omissions = body_physics(fixtures, (*MATERIAL_KEYS, *FILTER_KEYS), "Godot")
    mass = {}
    if body == "character":
        lost = [key for key in MATERIAL_KEYS if values.pop(key, None) is not None]
        omissions += [f"Godot's character body has no {key}; handle it in the body's script" for key in lost]
    elif densities := [physics.density for _, physics in solids if physics.density]:
        total = sum((physics.density or densities[0]) * _volume(shape.solid) for shape, physics in solids)
        mass = {"mass": f"{total:.6g}"} if total > 0 else {}
    document.node(name, _MOVING_BODIES[body][document.version - 3], None, {**add_physics(document, values), **mass})
    _add_shapes(document, ".", solids, centres_hulls=body == "dynamic")
    return omissions


def _add_shapes(document: Document, parent: str, shapes: _Shapes, centres_hulls: bool = False) -> None:
    for shape, _ in shapes:
        kind, fields, matrix = _resource(document, shape.solid, centres_hulls)
        properties = {} if matrix is None else {"transform": _transform(document, matrix)}
        properties["shape"] = document.resource(_type(document, kind), fields)
        if not shape.is_closest:  # A body collides as the union of its shapes, so only the tightest volume is enabled.
            properties["disabled"] = "true"
        name = document.numbered(f"{shape.node}_{shape.kind}" if shape.node else shape.kind)
        groups = ([] if shape.node is None else [f"node:{shape.node}"]) + [f"{shape.role}:{shape.kind}"]
        document.node(name, _type(document, "CollisionShape"), parent, properties, groups)


def _resource(document: Document, solid: Solid, centres_hulls: bool) -> tuple[str, Properties, Floats | None]:
    """Return the shape's type in Godot 3, its properties, and the matrix that places it."""
    is_godot_3, matrix = document.version == 3, np.eye(4)
    match solid:
        case Hull() if centres_hulls:
            # Godot's own physics engine puts each shape's mass at the shape's position, whatever its points are.
            matrix[:3, 3] = shortest(np.mean(solid.vertices, axis=0))
            return "ConvexPolygonShape", {"points": document.points(as_points(solid.vertices - matrix[:3, 3]))}, matrix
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


def _volume(solid: Solid) -> float:
    match solid:
        case OrientedBox():
            return 8 * math.prod(solid.half_extents)
        case Sphere():
            return 4 / 3 * math.pi * solid.radius**3
        case Capsule():
            return math.pi * solid.radius**2 * (math.dist(solid.a, solid.b) + 4 / 3 * solid.radius)
        case Hull():
            return float(np.linalg.det(np.array(solid.vertices)[np.array(solid.triangles)]).sum() / 6)
    return 0


def _type(document: Document, godot_3_name: str) -> str:
    return godot_3_name if document.version == 3 else f"{godot_3_name}3D"


def _transform(document: Document, matrix: Floats) -> str:
    return call(_type(document, "Transform"), [*shortest(matrix[:3, :3]), *shortest(matrix[:3, 3])])
