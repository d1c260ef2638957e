"""Runs the command inside the test's own process, which takes a tenth as long as starting it and its workers."""

import contextlib
import io
import pickle
import subprocess
import threading
from unittest import mock

from assetproc import cli
from assetproc.pipeline import pool
from assetproc.pipeline.worker import IDLE, run_batch


class InlineWorker:
    """Takes a batch through the same steps and the same pickling as a worker process."""

    one_at_a_time = threading.Lock()

    def __init__(self, steps_of, items):
        self.steps_of, self.items = steps_of, items

    def answers(self, batch):
        steps_of, items = pickle.loads(pickle.dumps((self.steps_of, [(index, self.items[index]) for index in batch])))
        with self.one_at_a_time:
            answers = list(run_batch(steps_of, items, lambda _: None))
        yield pickle.loads(pickle.dumps(answers))

    def current_item(self):
        return IDLE

    def close(self):
        pass


def run_in_process(arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace", write_through=True) for _ in range(2))
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.object(pool, "_Worker", InlineWorker),
    ):
        status = cli.run(arguments)
    texts = (stream.buffer.getvalue().decode().replace("\r\n", "\n") for stream in (out, err))
    return subprocess.CompletedProcess(arguments, status, *texts)
