"""As few convex parts as will hold a mesh with no gap above a tolerance.

As in Wei and others, "Approximate convex decomposition for 3D meshes with collision-aware concavity and tree search"
(2022), pieces are cut until each is within the tolerance, and then joined for as long as they stay so. Samples of the
air that is too far from the mesh guide both steps, and any that measuring a gap turns up are added to them.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.cloud import principal_axes, widths_along
from assetproc.geometry.volumes.cuts import candidate_cuts, concavity, padded
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.geometry.volumes.pieces import INSIDE, Piece, split, subset, with_inside
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, hull_size, hull_vertices, subsample
from assetproc.geometry.volumes.rounding import ranked
from assetproc.geometry.volumes.topology import connected_triangles, welded, wound_outward
from assetproc.geometry.volumes.vectors import area_vectors, centroid, squares

# The `parts` volume's default tolerance, as a fraction of the mesh's second greatest width. For a wall that width is
# its height, so a doorway stays open however long the wall is.
_AUTO_TOLERANCE = 0.05
_NEIGHBOURS = 6
_GROUP_POINTS = 400  # of a hull's vertices, enough to judge a join by
_CUTS_WEIGHED = 6
_AS_LOOSE = 1.05  # gaps within this factor are as good as equal


class Part(NamedTuple):
    hull_vertices: Floats
    vertices: Floats
    triangles: Indices  # the mesh's triangles, or what the cuts left of them here
    sources: Indices  # which triangle of the mesh each of those is from


class _Group(NamedTuple):
    pieces: list[Piece]
    points: Floats  # enough of its hull's vertices to judge it by
    gap: float  # 0 if that is within the tolerance
    volume: float
    is_measured: bool = False  # or else the gap is that of the samples alone


def solid_parts(vertices: Floats, triangles: Indices, tolerance: float | None, limit: int) -> list[Part]:
    """Return `fewest_parts` of a mesh whose closed shells count as solid, whichever way they are wound."""
    whole, center, size = _whole_piece(vertices, triangles)
    if limit == 1 or matches_its_hull(whole.vertices, whole.triangles):
        return [_part([whole], center, size)]
    if tolerance is None:
        widths = (np.median(widths_along(axes, vertices)) for axes in (np.eye(3), principal_axes(vertices)))
        tolerance = _AUTO_TOLERANCE * float(min(widths))
    finder = GapFinder(whole.vertices * size + center, whole.triangles, tolerance)
    return fewest_parts(vertices, triangles, finder, tolerance, limit, strict=False)


def matches_its_hull(vertices: Floats, triangles: Indices) -> bool:
    """Return whether a mesh that faces outward has the volume and area of its hull: a quick test for convexity."""
    vectors = area_vectors(vertices[triangles])
    volume, area = (vectors * vertices[triangles[:, 0]]).sum() / 3, np.sqrt(squares(vectors)).sum()
    return np.allclose((volume, area), hull_size(vertices), rtol=1e-4, atol=0)


def fewest_parts(
    vertices: Floats, triangles: Indices, finder: GapFinder, tolerance: float, limit: int, *, strict: bool
) -> list[Part]:
    """At most `limit` parts, the largest first. If that is too few: none when `strict`, else those of least gap."""
    whole, center, size = _whole_piece(vertices, triangles)
    search = _Search(center, size, finder, tolerance)
    starts = [[whole]]
    # An artist often models each leg and plank by itself, and no plane may part those as well.
    if 1 < len(shells := connected_triangles(whole.triangles)) <= 2 * limit:
        starts.insert(0, [subset(whole, shell) for shell in shells])
    best: list[_Group] = []
    for pieces in starts:
        groups = search.cut(pieces, 2 * limit + 4 if limit > 1 else 1, strict=strict)
        if strict and _gap(groups):
            continue
        groups = search.shared_out(search.joined(groups, len(groups) if strict else limit))
        if len(groups) <= limit and (not best or _gap(groups) < _gap(best)):
            best = groups
            if not _gap(best):
                break
    best.sort(key=lambda group: -round(group.volume, 9))
    return [_part(group.pieces, center, size) for group in best]


def _whole_piece(vertices: Floats, triangles: Indices) -> tuple[Piece, Floats, float]:
    """The mesh as one piece about 1 across, and the centre and the size that take it back."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    center, size = (low + high) / 2, 2.0 ** np.ceil(np.log2((high - low).max() or 1))
    points, faces = welded((vertices - center) / size, triangles)
    return Piece(points, wound_outward(points, faces), np.arange(len(triangles)), np.empty((0, 4))), center, size


