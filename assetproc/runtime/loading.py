"""Loads a sidecar or a bundle from a file."""

import os
from typing import IO, TypeVar, overload

from assetproc.sidecar.codec import SidecarError, decode
from assetproc.sidecar.records import Bundle, Sidecar

_Source = str | os.PathLike[str] | IO[bytes]
_Kind = TypeVar("_Kind", bound=Sidecar | Bundle)


@overload
def load(path: _Source) -> Sidecar | Bundle: ...
@overload
def load(path: _Source, kind: type[_Kind]) -> _Kind: ...
def load(path: _Source, kind: type[_Kind] | None = None) -> Sidecar | Bundle:
    """Read a sidecar or a bundle, in JSON or msgpack, from a path or an open binary file.

    Pass `kind` (Sprite, Model, Map or Bundle) to reject the other kinds and to tell a type checker the result's type.
    Raises SidecarError for unusable data, and OSError if the file cannot be read.
    """
    if isinstance(path, str | os.PathLike):
        with open(path, "rb") as file:
            name, data = os.fspath(path), file.read()
    else:
        name, data = getattr(path, "name", "the stream"), path.read()
    try:
        record = decode(data)
    except SidecarError as error:
        raise SidecarError(f"cannot load {name}: {error}") from None
    if kind is not None and not isinstance(record, kind):
        raise SidecarError(f"cannot load {name}: it holds a {record.kind}, not a {kind.kind}")
    return record
