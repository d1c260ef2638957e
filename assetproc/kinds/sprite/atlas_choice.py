"""Chooses the atlas file that belongs to an image, and the page in that file which describes the image."""

import os
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.engines import ATLAS_FORMATS, atlas_formats_of, atlas_stem
from assetproc.files.sources import Sources, folded_name, portable_name
from assetproc.formats.atlases.cells import Page, Size
from assetproc.formats.atlases.placing import NO_FRAMES, mostly_fits, place_page
from assetproc.formats.atlases.reading import AtlasFile, image_name, read_atlas_file

_OR_NONE = 'or set sprite.atlas = "none"'
_CONVERT = "export it for TexturePacker's JSON, Sparrow, libGDX, Animate, cocos2d, Tiled or Unity"
_MAX_WARNINGS = 5

# The images of one atlas come to a worker one after another, so the file is parsed only once for all of them.
_read_once = lru_cache(maxsize=4)(read_atlas_file)


def stated_page(sources: Sources, reference: str, size: Size) -> tuple[Page, list[Diagnostic]]:
    """Return the image's page in the atlas file that sprite.atlas names. Raise AssetError if it cannot be used."""
    atlas = _read_once(sources.read_beside(reference), ATLAS_FORMATS)
    try:
        if not atlas.pages:
            raise ValueError(atlas.error or f"{NO_FRAMES}, or assetproc wrote it")
        page = place_page(_page_for_image(atlas, sources.name), os.path.splitext(sources.name)[0], size)
    except ValueError as error:
        raise AssetError(Code.BAD_ATLAS, _cannot_use(reference, error, _remedy(error))) from None
    return replace(page, file=portable_name(reference)), _warnings(page, reference)


def found_page(sources: Sources, candidates: Sequence[str], size: Size) -> tuple[Page | None, list[Diagnostic]]:
    """Return the image's page from the atlas files beside it, trying their formats in order of rank.

    A damaged file fails the asset, unless a file in a better format has already provided a page.
    """
    read = sorted(((name, *_read(sources, name)) for name in candidates), key=lambda each: each[1].format.rank)
    page: Page | None = None
    warnings: list[Diagnostic] = []
    for _, group in groupby(read, key=lambda each: each[1].format.rank):
        atlases = {}
        for name, atlas, damage in group:
            if damage and not page:
                raise damage
            if damage:
                warnings.append(warning(Code.BAD_ATLAS, str(damage)))
            elif atlas.pages:
                atlases[name] = atlas
        page = page or _choose(atlases, sources.name, size, warnings)
    return page, warnings


def _read(sources: Sources, name: str) -> tuple[AtlasFile, AssetError | None]:
    try:
        atlas = _read_once(sources.read_beside(name), atlas_formats_of(name))
    except AssetError as error:
        code = Code.LFS_POINTER if error.code == Code.LFS_POINTER else Code.BAD_ATLAS
        unread = read_atlas_file(b"", atlas_formats_of(name))  # This has the format that the extension suggests.
        return unread, AssetError(code, f"{error}, {_OR_NONE}")
    if atlas.error:
        remedy = f"repair it, export it again, {_OR_NONE}"
        return atlas, AssetError(Code.BAD_ATLAS, _cannot_use(name, atlas.error, remedy))
    return atlas, None


def _choose(atlases: dict[str, AtlasFile], image: str, size: Size, warnings: list[Diagnostic]) -> Page | None:
    """Return the page of the first usable atlas file that is named like the image, or else of the only other one."""
    stem = os.path.splitext(image)[0]
    same_stem = [name for name in atlases if atlas_stem(name) in (folded_name(stem), folded_name(image))]
    others = [name for name in atlases if name not in same_stem]
    # A tileset is often kept both as XML and as JSON.
    tilings = {(page.tiling, page.color_key) for name in others for page in atlases[name].pages}
    agree = len(others) == 1 or (len(tilings) == 1 and all(tiling for tiling, _ in tilings))
    for name in same_stem + (others[:1] if agree else []):
        try:
            page = _page_for_image(atlases[name], image)
            if page.image and image_name(page.image) != folded_name(image) and not mostly_fits(page, size):
                raise ValueError(f"it names '{page.image}', and its frames do not fit this image")
            page = place_page(page, stem, size)
        except ValueError as error:
            warnings.append(warning(Code.BAD_ATLAS, _cannot_use(name, error, f"{_remedy(error)}, {_OR_NONE}")))
        else:
            warnings += _warnings(page, name)
            return replace(page, file=portable_name(name))
    if others and not agree:
        both = " and ".join(f"'{portable_name(name)}'" for name in others[:2])
        warnings.append(warning(Code.BAD_ATLAS, f"{both} both describe this image; choose one with sprite.atlas"))
    return None


def _page_for_image(atlas: AtlasFile, image: str) -> Page:
    pages = atlas.pages
    ours = [page for page in pages if image_name(page.image) == folded_name(image)] or pages
    if len(ours) > 1:
        raise ValueError(f"it has {len(pages)} pages, and either none or several of them name this image")
    return ours[0]


def _warnings(page: Page, reference: str) -> list[Diagnostic]:
    messages = page.warnings
    if len(messages) > _MAX_WARNINGS + 1:
        more = len(messages) - _MAX_WARNINGS
        messages = [*messages[:_MAX_WARNINGS], f"has {more} more such problems; export it again"]
    return [warning(Code.BAD_ATLAS, portable_name(f"'{reference}' {message}")) for message in messages]


def _remedy(error: ValueError) -> str:
    return _CONVERT if str(error).startswith(NO_FRAMES) else "export it again"


def _cannot_use(reference: str, cause: object, remedy: str) -> str:
    return portable_name(f"cannot use the atlas file '{reference}' ({cause}); {remedy}")
