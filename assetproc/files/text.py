"""Turns the bytes of a text file into text."""

import io
import json
import re


def decode_text(data: bytes, errors: str = "replace") -> str:
    """Decode UTF-8 or UTF-16, with or without a byte order mark, and turn every kind of line end into a newline."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read()


def refuse_merge_conflict(text: str) -> None:
    """Raise ValueError if the text holds the markers that git leaves around a conflict."""
    if conflict := re.search(r"^(<{7} |={7}$|>{7} )", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        raise ValueError(f"it has a merge conflict at line {line}")
