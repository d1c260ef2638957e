"""The art of each frame of a sprite, as it was measured."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import Image

from assetproc.formats.atlases.cells import Cell, Rect
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.pixels import crop
from assetproc.kinds.sprite.art import Art, upright
from assetproc.kinds.sprite.fitting.markers import uses_markers
from assetproc.kinds.sprite.fitting.overlay import Overlay, combined_cell, shift_between
from assetproc.kinds.sprite.fitting.regions import Region, origin_of
from assetproc.kinds.sprite.frames import Cutout, Frames
from assetproc.kinds.sprite.solidity import ALPHA_ONE, RGB_BITS, Words, color_word, masks_of, words_of
from assetproc.settings.sprite import SpriteSettings

_BAND_PIXELS = 1 << 20


def cutouts(image: Frames, settings: SpriteSettings) -> Iterator[Cutout]:
    """One for each frame of the record. It has markers only if the frame's shape heeds them."""
    for cutout in [_combined(image, settings)] if settings.combine else image.cutouts():
        yield cutout if uses_markers(settings) else cutout._replace(masks=cutout.masks._replace(marked=None))


def reduced_art(cutout: Cutout, factor: int) -> Image.Image:
    """The frame's pixels upright, with the colour key made clear. A band at a time, since the picture may be huge."""
    x, y, width, height = cutout.cell.rect
    art = Image.new("RGBA", (math.ceil(width / factor), math.ceil(height / factor)))
    rows = factor * max(1, _BAND_PIXELS // (max(1, width) * factor))
    for top in range(0, height if width else 0, rows):
        words = _unkeyed(cutout.art, (x, y + top, width, min(rows, height - top)))
        art.paste(_image_of(words).reduce(factor), (0, top // factor))
    return _image_of(upright(words_of(art), cutout.cell))


def _combined(image: Frames, settings: SpriteSettings) -> Cutout:
    """Every frame in one picture, origin on origin. Of the pixels that meet, the first of the most opaque stays."""
    whole = combined_cell(image.layout.cells[0], "", settings)
    origin = origin_of(whole, settings)
    overlay = Overlay(whole.size, origin)
    has_markers = False
    for cell, _, masks in image.cutouts():
        overlay.add(Region(cell.size, origin_of(cell, settings), masks.solid, cell.offset))
        has_markers |= masks.marked is not None
    union = overlay.region()

    canvas = np.zeros([max(1, side) for side in union.solid.shape], np.uint32)
    for cell, art, _ in image.cutouts():
        words = upright(_unkeyed(art, cell.rect), cell)
        shift = np.floor(shift_between(origin_of(cell, settings), origin)).astype(int)
        x, y = shift + cell.offset - union.offset
        under = canvas[y : y + words.shape[0], x : x + words.shape[1]]
        np.copyto(under, words, where=words // ALPHA_ONE > under // ALPHA_ONE)
    picture = _image_of(canvas)
    marker = color_word(settings.marker_color) if has_markers else None
    masks = masks_of(picture, settings.alpha_threshold, None, marker)._replace(solid=union.solid)
    return Cutout(Cell("", (0, 0, *picture.size), whole.size, union.offset), Art(Picture(picture), None, masks), masks)


def _unkeyed(art: Art, rect: Rect) -> Words:
    x, y, width, height = rect
    words = words_of(crop(art.picture.image, (x, y, x + width, y + height)))
    return words if art.key is None else np.where(words & RGB_BITS == art.key, np.uint32(0), words)


def _image_of(words: Words) -> Image.Image:
    return Image.frombytes("RGBA", words.shape[::-1], words.astype("<u4", copy=False).tobytes())
