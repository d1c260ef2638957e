"""The 2D queries on random levels and frames, judged by shapely."""

import math
import tracemalloc
from functools import cache

import numpy as np
import pytest
import shapely

import assetproc
from assetproc import Circle
from tests.runtime.levels import TILE, area_of, blocked_moves, level_of, random_ground, shape
from tests.runtime.runtimes import At, Placed
from tests.runtime.samples import rectangle, round_shape
from tests.runtime.test_frames import cases, moved_by_shapely

ORIGIN = shapely.Point(0, 0)
# The second level lies where a 32-bit float only holds 256ths of a pixel.
LEVELS = pytest.mark.parametrize(("seed", "offset", "error"), [(1, 0, 2e-3), (2, 40_000, 0.02)], ids=["near", "far"])


def positions(dice, offset, count):
    """Half of the positions lie on the tiles' grid or half-way between, where ties and exact touches are common."""
    points = dice.integers(-8 * 64, 200 * 64, (count, 2)) / 64
    points[::2] = np.round(points[::2] / 8) * 8
    return (points + offset).tolist()


def rings_of(ground):
    return [ring for each in ground for ring in each.polygons]


def disc(center, radius):
    return shapely.Point(center).buffer(radius, quad_segs=32)


@cache
def boxes_and_blocked_moves(seed, offset):
    dice, rings = np.random.default_rng(seed), rings_of(random_ground(seed, offset))
    found = []
    for width, height in (3, 5), (16, 16), (11, 27):
        blocked = blocked_moves([shapely.box(0, 0, width, height)], rings)
        found += [((x, y, width, height), blocked) for x, y in positions(dice, offset, 100)]
    return found


@LEVELS
def test_a_boxs_push_is_the_shortest_that_clears_the_level(runtime, seed, offset, error):
    runtime.index(level_of(*random_ground(seed, offset)))
    pushed = 0
    for box, blocked in boxes_and_blocked_moves(seed, offset):
        corner, push = shapely.Point(box[:2]), runtime.collide_level(box)
        assert (push is not None) == blocked.contains(corner), box
        if push:
            pushed += 1
            assert blocked.boundary.distance(shapely.Point(np.add(box[:2], push))) < error, box
            # A box that is buried deeper than this may be pushed along an axis instead.
            if (shortest := blocked.boundary.distance(corner)) < TILE or all(push):
                assert math.hypot(*push) == pytest.approx(shortest, abs=error), box
    assert 150 < pushed < 280


@LEVELS
def test_a_push_in_a_direction_stops_at_the_first_clear_place(runtime, seed, offset, error):
    runtime.index(level_of(*random_ground(seed, offset)))
    dice = np.random.default_rng(seed)
    for box, blocked in boxes_and_blocked_moves(seed, offset)[1::2]:
        direction = [(0, -1), (1, 0), tuple(dice.normal(size=2).astype("f4").tolist())][dice.integers(3)]
        step = np.divide(direction, math.hypot(*direction))
        clear = shapely.LineString([box[:2], box[:2] + 1000 * step]).difference(blocked)
        push = runtime.collide_level(box, direction=direction) or [0, 0]
        assert push == pytest.approx(step * clear.distance(shapely.Point(box[:2])), abs=error), (box, direction)


@LEVELS
def test_a_round_or_concave_body_ends_clear_after_a_push_that_is_hardly_too_long(runtime, seed, offset, error):
    ground, dice = random_ground(seed, offset), np.random.default_rng(seed)
    runtime.index(level_of(*ground))
    ell = [rectangle(0, 0, 3, 12), rectangle(3, 9, 10, 12)]
    bodies = {
        "circle": (lambda x, y: Circle((x, y), 5), [disc((0, 0), 5)]),
        "capsule": (
            lambda x, y: Placed(round_shape((0, -4), (0, 4), 4), At(x, y)),
            [shapely.LineString([(0, -4), (0, 4)]).buffer(4, quad_segs=32)],
        ),
        "concave": (lambda x, y: Placed(ell, At(x, y)), list(map(shapely.Polygon, ell))),
    }
    for name, (body_at, parts) in bodies.items():
        blocked, shallow = blocked_moves(parts, rings_of(ground)), 0
        for x, y in positions(dice, offset, 200):
            push = runtime.collide_level(body_at(x, y)) or [0, 0]
            end = shapely.Point(x + push[0], y + push[1])
            assert not blocked.contains(end) or blocked.boundary.distance(end) < error, (name, x, y)
            shortest = blocked.boundary.distance(shapely.Point(x, y)) * blocked.contains(shapely.Point(x, y))
            if shortest < 3:
                shallow += shortest > 0
                assert math.hypot(*push) <= 1.1 * shortest + 0.02, (name, x, y)
        assert shallow > 10


@LEVELS
def test_overlaps_agree_with_shapely(runtime, seed, offset, error):
    ground = random_ground(seed, offset)
    runtime.index(level_of(*ground))
    areas = {each.name: area_of(each) for each in sorted(ground, key=lambda each: each.name)}
    for x, y in positions(np.random.default_rng(seed), offset, 200):
        point, box = shapely.Point(x, y), shapely.box(x, y, x + 8, y + 11)
        assert runtime.overlap_level((x, y)) == [name for name, area in areas.items() if area.intersects(point)]
        assert runtime.overlap_level((x, y, 8, 11)) == [name for name, area in areas.items() if (area & box).area]
        assert runtime.overlap_level(Circle((x, y), 8)) == [
            name for name, area in areas.items() if area.distance(point) < 8
        ]


