"""Finds the files that only serve another asset, as a mask serves its sprite, and so are not assets themselves."""

import os
from collections import defaultdict
from collections.abc import Iterable

from assetproc.files.listing import Folder
from assetproc.files.sources import folded_name
from assetproc.project.file_names import asset_kind
from assetproc.project.project import Project


def find_helper_files(project: Project, folders: Iterable[Folder]) -> dict[str, list[str]]:
    """Map the `path_key` of each helper file to the assets in those folders that it serves."""
    served = defaultdict(list)
    for folder in folders:
        settings_of = project.settings_in(folder.prefix)
        for name in folder.files:
            for helper in kind.helper_files(name, settings_of(name)) if (kind := asset_kind(name)) else ():
                served[path_key(os.path.join(folder.prefix, helper))].append(folder.prefix + name)
    return served


def path_key(path: str) -> str:
    """Return a text that is equal for two paths that Windows or macOS would take for one file."""
    return folded_name(os.path.abspath(path))
