"""Finds the shape that a level designer would draw for a tile: a rectangle or a ramp.

The hull of a pixel-art ramp has a wall of one pixel at its foot, which stops a sliding box dead, and the hull of a
grassy block is a hump. So the art is matched against the few shapes from which tile sets are built. A ramp's ends lie
on simple fractions of the cell, and a rectangle's sides are carried out to the cell's edges, so that neighbours meet.

The functions here take all the tiles of one size at once, as a (tiles, height, width) mask.
"""

from functools import lru_cache, partial

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.planar.hulls import hulls_of_rows
from assetproc.geometry.planar.masks import solid_rows
from assetproc.geometry.planar.rings import Bounds, Point, Ring, area, convex_hull

_REACH = 1 / 5  # A side that is within this share of the cell from an edge is extended to it.
_MIN_BLOCK_FILL = 0.9  # A block's hull fills this share of its box. A disc's fills up to 0.85, and a step's 0.875.
_MIN_LEDGE_FILL = 0.6  # The hull of a rim, or of a ledge with art hanging below it, need only fill this share.
_MIN_FLAT_TOP = 0.9  # This share of a ledge's width is flat.
_MAX_RIM_FILL = 0.6  # A rim fills no more than this share of its own hull.
_MIN_RAMP_FILL = 0.8  # A thin slanted beam is no ramp.
_MIN_SLOPED_AREA = 0.07  # A smaller missing corner is a rounded corner, and not a ramp.
_MAX_RAMP_ERROR = 0.4  # A ramp must miss the art's surface by less than this share of what a flat top would miss.

# Each ramp rises from the first height at the cell's left edge to the second at its right, in cell heights. A height
# below 0 or above 1 means that the slope starts or ends in the middle of the cell.
_RISING = [(step / steps, (step + 1) / steps) for steps in (1, 2, 3, 4) for step in range(steps)]
_RISING += [(-0.5, 0.5), (0.5, 1.5)]
_RAMPS = np.array(_RISING + [(right, left) for left, right in _RISING])


def fringe_of(size: tuple[int, int]) -> float:
    """Return how far the centre of a solid pixel may lie outside a tile's shape."""
    return max(1, min(size) / 8)


def tile_shapes(solid: Mask, snap: int = 0) -> list[Ring | None]:
    """Return each tile's shape, or None where its art is neither a rectangle nor a ramp. No tile may be empty.

    `snap` carries a rectangle's sides out to the edges from that many pixels away, if that is farther than usual.
    """
    _, height, width = solid.shape
    shapes = [Bounds(0, 0, width, height).ring() if is_full else None for is_full in np.all(solid, axis=(1, 2))]
    for find_shapes in (_ramps, partial(_rectangles, snap=snap)):
        if remaining := [index for index, shape in enumerate(shapes) if shape is None]:
            for index, shape in zip(remaining, find_shapes(solid[remaining]), strict=True):
                shapes[index] = shape
    return shapes


def _rectangles(solid: Mask, snap: int) -> list[Ring | None]:
    _, height, width = solid.shape
    fringe = fringe_of((width, height))
    top, bottom, above, below = _without_fringe(solid.sum(axis=2, dtype=np.int32), fringe)
    # A pixel in a corner is outside along both axes at once, so the rows that are left out use up some of the fringe.
    lost = np.maximum(np.maximum(above, below) - 0.5, 0)
    left, right, before, after = _without_fringe(solid.sum(axis=1, dtype=np.int32), np.sqrt(fringe**2 - lost**2))
    # However square it looks once it is trimmed, art that tapers on all four sides is round, and art with two long
    # tips is a hexagon.
    tips = np.array([np.minimum(above, below), np.minimum(before, after)])
    (tiles,) = ((tips.min(axis=0) == 0) & (tips.max(axis=0) <= max(1, fringe / 2))).nonzero()

    boxes = np.transpose([tiles, left[tiles], top[tiles], right[tiles], bottom[tiles]]).tolist()
    arts = [solid[tile, y0:y1, x0:x1] for tile, x0, y0, x1, y1 in boxes]
    reach_x, reach_y = (max(snap, _REACH * side) for side in (width, height))
    shapes: list[Ring | None] = [None] * len(solid)
    for (tile, x0, y0, x1, y1), is_rectangular in zip(boxes, _are_rectangular(arts, (width, height)), strict=True):
        if is_rectangular:
            shapes[tile] = Bounds(
                0 if x0 <= reach_x else x0,
                0 if y0 <= reach_y else y0,
                width if width - x1 <= reach_x else x1,
                height if height - y1 <= reach_y else y1,
            ).ring()
    return shapes


