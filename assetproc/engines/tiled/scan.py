"""Finds the images that Tiled's maps and tilesets use, and how they cut them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assetproc.engines.references import Reference, Use, beside, resolve
from assetproc.engines.tiled.tilesets import color_key_of, is_xml, pages_from_json, pages_from_xml
from assetproc.files.paths import spelling_on_disk
from assetproc.formats.atlases.cells import Page
from assetproc.formats.atlases.entries import text_at

# A map that has both kinds of layer holds the rules for automapping, and is no level.
_RULE_LAYERS = re.compile(r"(?i)input(not)?[^_]*_"), re.compile(r"(?i)output[^_]*_")


class Summary(Struct, array_like=True):
    references: list[Reference]
    links: list[str]  # These are the tilesets and the templates that the file names.
    is_map: bool


class _Object(Struct):
    template: str = ""


class _Layer(Struct):
    name: str = ""
    image: str = ""
    transparentcolor: str = ""
    layers: "list[_Layer]" = []
    objects: list[_Object] = []


class _File(_Layer):
    """A map, a tileset or a template."""

    orientation: str = ""
    tilesets: list[dict[str, Any]] | None = None
    tileset: dict[str, Any] = {}


def summarize(data: bytes, extension: str) -> Summary:
    return _summarize_xml(data) if is_xml(data) else _summarize_json(data)


def references(path: str, summaries: dict[str, Summary]) -> list[Reference]:
    return beside(path, summaries[path].references)


def is_map(path: str, summary: Summary) -> bool:
    return summary.is_map


def tileset_images(path: str, summaries: dict[str, Summary]) -> list[str]:
    files, images = [path], []
    for file in files:
        found = references(file, summaries)
        images += [each.asset for each in found if each.use.purpose == "tiles" or each.use.is_in_collection]
        linked = (spelling_on_disk("", resolve(file, link)) for link in summaries[file].links)
        files += [each for each in dict.fromkeys(linked) if each in summaries and each not in files]
    return images


def _summarize_xml(data: bytes) -> Summary:
    root = ElementTree.fromstring(data.lstrip())
    found = [each for tileset in root.iter("tileset") for each in _in_tileset(pages_from_xml(tileset), tileset is root)]
    for image in root.iterfind(".//imagelayer/image[@source]"):
        found.append(Reference(image.attrib["source"], Use(color_key=color_key_of(image.get("trans", "")))))
    links = [each.get("source") for each in root.iter("tileset")] + [
        each.get("template") for each in root.iter("object")
    ]
    names = [each.get("name", "") for tag in ("layer", "objectgroup") for each in root.iter(tag)]
    return Summary(found, sorted(set(filter(None, links))), root.tag == "map" and not _are_rules(names))


def _summarize_json(data: bytes) -> Summary:
    tree = json.loads(data)
    file = msgspec.convert(tree, _File)
    tilesets = [tree] if file.tilesets is None else file.tilesets
    found = [each for tileset in tilesets for each in _in_tileset(pages_from_json(tileset), tileset is tree)]
    layers = list(file.layers)
    for layer in layers:
        layers += layer.layers
        if layer.image:
            found.append(Reference(layer.image, Use(color_key=color_key_of(layer.transparentcolor))))
    links = [text_at(each, "source") for each in (*tilesets, file.tileset)]
    links += [item.template for layer in layers for item in layer.objects]
    is_level = bool(file.orientation) and "layers" in tree and not _are_rules([layer.name for layer in layers])
    return Summary(found, sorted(set(filter(None, links))), is_level)


def _are_rules(layer_names: list[str]) -> bool:
    return all(any(map(pattern.match, layer_names)) for pattern in _RULE_LAYERS)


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
