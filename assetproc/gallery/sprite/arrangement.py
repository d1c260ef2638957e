"""Arranges a sprite's frames in one picture: how far they are enlarged, and where each goes."""

import math
from fractions import Fraction
from statistics import median_high
from typing import NamedTuple

from assetproc.sidecar.base import Ring
from assetproc.sidecar.sprites import Frame

PADDING = 10  # around each frame, for the lines and dots on its border
LABEL_HEIGHT = 10
_MARGIN = 6

# In pixels of the picture, less the padding.
_SMALL_PICTURE = 448
_SMALL_FRAME = 128
_LARGEST_PICTURE = 2048
_LARGEST_ZOOM = 32


class Window(NamedTuple):
    """The part of a frame's plane that is drawn, in the art's pixels from the frame's top-left."""

    left: int
    top: int
    width: int
    height: int


class Thumbnail(NamedTuple):
    window: Window
    corner: tuple[int, int]  # in the picture
    size: tuple[int, int]  # with its padding


class Arrangement(NamedTuple):
    scale: Fraction  # a whole number or one over it, so that the art's pixels all come out the same size
    size: tuple[int, int]
    thumbnails: list[Thumbnail]


def arrange(frames: list[Frame], columns: int | None) -> Arrangement:
    """In rows, in their order. `columns` is the grid's own count, which is kept unless it makes a long strip."""
    windows = [_window(frame) for frame in frames]
    if len({frame.size for frame in frames}) == 1 and len({frame.origin for frame in frames}) == 1:
        windows = [_around(windows)] * len(frames)  # so that the columns line up
    rows = _rows(windows, columns)
    scale = _scale(rows)

    thumbnails = []
    right, y = 0, _MARGIN
    for row in rows:
        x = _MARGIN
        for window in row:
            width, height = (math.ceil(side * scale) + 2 * PADDING for side in window[2:])
            thumbnails.append(Thumbnail(window, (x, y), (width, height)))
            x += width
        right = max(right, x)
        y += max(thumbnail.size[1] for thumbnail in thumbnails[-len(row) :]) + (LABEL_HEIGHT if len(frames) > 1 else 0)
    return Arrangement(scale, (right + _MARGIN, y + _MARGIN), thumbnails)


def polygons_of(frame: Frame) -> list[Ring]:
    """Those of all its shapes."""
    return [polygon for shape in (frame, *frame.shapes.values()) for polygon in shape.polygons]


def _window(frame: Frame) -> Window:
    """The frame, and whatever stands outside it: the origin, or a shape that was grown or given."""
    points = [(0.0, 0.0), *(point for polygon in polygons_of(frame) for point in polygon)]
    for shape in (frame, *frame.shapes.values()):
        if shape.circle and shape.primitive == "circle":
            (x, y), radius = shape.circle.center, shape.circle.radius
            points += [(x - radius, y - radius), (x + radius, y + radius)]
    xs = [0, frame.size[0], *(round(x + frame.origin[0]) for x, _ in points)]
    ys = [0, frame.size[1], *(round(y + frame.origin[1]) for _, y in points)]
    return Window(min(xs), min(ys), max(1, max(xs) - min(xs)), max(1, max(ys) - min(ys)))


def _around(windows: list[Window]) -> Window:
    left, top = min(window.left for window in windows), min(window.top for window in windows)
    right = max(window.left + window.width for window in windows)
    bottom = max(window.top + window.height for window in windows)
    return Window(left, top, right - left, bottom - top)


def _rows(windows: list[Window], columns: int | None) -> list[list[Window]]:
    usual = median_high(window.width for window in windows)
    # A sliver takes more room than its area says, since it is padded.
    area = sum(max(window.width, window.height / 8) * max(window.height, window.width / 8) for window in windows)
    ideal = math.sqrt(area * 4 / 3) / usual
    if not (columns and ideal / 1.6 <= columns <= ideal * 1.6):
        columns = max(1, round(ideal))
    limit = max(columns * usual, *(window.width for window in windows))
    rows: list[list[Window]] = [[]]
    used = 0
    for window in windows:
        if used + window.width > limit:
            rows.append([])
            used = 0
        rows[-1].append(window)
        used += window.width
    return rows


def _scale(rows: list[list[Window]]) -> Fraction:
    width = max(sum(window.width for window in row) for row in rows)
    longest = max(width, sum(max(window.height for window in row) for row in rows))
    if longest > _LARGEST_PICTURE:
        return Fraction(1, math.ceil(longest / _LARGEST_PICTURE))
    usual = median_high(max(window[2:]) for row in rows for window in row)
    wanted = max(1, round(_SMALL_PICTURE / longest), math.ceil(_SMALL_FRAME / usual))
    return Fraction(min(wanted, _LARGEST_PICTURE // longest, _LARGEST_ZOOM))
