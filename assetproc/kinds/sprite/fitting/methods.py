"""Fits shapes to regions, each by the method that its settings choose. Many shapes are fitted in one call."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar import rings
from assetproc.geometry.planar.box2d import Limits, polygon_limits
from assetproc.geometry.planar.capsule import capsule_in, octagon_around
from assetproc.geometry.planar.enclose import enclose, enclose_all, fit_rectangle
from assetproc.geometry.planar.hulls import hulls_of_rows
from assetproc.geometry.planar.lattice import lattice_step, round_point
from assetproc.geometry.planar.masks import Rows, solid_rows
from assetproc.geometry.planar.outline.chains import union_rings
from assetproc.geometry.planar.outline.cover import cover
from assetproc.geometry.planar.pieces import convex_pieces, is_convex
from assetproc.geometry.planar.rings import Bounds, Point, Ring
from assetproc.geometry.planar.tiles import fringe_of, tile_shapes
from assetproc.kinds.sprite.fitting.records import empty_shape, shape_record, written_number, written_points
from assetproc.kinds.sprite.fitting.regions import Region, adjusted, whole_frame
from assetproc.kinds.sprite.fitting.verify import Fitted, verify_capsule, verify_outline, verify_ring
from assetproc.settings.sprite import ShapeSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Capsule2, Outline, Shape


class ShapeRequest(Struct, gc=False):
    """One shape to fit. It is worked out from the frame's top-left corner, and moved to the origin last."""

    region: Region  # `grow`, `crop` and `snap` have been applied, and a ring has been rounded to the lattice.
    settings: ShapeSettings
    origin: Point
    limits: Limits
    tile: Mask | None  # These are the whole frame's pixels, if a rectangle or a ramp is to be tried first.


_Requests = dict[int, ShapeRequest]  # Some of the requests, by their places among all of them.


def request_shape(
    region: Region, settings: ShapeSettings, pixels_per_meter: float, as_tile: bool = False
) -> ShapeRequest:
    """Prepare to fit a shape. This raises the errors that a user can cause, so that `fit_shapes` raises none."""
    step = lattice_step(_reach(region, pixels_per_meter) + max(0, settings.grow))
    limits, origin = polygon_limits(settings.max_vertices, pixels_per_meter, step), round_point(region.origin, step)
    tile = None
    if as_tile and not region.ring:
        # `snap` would lift a ramp's foot, so `tile_shapes` applies it later, and only to rectangles.
        tile = whole_frame(adjusted(region, replace(settings, snap=0) if settings.snap else settings))
    region = adjusted(region, settings)
    if region.ring:
        region = region._replace(ring=_on_lattice(region.ring, step))
    return ShapeRequest(region, settings, origin, limits, tile)


def fit_shapes(requests: Sequence[ShapeRequest]) -> list[Fitted]:
    """Fit a shape for each request. The shapes still have to go through `verify_shapes`."""
    numbered = dict(enumerate(requests))
    fitted = _fit_tiles(numbered)
    fitted |= {index: _fit_ring(each.region.ring, each) for index, each in numbered.items() if each.region.ring}
    fitted |= _fit_pixels({index: each for index, each in numbered.items() if index not in fitted})
    for index, request in numbered.items():
        if physics := _physics(request.settings):
            fitted[index].shape = replace(fitted[index].shape, physics=physics)
    return [fitted[index] for index in numbered]


def _fit_tiles(requests: _Requests) -> dict[int, Fitted]:
    """Fit rectangles and ramps. The result leaves out the art that is neither, or is empty."""
    by_size: dict[tuple[object, int], dict[int, Mask]] = defaultdict(dict)
    for index, request in requests.items():
        if request.tile is not None and np.count_nonzero(request.tile):
            by_size[request.tile.shape, request.settings.snap][index] = request.tile
    fitted = {}
    for (_, snap), tiles in by_size.items():
        for (index, tile), ring in zip(tiles.items(), tile_shapes(np.array([*tiles.values()]), snap), strict=True):
            if ring:
                origin, limits, size = requests[index].origin, requests[index].limits, requests[index].region.frame_size
                shape = _tile_record(tuple(ring), origin, limits)
                fitted[index] = Fitted(shape, origin, limits, solid_rows(tile), fringe_of(size))
    return fitted


@lru_cache(maxsize=256)  # A tileset has only a few different shapes.
def _tile_record(corners: tuple[Point, ...], origin: Point, limits: Limits) -> Shape:
    ring = [(float(x), float(y)) for x, y in corners]
    return shape_record("tile", ring, [enclose(ring, _box_around(ring, limits), limits)], origin, limits.step)


def _fit_pixels(requests: _Requests) -> dict[int, Fitted]:
    all_rows = {index: solid_rows(each.region.solid).moved(*each.region.offset) for index, each in requests.items()}
    rows = {index: each for index, each in all_rows.items() if len(each.y)}
    hulls = dict(zip(rows, hulls_of_rows(list(rows.values())), strict=True))
    fitted, convex = {}, []
    for index, request in requests.items():
        if index not in hulls:
            fitted[index] = Fitted(empty_shape(request.settings.method), request.origin, request.limits)
        elif request.settings.method == "capsule":
            fitted[index] = _fit_capsule(rings.bounds_of(hulls[index]), request)
        elif request.settings.method == "outline":
            fitted[index] = _fit_outline(hulls[index], rows[index], request)
        else:
            convex.append(index)
    shapes = _convex_shapes([hulls[index] for index in convex], [requests[index] for index in convex])
    for index, shape in zip(convex, shapes, strict=True):
        fitted[index] = Fitted(shape, requests[index].origin, requests[index].limits, rows[index])
    return fitted


