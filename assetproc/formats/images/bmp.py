"""Reads BMP images.

Pillow knows only a few layouts of 16-bit and 32-bit pixels, and drops the alpha of some. So this module unpacks 32-bit
and bit-field pixels itself, and leaves the rest to Pillow.
"""

import struct

from PIL import Image

from assetproc.formats.images import pillow
from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pixels import BGRA_MASKS, from_bit_fields, opaque_if_blank

_OS2_HEADER_SIZE = 12
_HEADER_SIZES = (40, 52, 56, 64, 108, 124)
_HEADER_SIZE_WITH_ALPHA_MASK = 56
_UNCOMPRESSED, _RLE8, _RLE4, _BIT_FIELDS, _ALPHA_BIT_FIELDS = 0, 1, 2, 3, 6
# The valid bits per pixel for each compression type.
_DEPTHS = {
    _UNCOMPRESSED: (1, 4, 8, 16, 24, 32),
    _RLE8: (8,),
    _RLE4: (4,),
    _BIT_FIELDS: (16, 24, 32),
    _ALPHA_BIT_FIELDS: (16, 32),
}
_MASKS_OFFSET = 54


def read(data: bytes) -> Decoded:
    start, header_size = struct.unpack_from("<2I", data, 10)
    if header_size == _OS2_HEADER_SIZE:
        return pillow.read("Bmp", data)
    if header_size not in _HEADER_SIZES:
        raise unsupported(f"a BMP with a header of {header_size} bytes")
    width, height, bits, compression = struct.unpack_from("<2i2xHI", data, 18)
    if bits not in _DEPTHS.get(compression, ()):
        raise unsupported(f"a BMP of {bits} bits a pixel with compression {compression}")
    if compression in (_BIT_FIELDS, _ALPHA_BIT_FIELDS):
        mask_count = 4 if header_size >= _HEADER_SIZE_WITH_ALPHA_MASK or compression == _ALPHA_BIT_FIELDS else 3
        masks = struct.unpack_from(f"<{mask_count}I", data, _MASKS_OFFSET)
    elif bits == 32:
        mask_count, masks = 0, BGRA_MASKS
    else:
        return pillow.read("Bmp", data)
    size, start = (width, abs(height)), start or max(14 + header_size, _MASKS_OFFSET + 4 * mask_count)

    def decode() -> Image.Image:
        stride = (width * bits + 31) // 32 * 4
        image = opaque_if_blank(from_bit_fields(data[start:], size, stride, bits, masks if any(masks) else BGRA_MASKS))
        return image if height < 0 else image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    return still(size, decode)
