"""Puts sprites' shapes in a user's own tileset: which tile gets which objects."""

from collections import defaultdict
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from assetproc.engines.exporting.target import OneAsset, Updated
from assetproc.engines.exporting.tiles import tiles_of
from assetproc.engines.references import file_key
from assetproc.engines.tiled.edit.edit_json import JsonTileset
from assetproc.engines.tiled.edit.edit_xml import XmlTileset
from assetproc.engines.tiled.edit.marks import MARK, Place, is_edited, marked, marks_of
from assetproc.engines.tiled.objects import Object, objects_of
from assetproc.engines.tiled.tilesets import is_xml
from assetproc.formats.atlases.cells import Rect, Tiling
from assetproc.sidecar.sprites import Sprite

_Length = Annotated[int, Meta(ge=0)]


class _Tile(Struct):
    id: int
    image: str = ""
    x: int = 0
    y: int = 0
    width: _Length = 0
    height: _Length = 0


class _Tileset(Struct):
    image: str = ""  # a collection has none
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
    tiles_by_image = defaultdict(list)
    for tile in tileset.tiles:
        tiles_by_image[file_key(path, tile.image)].append(tile)

    changes, omissions, hand_drawn = {}, [], []
    for asset in assets:
        try:
            found, lost = _objects_by_tile(tileset, asset, tiles_by_image[file_key(path, asset.path)])
        except _Misfit as reason:
            found, lost = {}, [str(reason)]
        edited = []
        for tile_id, objects in found.items():
            place, old = _place(tileset, tile_id), file.objects_on(tile_id)
            if None in (old_marks := marks_of(old)):
                hand_drawn.append(tile_id)
            elif is_edited(old, place):
                edited.append(tile_id)
            elif old_marks != marks_of(new := marked(objects, place)):
                changes[tile_id] = new
        if edited:
            lost.append(
                f"objects were edited or copied, and so are left alone, on these tiles: {_listed(edited)}; "
                f"delete the objects to get new ones, or their property '{MARK}' to make them yours"
            )
        omissions.append(lost)
    notes = [f"left alone the tiles with hand-drawn shapes: {_listed(hand_drawn)}"] if hand_drawn else []
    return Updated(file.with_objects(changes), omissions, notes)


def _listed(tile_ids: list[int]) -> str:
    return ", ".join(map(str, sorted(tile_ids)))


def _place(tileset: _Tileset, tile_id: int) -> Place:
    """Tiled renumbers a sheet's tiles when its image grows wider, and they keep their rows and columns."""
    return divmod(tile_id, tileset.columns) if tileset.image and tileset.columns else (tile_id,)


def _objects_by_tile(
    tileset: _Tileset, asset: OneAsset[Sprite], own_tiles: list[_Tile]
) -> tuple[dict[int, list[Object]], list[str]]:
    """A tile takes the shapes of the frame that has the same part of the image."""
    if tileset.grid.get("orientation") == "isometric":
        raise _Misfit("shapes are measured along isometric axes; export to a new tileset instead")
    rects = _rects(tileset, asset, own_tiles)
    tiles, omissions = tiles_of(asset.record, asset.settings.sprite)
    frames = {frame.rect: frame for frame in tiles.values()}
    strays = frames.keys() - rects.values()
    remedy = "let the tileset cut the image, by naming it in sprite.atlas and setting no grid"
    if not frames:
        raise _Misfit(omissions[0])
    if len(strays) == len(frames):
        raise _Misfit(f"none of its frames is a tile; {remedy}")
    if strays:
        omissions.append(f"{len(strays)} of its frames are not tiles; {remedy}")
    objects = {tile: objects_of(frames[rect]) if rect in frames else [] for tile, rect in rects.items()}
    return objects, omissions


def _rects(tileset: _Tileset, asset: OneAsset[Sprite], own_tiles: list[_Tile]) -> dict[int, Rect]:
    """By id, the tiles that show the asset's image."""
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
