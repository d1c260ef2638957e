"""WebP, still or animated. libwebp composes the frames itself."""

import struct
from collections.abc import Iterator

from assetproc.formats.images.animations import Picture
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.pillow import open_file, own_limits

_ANIMATED, _ALPHA = 0x02, 0x10  # flags in the VP8X chunk
_METADATA = (b"ICCP", b"EXIF", b"XMP ")


def read(data: bytes) -> Decoded:
    data = _without_metadata(data)
    with own_limits():
        image = open_file("WebP", data)
    count = getattr(image, "n_frames", 1)

    def pictures() -> Iterator[Picture]:
        for index in range(count):
            image.seek(index)
            yield Picture(image.convert("RGBA"), round(image.info["duration"]) if count > 1 else None)

    return Decoded(image.size, count, pictures, is_lossy=b"VP8L" not in data and b"VP8 " in data)


def _without_metadata(data: bytes) -> bytes:
    """libwebp refuses a file whose metadata is cut short, or is not as its flags say."""
    if data[12:16] != b"VP8X":
        return data
    # Encoders leave the alpha flag off when each frame is an opaque rectangle, though the canvas around it is clear.
    flags = _ANIMATED | _ALPHA if data[20] & _ANIMATED else data[20] & _ALPHA
    kept = [b"WEBP", data[12:20], bytes([flags]), data[21:30]]
    offset, end, kind = 30, 8 + int.from_bytes(data[4:8], "little"), b""
    while offset + 8 <= min(end, len(data)):
        kind, length = struct.unpack_from("<4sI", data, offset)
        start, offset = offset, offset + 8 + length + length % 2
        if kind not in _METADATA:
            kept.append(data[start:offset])
    if len(data) < end and kind not in _METADATA:  # which follows the last frame
        raise EOFError
    return b"".join([b"RIFF", struct.pack("<I", sum(map(len, kept))), *kept])
