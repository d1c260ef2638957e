"""Composes the frames of a GIF or an APNG, as a browser shows them.

Pillow's own compositing loses alpha: in APNG's OVER blend, and in a GIF whose first frame is opaque.
So each stored frame is cut out as a small file of its own for Pillow to decode, and composed here.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from PIL import Image

from assetproc.formats.images.pixels import crop

Disposal = Literal["keep", "clear", "restore"]


class Picture(NamedTuple):
    image: Image.Image  # RGBA
    duration_ms: int | None = None


class StoredFrame(NamedTuple):
    """The rectangle of the canvas that a frame changes, and what becomes of that rectangle afterwards."""

    file: list[bytes]  # the pieces of a still image's file
    rect: tuple[int, int, int, int]
    blends: bool
    disposal: Disposal
    duration_ms: int


def compose(
    size: tuple[int, int], frames: list[StoredFrame], decode: Callable[[bytes], Image.Image]
) -> Iterator[Picture]:
    canvas = Image.new("RGBA", size)
    for frame in frames:
        x, y, width, height = frame.rect
        box = (x, y, x + width, y + height)
        if box[2] > size[0] or box[3] > size[1]:
            raise ValueError("a frame lies outside the image")
        pixels, under = decode(b"".join(frame.file)), crop(canvas, box)
        canvas.paste(Image.alpha_composite(under, pixels) if frame.blends else pixels, box)
        yield Picture(canvas.copy(), frame.duration_ms if len(frames) > 1 else None)
        if frame.disposal != "keep":
            canvas.paste(under if frame.disposal == "restore" else 0, box)
