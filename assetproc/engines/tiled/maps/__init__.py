"""Reads a Tiled map as one level."""

from collections.abc import Callable, Iterator
from functools import cache

import msgspec
import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.engines.levels import (
    Figure,
    MapFiles,
    PlacedTiles,
    SourceLayer,
    SourceLevel,
    Tile,
    TileObject,
    check_cell_counts,
    compose,
    indices_by_value,
    translation,
)
from assetproc.engines.tiled.maps.cells import cell_count, used_cells
from assetproc.engines.tiled.maps.document import Layer, Object, RawObject, Template, TileMap, parse, properties_by_name
from assetproc.engines.tiled.maps.figures import figure_of, physics_of, placement_of
from assetproc.engines.tiled.maps.grids import ORIENTATIONS, cell_corners, merging_cell, object_projection, picture_rect
from assetproc.engines.tiled.maps.tiles import TileFinder, drawing_matrix, naming_file_in_errors, path_from
from assetproc.formats.atlases.cells import Rect
from assetproc.geometry.arrays import Floats
from assetproc.sidecar.base import Physics

_CHUNK_SIDE = 16  # The picture of an infinite map covers whole chunks of this many cells.


def read_levels(data: bytes, files: MapFiles, is_wanted: Callable[[str], bool]) -> Iterator[SourceLevel]:
    tile_map = parse(data, TileMap)
    if tile_map.orientation not in ORIENTATIONS:
        message = f"its orientation '{tile_map.orientation}' is not one of {', '.join(ORIENTATIONS)}; exclude the map"
        raise AssetError(Code.UNREADABLE, message)
    layers = list(_flattened(tile_map.layers, Layer()))
    wanted = [layer for layer in layers if is_wanted(layer.name)]
    # The extent of an infinite map depends on all its tile layers, so those are decoded whether or not they are wanted.
    decoded = [layer for layer in (layers if tile_map.infinite else wanted) if layer.type == "tilelayer"]
    check_cell_counts([cell_count(layer, tile_map.infinite) for layer in decoded])
    cells = _used_chunks(decoded) if tile_map.infinite else (0, 0, tile_map.width, tile_map.height)
    left, top, width, height = picture_rect(tile_map, cells)
    reader = _LayerReader(tile_map, files)
    read = (reader.read(layer, (layer.offsetx - left, layer.offsety - top)) for layer in wanted)
    yield SourceLevel(None, (left, top), (width, height), read)


def _flattened(layers: list[Layer], group: Layer) -> Iterator[Layer]:
    """Yield each tile layer and object layer, with its groups' offsets, opacities and properties applied to it."""
    for layer in layers:
        layer.offsetx += group.offsetx
        layer.offsety += group.offsety
        layer.opacity *= group.opacity * layer.visible
        layer.properties = properties_by_name(group.properties) | properties_by_name(layer.properties)
        if layer.type == "group":
            yield from _flattened(layer.layers, layer)
        elif layer.type in ("tilelayer", "objectgroup"):
            yield layer


def _used_chunks(layers: list[Layer]) -> Rect:
    """Return the cells that the picture of an infinite map covers."""
    used = [places // _CHUNK_SIDE for layer in layers if len(places := used_cells(layer, is_infinite=True)[0])]
    if not used:
        return 0, 0, 1, 1
    low = np.min([chunks.min(axis=0) for chunks in used], axis=0)
    high = np.max([chunks.max(axis=0) for chunks in used], axis=0) + 1
    column, row, columns, rows = (np.concatenate([low, high - low]) * _CHUNK_SIDE).tolist()
    return column, row, columns, rows


class _LayerReader:
    def __init__(self, tile_map: TileMap, files: MapFiles) -> None:
        self._map, self._files = tile_map, files
        self._tiles = TileFinder(tile_map.tilesets, "", files)
        self._cell = tile_map.tilewidth, tile_map.tileheight
        self._is_hexagonal = tile_map.orientation == "hexagonal"
        self._template = cache(self._read_template)

    def read(self, layer: Layer, offset: tuple[float, float]) -> SourceLayer:
        is_orthogonal = self._map.orientation == "orthogonal"
        empty = SourceLayer(
            layer.name, physics=physics_of(layer.properties), opacity=layer.opacity, is_orthogonal=is_orthogonal
        )
        if layer.type == "tilelayer":
            return empty._replace(tiles=list(self._placed_tiles(layer)), cell=merging_cell(self._map), offset=offset)
        projection = compose(
            object_projection(self._map.orientation, self._cell, self._map.height), translation(*offset)
        )
        objects = [found for raw in layer.objects if (found := self._object(raw, projection))]
        return empty._replace(objects=objects)

    def _placed_tiles(self, layer: Layer) -> Iterator[PlacedTiles]:
        places, gids = used_cells(layer, self._map.infinite)
        corners = cell_corners(self._map, places)
        for gid, indices in indices_by_value(gids):
            tile, tileset = self._tiles.find(gid)
            size = self._cell if tileset.tilerendersize == "grid" else tile.size
            matrix = drawing_matrix(tile, tileset, gid, size, self._is_hexagonal)
            yield PlacedTiles(tile, matrix, corners[indices], indices)

    def _object(self, raw: RawObject, projection: Floats) -> Figure | TileObject | None:
        tiles = self._tiles
        if raw.get("template"):
            path = path_from("", str(raw["template"]))
            template, template_tiles = self._template(path)
            if template is None:
                return TileObject(Tile(missing=f"the template '{path}'"), projection, None, Physics())
            tiles = tiles if "gid" in raw else template_tiles
            own, inherited = (msgspec.convert(each, Object, strict=False).properties for each in (raw, template))
            raw = template | raw | {"properties": properties_by_name(inherited) | properties_by_name(own)}
        item = msgspec.convert(raw, Object, strict=False)
        if not item.gid:
            return figure_of(item, projection)

        tile, tileset = tiles.find(item.gid)
        size = item.width or tile.size[0], item.height or tile.size[1]
        alignment = tileset.objectalignment
        if alignment == "unspecified":
            alignment = "bottom" if self._map.orientation == "isometric" else "bottomleft"
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        up = 0 if "bottom" in alignment else 1 if "top" in alignment else 0.5
        drawing = drawing_matrix(tile, tileset, item.gid, size, self._is_hexagonal)
        matrix = compose(drawing, translation(-across * size[0], up * size[1]), placement_of(item, projection))
        return TileObject(tile, matrix, item.name or None, physics_of(item.properties))

    def _read_template(self, path: str) -> tuple[RawObject | None, TileFinder]:
        """Return a template's object, or None if the file is missing, and the finder for the object's gid."""
        data = self._files.read(path)
        with naming_file_in_errors("template", path):
            template = None if data is None else parse(data, Template)
        tilesets = [template.tileset] if template and template.tileset else []
        return template.object if template else None, TileFinder(tilesets, path, self._files)