def _without_fringe(counts: Indices, fringe: Floats | float) -> tuple[Indices, Indices, Indices, Indices]:
    """Find where the art starts and ends along one axis, leaving out sparse lines such as tufts at either end.

    `counts` is the (tiles, lines) number of solid pixels. Also return how many lines are left out at each end.
    """
    is_used, is_dense = counts > 0, 2 * counts >= counts.max(axis=1, keepdims=True)
    limit = np.floor(fringe + 0.5).astype(int)
    first, last = is_used.argmax(axis=1), is_used[:, ::-1].argmax(axis=1)  # Each is counted from its own end.
    before = np.minimum(is_dense.argmax(axis=1) - first, limit)
    after = np.minimum(is_dense[:, ::-1].argmax(axis=1) - last, limit)
    return first + before, counts.shape[1] - last - after, before, after


def _are_rectangular(arts: list[Mask], cell: tuple[int, int]) -> list[bool]:
    """Return which of the (height, width) masks, each cropped to its box, are a block, a ledge or a cell's rim."""
    fills = [int(np.count_nonzero(art)) / art.size for art in arts]
    verdicts = [fill >= _MIN_BLOCK_FILL for fill in fills]
    # The others are judged by their hulls, because holes and dents do not make a grate or a rough wall less square.
    doubtful = [index for index, fill in enumerate(fills) if 0 < fill < _MIN_BLOCK_FILL]
    for index, hull in zip(doubtful, hulls_of_rows([solid_rows(arts[index]) for index in doubtful]), strict=True):
        hull_fill = area(hull) / arts[index].size
        verdicts[index] = hull_fill >= _MIN_BLOCK_FILL or _is_ledge_or_rim(arts[index], hull_fill, cell)
    return verdicts


def _is_ledge_or_rim(art: Mask, hull_fill: float, cell: tuple[int, int]) -> bool:
    spans_width, spans_height = (
        length >= (1 - _REACH) * side for length, side in zip(art.shape[::-1], cell, strict=True)
    )
    if hull_fill < _MIN_LEDGE_FILL or not spans_width:
        return False
    if spans_height:  # The hull of a rim, such as a cliff's edge seen from above, would be a slope over empty space.
        return bool(art.mean() <= _MAX_RIM_FILL * hull_fill)
    flat_columns = np.count_nonzero(art[: int(fringe_of(cell)) + 1].any(axis=0))
    return bool(flat_columns / art.shape[1] >= _MIN_FLAT_TOP)


def _ramps(solid: Mask) -> list[Ring | None]:
    """Try ramps that stand on each of the cell's four edges, and return the best fit for each tile that has one."""
    fits: list[list[tuple[float, tuple[Point, ...]]]] = [[] for _ in solid]
    for is_on_side in (False, True) if min(solid.shape[1:]) > 2 else ():
        for is_flipped in (False, True):
            view = solid.transpose(0, 2, 1) if is_on_side else solid
            for tile, error, ramp in _ramps_on_floor(view[:, ::-1] if is_flipped else view):
                fits[tile].append((error, _ramp_corners(ramp, view.shape[2], view.shape[1], is_on_side, is_flipped)))
    return [list(_ramp_ring(min(of_tile)[1])) if of_tile else None for of_tile in fits]


