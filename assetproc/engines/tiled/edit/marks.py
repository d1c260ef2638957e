"""The properties by which assetproc recognises its own work in a user's tileset.

Each object that we write has a property with a checksum of its tile's objects. A constant would not do, because Tiled
keeps an object's properties when the user drags, changes or copies it. The tileset itself has a property that lists the
tiles that we wrote, which is how we know that the user deleted a tile's objects.
"""

import json
import re
import zlib
from decimal import ROUND_HALF_UP, Context
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct, field

from assetproc.engines.exporting.updating import Content
from assetproc.engines.tiled.objects import Object, property_of

MARK = "assetproc"
Place = tuple[int, ...]  # This is part of the checksum, so that a copy on another tile is not ours.

_MAX_LISTED_TILES = 2**20  # A mistyped range must not use up the memory.
_SIX_DIGITS = Context(prec=6, rounding=ROUND_HALF_UP)  # Tiled keeps no more of a coordinate when it saves XML.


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
    class_: str = field(name="class", default="")  # Tiled 1.9 has this name for the type.
    visible: bool = True
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation: float = 0
    polygon: list[_Point] = []
    properties: list[_Property] = []


def place_of(tile_id: int, columns: int) -> Place:
    """Return a sheet's tile's row and column, which stay when Tiled renumbers the tiles of an image that grew wider."""
    return divmod(tile_id, columns) if columns else (tile_id,)


def marked(objects: list[Object], place: Place) -> list[Object]:
    mark = _mark(objects, place)
    return [item | {"properties": [mark, *item["properties"]]} for item in objects]


def marks_of(objects: list[Object]) -> list[str | None]:
    """Return each object's checksum, or None for an object that was drawn by hand."""
    properties = (msgspec.convert(item.get("properties", []), list[_Property]) for item in objects)
    return [next((str(each.value) for each in of_one if each.name == MARK), None) for of_one in properties]


def content_of(objects: list[Object], place: Place) -> Content:
    marks = set(marks_of(objects))
    if not marks:
        return "bare"
    if None in marks:
        return "drawn"
    return "ours" if marks == {str(_mark(objects, place)["value"])} else "edited"


def format_tile_list(tile_ids: set[int], columns: int) -> str | None:
    """Return the ids as text, such as "0-4, 7 of 5 columns", or None if there are none."""
    runs = [[each for _, each in run] for _, run in groupby(enumerate(sorted(tile_ids)), lambda x: x[1] - x[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return listed + (f" of {columns} columns" if columns else "") if listed else None


def parse_tile_list(text: str | None, columns: int) -> set[int] | None:
    """Read what `format_tile_list` wrote, and renumber the tiles if the tileset now has other columns."""
    if text is None:
        return None
    listed, _, rest = text.partition("of")
    tile_ids: set[int] = set()
    for first, last in re.findall(r"(\d+)(?:\s*-\s*(\d+))?", listed):
        tile_ids.update(range(int(first), int(last or first) + 1)[:_MAX_LISTED_TILES])
    if columns and (stated := re.search(r"[1-9]\d*", rest)):
        places = [divmod(tile_id, int(stated[0])) for tile_id in tile_ids]
        return {row * columns + column for row, column in places if column < columns}
    return tile_ids


def _mark(objects: list[Object], place: Place) -> Object:
    contents = map(_content, msgspec.convert(objects, list[_Object], strict=False))
    return property_of(MARK, zlib.crc32(json.dumps([place, *contents]).encode()))


def _content(item: _Object) -> list[object]:
    """Return the object's values in a form that is the same whichever format Tiled has saved it in."""
    numbers = [item.x, item.y, item.width, item.height, item.rotation, *(n for p in item.polygon for n in (p.x, p.y))]
    rounded = [float(_SIX_DIGITS.create_decimal_from_float(value)) + 0 for value in numbers]
    properties = sorted((each.name, _spelt(each.value)) for each in item.properties if each.name != MARK)
    return [item.name, item.type or item.class_, item.visible, rounded, properties]


def _spelt(value: object) -> str:
    """Return a property's value as text, because XML has text where JSON has numbers and booleans."""
    try:
        return f"{float(str(value)) + 0:.12g}"
    except ValueError:
        return str(value).lower()
