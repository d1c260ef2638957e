"""Fits an atlas file's page to the actual image, and warns where the two disagree."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from assetproc.formats.atlases.cells import Cell, Page, Rect, Size
from assetproc.formats.atlases.entries import MAX_COORDINATE, empty_cell, upright_size
from assetproc.formats.images.image import MAX_SIDE, check_frames

NO_FRAMES = "it lists no frames, or its format is not supported"
_AGAIN = "export the image and the atlas file again together"
_NEIGHBOURS = "so a frame's shape may take in its neighbours; pack it as rectangles"


def place_page(page: Page, stem: str, size: Size) -> Page:
    """Return the page with its cells clipped to the image. Raise ValueError if no cell has a pixel there."""
    placed = [_placed(cell, size) for cell in _cells(page, stem, size)]
    cells, warnings = [cell for cell, _ in placed], page.warnings + [message for _, message in placed if message]
    if not cells:
        raise ValueError("its tiles are larger than the image" if page.tiling else NO_FRAMES)
    if warnings and not any(all(cell.rect[2:]) for cell in cells):
        cause, _, _ = warnings[0].rpartition("; ")
        raise ValueError(f"no frame is left, as it {cause}")
    return replace(page, cells=cells, warnings=[*_page_warnings(page, cells, size), *warnings], from_bottom=False)


def mostly_fits(page: Page, size: Size) -> bool:
    misfits = sum(_clipped(cell, size) != cell for cell in page.cells)
    return not misfits or 2 * misfits < len(page.cells)


def _cells(page: Page, stem: str, size: Size) -> list[Cell]:
    if page.tiling:
        grid = page.tiling.grid(size)
        check_frames(grid.columns * grid.rows, 0)
        return [Cell(f"{stem}_{index}", rect, grid.cell) for index, rect in enumerate(grid.rects())]
    if page.from_bottom:
        return [replace(cell, rect=_from_top(cell.rect, size[1])) if any(cell.rect) else cell for cell in page.cells]
    return page.cells


def _from_top(rect: Rect, image_height: int) -> Rect:
    x, y, width, height = rect
    return x, image_height - y - height, width, height


def _placed(cell: Cell, size: Size) -> tuple[Cell, str | None]:
    """Return the cell clipped to the image, and a warning if any of it was lost."""
    frame = f"has a frame '{cell.name}'"
    if not _is_plausible(cell):
        return empty_cell(cell.name), f"{frame} of an impossible size, offset or pivot, which gets no shape; {_AGAIN}"
    if not all(cell.size):  # A packer may write a size of zero for a frame that it did not trim.
        width, height = upright_size(cell.rect, cell.turns)
        cell = replace(cell, size=(cell.size[0] or width, cell.size[1] or height))
    inside = _clipped(cell, size)
    if inside == cell or not all(cell.rect[2:]):
        return inside, None
    outcome = "only the part inside counts" if all(inside.rect[2:]) else "it gets no shape"
    return inside, f"{frame} that passes the edge of the {size[0]}x{size[1]} image, so {outcome}; {_AGAIN}"


def _is_plausible(cell: Cell) -> bool:
    return (
        min(*cell.size, *cell.rect[2:]) >= 0
        and max(*cell.size, *map(abs, cell.offset)) <= MAX_SIDE
        and max(map(abs, cell.rect)) <= MAX_COORDINATE
        and all(abs(fraction) <= 1000 for fraction in cell.pivot or ())
    )


def _clipped(cell: Cell, size: Size) -> Cell:
    """Cut off the part of a cell that lies outside the image. The rest keeps its position in the frame."""
    x, y, width, height = cell.rect
    # These are the pixels lost at the left, top, right and bottom.
    lost = [max(0, length) for length in (-x, -y, x + width - size[0], y + height - size[1])]
    if not any(lost):
        return cell
    rect = (x + lost[0], y + lost[1], width - lost[0] - lost[2], height - lost[1] - lost[3])
    if min(rect[2:]) <= 0:
        return replace(cell, rect=(0, 0, 0, 0))
    # A quarter turn anticlockwise brings the top side to the left.
    left, top, right, bottom = lost[cell.turns :] + lost[: cell.turns]
    offset = cell.offset[0] + (right if cell.flip_x else left), cell.offset[1] + (bottom if cell.flip_y else top)
    return replace(cell, rect=rect, offset=offset)


def _page_warnings(page: Page, cells: list[Cell], size: Size) -> Iterator[str]:
    if page.size and page.size != size:
        yield f"describes a {page.size[0]}x{page.size[1]} image and this one is {size[0]}x{size[1]}; {_AGAIN}"
    if page.packing == "polygons":
        yield f"is packed as polygons, {_NEIGHBOURS}"
    elif page.packing == "rectangles" and (names := _first_overlap(cells, size)):
        yield f"has frames that overlap as if packed as polygons, such as '{names[0]}' and '{names[1]}', {_NEIGHBOURS}"


def _first_overlap(cells: list[Cell], size: Size) -> tuple[str, str] | None:
    """Return the names of two frames that overlap. Duplicates do not count, nor does one line shared by rounding."""
    names = {cell.rect: cell.name for cell in cells if all(cell.rect[2:])}
    boxes = {(x, y, x + max(1, w - 1), y + max(1, h - 1)): name for (x, y, w, h), name in names.items()}
    taken = np.zeros((size[1], size[0]), bool)
    for (left, top, right, bottom), name in boxes.items():
        if taken[top:bottom, left:right].any():
            met = (box for box in boxes if box[0] < right and left < box[2] and box[1] < bottom and top < box[3])
            return boxes[next(met)], name
        taken[top:bottom, left:right] = True
    return None
