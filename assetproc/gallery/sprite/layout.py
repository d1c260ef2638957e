"""Lays a sprite's frames out in rows, for both the card's picture and the viewer. Lengths are in the art's pixels."""

import math
from statistics import median_high
from typing import NamedTuple

import shapely

from assetproc.formats.atlases.cells import Rect, Size
from assetproc.geometry.planar.rings import ring_of
from assetproc.sidecar.base import Ring
from assetproc.sidecar.sprites import Frame, Shape

_GAP_SHARE = 0.2  # The gap between frames is this share of a typical frame's longer side.
_ASPECT = 4 / 3


class Layout(NamedTuple):
    corners: list[tuple[int, int]]  # The position of each frame's top-left corner.
    bounds: list[Rect]  # The area that each frame and its shapes cover, measured from the frame's corner.
    gap: int
    size: Size


def lay_out(frames: list[Frame], columns: int | None) -> Layout:
    """Lay the frames out in order. `columns` is the count in the image's own grid, if it has one."""
    bounds = list(map(_bounds, frames))
    gap = math.ceil(_GAP_SHARE * median_high(max(each[2:]) for each in bounds))
    cells = [_union(bounds)] * len(frames) if columns else bounds  # Equal cells keep a grid's columns in line.
    row_width = math.sqrt(_ASPECT * sum((width + gap) * (height + gap) for *_, width, height in cells))
    if columns and row_width / 2 < columns * (cells[0][2] + gap) < row_width * 2:  # A long strip is wrapped instead.
        row_width = columns * (cells[0][2] + gap)
    corners, size = in_rows([cell[2:] for cell in cells], row_width, gap)
    return Layout([(x - cell[0], y - cell[1]) for (x, y), cell in zip(corners, cells, strict=True)], bounds, gap, size)


def in_rows(sizes: list[Size], row_width: float, gap: int) -> tuple[list[tuple[int, int]], Size]:
    """Place rectangles from left to right, in rows. Return their top-left corners, and the size of the whole."""
    corners, x, y, right, bottom = [], 0, 0, 1, 1
    for width, height in sizes:
        if x and x + width / 2 > row_width:
            x, y = 0, bottom + gap
        corners.append((x, y))
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + gap
    return corners, (right, bottom)


def rings_of(shape: Shape) -> list[Ring]:
    """Return the rings to draw for a shape: its polygons, or the round edge of a circle or a capsule."""
    if shape.capsule:
        return [ring_of(shapely.LineString([shape.capsule.a, shape.capsule.b]).buffer(shape.capsule.radius))]
    if shape.circle and shape.primitive:
        return [ring_of(shapely.Point(shape.circle.center).buffer(shape.circle.radius))]
    return shape.polygons


def _bounds(frame: Frame) -> Rect:
    """Return the area of the frame, enlarged to hold an origin or a shape that lies outside it."""
    points = [(0.0, 0.0), *(p for shape in (frame, *frame.shapes.values()) for ring in rings_of(shape) for p in ring)]
    xs = [0, max(1, frame.size[0]), *(round(x + frame.origin[0]) for x, _ in points)]
    ys = [0, max(1, frame.size[1]), *(round(y + frame.origin[1]) for _, y in points)]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _union(rects: list[Rect]) -> Rect:
    left, top = min(rect[0] for rect in rects), min(rect[1] for rect in rects)
    return left, top, max(x + w for x, _, w, _ in rects) - left, max(y + h for _, y, _, h in rects) - top
