"""Collects a run's diagnostics and counts into its report."""

import os
from collections.abc import Iterable

from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic
from assetproc.pipeline.decisions import with_citations
from assetproc.pipeline.results import Report, Summary
from assetproc.project.assets import Asset
from assetproc.project.project import Project
from assetproc.sidecar.records import Sidecar

# A texture that repeats is no sheet, and nobody collides with one that gets no sidecar.
_ABOUT_FRAMES = (Code.LOOKS_LIKE_SHEET, Code.GUESSED_GRID)
_ONLY_WITH_A_SIDECAR = (*_ABOUT_FRAMES, Code.STRAY_MARKERS, Code.FAINT_PIXELS, Code.FAR_ORIGIN, Code.LOOSE_FIT)
_UNREAD = (Code.UNREADABLE, Code.LFS_POINTER, Code.TOO_LARGE)

Found = list[tuple[Asset | None, Diagnostic]]  # Each diagnostic comes with the asset that it is about, if any.


class Tally:
    def __init__(self, project: Project, assets: int) -> None:
        self.summary = Summary(assets=assets)
        self.records: dict[str, Sidecar] = {}
        self._project, self._strict = project, project.request.strict
        self._ignored = project.settings_under(()).ignore  # This serves for the warnings that belong to no asset.
        self._diagnostics: list[Diagnostic] = []
        self._failed: set[str] = set()

    def note(self, found: Iterable[Diagnostic]) -> None:
        """Record diagnostics that belong to no asset."""
        self._diagnostics += [d for d in found if d.severity == "error" or d.code not in self._ignored]

    def note_asset(self, asset: Asset, found: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Record an asset's diagnostics, except for the warnings that it ignores. Return those that were kept."""
        ignored = asset.settings.ignore + (() if asset.settings.sidecar else _ONLY_WITH_A_SIDECAR)
        ignored += _ABOUT_FRAMES if asset.is_in_doubt else ()  # The damaged file probably says how it is cut.
        kept = [
            replace(d, path=d.path or asset.path, message=with_citations(d.message, asset, self._project))
            for d in found
            if d.severity == "error" or d.code not in ignored
        ]
        self._diagnostics += kept
        if any(diagnostic.severity == "error" for diagnostic in kept):
            self._failed.add(asset.path)
        return kept

    def note_each(self, found: Found) -> None:
        for asset, diagnostic in found:
            if asset:
                self.note_asset(asset, [diagnostic])
            else:
                self.note([diagnostic])

    def report(self) -> Report:
        failing = ("error", "warning") if self._strict else ("error",)
        # A map is a project file and an asset at once. If it is damaged, its error says all that the warning would.
        unread = {os.path.abspath(d.path) for d in self._diagnostics if d.severity == "error" and d.code in _UNREAD}
        found = [
            d
            for d in self._diagnostics
            if d.severity == "error" or d.code not in _UNREAD or os.path.abspath(d.path) not in unread
        ]
        return Report(
            ok=not any(diagnostic.severity in failing for diagnostic in self._diagnostics),
            summary=replace(self.summary, failed=len(self._failed)),
            diagnostics=sorted(dict.fromkeys(found), key=lambda diagnostic: diagnostic.path),
            records=dict(sorted(self.records.items())),
        )
