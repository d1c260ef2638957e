"""Warnings that a sprite's shapes are probably not what the artist meant."""

import math

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.formats.atlases.cells import Cell
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.box2d import MAX_VERTICES, loses_inertia
from assetproc.geometry.planar.masks import solid_box
from assetproc.geometry.planar.outline.cover import MAX_PIECES
from assetproc.geometry.planar.outline.runs import block_size
from assetproc.kinds.sprite.fitting.regions import Region
from assetproc.kinds.sprite.shape_rules import FrameShapes, key_of
from assetproc.kinds.sprite.solidity import FAINT_ALPHA
from assetproc.settings.sprite import ShapeSettings, SpriteSettings
from assetproc.sidecar.sprites import Shape, Sprite

# Faint pixels get a warning if they multiply the box's area by this much, and reach farther than a soft edge does.
_FAINT_GROWTH = 2
_FAINT_REACH = 4  # in pixels
# These settings can leave a shape with no pixels.
_EMPTYING_KEYS = ("layer", "slice", "mask", "color", "marker_color", "alpha_threshold", "grow")


class Warnings:
    """Collects an image's warnings. Only the first of each code and topic is kept, so a sheet does not repeat one."""

    def __init__(self, found: list[Diagnostic]) -> None:
        self.found = list(found)
        self._topics: set[tuple[Code, str | None]] = set()

    def add(self, code: Code, message: str, topic: str | None = None) -> None:
        if (code, topic) not in self._topics:
            self._topics.add((code, topic))
            self.found.append(warning(code, message))


def check_within_frames(source: str, painted: Mask, art: Mask, cells: list[Cell], warnings: Warnings) -> None:
    """Warn if a layer or a mask has pixels outside every frame, as when a hitbox reaches past a trimmed frame.

    Pixels on top of art do not count, since that art was left out of the frames on purpose.
    """
    outside = painted & ~art
    for x, y, width, height in (cell.rect for cell in cells):
        outside[y : y + height, x : x + width] = False
    if outside.any():
        y, x = divmod(int(outside.argmax()), outside.shape[1])
        message = f"{source} has pixels outside every frame, as at ({x}, {y}), which are in no shape"
        warnings.add(Code.BAD_SETTING, f"{message}; erase them, or cut larger frames", source)


def check_faint_pixels(cell: Cell, name: str | None, solid: Mask, faint: Mask, warnings: Warnings) -> None:
    """Warn if nearly invisible pixels make a shape much larger. A frame that is all faint is only fading out."""
    box, seen = solid_box(solid), solid_box(solid & ~faint)
    if not box or not seen:
        return
    (width, height), (seen_width, seen_height) = box[2:], seen[2:]
    is_wide = max(width - seen_width, height - seen_height) > 2 * _FAINT_REACH
    if is_wide and width * height >= _FAINT_GROWTH * seen_width * seen_height:
        warnings.add(
            Code.FAINT_PIXELS,
            f"pixels too faint to see make {_subject(name)} of frame '{cell.name}' {width}x{height} around art of "
            f"{seen_width}x{seen_height}; set {key_of(name, 'alpha_threshold')} = {FAINT_ALPHA} to leave them out",
        )


def check_fitted(name: str | None, shape: Shape, region: Region, settings: ShapeSettings, warnings: Warnings) -> None:
    """Warn if Box2D would lose the shape's inertia, or if an outline cannot meet its tolerance."""
    is_for_box2d = 0 < settings.max_vertices <= MAX_VERTICES
    if is_for_box2d and shape.centroid and loses_inertia(shape.polygons, shape.area, shape.centroid):
        warnings.add(
            Code.FAR_ORIGIN,
            f"{_subject(name)} is so small, and so far from the origin ({math.hypot(*shape.centroid):.0f} px), that "
            "Box2D would lose its inertia in rounding; move sprite.origin nearer, or trim the image",
        )
    if shape.method == "outline" and shape.polygons and settings.tolerance != "auto":
        key = key_of(name, "tolerance")
        if len(shape.polygons) >= MAX_PIECES:
            warnings.add(Code.BAD_SETTING, f"{MAX_PIECES} polygons are too few to stay within {key}; raise it", key)
        elif (least := (block_size(region.solid) - 1) * math.sqrt(2)) > settings.tolerance:
            message = f"the art is too intricate to follow within {key}; raise that to {math.ceil(least)}"
            warnings.add(Code.BAD_SETTING, message, key)


def warn_of_empty_core(name: str | None, frame: int, warnings: Warnings) -> None:
    problem = f"{_subject(name)} is empty in frame {frame} and those that share it"
    warnings.add(
        Code.EMPTY, f"{problem}, since no pixel is solid in enough of them; lower {key_of(name, 'core')}", name
    )


def check_settings_took_effect(
    sprite: Sprite, shapes: list[FrameShapes], settings: SpriteSettings, warnings: Warnings
) -> None:
    """Warn of a shape that is empty in every frame, and of a `steady` or `core` that does nothing."""
    frames = sprite.frames
    distinct = dict.fromkeys(item for of_frame in shapes for item in of_frame.settings.items())
    for name, shape in distinct:
        if shape.method == "none":
            continue
        if name is None and not any(frame.polygons for frame in frames):
            causes = _emptying_values(shape) or "the image's alpha, and sprite.alpha_threshold, color_key and grow"
            if layer := next((other.layer for named, other in distinct if named and other.layer != "none"), None):
                causes += f" (the layer '{layer}' is a named shape, and so no part of the art)"
            warnings.add(Code.EMPTY, f"no pixel is solid; check {causes}")
        if name is not None and not any(name in frame.shapes for frame in frames):
            causes = _emptying_values(shape) or "the image's alpha"
            warnings.add(Code.EMPTY, f"the shape '{name}' is empty in every frame; check {causes}", name)
        if settings.group == "none" and not settings.combine:
            _check_steady(name, shape, sprite, warnings)


def _check_steady(name: str | None, shape: ShapeSettings, sprite: Sprite, warnings: Warnings) -> None:
    """Warn of a `steady` or a `core` that has no frames to work on."""
    key = key_of(name, "steady")
    if len(sprite.frames) == 1:
        if shape.steady != "frame":
            remedy = 'if the other frames are in other files, give them all the same sprite.group, such as "{folder}"'
            warnings.add(Code.BAD_SETTING, f"{key} does nothing in a file of one frame; {remedy}", "steady")
    elif shape.steady == "tag" and not sprite.tags:
        warnings.add(Code.BAD_SETTING, f'it has no tags, so no frames share a shape; set {key} = "all"', key)
    elif shape.steady == "frame" and shape.core and shape.method != "character":
        problem = f"{key_of(name, 'core')} is set, but no frames share a shape"
        warnings.add(Code.BAD_SETTING, f'{problem}; set {key} = "all"', key)


def _emptying_values(shape: ShapeSettings) -> str:
    """List the settings that the user has changed and that could have emptied the shape."""
    default = type(shape)()
    keys = [key for key in _EMPTYING_KEYS if getattr(shape, key) != getattr(default, key)]
    return ", ".join(f"{key} = {getattr(shape, key)!r}" for key in keys)


def _subject(name: str | None) -> str:
    return "the shape" if name is None else f"the shape '{name}'"
