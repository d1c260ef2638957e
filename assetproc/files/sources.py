"""The files that an asset is made from. Readers open them through Sources, which notes each for the cache."""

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
_SURROGATE = "[\ud800-\udfff]"  # how Python holds the bytes of a name that is not UTF-8
_LFS_POINTER = b"version https://git-lfs."

Stamp = tuple[int, int, int, int]


class InputFile(Struct, array_like=True, gc=False):
    """A file as it was when it was read."""

    reference: bytes  # its path from the asset's folder, in bytes because a name need not be Unicode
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
        self._way = ""  # This leads from the folder that the input files' paths start from to this asset's folder.

    def read(self, limit: int | None = None) -> bytes:
        """Return the asset's own bytes, or only the first `limit` of them."""
        try:
            return self._read(self.file_name, "the file", limit)
        except OSError as fault:
            remedy = "mend or remove the link" if isinstance(fault, FileNotFoundError) else access_remedy()
            raise AssetError(Code.UNREADABLE, f"cannot open the file ({fault.strerror}); {remedy}") from None

    def read_beside(self, reference: str) -> bytes:
        """The bytes of a file named by its path from the asset's folder."""
        try:
            return self._read(reference, f"'{portable_name(reference)}'")
        except (OSError, ValueError) as fault:
            cause = fault.strerror if isinstance(fault, OSError) else "not a file name"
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
        other.input_files, other._way = self.input_files, os.path.join(self._way, os.path.dirname(reference))
        return other

    def note(self, files: Iterable[InputFile]) -> None:
        """Count files that were read earlier, by their paths from this asset's folder, as if they were read now."""
        way = os.fsencode(self._way)
        self.input_files += [replace(file, reference=os.path.join(way, file.reference)) for file in files]

    def _read(self, reference: str, label: str, limit: int | None = None) -> bytes:
        # Noted first as no file can ever be, so that one which cannot be read now is tried again next time.
        self.input_files.append(file := InputFile(os.fsencode(os.path.join(self._way, reference)), -1, b"", None))
        data, file.stamp = _read_file(os.path.join(self._folder, reference), label, limit)
        file.size, file.digest = len(data), hashlib.sha256(data).digest()
        if not data:
            raise AssetError(Code.UNREADABLE, f"{label} has no bytes; restore it or export it again")
        if data.startswith(_LFS_POINTER):
            raise AssetError(Code.LFS_POINTER, f"{label} is a Git LFS pointer, not the content; run git lfs pull")
        return data


def _read_file(path: str, label: str, limit: int | None) -> tuple[bytes, Stamp | None]:
    """The bytes, and the stamp that the file had before they were read."""
    status = _regular_status(path)
    if limit is None and status.st_size >= MAX_FILE_BYTES:
        raise AssetError(Code.TOO_LARGE, f"{label} is 2 GiB or more; split it, or exclude it")
    seen = settled(stamp(path, status))
    with open(path, "rb", buffering=0) as file:
        return file.read(limit or -1), seen


def access_remedy() -> str:
    """For a file that may not be opened. Windows gives the same error where another program holds it."""
    return ("close any program that has it open, or " if sys.platform == "win32" else "") + "check its permissions"


def digest(path: str) -> bytes:
    """What InputFile.digest would be today."""
    _regular_status(path)
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").digest()


def _regular_status(path: str) -> os.stat_result:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device could block for ever
        raise OSError(0, "not a regular file")
    return status


def stamp(path: str, status: os.stat_result) -> Stamp:
    """Facts that change whenever the content does. A program can restore the mtime, but not the change time."""
    if sys.platform == "win32":  # where a file's number may have 128 bits
        return status.st_size, status.st_mtime_ns, _change_time(path), status.st_ino % 2**64
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def stamp_of(path: str) -> Stamp | None:
    try:
        return stamp(path, os.stat(path))
    except (OSError, ValueError):
        return None


def settled(seen: Stamp) -> Stamp | None:
    """The stamp, unless the file is so new that another edit could fall in the same tick of the disk's clock."""
    changed = seen[2]
    tick_ns = 2 * 10**9 if changed % 10**7 == 0 else 20 * 10**6  # round times betray FAT, exFAT or HFS+
    return seen if time.time_ns() - changed > tick_ns else None


if sys.platform == "win32":
    import ctypes
    import msvcrt

    def _change_time(path: str) -> int:
        """Windows gives the creation time as st_ctime. FILE_BASIC_INFO has the change time, in 100 ns from 1601."""
        info = (ctypes.c_int64 * 5)()  # times of creation, access, write and change; attributes
        with open(path, "rb", buffering=0) as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, info, ctypes.sizeof(info))
        # A disk that keeps none gets a stamp that never matches, so the content decides.
        return info[3] * 100 - 11_644_473_600 * 10**9 if info[3] else time.time_ns()


def portable_name(name: str) -> str:
    """A file name as a sidecar holds it: valid Unicode, and in NFC since macOS may store accents decomposed."""
    if name.isascii():
        return name
    with contextlib.suppress(UnicodeError):  # in the C locale, even a name in UTF-8 comes as surrogates
        name = name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return unicodedata.normalize("NFC", re.sub(_SURROGATE, "\ufffd", name))


def folded_name(name: str) -> str:
    """Equal for names that Windows or macOS take to be one file."""
    return portable_name(name).lower()


def other_spelling(path: str) -> str | None:
    folder, name = os.path.split(path)
    try:
        others = sorted(set(os.listdir(folder or ".")) - {name})
        return next((other for other in others if folded_name(other) == folded_name(name)), None)
    except (OSError, ValueError):
        return None
