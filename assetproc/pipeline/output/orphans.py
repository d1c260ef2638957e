"""Outputs that no build asks for any more, and deleting them."""

import os
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, Severity
from assetproc.files.paths import prefix_of, relative_path
from assetproc.files.writing import unwritable
from assetproc.kinds.sprite import STRIPPED_SUFFIX
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.output.sidecars import find_mismatch
from assetproc.pipeline.output.stamps import OutputStamps
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.tally import Tally


def orphan_faults(orphans: dict[str, str], severity: Severity) -> list[Diagnostic]:
    """Like `unwanted_faults`, these lack a remedy until it is known that the files stay."""
    faults = []
    for path, lost in orphans.items():
        cause = f"{lost} is a mask, not an asset" if os.path.lexists(lost) else f"its asset {lost} is not on disk"
        faults.append(Diagnostic(path, severity, Code.ORPHAN, cause))
    return faults


def unwanted_faults(
    measured: Measured, suffixes: Iterable[str], stamps: OutputStamps, severity: Severity
) -> list[Diagnostic]:
    """A sidecar that is no longer built, as after a change of format, may still be the one that the game loads."""
    fault = "the settings no longer ask for this sidecar, and its shapes are out of date"
    return [
        Diagnostic(measured.asset.output(suffix), severity, Code.STALE, fault)
        for suffix in suffixes
        if suffix != STRIPPED_SUFFIX and (found := find_mismatch(measured, suffix, stamps)) and found.code == Code.STALE
    ]


def with_remedy(fault: Diagnostic, linked: set[str]) -> Diagnostic:
    remedy = "delete it, or run assetproc build --prune"
    if is_behind_link(fault.path, linked):
        remedy = "delete it by hand, since it is behind a link"
    return replace(fault, message=f"{fault.message}; {remedy}")


def is_behind_link(path: str, linked: set[str]) -> bool:
    return prefix_of(os.path.dirname(path) or ".") in linked


def delete(path: str, explanation: str, out: str | None, tally: Tally, progress: Progress) -> None:
    """Delete a file, and those folders in `out` that this leaves empty."""
    try:
        os.unlink(path)
    except FileNotFoundError:  # another build was quicker
        return
    except OSError as fault:
        tally.note([unwritable(path, fault, "delete")])
        return
    tally.summary.removed += 1
    progress.explain(path, explanation)
    folder = os.path.dirname(path)
    with suppress(OSError):  # it holds something else
        while out and relative_path(folder, out):
            os.rmdir(folder)
            folder = os.path.dirname(folder)
