"""Boxes, triangles and capsules on a coarse grid, as in a level, where faces share planes and edges are parallel.

Each answer is judged by the hull of the two shapes' differences, under quarter turns, mirrors and shears.
"""

from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from assetproc.sidecar.models import BoxCollider, MeshCollider
from tests.runtime.samples import colliding
from tests.runtime.worlds import turn, world

RADIUS = 0.75
LINEAR = [
    np.eye(3),
    turn("y", 90),
    turn("z", 45),
    turn("x", 90) @ np.diag([-1, 1, 1]),
    turn("y", 180) @ np.diag([1, 2, 1]),
    np.array([[1, 1, 0], [0, 1, 0], [0, 0, -2]]),
]


def placed_piece(random):
    """A model of one box or triangle, its matrix, and its corners in the world."""
    corners = random.integers(-2, 3, (3, 3))
    if random.random() < 0.5 and np.cross(*(corners[1:] - corners[0])).any():
        collider = MeshCollider(None, vertices=list(map(tuple, corners.tolist())), triangles=[(0, 1, 2)])
    else:
        half = random.integers(1, 4, 3) / 2
        collider = BoxCollider(None, center=(0, 0, 0), half_extents=tuple(half.tolist()), rotation=(0, 0, 0, 1))
        corners = np.array(list(product((-1, 1), repeat=3))) * half
    matrix = np.float32(world(*random.integers(-2, 3, 3) / 2, random.choice(LINEAR))).reshape(4, 4).astype(float)
    return colliding(collider), matrix.ravel().tolist(), corners @ matrix[:3, :3] + matrix[3, :3]


def distance(one, other):
    """Between the hulls of two sets of points. Less than 0 is how deep they overlap."""
    points, heavy = (one[:, None] - other).reshape(-1, 3), 1e5  # the last equation makes the weights sum to 1
    weights, _ = nnls(np.vstack([points.T, np.full(len(points), heavy)]), [0, 0, 0, heavy])
    if (apart := np.linalg.norm(weights @ points)) > 1e-6 or len(points) < 4:
        return apart
    return ConvexHull(points, qhull_options="QJ").equations[:, 3].max()


@cache
def pieces():
    random = np.random.default_rng(1)
    return [placed_piece(random) for _ in range(150)]


def test_two_pieces_meet_when_their_hulls_do(runtime):
    for (*first, ours), (*second, theirs) in zip(pieces(), pieces()[1:], strict=False):
        if abs(apart := distance(ours, theirs)) > 1e-5:
            assert runtime.collide_colliders(*first, *second) == (apart < 0)


def test_a_push_is_the_shortest_that_leaves_the_capsule_clear(runtime):
    random = np.random.default_rng(2)
    for model, matrix, corners in pieces():
        ends = (random.integers(-3, 4, (2, 3)) / 2)[[0, random.choice([0, 1, 1])]]
        push = runtime.collide_capsule(model, matrix, *ends.tolist(), RADIUS) or (0, 0, 0)
        assert distance(ends + push, corners) > RADIUS - 1e-4
        if (apart := distance(ends, corners)) > 1e-5 or len(corners) == 8:  # a pierced triangle is left by a face
            assert np.linalg.norm(push) == pytest.approx(max(0, RADIUS - apart), abs=1e-4)
