"""Helpers for the atlas readers. They read entries one at a time, so that a bad entry does not fail the whole file."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from assetproc.files.sources import portable_name
from assetproc.formats.atlases.cells import Cell, Rect

Entry = TypeVar("Entry")
MAX_COORDINATE = 2**20
Pixels = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]  # The bounds also reject NaN.


class JsonRect(Struct):
    x: Pixels
    y: Pixels
    w: Pixels
    h: Pixels

    def rounded(self) -> Rect:
        return whole_rect(self.x, self.y, self.w, self.h)


class Members(dict[str, Any]):
    """A JSON object or a plist dictionary. `pairs` lists all of its members, even when a key is repeated."""

    def __init__(self, pairs: Iterable[tuple[str, Any]] = ()) -> None:
        self.pairs = list(pairs)
        super().__init__(self.pairs)

    def __setitem__(self, key: str, value: Any) -> None:
        self.pairs.append((key, value))
        super().__setitem__(key, value)


def read_cells(
    entries: Iterable[tuple[str, Entry]], read: Callable[[str, Entry], Cell]
) -> tuple[list[Cell], list[str]]:
    """Return a cell for each named entry, and a warning for each entry that makes `read` raise ValueError."""
    cells, warnings = [], []
    for name, entry in entries:
        try:
            name.encode()  # This rejects a lone surrogate, which JSON allows but a sidecar cannot hold.
            cells.append(read(name, entry))
        except (ValueError, OverflowError) as error:
            cells.append(empty_cell(name))
            warnings.append(f"has a frame '{name}' that cannot be read ({error}), which gets no shape; export it again")
    return cells, warnings


def empty_cell(name: str) -> Cell:
    """Return a placeholder for a bad entry, so that the later frames keep their indices and their tags."""
    return Cell(portable_name(name), (0, 0, 0, 0), (0, 0))


def typed(tree: Any, kind: type[Entry]) -> Entry:
    """Convert parsed data to a record, or raise ValueError. 12.0 and "12" pass for 12, as some packers write them."""
    return msgspec.convert(tree, kind, strict=False)


def member(tree: Any, *keys: str) -> Any:
    """Follow a path of keys through nested dictionaries. Return None if any key is missing."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def text_at(tree: Any, *keys: str) -> str:
    """Return the string or number at a path of keys as text, or "" if there is neither."""
    found = member(tree, *keys)
    return str(found) if isinstance(found, str | int | float) else ""


def whole_rect(x: float, y: float, width: float, height: float) -> Rect:
    """Round a rectangle to whole pixels. Each edge is rounded by itself, so rectangles that touch still touch."""
    left, top, right, bottom = (int((edge + 0.5) // 1) for edge in (x, y, x + width, y + height))
    return left, top, right - left, bottom - top


def upright_size(rect: Rect, turns: int) -> tuple[int, int]:
    """Return the width and height of a rectangle after a number of quarter turns."""
    return (rect[3], rect[2]) if turns % 2 else (rect[2], rect[3])
