"""Composites the frames of a GIF or an APNG in the way that a browser shows them.

Pillow's own compositing loses alpha in two cases: APNG's OVER blend, and a GIF whose first frame is opaque. So each
reader repackages every frame as a still image for Pillow to decode, and this module does the compositing.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from PIL import Image

from assetproc.formats.images.pixels import crop

Disposal = Literal["keep", "clear", "restore"]  # what happens to a frame's rectangle before the next frame is drawn


class Picture(NamedTuple):
    """A whole still image, or one finished frame of an animation."""

    image: Image.Image  # RGBA
    duration_ms: int | None = None


class StoredFrame(NamedTuple):
    """A frame as the file stores it: an update to one rectangle of the canvas."""

    file: list[bytes]  # when joined, these pieces make a still image file that holds only this frame
    rect: tuple[int, int, int, int]  # x, y, width and height
    blends: bool  # whether the frame is alpha-blended over the canvas, instead of replacing its pixels
    disposal: Disposal
    duration_ms: int


def composite_frames(
    size: tuple[int, int], frames: list[StoredFrame], decode: Callable[[bytes], Image.Image]
) -> Iterator[Picture]:
    canvas = Image.new("RGBA", size)
    for frame in frames:
        x, y, width, height = frame.rect
        box = (x, y, x + width, y + height)
        if box[2] > size[0] or box[3] > size[1]:
            raise ValueError("a frame lies outside the image")
        pixels, previous = decode(b"".join(frame.file)), crop(canvas, box)
        canvas.paste(Image.alpha_composite(previous, pixels) if frame.blends else pixels, box)
        yield Picture(canvas.copy(), frame.duration_ms if len(frames) > 1 else None)
        if frame.disposal != "keep":
            canvas.paste(previous if frame.disposal == "restore" else 0, box)
