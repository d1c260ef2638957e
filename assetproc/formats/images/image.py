"""Opens an image with the reader that its content calls for, and checks its size before any pixel is decoded."""

from collections.abc import Callable, Iterator
from importlib import import_module

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.errors import SUPPORTED, reporting_damage, unsupported
from assetproc.formats.images.signatures import format_of, unsupported_format_of

__all__ = ["MAX_SIDE", "Decoded", "check_frames", "open_image"]

MAX_SIDE = 16_384
MAX_FRAMES = 65_536
MAX_PIXELS = 2**30


def open_image(data: bytes, name: str, is_shape: Callable[[str], bool] = lambda _: False) -> Decoded:
    """Open the image file that has these bytes and this file name.

    `is_shape` is called with the name of each Aseprite layer. If it returns True, the pictures leave that layer out.
    """
    read = _find_reader(data, name)
    with reporting_damage():
        decoded = read(data)
        (width, height), count = decoded.size, decoded.picture_count
        if min(width, height, count) < 1:
            raise ValueError("it holds no picture")
    if max(width, height) > MAX_SIDE:
        raise AssetError(
            Code.TOO_LARGE, f"the image is {width}x{height} and a side may be {MAX_SIDE} at most; scale or split it"
        )
    check_frames(count, count * width * height)

    def pictures() -> Iterator[Picture]:
        with reporting_damage():
            yield from decoded.aseprite.art(is_shape) if decoded.aseprite else decoded.pictures()

    return decoded._replace(pictures=pictures)


def check_frames(frames: int, pixels: int) -> None:
    """Raise an error if an image has too many frames, or too many pixels in all its frames together."""
    if frames > MAX_FRAMES:
        raise AssetError(Code.TOO_LARGE, f"{frames} frames are over the limit of {MAX_FRAMES}; split the image")
    if pixels > MAX_PIXELS:
        raise AssetError(Code.TOO_LARGE, f"its frames hold {pixels} pixels, over the limit of 2^30; split the image")


def _find_reader(data: bytes, name: str) -> Callable[[bytes], Decoded]:
    if format := format_of(data, name):
        read: Callable[[bytes], Decoded] = import_module(f"{__package__}.{format.reader}").read
        return read
    if other := unsupported_format_of(data):
        raise unsupported(f"the content is {other}, which")
    raise AssetError(
        Code.UNREADABLE,
        f"the content is damaged, or in a format that is not supported; restore or convert it ({SUPPORTED})",
    )
