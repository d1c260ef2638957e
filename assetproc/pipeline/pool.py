"""Takes many items through their steps in worker processes, so that a native library's crash costs only one item.

A worker is a plain child interpreter that is connected by pipes, in the same way on every system. Unlike
multiprocessing, it never imports the caller's main script, so the library works from a script with no __main__ guard.
"""

import contextlib
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import assetproc
from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.kinds.process import OUT_OF_MEMORY
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.worker import IDLE, SLOT, Crash, StepsOf

Answer = TypeVar("Answer")

_MAX_BATCH = 128
# Each worker has one core's share of work, and starting a pool of BLAS threads costs it up to 0.2 s.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def in_workers(
    steps_of: StepsOf,
    items: Sequence[Any],
    paths: Sequence[str],
    jobs: int | None,
    progress: Progress,
    slow_seconds: float = 60,
) -> Generator[tuple[int, Any]]:
    """Yield each item's index and answer as it finishes. Close the generator to stop the workers early.

    `progress` is told the path of an item that takes `slow_seconds`, or that a worker is busy with when it is stopped.
    """
    if not items:
        return
    count = min(jobs or _usable_cores(), len(items))
    batches = deque(_batches(len(items), count))
    finished: SimpleQueue[list[tuple[int, Any]] | Exception] = SimpleQueue()
    workers = [_Worker(steps_of, items) for _ in range(count)]
    busy_since: dict[int, float] = {}  # This has the time at which each current item was first seen in a worker.
    reported: set[int] = set()
    done = 0
    try:
        progress.advance(0, len(items))
        for worker in workers:
            threading.Thread(target=_feed, args=(worker, batches, finished), daemon=True).start()
        while done < len(items):
            now = time.monotonic()
            busy_since = {index: busy_since.get(index, now) for index in _current_items(workers)}
            for index in busy_since.keys() - reported:
                if now - busy_since[index] >= slow_seconds:
                    reported.add(index)
                    progress.alert(paths[index], f"still working on this after {slow_seconds:g} seconds")
            for answer in _wait_for(finished):
                done += 1
                progress.advance(done, len(items))
                yield answer
    finally:
        unfinished = _current_items(workers) if done < len(items) else []
        batches.clear()
        for worker in workers:
            worker.close()
        for index in unfinished:
            progress.alert(paths[index], "stopped while working on this")


def crash_diagnostic(crash: Crash) -> Diagnostic:
    if crash.cause.startswith(MemoryError.__name__):
        return OUT_OF_MEMORY
    remedy = "the file may be damaged or too large for memory, so export it again, and report this if it persists"
    return error(Code.CRASHED, f"reading it crashed ({crash.cause}); {remedy}")


class _Worker:
    """One child process, started when it is first needed and again after a crash."""

    def __init__(self, steps_of: StepsOf, items: Sequence[Any]) -> None:
        self._steps_of, self._items = steps_of, items
        self._process: subprocess.Popen[bytes] | None = None
        self._slot: mmap.mmap | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def answers(self, batch: Sequence[int]) -> Iterator[list[tuple[int, Any]]]:
        """Yield lists of the items' indices and answers, as the worker sends them."""
        is_fresh_single = self._process is None and len(batch) == 1
        try:
            process = self._running()
            assert process.stdin and process.stdout
            pickle.dump((self._steps_of, [(index, self._items[index]) for index in batch]), process.stdin)
            process.stdin.flush()
            while batch:
                answers = pickle.load(process.stdout)
                answered = {index for index, _ in answers}
                batch = [index for index in batch if index not in answered]
                yield answers
        except (OSError, EOFError, ValueError, MemoryError, pickle.UnpicklingError) as failure:
            status = self._stop()
            if is_fresh_single:
                yield [(batch[0], Crash(_cause(failure, status)))]
                return
            # An earlier item may have caused the crash, so an item is blamed only if it crashes a fresh worker alone.
            for index in batch:
                yield from self.answers([index])

    def current_item(self) -> int:
        slot = self._slot
        return SLOT.unpack_from(slot)[0] if slot else IDLE

    def close(self) -> None:
        """Stop the process for good."""
        self._is_closed = True
        self._stop()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise InterruptedError
            if self._process is None:
                self._process, self._slot = _start_process()
            return self._process

    def _stop(self) -> int | None:
        """Stop the process, if there is one, and return its exit status."""
        with self._lock:
            process, self._process, self._slot = self._process, None, None
        if process is None:
            return None
        process.kill()  # It holds nothing that needs saving.
        with contextlib.suppress(OSError), process:  # Leaving this block closes the pipes.
            pass
        return process.wait()


def _start_process() -> tuple[subprocess.Popen[bytes], mmap.mmap]:
    """Return a worker and its progress slot. Shared memory is far cheaper than a message for each item."""
    with tempfile.TemporaryFile(buffering=0) as shared:
        shared.write(SLOT.pack(IDLE))
        slot = mmap.mmap(shared.fileno(), SLOT.size)
        # -P keeps the current folder, where a game may have a select.py of its own, off the worker's path.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from assetproc.pipeline.worker import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=shared,  # Only the three standard streams are inherited on every system.
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": _import_path(), "PYTHONUTF8": str(sys.flags.utf8_mode)},
        )
    return process, slot


def _current_items(workers: list[_Worker]) -> list[int]:
    return [index for worker in workers if (index := worker.current_item()) != IDLE]


def _feed(worker: _Worker, batches: deque[range], finished: SimpleQueue[list[tuple[int, Any]] | Exception]) -> None:
    """Keep one worker busy until no batch is left. Each worker has a thread that runs this."""
    try:
        while batch := _take(batches):
            for answers in worker.answers(batch):
                finished.put(answers)
    except Exception as failure:
        finished.put(failure)


def _cause(failure: Exception, status: int | None) -> str:
    if isinstance(failure, MemoryError):  # This process ran out of memory while it read a huge answer.
        return MemoryError.__name__
    if status is None:
        return f"no worker process would start: {failure}"
    return f"signal {-status}" if status < 0 else f"exit status {status}"


def _wait_for(finished: SimpleQueue[list[Answer] | Exception]) -> list[Answer]:
    try:
        answers = finished.get(timeout=0.2)  # Windows delivers Ctrl-C only between waits.
    except Empty:
        return []
    if isinstance(answers, Exception):
        raise answers
    return answers


def _import_path() -> str:
    """Return this process's module path, without the folder of the caller's script unless assetproc is in it."""
    home = os.path.dirname(os.path.abspath(assetproc.__path__[0]))
    return os.pathsep.join([*filter(None, sys.path[1:]), home])


def _batches(total: int, workers: int) -> Iterator[range]:
    """Yield large batches first, since they are the quickest, and small ones last, so the workers finish together."""
    start = 0
    while start < total:
        size = max(1, min(_MAX_BATCH, (total - start) // (4 * workers)))
        yield range(start, start + size)
        start += size


def _take(batches: deque[range]) -> range | None:
    try:
        return batches.popleft()
    except IndexError:
        return None


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
