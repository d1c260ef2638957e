"""Checks that finished shapes keep the promises, reading their numbers as a game will: as 32-bit floats."""

from array import array
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
import shapely
from msgspec import Struct

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Floats, Mask, round32
from assetproc.geometry.planar import validate
from assetproc.geometry.planar.box2d import Limits
from assetproc.geometry.planar.masks import Rows, stack_rows
from assetproc.geometry.planar.rings import Bounds, Point, Ring
from assetproc.geometry.planar.stacks import RingStack, groups_of, stack_rings
from assetproc.sidecar.sprites import Shape


class Fitted(Struct, gc=False):
    """A shape with its numbers rounded as they will be written, and what it must contain."""

    shape: Shape
    origin: Point  # This is the frame's origin, rounded in the same way.
    limits: Limits
    rows: Rows | None = None  # The hull must contain these pixels.
    fringe: float = 0  # A tile may leave out the pixels whose centres are at most this far outside it.
    # This checks the polygons. Without it there must be one polygon, which contains the hull.
    verify_polygons: Callable[[Shape, Point, Limits], None] | None = None


def verify_shapes(shapes: Sequence[Fitted]) -> None:
    """Raise AssetError if any of the shapes breaks a promise."""
    shapes = [each for each in shapes if each.rows or each.verify_polygons]  # The others have nothing to contain.
    if not shapes:
        return
    require(all(s.hull and s.polygons and s.box and s.circle for s in (each.shape for each in shapes)), "it is empty")
    origins = round32([each.origin for each in shapes])
    hulls = _stack_as_read([each.shape.hull for each in shapes], origins)
    require(validate.are_strictly_convex(hulls), "the hull is not convex")
    _verify_boxes_and_circles([each.shape for each in shapes], origins, hulls)
    _verify_polygons(shapes, origins, hulls)

    if whole := [index for index, each in enumerate(shapes) if each.rows and not each.fringe]:
        rows, owner = stack_rows([rows for index in whole if (rows := shapes[index].rows)])
        require(validate.contain_rows(hulls, rows, np.take(whole, owner)), "the hull cuts off solid pixels")
    if tiles := [index for index, each in enumerate(shapes) if each.fringe]:
        _verify_tiles([shapes[index] for index in tiles], tiles, hulls)
    for each in shapes:
        if each.verify_polygons:
            each.verify_polygons(each.shape, each.origin, each.limits)


def verify_outline(solid: Mask, corner: tuple[int, int], shape: Shape, origin: Point, limits: Limits) -> None:
    """Check an outline's polygons against a (height, width) mask, whose top-left pixel is at `corner`."""
    polygons = [_as_read(polygon, origin) for polygon in shape.polygons]
    require(validate.contain_mask(polygons, solid, *corner), "the polygons cut off solid pixels")
    islands = [
        (_as_read(outline.outer, origin), [_as_read(hole, origin) for hole in outline.holes])
        for outline in shape.outlines or ()
    ]
    # Where two polygons' sides cross, the outline's point is rounded to the lattice.
    require(validate.islands_contain(islands, polygons, 2 * limits.step), "the outlines cut off a polygon")


def verify_ring(ring: Ring, shape: Shape, origin: Point, limits: Limits) -> None:
    """Check a shape against the ring that the user drew or stated."""
    hull, *polygons = (_as_read(each, origin) for each in (shape.hull, *shape.polygons))
    require(validate.contain_ring([hull], ring), "the hull cuts off part of the ring")
    require(validate.contain_ring(polygons, ring), "the polygons cut off part of the ring")


def verify_capsule(box: Bounds, shape: Shape, origin: Point, limits: Limits) -> None:
    """Check that a capsule fills the box, and that its polygon contains it."""
    assert shape.capsule
    polygon, ends = (_as_read(ring, origin) for ring in (*shape.polygons, [shape.capsule.a, shape.capsule.b]))
    radius, slack = shape.capsule.radius, 2 * limits.step  # The box's middle may lie between two points of the lattice.
    require(validate.capsule_fills(ends, radius, box, slack), "the capsule does not fill the box")
    require(validate.contains_discs(polygon, ends, radius - slack), "the polygon cuts off part of the capsule")


