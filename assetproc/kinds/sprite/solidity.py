"""Which pixels of a picture are solid, which of those are faint, and which are markers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetproc.formats.images.animations import Picture
from assetproc.formats.images.image import Decoded
from assetproc.formats.images.pixels import crop
from assetproc.geometry.arrays import Mask

# A pixel is read as one little-endian word: red in the lowest byte, alpha in the highest.
Words = NDArray[np.uint32]
ALPHA_ONE = 1 << 24
RGB_BITS = ALPHA_ONE - 1

FAINT_ALPHA = 25  # a tenth: a player hardly sees such a pixel

_XNA_COLOR_KEY = "#ff00ff"
_BAND_PIXELS = 1 << 18  # a band at a time, so that a large picture is never held twice


class PixelMasks(NamedTuple):
    """Each is indexed [y, x]. None saves the memory of a mask with no pixel in it."""

    solid: Mask
    faint: Mask | None = None  # solid, but nearly clear
    marked: Mask | None = None

    @property
    def unmarked(self) -> Mask:
        """What a grid is guessed from: scattered markers are no drawings."""
        return self.solid if self.marked is None else self.solid & ~self.marked


def keyed_pictures(decoded: Decoded, color_key: str) -> Iterator[tuple[Picture, int | None]]:
    """Each picture, with the colour that counts as clear in it."""
    if color_key == "auto" and decoded.picture_count > 1:
        color_key = _XNA_COLOR_KEY if all(_is_opaque(picture.image) for picture in decoded.pictures()) else "none"
    for picture in decoded.pictures():
        if color_key == "auto":
            color_key = _XNA_COLOR_KEY if _is_opaque(picture.image) else "none"
        yield picture, color_word(color_key)


def masks_of(image: Image.Image, alpha_threshold: int, key: int | None, marker: int | None) -> PixelMasks:
    shape = image.height, image.width
    solid, faint, marked = np.empty(shape, bool), None, None
    for rows, words in _bands(image):
        colors = words & RGB_BITS
        np.greater_equal(words, (alpha_threshold + 1) * ALPHA_ONE, out=solid[rows])
        if key is not None:
            solid[rows] &= colors != key
        if np.count_nonzero(matches := (words < (FAINT_ALPHA + 1) * ALPHA_ONE) & solid[rows]):
            faint = np.zeros(shape, bool) if faint is None else faint
            faint[rows] = matches
        if marker not in (None, key) and np.count_nonzero(matches := colors == marker):
            marked = np.zeros(shape, bool) if marked is None else marked
            marked[rows] = matches & (words >= ALPHA_ONE)
    return PixelMasks(solid, faint, marked)


def pixels_of_colors(image: Image.Image, alpha_threshold: int, colors: Sequence[str]) -> Mask:
    """Return the pixels that are opaque enough to be solid, and have exactly one of the colours."""
    found = np.zeros((image.height, image.width), bool)
    for rows, words in _bands(image):
        rgb = words & RGB_BITS
        for color in colors:
            found[rows] |= rgb == color_word(color)
        found[rows] &= words >= (alpha_threshold + 1) * ALPHA_ONE
    return found


def color_word(color: str) -> int | None:
    """From "#rrggbb" or "none"."""
    return None if color == "none" else int.from_bytes(bytes.fromhex(color[1:]), "little")


def words_of(image: Image.Image) -> Words:
    return np.frombuffer(image.tobytes(), "<u4").reshape(image.height, image.width)


def _bands(image: Image.Image) -> Iterator[tuple[slice, Words]]:
    width, height = image.size
    rows = max(1, _BAND_PIXELS // width)
    for top in range(0, height, rows):
        band = image if rows >= height else crop(image, (0, top, width, min(top + rows, height)))
        yield slice(top, top + rows), words_of(band)


def _is_opaque(image: Image.Image) -> bool:
    # Most sprites are clear in the corner, which settles it at once.
    corner = image.getpixel((0, 0))
    return isinstance(corner, tuple) and corner[3] == 255 and all(w.min() >= 255 * ALPHA_ONE for _, w in _bands(image))
