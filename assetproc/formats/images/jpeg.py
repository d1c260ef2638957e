"""Reads JPEG images.

Pillow parses EXIF, ICC and other metadata when it opens a file, and fails if any of it is malformed. So the metadata
segments are removed first.
"""

import struct

from assetproc.formats.images import pillow
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.errors import unsupported

_FILL, _START_OF_SCAN = 0xFF, 0xDA
_APPLICATION_AND_COMMENT = range(0xE0, 0xFF)
_STARTS_OF_FRAME = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_HIERARCHICAL = {0xC5, 0xC6, 0xC7, 0xCD, 0xCE, 0xCF}
_JPEG_LS = 0xF7
_COLOR_SPACE_SEGMENTS = (b"JFIF\0", b"Adobe")  # these are kept, since they say whether the channels are YCbCr
_SHORTEST_COLOR_SPACE_SEGMENT = 14


def read(data: bytes) -> Decoded:
    kept, offset = [data[:2]], 2
    while data[offset] == _FILL and data[offset + 1] != _START_OF_SCAN:
        marker, length, bits = struct.unpack_from(">xBHB", data, offset)
        if marker == _FILL:
            offset += 1
            continue
        if marker == _JPEG_LS or marker in _HIERARCHICAL:
            raise unsupported("JPEG-LS" if marker == _JPEG_LS else "a hierarchical JPEG")
        if marker in _STARTS_OF_FRAME and bits != 8:
            raise unsupported(f"a JPEG of {bits} bits a channel")
        segment = data[offset : offset + 2 + length]
        is_color_space = segment.startswith(_COLOR_SPACE_SEGMENTS, 4) and length >= _SHORTEST_COLOR_SPACE_SEGMENT
        if marker not in _APPLICATION_AND_COMMENT or is_color_space:
            kept.append(segment)
        offset += len(segment)
    return pillow.read("Jpeg", b"".join([*kept, data[offset:]]))._replace(is_lossy=True)
