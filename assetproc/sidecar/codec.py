"""Encodes and decodes sidecars as JSON or msgpack, and generates the format's JSON Schema."""

import codecs
from typing import Any, Literal

import msgspec

from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.records import Bundle, Sidecar

Format = Literal["json", "msgpack"]

# These keys are written first, before the keys that a frame inherits from Shape.
_LEADING_FRAME_KEYS = ("name", "rect", "rotated", "flip_x", "flip_y", "offset", "duration_ms", "size", "origin")


class SidecarError(ValueError):
    """The data is not a sidecar that this version can read."""


class _Header(msgspec.Struct):
    assetproc: int


def encode(record: Sidecar | Bundle, format: Format) -> bytes:
    """Return the bytes of a sidecar or a bundle, with the keys in an order that is easy to read."""
    tree = {"assetproc": record.assetproc, **msgspec.to_builtins(record)}  # The format's version is the first key.
    for asset in tree["assets"].values() if isinstance(record, Bundle) else [tree]:
        if "frames" in asset:
            asset["frames"] = [{key: f[key] for key in _LEADING_FRAME_KEYS if key in f} | f for f in asset["frames"]]
        for layer in (layer for level in asset.get("levels", ()) for layer in level["layers"]):
            layer["shapes"] = [{"name": shape["name"]} | shape for shape in layer["shapes"]]
    return msgspec.msgpack.encode(tree) if format == "msgpack" else _format_json(tree, b"\n") + b"\n"


def decode(data: bytes) -> Sidecar | Bundle:
    """Decode JSON or msgpack, telling them apart by the first byte. Raise SidecarError for bad data."""
    data = data.removeprefix(codecs.BOM_UTF8)
    is_msgpack = data[:1] >= b"\x80"  # A msgpack map starts with such a byte, and JSON never does.
    read = msgspec.msgpack.decode if is_msgpack else msgspec.json.decode
    try:
        version = read(data, type=_Header).assetproc
        if version > FORMAT_VERSION:
            raise SidecarError(
                f"it is in format {version}, and this assetproc reads up to {FORMAT_VERSION}; upgrade it"
            )
        record: Sidecar | Bundle = read(data, type=Sidecar | Bundle)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SidecarError(f"it is damaged or is not a sidecar ({error}); build it again") from None
    return record


def schema() -> dict[str, Any]:
    tree = msgspec.json.schema(Sidecar | Bundle)
    for name in ("Sprite", "Model", "Map", "Bundle"):
        tree["$defs"][name]["properties"]["assetproc"] = {"const": FORMAT_VERSION}
    del tree["discriminator"]  # This keyword belongs to OpenAPI, and strict validators reject it.
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"assetproc sidecar, format {FORMAT_VERSION}",
        **tree,
    }


_compact = msgspec.json.Encoder().encode


def _format_json(value: Any, newline: bytes) -> bytes:
    """Return indented JSON with one field per line, keeping each ring, box or sphere on a single line."""
    kind, inner = type(value), newline + b"  "
    if kind is dict and value and not is_simple_shape(value):
        lines = [_compact(key) + b": " + _format_json(item, inner) for key, item in value.items()]
        return b"{" + inner + (b"," + inner).join(lines) + newline + b"}"
    first = type(value[0]) if kind is list and value else None
    if first is list and value[0] and type(value[0][0]) is tuple:  # A level has many rings, so they are done at once.
        return b"[" + inner + _numbers(value)[1:-1].replace(b"]], [[", b"]]," + inner + b"[[") + newline + b"]"
    if first is dict or first is list:
        return b"[" + inner + (b"," + inner).join([_format_json(item, inner) for item in value]) + newline + b"]"
    if kind is str or first is str:
        return msgspec.json.format(_compact(value), indent=0)
    return _numbers(value)


def _numbers(value: Any) -> bytes:
    """Return a value on one line. It holds no text from the user, so replacing punctuation cannot damage a string."""
    text = _compact(value).replace(b".0,", b",").replace(b".0]", b"]").replace(b".0}", b"}").removesuffix(b".0")
    return text.replace(b",", b", ").replace(b":", b": ")


def is_simple_shape(fields: dict[str, Any]) -> bool:
    """Return whether the fields are only points and lengths, as in a box or a sphere."""
    return set(map(type, fields.values())) <= {tuple, float}
