"""Godot's text format for scenes and resources, which Godot 3 calls format 2 and Godot 4 format 3."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from assetproc.engines.exporting.target import NOTICE
from assetproc.engines.exporting.text import number

Version = Literal[3, 4]
Properties = Mapping[str, str]  # whose values are in Godot's syntax

_NOT_IN_NODE_NAMES = re.compile(r'[.:@/"%\x00-\x1f]')
# NUL would end the file for Godot's parser.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": "\ufffd"})


class Document:
    """A file being written. Each resource must be added before the one that refers to it."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self._resources: list[str] = []
        self._nodes: list[str] = []
        self._name_counts: Counter[str] = Counter()

    def texture(self, path: str) -> str:
        """Add an image, by its path from this file, before any other resource. Gives the reference to it."""
        kind, identifier = "Texture" if self.version == 3 else "Texture2D", self._next_id()
        self._resources.append(f'[ext_resource type="{kind}" path={quoted(path)} id={identifier}]')
        return f"ExtResource({identifier})"

    def resource(self, kind: str, properties: Properties) -> str:
        """Add a resource. Gives the reference to it."""
        identifier = self._next_id()
        self._resources.append(_section(f'sub_resource type="{kind}" id={identifier}', properties))
        return f"SubResource({identifier})"

    def node(
        self, name: str, kind: str, parent: str | None, properties: Properties, groups: Sequence[str] = ()
    ) -> None:
        """Add a node. Unlike its name, a group's can hold any text."""
        heading = f'node name={quoted(node_name(name))} type="{kind}"'
        if parent:
            heading += f" parent={quoted(parent)}"
        if groups:
            heading += f" groups=[{', '.join(map(quoted, groups))}]"
        self._nodes.append(_section(heading, properties))

    def numbered(self, name: str) -> str:
        """name_0, then name_1 and so on."""
        name = node_name(name)
        self._name_counts[name] += 1
        return f"{name}_{self._name_counts[name] - 1}"

    def points(self, points: Sequence[Sequence[float]], order: Iterable[int] | None = None) -> str:
        """An array of the points, or of those at these indices. Each is formatted once, however often it comes."""
        texts = [", ".join(map(number, point)) for point in points]
        chosen = texts if order is None else map(texts.__getitem__, order)
        return f"{'Pool' if self.version == 3 else 'Packed'}Vector{len(points[0])}Array({', '.join(chosen)})"

    def as_scene(self) -> bytes:
        return self._encoded("gd_scene", self._nodes)

    def as_resource(self, kind: str, properties: Properties) -> bytes:
        return self._encoded(f'gd_resource type="{kind}"', [_section("resource", properties)])

    def _next_id(self) -> str:
        identifier = str(len(self._resources) + 1)
        return identifier if self.version == 3 else quoted(identifier)

    def _encoded(self, heading: str, body: list[str]) -> bytes:
        first = f"[{heading} load_steps={len(self._resources) + 1} format={self.version - 1}]"
        return ("\n\n".join([first, f"; {NOTICE}", *self._resources, *body]) + "\n").encode()


def node_name(name: str) -> str:
    return _NOT_IN_NODE_NAMES.sub("_", name)


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def call(constructor: str, values: Iterable[float]) -> str:
    return f"{constructor}({', '.join(map(number, values))})"


def capsule_size(version: Version, length: float, radius: float) -> Properties:
    """Of a capsule whose segment has that length. Godot 4's height includes the caps, and Godot 3's does not."""
    return {"radius": number(radius), "height": number(length if version == 3 else length + 2 * radius)}


def _section(heading: str, properties: Properties) -> str:
    return "\n".join([f"[{heading}]", *(f"{key} = {value}" for key, value in properties.items())])
