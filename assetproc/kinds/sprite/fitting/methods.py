"""A region to its shape."""

from functools import lru_cache
from typing import Literal

import numpy as np
import shapely
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import enclosing_radius
from assetproc.geometry.planar import rings
from assetproc.geometry.planar.box2d import Limits, polygon_limits
from assetproc.geometry.planar.capsule import capsule_in, octagon_around
from assetproc.geometry.planar.circle import distances, smallest_circle_center
from assetproc.geometry.planar.enclose import enclose, fit_rectangle
from assetproc.geometry.planar.lattice import lattice_step, round_point
from assetproc.geometry.planar.masks import Rows, hull_of_rows, solid_rows
from assetproc.geometry.planar.outline.chains import union_rings
from assetproc.geometry.planar.outline.cover import cover
from assetproc.geometry.planar.pieces import convex_pieces, is_convex
from assetproc.geometry.planar.rings import Bounds, Point, Ring
from assetproc.kinds.sprite.fitting.regions import Region, adjusted
from assetproc.kinds.sprite.fitting.verify import verify_capsule, verify_outline, verify_pixels, verify_ring
from assetproc.settings.sprite import Method, ShapeSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Box2, Capsule2, Circle, Outline, Shape
from assetproc.stages import Stages

ShapeMethod = Literal["markers", "given", "hull", "outline", "box"]


def fit_shape(region: Region, settings: ShapeSettings, pixels_per_meter: float) -> Stages[tuple[Shape, Point]]:
    """The shape, rounded and verified, and the origin as rounded with it.

    It is built from the frame's top-left, and moved to the origin last.
    """
    step = lattice_step(_reach(region, pixels_per_meter) + max(0, settings.grow))
    region = adjusted(region, settings)
    limits = polygon_limits(settings.max_vertices, pixels_per_meter, step)
    origin = round_point(region.origin, step)
    if region.ring:
        shape = _fit_ring(region.ring, settings, origin, limits)
    else:
        shape = yield from _fit_pixels(region, settings, origin, limits)
    physics = _physics(settings)
    return replace(shape, physics=physics) if physics else shape, origin


def empty_shape(method: Method) -> Shape:
    written_method: ShapeMethod = method if method in ("markers", "outline", "box") else "hull"
    outlines: list[Outline] | None = [] if method in ("markers", "outline") else None
    return Shape(
        method=written_method, box=None, circle=None, hull=[], polygons=[], area=0.0, centroid=None, outlines=outlines
    )


def _fit_pixels(region: Region, settings: ShapeSettings, origin: Point, limits: Limits) -> Stages[Shape]:
    solid, (left, top) = region.solid, region.offset
    rows = solid_rows(solid)
    if not len(rows.y):
        return empty_shape(settings.method)
    if left or top:
        rows = Rows(rows.y + top, rows.left + left, rows.right + left)
    hull = hull_of_rows(rows)
    yield
    if settings.method == "capsule":
        return _fit_capsule(rings.bounds_of(hull), origin, limits)
    if settings.method != "outline":
        polygon = _one_polygon(hull, settings, limits)
        yield
        shape = _convex_shape(hull, polygon, settings, origin, limits)
        yield
        verify_pixels(shape, origin, rows, limits)
        return shape

    tolerance = None if settings.tolerance == "auto" else settings.tolerance
    bounds = fit_rectangle(rings.bounds_of(hull), limits)
    polygons = cover(solid, left, top, bounds, limits, tolerance, settings.polygon_budget)
    outlines = [
        Outline(written(outer, origin), [written(hole, origin) for hole in holes])
        for outer, holes in union_rings(polygons, limits)
    ]
    shape = replace(_shape("outline", hull, polygons, origin, limits), outlines=outlines)
    verify_outline(shape, origin, rows, solid, left, top, limits)
    return shape


