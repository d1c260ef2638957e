"""Finds a character's body: the part of its frames that is trunk, and not arms, cape or weapon."""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.planar.rings import Bounds, Point
from assetproc.kinds.sprite.fitting.overlay import Overlay, Stance

# These two shares match the bodies that the authors of real games drew.
_TRUNK_COLUMN = 0.45  # A column is trunk if it has this share of the solid pixels of the fullest column.
_TRUNK_ROW = 0.2  # Rows are compared within the trunk's columns.
_NEARLY_CENTRED = 0.25  # A body whose middle is within this share of its width from the mirror axis is moved onto it.
_MISALIGNED = 0.2  # Frames whose feet or middles differ by this share of the body's height clearly do not line up.

_ORIGINS = {
    '"bottom-center"': (0.5, 1.0),
    '"center"': (0.5, 0.5),
    '"top-left"': (0.0, 0.0),
    "[0, 1]": (0.0, 1.0),
    "[1, 1]": (1.0, 1.0),
    "[0.5, 0]": (0.5, 0.0),
    "[1, 0]": (1.0, 0.0),
}


class Body(NamedTuple):
    box: Bounds  # This is measured from the top-left corner of the overlay's frame.
    is_centred: bool  # Mirroring the sprite leaves the body where it is.


def find_body(overlay: Overlay) -> Body | None:
    """Return the body for all the frames in the overlay, or None if they are all empty."""
    if not overlay.stances:
        return None
    counts, (x, y) = overlay.counts, overlay.corner
    left, right = _span(counts.sum(axis=0), _TRUNK_COLUMN)
    top, bottom = _span(counts[:, left:right].sum(axis=1), _TRUNK_ROW)
    # Legs are too thin to count as trunk, and a jump or a low swing moves them, so the soles are the median frame's.
    soles = float(np.median([each.bottom - each.origin[1] for each in overlay.stances])) + overlay.origin[1]
    box = Bounds(x + left, y + top, x + right, soles if soles > y + top else y + bottom)

    # A game mirrors a sprite about its origin, or else about the middle of its frame.
    middle, half = (box.left + box.right) / 2, (box.right - box.left) / 2
    for axis in (overlay.origin[0], overlay.frame_size[0] / 2):
        if abs(middle - axis) <= _NEARLY_CENTRED * 2 * half:
            return Body(box._replace(left=axis - half, right=axis + half), is_centred=True)
    return Body(box, is_centred=False)


def origin_that_lines_up(stances: list[Stance]) -> str | None:
    """Return a value for sprite.origin under which frames of different sizes line up, if they clearly do not now."""
    by_size: dict[tuple[int, int], list[Stance]] = {}
    for each in stances:
        by_size.setdefault(each.frame_size, []).append(each)
    if len(by_size) < 2:
        return None

    def misalignment(fractions: Point | None) -> float:
        """Return how far apart the frames of each size stand, when they are laid on that origin or on their own."""
        positions = []
        for (width, height), frames in by_size.items():
            origins = [(fractions[0] * width, fractions[1] * height) if fractions else each.origin for each in frames]
            feet = np.array([(each.middle, each.bottom) for each in frames]) - origins
            positions.append(np.median(feet, axis=0))
        return float(np.ptp(positions, axis=0).sum())

    now, best = misalignment(None), min(_ORIGINS, key=lambda name: misalignment(_ORIGINS[name]))
    is_misaligned = now > _MISALIGNED * np.median([each.height for each in stances])
    return best if is_misaligned and misalignment(_ORIGINS[best]) < now / 2 else None


def _span(masses: np.ndarray, share: float) -> tuple[int, int]:
    """Return the start and end of the lines that have at least that share of the fullest line's pixels."""
    (lines,) = (masses >= share * masses.max()).nonzero()
    return int(lines[0]), int(lines[-1]) + 1
