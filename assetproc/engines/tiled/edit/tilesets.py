"""Puts sprites' shapes into a user's own tileset, by deciding which tile gets which objects."""

from collections import defaultdict
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from assetproc.engines.exporting.target import OneAsset, Updated
from assetproc.engines.exporting.tiles import tiles_of
from assetproc.engines.exporting.updating import Offer, choose_tiles
from assetproc.engines.references import file_key
from assetproc.engines.tiled.edit.edit_json import JsonTileset
from assetproc.engines.tiled.edit.edit_xml import XmlTileset
from assetproc.engines.tiled.edit.marks import (
    MARK,
    content_of,
    format_tile_list,
    marked,
    marks_of,
    parse_tile_list,
    place_of,
)
from assetproc.engines.tiled.objects import Object, objects_of
from assetproc.engines.tiled.tilesets import is_xml
from assetproc.formats.atlases.cells import Rect, Tiling
from assetproc.sidecar.sprites import Frame, Sprite

_Length = Annotated[int, Meta(ge=0)]


class _Tile(Struct):
    id: int
    image: str = ""
    x: int = 0
    y: int = 0
    width: _Length = 0
    height: _Length = 0


class _Tileset(Struct):
    image: str = ""  # A collection has no image of its own.
    tilewidth: _Length = 0
    tileheight: _Length = 0
    margin: _Length = 0
    spacing: _Length = 0
    columns: _Length = 0
    grid: dict[str, str | int] = {}
    tiles: list[_Tile] = []


class _Misfit(Exception):
    """The tileset cannot take a sprite's shapes. The message says why, and what to do."""


def update(data: bytes, assets: list[OneAsset[Sprite]], path: str) -> Updated:
    """Return the tileset at `path` with the assets' shapes in it. Raise ValueError if the file cannot be edited."""
    file = XmlTileset(data) if is_xml(data) else JsonTileset(data)
    tileset = msgspec.convert(file.fields(), _Tileset, strict=False)
    if len({tile.id for tile in tileset.tiles}) < len(tileset.tiles):
        raise ValueError("two of its tiles have one id")
    columns = tileset.columns if tileset.image else 0
    tiles_by_image = defaultdict(list)
    for tile in tileset.tiles:
        tiles_by_image[file_key(path, tile.image)].append(tile)

    offers: dict[int, Offer] = {}
    objects: dict[int, list[Object]] = {}
    contents = {tile.id: content_of(file.objects_on(tile.id), place_of(tile.id, columns)) for tile in tileset.tiles}
    omissions = []
    for asset in assets:
        try:
            frames, lost = _frames_by_tile(tileset, asset, tiles_by_image[file_key(path, asset.path)])
        except _Misfit as reason:
            frames, lost = {}, [str(reason)]
        for tile_id, (frame, is_chosen) in frames.items():
            objects[tile_id] = marked(objects_of(frame), place_of(tile_id, columns)) if frame else []
            offers[tile_id] = Offer(bool(objects[tile_id]), is_chosen)
        if edited := [tile_id for tile_id in frames if contents.get(tile_id) == "edited"]:
            lost.append(
                f"objects were edited or copied, and so are left alone, on these tiles: {_listed(edited)}; "
                f"delete their property '{MARK}' to make them yours"
            )
        omissions.append(lost)

    written = parse_tile_list(file.own_property(), columns)
    choice = choose_tiles(contents, offers, written, any(asset.has_clear_pixels for asset in assets))
    changes = {key: objects[key] for key in choice.to_write if marks_of(objects[key]) != marks_of(file.objects_on(key))}
    if choice.written != (written or set()):
        file.set_own_property(format_tile_list(choice.written, columns))
    drawn = [tile_id for tile_id in offers if contents.get(tile_id) == "drawn"]
    details = [f"left alone the tiles with hand-drawn shapes: {_listed(drawn)}"] if drawn else []
    return Updated(file.with_objects(changes), len(changes), omissions, [choice.note] if choice.note else [], details)


def _listed(tile_ids: list[int]) -> str:
    return ", ".join(map(str, sorted(tile_ids)))


def _frames_by_tile(
    tileset: _Tileset, asset: OneAsset[Sprite], own_tiles: list[_Tile]
) -> tuple[dict[int, tuple[Frame | None, bool]], list[str]]:
    """Return, for each tile, the frame that shows the same part of the image and whether the user chose its shape."""
    if tileset.grid.get("orientation") == "isometric":
        raise _Misfit("shapes are measured along isometric axes; export to a new tileset instead")
    rects = _rects(tileset, asset, own_tiles)
    tiles, omissions = tiles_of(asset.record, asset.settings.sprite)
    is_all_chosen = len(asset.chosen_frames) == len(asset.record.frames)  # One combined frame may stand for many tiles.
    frames = {frame.rect: (frame, is_all_chosen or index in asset.chosen_frames) for index, frame in tiles.items()}
    strays = frames.keys() - rects.values()
    remedy = "let the tileset cut the image, by naming it in sprite.atlas and setting no grid"
    if not frames:
        raise _Misfit(omissions[0])
    if len(strays) == len(frames):
        raise _Misfit(f"none of its frames is a tile; {remedy}")
    if strays:
        omissions.append(f"{len(strays)} of its frames are not tiles; {remedy}")
    return {tile: frames.get(rect, (None, False)) for tile, rect in rects.items()}, omissions


def _rects(tileset: _Tileset, asset: OneAsset[Sprite], own_tiles: list[_Tile]) -> dict[int, Rect]:
    """Return the rectangle of each tile that shows the asset's image, by the tile's id."""
    width, height = asset.record.size
    if not tileset.image:
        return {tile.id: (tile.x, tile.y, tile.width or width, tile.height or height) for tile in own_tiles}
    if not tileset.tilewidth or not tileset.tileheight:
        raise ValueError("its tiles have no size")
    grid = Tiling((tileset.tilewidth, tileset.tileheight), tileset.margin, tileset.spacing).grid((width, height))
    if tileset.columns not in (0, grid.columns):
        raise _Misfit(
            f"the tiles are numbered in {tileset.columns} columns, but the image has {grid.columns}; "
            "open the tileset in Tiled, let it adjust the tiles, and save it"
        )
    return dict(enumerate(grid.rects()))
