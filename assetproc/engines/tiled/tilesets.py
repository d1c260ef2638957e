"""Reads how a Tiled tileset cuts its images. It may be XML or JSON, in a file of its own or inside a map."""

import json
import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Annotated, Any
from xml.etree import ElementTree

from msgspec import Meta, Struct
from msgspec.structs import replace

from assetproc.files.text import decode_text
from assetproc.formats.atlases.cells import Cell, Page, Tiling
from assetproc.formats.atlases.entries import MAX_COORDINATE, member, read_cells, text_at, typed

_Length = Annotated[int, Meta(ge=0, le=MAX_COORDINATE)]


class _Picture(Struct):
    """An image, under the keys that Tiled's JSON uses."""

    image: str = ""
    imagewidth: _Length = 0
    imageheight: _Length = 0


class _Tile(_Picture):
    x: _Length = 0
    y: _Length = 0
    width: _Length = 0
    height: _Length = 0


class _Sheet(_Picture, kw_only=True):
    tilewidth: Annotated[int, Meta(ge=1)]
    tileheight: Annotated[int, Meta(ge=1)]
    margin: _Length = 0
    spacing: _Length = 0


def read_pages(data: bytes) -> list[Page]:
    tileset = _tileset_as_json(ElementTree.fromstring(data.lstrip())) if is_xml(data) else json.loads(data)
    # A game's own data may borrow some of Tiled's keys.
    if not (member(tileset, "tiledversion") or (member(tileset, "tilewidth") and member(tileset, "tileheight"))):
        return []
    return [page for page in pages_from_json(tileset) if page.tiling or page.cells]


def is_xml(data: bytes) -> bool:
    """Return whether the content is XML and not JSON, whatever the file's extension."""
    return decode_text(data[:4096]).lstrip().startswith("<")


def pages_from_xml(tileset: ElementTree.Element) -> list[Page]:
    """Return what `pages_from_json` does, for a <tileset> element."""
    return pages_from_json(_tileset_as_json(tileset))


def pages_from_json(tileset: dict[str, Any]) -> list[Page]:
    """Return one page with a tiling or, for a collection, a page for each image.

    Raise ValueError for a damaged tileset.

    The page of an image that a collection uses whole has no cells.
    """
    if tileset.get("image"):
        sheet = typed(tileset, _Sheet)
        size = (sheet.imagewidth, sheet.imageheight)
        tiling = Tiling((sheet.tilewidth, sheet.tileheight), sheet.margin, sheet.spacing)
        page = Page(sheet.image, size if all(size) else None, [], packing="by hand", tiling=tiling)
        return [_with_color_key(page, text_at(tileset, "transparentcolor"))]
    by_image = defaultdict(list)
    tiles = tileset.get("tiles")  # Before Tiled 1.2, this is an object whose keys are the tiles' ids.
    for tile in tiles.values() if isinstance(tiles, dict) else typed(tiles or [], list[Any]):
        if image := text_at(tile, "image"):
            by_image[image].append(tile)
    return [_collection_page(image, tiles) for image, tiles in by_image.items()]


def _tileset_as_json(tileset: ElementTree.Element) -> dict[str, Any]:
    return _as_json(tileset) | {"tiles": [_as_json(tile) for tile in tileset.iterfind("tile")]}


def _as_json(element: ElementTree.Element) -> dict[str, Any]:
    image = element.find("image")
    names = {"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}
    stated = {} if image is None else image.attrib
    return element.attrib | {name: stated[key] for key, name in names.items() if key in stated}


def _collection_page(image: str, tiles: list[dict[str, Any]]) -> Page:
    """Return the page for one image of a collection. From Tiled 1.9, a tile may be only a part of its image."""
    is_whole = all(tile.get(side) in (None, tile.get(f"image{side}")) for tile in tiles for side in ("width", "height"))
    named = [] if is_whole else [(f"{PurePosixPath(image).stem}_{text_at(tile, 'id')}", tile) for tile in tiles]
    cells, warnings = read_cells(named, _part)
    return Page(image, None, cells, warnings=warnings, packing="by hand")


def _part(name: str, entry: dict[str, Any]) -> Cell:
    tile = typed(entry, _Tile)
    size = (tile.width or tile.imagewidth, tile.height or tile.imageheight)
    return Cell(name, (tile.x, tile.y, *size), size)


def color_key_of(color: str) -> str | None:
    """Return a transparent colour as #rrggbb. Tiled may leave out the #, and may put the alpha first."""
    found = re.fullmatch("#?(?:[0-9a-f]{2})?([0-9a-f]{6})", color.lower())
    return f"#{found[1]}" if found else None


def _with_color_key(page: Page, color: str) -> Page:
    if color and not color_key_of(color):
        return replace(page, warnings=[f"has a transparent colour '{color}' that is not RRGGBB; set sprite.color_key"])
    return replace(page, color_key=color_key_of(color))
