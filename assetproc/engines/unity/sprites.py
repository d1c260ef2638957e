"""Reads the .meta file that Unity keeps beside a texture whose sprite mode is Multiple."""

from contextlib import suppress
from typing import Any

import yaml

from assetproc.engines.unity.pivots import ALIGNMENTS
from assetproc.formats.atlases.cells import Cell, Page
from assetproc.formats.atlases.entries import MAX_COORDINATE, member, read_cells, text_at, typed, whole_rect

_MULTIPLE = "2"  # This is a value of spriteMode.


def read_pages(data: bytes) -> list[Page]:
    # Truncated YAML is still valid. But Unity writes one of these keys before the sprites and the other after them.
    if b"enableMipMap:" in data and b"userData:" not in data:
        raise ValueError("it ends too soon")
    importer = member(_load(data), "TextureImporter")
    sprites = member(importer, "spriteSheet", "sprites")
    if member(importer, "spriteMode") != _MULTIPLE or not sprites:
        return []
    entries = ((text_at(sprite, "name"), sprite) for sprite in typed(sprites, list[Any]))
    cells, warnings = read_cells(entries, _cell)
    # Unity draws all that lies in a rectangle, unless the sprite has an outline, as those from a polygon packer do.
    has_outlines = any(member(sprite, "outline") for sprite in sprites)
    return [
        Page("", None, cells, warnings=warnings, packing="rectangles" if has_outlines else "by hand", from_bottom=True)
    ]


def _load(data: bytes) -> Any:
    try:
        # The base loader leaves every value a string, so a sprite named 007 or off keeps its name.
        return yaml.load(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<byte string>", ', "at ").split())) from None


def _cell(name: str, sprite: Any) -> Cell:
    rect = whole_rect(*(_number(sprite, "rect", key) for key in ("x", "y", "width", "height")))
    # Unity leaves a stale pivot beside any alignment but Custom.
    pivot = ALIGNMENTS.get(text_at(sprite, "alignment") or "0")
    return Cell(name, rect, rect[2:], pivot=pivot or (_number(sprite, "pivot", "x"), 1 - _number(sprite, "pivot", "y")))


def _number(sprite: Any, *keys: str) -> float:
    with suppress(ValueError):
        if abs(number := float(text_at(sprite, *keys))) <= MAX_COORDINATE:
            return number
    raise ValueError(f"it has no number for {'.'.join(keys)}")
