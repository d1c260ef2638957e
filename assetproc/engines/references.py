"""How a game's project files say that they use its assets."""

import os
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from assetproc.files.sources import folded_name
from assetproc.settings.model import ModelSettings

Size = tuple[int, int]
Region = tuple[float, float, float, float]  # This is x, y, width and height.
# Where uses cut an image differently, the purpose that is listed first wins. An "import" says nothing about frames.
Purpose = Literal["tiles", "frames", "picture", "import"]
Setting = tuple[str, str | float | tuple[float, float, float]]  # This is a dotted key and its value.


class Origin(Struct, frozen=True, array_like=True, gc=False):
    """A point of a frame: `fraction` of its size from the top-left corner, and then `pixels` farther."""

    fraction: tuple[float, float]
    pixels: tuple[float, float] = (0, 0)


class Use(Struct, frozen=True, omit_defaults=True, gc=False):
    """One way in which a project uses an asset.

    For an image, that is a region of it, cut into equal parts or into tiles. With none of those, it is drawn whole.
    """

    purpose: Purpose = "picture"
    region: Region | None = None  # A width or height of 0 stands for the image's own.
    # The region may be the trimmed part of a larger frame. This is its x and y in that frame, and the frame's size.
    trim: Region | None = None
    parts: Size = (1, 1)  # These are columns and rows.
    tile: Size | None = None
    margin: Size = (0, 0)
    spacing: Size = (0, 0)
    large_tiles: tuple[tuple[int, int, int, int], ...] = ()  # Each is a column, a row, and its size in cells.
    keeps_partial_tiles: bool = False  # A last column or row that the image's edge cuts short still counts.
    is_in_collection: bool = False  # The image is one item of a tileset that is a collection of images.
    origin: Origin | None = None  # This is None for a use that does not place the image, such as a resource's.
    color_key: str | None = None
    spares_dxt: bool = False  # The colour key does not apply to a DXT texture, which MonoGame hands on untouched.
    image_size: Size | None = None  # Some files note the size that the image had when they were saved.
    needs_image_size: bool = False  # The use applies only to an image of that size.
    settings: tuple[Setting, ...] = ()  # These take the place of the defaults for the asset.


class Reference(Struct, frozen=True, gc=False):
    """A project file's use of an asset."""

    # In a file's summary this is the path as written, and an engine's `references` makes it absolute.
    # A name such as "*.fbx" stands for every file with that extension, in that folder and below it.
    asset: str
    use: Use = Use()
    is_editable: bool = False  # The file is a tileset that `export --update` can write shapes into.
    via: tuple[str, ...] = ()  # These other project files had to be read to work the use out.
    set_id: int | None = None  # References of one file that have the same id are frames of one animated sprite.


class StatedUse(NamedTuple):
    """One way in which the project uses an asset, with the files that say so."""

    use: Use
    files: list[str]  # A file that states the use several times is listed as often.
    via: list[str]  # These other files had to be read to work the use out.
    editable_by: str  # This names the engine whose `export --update` can write into `files`, if any can.
    sets: list[int]  # Images that have a number here in common are frames of one animated sprite.


def model_use(**values: Any) -> Use:
    """Return the use of a model that is imported with these settings. Raise ValueError for one that is not valid."""
    msgspec.convert(values, ModelSettings)
    return Use("import", settings=tuple((f"model.{key}", value) for key, value in values.items()))


def resolve(file: str, written: str) -> str:
    """Return the path that a file means by a relative path that is written in it."""
    return os.path.normpath(os.path.join(os.path.dirname(file), written.replace("\\", "/")))


def beside(path: str, references: list[Reference]) -> list[Reference]:
    """Resolve references that name their assets by paths from the file that holds them."""
    return [Reference(resolve(path, each.asset), each.use, each.is_editable) for each in references]


def file_key(file: str, written: str) -> str:
    """Return a text that is equal for all the paths by which the file could name one asset, in any letter case."""
    return folded_name(os.path.realpath(resolve(file, written)))
