"""An asset's sidecars and stripped copy: whether those on disk are current, and writing them."""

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
    code: Code  # missing, stale or unreadable
    fault: str  # completes a sentence that starts with the output's path
    remedy: str = "run assetproc build"


def output_paths(assets: list[Asset]) -> list[str]:
    return [asset.output(suffix) for asset in assets for suffix in asset.suffixes]


def find_mismatch(measured: Measured, suffix: str, stamps: OutputStamps) -> Mismatch | None:
    """How the output on disk differs from what a build would write, if it does."""
    path = measured.asset.output(suffix)
    if stamps.is_current(path, measured.inputs):
        return None
    try:
        seen = stamp(path, os.stat(path))
        found = read_regular(path) or b""
    except (FileNotFoundError, NotADirectoryError):
        return Mismatch(Code.MISSING, "does not exist")
    except PermissionError as fault:
        return Mismatch(Code.UNREADABLE, f"cannot be read ({fault.strerror})", access_remedy())
    except OSError as fault:
        return Mismatch(Code.STALE, f"is no sidecar ({fault.strerror})")
    if measured.asset.is_in_doubt and found:  # It may well be right, and the damaged file's warning says so.
        return None
    if difference := _difference(found, measured, suffix):
        return Mismatch(Code.STALE, f"does not match the asset and its settings: {difference}")
    stamps.learn(path, measured.inputs, found, seen)
    return None


def write_output(measured: Measured, suffix: str, stamps: OutputStamps) -> list[Diagnostic]:
    path, data = measured.asset.output(suffix), _content(measured, suffix)
    try:
        inode = write_atomically(path, data)
    except OSError as fault:
        return [unwritable(path, fault)]
    measured.was_written = True
    try:
        status = os.stat(path)
        # With another inode, a build with other settings has replaced it already.
        stamps.learn(path, measured.inputs, data, stamp(path, status) if status.st_ino == inode else None)
    except OSError:  # on Windows, a virus scanner may have taken hold of it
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
