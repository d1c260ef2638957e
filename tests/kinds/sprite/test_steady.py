"""`steady`, `core`, `crop`, `snap` and `combine`, and the methods for bodies."""

import json

import numpy as np
import pyb2d3
import pytest
import shapely
from msgspec.structs import asdict

from assetproc.sidecar.sprites import Box2, Capsule2, Frame
from tests.aseprite import aseprite, cel, layer, named_slice, tags
from tests.images import blocks, boxes, codes, marked, measure, png
from tests.kinds.sprite.configured import RULE, configured, said, shape_boxes
from tests.kinds.sprite.judges import as_read, assert_promises, random_mask, solid_shape, union_of

SWINGING = png("##..##..###.####.... ##..##..##..##......")  # an arm that reaches out, then an empty frame


@pytest.mark.parametrize(("core", "right"), [(0, 4), (0.25, 4), (0.26, 3), (0.5, 3), (0.51, 2), (1, 2)])
def test_the_core_is_what_enough_of_the_frames_that_are_not_empty_have(tmp_path, core, right):
    result = configured(tmp_path, SWINGING, f"grid = [4, 2]\nshapes.body = {{ steady = 'all', core = {core} }}")
    assert shape_boxes(result, "body") == [(0, 0, right, 2)] * 5
    assert boxes(result) == [(0, 0, 2, 2), (0, 0, 2, 2), (0, 0, 3, 2), (0, 0, 4, 2), None]


def test_a_frame_goes_with_its_first_tag_or_stands_alone(tmp_path):
    first = [layer("art"), cel(0, "#"), tags(("idle", 0, 1), ("run", 1, 3))]
    data = aseprite((6, 1), first, *([cel(0, "#", at=(x, 0))] for x in range(1, 6)))
    result = configured(tmp_path, data, "steady = 'tag'", name="a.ase")
    assert [box[::2] for box in boxes(result)] == [(0, 2), (0, 2), (2, 4), (2, 4), (4, 5), (5, 6)]


@pytest.mark.parametrize("config", ["steady = 'tag'", "core = 0.5"])
def test_a_setting_that_joins_no_frames_is_a_warning(tmp_path, config):
    assert 'set sprite.steady = "all"' in said(configured(tmp_path, SWINGING, f"grid = [4, 2]\n{config}"))


def test_a_rule_for_some_frames_crops_the_shared_body_or_leaves_them_out_of_it(tmp_path):
    config = f"""grid = [4, 2]\nshapes.body.steady = "all"
    {RULE}frames = [0]\nsprite.shapes.body = {{ crop = [0, 0, 1, 0.5] }}
    {RULE}frames = ["3-4"]\nsprite.shapes.body.method = "none" """
    assert shape_boxes(configured(tmp_path, SWINGING, config), "body") == [
        (0, 0, 3, 1),
        *[(0, 0, 3, 2)] * 2,
        None,
        None,
    ]


def test_rings_are_steadied_and_have_a_core(tmp_path):
    rings = [(0, 0), (5, 0), (5, 7), (0, 7), (10, 0), (15, 0), (15, 7), (10, 7)]
    data = marked(np.ones((8, 16), bool), *rings)
    assert boxes(configured(tmp_path, data, "grid = [8, 8]\nsteady = 'all'")) == [(0.5, 0.5, 7.5, 7.5)] * 2
    assert boxes(configured(tmp_path, data, "grid = [8, 8]\nsteady = 'all'\ncore = 1")) == [(2, 0, 6, 8)] * 2


@pytest.mark.parametrize("seed", range(12))
def test_a_steady_shape_holds_every_frame_about_its_own_pivot_and_suits_box2d(tmp_path, seed):
    random = np.random.default_rng(seed)
    masks = [random_mask(random, 24) for _ in range(3)]
    page, frames = np.zeros((24, 72), bool), []
    for index, mask in enumerate(masks):
        height, width = mask.shape
        page[:height, 24 * index : 24 * index + width] = mask
        rect = {"x": 24 * index, "y": 0, "w": width, "h": height}
        frames.append({"filename": str(index), "frame": rect, "pivot": {"x": random.random(), "y": random.random()}})
    (tmp_path / "a.json").write_text(json.dumps({"frames": frames}))
    method = ["hull", "outline", "box"][seed % 3]
    config = (
        f"shapes.all = {{ steady = 'all', method = '{method}' }}\nshapes.each.grow = 90{RULE}sprite.origin = 'auto'"
    )
    result = configured(tmp_path, png(page), config, atlases=("a.json",))
    for frame, mask in zip(result.record.frames, masks, strict=True):
        steady, grown = (Frame(**asdict(frame) | asdict(frame.shapes[name])) for name in ("all", "each"))
        assert steady.polygons == result.record.frames[0].shapes["all"].polygons
        assert solid_shape(mask).difference(union_of(steady)).area < 1e-9
        assert all(
            pyb2d3.compute_hull(np.float32(ring) / np.float32(32)).count == len(ring) for ring in steady.polygons
        )
        assert_promises(grown, solid_shape(mask).buffer(90, join_style="mitre"))


