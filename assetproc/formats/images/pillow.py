"""Opens an image with one of Pillow's format plug-ins, without importing the others."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from PIL import Image, ImageFile

from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.pixels import to_rgba


def open_file(plugin: str, data: bytes) -> ImageFile.ImageFile:
    """Open a file with the named plug-in. For example, "Png" selects PIL.PngImagePlugin."""
    file_class: type[ImageFile.ImageFile] = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    return file_class(io.BytesIO(data))


def read(plugin: str, data: bytes) -> Decoded:
    """Read a still image that Pillow can decode unaided."""
    image = open_file(plugin, data)
    return still(image.size, lambda: to_rgba(image))


@contextmanager
def without_size_limit() -> Iterator[None]:
    """Turn off Pillow's warnings and its limit on image size, which is lower than assetproc's limit.

    The TIFF and WebP plug-ins need this. The limit is global, so it is restored afterwards. The PNG reader must not use
    this function, because it also runs in the process of a program that calls assetproc as a library.
    """
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        Image.MAX_IMAGE_PIXELS = limit
