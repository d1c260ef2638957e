"""Reads the .meta file of a single sprite or a model. An image with several sprites is read as an atlas instead.

A project has thousands of these files, and Unity writes each key on a line of its own, so they are not parsed as YAML.
"""

import os
import re

from assetproc.engines.references import Origin, Reference, Use, model_use
from assetproc.engines.unity.pivots import ALIGNMENTS
from assetproc.files.text import decode_text

Summary = Use | None

_SINGLE = "1"  # This is a value of spriteMode.


def summarize(data: bytes, extension: str) -> Use | None:
    text = decode_text(data)
    if _value(text, "ModelImporter") is not None:
        return _model(text)
    return _single_sprite(text) if _value(text, "spriteMode") == _SINGLE else None


def references(path: str, summaries: dict[str, Use | None]) -> list[Reference]:
    use = summaries[path]
    return [Reference(os.path.splitext(path)[0], use)] if use else []


def _single_sprite(text: str) -> Use:
    if "enableMipMap:" in text and "userData:" not in text:  # Unity writes these before and after the pivot.
        raise ValueError("it ends too soon")
    # A texture that once had several sprites still lists them, each with an alignment of its own.
    text = text.partition("spriteSheet:")[0]
    pivot = ALIGNMENTS.get(_value(text, "alignment") or "0")
    if pivot is None:
        custom = re.fullmatch(r"\{\s*x:(.*),\s*y:(.*)\}", _value(text, "spritePivot") or "")
        if not custom or not all(abs(float(number)) <= 1000 for number in custom.groups()):
            raise ValueError("it has a custom alignment but no usable spritePivot")
        pivot = float(custom[1]), 1 - float(custom[2])  # Unity's y points up.
    return Use(origin=Origin(pivot))


def _model(text: str) -> Use:
    scale, converts_units = _value(text, "globalScale"), _value(text, "useFileScale")
    if scale is None and converts_units is None:
        raise ValueError("it ends before the model's scale")
    return model_use(scale=float(scale or 1), fbx_units="m" if converts_units == "1" else "file", fbx_up="y")


def _value(text: str, key: str) -> str | None:
    """Return the value on the first line that has the key."""
    found = re.search(rf"(?m)^[ \t]*{key}:(.*)", text)
    return found[1].strip() if found else None
