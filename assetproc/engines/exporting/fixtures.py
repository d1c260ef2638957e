"""Turns a frame's own shape, its named shapes and its slices into the one list of fixtures that a 2D engine takes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from assetproc.files.sources import portable_name
from assetproc.formats.shape_names import is_named_as_body, is_named_as_shape
from assetproc.geometry.arrays import shortest
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import Physics, Point2, Ring
from assetproc.sidecar.sprites import Box2, Capsule2, Circle, Frame, Outline, Shape, Sprite

FILTER_KEYS = ("category", "collides_with")
MATERIAL_KEYS = ("friction", "restitution")


class Fixture(NamedTuple):
    """A shape that is not empty. An engine that cannot take its circle or capsule uses its polygons."""

    name: str | None  # This is None for the frame's own shape.
    physics: Physics
    polygons: list[Ring]
    circle: Circle | None = None
    capsule: Capsule2 | None = None
    outlines: Sequence[Outline] = ()  # These bound the same area as the polygons, for a shape that has them.

    @property
    def title(self) -> str:
        """Return what a message calls this fixture."""
        return "a frame's own shape" if self.name is None else f"shape '{self.name}'"


def without_shape_slices(sprite: Sprite, settings: SpriteSettings) -> Sprite:
    """Drop the slices that are used as shapes or share a shape's name.

    They would otherwise be exported twice, or come back in frames where the shape is turned off.
    """
    rules = settings.shapes or ()
    names = [settings.slice, *(dict(rule.values).get("slice", "none") for rule in rules)]
    taken = {portable_name(name) for name in names if name != "none"} | {rule.name for rule in rules}
    taken.update(name for frame in sprite.frames for name in frame.shapes)

    def is_free(name: str) -> bool:
        is_automatic = is_aseprite(sprite.source) and is_named_as_shape(name)
        return not is_automatic and taken.isdisjoint((name, name.removeprefix("@")))

    frames = [
        replace(frame, slices={name: box for name, box in (frame.slices or {}).items() if is_free(name)})
        for frame in sprite.frames
    ]
    return replace(sprite, frames=frames)


def is_aseprite(path: str) -> bool:
    return path.lower().endswith((".aseprite", ".ase"))


def fixtures_of(frame: Frame, origin_at: Point2 = (0, 0)) -> list[Fixture]:
    """Return the frame's fixtures, its own shape first. `origin_at` is the frame's origin in the engine's coordinates.

    A slice only marks a place and may lie anywhere, so it becomes a sensor.
    """
    fixtures = [
        _fixture(name, shape) for name, shape in frame.shapes.items() if not repeats_own_shape(name, shape, frame)
    ]
    fixtures.insert(0, _fixture(None, frame))
    for name, box in (frame.slices or {}).items():
        (left, top), (right, bottom) = box.min, box.max
        if left < right and top < bottom:
            ring = [(left, top), (right, top), (right, bottom), (left, bottom)]
            fixtures.append(Fixture(name, Physics(sensor=True), [ring]))
    return [_moved(fixture, origin_at) for fixture in fixtures if fixture.polygons]


def body_physics(fixtures: Sequence[Fixture], keys: Iterable[str], engine: str) -> tuple[dict[str, Any], list[str]]:
    """Choose one value for each key that an engine has only for a whole body.

    Also return a message for each that is lost.

    The first solid shape that sets a key decides. Sensors count only if there is no solid shape.
    """
    deciding = [fixture for fixture in fixtures if not fixture.physics.sensor] or fixtures
    values, omissions = {}, []
    for key in keys:
        value = next((found for fixture in deciding if (found := getattr(fixture.physics, key)) is not None), None)
        if value is not None:
            values[key] = value
        affected = fixtures if key in FILTER_KEYS else deciding
        if other := next((each for each in affected if getattr(each.physics, key) not in (None, value)), None):
            omissions.append(
                f"{engine} has one {key} for a whole body, so that of {other.title} has no effect; "
                "give the shapes the same, or handle it in the game"
            )
    return values, omissions


def rectangle_of(ring: Ring) -> Box2 | None:
    """Return the ring as a box, if it is an axis-aligned rectangle."""
    xs, ys = ({point[axis] for point in ring} for axis in (0, 1))
    return Box2((min(xs), min(ys)), (max(xs), max(ys))) if (len(ring), len(xs), len(ys)) == (4, 2, 2) else None


def repeats_own_shape(name: str, shape: Shape, frame: Frame) -> bool:
    """Return whether a named shape is the collision layer or slice that the frame took as its own shape."""
    return is_named_as_body(name) and shape.polygons == frame.polygons and shape.physics in (None, frame.physics)


def _fixture(name: str | None, shape: Shape) -> Fixture:
    circle, capsule = shape.circle if shape.primitive == "circle" else None, shape.capsule
    if capsule and capsule.a == capsule.b:
        circle, capsule = Circle(capsule.a, capsule.radius), None
    return Fixture(name, shape.physics or Physics(), shape.polygons, circle, capsule, shape.outlines or ())


def _moved(fixture: Fixture, by: Point2) -> Fixture:
    if not any(by):
        return fixture

    def moved(points: Ring) -> Ring:
        """Move the points.

        The sum is taken in 32 bits, which both numbers were rounded to, so that whole pixels stay whole.
        """
        values = shortest(np.array(points, np.float32) + np.array(by, np.float32))
        return list(zip(values[0::2], values[1::2], strict=True))

    circle, capsule = fixture.circle, fixture.capsule
    return fixture._replace(
        polygons=[moved(ring) for ring in fixture.polygons],
        outlines=[Outline(moved(each.outer), list(map(moved, each.holes))) for each in fixture.outlines],
        circle=circle and Circle(moved([circle.center])[0], circle.radius),
        capsule=capsule and Capsule2(moved([capsule.a])[0], moved([capsule.b])[0], capsule.radius),
    )
