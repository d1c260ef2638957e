"""Reads files through the cache, so that a file that has not changed costs one call to stat and is not parsed again."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from assetproc.diagnostics import AssetError
from assetproc.engines.engine import MAX_PROJECT_FILE_BYTES
from assetproc.files.installation import installation_digest
from assetproc.files.sources import InputFile, Sources, Stamp, stamp_of
from assetproc.files.store import Store

T = TypeVar("T")

_HEAD_BYTES = 2**20


class Content(Struct):
    """What could be read of a file."""

    data: bytes = b""
    is_head_only: bool = False  # The file is huge, and `data` is its first MiB.
    error: AssetError | None = None


class _Row(Struct, Generic[T], array_like=True, gc=False):
    installation: bytes
    stamp: Stamp | None
    digest: bytes
    summary: T


def cached_summaries(
    paths: Sequence[str], summarize: Callable[[str, Content], T], summary_type: type[T], cache_dir: str | None
) -> list[T]:
    """Return `summarize(path, content)` for each file, from the cache if the file is unchanged."""
    store = Store(cache_dir, summary_type.__name__, _Row[summary_type])  # type: ignore[valid-type]
    summaries = []
    for path, row in zip(paths, store.load(paths), strict=True):
        row = row if row and row.installation == installation_digest() else None
        now = stamp_of(path)
        if row is None or now is None or row.stamp != now:
            content, file = _read(path, is_huge=now is not None and now[0] >= MAX_PROJECT_FILE_BYTES)
            is_same = row is not None and row.digest == file.digest
            summary = row.summary if row and is_same else summarize(path, content)
            row = _Row(installation_digest(), file.stamp, file.digest, summary)
            if file.digest:  # A file that could not be opened is tried again next time.
                store.put(path, row)
        summaries.append(row.summary)
    store.save()
    return summaries


def _read(path: str, is_huge: bool) -> tuple[Content, InputFile]:
    sources = Sources(path)
    try:
        content = Content(sources.read(_HEAD_BYTES if is_huge else None), is_huge)
    except AssetError as error:
        content = Content(error=error)
    return content, sources.input_files[0]