def check_hit(area, origin, direction, distance, point, normal, error):
    """Check a hit, or a miss if the distance is None. Return whether the ray hit a surface from outside."""
    step = np.divide(direction, math.hypot(*direction))
    inside = shapely.LineString([origin, origin + 1e5 * step]) & area
    assert (distance is None) == inside.is_empty
    if distance is None:
        return False
    assert distance == pytest.approx(inside.distance(shapely.Point(origin)), abs=error)
    assert point == pytest.approx(origin + distance * step, abs=error)
    if distance:
        # The normal must belong to an edge of the whole area, and not to a seam.
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
        edges = np.concatenate([np.stack([ring.coords[:-1], ring.coords[1:]], axis=1) for ring in rings])
        along = np.diff(edges[shapely.dwithin(shapely.linestrings(edges), shapely.Point(point), error)], axis=1)[:, 0]
        normals = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
        assert np.abs(normals - normal).max(axis=1).min() < 1e-3 and np.dot(normal, step) < 0
    return distance > 0


@LEVELS
def test_rays_agree_with_shapely(runtime, seed, offset, error):
    ground, dice = random_ground(seed, offset), np.random.default_rng(seed)
    runtime.index(level_of(*ground))
    area, corners, hits = area_of(*ground), np.concatenate(rings_of(ground)), 0
    for origin in positions(dice, offset, 600)[1::2]:
        direction = dice.normal(size=2).astype("f4").tolist()
        corner = corners[np.argsort(np.linalg.norm(corners - origin, axis=1))[dice.integers(8)]]
        if area.contains(shapely.Point(corner + (corner - origin) / 1000)):
            direction = (corner - origin).tolist()  # Aim exactly at a corner of a polygon, which is often on a seam.
        if area.boundary.distance(shapely.Point(origin)) > 2 * error:
            *hit, _ = runtime.raycast_level(origin, direction) or [None] * 4
            hits += check_hit(area, origin, direction, *hit, error)
    assert hits > 100


def test_queries_on_a_placed_frame_agree_with_shapely(runtime):
    dice, inside, pushed, hits = np.random.default_rng(3), 0, 0, 0
    for polygons, at, *_ in cases()[:150]:
        placed = list(moved_by_shapely(polygons, at))
        area, rings = shapely.union_all(placed), [polygon.exterior.coords for polygon in placed]
        x, y = (np.round(dice.normal(area.centroid.coords[0], 7) * 64) / 64).tolist()
        inside += area.contains(shapely.Point(x, y))
        assert runtime.collide_point(polygons, at, (x, y)) == area.contains(shapely.Point(x, y))

        for push, body, slack in [
            (runtime.collide_rect(polygons, at, (x, y, 4, 6)), shapely.box(x, y, x + 4, y + 6), 1),
            (runtime.collide_circle(polygons, at, (x, y), 3), disc((x, y), 3), 1.1),
        ]:
            assert (push is not None) == area.intersects(body)
            if push:
                pushed += 1
                blocked, end = blocked_moves([body], rings), shapely.Point(push)
                assert not blocked.contains(end) or blocked.boundary.distance(end) < 2e-3
                assert math.hypot(*push) <= slack * blocked.boundary.distance(ORIGIN) + 2e-3

        direction = dice.normal(size=2).astype("f4").tolist()
        hit = runtime.raycast_frame(polygons, at, (x, y), direction) or {}
        hits += check_hit(area, (x, y), direction, *map(hit.get, ["distance", "point", "normal"]), 1e-3)
    assert inside > 20 and pushed > 100 and hits > 20


LONG_POLYGONS = {
    "stripes": [rectangle(0, y, 16_000, y + 16) for y in range(0, 16_000, 32)],
    "diagonals": [[(x, 0), (x + 16, 0), (x + 16_016, 8000), (x + 16_000, 8000)] for x in range(0, 16_000, 32)],
    "a pile": [rectangle(inset, inset, 16_000, 16_000) for inset in range(100)],
    "one far away": [rectangle(x, 0, x + 16, 16) for x in [*range(0, 1600, 32), 8_000_000]],
}


@pytest.mark.parametrize("name", LONG_POLYGONS)
def test_long_polygons_are_found_from_everywhere(runtime, name):
    ground = shape("ground", *LONG_POLYGONS[name])
    runtime.index(level_of(ground))
    area, dice = area_of(ground), np.random.default_rng(4)
    shapely.prepare(area)
    for ring in dice.choice(LONG_POLYGONS[name], 100):
        x, y = np.round(dice.dirichlet([1] * 4) @ ring + dice.normal(0, 8, 2)).tolist()
        assert bool(runtime.overlap_level((x, y))) == area.intersects(shapely.Point(x, y))


@pytest.mark.parametrize("name", LONG_POLYGONS)
def test_long_polygons_leave_the_index_small(name):
    [level] = level_of(shape("ground", *LONG_POLYGONS[name])).levels
    index_class = assetproc.LevelIndex
    tracemalloc.start()
    index_class(level.layers)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3_000_000