def require(condition: bool | np.bool_, problem: str) -> None:
    if not condition:
        raise AssetError(Code.UNVERIFIED, f"{problem}, which is a bug in assetproc; please report it")


def _verify_boxes_and_circles(shapes: list[Shape], origins: Floats, hulls: RingStack) -> None:
    numbers = [(*s.box.min, *s.box.max, *s.circle.center, s.circle.radius) for s in shapes if s.box and s.circle]
    table = round32(numbers).T  # (7, shapes)
    low, high, center, radius = table[0:2] + origins.T, table[2:4] + origins.T, table[4:6] + origins.T, table[6]
    points = np.array([hulls.x, hulls.y])
    extremes = [extreme.reduceat(points, hulls.starts, axis=1) for extreme in (np.minimum, np.maximum)]
    require(np.array_equal([low, high], extremes), "the box is not the hull's")
    distances = np.hypot(*(points - center.take(hulls.ring, axis=1)))
    require((distances <= radius[hulls.ring]).all(), "the circle cuts off the hull")


def _verify_polygons(shapes: list[Fitted], origins: Floats, hulls: RingStack) -> None:
    owner, first = groups_of([len(each.shape.polygons) for each in shapes])
    polygons = _stack_as_read([ring for each in shapes for ring in each.shape.polygons], origins[owner])
    max_vertices, clearances = np.array(
        [(each.limits.max_vertices, each.limits.required_clearance) for each in shapes]
    )[owner].T
    require(validate.are_strictly_convex(polygons), "a polygon is not convex")
    has_few_enough = (np.bincount(polygons.ring) <= max_vertices) | (max_vertices == 0)
    require(has_few_enough.all(), "a polygon has too many vertices")
    require(validate.suit_box2d(polygons, clearances), "Box2D would alter a polygon")

    is_checked_elsewhere = np.array([each.verify_polygons is not None for each in shapes])[hulls.ring]
    is_inside = validate.contain_spans(polygons, hulls.y, hulls.x, hulls.x, first[hulls.ring])
    require((is_inside | is_checked_elsewhere).all(), "the polygon cuts off solid pixels")


def _verify_tiles(tiles: list[Fitted], indices: list[int], hulls: RingStack) -> None:
    """Check that the tiles leave out no more than a fringe. `indices` has each one's place among the hulls."""
    (y, left, right), tile = stack_rows([each.rows for each in tiles if each.rows])
    ring = np.take(indices, tile)
    (outside,) = (~validate.contain_spans(hulls, y + 0.5, left + 0.5, right - 0.5, ring)).nonzero()
    if len(outside):
        # A tile is convex, so the farthest pixel of each row is at one of the row's ends.
        ends = shapely.points([left[outside] + 0.5, right[outside] - 0.5], y[outside] + 0.5)
        areas = np.asarray(shapely.polygons(shapely.linearrings(hulls.x, hulls.y, indices=hulls.ring)))
        allowed = np.array([each.fringe + 2 * each.limits.step for each in tiles])[tile[outside]]
        is_near = shapely.distance(areas[ring[outside]], ends) <= allowed
        require(is_near.all(), "the tile leaves out more than a fringe of its art")


def _stack_as_read(rings: list[Ring], origins: Floats) -> RingStack:
    """Return the rings as a game reads them, measured from the frame's top-left. `origins` has a row for each."""
    x, y, ring, starts = stack_rings(rings)
    return RingStack(round32(x) + origins[ring, 0], round32(y) + origins[ring, 1], ring, starts)


def _as_read(ring: Ring, origin: Point) -> Ring:
    origin_x, origin_y, *numbers = array("f", chain(origin, *ring))
    return [(x + origin_x, y + origin_y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
