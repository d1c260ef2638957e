"""Split a mesh into the fewest convex parts whose gaps are within a tolerance. `gaps.py` defines "gap".

There are three steps. First, the piece with the greatest gap is cut in two, until every piece is within the tolerance.
Second, neighbouring pieces are merged for as long as the gap does not grow. Third, any part that its neighbours can
absorb is removed. The first two follow Wei and others, "Approximate convex decomposition for 3D meshes with
collision-aware concavity and tree search" (2022). If `exact_cuts.py` needs no more parts, its parts are used instead.

Measuring a gap is slow. So the search keeps sample points of air that are too far from the mesh, and estimates a hull's
gap from the samples inside it. Each real measurement adds the points that it finds to the samples.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, argsort32
from assetproc.geometry.volumes.cloud import principal_axes, widths_along
from assetproc.geometry.volumes.cuts import candidate_cuts, concavity, padded
from assetproc.geometry.volumes.exact_cuts import convex_pieces
from assetproc.geometry.volumes.gaps import Gap, GapFinder
from assetproc.geometry.volumes.pieces import INSIDE, Piece, split, subset, with_interior_edges
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, hull_size, hull_vertices, subsample
from assetproc.geometry.volumes.topology import connected_triangles, welded, wound_outward
from assetproc.geometry.volumes.vectors import area_vectors, centroid, squared_norms

# The `parts` volume's default tolerance, as a fraction of the mesh's second greatest width. For a wall that width is
# its height, so a doorway stays open however long the wall is.
_AUTO_TOLERANCE = 0.05
_NEIGHBOURS = 6  # how many nearby groups each group tries to merge with
_GROUP_POINTS = 400  # the most hull vertices that are kept for a group
_CUTS_COMPARED = 6
_GAP_SLACK = 1.05  # gaps within this factor of each other count as equal


class Part(NamedTuple):
    hull_vertices: Floats  # (k, 3)
    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3): the mesh's triangles, clipped to this part
    sources: Indices  # (m,): the index of the mesh triangle that each was cut from


class _Group(NamedTuple):
    """Pieces that will share one hull."""

    pieces: list[Piece]
    points: Floats  # (n, 3): the hull's vertices, or a sample of them
    gap: float  # 0 if the gap is within the tolerance
    volume: float
    is_measured: bool = False  # False while the gap is only estimated from the samples


def solid_parts(vertices: Floats, triangles: Indices, tolerance: float, limit: int) -> tuple[list[Part], Gap]:
    """Split a mesh for the `parts` volume, and return the parts and their gap.

    Closed shells count as solid, whichever way their triangles face.
    """
    whole, center, size = _whole_piece(vertices, triangles)
    if matches_its_hull(whole.vertices, whole.triangles):
        return [_part([whole], center, size)], Gap()
    finder = GapFinder(whole.vertices * size + center, whole.triangles, tolerance)
    # A second search doubles the time and seldom does better, so it is made only if the first misses by far.
    groups = _fewest_groups(whole, _Search(center, size, finder, tolerance), limit, 2 * tolerance)
    gap = max(finder.gap(group.points * size + center) for group in groups)
    return [_part(group.pieces, center, size) for group in groups], gap


def auto_tolerance(vertices: Floats) -> float:
    widths = (np.median(widths_along(axes, vertices)) for axes in (np.eye(3), principal_axes(vertices)))
    return _AUTO_TOLERANCE * float(min(widths))


def matches_its_hull(vertices: Floats, triangles: Indices) -> bool:
    """Return whether a mesh that faces outward has the volume and area of its hull: a quick test for convexity."""
    vectors = area_vectors(vertices[triangles])
    volume, area = (vectors * vertices[triangles[:, 0]]).sum() / 3, np.sqrt(squared_norms(vectors)).sum()
    return np.allclose((volume, area), hull_size(vertices), rtol=1e-4, atol=0)


def fewest_parts(vertices: Floats, triangles: Indices, finder: GapFinder, tolerance: float, limit: int) -> list[Part]:
    """Split a mesh of (n, 3) vertices and (m, 3) triangles into at most `limit` parts, largest first.

    If `limit` parts cannot meet the tolerance, return the parts with the smallest gap.
    """
    whole, center, size = _whole_piece(vertices, triangles)
    groups = _fewest_groups(whole, _Search(center, size, finder, tolerance), limit)
    return [_part(group.pieces, center, size) for group in groups]


def shell_parts(vertices: Floats, triangles: Indices, limit: int) -> list[Part]:
    """Return a part for each of a mesh's separate shells, or [] if there is only one or more than `limit`."""
    whole, center, size = _whole_piece(vertices, triangles, keeps_winding=True)
    shells = connected_triangles(whole.triangles)
    return _largest_first([subset(whole, shell) for shell in shells] if 1 < len(shells) <= limit else [], center, size)


