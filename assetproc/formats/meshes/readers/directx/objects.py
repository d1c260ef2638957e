"""Parses a .x file into a tree of data objects. The file may be text or binary, and either may be compressed.

An object is written as `Template name { numbers and child objects }`, and a reference to an object as `{ name }`. Text
and binary files are both first turned into one event per brace, and `parse` builds the tree from those events.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.files.sources import MAX_FILE_BYTES
from assetproc.formats.meshes.limits import MAX_NODES, check_limit, damaged
from assetproc.formats.meshes.readers.text import PADDING, parse_numbers, to_utf8
from assetproc.geometry.arrays import Floats

_HEADER = re.compile(rb"xof \d{4}(txt |bin |tzip|bzip) ?00(32|64)")

_IGNORED = re.compile(
    rb'"[^"\r\n]*"|<[-\s0-9a-fA-F]{30,50}>'  # strings and GUIDs
    rb"|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)"
    rb"|#(?<![^\s;,{}]#)[^\r\n]*"  # comments; a "#" within a word is part of a name or of Microsoft's "1.#INF"
)
_AFTER_HEADER = re.compile(rb"\A[^{\r\n]*[\r\n](?!\s*\{)")  # free text on the header's line
_BRACE = re.compile(rb"[{}]")
# Matches the first letter of a word, but not an exponent, "nan" or "inf".
_FIRST_WORD = re.compile(rb"[A-Za-z_](?<![\w.#(].)(?!an\b|nf\b)")
_SEPARATORS = bytes.maketrans(b",;", b"  ")

_NAME, _STRING, _INTEGER, _GUID, _INTEGER_LIST, _FLOAT_LIST, _OPEN, _CLOSE, _TEMPLATE = 1, 2, 3, 5, 6, 7, 10, 11, 31
_SKIPPED_TOKENS = {0, *range(12, 21), *range(40, 53)}  # padding, punctuation and the names of types

Piece = bytes | Floats  # some of an object's numbers, as unparsed text or as an array from a binary file
Event = tuple[list[Piece], bytes, bool]  # the numbers before a brace, the words before it, and whether it is "{"


@dataclass(eq=False, slots=True)
class DataObject:
    template: bytes  # the object's type in lower case, or empty if this is a reference to the object called `name`
    name: bytes
    pieces: list[Piece] = field(default_factory=list)
    children: list["DataObject"] = field(default_factory=list)

    def numbers(self) -> Floats:
        """Return the object's own numbers as a flat array. Text is parsed only now, since most objects are unused."""
        parsed = [
            parse_numbers(piece.translate(_SEPARATORS)) if isinstance(piece, bytes) else piece for piece in self.pieces
        ]
        return np.concatenate([np.empty(0), *parsed])


def parse(data: bytes) -> tuple[list[DataObject], list[DataObject]]:
    """Return a list of the top-level objects, and a list of all the objects at any depth."""
    data = to_utf8(data)
    header = _HEADER.match(data)
    if not header:
        raise damaged("it is not a DirectX model, for it does not start with a header such as 'xof 0303txt 0032'")
    body = _inflate(data, header.end()) if header[1].endswith(b"zip") else data[header.end() :]
    events = _text_events(body) if header[1].startswith(b"t") else _binary_events(body, int(header[2]) // 8)

    stack = [DataObject(b"file", b"")]
    objects = []
    frames = 0
    for pieces, words, opens in events:
        stack[-1].pieces += pieces
        if opens:
            template, *name = words.split(maxsplit=1) or [b""]
            objects.append(DataObject(template.lower(), b"".join(name).strip()))
            stack[-1].children.append(objects[-1])
            stack.append(objects[-1])
            frames += objects[-1].template == b"frame"
            check_limit(frames, MAX_NODES, "nodes")
        elif len(stack) > 1:  # some exporters write an extra closing brace at the end
            closed = stack.pop()
            if not closed.template:
                closed.name = words.strip(b"; \t\r\n")
    if len(stack) > 1:
        raise _truncated()
    return stack[0].children, objects


def _text_events(text: bytes) -> Iterator[Event]:
    text = _AFTER_HEADER.sub(b"", _IGNORED.sub(b" ", text))
    at = 0
    is_reference = False
    for brace in _BRACE.finditer(text):
        opens = brace[0] == b"{"
        word = _FIRST_WORD.search(text, at, brace.start()) if opens else None
        split = word.start() if word else at if is_reference else brace.start()
        yield [text[at:split]], text[split : brace.start()], opens
        at, is_reference = brace.end(), opens and not word
    if text[at:].strip(PADDING + b";,"):
        raise _truncated()


def _binary_events(data: bytes, float_bytes: int) -> Iterator[Event]:
    item_types = {_NAME: "u1", _STRING: "u1", _INTEGER_LIST: "<u4", _FLOAT_LIST: f"<f{float_bytes}"}
    pieces: list[Piece] = []
    words: list[bytes] = []
    at = 0
    try:
        while at + 2 <= len(data):
            (token,) = struct.unpack_from("<H", data, at)
            at += 2
            if token in item_types:
                items = np.frombuffer(data, item_types[token], struct.unpack_from("<I", data, at)[0], at + 4)
                at += 4 + items.nbytes
                if token == _NAME:
                    words.append(items.tobytes())
                elif token != _STRING:
                    pieces.append(items)
            elif token == _INTEGER:
                pieces.append(np.frombuffer(data, "<u4", 1, at))
                at += 4
            elif token == _GUID:
                at += 16
            elif token == _TEMPLATE:
                words.append(b"template")
            elif token in (_OPEN, _CLOSE):
                yield pieces, b" ".join(words), token == _OPEN
                pieces, words = [], []
            elif token not in _SKIPPED_TOKENS:
                raise damaged(f"it holds the unknown token {token}")
    except (ValueError, struct.error):
        raise _truncated() from None
    if words:
        raise _truncated()


def _inflate(data: bytes, start: int) -> bytes:
    """Decompress MSZIP data, which is the total size followed by blocks.

    Each block holds two 16-bit sizes, the letters "CK", and deflate data that may refer back to the previous block.
    """
    total = int.from_bytes(data[start : start + 4], "little") - start  # the stored size includes the header
    if total >= MAX_FILE_BYTES:
        raise AssetError(Code.TOO_LARGE, "the file unpacks to 2 GiB or more; split it, or exclude it")
    unpacked = bytearray()
    at = start + 4
    while len(unpacked) < total or at > len(data):
        end = at + 4 + int.from_bytes(data[at + 2 : at + 4], "little")
        if end > len(data) or data[at + 4 : at + 6] != b"CK":
            raise _truncated()
        try:
            inflater = zlib.decompressobj(-zlib.MAX_WBITS, zdict=bytes(unpacked[-(2**15) :]))
            unpacked += inflater.decompress(data[at + 6 : end], 2**16)
        except zlib.error as error:
            raise damaged(f"its compressed data is damaged ({error})") from None
        at = end
    return bytes(unpacked)


def _truncated() -> AssetError:
    return damaged("the file is cut short, or a closing brace is missing")
