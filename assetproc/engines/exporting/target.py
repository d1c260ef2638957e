"""The interface of an export target: a pure function from records to bytes, and a mark that identifies its files."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Generic, NamedTuple, TypeVar

from assetproc.settings import Settings
from assetproc.sidecar.codec import Format
from assetproc.sidecar.records import Sidecar

Record = TypeVar("Record", bound=Sidecar)

# Tiled and Godot drop comments when they save, so a file that somebody has worked on there stops being ours.
NOTICE = "Written by assetproc, which replaces this file for as long as it has this comment"


class OneAsset(NamedTuple, Generic[Record]):
    record: Record
    settings: Settings
    path: str  # This leads from the exported file's folder to the asset, with forward slashes.
    is_tileset: bool = False  # The project or a guess says that the image's frames are tiles.
    has_clear_pixels: bool = False  # Some frame has a pixel that is not solid.
    chosen_frames: Collection[int] = ()  # The user chose these frames' shapes, by a setting or by drawing them.


class Rendered(NamedTuple):
    files: dict[str, bytes]  # The keys are suffixes. There are none if the target can hold nothing of the asset.
    omissions: Sequence[str] = ()  # Each says what was left out, and what to do.


class FileForEach(NamedTuple, Generic[Record]):
    """A target that writes files for each asset."""

    suffixes: tuple[str, ...]  # A file's name is its asset's name with one of these added.
    mark: re.Pattern[bytes]
    render: Callable[[OneAsset[Record]], Rendered]


class AllAssets(NamedTuple, Generic[Record]):
    """What goes into one shared file. The key of an asset is its path from the root."""

    records: dict[str, Record]
    settings: dict[str, Settings]
    format: Format
    previous: bytes  # This is the file that is being replaced. It may be damaged or empty.
    is_kept: Callable[[str], bool]  # This tells whether an asset keeps the entries that the previous file has for it.


class Gathered(NamedTuple):
    data: bytes
    omissions: dict[str, list[str]]  # The keys are those of the assets.


class FileForAll(NamedTuple, Generic[Record]):
    """A target that writes one file for all the assets, or one in each of several formats."""

    names: dict[Format, str]
    mark: re.Pattern[bytes]
    render: Callable[[AllAssets[Record]], Gathered]
    assets_in: Callable[[bytes], Collection[str]]  # This returns the keys of the assets that a file holds.


class Updated(NamedTuple):
    """What an engine's `edit.update(data, assets, path)` makes of one of the user's files."""

    data: bytes
    changed_tiles: int
    omissions: list[list[str]]  # There is a list for each asset. Each message continues the words "in TILESET, ".
    notes: list[str]  # These are printed after the count of changed tiles.
    details: list[str]  # These are printed only by -v.
