"""The queries on colliders, with exact numbers. test_colliders_judged.py has the random cases."""

import copy
import math
import pickle

import numpy as np
import pytest
from msgspec.structs import replace

import assetproc
from assetproc.sidecar.base import Physics
from assetproc.sidecar.models import BoxCollider, CapsuleCollider, HullCollider, MeshCollider, SphereCollider
from tests.runtime.samples import EMPTY_MODEL, colliding
from tests.runtime.worlds import turn, world


def box(center, half_extents, rotation=(0, 0, 0, 1)):
    return BoxCollider(None, center=center, half_extents=half_extents, rotation=rotation)


def floor(side):
    """Two triangles to each unit square, from the origin, facing up."""
    vertices = [(x, 0, z) for x in range(side + 1) for z in range(side + 1)]
    corners = [x * (side + 1) + z for x in range(side) for z in range(side)]
    triangles = [t for i in corners for t in [(i, i + 1, i + side + 2), (i, i + side + 2, i + side + 1)]]
    return MeshCollider("Floor", vertices=vertices, triangles=triangles)


HERE, DOWN = world(), (0, -1, 0)
CUBE = colliding(box((0, 0, 0), (1, 1, 1)))
BALL = colliding(SphereCollider(None, center=(0, 0, 0), radius=5))
PILL = colliding(CapsuleCollider(None, a=(0, -2, 0), b=(0, 2, 0), radius=1))
_CORNERS, _FACES = [(0, 0, 0), (3, 0, 0), (0, 3, 0), (0, 0, 3)], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
WEDGE = colliding(HullCollider(None, vertices=_CORNERS, triangles=_FACES))
SHELL = colliding(MeshCollider(None, vertices=_CORNERS, triangles=_FACES))
FLOOR = colliding(floor(8))
TILE = colliding(box((0, 0, 0), (1, 0, 1)))
TABLE = colliding(box((0, 4, 0), (4, 0.25, 4)), *(box((x, 2, z), (0.25, 2, 0.25)) for x in (-3, 3) for z in (-3, 3)))


def scaled(*factors):
    return world(linear=np.diag(factors))


RAYS = {
    "a box's top": (CUBE, HERE, (0.5, 4, 0), DOWN, (3, (0, 1, 0), 0)),
    "a direction of any length": (CUBE, HERE, (0.5, 4, 0), (0, -50, 0), (3, (0, 1, 0), 0)),
    "along a box's face": (CUBE, HERE, (1, 4, 0), DOWN, (3, (0, 1, 0), 0)),
    "past a box": (CUBE, HERE, (1.001, 4, 0), DOWN, None),
    "away from a box": (CUBE, HERE, (0, -4, 0), DOWN, None),
    "inside a box": (CUBE, HERE, (0.5, 0, 0), DOWN, (0, (0, 1, 0), 0)),
    "a flat box": (TILE, HERE, (0, -2, 0), (0, 1, 0), (2, (0, -1, 0), 0)),
    "a sphere": (BALL, HERE, (3, 10, 0), DOWN, (6, (0.6, 0.8, 0), 0)),
    "a sphere from far away": (BALL, HERE, (3, 2**20, 0), DOWN, (2**20 - 4, (0.6, 0.8, 0), 0)),
    "inside a sphere": (BALL, HERE, (3, -3, 0), DOWN, (0, (0, 1, 0), 0)),
    "away from a sphere, within its box": (BALL, HERE, (4, -4, 0), DOWN, None),
    "a capsule's side": (PILL, HERE, (5, 1, 0), (-1, 0, 0), (4, (1, 0, 0), 0)),
    "a capsule's end, down its axis": (PILL, HERE, (0, 5, 0), DOWN, (2, (0, 1, 0), 0)),
    "a hull's slope": (WEDGE, HERE, (1, 5, 1), DOWN, (4, [3**-0.5] * 3, 0)),
    "inside a hull": (WEDGE, HERE, (0.5, 0.5, 0.5), DOWN, (0, (0, 1, 0), 0)),
    "inside a mesh": (SHELL, HERE, (0.5, 0.5, 0.5), DOWN, (0.5, (0, 1, 0), 0)),
    "a floor's underside": (FLOOR, HERE, (2, -3, 2), (0, 1, 0), (3, (0, -1, 0), 0)),
    "level with a floor": (FLOOR, HERE, (-1, 0, 2.5), (1, 0, 0), None),
    "the nearest of several": (TABLE, HERE, (9, 1, 3), (-1, 0, 0), (5.75, (1, 0, 0), 4)),
    "inside two": (TABLE, HERE, (3, 3.875, 3), DOWN, (0, (0, 1, 0), 0)),
    "in the world's units": (CUBE, world(0, 1, 0, np.diag([1, 3, 1])), (0, 10, 0), DOWN, (6, (0, 1, 0), 0)),
    "a stretched sphere": (BALL, scaled(4, 1, 1), (16, 10, 0), DOWN, (7, np.array([1, 3, 0]) / 10**0.5, 0)),
    "a mirrored hull": (WEDGE, scaled(-1, 1, 1), (-1, 5, 1), DOWN, (4, np.array([-1, 1, 1]) / 3**0.5, 0)),
    "a flattened sphere": (BALL, scaled(1, 0, 1), (3, 10, 0), DOWN, (10, (0, 1, 0), 0)),
    "past a flattened sphere": (BALL, scaled(1, 0, 1), (4, 10, 4), DOWN, None),
    "scaled to nothing": (CUBE, scaled(0, 0, 0), (0, 4, 0), DOWN, None),
    "a model that draws nothing": (colliding(), HERE, (0, 4, 0), DOWN, None),
}


