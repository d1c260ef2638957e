"""Reads the hitboxes that the user chose, by drawing marker pixels at their corners or by stating their points."""

import math

import numpy as np
import shapely

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Cell
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.masks import share_inside
from assetproc.geometry.planar.rings import (
    Bounds,
    Point,
    Ring,
    bounds_of,
    convex_hull,
    sides,
    sort_about,
    turn,
    vertex_triples,
)
from assetproc.settings.sprite import ShapeSettings

MAX_MARKERS = 256
_MIN_ART_COVERED = 0.25  # A ring that covers a smaller share of the art was not meant as a hitbox.
_MAX_EMPTY_SHARE = 0.25  # A ring with a sharp dent is suspect if more of it than this is transparent.
_CLOSE_FIT = 0.9  # A ring follows the art if their intersection is this share of their union.


class StrayMarkers(Exception):
    """The pixels of the marker colour were not meant as a ring. The text says why, as in "there are none"."""


def uses_markers(settings: ShapeSettings) -> bool:
    """Return whether a frame's own shape comes from its markers, if it has any."""
    return settings.shape == settings.slice == "none" and settings.method in ("auto", "markers")


def marker_ring(marked: Mask, cell: Cell) -> Ring:
    """Return the markers' centres, sorted clockwise about the frame's centre, or raise StrayMarkers."""
    count = np.count_nonzero(marked)
    if not 3 <= count <= MAX_MARKERS:
        raise StrayMarkers(f"a ring takes 3 to {MAX_MARKERS} and there {'is' if count == 1 else 'are'} {count}")
    ys, xs = marked.nonzero()
    points = list(zip((xs + cell.offset[0] + 0.5).tolist(), (ys + cell.offset[1] + 0.5).tolist(), strict=True))
    if len(convex_hull(points)) < 3:
        raise StrayMarkers("they are all in one line")
    if _all_touch(points):
        raise StrayMarkers("they all touch one another")
    return sort_about(points, _center(cell))


def check_covers_art(ring: Ring, art: Mask, cell: Cell) -> None:
    """Raise StrayMarkers if the ring covers little of the art. Real art sometimes has specks of the marker colour."""
    if share_inside(shapely.Polygon(ring), art, cell.offset) < _MIN_ART_COVERED:
        raise StrayMarkers("their ring covers under a quarter of the art")


def is_zigzag(ring: Ring, art: Mask, cell: Cell) -> bool:
    """Return whether the markers were probably meant as several shapes, which sorting has joined into one ring."""
    dents = [(a, b, c) for a, b, c in vertex_triples(ring) if turn(a, b, c) < 0]
    solid = int(np.count_nonzero(art))
    if not dents or not solid:
        return False
    enclosed = int(np.count_nonzero(pixels_in(ring)[0])) - len(ring)
    shared = solid * share_inside(shapely.Polygon(ring), art, cell.offset)
    if any(map(_is_sharp, dents)) and shared < (1 - _MAX_EMPTY_SHARE) * enclosed:
        return True
    is_slanted = any(a[0] != b[0] and a[1] != b[1] for a, b in sides(ring))
    return is_slanted and _are_corners_of_boxes(set(ring)) and shared < _CLOSE_FIT * (solid + enclosed - shared)


def given_ring(shape: tuple[float | Point, ...], cell: Cell) -> Ring:
    """Return the ring that the `shape` setting states. If it crosses itself, its points are sorted as markers are."""
    numbers = [item for item in shape if not isinstance(item, tuple)]
    if numbers:
        x, y, width, height = numbers
        return Bounds(x, y, x + width, y + height).ring()
    points = list(dict.fromkeys(item for item in shape if isinstance(item, tuple)))
    if len(points) < 3 or len(convex_hull(points)) < 3:
        raise AssetError(Code.BAD_SETTING, "the points of a stated shape are all in one line; give it some area")
    return points if shapely.Polygon(points).is_valid else sort_about(points, _center(cell))


def without_markers(solid: Mask, marked: Mask) -> Mask:
    """Clear the markers from a mask. One stays solid if it has art on two sides, as it does in the stripped copy."""
    art = np.pad(solid & ~marked, 1).view(np.uint8)
    sides = art[:-2, 1:-1] + art[2:, 1:-1] + art[1:-1, :-2] + art[1:-1, 2:]
    return solid & (~marked | (sides >= 2))


def pixels_in(ring: Ring) -> tuple[Mask, tuple[int, int]]:
    """Return a mask of the pixels whose centres are inside the ring, and the position of its top-left pixel."""
    left, top, right, bottom = map(math.floor, bounds_of(ring))
    ys, xs = np.ogrid[top : bottom + 1, left : right + 1]
    return np.asarray(shapely.intersects_xy(shapely.Polygon(ring), xs + 0.5, ys + 0.5)), (left, top)


def _is_sharp(corner: tuple[Point, Point, Point]) -> bool:
    """Return whether the corner's angle is under 60 degrees, by the law of cosines."""
    a, b, c = corner
    one, other = math.dist(a, b), math.dist(b, c)
    return math.dist(a, c) ** 2 < one**2 + other**2 - one * other


def _are_corners_of_boxes(points: set[Point]) -> bool:
    return all(any(x != u and y != v and (x, v) in points and (u, y) in points for u, v in points) for x, y in points)


def _center(cell: Cell) -> Point:
    return cell.size[0] / 2, cell.size[1] / 2


def _all_touch(points: list[Point]) -> bool:
    reached, apart = [points[0]], set(points[1:])
    for x, y in reached:
        touching = apart & {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        apart -= touching
        reached += touching
    return not apart
