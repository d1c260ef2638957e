"""Reads the first page of a TIFF image.

Pillow is given only the tags that describe the pixels. It fails if another tag is malformed, and it rotates the picture
to match the orientation tag, which game engines ignore.
"""

import struct

from PIL import Image

from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pillow import open_file, without_size_limit
from assetproc.formats.images.pixels import to_rgba

_PIXEL_TAGS = {
    *(256, 257, 273, 278, 279, 322, 323, 324, 325),  # size, strips and tiles
    *(258, 262, 266, 277, 284, 320, 332, 338, 339, 529, 530, 531, 532),  # what the samples mean
    *(259, 292, 293, 317, 347, *range(512, 522)),  # compression
}


def read(data: bytes) -> Decoded:
    if data.startswith(b"MM\0+"):
        raise unsupported("a big-endian BigTIFF")
    try:
        with without_size_limit():
            image = open_file("Tiff", _without_metadata(data))
    except SyntaxError as error:
        if isinstance(error.__cause__, KeyError):  # Pillow's tables lack this pixel layout or compression
            raise unsupported("this TIFF's compression or kind of pixel") from None
        raise

    def decode() -> Image.Image:
        with without_size_limit():
            return to_rgba(image)

    return still(image.size, decode)


def _without_metadata(data: bytes) -> bytes:
    """Return the file with only the pixel tags in its first directory. Nothing moves, so all offsets stay valid."""
    order = "<" if data.startswith(b"II") else ">"
    is_bigtiff = data.startswith(b"II+")
    (start,) = struct.unpack_from(order + ("8xQ" if is_bigtiff else "4xI"), data)
    count_field, entry_bytes = struct.Struct(order + ("Q" if is_bigtiff else "H")), 20 if is_bigtiff else 12
    first = start + count_field.size
    end = first + entry_bytes * count_field.unpack_from(data, start)[0]
    if end > len(data):
        raise EOFError
    entries = (data[offset : offset + entry_bytes] for offset in range(first, end, entry_bytes))
    kept = [entry for entry in entries if struct.unpack_from(order + "H", entry)[0] in _PIXEL_TAGS]
    no_next_page = bytes(8 if is_bigtiff else 4)
    directory = b"".join([count_field.pack(len(kept)), *kept, no_next_page])
    return b"".join([data[:start], directory, data[start + len(directory) :]])
