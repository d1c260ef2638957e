"""Reads the fields of a libGDX page or region.

In the old layout a region has `xy`, `size`, `orig` and `offset`. In the new layout it has `bounds` and `offsets`.
"""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from assetproc.formats.atlases.cells import Cell, Size

Fields = list[tuple[str, str]]  # keys and values, in the file's order

NUMBER_COUNTS = {"xy": 2, "size": 2, "orig": 2, "offset": 2, "bounds": 4, "offsets": 4, "index": 1}
REGION_KEYS = {*NUMBER_COUNTS, "rotate"}
POSITION_KEYS = {"xy", "bounds"}
# The keys are the values of a region's `rotate`.
QUARTER_TURNS = {"false": 0, "0": 0, "true": 1, "90": 1, "180": 2, "270": 3}


class Entry(NamedTuple):
    name: str
    fields: Fields


def page_size(header: Entry) -> Size | None:
    with suppress(ValueError):  # Old files state no size.
        width, height = _numbers(dict(header.fields), "size")
        return (width, height) if width else None
    return None


def read_region(name: str, region: Fields) -> Cell:
    fields = dict(region)
    if any(count > 1 for key, count in Counter(key for key, _ in region).items() if key in REGION_KEYS):
        raise ValueError("it has a field twice, so the next region's name may be lost")
    if "bounds" in fields:
        x, y, width, height = _numbers(fields, "bounds")
    else:
        x, y, width, height = _numbers(fields, "xy") + _numbers(fields, "size")
    left, bottom, full_width, full_height = 0, 0, width, height
    if "offsets" in fields:
        left, bottom, full_width, full_height = _numbers(fields, "offsets")
    elif "orig" in fields:
        full_width, full_height = _numbers(fields, "orig")
        left, bottom = _numbers(fields, "offset") if "offset" in fields else (0, 0)
    if not full_width and not full_height:
        full_width, full_height = width, height

    turns = QUARTER_TURNS.get(fields.get("rotate", "0").lower())
    if turns is None:
        raise ValueError("it is not rotated by quarter turns")
    (index,) = _numbers(fields, "index") if "index" in fields else (-1,)
    return Cell(
        name=name if index < 0 else f"{name}_{index}",  # The packer splits walk_3.png into "walk" and the index 3.
        rect=(x, y, height, width) if turns % 2 else (x, y, width, height),
        size=(full_width, full_height),
        offset=(left, full_height - height - bottom),  # libGDX measures the offset up from the bottom.
        turns=-turns % 4,  # libGDX rotates anticlockwise, unlike the other packers.
    )


def _numbers(fields: dict[str, str], key: str) -> list[int]:
    parts = [part.strip() for part in fields.get(key, "").split(",")]
    if len(parts) != NUMBER_COUNTS[key] or not all(part.removeprefix("-").isdecimal() for part in parts):
        raise ValueError(f"it has no {key} of {NUMBER_COUNTS[key]} whole numbers")
    return [int(part) for part in parts]
