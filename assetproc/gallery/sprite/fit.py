"""Measures how well each frame's own shape fits its art. A fit of 1 means that they cover exactly the same area."""

from typing import NamedTuple

import numpy as np
import shapely

from assetproc.formats.shape_names import is_named_as_body
from assetproc.gallery.sprite.art import cutouts
from assetproc.geometry.planar.masks import share_inside
from assetproc.kinds.sprite.frames import Cutout, Frames
from assetproc.settings.sprite import SOURCE_KEYS, SpriteSettings
from assetproc.sidecar.sprites import Frame, Sprite

_ADJUSTING_KEYS = *SOURCE_KEYS, "color", "steady", "core", "grow", "crop", "snap"
_DEFAULTS = {key: getattr(SpriteSettings(), key) for key in _ADJUSTING_KEYS}


class Fits(NamedTuple):
    of_frames: list[float | None]  # A frame has None if it has no shape of its own, or one that is loose on purpose.
    faint: float  # The share of all solid pixels that are nearly transparent.

    @property
    def loosest(self) -> int | None:
        """Return the index of the frame with the worst fit."""
        return None if self.least is None else self.of_frames.index(self.least)

    @property
    def least(self) -> float | None:
        return min((fit for fit in self.of_frames if fit is not None), default=None)


def measure_fits(sprite: Sprite, image: Frames, settings: SpriteSettings) -> Fits:
    follows_art = not adjustments(settings) and not has_frame_rules(settings)
    # These methods ignore the details of the art on purpose. In a tileset, a hull is the fallback of the method "tile".
    unrated = ("character", "tile", "hull") if is_tileset(image, settings) else ("character", "tile")
    fits, all_solid, all_faint = [], 0, 0
    for frame, cutout in zip(sprite.frames, cutouts(image, settings), strict=True):
        solid = int(np.count_nonzero(cutout.masks.solid))
        is_rated = frame.polygons and frame.method not in unrated and not _is_drawn_by_artist(frame)
        fits.append(_fit(frame, cutout, solid, follows_art) if is_rated else None)
        all_solid += solid
        all_faint += 0 if cutout.masks.faint is None else int(np.count_nonzero(cutout.masks.faint))
    return Fits(fits, round(all_faint / max(1, all_solid), 4))


def is_tileset(image: Frames, settings: SpriteSettings) -> bool:
    return image.is_tileset or settings.method == "tile"


def adjustments(settings: SpriteSettings) -> dict[str, object]:
    """Return the settings in use that make a shape differ from its frame's solid pixels, each with its default."""
    return {key: default for key, default in _DEFAULTS.items() if getattr(settings, key) != default}


def has_frame_rules(settings: SpriteSettings) -> bool:
    """Return whether a rule with `frames` changes the own shape of some frames."""
    return any(rule.name is None and rule.values for rule in settings.shapes or ())


def _is_drawn_by_artist(frame: Frame) -> bool:
    """Return whether the frame's own shape comes from a collision layer or slice."""
    return any(is_named_as_body(name) and shape.polygons == frame.polygons for name, shape in frame.shapes.items())


def _fit(frame: Frame, cutout: Cutout, solid: int, follows_art: bool) -> float:
    """Return the area that the polygons and the solid pixels have in common, divided by the area of their union."""
    share = 1.0  # The build has verified that a shape which follows the art contains all of it.
    if not follows_art or frame.method == "markers" or frame.capsule:
        covered = shapely.union_all([shapely.Polygon(polygon) for polygon in frame.polygons])
        corner = cutout.cell.offset[0] - frame.origin[0], cutout.cell.offset[1] - frame.origin[1]
        share = share_inside(covered, cutout.masks.solid, corner)
    common = min(solid * share, frame.area)
    return round(min(1.0, float(common / (solid + frame.area - common))), 4)
