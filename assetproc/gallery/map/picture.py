"""Draws the picture on a map's card: one level, with the outlines of its shapes."""

import io
import math
from collections.abc import Iterable

from PIL import Image, ImageDraw

from assetproc.gallery.colors import BACKGROUND
from assetproc.gallery.map.art import DrawnLevel
from assetproc.gallery.map.viewer import ShapeColors, bounds_of, lines_of
from assetproc.sidecar.base import Point2

_SIDE = 600
_MARGIN = 10
_TINT_ALPHA = 50
_ART_OPACITY = 0.7  # The art is dimmed, so that thin lines stand out on it.


def draw_picture(level: DrawnLevel, colors: ShapeColors) -> Image.Image:
    left, top, width, height = bounds_of(level)
    scale = _SIDE / max(width, height)

    def placed(points: Iterable[Point2]) -> list[tuple[int, int]]:
        return [(_MARGIN + round((x - left) * scale), _MARGIN + round((y - top) * scale)) for x, y in points]

    size = math.ceil(width * scale) + 2 * _MARGIN, math.ceil(height * scale) + 2 * _MARGIN
    picture = background = Image.new("RGB", size, BACKGROUND)
    for layer in level.layers:
        if layer.png:
            x, y, *sides = layer.rect
            shown_size = [max(1, round(side * scale)) for side in sides]
            art = Image.open(io.BytesIO(layer.png)).resize(shown_size, Image.Resampling.BOX)
            over = picture.copy()
            over.paste(art, placed([(x, y)])[0], art)
            picture = Image.blend(picture, over, layer.opacity)
    picture = Image.blend(background, picture, _ART_OPACITY)

    pen = ImageDraw.Draw(picture, "RGBA")
    for layer in level.layers:
        for shape in layer.shapes:
            color = colors.of(layer.name, shape.name)
            for polygon in () if layer.png else shape.polygons:  # With no art, a tint shows which side is solid.
                pen.polygon(placed(polygon), (*color, _TINT_ALPHA))
            for line in lines_of(shape):
                pen.line(placed(line), color, 2 if scale > 0.2 else 1)
    return picture
