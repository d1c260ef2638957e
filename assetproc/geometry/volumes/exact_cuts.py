"""Cut a mesh that is built from a few convex solids, such as a staircase or a wall with a doorway, into those solids.

A face of a convex solid lies on the solid's hull. So a piece is cut along a face that lies inside its hull, until no
such face is left. There is no search, which makes it quick to give up on a mesh that is too detailed.
"""

from collections.abc import Callable

import numpy as np

from assetproc.geometry.arrays import Floats, Mask, argsort32
from assetproc.geometry.volumes.cloud import table_batches
from assetproc.geometry.volumes.cuts import plane_groups
from assetproc.geometry.volumes.pieces import ON_PLANE, Piece, split, subset, with_interior_edges
from assetproc.geometry.volumes.polytope import convex_hull, subsample
from assetproc.geometry.volumes.topology import connected_triangles
from assetproc.geometry.volumes.vectors import area_vectors, squared_norms, unit

_ON_HULL = 10 * ON_PLANE  # a face this close to the hull counts as lying on it
_HULL_POINTS = 1000
_LARGEST_FACES = 1000  # only this many of a piece's faces are tested against its hull
_LARGEST_WALLS = 100  # only this many of the faces inside the hull are tested for air in front of them
_WALLS_PER_PIECE = 6  # give up if a piece has more planes to cut along than this many for each piece allowed


def convex_pieces(whole: Piece, is_air: Callable[[Floats], Mask], limit: int) -> list[Piece]:
    """Cut a welded mesh into at most `limit` convex pieces. Return [] if it needs more."""
    shells = connected_triangles(whole.triangles)
    if len(shells) > limit:
        return []
    todo = [(solid, solid) for solid in (subset(whole, shell) for shell in shells)]
    done: list[Piece] = []
    while todo:
        piece, solid = todo.pop()
        walls = _inner_walls(piece, is_air)
        if not len(walls):
            done.append(piece)
            continue
        if len(done) + len(todo) + 2 > limit or len(walls) > _WALLS_PER_PIECE * limit:
            return []
        halves = split(piece, walls[0])
        if not all(len(half.triangles) for half in halves):
            return []
        todo += [(with_interior_edges(half, solid), solid) for half in halves]
    return done


def _inner_walls(piece: Piece, is_air: Callable[[Floats], Mask]) -> Floats:
    """Return the (k, 4) planes of the visible faces that lie inside the piece's hull, by decreasing area."""
    faces, hull = piece.vertices[piece.triangles], convex_hull(subsample(piece.vertices, _HULL_POINTS))
    areas = np.sqrt(squared_norms(area_vectors(faces)))
    chosen = argsort32(-areas)[:_LARGEST_FACES]
    middles = table_batches(faces[chosen].mean(axis=1), len(hull.normals))
    depths = -np.concatenate([hull.heights(batch).max(axis=1) for batch in middles])
    chosen = chosen[(depths > _ON_HULL) & (areas[chosen] > _ON_HULL**2)][:_LARGEST_WALLS]

    normals, centers = unit(area_vectors(faces[chosen])), faces[chosen].mean(axis=1)
    # Where solids overlap or touch, a face has no air in front of it, and needs no cut.
    is_visible = is_air(centers + _ON_HULL * normals)
    planes = np.column_stack([normals, (normals * centers).sum(axis=1)])[is_visible]
    groups = plane_groups(planes)
    largest = np.unique(groups, return_index=True)[1]
    walls: Floats = planes[largest[argsort32(-np.bincount(groups, areas[chosen][is_visible]).astype(float))]]
    return walls
