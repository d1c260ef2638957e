"""Builds levels for the 2D queries, and judges the answers with shapely."""

import numpy as np
import shapely
from msgspec.structs import replace

from assetproc.sidecar.base import Physics
from assetproc.sidecar.maps import Layer, Level
from assetproc.sidecar.sprites import Outline
from tests.runtime.samples import MAP, PLAIN_MAP_SHAPE, rectangle

TILE = 16
# A tile's corners, as fractions of its cell: a block, a slab, four ramps of 45 degrees, and the halves of a 2:1 ramp.
TILES = [
    *[rectangle(0, 0, 1, 1)] * 6,
    rectangle(0, 0.5, 1, 1),
    *(rectangle(0, 0, 1, 1)[:gap] + rectangle(0, 0, 1, 1)[gap + 1 :] for gap in range(4)),
    [(0, 1), (1, 0.5), (1, 1)],
    [(0, 0.5), (1, 0), (1, 1), (0, 1)],
]


def shape(name, *polygons, polyline=None, **physics):
    return replace(PLAIN_MAP_SHAPE, name=name, polygons=list(polygons), polyline=polyline, physics=Physics(**physics))


def level_of(*shapes):
    """Return a map with one level, which has each shape in a layer of its own."""
    return replace(MAP, levels=[Level("", (0, 0), (0, 0), [Layer("", [each]) for each in shapes])])


def area_of(*shapes):
    return shapely.union_all([shapely.Polygon(ring) for each in shapes for ring in each.polygons])


def outlined(merged):
    islands = shapely.get_parts(shapely.orient_polygons(area_of(merged).simplify(0)))
    rings = [[ring.coords[:-1] for ring in shapely.get_rings(island)] for island in islands]
    return replace(merged, outlines=[Outline(outer, holes) for outer, *holes in rings])


def random_ground(seed, offset=0, side=12):
    """Return two shapes of random tiles. One keeps a polygon for each tile, and the other is triangulated."""
    dice, tiles = np.random.default_rng(seed), [[], []]
    for x, y in np.argwhere(dice.random((side, side)) < 0.5).tolist():
        corners = TILES[dice.integers(len(TILES))]
        tiles[dice.integers(2)].append([(offset + (x + u) * TILE, offset + (y + v) * TILE) for u, v in corners])
    triangles = shapely.constrained_delaunay_triangles(area_of(shape("", *tiles[1])).simplify(0))
    rings = [triangle.exterior.coords[:-1] for triangle in shapely.orient_polygons(triangles).geoms]
    return shape("stone", *tiles[0]), shape("dirt", *rings)


def blocked_moves(parts, polygons):
    """Return the moves that leave a body of convex parts overlapping the polygons: their Minkowski difference."""
    differences = [np.array(ring)[:, None] - shapely.get_coordinates(part) for ring in polygons for part in parts]
    hulls = [shapely.multipoints(points.reshape(-1, 2)).convex_hull for points in differences]
    # Shrink each hull a little, so that a gap which the body fits exactly stays open.
    return shapely.union_all(shapely.buffer(hulls, -1e-5, join_style="mitre", mitre_limit=1000))
