"""The copy of an image without its markers."""

import io

import numpy as np
from PIL import Image

from assetproc.diagnostics import AssetError
from assetproc.formats.atlases.cells import Rect
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.image import open_image
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.solidity import ALPHA_ONE, RGB_BITS, Words, words_of

# The four that share a side come first, so that they win a tie between colours.
_NEIGHBOURS = np.array([(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)])


def strip(picture: Picture, key: int | None, markers: list[tuple[Rect, Mask]]) -> Picture:
    """The picture with each mask's markers painted out within its rect, and its colour key made clear."""
    words = words_of(picture.image).copy()
    if key is not None:
        words[words & RGB_BITS == key] = 0
    for (x, y, width, height), marked in markers:
        _paint_out(words[y : y + height, x : x + width], marked[y : y + height, x : x + width])
    return picture._replace(image=Image.frombytes("RGBA", picture.image.size, words.tobytes()))


def to_png(pictures: list[Picture]) -> bytes:
    file = io.BytesIO()
    first, *others = (picture.image for picture in pictures)
    durations = [picture.duration_ms or 0 for picture in pictures]
    # Pillow merges neighbours that are the same, as two may be without their markers, unless they differ in this.
    disposals = [index % 2 for index in range(len(pictures))]
    first.save(file, "PNG", save_all=bool(others), append_images=others, duration=durations, disposal=disposals)
    return file.getvalue()


def same_pictures(one: bytes, other: bytes) -> bool:
    """Whether two PNGs show the same, since another build of zlib packs the same pixels into other bytes."""
    try:
        first, second = open_image(one, ""), open_image(other, "")
        pairs = zip(first.pictures(), second.pictures(), strict=True)
        return first[:2] == second[:2] and all(a.image.tobytes() == b.image.tobytes() for a, b in pairs)
    except AssetError:
        return False


def _paint_out(words: Words, marked: Mask) -> None:
    """Give each marker the commonest colour of the art around it, or none if art meets it on under two sides.

    A corner pixel of the art has art on two sides, and a marker just outside a straight edge on one.
    """
    ys, xs = marked.nonzero()
    words[marked] = 0
    around = np.pad(words, 1)[ys[:, None] + 1 + _NEIGHBOURS[:, 0], xs[:, None] + 1 + _NEIGHBOURS[:, 1]]
    is_art = around >= ALPHA_ONE
    votes = (around[:, :, None] == around[:, None, :]).sum(axis=2) * is_art
    commonest = around[np.arange(len(around)), votes.argmax(axis=1)]
    words[marked] = np.where(is_art[:, :4].sum(axis=1) >= 2, commonest, 0)
