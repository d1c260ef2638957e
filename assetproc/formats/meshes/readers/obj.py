"""Reads Wavefront OBJ, following appendix B1 of the Advanced Visualizer manual.

For speed, numpy classifies and parses a large block of lines at a time. Python loops only over the "labels", which are
the `o`, `g` and `usemtl` lines. Each `o` or `g` line starts a "run" of faces, which becomes a node. Each material
within a run becomes one geometry.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from assetproc.diagnostics import AssetError, Code
from assetproc.files.sources import Sources
from assetproc.formats.meshes.faces import by_first_use, compacted, triangle_counts
from assetproc.formats.meshes.graph import Graph, Node, Primitive
from assetproc.formats.meshes.limits import MAX_GEOMETRIES, check_limit, damaged
from assetproc.formats.meshes.readers.text import decode_name, normalize_numbers, to_utf8
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

Bytes = NDArray[np.uint8]

_BLOCK_BYTES = 2**18
_SPACE = ord(" ")  # every whitespace byte is at or below this value
_MAX_DIGITS = 10
_IS_INDENT = np.isin(np.arange(256), list(b" \t\xef"))  # a lookup table for a line's first byte; 0xef starts a BOM

_STATEMENT_END = re.compile(rb"(?<![\\\s])\s*?(?:\r\n?|\n)")
_CONTINUED = re.compile(rb"^([^#\n]*)\\[ \t]*\n", re.MULTILINE)  # skips comments, which may end in a Windows path
_INDENT = re.compile(rb"^(?:[ \t]|\xef\xbb\xbf)+", re.MULTILINE)  # concatenated files keep their BOMs
_COMMENT = re.compile(rb"#.*")
_COMMENT_AFTER_NAME = re.compile(rb"\s#(?:\s|$)")  # does not match the "#" in 3ds Max's "Material #25"
_NOT_OBJ_LINE = re.compile(rb"^[ \t]*(?!(?:mtllib|usemtl|o|g|s)\b)[^#\s]", re.MULTILINE)


class _Block(NamedTuple):
    """The contents of one block of lines. Its labels divide its triangles into sections."""

    vertices: Floats  # (n, 3)
    corners: Indices  # the vertex indices of all the faces, one face after another
    sizes: Indices  # the number of corners in each face
    section_sizes: Indices  # the number of triangles in each section
    geometries: Indices  # the geometry that each section belongs to


class _Runs(Struct):
    """Tracks the current object, group and material, and numbers the geometries in order of their first faces."""

    object: tuple[str, ...] = ()
    path: tuple[str, ...] = ("",)
    material: bytes = b""
    in_run: dict[bytes, int] = {}  # the current run's geometries, by material
    materials: list[str | None] = []  # each geometry's material
    starts: list[tuple[tuple[str, ...], int]] = []  # each run's path and first geometry

    def apply_label(self, line: bytes) -> None:
        keyword, *rest = _COMMENT_AFTER_NAME.split(line)[0].split(maxsplit=1)
        argument = b"".join(rest).strip()
        if keyword == b"usemtl":
            self.material = argument
        elif keyword == b"o":
            self.object = self.path = (decode_name(argument),)
            self.in_run = {}
        elif keyword == b"g":
            self.path = (*self.object, decode_name(argument)) if argument else self.object or ("",)
            self.in_run = {}

    def geometry(self) -> int:
        """Return the index of the geometry that faces now belong to, adding a geometry if it is new."""
        if not self.in_run:
            self.starts.append((self.path, len(self.materials)))
        if self.material not in self.in_run:
            self.in_run[self.material] = len(self.materials)
            self.materials.append(decode_name(self.material) or None)
            check_limit(len(self.materials), MAX_GEOMETRIES, "geometries")
        return self.in_run[self.material]


def read(sources: Sources, settings: ModelSettings) -> Graph:
    runs, triangulator = _Runs(), Triangulator(settings)
    vertices, triangles, geometries = _parse(to_utf8(sources.read()), runs, triangulator)
    primitives = [
        Primitive(runs.materials[geometry], *compacted(vertices, own_triangles))
        for geometry, own_triangles in by_first_use(triangles, geometries)
    ]
    # Each run becomes a node. A group's node is a child of its object's node.
    nodes: list[Node] = []
    roots: list[int] = []
    groups: list[int] = []
    for (path, first), (_, end) in pairwise([*runs.starts, ((), len(primitives))]):
        if len(path) == 1 or not roots or nodes[roots[-1]].name != path[0]:
            groups = []
            roots.append(len(nodes))
            nodes.append(Node(path[0], IDENTITY, groups, primitives[first:end] if len(path) == 1 else ()))
        if len(path) == 2:
            groups.append(len(nodes))
            nodes.append(Node(path[1], IDENTITY, (), primitives[first:end]))
    return Graph(nodes, roots, crossed_faces=triangulator.crossed_faces)


def _parse(data: bytes, runs: _Runs, triangulator: Triangulator) -> tuple[Floats, Indices, Indices]:
    """Return the (n, 3) vertices, the (m, 3) triangles, and the (m,) index of each triangle's geometry."""
    if data.find(b"\0", 0, -1) >= 0:  # a NUL is allowed as the last byte, where some exporters write one
        raise _not_a_model()
    parsed = []
    vertex_count = 0
    for block in _blocks(data):
        parsed.append(_parse_block(block, vertex_count, runs))
        vertex_count += len(parsed[-1].vertices)
    if not vertex_count and not runs.materials and _NOT_OBJ_LINE.search(data):
        raise _not_a_model()
    del data
    vertices = np.concatenate([block.vertices for block in parsed])  # a face may come before its vertices
    triangles = np.concatenate([triangulator.triangles(vertices, block.corners, block.sizes) for block in parsed])
    return vertices, triangles, np.concatenate([np.repeat(block.geometries, block.section_sizes) for block in parsed])


