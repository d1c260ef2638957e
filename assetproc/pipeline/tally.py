"""Collects a run's diagnostics and counts into its report."""

from collections.abc import Iterable

from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic
from assetproc.pipeline.results import Report, Summary
from assetproc.project.assets import Asset
from assetproc.sidecar.records import Sidecar

# A texture that repeats is no sheet, and nobody collides with one that gets no sidecar.
_ONLY_WITH_A_SIDECAR = (Code.LOOKS_LIKE_SHEET, Code.STRAY_MARKERS, Code.FAINT_PIXELS, Code.FAR_ORIGIN, Code.LOOSE_FIT)


class Tally:
    def __init__(self, assets: int, ignored: tuple[Code, ...], strict: bool) -> None:
        """`ignored` serves for the warnings that belong to no asset."""
        self.summary = Summary(assets=assets)
        self.records: dict[str, Sidecar] = {}
        self._ignored, self._strict = ignored, strict
        self._diagnostics: list[Diagnostic] = []
        self._failed: set[str] = set()

    def note(self, found: Iterable[Diagnostic]) -> None:
        """Record diagnostics that belong to no asset."""
        self._diagnostics += [d for d in found if d.severity == "error" or d.code not in self._ignored]

    def note_asset(self, asset: Asset, found: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Record an asset's diagnostics, less the warnings that it ignores. Gives those that were kept."""
        ignored = asset.settings.ignore + (() if asset.settings.sidecar else _ONLY_WITH_A_SIDECAR)
        kept = [replace(d, path=d.path or asset.path) for d in found if d.severity == "error" or d.code not in ignored]
        self._diagnostics += kept
        if any(diagnostic.severity == "error" for diagnostic in kept):
            self._failed.add(asset.path)
        return kept

    def report(self) -> Report:
        failing = ("error", "warning") if self._strict else ("error",)
        return Report(
            ok=not any(diagnostic.severity in failing for diagnostic in self._diagnostics),
            summary=replace(self.summary, failed=len(self._failed)),
            diagnostics=sorted(self._diagnostics, key=lambda diagnostic: diagnostic.path),
            records=dict(sorted(self.records.items())),
        )
