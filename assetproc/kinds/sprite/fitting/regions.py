"""A *region* is what one shape is fitted to. It is either a mask of solid pixels or a ring of points."""

from typing import NamedTuple

import numpy as np
import shapely

from assetproc.formats.atlases.cells import Cell, Size
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar import masks
from assetproc.geometry.planar.rings import Point, Ring, bounds_of, ring_around
from assetproc.settings.sprite import ShapeSettings, SpriteSettings

NO_PIXELS = np.zeros((0, 0), bool)
_ORIGINS = {"auto": (0.5, 0.5), "center": (0.5, 0.5), "top-left": (0.0, 0.0), "bottom-center": (0.5, 1.0)}


class Region(NamedTuple):
    """Positions are in pixels from the frame's top-left corner."""

    frame_size: Size
    origin: Point
    solid: Mask
    offset: tuple[int, int]  # This is the position of the mask's top-left pixel.
    ring: Ring | None = None  # The user drew or stated this. If there is one, the pixels are ignored.


def origin_of(cell: Cell, settings: SpriteSettings) -> Point:
    """Return the frame's origin, in pixels from its top-left corner."""
    origin = cell.pivot if settings.origin == "auto" and cell.pivot else settings.origin
    x, y = _ORIGINS[origin] if isinstance(origin, str) else origin
    return x * cell.size[0], y * cell.size[1]


def adjusted(region: Region, settings: ShapeSettings) -> Region:
    """Apply the settings `grow`, `crop` and `snap`, in that order. Only `crop` applies to a ring."""
    if region.ring:
        if settings.crop == "none":
            return region
        return region._replace(solid=NO_PIXELS, ring=_cropped_ring(region.ring, settings.crop))
    solid, (left, top) = region.solid, region.offset
    if settings.grow:
        border = max(0, settings.grow)
        solid, left, top = masks.grow(solid, settings.grow), left - border, top - border
    if settings.crop != "none":
        solid, x, y = masks.crop(solid, settings.crop)
        left, top = left + x, top + y
    if settings.snap:
        solid, left, top = masks.extend_to_edges(solid, left, top, region.frame_size, settings.snap)
    return Region(region.frame_size, region.origin, solid, (left, top))


def _cropped_ring(ring: Ring, fractions: tuple[float, float, float, float]) -> Ring | None:
    left, top, right, bottom = bounds_of(ring)
    window = np.multiply(fractions, (right - left, bottom - top) * 2) + np.array((left, top) * 2)
    kept = shapely.Polygon(ring).intersection(shapely.box(*window))
    return ring_around(kept) if kept.area else None


def whole_frame(region: Region) -> Mask | None:
    """Return the region's pixels in a mask of the frame's size, or None if some lie outside the frame."""
    (width, height), (left, top), (rows, columns) = region.frame_size, region.offset, region.solid.shape
    if (left, top, columns, rows) == (0, 0, width, height):
        return region.solid
    if min(left, top, width - left - columns, height - top - rows) < 0:
        return None
    return np.pad(region.solid, [(top, height - top - rows), (left, width - left - columns)])
