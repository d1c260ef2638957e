"""Finds the tile that a gid stands for, and how Tiled draws it."""

import posixpath
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import PureWindowsPath
from typing import NamedTuple

import msgspec
import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.engines.levels import Figure, MapFiles, Tile, compose, translation
from assetproc.engines.references import Size, Use
from assetproc.engines.tiled.edit.marks import content_of, place_of
from assetproc.engines.tiled.maps.document import ID_BITS, Object, TileEntry, Tileset, parse
from assetproc.engines.tiled.maps.figures import figure_of, physics_of, rotation, stated_solidity
from assetproc.engines.tiled.maps.grids import object_projection
from assetproc.engines.tiled.tilesets import color_key_of
from assetproc.formats.atlases.cells import Rect, Tiling
from assetproc.geometry.arrays import Floats

_FLIPPED_X, _FLIPPED_Y, _FLIPPED_DIAGONALLY, _TURNED_120 = (1 << bit for bit in (31, 30, 29, 28))
_SNAP_DISTANCE = 0.5  # In pixels.


def path_from(file: str, written: str) -> str:
    """Convert a path that is written in `file` to a path from the map's folder."""
    folder = "" if PureWindowsPath(written).drive else posixpath.dirname(file)  # A file on another drive is absolute.
    return posixpath.normpath(posixpath.join(folder, written.replace("\\", "/")))


@contextmanager
def naming_file_in_errors(noun: str, path: str) -> Iterator[None]:
    """Turn a parser's exception into an error that names the tileset or the template, and not the map."""
    try:
        yield
    except (ValueError, SyntaxError, LookupError) as error:
        message = f"its {noun} '{path}' is damaged ({error}); fix that, or save it again in Tiled"
        raise AssetError(Code.UNREADABLE, message) from None


class TileSource:
    """One tileset. Its file and its images are opened only once one of its tiles is needed."""

    def __init__(self, entry: Tileset, file: str, files: MapFiles) -> None:
        """`entry` is the tileset's entry in `file`. For an external tileset, it holds only a path."""
        self._entry, self._files = entry, files
        self._path = path_from(file, entry.source) if entry.source else file
        self._tiles: dict[int, Tile] = {}

    @cached_property
    def tileset(self) -> Tileset | None:
        if not self._entry.source:
            return self._entry
        data = self._files.read(self._path)
        with naming_file_in_errors("tileset", self._path):
            return None if data is None else parse(data, Tileset)

    def tile(self, tile_id: int) -> Tile:
        if self.tileset is None:
            return Tile(missing=f"the tileset '{self._path}'")
        if tile_id not in self._tiles:
            shown = {frame.tileid for frame in self._entries.get(tile_id, TileEntry()).animation} - {tile_id}
            animation = [self._read_tile(self.tileset, each) for each in sorted(shown)]
            self._tiles[tile_id] = self._read_tile(self.tileset, tile_id)._replace(animation=animation)
        return self._tiles[tile_id]

    @cached_property
    def _entries(self) -> dict[int, TileEntry]:
        assert self.tileset
        tiles = self.tileset.tiles
        entries = dict(tiles) if isinstance(tiles, dict) else {tile.id: tile for tile in tiles}
        for tile_id, properties in self.tileset.tileproperties.items():
            entries.setdefault(tile_id, TileEntry()).properties = properties
        return entries

    @cached_property
    def _is_authored(self) -> bool:
        """Return whether the designer has chosen which of the tiles collide."""
        return any(tile.objectgroup.objects or stated_solidity(tile.properties) for tile in self._entries.values())

    def _read_tile(self, tileset: Tileset, tile_id: int) -> Tile:
        entry = self._entries.get(tile_id, TileEntry())
        image = path_from(self._path, tileset.image or entry.image) if tileset.image or entry.image else None
        image_size = self._files.image_size(image) if image else None
        cut = (
            _cut_from_sheet(tileset, tile_id, image_size) if tileset.image else _cut_from_collection(entry, image_size)
        )
        if image is None or cut is None:
            return Tile(missing=f"tile {tile_id} of the tileset '{tileset.name or self._path}'")

        objects, is_solid = entry.objectgroup.objects, stated_solidity(entry.properties)
        # The objects that `export --update` wrote only say that the tile collides. Its art may have changed since.
        is_ours = content_of(objects, place_of(tile_id, tileset.columns if tileset.image else 0)) == "ours"
        drawn = [] if is_ours else _drawn_figures(tileset, entry, cut.size)
        is_walkable = not (drawn or is_ours or is_solid) and (is_solid is False or self._is_authored)
        return Tile(cut.size, image, cut.rect, cut.use, drawn, is_walkable, physics_of(entry.properties))


