"""Finds the user's Tiled tilesets that name an image, wherever under the root they lie."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from assetproc.diagnostics import AssetError
from assetproc.engines import TILESET_ENDINGS
from assetproc.engines.tiled.edit.update import images_in
from assetproc.files.sources import folded_name, read_file
from assetproc.project.assets import Asset
from assetproc.project.discovery import Folder, list_folder, walk
from assetproc.project.project import Project


class Mention(NamedTuple):
    tileset: str  # its path
    image: str  # as the tileset spells it
    image_path: str


_Mentions = dict[str, list[Mention]]  # by the image's `_key`


class TilesetIndex:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_files: dict[tuple[str, ...], _Mentions] = {}
        self._by_folder: dict[str, _Mentions] = {}

    def mentions_of(self, asset: Asset) -> list[Mention]:
        """In the tilesets that describe it; else in those beside it; else in those anywhere."""
        prefix = asset.place.source
        descriptions = tuple(os.path.normpath(os.path.join(prefix, name)) for name in asset.atlases)
        if descriptions not in self._by_files:
            self._by_files[descriptions] = _mentions(descriptions)
        if prefix not in self._by_folder:
            self._by_folder[prefix] = _mentions(self._tilesets_in(list_folder(prefix)))
        nearest = _of(asset.path, self._by_files[descriptions]) or _of(asset.path, self._by_folder[prefix])
        return nearest or _of(asset.path, self._everywhere)

    @cached_property
    def _everywhere(self) -> _Mentions:
        folders = walk(self._project.root, self._project.skips_folder, self._project.out)
        return _mentions(path for folder in folders for path in self._tilesets_in(folder))

    def _tilesets_in(self, folder: Folder) -> list[str]:
        names = sorted(name for name in folder.files if name.lower().endswith(TILESET_ENDINGS))
        return [folder.prefix + name for name in self._project.not_excluded(folder.prefix, names)]


def _mentions(paths: Iterable[str]) -> _Mentions:
    mentions = defaultdict(list)
    for path in paths:
        with contextlib.suppress(OSError, AssetError, ValueError):  # measuring an image reports its damaged tileset
            for image in images_in(read_file(path)[0]):
                found = os.path.join(os.path.dirname(path), image.replace("\\", "/"))
                mentions[_key(found)].append(Mention(path, image, found))
    return mentions


def _of(path: str, mentions: _Mentions) -> list[Mention]:
    """Where letter case tells files apart, a name that is another file's does not stand for this one."""
    return [each for each in mentions.get(_key(path), []) if not _is_other_file(each.image_path, path)]


def _is_other_file(one: str, other: str) -> bool:
    try:
        return not os.path.samefile(one, other)
    except OSError:
        return False


def _key(path: str) -> str:
    """A tileset that was saved on Windows or macOS may spell a name in another letter case."""
    return folded_name(os.path.realpath(path))
