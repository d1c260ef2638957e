"""What page/sprite/ draws a sprite from. Points are from each frame's origin, as in the record."""

import base64
import io
import math
from typing import Any

from PIL import Image

from assetproc.gallery.figures import percent
from assetproc.gallery.sprite.fit import Fits
from assetproc.gallery.sprite.sheet import Packed, Sheet
from assetproc.gallery.sprite.thumbnails import rings_of
from assetproc.sidecar.sprites import Frame, Shape, Sprite

MAX_FRAMES = 8192
_MAX_PIXELS = 4096**2
_MAX_SIDE = 8192


def reduction(frames: list[Frame]) -> int:
    """The factor that brings their art within what a browser shows readily."""
    pixels, side = sum(frame.rect[2] * frame.rect[3] for frame in frames), max(max(f.rect[2:]) for f in frames)
    return max(1, math.ceil(math.sqrt(pixels / _MAX_PIXELS)), math.ceil(side / _MAX_SIDE))


def viewer_data(sprite: Sprite, sheet: Sheet, fits: Fits, shape_names: list[str], columns: int | None) -> object:
    """The sheet holds the first frames, or all."""
    count = len(sheet.frames)
    notes = [f"The art is shown at 1/{sheet.factor} of its size. The shapes are exact."] if sheet.factor > 1 else []
    if count < len(sprite.frames):
        notes.append(f"Only the first {count:,} of {len(sprite.frames):,} frames are shown.")
    return {
        "kind": "sprite",
        "notes": notes,
        "art": _address(sheet.art),
        "faint": _faint(sheet),
        "factor": sheet.factor,
        "columns": columns,
        "loosest": min(fits.loosest or 0, count - 1),
        "names": shape_names,
        "tags": [tag for tag in sprite.tags or () if tag.last < count],
        "frames": list(map(_frame, sprite.frames, sheet.frames, fits.of_frames)),
    }


def _frame(frame: Frame, packed: Packed, fit: float | None) -> dict[str, Any]:
    x, y = frame.origin
    return {
        "name": frame.name,
        "size": frame.size,
        "origin": frame.origin,
        "duration": frame.duration_ms,
        "fit": None if fit is None else percent(fit),
        "rect": packed.rect,
        "offset": packed.offset,
        "markers": [(left - x, top - y) for left, top in packed.markers],
        "outlines": [ring for outline in frame.outlines or () for ring in (outline.outer, *outline.holes)],
        "slices": list((frame.slices or {}).values()),
        "shapes": [_shape(name, shape) for name, shape in ((None, frame), *frame.shapes.items()) if shape.polygons],
    }


def _shape(name: str | None, shape: Shape) -> dict[str, Any]:
    return {
        "name": name,
        "rings": rings_of(shape),
        "isRound": bool(shape.primitive),
        "oneWay": shape.box if shape.physics and shape.physics.one_way else None,
    }


def _faint(sheet: Sheet) -> str | None:
    if not sheet.faint.any():
        return None
    image = Image.fromarray(sheet.faint.view("u1"))
    image.putpalette((0, 0, 0, 0, 255, 70, 140, 170), "RGBA")
    return _address(image)


def _address(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
