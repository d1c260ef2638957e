"""Finds the shape that a level designer would draw for a tile: a rectangle or a ramp.

The hull of a pixel-art ramp has a wall of one pixel at its foot, which stops a sliding box dead, and the hull of a
grassy block is a hump. So the art is matched against the few shapes from which tile sets are built. A ramp's ends lie
on simple fractions of the cell, and a rectangle's sides are carried out to the cell's edges, so that neighbours meet.
"""

from functools import lru_cache

import numpy as np

from assetproc.geometry.arrays import Floats, Mask
from assetproc.geometry.planar.masks import hull_of_rows, solid_rows
from assetproc.geometry.planar.rings import Bounds, Ring, area, convex_hull

_REACH = 1 / 5  # A side that is within this share of the cell from an edge is carried out to it.
_MIN_BLOCK_FILL = 0.9  # A block's hull fills this share of its box. A disc's fills up to 0.85, and a step's 0.875.
_MIN_LEDGE_FILL = 0.6  # Less will do for a ledge, whatever hangs below it, and for a rim.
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


def tile_shape(solid: Mask, snap: int = 0) -> Ring | None:
    """Return the shape for a whole cell's (height, width) mask, or None if the art is no rectangle and no ramp.

    `snap` carries a rectangle's sides out to the edges from that many pixels away, if that is farther than usual.
    """
    height, width = solid.shape
    if solid.all():
        return Bounds(0, 0, width, height).ring()
    fringe = fringe_of((width, height))
    return _ramp(solid, fringe) or _rectangle(solid, fringe, snap)


def _rectangle(solid: Mask, fringe: float, snap: int) -> Ring | None:
    height, width = solid.shape
    rows, columns = np.count_nonzero(solid, axis=1), np.count_nonzero(solid, axis=0)
    top, bottom, lost = _without_fringe(rows, fringe)
    # A pixel in a corner is outside along both axes at once.
    left, right, _ = _without_fringe(columns, (fringe**2 - lost**2) ** 0.5)
    if all(outside.any() for outside in (rows[:top], rows[bottom:], columns[:left], columns[right:])):
        return None  # Art that tapers on all four sides is round, however square it looks once it is trimmed.
    kept = solid[top:bottom, left:right]
    if not kept.any() or not _is_rectangular(kept, (width, height)):
        return None
    reach_x, reach_y = (max(snap, _REACH * side) for side in (width, height))
    return Bounds(
        0 if left <= reach_x else left,
        0 if top <= reach_y else top,
        width if width - right <= reach_x else right,
        height if height - bottom <= reach_y else bottom,
    ).ring()


def _is_rectangular(art: Mask, cell: tuple[int, int]) -> bool:
    """Tell whether art that has been cropped to its box is a block, a ledge or the rim of a whole cell."""
    # The hull is measured, because holes and dents do not make a grate or a rough wall less of a rectangle.
    fill = area(hull_of_rows(solid_rows(art))) / art.size
    if fill >= _MIN_BLOCK_FILL:
        return True
    spans_width, spans_height = (
        length >= (1 - _REACH) * side for length, side in zip(art.shape[::-1], cell, strict=True)
    )
    if fill < _MIN_LEDGE_FILL or not spans_width:
        return False
    if spans_height:  # The hull of a rim, such as a cliff's edge seen from above, would be a slope over empty space.
        return bool(art.mean() <= _MAX_RIM_FILL * fill)
    return bool(art[: int(fringe_of(cell)) + 1].any(axis=0).mean() >= _MIN_FLAT_TOP)


def _without_fringe(counts: np.ndarray, fringe: float) -> tuple[int, int, float]:
    """Return where the art starts and ends along one axis, leaving out sparse lines such as tufts at either end.

    `counts` has the solid pixels of each line. The last value is how far a pixel's centre then lies outside.
    """
    (used,), (dense,) = counts.nonzero(), (2 * counts >= counts.max()).nonzero()
    first, last, limit = int(used[0]), int(used[-1]), int(fringe + 0.5)
    start, end = min(int(dense[0]), first + limit), max(int(dense[-1]), last - limit)
    return start, end + 1, max(0, start - first - 0.5, last - end - 0.5)


