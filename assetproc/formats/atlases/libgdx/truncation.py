"""Detects a libGDX atlas that was cut off inside its last region.

The format has no closing mark and most fields are optional, so a truncated file often still parses. Two things give
it away: packers end every line with a newline, and they write the same fields in the same order for each region.
"""

from assetproc.formats.atlases.cells import Cell, Size
from assetproc.formats.atlases.entries import read_cells, upright_size
from assetproc.formats.atlases.libgdx.fields import (
    NUMBER_COUNTS,
    QUARTER_TURNS,
    REGION_KEYS,
    Entry,
    page_size,
    read_region,
)

_OLD_LAYOUT = ["rotate", "xy", "size", "orig", "offset", "index"]  # Packers write all of these for every region.
_NEW_LAYOUT = ["index", "bounds", "offsets", "rotate"]  # Packers leave out the ones that have their default value.


def check_last_lines(pages: list[list[Entry]], lines: list[str]) -> str | None:
    """Raise ValueError if the file is certainly cut off. If it only may be, return the reason for the doubt.

    Each page is its own entry followed by its regions. `lines` is the file's text, split at the newlines.
    """
    if not lines[-2].strip() and not lines[-1].strip():  # A blank line shows that the last entry is complete.
        return None
    header, *regions = pages[-1]
    if not regions:
        return f"its last page, '{header.name}', has no regions"
    *others, last = (region for page in pages for region in page[1:])
    keys = {key for key, _ in last.fields}
    has_rectangle = "bounds" in keys or {"xy", "size"} <= keys
    if not has_rectangle or (lines[-1].strip() and _is_unfinished(*last.fields[-1])):
        raise ValueError(f"it is cut off at line {len(lines) - (not lines[-1])}")

    # Every packer writes fields for the page. Without them the file was typed, and a missing newline means nothing.
    stops_mid_line = bool(lines[-1] and header.fields)
    if key := _first_missing_key(last, others, stops_mid_line):
        return f"its last region, '{last.name}', has no {key}"
    if stops_mid_line and lines[-1].strip() and _may_have_lost_digits(last, others, page_size(header)):
        return f"its last line, '{lines[-1].strip()}', has no newline and may have lost digits"
    return None


def _is_unfinished(key: str, value: str) -> bool:
    """Return whether a field's value is only the beginning of a valid one."""
    if key == "rotate":
        return value not in QUARTER_TURNS and any(word.startswith(value) for word in QUARTER_TURNS)
    return key in NUMBER_COUNTS and (value.count(",") + 1 < NUMBER_COUNTS[key] or not value[-1:].isdecimal())


def _first_missing_key(last: Entry, others: list[Entry], stops_mid_line: bool) -> str | None:
    """Return the first key that would be expected after the last region's final field."""
    own = [key for key, _ in last.fields if key in REGION_KEYS]
    layout = _NEW_LAYOUT if "bounds" in own else _OLD_LAYOUT
    if not others and layout is _NEW_LAYOUT and not stops_mid_line:
        return None
    # With no other region to compare, the packers' own order is the model.
    orders = [[key for key, _ in region.fields if key in REGION_KEYS] for region in others] or [layout]
    following = (key for order in orders if own[-1] in order for key in order[order.index(own[-1]) + 1 :])
    # After a complete line, a key is expected only if every other region has it. Mid-line, one region is enough.
    expected = REGION_KEYS if stops_mid_line else REGION_KEYS.intersection(*orders)
    return next((key for key in following if key in expected and key not in own), None)


def _may_have_lost_digits(last: Entry, others: list[Entry], page: Size | None) -> bool:
    """Return whether another digit on the last line would give a different region that is just as plausible."""
    *fields, (key, value) = last.fields
    (cell, longer), unreadable = read_cells([last, (last.name, [*fields, (key, value + "0")])], read_region)
    if unreadable or longer == cell or not _fits(longer, page):
        return False
    other_cells, _ = read_cells(others, read_region)
    if key == "index":  # Trust the index if it is the next one of an animation.
        names = {other.name for other in other_cells}
        return cell.name in names or f"{last.name}_{int(value) - 1}" not in names
    # Trust a size that another region has too.
    return longer.size == cell.size or all(other.size != cell.size for other in other_cells)


def _fits(cell: Cell, page: Size | None) -> bool:
    """Return whether the pixels fit in their untrimmed frame, and on the page either upright or rotated."""
    (x, y, _, _), (width, height) = cell.rect, upright_size(cell.rect, cell.turns)
    fits_page = not page or any(x + w <= page[0] and y + h <= page[1] for w, h in [(width, height), (height, width)])
    return fits_page and cell.offset[1] >= 0
