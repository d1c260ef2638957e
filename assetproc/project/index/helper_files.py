"""Finds the files that only serve another asset, as a mask serves its sprite, and so are not assets themselves."""

import os
from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from assetproc.files.listing import Folder
from assetproc.files.sources import folded_name
from assetproc.kinds.kind import Referrers
from assetproc.project.file_names import asset_kind
from assetproc.project.index.summaries import Content, cached_summaries
from assetproc.project.project import Project

_KEYS = ("sprite.mask", "model.clips_from")  # These are the settings that name helper files.


class HelperSummary(Struct, array_like=True, gc=False):
    stands_alone: bool


class HelperFiles:
    def __init__(self, project: Project, index: Referrers) -> None:
        self._project, self._index = project, index
        self._stated = {path.replace("\\", "/") for key in _KEYS for path in project.stated_values(key)}

    def in_folder(self, prefix: str) -> dict[str, list[str]]:
        """Map the name of each helper file in the folder to the paths of the assets that it serves."""
        if not self._stated:
            return {}
        folder = self._project.listings.folder(prefix)
        served = self._served_anywhere if any("/" in path for path in self._stated) else self._served_from([folder])
        found = {name: served[key] for name in folder.files if (key := path_key(prefix + name)) in served}
        to_read = [name for name in found if (kind := asset_kind(name)) and kind.stands_alone]
        summaries = cached_summaries(
            [prefix + name for name in to_read], _summarize, HelperSummary, self._project.cache_dir
        )
        assets = {name for name, summary in zip(to_read, summaries, strict=True) if summary.stands_alone}
        assets.update(name for name in found.keys() - to_read if self._is_named_as_asset(prefix, name, found[name]))
        return {name: paths for name, paths in found.items() if name not in assets}

    def _is_named_as_asset(self, prefix: str, name: str, served: list[str]) -> bool:
        """Return whether a rule treats a mask as art too, as when one frame of an animation is the mask of the others.

        A glob that is meant for a sprite also matches a mask that is named after the sprite, so that does not count.
        """
        globs = {glob for rule in self._project.rules_matching(prefix, name) for glob in rule.globs}
        if any(path != prefix + name and os.path.basename(path) == name for path in served):
            globs = {glob for glob in globs if "/" in glob}
        spelt_out = globs | (self._stated if globs else set())
        return any(folded_name(path.rpartition("/")[2]) == folded_name(name) for path in spelt_out)

    @cached_property
    def _served_anywhere(self) -> dict[str, list[str]]:
        return self._served_from(self._project.asset_folders())

    def _served_from(self, folders: list[Folder]) -> dict[str, list[str]]:
        """Map the `path_key` of each helper file to the assets in those folders that it serves."""
        served = defaultdict(list)
        for folder in folders:
            prefix, settings_of = folder.prefix, self._project.settings_in(folder.prefix)
            for name in folder.files:
                kind = asset_kind(name)
                for helper in kind.helper_files(prefix, name, settings_of(name), self._index) if kind else ():
                    served[path_key(os.path.join(prefix, helper))].append(prefix + name)
        return served


def path_key(path: str) -> str:
    """Return a text that is equal for two paths that Windows or macOS would take for one file."""
    return folded_name(os.path.abspath(path))


def _summarize(path: str, content: Content) -> HelperSummary:
    kind = asset_kind(os.path.basename(path))
    assert kind and kind.stands_alone
    return HelperSummary(content.is_head_only or kind.stands_alone(content.data))
