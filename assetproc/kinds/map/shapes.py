"""Makes the shapes of a layer: one for each group of merged tiles, and one for each object."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code
from assetproc.engines.levels import MAX_COORDINATE, Figure
from assetproc.geometry.arrays import Floats, Indices, enclosing_radius, shortest
from assetproc.geometry.planar.box2d import MAX_VERTICES, Limits, first_unfit_vertex, polygon_limits
from assetproc.geometry.planar.circle import distances, smallest_circle_center
from assetproc.geometry.planar.enclose import enclose, fit_rectangle
from assetproc.geometry.planar.lattice import lattice_step, round_outward, round_point
from assetproc.geometry.planar.merging.boundary import Rings, doubled_areas, rings_of_area, trace_boundary
from assetproc.geometry.planar.merging.cells import Repeated, count_fragments, cut_into_cells, polygons_in
from assetproc.geometry.planar.merging.pieces import split_into_pieces
from assetproc.geometry.planar.rings import Ring, area_and_centroid, bounds_of, convex_hull, starting_top_left
from assetproc.kinds.map.verify import verify_shape
from assetproc.sidecar.base import Physics
from assetproc.sidecar.maps import MapShape
from assetproc.sidecar.sprites import Box2, Circle, Outline

MAX_FRAGMENTS = 2**25  # A tile that is larger than a cell counts once for each cell that it covers.


class Placement(NamedTuple):
    """The figures of one tile, and the (n, 2) positions at which a layer places them."""

    figures: Sequence[Figure]
    positions: Floats


def merged_shapes(
    placements: Sequence[Placement], cell: tuple[int, int], offset: tuple[float, float], pixels_per_meter: float
) -> Iterator[MapShape]:
    """Merge tiles whose figures share a name and physics keys. Yield their shape, and then one for each polyline."""
    first = placements[0].figures[0]
    limits = _limits(_reach(placements) + max(map(abs, offset)) + max(cell), pixels_per_meter)
    tiles = list(_repeated_areas(placements, limits.step))
    if tiles:
        size = round(cell[0] / limits.step), round(cell[1] / limits.step)
        if count_fragments(tiles, size) > MAX_FRAGMENTS:
            message = (
                f"the tiles of one layer cover over {MAX_FRAGMENTS:,} cells in all; split it, or narrow map.layers"
            )
            raise AssetError(Code.TOO_LARGE, message)
        cells = cut_into_cells(tiles, size)
        rings, island = trace_boundary(cells, _min_edge(limits))
        rings = rings._replace(points=rings.points + np.round(np.divide(offset, limits.step)).astype(int))
        shape = _area_shape(rings, island, first, "merged", limits)
        verify_shape(shape, shapely.area(cells.areas)[cells.contents].sum() * limits.step**2, limits)
        yield shape

    lines = [
        shapely.multilinestrings(np.round((figure.points + positions[:, None] + offset) / limits.step))
        for figures, positions in placements
        for figure in figures
        if figure.form == "line" and len(figure.points) > 1
    ]
    for line in shapely.get_parts(shapely.line_merge(shapely.union_all(np.array(lines)))) if lines else ():
        yield _line_shape(shapely.get_coordinates(line.simplify(0)) * limits.step, first, limits)


def object_shapes(figures: Sequence[Figure], method: str, pixels_per_meter: float) -> Iterator[MapShape]:
    """Merge an object's figures, which share a name and physics keys. Yield its shape, and then its polylines."""
    limits = _limits(max(np.abs(figure.points).max(initial=0) for figure in figures), pixels_per_meter)
    if len(figures) == 1 and (shape := _one_polygon_shape(figures[0], method, limits)):
        yield shape
    elif not (whole := _union(figures, limits.step)).is_empty:
        rings, island = rings_of_area(whole, _min_edge(limits))
        shape = _area_shape(rings, island, figures[0], method, limits)
        verify_shape(shape, whole.area * limits.step**2, limits)
        is_ellipse = len(figures) == 1 and figures[0].form == "ellipse"
        yield _as_circle(shape, figures[0].points, limits) if is_ellipse else shape
    for figure in figures:
        if figure.form == "line" and len(np.unique(figure.points, axis=0)) > 1:
            yield _line_shape(figure.points, figure, limits)


