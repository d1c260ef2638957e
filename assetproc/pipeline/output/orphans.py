"""Reports and deletes the outputs that no build asks for any more."""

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
from assetproc.project.project import Project


def orphan_diagnostics(orphans: dict[str, str], severity: Severity) -> list[Diagnostic]:
    """Return a diagnostic for each orphan. `with_remedy` completes its message, if the file is not pruned."""
    found = []
    for path, lost in orphans.items():
        cause = f"{lost} is a mask, not an asset" if os.path.lexists(lost) else f"its asset {lost} is not on disk"
        found.append(Diagnostic(path, severity, Code.ORPHAN, cause))
    return found


def ignores_orphan(project: Project, lost_asset: str) -> bool:
    """Tell whether a build should keep quiet about the asset's orphans. It still prunes them if it is asked to."""
    folder, name = os.path.split(lost_asset)
    return not project.prune and Code.ORPHAN in project.settings_in(folder)(name).ignore


def unwanted_diagnostics(
    measured: Measured, suffixes: Iterable[str], stamps: OutputStamps, severity: Severity
) -> list[Diagnostic]:
    """Report the asset's sidecars that are no longer built and are out of date.

    After a change of format, the game may still be loading the old one.
    """
    message = "the settings no longer ask for this sidecar, and its shapes are out of date"
    return [
        Diagnostic(measured.asset.output(suffix), severity, Code.STALE, message)
        for suffix in suffixes
        if suffix != STRIPPED_SUFFIX and (found := find_mismatch(measured, suffix, stamps)) and found.code == Code.STALE
    ]


def with_remedy(diagnostic: Diagnostic, linked: set[str]) -> Diagnostic:
    remedy = "delete it, or run assetproc build --prune"
    if is_behind_link(diagnostic.path, linked):
        remedy = "delete it by hand, since it is behind a link"
    return replace(diagnostic, message=f"{diagnostic.message}; {remedy}")


def is_behind_link(path: str, linked: set[str]) -> bool:
    return prefix_of(os.path.dirname(path) or ".") in linked


def delete(path: str, explanation: str, out: str | None, tally: Tally, progress: Progress) -> None:
    """Delete a file, and those folders in `out` that this leaves empty."""
    try:
        os.unlink(path)
    except FileNotFoundError:  # Another build has deleted it already.
        return
    except OSError as error:
        tally.note([unwritable(path, error, "delete")])
        return
    tally.summary.removed += 1
    progress.explain(path, explanation)
    folder = os.path.dirname(path)
    with suppress(OSError):  # The folder is not empty.
        while out and relative_path(folder, out):
            os.rmdir(folder)
            folder = os.path.dirname(folder)
