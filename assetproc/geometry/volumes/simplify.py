"""A convex polytope of few vertices around one of many.

Edges collapse outward as in Sander and others, "Silhouette clipping" (2000). A point on or above every face around
a vertex reaches as far as that vertex in all the directions where it led. So it can stand in for the vertex, however
many others are replaced at the same time, and the hull only grows.
"""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.volumes.boxes import CUBE
from assetproc.geometry.volumes.cloud import extremes, reach_along
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.polytope import ExactHull, Polytope, convex_hull, hull_size, subsample
from assetproc.geometry.volumes.rounding import ranked
from assetproc.geometry.volumes.topology import edges
from assetproc.geometry.volumes.vectors import centroid, direction_keys, unit

_NOISE = 2e-5  # a vertex that stands out by less, where the hull is 2 wide each way, only makes slivers
_LOOSE = 1.05  # of the exact hull's volume
_BOX_MAY_WIN = 16  # vertices; with fewer allowed, the smallest box can be smaller than what collapsing leaves
_MAX_PIVOTS = 24  # about 8 are usual. An edge that takes more is not collapsed
_COLLAPSE_FROM = 256  # vertices; a hull of more is first replaced by some of its own planes
_MAX_FACES_AROUND = 128  # a vertex with more, such as the tip of a fine cone, stays, or the tables would be quadratic


def simplified(exact: ExactHull, limit: int) -> Floats:
    """At most `limit` (8 or more) vertices whose hull holds that one, which must not be flat."""
    # Ratios of volume survive any linear map, so work where the hull is as wide one way as another.
    points, stretched = exact.vertices, exact.stretched
    if len(points) <= limit and not len(_needless_edges(stretched)):
        return points

    # Keep inside the mesh's plain box, so that it still stands on its base. But where that box is mostly empty, as
    # around a tilted coin, its walls can force the hull to thicken. The box along the principal axes does not.
    back = exact.axes * exact.widths[:, None] / 2
    hull = _reduced(stretched, unit(back.T), limit)
    if hull.volume > _LOOSE * stretched.volume and np.ptp(points, axis=0).prod() > 2 * exact.widths.prod():
        hull = min(hull, _reduced(stretched, np.eye(3), limit), key=lambda it: (len(it.vertices) > limit, it.volume))
    if len(hull.vertices) > limit:
        return _box_corners(points)
    if limit < _BOX_MAY_WIN and len(points) > limit:
        box = _box_corners(points)
        if hull_size(box)[0] < hull.volume * exact.widths.prod() / 8:
            return box

    # Take back what the tolerances gave away.
    middle = centroid(hull.vertices)
    reach = reach_along(hull.normals, stretched.vertices - middle)
    scale = (reach / (hull.offsets - hull.normals @ middle)).max()
    vertices: Floats = exact.center + (middle + (hull.vertices - middle) * scale) @ back
    return vertices


def _reduced(exact: Polytope, axes: Floats, limit: int) -> Polytope:
    """Down to `limit` vertices if that can be done, and inside the walls square to those rows if it can."""
    sides = np.concatenate([axes, -axes])
    walls = np.column_stack([sides, reach_along(sides, exact.vertices)])
    budget = max(_COLLAPSE_FROM, 2 * limit)
    hull = _without_noise(convex_hull(_clipped_box(exact, walls, budget)) if len(exact.vertices) > budget else exact)
    return _without_noise(_collapsed(hull, walls, limit)) if len(hull.vertices) > limit else hull


def _box_corners(points: Floats) -> Floats:
    axes = box_axes(points)
    spread = (points - points[0]) @ axes.T
    vertices: Floats = points[0] + np.where(CUBE < 0, spread.min(axis=0), spread.max(axis=0)) @ axes
    return vertices


