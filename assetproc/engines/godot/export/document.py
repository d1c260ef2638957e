"""Writes Godot's text format for scenes and resources, which is format 2 in Godot 3 and format 3 in Godot 4."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from assetproc.engines.exporting.target import NOTICE
from assetproc.engines.exporting.text import number

Version = Literal[3, 4]
Properties = Mapping[str, str]  # The values are in Godot's syntax.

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
        """Add an image, by its path from this file, and return the reference to it.

        It must come before other resources.
        """
        kind, identifier = "Texture" if self.version == 3 else "Texture2D", self._next_id()
        self._resources.append(f'[ext_resource type="{kind}" path={quoted(path)} id={identifier}]')
        return f"ExtResource({identifier})"

    def resource(self, kind: str, properties: Properties) -> str:
        """Add a resource, and return the reference to it."""
        identifier = self._next_id()
        self._resources.append(_section(f'sub_resource type="{kind}" id={identifier}', properties))
        return f"SubResource({identifier})"

    def node(
        self, name: str, kind: str, parent: str | None, properties: Properties, groups: Sequence[str] = ()
    ) -> None:
        """Add a node. A group's name can hold any text, which a node's name cannot."""
        heading = f'node name={quoted(node_name(name))} type="{kind}"'
        if parent:
            heading += f" parent={quoted(parent)}"
        if groups:
            heading += f" groups=[{', '.join(map(quoted, groups))}]"
        self._nodes.append(_section(heading, properties))

    def numbered(self, name: str) -> str:
        """Return name_0 on the first call, then name_1, and so on."""
        name = node_name(name)
        self._name_counts[name] += 1
        return f"{name}_{self._name_counts[name] - 1}"

    def points(self, points: Sequence[Sequence[float]], order: Iterable[int] | None = None) -> str:
        """Return an array of the points, or of those at these indices. A point that repeats is formatted only once."""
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
    """Return the properties of a capsule whose segment has that length. Only Godot 4's height includes the caps."""
    return {"radius": number(radius), "height": number(length if version == 3 else length + 2 * radius)}


def _section(heading: str, properties: Properties) -> str:
    return "\n".join([f"[{heading}]", *(f"{key} = {value}" for key, value in properties.items())])
