"""Compares a sidecar on disk with a freshly measured record.

Formatting is ignored, and so are the tiny rounding differences between one operating system and another.
"""

import codecs
from collections.abc import Iterator
from typing import Any

import msgspec

from assetproc.sidecar.codec import Format, is_simple_shape
from assetproc.sidecar.records import Sidecar

RELATIVE_TOLERANCE = 4 * 2.0**-23  # a few rounding errors of a 32-bit float
_LONGEST_VALUE = 60  # A message shows at most this many characters of a value.
# For each list of records: the word for one item in a message, and the key that holds the item's name.
_RECORD_LISTS = {
    "frames": ("frame", "name"),
    "geometries": ("geometry", "node"),
    "colliders": ("collider", "node"),
    "clips": ("clip", "name"),
    "levels": ("level", "name"),
    "bones": ("bone", "name"),
}


def first_difference(data: bytes, record: Sidecar, format: Format) -> str | None:
    """Describe the first difference, such as "in frame 2 'walk', area is 5 and should be 4", or return None."""
    read = msgspec.msgpack.decode if format == "msgpack" else msgspec.json.decode
    try:
        found = read(data.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        return "it is damaged"
    if not isinstance(found, dict):
        return "it is no sidecar"
    expected = msgspec.to_builtins(record)
    # Compare the lists first. When a model's box differs, the cause is one of its geometries, so name that.
    for key, (noun, name_key) in _RECORD_LISTS.items():
        if key in expected and isinstance(found.get(key), list):
            items, expected_items = found.pop(key), expected.pop(key)
            if len(items) != len(expected_items):
                return f"the number of {key} is {len(items)} and should be {len(expected_items)}"
            for index, (item, expected_item) in enumerate(zip(items, expected_items, strict=True)):
                if difference := _difference(item, expected_item, "", None):
                    name = f" '{expected_item[name_key]}'" if expected_item[name_key] else ""
                    return f"in {noun} {index}{name}, {difference}"
    return _difference(found, expected, "", None)


def _difference(found: Any, expected: Any, key: str, tolerance: float | None) -> str | None:
    """Compare two values recursively. `key` is their path, and `tolerance` is None until a shape is reached."""
    if tolerance is None and not _is_compound(expected):
        # Scale the tolerance by the shape's largest number, since a coordinate near zero inherits the rounding error of
        # the larger ones.
        tolerance = RELATIVE_TOLERANCE * max(map(abs, _floats_in(expected)), default=0)
    if isinstance(expected, dict) and isinstance(found, dict):
        prefix = key and f"{key}."
        if unmatched := sorted(map(str, found.keys() ^ expected.keys())):
            return f"{prefix}{unmatched[0]} {'is missing' if unmatched[0] in expected else 'should not be there'}"
        inner = (_difference(found[name], expected[name], prefix + name, tolerance) for name in expected)
    elif isinstance(expected, list) and isinstance(found, list):
        if len(found) != len(expected):
            return f"the length of {key} is {len(found)} and should be {len(expected)}"
        inner = (_difference(found[index], item, f"{key}[{index}]", tolerance) for index, item in enumerate(expected))
    elif _same(found, expected, tolerance or 0):
        return None
    else:
        return f"{key or 'it'} is {_abbreviate(found)} and should be {_abbreviate(expected)}"
    return next(filter(None, inner), None)


def _same(found: Any, expected: Any, tolerance: float) -> bool:
    """Compare two points, numbers or strings."""
    if isinstance(expected, tuple):
        same_length = isinstance(found, list) and len(found) == len(expected)
        return same_length and all(_same(one, other, tolerance) for one, other in zip(found, expected, strict=True))
    if isinstance(expected, float) and type(found) in (int, float):
        return bool(expected - tolerance <= found <= expected + tolerance)
    return type(found) is type(expected) and found == expected


def _abbreviate(value: Any) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, list | tuple) and not any(isinstance(item, list | dict) for item in value):
        text = f"[{', '.join(map(_abbreviate, value[:_LONGEST_VALUE]))}]"
    else:
        text = "null" if value is None else "set" if isinstance(value, dict | list) else repr(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def _is_compound(value: Any) -> bool:
    """Return whether the value is a record or a list of records, rather than a single shape or number."""
    if isinstance(value, dict):
        return not is_simple_shape(value)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _floats_in(value: Any) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats_in(item)
