"""Follows a texture through any atlas textures that wrap it, to the part of an image that it draws."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from assetproc.engines.godot.reading.project import GodotProject, Item, Value
from assetproc.engines.godot.text import numbers
from assetproc.engines.references import Reference, Region, Use

_MAX_WRAPPERS = 8  # A damaged file could make a loop of atlas textures.


class _Span(NamedTuple):
    """What is drawn along one axis. An infinite length stands for the image's own, which is not known yet."""

    start: float = 0
    length: float = math.inf
    padding: float = 0  # This is the empty space in the frame before the drawn part.
    frame: float = math.inf


def texture_references(project: GodotProject, value: Value | None, region: Region | None = None) -> Iterator[Reference]:
    """Yield a reference for each texture that the value names, or for that region of each."""
    for texture in project.named(value):
        yield from drawn_part(project, texture, region)


def drawn_part(project: GodotProject, texture: Item, region: Region | None = None) -> Iterator[Reference]:
    """Yield the reference for one texture, unless it leads to no image."""
    spans = [_Span(region[a], region[a + 2], 0, region[a + 2]) if region else _Span() for a in (0, 1)]
    for _ in range(_MAX_WRAPPERS):
        if texture.path:
            yield Reference(texture.path, _use(*spans))
            return
        is_atlas = texture.type == "AtlasTexture"
        if is_atlas:
            stored, margin = (numbers(texture.text(name, "0, 0, 0, 0"), 4) for name in ("region", "margin"))
            spans = [_through_atlas(span, stored[axis::2], margin[axis::2]) for axis, span in enumerate(spans)]
        inner = project.named(texture.properties.get("atlas" if is_atlas else "diffuse_texture"))
        if not inner or min(span.length for span in spans) <= 0:
            return
        texture = inner[0]


def region_of(text: str) -> Region | None:
    """Return the region that a node or a tile names. One with no area stands for the whole texture."""
    x, y, width, height = numbers(text or "0, 0, 0, 0", 4)
    return (x, y, width, height) if width > 0 and height > 0 else None


def changed(reference: Reference, **changes: object) -> Reference:
    return replace(reference, use=replace(reference.use, **changes))


def _through_atlas(span: _Span, region: list[float], margin: list[float]) -> _Span:
    """Turn a span of an atlas texture into a span of the texture that it wraps.

    Godot draws the region at the margin's position, in a frame that is as long as the region plus the margin's size.
    A region's length of 0 stands for the whole texture's.
    """
    (start, length), (shift, extra) = region, margin
    length = length if length > 0 else math.inf
    near, far = max(span.start, shift), min(span.start + span.length, shift + length)
    frame = span.frame if math.isfinite(span.frame) else length + extra
    return _Span(start + near - shift, far - near, span.padding + near - span.start, frame)


def _use(across: _Span, down: _Span) -> Use:
    if across == down == _Span():
        return Use()
    width, height, frame_width, frame_height = (
        0 if math.isinf(side) else side for side in (across.length, down.length, across.frame, down.frame)
    )
    trim = (across.padding, down.padding, frame_width, frame_height)
    return Use(region=(across.start, down.start, width, height), trim=None if trim == (0, 0, width, height) else trim)
