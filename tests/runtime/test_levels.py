"""The queries against a level, on small levels with exact answers."""

import math

import pytest
from msgspec.structs import replace

from assetproc import Circle
from tests.runtime.levels import level_of, outlined, random_ground, shape
from tests.runtime.runtimes import At, Placed
from tests.runtime.samples import rectangle, round_shape, sprite_of

UP, DOWN = (0, -1), (0, 1)
PILL = round_shape((0, -14), (0, -4), 4)  # Its origin is at its feet.
# A floor at y = 100 with a seam of each kind: between rectangles, under a fan of triangles, and between two shapes.
FAN = [[(64, 100), (96, 100), (64, 132)], [(96, 100), (96, 132), (64, 132)], [(96, 100), (128, 132), (96, 132)]]
FLOOR = [
    shape("stone", rectangle(0, 100, 32, 132), rectangle(32, 100, 64, 101), rectangle(32, 101, 64, 132), *FAN),
    shape("ice", [(96, 100), (128, 100), (128, 132)], rectangle(127.5, 100, 200, 132)),
]
WALL = shape("wall", rectangle(160, 0, 200, 50), rectangle(160, 50, 200, 100))
RAMP = shape("ramp", [(20, 100), (40, 80), (40, 100)], [(40, 80), (60, 60), (60, 100), (40, 100)])
LEDGE = outlined(shape("ledge", rectangle(20, 40, 60, 44), rectangle(20, 44, 40, 60), one_way=True))
WATER = shape("water", rectangle(0, 80, 50, 100), rectangle(50, 80, 100, 100), sensor=True)
ROPE = shape("rope", polyline=[(140, 20), (120, 40), (120, 40), (100, 40)])
BOULDER = replace(shape("boulder", rectangle(90, 90, 110, 110)), primitive="circle", circle=Circle((100, 100), 10))


def near(push):
    return push and pytest.approx(push, abs=1e-4)


@pytest.mark.parametrize("depth", [0.25, 3, 7, 15])
def test_a_body_is_never_pushed_sideways_at_a_seam(runtime, depth):
    runtime.index(level_of(*FLOOR))
    for x in [seam + offset for seam in (32, 64, 96, 128) for offset in (-4.25, -3.75, -2, -0.25, 0, 0.25, 3.75, 4)]:
        y = 100 + depth
        for body in (x - 4, y - 20, 8, 20), Circle((x, y - 4), 4), Placed(PILL, At(x, y)):
            assert runtime.collide_level(body) == [0, -depth], body


@pytest.mark.parametrize(
    ("body", "push"),
    [
        pytest.param((70, 80, 8, 20), None, id="standing"),
        pytest.param((152, 80, 8, 20), None, id="standing against the wall"),
        pytest.param((155, 82, 8, 20), [-3, -2], id="in a corner"),
        pytest.param((155, 49.5, 8, 20), [-3, 0], id="at a seam in the wall"),
        pytest.param((-7, 85, 8, 20), [-1, 0], id="off a cliff"),
        pytest.param((33, 61, 8, 20), [-1, -1], id="at a seam in the ramp"),
        pytest.param((13, 84, 8, 20), [-1, -4], id="at the foot of the ramp"),
        pytest.param((163, 102, -8, -20), [-3, -2], id="with a negative size"),
        pytest.param((70, 90, 0, 20), None, id="with no width"),
        pytest.param(Circle((158, 99), 4), [-2, -3], id="a circle in a corner"),
        pytest.param(Circle((70, 110), 0), None, id="a circle with no radius"),
        pytest.param(Placed(PILL, At(70, 110, scale_x=0, scale_y=0)), None, id="scaled to zero"),
        pytest.param(Placed(PILL, At(math.nan, 110)), None, id="placed nowhere"),
        pytest.param(
            Placed([[], rectangle(0, 0, 4, 4), rectangle(4, -9, 9, -5)], At(153, 98)), [-2, -2], id="in parts"
        ),
    ],
)
def test_one_push_clears_every_shape(runtime, body, push):
    runtime.index(level_of(*FLOOR, WALL, RAMP))
    assert runtime.collide_level(body) == near(push)


def test_a_box_fits_a_shaft_of_its_own_width(runtime):
    runtime.index(level_of(shape("walls", rectangle(0, 0, 16, 200), rectangle(32, 0, 48, 200))))
    assert runtime.collide_level((16, 90, 16, 16)) is None
    assert runtime.collide_level((18, 90, 16, 16)) == [-2, 0]
    assert runtime.collide_level((16, 5, 17, 16)) == [0, -21]


