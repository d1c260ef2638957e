"""What a file is, going by its name."""

import os
from contextlib import suppress

from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.formats.meshes import MESH_EXTENSIONS
from assetproc.sidecar.codec import Format

SIDECAR_ENDINGS: dict[Format, str] = {"json": ".bounds.json", "msgpack": ".bounds.msgpack"}
STRIPPED_ENDING = ".stripped.png"
BUILD_ENDINGS = (*SIDECAR_ENDINGS.values(), STRIPPED_ENDING)
PREVIEW_ENDING = ".preview.png"
COLLISION_ENDING = ".collision.glb"

TEMPORARY_PREFIX = ".assetproc-"
TEMPORARY_ENDING = ".tmp"

_OUTPUT_ENDINGS = (*BUILD_ENDINGS, PREVIEW_ENDING, COLLISION_ENDING)
_KINDS = dict.fromkeys(IMAGE_EXTENSIONS, "sprite") | dict.fromkeys(MESH_EXTENSIONS, "model")


def asset_kind(name: str) -> str | None:
    """The kind of record that a file gets: none if it is no asset, or is one of assetproc's own outputs."""
    _, dot, ending = name.rpartition(".")
    kind = _KINDS.get(ending.lower()) if dot else None
    return None if kind and name.endswith(_OUTPUT_ENDINGS) and source_of(name) else kind


def is_asset(prefix: str, name: str) -> bool:
    """As `asset_kind`, but an .ase may be Adobe's swatches or a 3ds Max scene, which only its first bytes tell."""
    if name[-4:].lower() != ".ase":
        return bool(asset_kind(name))
    from assetproc.formats.images.signatures import HEAD_BYTES, is_another_programs_ase

    with suppress(OSError):  # measuring it will say what is wrong
        if os.path.isfile(prefix + name):
            with open(prefix + name, "rb") as file:
                return not is_another_programs_ase(file.read(HEAD_BYTES))
    return True


def source_of(name: str) -> str | None:
    """hero.png for hero.png.stripped.png. A user's own logo.stripped.png has none, and is an asset."""
    if not name.endswith(_OUTPUT_ENDINGS):
        return None
    source = name.rsplit(".", 2)[0]
    return source if asset_kind(source) else None


def is_temporary(name: str) -> bool:
    return name.startswith(TEMPORARY_PREFIX) and name.endswith(TEMPORARY_ENDING)
