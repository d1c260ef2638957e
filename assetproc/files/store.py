"""Keeps values in an SQLite file between runs. If that file is damaged or locked, a run is only slower."""

import contextlib
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Generic, TypeVar

import msgspec

from assetproc.files.paths import relative_prefix

T = TypeVar("T")

_FILE_NAME = "assetproc.sqlite"
# Encoding with these is quicker than calling os.fsencode.
_NAME_ENCODING, _NAME_ERRORS = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
_SAVE_EVERY_SECONDS = 2
_BUSY_SECONDS = 3  # Another build holds the lock only for a moment.
_INTACT = 0x2144DF1C  # This is the CRC of any bytes that are followed by their own CRC.
# These errors do not mean that the file is damaged.
_TEMPORARY_ERRORS = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_IO")


class Store(Generic[T]):
    """One table of the cache, which has a value for each file's path. If `folder` is None, nothing is kept."""

    def __init__(self, folder: str | None, table: str, value_type: type[T]) -> None:
        self._folder, self._table = folder, table
        self._decoder = msgspec.msgpack.Decoder(value_type)
        self._base = os.path.dirname(os.path.abspath(folder or "."))
        self._prefixes: dict[str, str] = {}
        self._pending: dict[bytes, T | None] = {}
        self._saved_at = time.monotonic()

    def load(self, paths: Sequence[str]) -> Iterator[T | None]:
        """Yield each file's value, or None if it has none.

        One query reads the whole range of keys. Other rows in that range are dropped at the next save if their files no
        longer exist.
        """
        if not paths or not self._folder or not os.path.exists(os.path.join(self._folder, _FILE_NAME)):
            return repeat(None, len(paths))
        keys = self._keys(paths)
        rows: dict[bytes, bytes] = {}
        with self._database() as database:
            query = f"SELECT key, entry FROM {self._table} WHERE key BETWEEN ? AND ?"
            rows = dict(database.execute(query, (min(keys), max(keys))))
        wanted = [rows.pop(key, None) for key in keys]
        gone = (key for key in rows if not os.path.lexists(os.path.join(os.fsencode(self._base), key)))
        self._pending = dict.fromkeys(gone) | self._pending
        return self._decoded(wanted)

    def put(self, path: str, value: T) -> None:
        (key,) = self._keys([path])
        self._pending[key] = value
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
                database.execute("PRAGMA synchronous = OFF")  # It does no harm if a power cut loses the cache.
                # With large pages and no row IDs, rows are stored whole and in key order, so loading is one pass.
                database.execute("PRAGMA page_size = 32768")
                columns = "key BLOB PRIMARY KEY, entry BLOB"
                database.execute(f"CREATE TABLE IF NOT EXISTS {self._table} ({columns}) WITHOUT ROWID")
                database.executemany(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", kept)
                database.executemany(f"DELETE FROM {self._table} WHERE key = ?", dropped)
                database.commit()
        self._saved_at = time.monotonic()

    def _keys(self, paths: Sequence[str]) -> list[bytes]:
        """Return the paths from the folder that holds the cache, so that the cache still works if the project moves."""
        keys, prefixes = [], self._prefixes
        for path in paths:
            folder, slash, name = path.replace(os.sep, "/").rpartition("/")
            if (folder := folder + slash) not in prefixes:
                prefixes[folder] = relative_prefix(folder, self._base)
            keys.append((prefixes[folder] + name).encode(_NAME_ENCODING, _NAME_ERRORS))
        return keys

    def _decoded(self, rows: list[bytes | None]) -> Iterator[T | None]:
        """Decode each row only when it is needed, and let go of it, so that its memory serves for the next value."""
        rows.reverse()
        while rows:
            row = rows.pop()
            try:
                is_intact = isinstance(row, bytes) and zlib.crc32(row) == _INTACT
                value = self._decoder.decode(row[:-4]) if row and is_intact else None
            except (msgspec.DecodeError, MemoryError):  # Another version may have stored other fields.
                value = None
            yield value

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
        except (sqlite3.Error, UnicodeDecodeError) as error:
            is_temporary = getattr(error, "sqlite_errorname", "").startswith(_TEMPORARY_ERRORS)
            if not is_temporary and "no such table" not in str(error):
                with contextlib.suppress(OSError):
                    os.unlink(path)  # The file is damaged. The next save starts a new one.


def _encode(value: object) -> bytes:
    data = msgspec.msgpack.encode(value)
    return data + zlib.crc32(data).to_bytes(4, "little")  # SQLite does not notice damage inside a value.


def _make_folder(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    if all(name.startswith(_FILE_NAME) for name in os.listdir(folder)):  # Never hide the user's own files from git.
        with open(os.path.join(folder, ".gitignore"), "x") as file:
            file.write("*\n")
