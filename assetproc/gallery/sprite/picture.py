"""Draws the picture on a sprite's card: the frames, with the outlines of their shapes. The viewer shows the details."""

import math
from collections.abc import Iterable
from itertools import chain, cycle

from PIL import Image, ImageDraw

from assetproc.gallery.colors import BACKGROUND, FAINT, INK, MARKER, NAMED, PIECES, WHITE, Color, tint
from assetproc.gallery.sprite.art import FrameArt, pasted
from assetproc.gallery.sprite.layout import Layout, rings_of
from assetproc.sidecar.base import Point2
from assetproc.sidecar.sprites import Frame

MARGIN = 10
_FRAME_SIDE, _SHEET_SIDE = 384, 500  # Small art is enlarged to about this size, for one frame and for several.
_MAX_SIDE = 800
_BACKDROP = (72, 78, 93)
# The picture has a palette, because that is several times quicker to compress than true colour.
_TINTS = {color: tint(_BACKDROP, color) for color in PIECES}
_LAST_ENTRIES = [BACKGROUND, _BACKDROP, INK, WHITE, MARKER, *PIECES, *NAMED, *_TINTS.values()]
_ART_ENTRIES = 256 - len(_LAST_ENTRIES)
_ENTRY = {color: entry for entry, color in enumerate(_LAST_ENTRIES, _ART_ENTRIES)}


def draw_picture(
    frames: list[Frame], arts: list[FrameArt], art_factor: int, layout: Layout, colors: dict[str, Color]
) -> Image.Image:
    """Draw the frames. `arts` are already reduced by `art_factor`, and `colors` has a colour for each shape's name."""
    # The art is reduced or enlarged by a whole factor, so that all its pixels come out the same size.
    reduction = math.ceil(max(layout.size) / art_factor / _MAX_SIDE)
    factor = art_factor * reduction
    size = math.ceil(layout.size[0] / factor), math.ceil(layout.size[1] / factor)
    zoom = max(1, round((_FRAME_SIDE if len(frames) == 1 else _SHEET_SIDE) / max(size)))
    corners = [
        ((x + art.offset[0]) // factor, (y + art.offset[1]) // factor)
        for (x, y), art in zip(layout.corners, arts, strict=True)
    ]
    art, mask = _with_palette(*pasted([art.reduced(reduction) for art in arts], corners, size), zoom)
    picture = Image.new("P", (art.width + 2 * MARGIN, art.height + 2 * MARGIN), _ENTRY[BACKGROUND])
    picture.putpalette(bytes(art.getpalette() or ()).ljust(3 * _ART_ENTRIES, b"\0") + bytes(chain(*_LAST_ENTRIES)))
    pen, scale = ImageDraw.Draw(picture), zoom / factor

    def placed(points: Iterable[Point2], left: float, top: float) -> list[Point2]:
        # Pillow draws through the centres of pixels, while these points lie on their corners.
        return [(MARGIN - 1 + round((left + x) * scale), MARGIN - 1 + round((top + y) * scale)) for x, y in points]

    lines = []
    for frame, (x, y) in zip(frames, layout.corners, strict=True):
        origin = x + frame.origin[0], y + frame.origin[1]
        pen.rectangle(placed([(0, 0), frame.size], x, y), _ENTRY[_BACKDROP])
        for ring, color in zip(rings_of(frame), cycle(PIECES)):
            lines.append((placed([*ring, ring[0]], *origin), color))
            pen.polygon(lines[-1][0], _ENTRY[_TINTS[color]])  # The art covers the tint, except where the fit is loose.
        for name, shape in frame.shapes.items():
            lines += [(placed([*ring, ring[0]], *origin), colors[name]) for ring in rings_of(shape)]
        for shape in (frame, *frame.shapes.values()):
            if shape.box and shape.physics and shape.physics.one_way:
                lines.append((placed([shape.box.min, (shape.box.max[0], shape.box.min[1])], *origin), WHITE))
    picture.paste(art, (MARGIN, MARGIN), mask)

    width = max(1, round(max(picture.size) / 130 / len(frames) ** 0.25))
    for points, _ in lines if width > 1 else ():  # A dark edge keeps a line visible on art of the same colour.
        pen.line(points, _ENTRY[INK], width + 2)
    for points, color in lines:
        pen.line(points, _ENTRY[color], width)
    for each, corner in zip(arts, layout.corners, strict=True):
        for point in placed(each.markers, *corner):
            pen.circle(point, 2 * width, _ENTRY[MARKER], _ENTRY[WHITE])
    return picture


def _with_palette(art: Image.Image, faint: Image.Image, zoom: int) -> tuple[Image.Image, Image.Image]:
    """Enlarge the art and give it a palette with room for the lines' colours. Also return the mask of its pixels."""
    art.paste((*FAINT, 170), mask=faint)
    flat, size = Image.new("RGB", art.size, _BACKDROP), (art.width * zoom, art.height * zoom)
    flat.paste(art, mask=art)
    indexed = flat.quantize(_ART_ENTRIES, Image.Quantize.FASTOCTREE)
    mask = art.getchannel("A").point([0] + [1] * 255, "1")
    return indexed.resize(size, Image.Resampling.NEAREST), mask.resize(size, Image.Resampling.NEAREST)
