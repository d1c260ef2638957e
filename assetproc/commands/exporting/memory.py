"""Remembers what exports were made from, so that a build with nothing to do does not make them again to compare."""

import hashlib
import os
from collections.abc import Iterable
from typing import Self

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.files.sources import Stamp, settled, stamp_of
from assetproc.files.store import Store
from assetproc.pipeline.tally import Found
from assetproc.project.assets import Asset


class _Row(Struct, array_like=True, gc=False):
    inputs: bytes
    files: list[tuple[bytes, Stamp | None]]  # A file that does not exist has no stamp.
    warnings: list[tuple[int, Diagnostic]]  # Each has the index of its asset.


class ExportMemory:
    """One export's rows, each under the path of an asset or of the config. Leaving the `with` block saves them."""

    def __init__(self, cache_dir: str | None, number: int, keys: list[str]) -> None:
        self._store = Store(cache_dir, f"export_{number}", _Row)
        self._known = dict(zip(keys, self._store.load(keys), strict=True))
        self._learnt: dict[str, _Row] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for key, row in self._learnt.items():
            if all(stamp is None or settled(stamp) for _, stamp in row.files):
                self._store.put(key, row)
        self._store.save()

    def recall(self, key: str, inputs: bytes, assets: list[Asset]) -> Found | None:
        """Return the warnings of an export whose inputs and files are unchanged, and None for any other."""
        row = self._known[key]
        if row is None or row.inputs != inputs or any(stamp_of(os.fsdecode(p)) != stamp for p, stamp in row.files):
            return None
        return [(assets[index], warning) for index, warning in row.warnings]

    def learn(self, key: str, inputs: bytes, assets: list[Asset], paths: Iterable[str], found: Found) -> None:
        """Remember an export, unless something is wrong with one of its files."""
        if all(asset and each.severity == "warning" and not each.path for asset, each in found):
            indices = {asset.path: index for index, asset in enumerate(assets)}
            warnings = [(indices[asset.path], each) for asset, each in found if asset]
            self._learnt[key] = _Row(inputs, [(os.fsencode(path), stamp_of(path)) for path in paths], warnings)


def digest_of(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()[:16]
