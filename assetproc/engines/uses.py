"""How a game's own files say that an image is used."""

import os
from typing import Literal, NamedTuple

from assetproc.formats.atlases.cells import Size

Region = tuple[float, float, float, float]  # x, y, w, h
Purpose = Literal["tiles", "frames", "picture"]  # where uses disagree, the earlier of these wins


class Use(NamedTuple):
    """A region of the image, in equal parts or in tiles. With neither a region nor parts, the image is used whole."""

    image: str  # absolute paths
    stated_by: str
    purpose: Purpose = "picture"
    region: Region | None = None
    parts: Size = (1, 1)  # columns and rows
    tile: Size | None = None
    margin: Size = (0, 0)
    spacing: Size = (0, 0)
    color_key: str | None = None
    image_size: Size | None = None  # if the file gives it
    is_description: bool = False  # sprite.atlas could name the file


def beside(file: str, reference: str) -> str:
    """The path that a file means by a relative one."""
    return os.path.normpath(os.path.join(os.path.dirname(file), reference.replace("\\", "/")))