@pytest.mark.parametrize("name", RAYS)
def test_a_ray_finds_the_nearest_surface(runtime, name):
    *ray, expected = RAYS[name]
    if expected:
        (distance, normal, collider), (origin, direction) = expected, np.array(ray[2:], float)
        point = origin + distance * direction / np.linalg.norm(direction)
        expected = {"distance": distance, "point": point, "normal": normal, "collider": collider}
        expected = {key: pytest.approx(value, abs=5e-6) for key, value in expected.items()}
    assert runtime.raycast(*ray) == expected


def test_a_ray_ends_at_its_greatest_distance(runtime):
    assert runtime.raycast(CUBE, HERE, (0, 4, 0), DOWN, 3)["distance"] == 3
    assert runtime.raycast(CUBE, HERE, (0, 4, 0), DOWN, 2.99) is None
    assert runtime.raycast(CUBE, HERE, (0, 0, 0), DOWN, 0)["distance"] == 0


def test_no_ray_slips_between_triangles(runtime):
    placed = world(0.1, 0.2, 0.3, turn("y", 33) @ turn("x", 21) * 0.7)
    matrix, eye = np.reshape(placed, (4, 4)), np.array([1, 9, 2])
    for x, z in np.ndindex(7, 7):
        towards = (np.array([1 + x / 2, 0, 1 + z / 2, 1]) @ matrix)[:3] - eye
        assert runtime.raycast(FLOOR, placed, eye.tolist(), towards.tolist())


def test_colliders_on_one_spot_or_at_every_magnitude_make_a_tree(runtime):
    spots = [(0, 0, 0)] * 40 + [tuple(axis * 2.0**power) for axis in np.eye(3) for power in range(-120, 120)]
    model = colliding(*(SphereCollider(None, center=tuple(map(float, spot)), radius=0) for spot in spots))
    assert runtime.collide_capsule(model, HERE, (1024, 1, 0), (1024, 1, 0), 2) == [0, 1, 0]


