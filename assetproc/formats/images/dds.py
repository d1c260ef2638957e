"""Reads the largest mipmap level of a DDS texture.

Pillow decodes the block-compressed formats. Uncompressed pixels are unpacked here, because Pillow is very slow on some
of their layouts and does not support others.
"""

import struct

from assetproc.formats.images import pillow
from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pixels import BGRA_MASKS, from_bit_fields

_HAS_ALPHA, _ALPHA_ONLY, _RGB = 0x1, 0x2, 0x40
_HEADER_BYTES, _DX10_HEADER_BYTES = 128, 148
# Maps each uncompressed DXGI format to its bits per pixel and its red, green, blue and alpha masks.
_DXGI_LAYOUTS: dict[int, tuple[int, tuple[int, ...]]] = {
    **dict.fromkeys((87, 90, 91), (32, BGRA_MASKS)),
    **dict.fromkeys((88, 92, 93), (32, BGRA_MASKS[:3])),
    24: (32, (0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000)),
    65: (8, (0, 0, 0, 0xFF)),
    85: (16, (0xF800, 0x7E0, 0x1F)),
    86: (16, (0x7C00, 0x3E0, 0x1F, 0x8000)),
    115: (16, (0xF00, 0xF0, 0xF, 0xF000)),
}
# Pillow lacks the sRGB and premultiplied variants of BC1 to BC3. Each variant stores alpha in the same way as its basic
# format, so the header is rewritten to name the basic format.
_DXGI_SUBSTITUTES = {72: 71, 75: 74, 78: 77}
_FOURCC_SUBSTITUTES = {b"DXT2": b"DXT3", b"DXT4": b"DXT5"}


def read(data: bytes) -> Decoded:
    height, width, flags, fourcc, bits, red, green, blue, alpha = struct.unpack_from("<12x2I60xI4s5I", data)
    size = width, height
    if flags & _RGB or flags == _ALPHA_ONLY:
        if bits not in (8, 16, 24, 32):
            raise unsupported(f"a DDS of {bits} bits a pixel")
        masks = red, green, blue, alpha if flags & (_HAS_ALPHA | _ALPHA_ONLY) else 0
        return _uncompressed(data, _HEADER_BYTES, size, bits, masks)
    if fourcc == b"DX10":
        (dxgi,) = struct.unpack_from("<I", data, _HEADER_BYTES)
        if dxgi in _DXGI_LAYOUTS:
            return _uncompressed(data, _DX10_HEADER_BYTES, size, *_DXGI_LAYOUTS[dxgi])
        kind = f"DXGI format {dxgi}"
        data = data[:128] + struct.pack("<I", _DXGI_SUBSTITUTES.get(dxgi, dxgi)) + data[132:]
    else:
        kind = f"format {fourcc.decode()}" if fourcc.isalnum() else "this pixel format"
        data = data[:84] + _FOURCC_SUBSTITUTES.get(fourcc, fourcc) + data[88:]
    try:
        return pillow.read("Dds", data)._replace(is_dxt=fourcc.startswith(b"DXT"))
    except (NotImplementedError, OSError):  # the header is complete, so Pillow must lack this format
        raise unsupported(f"a DDS in {kind}", "save it as BC1 to BC7 or 8-bit RGBA, or convert it to PNG") from None


def _uncompressed(data: bytes, start: int, size: tuple[int, int], bits: int, masks: tuple[int, ...]) -> Decoded:
    return still(size, lambda: from_bit_fields(data[start:], size, size[0] * bits // 8, bits, masks))
