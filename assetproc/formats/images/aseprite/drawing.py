"""Lays the cels of an Aseprite frame over one another. Every blend mode is drawn as Normal, since all cover alike."""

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

MAX_CEL_PIXELS = 2**28  # also for all the tilesets together
MAX_DRAWN_PIXELS = 2**32
_SPARE_BYTES = 2**14

Bytes = NDArray[np.uint8]
# The layers to draw. For each, the groups and lastly the layer itself whose opacity dims it, from the outermost.
Selection = dict[int, tuple[int, ...]]


def check_work(document: Document) -> None:
    """Refuses a small file that would take long to draw: links and tiles cost it only a few bytes each."""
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
    """Draws one document's frames, and keeps its tilesets unpacked between them."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tiles: dict[int, Bytes] = {}

    def draw(self, frame: Frame, selection: Selection) -> Image.Image:
        def order(cel: Cel) -> tuple[int, ...]:
            # A translucent group is drawn as one picture, which no z-index takes a cel into or out of.
            groups = [group for group in selection[cel.layer] if group != cel.layer]
            return (*(key for group in groups for key in (group, 0)), cel.layer + cel.z_index, cel.z_index)

        cels = sorted((cel for cel in frame.cels.values() if cel.layer in selection), key=order)
        return self._draw_group(frame, cels, selection, 0)

    def _draw_group(self, frame: Frame, cels: list[Cel], selection: Selection, depth: int) -> Image.Image:
        canvas = Image.new("RGBA", self._document.size)
        for outermost, run in groupby(cels, lambda cel: (*selection[cel.layer], None)[depth]):
            opacity = 255 if outermost is None else self._document.layers[outermost].opacity
            members = list(run)
            if outermost in (None, members[0].layer):
                for cel in members:
                    picture = _dimmed(self._picture(cel, frame), round(cel.opacity * opacity / 255))
                    draw_over(canvas, picture, cel.position)
            else:
                draw_over(canvas, _dimmed(self._draw_group(frame, members, selection, depth + 1), opacity), (0, 0))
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
                colors[document.clear_index] = 0
            pixels = colors[pixels[..., 0]]
        return Image.fromarray(pixels).convert("RGBA")

    def _tilemap_pixels(self, cel: Cel, tile_format: TileFormat) -> Bytes:
        layer, (columns, rows), entry_bytes = self._document.layers[cel.layer], cel.size, tile_format.bits // 8
        number = layer.tileset or 0
        if number not in self._tiles:
            self._tiles[number] = self._unpack_tiles(self._document.tilesets[number], layer.name)
        tiles = self._tiles[number]
        entries = _unpack(cel.data, (rows, columns * entry_bytes)).view(f"<u{entry_bytes}").astype(np.uint32)
        lowest_bit = tile_format.index_mask & -tile_format.index_mask or 1
        placed = tiles[np.minimum((entries & tile_format.index_mask) // lowest_bit, len(tiles) - 1)]
        height, width = placed.shape[2:4]

        # The diagonal flip comes first. Of a tile that is not square, it leaves only the square at the top-left.
        side, turned = min(width, height), entries & tile_format.diagonal_flip_mask > 0
        squares = placed[turned, :side, :side].swapaxes(1, 2)
        placed[turned] = tiles[-1]
        placed[turned, :side, :side] = squares
        for axis, mask in ((2, tile_format.x_flip_mask), (1, tile_format.y_flip_mask)):
            flipped = entries & mask > 0
            placed[flipped] = np.flip(placed[flipped], axis)
        return placed.swapaxes(1, 2).reshape(rows * height, columns * width, -1)

    def _unpack_tiles(self, tileset: Tileset, layer_name: str) -> Bytes:
        """(tiles + 1, height, width, bytes). The last is empty, and stands for any index past the others."""
        if tileset.compressed is None:
            raise unsupported(f"the external tileset of layer '{layer_name}'", "hide the layer, or export it as PNG")
        document, (width, height) = self._document, tileset.tile_size
        tiles = _unpack(tileset.compressed, (tileset.tile_count, height, width, document.bytes_per_pixel))
        empty = np.full_like(tiles[:1], document.clear_index if document.bytes_per_pixel == 1 else 0)
        return np.concatenate([empty if tileset.is_tile_0_empty else tiles[:1], tiles[1:], empty])


def _unpack(data: memoryview, shape: tuple[int, ...], is_compressed: bool = True) -> Bytes:
    length = math.prod(shape)
    stored = _inflated(data, 2 * length + _SPARE_BYTES) if is_compressed else data
    if not 0 < length <= len(stored):
        raise ValueError("a cel or tileset lacks pixels")
    return np.frombuffer(stored, np.uint8, length).reshape(shape)


def _inflated(data: memoryview, limit: int) -> bytes:
    """The limit stops a small file from filling memory, but lets damaged pixels run on to their checksum."""
    inflater = zlib.decompressobj()
    stored = inflater.decompress(data, limit)
    if len(stored) < limit and not inflater.eof:
        raise ValueError("a cel or tileset lacks pixels")
    return stored


def _dimmed(picture: Image.Image, opacity: int) -> Image.Image:
    if opacity < 255:
        picture.putalpha(picture.getchannel("A").point([round(alpha * opacity / 255) for alpha in range(256)]))
    return picture
