"""Reduce a convex hull to a limited number of vertices, while only ever growing it.

Each step collapses edges. The two ends of an edge are replaced by one point that lies on or above every face around
them, so the new hull contains the old one even when many edges collapse at once. A small linear program finds the point
that adds the least volume. See Sander and others, "Silhouette clipping" (2000).

The work is done on `ExactHull.stretched`, which is 2 units wide. "Walls" are the six planes of a bounding box that the
result should stay inside, as a (6, 4) array of normals and offsets.
"""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask, argsort32
from assetproc.geometry.volumes.boxes import CUBE
from assetproc.geometry.volumes.cloud import support_points, support_values
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.polytope import ExactHull, Polytope, convex_hull, hull_size, subsample
from assetproc.geometry.volumes.topology import edges
from assetproc.geometry.volumes.vectors import centroid, direction_keys, unit

_NOISE = 2e-5  # a vertex that protrudes by less than this only makes slivers, and is removed
_MAX_VOLUME_RATIO = 1.05  # a result that is this much larger than the exact hull is retried with other walls
_TRY_BOX_BELOW = 16  # below this vertex limit, the smallest box can be tighter than the collapsed hull
_MAX_PIVOTS = 24  # simplex iterations per edge, of which about 8 are usual. An edge that needs more is kept
_COLLAPSE_FROM = 256  # a hull with more vertices than this is first approximated by `_clipped_box`
_MAX_FACES_AROUND = 128  # a vertex with more faces, such as a cone's tip, is kept, to avoid quadratic memory


def simplified(exact: ExactHull, limit: int) -> Floats:
    """Return (k, 3) vertices around the hull, with k <= `limit`. The hull must not be flat, nor `limit` below 8."""
    # Stretching preserves ratios of volumes, so the best result for the stretched hull is also best for the real one.
    points, stretched = exact.vertices, exact.stretched
    if len(points) <= limit and not len(_redundant_edges(stretched)):
        return points

    # Stay inside the mesh's axis-aligned box, so that the model still stands on its base. If that box is mostly empty,
    # as around a tilted coin, its walls can force the hull to thicken. Then also try the box of the principal axes.
    unstretch = exact.axes * exact.widths[:, None] / 2
    hull = _reduced(stretched, unit(unstretch.T), limit)
    if hull.volume > _MAX_VOLUME_RATIO * stretched.volume and np.ptp(points, axis=0).prod() > 2 * exact.widths.prod():
        hull = min(hull, _reduced(stretched, np.eye(3), limit), key=lambda it: (len(it.vertices) > limit, it.volume))
    if len(hull.vertices) > limit:
        return _box_corners(points)
    if limit < _TRY_BOX_BELOW and len(points) > limit:
        box = _box_corners(points)
        if hull_size(box)[0] < hull.volume * exact.widths.prod() / 8:
            return box

    # The tolerances may have left vertices slightly outside, so scale the result until it just contains them all.
    middle = centroid(hull.vertices)
    reach = support_values(hull.normals, stretched.vertices - middle)
    scale = (reach / (hull.offsets - hull.normals @ middle)).max()
    vertices: Floats = exact.center + (middle + (hull.vertices - middle) * scale) @ unstretch
    return vertices


def _reduced(exact: Polytope, axes: Floats, limit: int) -> Polytope:
    """Try to reduce the hull to `limit` vertices. The walls are perpendicular to the rows of `axes` (3, 3)."""
    sides = np.concatenate([axes, -axes])
    walls = np.column_stack([sides, support_values(sides, exact.vertices)])
    budget = max(_COLLAPSE_FROM, 2 * limit)
    hull = _without_noise(convex_hull(_clipped_box(exact, walls, budget)) if len(exact.vertices) > budget else exact)
    return _without_noise(_collapsed(hull, walls, limit)) if len(hull.vertices) > limit else hull


def _box_corners(points: Floats) -> Floats:
    axes = box_axes(points)
    spread = (points - points[0]) @ axes.T
    vertices: Floats = points[0] + np.where(CUBE < 0, spread.min(axis=0), spread.max(axis=0)) @ axes
    return vertices


