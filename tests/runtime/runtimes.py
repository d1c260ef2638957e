"""The Python and the C# runtime behind one face, so that each test runs on both.

Answers are plain lists and dictionaries with the Python records' field names, defaults included.
"""

import base64
import io
import json
import math
import re
import subprocess
from typing import NamedTuple

import msgspec

import assetproc
from assetproc.sidecar.codec import SidecarError, encode
from assetproc.sidecar.maps import Map
from assetproc.sidecar.models import Collider, Model
from assetproc.sidecar.records import Bundle
from assetproc.sidecar.sprites import Circle, Sprite
from tests.runtime.samples import model_of, sprite_of


class At(NamedTuple):
    x: float = 0
    y: float = 0
    rotation: float = 0
    scale_x: float = 1
    scale_y: float = 1
    mirror_x: bool = False
    mirror_y: bool = False


class Placed(NamedTuple):
    """A body that is a frame. Any other body is a Circle, a rectangle (x, y, width, height) or a point."""

    polygons: object
    at: At


# One C# class serves every type of collider.
COLLIDER_FIELDS = dict.fromkeys(["center", "half_extents", "rotation", "a", "b", "radius", "vertices", "triangles"])


def plain(value):
    if isinstance(value, Collider):
        return COLLIDER_FIELDS | plain(msgspec.structs.asdict(value)) | {"type": value.type}
    if isinstance(value, msgspec.Struct):
        return {key: plain(item) for key, item in msgspec.structs.asdict(value).items() if key != "assetproc"}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


class Python:
    def load(self, data, kind):
        kinds = {record.kind: record for record in (Sprite, Model, Map, Bundle)}
        return plain(assetproc.load(io.BytesIO(data), kinds[kind]))

    def load_sprite_file(self, path):
        return plain(assetproc.load(path, Sprite))

    def frame(self, sprite, name):
        return plain(sprite.frame(name))

    def geometry(self, model, name):
        return plain(model.geometry(name))

    def clip(self, model, name):
        return plain(model.clip(name))

    def to_tag(self, model):
        return plain(model.to_tag())

    def place_polygons(self, polygons, at):
        return plain(assetproc.place_polygons(*self._placed(polygons, at)))

    def collide_frames(self, a, at_a, b, at_b):
        return plain(assetproc.collide_frames(*self._placed(a, at_a), *self._placed(b, at_b)))

    def layer(self, map, level, name):
        return plain(map.level(level).layer(name))

    def collide_point(self, polygons, at, point):
        return assetproc.collide_point(*self._placed(polygons, at), point)

    def collide_rect(self, polygons, at, rect):
        return plain(assetproc.collide_rect(*self._placed(polygons, at), rect))

    def collide_circle(self, polygons, at, center, radius):
        return plain(assetproc.collide_circle(*self._placed(polygons, at), center, radius))

    def raycast_frame(self, polygons, at, *ray):
        return plain(assetproc.raycast_frame(*self._placed(polygons, at), *ray))

    def index(self, map, leave_out="nothing"):
        """Index the map's first level, for the queries that follow."""
        self._index = assetproc.LevelIndex(map.levels[0].layers, keep=lambda shape: shape.name != leave_out)

    def collide_level(self, body, **options):
        return plain(assetproc.collide_level(self._index, *self._body(body), **options))

    def overlap_level(self, body):
        return sorted(shape.name for shape in assetproc.overlap_level(self._index, *self._body(body)))

    def raycast_level(self, *ray):
        hit = assetproc.raycast_level(self._index, *ray)
        return hit and plain([hit.distance, hit.point, hit.normal, hit.shape.name])

    def _body(self, body):
        return self._placed(*body) if isinstance(body, Placed) else [body]

    def transform_box(self, box, world):
        return plain(assetproc.transform_box(box, world))

    def transform_sphere(self, sphere, world):
        return plain(assetproc.transform_sphere(sphere, world))

    def collide_models(self, a, world_a, b, world_b):
        return assetproc.collide_models(model_of(a), world_a, model_of(b), world_b)

    def collide_boxes(self, a, world_a, b, world_b):
        return assetproc.collide_models(a, world_a, b, world_b)

    def raycast(self, *arguments):
        return plain(assetproc.raycast(*arguments))

    def collide_capsule(self, *arguments):
        return plain(assetproc.collide_capsule(*arguments))

    def collide_colliders(self, *arguments):
        return assetproc.collide_colliders(*arguments)

    def pose_box(self, *arguments):
        return plain(assetproc.pose_box(*arguments))

    def raycast_bones(self, *arguments):
        return plain(assetproc.raycast_bones(*arguments))

    def _placed(self, polygons, at):
        scale = at.scale_x if at.scale_x == at.scale_y else (at.scale_x, at.scale_y)
        placement = assetproc.Placement((at.x, at.y), at.rotation, scale, mirror_x=at.mirror_x, mirror_y=at.mirror_y)
        [frame] = sprite_of(polygons).frames
        return frame.shapes.get("hit", frame), placement


