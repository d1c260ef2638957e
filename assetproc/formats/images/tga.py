"""Reads TGA images.

Pillow refuses or misreads several common kinds of TGA, so the header is parsed here and Pillow only unpacks pixels.
"""

import struct

from PIL import Image

from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pixels import opaque_if_blank, to_rgba

_HEADER = struct.Struct("<3B2HB4x2H2B")
_RUN_LENGTH = 8  # the bit of the image type that means run-length encoding
_ALPHA_BITS, _RIGHT_TO_LEFT, _TOP_DOWN = 0x0F, 0x10, 0x20
# Maps bits per pixel to Pillow's image mode and its name for the stored layout.
_COLORS = {15: ("RGBA", "BGRA;15"), 16: ("RGBA", "BGRA;15"), 24: ("RGB", "BGR"), 32: ("RGBA", "BGRA")}
# The keys are the image types for palette, colour and grey.
_LAYOUTS = {1: {8: ("P", "P")}, 2: _COLORS, 3: {8: ("L", "L"), 16: ("LA", "LA")}}
_LONGEST_ROW = 1 << 25  # in pixels; Pillow's codecs refuse longer rows
_NOT_ALPHA = (b"\0", b"\1", b"\2")  # the attribute types that mean "no alpha" or "undefined data"


def read(data: bytes) -> Decoded:
    id_length, has_map, kind, first_entry, entries, entry_bits, width, height, bits, flags = _HEADER.unpack_from(data)
    if bits not in _LAYOUTS.get(kind & ~_RUN_LENGTH, {}) or (has_map and entry_bits not in _COLORS):
        raise unsupported(f"a TGA of type {kind} with {bits} bits a pixel")
    mode, layout = _LAYOUTS[kind & ~_RUN_LENGTH][bits]
    map_start = _HEADER.size + id_length
    start = map_start + has_map * entries * -(-entry_bits // 8)

    def decode() -> Image.Image:
        if kind & _RUN_LENGTH:
            # Older files let a run continue onto the next row, so the image is unpacked as one long row.
            size = (width * height, 1) if width * height <= _LONGEST_ROW else (width, height)
            row = Image.frombytes(mode, size, data[start:], "tga_rle", layout, 1, max(bits, 16) if bits > 8 else 8)
            image = Image.frombytes(mode, (width, height), row.tobytes())
        else:
            image = Image.frombytes(mode, (width, height), data[start:], "raw", layout)
        if mode == "P":
            entry_mode, entry_layout = _COLORS[entry_bits]
            palette = Image.frombytes(entry_mode, (entries, 1), data[map_start:start], "raw", entry_layout)
            image.putpalette((bytes(4 * first_entry) + palette.convert("RGBA").tobytes())[:1024], "RGBA")
        if flags & _RIGHT_TO_LEFT:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        image = to_rgba(image if flags & _TOP_DOWN else image.transpose(Image.Transpose.FLIP_TOP_BOTTOM))
        if bits == 15 or _declares_no_alpha(data):
            image.putalpha(255)
        return image if flags & _ALPHA_BITS > 1 else opaque_if_blank(image)

    return still((width, height), decode)


def _declares_no_alpha(data: bytes) -> bool:
    """Return whether the file has a TGA 2.0 extension area that says its fourth channel is not alpha."""
    extension = int.from_bytes(data[-26:-22], "little") if data.endswith(b"TRUEVISION-XFILE.\0") else 0
    return extension > 0 and data[extension + 494 : extension + 495] in _NOT_ALPHA