def _ramps_on_floor(solid: Mask) -> list[tuple[int, float, int]]:
    """Match each tile's top surface with the ramps. Return the tile, the error and the ramp of each good match."""
    _, height, width = solid.shape
    base = solid[:, height - 1 - int(_REACH * height) :]
    (tiles,) = (3 * base.any(axis=1).sum(axis=1) >= width).nonzero()  # These tiles have art that stands on the floor.
    solid = solid[tiles]
    surface = np.where(solid.any(axis=1), height - solid.argmax(axis=1), 0)  # (tiles, width)
    is_sloped = surface.max(axis=1) - surface.mean(axis=1) >= _MIN_SLOPED_AREA * height
    tiles, solid, surface = tiles[is_sloped], solid[is_sloped], surface[is_sloped]
    if not len(tiles):
        return []

    # The art may lie a little below its ramp or above it, as turf does, so the slope is compared apart from that.
    ends, lines = _ramp_lines(width, height)  # (ramps, 2) and (ramps, width)
    tops = surface[:, None].astype(float)
    is_on_slope = ((lines > 0) & (lines < height)) & ((tops > 0) & (tops < height))  # (tiles, ramps, width)
    offsets = ((tops - lines) * is_on_slope).sum(axis=2) / np.maximum(is_on_slope.sum(axis=2), 1)
    errors = np.abs(np.clip(lines + offsets[:, :, None], 0, height) - tops).mean(axis=2)
    scores = errors + np.abs(offsets) / 4
    ramps = scores.argmin(axis=1)
    best = np.arange(len(tiles)), ramps

    # A flat top is nearest to the surface at its median height.
    flat_errors = np.abs(surface - np.sort(surface, axis=1)[:, width // 2, None]).mean(axis=1)
    is_good = (errors[best] <= _MAX_RAMP_ERROR * flat_errors) & (offsets[best] >= -_REACH * height)
    is_good &= (surface - solid[:, ::-1].argmax(axis=1)).sum(axis=1) >= _MIN_RAMP_FILL * surface.sum(axis=1)
    is_good &= _overhangs(surface, lines[ramps], ends[ramps]) <= fringe_of((width, height))
    return list(zip(*(each[is_good].tolist() for each in (tiles, scores[best] / height, ramps)), strict=True))


@lru_cache(maxsize=8)
def _ramp_lines(width: int, height: int) -> tuple[Floats, Floats]:
    """Return each ramp's heights at the cell's two edges, on half pixels, and its height at each column's centre."""
    ends = np.round(_RAMPS * height * 2) / 2
    return ends, ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * (np.arange(width) + 0.5) / width


def _overhangs(surface: Indices, lines: Floats, ends: Floats) -> Floats:
    """Return, for each tile, how far the centre of any column's top pixel lies outside the tile's ramp."""
    above = np.maximum(surface - 0.5 - np.maximum(lines, 0), 0)
    # Beside the ramp's foot, the nearest point of the ramp is the foot itself.
    past_foot = np.maximum(-lines, 0) * lines.shape[1] / np.abs(ends[:, 1:] - ends[:, :1])
    overhangs: Floats = (np.hypot(above, past_foot) * (surface > 0)).max(axis=1)
    return overhangs


@lru_cache(maxsize=256)
def _ramp_corners(ramp: int, width: int, height: int, is_on_side: bool, is_flipped: bool) -> tuple[Point, ...]:
    """Return the corners of a ramp that stands on the floor, after turning it back to the edge that it was found on."""
    left, right = _ramp_lines(width, height)[0][ramp].tolist()

    def x_at(level: float) -> float:
        return float(min(max(round(2 * width * (level - left) / (right - left)) / 2, 0), width))

    low, high = max(0, min(left, right)), min(height, max(left, right))
    tall_side = width if right > left else 0
    levels = [(x_at(low), 0), (x_at(low), low), (x_at(high), high), (tall_side, high), (tall_side, 0)]
    points = [(x, level if is_flipped else height - level) for x, level in levels]
    return tuple((y, x) if is_on_side else (x, y) for x, y in points)


_ramp_ring = lru_cache(maxsize=256)(convex_hull)
