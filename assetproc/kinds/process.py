"""Takes a job through the steps of its kind. Nothing here prints or writes."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.files.sources import InputFile, Sources
from assetproc.kinds import KINDS, kind_of
from assetproc.kinds.jobs import AssetSpec, BatchStep, Job, OpenJob, Result
from assetproc.sidecar.codec import Format, encode

MAX_RECORD_BYTES = 2**28  # This is a record's size as msgpack. Loaded in Python, it takes about ten times as much.
OUT_OF_MEMORY = error(Code.TOO_LARGE, "there is not enough memory for it; split it, or use fewer --jobs")


class Task(NamedTuple):
    """A job, and the formats in which to encode its sidecars."""

    job: Job
    formats: tuple[Format, ...] = ()


class Encoded(NamedTuple):
    """One member's result as the cache keeps it. msgpack crosses a pipe several times faster than a pickled record."""

    result: bytes | None  # This is None if the asset failed.
    sidecars: dict[Format, bytes]
    diagnostics: list[Diagnostic]
    input_files: list[InputFile]


class _Work(Struct, gc=False):
    """A task on its way through the steps."""

    task: Task
    sources: list[Sources]
    value: Any  # This is what the last step returned.
    error: Diagnostic | None = None


def decode_result(data: bytes) -> Result:
    return msgspec.msgpack.decode(data, type=Result)


def steps_of(task: Task) -> tuple[Callable[[Any], Any], ...]:
    """Return the functions that, applied in order, take the task to a list with an Encoded for each member."""
    kind = kind_of(task.job.members[0].path)
    assert kind
    return _steps_of_kind(kind.name)


def measure_job(job: Job) -> list[Result]:
    """Measure a job in this process, and return a result for each member."""
    start, *steps, _ = steps_of(task := Task(job))
    work = start(task)
    for step in steps:
        work = step(work)
    return _results(work)


def measure_alone(spec: AssetSpec) -> Result:
    """Measure one asset in this process."""
    return measure_job(Job((spec,)))[0]


@cache
def _steps_of_kind(name: str) -> tuple[Callable[[Any], Any], ...]:
    guarded = (
        BatchStep(partial(_attempt_batch, step)) if isinstance(step, BatchStep) else partial(_attempt, step)
        for step in KINDS[name].module("steps").STEPS
    )
    return _start, *guarded, _encode


def _start(task: Task) -> _Work:
    sources = [Sources(member.path) for member in task.job.members]
    return _Work(task, sources, OpenJob(task.job, sources))


def _attempt(step: Callable[[Any], Any], work: _Work) -> _Work:
    if work.error is None:
        try:
            work.value = step(work.value)
        except AssetError as failure:
            work.value, work.error = None, error(failure.code, str(failure), failure.path)
        except MemoryError:
            work.value, work.error = None, OUT_OF_MEMORY
    return work


def _attempt_batch(step: BatchStep, works: list[_Work]) -> list[_Work]:
    """Take the tasks through the step together. An error is raised, unless it can only be one task's."""
    running = [work for work in works if work.error is None]
    if len(running) == 1:
        _attempt(step, running[0])
    elif running:
        for work, value in zip(running, step.run([work.value for work in running]), strict=True):
            work.value = value
    return works


def _results(work: _Work) -> list[Result]:
    results: list[Result] = [Result(None, [work.error])] * len(work.sources) if work.error else work.value
    return results


def _encode(work: _Work) -> list[Encoded]:
    """Encode the sidecars while still in the worker, where running out of memory costs only this job."""
    return [
        _encode_member(result, work.task.formats, sources.input_files)
        for result, sources in zip(_results(work), work.sources, strict=True)
    ]


def _encode_member(result: Result, formats: tuple[Format, ...], input_files: list[InputFile]) -> Encoded:
    if not result.record:
        return Encoded(None, {}, result.diagnostics, input_files)
    data = msgspec.msgpack.encode(result)
    if len(data) - len(result.stripped or b"") > MAX_RECORD_BYTES:
        message = f"its shapes take over {MAX_RECORD_BYTES >> 20} MiB; split it, or ask for fewer or simpler shapes"
        return Encoded(None, {}, [error(Code.TOO_LARGE, message)], input_files)
    sidecars = {format: encode(result.record, format) for format in formats}
    return Encoded(data, sidecars, result.diagnostics, input_files)