def exact_parts(vertices: Floats, triangles: Indices, finder: GapFinder, limit: int) -> list[Part]:
    """Split a mesh that is made of 2 to `limit` convex solids, largest first. Return [] for any other mesh.

    This is many times quicker than `fewest_parts`. A part of an open mesh may span a hole, so measure its gap.
    """
    whole, center, size = _whole_piece(vertices, triangles, keeps_winding=True)
    pieces = convex_pieces(whole, lambda points: finder.is_air(points * size + center), limit)
    return _largest_first(pieces if len(pieces) > 1 else [], center, size)


def _largest_first(pieces: list[Piece], center: Floats, size: float) -> list[Part]:
    pieces = sorted(pieces, key=lambda piece: -round(padded(*hull_size(subsample(piece.vertices, _GROUP_POINTS))), 9))
    return [_part([piece], center, size) for piece in pieces]


def _fewest_groups(whole: Piece, search: "_Search", limit: int, good_enough: float = 0) -> list[_Group]:
    """Search from each starting point in turn, until the gap is within the tolerance or within `good_enough`."""
    starts = [[whole]]
    # Artists often model each leg or plank as a separate shell, so first try starting from the shells.
    if 1 < len(shells := connected_triangles(whole.triangles)) <= 2 * limit:
        starts.insert(0, [subset(whole, shell) for shell in shells])
    best: list[_Group] = []
    for pieces in starts:
        groups = search.absorb_small(search.merge(search.cut(pieces, 2 * limit + 4 if limit > 1 else 1), limit))
        if len(groups) <= limit and (not best or _max_gap(groups) < _max_gap(best)):
            best = groups
            if _max_gap(best) <= good_enough:
                break
    return sorted(search.exact(whole, len(best)) or best, key=lambda group: -round(group.volume, 9))


def _whole_piece(vertices: Floats, triangles: Indices, *, keeps_winding: bool = False) -> tuple[Piece, Floats, float]:
    """Return the mesh as one piece about 1 unit across, and the centre and scale that map it back."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    center, size = (low + high) / 2, 2.0 ** np.ceil(np.log2((high - low).max() or 1))
    points, faces = welded((vertices - center) / size, triangles)
    faces = faces if keeps_winding else wound_outward(points, faces)
    return Piece(points, faces, np.arange(len(triangles)), np.empty((0, 4))), center, size


def _part(pieces: list[Piece], center: Floats, size: float) -> Part:
    """Join pieces into one part, in the mesh's own space."""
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
    """Return the keys of the groups whose boxes are nearest to group `key`, since trying every pair is too slow."""
    others = [other for other in groups if other != key]
    if len(others) <= 2 * _NEIGHBOURS:
        return others
    low, high = groups[key].points.min(axis=0), groups[key].points.max(axis=0)
    lows = np.array([groups[other].points.min(axis=0) for other in others])
    highs = np.array([groups[other].points.max(axis=0) for other in others])
    distances = squared_norms(np.maximum(0, np.maximum(lows - high, low - highs)))
    distances += 1e-3 * squared_norms(lows + highs - low - high)  # rank touching boxes by their centres
    return [others[index] for index in argsort32(distances)[:_NEIGHBOURS]]


def _max_gap(groups: list[_Group]) -> float:
    return max(group.gap for group in groups)


def _halves(group: _Group) -> list[list[Piece]]:
    """Cut a group in two across its longest axis. Its hull is cut too, so that the halves cover its interior."""
    hull, axis = convex_hull(group.points), principal_axes(group.points)[2]
    filling = Piece(hull.vertices, hull.triangles, np.full(len(hull.triangles), INSIDE), np.empty((0, 4)))
    plane = np.append(axis, ((group.points @ axis).min() + (group.points @ axis).max()) / 2)
    sides = zip(*(split(piece, plane) for piece in (*group.pieces, filling)), strict=True)
    return [half for side in sides if (half := [piece for piece in side if len(piece.triangles)])]


