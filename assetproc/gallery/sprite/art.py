"""Cuts out the art of each frame, upright and with the colour key made transparent, whatever its file format."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.formats.atlases.cells import Cell, Rect, Size
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.pixels import crop
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.art import Art, marker_word, upright
from assetproc.kinds.sprite.fitting.markers import MAX_MARKERS, uses_markers
from assetproc.kinds.sprite.fitting.overlay import combined_cell, shift_between
from assetproc.kinds.sprite.fitting.regions import origin_of
from assetproc.kinds.sprite.frames import Cutout, Frames
from assetproc.kinds.sprite.solidity import ALPHA_ONE, RGB_BITS, Words, masks_of, words_of
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import Point2

_BAND_PIXELS = 1 << 20


class FrameArt(NamedTuple):
    image: Image.Image  # In RGBA. It may be reduced, and `faint` with it.
    faint: Mask | None  # The pixels that count as solid although they are nearly transparent.
    offset: tuple[int, int]  # The position of the art in its frame, since an atlas trims its frames.
    markers: list[Point2]  # The centres of the marker pixels in the frame.

    def reduced(self, factor: int) -> "FrameArt":
        if factor == 1 or 0 in self.image.size:
            return self
        return self._replace(image=self.image.reduce(factor), faint=_reduced_mask(self.faint, factor))


def cutouts(image: Frames, settings: SpriteSettings) -> Iterator[Cutout]:
    """Return a cutout for each frame of the sprite's record."""
    return iter([_combined(image, settings)]) if settings.combine else image.cutouts()


def frame_art(cutout: Cutout, factor: int, settings: SpriteSettings) -> FrameArt:
    """Return the art, reduced by `factor`. It is read in bands of rows, because the image may be huge."""
    x, y, width, height = cutout.cell.rect
    image = Image.new("RGBA", (math.ceil(width / factor), math.ceil(height / factor)))
    rows = factor * max(1, _BAND_PIXELS // (max(1, width) * factor))
    for top in range(0, height if width else 0, rows):
        band = _without_key(cutout.art, (x, y + top, width, min(rows, height - top)))
        image.paste(_image_of(band).reduce(factor), (0, top // factor))

    marked, (left, top), markers = cutout.masks.marked, cutout.cell.offset, []
    if marked is not None and uses_markers(settings) and np.count_nonzero(marked) <= MAX_MARKERS:
        markers = [(left + x + 0.5, top + y + 0.5) for y, x in np.argwhere(marked).tolist()]
    faint = _reduced_mask(cutout.masks.faint, factor)
    return FrameArt(_image_of(upright(words_of(image), cutout.cell)), faint, (left, top), markers)


def keyed_image(art: Art) -> Image.Image:
    """Return the whole picture in RGBA, with its colour key made transparent."""
    return _image_of(_without_key(art, (0, 0, *art.picture.image.size)))


def pasted(arts: Sequence[FrameArt], corners: Sequence[tuple[int, int]], size: Size) -> tuple[Image.Image, Image.Image]:
    """Paste each frame's art at its corner. Return the image, and a mask of its faint pixels."""
    image, faint = Image.new("RGBA", size), Image.new("1", size)
    for art, corner in zip(arts, corners, strict=True):
        image.paste(art.image, corner)
        if art.faint is not None and art.faint.any():
            faint.paste(Image.fromarray(art.faint), corner)
    return image, faint


def _combined(image: Frames, settings: SpriteSettings) -> Cutout:
    """Lay all the frames over one another, with their origins aligned. The most opaque pixel wins at each place."""
    whole = combined_cell(image.layout.cells[0], "", settings)
    layers = []
    for cell, _, masks in image.cutouts():
        shift = np.floor(shift_between(origin_of(cell, settings), origin_of(whole, settings))).astype(int)
        layers.append((shift + cell.offset, masks.solid.shape[::-1]))
    corners, sizes = np.array(layers).swapaxes(0, 1)
    offset = corners.min(axis=0)
    canvas = np.zeros(np.maximum(1, (corners + sizes).max(axis=0) - offset)[::-1], np.uint32)
    for (cell, art, _), (x, y), (width, height) in zip(image.cutouts(), corners - offset, sizes, strict=True):
        words, under = upright(_without_key(art, cell.rect), cell), canvas[y : y + height, x : x + width]
        np.copyto(under, words, where=words // ALPHA_ONE > under // ALPHA_ONE)
    picture = _image_of(canvas)
    masks = masks_of(picture, settings.alpha_threshold, None, marker_word(settings, image.decoded))
    cell = Cell("", (0, 0, *picture.size), whole.size, (int(offset[0]), int(offset[1])))
    return Cutout(cell, Art(Picture(picture), None, masks), masks)


def _reduced_mask(mask: Mask | None, factor: int) -> Mask | None:
    """Reduce a mask so that a single stray pixel still shows."""
    if mask is None or not mask.size or factor == 1:
        return mask
    mask = np.logical_or.reduceat(mask, np.arange(0, mask.shape[1], factor), axis=1)
    return np.logical_or.reduceat(mask, np.arange(0, mask.shape[0], factor), axis=0)


def _without_key(art: Art, rect: Rect) -> Words:
    x, y, width, height = rect
    words = words_of(crop(art.picture.image, (x, y, x + width, y + height)))
    return words if art.key is None else np.where(words & RGB_BITS == art.key, np.uint32(0), words)


def _image_of(words: Words) -> Image.Image:
    return Image.frombytes("RGBA", words.shape[::-1], words.astype("<u4", copy=False).tobytes())