def _convex_shapes(hulls: list[Ring], requests: list[ShapeRequest]) -> list[Shape]:
    """Return the shapes for the methods that make one polygon: `hull`, `box` and `circle`."""
    limits, methods = [each.limits for each in requests], [each.settings.method for each in requests]
    boxes = list(map(_box_around, hulls, limits))
    enclosed = [
        box.ring() if method == "box" else hull for hull, box, method in zip(hulls, boxes, methods, strict=True)
    ]
    shapes = []
    for hull, polygon, method, request in zip(
        hulls, enclose_all(enclosed, boxes, limits), methods, requests, strict=True
    ):
        shape = shape_record("box" if method == "box" else "hull", hull, [polygon], request.origin, request.limits.step)
        shapes.append(replace(shape, method="circle", primitive="circle") if method == "circle" else shape)
    return shapes


def _fit_outline(hull: Ring, rows: Rows, request: ShapeRequest) -> Fitted:
    region, settings, origin, limits = request.region, request.settings, request.origin, request.limits
    tolerance = None if settings.tolerance == "auto" else settings.tolerance
    polygons = cover(
        region.solid, *region.offset, _box_around(hull, limits), limits, tolerance, settings.polygon_budget
    )
    outlines = [
        Outline(written_points(outer, origin), [written_points(hole, origin) for hole in holes])
        for outer, holes in union_rings(polygons, limits)
    ]
    shape = replace(shape_record("outline", hull, polygons, origin, limits.step), outlines=outlines)
    return Fitted(shape, origin, limits, rows, verify_polygons=partial(verify_outline, region.solid, region.offset))


def _on_lattice(drawn: Ring, step: float) -> Ring:
    """Round a ring that the user drew or stated, and make it run clockwise from its top left."""
    ring = list(dict.fromkeys(round_point(point, step) for point in drawn))
    if len(ring) < 3 or not shapely.Polygon(ring).is_valid:
        raise AssetError(Code.BAD_SETTING, "the hitbox touches itself or has no area; move its points apart")
    return rings.starting_top_left(ring if rings.area(ring) > 0 else ring[::-1])


def _fit_ring(ring: Ring, request: ShapeRequest) -> Fitted:
    method, origin, limits = request.settings.method, request.origin, request.limits
    hull, is_stated = rings.convex_hull(ring), request.settings.shape != "none"
    if method in ("capsule", "character"):
        return _fit_capsule(rings.bounds_of(hull), request)
    if method == "circle" or (method in ("hull", "box") and not is_stated):
        (shape,) = _convex_shapes([hull], [request])
    else:
        box = _box_around(hull, limits)
        pieces = sorted(convex_pieces(ring, limits.max_vertices), key=lambda piece: [(y, x) for x, y in piece])
        polygons = [enclose(piece, box, limits) for piece in pieces]
        shape = replace(
            shape_record("given" if is_stated else "markers", hull, polygons, origin, limits.step),
            outlines=[Outline(written_points(ring, origin), [])],
            convex=is_convex(ring),
        )
    return Fitted(shape, origin, limits, verify_polygons=partial(verify_ring, ring))


def _fit_capsule(box: Bounds, request: ShapeRequest) -> Fitted:
    origin, limits = request.origin, request.limits
    *ends, radius = capsule_in(box)
    hull = octagon_around(box, radius, limits.step)
    polygon = enclose(hull, fit_rectangle(box, limits), limits)
    a, b = written_points(ends, origin)
    shape = shape_record(request.settings.method, hull, [polygon], origin, limits.step)
    shape = replace(shape, primitive="capsule", capsule=Capsule2(a, b, written_number(radius)))
    return Fitted(shape, origin, limits, verify_polygons=partial(verify_capsule, box))


def _box_around(hull: Ring, limits: Limits) -> Bounds:
    return fit_rectangle(rings.bounds_of(hull), limits)


@lru_cache
def _physics(settings: ShapeSettings) -> Physics | None:
    physics = Physics(**{key: getattr(settings, key) for key in Physics.__struct_fields__})
    return None if physics == Physics() else physics


def _reach(region: Region, pixels_per_meter: float) -> float:
    """Return a bound on every coordinate of the shape, whether measured from the frame's top-left or its origin."""
    (left, top), (height, width) = region.offset, region.solid.shape
    farthest: float = max(*region.frame_size, abs(left) + width, abs(top) + height)
    if region.ring:
        farthest = max(farthest, *map(abs, rings.bounds_of(region.ring)))
    widening = 0.02 * pixels_per_meter  # A box that is too thin for Box2D grows by this much.
    return farthest + max(map(abs, region.origin)) + widening + 1
