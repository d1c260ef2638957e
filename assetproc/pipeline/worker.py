"""The program that a worker process runs. Batches of items come in on one pipe, and their answers go out on another."""

import gc
import mmap
import os
import pickle
import signal
import struct
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from queue import SimpleQueue
from typing import Any, BinaryIO, NamedTuple

from assetproc.kinds.jobs import BatchStep

Step = Callable[[Any], Any]
StepsOf = Callable[[Any], Sequence[Step]]  # This returns the functions that take an item to its answer, in order.
_Batch = tuple[StepsOf, list[tuple[int, Any]]]  # Each item comes with its index.
_Running = tuple[int, Any, Iterator[Step]]  # An item's index, its latest value, and the steps that remain.

# The progress slot is memory that the parent shares. It holds the index of the item that the worker is busy with.
SLOT = struct.Struct("q")
IDLE = -1

_REPLY_SECONDS = 0.2  # Quick items are answered together. Slow ones, whose answers may be large, go one by one.
_PASS_SECONDS = 0.05  # This is too short to fill much memory, so two large assets are never held at once.


class Crash(NamedTuple):
    """Takes the place of the answer for an item that killed its worker, or raised an unexpected exception."""

    cause: str


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    gc.set_threshold(100_000)  # Collecting after each reply costs less, and frees a large asset's arrays sooner.

    # Native libraries print to the standard streams, so the pipes are moved to where that cannot garble an answer.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    slot = mmap.mmap(2, SLOT.size)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)

    batches: SimpleQueue[_Batch] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, batches), daemon=True).start()
    while True:
        steps_of, items = batches.get()
        answers, due = [], time.monotonic() + _REPLY_SECONDS
        for count, answer in enumerate(run_batch(steps_of, items, partial(SLOT.pack_into, slot, 0)), 1):
            SLOT.pack_into(slot, 0, IDLE)
            answers.append(answer)
            if count == len(items) or time.monotonic() > due:
                pickle.dump(answers, replies)
                replies.flush()
                gc.collect(1)
                answers, due = [], time.monotonic() + _REPLY_SECONDS


def run_batch(
    steps_of: StepsOf, items: list[tuple[int, Any]], show_busy: Callable[[int], None]
) -> Iterator[tuple[int, Any]]:
    """Yield each item's index and answer.

    Many items go through one step before any goes through the next. That keeps the step's code in the processor's
    caches, and lets a BatchStep take them all in one call. When a pass over the items takes too long, the items that
    it has reached are finished first.
    """
    groups = [deque((index, item, iter(steps_of(item))) for index, item in items)]
    while groups:
        waiting, due = groups.pop(), time.perf_counter() + _PASS_SECONDS
        advanced: deque[_Running] = deque()
        batches: dict[BatchStep, list[_Running]] = defaultdict(list)
        while waiting and time.perf_counter() < due:
            index, value, steps = waiting.popleft()
            step = None if isinstance(value, Crash) else next(steps, None)
            if step is None:
                yield index, value
            elif isinstance(step, BatchStep):
                batches[step].append((index, value, steps))
            else:
                show_busy(index)
                advanced.append((index, _attempt(step, value), steps))
        while batches:
            advanced += _run_together(*batches.popitem(), show_busy)
        groups += filter(None, [waiting, advanced])


def _run_together(step: BatchStep, batch: list[_Running], show_busy: Callable[[int], None]) -> list[_Running]:
    """Take the items through the step in one call. If that fails, take each alone, so that only the cause fails."""
    indices, values, remaining = zip(*batch, strict=True)
    show_busy(indices[-1])
    results = _attempt(step.run, list(values))
    if isinstance(results, Crash):
        results = [_attempt(step, value) for value in values]
    return list(zip(indices, results, remaining, strict=True))


def _listen(requests: BinaryIO, batches: SimpleQueue[_Batch]) -> None:
    """Receive batches. This has its own thread, so that the worker exits at once when its parent is killed."""
    try:
        while True:
            batches.put(pickle.load(requests))
    finally:
        os._exit(1)


def _attempt(step: Step, value: Any) -> Any:
    try:
        return step(value)
    except Exception as error:
        import traceback

        where = traceback.extract_tb(error.__traceback__)[-1]
        return Crash(f"{type(error).__name__}: {error}, at {os.path.basename(where.filename)}:{where.lineno}")