def test_a_buried_body_is_pushed_out_by_the_nearest_side(runtime):
    cells = [rectangle(x, y, x + 8, y + 8) for x in range(0, 320, 8) for y in range(0, 320, 8)]
    runtime.index(level_of(shape("rock", *cells)))
    assert runtime.collide_level((200, 150, 10, 10)) == [120, 0]
    assert runtime.collide_level(Circle((150, 100), 3)) == [0, -103]


@pytest.mark.parametrize(
    ("body", "direction", "push"),
    [
        ((33, 61, 8, 20), UP, [0, -2]),
        ((33, 61, 8, 20), (-5, 0), [-2, 0]),
        ((33, 61, 8, 20), DOWN, [0, 71]),
        ((70, 80, 8, 20), UP, None),
        (Circle((97, 96), 5), UP, [0, -1]),
        (Circle((-3, 99), 5), UP, [0, -3]),
        (Circle((112, 106), 10), UP, [0, -22]),
    ],
)
def test_a_direction_makes_the_push_point_that_way(runtime, body, direction, push):
    runtime.index(level_of(*FLOOR, RAMP, *[BOULDER] * (body == Circle((112, 106), 10))))
    assert runtime.collide_level(body, direction=direction) == near(push)


@pytest.mark.parametrize(
    ("feet", "motion", "push"),
    [
        pytest.param((30, 42), (0, 5), [0, -2], id="landing"),
        pytest.param((30, 40.5), (3, 0.5), [0, -0.5], id="walking"),
        pytest.param((30, 42), (0, -5), None, id="jumping up through it"),
        pytest.param((30, 43), (0, 1), None, id="falling back before it is through"),
        pytest.param((30, 45), (0, 2), None, id="falling past an edge inside it"),
        pytest.param((17, 50), (3, 0), None, id="from the side"),
        pytest.param((30, 42), (0, 0), None, id="with no motion"),
    ],
)
def test_a_one_way_shape_only_stops_a_body_that_comes_from_above(runtime, feet, motion, push):
    x, y = feet
    for ledge in LEDGE, shape("line", polyline=[(60, 40), (20, 40)], one_way=True):
        runtime.index(level_of(ledge))
        for body in (x - 4, y - 18, 8, 18), Placed(PILL, At(x, y)):
            assert runtime.collide_level(body, motion=motion) == push
            assert runtime.collide_level(body, motion=motion, direction=UP) == push


def test_a_sensor_is_reported_but_stops_nothing(runtime):
    runtime.index(level_of(*FLOOR, replace(WATER, physics=replace(WATER.physics, one_way=True))))
    assert runtime.collide_level((46, 62, 8, 20), motion=(0, 5)) is None
    assert runtime.overlap_level((46, 62, 8, 20)) == ["water"]
    assert runtime.raycast_level((50, 90), DOWN) == near_hit(10, (50, 100), UP, "stone")


def test_a_polyline_is_a_thin_wall(runtime):
    runtime.index(level_of(ROPE))
    assert runtime.collide_level((104, 22, 8, 20)) == [0, -2]
    assert runtime.collide_level((104, 39, 8, 20)) == [0, 1]
    assert runtime.collide_level(Circle((97, 40), 4)) == [-1, 0]
    assert runtime.collide_level((112, 21, 8, 20)) == [0, -1]
    assert runtime.overlap_level((130, 30)) == ["rope"] and runtime.overlap_level((130, 31)) == []


def test_a_circle_in_the_level_is_round(runtime):
    runtime.index(level_of(BOULDER))
    assert runtime.collide_level((108, 108, 5, 5)) is None
    assert runtime.collide_level((103, 104, 5, 5)) == near([3, 4])
    assert runtime.raycast_level((106, 0), DOWN) == near_hit(92, (106, 92), (0.6, -0.8), "boulder")


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ((50, 90), ["water"]),
        ((32, 100), ["stone", "water"]),
        ((50, 70), []),
        ((30, 42), ["ledge"]),
        ((90, 70, 20, 30), ["water"]),
        ((90, 70, 20, 31), ["ice", "stone", "water"]),
        (Circle((103, 76), 5), []),
        (Circle((103, 76), 5.5), ["water"]),
        (Placed(PILL, At(110, 50)), ["rope"]),
    ],
)
def test_overlap_names_each_shape_once(runtime, body, names):
    runtime.index(level_of(*FLOOR, WATER, LEDGE, ROPE))
    assert runtime.overlap_level(body) == names


