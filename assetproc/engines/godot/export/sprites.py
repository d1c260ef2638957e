"""Writes a sprite's scene: a static body with the solid shapes, and under it an area for each sensor."""

import os
from collections import defaultdict
from typing import NamedTuple

import msgspec

from assetproc.engines.exporting.fixtures import FILTER_KEYS, MATERIAL_KEYS, Fixture, body_physics, fixtures_of
from assetproc.engines.exporting.target import Rendered
from assetproc.engines.exporting.text import distinct
from assetproc.engines.godot.export.document import Document, Version, node_name
from assetproc.engines.godot.export.shapes_2d import add_physics, add_shapes, lost_densities
from assetproc.sidecar.sprites import Sprite

_OWN_AREA = "sensor"  # This names the area for a frame's own shape.


class _Use(NamedTuple):
    fixture: Fixture
    frames: list[str]  # These are the names of the frames that have the fixture.


def sprite_scene(version: Version, sprite: Sprite, is_steady: bool) -> Rendered:
    """Return the scene, with the first frame's shapes enabled.

    A shape must be a direct child of its body, so the frames are told apart by node groups.
    """
    frame_names = distinct([frame.name for frame in sprite.frames])
    uses = _uses(sprite, frame_names, is_steady)
    solids = [use for use in uses if not use.fixture.physics.sensor]
    sensors = defaultdict(list)
    for use in uses:
        if use.fixture.physics.sensor:
            sensors[use.fixture.name].append(use)

    document = Document(version)
    physics, omissions = body_physics([use.fixture for use in solids], (*MATERIAL_KEYS, *FILTER_KEYS), "Godot")
    document.node(os.path.splitext(sprite.source)[0], "StaticBody2D", None, add_physics(document, physics))
    siblings = [name for use in solids for name in _add_nodes(document, use, ".", frame_names[0])]

    areas = distinct([node_name(name or _OWN_AREA) for name in sensors], siblings)
    for area, area_uses in zip(areas, sensors.values(), strict=True):
        physics, lost = body_physics([use.fixture for use in area_uses], FILTER_KEYS, "Godot")
        omissions += lost
        document.node(area, "Area2D", ".", add_physics(document, physics))
        for use in area_uses:
            _add_nodes(document, use, area, frame_names[0])
    return Rendered({".tscn": document.as_scene()}, omissions + lost_densities([use.fixture for use in uses]))


def _uses(sprite: Sprite, frame_names: list[str], is_steady: bool) -> list[_Use]:
    """List the fixtures with their frames. A shared one is listed once, so that it keeps its contacts between frames.

    If the own shapes of several frames are alike only by chance, each keeps a node under its frame's name.
    """
    uses: dict[tuple[bytes, str | None], _Use] = {}
    for name, frame in zip(frame_names, sprite.frames, strict=True):
        for fixture in fixtures_of(frame):
            owner = name if fixture.name is None and not is_steady else None
            uses.setdefault((msgspec.msgpack.encode(fixture), owner), _Use(fixture, [])).frames.append(name)
    return list(uses.values())


def _add_nodes(document: Document, use: _Use, parent: str, first_frame: str) -> list[str]:
    """Add the nodes for a fixture's shapes, and return their names."""
    fixture, names = use.fixture, []
    groups = [f"frame:{name}" for name in use.frames] + ([] if fixture.name is None else [f"shape:{fixture.name}"])
    for shape in add_shapes(document, fixture):
        properties = shape.node_properties()
        if use.frames[0] != first_frame:
            properties["disabled"] = "true"
        if fixture.physics.one_way:
            properties["one_way_collision"] = "true"
        names.append(document.numbered(fixture.name or use.frames[0]))
        document.node(names[-1], "CollisionShape2D", parent, properties, groups)
    return names
