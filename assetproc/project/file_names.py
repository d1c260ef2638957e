"""Tells from a file's name whether it is an asset or one of assetproc's outputs."""

import os
from contextlib import suppress

from assetproc.kinds import kind_of
from assetproc.kinds.kind import Kind
from assetproc.kinds.sprite import STRIPPED_SUFFIX
from assetproc.sidecar.codec import Format

SIDECAR_SUFFIXES: dict[Format, str] = {"json": ".bounds.json", "msgpack": ".bounds.msgpack"}
BUILD_SUFFIXES = (*SIDECAR_SUFFIXES.values(), STRIPPED_SUFFIX)
PREVIEW_SUFFIX = ".preview.png"

# An export or a preview that has the extension of an asset must be listed, or the next build would measure it.
_OUTPUT_SUFFIXES = (*BUILD_SUFFIXES, PREVIEW_SUFFIX, ".collision.glb")
_HEAD_BYTES = 1024


def asset_kind(name: str) -> Kind | None:
    """Return the kind that the file's extension stands for, unless the file is one of assetproc's own outputs."""
    kind = kind_of(name)
    if kind is None or (kind.generic_extensions and name.rpartition(".")[2].lower() in kind.generic_extensions):
        return None
    return None if name.endswith(_OUTPUT_SUFFIXES) and source_of(name) else kind


def checked_kind(prefix: str, name: str) -> Kind | None:
    """Return what `asset_kind` does, but look inside a file whose extension other programs use too."""
    kind = asset_kind(name)
    if kind and kind.is_foreign and name.rpartition(".")[2].lower() in kind.shared_extensions:
        with suppress(OSError):  # Measuring the file will report what is wrong with it.
            if os.path.isfile(prefix + name):
                with open(prefix + name, "rb") as file:
                    return None if kind.is_foreign(file.read(_HEAD_BYTES)) else kind
    return kind


def source_of(name: str) -> str | None:
    """Return the asset that an output is named after: hero.png for hero.png.stripped.png.

    The user's own logo.stripped.png has none, since "logo" is no asset's name.
    """
    if not name.endswith(_OUTPUT_SUFFIXES):
        return None
    source = name.rsplit(".", 2)[0]
    return source if kind_of(source) and not source_of(source) else None
