"""Remembers what each output was made from, so that a run can tell that it is up to date without making it again."""

import hashlib
import os
from typing import Self

from msgspec import Struct

from assetproc.files.sources import Stamp, digest, settled, stamp
from assetproc.files.store import Store


class _Output(Struct, array_like=True, gc=False):
    inputs: bytes  # This is the digest of the same name in the asset's cache entry.
    digest: bytes
    stamp: Stamp | None


class OutputStamps:
    """What the cache knows about the outputs at some paths. Leaving the `with` block saves what was learnt."""

    def __init__(self, cache_dir: str | None, paths: list[str]) -> None:
        self._store = Store(cache_dir, "outputs", _Output)
        self._known = dict(zip(paths, self._store.load(paths), strict=True))
        self._learnt: dict[str, _Output] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for path, output in self._learnt.items():
            # A stamp is trusted only once its file is a little old, so this is tested as late as possible.
            output.stamp = output.stamp and settled(output.stamp)
            self._store.put(path, output)
        self._store.save()

    def is_current(self, path: str, inputs: bytes) -> bool:
        """Return whether the file still has the bytes that an earlier run found to be right for these inputs."""
        known = self._known.get(path)
        if known is None or known.inputs != inputs:
            return False
        try:
            seen = stamp(path, os.stat(path))
            if seen != known.stamp:
                if digest(path) != known.digest:
                    return False
                self._learnt[path] = _Output(inputs, known.digest, seen)
        except OSError:
            return False
        return True

    def learn(self, path: str, inputs: bytes, data: bytes, seen: Stamp | None) -> None:
        """Record that the bytes are right for these inputs. `seen` is a stamp that the file had with those bytes."""
        self._learnt[path] = _Output(inputs, hashlib.sha256(data).digest(), seen)
