"""Writes an export's files, or compares them with what would be written."""

import contextlib
import re
from collections.abc import Callable, Iterable
from typing import Any

from assetproc.diagnostics import Code, Diagnostic, error, warning
from assetproc.engines import EXPORTS
from assetproc.engines.exporting.target import FileForAll, FileForEach
from assetproc.files.writing import read_regular, write_marked
from assetproc.pipeline.progress import Progress
from assetproc.sidecar.agreement import RELATIVE_TOLERANCE

Target = FileForEach[Any] | FileForAll[Any]
# This takes the target, a file's path and its new bytes. It is `writer(progress)`, or `compare` during a check.
Save = Callable[[Target, str, bytes], list[Diagnostic]]

_NUMBER = re.compile(rb"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def load_target(name: str) -> Target:
    engine, _ = EXPORTS[name]
    target: Target = engine.module("export").TARGETS[name]
    return target


def writer(progress: Progress) -> Save:
    """Return a function that writes a file if it would change, and never replaces a file that is not ours."""

    def save(target: Target, path: str, data: bytes) -> list[Diagnostic]:
        if previous_bytes(path) == data:
            return []
        errors = write_marked(path, data, lambda old: bool(target.mark.search(old)))
        if not errors:
            progress.explain(path, "exported")
        return errors

    return save


def compare(target: Target, path: str, data: bytes) -> list[Diagnostic]:
    """Return an error if the file is missing, or differs from what a build would write."""
    old = previous_bytes(path)
    if not old:
        return [error(Code.MISSING, "this export does not exist; run assetproc build", path)]
    if not _agree(old, data):
        return [
            error(Code.STALE, "this export does not match its assets and their settings; run assetproc build", path)
        ]
    return []


def previous_bytes(path: str) -> bytes:
    """Return what the file holds now, or nothing if it cannot be read."""
    with contextlib.suppress(OSError):  # Writing the file will fail too, and will say why.
        return read_regular(path) or b""
    return b""


def is_ours(target: Target, path: str) -> bool:
    """Tell whether the file has the mark that the target puts in its exports."""
    return bool(target.mark.search(previous_bytes(path)))


def not_exported(omissions: Iterable[str]) -> list[Diagnostic]:
    """Return a warning for each different message, since many frames may lose the same thing."""
    return [warning(Code.NOT_EXPORTED, message) for message in dict.fromkeys(omissions)]


def _agree(old: bytes, new: bytes) -> bool:
    """Compare two files, apart from the line ends that git changes and another system's rounding of decimals."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    return len(old_lines) == len(new_lines) and all(map(_lines_agree, old_lines, new_lines))


def _lines_agree(old: bytes, new: bytes) -> bool:
    if old == new:
        return True
    old_parts, new_parts = _NUMBER.split(old), _NUMBER.split(new)
    if old_parts[0::2] != new_parts[0::2]:
        return False
    pairs = list(zip(old_parts[1::2], new_parts[1::2], strict=True))
    tolerance = RELATIVE_TOLERANCE * max((abs(float(number)) for _, number in pairs if b"." in number), default=0)
    return all(abs(float(one) - float(other)) <= tolerance for one, other in pairs)
