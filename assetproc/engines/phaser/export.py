"""Writes a Matter body for each frame, in the layout of PhysicsEditor's files, which Phaser reads."""

import codecs
import math
import re
from collections import defaultdict
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from assetproc.engines.exporting.fixtures import (
    FILTER_KEYS,
    MATERIAL_KEYS,
    Fixture,
    body_physics,
    fixtures_of,
    is_aseprite,
    without_shape_slices,
)
from assetproc.engines.exporting.target import AllAssets, FileForAll, Gathered
from assetproc.engines.exporting.text import distinct
from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Circle, Frame, Sprite

_MARK_KEY = "generator_info"  # This is the only key of that layout that is not a body.
_FUZZ = 1e-4  # This is the tolerance of Phaser.Math.Fuzzy.Equal.
_DENSITY, _FRICTION, _CATEGORY, _MASK = 0.001, 0.1, 1, 0xFFFFFFFF  # These are Matter's defaults.


class _Body(Struct, kw_only=True, rename="camel"):
    type: str = "fromPhysicsEditor"
    label: str
    source: str  # This is the asset's path from the root. Phaser ignores the key.
    # This is the frame's origin, unless that is its centre. Phaser ignores it too.
    origin: dict[str, float] | UnsetType = UNSET
    is_static: bool = False
    density: float
    friction: float
    restitution: float
    collision_filter: dict[str, int]
    render: dict[str, Any] | UnsetType = UNSET
    fixtures: list[dict[str, Any]]


def render(assets: AllAssets[Sprite]) -> Gathered:
    bodies = [body for body in _bodies_in(assets.previous) if assets.is_kept(body.source)]
    omissions: dict[str, list[str]] = defaultdict(list)
    for path, sprite in assets.records.items():
        for frame in without_shape_slices(sprite, assets.settings[path].sprite).frames:
            body, lost = _body(frame, path)
            bodies.append(body)
            omissions[path] += lost
    bodies.sort(key=lambda body: body.source)

    lines = [msgspec.json.encode(_MARK_KEY) + b': "Written by assetproc"']
    renamed: dict[str, str] = {}
    for key, body in zip(_keys(bodies), bodies, strict=True):
        lines.append(msgspec.json.encode(key) + b": " + msgspec.json.encode(body))
        if key != body.label:
            message = f"the name of frame '{body.label}' is not unique, so its body is '{key}'; use that, or rename it"
            renamed.setdefault(body.source, message)
    for path, message in renamed.items():
        omissions[path].append(message)
    return Gathered(b"{\n  " + b",\n  ".join(lines) + b"\n}\n", omissions)


def _keys(bodies: list[_Body]) -> list[str]:
    """Return a unique key for each body.

    If several assets have a frame of one name, none of them keeps the plain name, so that a game never gets another
    sprite's body by it. An Aseprite file does not count, since Phaser loads the image that was saved from it.
    """
    owners = defaultdict(set)
    for body in bodies:
        owners[body.label].add(body.source)
    keepers = {label: {path for path in paths if not is_aseprite(path)} or paths for label, paths in owners.items()}
    keys = [body.label if keepers[body.label] == {body.source} else f"{body.source}:{body.label}" for body in bodies]
    return distinct(keys, [_MARK_KEY])


def _body(frame: Frame, source: str) -> tuple[_Body, list[str]]:
    fixtures = fixtures_of(frame, frame.origin)
    physics, omissions = body_physics(fixtures, (*MATERIAL_KEYS, *FILTER_KEYS), "Matter")
    omissions += [
        f"Matter has no one-way shapes, so {fixture.title} blocks from every side; act on its oneWay in the game"
        for fixture in fixtures
        if fixture.physics.one_way
    ]
    densities = _densities(fixtures)
    body = _Body(
        label=frame.name,
        source=source,
        origin=UNSET if frame.origin == (frame.size[0] / 2, frame.size[1] / 2) else _point(frame.origin),
        density=next(filter(None, densities), _DENSITY),
        friction=physics.get("friction", _FRICTION),
        restitution=physics.get("restitution", 0.0),
        # Matter makes a square of a body with no fixture, so an empty frame's must collide with nothing.
        collision_filter=_filter(physics.get("category"), physics.get("collides_with") if fixtures else 0),
        render=_sprite_offset(fixtures, densities, frame.size) if fixtures else UNSET,
        fixtures=[_fixture(fixture, density, frame.name) for fixture, density in zip(fixtures, densities, strict=True)],
    )
    return body, omissions


