"""Cut a mesh with planes. A piece is the portion of the mesh inside one cell, a convex region bounded by cuts."""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.vectors import area_vectors, cross, squared_norms

# A vertex this close to a plane counts as on it, so that no sliver is cut off a wall. Meshes are about 1 unit across.
ON_PLANE = 1e-5
INSIDE = -1  # in `Piece.sources`, marks a triangle that is not surface, and only keeps the solid's interior in the hull


class Piece(NamedTuple):
    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3)
    sources: Indices  # (m,): the index of the mesh triangle that each was cut from, or INSIDE
    planes: Floats  # (k, 4): the cell is where normal · x <= offset


def subset(piece: Piece, chosen: Indices) -> Piece:
    """Keep only the chosen triangles, and the vertices that they use."""
    triangles = piece.triangles[chosen]
    used = np.zeros(len(piece.vertices), bool)
    used[triangles] = True
    return Piece(piece.vertices[used], (used.cumsum() - 1)[triangles], piece.sources[chosen], piece.planes)


def split(piece: Piece, plane: Floats) -> tuple[Piece, Piece]:
    """Return the pieces below and above a (4,) plane. A triangle in the plane stays with the solid behind it."""
    heights = piece.vertices @ plane[:3] - plane[3]
    heights[np.abs(heights) <= ON_PLANE] = 0
    signs = np.sign(heights).astype(np.int8)[piece.triangles.T]
    low, high = signs.min(axis=0), signs.max(axis=0)
    sides = np.sign(low + high)
    flush = (low == 0) & (high == 0)
    sides[flush] = np.where(area_vectors(piece.vertices[piece.triangles[flush]]) @ plane[:3] >= 0, -1, 1)

    # In each crossing triangle, call the corner that is alone on its side `a`. The cut leaves a triangle at `a` and a
    # quad on the other side.
    crossing = np.flatnonzero(sides == 0)
    tip_sides = np.where(signs[:, crossing].sum(axis=0) > 0, -1, 1)
    turns = (signs[:, crossing] == tip_sides).argmax(axis=0)
    a, b, c = (piece.triangles[crossing, (turns + step) % 3] for step in range(3))
    tails, heads = np.concatenate([a, a]), np.concatenate([b, c])
    shares = (heights[tails] / (heights[tails] - heights[heads]))[:, None]
    vertices = np.concatenate([piece.vertices, piece.vertices[tails] * (1 - shares) + piece.vertices[heads] * shares])
    ab, ac = len(piece.vertices) + np.arange(len(tails)).reshape(2, -1)

    new = np.array([[a, ab, ac], [ab, b, c], [ab, c, ac]]).transpose(0, 2, 1).reshape(-1, 3)
    sources = np.concatenate([piece.sources, np.tile(piece.sources[crossing], 3)])
    sides = np.concatenate([sides, tip_sides, -tip_sides * (heights[b] != 0), -tip_sides * (heights[c] != 0)])
    both = Piece(vertices, np.concatenate([piece.triangles, new]), sources, piece.planes)
    under, over = (
        subset(both, np.flatnonzero(sides == side))._replace(planes=np.vstack([piece.planes, -side * plane]))
        for side in (-1, 1)
    )
    return under, over


def with_interior_edges(piece: Piece, whole: Piece) -> Piece:
    """Add to a newly cut piece the segments of its cell's new edges that run through the solid.

    A piece holds only surface triangles. Without these segments, three cuts that meet inside a ball would yield hulls
    that leave the ball's centre uncovered. Each segment is stored as a triangle with no area.
    """
    *earlier, last = piece.planes
    if not earlier:
        return piece
    is_over = (whole.vertices @ last[:3] > last[3] - 3 * ON_PLANE)[whole.triangles.T]
    section = whole.vertices[whole.triangles[is_over.any(axis=0) & ~is_over.all(axis=0)]]
    ends = np.concatenate([_interior_segments(section, last, other, piece.planes) for other in earlier])
    marks = len(piece.vertices) + np.arange(2 * len(ends)).reshape(-1, 2)[:, [0, 1, 1]]
    return Piece(
        np.concatenate([piece.vertices, ends.reshape(-1, 3)]),
        np.concatenate([piece.triangles, marks]),
        np.concatenate([piece.sources, np.full(len(marks), INSIDE)]),
        piece.planes,
    )


def _interior_segments(faces: Floats, first: Floats, second: Floats, cell: Floats) -> Floats:
    """Intersect two (4,) planes, and return the (k, 2, 3) segments of that line inside both the solid and the cell."""
    direction = cross(first[:3], second[:3])
    if squared_norms(direction) < 1e-6:
        return np.empty((0, 2, 3))
    direction /= np.sqrt(squared_norms(direction))
    inverse = np.linalg.inv([first[:3], second[:3], direction])
    origin = inverse @ [first[3], second[3], 0]

    # The line often runs exactly along a wall, so cast a ray just inside the cell instead.
    spokes = faces - (origin - inverse @ [3 * ON_PLANE, np.e * ON_PLANE, 0])
    weights = cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]) @ direction
    hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
    times = (weights[hit] * (spokes[hit] @ direction)).sum(axis=1) / weights[hit].sum(axis=1)
    order = np.argsort(times)
    depths = np.where(weights[hit, 0] < 0, 1, -1)[order].cumsum()
    if not len(depths) or depths[-1]:  # the ray missed, or it entered and never left because the mesh is open
        return np.empty((0, 2, 3))

    rates, slack = cell[:, :3] @ direction, cell[:, 3] - cell[:, :3] @ origin
    if (slack[np.abs(rates) <= 1e-9] < -ON_PLANE).any():
        return np.empty((0, 2, 3))
    start = (slack[rates < -1e-9] / rates[rates < -1e-9]).max(initial=-np.inf)
    end = (slack[rates > 1e-9] / rates[rates > 1e-9]).min(initial=np.inf)
    segments = np.column_stack([np.maximum(times[order][:-1], start), np.minimum(times[order][1:], end)])
    segments = segments[(depths[:-1] > 0) & (segments[:, 1] - segments[:, 0] > 10 * ON_PLANE)]
    ends: Floats = origin + segments[:, :, None] * direction
    return ends
