"""A layer's tiles become seamless outlines and a few convex polygons. shapely and Box2D are the judges."""

import numpy as np
import pyb2d3
import pytest
import shapely
from shapely.affinity import translate

from tests.kinds.map.maps import (
    FLIP_X,
    FLIP_Y,
    area_of,
    assert_is_merged,
    built,
    element,
    layer,
    outers,
    properties,
    ring,
    tileset,
    tmx,
)


def drawn(tile_id, *objects, extra=""):
    return element("tile", extra, element("objectgroup", *objects), id=tile_id)


def polygon(points, **attributes):
    return element("object", element("polygon", points=" ".join(f"{x},{y}" for x, y in points)), **attributes)


def test_a_floor_with_ramps_is_one_ring_with_no_vertex_in_a_straight_run(game):
    (shape,) = built(game, tmx(tileset(), layer("......2 .....21 ..34111 1111111")))["Ground"]
    assert outers(shape) == [[[112, 0], [112, 64], [0, 64], [0, 48], [32, 48], [64, 32], [80, 32]]]
    assert shape["polygons"] == [
        [[112, 0], [112, 32], [80, 32]],
        [[64, 32], [112, 32], [112, 48], [32, 48]],
        ring(0, 48, 112, 64),
    ]
    assert (shape["name"], shape["area"], shape["box"]) == (None, 3328, {"min": [0, 0], "max": [112, 64]})
    assert shape["centroid"] == pytest.approx(area_of([shape]).centroid.coords[0])


def test_islands_that_touch_at_a_corner_are_rings_of_their_own(game):
    (shape,) = built(game, tmx(tileset(), layer("1. .1")))["Ground"]
    assert outers(shape) == [ring(0, 0, 16, 16), ring(16, 16, 32, 32)]


def test_a_hole_that_touches_the_outside_at_a_corner_is_a_ring_of_its_own(game):
    (shape,) = built(game, tmx(tileset(), layer(".11 1.1 111")))["Ground"]
    assert [outline["holes"] for outline in shape["outlines"]] == [[[[16, 16], [16, 32], [32, 32], [32, 16]]]]


def test_a_one_way_ledge_of_ten_tiles_is_one_shape_apart_from_the_ground(game):
    rule = "[[rule]]\nmatch = 'tiles.png'\nframes = ['4']\nsprite.one_way = true\nsprite.shapes.edge.sensor = true"
    game.write("assetproc.toml", rule)
    ground, ledge, sensor = built(game, tmx(tileset(), layer("15555555555")))["Ground"]
    assert (ground["polygons"], "physics" in ground) == ([ring(0, 0, 16, 16)], False)
    assert (ledge["name"], ledge["physics"], ledge["polygons"]) == (None, {"one_way": True}, [ring(16, 0, 176, 4)])
    assert (sensor["name"], sensor["physics"], outers(sensor)) == ("edge", {"sensor": True}, [ring(16, 0, 176, 4)])


def test_where_the_designer_drew_or_marked_tiles_only_those_collide(game):
    spikes = element("object", properties(sensor=True), name="spikes", x=0, y=8, width=16, height=8)
    tiles = drawn(1, polygon([(0, 0), (8, 0), (0, 8)], x=2, y=4)), element("tile", properties(solid=True), id=4)
    text = tmx(tileset(*tiles, drawn(2, spikes)), layer("1.2.5.33"))
    own, named = built(game, text)["Ground"]
    assert outers(own) == [ring(64, 0, 80, 4), [[34, 4], [42, 4], [34, 12]]]
    assert (named["name"], named["physics"], outers(named)) == ("spikes", {"sensor": True}, [ring(96, 8, 128, 16)])
    (fitted,) = built(game, text, "--set", "map.authored=false")["Ground"]
    assert fitted["area"] == 256 + 128 + 64 + 2 * 64


