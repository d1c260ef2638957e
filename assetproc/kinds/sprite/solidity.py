"""Finds the pixels of a picture that are solid, the solid ones that are faint, and the ones that are markers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assetproc.formats.images.animations import Picture
from assetproc.formats.images.image import Decoded
from assetproc.formats.images.pixels import crop
from assetproc.geometry.arrays import Mask

# A pixel is read as one 32-bit *word*, which has red in its lowest byte and alpha in its highest.
Words = NDArray[np.uint32]
ALPHA_ONE = 1 << 24
RGB_BITS = ALPHA_ONE - 1

FAINT_ALPHA = 25  # A pixel with this alpha or less is at most a tenth opaque, so a player hardly sees it.

_XNA_COLOR_KEY = "#ff00ff"
_BAND_PIXELS = 1 << 18  # A picture is read in bands of this size, so that a large one is never copied whole.


class PixelMasks(NamedTuple):
    """Three (height, width) masks. None stands for a mask with no pixels set, to save its memory."""

    solid: Mask
    faint: Mask | None = None  # These pixels are solid, but nearly transparent.
    marked: Mask | None = None  # These pixels have the marker colour.

    @property
    def unmarked(self) -> Mask:
        """Return the solid pixels that are not markers. A grid is guessed from these, since markers are not art."""
        return self.solid if self.marked is None else self.solid & ~self.marked


def keyed_pictures(decoded: Decoded, color_key: str) -> Iterator[tuple[Picture, int | None]]:
    """Yield each picture with its colour key, which is the colour that counts as transparent."""
    if color_key == "auto" and decoded.picture_count > 1:
        color_key = _XNA_COLOR_KEY if all(_is_opaque(picture.image) for picture in decoded.pictures()) else "none"
    for picture in decoded.pictures():
        if color_key == "auto":
            color_key = _XNA_COLOR_KEY if _is_opaque(picture.image) else "none"
        yield picture, color_word(color_key)


def masks_of(image: Image.Image, alpha_threshold: int, key: int | None, marker: int | None) -> PixelMasks:
    """Classify an RGBA image's pixels. `key` and `marker` are the `color_word` of the colour key and the markers."""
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
    """Convert "#rrggbb" to a word with no alpha, or "none" to None."""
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
    # Most sprites are transparent in the corner, so that is tested first.
    corner = image.getpixel((0, 0))
    return isinstance(corner, tuple) and corner[3] == 255 and all(w.min() >= 255 * ALPHA_ONE for _, w in _bands(image))
