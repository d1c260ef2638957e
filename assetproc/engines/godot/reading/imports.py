"""Reads the .import file that Godot keeps beside each asset."""

import re

from msgspec import Struct

from assetproc.engines.godot.text import numbers

IMPORT_HASH = re.compile(r"-([0-9a-f]{32})\.")  # This finds the hash in the name of an asset's imported copy.


class Import(Struct, array_like=True, gc=False):
    uid: str | None
    hash: str | None
    scale: float | None  # This is a model's root scale, and None for any other asset.


def read_import(text: str) -> Import:
    """Raise ValueError if a model's scale is damaged or cut off."""
    hashes = IMPORT_HASH.findall(text)
    return Import((_value(text, "uid") or "").strip('"') or None, hashes[-1] if hashes else None, _scale(text))


def _scale(text: str) -> float | None:
    if (root_scale := _value(text, "nodes/root_scale")) is not None:
        return numbers(root_scale, 1)[0]
    if (mesh_scale := _value(text, "scale_mesh")) is not None:  # An OBJ has this instead.
        x, y, z = numbers(mesh_scale, 3)
        return x if x == y == z else None
    if _value(text, "importer") == '"scene"' and _value(text, "dest_files") and not _value(text, "nodes/root_name"):
        raise ValueError("it ends before the model's scale")
    return None


def _value(text: str, key: str) -> str | None:
    found = re.search(rf"(?m)^[ \t]*{key}[ \t]*=(.*)", text)
    return found[1].strip() if found else None
