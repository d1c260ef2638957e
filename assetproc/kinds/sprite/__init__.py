"""Sprites: an image is cut into frames, and each frame gets its shapes."""

import os

from assetproc.diagnostics import Code
from assetproc.engines.references import Use
from assetproc.files.paths import relative_prefix
from assetproc.files.sources import folded_name
from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.formats.images.signatures import is_another_programs_ase
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import Kind, Referrers
from assetproc.settings import Settings

STRIPPED_SUFFIX = ".stripped.png"


def mask_path(file_name: str, mask: str) -> str:
    """Return the path of a sprite's mask from the sprite's folder, given the `mask` setting."""
    return os.path.normpath(mask.replace("\\", "/").replace("{stem}", os.path.splitext(file_name)[0]))


def _specify(prefix: str, name: str, settings: Settings, index: Referrers) -> AssetSpec:
    sprite = settings.sprite
    atlases: tuple[str, ...] = ()
    if sprite.atlas == "auto" and not sprite.states_cut:
        atlases = index.atlases_of(prefix, name)
    elif sprite.atlas not in ("auto", "none"):
        folder, atlas = os.path.split(sprite.atlas)
        atlases = (relative_prefix(folder, os.path.realpath(prefix or ".")) + atlas,)

    stated = index.uses_of(prefix, name)
    uses = tuple([each.use for each in stated]) if stated else ()
    if stated and sprite.atlas == "none":  # A tileset beside the image is an atlas file and a project file at once.
        refused = set(index.atlases_of(prefix, name))
        uses = tuple(
            Use("import") if refused >= set(map(os.path.basename, each.files)) else each.use for each in stated
        )
    return AssetSpec(prefix + name, sprite, atlases, uses, Code.LOOKS_LIKE_SHEET not in settings.ignore)


def _extra_outputs(settings: Settings) -> tuple[str, ...]:
    return (STRIPPED_SUFFIX,) if settings.sprite.strip_markers else ()


def _masks(prefix: str, name: str, settings: Settings, index: Referrers) -> list[str]:
    paths = dict.fromkeys(mask_path(name, mask) for mask in settings.sprite.values_of("mask") if mask != "none")
    return [path for path in paths if folded_name(path) != folded_name(name)]


def _group(settings: Settings) -> str | None:
    """Return the sprite's group, unless it shares no shape. Then it is better off in a job of its own."""
    sprite = settings.sprite
    return sprite.group if sprite.group != "none" and sprite.shares_shapes else None


KIND = Kind(
    "sprite",
    IMAGE_EXTENSIONS,
    _specify,
    helper_files=_masks,
    group=_group,
    extra_outputs=_extra_outputs,
    is_foreign=is_another_programs_ase,
    shared_extensions=frozenset({"ase"}),
)