def _not_a_model() -> AssetError:
    return AssetError(
        Code.UNREADABLE,
        "it is not the text of a Wavefront model; exclude it if it is a compiler's object file, or export it again",
    )


def _blocks(data: bytes) -> Iterator[bytes]:
    """Yield the text in blocks of whole statements, with continued lines joined and every line ending in LF."""
    start = 0
    while start <= len(data):
        found = _STATEMENT_END.search(data, start + _BLOCK_BYTES)
        end = found.end() if found else len(data) + 1
        block = data[start:end] + b"\n"
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\\" in block:
            block = _CONTINUED.sub(rb"\1 ", block) + b"\n"
        yield block
        start = end


def _parse_block(block: bytes, vertex_count: int, runs: _Runs) -> _Block:
    text, starts, lengths = _lines(block)
    if _IS_INDENT[text[starts]].any():
        block = _INDENT.sub(b"", block)
        text, starts, lengths = _lines(block)
    first, second, third = (text.take(starts + column, mode="clip") for column in range(3))
    is_one_letter = second <= _SPACE
    is_vertex = (first == ord("v")) & is_one_letter
    # The keyword "fo" is an old spelling of "f".
    is_face = (first == ord("f")) & (is_one_letter | ((second == ord("o")) & (third <= _SPACE)))
    is_label = (((first == ord("o")) | (first == ord("g"))) & is_one_letter) | (first == ord("u"))

    vertices = _vertices(_chosen_lines(text, lengths, is_vertex))
    corners, sizes = _faces(_chosen_lines(text, lengths, is_face))
    if (corners < 0).any():  # a negative index counts back from the last vertex before its face
        before = np.repeat(vertex_count + np.cumsum(is_vertex)[is_face], sizes)
        corners = np.where(corners < 0, corners + before + 1, corners)
    corners = (corners - 1).clip(-1, 2**31 - 1).astype(np.int32)

    # Count the triangles in each section, and find the section's geometry.
    line_triangles = np.zeros(len(starts), int)
    line_triangles[is_face] = triangle_counts(sizes)
    section_sizes = np.diff(np.cumsum(line_triangles)[is_label], prepend=0, append=line_triangles.sum())
    geometries = [runs.geometry() if section_sizes[0] else 0]
    for start, length, count in np.c_[starts[is_label], lengths[is_label], section_sizes[1:]].tolist():
        runs.apply_label(block[start : start + length])
        geometries.append(runs.geometry() if count else 0)
    return _Block(vertices, corners, sizes.astype(np.int32), section_sizes, np.array(geometries, np.int32))


def _lines(block: bytes) -> tuple[Bytes, Indices, Indices]:
    """Return the block as an array of bytes, with the offset and the length of each line."""
    text = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(text == ord("\n")) + 1
    lengths = np.diff(ends, prepend=0)
    return text, ends - lengths, lengths


def _chosen_lines(text: Bytes, lengths: Indices, is_chosen: Mask) -> bytes:
    return text[np.repeat(is_chosen, lengths)].tobytes() if is_chosen.any() else b""


def _vertices(text: bytes) -> Floats:
    """Parse `v` lines into (n, 3) positions, ignoring any weight or colour after the first three numbers."""
    lines = normalize_numbers(text).decode("latin-1").split("\n")[:-1]
    try:
        return np.loadtxt(lines, usecols=(1, 2, 3), ndmin=2) if lines else np.empty((0, 3))
    except ValueError:
        line = next((line for line in lines if not _is_vertex(line)), "v")
        raise damaged(f"the line '{line[:60]}' is not a vertex of three numbers") from None


def _is_vertex(line: str) -> bool:
    try:
        return len([float(word) for word in line.partition("#")[0].split()[1:4]]) == 3
    except ValueError:
        return False


def _faces(lines: bytes) -> tuple[Indices, Indices]:
    """Parse `f` lines. Return every corner's vertex number as written, and the number of corners in each face."""
    if not lines:
        return np.empty(0, int), np.empty(0, int)
    if b"#" in lines:
        lines = _COMMENT.sub(b"", lines)
    text = np.frombuffer(lines, np.uint8)
    is_space = text <= _SPACE
    words = np.flatnonzero(is_space[:-1] > is_space[1:]) + 1
    line_ends = np.flatnonzero(text == ord("\n"))
    words = words[text.take(words - 1) != ord("\n")]  # drop the "f" that starts each line
    sizes = np.diff(np.searchsorted(words, line_ends), prepend=0)

    # Parse all the words together, one digit at a time. Each word stops at its first slash or space.
    signs = text.take(words)
    is_negative = signs == ord("-")
    at = words + (is_negative | (signs == ord("+")))
    values = np.zeros(len(words), np.int64)
    for _ in range(_MAX_DIGITS):
        digits = text.take(at) - np.uint8(ord("0"))
        is_digit = digits < 10
        if not is_digit.any():
            break
        values = np.where(is_digit, values * 10 + digits, values)
        at += is_digit
    after = text.take(at)
    is_wrong = (values == 0) | ((after > _SPACE) & (after != ord("/")))
    if is_wrong.any():
        line = lines.split(b"\n")[np.searchsorted(line_ends, words[is_wrong.argmax()])]
        raise damaged(f"the line '{decode_name(line[:60])}' is not a face of vertex numbers, which count from 1")
    return np.where(is_negative, -values, values), sizes
