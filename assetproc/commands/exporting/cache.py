"""Remembers what each export was made from, so that a build with nothing to do need not render it again to compare."""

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


class _Entry(Struct, array_like=True, gc=False):
    inputs: bytes  # This is a digest of everything that the files were made from.
    files: list[tuple[bytes, Stamp | None]]  # A file that does not exist has no stamp.
    warnings: list[tuple[int, Diagnostic]]  # Each comes with the index of its asset.


class ExportCache:
    """The cache entries of one [[export]]. Leaving the `with` block saves them.

    An entry's key is the path of its asset, or the path of the config if the entry covers all the assets.
    """

    def __init__(self, cache_dir: str | None, table_number: int, keys: list[str]) -> None:
        self._store = Store(cache_dir, f"export_{table_number}", _Entry)
        self._old = dict(zip(keys, self._store.load(keys), strict=True))
        self._new: dict[str, _Entry] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for key, entry in self._new.items():
            if all(stamp is None or settled(stamp) for _, stamp in entry.files):
                self._store.put(key, entry)
        self._store.save()

    def get(self, key: str, inputs: bytes, assets: list[Asset]) -> Found | None:
        """Return the export's warnings if its inputs and files are unchanged, or None if it must be done again."""
        entry = self._old[key]
        if entry is None or entry.inputs != inputs:
            return None
        if any(stamp_of(os.fsdecode(path)) != stamp for path, stamp in entry.files):
            return None
        return [(assets[index], warning) for index, warning in entry.warnings]

    def put(self, key: str, inputs: bytes, assets: list[Asset], paths: Iterable[str], found: Found) -> None:
        """Remember an export, unless it has an error, or a warning about one of its files."""
        if all(asset and each.severity == "warning" and not each.path for asset, each in found):
            indices = {asset.path: index for index, asset in enumerate(assets)}
            warnings = [(indices[asset.path], each) for asset, each in found if asset]
            self._new[key] = _Entry(inputs, [(os.fsencode(path), stamp_of(path)) for path in paths], warnings)


def digest_of(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()[:16]