def test_the_config_gives_physics_to_drawn_tiles_and_turns_them_off(game):
    square = element("object", width=8, height=8)
    rules = [f"[[rule]]\nmatch = 'tiles.png'\nframes = ['{n}']\n" for n in (0, 1)]
    game.write("assetproc.toml", f"{rules[0]}sprite.friction = 0\n{rules[1]}sprite.method = 'none'")
    (shape,) = built(game, tmx(tileset(drawn(0, square), drawn(1, square)), layer("12")))["Ground"]
    assert (shape["physics"], outers(shape)) == ({"friction": 0}, [ring(0, 0, 8, 8)])


def test_lines_that_are_drawn_on_tiles_are_joined(game):
    top = element("object", element("polyline", points="0,0 16,0"), y=2)
    (shape,) = built(game, tmx(tileset(drawn(0, top)), layer("111")))["Ground"]
    assert (shape["polyline"], shape["polygons"]) == ([[0, 2], [48, 2]], [])


def test_shapes_that_were_written_into_the_tileset_follow_the_art(game):
    game.write("ground.tsx", tileset(columns=5))
    text = tmx(element("tileset", firstgid=1, source="ground.tsx"), layer("2"))
    assert built(game, text)["Ground"][0]["area"] == 128
    game.run("export", "tiled", "tiles.png", "--update")
    assert built(game, text, "--method", "box")["Ground"][0]["area"] == 256


@pytest.mark.parametrize("seed", range(8))
def test_random_blocks_and_ramps_are_merged_exactly(game, seed):
    random = np.random.default_rng(seed)
    corners = [ring(0, 0, 16, 16), [(0, 16), (16, 0), (16, 16)], [(0, 16), (16, 8), (16, 16)]]
    corners += [[(8, 0), (16, 8), (8, 16), (0, 8)], ring(0, 0, 16, 4)]
    ids = random.choice(6, (14, 14), p=np.array([3, 5, 1, 1, 1, 1]) / 12 if seed % 2 else None)
    flips = random.choice([0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y], ids.shape)
    tiles = (drawn(index, polygon(each)) for index, each in enumerate(corners))
    (shape,) = built(game, tmx(tileset(*tiles), layer((ids + flips) * (ids > 0))))["Ground"]
    expected = []
    for row, column in np.argwhere(ids):
        is_flipped = [flips[row, column] & bit != 0 for bit in (FLIP_X, FLIP_Y)]
        points = np.array(corners[ids[row, column] - 1])
        expected.append(shapely.Polygon(np.where(is_flipped, 16 - points, points) + np.multiply(16, (column, row))))
    assert_is_merged(shape, shapely.union_all(expected))
    assert sum(shapely.Polygon(each).area for each in shape["polygons"]) == shape["area"]


@pytest.mark.parametrize("offset", [0, 30_000.5])
@pytest.mark.parametrize("seed", range(8))
def test_random_overlapping_tiles_suit_box2d_also_far_from_the_origin(game, seed, offset):
    random = np.random.default_rng(seed)
    figures = [shapely.convex_hull(shapely.multipoints(random.uniform(-8, 24, (6, 2)).round(2))) for _ in range(5)]
    tiles = (drawn(index, polygon(each.exterior.coords[:-1])) for index, each in enumerate(figures))
    ids = random.choice(6, (8, 8))
    (shape,) = built(game, tmx(tileset(*tiles), layer(ids, offsetx=offset, offsety=offset)))["Ground"]
    placed = [translate(figures[ids[y, x] - 1], 16 * x + offset, 16 * y + offset) for y, x in np.argwhere(ids)]
    assert_is_merged(shape, shapely.union_all(placed), tolerance=0.1)
    for each in shape["polygons"]:
        assert pyb2d3.compute_hull(np.float32(each) / np.float32(32)).count == len(each)
    for each in (each for outline in shape["outlines"] for each in (outline["outer"], *outline["holes"])):
        assert np.hypot(*(np.roll(each, 1, axis=0) - each).T).min() > 0.005 * 32  # Box2D's least edge for a chain
