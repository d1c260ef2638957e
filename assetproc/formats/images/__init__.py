"""Readers that turn image files into RGBA pictures, with the transparency that a game engine would see.

To add a format, write a module here with a `read(data)` function, like qoi.py, and add a line to IMAGE_FORMATS.
A run with nothing to do imports this file, so it must not import numpy, Pillow or any reader.
"""

from typing import NamedTuple


class ImageFormat(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    signature: bytes  # a regular expression that matches the start of a file
    reader: str  # the name of a module in this package
    needs_extension: bool = False  # whether the signature is too weak to identify a file without its extension


# TGA has no magic number, so this matches any header with a valid palette flag, image type and pixel depth.
_TGA_HEADER = rb".[\x00\x01][\x01-\x03\x09-\x0b\x20\x21].{13}[\x01\x08\x0f\x10\x18\x20]."

# The first match wins. Aseprite comes early because its files start with their length, which could spell "BM".
IMAGE_FORMATS = (
    ImageFormat("PNG", ("png", "apng"), rb"\x89PNG", "png"),
    ImageFormat("Aseprite", ("aseprite", "ase"), rb".{4}\xe0\xa5.{6}[\x08\x10\x20]\x00", "aseprite"),
    ImageFormat("GIF", ("gif",), rb"GIF8", "gif"),
    ImageFormat("WebP", ("webp",), rb"RIFF.{4}WEBP", "webp"),
    ImageFormat("BMP", ("bmp",), rb"BM", "bmp"),
    ImageFormat("TGA", ("tga",), _TGA_HEADER, "tga", needs_extension=True),
    ImageFormat("DDS", ("dds",), rb"DDS ", "dds"),
    ImageFormat("QOI", ("qoi",), rb"qoif", "qoi"),
    ImageFormat("PSD", ("psd",), rb"8BPS", "psd"),
    ImageFormat("TIFF", ("tif", "tiff"), rb"II[*+]\x00|MM\x00[*+]", "tiff"),
    ImageFormat("JPEG", ("jpg", "jpeg"), rb"\xff\xd8", "jpeg"),
)
IMAGE_EXTENSIONS = frozenset(extension for format in IMAGE_FORMATS for extension in format.extensions)
