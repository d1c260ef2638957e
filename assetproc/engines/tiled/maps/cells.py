"""Decodes the cells of a Tiled tile layer."""

import base64
import sys
import zlib

import msgspec
import numpy as np

from assetproc.engines.tiled.maps.document import ID_BITS, Chunk, Gid, Layer
from assetproc.geometry.arrays import Indices

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def chunks_of(layer: Layer, is_infinite: bool) -> list[Chunk]:
    if layer.chunks is not None:
        return layer.chunks
    is_blank = not (layer.data.strip() if isinstance(layer.data, str) else layer.data)
    return [] if layer.data is None or (is_infinite and is_blank) else [layer]


def cell_count(layer: Layer, is_infinite: bool) -> int:
    return sum(chunk.width * chunk.height for chunk in chunks_of(layer, is_infinite))


def used_cells(layer: Layer, is_infinite: bool) -> tuple[Indices, Indices]:
    """Return the (n, 2) columns and rows of the cells that are not empty, and their (n,) gids with the flip bits."""
    places: list[Indices] = [np.empty((0, 2), int)]
    gids: list[Indices] = [np.empty(0, np.uint32)]
    for chunk in chunks_of(layer, is_infinite):
        try:
            cells = _decode(chunk, layer)
        except (ValueError, zlib.error, zstd.ZstdError) as error:
            raise ValueError(f"in the layer '{layer.name}', {error}") from None
        used = np.flatnonzero(cells & ID_BITS)  # An empty cell may still have flip bits.
        places.append(np.column_stack([used % max(1, chunk.width) + chunk.x, used // max(1, chunk.width) + chunk.y]))
        gids.append(cells[used])
    return np.concatenate(places), np.concatenate(gids)


def _decode(chunk: Chunk, layer: Layer) -> Indices:
    count, data = chunk.width * chunk.height, chunk.data or []
    if isinstance(data, list):
        cells = np.array(msgspec.convert(data, list[Gid], strict=False), np.uint32)
    elif layer.encoding == "base64":
        raw = _expand(base64.b64decode(data), layer.compression, limit=4 * count + 4)
        cells = np.frombuffer(raw, "<u4", len(raw) // 4)
    else:
        cells = np.array(msgspec.json.decode(f"[{data.strip().removesuffix(',')}]", type=list[Gid]), np.uint32)
    if len(cells) != count:
        amount = "more than" if len(cells) > count else f"only {len(cells):,} of"
        raise ValueError(f"the data holds {amount} its {count:,} cells")
    return cells


def _expand(data: bytes, compression: str, limit: int) -> bytes:
    """Decompress at most `limit` bytes, so that a small file cannot fill the memory."""
    if compression == "zstd":
        return zstd.ZstdDecompressor().decompress(data, limit)
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, limit)
    if compression:
        raise ValueError(f"the compression '{compression}' is unknown")
    return data
