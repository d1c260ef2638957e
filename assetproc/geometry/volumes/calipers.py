"""Find the smallest box around a convex hull when one axis is given, for many such axes at once.

Seen along the given axis, the hull's silhouette is a convex polygon. The smallest rectangle around that polygon
supplies the other two axes. One side of that rectangle lies along a side of the polygon, so each side is tried. See
Toussaint, "Solving geometric problems with the rotating calipers" (1983).
"""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask, argsort32
from assetproc.geometry.volumes.cloud import table_batches, widths_along
from assetproc.geometry.volumes.polytope import Polytope
from assetproc.geometry.volumes.topology import edge_keys, edges
from assetproc.geometry.volumes.vectors import cross, direction_keys, unit

# Added to each view direction, so that no face is seen exactly edge-on and every silhouette is a single loop.
_PERTURBATION = np.array([0.5377, 0.3183, 0.7809]) * 1e-8
_FIRST_TRIED = 48  # how many normals are evaluated first, to get a volume that the others must beat


class Creases(NamedTuple):
    """A hull about 1 unit across, and its e creases: the edges between faces that are not coplanar."""

    hull: Polytope
    vectors: Floats  # (e, 3): from each edge's start to its end
    left: Indices  # (e,): the triangle to the left of each edge
    right: Indices  # (e,)


class Boxes(NamedTuple):
    volumes: Floats  # (n,)
    normals: Floats  # (n, 3): each box's given axis
    edges: Floats  # (n, 3): the direction of the hull edge that a side of the box lies against

    def frames(self) -> Floats:
        """Return (n, 3, 3): each box's three unit axes, as rows."""
        second = unit(cross(self.normals, self.edges))
        return np.stack([self.normals, second, cross(self.normals, second)], axis=1)

    def subset(self, chosen: Indices) -> "Boxes":
        return Boxes(*(column[chosen] for column in self))


def concatenate_boxes(boxes: list[Boxes]) -> Boxes:
    return boxes[0] if len(boxes) == 1 else Boxes(*map(np.concatenate, zip(*boxes, strict=True)))


