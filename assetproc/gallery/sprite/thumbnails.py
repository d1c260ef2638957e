"""Draws one frame: its art on a chequerboard, and its shapes over that. Colours are entries of the palette."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import cycle

import numpy as np
import shapely
from PIL import Image, ImageDraw

from assetproc.gallery.sprite.arrangement import PADDING, Thumbnail
from assetproc.gallery.sprite.palette import BACKGROUND, BORDER, INK, MARKER, PIECES, SLICE, SQUARES, TINTS, WHITE
from assetproc.gallery.sprite.sheet import Packed
from assetproc.geometry.planar.rings import ring_of
from assetproc.sidecar.base import Point2, Ring
from assetproc.sidecar.sprites import Frame, Shape

_SQUARE = 12  # about this many pixels of the picture


def draw_thumbnail(
    frame: Frame, art: Image.Image, packed: Packed, thumbnail: Thumbnail, scale: Fraction, colors: dict[str, int]
) -> Image.Image:
    """`art` is the whole sheet, and `colors` has one for each named shape."""
    image, zoom = Image.new("L", thumbnail.size, BACKGROUND), scale.numerator

    def place(*point: int) -> tuple[int, int]:
        x, y = (PADDING + (a - b) * zoom // scale.denominator for a, b in zip(point, thumbnail.window, strict=False))
        return x, y

    (left, top), (right, bottom) = place(0, 0), place(*frame.size)
    image.paste(_chequerboard(right - left, bottom - top, zoom * max(1, round(_SQUARE / zoom))), (left, top))
    pen, rings = _Pen(image, frame, thumbnail, float(scale)), rings_of(frame)
    for ring, tint in zip(rings, cycle(TINTS)):
        pen.fill(ring, tint)  # under the art, so that it shows just where a piece is loose
    x, y, width, height = packed.rect
    if width and height:
        enlarged = art.resize((width * zoom, height * zoom), Image.Resampling.NEAREST, (x, y, x + width, y + height))
        # As a mask of one bit, every entry but the background is opaque.
        mask = Image.frombytes("1", enlarged.size, enlarged.tobytes(), "raw", "1;8")
        image.paste(enlarged, place(*packed.offset), mask)

    _draw_own(pen, frame, rings)
    _draw_named(pen, frame, colors)
    markers = [(x - frame.origin[0], y - frame.origin[1]) for x, y in packed.markers]
    pen.dots(markers, WHITE, 5.6)
    pen.dots(markers, MARKER, 4.2)
    pen.cross((0, 0), INK, 7.5, 3.6)
    pen.cross((0, 0), WHITE, 6.5, 1.6)
    return image


@lru_cache(maxsize=16)
def _chequerboard(width: int, height: int, square: int) -> Image.Image:
    rows, columns = ((np.arange(length) // square % 2).astype(np.uint8) for length in (height, width))
    return Image.fromarray((rows[:, None] ^ columns) + np.uint8(SQUARES[0]))


class _Pen:
    """Takes points as the record has them, from the frame's origin."""

    def __init__(self, image: Image.Image, frame: Frame, thumbnail: Thumbnail, scale: float) -> None:
        self._draw = ImageDraw.Draw(image)
        self._scale = scale
        self._x = PADDING + (frame.origin[0] - thumbnail.window.left) * scale
        self._y = PADDING + (frame.origin[1] - thumbnail.window.top) * scale
        # Lines are finer on a small frame, and bolder on a large one, which is seen reduced.
        side = math.sqrt(math.prod(thumbnail.size))
        self._weight = max(0.5, min(side / 280, 1.3), side / 820)

    def fill(self, ring: Iterable[Point2], color: int) -> None:
        self._draw.polygon(self._placed(ring), color)

    def ring(self, ring: Iterable[Point2], color: int, width: float) -> None:
        points = self._placed(ring)
        self._draw.line([*points, points[0]], color, max(1, round(width * self._weight)))

    def box(self, low: Point2, high: Point2, color: int, width: float) -> None:
        self.ring([low, (high[0], low[1]), high, (low[0], high[1])], color, width)

    def dots(self, points: Iterable[Point2], color: int, radius: float) -> None:
        reach = round(radius * self._weight)
        for x, y in self._placed(points):
            self._draw.ellipse((x - reach, y - reach, x + reach, y + reach), color)

    def cross(self, point: Point2, color: int, reach: float, width: float) -> None:
        ((x, y),) = self._placed([point])
        long, short = round(reach * self._weight), max(1, round(width * self._weight / 2))
        for dx, dy in ((long, short), (short, long)):
            self._draw.rectangle((x - dx + 1, y - dy + 1, x + dx, y + dy), color)

    def _placed(self, points: Iterable[Point2]) -> list[Point2]:
        # Pillow names a pixel by its top-left corner and draws through its centre.
        return [(round(self._x + x * self._scale) - 1, round(self._y + y * self._scale) - 1) for x, y in points]


def _draw_own(pen: _Pen, frame: Frame, rings: list[Ring]) -> None:
    x, y = frame.origin
    pen.box((-x, -y), (frame.size[0] - x, frame.size[1] - y), BORDER, 0.8)
    for box in (frame.slices or {}).values():
        pen.box(box.min, box.max, SLICE, 1.5)
    for ring in rings:  # a dark edge keeps a line visible on art of its own colour
        pen.ring(ring, INK, 4)
    for ring, color in zip(rings, cycle(PIECES)):
        pen.ring(ring, color, 2.4)
    for outline in frame.outlines or ():  # it mostly runs along the pieces' edges, so it goes over them
        for ring in (outline.outer, *outline.holes):
            pen.ring(ring, WHITE, 1)
    for ring, color in zip([] if frame.primitive else rings, cycle(PIECES)):
        pen.dots(ring, color, 3.1)


def _draw_named(pen: _Pen, frame: Frame, colors: dict[str, int]) -> None:
    """The first are the boldest, so that where two share an edge both show."""
    named = {name: rings_of(shape) for name, shape in frame.shapes.items()}
    for rings in named.values():
        for ring in rings:
            pen.ring(ring, INK, 5)
    for place, (name, color) in enumerate(colors.items()):
        for ring in named.get(name, ()):
            pen.ring(ring, color, max(2, 4 - place))
    for shape in (frame, *frame.shapes.values()):
        if shape.box and shape.physics and shape.physics.one_way:
            pen.ring([shape.box.min, (shape.box.max[0], shape.box.min[1])], WHITE, 5)


def rings_of(shape: Shape) -> list[Ring]:
    """Its polygons, or the edge of the circle or capsule that they stand in for."""
    if shape.capsule:
        ends, radius = [shape.capsule.a, shape.capsule.b], shape.capsule.radius
    elif shape.circle and shape.primitive:
        ends, radius = [shape.circle.center] * 2, shape.circle.radius
    else:
        return shape.polygons
    return [ring_of(shapely.LineString(ends).buffer(radius))]
