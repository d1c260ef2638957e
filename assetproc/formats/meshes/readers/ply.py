"""Reads ASCII PLY and binary PLY in either byte order, following Greg Turk's description of the format."""

import re
from typing import NamedTuple

import numpy as np

from assetproc.files.sources import Sources
from assetproc.formats.meshes.faces import compacted, strip_triangles
from assetproc.formats.meshes.graph import Graph, Primitive
from assetproc.formats.meshes.hierarchy import flat_graph
from assetproc.formats.meshes.limits import MAX_VERTICES, check_limit, damaged
from assetproc.formats.meshes.readers.binary_records import Column, Field, read_records
from assetproc.formats.meshes.readers.lines import Lines
from assetproc.formats.meshes.readers.text import PADDING, decode_name, to_indices, to_utf8
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.arrays import Floats, Indices
from assetproc.settings.model import ModelSettings

_MAGIC = re.compile(rb"\s*ply[ \t]*(\r\n|\r|\n)", re.IGNORECASE)
_COMMENT = re.compile(rb"comment[^\r\n]*")
_TEXT = "="  # This stands in for the byte order in an ASCII file.
_BYTE_ORDERS = {"ascii": _TEXT, "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPE_CODES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "float": "f",
    "double": "d",
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "float32": "f",
    "float64": "d",
    "int64": "q",
    "uint64": "Q",
    "float16": "e",
}
_INDEX_PROPERTIES = ("vertex_indices", "vertex_index")
_WANTED = {"vertex": ("x", "y", "z"), "face": _INDEX_PROPERTIES, "tristrips": _INDEX_PROPERTIES}

_Columns = dict[str, dict[str, Column]]  # The keys are an element's name, and then a property's name.


class _Element(NamedTuple):
    name: str
    records: int
    fields: list[Field]


def read(sources: Sources, settings: ModelSettings) -> Graph:
    header, body = _split(to_utf8(sources.read()))
    order, elements = _parse_header(header)
    columns = _read_text(body, elements) if order == _TEXT else _read_binary(body, elements)
    corners, sizes = _index_lists("face", columns)
    strips = _strip_triangles(*_index_lists("tristrips", columns))
    if sizes.max(initial=0) < 3 and not len(strips):
        return flat_graph([])
    vertices, triangulator = _vertices(columns), Triangulator(settings)
    triangles = np.concatenate([triangulator.triangles(vertices, to_indices(corners), sizes), strips])
    graph = flat_graph([("", Primitive(None, *compacted(vertices, triangles)))])
    return graph._replace(crossed_faces=triangulator.crossed_faces)


def _split(data: bytes) -> tuple[list[bytes], memoryview]:
    """Split the file into the lines of its header and its body."""
    magic = _MAGIC.match(data)
    if not magic:
        raise damaged("it is not PLY, for it does not start with 'ply'")
    # A binary body may start with the byte LF. So the header ends in a lone CR only if the first line does too.
    line_end = rb"\r" if magic[1] == b"\r" else rb"(?:\r?\n|\Z)"
    end = re.search(rb"[\r\n][ \t]*end_header[ \t]*" + line_end, data)
    if not end:
        raise damaged("the file is cut short: it has no 'end_header'")
    return data[magic.end() : end.start()].splitlines(), memoryview(data)[end.end() :]


def _parse_header(lines: list[bytes]) -> tuple[str, list[_Element]]:
    """Return the file's byte order and its elements."""
    order = ""
    elements: list[_Element] = []
    for line in map(decode_name, lines):
        match line.lower().split():
            case ["format", form, *_] if form in _BYTE_ORDERS and not order:
                order = _BYTE_ORDERS[form]
            case ["element", kind, count] if order and re.fullmatch(r"[0-9]{1,18}", count):
                check_limit(int(count) if kind == "vertex" else 0, MAX_VERTICES, "vertices")
                elements.append(_Element(kind, int(count), []))
            case ["property", "list", count, item, *field] if elements and field:
                elements[-1].fields.append(Field(" ".join(field), _format(order, item), _format(order, count)))
            case ["property", item, *field] if elements and field:
                elements[-1].fields.append(Field(" ".join(field), _format(order, item)))
            case ["format" | "element" | "property", *_]:
                raise damaged(f"the header's line '{line[:60]}' is malformed or out of place")
    if not order:
        raise damaged("the header has no 'format' line")
    return order, elements


def _format(order: str, type: str) -> str:
    if order == _TEXT:  # text is parsed in the same way whatever its declared type
        return _TEXT
    if type not in _TYPE_CODES:
        raise damaged(f"the header names the type '{type[:40]}', whose size is unknown")
    return order + _TYPE_CODES[type]


def _read_text(body: memoryview, elements: list[_Element]) -> _Columns:
    lines = Lines(_COMMENT.sub(b"", bytes(body).rstrip(b"\0\x1a")))
    columns = {
        kind: lines.read(records, fields, _WANTED.get(kind, ())) for kind, records, fields in elements if records
    }
    if re.match(rb"[-+.0-9]", lines.rest()):
        raise _extra_data()
    return columns


def _read_binary(body: memoryview, elements: list[_Element]) -> _Columns:
    columns = {}
    at = 0
    for kind, records, fields in elements:
        if records:
            columns[kind], at = read_records(body, at, records, fields, _WANTED.get(kind, ()))
    if bytes(body[at:]).strip(PADDING):
        raise _extra_data()
    return columns


def _extra_data() -> Exception:
    return damaged("it holds more than its header counts")


def _vertices(columns: _Columns) -> Floats:
    """Return the (n, 3) positions of the vertices."""
    axes = [columns.get("vertex", {}).get(axis) for axis in "xyz"]
    coordinates = [axis.values for axis in axes if axis and (axis.sizes == 1).all()]
    if len(coordinates) < 3:
        raise damaged("it has faces but no vertices with x, y and z")
    return np.stack(coordinates, axis=1, dtype=float)


def _index_lists(kind: str, columns: _Columns) -> Column:
    """Return the vertex indices of the "face" or the "tristrips" element, which are empty if the file lacks it."""
    if kind not in columns:
        return Column(np.empty(0), np.empty(0, int))
    if not columns[kind]:
        raise damaged(f"its '{kind}' element has no vertex_indices")
    return next(iter(columns[kind].values()))


def _strip_triangles(corners: Floats, sizes: Indices) -> Indices:
    """Return the (m, 3) triangles of the strips. A strip ends at the end of its list, or at an index of -1."""
    corners = np.insert(corners.astype(float), np.cumsum(sizes), -1)
    is_break = corners == -1
    return strip_triangles(to_indices(corners[~is_break]), np.diff(np.flatnonzero(is_break), prepend=-1) - 1)