def _reach(placements: Sequence[Placement]) -> float:
    """Return a distance that no coordinate of the placed figures exceeds."""
    return max(
        float(np.abs(positions).max() + np.abs(figure.points).max(initial=0))
        for figures, positions in placements
        for figure in figures
    )


def _limits(reach: float, pixels_per_meter: float) -> Limits:
    """Return Box2D's limits for a shape that lies within `reach` pixels of the level's corner."""
    if reach >= MAX_COORDINATE:
        message = f"it reaches over {MAX_COORDINATE:,} pixels, where 32-bit floats are too coarse; split it into levels"
        raise AssetError(Code.TOO_LARGE, message)
    widening = 0.02 * pixels_per_meter  # A piece that is too thin for Box2D grows by this much.
    return polygon_limits(MAX_VERTICES, pixels_per_meter, lattice_step(reach + widening + 1))


def _min_edge(limits: Limits) -> float:
    """Return the shortest edge that Box2D takes in a chain, in lattice steps."""
    return limits.clearance / 2 / limits.step


def _repeated_areas(placements: Sequence[Placement], step: float) -> Iterator[Repeated]:
    """Yield each different area with all its positions, in lattice steps. Most tiles are the same square."""
    alike: dict[tuple[bytes, ...], list[Placement]] = {}
    for placement in placements:
        alike.setdefault(tuple(figure.points.tobytes() for figure in placement.figures), []).append(placement)
    for group in alike.values():
        whole = _union(group[0].figures, step)
        if not whole.is_empty:
            positions = np.concatenate([placement.positions for placement in group])
            yield Repeated(whole, np.round(positions / step).astype(np.int64))


def _union(figures: Sequence[Figure], step: float) -> shapely.MultiPolygon:
    """Return the area of the figures, in whole lattice steps."""
    rings = (_lattice_points(figure, step) for figure in figures if figure.form != "line")
    # A drawn polygon may cross itself. Tiled then fills it by the even-odd rule, as make_valid does.
    polygons = [polygons_in(shapely.make_valid(shapely.Polygon(ring))) for ring in rings if len(ring) > 2]
    return polygons_in(shapely.union_all(polygons, grid_size=1))


def _lattice_points(figure: Figure, step: float) -> Floats:
    points = figure.points / step
    if figure.form == "fitted" and (points % 1).any():  # Rounding must not cut off the art.
        return np.array(round_outward(hull, 1) if (hull := convex_hull(points)) else [])
    return np.round(points)


def _one_polygon_shape(figure: Figure, method: str, limits: Limits) -> MapShape | None:
    """Return the shape of a figure that Box2D takes as it is, or else None.

    Most objects are such figures, and this is several times faster than tracing and splitting them.
    """
    if figure.form not in ("polygon", "fitted") or len(figure.points) > MAX_VERTICES:
        return None
    points = _lattice_points(figure, limits.step) * limits.step
    hull = convex_hull(points) if len(points) > 2 else []
    if not hull or first_unfit_vertex(hull, limits.clearance) is not None:
        return None
    ring = starting_top_left([(x, y) for x, y in points.tolist()])
    if ring not in (hull, [hull[0], *hull[:0:-1]]):  # The figure is concave, or it crosses itself.
        return None
    area, centroid = area_and_centroid([hull])
    shape = _shape_around(points, figure, method, limits)
    written_area, x, y = shortest([area, *centroid])
    shape = replace(
        shape, polygons=[shape.hull], outlines=[Outline(shape.hull, [])], area=written_area, centroid=(x, y)
    )
    verify_shape(shape, area, limits)
    return shape


def _area_shape(rings: Rings, island: Indices, figure: Figure, method: str, limits: Limits) -> MapShape:
    """Return the record for rings that are in lattice steps. It takes its name and physics keys from `figure`."""
    step = limits.step
    written = _written_rings(rings, step)
    outlines = {index: Outline(written[index], []) for index in np.flatnonzero(island == np.arange(len(island)))}
    for hole in np.flatnonzero(island != np.arange(len(island))).tolist():
        outlines[island[hole]].holes.append(written[hole])

    points, following = rings.points * step, rings.points[rings.neighbours()[1]] * step
    weights = (points[:, 0] - points[0, 0]) * (following[:, 1] - points[0, 1])
    weights -= (points[:, 1] - points[0, 1]) * (following[:, 0] - points[0, 0])
    centroid = weights @ (points + following + points[0]) / weights.sum() / 3
    return replace(
        _shape_around(points, figure, method, limits),
        outlines=sorted(outlines.values(), key=lambda outline: outline.outer[0][::-1]),
        polygons=_polygons(rings, limits),
        area=shortest(doubled_areas(rings).sum() * step**2 / 2)[0],
        centroid=_written(centroid[None])[0],
    )


