"""A sidecar or a bundle, from its file to its record."""

import os
from typing import IO, TypeVar, overload

from assetproc.sidecar.codec import SidecarError, decode
from assetproc.sidecar.models import Model
from assetproc.sidecar.records import Bundle
from assetproc.sidecar.sprites import Sprite

_Source = str | os.PathLike[str] | IO[bytes]
_Kind = TypeVar("_Kind", bound=Sprite | Model | Bundle)


@overload
def load(path: _Source) -> Sprite | Model | Bundle: ...
@overload
def load(path: _Source, kind: type[_Kind]) -> _Kind: ...
def load(path: _Source, kind: type[_Kind] | None = None) -> Sprite | Model | Bundle:
    """Read a sidecar or a bundle, JSON or msgpack, from a path or an open binary file.

    With a `kind` (Sprite, Model or Bundle) any other is refused, and a type checker knows the result.
    Raises SidecarError for data that cannot be used, and OSError for a file that cannot be read.
    """
    if isinstance(path, str | os.PathLike):
        with open(path, "rb") as file:
            name, data = os.fspath(path), file.read()
    else:
        name, data = getattr(path, "name", "the stream"), path.read()
    try:
        record = decode(data)
    except SidecarError as fault:
        raise SidecarError(f"cannot load {name}: {fault}") from None
    if kind is not None and not isinstance(record, kind):
        raise SidecarError(f"cannot load {name}: it holds a {record.kind}, not a {kind.kind}")
    return record
