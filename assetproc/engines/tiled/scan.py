"""What Tiled's maps and tilesets state, as XML or as JSON."""

import json
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

import msgspec
from msgspec import Struct

from assetproc.engines.tiled.tilesets import color_key_of, pages_from_json, pages_from_xml
from assetproc.engines.uses import Use, beside
from assetproc.formats.atlases.cells import Page


class _Layer(Struct):
    image: str = ""
    transparentcolor: str = ""
    layers: "list[_Layer]" = []


class _Map(_Layer):
    tilesets: list[dict[str, Any]] | None = None


def uses_in_xml(path: str, data: bytes) -> Iterator[Use]:
    root = ElementTree.fromstring(data.lstrip())
    for tileset in root.iter("tileset"):
        yield from _uses(path, pages_from_xml(tileset), is_own_file=tileset is root)
    for image in root.iterfind(".//imagelayer/image[@source]"):
        yield Use(beside(path, image.attrib["source"]), path, color_key=color_key_of(image.get("trans", "")))


def uses_in_json(path: str, data: bytes) -> Iterator[Use]:
    tree = json.loads(data)
    tile_map = msgspec.convert(tree, _Map)
    if tile_map.tilesets is None:
        yield from _uses(path, pages_from_json(tree), is_own_file=True)
    for tileset in tile_map.tilesets or []:
        yield from _uses(path, pages_from_json(tileset), is_own_file=False)
    layers = list(tile_map.layers)
    for layer in layers:
        layers += layer.layers
        if layer.image:
            yield Use(beside(path, layer.image), path, color_key=color_key_of(layer.transparentcolor))


def _uses(path: str, pages: Iterable[Page], is_own_file: bool) -> Iterator[Use]:
    for page in pages:
        use = Use(beside(path, page.image), path, color_key=page.color_key, image_size=page.size)
        if page.tiling:
            cell, margin, spacing = page.tiling.cell, page.tiling.margin, page.tiling.spacing
            use = use._replace(purpose="tiles", tile=cell, margin=(margin, margin), spacing=(spacing, spacing))
            yield use._replace(is_description=is_own_file)
        else:
            yield from [use._replace(purpose="tiles", region=cell.rect) for cell in page.cells] or [use]