class TileFinder:
    """Looks up gids in the tilesets of a map or of a template."""

    def __init__(self, tilesets: list[Tileset], file: str, files: MapFiles) -> None:
        ordered = sorted(tilesets, key=lambda tileset: tileset.firstgid)
        self._first_gids = [tileset.firstgid for tileset in ordered]
        self._sources = [TileSource(tileset, file, files) for tileset in ordered]

    def find(self, gid: int) -> tuple[Tile, Tileset]:
        """Return the tile and its tileset. `gid` may have flip bits."""
        gid &= ID_BITS
        index = bisect_right(self._first_gids, gid) - 1
        if index < 0:
            return Tile(missing=f"a tileset for the tile id {gid}"), Tileset()
        return self._sources[index].tile(gid - self._first_gids[index]), self._sources[index].tileset or Tileset()


def drawing_matrix(tile: Tile, tileset: Tileset, gid: int, size: tuple[float, float], is_hexagonal: bool) -> Floats:
    """Return the matrix with which Tiled draws the tile at that size, with its bottom-left corner at (0, 0)."""
    scale = np.divide(size, np.maximum(tile.size, 1))
    if tileset.fillmode == "preserve-aspect-fit":
        scale[:] = scale.min()
    center = np.multiply(size, (0.5, -0.5)) + scale * (tileset.tileoffset.x, tileset.tileoffset.y)
    flips, degrees = (bool(gid & _FLIPPED_X), bool(gid & _FLIPPED_Y)), 0
    if is_hexagonal:
        degrees = 60 * bool(gid & _FLIPPED_DIAGONALLY) + 120 * bool(gid & _TURNED_120)
    elif gid & _FLIPPED_DIAGONALLY:  # The tile's width and height change places, and it still stands on its corner.
        flips, degrees = (flips[1], not flips[0]), 90
        center += (size[1] - size[0]) / 2
    stretch = np.column_stack([np.diag(np.where(flips, -scale, scale)), (0, 0)])
    return compose(translation(-tile.size[0] / 2, -tile.size[1] / 2), stretch, rotation(degrees), translation(*center))


class _Cut(NamedTuple):
    size: Size
    rect: Rect | None
    use: Use


def _cut_from_sheet(tileset: Tileset, tile_id: int, image_size: Size | None) -> _Cut | None:
    """Find the tile in the image as it is now, as Tiled does. Return None if the image has no such tile."""
    size, margin, spacing = (tileset.tilewidth, tileset.tileheight), tileset.margin, tileset.spacing
    if not all(size):
        raise ValueError(f"the tiles of the tileset '{tileset.name}' have no size")
    key = color_key_of(tileset.transparentcolor)
    use = Use("tiles", tile=size, margin=(margin, margin), spacing=(spacing, spacing), color_key=key)
    if image_size is None:
        return _Cut(size, None, use)
    grid = Tiling(size, margin, spacing).grid(image_size)
    if tile_id >= grid.columns * grid.rows:
        return None
    row, column = divmod(tile_id, grid.columns)
    return _Cut(size, (margin + column * (size[0] + spacing), margin + row * (size[1] + spacing), *size), use)


def _cut_from_collection(entry: TileEntry, image_size: Size | None) -> _Cut:
    whole = image_size or (entry.imagewidth, entry.imageheight)
    size = entry.width or whole[0], entry.height or whole[1]
    rect = entry.x, entry.y, *size
    use = Use(is_in_collection=True) if rect == (0, 0, *whole) else Use("tiles", region=rect)
    return _Cut(size, rect if image_size else None, use)


def _drawn_figures(tileset: Tileset, entry: TileEntry, size: Size) -> list[Figure]:
    grid = tileset.grid
    projection = object_projection(grid.orientation, (grid.width, grid.height), rows=1)
    if grid.orientation == "isometric":  # The objects lie on one isometric cell, at the bottom of the tile.
        projection = compose(projection, translation(0, size[1] - grid.height))
    objects = msgspec.convert(entry.objectgroup.objects, list[Object], strict=False)
    figures = (figure_of(item, projection) for item in objects if not item.gid)
    return [_snapped_to_edges(figure, size) for figure in figures if figure]


def _snapped_to_edges(figure: Figure, size: Size) -> Figure:
    """Move the sides that just miss an edge of the tile onto that edge.

    Tiled does not snap by default, so a square drawn by hand is often 15.8 pixels wide. Such tiles would not merge.
    """
    if figure.form == "ellipse" or not len(figure.points):
        return figure
    edges = np.where(figure.points < np.divide(size, 2), 0, size)
    is_near = np.abs(figure.points - edges) < _SNAP_DISTANCE
    is_near &= np.ptp(figure.points, axis=0) >= 2 * _SNAP_DISTANCE  # Snapping would flatten a thinner figure.
    starts_side = (is_near & np.roll(is_near, -1, axis=0) & (edges == np.roll(edges, -1, axis=0))).any(axis=1)
    is_on_side = starts_side | np.roll(starts_side, 1)
    return figure._replace(points=np.where(is_near & is_on_side[:, None], edges, figure.points))
