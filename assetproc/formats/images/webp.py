"""Reads still and animated WebP images. libwebp composites the frames itself."""

import struct
from collections.abc import Iterator

from assetproc.formats.images.animations import Picture
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.pillow import open_file, without_size_limit

_ANIMATED, _ALPHA = 0x02, 0x10  # flags in the VP8X chunk
_METADATA = (b"ICCP", b"EXIF", b"XMP ")


def read(data: bytes) -> Decoded:
    data = _without_metadata(data)
    with without_size_limit():
        image = open_file("WebP", data)
    count = getattr(image, "n_frames", 1)

    def pictures() -> Iterator[Picture]:
        for index in range(count):
            image.seek(index)
            yield Picture(image.convert("RGBA"), round(image.info["duration"]) if count > 1 else None)

    return Decoded(image.size, count, pictures, is_lossy=b"VP8L" not in data and b"VP8 " in data)


def _without_metadata(data: bytes) -> bytes:
    """Remove the metadata chunks, because libwebp refuses a file if they are truncated or disagree with its flags."""
    if data[12:16] != b"VP8X":
        return data
    # An animation always gets the alpha flag. Encoders omit it when every frame is an opaque rectangle, even though the
    # canvas around the rectangles is transparent.
    flags = _ANIMATED | _ALPHA if data[20] & _ANIMATED else data[20] & _ALPHA
    kept = [b"WEBP", data[12:20], bytes([flags]), data[21:30]]
    offset, end, kind = 30, 8 + int.from_bytes(data[4:8], "little"), b""
    while offset + 8 <= min(end, len(data)):
        kind, length = struct.unpack_from("<4sI", data, offset)
        start, offset = offset, offset + 8 + length + length % 2
        if kind not in _METADATA:
            kept.append(data[start:offset])
    if len(data) < end and kind not in _METADATA:  # a file that ends within its metadata has lost no frame
        raise EOFError
    return b"".join([b"RIFF", struct.pack("<I", sum(map(len, kept))), *kept])
