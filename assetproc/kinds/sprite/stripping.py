"""Makes the copy of an image that has its marker pixels painted out."""

import io

import numpy as np
from PIL import Image

from assetproc.diagnostics import AssetError
from assetproc.formats.atlases.cells import Rect
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.image import open_image
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.solidity import ALPHA_ONE, RGB_BITS, Words, words_of

# The (y, x) offsets of a pixel's neighbours. The four side neighbours come first, so their colour wins a tie.
_NEIGHBOURS = np.array([(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)])


def strip(picture: Picture, key: int | None, markers: list[tuple[Rect, Mask]]) -> Picture:
    """Return the picture with its markers painted out and its colour key made transparent.

    Each item of `markers` is a frame's rectangle and a (height, width) mask of the markers in the whole picture.
    """
    words = words_of(picture.image).copy()
    if key is not None:
        words[words & RGB_BITS == key] = 0
    for (x, y, width, height), marked in markers:
        _paint_out(words[y : y + height, x : x + width], marked[y : y + height, x : x + width])
    return picture._replace(image=Image.frombytes("RGBA", picture.image.size, words.tobytes()))


def to_png(pictures: list[Picture]) -> bytes:
    """Encode the pictures as a PNG, which is animated if there are several."""
    file = io.BytesIO()
    first, *others = (picture.image for picture in pictures)
    durations = [picture.duration_ms or 0 for picture in pictures]
    # Pillow would merge consecutive frames that are identical once stripped. Alternating the disposal prevents that.
    disposals = [index % 2 for index in range(len(pictures))]
    first.save(file, "PNG", save_all=bool(others), append_images=others, duration=durations, disposal=disposals)
    return file.getvalue()


def same_pictures(one: bytes, other: bytes) -> bool:
    """Return whether two PNGs hold the same pixels. Their bytes can differ between builds of zlib."""
    try:
        first, second = open_image(one, ""), open_image(other, "")
        pairs = zip(first.pictures(), second.pictures(), strict=True)
        return first[:2] == second[:2] and all(a.image.tobytes() == b.image.tobytes() for a, b in pairs)
    except AssetError:
        return False


def _paint_out(words: Words, marked: Mask) -> None:
    """Replace each marker with the commonest colour of the art around it. Both arrays are (height, width).

    A marker with art on fewer than two sides becomes transparent instead. It lies just outside the art, since even a
    corner pixel of the art has art on two sides.
    """
    ys, xs = marked.nonzero()
    words[marked] = 0
    neighbours = np.pad(words, 1)[ys[:, None] + 1 + _NEIGHBOURS[:, 0], xs[:, None] + 1 + _NEIGHBOURS[:, 1]]
    is_art = neighbours >= ALPHA_ONE
    votes = (neighbours[:, :, None] == neighbours[:, None, :]).sum(axis=2) * is_art
    commonest = neighbours[np.arange(len(neighbours)), votes.argmax(axis=1)]
    words[marked] = np.where(is_art[:, :4].sum(axis=1) >= 2, commonest, 0)
