"""Writing and deleting, such that no file is ever half written and none of the user's is lost."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable

from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.project.file_kinds import TEMPORARY_ENDING, TEMPORARY_PREFIX

_ATTEMPTS = 20


def write_atomically(path: str, data: bytes) -> int:
    """Write beside the file, then rename over it. Gives the new file's inode number."""
    folder = os.path.dirname(path)
    for _ in range(_ATTEMPTS - 1):
        try:
            return _write_and_rename(folder, path, data)
        except FileNotFoundError:  # the folder is new, or another build has swept the temporary file away
            os.makedirs(folder or ".", exist_ok=True)
        except PermissionError as fault:
            # Windows refuses a rename while a virus scanner or another build has either file open.
            is_lasting = os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK))
            if sys.platform != "win32" or not fault.filename2 or is_lasting:
                raise
            time.sleep(0.05)
    return _write_and_rename(folder, path, data)


def write_marked(path: str, data: bytes, is_ours: Callable[[bytes], bool]) -> list[Diagnostic]:
    """Write a file whose name does not show it to be ours. One that is in the way must be empty or bear our mark."""
    try:
        old = read_regular(path)
        if old and not is_ours(old):
            return [error(Code.UNWRITABLE, "assetproc did not write this file; move it, or write elsewhere", path)]
        if old != data:
            write_atomically(path, data)
    except OSError as fault:
        return [unwritable(path, fault)]
    return []


def read_regular(path: str) -> bytes | None:
    """The bytes of a file that is about to be replaced, or None if there is none."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "a folder or a device is in the way")
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def sweep(temporaries: list[str]) -> None:
    """Delete what a killed build left. A running build whose file goes with them just writes it again."""
    for path in temporaries:
        with contextlib.suppress(OSError):
            os.unlink(path)


def unwritable(path: str, fault: OSError, action: str = "write") -> Diagnostic:
    if _is_held_open(path, fault):
        return error(Code.UNWRITABLE, f"cannot {action} it while another program has it open; close that", path)
    return error(
        Code.UNWRITABLE, f"cannot {action} it ({fault.strerror}); check the path, its permissions and the disk", path
    )


def _is_held_open(path: str, fault: OSError) -> bool:
    """Windows says "access denied" for a file that is in use. Asked to open it for deleting, it tells the two apart."""
    if sys.platform != "win32" or not isinstance(fault, PermissionError):
        return False
    import _winapi

    delete_access, share_everything, sharing_violation = 0x10000, 7, 32
    try:
        _winapi.CloseHandle(_winapi.CreateFile(path, delete_access, share_everything, 0, _winapi.OPEN_EXISTING, 0, 0))
    except OSError as refusal:
        return refusal.winerror == sharing_violation
    return False


def _write_and_rename(folder: str, path: str, data: bytes) -> int:
    # Not tempfile, whose files only their owner may read.
    temporary = os.path.join(folder, f"{TEMPORARY_PREFIX}{os.urandom(8).hex()}{TEMPORARY_ENDING}")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            inode = os.fstat(file.fileno()).st_ino
        os.replace(temporary, path)
    except BaseException:
        sweep([temporary])
        raise
    return inode