def _clipped_box(exact: Polytope, walls: Floats, budget: int) -> Floats:
    """The corners of the walls, cut back again and again by the face of the hull that each is farthest above."""
    points = exact.vertices
    hull = convex_hull(subsample(points, 8 * budget)) if len(points) > 8 * budget else exact
    faces = np.column_stack([hull.normals, -hull.offsets])
    # Among faces that cut about as deep, as on a wall with rounding in it, the large one is the true one.
    area_bonus = 100 * _NOISE * hull.areas / hull.areas.max()
    planes = walls
    while True:
        # The corners of an intersection of half-spaces are the faces of the hull of their poles.
        poles = convex_hull(planes[:, :3] / planes[:, 3:])
        vertices: Floats = poles.normals / poles.offsets[:, None]
        lifted = np.column_stack([vertices, np.ones(len(vertices)), np.ones(len(vertices))])
        deepest = extremes([np.column_stack([faces, area_bonus])], lifted)
        depths = (deepest * lifted)[:, :4].sum(axis=1)
        order = ranked(-depths)
        order = order[depths[order] > max(_NOISE, depths.max() / 3)]
        allowed = min(len(planes) // 2, budget // 2 + 2 - len(planes))
        normals = deepest[order, :3]
        normals = normals[np.sort(np.unique(normals, axis=0, return_index=True)[1])[:allowed]]
        if not len(normals):
            return vertices
        planes = np.concatenate([planes, np.column_stack([normals, reach_along(normals, points)])])


def _faces_around(hull: Polytope) -> tuple[Indices, Mask]:
    """A row of faces for each vertex, filled out by repeating one, and whether it holds them all."""
    # Triangles in one plane count once.
    _, first, plane = np.unique(direction_keys(hull.normals), return_index=True, return_inverse=True)
    vertex, face = np.divmod(np.unique(hull.triangles * len(plane) + first[plane][:, None]), len(plane))
    counts = np.bincount(vertex)
    is_movable = counts <= _MAX_FACES_AROUND
    columns = np.minimum(np.arange(counts[is_movable].max()), counts[:, None] - 1)
    return face[(counts.cumsum() - counts)[:, None] + columns], is_movable


def _summed_around(hull: Polytope, rows: Floats) -> Floats:
    """For each vertex, the sum of the rows of the triangles around it."""
    sums = np.zeros((len(hull.vertices), rows.shape[1]))
    np.add.at(sums, hull.triangles, rows[:, None])
    return sums


def _disjoint(pairs: Indices, count: int) -> list[int]:
    """The places of up to `count` pairs, taken in order, that share no vertex."""
    taken: set[int] = set()
    chosen: list[int] = []
    for place, pair in enumerate(pairs.tolist()):
        if len(chosen) < count and taken.isdisjoint(pair):
            taken.update(pair)
            chosen.append(place)
    return chosen


def _needless_edges(hull: Polytope) -> Indices:
    """Edges (k, 2) whose head can stand in for their tail: one of a close pair, or one on an edge or in a face."""
    pairs = edges(hull.triangles)
    # The head must be all but on each face around the tail. Their mean plane is quick to test, and mostly settles it.
    sums = _summed_around(hull, np.column_stack([hull.normals, hull.offsets]))
    means = (sums / np.bincount(pairs[:, 0])[:, None]).take(pairs[:, 0], axis=0)
    pairs = pairs[means[:, 3] - np.einsum("ij,ij->i", means[:, :3], hull.vertices.take(pairs[:, 1], axis=0)) < _NOISE]
    if not len(pairs):
        return np.empty((0, 2), int)
    around, is_movable = _faces_around(hull)
    faces = around[pairs[:, 0]]
    depths = hull.offsets[faces] - np.einsum("efi,ei->ef", hull.normals[faces], hull.vertices[pairs[:, 1]])
    needless: Indices = pairs[(depths.max(axis=1) < _NOISE) & is_movable[pairs[:, 0]]]
    return needless


def _without_noise(hull: Polytope) -> Polytope:
    while len(hull.vertices) > 4 and len(pairs := _needless_edges(hull)):
        hull = convex_hull(np.delete(hull.vertices, pairs[_disjoint(pairs, len(pairs)), 0], axis=0))
    return hull


def _collapsed(hull: Polytope, walls: Floats, limit: int) -> Polytope:
    """Collapse the edges that add least volume, staying inside the walls for as long as that can be done."""
    for slack in (0, 4):
        while (excess := len(hull.vertices) - limit) > 0:
            pairs = edges(hull.triangles)
            pairs = pairs[pairs[:, 0] < pairs[:, 1]]
            pairs = pairs[np.lexsort(pairs.T)]
            places, costs = _collapses(hull, pairs, walls + np.array([0, 0, 0, slack]))
            order = ranked(costs.round(12))
            count = min(excess, max(1, len(hull.vertices) // 8, excess // 3))
            order = order[np.isfinite(costs[order])][: 3 * count - 2]
            if not len(order):
                break
            order = order[_disjoint(pairs[order], count)]
            kept = np.delete(hull.vertices, pairs[order].ravel(), axis=0)
            hull = convex_hull(np.concatenate([kept, places[order]]))
    return hull


def _collapses(hull: Polytope, pairs: Indices, walls: Floats) -> tuple[Floats, Floats]:
    """For each edge, the best point to stand in for both its ends, and the volume that adds (infinite if none)."""
    around, is_movable = _faces_around(hull)
    faces = around[pairs].reshape(len(pairs), -1)
    planes = np.column_stack([hull.normals, hull.offsets])
    # The volume of the cones from a point to the faces around a vertex is linear in the point.
    goals = _summed_around(hull, planes * hull.areas[:, None] / 3).take(pairs.T, axis=0).sum(axis=0)
    bounds = np.concatenate([np.broadcast_to(-walls, (len(pairs), 6, 4)), planes.take(faces, axis=0)], axis=1)
    places = _lowest_points(goals[:, :3], bounds)
    costs = (places * goals[:, :3]).sum(axis=1) - goals[:, 3]
    return places, np.where(np.isfinite(costs) & is_movable[pairs].all(axis=1), costs, np.inf)


def _lowest_points(goals: Floats, bounds: Floats) -> Floats:
    """Many small linear programmes at once, by the dual simplex method: the least goal · x with normal · x >= offset.

    Each one's bounds start with three walls and then their opposites. The answer is NaN where there is none.
    """
    answers = np.full(goals.shape, np.nan)
    inverse = np.linalg.inv(bounds[0, :3, :3])
    signs = np.where(goals @ inverse >= 0, 1.0, -1.0)
    rays = inverse.T * signs[:, :, None]  # the three ways to leave the current corner, along each of which goal rises
    places = np.einsum("er,eri->ei", np.where(signs > 0, bounds[:, :3, 3], bounds[:, 3:6, 3]), rays)
    unsolved = np.arange(len(goals))
    for _ in range(_MAX_PIVOTS):
        violations = bounds[:, :, 3] - (bounds[:, :, :3] @ places[:, :, None])[:, :, 0]
        worst = _flat_places(violations.argmax(axis=1), violations.shape[1])
        violation, normals = violations.take(worst), bounds.reshape(-1, 4).take(worst, axis=0)[:, :3]
        rates = np.einsum("eri,ei->er", rays, normals)
        prices = np.where(rates > 1e-9, np.einsum("eri,ei->er", rays, goals) / np.maximum(rates, 1e-9), np.inf)
        leaving = prices.argmin(axis=1)
        solved = np.flatnonzero(violation <= 1e-9)
        answers[unsolved[solved]] = places.take(solved, axis=0)
        going = np.flatnonzero((violation > 1e-9) & (prices.take(_flat_places(leaving, 3)) < np.inf))
        if not len(going):
            break
        unsolved, leaving = unsolved[going], _flat_places(leaving[going], 3)
        goals, bounds, places, rays, violation, rates = (
            array.take(going, axis=0) for array in (goals, bounds, places, rays, violation, rates)
        )
        ray = rays.reshape(-1, 3).take(leaving, axis=0) / rates.take(leaving)[:, None]
        places += ray * violation[:, None]
        rays -= np.einsum("er,ei->eri", rates, ray)
        rays.reshape(-1, 3)[leaving] = ray
    return answers


def _flat_places(columns: Indices, width: int) -> Indices:
    """Where one chosen cell of each row is in a flattened table. `take` with these is quicker than [rows, columns]."""
    return np.arange(0, len(columns) * width, width) + columns
