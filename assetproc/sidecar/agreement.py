"""Where a sidecar on disk differs from a record. Layout and another system's last bit do not count."""

import codecs
from collections.abc import Iterator
from typing import Any

import msgspec

from assetproc.sidecar.codec import Format, is_figure
from assetproc.sidecar.models import Model
from assetproc.sidecar.sprites import Sprite

_TOLERANCE = 4 * 2.0**-23  # a few 32-bit roundings
_LONGEST_VALUE = 60  # characters of it that a message shows
# Lists of records: what one of them is called, and the key that names it.
_ITEMS = {
    "frames": ("frame", "name"),
    "geometries": ("geometry", "node"),
    "colliders": ("collider", "node"),
    "clips": ("clip", "name"),
    "bones": ("bone", "name"),
}


def first_difference(data: bytes, record: Sprite | Model, format: Format) -> str | None:
    """Such as "in frame 2 'walk', area is 5 and should be 4"; or None if they agree."""
    read = msgspec.msgpack.decode if format == "msgpack" else msgspec.json.decode
    try:
        found = read(data.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        return "it is damaged"
    if not isinstance(found, dict):
        return "it is no sidecar"
    wanted = msgspec.to_builtins(record)
    # These come first, since a model's own box differs only because a geometry's does.
    for key, (noun, name_key) in _ITEMS.items():
        if key in wanted and isinstance(found.get(key), list):
            items, wanted_items = found.pop(key), wanted.pop(key)
            if len(items) != len(wanted_items):
                return f"the number of {key} is {len(items)} and should be {len(wanted_items)}"
            for index, (item, wanted_item) in enumerate(zip(items, wanted_items, strict=True)):
                if difference := _difference(item, wanted_item, "", None):
                    name = f" '{wanted_item[name_key]}'" if wanted_item[name_key] else ""
                    return f"in {noun} {index}{name}, {difference}"
    return _difference(found, wanted, "", None)


def _difference(found: Any, wanted: Any, key: str, slack: float | None) -> str | None:
    if slack is None and not _has_parts(wanted):
        # The numbers of one shape round together: a coordinate near zero carries the error of its neighbours.
        slack = _TOLERANCE * max(map(abs, _reals(wanted)), default=0)
    if isinstance(wanted, dict) and isinstance(found, dict):
        prefix = key and f"{key}."
        if odd := sorted(map(str, found.keys() ^ wanted.keys())):
            return f"{prefix}{odd[0]} {'is missing' if odd[0] in wanted else 'should not be there'}"
        inner = (_difference(found[name], wanted[name], prefix + name, slack) for name in wanted)
    elif isinstance(wanted, list) and isinstance(found, list):
        if len(found) != len(wanted):
            return f"the length of {key} is {len(found)} and should be {len(wanted)}"
        inner = (_difference(found[index], item, f"{key}[{index}]", slack) for index, item in enumerate(wanted))
    elif _same(found, wanted, slack or 0):
        return None
    else:
        return f"{key or 'it'} is {_brief(found)} and should be {_brief(wanted)}"
    return next(filter(None, inner), None)


def _same(found: Any, wanted: Any, slack: float) -> bool:
    """For a point, a number or a word."""
    if isinstance(wanted, tuple):
        same_length = isinstance(found, list) and len(found) == len(wanted)
        return same_length and all(_same(one, other, slack) for one, other in zip(found, wanted, strict=True))
    if isinstance(wanted, float) and type(found) in (int, float):
        return bool(wanted - slack <= found <= wanted + slack)
    return type(found) is type(wanted) and found == wanted


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, list | tuple) and not any(isinstance(item, list | dict) for item in value):
        text = f"[{', '.join(map(_brief, value[:_LONGEST_VALUE]))}]"
    else:
        text = "null" if value is None else "set" if isinstance(value, dict | list) else repr(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def _has_parts(value: Any) -> bool:
    """Whether it is a record, or a list of them, rather than one shape or number."""
    if isinstance(value, dict):
        return not is_figure(value)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _reals(value: Any) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _reals(item)
