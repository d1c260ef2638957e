"""How a game's project files say that they use its assets."""

import os
from typing import Literal

from msgspec import Struct

from assetproc.files.sources import folded_name

Size = tuple[int, int]
Region = tuple[float, float, float, float]  # This is x, y, width and height.
Purpose = Literal["tiles", "frames", "picture"]  # Where uses disagree, the purpose that is listed first wins.


class Use(Struct, frozen=True, omit_defaults=True, gc=False):
    """One way in which a project uses an image: a region of it, cut into equal parts or into tiles.

    A use with no region, parts or tiles draws the image whole.
    """

    purpose: Purpose = "picture"
    region: Region | None = None
    parts: Size = (1, 1)  # These are columns and rows.
    tile: Size | None = None
    margin: Size = (0, 0)
    spacing: Size = (0, 0)
    color_key: str | None = None
    image_size: Size | None = None  # Some files note the size that the image had when they were saved.
    needs_image_size: bool = False  # The use applies only to an image of that size.


class Reference(Struct, frozen=True, gc=False):
    """A project file's use of an asset."""

    asset: str  # In a file's summary this is the path as written. An engine's `references` makes it absolute.
    use: Use = Use()
    is_editable: bool = False  # The file is a tileset that `export --update` can write shapes into.


def resolve(file: str, written: str) -> str:
    """Return the path that a file means by a relative path that is written in it."""
    return os.path.normpath(os.path.join(os.path.dirname(file), written.replace("\\", "/")))


def beside(path: str, summaries: dict[str, list[Reference]]) -> list[Reference]:
    """Serve as `references` for an engine whose files each stand alone, and name assets by relative paths."""
    return [Reference(resolve(path, each.asset), each.use, each.is_editable) for each in summaries[path]]


def file_key(file: str, written: str) -> str:
    """Return a text that is equal for all the paths by which the file could name one asset, in any letter case."""
    return folded_name(os.path.realpath(resolve(file, written)))
