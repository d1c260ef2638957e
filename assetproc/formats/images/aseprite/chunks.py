"""Parses the chunks of an Aseprite file, following docs/ase-file-specs.md in Aseprite's source code."""

import struct
from collections.abc import Iterator
from typing import Any, Final

from assetproc.formats.images.aseprite.document import Cel, Document, Frame, Layer, Slice, TileFormat, Tileset
from assetproc.formats.images.errors import unsupported
from assetproc.sidecar.sprites import Tag

_HEADER_BYTES, _FRAME_HEADER_BYTES, _CHUNK_HEADER_BYTES = 128, 16, 6
_FRAME_MAGIC = 0xF1FA
_OLD_PALETTE, _OLD_6_BIT_PALETTE, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TAGS, _SLICE, _TILESET = 0x2004, 0x2005, 0x2018, 0x2022, 0x2023
_LAYERS_HAVE_OPACITY, _GROUPS_HAVE_OPACITY = 1, 2  # These are bits of the header's flags.
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64  # These are bits of a layer's flags.
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)
_HAS_NINE_PATCH, _HAS_PIVOT = 1, 2  # These are bits of a slice's flags.
_HAS_LINK, _HAS_TILES, _TILE_0_IS_EMPTY = 1, 2, 4  # These are bits of a tileset's flags.
_DIRECTIONS: Final = ("forward", "reverse", "pingpong", "pingpong_reverse")
_PALETTE_BYTES = 4 * 256  # an 8-bit pixel can refer to only 256 colours


