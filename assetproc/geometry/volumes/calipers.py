"""The smallest box around a convex hull that has a given axis, for many such axes at once.

The other two axes are those of the smallest rectangle around the hull's silhouette. That has a side against one of
the silhouette's: Toussaint, "Solving geometric problems with the rotating calipers" (1983).
"""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.volumes.cloud import table_batches, widths_along
from assetproc.geometry.volumes.polytope import Polytope
from assetproc.geometry.volumes.rounding import ranked
from assetproc.geometry.volumes.topology import edge_keys, edges
from assetproc.geometry.volumes.vectors import cross, direction_keys, unit

# A view is turned by this much, so that no face is exactly edge-on and every silhouette is one clean loop.
_PERTURBATION = np.array([0.5377, 0.3183, 0.7809]) * 1e-8
_FIRST_TRIED = 48  # normals whose boxes set the bar for the rest


class Creases(NamedTuple):
    """A hull about 1 across, and the edges where its surface bends."""

    hull: Polytope
    vectors: Floats  # along each edge
    left: Indices  # the face on that side of it
    right: Indices


class Boxes(NamedTuple):
    volumes: Floats
    normals: Floats  # the axis that each was given
    edges: Floats  # along the edge that another of its sides lies against

    def frames(self) -> Floats:
        """Three unit rows for each."""
        second = unit(cross(self.normals, self.edges))
        return np.stack([self.normals, second, cross(self.normals, second)], axis=1)

    def only(self, chosen: Indices) -> "Boxes":
        return Boxes(*(column[chosen] for column in self))


def joined(boxes: list[Boxes]) -> Boxes:
    return boxes[0] if len(boxes) == 1 else Boxes(*map(np.concatenate, zip(*boxes, strict=True)))


def creases_of(hull: Polytope) -> Creases:
    directed = edges(hull.triangles)
    keys = edge_keys(directed, len(hull.vertices))
    pairs = np.argsort(keys, kind="stable").reshape(-1, 2).T  # each edge, as either of its triangles has it
    left, right = hull.normals.take(pairs // 3, axis=0)
    forward, backward = pairs[:, (left != right).any(axis=1)]
    tails, heads = hull.vertices.take(directed[forward].T, axis=0)
    return Creases(hull, heads - tails, forward // 3, backward // 3)


def distinct_axes(normals: Floats) -> Indices:
    """The places of the normals that are neither equal nor opposite to an earlier one."""
    return np.sort(np.unique(np.abs(direction_keys(normals)), return_index=True)[1])


def smallest_boxes(normals: Floats, creases: Creases) -> Boxes:
    """For each unit normal, the smallest box that has it as an axis."""
    return joined([_calipers(batch, creases) for batch in table_batches(normals, len(creases.vectors))])


def best_normals(normals: Floats, creases: Creases, count: int) -> Indices:
    """The places of the `count` normals that give the smallest boxes, the best first."""
    if len(normals) <= 3 * _FIRST_TRIED:
        return ranked(smallest_boxes(normals, creases).volumes)[:count]
    # No box is smaller than the prism over the silhouette, which is far quicker to find and rules most out.
    hull = creases.hull
    prisms = widths_along(normals, hull.vertices) * (hull.areas @ np.abs(hull.normals @ normals.T)) / 2
    order, volumes = ranked(prisms), np.full(len(normals), np.inf)
    first, rest = order[:_FIRST_TRIED], order[_FIRST_TRIED:]
    volumes[first] = smallest_boxes(normals[first], creases).volumes
    if len(rest := rest[prisms[rest] <= np.sort(volumes[first])[count - 1] * (1 + 1e-6)]):
        volumes[rest] = smallest_boxes(normals[rest], creases).volumes
    return ranked(volumes)[:count]


def _calipers(normals: Floats, creases: Creases) -> Boxes:
    # A silhouette is the edges between a face that is turned to the view and one that is turned away.
    facing = creases.hull.normals @ (normals + _PERTURBATION).T > 0
    cells = np.flatnonzero(facing.take(creases.left, axis=0) != facing.take(creases.right, axis=0))
    edge = cells // len(normals)
    view = cells - edge * len(normals)
    x, y = _projected(creases.vectors.take(edge, axis=0), normals, view)

    # A rectangle is the same after a quarter turn, so turn each side into the first quadrant, and sort by angle.
    is_odd = x * y < 0  # whether that takes an odd number of quarter turns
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
    """Each vector's x and y as seen along its own view's normal, by the reflection that takes that to the z axis."""
    mirrors = normals.copy()
    mirrors[:, 2] += np.where(normals[:, 2] > -0.3, 1, -1)  # not at 0, where noise would choose for many normals
    mirrors = (mirrors / np.sqrt(np.abs(mirrors[:, 2:]))).take(view, axis=0)
    along = np.einsum("ij,ij->i", vectors, mirrors)
    return vectors[:, 0] - along * mirrors[:, 0], vectors[:, 1] - along * mirrors[:, 1]


def _rectangle_areas(x: Floats, y: Floats, is_odd: Mask, starts: Indices, counts: Indices) -> Floats:
    """For each side of each silhouette, the area of the rectangle that lies against it.

    A convex outline's width in a direction is half the sum of how far each side goes that way. Along side u, an even
    side s goes u · s and an odd one |u x s|; across u it is the other way about. The cross product is negative for
    the sides before u and positive for those after it, so running sums give every width.
    """
    sides = x + 1j * y
    by_parity = np.array([sides * ~is_odd, sides * is_odd])
    totals, running = np.add.reduceat(by_parity, starts, axis=1), by_parity.cumsum(axis=1)
    ends = totals.cumsum(axis=1)
    after_less_before = (2 * ends - totals).repeat(counts, axis=1) - 2 * running
    backward = sides.conj()  # a product with this has u · s as its real part, and u x s as its imaginary part
    length, depth = (totals.repeat(counts, axis=1) * backward).real + (after_less_before[::-1] * backward).imag
    squared = x * x + y * y
    # An edge that is seen end-on gives no direction.
    areas: Floats = np.divide(length * depth, 4 * squared, out=np.full(len(x), np.inf), where=squared > 1e-20)
    return areas
