"""A sprite's scene: a static body with the solid shapes, and under it an area for each sensor."""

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

_OWN_AREA = "sensor"  # the name of the area for a frame's own shape


class _Use(NamedTuple):
    fixture: Fixture
    frames: list[str]  # the names of those that have it


def sprite_scene(version: Version, sprite: Sprite, is_steady: bool) -> Rendered:
    """A shape must be its body's own child, so groups tell the frames apart. The first frame's are enabled."""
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
    """A shape that frames share comes once, so that it keeps its contacts from one frame to the next.

    Where frames' own shapes are alike only by chance, each keeps a node under its frame's name.
    """
    uses: dict[tuple[bytes, str | None], _Use] = {}
    for name, frame in zip(frame_names, sprite.frames, strict=True):
        for fixture in fixtures_of(frame):
            owner = name if fixture.name is None and not is_steady else None
            uses.setdefault((msgspec.msgpack.encode(fixture), owner), _Use(fixture, [])).frames.append(name)
    return list(uses.values())


def _add_nodes(document: Document, use: _Use, parent: str, first_frame: str) -> list[str]:
    """Gives their names."""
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
