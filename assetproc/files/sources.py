"""Reads the files that an asset is made from, and records each one so that the cache can tell when it changes."""

import contextlib
import hashlib
import os
import re
import stat
import sys
import time
import unicodedata
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code

MAX_FILE_BYTES = 2**31
_SURROGATE = "[\ud800-\udfff]"  # Python uses these characters for the bytes of a name that is not UTF-8.
_LFS_POINTER = b"version https://git-lfs."

Stamp = tuple[int, int, int, int]  # A file's size, modification time, change time and inode number.


class InputFile(Struct, array_like=True, gc=False):
    """A file as it was when it was read."""

    reference: bytes  # This is its path from the asset's folder. It is bytes, because a name need not be Unicode.
    size: int
    digest: bytes
    stamp: Stamp | None


class Sources:
    """Reads one asset and the files that it refers to."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._folder, self.file_name = os.path.split(path)
        self.name = portable_name(self.file_name)
        self.input_files: list[InputFile] = []
        self._prefix = ""  # For a dependency, this is its folder's path from the folder of the asset that needs it.

    def read(self, limit: int | None = None) -> bytes:
        """Return the asset's own bytes, or only the first `limit` of them."""
        try:
            return self._read(self.file_name, "the file", limit)
        except OSError as error:
            remedy = "repair or remove the link" if isinstance(error, FileNotFoundError) else access_remedy()
            raise AssetError(Code.UNREADABLE, f"cannot open the file ({error.strerror}); {remedy}") from None

    def read_beside(self, reference: str) -> bytes:
        """Return the bytes of another file, given its path from the asset's folder."""
        try:
            return self._read(reference, f"'{portable_name(reference)}'")
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else "not a file name"
            near = other_spelling(os.path.join(self._folder, reference))
            remedy = (
                f"'{portable_name(near)}' differs only in letter case or accents, so rename it"
                if near
                else "restore that file"
            )
            raise AssetError(
                Code.MISSING_REFERENCE, f"cannot open '{portable_name(reference)}' ({cause}); {remedy}"
            ) from None

    def of_dependency(self, reference: str) -> "Sources":
        """Return the Sources of another asset, given its path from this one's folder. What it reads counts as ours."""
        other = Sources(os.path.join(self._folder, reference))
        other.input_files, other._prefix = self.input_files, os.path.join(self._prefix, os.path.dirname(reference))
        return other

    def note(self, files: Iterable[InputFile]) -> None:
        """Count files that were read earlier, by their paths from this asset's folder, as if they were read now."""
        prefix = os.fsencode(self._prefix)
        self.input_files += [replace(file, reference=os.path.join(prefix, file.reference)) for file in files]

    def _read(self, reference: str, label: str, limit: int | None = None) -> bytes:
        # The file is first recorded with an impossible size, so that if it cannot be read it is tried again next time.
        self.input_files.append(file := InputFile(os.fsencode(os.path.join(self._prefix, reference)), -1, b"", None))
        data, file.stamp = _read_file(os.path.join(self._folder, reference), label, limit)
        file.size, file.digest = len(data), hashlib.sha256(data).digest()
        if not data:
            raise AssetError(Code.UNREADABLE, f"{label} has no bytes; restore it or export it again")
        if data.startswith(_LFS_POINTER):
            raise AssetError(Code.LFS_POINTER, f"{label} is a Git LFS pointer, not the content; run git lfs pull")
        return data


def _read_file(path: str, label: str, limit: int | None) -> tuple[bytes, Stamp | None]:
    """Return the file's bytes, and the stamp that it had before they were read."""
    status = _regular_status(path)
    if limit is None and status.st_size >= MAX_FILE_BYTES:
        raise AssetError(Code.TOO_LARGE, f"{label} is 2 GiB or more; split it, or exclude it")
    seen = settled(stamp(path, status))
    with open(path, "rb", buffering=0) as file:
        return file.read(limit or -1), seen


def access_remedy() -> str:
    """Return the advice for a file that may not be opened. On Windows, another program may have locked it."""
    return ("close any program that has it open, or " if sys.platform == "win32" else "") + "check its permissions"


def digest(path: str) -> bytes:
    """Hash the file's present content, in the same way as InputFile.digest."""
    _regular_status(path)
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").digest()


def _regular_status(path: str) -> os.stat_result:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # Reading a pipe or a device could block for ever.
        raise OSError(0, "not a regular file")
    return status


def stamp(path: str, status: os.stat_result) -> Stamp:
    """Return numbers that change whenever the content does. A program can restore the mtime, but not the ctime."""
    if sys.platform == "win32":  # There an inode number may have 128 bits.
        return status.st_size, status.st_mtime_ns, _change_time(path), status.st_ino % 2**64
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def stamp_of(path: str) -> Stamp | None:
    try:
        return stamp(path, os.stat(path))
    except (OSError, ValueError):
        return None


def settled(seen: Stamp) -> Stamp | None:
    """Return the stamp, or None if the file is so new that another edit could get the same time from the disk."""
    changed = seen[2]
    tick_ns = 2 * 10**9 if changed % 10**7 == 0 else 20 * 10**6  # Round times suggest FAT, exFAT or HFS+.
    return seen if time.time_ns() - changed > tick_ns else None


if sys.platform == "win32":
    import ctypes
    import msvcrt

    def _change_time(path: str) -> int:
        """Return the file's change time in nanoseconds. On Windows, st_ctime is the creation time instead."""
        # FILE_BASIC_INFO has the times of creation, access, write and change, in 100 ns from 1601, and the attributes.
        info = (ctypes.c_int64 * 5)()
        with open(path, "rb", buffering=0) as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, info, ctypes.sizeof(info))
        # If the disk keeps no change time, the stamp never matches, so the content is compared instead.
        return info[3] * 100 - 11_644_473_600 * 10**9 if info[3] else time.time_ns()


def portable_name(name: str) -> str:
    """Return a name as a sidecar holds it: valid Unicode, and in NFC, since macOS may store accents decomposed."""
    if name.isascii():
        return name
    with contextlib.suppress(UnicodeError):  # In the C locale, even a UTF-8 name comes as surrogates.
        name = name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return unicodedata.normalize("NFC", re.sub(_SURROGATE, "\ufffd", name))


def folded_name(name: str) -> str:
    """Return a form of the name that is equal for all the names that Windows or macOS treat as one file."""
    return portable_name(name).lower()


def other_spelling(path: str) -> str | None:
    """Return the name of a file in the same folder that differs only in letter case or accents, if there is one."""
    folder, name = os.path.split(path)
    try:
        others = sorted(set(os.listdir(folder or ".")) - {name})
        return next((other for other in others if folded_name(other) == folded_name(name)), None)
    except (OSError, ValueError):
        return None
