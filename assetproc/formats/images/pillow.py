"""Opens a file with one of Pillow's plug-ins. Only the one that is needed gets imported."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from PIL import Image, ImageFile

from assetproc.formats.images.decoded import Decoded, still
from assetproc.formats.images.pixels import to_rgba


def open_file(plugin: str, data: bytes) -> ImageFile.ImageFile:
    file_class: type[ImageFile.ImageFile] = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    return file_class(io.BytesIO(data))


def read(plugin: str, data: bytes) -> Decoded:
    image = open_file(plugin, data)
    return still(image.size, lambda: to_rgba(image))


@contextmanager
def own_limits() -> Iterator[None]:
    """For the TIFF and WebP plug-ins, which apply Pillow's limit on size. It is lower than ours.

    The limit is the whole process's, so it is put back. The PNG reader must not use this: the caller's process runs it.
    """
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        Image.MAX_IMAGE_PIXELS = limit
