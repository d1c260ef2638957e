"""Finds the images that Tiled's maps and tilesets use, and how they cut them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assetproc.engines.references import Reference, Use, beside
from assetproc.engines.tiled.tilesets import color_key_of, is_xml, pages_from_json, pages_from_xml
from assetproc.formats.atlases.cells import Page

Summary = list[Reference]
references = beside


class _Layer(Struct):
    image: str = ""
    transparentcolor: str = ""
    layers: "list[_Layer]" = []


class _Map(_Layer):
    tilesets: list[dict[str, Any]] | None = None


def summarize(data: bytes, extension: str) -> list[Reference]:
    return list(_in_xml(data) if is_xml(data) else _in_json(data))


def _in_xml(data: bytes) -> Iterator[Reference]:
    root = ElementTree.fromstring(data.lstrip())
    for tileset in root.iter("tileset"):
        yield from _in_tileset(pages_from_xml(tileset), is_own_file=tileset is root)
    for image in root.iterfind(".//imagelayer/image[@source]"):
        yield Reference(image.attrib["source"], Use(color_key=color_key_of(image.get("trans", ""))))


def _in_json(data: bytes) -> Iterator[Reference]:
    tree = json.loads(data)
    tile_map = msgspec.convert(tree, _Map)
    if tile_map.tilesets is None:
        yield from _in_tileset(pages_from_json(tree), is_own_file=True)
    for tileset in tile_map.tilesets or []:
        yield from _in_tileset(pages_from_json(tileset), is_own_file=False)
    layers = list(tile_map.layers)
    for layer in layers:
        layers += layer.layers
        if layer.image:
            yield Reference(layer.image, Use(color_key=color_key_of(layer.transparentcolor)))


def _in_tileset(pages: Iterable[Page], is_own_file: bool) -> Iterator[Reference]:
    for page in pages:
        whole = Use(color_key=page.color_key, image_size=page.size)
        if page.tiling:
            cell, margin, spacing = page.tiling.cell, page.tiling.margin, page.tiling.spacing
            uses = [replace(whole, purpose="tiles", tile=cell, margin=(margin, margin), spacing=(spacing, spacing))]
        else:
            uses = [replace(whole, purpose="tiles", region=cell.rect) for cell in page.cells]
            uses = uses or [replace(whole, is_in_collection=True)]
        yield from (Reference(page.image, use, is_own_file) for use in uses)
