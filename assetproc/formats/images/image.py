"""Opens an image by its content, whatever its ending, and holds it to the limits before any pixel is decoded."""

from collections.abc import Callable, Iterator

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.images import bmp, dds, gif, jpeg, pillow, png, psd, tga, tiff, webp
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.aseprite import Aseprite
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.errors import SUPPORTED, explain, unsupported
from assetproc.formats.images.signatures import format_of, unsupported_format_of

__all__ = ["MAX_SIDE", "Decoded", "check_frames", "open_image"]

MAX_SIDE = 16_384
MAX_FRAMES = 65_536
MAX_PIXELS = 2**30

_READERS: dict[str, Callable[[bytes], Decoded]] = {
    "PNG": png.read,
    "GIF": gif.read,
    "WebP": webp.read,
    "BMP": bmp.read,
    "DDS": dds.read,
    "QOI": lambda data: pillow.read("Qoi", data),
    "PSD": psd.read,
    "TIFF": tiff.read,
    "JPEG": jpeg.read,
}


def open_image(data: bytes, name: str, is_shape: Callable[[str], bool] = lambda _: False) -> Decoded:
    """`is_shape` tells by its name whether an Aseprite layer is a shape, and so no part of the art."""
    try:
        decoded = _read(data, name, is_shape)
        (width, height), count = decoded.size, decoded.picture_count
        if min(width, height, count) < 1:
            raise ValueError("it holds no picture")
    except Exception as fault:
        raise explain(fault) from None
    if max(width, height) > MAX_SIDE:
        raise AssetError(
            Code.TOO_LARGE, f"the image is {width}x{height} and a side may be {MAX_SIDE} at most; scale or split it"
        )
    check_frames(count, count * width * height)

    def pictures() -> Iterator[Picture]:
        try:
            yield from decoded.pictures()
        except Exception as fault:
            raise explain(fault) from None

    return decoded._replace(pictures=pictures)


def check_frames(frames: int, pixels: int) -> None:
    if frames > MAX_FRAMES:
        raise AssetError(Code.TOO_LARGE, f"{frames} frames are over the limit of {MAX_FRAMES}; split the image")
    if pixels > MAX_PIXELS:
        raise AssetError(Code.TOO_LARGE, f"its frames hold {pixels} pixels, over the limit of 2^30; split the image")


def _read(data: bytes, name: str, is_shape: Callable[[str], bool]) -> Decoded:
    format = format_of(data)
    if format == "Aseprite":
        sprite = Aseprite(data)
        return Decoded(sprite.size, sprite.frame_count, lambda: sprite.art(is_shape), aseprite=sprite)
    if format:
        return _READERS[format](data)
    if name.lower().endswith(".tga") and tga.has_header(data):
        return tga.read(data)
    if other := unsupported_format_of(data):
        raise unsupported(f"the content is {other}, which")
    raise AssetError(
        Code.UNREADABLE,
        f"the content is damaged, or in a format that is not supported; restore or convert it ({SUPPORTED})",
    )
