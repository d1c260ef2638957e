"""A region to its shape."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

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
from assetproc.geometry.planar.tiles import fringe_of, tile_shape
from assetproc.kinds.sprite.fitting.regions import Region, adjusted, whole_frame
from assetproc.kinds.sprite.fitting.verify import (
    verify_capsule,
    verify_outline,
    verify_pixels,
    verify_ring,
    verify_tile,
)
from assetproc.settings.sprite import Method, ShapeSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Box2, Capsule2, Circle, Outline, Shape


class Fitted(NamedTuple):
    """A shape with its numbers rounded as they will be written."""

    shape: Shape
    origin: Point  # This is the frame's origin, rounded in the same way.
    verify: Callable[[], None]  # This raises AssetError if the shape breaks a promise.


def fit_shape(region: Region, settings: ShapeSettings, pixels_per_meter: float, as_tile: bool = False) -> Fitted:
    """Fit one shape. It is worked out from the frame's top-left corner, and moved to the origin last."""
    step = lattice_step(_reach(region, pixels_per_meter) + max(0, settings.grow))
    limits = polygon_limits(settings.max_vertices, pixels_per_meter, step)
    origin = round_point(region.origin, step)
    fitted = _fit_tile(region, settings, origin, limits) if as_tile and not region.ring else None
    if fitted is None:
        region = adjusted(region, settings)
        fitted = (
            _fit_ring(region.ring, settings, origin, limits)
            if region.ring
            else _fit_pixels(region, settings, origin, limits)
        )
    physics = _physics(settings)
    return fitted._replace(shape=replace(fitted.shape, physics=physics)) if physics else fitted


def empty_shape(method: Method) -> Shape:
    outlines: list[Outline] | None = [] if method in ("markers", "outline") else None
    return Shape(
        method="hull" if method == "auto" else method,
        box=None,
        circle=None,
        hull=[],
        polygons=[],
        area=0.0,
        centroid=None,
        outlines=outlines,
    )


def _nothing_to_verify() -> None:
    pass


def _fit_tile(region: Region, settings: ShapeSettings, origin: Point, limits: Limits) -> Fitted | None:
    """Fit a rectangle or a ramp. Return None if the art is neither, or is empty."""
    # `snap` would lift a ramp's foot, so it is passed on for rectangles only.
    solid = whole_frame(
        adjusted(region, replace(settings, snap=0)) if settings.grow or settings.crop != "none" else region
    )
    ring = tile_shape(solid, settings.snap) if solid is not None and solid.any() else None
    if solid is None or ring is None:
        return None
    shape = _tile_record(tuple(ring), origin, limits)
    return Fitted(
        shape, origin, partial(verify_tile, shape, origin, solid_rows(solid), fringe_of(region.frame_size), limits)
    )


@lru_cache(maxsize=256)  # A tileset has only a few different shapes.
def _tile_record(corners: tuple[Point, ...], origin: Point, limits: Limits) -> Shape:
    ring = [(float(x), float(y)) for x, y in corners]
    return _shape("tile", ring, [enclose(ring, fit_rectangle(rings.bounds_of(ring), limits), limits)], origin, limits)


def _fit_pixels(region: Region, settings: ShapeSettings, origin: Point, limits: Limits) -> Fitted:
    solid, (left, top) = region.solid, region.offset
    rows = solid_rows(solid)
    if not len(rows.y):
        return Fitted(empty_shape(settings.method), origin, _nothing_to_verify)
    if left or top:
        rows = Rows(rows.y + top, rows.left + left, rows.right + left)
    hull = hull_of_rows(rows)
    if settings.method == "capsule":
        return _fit_capsule("capsule", rings.bounds_of(hull), origin, limits)
    if settings.method != "outline":
        shape = _convex_shape(hull, settings, origin, limits)
        return Fitted(shape, origin, partial(verify_pixels, shape, origin, rows, limits))

    tolerance = None if settings.tolerance == "auto" else settings.tolerance
    bounds = fit_rectangle(rings.bounds_of(hull), limits)
    polygons = cover(solid, left, top, bounds, limits, tolerance, settings.polygon_budget)
    outlines = [
        Outline(written(outer, origin), [written(hole, origin) for hole in holes])
        for outer, holes in union_rings(polygons, limits)
    ]
    shape = replace(_shape("outline", hull, polygons, origin, limits), outlines=outlines)
    # This check needs the mask, so it is not put off: that would keep every picture of an animation in memory.
    verify_outline(shape, origin, rows, solid, left, top, limits)
    return Fitted(shape, origin, _nothing_to_verify)


def _fit_ring(drawn: Ring, settings: ShapeSettings, origin: Point, limits: Limits) -> Fitted:
    ring = list(dict.fromkeys(round_point(point, limits.step) for point in drawn))
    if len(ring) < 3 or not shapely.Polygon(ring).is_valid:
        raise AssetError(Code.BAD_SETTING, "the hitbox touches itself or has no area; move its points apart")
    ring = rings.starting_top_left(ring if rings.area(ring) > 0 else ring[::-1])
    hull = rings.convex_hull(ring)
    is_stated = settings.shape != "none"
    if settings.method in ("capsule", "character"):
        return _fit_capsule(settings.method, rings.bounds_of(hull), origin, limits)
    if settings.method == "circle" or (settings.method in ("hull", "box") and not is_stated):
        shape = _convex_shape(hull, settings, origin, limits)
    else:
        bounds = fit_rectangle(rings.bounds_of(hull), limits)
        pieces = sorted(convex_pieces(ring, limits.max_vertices), key=lambda piece: [(y, x) for x, y in piece])
        polygons = [enclose(piece, bounds, limits) for piece in pieces]
        shape = replace(
            _shape("given" if is_stated else "markers", hull, polygons, origin, limits),
            outlines=[Outline(written(ring, origin), [])],
            convex=is_convex(ring),
        )
    return Fitted(shape, origin, partial(verify_ring, shape, origin, ring, limits))


def _convex_shape(hull: Ring, settings: ShapeSettings, origin: Point, limits: Limits) -> Shape:
    bounds = fit_rectangle(rings.bounds_of(hull), limits)
    if settings.method == "box":
        return _shape("box", hull, [bounds.ring()], origin, limits)
    shape = _shape("hull", hull, [enclose(hull, bounds, limits)], origin, limits)
    return replace(shape, method="circle", primitive="circle") if settings.method == "circle" else shape


def _fit_capsule(method: str, box: Bounds, origin: Point, limits: Limits) -> Fitted:
    a, b, radius = capsule_in(box)
    hull = octagon_around(box, radius, limits.step)
    shape = replace(
        _shape(method, hull, [enclose(hull, fit_rectangle(box, limits), limits)], origin, limits),
        primitive="capsule",
        capsule=Capsule2(written([a], origin)[0], written([b], origin)[0], _brief(radius)),
    )
    return Fitted(shape, origin, partial(verify_capsule, shape, origin, box, limits))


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


def _shape(method: str, hull: Ring, polygons: list[Ring], origin: Point, limits: Limits) -> Shape:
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
