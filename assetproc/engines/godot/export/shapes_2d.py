"""Turns a fixture into Godot's 2D shapes, and its physics keys into Godot's properties."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from assetproc.engines.exporting.fixtures import Fixture, rectangle_of
from assetproc.engines.exporting.text import number
from assetproc.engines.godot.export.document import Document, Properties, call, capsule_size
from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Box2

# These are Godot's names for the physics keys: on a body or a physics layer, and on a PhysicsMaterial.
FILTER_PROPERTIES = {"category": "collision_layer", "collides_with": "collision_mask"}
MATERIAL_PROPERTIES = {"friction": "friction", "restitution": "bounce"}


class PlacedShape(NamedTuple):
    reference: str
    position: Point2 = (0, 0)
    is_turned: bool = False  # The shape is turned clockwise by a quarter.

    def node_properties(self) -> dict[str, str]:
        position = {"position": call("Vector2", self.position)} if any(self.position) else {}
        rotation = {"rotation": number(math.pi / 2)} if self.is_turned else {}
        return {**position, **rotation, "shape": self.reference}

    def transform(self) -> str:
        axes = [0, 1, -1, 0] if self.is_turned else [1, 0, 0, 1]
        return call("Transform2D", [*axes, *self.position])


def add_shapes(document: Document, fixture: Fixture, is_tile: bool = False) -> list[PlacedShape]:
    """Add the fixture's shapes as resources."""
    if circle := fixture.circle:
        return [PlacedShape(document.resource("CircleShape2D", {"radius": number(circle.radius)}), circle.center)]
    if capsule := fixture.capsule:
        (left, top), (right, bottom) = capsule.a, capsule.b
        is_turned = left != right
        # Turning a one-way shape would turn the side that blocks as well.
        if not (is_turned and fixture.physics.one_way):
            size = capsule_size(document.version, math.dist(capsule.a, capsule.b), capsule.radius)
            middle = (left + right) / 2, (top + bottom) / 2
            return [PlacedShape(document.resource("CapsuleShape2D", size), middle, is_turned)]
    # Godot 3 can block a body below a one-way rectangle, and its tile editor shows only polygons.
    needs_polygons = is_tile or (document.version == 3 and fixture.physics.one_way)
    return [_add_polygon(document, ring, None if needs_polygons else rectangle_of(ring)) for ring in fixture.polygons]


def _add_polygon(document: Document, ring: Ring, box: Box2 | None) -> PlacedShape:
    if box is None:
        return PlacedShape(document.resource("ConvexPolygonShape2D", {"points": document.points(ring)}))
    (left, top), (right, bottom) = box.min, box.max
    # Godot 3 measures a rectangle from its centre to its edges, and Godot 4 from edge to edge.
    key, scale = ("extents", 0.5) if document.version == 3 else ("size", 1)
    size = {key: call("Vector2", [(right - left) * scale, (bottom - top) * scale])}
    return PlacedShape(document.resource("RectangleShape2D", size), ((left + right) / 2, (top + bottom) / 2))


def add_physics(
    document: Document, physics: Mapping[str, Any], material_property: str = "physics_material_override"
) -> Properties:
    """Return the properties for the physics keys that are set. Friction and restitution go into a new resource."""

    def named(names: Mapping[str, str]) -> dict[str, str]:
        return {name: number(physics[key]) for key, name in names.items() if physics.get(key) is not None}

    properties = named(FILTER_PROPERTIES)
    if material := named(MATERIAL_PROPERTIES):
        properties[material_property] = document.resource("PhysicsMaterial", material)
    return properties


def lost_densities(fixtures: Sequence[Fixture]) -> list[str]:
    if any(fixture.physics.density is not None for fixture in fixtures):
        return ["Godot has no density; set the body's mass in Godot"]
    return []
