"""Reads cocos2d's sprite frame property lists, in formats 0 to 3, as XML or binary."""

import math
import plistlib
import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from assetproc.formats.atlases.cells import Cell, Page, Size
from assetproc.formats.atlases.entries import (
    MAX_COORDINATE,
    Members,
    member,
    read_cells,
    text_at,
    upright_size,
    whole_rect,
)

# Formats 1 to 3 store strings such as {{2,36},{32,16}}, while format 0 has a key for each number. These two tables
# translate the keys of formats 0 and 3 to the keys of format 2.
_FORMAT_0 = {"frame": "x y width height", "offset": "offsetX offsetY", "sourceSize": "originalWidth originalHeight"}
_FORMAT_3 = {
    "textureRect": "frame",
    "textureRotated": "rotated",
    "spriteOffset": "offset",
    "spriteSourceSize": "sourceSize",
}


def read_pages(data: bytes) -> list[Page]:
    tree = _parse_plist(data)
    frames = member(tree, "frames")
    entries = [(str(name), entry) for name, entry in frames.pairs] if isinstance(frames, Members) else []
    if not any(member(entry, key) is not None for _, entry in entries for key in ("x", "frame", "textureRect")):
        return []
    # Each alias becomes another frame. Aliases go last, so that the listed frames keep their indices.
    entries += [(alias, entry) for _, entry in entries for alias in _aliases(entry) if alias not in frames]
    cells, warnings = read_cells(entries, _read_frame)
    # Prefer realTextureFileName, because textureFileName may lack the device's suffix, such as -hd.
    image = text_at(tree, "metadata", "realTextureFileName") or text_at(tree, "metadata", "textureFileName")
    page = Page(image, _stated_size(tree), cells, warnings=warnings)
    return [replace(page, packing="polygons") if any(member(entry, "vertices") for _, entry in entries) else page]


def _parse_plist(data: bytes) -> Any:
    try:
        if data.startswith(b"bplist"):
            return plistlib.loads(data, dict_type=Members)
        # Read numbers as text, as cocos2d does. Otherwise one <integer>0.5</integer> would fail the whole file.
        lenient = re.sub(rb"<(/?)(?:integer|real)\b", rb"<\1string", data.lstrip())
        return plistlib.loads(lenient, fmt=plistlib.FMT_XML, dict_type=Members)
    except (AttributeError, TypeError) as error:  # plistlib raises these for a bad date or a misplaced value.
        raise ValueError(error) from None


def _aliases(entry: Any) -> list[str]:
    aliases = member(entry, "aliases")
    return [alias for alias in aliases if isinstance(alias, str)] if isinstance(aliases, list) else []


def _stated_size(tree: Any) -> Size | None:
    in_format_0 = ",".join(text_at(tree, "texture", side) for side in ("width", "height"))
    with suppress(ValueError):
        width, height = map(round, _numbers(member(tree, "metadata"), "size", 2, in_format_0))
        return (width, height) if width and height else None
    return None


def _read_frame(name: str, entry: Any) -> Cell:
    fields = _as_format_2(entry) if isinstance(entry, dict) else {}
    x, y, width, height = _numbers(fields, "frame", 4)
    if "spriteSize" in fields:  # cocos2d prefers spriteSize to the rectangle's own size.
        width, height = _numbers(fields, "spriteSize", 2)
    # A rotated frame was turned clockwise, but its width and height are measured upright.
    rotated = fields.get("rotated") in (True, "true", "1")
    rect = whole_rect(x, y, *((height, width) if rotated else (width, height)))
    width, height = upright_size(rect, rotated)

    # The offset points from the untrimmed frame's centre to the stored pixels' centre, with y up.
    right, up = _numbers(fields, "offset", 2, "0,0")
    # The oldest files state no untrimmed size. Use the smallest size that keeps the same centre.
    full_width, full_height = (round(abs(side)) for side in _numbers(fields, "sourceSize", 2, "0,0"))
    size = full_width or width + round(2 * abs(right)), full_height or height + round(2 * abs(up))
    left, top = (size[0] - width) / 2 + right, (size[1] - height) / 2 - up
    with suppress(ValueError):  # Some packers round the offset, but also write the exact position.
        exact = _numbers(fields, "sourceColorRect", 4)
        if max(abs(exact[0] - left), abs(exact[1] - top)) < 1:
            left, top = exact[:2]
    anchor = _numbers(fields, "anchor", 2) if "anchor" in fields else None
    pivot = (anchor[0], 1 - anchor[1]) if anchor else None
    return Cell(name, rect, size, (math.floor(left), math.floor(top)), int(rotated), pivot)


def _as_format_2(entry: dict[str, Any]) -> dict[str, Any]:
    if "x" in entry:
        return {
            name: ",".join(text_at(entry, key) or ("" if name == "frame" else "0") for key in keys.split())
            for name, keys in _FORMAT_0.items()
        }
    return {_FORMAT_3.get(key, key): value for key, value in entry.items()}


def _numbers(fields: Any, key: str, count: int, default: str = "") -> list[float]:
    """Parse `count` numbers from a string such as {{2,36},{32,16}}, or raise ValueError."""
    with suppress(ValueError):
        numbers = [float(part) for part in re.sub("[{}]", "", text_at(fields, key) or default).split(",")]
        if len(numbers) == count and all(abs(number) <= MAX_COORDINATE for number in numbers):
            return numbers
    raise ValueError(f"it has no {key} of {count} numbers")
