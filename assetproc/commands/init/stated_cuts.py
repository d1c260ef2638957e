"""From the uses that a project states of one image to the settings that cut it so."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple, get_args

from assetproc.engines.references import Purpose, Use
from assetproc.formats.atlases.cells import Rect, Size, Tiling
from assetproc.project.config.values import Values

_MAX_FRAMES = 65_536
_MAX_SPACING = 8  # regions farther apart are not neighbours in a grid
_ON_GRID = 0.75  # of the regions; the rest are crops for an icon, or large tiles
_SLIP = 4  # pixels by which a region that was drawn by hand may pass the image's edge


class StatedCut(NamedTuple):
    values: Values  # none for an image that is used whole
    use: Use  # the first that states it
    rival: Use | None = None  # one that draws a part of the image that this cut makes no frame of


def stated_cut(uses: list[Use], size: Size, guessed_cell: Size | None) -> StatedCut | None:
    """None if no use fits the image at all."""
    rects = {use: found for use in dict.fromkeys(uses) if (found := _rects(use, size))}
    whole = next((use for use in rects if rects[use] == [(0, 0, *size)]), None)
    cutting = {use: found for use, found in rects.items() if found != [(0, 0, *size)]}
    if not cutting:
        return StatedCut({}, whole) if whole else None
    purpose = min((use.purpose for use in cutting), key=get_args(Purpose).index)
    use, frames, tiling = _cut({use: found for use, found in cutting.items() if use.purpose == purpose}, size)

    if len(frames) == 1 and use.region and frames[0][2:] != guessed_cell:  # one region alone does not show a grid
        if whole:  # the region is a detail, such as a portrait
            return StatedCut({}, whole)
        tiling = None
    made = set(tiling.grid(size).rects() if tiling else frames)
    rivals = (one for one in cutting if one.purpose in (purpose, "frames") and not made.issuperset(cutting[one]))
    if tiling:
        return StatedCut(grid_values(tiling), use, next(rivals, None))
    return StatedCut({"sprite.rects": frames}, use, next(rivals, whole))


def grid_values(tiling: Tiling) -> Values:
    gaps = {"sprite.margin": tiling.margin, "sprite.spacing": tiling.spacing}
    return {"sprite.grid": tiling.cell} | {name: pixels for name, pixels in gaps.items() if pixels}


def _cut(rects: dict[Use, list[Rect]], size: Size) -> tuple[Use, list[Rect], Tiling | None]:
    """For uses of one purpose: the use to credit, the frames, and their grid if they have one."""
    # A use that cuts all of the image says more than any regions do. Of several, the commonest wins.
    by_cut = defaultdict(list)
    for use in rects:
        if use.region in (None, (0, 0, *size)):
            by_cut[tuple(rects[use])].append(use)
    if by_cut:
        use = max(by_cut.values(), key=len)[0]
        if use.tile and use.margin[0] == use.margin[1] and use.spacing[0] == use.spacing[1]:
            return use, rects[use], Tiling(use.tile, use.margin[0], use.spacing[0])
        return use, rects[use], _tiling(rects[use], 1, size)

    use = next(iter(rects))
    regions = sorted(set().union(*rects.values()), key=lambda rect: (rect[1], rect[0], rect[2:]))
    return use, regions, _tiling(regions, 1 if use.purpose == "frames" else _ON_GRID, size)


def _rects(use: Use, size: Size) -> list[Rect]:
    if use.needs_image_size and use.image_size != size:
        return []
    x, y, width, height = use.region or (0, 0, *size)
    axes = (x, width, size[0]), (y, height, size[1])
    repeats = any(length >= limit and max(-start, start + length - limit) > _SLIP for start, length, limit in axes)
    if repeats and use.purpose == "picture":
        return [(0, 0, *size)]
    columns, rows = (_spans(use, axis, *axes[axis]) for axis in (0, 1))
    if len(columns) * len(rows) > _MAX_FRAMES:
        return []
    return [(left, top, across, down) for top, down in rows for left, across in columns]


def _spans(use: Use, axis: int, start: float, length: float, limit: int) -> list[tuple[int, int]]:
    """Where each frame starts along one axis, and its length."""
    if use.tile:
        tile, first, end = use.tile[axis], max(0, round(start)) + use.margin[axis], min(round(start + length), limit)
        return [(at, tile) for at in range(first, end - tile + 1, tile + use.spacing[axis])] if tile else []
    parts = use.parts[axis]
    if parts > min(length, limit):
        return []
    # A region drawn by hand ends a fraction off a pixel's edge, and the engine shows the nearest pixels.
    edges = [min(max(round(start + length * part / parts), 0), limit) for part in range(parts + 1)]
    return [(near, far - near) for near, far in pairwise(edges) if far > near]


def _tiling(rects: list[Rect], share: float, size: Size) -> Tiling | None:
    """The grid on which that share of the rectangles lie."""
    ((cell, _),) = Counter(rect[2:] for rect in rects).most_common(1)
    if (size[0] // cell[0]) * (size[1] // cell[1]) > _MAX_FRAMES:
        return None
    corners = [rect[:2] for rect in rects if rect[2:] == cell]
    for spacing in range(_MAX_SPACING + 1):
        width, height = cell[0] + spacing, cell[1] + spacing
        neighbours = {place for x, y in corners for place in ((x + width, y), (x, y + height))}
        if spacing and neighbours.isdisjoint(corners):  # some spacing or other suits any two that lie far apart
            continue
        ((offset, count),) = Counter((x % width, y % height) for x, y in corners).most_common(1)
        if offset[0] == offset[1] <= _MAX_SPACING and count >= share * len(rects):
            return Tiling(cell, offset[0], spacing)
    return None
