"""Decodes an image's pictures with their masks, and cuts out the part that one frame shows.

A *picture* is one whole canvas of pixels. A still image has one, and an animated GIF or an Aseprite file has several.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from assetproc.formats.atlases.cells import Cell
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.image import Decoded
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.solidity import PixelMasks, color_word, keyed_pictures, masks_of
from assetproc.settings.sprite import ShapeSettings, SpriteSettings

_Pixel = TypeVar("_Pixel", bound=np.generic)


class Art(NamedTuple):
    """One whole picture, with its masks."""

    picture: Picture
    key: int | None  # This colour counts as transparent.
    masks: PixelMasks


class Pictures:
    """Yields each picture's `Art`. An animation is decoded anew each time, so only one picture is ever held."""

    def __init__(self, decoded: Decoded, settings: SpriteSettings) -> None:
        self._decoded, self._settings = decoded, settings
        self._still: list[Art] = []

    def __iter__(self) -> Iterator[Art]:
        if self._decoded.picture_count > 1:
            return self._decode()
        self.preload()
        return iter(self._still)

    def preload(self) -> None:
        """Decode a still image now, rather than when its pixels are first needed."""
        if self._decoded.picture_count == 1 and not self._still:
            self._still = list(self._decode())

    def _decode(self) -> Iterator[Art]:
        settings = self._settings
        marker = marker_word(settings, self._decoded)
        for picture, key in keyed_pictures(self._decoded, settings.color_key):
            yield Art(picture, key, masks_of(picture.image, settings.alpha_threshold, key, marker))


def marker_word(shape: ShapeSettings, decoded: Decoded) -> int | None:
    """Return the marker colour to look for, if any. A lossy image may have specks of it by accident."""
    return None if decoded.is_lossy and shape.method != "markers" else color_word(shape.marker_color)


def cut_masks(masks: PixelMasks, cell: Cell) -> PixelMasks:
    """Return one frame's part of each mask, turned upright. Its top-left pixel lies at `cell.offset` in the frame."""
    solid, faint, marked = masks
    return PixelMasks(
        cut_out(solid, cell),
        None if faint is None else cut_out(faint, cell),
        None if marked is None else cut_out(marked, cell),
    )


def cut_out(mask: Mask, cell: Cell) -> Mask:
    x, y, width, height = cell.rect
    return upright(mask[y : y + height, x : x + width], cell)


def upright(stored: NDArray[_Pixel], cell: Cell) -> NDArray[_Pixel]:
    """Turn and mirror the pixels of the cell's rectangle, so that they lie as the game shows them."""
    turned = np.rot90(stored, cell.turns) if cell.turns else stored
    return turned[:: -1 if cell.flip_y else 1, :: -1 if cell.flip_x else 1]