CAPSULES = {
    "standing on a floor": (FLOOR, HERE, (2, 0.5, 2), (2, 1.5, 2), 0.5, None),
    "sunk over a corner of six triangles": (FLOOR, HERE, (2, 0.25, 2), (2, 1.5, 2), 0.5, (0, 0.25, 0)),
    "sunk past its radius, beside an edge": (FLOOR, HERE, (2.01, -0.25, 2.5), (2.01, 1, 2.5), 0.5, (0, 0.75, 0)),
    "under a floor": (FLOOR, HERE, (2, -2, 2), (2, -0.25, 2), 0.5, (0, -0.25, 0)),
    "lying on a floor": (FLOOR, HERE, (1, 0.25, 1), (6, 0.25, 5), 0.5, (0, 0.25, 0)),
    "centred in a mirrored floor": (FLOOR, scaled(-1, 1, 1), (-2.5, 0, 2), (-2.5, 0, 2), 0.5, (0, 0.5, 0)),
    "at a floor's rim": (FLOOR, HERE, (-0.75, 1, 2), (-0.75, 1, 2), 2.5, (-0.75, 1, 0)),
    "against a box": (CUBE, HERE, (1.25, -3, 0), (1.25, 3, 0), 0.5, (0.25, 0, 0)),
    "off a box's edge": (CUBE, HERE, (1.375, 1.375, 0), (1.375, 1.375, 0), 0.5, None),
    "through a box": (CUBE, HERE, (0, -3, -0.5), (0, 3, -0.5), 0.5, (0, 0, -1)),
    "a point in a box": (CUBE, HERE, (0.75, 0, 0), (0.75, 0, 0), 0, (0.25, 0, 0)),
    "inside a mesh": (SHELL, HERE, (0.5, 0.5, 0.5), (0.5, 0.5, 0.5), 0.25, None),
    "against a sphere": (BALL, HERE, (3, 4, 0), (3, 9, 0), 2.5, (1.5, 2, 0)),
    "against a scaled sphere": (BALL, scaled(2, 2, -2), (0, 9, 0), (0, 19, 0), 1, (0, 2, 0)),
    "on a squashed sphere": (BALL, scaled(1, 0.5, 1), (0, 3, 0), (0, 9, 0), 1, (0, 0.5, 0)),
    "at a squashed sphere's centre": (BALL, scaled(1, 1, 0.5), (0, 0, 0.5), (0, 0, 0.5), 1, (0, 0, 3)),
    "on a capsule's own axis": (PILL, HERE, (0, -1, 0), (0, 1, 0), 1, (2, 0, 0)),
    "across a capsule's axis": (PILL, HERE, (-3, 0, 0), (3, 0, 0), 1, (0, 0, 2)),
    "under a table": (TABLE, HERE, (0, 1, 0), (0, 2, 0), 1, None),
    "the deeper of two": (TABLE, HERE, (2.25, 1, 3), (2.25, 3, 3), 1, (-0.5, 0, 0)),
    "scaled to nothing": (CUBE, scaled(0, 0, 0), (0, 0, 0), (0, 0, 0), 1, None),
}


@pytest.mark.parametrize("name", CAPSULES)
def test_a_capsule_is_pushed_out_of_its_deepest_contact(runtime, name):
    *query, push = CAPSULES[name]
    assert runtime.collide_capsule(*query) == (push and pytest.approx(push, abs=1e-4 if "squashed" in name else 1e-7))


PAIRS = {
    "a cup under a table": (CUBE, world(0, 1, 0), TABLE, False),
    "a cup against a leg": (CUBE, world(2, 1, 2), TABLE, True),
    "touching boxes": (CUBE, world(2, 0, 0), CUBE, True),
    "touching spheres": (BALL, world(6, 8, 0), BALL, True),
    "spheres whose boxes overlap": (BALL, world(8, 8, 0), BALL, False),
    "a box inside a sphere": (CUBE, HERE, BALL, True),
    "a box inside a mesh": (CUBE, world(0.5, 0.5, 0.5, np.eye(3) / 8), SHELL, False),
    "crossing meshes": (FLOOR, world(0.3, -2, 0.3, turn("z", 40)), FLOOR, True),
    "parallel meshes": (FLOOR, world(0.3, 0.01, 0.3, turn("y", 40)), FLOOR, False),
    "meshes in one plane": (FLOOR, world(0.3, 0, 0.3, turn("y", 40)), FLOOR, True),
    "a flattened box through a capsule": (CUBE, world(1.5, 0, 0, np.diag([1, 0, 1])), PILL, True),
    "nothing": (colliding(), HERE, CUBE, False),
}


