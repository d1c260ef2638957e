"""Names and numbers, as the text formats write them."""

import codecs
import json
import re
import warnings

import numpy as np

from assetproc.diagnostics import AssetError
from assetproc.files.text import decode_text
from assetproc.formats.meshes.limits import damaged
from assetproc.geometry.arrays import Floats, Indices

PADDING = b"\0\x1a \t\r\n"  # what exporters leave at a file's end; 0x1a is the end mark of DOS

# Microsoft's C library prints 1.#QNAN0, -1.#IND00, 1.#INF00 and -nan(ind).
_NOT_FINITE = re.compile(rb"1[.,]#[A-Z]+\d*(?:e[-+]\d+)?|nan\(\w*\)")


def utf8(data: bytes) -> bytes:
    """Convert UTF-16 to UTF-8, and return any other file unchanged except for a byte order mark.

    Decoding every file would corrupt a binary body after a text header. It would also merge different names in an
    encoding such as Shift JIS, because their letters would all become U+FFFD.
    """
    is_8_bit = json.detect_encoding(data).startswith("utf-8")
    return data.removeprefix(codecs.BOM_UTF8) if is_8_bit else decode_text(data).encode()


def name(raw: bytes) -> str:
    return raw.strip().decode(errors="replace")


def plain_numbers(text: bytes) -> bytes:
    """Numbers between spaces, with the decimal commas and the NaNs of some exporters respelt."""
    if b"#" in text or b"(" in text:
        text = _NOT_FINITE.sub(b"nan", text)
    return text.replace(b",", b".")


def numbers(text: bytes) -> Floats:
    """All the numbers in a text that holds nothing else."""
    text = plain_numbers(text)
    if text.isspace():  # numpy would read -1
        return np.empty(0)
    try:
        with warnings.catch_warnings(action="error"):  # before 2.3, numpy only warned, and stopped short
            return np.fromstring(text, sep=" ")
    except (ValueError, DeprecationWarning):
        raise _not_a_number(text) from None


def _not_a_number(text: bytes) -> AssetError:
    for word in re.finditer(rb"\S+", text):
        try:
            float(word[0])
        except ValueError:
            return damaged(f"'{name(word[0][:40])}' stands where a number should")
    return damaged("a number is malformed")


def whole(values: Floats) -> Indices:
    """Numbers that serve as counts or indices."""
    integers = values.astype(np.int32)
    is_wrong = (integers != values) | (integers < 0)
    if is_wrong.any():
        raise damaged(f"a count or an index is out of range: {values[is_wrong][0]:g}")
    return integers
