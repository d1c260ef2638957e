"""Pairs the images of a folder with the descriptions there.

The pairing is part of an image's job, so the cache sees a description come or go, and rebuilds only that image.
"""

import filecmp
import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.files.paths import relative_prefix
from assetproc.files.sources import folded_name
from assetproc.formats.atlases.formats import DESCRIPTION_ENDINGS, image_name, stem_of
from assetproc.project.atlas_summaries import Summary, summaries
from assetproc.project.discovery import Folder
from assetproc.project.file_kinds import BUILD_ENDINGS, asset_kind
from assetproc.settings.sprite import SpriteSettings

_SELF_DESCRIBING = (".aseprite", ".ase")  # the JSON beside one describes its export
_STANDARD_OUTPUT = 1


class Descriptions:
    def __init__(self, folder: Folder, cache_dir: str | None) -> None:
        self._folder, self._cache_dir = folder, cache_dir
        self.warnings: dict[str, Diagnostic] = {}  # by name, of damaged files of no image; filled once an image asks

    def candidates(self, image: str, settings: SpriteSettings) -> tuple[str, ...]:
        """Those that may describe the image, whole or damaged; or the one that its settings state."""
        if settings.atlas not in ("auto", "none"):
            folder, name = os.path.split(settings.atlas)
            return (relative_prefix(folder, os.path.realpath(self._folder.prefix or ".")) + name,)
        is_cut = settings.grid not in ("none", "auto", "slices") or settings.cells != "none" or settings.rects != "none"
        if settings.atlas == "none" or is_cut or not self._by_image:
            return ()
        return tuple(self._by_image.get(folded_name(image), ()))

    @cached_property
    def _by_image(self) -> dict[str, list[str]]:
        prefix, files = self._folder.prefix, self._folder.files
        names = [
            name for name in files if name.lower().endswith(DESCRIPTION_ENDINGS) and not name.endswith(BUILD_ENDINGS)
        ]
        if not names:
            return {}
        sprites = (name for name in files if asset_kind(name) == "sprite")
        images = {folded_name(name): prefix + name for name in sprites if not name.lower().endswith(_SELF_DESCRIBING)}
        by_stem = defaultdict(set)
        for image in images:
            by_stem[image.rpartition(".")[0]].add(image)

        # Unity has a .meta for every file, and its name says whose it is, so only a worker reads it.
        metas = {name for name in names if name.lower().endswith(".meta")}
        others = sorted(name for name in names if name not in metas)
        by_image = defaultdict(list)
        for name, summary in zip(others, summaries([prefix + name for name in others], self._cache_dir), strict=True):
            owners = _owners(summary, images, by_stem.get(stem_of(name), set()))
            for image in owners:
                by_image[image].append(name)
            if summary.fault and not owners and not _is_own_output(prefix + name):
                message = f"this may be the description of an image here, but {summary.fault}"
                self.warnings[name] = warning(Code.BAD_ATLAS, message, prefix + name)
        for name in sorted(metas):
            if (image := stem_of(name)) in images:
                by_image[image].append(name)
        return by_image


def _owners(summary: Summary, images: dict[str, str], same_stem: set[str]) -> set[str]:
    """The images that a file may describe. `images` has the path of each in the folder, by its folded name."""
    named = [(name, path) for path in summary.images if (name := image_name(path)) in images]
    if summary.is_tileset and not summary.fault:  # its grid would fit any image, so a stem proves nothing
        return {name for name, path in named if not _leads_to_another(path, images[name])}
    return {name for name, _ in named} | same_stem if summary.images or summary.fault else set()


def _leads_to_another(path: str, image: str) -> bool:
    """A tileset that was copied along with its image leads to the original on one machine, and nowhere on others."""
    target = os.path.join(os.path.dirname(image), path)
    try:
        return not os.path.samefile(target, image) and not filecmp.cmp(target, image, shallow=False)
    except (OSError, ValueError):
        return False


def _is_own_output(path: str) -> bool:
    """In `build --report json > report.json`, the shell has just emptied the file."""
    with suppress(OSError):
        return os.path.samestat(os.stat(path), os.fstat(_STANDARD_OUTPUT))
    return False