@pytest.mark.parametrize("name", PAIRS)
def test_two_models_meet_where_their_colliders_do(runtime, name):
    first, placed, second, expected = PAIRS[name]
    assert runtime.collide_colliders(first, placed, second, HERE) is expected
    assert runtime.collide_colliders(second, HERE, first, placed) is expected


def test_a_sensor_stops_no_ray_and_no_capsule_but_is_met_by_another_model(runtime):
    goal = colliding(replace(box((0, 3, 0), (1, 1, 1)), physics=Physics(sensor=True)), box((0, 0, 0), (1, 1, 1)))
    hit = runtime.raycast(goal, HERE, (0, 9, 0), DOWN)
    assert (hit["distance"], hit["collider"]) == (8, 1)
    assert runtime.collide_capsule(goal, HERE, (0, 3, 0), (0, 3, 0), 0.5) is None
    assert runtime.collide_colliders(goal, HERE, CUBE, world(0, 4, 0)) is True


NO_COLLIDERS, NOWHERE = r"lamp\.glb has no colliders; set model\.collider", world(math.nan)
REFUSED = [
    ("raycast", (EMPTY_MODEL, HERE, (0, 0, 0), DOWN), NO_COLLIDERS),
    ("collide_capsule", (EMPTY_MODEL, HERE, DOWN, DOWN, 1), NO_COLLIDERS),
    ("collide_colliders", (CUBE, HERE, EMPTY_MODEL, HERE), NO_COLLIDERS),
    ("raycast", (CUBE, HERE, DOWN, (0, 0, 0)), "direction has no length"),
    ("raycast", (CUBE, HERE, DOWN, (0, math.nan, 1)), "direction holds NaN"),
    ("raycast", (CUBE, HERE, (math.inf, 0, 0), DOWN), "origin holds NaN or infinity"),
    ("raycast", (CUBE, HERE, DOWN, DOWN, math.nan), "distance is negative or NaN"),
    ("raycast", (CUBE, HERE, DOWN, DOWN, -1), "distance is negative or NaN"),
    ("raycast", (CUBE, NOWHERE, DOWN, DOWN), "matrix holds NaN"),
    ("raycast", (CUBE, np.reshape(world(1, 2, 3), (4, 4)).T.ravel().tolist(), DOWN, DOWN), "in the last four"),
    ("collide_capsule", (CUBE, HERE, DOWN, (0, math.nan, 0), 1), "capsule holds NaN"),
    ("collide_capsule", (CUBE, HERE, DOWN, DOWN, -1), "radius is negative"),
    ("collide_capsule", (CUBE, NOWHERE, DOWN, DOWN, 1), "matrix holds NaN"),
    ("collide_colliders", (CUBE, HERE, CUBE, NOWHERE), "matrix holds NaN"),
]


@pytest.mark.parametrize(("query", "arguments", "message"), REFUSED)
def test_a_query_that_has_no_answer_says_why(runtime, query, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(runtime, query)(*arguments)


def test_a_model_that_has_been_queried_is_still_a_plain_record():
    model = replace(CUBE)
    assert assetproc.raycast(model, np.eye(4, dtype=np.float32).flat, np.array([0, 9, 0]), DOWN).distance == 8
    assert model == CUBE == copy.deepcopy(model) == pickle.loads(pickle.dumps(model))
    assert assetproc.raycast(replace(model, colliders=BALL.colliders), HERE, (0, 9, 0), DOWN).distance == 4
