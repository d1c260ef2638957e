"""Pixel operations that several image readers share."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

BGRA_MASKS = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)


def to_rgba(image: Image.Image) -> Image.Image:
    image.load()
    if image.mode.startswith("I;16"):  # convert() would clip 16-bit samples instead of scaling them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image if image.mode == "RGBA" else image.convert("RGBA")


def opaque_if_blank(image: Image.Image) -> Image.Image:
    """Make the image opaque if its alpha is zero everywhere. In BMP and TGA, such alpha is usually padding."""
    if image.getchannel("A").getbbox() is None:
        image.putalpha(255)
    return image


def from_bit_fields(data: bytes, size: tuple[int, int], stride: int, bits: int, masks: Sequence[int]) -> Image.Image:
    """Unpack little-endian pixels into an RGBA image, given bit masks for red, green, blue and alpha.

    `stride` is the number of bytes per row, and `bits` is the bits per pixel. A channel with no mask is set to 255.
    """
    (width, height), pixel_bytes = size, bits // 8
    if len(data) < stride * (height - 1) + width * pixel_bytes:
        raise EOFError
    stored = np.ndarray((height, width, pixel_bytes), np.uint8, data, strides=(stride, pixel_bytes, 1))
    rgba = np.full((height, width, 4), 255, np.uint8)
    for channel, mask in enumerate(masks):
        shift = (mask & -mask).bit_length() - 1
        if not mask or mask >> bits:
            continue
        if mask >> shift == 255 and shift % 8 == 0:
            rgba[..., channel] = stored[..., shift // 8]
            continue
        shift = max(shift, mask.bit_length() - 16)  # use at most the top 16 bits, to keep `levels` small
        words = sum(stored[..., byte].astype(np.uint32) << 8 * byte for byte in range(pixel_bytes))
        levels = np.arange((mask >> shift) + 1) * 255 // (mask >> shift)
        rgba[..., channel] = levels.astype(np.uint8)[(words & mask) >> shift]
    return Image.fromarray(rgba)


def crop(image: Image.Image, box: tuple[int, int, int, int]) -> Image.Image:
    """Crop like Image.crop, but without Pillow's global limit on image size, which is lower than assetproc's."""
    left, top, right, bottom = box
    part = Image.new(image.mode, (right - left, bottom - top))
    part.paste(image, (-left, -top))
    return part


def draw_over(canvas: Image.Image, picture: Image.Image, position: tuple[int, int]) -> None:
    """Alpha-blend an RGBA picture onto an RGBA canvas, clipping it at the canvas's edges."""
    x, y = position
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + picture.width, canvas.width), min(y + picture.height, canvas.height)
    if left < right and top < bottom:
        shown = crop(picture, (left - x, top - y, right - x, bottom - y))
        canvas.paste(Image.alpha_composite(crop(canvas, (left, top, right, bottom)), shown), (left, top))
