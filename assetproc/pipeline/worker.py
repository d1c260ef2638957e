"""The program that a worker process runs: batches come in on one pipe, and their answers go out on the other."""

import gc
import mmap
import os
import pickle
import signal
import struct
import threading
import time
from collections.abc import Callable, Generator
from functools import partial
from queue import SimpleQueue
from typing import Any, BinaryIO, NamedTuple

from assetproc.stages import Stages, in_turns

_Batch = tuple[Callable[[Any], Any], list[tuple[int, Any]]]  # each item with its index

SLOT = struct.Struct("q")  # memory shared with the parent, which holds the index of the item in hand
IDLE = -1
_REPLY_SECONDS = 0.2  # quick items are answered together, and slow ones, whose answers may be large, one by one


class Crash(NamedTuple):
    """Stands for the answer of an item that ended its worker, or raised what nobody expected."""

    cause: str


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(100_000)  # collecting after each reply costs less, and frees a large asset's arrays sooner
    # Native readers print. With the pipes moved off the standard streams, that cannot garble an answer.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    slot = mmap.mmap(2, SLOT.size)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)

    batches: SimpleQueue[_Batch] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, batches), daemon=True).start()
    while True:
        function, items = batches.get()
        answers, due = [], time.monotonic() + _REPLY_SECONDS
        works = [(index, _attempt(function, item)) for index, item in items]
        for count, answer in enumerate(in_turns(works, partial(SLOT.pack_into, slot, 0)), 1):
            SLOT.pack_into(slot, 0, IDLE)
            answers.append(answer)
            if count == len(items) or time.monotonic() > due:
                pickle.dump(answers, replies)
                replies.flush()
                gc.collect(1)
                answers, due = [], time.monotonic() + _REPLY_SECONDS


def _listen(requests: BinaryIO, batches: SimpleQueue[_Batch]) -> None:
    """On a thread of its own, so that a parent that is killed ends the worker even in the middle of an item."""
    try:
        while True:
            batches.put(pickle.load(requests))
    finally:
        os._exit(1)


def _attempt(function: Callable[[Any], Any], item: Any) -> Stages[Any]:
    try:
        answer = function(item)
        return (yield from answer) if isinstance(answer, Generator) else answer
    except Exception as fault:
        import traceback

        where = traceback.extract_tb(fault.__traceback__)[-1]
        return Crash(f"{type(fault).__name__}: {fault}, at {os.path.basename(where.filename)}:{where.lineno}")