def _densities(fixtures: list[Fixture]) -> list[float]:
    """Return each fixture's density.

    Matter counts the mass of sensors, so a sword's hit box would shift the body's centre. But a body with no mass at
    all cannot move.
    """
    densities = [
        (0 if fixture.physics.sensor else _DENSITY) if fixture.physics.density is None else fixture.physics.density
        for fixture in fixtures
    ]
    return densities if any(densities) else [_DENSITY] * len(fixtures)


def _fixture(fixture: Fixture, density: float, frame_name: str) -> dict[str, Any]:
    """Return a fixture's keys. Phaser copies them to the parts that it makes, for collision handlers to read."""
    physics = fixture.physics
    has_filter = physics.category is not None or physics.collides_with is not None
    keys = {
        "label": frame_name if fixture.name is None else fixture.name,
        "isSensor": bool(physics.sensor),
        "oneWay": physics.one_way,
        "density": None if density == _DENSITY else density,
        "friction": physics.friction,
        "restitution": physics.restitution,
        "collisionFilter": _filter(physics.category, physics.collides_with) if has_filter else None,
    }
    if fixture.circle:
        keys["circle"] = {**_point(fixture.circle.center), "radius": fixture.circle.radius}
    else:
        keys["vertices"] = [list(map(_point, ring)) for ring in fixture.polygons]
    return {key: value for key, value in keys.items() if value is not None}


def _filter(category: int | None, mask: int | None) -> dict[str, int]:
    return {
        "group": 0,
        "category": _CATEGORY if category is None else category,
        "mask": _MASK if mask is None else mask,
    }


def _point(point: Point2) -> dict[str, float]:
    return {"x": point[0], "y": point[1]}


def _sprite_offset(
    fixtures: list[Fixture], densities: list[float], size: tuple[int, int]
) -> dict[str, Any] | UnsetType:
    """Return the offset that puts the sprite on its body, if one is needed.

    When a body's centre of mass is in the middle of its bounds, Phaser assumes that it is in the middle of the frame
    too. Only such a body may have an offset, because Phaser would add it to any other body as well.
    """
    parts = [
        (ring, density)
        for fixture, density in zip(fixtures, densities, strict=True)
        for ring in ([_matter_circle(fixture.circle)] if fixture.circle else fixture.polygons)
    ]
    center = _center_of_mass(parts)
    for axis in (0, 1):
        values = [point[axis] for ring, _ in parts for point in ring]
        if abs((center[axis] - min(values)) / (max(values) - min(values)) - 0.5) >= _FUZZ:
            return UNSET
    x, y = (round(center[axis] / size[axis] - 0.5, 9) + 0 for axis in (0, 1))
    return {"sprite": {"xOffset": x, "yOffset": y}} if x or y else UNSET


def _matter_circle(circle: Circle) -> Ring:
    """Return the polygon that Matter uses in place of a circle."""
    (x, y), radius = circle.center, circle.radius
    sides = 2 * math.ceil(max(10, min(25, radius)) / 2)
    angles = ((side + 0.5) * math.tau / sides for side in range(sides))
    return [(x + round(radius * math.cos(angle), 3), y + round(radius * math.sin(angle), 3)) for angle in angles]


def _center_of_mass(parts: list[tuple[Ring, float]]) -> Point2:
    """Return the centre of mass of rings that have densities. Unlike a centroid, it counts an overlap twice."""
    mass = moment_x = moment_y = 0.0
    for ring, density in parts:
        for (x0, y0), (x1, y1) in zip(ring, ring[1:] + ring[:1], strict=True):
            cross = (x0 * y1 - x1 * y0) * (density / _DENSITY)
            mass, moment_x, moment_y = mass + cross, moment_x + (x0 + x1) * cross, moment_y + (y0 + y1) * cross
    return moment_x / (3 * mass), moment_y / (3 * mass)


def _bodies_in(data: bytes) -> list[_Body]:
    try:
        entries = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=dict[str, _Body | str])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return []
    return [entry for entry in entries.values() if isinstance(entry, _Body)]


TARGETS = {
    "phaser": FileForAll(
        names={"json": "shapes.phaser.json"},
        mark=re.compile(rb'"generator_info":\s*"Written by assetproc"'),
        render=render,
        assets_in=lambda data: [body.source for body in _bodies_in(data)],
    )
}
