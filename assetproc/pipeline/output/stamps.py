"""Remembers what each output was made from, so that one which is current need not be made again to tell."""

import hashlib
import os
from typing import Self

from msgspec import Struct

from assetproc.files.sources import Stamp, digest, settled, stamp
from assetproc.files.store import Store


class _Output(Struct, array_like=True, gc=False):
    inputs: bytes  # as in its asset's cache entry
    digest: bytes
    stamp: Stamp | None


class OutputStamps:
    """For the outputs at these paths. Leaving the `with` block saves what was learnt."""

    def __init__(self, cache_dir: str | None, paths: list[str]) -> None:
        self._store = Store(cache_dir, "outputs", _Output)
        self._known = dict(zip(paths, self._store.load(paths), strict=True))
        self._learnt: dict[str, _Output] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for path, output in self._learnt.items():
            # As late as can be, so that most of the files have had time to settle.
            output.stamp = output.stamp and settled(output.stamp)
            self._store.put(path, output)
        self._store.save()

    def is_current(self, path: str, inputs: bytes) -> bool:
        """Whether the file has the very bytes that were once found right for those inputs."""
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
        """These bytes are right for those inputs. `seen` is a stamp that the file had while it held them."""
        self._learnt[path] = _Output(inputs, hashlib.sha256(data).digest(), seen)
