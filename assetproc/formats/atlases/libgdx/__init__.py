"""Reads the .atlas text of libGDX and Spine.

The file is a list of entries, each a name followed by `key: value` fields. The first entry, and each entry after a
blank line, is a page, which names an image. The other entries are that page's regions.
"""

from itertools import takewhile

from assetproc.files.text import decode_text
from assetproc.formats.atlases.cells import Page
from assetproc.formats.atlases.entries import read_cells
from assetproc.formats.atlases.libgdx.fields import POSITION_KEYS, REGION_KEYS, Entry, Fields, page_size, read_region
from assetproc.formats.atlases.libgdx.truncation import check_last_lines


def read_pages(data: bytes) -> list[Page]:
    lines = decode_text(data, "strict").split("\n")
    groups = _group_by_page([line.strip() for line in lines])
    pages = []
    for header, *regions in groups:
        cells, warnings = read_cells(regions, read_region)
        pages.append(Page(header.name, page_size(header), cells, warnings=warnings))
    filled = [page for page in pages if page.cells]
    if filled and (sign := check_last_lines(groups, lines)):
        filled[-1].warnings.append(
            f"may be cut off, since {sign}; export it again or, if it is complete, end it with a blank line"
        )
    return pages


def _group_by_page(lines: list[str]) -> list[list[Entry]]:
    """Return one list for each page, holding the page's own entry and then its regions."""
    keys = [line.partition(":")[0].strip() if ":" in line else None for line in lines]
    entries: list[tuple[bool, Entry]] = []
    fields: Fields = []  # Any fields above the first page collect here, and are dropped.
    awaits_position = False
    for index, (line, key) in enumerate(zip(lines, keys, strict=True)):
        if not line:
            continue
        # A region's name may contain a colon. It then looks like a custom field, except that a new position follows.
        if key is None or (key not in REGION_KEYS and not awaits_position and _position_follows(keys, index)):
            follows_blank = not entries or not lines[index - 1]
            entries.append((follows_blank, Entry(line, fields := [])))
            awaits_position = not follows_blank
        else:
            fields.append((key, line.partition(":")[2].strip()))
            awaits_position = awaits_position and key not in POSITION_KEYS

    groups: list[list[Entry]] = []
    for follows_blank, entry in entries:
        if not groups or (follows_blank and POSITION_KEYS.isdisjoint(dict(entry.fields))):
            groups.append([])
        groups[-1].append(entry)
    return groups


def _position_follows(keys: list[str | None], index: int) -> bool:
    following = keys[index + 1 : index + 1 + len(REGION_KEYS)]
    return not POSITION_KEYS.isdisjoint(takewhile(REGION_KEYS.__contains__, following))
