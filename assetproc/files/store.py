"""What is remembered about files from one run to the next. Whatever goes wrong here costs time and nothing else."""

import contextlib
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

import msgspec

from assetproc.files.paths import relative_prefix

T = TypeVar("T")

_FILE_NAME = "assetproc.sqlite"
_NAME_ENCODING, _NAME_ERRORS = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()  # quicker than os.fsencode
_SAVE_EVERY_SECONDS = 2
_BUSY_SECONDS = 3  # another build holds the lock only for a moment
_INTACT = 0x2144DF1C  # the CRC of any bytes followed by their own CRC
_PASSING_FAULTS = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_IO")


class Store(Generic[T]):
    """One table of the cache: a value for each file, by its path. With no folder it keeps nothing."""

    def __init__(self, folder: str | None, table: str, value_type: type[T]) -> None:
        self._folder, self._table = folder, table
        self._decoder = msgspec.msgpack.Decoder(value_type)
        self._base = os.path.dirname(os.path.abspath(folder or "."))
        self._prefixes: dict[str, str] = {}
        self._pending: dict[bytes, T | None] = {}
        self._saved_at = time.monotonic()

    def load(self, paths: Sequence[str]) -> list[T | None]:
        """The files' values. Those found among them whose files are gone will be dropped at the next save."""
        if not paths or not self._folder or not os.path.exists(os.path.join(self._folder, _FILE_NAME)):
            return [None] * len(paths)
        keys = list(map(self._key, paths))
        rows: dict[bytes, bytes] = {}
        with self._database() as database:
            query = f"SELECT key, entry FROM {self._table} WHERE key BETWEEN ? AND ?"
            rows = dict(database.execute(query, (min(keys), max(keys))))
        values = [self._decode(rows.pop(key, None)) for key in keys]
        gone = (key for key in rows if not os.path.lexists(os.path.join(os.fsencode(self._base), key)))
        self._pending = dict.fromkeys(gone) | self._pending
        return values

    def put(self, path: str, value: T) -> None:
        self._pending[self._key(path)] = value
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        pending, self._pending = self._pending, {}
        if pending and self._folder:
            with contextlib.suppress(OSError):
                _make_folder(self._folder)
            kept = ((key, _encode(value)) for key, value in pending.items() if value is not None)
            dropped = ((key,) for key, value in pending.items() if value is None)
            with self._database() as database:
                database.execute("PRAGMA synchronous = OFF")  # a power cut may lose the cache, and that is allowed
                # Rows lie in the order of their keys, whole in their pages, so that a load is one pass.
                database.execute("PRAGMA page_size = 32768")
                columns = "key BLOB PRIMARY KEY, entry BLOB"
                database.execute(f"CREATE TABLE IF NOT EXISTS {self._table} ({columns}) WITHOUT ROWID")
                database.executemany(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", kept)
                database.executemany(f"DELETE FROM {self._table} WHERE key = ?", dropped)
                database.commit()
        self._saved_at = time.monotonic()

    def _key(self, path: str) -> bytes:
        """Relative, so that the cache still serves when the whole project moves."""
        folder, slash, name = path.replace(os.sep, "/").rpartition("/")
        if (folder := folder + slash) not in self._prefixes:
            self._prefixes[folder] = relative_prefix(folder, self._base)
        return (self._prefixes[folder] + name).encode(_NAME_ENCODING, _NAME_ERRORS)

    def _decode(self, row: object) -> T | None:
        if not isinstance(row, bytes) or zlib.crc32(row) != _INTACT:
            return None
        try:
            return self._decoder.decode(memoryview(row)[:-4])
        except (msgspec.DecodeError, MemoryError):  # the first from a version that laid values out otherwise
            return None

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        assert self._folder
        path = os.path.join(self._folder, _FILE_NAME)
        try:
            database = sqlite3.connect(path, timeout=_BUSY_SECONDS)
        except sqlite3.Error:
            database = sqlite3.connect(":memory:")
        try:
            with contextlib.closing(database), contextlib.suppress(MemoryError):
                yield database
        except (sqlite3.Error, UnicodeDecodeError) as fault:
            is_passing = getattr(fault, "sqlite_errorname", "").startswith(_PASSING_FAULTS)
            if not is_passing and "no such table" not in str(fault):
                with contextlib.suppress(OSError):
                    os.unlink(path)  # it is damaged, and the next save starts a new one


def _encode(value: object) -> bytes:
    data = msgspec.msgpack.encode(value)
    return data + zlib.crc32(data).to_bytes(4, "little")  # SQLite does not notice damage inside a value


def _make_folder(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    if all(name.startswith(_FILE_NAME) for name in os.listdir(folder)):  # never hide a user's own files from git
        with open(os.path.join(folder, ".gitignore"), "x") as file:
            file.write("*\n")
