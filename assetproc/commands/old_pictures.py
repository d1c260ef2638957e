"""Remembers the pictures that earlier runs of `preview` drew, so that they can be reused or deleted.

A picture's name does not prove that its asset was deleted. Runs with different roots may share one output folder, so a
picture with no asset under this run's root may belong to another root. The cache therefore records each one's root.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from assetproc.files.paths import is_gone, prefix_of, relative_prefix
from assetproc.files.store import Store
from assetproc.files.writing import read_regular
from assetproc.gallery.drawing import SCRIPT_SUFFIX, is_viewer_script
from assetproc.gallery.figures import Figures, read_figures
from assetproc.project.file_names import PREVIEW_SUFFIX
from assetproc.project.project import Project


class PictureLog:
    """Records the root and the figures of each picture that is drawn. Leaving the `with` block saves the record."""

    def __init__(self, project: Project, destination: str) -> None:
        self._project, self._destination = project, destination
        self._root = os.fsencode(relative_prefix(project.root, destination))
        self._store = Store(project.cache_dir, "pictures", tuple[bytes, Figures])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.save()

    def add(self, picture: str, figures: Figures) -> None:
        self._store.put(picture, (self._root, figures))

    def figures_of(self, pictures: list[str]) -> dict[str, Figures]:
        """Return the figures of the pictures that were drawn for this root, by the pictures' paths."""
        entries = zip(pictures, self._store.load(pictures), strict=True)
        return {picture: entry[1] for picture, entry in entries if entry and entry[0] == self._root}

    def files_of_deleted_assets(self, in_use: set[str]) -> Iterator[str]:
        """Yield each picture that was drawn for a file under this root which no longer exists, and its script."""
        folders = (folder for folder in self._project.listings.walk(self._destination) if not folder.linked)
        paths = (folder.prefix + name for folder in folders for name in folder.files if name.endswith(PREVIEW_SUFFIX))
        for picture, figures in self.figures_of([path for path in paths if path not in in_use]).items():
            stem = picture.removesuffix(PREVIEW_SUFFIX)
            asset = os.path.join(self._project.root, stem.removeprefix(prefix_of(self._destination)))
            if is_gone(asset) and _version_of(picture) == figures.version:
                with suppress(OSError):
                    if is_viewer_script(read_regular(stem + SCRIPT_SUFFIX) or b""):
                        yield stem + SCRIPT_SUFFIX
                yield picture


def _version_of(picture: str) -> str | None:
    """Return the version that is stored in a picture, or None if another program has replaced the file."""
    try:
        return read_figures(picture).version
    except (OSError, SyntaxError, KeyError, ValueError):  # Pillow raises SyntaxError for a file that is not a PNG.
        return None
