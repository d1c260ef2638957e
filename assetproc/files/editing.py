"""Changes a file that belongs to the user, such as a tileset or the config, without losing anybody's work.

The file is rewritten in place. Renaming a new file over it would lose its owner, its hard links, its access list and
its extended attributes. A lock keeps other runs of assetproc out. Editors take no lock, so the file is compared with
what was read just before it is written, and the change is worked out again if somebody saved it meanwhile.
"""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import FileIO

from assetproc.files.writing import delete_temporaries, read_regular

_BACKUP_SUFFIX = ".assetproc-backup"
_ATTEMPTS = 5


def edit_file(path: str, change: Callable[[bytes], bytes]) -> bool:
    """Replace a text file's bytes with `change(old_bytes)`, and return whether that made a difference.

    `change` may be called several times. If this raises, whether an OSError or an error of `change`, the file is as
    it was.
    """
    for _ in range(_ATTEMPTS):
        old = read_regular(path) or b""
        new = change(old)
        if new == old:
            return False
        # Perforce keeps a file read-only until it is checked out. The mode is tested because root could write anyway.
        if not os.stat(path).st_mode & stat.S_IWUSR:
            raise PermissionError(0, "it is read-only; make it writable, or check it out")
        with FileIO(path, "r+") as file, locked(file):
            if _replace_if_unchanged(path, file, old, new):
                return True
    raise OSError(0, "another program keeps changing it")


def create_file(path: str, data: bytes) -> None:
    """Write a new file that will belong to the user. Raise FileExistsError rather than replace one."""
    with FileIO(path, "x") as file:
        try:
            _write_at(file, 0, data)
        except BaseException:
            file.close()
            os.unlink(path)
            raise


@contextmanager
def locked(file: FileIO) -> Iterator[None]:
    """Wait until no other run of assetproc holds the file's lock, and hold it. Other programs are not kept out."""
    if sys.platform == "win32":
        import msvcrt

        # Windows forbids reading a locked range, so the range is one byte far past the end of the file.
        far = 2**31 - 2
        file.seek(far)
        msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        try:
            yield
        finally:
            file.seek(far)
            msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)  # Closing the file releases the lock.
        yield


def _replace_if_unchanged(path: str, file: FileIO, old: bytes, new: bytes) -> bool:
    # The backup outlives this function only if the power fails, or the run is killed, in the middle of the write.
    backup = path + _BACKUP_SUFFIX
    try:
        with FileIO(backup, "w") as copy:
            os.chmod(backup, stat.S_IMODE(os.fstat(file.fileno()).st_mode))
            _write_at(copy, 0, old)
            os.fsync(copy.fileno())
        file.seek(0)
        if file.readall() != old or not _is_at(path, file):
            return False
        try:
            _overwrite(file, len(old), new)
        except BaseException:
            _overwrite(file, len(old), old)
            raise
    finally:
        delete_temporaries([backup])
    # Tiled and Godot save by renaming a new file over the old one, which leaves our write in a file with no name.
    return _is_at(path, file)


def _overwrite(file: FileIO, old_size: int, data: bytes) -> None:
    """Write so that the file is valid text after each step, and a full disk fails before any old byte is lost."""
    _write_at(file, old_size, b"\n" * (len(data) - old_size))
    _write_at(file, 0, data.ljust(old_size, b"\n"))
    file.truncate(len(data))
    os.fsync(file.fileno())


def _write_at(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    while data:
        data = data[file.write(data) :]


def _is_at(path: str, file: FileIO) -> bool:
    return os.path.samestat(os.stat(path), os.fstat(file.fileno()))
