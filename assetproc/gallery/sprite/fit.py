"""How well each frame's own polygons fit its art."""

from typing import NamedTuple

import numpy as np
import shapely

from assetproc.gallery.sprite.cutouts import cutouts
from assetproc.geometry.planar.masks import share_inside
from assetproc.kinds.sprite.frames import Cutout, Frames
from assetproc.settings.sprite import SOURCE_KEYS, SpriteSettings
from assetproc.sidecar.sprites import Frame, Sprite

# The settings that make a shape from something other than its frame's solid pixels, with their defaults.
_DEPARTURES = {
    key: getattr(SpriteSettings(), key) for key in (*SOURCE_KEYS, "color", "steady", "core", "grow", "crop", "snap")
}


class Fits(NamedTuple):
    of_frames: list[float | None]  # None for a frame with no polygons of its own
    faint: float  # the share of all solid pixels that are nearly clear

    @property
    def loosest(self) -> int | None:
        return min(((fit, index) for index, fit in enumerate(self.of_frames) if fit is not None), default=(0, None))[1]

    @property
    def least(self) -> float | None:
        return min((fit for fit in self.of_frames if fit is not None), default=None)


def measure_fits(sprite: Sprite, image: Frames, settings: SpriteSettings) -> Fits:
    is_of_art = not departures(settings) and not has_rules_for_frames(settings)
    fits, all_solid, all_faint = [], 0, 0
    for frame, cutout in zip(sprite.frames, cutouts(image, settings), strict=True):
        solid = int(np.count_nonzero(cutout.masks.solid))
        fits.append(_fit(frame, cutout, solid, is_of_art) if frame.polygons else None)
        all_solid += solid
        all_faint += 0 if cutout.masks.faint is None else int(np.count_nonzero(cutout.masks.faint))
    return Fits(fits, round(all_faint / max(1, all_solid), 4))


def departures(settings: SpriteSettings) -> dict[str, object]:
    """Those that are set, each with its default."""
    return {key: default for key, default in _DEPARTURES.items() if getattr(settings, key) != default}


def has_rules_for_frames(settings: SpriteSettings) -> bool:
    """Whether the own shapes of some frames have settings apart."""
    return any(rule.name is None and rule.values for rule in settings.shapes or ())


def _fit(frame: Frame, cutout: Cutout, solid: int, is_of_art: bool) -> float:
    """What the polygons and the solid pixels share, over what either covers."""
    share = 1.0  # a shape that was fitted around the pixels is verified to hold them all
    if not is_of_art or frame.method == "markers" or frame.capsule:
        polygons = [shapely.Polygon(polygon) for polygon in frame.polygons]
        covered = shapely.union_all(polygons) if len(polygons) > 1 else polygons[0]
        corner = cutout.cell.offset[0] - frame.origin[0], cutout.cell.offset[1] - frame.origin[1]
        share = share_inside(covered, cutout.masks.solid, corner)
    shared = min(solid * share, frame.area)
    return round(min(1.0, float(shared / (solid + frame.area - shared))), 4)
