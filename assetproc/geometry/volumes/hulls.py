"""A hull as it is written: 32-bit vertices, convex as rounded, and clear of its points by a game's own rounding."""

from functools import cache
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.boxes import CUBE
from assetproc.geometry.volumes.cloud import principal_axes, reach_along, widths_along
from assetproc.geometry.volumes.polytope import ExactHull, convex_hull, hull_vertices
from assetproc.geometry.volumes.rounding import ROUNDING, rounded
from assetproc.geometry.volumes.simplify import simplified
from assetproc.geometry.volumes.vectors import NEXT, PREVIOUS, centroid, cross, squares

_THICKNESS = 1e-3  # of its length, for a flat mesh
_THIN = 1e-5  # of its length: a mesh that is thinner counts as flat
_POINT_SIZE = 1e-6  # for a mesh that is a single point, and so has no length to take a share of
_MAX_GROWTH = 0.01  # of its size; a hull that needs more to clear its points is padded instead
_CORNERS_FROM = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])  # a triangle's corners in order, starting at each


class Hull(NamedTuple):
    vertices: Floats
    triangles: Indices


def outer_vertices(exact: ExactHull, limit: int) -> Floats:
    """The costly half of making a hull from the exact one. Its result may be moved by any transform."""
    return exact.vertices if exact.widths.min() <= _THIN * exact.widths.max() else simplified(exact, limit)


def enclosing_hull(outer: Floats, limit: int) -> Hull:
    """A hull of at most `limit` vertices around outer vertices that have been moved into place."""
    if box := _plain_box(outer):
        return box
    axes = principal_axes(outer)
    widths = widths_along(axes, outer - outer[0])
    length = widths.max()
    resolution = max(ROUNDING * np.abs(outer).max(), 2.0**-140 if length else _POINT_SIZE)
    is_thin = widths <= max(_THIN * length, resolution)
    if not is_thin.any() and len(outer) <= limit and (hull := _inflated(outer)):
        return hull

    # It is flat, or so thin for where it lies that inflating it would add much length. Pad it, and make it afresh.
    spread = (outer - outer[0]) @ axes.T
    thickening = np.where(is_thin, max(_THICKNESS * length / 2, 4 * resolution), 0)
    for margin in (0, *(resolution * 4.0 ** np.arange(2, 12))):
        is_lost = is_thin | (widths < margin)  # detail so much finer than the padding would only make slivers
        core = outer[0] + hull_vertices(np.where(is_lost, spread.min(axis=0) + widths / 2, spread)) @ axes
        padding = np.maximum(thickening, margin) + is_lost * widths / 2
        padded = simplified(ExactHull((core[:, None] + CUBE * padding @ axes).reshape(-1, 3)), limit)
        is_padded_all_round = margin > 0 or is_thin.all()  # so the padding counts toward clearing the points
        if hull := _inflated(padded, outer) if is_padded_all_round else _plain_box(padded) or _inflated(padded):
            return hull
    return _as_rounded(np.where(CUBE < 0, outer.min(axis=0), outer.max(axis=0)) + CUBE * padding.max())


def _plain_box(vertices: Floats) -> Hull | None:
    """Their hull, if as rounded they are a solid box that is square to the axes. A game tests that without error."""
    if len(vertices) != 8:
        return None
    corners = rounded(vertices)
    corners = corners.take(np.lexsort(corners.T[::-1]), axis=0)
    low, high = corners[0], corners[7]
    sides = high - low
    is_thick = sides.min() > max(_THIN * sides.max(), ROUNDING * np.abs(corners).max())
    return Hull(corners, _box_triangles()) if is_thick and (corners == np.where(CUBE < 0, low, high)).all() else None


@cache
def _box_triangles() -> Indices:
    return _as_rounded(CUBE).triangles


def _inflated(vertices: Floats, held: Floats | None = None) -> Hull | None:
    """The vertices scaled about their middle until, as rounded, they are clear of `held` (by default, themselves)."""
    middle = centroid(vertices)
    spokes, growth = vertices - middle, 16 * ROUNDING
    if held is None:
        # About what `_shortfall` will ask for, so that one try is often enough: 20 roundings of the hull's own
        # size for the faces' tilt, and 7 of its distance from the origin.
        distance = (np.abs(vertices).max(axis=0) / np.abs(spokes).max(axis=0)).max()
        held, growth = vertices, min(ROUNDING * (20 + 7 * distance), _MAX_GROWTH / 2)
    # Powers of two, so that a last bit of difference in the shortfall seldom changes the hull.
    while (growth := 2.0 ** np.ceil(np.log2(growth))) <= _MAX_GROWTH:
        hull = _as_rounded(_on_grid(middle + spokes * (1 + growth)))
        shortfall = _shortfall(hull, held, middle)
        if shortfall <= 0 and len(hull.vertices) <= len(vertices):
            return hull
        growth = growth * 1.01 + min(max(shortfall, 0), 64 * growth)
    return None


def _on_grid(vertices: Floats) -> Floats:
    """Each coordinate as coarse as the largest on its axis. Finer ones could leave a dent that Qhull cannot see."""
    spacing = np.ldexp(ROUNDING, np.frexp(np.abs(vertices).max(axis=0))[1])
    snapped: Floats = np.rint(vertices / spacing) * spacing
    return snapped


def _as_rounded(vertices: Floats) -> Hull:
    vertices = rounded(vertices)
    # Qhull has one tolerance for all axes, so stretch the thin ones, by powers of two, which lose nothing.
    widths = np.ldexp(1.0, np.frexp(vertices.max(axis=0) - vertices.min(axis=0))[1])
    hull = convex_hull(vertices.take(np.lexsort(vertices.T[::-1]), axis=0) / widths)
    vertices = rounded(hull.vertices * widths)
    # A normal is worked out from a triangle's first corner, and is truest from the one opposite the longest side.
    faces = vertices.take(hull.triangles, axis=0)
    first = squares(faces.take(NEXT, axis=1) - faces.take(PREVIOUS, axis=1)).argmax(axis=1)
    triangles = hull.triangles[np.arange(len(faces))[:, None], _CORNERS_FROM.take(first, axis=0)]
    return Hull(vertices, triangles.take(np.lexsort(triangles.T[::-1]), axis=0))


def _shortfall(hull: Hull, held: Floats, middle: Floats) -> float:
    """The share by which the hull must still grow for each face to clear the points by the error of testing it."""
    a, b, c = (hull.vertices - middle).take(hull.triangles.T, axis=0)
    first, second = b - a, c - a
    normals = cross(first, second)  # not of length 1: each term below is in proportion to it, so it cancels
    heights = np.einsum("ij,ij->i", a, normals)
    if heights.min() <= 0:
        return np.inf
    # Each part of a cross product is a difference of two products, and is off by a share of those, not of itself.
    first, second = np.abs(first), np.abs(second)
    products = first.take(NEXT, 1) * second.take(PREVIOUS, 1) + first.take(PREVIOUS, 1) * second.take(NEXT, 1)
    low, high = hull.vertices.min(axis=0), hull.vertices.max(axis=0)
    errors = products @ (4 * ROUNDING * (high - low)) + np.abs(normals) @ (6 * ROUNDING * np.maximum(-low, high))
    return float(((errors + reach_along(normals, held - middle)) / heights).max() - 1)
