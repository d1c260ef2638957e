"""Sets up standard output and error, so that they are always UTF-8 and the work goes on if nobody reads them."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class _Pipe(io.FileIO):
    """A stream that discards what is written to it once its reader has gone."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows reports a closed pipe as EINVAL.
            if isinstance(error, ConnectionError) or error.errno in (errno.EINVAL, errno.EBADF):
                return len(data)
            raise


def reopen_standard_streams() -> None:
    sys.stdout, sys.stderr = _reopened(sys.stdout), _reopened(sys.stderr)


def _reopened(stream: TextIO | None) -> TextIO:
    if stream is None:  # The stream was closed before the program started.
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    # A pipe on Windows would otherwise refuse most of the world's file names.
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if stream.isatty():
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=True)