def test_combine_keeps_slices_and_named_shapes(tmp_path):
    first = [layer("art"), layer("hitbox"), cel(0, "#"), named_slice("grip", {0: (0, 0, 1, 1), 1: (2, 1, 1, 1)})]
    data = aseprite((4, 2), first, [cel(0, "#", at=(1, 0)), cel(1, "#", at=(3, 1))], [cel(1, "#", at=(2, 1))])
    result = configured(tmp_path, data, "combine = true", name="a.ase")
    assert (boxes(result), shape_boxes(result, "hitbox")) == ([(0, 0, 2, 1)], [(2, 1, 4, 2)])
    assert result.record.frames[0].slices == {"grip": Box2((0, 0), (3, 2))}


@pytest.mark.parametrize(
    ("settings", "box"),
    [
        ({"crop": (0, 0.9, 1, 1)}, (4, 11, 6, 12)),
        ({"crop": (0, 0.85, 1, 1)}, (4, 10, 6, 12)),
        ({"crop": (0, 0, 0.5, 0.7)}, (2, 2, 5, 9)),
        ({"crop": (0, 0.9, 1, 1), "grow": 1}, (3, 11, 7, 13)),
        ({"crop": (0.5, 0.75, 1, 1), "shape": (2, 2, 4, 8)}, (4, 8, 6, 10)),
    ],
)
def test_crop_keeps_what_reaches_into_that_part_of_the_box(tmp_path, settings, box):
    assert boxes(measure(tmp_path, png(blocks((12, 14), (2, 2, 6, 5), (4, 7, 2, 5))), **settings)) == [box]


def test_snap_squares_a_rounded_tile_and_leaves_a_far_edge_alone(tmp_path):
    tile = png("........ ........ ........ ..####.. .######. .######. .######. ..####..")
    (frame,) = measure(tmp_path, tile, snap=2).record.frames
    assert frame.polygons == [[(0, 3), (8, 3), (8, 8), (0, 8)]]
    assert boxes(measure(tmp_path, tile, snap=3)) == [(0, 0, 8, 8)]


@pytest.mark.parametrize("seed", range(10))
def test_snap_carries_just_the_near_pixels_out_even_in_a_trimmed_frame(tmp_path, seed):
    random = np.random.default_rng(seed)
    stored, reach = random_mask(random, 9), int(random.integers(1, 6))
    (height, width), (left, top, right, bottom) = stored.shape, random.integers(0, 5, 4).tolist()
    expected = np.pad(stored, [(top, bottom), (left, right)])
    for view in (expected, expected.T):
        for y, x in np.argwhere(view):
            view[y, :x] |= x <= reach
            view[y, x:] |= view.shape[1] - 1 - x <= reach
    entry = {
        "frame": {"x": 0, "y": 0, "w": width, "h": height},
        "trimmed": True,
        "spriteSourceSize": {"x": left, "y": top, "w": width, "h": height},
        "sourceSize": {"w": expected.shape[1], "h": expected.shape[0]},
    }
    (tmp_path / "a.json").write_text(json.dumps({"frames": {"a": entry}}))
    exact = {"method": "outline", "tolerance": 0, "max_vertices": 0}
    (frame,) = measure(tmp_path, png(stored), atlases=("a.json",), snap=reach, **exact).record.frames
    assert union_of(frame).symmetric_difference(solid_shape(expected)).area < 1e-6


def test_none_is_an_empty_shape_and_no_warning(tmp_path):
    result = measure(tmp_path, png(), method="none", shape=(0, 0, 1, 1))
    (frame,) = result.record.frames
    assert (frame.method, frame.box, frame.polygons, codes(result)) == ("none", None, [], [])


def test_a_circle_is_the_smallest_around_the_pixels(tmp_path):
    (frame,) = measure(tmp_path, png(blocks((10, 10), (1, 1, 6, 8))), method="circle").record.frames
    assert (frame.method, frame.primitive, frame.circle.center) == ("circle", "circle", (4, 5))
    assert frame.circle.radius == pytest.approx(5)
    assert frame.polygons == [[(1, 1), (7, 1), (7, 9), (1, 9)]]


@pytest.mark.parametrize(
    ("rect", "capsule"),
    [
        ((2, 1, 5, 9), Capsule2((4.5, 3.5), (4.5, 7.5), 2.5)),
        ((0, 2, 10, 4), Capsule2((2, 4), (8, 4), 2)),
        ((1, 1, 6, 6), Capsule2((4, 4), (4, 4), 3)),
    ],
)
def test_a_capsule_fills_the_box_of_the_art_or_of_a_stated_shape(tmp_path, rect, capsule):
    for data, shape in ((png(blocks((10, 10), rect)), "none"), (png(), rect)):
        (frame,) = measure(tmp_path, data, method="capsule", shape=shape).record.frames
        assert (frame.method, frame.primitive, frame.capsule) == ("capsule", "capsule", capsule)


