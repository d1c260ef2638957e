"""Parses the names and numbers in text model formats. The text stays as bytes, which numpy can scan in bulk."""

import codecs
import json
import re
import warnings

import numpy as np

from assetproc.diagnostics import AssetError
from assetproc.files.text import decode_text
from assetproc.formats.meshes.limits import damaged
from assetproc.geometry.arrays import Floats, Indices

PADDING = b"\0\x1a \t\r\n"  # bytes that exporters leave at the end of a file; 0x1a is DOS's end-of-file mark

# Microsoft's C library prints NaN and infinity as 1.#QNAN0, -1.#IND00, 1.#INF00 or -nan(ind).
_NOT_FINITE = re.compile(rb"1[.,]#[A-Z]+\d*(?:e[-+]\d+)?|nan\(\w*\)")


def to_utf8(data: bytes) -> bytes:
    """Convert UTF-16 to UTF-8. Return any other file unchanged, apart from removing a byte order mark.

    Decoding every file would corrupt a binary body after a text header. It would also merge different names in an
    encoding such as Shift JIS, because their letters would become U+FFFD.
    """
    is_8_bit = json.detect_encoding(data).startswith("utf-8")
    return data.removeprefix(codecs.BOM_UTF8) if is_8_bit else decode_text(data).encode()


def decode_name(raw: bytes) -> str:
    return raw.strip().decode(errors="replace")


def normalize_numbers(text: bytes) -> bytes:
    """Rewrite space-separated numbers so that numpy can parse them, fixing decimal commas and Microsoft's NaNs."""
    if b"#" in text or b"(" in text:
        text = _NOT_FINITE.sub(b"nan", text)
    return text.replace(b",", b".")


def parse_numbers(text: bytes) -> Floats:
    """Parse a text that holds only space-separated numbers into a flat array."""
    text = normalize_numbers(text)
    if text.isspace():  # numpy would parse blank text as -1
        return np.empty(0)
    try:
        with warnings.catch_warnings(action="error"):  # numpy before 2.3 only warns of a bad number, and stops there
            return np.fromstring(text, sep=" ")
    except (ValueError, DeprecationWarning):
        raise _not_a_number(text) from None


def _not_a_number(text: bytes) -> AssetError:
    for word in re.finditer(rb"\S+", text):
        try:
            float(word[0])
        except ValueError:
            return damaged(f"'{decode_name(word[0][:40])}' stands where a number should")
    return damaged("a number is malformed")


def to_indices(values: Floats) -> Indices:
    """Convert counts or indices to integers. Raise an error if any is negative, fractional or too large."""
    integers = values.astype(np.int32)
    is_wrong = (integers != values) | (integers < 0)
    if is_wrong.any():
        raise damaged(f"a count or an index is out of range: {values[is_wrong][0]:g}")
    return integers