def _fit_ring(drawn: Ring, settings: ShapeSettings, origin: Point, limits: Limits) -> Shape:
    ring = list(dict.fromkeys(round_point(point, limits.step) for point in drawn))
    if len(ring) < 3 or not shapely.Polygon(ring).is_valid:
        raise AssetError(Code.BAD_SETTING, "the hitbox touches itself or has no area; move its points apart")
    ring = rings.starting_top_left(ring if rings.area(ring) > 0 else ring[::-1])
    hull = rings.convex_hull(ring)
    is_stated = settings.shape != "none"
    if settings.method == "capsule":
        return _fit_capsule(rings.bounds_of(hull), origin, limits)
    if settings.method == "circle" or (settings.method in ("hull", "box") and not is_stated):
        shape = _convex_shape(hull, _one_polygon(hull, settings, limits), settings, origin, limits)
    else:
        bounds = fit_rectangle(rings.bounds_of(hull), limits)
        pieces = sorted(convex_pieces(ring, limits.max_vertices), key=lambda piece: [(y, x) for x, y in piece])
        polygons = [enclose(piece, bounds, limits) for piece in pieces]
        shape = replace(
            _shape("given" if is_stated else "markers", hull, polygons, origin, limits),
            outlines=[Outline(written(ring, origin), [])],
            convex=is_convex(ring),
        )
    verify_ring(shape, origin, ring, limits)
    return shape


def _one_polygon(hull: Ring, settings: ShapeSettings, limits: Limits) -> Ring:
    bounds = fit_rectangle(rings.bounds_of(hull), limits)
    return bounds.ring() if settings.method == "box" else enclose(hull, bounds, limits)


def _convex_shape(hull: Ring, polygon: Ring, settings: ShapeSettings, origin: Point, limits: Limits) -> Shape:
    shape = _shape("box" if settings.method == "box" else "hull", hull, [polygon], origin, limits)
    return replace(shape, primitive="circle") if settings.method == "circle" else shape


def _fit_capsule(box: Bounds, origin: Point, limits: Limits) -> Shape:
    a, b, radius = capsule_in(box)
    hull = octagon_around(box, radius, limits.step)
    shape = replace(
        _shape("hull", hull, [enclose(hull, fit_rectangle(box, limits), limits)], origin, limits),
        primitive="capsule",
        capsule=Capsule2(written([a], origin)[0], written([b], origin)[0], _brief(radius)),
    )
    verify_capsule(shape, origin, box, limits)
    return shape


@lru_cache
def _physics(settings: ShapeSettings) -> Physics | None:
    physics = Physics(**{key: getattr(settings, key) for key in Physics.__struct_fields__})
    return None if physics == Physics() else physics


def _reach(region: Region, pixels_per_meter: float) -> float:
    """A bound on every coordinate of the shape, whether from the frame's top-left or from its origin."""
    (left, top), (height, width) = region.offset, region.solid.shape
    farthest: float = max(*region.frame_size, abs(left) + width, abs(top) + height)
    if region.ring:
        farthest = max(farthest, *map(abs, rings.bounds_of(region.ring)))
    widening = 0.02 * pixels_per_meter  # of a box that is too thin for Box2D
    return farthest + max(map(abs, region.origin)) + widening + 1


def _shape(method: ShapeMethod, hull: Ring, polygons: list[Ring], origin: Point, limits: Limits) -> Shape:
    left, top, right, bottom = rings.bounds_of(hull)
    center = round_point(smallest_circle_center(hull), limits.step)
    area, centroid = rings.area_and_centroid(polygons)
    low, high, written_center, written_centroid = written(
        [(left, top), (right, bottom), center, round_point(centroid, limits.step)], origin
    )
    return Shape(
        method=method,
        box=Box2(low, high),
        circle=Circle(written_center, enclosing_radius(max(distances(center, hull)))),
        hull=written(hull, origin),
        polygons=[written(polygon, origin) for polygon in polygons],
        area=_brief(area),
        centroid=written_centroid,
    )


def written(points: Ring, origin: Point) -> Ring:
    """As a sidecar holds them: from the origin, in the fewest digits that keep their 32 bits."""
    origin_x, origin_y = origin
    return [(_brief(x - origin_x), _brief(y - origin_y)) for x, y in points]


@lru_cache(maxsize=1 << 12)  # most coordinates are whole or half pixels, and so come again and again
def _brief(value: float) -> float:
    """As `shortest`, for one number."""
    return float(str(np.float32(value))) + 0.0
