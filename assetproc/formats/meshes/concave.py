"""Triangulates the difficult faces, which have holes or several concave corners, with shapely.

A face is projected onto the axis plane that is most nearly parallel to it, repaired if its edges touch or cross, and
given a constrained Delaunay triangulation. Each point of the result is then mapped back to a corner of the face.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from assetproc.geometry.arrays import Floats, Indices

# A face is not repaired if its perimeter is more than this many times its width, because its edges could cross millions
# of times.
_MAX_PERIMETER = 100
_AREA_TOLERANCE = 0.01  # rounding can make touching edges overlap by this fraction of a face's area


def constrained_triangles(vertices: Floats, rings: Sequence[Indices], normal: Floats) -> Indices | None:
    """Triangulate the area inside the first ring and outside the others. Return None if the rings are too tangled.

    Each ring lists indices into the (n, 3) `vertices`. The result is (m, 3) vertex indices, wound to face along
    `normal`. m is always the number of corners minus two, plus two for each hole.
    """
    corners = np.concatenate(rings)
    points = vertices[corners].astype(float)
    if not np.isfinite(points).all():
        return None
    # Dropping an axis causes no rounding, so edges that touch in 3D still touch. The other two axes are ordered to make
    # the face clockwise, because shapely returns clockwise triangles.
    axis = int(np.abs(normal).argmax())
    flat = points[:, [axis - 1, axis - 2] if normal[axis] > 0 else [axis - 2, axis - 1]]
    outline, *holes = np.split(flat, np.cumsum([len(ring) for ring in rings[:-1]], dtype=int))
    found = _triangle_points(shapely.Polygon(outline, holes))
    if found is None:
        return None
    triangles = [triangle for triangle in _nearest(flat, found).reshape(-1, 3).tolist() if len(set(triangle)) == 3]

    # The tip of a zero-width spike is in no triangle. It still counts for the bounds, so it gets a degenerate one.
    positions = list(map(tuple, points.tolist()))
    reached = {positions[corner] for triangle in triangles for corner in triangle}
    triangles += [[corner] * 3 for corner in range(len(outline)) if positions[corner] not in reached]
    missing = len(corners) - 2 + 2 * len(holes) - len(triangles)
    return corners[triangles + [[0] * 3] * missing] if missing >= 0 else None


def crossed_count(outlines: Floats) -> int:
    """Count the (faces, corners, 2) outlines that cross themselves.

    Repairing an outline changes its area if it crosses itself, but not if it only touches itself.
    """
    polygons = np.asarray(shapely.polygons(outlines))
    count = 0
    for polygon in polygons[~shapely.is_valid(polygons)]:
        repaired = _repaired(polygon)
        count += repaired is polygon or abs(repaired.area - polygon.area) > _AREA_TOLERANCE * repaired.area
    return count


def _triangle_points(polygon: shapely.Polygon) -> Floats | None:
    """Return the (3 * triangles, 2) corners of the polygon's triangles, or None if shapely fails."""
    try:
        triangles = shapely.constrained_delaunay_triangles(_repaired(polygon))
    except shapely.errors.GEOSException:
        return None
    return shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)


def _repaired(polygon: shapely.Polygon) -> BaseGeometry:
    """Return a valid version of the polygon, or the polygon itself if the repair could take too long."""
    left, bottom, right, top = polygon.bounds
    if polygon.length > _MAX_PERIMETER * max(right - left, top - bottom):
        return polygon
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _nearest(corners: Floats, points: Floats) -> Indices:
    """Return the index of the nearest of the (n, 2) corners for each of the (m, 2) points.

    Most points equal a corner. The exceptions are the points that the repair added where two edges cross.
    """
    index_of = {(x, y): number for number, (x, y) in enumerate(corners.tolist())}
    return np.array(
        [
            index_of[x, y] if (x, y) in index_of else np.hypot(*(corners - (x, y)).T).argmin()
            for x, y in points.tolist()
        ],
        int,
    )