@pytest.mark.parametrize("seed", range(40))
def test_a_capsules_polygon_holds_it_within_the_box_and_suits_box2d(tmp_path, seed):
    random = np.random.default_rng(seed)
    mask = random_mask(random, random.choice([4, 48]))
    limits = {"max_vertices": int(random.choice([0, 4, 5, 6, 8])), "pixels_per_meter": random.choice([16.0, 32, 100])}
    result = measure(tmp_path, png(mask), method="capsule", origin=tuple(random.random(2).tolist()), **limits)
    (frame,) = result.record.frames
    axis = shapely.LineString(as_read([frame.capsule.a, frame.capsule.b], frame))
    capsule = axis.buffer(frame.capsule.radius - 1e-5, quad_segs=32)
    assert np.allclose(capsule.bounds, solid_shape(mask).bounds, atol=1e-4)
    assert_promises(frame, capsule, **limits)


def test_each_rule_that_steadies_some_frames_gives_them_a_shape_of_their_own(tmp_path):
    config = f"""grid = [4, 1]
    {RULE}frames = ["0-1"]\nsprite = {{ steady = "all", shapes.body.steady = "all" }}
    {RULE}frames = ["2-3"]\nsprite = {{ steady = "all", shapes.body.steady = "all" }}"""
    result = configured(tmp_path, png("#....#....#....#"), config)
    assert boxes(result) == shape_boxes(result, "body") == [(0, 0, 2, 1)] * 2 + [(2, 0, 4, 1)] * 2


def test_a_core_that_leaves_some_frames_without_their_shape_is_a_warning(tmp_path):
    first = [layer("art"), cel(0, "#"), tags(("idle", 0, 0), ("roll", 1, 2))]
    data = aseprite((3, 1), first, [cel(0, "#", at=(1, 0))], [cel(0, "#", at=(2, 0))])
    result = configured(tmp_path, data, "shapes.body = { steady = 'tag', core = 1 }", name="a.ase")
    assert shape_boxes(result, "body") == [(0, 0, 1, 1), None, None]
    assert said(result) == (
        "warning empty: the shape 'body' is empty in frame 1 and those that share it, "
        "since no pixel is solid in enough of them; lower sprite.shapes.body.core"
    )


@pytest.mark.parametrize(("setting", "warnings"), [("grow = 1", ["warning bad-setting"]), ("alpha_threshold = 9", [])])
def test_combine_cannot_fit_some_frames_in_another_way(tmp_path, setting, warnings):
    config = f"grid = [4, 2]\ncombine = true{RULE}frames = [1]\nsprite.{setting}"
    assert codes(configured(tmp_path, SWINGING, config)) == warnings


def test_frames_whose_pivots_lie_very_far_apart_are_refused(tmp_path):
    rect = {"x": 0, "y": 0, "w": 20, "h": 20}
    frames = {name: {"frame": rect, "pivot": {"x": far, "y": far}} for name, far in (("a", -1000), ("b", 1000))}
    (tmp_path / "a.json").write_text(json.dumps({"frames": frames}))
    config = f"steady = 'all'{RULE}sprite.origin = 'auto'"
    result = configured(tmp_path, png(np.ones((20, 20), bool)), config, atlases=("a.json",))
    assert said(result).startswith("error too-large: laid origin on origin, its frames span 40020x40020")


def test_a_mask_is_turned_untrimmed_and_steadied_as_its_atlas_says(tmp_path):
    def entry(x, left, pivot, rotated):
        return {
            "frame": {"x": x, "y": 0, "w": 3, "h": 2},
            "rotated": rotated,
            "trimmed": True,
            "spriteSourceSize": {"x": left, "y": 4, "w": 3, "h": 2},
            "sourceSize": {"w": 8, "h": 8},
            "pivot": {"x": pivot, "y": 1},
        }

    frames = {"flat": entry(0, 1, 0.25, rotated=False), "turned": entry(3, 4, 0.5, rotated=True)}
    (tmp_path / "a.json").write_text(json.dumps({"frames": frames}))
    (tmp_path / "m.png").write_bytes(png("#.... ..... ...#."))  # the top left of one, and the bottom right of the other
    config = "shapes.each.mask = 'm.png'\nshapes.both = { mask = 'm.png', steady = 'all' }"
    result = configured(
        tmp_path, png("##### ##### ...##"), f"{config}{RULE}sprite.origin = 'auto'", atlases=("a.json",)
    )
    assert shape_boxes(result, "each") == [(-1, -4, 0, -3), (2, -3, 3, -2)]
    assert shape_boxes(result, "both") == [(-1, -4, 3, -2)] * 2