class _Search:
    """Runs the three steps. Points and volumes are in the pieces' scaled space, and gaps are in the mesh's units."""

    def __init__(self, center: Floats, size: float, finder: GapFinder, tolerance: float) -> None:
        self._center, self._size, self._finder, self._tolerance = center, size, finder, tolerance
        air = finder.samples_over_tolerance()
        self._air, self._distances = (air.points - center) / size, air.distances

    def cut(self, solids: list[Piece], limit: int) -> list[_Group]:
        """Keep cutting the piece with the greatest gap, until all meet the tolerance or there are `limit` pieces."""
        todo = [(self._verified_group([solid], solid.vertices), solid) for solid in solids]
        done: list[_Group] = []
        while todo and len(todo) + len(done) < limit:
            worst, solid = todo.pop(argsort32(-np.array([group.gap for group, _ in todo]))[0])
            plane = self._best_cut(worst.pieces[0]) if worst.gap else None
            if plane is None:
                done.append(worst)
                continue
            halves = [with_interior_edges(half, solid) for half in split(worst.pieces[0], plane)]
            todo += [(self._verified_group([half], half.vertices), solid) for half in halves]
        return done + [group for group, _ in todo]

    def merge(self, groups: list[_Group], limit: int) -> list[_Group]:
        """Merge pairs of groups until at most `limit` remain and any further merge would widen the greatest gap.

        The pair with the smallest gap goes first, and ties go to the pair that adds the least volume.
        """
        alive = dict(enumerate(groups))
        queue: list[tuple[float, float, int, int, int, _Group]] = []
        serial = count(len(groups))

        def enqueue(first: int, second: int, union: _Group) -> None:
            added = round(union.volume - alive[first].volume - alive[second].volume, 9)
            heapq.heappush(queue, (union.gap, added, next(serial), first, second, union))

        pairs = {(min(key, other), max(key, other)) for key in alive for other in _neighbours(key, alive)}
        for first, second in sorted(pairs):
            enqueue(first, second, self._union(alive[first], alive[second]))
        worst = _max_gap(groups)
        while queue:
            *_, first, second, union = heapq.heappop(queue)
            if first not in alive or second not in alive:
                continue
            if union.gap > _GAP_SLACK * worst and len(alive) <= limit:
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

    def absorb_small(self, groups: list[_Group]) -> list[_Group]:
        """Remove each group that can be halved and shared among its neighbours, such as a rung between two legs."""
        alive = dict(enumerate(groups))
        for key in sorted(alive, key=lambda key: round(groups[key].volume, 9)):
            if len(alive) < 3:
                break
            grown: dict[int, _Group] = {}
            near = _neighbours(key, alive)
            for half in _halves(alive[key]):
                points = np.concatenate([piece.vertices for piece in half])
                for other in near:
                    neighbour = grown.get(other, alive[other])
                    union = self._verified_group(neighbour.pieces + half, np.concatenate([neighbour.points, points]))
                    if not union.gap:
                        grown[other] = union
                        break
                else:  # no neighbour can absorb this half
                    break
            else:  # both halves were absorbed
                del alive[key]
                alive |= grown
        return list(alive.values())

    def exact(self, whole: Piece, limit: int) -> list[_Group]:
        """Return at most `limit` groups that fit the mesh exactly, or [] if there are none."""
        pieces = convex_pieces(whole, lambda points: self._finder.is_air(points * self._size + self._center), limit)
        groups = [self._group([piece], piece.vertices) for piece in pieces]
        gaps = (self._finder.gap(group.points * self._size + self._center, 0) for group in groups)
        return [] if any(gap.distance for gap in gaps) else groups

    def _group(self, pieces: list[Piece], points: Floats) -> _Group:
        hull = convex_hull(subsample(points, _GROUP_POINTS))
        gap = self._distances[self._air_in(hull)].max(initial=0)
        return _Group(pieces, hull.vertices, gap, padded(hull.volume, hull.areas.sum()))

    def _verified_group(self, pieces: list[Piece], points: Floats) -> _Group:
        """Make a group, and measure its gap properly if the samples show none."""
        group = self._group(pieces, points)
        return group if group.gap else self._measured(group)

    def _union(self, first: _Group, second: _Group) -> _Group:
        return self._group(first.pieces + second.pieces, np.concatenate([first.points, second.points]))

    def _air_in(self, hull: Polytope) -> Indices:
        """Return the indices of the air samples that are inside the hull."""
        # Most samples are far from any one hull, so rule those out first with a bounding sphere.
        center = centroid(hull.vertices)
        near = np.flatnonzero(squared_norms(self._air - center) <= 1.01 * squared_norms(hull.vertices - center).max())
        heights = hull.normals @ self._air.take(near, axis=0).T - hull.offsets[:, None]
        inside: Indices = near[(heights <= 1e-6).all(axis=0)]
        return inside

    def _measured(self, group: _Group) -> _Group:
        """Measure the group's gap, and add the air that was found to the samples."""
        air = self._finder.over_tolerance(group.points * self._size + self._center)
        self._air = np.concatenate([self._air, (air.points - self._center) / self._size])
        self._distances = np.concatenate([self._distances, air.distances])
        return group._replace(gap=max(group.gap, air.gap), is_measured=True)

    def _best_cut(self, piece: Piece) -> Floats | None:
        """Return the (4,) plane that best reduces the hull volume and the air enclosed, or None if none is found."""

        def excess(hull: Polytope) -> float:
            return float((self._distances[self._air_in(hull)] - self._tolerance).sum())

        found = concavity(piece)
        if not (cuts := candidate_cuts(found)[:_CUTS_COMPARED]):
            return None
        volumes = np.array([cut.cost for cut in cuts])
        left = np.array([sum(excess(convex_hull(half)) for half in cut.halves) for cut in cuts])
        plane: Floats = cuts[argsort32(volumes / found.hull_volume + left / (excess(found.hull) or 1))[0]].plane
        return plane
