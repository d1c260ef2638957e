"""Pairs the images of a folder with the atlas files there.

The pairing is part of an image's job, so the cache sees an atlas file come or go, and rebuilds only that image.
"""

import filecmp
import os
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.engines import ATLAS_EXTENSIONS, ATLAS_FORMATS, atlas_formats_of, atlas_stem
from assetproc.engines.engine import MAX_PROJECT_FILE_BYTES
from assetproc.files.sources import folded_name, portable_name
from assetproc.formats.atlases.reading import image_name, read_atlas_file
from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.project.file_names import source_of
from assetproc.project.index.summaries import Content, cached_summaries

# The JSON beside an Aseprite file describes the image that was exported from it, and not the file itself.
_IMAGE_SUFFIXES = tuple(f".{extension}" for extension in IMAGE_EXTENSIONS - {"aseprite", "ase"})
_COMPANIONS = tuple(extension for format in ATLAS_FORMATS if format.is_companion for extension in format.extensions)
_RENAME = "name it like its image, or state it as sprite.atlas and exclude it"
_STANDARD_OUTPUT = 1


class AtlasSummary(Struct, array_like=True, gc=False):
    """What one file says. A file that is not an atlas file, such as a game's own data, has no images and no error."""

    images: tuple[str, ...] = ()
    is_tileset: bool = False
    error: str | None = None


class AtlasFiles(NamedTuple):
    by_image: dict[str, list[str]]  # The keys are folded names.
    warnings: dict[str, Diagnostic]  # These are for the files that no image can use, by their names.


def pair_atlas_files(prefix: str, files: list[str], candidates: list[str], cache_dir: str | None) -> AtlasFiles:
    """Pair up one folder. `candidates` are those of its `files` that are not images, models or outputs."""
    names = sorted(name for name in candidates if name.lower().endswith(ATLAS_EXTENSIONS))
    found = AtlasFiles(defaultdict(list), {})
    if not names:
        return found
    images = {folded_name(n): prefix + n for n in files if n.lower().endswith(_IMAGE_SUFFIXES) and not source_of(n)}
    by_stem = defaultdict(set)
    for image in images:
        by_stem[image.rpartition(".")[0]].add(image)

    to_read = [name for name in names if not name.lower().endswith(_COMPANIONS)] if images else []
    summaries = cached_summaries([prefix + name for name in to_read], _summarize, AtlasSummary, cache_dir)
    for name, summary in zip(to_read, summaries, strict=True):
        described = _described_images(summary, images, by_stem.get(atlas_stem(name), set()))
        for image in described:
            found.by_image[image].append(name)
        if not described and summary.error and not _is_own_output(prefix + name):
            message = f"this may be the atlas file of an image here, but {summary.error}"
            found.warnings[name] = warning(Code.BAD_ATLAS, message, prefix + name)
    for name in names:
        if name.lower().endswith(_COMPANIONS) and (image := folded_name(name.rpartition(".")[0])) in images:
            found.by_image[image].append(name)
    return found


def _summarize(path: str, content: Content) -> AtlasSummary:
    if content.error:
        return AtlasSummary(error=str(content.error))
    try:
        atlas = read_atlas_file(content.data, atlas_formats_of(path))
    except MemoryError:
        return AtlasSummary(error=f"there is not enough memory to read it; {_RENAME}")
    error = atlas.error and portable_name(f"the file cannot be used ({atlas.error}); repair or remove it")
    if content.is_head_only and (atlas.pages or atlas.error):
        error = (
            f"at {MAX_PROJECT_FILE_BYTES >> 20} MiB or more it is too large to search for the image's name; {_RENAME}"
        )
    return AtlasSummary(tuple(map(portable_name, atlas.images)), atlas.format.is_tileset, error)


def _described_images(summary: AtlasSummary, images: dict[str, str], same_stem: set[str]) -> set[str]:
    """Return the images that a file may describe. `images` has the path of each one in the folder, by folded name."""
    named = [(name, path) for path in summary.images for name in _images_called(image_name(path), images)]
    if summary.is_tileset and not summary.error:  # A grid would fit any image, so sharing a stem proves nothing.
        return {name for name, path in named if not _leads_to_another_image(path, images[name])}
    return {name for name, _ in named} | same_stem if summary.images or summary.error else set()


def _images_called(name: str, images: dict[str, str]) -> list[str]:
    """Find an image by name. If the name was not written in UTF-8, only its ASCII letters can be compared."""
    if "\N{REPLACEMENT CHARACTER}" not in name:
        return [name] if name in images else []
    letters = name.encode("ascii", "ignore")
    return [image for image in images if not image.isascii() and image.encode("ascii", "ignore") == letters]


def _leads_to_another_image(path: str, image: str) -> bool:
    """Return whether a tileset's path leads to a different picture from the image of that name beside the tileset.

    A tileset that was copied along with its image still leads to the original on one machine, and nowhere on others.
    """
    target = os.path.join(os.path.dirname(image), path)
    try:
        return not os.path.samefile(target, image) and not filecmp.cmp(target, image, shallow=False)
    except (OSError, ValueError):
        return False


def _is_own_output(path: str) -> bool:
    """Return whether standard output goes to the file. After `> report.json`, the shell has just emptied that file."""
    with suppress(OSError):
        return os.path.samestat(os.stat(path), os.fstat(_STANDARD_OUTPUT))
    return False