def _clipped_box(exact: Polytope, walls: Floats, budget: int) -> Floats:
    """Approximate the hull by about `budget` vertices: start from the walls, and keep cutting off their corners."""
    points = exact.vertices
    hull = convex_hull(subsample(points, 8 * budget)) if len(points) > 8 * budget else exact
    faces = np.column_stack([hull.normals, -hull.offsets])
    # Each corner is cut by the hull face that it is farthest above. Near ties go to the larger face, since tiny faces
    # are often rounding noise.
    area_bonus = 100 * _NOISE * hull.areas / hull.areas.max()
    planes = walls
    while True:
        # Map each plane to the point normal / offset. Each face of those points' hull then maps to a corner of the box.
        poles = convex_hull(planes[:, :3] / planes[:, 3:])
        vertices: Floats = poles.normals / poles.offsets[:, None]
        lifted = np.column_stack([vertices, np.ones(len(vertices)), np.ones(len(vertices))])
        deepest = support_points([np.column_stack([faces, area_bonus])], lifted)
        depths = (deepest * lifted)[:, :4].sum(axis=1)
        order = argsort32(-depths)
        order = order[depths[order] > max(_NOISE, depths.max() / 3)]
        allowed = min(len(planes) // 2, budget // 2 + 2 - len(planes))
        normals = deepest[order, :3]
        normals = normals[np.sort(np.unique(normals, axis=0, return_index=True)[1])[:allowed]]
        if not len(normals):
            return vertices
        planes = np.concatenate([planes, np.column_stack([normals, support_values(normals, points)])])


def _faces_around(hull: Polytope) -> tuple[Indices, Mask]:
    """List the faces around each vertex as (n, k), padding short rows. An (n,) mask marks the rows that fit in k."""
    # Triangles in one plane count once.
    _, first, plane = np.unique(direction_keys(hull.normals), return_index=True, return_inverse=True)
    vertex, face = np.divmod(np.unique(hull.triangles * len(plane) + first[plane][:, None]), len(plane))
    counts = np.bincount(vertex)
    is_movable = counts <= _MAX_FACES_AROUND
    columns = np.minimum(np.arange(counts[is_movable].max()), counts[:, None] - 1)
    return face[(counts.cumsum() - counts)[:, None] + columns], is_movable


def _summed_around(hull: Polytope, rows: Floats) -> Floats:
    """Given (m, k) values for the triangles, return their (n, k) sums around each vertex."""
    sums = np.zeros((len(hull.vertices), rows.shape[1]))
    np.add.at(sums, hull.triangles, rows[:, None])
    return sums


def _disjoint(pairs: Indices, count: int) -> list[int]:
    """Greedily choose up to `count` of the (k, 2) edges that share no vertex, and return their indices."""
    taken: set[int] = set()
    chosen: list[int] = []
    for index, pair in enumerate(pairs.tolist()):
        if len(chosen) < count and taken.isdisjoint(pair):
            taken.update(pair)
            chosen.append(index)
    return chosen


def _redundant_edges(hull: Polytope) -> Indices:
    """Return the (k, 2) edges [a, b] where b lies in the plane of every face around a, so that a can be removed."""
    pairs = edges(hull.triangles)
    # First test against the average of those faces' planes, which is cheap and rules out most edges.
    sums = _summed_around(hull, np.column_stack([hull.normals, hull.offsets]))
    means = (sums / np.bincount(pairs[:, 0])[:, None]).take(pairs[:, 0], axis=0)
    pairs = pairs[means[:, 3] - np.einsum("ij,ij->i", means[:, :3], hull.vertices.take(pairs[:, 1], axis=0)) < _NOISE]
    if not len(pairs):
        return np.empty((0, 2), int)
    around, is_movable = _faces_around(hull)
    faces = around[pairs[:, 0]]
    depths = hull.offsets[faces] - np.einsum("efi,ei->ef", hull.normals[faces], hull.vertices[pairs[:, 1]])
    redundant: Indices = pairs[(depths.max(axis=1) < _NOISE) & is_movable[pairs[:, 0]]]
    return redundant


def _without_noise(hull: Polytope) -> Polytope:
    while len(hull.vertices) > 4 and len(pairs := _redundant_edges(hull)):
        hull = convex_hull(np.delete(hull.vertices, pairs[_disjoint(pairs, len(pairs)), 0], axis=0))
    return hull


def _collapsed(hull: Polytope, walls: Floats, limit: int) -> Polytope:
    """Collapse the edges that add the least volume. Move the walls outward only if `limit` needs it."""
    for slack in (0, 4):
        while (excess := len(hull.vertices) - limit) > 0:
            pairs = edges(hull.triangles)
            pairs = pairs[pairs[:, 0] < pairs[:, 1]]
            pairs = pairs[np.lexsort(pairs.T)]
            positions, costs = _collapses(hull, pairs, walls + np.array([0, 0, 0, slack]))
            order = argsort32(costs.round(12))
            count = min(excess, max(1, len(hull.vertices) // 8, excess // 3))
            order = order[np.isfinite(costs[order])][: 3 * count - 2]
            if not len(order):
                break
            order = order[_disjoint(pairs[order], count)]
            kept = np.delete(hull.vertices, pairs[order].ravel(), axis=0)
            hull = convex_hull(np.concatenate([kept, positions[order]]))
    return hull


def _collapses(hull: Polytope, pairs: Indices, walls: Floats) -> tuple[Floats, Floats]:
    """For (k, 2) edges, return the (k, 3) best replacement points and the (k,) added volumes, or inf if impossible."""
    around, is_movable = _faces_around(hull)
    faces = around[pairs].reshape(len(pairs), -1)
    planes = np.column_stack([hull.normals, hull.offsets])
    # The added volume is a sum of tetrahedra from the new point to the faces, so it is linear in the point.
    objectives = _summed_around(hull, planes * hull.areas[:, None] / 3).take(pairs.T, axis=0).sum(axis=0)
    bounds = np.concatenate([np.broadcast_to(-walls, (len(pairs), 6, 4)), planes.take(faces, axis=0)], axis=1)
    positions = _solve_linear_programs(objectives[:, :3], bounds)
    costs = (positions * objectives[:, :3]).sum(axis=1) - objectives[:, 3]
    return positions, np.where(np.isfinite(costs) & is_movable[pairs].all(axis=1), costs, np.inf)


def _solve_linear_programs(objectives: Floats, bounds: Floats) -> Floats:
    """Minimise objective · x subject to normal · x >= offset, for k problems at once, by the dual simplex method.

    `objectives` is (k, 3). `bounds` is (k, b, 4), and its first six rows are three walls and then their opposites.
    Return the (k, 3) solutions, with NaN for each problem that has none.
    """
    answers = np.full(objectives.shape, np.nan)
    inverse = np.linalg.inv(bounds[0, :3, :3])
    signs = np.where(objectives @ inverse >= 0, 1.0, -1.0)
    rays = inverse.T * signs[:, :, None]  # the three edges that leave the current corner, all uphill
    positions = np.einsum("er,eri->ei", np.where(signs > 0, bounds[:, :3, 3], bounds[:, 3:6, 3]), rays)
    unsolved = np.arange(len(objectives))
    for _ in range(_MAX_PIVOTS):
        violations = bounds[:, :, 3] - (bounds[:, :, :3] @ positions[:, :, None])[:, :, 0]
        worst = _flat_indices(violations.argmax(axis=1), violations.shape[1])
        violation, normals = violations.take(worst), bounds.reshape(-1, 4).take(worst, axis=0)[:, :3]
        rates = np.einsum("eri,ei->er", rays, normals)
        ratios = np.where(rates > 1e-9, np.einsum("eri,ei->er", rays, objectives) / np.maximum(rates, 1e-9), np.inf)
        leaving = ratios.argmin(axis=1)
        solved = np.flatnonzero(violation <= 1e-9)
        answers[unsolved[solved]] = positions.take(solved, axis=0)
        going = np.flatnonzero((violation > 1e-9) & (ratios.take(_flat_indices(leaving, 3)) < np.inf))
        if not len(going):
            break
        unsolved, leaving = unsolved[going], _flat_indices(leaving[going], 3)
        objectives, bounds, positions, rays, violation, rates = (
            array.take(going, axis=0) for array in (objectives, bounds, positions, rays, violation, rates)
        )
        ray = rays.reshape(-1, 3).take(leaving, axis=0) / rates.take(leaving)[:, None]
        positions += ray * violation[:, None]
        rays -= np.einsum("er,ei->eri", rates, ray)
        rays.reshape(-1, 3)[leaving] = ray
    return answers


def _flat_indices(columns: Indices, width: int) -> Indices:
    """Return the flat index of one chosen column in each row, since `take` is faster than `[rows, columns]`."""
    return np.arange(0, len(columns) * width, width) + columns
