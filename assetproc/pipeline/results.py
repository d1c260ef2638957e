"""The records that a run returns."""

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.sidecar.records import Sidecar


class Summary(Struct, kw_only=True):
    """Counts of assets, and of the files removed. `failed` are the assets with any error."""

    assets: int = 0
    built: int = 0
    cached: int = 0
    failed: int = 0
    removed: int = 0


class Report(Struct, kw_only=True):
    """The outcome of a build or a check."""

    ok: bool
    summary: Summary
    diagnostics: list[Diagnostic]
    records: dict[str, Sidecar]
    """Each key is an asset's path. An asset that could not be measured has no record."""
