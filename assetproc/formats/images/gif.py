"""Reads GIF images by splitting the file into its frames. Comments and other extension blocks are skipped."""

import struct

from assetproc.formats.images.animations import Disposal, StoredFrame, composite_frames
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.pillow import open_file
from assetproc.formats.images.pixels import to_rgba

_DISPOSALS: dict[int, Disposal] = {2: "clear", 3: "restore"}
_GRAPHIC_CONTROL = b"!\xf9"


def read(data: bytes) -> Decoded:
    width, height = struct.unpack_from("<2H", data, 6)
    offset = 13 + _palette_length(data[10])
    screen_descriptor, control = data[10:offset], (0, 0, 0)
    frames = []
    while offset < len(data) and data[offset] != ord(";"):
        start = offset
        if data[offset] == ord("!"):
            offset = _skip_sub_blocks(data, offset + 2)
            control = (
                struct.unpack_from("<BHB", data, start + 3) if data.startswith(_GRAPHIC_CONTROL, start) else control
            )
        elif data[offset] == ord(","):
            offset = _skip_sub_blocks(data, offset + 11 + _palette_length(data[offset + 9]))
            frames.append(_stored_frame(screen_descriptor, data[start:offset], *control))
            x, y, w, h = frames[-1].rect
            width, height, control = max(width, x + w), max(height, y + h), (0, 0, 0)
        else:
            offset += 1  # some encoders pad between blocks
    size = width, height
    return Decoded(
        size, len(frames), lambda: composite_frames(size, frames, lambda file: to_rgba(open_file("Gif", file)))
    )


def _stored_frame(
    screen_descriptor: bytes, image: bytes, flags: int, centiseconds: int, transparent_index: int
) -> StoredFrame:
    """Repackage one image block as a GIF of its own. The last three arguments come from its graphic control block."""
    # The new file has no disposal method, because Pillow would apply its own size limit when handling one.
    control = _GRAPHIC_CONTROL + bytes([4, flags & 1, 0, 0, transparent_index, 0])
    file = [b"GIF89a", image[5:9], screen_descriptor, control, b",\0\0\0\0", image[5:], b";"]
    disposal = _DISPOSALS.get(flags >> 2 & 7, "keep")
    return StoredFrame(file, struct.unpack_from("<4H", image, 1), True, disposal, centiseconds * 10)


def _palette_length(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0


def _skip_sub_blocks(data: bytes, offset: int) -> int:
    """Return the offset just past a chain of data sub-blocks, which ends with an empty one."""
    while data[offset]:
        offset += 1 + data[offset]
    return offset + 1
