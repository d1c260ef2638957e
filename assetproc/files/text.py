"""Turns the bytes of a text file into text."""

import io
import json


def decode_text(data: bytes, errors: str = "replace") -> str:
    """Decode UTF-8 or UTF-16, with or without a byte order mark, and turn every kind of line end into a newline."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read()
