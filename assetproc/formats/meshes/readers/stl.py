"""Reads binary and ASCII STL, following 3D Systems' StereoLithography Interface Specification."""

import re

import numpy as np

from assetproc.files.sources import Sources
from assetproc.formats.meshes.graph import Graph, Primitive
from assetproc.formats.meshes.hierarchy import flat_graph
from assetproc.formats.meshes.limits import MAX_GEOMETRIES, check_limit, damaged
from assetproc.formats.meshes.readers.text import PADDING, decode_name, parse_numbers, to_utf8
from assetproc.geometry.arrays import Floats
from assetproc.settings.model import ModelSettings

_BLOCK_BYTES = 2**18
_HEADER_BYTES = 84  # 80 bytes of free text, then the number of facets
_FACET = np.dtype([("normal", "<f4", 3), ("vertices", "<f4", (3, 3)), ("attributes", "<u2")])

# Matches a `solid` line and its name. Concatenated files keep their BOMs, and a facet may follow on the same line.
_SOLID = re.compile(rb"(?<![^\r\n])[ \t\xef\xbb\xbf]*solid([^\r\n]*?)(?=facet\s+normal|[\r\n]|\Z)")
_FACET_START = re.compile(rb"facet\s+normal")
_END_SOLID = re.compile(rb"end ?solid")
_VERTEX = re.compile(rb"vertex(\s+\S+\s+\S+\s+\S+)")


def read(sources: Sources, settings: ModelSettings) -> Graph:
    data = sources.read()
    solids = _text_solids(to_utf8(data)) if _is_text(data) else [("", _binary_vertices(data))]
    return flat_graph(
        (solid, Primitive(None, vertices, np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)))
        for solid, vertices in solids
        if len(vertices)
    )


def _binary_size(data: bytes) -> int:
    """Return the size that the file should have if it is binary, according to its count of facets."""
    return _HEADER_BYTES + _FACET.itemsize * int.from_bytes(data[80:_HEADER_BYTES], "little")


def _is_text(data: bytes) -> bool:
    """Return whether the file is ASCII. Starting with "solid" is not enough, since many binary headers do that too."""
    if len(data) == _binary_size(data):
        return False
    start = to_utf8(data[:4096]).lower()
    return bool(_SOLID.search(start)) and (b"\0" not in start or b"endfacet" in start)


def _binary_vertices(data: bytes) -> Floats:
    """Return the (3 * facets, 3) vertices of a binary file."""
    size = _binary_size(data)
    if len(data) < size:
        raise damaged(f"it is not STL, or is cut short: it has {len(data):,} bytes and its header calls for {size:,}")
    if len(data[size:].strip(PADDING)) >= _FACET.itemsize:
        raise damaged("it holds more facets than its header counts")
    return np.frombuffer(memoryview(data)[_HEADER_BYTES:size], _FACET)["vertices"].reshape(-1, 3)


def _text_solids(data: bytes) -> list[tuple[str, Floats]]:
    """Return the name and the (3 * facets, 3) vertices of each solid in an ASCII file."""
    lower = data.lower()
    solids: list[tuple[str, Floats]] = []
    at = 0
    while True:
        solid = _SOLID.search(lower, at)
        # Exporters write comments between solids, so anything there is ignored unless it is a facet.
        if _FACET_START.search(lower, at, solid.start() if solid else len(lower)):
            raise damaged("a facet lies outside any solid")
        if not solid:
            return solids
        end = _END_SOLID.search(lower, solid.end())
        if not end:
            raise damaged("the file is cut short: it has no 'endsolid'")
        name = decode_name(data[solid.start(1) : solid.end()])
        solids.append((name, _text_vertices(lower, solid.end(), end.start())))
        check_limit(len(solids), MAX_GEOMETRIES, "solids")
        at = end.end()


def _text_vertices(text: bytes, start: int, end: int) -> Floats:
    """Parse one solid's vertices. This works in blocks, because the matches take several times the text's memory."""
    blocks: list[Floats] = [np.empty(0)]
    while start < end:
        found = text.find(b"endfacet", start + _BLOCK_BYTES, end)
        stop = end if found < 0 else found
        blocks.append(parse_numbers(b"".join(_VERTEX.findall(text, start, stop))))
        mentions, ends, spaced_ends = (text.count(word, start, stop) for word in (b"facet", b"endfacet", b"end facet"))
        if len(blocks[-1]) != 9 * (mentions - ends - spaced_ends):
            raise damaged("a facet does not have three vertices")
        start = stop
    return np.concatenate(blocks).reshape(-1, 3)
