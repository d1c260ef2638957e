"""Holds a finished shape to the promises, reading its numbers as a game will: as 32-bit floats."""

from array import array
from itertools import chain

import numpy as np
import shapely

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar import validate
from assetproc.geometry.planar.box2d import Limits, first_unfit_vertex
from assetproc.geometry.planar.circle import distances
from assetproc.geometry.planar.masks import Rows
from assetproc.geometry.planar.rings import Bounds, Point, Ring, bounds_of
from assetproc.sidecar.sprites import Shape


def verify_pixels(shape: Shape, origin: Point, rows: Rows, limits: Limits) -> None:
    hull, polygons = _verify_form(shape, origin, limits)
    require(validate.holds_rows(hull, rows), "the hull cuts off solid pixels")
    require(polygons == [hull] or validate.holds_discs(polygons[0], hull, 0), "the polygon cuts off solid pixels")


def verify_tile(shape: Shape, origin: Point, rows: Rows, fringe: float, limits: Limits) -> None:
    _, (polygon,) = _verify_form(shape, origin, limits)
    if not validate.holds_rows(polygon, rows):
        # The polygon is convex, so the farthest pixel of each row is at one of its ends.
        centers = shapely.points(np.concatenate([rows.left + 0.5, rows.right - 0.5]), np.tile(rows.y + 0.5, 2))
        farthest = shapely.distance(shapely.Polygon(polygon), centers).max()
        require(farthest <= fringe + 2 * limits.step, "the tile leaves out more than a fringe of its art")


def verify_outline(shape: Shape, origin: Point, rows: Rows, solid: Mask, left: int, top: int, limits: Limits) -> None:
    hull, polygons = _verify_form(shape, origin, limits)
    require(validate.holds_rows(hull, rows), "the hull cuts off solid pixels")
    require(validate.cover_mask(polygons, solid, left, top), "the polygons cut off solid pixels")
    islands = [
        (_as_read(outline.outer, origin), [_as_read(hole, origin) for hole in outline.holes])
        for outline in shape.outlines or ()
    ]
    # Where two polygons' sides cross, the outline's point is rounded to the lattice.
    require(validate.islands_hold(islands, polygons, 2 * limits.step), "the outlines cut off a polygon")


def verify_ring(shape: Shape, origin: Point, ring: Ring, limits: Limits) -> None:
    hull, polygons = _verify_form(shape, origin, limits)
    require(validate.cover_ring([hull], ring), "the hull cuts off part of the ring")
    require(validate.cover_ring(polygons, ring), "the polygons cut off part of the ring")


def verify_capsule(shape: Shape, origin: Point, box: Bounds, limits: Limits) -> None:
    assert shape.capsule
    _, (polygon,) = _verify_form(shape, origin, limits)
    ends, radius = _as_read([shape.capsule.a, shape.capsule.b], origin), shape.capsule.radius
    # The middle of a ring's box may lie between two points of the lattice.
    slack = 2 * limits.step
    require(validate.capsule_fills(ends, radius, box, slack), "the capsule does not fill the box")
    require(validate.holds_discs(polygon, ends, radius - slack), "the polygon cuts off part of the capsule")


def _verify_form(shape: Shape, origin: Point, limits: Limits) -> tuple[Ring, list[Ring]]:
    """Check all that does not depend on the art. Gives the hull and the polygons, from the frame's top-left."""
    assert shape.box and shape.circle
    hull, *polygons = (_as_read(ring, origin) for ring in (shape.hull, *shape.polygons))
    low, high, center = _as_read([shape.box.min, shape.box.max, shape.circle.center], origin)
    (radius,) = array("f", [shape.circle.radius])
    require(validate.is_strictly_convex(hull), "the hull is not convex")
    require(bounds_of(hull) == low + high, "the box is not the hull's")
    require(max(distances(center, hull)) <= radius, "the circle cuts off the hull")
    for polygon in polygons:
        require(validate.is_strictly_convex(polygon), "a polygon is not convex")
        require(not 0 < limits.max_vertices < len(polygon), "a polygon has too many vertices")
        require(first_unfit_vertex(polygon, limits.required_clearance) is None, "Box2D would alter a polygon")
    return hull, polygons


def _as_read(ring: Ring, origin: Point) -> Ring:
    origin_x, origin_y, *numbers = array("f", chain(origin, *ring))
    return [(x + origin_x, y + origin_y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise AssetError(Code.UNVERIFIED, f"{fault}, which is a fault in assetproc; please report it")
