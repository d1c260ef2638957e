"""What the readers share, so that one irregular entry costs only that entry."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from assetproc.files.sources import portable_name
from assetproc.formats.atlases.cells import Cell, Rect

Entry = TypeVar("Entry")
MAX_COORDINATE = 2**20
Pixels = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]  # the bounds also refuse NaN


class Members(dict[str, Any]):
    """An object of JSON or a plist, whose `pairs` also hold the members that share a key."""

    def __init__(self, pairs: Iterable[tuple[str, Any]] = ()) -> None:
        self.pairs = list(pairs)
        super().__init__(self.pairs)

    def __setitem__(self, key: str, value: Any) -> None:
        self.pairs.append((key, value))
        super().__setitem__(key, value)


def read_cells(
    entries: Iterable[tuple[str, Entry]], read: Callable[[str, Entry], Cell]
) -> tuple[list[Cell], list[str]]:
    """A cell for each named entry, and a caveat for each that `read` refuses with a ValueError."""
    cells, caveats = [], []
    for name, entry in entries:
        try:
            name.encode()  # JSON can hold half a surrogate pair, which no sidecar can
            cells.append(read(name, entry))
        except (ValueError, OverflowError) as fault:
            cells.append(empty_cell(name))
            caveats.append(f"has a frame '{name}' that cannot be read ({fault}), which gets no shape; export it again")
    return cells, caveats


def empty_cell(name: str) -> Cell:
    """Holds an irregular entry's place, so that the later frames keep their indices and their tags."""
    return Cell(portable_name(name), (0, 0, 0, 0), (0, 0))


def typed(tree: Any, kind: type[Entry]) -> Entry:
    """Raises ValueError. Not strict, because some packers write 12.0 or "12" for 12."""
    return msgspec.convert(tree, kind, strict=False)


def member(tree: Any, *keys: str) -> Any:
    """What lies under the keys, one inside the other, or None."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def text_at(tree: Any, *keys: str) -> str:
    """The string or number under the keys, or "" for anything else."""
    found = member(tree, *keys)
    return str(found) if isinstance(found, str | int | float) else ""


def whole_rect(x: float, y: float, width: float, height: float) -> Rect:
    """Rounds the edges rather than the sides, so that rectangles which meet still do."""
    left, top, right, bottom = (int((edge + 0.5) // 1) for edge in (x, y, x + width, y + height))
    return left, top, right - left, bottom - top


def upright_size(rect: Rect, turns: int) -> tuple[int, int]:
    return (rect[3], rect[2]) if turns % 2 else (rect[2], rect[3])
