"""Cuts frames from Aseprite's slices, and carries slices and tags over to the frames cut from a canvas."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Cell, Rect
from assetproc.formats.images.aseprite import MAX_SLICES_IN_ALL_FRAMES, Aseprite, Slice
from assetproc.formats.images.image import MAX_SIDE
from assetproc.formats.shape_names import is_named_as_shape
from assetproc.sidecar.sprites import Tag


def slice_cells(frame: Cell, slices: Mapping[str, Slice], suffix: str) -> Iterator[Cell]:
    """Yield a cell for each slice that overlaps the stored pixels of an unrotated frame.

    A slice that extends beyond the stored pixels becomes a trimmed frame.
    """
    stored = (*frame.offset, *frame.rect[2:])
    for name, (rect, pivot) in slices.items():
        if visible := _overlap(rect, stored):
            if max(map(abs, (*rect, *(pivot or ())))) > MAX_SIDE:
                problem = f"the slice '{name}' or its pivot reaches over {MAX_SIDE} pixels"
                raise AssetError(Code.TOO_LARGE, f"{problem}; move it nearer the canvas")
            (x, y, width, height), (left, top) = rect, visible[:2]
            yield Cell(
                name + suffix,
                (frame.rect[0] + left - stored[0], frame.rect[1] + top - stored[1], *visible[2:]),
                (width, height),
                offset=(left - x, top - y),
                pivot=pivot and (pivot[0] / width, pivot[1] / height),
                duration_ms=frame.duration_ms,
            )


def frame_slices(sprite: Aseprite, picture: int) -> dict[str, Slice]:
    """Return the picture's slices, except for the ones whose names mark them as collision shapes."""
    return {name: key for name, key in sprite.slices_at(picture).items() if not is_named_as_shape(name)}


def with_slices(sprite: Aseprite, cells: list[list[Cell]], only_shapes: bool) -> list[list[Cell]]:
    """Return each picture's cells with the slices attached, clipped to the cell and relative to its corner.

    A cell that covers the whole canvas keeps its slices unclipped, even where they extend beyond the canvas.
    """
    names = set(filter(is_named_as_shape, sprite.slice_names) if only_shapes else sprite.slice_names)
    if len(names) * sum(map(len, cells)) > MAX_SLICES_IN_ALL_FRAMES:
        raise AssetError(Code.TOO_LARGE, "it has over 2^20 slices, counted in each frame; split the sprite")

    def attach(cell: Cell, rects: dict[str, Rect]) -> Cell:
        left, top = cell.rect[0] - cell.offset[0], cell.rect[1] - cell.offset[1]
        if cell.size != sprite.size:
            rects = {name: part for name, rect in rects.items() if (part := _overlap(rect, (left, top, *cell.size)))}
        return replace(cell, slices={name: (x - left, y - top, w, h) for name, (x, y, w, h) in rects.items()})

    by_picture = (
        {name: key.rect for name, key in sprite.slices_at(picture).items() if name in names}
        for picture in range(len(cells))
    )
    return [[attach(cell, rects) for cell in of_picture] for of_picture, rects in zip(cells, by_picture, strict=True)]


def spread_tags(tags: list[Tag], counts: list[int]) -> list[Tag] | None:
    """Renumber the tags after source frame i has been cut into `counts[i]` frames. Drop tags left with no frames."""
    starts = list(accumulate(counts, initial=0))
    spread = (replace(tag, first=starts[tag.first], last=starts[tag.last + 1] - 1) for tag in tags)
    return [tag for tag in spread if tag.first <= tag.last] or None


def _overlap(one: Rect, other: Rect) -> Rect | None:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[0] + one[2], other[0] + other[2]), min(one[1] + one[3], other[1] + other[3])
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None
