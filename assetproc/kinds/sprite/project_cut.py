"""Works out an image's frames and origin from the ways in which the game's project files use it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, get_args

from msgspec.structs import replace

from assetproc.engines.references import Origin, Purpose, Use
from assetproc.formats.atlases.cells import Cell, Rect, Size, Tiling
from assetproc.formats.images.image import MAX_FRAMES, MAX_SIDE

_MAX_SPACING = 8  # Regions that are farther apart are not neighbours in a grid.
_SHARE_ON_GRID = 0.75  # The rest of the regions may be crops for an icon, or large tiles.
_OVERHANG = 4  # A region that was drawn by hand may pass the image's edge by this many pixels.


class ProjectCut(NamedTuple):
    """How the project cuts an image. The cells have no names yet."""

    use: int  # This is the index of the use that decided it.
    cells: list[Cell]  # This is empty for an image that is used whole.
    tiling: Tiling | None = None  # This is set if the cells are a plain grid over the whole image.
    drawn: frozenset[Rect] = frozenset()  # A grid may also have cells that the game does not draw yet.
    rival: int | None = None  # This is the index of a use that disagrees, because it draws other frames.


class _Span(NamedTuple):
    """One frame along one axis."""

    start: int  # This is measured from the edge of the image.
    length: int
    offset: int  # This is from the frame's edge to the first pixel that the image has for it.
    frame: int  # This is the frame's full length, including any trimmed border.


def project_cut(uses: Sequence[Use], size: Size, guessed_cell: Callable[[], Size | None]) -> ProjectCut | None:
    """Return the cut that the uses state, or None if none of them fits the image. The commonest use comes first."""
    whole_image = [Cell("", (0, 0, *size), size)]
    cells = {index: found for index, use in enumerate(uses) if (found := cells_of(use, size))}
    whole = next((index for index in cells if cells[index] == whole_image), None)
    cutting = [index for index in cells if cells[index] != whole_image]
    if not cutting:
        return None if whole is None else ProjectCut(whole, [])

    purpose = min((uses[index].purpose for index in cutting), key=get_args(Purpose).index)
    deciding = [index for index in cutting if uses[index].purpose == purpose]
    # A use that cuts the whole image takes priority over those that draw only a region of it.
    if complete := [index for index in deciding if uses[index].region in (None, (0, 0, *size))]:
        cut = _complete_cut({index: uses[index] for index in complete}, size)
        animations = (index for index in cutting if purpose == "tiles" and uses[index].purpose == "frames")
        cut_through = (index for index in animations if any(cell.rect not in cut.drawn for cell in cells[index]))
        return cut if cut.rival is not None else cut._replace(rival=next(cut_through, None))

    regions = sorted({cell for index in deciding for cell in cells[index]}, key=_reading_order)
    drawn = frozenset(cell.rect for cell in regions)
    if len(regions) == 1 and regions[0].size != guessed_cell():  # One region alone does not show a grid.
        # If the image is also drawn whole, the region is a detail of it, such as a portrait.
        return ProjectCut(deciding[0], regions, drawn=drawn) if whole is None else ProjectCut(whole, [])
    is_trimmed = any(uses[index].trim for index in deciding)
    tiling = None if is_trimmed else _common_grid(drawn, 1 if purpose == "frames" else _SHARE_ON_GRID, size)
    if tiling:
        drawn &= set(tiling.grid(size).rects())
    return ProjectCut(deciding[0], regions, tiling, drawn)


def project_origin(uses: Sequence[Use], size: Size, frames: Sequence[Cell]) -> tuple[int, Origin] | None:
    """Return the origin on which all the uses that draw these frames agree, with the index of the first of them."""
    rects = {cell.rect for cell in frames}
    points, first = set(), None
    for index, use in enumerate(uses):
        if use.origin and (cells := cells_of(use, size)) and all(cell.rect in rects for cell in cells):
            first = first or (index, use.origin)
            points.add(origin_in(use.origin, frames[0].size))
    return first if len(points) == 1 else None


def origin_in(origin: Origin, size: Size) -> tuple[float, float]:
    """Return the origin in pixels from the top-left corner of a frame of that size."""
    return origin.fraction[0] * size[0] + origin.pixels[0], origin.fraction[1] * size[1] + origin.pixels[1]


def cells_of(use: Use, size: Size) -> list[Cell]:
    """Return the frames that one use makes of an image of that size, row by row."""
    if use.purpose == "import" or (use.needs_image_size and use.image_size != size):
        return []
    if use.purpose == "picture" and _repeats(use, size):
        return [Cell("", (0, 0, *size), size)]
    columns, rows = ((_tile_spans if use.tile else _part_spans)(use, axis, size[axis]) for axis in (0, 1))
    if len(columns) * len(rows) > MAX_FRAMES:
        return []
    places = {(x, y): (across, down) for y, down in enumerate(rows) for x, across in enumerate(columns)}
    for x, y, width, height in use.large_tiles:
        if x + width <= len(columns) and y + height <= len(rows) and (x, y) in places:
            for covered in ((x + dx, y + dy) for dx in range(width) for dy in range(height) if dx or dy):
                places.pop(covered, None)
            places[x, y] = _joined(columns[x], columns[x + width - 1]), _joined(rows[y], rows[y + height - 1])
    return [
        Cell("", (x.start, y.start, x.length, y.length), (x.frame, y.frame), (x.offset, y.offset))
        for x, y in places.values()
    ]


def _complete_cut(uses: dict[int, Use], size: Size) -> ProjectCut:
    """Choose among uses that each cut the whole image."""
    by_grid: dict[tuple[Cell, ...], list[int]] = defaultdict(list)
    for index, use in uses.items():
        by_grid[tuple(cells_of(replace(use, large_tiles=()), size))].append(index)
    alike, *others = by_grid.values()
    # A large tile stays in one piece only if no other tile set uses its cells one by one.
    large = set.intersection(*(set(uses[index].large_tiles) for index in alike))
    use = replace(uses[alike[0]], large_tiles=tuple(sorted(large)))
    cells = cells_of(use, size)
    rects = [cell.rect for cell in cells]
    tiling = Tiling(cells[0].size, *((use.margin[0], use.spacing[0]) if use.tile else (0, 0)))
    is_plain = not use.trim and all(tiling.cell) and tiling.grid(size).rects() == rects
    return ProjectCut(alike[0], cells, tiling if is_plain else None, frozenset(rects), others[0][0] if others else None)


def _repeats(use: Use, size: Size) -> bool:
    """Return whether the region runs well past the image, as that of a scrolling background does."""
    x, y, width, height = use.region or (0, 0, 0, 0)
    axes = (x, width, size[0]), (y, height, size[1])
    return any(length >= limit and max(-start, start + length - limit) > _OVERHANG for start, length, limit in axes)


def _region_span(use: Use, axis: int, limit: int) -> tuple[float, float]:
    return (use.region[axis], use.region[axis + 2] or limit) if use.region else (0, limit)


def _tile_spans(use: Use, axis: int, limit: int) -> list[_Span]:
    assert use.tile
    (start, length), tile, margin = _region_span(use, axis, limit), use.tile[axis], use.margin[axis]
    first, end = max(0, round(start)) + margin, min(round(start + length), limit)
    stop = end - margin if use.keeps_partial_tiles else end - tile + 1
    starts = range(first, stop, tile + use.spacing[axis]) if tile else ()
    return [_Span(at, min(tile, end - at), 0, tile) for at in starts]


def _part_spans(use: Use, axis: int, limit: int) -> list[_Span]:
    (start, length), parts = _region_span(use, axis, limit), use.parts[axis]
    padding, total = (use.trim[axis], use.trim[axis + 2] or limit) if use.trim else (0, length)
    if parts > min(total, MAX_SIDE) or total / parts > MAX_SIDE:
        return []
    # A region that was drawn by hand ends a fraction off a pixel's edge, and the engine shows the nearest pixels.
    edges = [round(start - padding + total * part / parts) for part in range(parts + 1)]
    low, high = max(0, round(start)), min(round(start + length), limit)
    spans = (
        _Span(max(near, low), min(far, high) - max(near, low), max(0, low - near), far - near)
        for near, far in pairwise(edges)
    )
    return [span for span in spans if span.length > 0]


def _joined(first: _Span, last: _Span) -> _Span:
    length = last.start + last.length - first.start
    return _Span(first.start, length, 0, length)


def _reading_order(cell: Cell) -> tuple[object, ...]:
    return cell.rect[1], cell.rect[0], cell.rect[2:], cell.size, cell.offset


def _common_grid(rects: frozenset[Rect], share: float, size: Size) -> Tiling | None:
    """Return the grid on which at least that share of the rectangles lie, if there is one."""
    ((cell, _),) = Counter(rect[2:] for rect in sorted(rects)).most_common(1)
    if (size[0] // cell[0]) * (size[1] // cell[1]) > MAX_FRAMES:
        return None
    corners = sorted(rect[:2] for rect in rects if rect[2:] == cell)
    for spacing in range(_MAX_SPACING + 1):
        width, height = cell[0] + spacing, cell[1] + spacing
        neighbours = {place for x, y in corners for place in ((x + width, y), (x, y + height))}
        if spacing and neighbours.isdisjoint(corners):  # Without neighbours, a spacing could fit by chance.
            continue
        ((offset, count),) = Counter((x % width, y % height) for x, y in corners).most_common(1)
        if offset[0] == offset[1] <= _MAX_SPACING and count >= share * len(rects):
            return Tiling(cell, offset[0], spacing)
    return None
