"""Wavefront OBJ, after appendix B1 of the Advanced Visualizer manual.

The text is read a block of lines at a time, and only `o`, `g` and `usemtl` lines are looked at one by one.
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
from assetproc.formats.meshes.readers.text import name, plain_numbers, utf8
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

Bytes = NDArray[np.uint8]

_BLOCK_BYTES = 2**18
_SPACE = ord(" ")  # all white space is at or below it
_MAX_DIGITS = 10
_IS_INDENT = np.isin(np.arange(256), list(b" \t\xef"))  # by a line's first byte

_STATEMENT_END = re.compile(rb"(?<![\\\s])\s*?(?:\r\n?|\n)")
_CONTINUED = re.compile(rb"^([^#\n]*)\\[ \t]*\n", re.MULTILINE)  # not a comment that ends in a Windows folder
_INDENT = re.compile(rb"^(?:[ \t]|\xef\xbb\xbf)+", re.MULTILINE)  # files joined end to end keep their BOMs
_COMMENT = re.compile(rb"#.*")
_COMMENT_AFTER_NAME = re.compile(rb"\s#(?:\s|$)")  # not the "#" of 3ds Max's "Material #25"
_FOREIGN_LINE = re.compile(rb"^[ \t]*(?!(?:mtllib|usemtl|o|g|s)\b)[^#\s]", re.MULTILINE)


class _Block(NamedTuple):
    vertices: Floats
    corners: Indices  # of its faces, end to end
    sizes: Indices  # of its faces
    stretches: Indices  # how many triangles those make between one label and the next
    geometries: Indices  # of each stretch


class _Runs(Struct):
    """Follows the `o`, `g` and `usemtl` statements, and numbers each geometry as its first face comes."""

    object: tuple[str, ...] = ()
    path: tuple[str, ...] = ("",)
    material: bytes = b""
    in_run: dict[bytes, int] = {}
    materials: list[str | None] = []  # of each geometry
    starts: list[tuple[tuple[str, ...], int]] = []  # each run's path and first geometry

    def obey(self, line: bytes) -> None:
        keyword, *rest = _COMMENT_AFTER_NAME.split(line)[0].split(maxsplit=1)
        argument = b"".join(rest).strip()
        if keyword == b"usemtl":
            self.material = argument
        elif keyword == b"o":
            self.object = self.path = (name(argument),)
            self.in_run = {}
        elif keyword == b"g":
            self.path = (*self.object, name(argument)) if argument else self.object or ("",)
            self.in_run = {}

    def geometry(self) -> int:
        if not self.in_run:
            self.starts.append((self.path, len(self.materials)))
        if self.material not in self.in_run:
            self.in_run[self.material] = len(self.materials)
            self.materials.append(name(self.material) or None)
            check_limit(len(self.materials), MAX_GEOMETRIES, "geometries")
        return self.in_run[self.material]


def read(sources: Sources, settings: ModelSettings) -> Graph:
    runs, triangulator = _Runs(), Triangulator(settings)
    vertices, triangles, geometries = _parse(utf8(sources.read()), runs, triangulator)
    primitives = [
        Primitive(runs.materials[geometry], *compacted(vertices, own))
        for geometry, own in by_first_use(triangles, geometries)
    ]
    # Each run is a node. A group's is a child of its object's.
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
    """The vertices, the triangles, and the geometry of each triangle."""
    if data.find(b"\0", 0, -1) >= 0:  # a last NUL is only the end of an exporter's C string
        raise _not_a_model()
    parsed = []
    vertex_count = 0
    for block in _blocks(data):
        parsed.append(_parse_block(block, vertex_count, runs))
        vertex_count += len(parsed[-1].vertices)
    if not vertex_count and not runs.materials and _FOREIGN_LINE.search(data):
        raise _not_a_model()
    del data
    vertices = np.concatenate([each.vertices for each in parsed])  # a face may come before its vertices
    triangles = np.concatenate([triangulator.triangles(vertices, each.corners, each.sizes) for each in parsed])
    return vertices, triangles, np.concatenate([np.repeat(each.geometries, each.stretches) for each in parsed])


def _not_a_model() -> AssetError:
    return AssetError(
        Code.UNREADABLE,
        "it is not the text of a Wavefront model; exclude it if it is a compiler's object file, or export it again",
    )


def _blocks(data: bytes) -> Iterator[bytes]:
    """Runs of whole statements, each on one line that ends in LF."""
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
    is_face = (first == ord("f")) & (is_one_letter | ((second == ord("o")) & (third <= _SPACE)))  # "fo" is an old "f"
    is_label = (((first == ord("o")) | (first == ord("g"))) & is_one_letter) | (first == ord("u"))

    vertices = _vertices(_chosen_lines(text, lengths, is_vertex))
    corners, sizes = _faces(_chosen_lines(text, lengths, is_face))
    if (corners < 0).any():  # these count back from the last vertex before their face
        before = np.repeat(vertex_count + np.cumsum(is_vertex)[is_face], sizes)
        corners = np.where(corners < 0, corners + before + 1, corners)
    corners = (corners - 1).clip(-1, 2**31 - 1).astype(np.int32)

    # The labels cut the triangles into stretches, each of one geometry.
    made = np.zeros(len(starts), int)
    made[is_face] = triangle_counts(sizes)
    stretches = np.diff(np.cumsum(made)[is_label], prepend=0, append=made.sum())
    geometries = [runs.geometry() if stretches[0] else 0]
    for start, length, count in np.c_[starts[is_label], lengths[is_label], stretches[1:]].tolist():
        runs.obey(block[start : start + length])
        geometries.append(runs.geometry() if count else 0)
    return _Block(vertices, corners, sizes.astype(np.int32), stretches, np.array(geometries, np.int32))


def _lines(block: bytes) -> tuple[Bytes, Indices, Indices]:
    text = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(text == ord("\n")) + 1
    lengths = np.diff(ends, prepend=0)
    return text, ends - lengths, lengths


def _chosen_lines(text: Bytes, lengths: Indices, is_chosen: Mask) -> bytes:
    return text[np.repeat(is_chosen, lengths)].tobytes() if is_chosen.any() else b""


def _vertices(text: bytes) -> Floats:
    """The first three numbers of each `v` line. A weight or a colour may follow them."""
    lines = plain_numbers(text).decode("latin-1").split("\n")[:-1]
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
    """The vertex number of each corner of the `f` lines, as written, and how many corners each line has."""
    if not lines:
        return np.empty(0, int), np.empty(0, int)
    if b"#" in lines:
        lines = _COMMENT.sub(b"", lines)
    text = np.frombuffer(lines, np.uint8)
    is_space = text <= _SPACE
    words = np.flatnonzero(is_space[:-1] > is_space[1:]) + 1
    line_ends = np.flatnonzero(text == ord("\n"))
    words = words[text.take(words - 1) != ord("\n")]  # the keywords go
    sizes = np.diff(np.searchsorted(words, line_ends), prepend=0)

    # All the words are read together, a digit at a time, each as far as its first slash or space.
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
        raise damaged(f"the line '{name(line[:60])}' is not a face of vertex numbers, which count from 1")
    return np.where(is_negative, -values, values), sizes
