"""BMP. Pixels of 16 and 32 bits are unpacked here, since Pillow knows few of their layouts and drops some alpha."""

import struct

from PIL import Image

from assetproc.formats.images import pillow
from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pixels import BGRA_MASKS, from_bit_fields, opaque_if_blank

_OLDEST_HEADER = 12
_HEADERS = (40, 52, 56, 64, 108, 124)  # by their lengths
_FIRST_WITH_ALPHA_MASK = 56
_PLAIN, _RLE8, _RLE4, _BIT_FIELDS, _ALPHA_BIT_FIELDS = 0, 1, 2, 3, 6
_DEPTHS = {
    _PLAIN: (1, 4, 8, 16, 24, 32),
    _RLE8: (8,),
    _RLE4: (4,),
    _BIT_FIELDS: (16, 24, 32),
    _ALPHA_BIT_FIELDS: (16, 32),
}
_MASKS_OFFSET = 54


def read(data: bytes) -> Decoded:
    start, header = struct.unpack_from("<2I", data, 10)
    if header == _OLDEST_HEADER:
        return pillow.read("Bmp", data)
    if header not in _HEADERS:
        raise unsupported(f"a BMP with a header of {header} bytes")
    width, height, bits, compression = struct.unpack_from("<2i2xHI", data, 18)
    if bits not in _DEPTHS.get(compression, ()):
        raise unsupported(f"a BMP of {bits} bits a pixel with compression {compression}")
    if compression in (_BIT_FIELDS, _ALPHA_BIT_FIELDS):
        count = 4 if header >= _FIRST_WITH_ALPHA_MASK or compression == _ALPHA_BIT_FIELDS else 3
        masks = struct.unpack_from(f"<{count}I", data, _MASKS_OFFSET)
    elif bits == 32:
        count, masks = 0, BGRA_MASKS
    else:
        return pillow.read("Bmp", data)
    size, start = (width, abs(height)), start or max(14 + header, _MASKS_OFFSET + 4 * count)

    def decode() -> Image.Image:
        stride = (width * bits + 31) // 32 * 4
        image = opaque_if_blank(from_bit_fields(data[start:], size, stride, bits, masks if any(masks) else BGRA_MASKS))
        return image if height < 0 else image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    return still(size, decode)
