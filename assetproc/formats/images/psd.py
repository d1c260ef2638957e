"""Reads the merged (flattened) picture of a Photoshop file.

The file holds a header, colour data, image resources, layers, and finally the merged picture. Pillow's PSD reader
mistakes saved selections for alpha and supports few colour modes, so only its low-level codecs are used.
"""

import re
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.errors import unsupported
from assetproc.formats.images.pixels import to_rgba

_BITMAP, _GREY, _INDEXED, _RGB, _CMYK, _MULTICHANNEL, _DUOTONE, _LAB = 0, 1, 2, 3, 4, 7, 8, 9
_COLOR_CHANNELS = {_BITMAP: 1, _GREY: 1, _INDEXED: 1, _RGB: 3, _CMYK: 4, _MULTICHANNEL: 56, _DUOTONE: 1, _LAB: 3}
# The IDs of the image resources that are read.
_CHANNEL_NAMES, _UNICODE_CHANNEL_NAMES, _TRANSPARENT_INDEX, _CHANNEL_IDS, _VERSION_INFO = 1006, 1045, 1047, 1053, 1057
_CODECS = {0: "raw", 1: "packbits"}


class _Layers(NamedTuple):
    exist: bool
    merged_has_alpha: bool


def read(data: bytes) -> Decoded:
    version, channels, height, width, depth, mode = struct.unpack_from(">4xH6xHIIHH", data)
    if version == 2:
        raise unsupported("Photoshop's large document format (PSB)", "save it as PSD or PNG")
    if version != 1 or mode not in _COLOR_CHANNELS or depth not in (1, 8, 16, 32) or not 1 <= channels <= 56:
        raise ValueError("its header is wrong")
    palette, rest = _section(memoryview(data)[26:])
    resource_section, rest = _section(rest)
    layer_section, merged = _section(rest)
    resources, layers = _resources(resource_section), _layers(layer_section)
    if layers.exist and resources.get(_VERSION_INFO, b"")[4:5] == b"\0":  # the merged picture is just a placeholder
        raise unsupported('a PSD saved without "maximize compatibility"', "save it with that option, or export a PNG")
    (compression,) = struct.unpack_from(">H", merged)
    if compression not in _CODECS:
        raise unsupported("a PSD whose merged picture is ZIP-compressed", "save it with RLE, or export a PNG")
    colors = min(channels, _COLOR_CHANNELS[mode])
    alpha = _alpha_channel(colors, channels, resources, layers)
    # CMYK is stored inverted, so its first three channels are roughly RGB. In the remaining modes the first channel is
    # good enough: it holds the grey level, the palette index, the lightness or the first ink.
    wanted = ([0, 1, 2] if mode in (_RGB, _CMYK) else [0]) + ([] if alpha is None else [alpha])

    def decode() -> Image.Image:
        start, count = 2 + (2 * channels * height if compression else 0), max(wanted) + 1
        rows = Image.frombytes("L", (-(-width * depth // 8), height * count), merged[start:], _CODECS[compression], "L")
        planes = np.asarray(rows).reshape(count, height, -1)
        bands = [Image.fromarray(_to_8_bits(planes[channel], depth)[:, :width]) for channel in wanted]
        if mode == _INDEXED:
            return _from_palette(bands[0], palette, resources.get(_TRANSPARENT_INDEX))
        return to_rgba(Image.merge(["L", "LA", "RGB", "RGBA"][len(bands) - 1], bands))

    return still((width, height), decode)


def _section(data: memoryview) -> tuple[memoryview, memoryview]:
    """Split off a section that starts with its 32-bit length. Return the section's body and the data after it."""
    end = 4 + struct.unpack_from(">I", data)[0]
    return data[4:end], data[end:]


def _resources(section: memoryview) -> dict[int, bytes]:
    """Return the image resources by ID. A malformed one just ends the list, since most are only metadata."""
    resources = {}
    # Each resource has a name, which is padded to an even length.
    while len(section) >= 12 and len(section) >= 4 + (start := 8 + section[6] // 2 * 2):
        number, (body, rest) = int.from_bytes(section[4:6]), _section(section[start:])
        resources[number], section = bytes(body), rest[len(body) % 2 :]
    return resources


def _layers(section: memoryview) -> _Layers:
    """Find out whether the file has layers, and whether the merged picture has an alpha channel.

    A file declares that alpha channel either with a negative layer count or with a "merged transparency" block.
    """
    info, blocks = _section(section) if len(section) >= 4 else (section[:0], section[:0])
    if layer_block := re.search(rb"8BIM(Lr16|Lr32|Layr)", blocks):  # 16-bit and 32-bit files keep their layers here.
        info = blocks[layer_block.end() + 4 :]
    count = int.from_bytes(info[:2], signed=True)
    return _Layers(count != 0, count < 0 or bool(re.search(rb"8BIM(Mtrn|Mt16|Mt32)", blocks)))


def _alpha_channel(colors: int, channels: int, resources: dict[int, bytes], layers: _Layers) -> int | None:
    """Return the index of the alpha channel, or None. An extra channel may also be a saved selection or a spot ink."""
    if channels == colors:
        return None
    identifiers = resources.get(_CHANNEL_IDS, b"")
    if layers.merged_has_alpha or identifiers.startswith(bytes(4)):
        return colors
    if layers.exist or identifiers:
        return None
    # Photoshop names every saved selection, so an unnamed channel comes from another program and means alpha.
    names = resources.get(_CHANNEL_NAMES) or resources.get(_UNICODE_CHANNEL_NAMES, b"").replace(b"\0", b"")
    return colors if not names or names[1:].startswith(b"Transparency") else None


def _to_8_bits(rows: NDArray[np.uint8], depth: int) -> NDArray[np.uint8]:
    """Convert one channel's (height, bytes per row) data to one byte per pixel. 1-bit rows keep their padding."""
    if depth == 1:
        return np.unpackbits(~rows, axis=1) * np.uint8(255)
    if depth == 32:
        return np.asarray(np.nan_to_num(rows.view(">f4")).clip(0, 1) * 255 + 0.5, np.uint8)
    return rows[:, :: depth // 8]


def _from_palette(indices: Image.Image, palette: memoryview, transparent_index: bytes | None) -> Image.Image:
    indices.putpalette(np.frombuffer(palette, np.uint8, 768).reshape(3, 256).T.tobytes())
    if transparent_index and int.from_bytes(transparent_index[:2]) < 256:
        indices.info["transparency"] = int.from_bytes(transparent_index[:2])
    return indices.convert("RGBA")