def _polygons(rings: Rings, limits: Limits) -> list[Ring]:
    """Split the rings into convex polygons, and thicken any sliver that Box2D would refuse."""
    step = limits.step
    rectangles, others = split_into_pieces(rings, limits.clearance / step)
    is_thin = (rectangles[:, 2:] - rectangles[:, :2]).min(axis=1) * step <= 2 * limits.clearance
    corners = rectangles[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
    pieces = [[(x * step, y * step) for x, y in ring] for ring in (*others, *corners[is_thin].tolist())]
    pieces = [piece for ring in pieces if (piece := _fit_for_box2d(ring, limits))]
    points = _written(np.concatenate([corners[~is_thin].reshape(-1, 2) * step, *pieces]))
    ends = np.cumsum([0, *[4] * np.count_nonzero(~is_thin), *map(len, pieces)]).tolist()
    return sorted((points[start:end] for start, end in pairwise(ends)), key=lambda ring: ring[0][::-1])


def _fit_for_box2d(ring: Ring, limits: Limits) -> Ring | None:
    if len(ring) > 2 and first_unfit_vertex(ring, limits.clearance) is None:
        return ring
    hull = convex_hull(ring) if len(ring) > 2 else []
    return enclose(hull, fit_rectangle(bounds_of(hull), limits), limits) if len(hull) > 2 else None


def _line_shape(points: Floats, figure: Figure, limits: Limits) -> MapShape:
    points = np.round(points / limits.step) * limits.step
    points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
    return replace(_shape_around(points, figure, "polyline", limits), polyline=_written(points))


def _shape_around(points: Floats, figure: Figure, method: str, limits: Limits) -> MapShape:
    """Return a shape that has the box, the circle and the hull of the (n, 2) points, and no area yet."""
    hull = convex_hull(points) or [min(map(tuple, points.tolist())), max(map(tuple, points.tolist()))]
    center = round_point(smallest_circle_center(hull), limits.step)
    low, high, written_center, *written_hull = _written(
        np.array([points.min(axis=0), points.max(axis=0), center, *hull])
    )
    return MapShape(
        name=figure.name,
        method=method,
        box=Box2(low, high),
        circle=Circle(written_center, enclosing_radius(max(distances(center, hull)))),
        hull=written_hull,
        polygons=[],
        outlines=[],
        area=0.0,
        centroid=None,
        physics=None if figure.physics == Physics() else figure.physics,
    )


def _as_circle(shape: MapShape, corners: Floats, limits: Limits) -> MapShape:
    """Mark an ellipse as a circle if it is round. It keeps its polygons, for engines that have no circles."""
    center = corners.mean(axis=0)
    radii = np.hypot(*((corners + np.roll(corners, 1, axis=0)) / 2 - center).T)
    if np.ptp(radii) > limits.step:
        return shape
    circle = Circle(_written(center[None])[0], shortest(radii.mean())[0])
    return replace(shape, method="circle", primitive="circle", circle=circle)


def _written_rings(rings: Rings, step: float) -> list[Ring]:
    """Return each ring as a sidecar holds it, starting at its top-left point."""
    starts = np.flatnonzero(np.diff(rings.ring, prepend=-1))
    top_lefts = np.lexsort((*rings.points.T, rings.ring))[starts].tolist()
    points, bounds = _written(rings.points * step), pairwise([*starts.tolist(), len(rings.ring)])
    return [points[first:end] + points[start:first] for (start, end), first in zip(bounds, top_lefts, strict=True)]


def _written(points: Floats) -> Ring:
    """Round (n, 2) points to 32-bit floats with the fewest digits. That is slow, so each value is done only once."""
    distinct, indices = np.unique(points.ravel(), return_inverse=True)
    values = np.array(shortest(distinct), object)[indices].tolist()
    return list(zip(values[0::2], values[1::2], strict=True))
