"""Which images are other sprites' masks, and so no assets themselves."""

import os
from collections import defaultdict
from collections.abc import Iterator

from assetproc.files.paths import prefix_of
from assetproc.files.sources import folded_name
from assetproc.kinds.sprite.shape_rules import mask_paths
from assetproc.project.discovery import Folder, list_folder, walk
from assetproc.project.file_kinds import asset_kind
from assetproc.project.project import Project


class Masks:
    def __init__(self, project: Project) -> None:
        self._sprites: dict[str, list[str]] = defaultdict(list)
        for folder in _folders_to_search(project):
            settings_of = project.settings_in(folder.prefix)
            for name in folder.files:
                for mask in mask_paths(name, settings_of(name).sprite) if asset_kind(name) == "sprite" else ():
                    self._sprites[_key(os.path.join(folder.prefix, mask))].append(folder.prefix + name)

    def sprites_of(self, path: str) -> list[str]:
        """The sprites that take a shape from this file: none unless it is a mask."""
        return self._sprites.get(_key(path), []) if self._sprites else []


def _folders_to_search(project: Project) -> Iterator[Folder]:
    """Enough of them that a file is a mask whichever PATHs were typed."""
    stated = project.stated_masks()
    if not stated:
        return
    paths = {os.path.abspath(path): path for path in project.paths}
    if any("/" in mask or "\\" in mask for mask in stated):  # then its sprite may lie anywhere
        paths.setdefault(os.path.abspath(project.root), project.root)
    for path in filter(os.path.isdir, paths.values()):
        yield from walk(path, project.skips_folder, project.out)
    for folder in {os.path.dirname(path) or "." for path in paths.values() if not os.path.isdir(path)}:
        yield list_folder(prefix_of(folder))


def _key(path: str) -> str:
    return folded_name(os.path.abspath(path))
