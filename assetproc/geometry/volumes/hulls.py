"""Build a hull as it is written: float32 vertices that are still convex, and still contain the points.

Rounding can move a face inward, and a game's own test of a point rounds again. So the hull is scaled up in small steps
until every face clears the points by more than those errors. A flat mesh is thickened first.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import EPSILON32, Floats, Indices, round32
from assetproc.geometry.volumes.boxes import CUBE
from assetproc.geometry.volumes.cloud import principal_axes, support_values, widths_along
from assetproc.geometry.volumes.polytope import ExactHull, convex_hull, hull_vertices
from assetproc.geometry.volumes.simplify import simplified
from assetproc.geometry.volumes.vectors import NEXT, PREVIOUS, centroid, cross, squared_norms

_THICKNESS = 1e-3  # the thickness given to a flat mesh, as a fraction of its length
_THIN = 1e-5  # a mesh counts as flat if it is thinner than this fraction of its length
_POINT_SIZE = 1e-6  # the size used for a mesh that is a single point
_MAX_GROWTH = 0.01  # a hull that would have to grow by more than this fraction is padded instead
_CORNER_ORDERS = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])  # row i starts a triangle at its corner i


class Hull(NamedTuple):
    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3)


def outer_vertices(exact: ExactHull, limit: int) -> Floats:
    """Simplify a hull to the (n, 3) input of `enclosing_hull`. This step is slow, so instances share its result."""
    return exact.vertices if exact.widths.min() <= _THIN * exact.widths.max() else simplified(exact, limit)


def enclosing_hull(outer: Floats, limit: int) -> Hull:
    """Return a float32 hull of at most `limit` vertices around the transformed result of `outer_vertices`."""
    if box := _aligned_box_hull(outer):
        return box
    axes = principal_axes(outer)
    widths = widths_along(axes, outer - outer[0])
    length = widths.max()
    resolution = max(EPSILON32 * np.abs(outer).max(), 2.0**-140 if length else _POINT_SIZE)
    is_thin = widths <= max(_THIN * length, resolution)
    if not is_thin.any() and len(outer) <= limit and (hull := _inflated(outer)):
        return hull

    # The hull is flat, or so thin for its distance from the origin that scaling it up would lengthen it too much. Pad
    # it instead, with a growing margin, and simplify it again.
    spread = (outer - outer[0]) @ axes.T
    thickening = np.where(is_thin, max(_THICKNESS * length / 2, 4 * resolution), 0)
    for margin in (0, *(resolution * 4.0 ** np.arange(2, 12))):
        is_flattened = is_thin | (widths < margin)  # detail finer than the padding would only make slivers
        core = outer[0] + hull_vertices(np.where(is_flattened, spread.min(axis=0) + widths / 2, spread)) @ axes
        padding = np.maximum(thickening, margin) + is_flattened * widths / 2
        padded = simplified(ExactHull((core[:, None] + CUBE * padding @ axes).reshape(-1, 3)), limit)
        is_padded_all_round = margin > 0 or is_thin.all()  # if so, the padding itself may clear the points
        if hull := _inflated(padded, outer) if is_padded_all_round else _aligned_box_hull(padded) or _inflated(padded):
            return hull
    return _rounded_hull(np.where(CUBE < 0, outer.min(axis=0), outer.max(axis=0)) + CUBE * padding.max())


def _aligned_box_hull(vertices: Floats) -> Hull | None:
    """Return the hull if the vertices round to a solid axis-aligned box, which needs no margin. Else return None."""
    if len(vertices) != 8:
        return None
    corners = round32(vertices)
    corners = corners.take(np.lexsort(corners.T[::-1]), axis=0)
    low, high = corners[0], corners[7]
    sides = high - low
    is_thick = sides.min() > max(_THIN * sides.max(), EPSILON32 * np.abs(corners).max())
    return Hull(corners, _box_triangles()) if is_thick and (corners == np.where(CUBE < 0, low, high)).all() else None


@cache
def _box_triangles() -> Indices:
    return _rounded_hull(CUBE).triangles


def _inflated(vertices: Floats, points: Floats | None = None) -> Hull | None:
    """Scale the (n, 3) vertices up until their rounded hull clears `points`, or return None if it grows too much."""
    middle = centroid(vertices)
    offsets, growth = vertices - middle, 16 * EPSILON32
    if points is None:  # the vertices must clear their own original positions
        # Estimate what `_growth_needed` will return, so that one try is often enough. The estimate is 20 rounding
        # errors relative to the hull's size, plus 7 relative to its distance from the origin.
        distance = (np.abs(vertices).max(axis=0) / np.abs(offsets).max(axis=0)).max()
        points, growth = vertices, min(EPSILON32 * (20 + 7 * distance), _MAX_GROWTH / 2)
    # Growth is rounded up to a power of two, so that noise in the last bit seldom changes the hull.
    while (growth := 2.0 ** np.ceil(np.log2(growth))) <= _MAX_GROWTH:
        hull = _rounded_hull(_on_grid(middle + offsets * (1 + growth)))
        needed = _growth_needed(hull, points, middle)
        if needed <= 0 and len(hull.vertices) <= len(vertices):
            return hull
        growth = growth * 1.01 + min(max(needed, 0), 64 * growth)
    return None


def _on_grid(vertices: Floats) -> Floats:
    """Round each axis to the float32 spacing of its largest coordinate, since Qhull cannot see finer dents."""
    spacing = np.ldexp(EPSILON32, np.frexp(np.abs(vertices).max(axis=0))[1])
    snapped: Floats = np.rint(vertices / spacing) * spacing
    return snapped


def _rounded_hull(vertices: Floats) -> Hull:
    vertices = round32(vertices)
    # Qhull uses one tolerance for all axes, so make the widths similar. Scaling by a power of two is exact.
    widths = np.ldexp(1.0, np.frexp(vertices.max(axis=0) - vertices.min(axis=0))[1])
    hull = convex_hull(vertices.take(np.lexsort(vertices.T[::-1]), axis=0) / widths)
    vertices = round32(hull.vertices * widths)
    # Start each triangle opposite its longest side, because a normal computed from that corner is most accurate.
    faces = vertices.take(hull.triangles, axis=0)
    first = squared_norms(faces.take(NEXT, axis=1) - faces.take(PREVIOUS, axis=1)).argmax(axis=1)
    triangles = hull.triangles[np.arange(len(faces))[:, None], _CORNER_ORDERS.take(first, axis=0)]
    return Hull(vertices, triangles.take(np.lexsort(triangles.T[::-1]), axis=0))


def _growth_needed(hull: Hull, points: Floats, middle: Floats) -> float:
    """Return the fraction by which the hull must grow for every face to clear the points by its float32 error."""
    a, b, c = (hull.vertices - middle).take(hull.triangles.T, axis=0)
    first, second = b - a, c - a
    normals = cross(first, second)  # not normalised, because the length cancels in the division below
    heights = np.einsum("ij,ij->i", a, normals)
    if heights.min() <= 0:
        return np.inf
    # Each component of a cross product is a difference of two products, and its error scales with those products.
    first, second = np.abs(first), np.abs(second)
    products = first.take(NEXT, 1) * second.take(PREVIOUS, 1) + first.take(PREVIOUS, 1) * second.take(NEXT, 1)
    low, high = hull.vertices.min(axis=0), hull.vertices.max(axis=0)
    errors = products @ (4 * EPSILON32 * (high - low)) + np.abs(normals) @ (6 * EPSILON32 * np.maximum(-low, high))
    return float(((errors + support_values(normals, points - middle)) / heights).max() - 1)
