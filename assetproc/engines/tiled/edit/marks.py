"""How our objects are known in a user's tileset: each has a property with a checksum of its tile's objects.

Tiled keeps an object's properties when the user drags, changes or copies it, so a constant would not do.
"""

import json
import zlib
from decimal import ROUND_HALF_UP, Context
from typing import Any

import msgspec
from msgspec import Struct, field

from assetproc.engines.tiled.objects import Object, property_of

MARK = "assetproc"
Place = tuple[int, ...]  # tells a tile from the others, so that a copy on another tile is not ours

_SIX_DIGITS = Context(prec=6, rounding=ROUND_HALF_UP)  # all that Tiled keeps of a coordinate when it saves XML


class _Property(Struct):
    name: str
    value: Any = None


class _Point(Struct):
    x: float
    y: float


class _Object(Struct):
    """What a user can change in Tiled."""

    name: str = ""
    type: str = ""
    class_: str = field(name="class", default="")  # what Tiled 1.9 calls the type
    visible: bool = True
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation: float = 0
    polygon: list[_Point] = []
    properties: list[_Property] = []


def marked(objects: list[Object], place: Place) -> list[Object]:
    mark = _mark(objects, place)
    return [item | {"properties": [mark, *item["properties"]]} for item in objects]


def marks_of(objects: list[Object]) -> list[str | None]:
    """None for an object that was drawn by hand."""
    properties = (msgspec.convert(item.get("properties", []), list[_Property]) for item in objects)
    return [next((str(each.value) for each in of_one if each.name == MARK), None) for of_one in properties]


def is_edited(objects: list[Object], place: Place) -> bool:
    """Whether a tile's marked objects are not as they were written."""
    return not set(marks_of(objects)) <= {str(_mark(objects, place)["value"])}


def _mark(objects: list[Object], place: Place) -> Object:
    contents = map(_content, msgspec.convert(objects, list[_Object], strict=False))
    return property_of(MARK, zlib.crc32(json.dumps([place, *contents]).encode()))


def _content(item: _Object) -> list[object]:
    """The same whichever format Tiled has saved it in."""
    numbers = [item.x, item.y, item.width, item.height, item.rotation, *(n for p in item.polygon for n in (p.x, p.y))]
    rounded = [float(_SIX_DIGITS.create_decimal_from_float(value)) + 0 for value in numbers]
    properties = sorted((each.name, _spelt(each.value)) for each in item.properties if each.name != MARK)
    return [item.name, item.type or item.class_, item.visible, rounded, properties]


def _spelt(value: object) -> str:
    """XML has text where JSON has numbers and booleans."""
    try:
        return f"{float(str(value)) + 0:.12g}"
    except ValueError:
        return str(value).lower()
