"""The first page of a TIFF.

Pillow sees only the tags that lay out the pixels. It fails on faults in the others, and turns the picture as they say,
whereas engines use the stored pixels.
"""

import struct

from PIL import Image

from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pillow import open_file, own_limits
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
        with own_limits():
            image = open_file("Tiff", _without_metadata(data))
    except SyntaxError as fault:
        if isinstance(fault.__cause__, KeyError):  # from Pillow's tables of layouts and compressions
            raise unsupported("this TIFF's compression or kind of pixel") from None
        raise

    def decode() -> Image.Image:
        with own_limits():
            return to_rgba(image)

    return still(image.size, decode)


def _without_metadata(data: bytes) -> bytes:
    """Rewrites the first directory where it lies, so every offset holds."""
    order = "<" if data.startswith(b"II") else ">"
    is_big = data.startswith(b"II+")
    (start,) = struct.unpack_from(order + ("8xQ" if is_big else "4xI"), data)
    counter, entry_bytes = struct.Struct(order + ("Q" if is_big else "H")), 20 if is_big else 12
    first = start + counter.size
    end = first + entry_bytes * counter.unpack_from(data, start)[0]
    if end > len(data):
        raise EOFError
    entries = (data[offset : offset + entry_bytes] for offset in range(first, end, entry_bytes))
    kept = [entry for entry in entries if struct.unpack_from(order + "H", entry)[0] in _PIXEL_TAGS]
    no_next_page = bytes(8 if is_big else 4)
    directory = b"".join([counter.pack(len(kept)), *kept, no_next_page])
    return b"".join([data[:start], directory, data[start + len(directory) :]])
