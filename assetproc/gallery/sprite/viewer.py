"""Makes the data from which page/scenes/sprite/ draws a sprite. As in a sidecar, points start at a frame's origin."""

import math
from typing import Any

from assetproc.gallery.colors import FAINT
from assetproc.gallery.figures import percent, to_png
from assetproc.gallery.sprite.art import FrameArt, pasted
from assetproc.gallery.sprite.fit import Fits
from assetproc.gallery.sprite.layout import Layout, in_rows, rings_of
from assetproc.gallery.sprite.legend import NamedShape, is_sensor
from assetproc.sidecar.sprites import Frame, Shape, Sprite

MAX_FRAMES = 8192
_MAX_PIXELS = 4096**2
_MAX_SIDE = 8192


def art_factor(frames: list[Frame]) -> int:
    """Return the factor by which the frames' art must be reduced for a browser to show it smoothly."""
    pixels, side = sum(frame.rect[2] * frame.rect[3] for frame in frames), max(max(f.rect[2:]) for f in frames)
    return max(1, math.ceil(math.sqrt(pixels / _MAX_PIXELS)), math.ceil(side / _MAX_SIDE))


def viewer_data(
    sprite: Sprite, arts: list[FrameArt], factor: int, layout: Layout, fits: Fits, named: list[NamedShape]
) -> object:
    """Return the data for the frames that `arts` holds. Their art is packed into one image."""
    notes = [f"The art is shown at 1/{factor} of its size. The shapes are exact."] if factor > 1 else []
    if len(arts) < len(sprite.frames):
        notes.append(f"Only the first {len(arts):,} of {len(sprite.frames):,} frames are shown.")
    # Packing the tallest first wastes little room. The gap keeps a browser from showing the edge of a neighbour.
    order = sorted(range(len(arts)), key=lambda index: -arts[index].image.height)
    sizes = [arts[index].image.size for index in order]
    corners, size = in_rows(sizes, math.sqrt(sum((width + 1) * (height + 1) for width, height in sizes)), gap=1)
    corners = [corner for _, corner in sorted(zip(order, corners, strict=True))]
    image, faint = pasted(arts, corners, size)
    if has_faint := faint.getbbox():
        faint = faint.convert("L").point([0] + [1] * 255)
        faint.putpalette((0, 0, 0, 0, *FAINT, 170), "RGBA")
    return {
        "scene": "sprite",
        "notes": notes,
        "images": {"art": to_png(image)} | ({"faint": to_png(faint)} if has_faint else {}),
        "factor": factor,
        "gap": layout.gap,
        "loosest": min(fits.loosest or 0, len(arts) - 1),
        "named": named,
        "tags": [tag for tag in sprite.tags or () if tag.last < len(arts)],
        "frames": [
            _frame(frame, art, fit) | {"rect": (*packed, *art.image.size), "corner": corner, "area": area}
            for frame, art, fit, packed, corner, area in zip(
                sprite.frames, arts, fits.of_frames, corners, layout.corners, layout.bounds, strict=False
            )
        ],
    }


def _frame(frame: Frame, art: FrameArt, fit: float | None) -> dict[str, Any]:
    return {
        "name": frame.name,
        "size": frame.size,
        "origin": frame.origin,
        "duration": frame.duration_ms,
        "fit": None if fit is None else percent(fit),
        "offset": art.offset,
        "markers": [(x - frame.origin[0], y - frame.origin[1]) for x, y in art.markers],
        "outlines": [ring for outline in frame.outlines or () for ring in (outline.outer, *outline.holes)],
        "slices": list((frame.slices or {}).values()),
        "shapes": [_shape(name, shape) for name, shape in ((None, frame), *frame.shapes.items()) if shape.polygons],
    }


def _shape(name: str | None, shape: Shape) -> dict[str, Any]:
    return {
        "name": name,
        "rings": rings_of(shape),
        "isRound": bool(shape.primitive),
        "isSensor": is_sensor(shape),
        "oneWayBox": shape.box if shape.physics and shape.physics.one_way else None,
    }
