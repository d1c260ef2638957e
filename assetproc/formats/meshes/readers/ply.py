"""PLY, ASCII and binary in either byte order, after Greg Turk's description of the format."""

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
from assetproc.formats.meshes.readers.text import PADDING, name, utf8, whole
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.arrays import Floats, Indices
from assetproc.settings.model import ModelSettings

_MAGIC = re.compile(rb"\s*ply[ \t]*(\r\n|\r|\n)", re.IGNORECASE)
_COMMENT = re.compile(rb"comment[^\r\n]*")
_TEXT = "="  # in place of a byte order
_BYTE_ORDERS = {"ascii": _TEXT, "binary_little_endian": "<", "binary_big_endian": ">"}
_LETTERS = {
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
_CORNERS = ("vertex_indices", "vertex_index")
_WANTED = {"vertex": ("x", "y", "z"), "face": _CORNERS, "tristrips": _CORNERS}

_Found = dict[str, dict[str, Column]]  # by element and property


class _Element(NamedTuple):
    name: str
    records: int
    fields: list[Field]


def read(sources: Sources, settings: ModelSettings) -> Graph:
    header, body = _split(utf8(sources.read()))
    order, elements = _parse_header(header)
    found = _read_text(body, elements) if order == _TEXT else _read_binary(body, elements)
    corners, sizes = _lists("face", found)
    strips = _strip_triangles(*_lists("tristrips", found))
    if sizes.max(initial=0) < 3 and not len(strips):
        return flat_graph([])
    vertices, triangulator = _vertices(found), Triangulator(settings)
    triangles = np.concatenate([triangulator.triangles(vertices, whole(corners), sizes), strips])
    graph = flat_graph([("", Primitive(None, *compacted(vertices, triangles)))])
    return graph._replace(crossed_faces=triangulator.crossed_faces)


def _split(data: bytes) -> tuple[list[bytes], memoryview]:
    magic = _MAGIC.match(data)
    if not magic:
        raise damaged("it is not PLY, for it does not start with 'ply'")
    # The first byte of a binary body may be LF, so a lone CR ends the header only where it ends the first line.
    line_end = rb"\r" if magic[1] == b"\r" else rb"(?:\r?\n|\Z)"
    end = re.search(rb"[\r\n][ \t]*end_header[ \t]*" + line_end, data)
    if not end:
        raise damaged("the file is cut short: it has no 'end_header'")
    return data[magic.end() : end.start()].splitlines(), memoryview(data)[end.end() :]


def _parse_header(lines: list[bytes]) -> tuple[str, list[_Element]]:
    """The byte order and the elements."""
    order = ""
    elements: list[_Element] = []
    for line in map(name, lines):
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
    if order == _TEXT:  # where a type says nothing about the layout
        return _TEXT
    if type not in _LETTERS:
        raise damaged(f"the header names the type '{type[:40]}', whose size is unknown")
    return order + _LETTERS[type]


def _read_text(body: memoryview, elements: list[_Element]) -> _Found:
    lines = Lines(_COMMENT.sub(b"", bytes(body).rstrip(b"\0\x1a")))
    found = {kind: lines.read(records, fields, _WANTED.get(kind, ())) for kind, records, fields in elements if records}
    if re.match(rb"[-+.0-9]", lines.rest()):
        raise _surplus()
    return found


def _read_binary(body: memoryview, elements: list[_Element]) -> _Found:
    found = {}
    at = 0
    for kind, records, fields in elements:
        if records:
            found[kind], at = read_records(body, at, records, fields, _WANTED.get(kind, ()))
    if bytes(body[at:]).strip(PADDING):
        raise _surplus()
    return found


def _surplus() -> Exception:
    return damaged("it holds more than its header counts")


def _vertices(found: _Found) -> Floats:
    axes = [found.get("vertex", {}).get(axis) for axis in "xyz"]
    columns = [axis.values for axis in axes if axis and (axis.sizes == 1).all()]
    if len(columns) < 3:
        raise damaged("it has faces but no vertices with x, y and z")
    return np.stack(columns, axis=1, dtype=float)


def _lists(kind: str, found: _Found) -> Column:
    """The lists of corners in one kind of element."""
    if kind not in found:
        return Column(np.empty(0), np.empty(0, int))
    if not found[kind]:
        raise damaged(f"its '{kind}' element has no vertex_indices")
    return next(iter(found[kind].values()))


def _strip_triangles(corners: Floats, sizes: Indices) -> Indices:
    """A strip ends with its list, or at an index of -1."""
    corners = np.insert(corners.astype(float), np.cumsum(sizes), -1)
    is_break = corners == -1
    return strip_triangles(whole(corners[~is_break]), np.diff(np.flatnonzero(is_break), prepend=-1) - 1)
