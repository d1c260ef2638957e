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
from assetproc.sidecar.models import Collider, Model
from assetproc.sidecar.records import Bundle
from assetproc.sidecar.sprites import Sprite
from tests.runtime.samples import model_of, sprite_of


class At(NamedTuple):
    x: float = 0
    y: float = 0
    rotation: float = 0
    scale_x: float = 1
    scale_y: float = 1
    mirror_x: bool = False
    mirror_y: bool = False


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
        return plain(assetproc.load(io.BytesIO(data), {"sprite": Sprite, "model": Model, "bundle": Bundle}[kind]))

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
        return {"assets": answer["sprites"] | answer["models"]} if kind == "bundle" else answer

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
        hit, push = self.ask("collide_frames", sprite_of(a), at_a, sprite_of(b), at_b)
        assert hit == (push != [0, 0])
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
        hit, push = self.ask("collide_capsule", *arguments)
        assert hit == (push != [0, 0, 0])
        return push if hit else None

    def collide_colliders(self, *arguments):
        return self.ask("collide_colliders", *arguments)

    def pose_box(self, model, matrices):
        return self.ask("pose_box", model, len(matrices), matrices)

    def raycast_bones(self, model, matrices, origin, direction, max_distance=math.inf):
        return self.ask("raycast_bones", model, len(matrices), matrices, origin, direction, max_distance)


def _words(value):
    if isinstance(value, list | tuple):
        return [word for item in value for word in _words(item)]
    if isinstance(value, Sprite | Model):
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