def _part(pieces: list[Piece], center: Floats, size: float) -> Part:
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


def _neighbours(key: int, groups: dict[int, _Group]) -> list[int]:
    """The groups of points whose boxes come nearest to this one's. Pricing every pair would be quadratic in hulls."""
    others = [other for other in groups if other != key]
    if len(others) <= 2 * _NEIGHBOURS:
        return others
    low, high = groups[key].points.min(axis=0), groups[key].points.max(axis=0)
    lows = np.array([groups[other].points.min(axis=0) for other in others])
    highs = np.array([groups[other].points.max(axis=0) for other in others])
    distances = squares(np.maximum(0, np.maximum(lows - high, low - highs)))
    distances += 1e-3 * squares(lows + highs - low - high)  # of boxes that touch, those whose middles are nearest
    return [others[index] for index in ranked(distances)[:_NEIGHBOURS]]


def _gap(groups: list[_Group]) -> float:
    return max(group.gap for group in groups)


def _halves(group: _Group) -> list[list[Piece]]:
    """Its pieces, cut across the middle of its length. Its hull goes with them, to keep what is inside them."""
    hull, axis = convex_hull(group.points), principal_axes(group.points)[2]
    filling = Piece(hull.vertices, hull.triangles, np.full(len(hull.triangles), INSIDE), np.empty((0, 4)))
    plane = np.append(axis, ((group.points @ axis).min() + (group.points @ axis).max()) / 2)
    sides = zip(*(split(piece, plane) for piece in (*group.pieces, filling)), strict=True)
    return [half for side in sides if (half := [piece for piece in side if len(piece.triangles)])]


