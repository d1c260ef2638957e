"""Reads QOI images, which Pillow decodes without any help."""

from assetproc.formats.images import pillow
from assetproc.formats.images.decoded import Decoded


def read(data: bytes) -> Decoded:
    return pillow.read("Qoi", data)
