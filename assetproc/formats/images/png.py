"""Reads PNG and APNG images.

Pillow fails on malformed metadata, so it is given only the chunks that affect the pixels.
"""

import struct
import zlib
from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.formats.images.animations import Disposal, StoredFrame, composite_frames
from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pillow import open_file
from assetproc.formats.images.pixels import to_rgba

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_END_CHUNK = b"\0\0\0\0IEND\xaeB`\x82"
_PLAIN_RGBA = bytes([8, 6, 0, 0, 0])  # the last five header fields of an 8-bit RGBA image without interlacing
_PALETTE_CHUNKS = (b"PLTE", b"tRNS")
_PIXELS_START = {b"IDAT": 8, b"fdAT": 12}  # where the pixel data starts within each kind of chunk
_INFLATE_BYTES = 1 << 12  # compressed bytes to inflate at a time, which expand to 4 MiB at most
_DISPOSALS: tuple[Disposal, ...] = ("keep", "clear", "restore")


class _Chunk(NamedTuple):
    kind: bytes
    raw: bytes  # the entire chunk, including its length, type and CRC


def read(data: bytes) -> Decoded:
    if data[12:16] == b"CgBI":
        raise unsupported("a PNG that Xcode has optimised", "use the one that it was made from")
    width, height, checksum = struct.unpack_from(">2I5xI", data, 16)
    if not data.startswith(_SIGNATURE) or data[12:16] != b"IHDR" or zlib.crc32(data[12:29]) != checksum:
        raise ValueError("its header is wrong")
    size, chunks = (width, height), _chunks(data)
    _check_pixels(chunks)
    kinds = {kind for kind, _ in chunks}
    if b"acTL" in kinds and b"fcTL" in kinds:
        if b"IEND" not in kinds:
            raise EOFError
        frames = _stored_frames(chunks, data[24:29])
        return Decoded(size, len(frames), lambda: composite_frames(size, frames, _decode))
    if b"IDAT" not in kinds:
        raise EOFError
    if data[24:29] == _PLAIN_RGBA:
        # Most sprites take this shortcut. For a small image, setting up Pillow's PNG reader takes longer than decoding
        # the pixels.
        pixels = [raw[8:-4] for kind, raw in chunks if kind == b"IDAT"]
        return still(size, lambda: Image.frombytes("RGBA", size, b"".join(pixels), "zip", "RGBA"))
    needed = [raw for kind, raw in chunks if kind == b"IDAT" or kind in _PALETTE_CHUNKS]
    return still(size, lambda: _decode(b"".join([data[:33], *needed, _END_CHUNK])))


def _chunks(data: bytes) -> list[_Chunk]:
    chunks, offset, kind = [], len(_SIGNATURE), b""
    while kind != b"IEND" and offset + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, offset)
        chunks.append(_Chunk(kind, data[offset : offset + 12 + length]))
        offset += 12 + length
    return chunks


def _check_pixels(chunks: list[_Chunk]) -> None:
    """Raise an error if the pixel data is corrupt.

    Pillow checks neither the CRC of a pixel chunk nor zlib's checksum, so it could silently decode the wrong pixels.
    Many engines load a file in which only a CRC is wrong, so a file is refused only if zlib's checksum fails too.
    """
    if not any(_has_wrong_crc(raw) for kind, raw in chunks if kind in _PIXELS_START):
        return
    streams = [bytearray()]  # an animation has one zlib stream per frame
    for kind, raw in chunks:
        if kind == b"fcTL":
            streams.append(bytearray())
        elif kind in _PIXELS_START:
            streams[-1] += raw[_PIXELS_START[kind] : -4]
    for packed in filter(None, streams):
        inflater = zlib.decompressobj()
        for start in range(0, len(packed), _INFLATE_BYTES):
            if not inflater.eof:
                inflater.decompress(packed[start : start + _INFLATE_BYTES])
        if not inflater.eof:
            raise ValueError("its pixels fail their checksum")


def _has_wrong_crc(raw: bytes) -> bool:
    """Return whether a chunk fails its CRC. A truncated chunk returns False, and is left for the decoder to judge."""
    return len(raw) == 12 + int.from_bytes(raw[:4]) and zlib.crc32(raw[4:-4]) != int.from_bytes(raw[-4:])


def _stored_frames(chunks: list[_Chunk], pixel_format: bytes) -> list[StoredFrame]:
    """Split an APNG into frames. Pixels before the first fcTL chunk are a fallback for old viewers, and are skipped."""
    palette = b"".join(raw for kind, raw in chunks if kind in _PALETTE_CHUNKS)
    controls: list[tuple[bytes, list[bytes]]] = []
    for kind, raw in chunks:
        if kind == b"fcTL":
            controls.append((raw[8:-4], []))
        elif kind in (b"IDAT", b"fdAT") and controls:
            controls[-1][1].append(raw if kind == b"IDAT" else _new_chunk(b"IDAT", raw[12:-4]))
    frames = []
    for control, pixels in controls:
        width, height, x, y, numerator, denominator, disposal, blend = struct.unpack(">4x4I2H2B", control)
        file = [_SIGNATURE, _new_chunk(b"IHDR", control[4:12] + pixel_format), palette, *pixels, _END_CHUNK]
        duration_ms = round(1000 * numerator / (denominator or 100))
        frames.append(StoredFrame(file, (x, y, width, height), blend == 1, _DISPOSALS[disposal], duration_ms))
    return frames


def _new_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _decode(data: bytes) -> Image.Image:
    image = open_file("Png", data)
    has_color_key = "transparency" in image.info and image.mode != "P"
    return _apply_transparent_color(image, data) if has_color_key else to_rgba(image)


def _apply_transparent_color(image: Image.Image, data: bytes) -> Image.Image:
    """Convert a grey or RGB image to RGBA, making the colour in its tRNS chunk transparent.

    The chunk states that colour at the file's own bit depth, but Pillow converts most samples to 8 bits.
    """
    depth, key = data[24], image.info.pop("transparency")
    samples = np.asarray(image)
    if image.mode != "RGB":
        scale = 255 // (2**depth - 1) if depth in (2, 4) and key < 2**depth else 1
        clear = samples == (bool(key) if depth == 1 else key * scale)
    elif depth == 8:
        clear = (samples == key).all(axis=2)
    else:
        # Pillow keeps only the high byte of a 16-bit RGB sample. Decoding again as little-endian yields the low byte.
        low_bytes = open_file("Png", data)
        low_bytes.tile = [low_bytes.tile[0]._replace(args="RGB;16L")]
        clear = ((samples == np.right_shift(key, 8)) & (np.asarray(low_bytes) == np.bitwise_and(key, 255))).all(axis=2)
    rgba = to_rgba(image)
    rgba.putalpha(Image.fromarray(~clear))
    return rgba