def creases_of(hull: Polytope) -> Creases:
    directed = edges(hull.triangles)
    keys = edge_keys(directed, len(hull.vertices))
    pairs = np.argsort(keys, kind="stable").reshape(-1, 2).T  # (2, e): each edge appears once in each of two triangles
    left, right = hull.normals.take(pairs // 3, axis=0)
    forward, backward = pairs[:, (left != right).any(axis=1)]
    tails, heads = hull.vertices.take(directed[forward].T, axis=0)
    return Creases(hull, heads - tails, forward // 3, backward // 3)


def distinct_axes(normals: Floats) -> Indices:
    """Return the indices of the (n, 3) normals that are neither equal nor opposite to an earlier one."""
    return np.sort(np.unique(np.abs(direction_keys(normals)), return_index=True)[1])


def smallest_boxes(normals: Floats, creases: Creases) -> Boxes:
    """For each of the (n, 3) unit normals, find the smallest box that has the normal as an axis."""
    return concatenate_boxes([_calipers(batch, creases) for batch in table_batches(normals, len(creases.vectors))])


def best_normals(normals: Floats, creases: Creases, count: int) -> Indices:
    """Return the indices of the `count` normals that have the smallest boxes, smallest first."""
    if len(normals) <= 3 * _FIRST_TRIED:
        return argsort32(smallest_boxes(normals, creases).volumes)[:count]
    # The extruded silhouette fits inside the box. Its volume is a cheap lower bound that rules out most normals.
    hull = creases.hull
    prisms = widths_along(normals, hull.vertices) * (hull.areas @ np.abs(hull.normals @ normals.T)) / 2
    order, volumes = argsort32(prisms), np.full(len(normals), np.inf)
    first, rest = order[:_FIRST_TRIED], order[_FIRST_TRIED:]
    volumes[first] = smallest_boxes(normals[first], creases).volumes
    if len(rest := rest[prisms[rest] <= np.sort(volumes[first])[count - 1] * (1 + 1e-6)]):
        volumes[rest] = smallest_boxes(normals[rest], creases).volumes
    return argsort32(volumes)[:count]


def _calipers(normals: Floats, creases: Creases) -> Boxes:
    # A silhouette consists of the edges between a front-facing and a back-facing triangle.
    facing = creases.hull.normals @ (normals + _PERTURBATION).T > 0
    cells = np.flatnonzero(facing.take(creases.left, axis=0) != facing.take(creases.right, axis=0))
    edge = cells // len(normals)
    view = cells - edge * len(normals)
    x, y = _projected(creases.vectors.take(edge, axis=0), normals, view)

    # A rectangle is the same after a quarter turn, so turn each side into the first quadrant, and sort by angle.
    is_odd = x * y < 0  # true for the sides that need an odd number of quarter turns
    x, y = np.abs(x), np.abs(y)
    x, y = np.where(is_odd, y, x), np.where(is_odd, x, y)
    order = np.argsort(2 * view + y / (x + y + 1e-300))
    x, y, is_odd, edge = x.take(order), y.take(order), is_odd.take(order), edge.take(order)
    counts = np.bincount(view)
    starts = counts.cumsum() - counts

    areas = _rectangle_areas(x, y, is_odd, starts, counts)
    least = np.minimum.reduceat(areas, starts)
    winners = np.flatnonzero(areas <= (least + 1e-9 * np.abs(least)).repeat(counts))
    flush = creases.vectors.take(edge[winners[np.searchsorted(winners, starts)]], axis=0)
    return Boxes(least * widths_along(normals, creases.hull.vertices), normals, flush)


def _projected(vectors: Floats, normals: Floats, view: Indices) -> tuple[Floats, Floats]:
    """Project each of the (k, 3) vectors to 2D, looking along its own `normals[view]`. Return the (k,) x and y."""
    reflectors = normals.copy()  # each defines a reflection that maps its normal onto the z axis
    # The threshold is not 0, since many normals have z near 0.
    reflectors[:, 2] += np.where(normals[:, 2] > -0.3, 1, -1)
    reflectors = (reflectors / np.sqrt(np.abs(reflectors[:, 2:]))).take(view, axis=0)
    along = np.einsum("ij,ij->i", vectors, reflectors)
    return vectors[:, 0] - along * reflectors[:, 0], vectors[:, 1] - along * reflectors[:, 1]


def _rectangle_areas(x: Floats, y: Floats, is_odd: Mask, starts: Indices, counts: Indices) -> Floats:
    """For each side of each silhouette, return the area of the bounding rectangle that is aligned with it.

    `x`, `y` and `is_odd` hold the sides of all the silhouettes in sequence, and `starts` and `counts` delimit each one.

    A convex polygon's width along a direction u is half the summed lengths of its sides projected onto u. A side s
    contributes u · s, or |u x s| if `is_odd` marks it. For the width across u, the two are swapped. The sides are
    sorted by angle, so u x s is negative before u and positive after it, and running sums yield every width.
    """
    sides = x + 1j * y
    by_parity = np.array([sides * ~is_odd, sides * is_odd])
    totals, running = np.add.reduceat(by_parity, starts, axis=1), by_parity.cumsum(axis=1)
    ends = totals.cumsum(axis=1)
    after_minus_before = (2 * ends - totals).repeat(counts, axis=1) - 2 * running
    backward = sides.conj()  # s * backward has u · s as its real part, and u x s as its imaginary part
    length, depth = (totals.repeat(counts, axis=1) * backward).real + (after_minus_before[::-1] * backward).imag
    squared = x * x + y * y
    # An edge that is seen end-on has no direction to align with.
    areas: Floats = np.divide(length * depth, 4 * squared, out=np.full(len(x), np.inf), where=squared > 1e-20)
    return areas
