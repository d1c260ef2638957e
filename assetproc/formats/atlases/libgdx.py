"""The .atlas text of libGDX and Spine, in both layouts: xy, size, orig and offset; or bounds and offsets."""

from collections import Counter
from contextlib import suppress
from itertools import takewhile

from assetproc.formats.atlases.cells import Cell, Page
from assetproc.formats.atlases.entries import read_cells

_Fields = list[tuple[str, str]]
_Entry = tuple[str, _Fields]  # a line that names a page or a region, and the fields below it

_PLACES = {"xy", "bounds"}
_REGION_KEYS = {*_PLACES, "size", "orig", "offset", "offsets", "rotate", "index"}


def read_pages(data: bytes) -> list[Page]:
    pages: list[list[_Entry]] = []
    for follows_blank, entry in _entries([line.decode("utf-8-sig").strip() for line in data.splitlines()]):
        if not pages or (follows_blank and not _has_place(entry[1])):
            pages.append([])
        pages[-1].append(entry)
    return [_page(page, regions) for page, *regions in pages]


def _entries(lines: list[str]) -> list[tuple[bool, _Entry]]:
    """Each with whether a blank line comes before it."""
    keys = [line.partition(":")[0].strip() if ":" in line else None for line in lines]
    entries: list[tuple[bool, _Entry]] = []
    fields: _Fields = []  # those above the first page are a header, which holds no geometry
    lacks_place = False
    for index, (line, key) in enumerate(zip(lines, keys, strict=True)):
        if not line:
            continue
        # A name with a colon looks like a user's own field, but a second place follows it.
        if key is None or (key not in _REGION_KEYS and not lacks_place and _place_follows(keys, index)):
            follows_blank = not entries or not lines[index - 1]
            entries.append((follows_blank, (line, fields := [])))
            lacks_place = not follows_blank
        else:
            fields.append((key, line.partition(":")[2].strip()))
            lacks_place = lacks_place and key not in _PLACES
    return entries


def _place_follows(keys: list[str | None], index: int) -> bool:
    following = keys[index + 1 : index + 1 + len(_REGION_KEYS)]
    return not _PLACES.isdisjoint(takewhile(_REGION_KEYS.__contains__, following))


def _has_place(fields: _Fields) -> bool:
    return any(key in _PLACES for key, _ in fields)


def _page(page: _Entry, regions: list[_Entry]) -> Page:
    width = height = 0
    with suppress(ValueError):  # old files state no size, and the regions can do without it
        width, height = _numbers(dict(page[1]), "size", 2)
    cells, caveats = read_cells(regions, _cell)
    return Page(page[0], (width, height) if width else None, cells, caveats=caveats)


def _cell(name: str, region: _Fields) -> Cell:
    fields = dict(region)
    if any(count > 1 for key, count in Counter(key for key, _ in region).items() if key in _REGION_KEYS):
        raise ValueError("it has a field twice, so the next region's name may be lost")
    if "bounds" in fields:
        x, y, width, height = _numbers(fields, "bounds", 4)
    else:
        x, y, width, height = _numbers(fields, "xy", 2) + _numbers(fields, "size", 2)
    left, bottom, full_width, full_height = 0, 0, width, height
    if "offsets" in fields:
        left, bottom, full_width, full_height = _numbers(fields, "offsets", 4)
    elif "orig" in fields:
        full_width, full_height = _numbers(fields, "orig", 2)
        left, bottom = _numbers(fields, "offset", 2) if "offset" in fields else (0, 0)
    if not full_width and not full_height:
        full_width, full_height = width, height

    # The packer turns a region anticlockwise, and measures the offset up from the bottom.
    turned = {"false": 0, "0": 0, "true": 1, "90": 1, "180": 2, "270": 3}.get(fields.get("rotate", "0").lower())
    if turned is None:
        raise ValueError("it is not rotated by quarter turns")
    # It also splits walk_3.png into the name walk and the index 3. Joined again, they tell the frames apart.
    (index,) = _numbers(fields, "index", 1) if "index" in fields else (-1,)
    return Cell(
        name=name if index < 0 else f"{name}_{index}",
        rect=(x, y, height, width) if turned % 2 else (x, y, width, height),
        size=(full_width, full_height),
        offset=(left, full_height - height - bottom),
        turns=-turned % 4,
    )


def _numbers(fields: dict[str, str], key: str, count: int) -> list[int]:
    parts = [part.strip() for part in fields.get(key, "").split(",")]
    if len(parts) != count or not all(part.removeprefix("-").isdecimal() for part in parts):
        raise ValueError(f"it has no {key} of {count} whole numbers")
    return [int(part) for part in parts]
