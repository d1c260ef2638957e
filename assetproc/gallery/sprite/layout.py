"""Lays a sprite's frames out, for both the card's picture and the viewer. Lengths are in the art's pixels."""

import math
from itertools import pairwise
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


def lay_out(frames: list[Frame], is_tileset: bool) -> Layout:
    """Lay the frames out as they lie in the image if they form a grid there, and otherwise in rows, in their order."""
    bounds = list(map(_bounds, frames))
    gap = math.ceil(_GAP_SHARE * median_high(max(each[2:]) for each in bounds))
    if _keeps_its_grid(frames, is_tileset):
        (xs, width), (ys, height) = (_spread_out(frames, bounds, axis, gap) for axis in (0, 1))
        return Layout(list(zip(xs, ys, strict=True)), bounds, gap, (width, height))
    # Frames of one size get cells of one size, so that their columns line up.
    cells = [_union(bounds)] * len(frames) if len({frame.size for frame in frames}) == 1 else bounds
    row_width = math.sqrt(_ASPECT * sum((width + gap) * (height + gap) for *_, width, height in cells))
    corners, size = in_rows([cell[2:] for cell in cells], row_width, gap)
    return Layout([(x - cell[0], y - cell[1]) for (x, y), cell in zip(corners, cells, strict=True)], bounds, gap, size)


def _keeps_its_grid(frames: list[Frame], is_tileset: bool) -> bool:
    """Return whether the frames form a grid worth keeping. A single row or column is wrapped, unless it holds tiles."""
    places = [(frame.rect[1], frame.rect[0]) for frame in frames]
    if len(set(places)) < len(places):  # The frames of an animated image all have the same place.
        return False
    for axis in (0, 1):
        starts, side = sorted({frame.rect[axis] for frame in frames}), min(frame.size[axis] for frame in frames)
        if any(b - a < side for a, b in pairwise(starts)) or (len(starts) == 1 and not is_tileset):
            return False
    return is_tileset or (places == sorted(places) and len({frame.size for frame in frames}) == 1)


def _spread_out(frames: list[Frame], bounds: list[Rect], axis: int, gap: int) -> tuple[list[int], int]:
    """Move a grid's columns or rows apart. Return each frame's position on that axis, and the total length."""
    before = max(-each[axis] for each in bounds)
    after = max(each[axis] + each[axis + 2] - frame.size[axis] for frame, each in zip(frames, bounds, strict=True))
    starts = sorted({frame.rect[axis] for frame in frames})
    moved = {start: before + start - starts[0] + index * (before + gap + after) for index, start in enumerate(starts)}
    positions = [moved[frame.rect[axis]] for frame in frames]
    return positions, after + max(at + frame.size[axis] for at, frame in zip(positions, frames, strict=True))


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
