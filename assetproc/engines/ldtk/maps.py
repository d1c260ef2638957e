"""Reads the levels of an LDtk project."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from assetproc.diagnostics import AssetError, Code
from assetproc.engines.levels import (
    MAX_COORDINATE,
    Figure,
    MapFiles,
    PlacedTiles,
    SourceLayer,
    SourceLevel,
    Tile,
    check_cell_counts,
    compose,
    indices_by_value,
    translation,
)
from assetproc.engines.references import Use
from assetproc.files.text import decode_text

_Whole = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Length = Annotated[int, Meta(ge=0, le=MAX_COORDINATE)]
_Side = Annotated[int, Meta(ge=1, le=MAX_COORDINATE)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class _PlacedTile(Struct, gc=False):
    px: tuple[_Whole, _Whole]
    src: tuple[_Length, _Length]
    f: Annotated[int, Meta(ge=0, le=3)] = 0  # Bit 0 flips x, and bit 1 flips y.


class _Layer(Struct, rename="camel", kw_only=True):
    name: str = field(name="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = field(name="__type")
    columns: _Length = field(name="__cWid")
    rows: _Length = field(name="__cHei")
    grid_size: _Side = field(name="__gridSize")
    offset_x: _Whole = field(name="__pxTotalOffsetX", default=0)
    offset_y: _Whole = field(name="__pxTotalOffsetY", default=0)
    tileset_uid: int | None = field(name="__tilesetDefUid", default=None)
    opacity: float = field(name="__opacity", default=1)
    visible: bool = True
    layer_def_uid: int = -1
    int_grid_csv: list[Annotated[int, Meta(ge=0, lt=2**31)]] | None = None
    grid_tiles: list[_PlacedTile] = []
    auto_layer_tiles: list[_PlacedTile] = []


class _Level(Struct, rename="camel"):
    identifier: str = ""
    px_wid: _Length = 0
    px_hei: _Length = 0
    world_x: int = 0
    world_y: int = 0
    layer_instances: list[_Layer] | None = None
    external_rel_path: str | None = None


class _Value(Struct):
    value: int | None = None  # Before LDtk 0.9, the values are numbered by their order.
    identifier: str | None = None


class _LayerDefinition(Struct, rename="camel"):
    uid: int = 0
    int_grid_values: list[_Value] = []
    tile_pivot_x: _Share = 0
    tile_pivot_y: _Share = 0


class _Tileset(Struct, rename="camel"):
    tile_grid_size: _Side
    uid: int = 0
    rel_path: str | None = None  # The editor's own icons have no file.
    padding: _Length = 0
    spacing: _Length = 0


class _Definitions(Struct):
    layers: list[_LayerDefinition] = []
    tilesets: list[_Tileset] = []


class _World(Struct, rename="camel"):
    levels: list[_Level] = []
    world_layout: str | None = None


class _Project(_World, kw_only=True):
    defs: _Definitions
    worlds: list[_World] = []


def read_levels(data: bytes, files: MapFiles, is_wanted: Callable[[str], bool]) -> Iterator[SourceLevel]:
    project = msgspec.json.decode(decode_text(data, "strict"), type=_Project, strict=False)
    reader = _LayerReader(project.defs, files)
    for world in (project, *project.worlds):
        x = y = 0
        for level in world.levels:
            layers = [each for each in _layers_of(level, files) if each.type != "Entities" and is_wanted(each.name)]
            check_cell_counts([layer.columns * layer.rows for layer in layers])
            # A linear world states no positions, so its levels are laid end to end.
            is_linear = (world.world_layout or "").startswith("Linear")
            position = (x, y) if is_linear else (level.world_x, level.world_y)
            x, y = (x, y + level.px_hei) if world.world_layout == "LinearVertical" else (x + level.px_wid, y)
            size = level.px_wid, level.px_hei
            yield SourceLevel(level.identifier, position, size, map(reader.read, layers), is_top_layer_first=True)


def _layers_of(level: _Level, files: MapFiles) -> list[_Layer]:
    if level.layer_instances is not None or not level.external_rel_path:
        return level.layer_instances or []
    path = _normalized(level.external_rel_path)
    data = files.read(path)
    if data is None:
        raise AssetError(Code.MISSING_REFERENCE, f"cannot find the level '{path}'; restore that file")
    try:
        return msgspec.json.decode(decode_text(data, "strict"), type=_Level, strict=False).layer_instances or []
    except ValueError as error:
        message = f"its level '{path}' is damaged ({error}); fix that, or save it again in LDtk"
        raise AssetError(Code.UNREADABLE, message) from None


def _normalized(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


class _LayerReader:
    def __init__(self, definitions: _Definitions, files: MapFiles) -> None:
        self._files = files
        self._tilesets = {tileset.uid: tileset for tileset in definitions.tilesets}
        self._value_names = {
            (layer.uid, each.value or number): each.identifier
            for layer in definitions.layers
            for number, each in enumerate(layer.int_grid_values, 1)
        }
        self._pivots = {layer.uid: (layer.tile_pivot_x, layer.tile_pivot_y) for layer in definitions.layers}
        self._tile = cache(self._read_tile)

    def read(self, layer: _Layer) -> SourceLayer:
        tiles, art = (self._values(layer), self._tiles(layer)) if layer.type == "IntGrid" else (self._tiles(layer), ())
        cell, offset = (layer.grid_size, layer.grid_size), (layer.offset_x, layer.offset_y)
        return SourceLayer(layer.name, list(tiles), cell, offset, art=art, opacity=layer.opacity * layer.visible)

    def _values(self, layer: _Layer) -> Iterator[PlacedTiles]:
        """Yield a plain square for each value of an IntGrid."""
        if layer.int_grid_csv is None:
            raise ValueError(f"the layer '{layer.name}' has no intGridCsv, which LDtk writes from version 0.8")
        values, count, side = np.array(layer.int_grid_csv), layer.columns * layer.rows, layer.grid_size
        if len(values) != count:
            raise ValueError(f"the layer '{layer.name}' holds {len(values):,} values for its {count:,} cells")
        used = np.flatnonzero(values)
        for value, indices in indices_by_value(values[used]):
            name = self._value_names.get((layer.layer_def_uid, value)) or str(value)
            square = Figure(np.array([(0, 0), (side, 0), (side, side), (0, side)], float), name=name)
            positions = np.column_stack(np.divmod(used[indices], layer.columns)[::-1]) * float(side)
            yield PlacedTiles(Tile((side, side), drawn=[square]), translation(0, 0), positions, indices)

    def _tiles(self, layer: _Layer) -> Iterator[PlacedTiles]:
        tiles = layer.grid_tiles if layer.type == "Tiles" else layer.auto_layer_tiles
        side = layer.grid_size
        alike: dict[tuple[tuple[int, int], int], list[int]] = {}
        for index, placed in enumerate(tiles):
            alike.setdefault((placed.src, placed.f), []).append(index)
        for (source, flips), indices in alike.items():
            tile = self._tile(layer.tileset_uid, source)
            # A tile of another size than the cell is aligned with it at the layer's pivot, and flips about the cell.
            x, y = np.multiply(self._pivots.get(layer.layer_def_uid, (0, 0)), side - tile.size[0])
            flip_x, flip_y = flips & 1, flips >> 1
            flip = np.array([[1 - 2 * flip_x, 0, flip_x * side], [0, 1 - 2 * flip_y, flip_y * side]], float)
            matrix = compose(translation(x, y), flip)
            yield PlacedTiles(tile, matrix, np.array([tiles[index].px for index in indices], float), np.array(indices))

    def _read_tile(self, uid: int | None, source: tuple[int, int]) -> Tile:
        if uid not in self._tilesets:
            return Tile(missing=f"the tileset with the uid {uid}")
        tileset = self._tilesets[uid]
        if not tileset.rel_path:
            return Tile()
        image, (x, y) = _normalized(tileset.rel_path), source
        size, margin, spacing = ((each, each) for each in (tileset.tile_grid_size, tileset.padding, tileset.spacing))
        use = Use("tiles", tile=size, margin=margin, spacing=spacing, keeps_partial_tiles=True)
        image_size = self._files.image_size(image)
        if image_size is None:
            return Tile(size, image, None, use)
        if x >= image_size[0] or y >= image_size[1]:
            return Tile(missing=f"the tile at ({x}, {y}) of '{image}'")
        return Tile(size, image, (x, y, min(size[0], image_size[0] - x), min(size[1], image_size[1] - y)), use)
