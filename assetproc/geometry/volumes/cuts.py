"""Propose planes for cutting a concave piece of a mesh into two pieces that are more nearly convex.

Planes come from two sources: the piece's own flat faces ("walls") that have the most empty space in front of them, and
sweeps of a plane along many directions. A plane's cost is roughly the volume of the hulls of the two halves. Empty
space is measured along the face normals, as in Mamou and Ghorbel, "A simple and efficient approach for 3D mesh
approximate convex decomposition" (2009).
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, argsort32
from assetproc.geometry.volumes.cloud import principal_axes, spread_directions
from assetproc.geometry.volumes.pieces import INSIDE, ON_PLANE, Piece, split, subset
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, hull_size, subsample
from assetproc.geometry.volumes.topology import edges
from assetproc.geometry.volumes.vectors import area_vectors, cross, squared_norms, unit

_PADDING = 1e-3  # thickness added to every hull's volume, so that flat hulls can be compared
_SAMPLE_TRIANGLES = 2500
_HULL_POINTS = 150
_SWEEP_POINTS = 1000  # This must be below 1024, so that a point's index fits in 10 bits.
_SLABS = 12  # the number of steps in a sweep
_BINS = 997  # bins per unit when grouping planes. It is prime, so that round values do not fall on a bin's edge
_IMBALANCE_PENALTY = 0.04  # the cost per unit of difference between the volumes of the two halves
_WALL_BONUS = 0.5  # the fraction of the empty space in front of a wall that is deducted from a cut's cost
_WALLS_TRIED = 4
_SWEEPS_TRIED = 4
_SWEEP_DIRECTIONS = unit(np.array([step for step in product([0.0, 1, -1], repeat=3) if step > (0, 0, 0)]))


def padded(volume: float, area: float) -> float:
    return volume + _PADDING * area / 2


class Concavity(NamedTuple):
    sample: Piece  # a sample of m of the piece's triangles
    volumes: Floats  # (m,): the empty volume between each sampled triangle and the hull in front of it
    hull: Polytope  # the hull of a sample of the vertices
    hull_volume: float  # This includes the padding.


def concavity(piece: Piece) -> Concavity:
    """Measure the empty space between a piece and its hull."""
    areas = np.sqrt(squared_norms(area_vectors(piece.vertices[piece.triangles])))
    if len(areas) > _SAMPLE_TRIANGLES:  # keep the large triangles, and a seeded random choice of the others
        chances = np.minimum(1, _SAMPLE_TRIANGLES / 2 * (areas / (areas.sum() or 1) + 1 / len(areas)))
        chances[piece.sources == INSIDE] = 1
        chosen = np.flatnonzero(np.random.default_rng(0).random(len(areas)) < chances)
        piece, areas = subset(piece, chosen), (areas / chances)[chosen]

    hull = convex_hull(subsample(piece.vertices, _HULL_POINTS))
    faces = piece.vertices[piece.triangles]
    # Cast a ray along each triangle's normal. It first hits the hull face with the greatest closing speed / distance.
    distances = np.maximum(hull.offsets - faces.mean(axis=1) @ hull.normals.T, 1e-12)
    depths = 1 / np.maximum((unit(area_vectors(faces)) @ hull.normals.T / distances).max(axis=1), 1e-9)
    volumes = areas * np.where(depths > 2 * ON_PLANE, depths, 0)
    return Concavity(piece, volumes, hull, padded(hull.volume, hull.areas.sum()))


class Cut(NamedTuple):
    plane: Floats  # (4,): the normal and the offset
    cost: float  # roughly the summed volume of the hulls of the two halves
    halves: list[Floats]  # two (n, 3) arrays: a sample of each half's vertices


def candidate_cuts(found: Concavity) -> list[Cut]:
    """Return promising cuts through the piece, cheapest first. The list may be empty."""
    walls, emptiness = _concave_walls(found.sample, found.volumes)
    planes = np.concatenate([walls, _swept_planes(found.sample, walls[:, :3])])
    # The first cut through a ring or a room saves no volume, but a cut along a wall lets later cuts save some.
    bonuses = np.concatenate([_WALL_BONUS * emptiness, np.zeros(len(planes) - len(walls))])
    cuts = []
    for plane, bonus in zip(planes, bonuses, strict=True):
        pieces = split(found.sample, plane)
        if all(len(piece.triangles) for piece in pieces):
            halves = [subsample(piece.vertices, _HULL_POINTS) for piece in pieces]
            cuts.append(Cut(plane, float(_cost(*(padded(*hull_size(half)) for half in halves)) - bonus), halves))
    return [cuts[index] for index in argsort32(np.array([cut.cost for cut in cuts]))]


def plane_groups(planes: Floats) -> Indices:
    """Number the (n, 4) planes from 0 up, giving the same number to planes that coincide."""
    keys = np.rint(planes * _BINS) @ 4096.0 ** np.arange(4)  # pack each plane's four bins into one number
    return np.unique(keys, return_inverse=True)[1]


def _cost(under: Floats | float, over: Floats | float) -> Floats:
    """Add the volumes of two halves, with a small penalty that favours halves of equal size."""
    cost: Floats = under + over + _IMBALANCE_PENALTY * np.abs(under - over)
    return cost


def _concave_walls(piece: Piece, volumes: Floats) -> tuple[Floats, Floats]:
    """Return the (k, 4) face planes with the most empty space in front of them, and the (k,) empty volumes."""
    faces = piece.vertices[piece.triangles[volumes > 0]]
    vectors, centers, volumes = area_vectors(faces), faces.mean(axis=1), volumes[volumes > 0]
    planes = np.column_stack([unit(vectors), (unit(vectors) * centers).sum(axis=1)])
    groups = plane_groups(planes)
    totals = np.bincount(groups, volumes).astype(float)
    best = argsort32(-totals)[:_WALLS_TRIED]
    members = groups == best[:, None]
    normals, weights = unit(members @ vectors), members * np.sqrt(squared_norms(vectors))
    offsets = (normals * (weights @ centers)).sum(axis=1) / weights.sum(axis=1)
    return np.column_stack([normals, offsets]), totals[best]


def _swept_planes(piece: Piece, wall_normals: Floats) -> Floats:
    """Slide a plane along many directions, and return the (k, 4) planes whose halves have the smallest hulls."""
    axes = principal_axes(piece.vertices)
    directions = np.concatenate([_SWEEP_DIRECTIONS, axes, wall_normals[:2], _boundary_normals(piece, axes)])
    points = _along_edges(piece)
    heights = directions @ points.T
    low, widths = heights.min(axis=1), np.ptp(heights, axis=1)
    wide = widths > _SLABS * 10 * ON_PLANE
    if not wide.any():
        return np.empty((0, 4))
    directions, heights, low, steps = directions[wide], heights[wide], low[wide], widths[wide] / _SLABS
    slabs = np.minimum((heights - low[:, None]) / steps[:, None] + 1e-6, _SLABS - 1).astype(int)
    costs = _cost(*_rough_volumes(points, axes, slabs))
    places = costs.astype(np.float32).argmin(axis=1)
    best = argsort32(costs.min(axis=1))[:_SWEEPS_TRIED]
    offsets = low[best] + steps[best] * (places[best] + 1)

    # The best cut usually passes through vertices, so also try the nearby offset that has the most vertices.
    planes = list(np.column_stack([directions[best], offsets]))
    for direction, offset, step in zip(directions[best[:2]], offsets, steps[best], strict=False):
        levels = piece.vertices @ direction
        levels = levels[np.abs(levels - offset) < 0.99 * step]
        if len(levels):
            _, first, counts = np.unique(np.rint(levels / ON_PLANE), return_index=True, return_counts=True)
            planes.append(np.append(direction, levels[first[argsort32(np.abs(levels[first] - offset) - counts)[0]]]))
    return np.array(planes)


def _boundary_normals(piece: Piece, axes: Floats) -> Floats:
    """For a flat piece, which has no walls, return (2, 3) normals of cuts parallel to most of its edges."""
    if np.ptp(piece.vertices @ axes[0]) > _PADDING:
        return np.empty((0, 3))
    ends = piece.vertices[edges(piece.triangles)]
    sides = (ends[:, 1] - ends[:, 0]) @ (axes[1] + 1j * axes[2])
    headings = np.angle(sides) % (np.pi / 2)
    groups = np.rint(headings * _BINS).astype(int)
    heading = headings[groups == np.bincount(groups, np.abs(sides)).argmax()][0]
    normal = np.cos(heading) * axes[1] + np.sin(heading) * axes[2]
    return np.array([normal, cross(axes[0], normal)])


def _along_edges(piece: Piece) -> Floats:
    """Sample (n, 3) points from the vertices and along the edges, since a cut makes new vertices on edges."""
    pairs = edges(piece.triangles)
    tails, heads = piece.vertices[pairs[:, 0]], piece.vertices[pairs[:, 1]]
    travelled = np.concatenate([[0], np.sqrt(squared_norms(heads - tails)).cumsum()])
    vertices = piece.vertices[:: 1 + 2 * len(piece.vertices) // _SWEEP_POINTS]
    stops = np.linspace(0, travelled[-1], _SWEEP_POINTS - len(vertices), endpoint=False)
    places = np.minimum(np.interp(stops, travelled, np.arange(len(travelled))), len(pairs) - 1e-9)
    edge, shares = places.astype(int), places[:, None] % 1
    return np.concatenate([vertices, tails[edge] * (1 - shares) + heads[edge] * shares])


def _rough_volumes(points: Floats, axes: Floats, slabs: Indices) -> tuple[Floats, Floats]:
    """Estimate the hull volumes before and after every step of every sweep, as two (sweeps, _SLABS - 1) arrays.

    `slabs` (sweeps, n) says between which two steps each of the (n, 3) points lies. Real hulls would be too slow.
    Instead, each vertex of a fixed sphere mesh is moved to the half's farthest point in that vertex's direction, and
    the volume of the deformed sphere is used.
    """
    spread, sphere = (points - points.mean(axis=0)) @ axes.T, _unit_sphere()
    reach = spread / (np.ptp(spread, axis=0) + _PADDING) @ sphere.vertices.T
    # Store each point's index in the low 10 bits, so that a running maximum also identifies the point.
    codes = np.rint((reach + 2) * 2**18).astype(np.int32) << 10 | np.arange(len(points), dtype=np.int32)[:, None]
    cells = (slabs + _SLABS * np.arange(len(slabs))[:, None]).ravel()
    order = np.argsort(cells.astype(np.int16), kind="stable")
    filled, starts = np.unique(cells[order], return_index=True)
    farthest = np.zeros((len(slabs), _SLABS, len(sphere.vertices)), np.int32)
    farthest.reshape(-1, len(sphere.vertices))[filled] = np.maximum.reduceat(codes[order % len(points)], starts)
    before = np.maximum.accumulate(farthest, axis=1)[:, :-1]
    after = np.maximum.accumulate(farthest[:, ::-1], axis=1)[:, -2::-1]

    x, y, z = spread.T.astype(np.float32)[:, np.array([before, after]) & 1023]
    (x0, x1, x2), (y0, y1, y2), (z0, z1, z2) = (np.moveaxis(row[..., sphere.triangles.T], -2, 0) for row in (x, y, z))
    x1, x2, y1, y2, z1, z2 = x1 - x0, x2 - x0, y1 - y0, y2 - y0, z1 - z0, z2 - z0
    nx, ny, nz = y1 * z2 - z1 * y2, z1 * x2 - x1 * z2, x1 * y2 - y1 * x2
    volumes = np.abs((nx * x0 + ny * y0 + nz * z0).sum(axis=-1)) / 6
    under, over = volumes + _PADDING * np.sqrt(nx * nx + ny * ny + nz * nz).sum(axis=-1) / 4
    return under, over


@cache
def _unit_sphere() -> Polytope:
    return convex_hull(spread_directions(40))