class CSharp:
    """Asks a running csharp/Driver.cs, which reads from streams that cannot seek, in a culture that writes 0,5."""

    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, question, *arguments):
        print(question, *_words(arguments), file=self.process.stdin, flush=True)
        fault, answer = json.loads(self.process.stdout.readline())
        if fault:
            expected = {
                "SidecarException": SidecarError,
                "KeyNotFoundException": KeyError,
                "ArgumentException": ValueError,
            }
            raise expected.get(fault, AssertionError)(answer if fault in expected else f"{fault}: {answer}")
        return _renamed(answer)

    def load(self, data, kind):
        answer = self.ask(kind, data)
        return {"assets": answer["sprites"] | answer["models"] | answer["maps"]} if kind == "bundle" else answer

    def load_sprite_file(self, path):
        return self.ask("sprite_file", str(path))

    def frame(self, sprite, name):
        return self.ask("frame", sprite, name)

    def geometry(self, model, name):
        return self.ask("geometry", model, name)

    def clip(self, model, name):
        return self.ask("clip", model, name)

    def to_tag(self, model):
        return self.ask("to_tag", model)

    def place_polygons(self, polygons, at):
        return self.ask("place_polygons", sprite_of(polygons), at)

    def collide_frames(self, a, at_a, b, at_b):
        return self._push("collide_frames", sprite_of(a), at_a, sprite_of(b), at_b)

    def layer(self, map, level, name):
        return self.ask("layer", map, level, name)

    def collide_point(self, polygons, at, point):
        return self.ask("collide_point", sprite_of(polygons), at, point)

    def collide_rect(self, polygons, at, rect):
        return self._push("collide_rect", sprite_of(polygons), at, rect)

    def collide_circle(self, polygons, at, center, radius):
        return self._push("collide_circle", sprite_of(polygons), at, center, radius)

    def raycast_frame(self, polygons, at, origin, direction, max_distance=math.inf):
        return self.ask("raycast_frame", sprite_of(polygons), at, origin, direction, max_distance)

    def index(self, map, leave_out="nothing"):
        self.ask("index", map, leave_out)

    def collide_level(self, body, motion=(0, 0), direction=None):
        return self._push("collide_level", motion, direction is not None, direction or [], self._body(body))

    def overlap_level(self, body):
        hit, names = self.ask("overlap_level", self._body(body))
        assert hit == bool(names)
        return sorted(names)

    def raycast_level(self, origin, direction, max_distance=math.inf):
        return self.ask("raycast_level", origin, direction, max_distance)

    def _body(self, body):
        if isinstance(body, Placed):
            return "frame", sprite_of(body.polygons), body.at
        if isinstance(body, Circle):
            return "circle", body.center, body.radius
        return "point" if len(body) == 2 else "rect", body

    def _push(self, *question):
        hit, push = self.ask(*question)
        assert hit == any(push)
        return push if hit else None

    def transform_box(self, box, world):
        return self.ask("transform_box", box.min, box.max, world)

    def transform_sphere(self, sphere, world):
        return self.ask("transform_sphere", sphere.center, sphere.radius, world)

    def collide_models(self, a, world_a, b, world_b):
        return self.ask("collide_models", model_of(a), world_a, model_of(b), world_b)

    def collide_boxes(self, a, world_a, b, world_b):
        return self.ask("collide_boxes", model_of(a), world_a, model_of(b), world_b)

    def raycast(self, model, world, origin, direction, max_distance=math.inf):
        return self.ask("raycast", model, world, origin, direction, max_distance)

    def collide_capsule(self, *arguments):
        return self._push("collide_capsule", *arguments)

    def collide_colliders(self, *arguments):
        return self.ask("collide_colliders", *arguments)

    def pose_box(self, model, matrices):
        return self.ask("pose_box", model, len(matrices), matrices)

    def raycast_bones(self, model, matrices, origin, direction, max_distance=math.inf):
        return self.ask("raycast_bones", model, len(matrices), matrices, origin, direction, max_distance)


def _words(value):
    if isinstance(value, list | tuple):
        return [word for item in value for word in _words(item)]
    if isinstance(value, Sprite | Model | Map):
        value = encode(value, "msgpack")
    if isinstance(value, str):
        value = value.encode()
    return [base64.b64encode(value).decode() if isinstance(value, bytes) else json.dumps(float(value))]


def _renamed(value):
    """The driver marks a field's name, as against a dictionary's key, with a dot."""
    if isinstance(value, dict):
        return {
            re.sub(r"\B(?=[A-Z])", "_", key[1:]).lower() if key.startswith(".") else key: _renamed(item)
            for key, item in value.items()
        }
    return [_renamed(item) for item in value] if isinstance(value, list) else value