class _Search:
    """Points and volumes are in the pieces' space, and gaps in the mesh's."""

    def __init__(self, center: Floats, size: float, finder: GapFinder, tolerance: float) -> None:
        self._center, self._size, self._finder, self._tolerance = center, size, finder, tolerance
        air = finder.samples_over_tolerance()
        self._air, self._distances = (air.points - center) / size, air.distances

    def cut(self, solids: list[Piece], limit: int, *, strict: bool) -> list[_Group]:
        """Cut the piece with the greatest gap, until none has one or there are `limit` of them.

        When `strict`, stop as soon as more pieces have a gap than there are cuts left to make.
        """
        todo = [(self._checked([solid], solid.vertices), solid) for solid in solids]
        done: list[_Group] = []
        while todo and (cuts_left := limit - len(todo) - len(done)) > 0:
            if strict and sum(group.gap > 0 for group, _ in todo) > cuts_left:
                break
            worst, solid = todo.pop(ranked(-np.array([group.gap for group, _ in todo]))[0])
            plane = self._best_cut(worst.pieces[0]) if worst.gap else None
            if plane is None:
                done.append(worst)
                continue
            halves = [with_inside(half, solid) for half in split(worst.pieces[0], plane)]
            todo += [(self._checked([half], half.vertices), solid) for half in halves]
        return done + [group for group, _ in todo]

    def joined(self, groups: list[_Group], limit: int) -> list[_Group]:
        """Join the pair of least gap, then of least added volume, while there are too many or it is no looser."""
        alive = dict(enumerate(groups))
        queue: list[tuple[float, float, int, int, int, _Group]] = []
        serial = count(len(groups))

        def enqueue(first: int, second: int, union: _Group) -> None:
            added = round(union.volume - alive[first].volume - alive[second].volume, 9)
            heapq.heappush(queue, (union.gap, added, next(serial), first, second, union))

        pairs = {(min(key, other), max(key, other)) for key in alive for other in _neighbours(key, alive)}
        for first, second in sorted(pairs):
            enqueue(first, second, self._union(alive[first], alive[second]))
        worst = _gap(groups)
        while queue:
            *_, first, second, union = heapq.heappop(queue)
            if first not in alive or second not in alive:
                continue
            if union.gap > _AS_LOOSE * worst and len(alive) <= limit:
                break
            if not union.is_measured:
                enqueue(first, second, self._measured(union))
                continue
            if len(alive) > limit:
                worst = max(worst, union.gap)
            del alive[first], alive[second]
            alive[key := next(serial)] = union
            for other in _neighbours(key, alive):
                enqueue(other, key, self._union(alive[other], union))
        return list(alive.values())

    def shared_out(self, groups: list[_Group]) -> list[_Group]:
        """Do without each part, such as the rung between two legs, whose halves its neighbours can take in."""
        alive = dict(enumerate(groups))
        for key in sorted(alive, key=lambda key: round(groups[key].volume, 9)):
            if len(alive) < 3:
                break
            grown: dict[int, _Group] = {}
            near = _neighbours(key, alive)
            for half in _halves(alive[key]):
                points = np.concatenate([piece.vertices for piece in half])
                for other in near:
                    taker = grown.get(other, alive[other])
                    if not (union := self._checked(taker.pieces + half, np.concatenate([taker.points, points]))).gap:
                        grown[other] = union
                        break
                else:
                    break
            else:
                del alive[key]
                alive |= grown
        return list(alive.values())

    def _group(self, pieces: list[Piece], points: Floats) -> _Group:
        hull = convex_hull(subsample(points, _GROUP_POINTS))
        gap = self._distances[self._air_in(hull)].max(initial=0)
        return _Group(pieces, hull.vertices, gap, padded(hull.volume, hull.areas.sum()))

    def _checked(self, pieces: list[Piece], points: Floats) -> _Group:
        """A group whose gap is 0 only if it truly is within the tolerance."""
        group = self._group(pieces, points)
        return group if group.gap else self._measured(group)

    def _union(self, first: _Group, second: _Group) -> _Group:
        return self._group(first.pieces + second.pieces, np.concatenate([first.points, second.points]))

    def _air_in(self, hull: Polytope) -> Indices:
        # The samples grow with the number of parts, and most are nowhere near any one hull.
        center = centroid(hull.vertices)
        near = np.flatnonzero(squares(self._air - center) <= 1.01 * squares(hull.vertices - center).max())
        heights = hull.normals @ self._air.take(near, axis=0).T - hull.offsets[:, None]
        inside: Indices = near[(heights <= 1e-6).all(axis=0)]
        return inside

    def _measured(self, group: _Group) -> _Group:
        air = self._finder.over_tolerance(group.points * self._size + self._center)
        self._air = np.concatenate([self._air, (air.points - self._center) / self._size])
        self._distances = np.concatenate([self._distances, air.distances])
        return group._replace(gap=max(group.gap, air.gap), is_measured=True)

    def _best_cut(self, piece: Piece) -> Floats | None:
        """The plane whose halves' hulls keep the least shares of the piece's volume and of its excess air."""

        def excess(hull: Polytope) -> float:
            return float((self._distances[self._air_in(hull)] - self._tolerance).sum())

        found = concavity(piece)
        if not (cuts := candidate_cuts(found)[:_CUTS_WEIGHED]):
            return None
        volumes = np.array([cut.cost for cut in cuts])
        left = np.array([sum(excess(convex_hull(half)) for half in cut.halves) for cut in cuts])
        plane: Floats = cuts[ranked(volumes / found.hull_volume + left / (excess(found.hull) or 1))[0]].plane
        return plane
