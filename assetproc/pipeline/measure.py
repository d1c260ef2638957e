"""Gets each asset's result, from the cache or from a worker."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.files.sources import InputFile
from assetproc.files.store import Store
from assetproc.kinds.jobs import Result
from assetproc.kinds.process import Encoded, Task, decode_result, steps_of
from assetproc.pipeline.cache import Entry, MemberEntry, new_entry, why_outdated
from assetproc.pipeline.progress import Progress
from assetproc.project.assets import Asset
from assetproc.sidecar.codec import Format, encode
from assetproc.sidecar.records import Sidecar


class Measured(Struct, gc=False):
    """One asset's result. The record is decoded only if something asks for it."""

    asset: Asset
    diagnostics: list[Diagnostic]
    members: Sequence[MemberEntry | Encoded]  # There is one for each member of the asset's job.
    inputs: bytes  # This is a digest of all that the record was made from. It is empty if the asset failed.
    reason: str | None = None  # This says why the asset was measured. It is None if it came from the cache.
    _sidecars: dict[Format, bytes] = {}
    _result: Result | None = None
    was_written: bool = False  # One of its outputs was written in this run.

    @property
    def input_files(self) -> list[InputFile]:
        return self.members[self.asset.member].input_files

    @property
    def encoded_result(self) -> bytes:
        return self.members[self.asset.member].result or b""

    @property
    def result(self) -> Result:
        if self._result is None:
            self._result = decode_result(self.encoded_result) if self.inputs else Result(None, self.diagnostics)
        return self._result

    @property
    def record(self) -> Sidecar:
        assert self.result.record
        return self.result.record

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
    """Yield the cached assets, and then the others as the workers finish them and encode them in those formats."""
    by_job: dict[str, list[Asset]] = {}
    for asset in assets:
        by_job.setdefault(asset.job.members[0].path, []).append(asset)

    cache = Store(cache_dir, "results", Entry)
    try:
        outdated: list[tuple[list[Asset], str]] = []
        for (path, members), entry in zip(by_job.items(), cache.load(list(by_job)), strict=True):
            if force or entry is None:
                outdated.append((members, "--force" if force else "it is not in the cache"))
                continue
            reason, restamped = why_outdated(entry, members[0].job)
            if reason:
                outdated.append((members, reason))
                continue
            if restamped:
                cache.put(path, entry)
            for asset in members:
                yield Measured(asset, entry.members[asset.member].diagnostics, entry.members, entry.inputs)
        if outdated:
            yield from _measure_in_workers(outdated, tuple(formats), cache, jobs, progress)
    finally:
        cache.save()


def _measure_in_workers(
    outdated: list[tuple[list[Asset], str]],
    formats: tuple[Format, ...],
    cache: Store[Entry],
    jobs: int | None,
    progress: Progress,
) -> Iterator[Measured]:
    # These are imported here so that a run with nothing to do does not pay for them.
    from assetproc.pipeline.pool import crash_diagnostic, in_workers
    from assetproc.pipeline.worker import Crash

    tasks = [Task(assets[0].job, formats if assets[0].suffixes else ()) for assets, _ in outdated]
    paths = [assets[0].path for assets, _ in outdated]
    with closing(in_workers(steps_of, tasks, paths, jobs, progress)) as finished:
        for index, answers in finished:
            (assets, reason), job = outdated[index], tasks[index].job
            if isinstance(answers, Crash):
                yield from (Measured(asset, [crash_diagnostic(answers)], [], b"", reason) for asset in assets)
                continue
            # A failure is not cached, because its cause may be temporary, such as a lack of memory.
            entry = new_entry(job, answers) if all(answer.result for answer in answers) else None
            if entry:
                cache.put(job.members[0].path, entry)
            for asset in assets:
                answer, inputs = answers[asset.member], entry.inputs if entry else b""
                yield Measured(
                    asset, answer.diagnostics, entry.members if entry else answers, inputs, reason, answer.sidecars
                )
