"""Writes a new Tiled tileset whose tiles have collision objects. The package `edit` changes a user's own instead."""

import os
import re
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from assetproc.engines.exporting.target import NOTICE, FileForEach, OneAsset, Rendered
from assetproc.engines.exporting.tiles import grid_of, is_trimmed, place_in, tiles_of
from assetproc.engines.tiled.objects import NOT_XML, object_element, objects_of
from assetproc.formats.atlases.cells import Grid, Size
from assetproc.sidecar.sprites import Frame, Sprite


def render(asset: OneAsset[Sprite]) -> Rendered:
    if NOT_XML.search(asset.path):
        return Rendered({}, ["XML cannot hold the control or undecodable characters of its path; rename it"])
    sprite, settings = asset.record, asset.settings.sprite
    tiles, omissions = tiles_of(sprite, settings)
    if not tiles:
        return Rendered({}, omissions)

    image = {"source": _as_file(asset.path), "width": str(sprite.size[0]), "height": str(sprite.size[1])}
    if settings.color_key.startswith("#"):
        image["trans"] = settings.color_key[1:]
    grid = grid_of([frame.rect for frame in tiles.values()], sprite.size)
    if "trans" in image and not grid:
        del image["trans"]
        omissions.append("Tiled has no transparent colour in a collection, so it will show; save the image with alpha")
    tileset = _sheet(tiles, grid, image) if grid else _collection(tiles, sprite.size, image)
    tileset.attrib = {"version": "1.8" if grid else "1.9", "name": os.path.splitext(sprite.source)[0], **tileset.attrib}
    indent(tileset, " ")
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {NOTICE} -->\n{tostring(tileset, encoding="unicode")}\n'
    return Rendered({".tsx": NOT_XML.sub("\ufffd", text).encode()}, omissions)


def _sheet(tiles: dict[int, Frame], grid: Grid, image: dict[str, str]) -> Element:
    """Return a tileset of one image, which Tiled cuts up itself and numbers row by row."""
    width, height = grid.cell
    tileset = Element("tileset", _numbers(tilewidth=width, tileheight=height, spacing=grid.spacing, margin=grid.margin))
    tileset.attrib |= _numbers(tilecount=grid.columns * grid.rows, columns=grid.columns)
    SubElement(tileset, "image", image)
    for frame in sorted(tiles.values(), key=lambda frame: _id_in(grid, frame)):
        tileset.append(_tile(frame, _numbers(id=_id_in(grid, frame)), None))
    return tileset


def _collection(tiles: dict[int, Frame], size: Size, image: dict[str, str]) -> Element:
    """Return a tileset in which each tile names its part of the image, as Tiled allows from version 1.9."""
    width, height = (max(frame.rect[side] for frame in tiles.values()) for side in (2, 3))
    tileset = Element("tileset", _numbers(tilewidth=width, tileheight=height, tilecount=len(tiles), columns=0))
    ids = _collection_ids(tiles, size)
    for index in sorted(tiles, key=ids.__getitem__):
        x, y, width, height = tiles[index].rect
        tileset.append(_tile(tiles[index], _numbers(id=ids[index], x=x, y=y, width=width, height=height), image))
    return tileset


def _collection_ids(tiles: dict[int, Frame], size: Size) -> dict[int, int]:
    """Return each tile's id, by its frame's index.

    Maps store these ids, so an untrimmed frame keeps the id that it would have if no frame were trimmed.
    """
    whole = {index: frame for index, frame in tiles.items() if not is_trimmed(frame)}
    grid = grid_of([frame.rect for frame in whole.values()], size)
    ids = {index: _id_in(grid, frame) for index, frame in whole.items()} if grid else {}
    taken = set(ids.values())
    free = (candidate for candidate in count() if candidate not in taken)
    return {index: ids[index] if index in ids else next(free) for index in range(max(tiles) + 1)}


def _id_in(grid: Grid, frame: Frame) -> int:
    column, row = place_in(grid, frame.rect)
    return row * grid.columns + column


def _tile(frame: Frame, attributes: dict[str, str], image: dict[str, str] | None) -> Element:
    tile = Element("tile", attributes)
    properties = SubElement(tile, "properties")
    SubElement(properties, "property", name="frame", value=frame.name)
    if is_trimmed(frame):
        for name, value in zip(("offset_x", "offset_y"), frame.offset or (0, 0), strict=True):
            SubElement(properties, "property", name=name, type="int", value=str(value))
    if image:
        SubElement(tile, "image", image)
    if objects := objects_of(frame):
        SubElement(tile, "objectgroup", draworder="index").extend(map(object_element, objects))
    return tile


def _numbers(**attributes: int) -> dict[str, str]:
    return {key: str(value) for key, value in attributes.items()}


def _as_file(path: str) -> str:
    """Return a path that Tiled will not take for a URL, as it would take a:b.png."""
    return f"./{path}" if ":" in path.partition("/")[0] and not os.path.isabs(path) else path


TARGETS = {"tiled": FileForEach(suffixes=(".tsx",), mark=re.compile(f"<!-- {NOTICE} -->".encode()), render=render)}
