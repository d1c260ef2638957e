"""Checks whether an asset's sidecars and its stripped copy are up to date on disk, and writes them."""

import os
from typing import NamedTuple

from assetproc.diagnostics import Code, Diagnostic
from assetproc.files.sources import access_remedy, stamp
from assetproc.files.writing import read_regular, unwritable, write_atomically
from assetproc.kinds.sprite import STRIPPED_SUFFIX
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.project.assets import Asset
from assetproc.project.file_names import SIDECAR_SUFFIXES
from assetproc.sidecar.agreement import first_difference
from assetproc.sidecar.codec import Format

_FORMATS: dict[str, Format] = {suffix: format for format, suffix in SIDECAR_SUFFIXES.items()}


class Mismatch(NamedTuple):
    code: Code  # This is MISSING, STALE or UNREADABLE.
    problem: str  # This completes a sentence that starts with the output's path.
    remedy: str = "run assetproc build"


def output_paths(assets: list[Asset]) -> list[str]:
    return [asset.output(suffix) for asset in assets for suffix in asset.suffixes]


def find_mismatch(measured: Measured, suffix: str, stamps: OutputStamps) -> Mismatch | None:
    """Return how the output on disk differs from what a build would write, or None if it is up to date."""
    path = measured.asset.output(suffix)
    if stamps.is_current(path, measured.inputs):
        return None
    try:
        seen = stamp(path, os.stat(path))
        found = read_regular(path) or b""
    except (FileNotFoundError, NotADirectoryError):
        return Mismatch(Code.MISSING, "does not exist")
    except PermissionError as failure:
        return Mismatch(Code.UNREADABLE, f"cannot be read ({failure.strerror})", access_remedy())
    except OSError as failure:
        return Mismatch(Code.STALE, f"is not a sidecar ({failure.strerror})")
    if measured.asset.is_in_doubt and found:  # A project file is damaged, so the old output is kept.
        return None
    if difference := _difference(found, measured, suffix):
        return Mismatch(Code.STALE, f"does not match the asset and its settings: {difference}")
    stamps.learn(path, measured.inputs, found, seen)
    return None


def write_output(measured: Measured, suffix: str, stamps: OutputStamps) -> list[Diagnostic]:
    path, data = measured.asset.output(suffix), _content(measured, suffix)
    try:
        inode = write_atomically(path, data)
    except OSError as failure:
        return [unwritable(path, failure)]
    measured.was_written = True
    try:
        status = os.stat(path)
        # If the inode differs, another build has already replaced the file, so its stamp must not be trusted.
        stamps.learn(path, measured.inputs, data, stamp(path, status) if status.st_ino == inode else None)
    except OSError:  # On Windows, a virus scanner may have locked the file.
        stamps.learn(path, measured.inputs, data, None)
    return []


def _content(measured: Measured, suffix: str) -> bytes:
    if suffix == STRIPPED_SUFFIX:
        assert measured.result.stripped
        return measured.result.stripped
    return measured.sidecar(_FORMATS[suffix])


def _difference(found: bytes, measured: Measured, suffix: str) -> str | None:
    wanted = _content(measured, suffix)
    if found == wanted:
        return None
    if suffix == STRIPPED_SUFFIX:
        from assetproc.kinds.sprite.stripping import same_pictures

        return None if found and same_pictures(found, wanted) else "its pixels differ"
    return first_difference(found, measured.record, _FORMATS[suffix])
