"""Records to and from JSON and msgpack, and the format's JSON Schema."""

import codecs
import re
from typing import Any, Literal

import msgspec

from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.models import Model
from assetproc.sidecar.records import Bundle
from assetproc.sidecar.sprites import Sprite

Format = Literal["json", "msgpack"]

# In the file these come before the keys that a frame inherits from Shape.
_FRAME_HEAD = ("name", "rect", "rotated", "flip_x", "flip_y", "offset", "duration_ms", "size", "origin")


class SidecarError(ValueError):
    """The data is not a sidecar that this version can read."""


class _Header(msgspec.Struct):
    assetproc: int


def encode(record: Sprite | Model | Bundle, format: Format) -> bytes:
    tree = {"assetproc": record.assetproc, **msgspec.to_builtins(record)}  # the mark leads the file
    for asset in tree["assets"].values() if isinstance(record, Bundle) else [tree]:
        if "frames" in asset:
            asset["frames"] = [{key: f[key] for key in _FRAME_HEAD if key in f} | f for f in asset["frames"]]
    return msgspec.msgpack.encode(tree) if format == "msgpack" else _lay_out(tree, b"\n") + b"\n"


def decode(data: bytes) -> Sprite | Model | Bundle:
    """Read either form, whatever the file was called."""
    data = data.removeprefix(codecs.BOM_UTF8)
    is_msgpack = data[:1] >= b"\x80"  # a map's first byte, with which no JSON starts
    read = msgspec.msgpack.decode if is_msgpack else msgspec.json.decode
    try:
        version = read(data, type=_Header).assetproc
        if version > FORMAT_VERSION:
            raise SidecarError(
                f"it is in format {version}, and this assetproc reads up to {FORMAT_VERSION}; upgrade it"
            )
        record: Sprite | Model | Bundle = read(data, type=Sprite | Model | Bundle)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as fault:
        raise SidecarError(f"it is damaged or is not a sidecar ({fault}); build it again") from None
    return record


def schema() -> dict[str, Any]:
    tree = msgspec.json.schema(Sprite | Model | Bundle)
    for name in ("Sprite", "Model", "Bundle"):
        tree["$defs"][name]["properties"]["assetproc"] = {"const": FORMAT_VERSION}
    del tree["discriminator"]  # OpenAPI's keyword, which strict validators refuse
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"assetproc sidecar, format {FORMAT_VERSION}",
        **tree,
    }


_compact = msgspec.json.Encoder().encode
_TRAILING_ZERO = re.compile(rb"\.0\b")


def _lay_out(value: Any, newline: bytes) -> bytes:
    """JSON with a line for each field, and each ring, box or sphere whole on its line."""
    kind, inner = type(value), newline + b"  "
    if kind is dict and value and not is_figure(value):
        lines = [_compact(key) + b": " + _lay_out(item, inner) for key, item in value.items()]
        return b"{" + inner + (b"," + inner).join(lines) + newline + b"}"
    first = type(value[0]) if kind is list and value else None
    if first is dict or first is list:
        return b"[" + inner + (b"," + inner).join([_lay_out(item, inner) for item in value]) + newline + b"]"
    if kind is str or first is str:
        return msgspec.json.format(_compact(value), indent=0)
    # No user's text is left here, so plain replacing is safe.
    return _TRAILING_ZERO.sub(b"", _compact(value)).replace(b",", b", ").replace(b":", b": ")


def is_figure(fields: dict[str, Any]) -> bool:
    """Whether it holds only points and lengths, as a box or a sphere does."""
    return set(map(type, fields.values())) <= {tuple, float}
