"""Tiled's maps, tilesets and templates as typed records. The fields have the names that its JSON uses."""

import json
from typing import Annotated, Any, Literal, TypeVar
from xml.etree import ElementTree

import msgspec
from msgspec import Meta, Struct, field

from assetproc.engines.levels import MAX_COORDINATE
from assetproc.engines.tiled.tilesets import is_xml

Real = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Whole = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Length = Annotated[int, Meta(ge=0, le=2**31)]
Side = Annotated[int, Meta(ge=1, le=MAX_COORDINATE)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]
Properties = list[dict[str, Any]] | dict[str, Any]  # Before Tiled 1.2, the JSON keys them by name.
RawObject = dict[str, Any]  # An object is kept untyped until its template has filled in the missing keys.

T = TypeVar("T")

ID_BITS = 2**28 - 1  # The other four bits of a gid flip and turn the tile.

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_IMAGE_KEYS = {"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}


class Point(Struct):
    x: Real = 0
    y: Real = 0


class Object(Struct):
    name: str = ""
    x: Real = 0
    y: Real = 0
    width: Real = 0
    height: Real = 0
    rotation: Real = 0
    gid: Gid = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    text: Any = None
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    properties: Properties = []


class Chunk(Struct):
    x: Whole = 0
    y: Whole = 0
    width: Length = 0
    height: Length = 0
    data: str | list[Any] | None = None


class Layer(Chunk):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"] = "objectgroup"
    name: str = ""
    offsetx: Real = 0
    offsety: Real = 0
    opacity: float = 1
    visible: bool = True
    encoding: str = "csv"
    compression: str = ""
    chunks: list[Chunk] | None = None
    objects: list[RawObject] = []
    layers: "list[Layer]" = []
    properties: Properties = []


class AnimationFrame(Struct):
    tileid: Length


class TileEntry(Struct):
    id: Length = 0
    image: str = ""
    imagewidth: Length = 0
    imageheight: Length = 0
    x: Length = 0
    y: Length = 0
    width: Length = 0
    height: Length = 0
    animation: list[AnimationFrame] = []
    objectgroup: Layer = field(default_factory=Layer)
    properties: Properties = []


class Grid(Struct):
    orientation: str = "orthogonal"
    width: Side = 1
    height: Side = 1


class Tileset(Struct):
    firstgid: Gid = 1
    source: str = ""
    name: str = ""
    image: str = ""  # A collection has no image of its own.
    transparentcolor: str = ""
    tilewidth: Length = 0
    tileheight: Length = 0
    margin: Length = 0
    spacing: Length = 0
    columns: Length = 0
    tileoffset: Point = field(default_factory=Point)
    grid: Grid = field(default_factory=Grid)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[TileEntry] | dict[int, TileEntry] = []  # Before Tiled 1.2, the JSON keys them by id.
    tileproperties: dict[int, Properties] = {}


class Template(Struct):
    object: RawObject
    tileset: Tileset | None = None


class TileMap(Struct):
    tilewidth: Side = 1
    tileheight: Side = 1
    layers: list[Layer] = []
    width: Length = 0
    height: Length = 0
    orientation: str = "orthogonal"
    infinite: bool = False
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Whole = 0
    tilesets: list[Tileset] = []


def parse(data: bytes, record_type: type[T]) -> T:
    """Read a file in either of Tiled's formats. Raise ValueError or SyntaxError if it is damaged."""
    tree = _as_json(ElementTree.fromstring(data.lstrip())) if is_xml(data) else json.loads(data)
    return msgspec.convert(tree, record_type, strict=False)


def properties_by_name(properties: Properties) -> dict[str, Any]:
    return properties if isinstance(properties, dict) else {str(p.get("name")): p.get("value") for p in properties}


def _as_json(element: ElementTree.Element) -> dict[str, Any]:
    """Convert an XML element to the form of Tiled's JSON, except that its numbers are still text."""
    found: dict[str, Any] = dict(element.attrib)
    if element.tag in ("map", "group"):
        found["layers"] = [
            _as_json(each) | {"type": _LAYER_TYPES[each.tag]} for each in element if each.tag in _LAYER_TYPES
        ]
    for child in element:
        match element.tag, child.tag:
            case _, "properties":
                found["properties"] = [each.attrib for each in child]
            case _, "image":
                found |= {name: child.get(key) for key, name in _IMAGE_KEYS.items() if key in child.attrib}
            case "tile", "animation":
                found["animation"] = [each.attrib for each in child]
            case "layer", "data":
                chunks = [chunk.attrib | {"data": _cell_data(chunk)} for chunk in child.iterfind("chunk")]
                found |= child.attrib | ({"chunks": chunks} if chunks else {"data": _cell_data(child)})
            case "object", "polygon" | "polyline":
                pairs = (pair.partition(",") for pair in child.get("points", "").split())
                found[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
            case "object", _:
                found[child.tag] = True
            case ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object"):
                found.setdefault(f"{child.tag}s", []).append(_as_json(child))
            case ("tile" | "template", _) | ("tileset", "tileoffset" | "grid"):
                found[child.tag] = _as_json(child)
    return found


def _cell_data(element: ElementTree.Element) -> str | list[str]:
    """Return the text of a <data> or a <chunk> or, in the oldest encoding, the gid of each <tile> in it."""
    return [tile.get("gid", "0") for tile in element.iterfind("tile")] or element.text or ""
