"""What an exporter is: a pure function from records to bytes, and the mark by which its files are known again."""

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
    files: dict[str, bytes]  # by ending. There are none if the target can express nothing of the asset
    omissions: Sequence[str] = ()  # each says what was left out, and what to do


class FileForEach(NamedTuple, Generic[Record]):
    """A target that writes files for each asset."""

    kinds: tuple[str, ...]
    endings: tuple[str, ...]
    mark: re.Pattern[bytes]
    render: Callable[[OneAsset[Record]], Rendered]


class AllAssets(NamedTuple, Generic[Record]):
    """Assets go by their paths from the root."""

    records: dict[str, Record]
    settings: dict[str, Settings]
    format: Format
    previous: bytes  # the file that is being replaced, which may be damaged or have no bytes
    failed: Callable[[str], bool]  # such an asset keeps what the previous file holds for it


class Gathered(NamedTuple):
    data: bytes
    omissions: dict[str, list[str]]  # by asset


class FileForAll(NamedTuple, Generic[Record]):
    """A target that writes one file for all the assets, or one in each of several formats."""

    kinds: tuple[str, ...]
    names: dict[Format, str]
    mark: re.Pattern[bytes]
    render: Callable[[AllAssets[Record]], Gathered]


class Updated(NamedTuple):
    """What an engine's `edit.update(data, assets, path)` makes of one of the user's files."""

    data: bytes
    changed_tiles: int
    omissions: list[list[str]]  # There is a list for each asset. Each message continues the words "in TILESET, ".
    notes: list[str]  # These are printed after the count of changed tiles.
    details: list[str]  # These are printed only by -v.
