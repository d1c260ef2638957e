"""Writes the log, which has one unbroken block of time-stamped lines for each asset."""

import os
import time
from io import FileIO

from assetproc.diagnostics import Diagnostic, printable
from assetproc.files.editing import locked
from assetproc.kinds import KINDS
from assetproc.sidecar.records import Sidecar


def log_block(path: str, record: Sidecar | None, diagnostics: list[Diagnostic]) -> str:
    lines = [
        f"Process started for {path}",
        *(KINDS[record.kind].module("report").log_lines(record) if record else ()),
        *(f"{diagnostic.severity} {diagnostic.code}: {diagnostic.message}" for diagnostic in diagnostics),
        f"Process completed for {path}",
    ]
    now = time.strftime("%Y-%m-%d %H:%M:%S")
    return "".join(f"{now} {printable(line)}\n" for line in lines)


def append_blocks(path: str, blocks: list[str]) -> None:
    """Append the blocks under a lock, so that builds that share the log never mix their lines."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with FileIO(path, "a") as file, locked(file), open(file.fileno(), "ab", closefd=False) as buffered:
        buffered.write("".join(blocks).encode())
