"""Reads TexturePacker's JSON, which Aseprite writes too.

The hash and array layouts describe one image under `frames`. The layouts for Phaser and MonoGame.Extended list their
images under `textures`.
"""

import json
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from assetproc.formats.atlases.aseprite_json import with_tags_and_slices
from assetproc.formats.atlases.cells import Cell, Page, Size
from assetproc.formats.atlases.entries import (
    JsonRect,
    Members,
    Pixels,
    member,
    read_cells,
    text_at,
    typed,
    upright_size,
    whole_rect,
)


class _Size(Struct):
    w: Pixels
    h: Pixels


class _Point(Struct):
    x: Pixels
    y: Pixels


class _SpriteSourceSize(_Point):
    w: Pixels | None = None


class _Frame(Struct, rename="camel"):
    frame: JsonRect
    rotated: bool = False
    trimmed: bool | None = None
    sprite_source_size: _SpriteSourceSize | None = None
    source_size: _Size | None = None
    pivot: _Point | None = None
    anchor: _Point | None = None  # PixiJS's name for the pivot
    duration: Annotated[float, Meta(ge=0, lt=2**31)] | None = None


class _MonoGameFrame(Struct):
    frame: JsonRect
    rotated: int = 0  # degrees clockwise
    size: _Size | None = None  # This is the size before trimming.
    offset: _Point | None = None
    pivot: _Point | None = None


def read_pages(data: bytes) -> list[Page]:
    tree = json.loads(data, object_pairs_hook=Members)
    textures = member(tree, "textures")
    if isinstance(textures, list) and any(map(_has_frames, textures)):
        return [_read_texture(texture) for texture in textures]
    if _has_frames(tree):
        return [_read_page(tree["frames"], tree.get("meta"))]
    image = text_at(tree, "meta", "image")
    return [Page(image, None, [])] if image else []


def image_and_size(meta: Any) -> tuple[str, Size | None]:
    """Return the image's name and size from a `meta` object, or "" and None where they are missing."""
    size = None
    with suppress(ValueError):
        stated = typed(member(meta, "size"), _Size)
        size = round(stated.w), round(stated.h)
    return text_at(meta, "image"), size


def _has_frames(tree: Any) -> bool:
    """Return whether `frames` holds rectangles. A game's own JSON may use the same key for something else."""
    return any(member(entry, "frame", "x") is not None for _, entry in _named_frames(member(tree, "frames")))


def _named_frames(frames: Any) -> list[tuple[str, Any]]:
    if isinstance(frames, Members):
        return frames.pairs  # Aseprite repeats a key when its filename format has no frame number.
    listed = frames if isinstance(frames, list) else []
    return [(text_at(entry, "filename") or text_at(entry, "name"), entry) for entry in listed]


def _read_texture(texture: Any) -> Page:
    """Read one item of `textures`. MonoGame.Extended calls the image `filename`, and keys the frames by name."""
    frames, filename = member(texture, "frames"), text_at(texture, "filename")
    if not (filename and isinstance(frames, Members)):
        return _read_page(frames, texture)
    cells, warnings = read_cells(frames.pairs, _read_monogame_frame)
    return Page(filename, image_and_size(texture)[1], cells, warnings=warnings)


def _read_page(frames: Any, meta: Any) -> Page:
    entries = _named_frames(frames)
    cells, warnings = read_cells(entries, _read_frame)
    page = Page(*image_and_size(meta), cells, warnings=warnings)
    if any(member(entry, "vertices") for _, entry in entries):
        page = replace(page, packing="polygons")
    return with_tags_and_slices(page, member(meta, "frameTags"), member(meta, "slices"))


def _read_frame(name: str, entry: Any) -> Cell:
    frame = typed(entry, _Frame)
    stored, trim, pivot = frame.frame, frame.sprite_source_size, frame.anchor or frame.pivot
    # A rotated frame was turned clockwise, but its w and h are measured upright.
    rect = whole_rect(stored.x, stored.y, *((stored.h, stored.w) if frame.rotated else (stored.w, stored.h)))
    # Aseprite's inner padding is inside the stored rectangle, but is not part of the frame.
    padding = round(max(0, stored.w - trim.w) / 2) if trim and trim.w and frame.duration is not None else 0
    width, height = (side - 2 * padding for side in upright_size(rect, frame.rotated))
    left = top = 0
    if frame.trimmed is not False:  # When `trimmed` is false, Phaser ignores sourceSize and spriteSourceSize.
        if frame.source_size:
            width, height = round(frame.source_size.w), round(frame.source_size.h)
        if trim:
            left, top = round(trim.x), round(trim.y)
    return Cell(
        name=name,
        rect=rect,
        size=(width, height),
        offset=(left - padding, top - padding),
        turns=int(frame.rotated),
        pivot=(pivot.x, pivot.y) if pivot else None,
        duration_ms=None if frame.duration is None else round(frame.duration),
    )


def _read_monogame_frame(name: str, entry: Any) -> Cell:
    frame = typed(entry, _MonoGameFrame)
    if frame.rotated not in (0, 90):
        raise ValueError("it is rotated by neither 0 nor 90 degrees")
    # Unlike in the other layouts, a rotated frame's w and h are measured as it lies in the image.
    rect, turns = frame.frame.rounded(), frame.rotated // 90
    size = (round(frame.size.w), round(frame.size.h)) if frame.size else upright_size(rect, turns)
    offset = (round(frame.offset.x), round(frame.offset.y)) if frame.size and frame.offset else (0, 0)
    return Cell(name, rect, size, offset, turns, (frame.pivot.x, frame.pivot.y) if frame.pivot else None)