def test_shapes_can_be_left_out_of_the_index(runtime):
    runtime.index(level_of(*FLOOR, WALL), leave_out="wall")
    assert runtime.collide_level((155, 82, 8, 20)) == [0, -2]
    runtime.index(level_of(WALL), leave_out="wall")
    assert runtime.collide_level((155, 82, 8, 20)) is runtime.raycast_level((170, -5), DOWN) is None


def near_hit(distance, point, normal, name):
    return [pytest.approx(distance, abs=1e-4), near(list(point)), near(list(normal)), name]


@pytest.mark.parametrize(
    ("ray", "hit"),
    [
        pytest.param([(10, 0), (0, 7)], (100, (10, 100), UP, "stone"), id="down"),
        pytest.param([(10, 0), DOWN, 100], (100, (10, 100), UP, "stone"), id="just long enough"),
        pytest.param([(10, 0), DOWN, 99.9], None, id="too short"),
        pytest.param([(-900, 10), (1, 0)], (1060, (160, 10), (-1, 0), "wall"), id="from outside the level"),
        pytest.param([(10, 100), DOWN, 0], (0, (10, 100), UP, "stone"), id="from the floor into it"),
        pytest.param([(64, 100), (1, -1)], (96 * 2**0.5, (160, 4), (-1, 0), "wall"), id="from a seam away from it"),
        pytest.param([(64, 110), (4, 3)], (0, (64, 110), (-0.8, -0.6), "stone"), id="from inside"),
        pytest.param([(30, 0), DOWN], (40, (30, 40), UP, "ledge"), id="onto a one-way shape"),
        pytest.param([(30, 42), DOWN], (58, (30, 100), UP, "stone"), id="from inside a one-way shape"),
        pytest.param([(30, 90), UP], None, id="up through a one-way shape"),
        pytest.param([(110, 90), UP], (50, (110, 40), DOWN, "rope"), id="under a polyline"),
        pytest.param([(110, 0), DOWN], (40, (110, 40), UP, "rope"), id="over a polyline"),
    ],
)
def test_a_ray_finds_the_nearest_surface(runtime, ray, hit):
    runtime.index(level_of(*FLOOR, WALL, LEDGE, replace(ROPE, polyline=[(100, 40), (120, 40)])))
    assert runtime.raycast_level(*ray) == (hit and near_hit(*hit))


def test_a_ray_that_hits_a_seam_gets_the_normal_of_the_surface(runtime):
    for shapes in FLOOR, FLOOR[::-1]:
        runtime.index(level_of(*shapes))
        for seam in 32, 64, 96, 128:
            for across in -400, -20, -3, 0, 3, 20, 400:
                distance, _, normal, _ = runtime.raycast_level((seam - across, 80), (across, 20))
                assert (distance, normal) == (pytest.approx(math.hypot(across, 20)), [0, -1])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (lambda it: it.collide_level((0, math.nan, 1, 1)), "the rectangle holds NaN or infinity"),
        (lambda it: it.collide_level(Circle((0, 0), -1)), "the circle's radius is negative, NaN or infinite"),
        (lambda it: it.collide_level(Circle((math.inf, 0), 1)), "the circle's centre holds NaN or infinity"),
        (lambda it: it.collide_level((0, 0, 1, 1), motion=(math.nan, 0)), "the motion holds NaN or infinity"),
        (lambda it: it.collide_level((0, 0, 1, 1), direction=(0, 0)), "the push's direction has no length"),
        (lambda it: it.overlap_level((math.nan, 0)), "the point holds NaN or infinity"),
        (lambda it: it.raycast_level((0, 0), (0, 0)), "the ray's direction has no length"),
        (lambda it: it.raycast_level((0, 0), UP, -1), "the ray's greatest distance is negative or NaN"),
    ],
)
def test_bad_numbers_are_refused(runtime, query, message):
    runtime.index(level_of(*FLOOR))
    with pytest.raises(ValueError, match=f"^{message}$"):
        query(runtime)


@pytest.mark.parametrize("body", [[rectangle(-5, -5, 5, 0), rectangle(-5, 0, 0, 5)], PILL], ids=["polygons", "capsule"])
def test_csharp_makes_no_garbage(csharp, body):
    csharp.index(level_of(*random_ground(1), LEDGE, WATER, ROPE, BOULDER))
    fewest_hits, allocated = csharp.ask("garbage_2d", sprite_of(body))
    assert fewest_hits > 100 and allocated == 0
