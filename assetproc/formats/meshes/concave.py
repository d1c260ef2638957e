"""One face with several dents or with holes, cut by shapely's constrained triangulation."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from assetproc.geometry.arrays import Floats, Indices

# Of a face's edges together, in its widths. Longer ones could cross millions of times, so they are cut as they are.
_MAX_LENGTH = 100
_SLIVER = 0.01  # of a face's area: edges that meet may cross by that much once rounded


def constrained_triangles(vertices: Floats, rings: Sequence[Indices], normal: Floats) -> Indices | None:
    """The triangles within the first ring and outside the others, or None if the rings are too tangled to have any.

    There are two fewer than corners, and two more for each hole. They face the way of the normal.
    """
    corners = np.concatenate(rings)
    points = vertices[corners].astype(float)
    if not np.isfinite(points).all():
        return None
    # Dropping an axis rounds nothing, so edges that touch still do. The face is made clockwise, as GEOS's results are.
    axis = int(np.abs(normal).argmax())
    flat = points[:, [axis - 1, axis - 2] if normal[axis] > 0 else [axis - 2, axis - 1]]
    outline, *holes = np.split(flat, np.cumsum([len(ring) for ring in rings[:-1]], dtype=int))
    found = _triangle_points(shapely.Polygon(outline, holes))
    if found is None:
        return None
    triangles = [triangle for triangle in _nearest(flat, found).reshape(-1, 3).tolist() if len(set(triangle)) == 3]

    # The tip of a spike is in no triangle but counts for the bounds, so it gets one without area.
    places = list(map(tuple, points.tolist()))
    reached = {places[corner] for triangle in triangles for corner in triangle}
    triangles += [[corner] * 3 for corner in range(len(outline)) if places[corner] not in reached]
    spare = len(corners) - 2 + 2 * len(holes) - len(triangles)
    return corners[triangles + [[0] * 3] * spare] if spare >= 0 else None


def crossed_count(outlines: Floats) -> int:
    """How many of these (faces, corners, 2) cross themselves. One that only touches itself has its signed area."""
    polygons = np.asarray(shapely.polygons(outlines))
    count = 0
    for polygon in polygons[~shapely.is_valid(polygons)]:
        mended = _mended(polygon)
        count += mended is polygon or abs(mended.area - polygon.area) > _SLIVER * mended.area
    return count


def _triangle_points(polygon: shapely.Polygon) -> Floats | None:
    """(3n, 2). Rings may touch or cross themselves and each other, as at a bridge to a hole."""
    try:
        triangles = shapely.constrained_delaunay_triangles(_mended(polygon))
    except shapely.errors.GEOSException:
        return None
    return shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)


def _mended(polygon: shapely.Polygon) -> BaseGeometry:
    """A valid one, unless that could take too long."""
    left, bottom, right, top = polygon.bounds
    if polygon.length > _MAX_LENGTH * max(right - left, top - bottom):
        return polygon
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _nearest(corners: Floats, points: Floats) -> Indices:
    """Which corner each point is. One that was made where two edges cross goes to the nearest."""
    numbers = {(x, y): number for number, (x, y) in enumerate(corners.tolist())}
    return np.array(
        [numbers[x, y] if (x, y) in numbers else np.hypot(*(corners - (x, y)).T).argmin() for x, y in points.tolist()],
        int,
    )
