"""Writes assetproc's own files, so that none is ever half written and no file of the user's is replaced."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable

from assetproc.diagnostics import Code, Diagnostic, error

_TEMPORARY_PREFIX, _TEMPORARY_SUFFIX = ".assetproc-", ".tmp"
_ATTEMPTS = 20


def write_atomically(path: str, data: bytes) -> int:
    """Write a temporary file beside the path, and rename it over the path. Return the new file's inode number."""
    folder = os.path.dirname(path)
    for _ in range(_ATTEMPTS - 1):
        try:
            return _write_and_rename(folder, path, data)
        except FileNotFoundError:  # The folder does not exist yet, or another build deleted the temporary file.
            os.makedirs(folder or ".", exist_ok=True)
        except PermissionError as exception:
            # Windows refuses a rename while a virus scanner or another build has either file open.
            is_lasting = os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK))
            if sys.platform != "win32" or not exception.filename2 or is_lasting:
                raise
            time.sleep(0.05)
    return _write_and_rename(folder, path, data)


def write_marked(path: str, data: bytes, is_ours: Callable[[bytes], bool]) -> list[Diagnostic]:
    """Write a file whose name does not show that assetproc made it, such as an export or a report.

    An existing file is replaced only if it is empty, or if `is_ours` finds our mark in its bytes.
    """
    try:
        old = read_regular(path)
        if old and not is_ours(old):
            return [error(Code.UNWRITABLE, "assetproc did not write this file; move it, or write elsewhere", path)]
        if old != data:
            write_atomically(path, data)
    except OSError as exception:
        return [unwritable(path, exception)]
    return []


def read_regular(path: str) -> bytes | None:
    """Return the bytes of a file that is about to be replaced, or None if it does not exist."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "a folder or a device is in the way")
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def is_temporary(name: str) -> bool:
    return name.startswith(_TEMPORARY_PREFIX) and name.endswith(_TEMPORARY_SUFFIX)


def delete_temporaries(paths: Iterable[str]) -> None:
    """Delete the temporary files that a killed run left. If one belongs to a live run, that run writes it again."""
    for path in paths:
        with contextlib.suppress(OSError):
            os.unlink(path)


def unwritable(path: str, exception: OSError, action: str = "write") -> Diagnostic:
    if _is_held_open(path, exception):
        return error(Code.UNWRITABLE, f"cannot {action} it while another program has it open; close that", path)
    return error(
        Code.UNWRITABLE,
        f"cannot {action} it ({exception.strerror}); check the path, its permissions and the disk",
        path,
    )


def _is_held_open(path: str, exception: OSError) -> bool:
    """Return whether Windows refused the file because another program has it open.

    Windows reports that as "access denied". Opening the file with delete access gives a more exact error.
    """
    if sys.platform != "win32" or not isinstance(exception, PermissionError):
        return False
    import _winapi

    delete_access, share_everything, sharing_violation = 0x10000, 7, 32
    try:
        _winapi.CloseHandle(_winapi.CreateFile(path, delete_access, share_everything, 0, _winapi.OPEN_EXISTING, 0, 0))
    except OSError as refusal:
        return refusal.winerror == sharing_violation
    return False


def _write_and_rename(folder: str, path: str, data: bytes) -> int:
    # The tempfile module is not used, because only their owner may read the files that it makes.
    temporary = os.path.join(folder, f"{_TEMPORARY_PREFIX}{os.urandom(8).hex()}{_TEMPORARY_SUFFIX}")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            inode = os.fstat(file.fileno()).st_ino
        os.replace(temporary, path)
    except BaseException:
        delete_temporaries([temporary])
        raise
    return inode
