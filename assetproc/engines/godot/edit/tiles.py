"""The tiles of an atlas source, and the mark by which assetproc recognises its own polygons on them.

Godot drops comments when it saves a file, but it keeps metadata. So each tile that we write gets a checksum of its
polygons as metadata. Polygons that no longer match it were edited, and a checksum with no polygons means that the user
deleted them.
"""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from assetproc.engines.exporting.updating import Content
from assetproc.engines.godot.reading.tile_sets import grid_of, tiles_of
from assetproc.engines.godot.text import all_numbers, numbers
from assetproc.formats.atlases.cells import Rect
from assetproc.geometry.arrays import shortest
from assetproc.sidecar.base import Ring

MARK = "metadata/assetproc"

_TILE_PROPERTY = re.compile(r"(\d{1,6}:\d{1,6})/(\d+)(?:/(.+))?")
_POLYGON = re.compile(r"physics_layer_\d+/polygon_\d+/.+")
_NAVIGATION = re.compile(r"navigation_layer_\d+/polygon")
# Some versions of Godot leave these values out when they save, and others write them.
_DEFAULTS = {"one_way": "false", "one_way_margin": "1"}


class Tile(NamedTuple):
    """A tile, or one of its alternatives. An alternative shows the same pixels but inherits no property."""

    name: str  # This is "X:Y/ALTERNATIVE", with which the names of its properties start.
    rect: Rect  # This is in the atlas source's texture. An animated tile has the rectangle of its first frame.
    properties: dict[str, str]  # These are named without that start.
    last_property: str  # This one is named in full.

    @property
    def polygons(self) -> dict[str, str]:
        return {name: value for name, value in self.properties.items() if _POLYGON.fullmatch(name)}

    @property
    def is_navigable(self) -> bool:
        return any(_NAVIGATION.fullmatch(name) and value != "null" for name, value in self.properties.items())

    @property
    def content(self) -> Content:
        if not (polygons := self.polygons):
            return "bare"
        if MARK not in self.properties:
            return "drawn"
        return "ours" if self.properties[MARK] == checksum(polygons) else "edited"

    def placed(self, ring: Ring) -> Ring:
        """Move a ring that is measured from the rectangle's centre to where Godot draws those pixels."""
        points = np.array(ring)
        if self.properties.get("transpose") == "true":
            points = points[:, ::-1]
        flips = [-1 if self.properties.get(name) == "true" else 1 for name in ("flip_h", "flip_v")]
        values = shortest(points * flips - numbers(self.properties.get("texture_origin", "0, 0"), 2))
        return list(zip(values[0::2], values[1::2], strict=True))


def read_tiles(source: Mapping[str, str]) -> list[Tile]:
    """Return the tiles of an atlas source, given its properties as text."""
    properties: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    last = {}
    for name, value in source.items():
        if found := _TILE_PROPERTY.fullmatch(name):
            properties[found[1], found[2]][found[3] or ""] = value
            last[found[1], found[2]] = name
    grid, cells = grid_of(source), tiles_of(source)
    return [Tile("/".join(key), grid.rect_of(cells[key[0]]), own, last[key]) for key, own in properties.items()]


def checksum(polygons: Mapping[str, str]) -> str:
    """Return the mark for a tile's polygons. It is the same however Godot orders and rounds them when it saves."""
    values = {name: _rounded(value) for name, value in polygons.items()}
    stated = sorted(item for item in values.items() if item[1] != _DEFAULTS.get(item[0].rpartition("/")[2]))
    return f'"{zlib.crc32(json.dumps(stated).encode()):08x}"'


def _rounded(value: str) -> str:
    """Spell a value's numbers with six digits of a 32-bit float, which is all that older versions of Godot save."""
    return " ".join(f"{float(np.float32(number)) + 0:.6g}" for number in all_numbers(value)) or value
