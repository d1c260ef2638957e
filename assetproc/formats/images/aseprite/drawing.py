"""Composites the cels of an Aseprite frame into one picture.

Every blend mode is drawn as Normal, because the mode changes only the colours and not which pixels are covered.
"""

import math
import zlib
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.images.aseprite.document import Cel, Document, Frame, TileFormat, Tileset
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pixels import draw_over

MAX_CEL_PIXELS = 2**28  # this also limits all the tilesets together
MAX_DRAWN_PIXELS = 2**32
_SPARE_BYTES = 2**14

Bytes = NDArray[np.uint8]
# Maps each layer that is to be drawn to the layers whose opacity fades it: its translucent groups, outermost first, and
# then the layer itself if it is translucent.
Selection = dict[int, tuple[int, ...]]


def check_drawing_cost(document: Document) -> None:
    """Refuse a file that would take too long to draw. Linked cels and tilemaps let a tiny file hold a huge image."""
    layers, tilesets = document.layers, document.tilesets
    areas = [sum(tileset.tile_count * math.prod(tileset.tile_size) for tileset in tilesets.values())]
    for cel in (cel for frame in document.frames for cel in frame.cels.values()):
        tile_size = tilesets[layers[cel.layer].tileset or 0].tile_size if cel.tile_format else ()
        areas.append(math.prod(cel.size) * max(1, math.prod(tile_size)))
    if max(areas) > MAX_CEL_PIXELS:
        raise AssetError(Code.TOO_LARGE, "a cel or the tilesets hold over 2^28 pixels; trim them, or split the sprite")
    translucent_groups = {
        layer.parent for layer in layers if layer.parent is not None and layers[layer.parent].opacity < 255
    }
    if sum(areas) + len(translucent_groups) * len(document.frames) * math.prod(document.size) > MAX_DRAWN_PIXELS:
        raise AssetError(Code.TOO_LARGE, "its layers hold over 2^32 pixels in all; merge some, or split the sprite")


class Painter:
    """Draws the frames of one document, and caches its decompressed tilesets."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tiles: dict[int, Bytes] = {}

    def draw(self, frame: Frame, selection: Selection) -> Image.Image:
        def order(cel: Cel) -> tuple[int, ...]:
            # A translucent group is drawn as one picture, so a z-index must not move a cel into or out of it.
            groups = [group for group in selection[cel.layer] if group != cel.layer]
            return (*(key for group in groups for key in (group, 0)), cel.layer + cel.z_index, cel.z_index)

        cels = sorted((cel for cel in frame.cels.values() if cel.layer in selection), key=order)
        return self._draw_group(frame, cels, selection, 0)

    def _draw_group(self, frame: Frame, cels: list[Cel], selection: Selection, depth: int) -> Image.Image:
        """Draw cels that share their first `depth` translucent groups. Each deeper group is drawn apart, then faded."""
        canvas = Image.new("RGBA", self._document.size)
        for outermost, run in groupby(cels, lambda cel: (*selection[cel.layer], None)[depth]):
            opacity = 255 if outermost is None else self._document.layers[outermost].opacity
            members = list(run)
            if outermost in (None, members[0].layer):
                for cel in members:
                    picture = _faded(self._picture(cel, frame), round(cel.opacity * opacity / 255))
                    draw_over(canvas, picture, cel.position)
            else:
                draw_over(canvas, _faded(self._draw_group(frame, members, selection, depth + 1), opacity), (0, 0))
        return canvas

    def _picture(self, cel: Cel, frame: Frame) -> Image.Image:
        document, (width, height) = self._document, cel.size
        if cel.tile_format:
            pixels = self._tilemap_pixels(cel, cel.tile_format)
        else:
            pixels = _unpack(cel.data, (height, width, document.bytes_per_pixel), cel.is_compressed)
        if document.bytes_per_pixel == 1:
            colors = np.frombuffer(frame.palette, np.uint8).reshape(256, 4).copy()
            if not document.layers[cel.layer].is_background:
                colors[document.transparent_index] = 0
            pixels = colors[pixels[..., 0]]
        return Image.fromarray(pixels).convert("RGBA")

    def _tilemap_pixels(self, cel: Cel, tile_format: TileFormat) -> Bytes:
        """Replace each entry of a tilemap with its tile. Return (height, width, bytes per pixel) pixels."""
        layer, (columns, rows), entry_bytes = self._document.layers[cel.layer], cel.size, tile_format.bits // 8
        number = layer.tileset or 0
        if number not in self._tiles:
            self._tiles[number] = self._unpack_tiles(self._document.tilesets[number], layer.name)
        tiles = self._tiles[number]
        entries = _unpack(cel.data, (rows, columns * entry_bytes)).view(f"<u{entry_bytes}").astype(np.uint32)
        lowest_bit = tile_format.index_mask & -tile_format.index_mask or 1
        placed = tiles[np.minimum((entries & tile_format.index_mask) // lowest_bit, len(tiles) - 1)]
        height, width = placed.shape[2:4]

        # The diagonal flip is applied first. If the tile is not square, only the square at its top-left survives.
        side, transposed = min(width, height), entries & tile_format.diagonal_flip_mask > 0
        squares = placed[transposed, :side, :side].swapaxes(1, 2)
        placed[transposed] = tiles[-1]
        placed[transposed, :side, :side] = squares
        for axis, mask in ((2, tile_format.x_flip_mask), (1, tile_format.y_flip_mask)):
            flipped = entries & mask > 0
            placed[flipped] = np.flip(placed[flipped], axis)
        return placed.swapaxes(1, 2).reshape(rows * height, columns * width, -1)

    def _unpack_tiles(self, tileset: Tileset, layer_name: str) -> Bytes:
        """Return (tiles + 1, height, width, bytes per pixel) pixels. The extra tile is empty, for invalid indices."""
        if tileset.compressed is None:
            raise unsupported(f"the external tileset of layer '{layer_name}'", "hide the layer, or export it as PNG")
        document, (width, height) = self._document, tileset.tile_size
        tiles = _unpack(tileset.compressed, (tileset.tile_count, height, width, document.bytes_per_pixel))
        empty = np.full_like(tiles[:1], document.transparent_index if document.bytes_per_pixel == 1 else 0)
        return np.concatenate([empty if tileset.is_tile_0_empty else tiles[:1], tiles[1:], empty])


def _unpack(data: memoryview, shape: tuple[int, ...], is_compressed: bool = True) -> Bytes:
    length = math.prod(shape)
    stored = _decompress(data, 2 * length + _SPARE_BYTES) if is_compressed else data
    if not 0 < length <= len(stored):
        raise ValueError("a cel or tileset lacks pixels")
    return np.frombuffer(stored, np.uint8, length).reshape(shape)


def _decompress(data: memoryview, limit: int) -> bytes:
    """Decompress at most `limit` bytes, so that a small file cannot fill the memory.

    Pass a limit well above the expected size. Corrupt data then runs on to its checksum, and zlib reports it.
    """
    inflater = zlib.decompressobj()
    stored = inflater.decompress(data, limit)
    if len(stored) < limit and not inflater.eof:
        raise ValueError("a cel or tileset lacks pixels")
    return stored


def _faded(picture: Image.Image, opacity: int) -> Image.Image:
    if opacity < 255:
        picture.putalpha(picture.getchannel("A").point([round(alpha * opacity / 255) for alpha in range(256)]))
    return picture
