"""STL, binary and ASCII, after 3D Systems' StereoLithography Interface Specification."""

import re

import numpy as np

from assetproc.files.sources import Sources
from assetproc.formats.meshes.graph import Graph, Primitive
from assetproc.formats.meshes.hierarchy import flat_graph
from assetproc.formats.meshes.limits import MAX_GEOMETRIES, check_limit, damaged
from assetproc.formats.meshes.readers.text import PADDING, name, numbers, utf8
from assetproc.geometry.arrays import Floats
from assetproc.settings.model import ModelSettings

_BLOCK_BYTES = 2**18
_HEADER_BYTES = 84  # 80 of free text, then the count of facets
_FACET = np.dtype([("normal", "<f4", 3), ("vertices", "<f4", (3, 3)), ("attributes", "<u2")])

# Files joined end to end keep their BOMs, and a facet may follow the name on its line.
_SOLID = re.compile(rb"(?<![^\r\n])[ \t\xef\xbb\xbf]*solid([^\r\n]*?)(?=facet\s+normal|[\r\n]|\Z)")
_FACET_START = re.compile(rb"facet\s+normal")
_END_SOLID = re.compile(rb"end ?solid")
_VERTEX = re.compile(rb"vertex(\s+\S+\s+\S+\s+\S+)")


def read(sources: Sources, settings: ModelSettings) -> Graph:
    data = sources.read()
    solids = _text_solids(utf8(data)) if _is_text(data) else [("", _binary_vertices(data))]
    return flat_graph(
        (solid, Primitive(None, vertices, np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)))
        for solid, vertices in solids
        if len(vertices)
    )


def _binary_size(data: bytes) -> int:
    return _HEADER_BYTES + _FACET.itemsize * int.from_bytes(data[80:_HEADER_BYTES], "little")


def _is_text(data: bytes) -> bool:
    """Many binary headers also start with "solid", so the size and what follows decide."""
    if len(data) == _binary_size(data):
        return False
    start = utf8(data[:4096]).lower()
    return bool(_SOLID.search(start)) and (b"\0" not in start or b"endfacet" in start)


def _binary_vertices(data: bytes) -> Floats:
    size = _binary_size(data)
    if len(data) < size:
        raise damaged(f"it is not STL, or is cut short: it has {len(data):,} bytes and its header calls for {size:,}")
    if len(data[size:].strip(PADDING)) >= _FACET.itemsize:
        raise damaged("it holds more facets than its header counts")
    return np.frombuffer(memoryview(data)[_HEADER_BYTES:size], _FACET)["vertices"].reshape(-1, 3)


def _text_solids(data: bytes) -> list[tuple[str, Floats]]:
    lower = data.lower()
    solids: list[tuple[str, Floats]] = []
    at = 0
    while True:
        solid = _SOLID.search(lower, at)
        # Exporters put remarks around their solids, which do no harm.
        if _FACET_START.search(lower, at, solid.start() if solid else len(lower)):
            raise damaged("a facet lies outside any solid")
        if not solid:
            return solids
        end = _END_SOLID.search(lower, solid.end())
        if not end:
            raise damaged("the file is cut short: it has no 'endsolid'")
        solids.append((name(data[solid.start(1) : solid.end()]), _text_vertices(lower, solid.end(), end.start())))
        check_limit(len(solids), MAX_GEOMETRIES, "solids")
        at = end.end()


def _text_vertices(text: bytes, start: int, end: int) -> Floats:
    """A block of whole facets at a time, since the words take several times the room of the file."""
    blocks: list[Floats] = [np.empty(0)]
    while start < end:
        found = text.find(b"endfacet", start + _BLOCK_BYTES, end)
        stop = end if found < 0 else found
        blocks.append(numbers(b"".join(_VERTEX.findall(text, start, stop))))
        words, closed, spaced = (text.count(word, start, stop) for word in (b"facet", b"endfacet", b"end facet"))
        if len(blocks[-1]) != 9 * (words - closed - spaced):
            raise damaged("a facet does not have three vertices")
        start = stop
    return np.concatenate(blocks).reshape(-1, 3)
