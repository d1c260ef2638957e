"""Gets every asset's result, from the cache or from a worker. Every command reaches `process` through here."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.files.sources import InputFile
from assetproc.files.store import Store
from assetproc.pipeline.cache import Entry, new_entry, why_outdated
from assetproc.pipeline.progress import Progress
from assetproc.process import Encoded, Result, decode_result, process_encoded
from assetproc.project.assets import Asset
from assetproc.sidecar.codec import Format, encode
from assetproc.sidecar.models import Model
from assetproc.sidecar.sprites import Sprite


class Measured(Struct, gc=False):
    asset: Asset
    diagnostics: list[Diagnostic]
    input_files: list[InputFile]
    entry: Entry | None  # None if the asset failed
    reason: str | None = None  # why it was measured in this run; None if it came from the cache
    _sidecars: dict[Format, bytes] = {}
    _result: Result | None = None

    @property
    def result(self) -> Result:
        if self._result is None:
            self._result = decode_result(self.entry.result) if self.entry else Result(None, self.diagnostics)
        return self._result

    @property
    def record(self) -> Sprite | Model:
        assert self.result.record
        return self.result.record

    @property
    def inputs(self) -> bytes:
        """A digest of all that it was made from."""
        assert self.entry
        return self.entry.inputs

    def sidecar(self, format: Format) -> bytes:
        if format not in self._sidecars:
            self._sidecars[format] = encode(self.record, format)
        return self._sidecars[format]


def measure(
    assets: list[Asset],
    formats: Sequence[Format],
    cache_dir: str | None,
    force: bool,
    jobs: int | None,
    progress: Progress,
) -> Generator[Measured]:
    """Cached assets first, then the others as they finish, with their sidecars encoded in those formats."""
    cache = Store(cache_dir, "results", Entry)
    try:
        outdated: list[tuple[Asset, str]] = []
        for asset, entry in zip(assets, cache.load([asset.path for asset in assets]), strict=True):
            if force or entry is None:
                outdated.append((asset, "--force" if force else "it is not in the cache"))
                continue
            reason, restamped = why_outdated(entry, asset)
            if reason:
                outdated.append((asset, reason))
                continue
            if restamped:
                cache.put(asset.path, entry)
            yield Measured(asset, entry.diagnostics, entry.input_files, entry)
        if outdated:
            yield from _measure_anew(outdated, tuple(formats), cache, jobs, progress)
    finally:
        cache.save()


def _measure_anew(
    outdated: list[tuple[Asset, str]],
    formats: tuple[Format, ...],
    cache: Store[Entry],
    jobs: int | None,
    progress: Progress,
) -> Iterator[Measured]:
    # A run with nothing to do is spared these imports.
    from assetproc.pipeline.pool import crash_diagnostic, in_workers
    from assetproc.pipeline.worker import Crash

    work = [(asset.job, formats if asset.endings else ()) for asset, _ in outdated]
    paths = [asset.path for asset, _ in outdated]
    answers: Generator[tuple[int, Encoded | Crash]] = in_workers(process_encoded, work, paths, jobs, progress)
    with closing(answers):
        for index, answer in answers:
            asset, reason = outdated[index]
            if isinstance(answer, Crash):
                yield Measured(asset, [crash_diagnostic(answer)], [], None, reason)
                continue
            entry = None
            if answer.result:  # a failure is not kept, since its cause may pass, as a lack of memory does
                entry = new_entry(asset, answer.input_files, answer.diagnostics, answer.result)
                cache.put(asset.path, entry)
            yield Measured(asset, answer.diagnostics, answer.input_files, entry, reason, answer.sidecars)