class _Fields:
    """Reads a chunk's little-endian fields one after another."""

    def __init__(self, body: memoryview) -> None:
        self.rest = body

    def read(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from("<" + layout, self.rest)
        self.rest = self.rest[struct.calcsize("<" + layout) :]
        return values

    def string(self) -> str:
        (length,) = self.read("H")
        return str(self.read(f"{length}s")[0], "utf-8", "replace")


def read_document(data: bytes) -> Document:
    count, width, height, depth, flags, speed, transparent_index = struct.unpack_from("<6x4HIH8xB", data)
    document = Document((width, height), depth // 8, transparent_index)
    palette, has_new_palette = bytearray(b"\0\0\0\xff" * 256), False
    open_groups: list[int] = []
    for duration_ms, body in _frames(memoryview(data), count):
        cels = {}
        for kind, fields in _chunks(body):
            if kind == _LAYER:
                document.layers.append(_layer(fields, flags, len(document.layers), open_groups))
            elif kind == _CEL and (cel := _cel(fields, document)):
                cels[cel.layer] = cel
            elif kind == _TILESET:
                (number,) = fields.read("I")
                document.tilesets[number] = _tileset(fields)
            elif kind == _TAGS:
                document.tags += _tags(fields)
            elif kind == _SLICE:
                document.slices.append(_slice(fields))
            elif kind == _PALETTE and depth == 8:
                _update_palette(palette, fields)
                has_new_palette = True
            elif kind in (_OLD_PALETTE, _OLD_6_BIT_PALETTE) and depth == 8 and not has_new_palette:
                _update_old_palette(palette, fields, 63 if kind == _OLD_6_BIT_PALETTE else 255)
        document.frames.append(Frame(duration_ms or speed, cels, bytes(palette)))
    return document


def _frames(data: memoryview, count: int) -> Iterator[tuple[int, memoryview]]:
    """Yield each frame's duration in milliseconds and the bytes of its chunks."""
    offset = _HEADER_BYTES
    for index in range(count):
        length, magic, duration_ms = struct.unpack_from("<IH2xH", data, offset)
        if magic != _FRAME_MAGIC or length < _FRAME_HEADER_BYTES:
            raise ValueError(f"frame {index} has no header")
        if offset + length > len(data):
            raise EOFError
        yield duration_ms, data[offset + _FRAME_HEADER_BYTES : offset + length]
        offset += length


def _chunks(frame: memoryview) -> Iterator[tuple[int, _Fields]]:
    while frame:
        length, kind = struct.unpack_from("<IH", frame)
        if not _CHUNK_HEADER_BYTES <= length <= len(frame):
            raise ValueError("a chunk does not fit its frame")
        yield kind, _Fields(frame[_CHUNK_HEADER_BYTES:length])
        frame = frame[length:]


def _layer(fields: _Fields, file_flags: int, index: int, open_groups: list[int]) -> Layer:
    """Parse a layer chunk. `open_groups` lists the groups around the previous layer, and is updated for the next."""
    flags, kind, level, opacity = fields.read("3H6xB3x")
    name = fields.string()
    del open_groups[level:]
    parent = open_groups[-1] if open_groups else None
    if kind == _GROUP_LAYER:
        open_groups.append(index)
    has_opacity = file_flags & _LAYERS_HAVE_OPACITY and (kind != _GROUP_LAYER or file_flags & _GROUPS_HAVE_OPACITY)
    return Layer(
        name,
        parent,
        is_visible=bool(flags & _VISIBLE),
        is_background=bool(flags & _BACKGROUND),
        is_reference=bool(flags & _REFERENCE),
        opacity=opacity if has_opacity and not flags & _BACKGROUND else 255,
        tileset=fields.read("I")[0] if kind == _TILEMAP_LAYER else None,
    )


def _cel(fields: _Fields, document: Document) -> Cel | None:
    """Parse a cel chunk. Return None if the cel has nothing to draw."""
    layer, x, y, opacity, kind, z_index = fields.read("HhhBHh5x")
    if layer >= len(document.layers):
        raise ValueError("a cel is on no layer")
    if document.layers[layer].is_reference:
        return None
    if kind == _LINKED_CEL:
        (frame,) = fields.read("H")
        if frame >= len(document.frames):
            raise ValueError("a cel is linked to no earlier frame")
        linked: Cel | None = document.frames[frame].cels.get(layer)
        return linked and linked._replace(position=(x, y), opacity=opacity, z_index=z_index)
    if kind not in (_RAW_CEL, _COMPRESSED_CEL, _TILEMAP_CEL):
        raise unsupported(f"Aseprite's cel type {kind}", "export the sprite as PNG")
    size = fields.read("2H")
    tile_format = TileFormat(*fields.read("H4I10x")) if kind == _TILEMAP_CEL else None
    if tile_format and (document.layers[layer].tileset not in document.tilesets or tile_format.bits not in (8, 16, 32)):
        raise ValueError("a tilemap has no tileset, or tiles of an unknown kind")
    return Cel(layer, (x, y), opacity, z_index, size, fields.rest, kind != _RAW_CEL, tile_format) if all(size) else None


def _tileset(fields: _Fields) -> Tileset:
    flags, count, width, height = fields.read("2I2H16x")
    fields.string()
    if flags & _HAS_LINK:
        fields.read("8x")
    compressed = fields.rest[4:] if flags & _HAS_TILES else None  # skip the 32-bit length
    return Tileset((width, height), count, compressed, bool(flags & _TILE_0_IS_EMPTY))


def _tags(fields: _Fields) -> Iterator[Tag]:
    for _ in range(fields.read("H8x")[0]):
        first, last, direction = fields.read("2HB12x")
        yield Tag(fields.string(), first, last, _DIRECTIONS[direction] if direction < len(_DIRECTIONS) else "forward")


def _slice(fields: _Fields) -> tuple[str, dict[int, Slice]]:
    count, flags = fields.read("2I4x")
    name, keys = fields.string(), {}
    for _ in range(count):
        frame, x, y, width, height = fields.read("I2i2I16x" if flags & _HAS_NINE_PATCH else "I2i2I")
        keys[frame] = Slice((x, y, width, height), fields.read("2i") if flags & _HAS_PIVOT else None)
    return name, keys


def _update_palette(palette: bytearray, fields: _Fields) -> None:
    first, last = fields.read("4x2I8x")
    for index in range(first, min(last, 255) + 1):
        has_name, palette[4 * index : 4 * index + 4] = fields.read("H4s")
        if has_name & 1:
            fields.string()


def _update_old_palette(palette: bytearray, fields: _Fields, max_value: int) -> None:
    first = 0
    for _ in range(fields.read("H")[0]):
        skip, count = fields.read("2B")
        first += skip
        for index in range(first, first + (count or 256)):
            color = [min(value, max_value) * 255 // max_value for value in fields.read("3B")]
            palette[4 * index : 4 * index + 4] = [*color, 255]
    del palette[_PALETTE_BYTES:]
