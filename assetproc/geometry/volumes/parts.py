"""Convex parts that together hold a mesh's whole surface.

The mesh is cut by planes into more pieces than are wanted, always where a hull takes in the most empty space.
Pieces are then joined, the pair that adds least first. The result is the stage, among those with few enough parts,
that has the least volume once each part is charged for.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.cuts import candidate_cuts, concavity, padded_volume
from assetproc.geometry.volumes.pieces import INSIDE, Piece, split, with_inside
from assetproc.geometry.volumes.polytope import hull_vertices, subsample
from assetproc.geometry.volumes.rounding import ranked
from assetproc.geometry.volumes.topology import welded, wound_outward
from assetproc.geometry.volumes.vectors import squares

_MIN_SAVING = 0.005  # the share of the volume that a part must save
_NEIGHBOURS = 6
GROUP_POINTS = 400  # of a hull's vertices, enough to judge a join by


class Part(NamedTuple):
    hull_vertices: Floats
    vertices: Floats
    triangles: Indices  # the mesh's triangles, or what the cuts left of them here
    sources: Indices  # which triangle of the mesh each of those is from


def convex_parts(vertices: Floats, triangles: Indices, limit: int) -> list[Part]:
    """At most `limit` parts, the largest first."""
    whole, center, size = whole_piece(vertices, triangles)
    pieces = _cut_up(whole, most_pieces(limit)) if limit > 1 else [whole]
    groups = _joined([hull_vertices(piece.vertices) for piece in pieces], limit)
    return [joined_part([pieces[index] for index in group], center, size) for group in groups]


def most_pieces(parts: int) -> int:
    """How many pieces to cut a mesh into at most, before joining them into that many parts."""
    return 2 * parts + 4 if parts > 1 else 1


def whole_piece(vertices: Floats, triangles: Indices) -> tuple[Piece, Floats, float]:
    """The mesh as one piece about 1 across, and the centre and the size that take it back."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    center, size = (low + high) / 2, 2.0 ** np.ceil(np.log2((high - low).max() or 1))
    points, faces = welded((vertices - center) / size, triangles)
    return Piece(points, wound_outward(points, faces), np.arange(len(triangles)), np.empty((0, 4))), center, size


def joined_part(pieces: list[Piece], center: Floats, size: float) -> Part:
    """Those pieces as one part, in the mesh's space."""
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces)])
    sources = np.concatenate([piece.sources for piece in pieces])
    faces = np.concatenate([piece.triangles + start for piece, start in zip(pieces, starts, strict=False)])
    hull = np.concatenate([hull_vertices(piece.vertices) for piece in pieces])
    if len(pieces) > 1:
        hull = hull_vertices(hull)
    points = np.concatenate([piece.vertices for piece in pieces])
    is_surface = sources != INSIDE
    return Part(hull * size + center, points * size + center, faces[is_surface], sources[is_surface])


def _cut_up(whole: Piece, limit: int) -> list[Piece]:
    pieces, concavities = [whole], [concavity(whole)]
    while len(pieces) < limit:
        worst = ranked(-np.array([found.total for found in concavities]))[0]
        if concavities[worst].total <= _MIN_SAVING * sum(found.hull_volume for found in concavities):
            break
        cuts = candidate_cuts(concavities[worst])
        if not cuts:
            concavities[worst] = concavities[worst]._replace(total=0)
            continue
        halves = [with_inside(half, whole) for half in split(pieces[worst], cuts[0].plane)]
        pieces[worst : worst + 1], concavities[worst : worst + 1] = halves, map(concavity, halves)
    return pieces


class _Group(NamedTuple):
    members: list[int]
    points: Floats
    volume: float


def _joined(hulls: list[Floats], limit: int) -> list[list[int]]:
    """Which pieces make up each part."""
    groups = {index: _group([index], hull) for index, hull in enumerate(hulls)}
    queue: list[tuple[float, int, int]] = []
    priced: set[tuple[int, int]] = set()
    serial = count(len(groups))

    def enqueue_joins(key: int) -> None:
        for other in neighbours(key, {other: group.points for other, group in groups.items()}):
            if (pair := (min(key, other), max(key, other))) not in priced:
                priced.add(pair)
                joint = padded_volume(np.concatenate([groups[key].points, groups[other].points]))
                heapq.heappush(queue, (round(joint - groups[key].volume - groups[other].volume, 11), *pair))

    for key in groups:
        enqueue_joins(key)
    # Go all the way down to one, because a join that costs much may be paid back by the next.
    stages = [list(groups.values())]
    while len(groups) > 1:
        _, first, second = heapq.heappop(queue)
        if first not in groups or second not in groups:
            continue
        a, b = groups.pop(first), groups.pop(second)
        groups[key := next(serial)] = _group(a.members + b.members, hull_vertices(np.concatenate([a.points, b.points])))
        enqueue_joins(key)
        stages.append(list(groups.values()))
    best = min(
        stages[-limit:], key=lambda stage: sum(group.volume for group in stage) * (1 + _MIN_SAVING) ** len(stage)
    )
    return [best[index].members for index in ranked(-np.array([group.volume for group in best]))]


def _group(members: list[int], hull: Floats) -> _Group:
    points = subsample(hull, GROUP_POINTS)
    return _Group(members, points, padded_volume(points))


def neighbours(key: int, groups: dict[int, Floats]) -> list[int]:
    """The groups of points whose boxes come nearest to this one's. Pricing every pair would be quadratic in hulls."""
    others = [other for other in groups if other != key]
    if len(others) <= 2 * _NEIGHBOURS:
        return others
    low, high = groups[key].min(axis=0), groups[key].max(axis=0)
    lows = np.array([groups[other].min(axis=0) for other in others])
    highs = np.array([groups[other].max(axis=0) for other in others])
    distances = squares(np.maximum(0, np.maximum(lows - high, low - highs)))
    distances += 1e-3 * squares(lows + highs - low - high)  # of boxes that touch, those whose middles are nearest
    return [others[index] for index in ranked(distances)[:_NEIGHBOURS]]