def _ramp(solid: Mask, fringe: float) -> Ring | None:
    """Try a ramp that stands on each of the cell's four edges, and return the best that fits."""
    height, width = solid.shape
    fits = []
    for is_on_side in (False, True):
        for is_flipped in (False, True):
            view = solid.T if is_on_side else solid
            if fit := _ramp_on_floor(view[::-1] if is_flipped else view, fringe):
                error, points = fit
                points = [(x, len(view) - y) for x, y in points] if is_flipped else points
                fits.append((error, [(y, x) for x, y in points] if is_on_side else points))
    return convex_hull(min(fits)[1]) if fits and min(width, height) > 2 else None


def _ramp_on_floor(solid: Mask, fringe: float) -> tuple[float, Ring] | None:
    """Match the art's top surface with each ramp. Return the best one's error and corners, unless it fits badly."""
    height, width = solid.shape
    base = solid[height - 1 - int(_REACH * height) :]
    if 3 * np.count_nonzero(base.any(axis=0)) < width:  # Nothing stands on this edge, which settles most tries.
        return None
    surface = np.where(solid.any(axis=0), height - solid.argmax(axis=0), 0)  # (width,)
    flat_error = float(np.abs(surface - np.median(surface)).mean())
    if surface.max() - surface.mean() < _MIN_SLOPED_AREA * height:
        return None

    # The art may lie a little below its ramp or above it, as turf does, so the slope is compared apart from that.
    ends, lines = _ramp_lines(width, height)  # (ramps, 2) and (ramps, width)
    is_sloped = (lines > 0) & (lines < height) & (surface > 0) & (surface < height)
    offsets = ((surface - lines) * is_sloped).sum(axis=1) / np.maximum(is_sloped.sum(axis=1), 1)
    errors = np.abs(np.clip(lines + offsets[:, None], 0, height) - surface).mean(axis=1)
    best = int((errors + np.abs(offsets) / 4).argmin())
    if errors[best] > _MAX_RAMP_ERROR * flat_error or offsets[best] < -_REACH * height:
        return None
    if (surface - solid[::-1].argmax(axis=0)).sum() < _MIN_RAMP_FILL * surface.sum():
        return None
    if not _is_within(surface, lines[best], ends[best], fringe):
        return None
    left, right = ends[best].tolist()
    return float(errors[best] + abs(offsets[best]) / 4) / height, _ramp_corners(left, right, width, height)


@lru_cache(maxsize=8)
def _ramp_lines(width: int, height: int) -> tuple[Floats, Floats]:
    """Return each ramp's heights at the cell's two edges, on half pixels, and its height at each column's centre."""
    ends = np.round(_RAMPS * height * 2) / 2
    return ends, ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * (np.arange(width) + 0.5) / width


def _is_within(surface: np.ndarray, line: Floats, ends: Floats, fringe: float) -> bool:
    """Tell whether the centre of every column's top pixel is near enough to the ramp."""
    above = (surface - 0.5 - np.maximum(line, 0))[surface > 0]
    # Beside the ramp's foot, the nearest point of the ramp is the foot itself.
    past_foot = (np.maximum(-line, 0) * len(line) / abs(ends[1] - ends[0]))[surface > 0]
    return bool(np.hypot(np.maximum(above, 0), past_foot).max() <= fringe)


def _ramp_corners(left: float, right: float, width: int, height: int) -> Ring:
    def x_at(level: float) -> float:
        return min(max(round(2 * width * (level - left) / (right - left)) / 2, 0), width)

    low, high = max(0, min(left, right)), min(height, max(left, right))
    tall_side = width if right > left else 0
    foot, crest = x_at(low), x_at(high)
    return [
        (foot, height),
        (foot, height - low),
        (crest, height - high),
        (tall_side, height - high),
        (tall_side, height),
    ]
