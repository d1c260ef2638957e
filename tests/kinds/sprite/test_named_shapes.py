"""Where a shape comes from, and which frames have it."""

import json

import pytest
from PIL import Image

from assetproc.diagnostics import UsageError
from assetproc.sidecar.base import Physics
from tests.aseprite import aseprite, cel, layer, named_slice, tags
from tests.images import COLORS, blocks, boxes, codes, picture, png, saved
from tests.kinds.sprite.configured import RULE, configured, said, shape_boxes, sprite_settings

ART = png("##..##.. ##..###. ........ ........")
BOXES = png("........ ......## bbb.bb## bbb.bb..")
FIGHTER = aseprite(
    (6, 4),
    [
        *(layer("art"), layer("Hit Box", visible=False), layer("@féet"), layer("sword")),
        *(cel(0, "## ##"), cel(2, "##", at=(0, 3))),
        *(named_slice("collider", {0: (0, 0, 2, 3), 1: (1, 0, 2, 3)}), named_slice("grip", {1: (4, 1, 3, 1)})),
        tags(("idle", 0, 0), ("attack", 1, 1)),
    ],
    [cel(0, "### ###"), cel(1, "bb", at=(4, 2)), cel(3, "#", at=(5, 0))],
)


def test_each_colour_of_a_mask_is_a_shape_cut_as_the_art_is(tmp_path):
    (tmp_path / "a.boxes.png").write_bytes(BOXES)
    config = """grid = [4, 4]
    shapes.hit = { mask = "{stem}.boxes.png", color = "#C82828", sensor = true }
    shapes.hurt = { mask = "a.boxes.png", color = "#2828c8" }
    shapes.both = { mask = "./a.boxes.png" }"""
    result = configured(tmp_path, ART, config)
    assert (boxes(result), codes(result)) == ([(0, 0, 2, 2), (0, 0, 3, 2)], [])
    assert shape_boxes(result, "hit") == [None, (2, 1, 4, 3)]
    assert shape_boxes(result, "hurt") == [(0, 2, 3, 4), (0, 2, 2, 4)]
    assert shape_boxes(result, "both") == [(0, 2, 3, 4), (0, 1, 4, 4)]
    assert [shape.physics for shape in result.record.frames[1].shapes.values()] == [None, Physics(sensor=True), None]


def test_the_frames_own_shape_may_come_from_a_mask_or_a_colour(tmp_path):
    (tmp_path / "m.png").write_bytes(BOXES)
    assert boxes(configured(tmp_path, ART, "mask = 'm.png'")) == [(0, 1, 8, 4)]
    assert boxes(configured(tmp_path, BOXES, "color = '#2828c8'")) == [(0, 2, 6, 4)]


@pytest.mark.parametrize(("masks", "expected"), [(["#..", "..#"], [0, 2]), ([".#."], [1, 1])])
def test_an_animations_mask_has_a_picture_for_each_frame_or_one_for_all(tmp_path, masks, expected):
    def animation(rows):
        return saved(picture(rows[0]), save_all=True, append_images=list(map(picture, rows[1:])))

    (tmp_path / "m.png").write_bytes(animation(masks))
    result = configured(tmp_path, animation(["##.", ".##"]), "shapes.hit.mask = 'm.png'")
    assert shape_boxes(result, "hit") == [(x, 0, x + 1, 1) for x in expected]


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        (png("#. .."), "error bad-setting: the mask 'm.png' is 2x2 and the image is 8x4"),
        (BOXES[:60], "error unreadable: in the mask 'm.png', "),
        (None, "error missing-reference: cannot open 'm.png'"),
        (png(blocks((8, 4))), "warning empty: the shape 'hit' is empty in every frame; check mask = 'm.png'"),
        (saved(Image.new("RGB", (8, 4))), "warning bad-setting: the mask 'm.png' has no clear pixel"),
    ],
    ids=["size", "damaged", "missing", "clear", "opaque"],
)
def test_a_bad_mask_is_named(tmp_path, mask, message):
    if mask:
        (tmp_path / "m.png").write_bytes(mask)
    assert said(configured(tmp_path, ART, "shapes.hit.mask = 'm.png'")).startswith(message)


def test_layers_and_slices_are_shapes_by_their_names_and_no_part_of_the_art(tmp_path):
    result = configured(tmp_path, FIGHTER, name="a.aseprite")
    assert codes(result) == []
    assert shape_boxes(result, "Hit Box") == [None, (4, 2, 6, 3)]
    assert shape_boxes(result, "féet") == [(0, 3, 2, 4), None]
    assert boxes(result) == shape_boxes(result, "collider") == [(0, 0, 2, 3), (1, 0, 3, 3)]
    of_art = configured(tmp_path, FIGHTER, 'method = "hull"', name="a.aseprite")
    assert boxes(of_art) == [(0, 0, 2, 2), (0, 0, 6, 2)]
    physics = {name: shape.physics for name, shape in result.record.frames[1].shapes.items()}
    assert physics == {"Hit Box": Physics(sensor=True), "collider": None}


def test_the_config_takes_other_layers_and_slices_and_merges_into_the_automatic_ones(tmp_path):
    config = """shapes.blade.layer = "sword"
    shapes.hand.slice = "grip"
    shapes.toes.layer = "@fe\\u0301et"
    shapes."Hit Box".grow = 1
    shapes.collider.method = "none" """
    result = configured(tmp_path, FIGHTER, config, name="a.aseprite")
    assert (boxes(result), codes(result)) == ([(0, 0, 2, 2), (0, 0, 3, 2)], [])
    assert [shape_boxes(result, name) for name in ("blade", "hand", "toes", "Hit Box", "collider")] == [
        [None, (5, 0, 6, 1)],
        [None, (4, 1, 7, 2)],
        [(0, 3, 2, 4), None],
        [None, (3, 1, 7, 4)],
        [None, None],
    ]


@pytest.mark.parametrize(
    ("config", "listed"),
    [
        ("shapes.x.layer = 'Sword'", "no layer 'Sword' (its layers are 'art', 'Hit Box', '@féet', 'sword')"),
        ("slice = 'x'", "no slice 'x' (its slices are 'collider', 'grip')"),
        (RULE + "frames = 'tag:run'\nsprite.grow = 1", "no tag 'run' (its tags are 'idle', 'attack')"),
    ],
)
def test_what_does_not_exist_is_an_error_that_lists_what_does(tmp_path, config, listed):
    assert said(configured(tmp_path, FIGHTER, config, name="a.ase")).startswith(f"error bad-setting: it has {listed}")
    assert "s at all" in said(configured(tmp_path, ART, config))


def test_a_slice_of_exported_json_is_a_shape_only_when_asked_for(tmp_path):
    keys = [{"frame": 0, "bounds": {"x": 1, "y": 1, "w": 2, "h": 3}}]
    description = {
        "frames": [{"filename": "a", "frame": {"x": 4, "y": 0, "w": 4, "h": 4}}],
        "meta": {"slices": [{"name": "hitbox", "keys": keys}]},
    }
    (tmp_path / "a.json").write_text(json.dumps(description))
    assert configured(tmp_path, ART, atlases=("a.json",)).record.frames[0].shapes == {}
    result = configured(tmp_path, ART, "shapes.hit.slice = 'hitbox'", atlases=("a.json",))
    assert shape_boxes(result, "hit") == [(1, 1, 3, 4)]


def test_markers_of_another_colour_are_a_shape_and_not_art(tmp_path):
    image = picture(blocks((16, 8), (0, 0, 4, 8), (8, 0, 4, 8)))
    for place in [(2, 1), (7, 1), (7, 5)]:
        image.putpixel(place, COLORS["b"])
    config = "grid = [8, 8]\nstrip_markers = true\nshapes.hit.marker_color = '#2828c8'"
    result = configured(tmp_path, saved(image), config)
    assert (boxes(result), codes(result)) == ([(0, 0, 4, 8)] * 2, [])
    assert [frame.shapes and frame.shapes["hit"].polygons for frame in result.record.frames] == [
        [[(2.5, 1.5), (7.5, 1.5), (7.5, 5.5)]],
        {},
    ]
    assert result.stripped == png(blocks((16, 8), (0, 0, 4, 8), (8, 0, 4, 8)))
    boxed = configured(tmp_path, saved(image), config + "\nshapes.hit.method = 'box'")
    assert boxed.record.frames[0].shapes["hit"].area == 5 * 4


def test_markers_that_make_no_named_shape_are_an_error(tmp_path):
    message = said(configured(tmp_path, png("b## ##b"), "shapes.'a b'.marker_color = '#2828c8'"))
    assert message.startswith("error stray-markers")
    assert 'sprite.shapes."a b".marker_color' in message
    assert "set sprite.shapes.x.marker_color" in said(configured(tmp_path, ART, "shapes.x.method = 'markers'"))


def test_a_named_shape_takes_only_the_threshold_and_the_vertex_limit_from_the_sprite(tmp_path):
    config = "alpha_threshold = 30\nmax_vertices = 4\ngrow = 1\nmethod = 'outline'\nfriction = 1\nshapes.body = {}"
    (frame,) = configured(tmp_path, png("~.#. .### ..#."), config).record.frames
    body = frame.shapes["body"]
    assert (body.method, body.polygons, body.physics) == ("hull", [[(1, 0), (4, 0), (4, 3), (1, 3)]], None)
    assert frame.physics == Physics(friction=1)


@pytest.mark.parametrize(
    ("frames", "chosen"),
    [("[1]", [1]), ("['0', '2-9']", [0, 2, 3]), ("'A_[12]'", [1, 2]), ("['name:a_3']", [3])],
)
def test_a_rule_for_some_frames(tmp_path, frames, chosen):
    config = f"grid = [1, 1]{RULE}frames = {frames}\nsprite.method = 'none'\nsprite.shapes.x.shape = [0, 0, 2, 3]"
    result = configured(tmp_path, png("####"), config)
    assert boxes(result) == [None if index in chosen else (0, 0, 1, 1) for index in range(4)]
    assert shape_boxes(result, "x") == [(0, 0, 2, 3) if index in chosen else None for index in range(4)]
    assert codes(result) == []


@pytest.mark.parametrize("frames", ["4", "3-1", "name:3", "grass*"])
def test_frames_that_match_none_are_a_warning(tmp_path, frames):
    result = configured(tmp_path, png("####"), f"grid = [1, 1]{RULE}frames = ['0', '{frames}']\nsprite.grow = 1")
    assert said(result).startswith(f"warning bad-setting: frames = '{frames}' matches none of its frames")


def test_later_tables_win_key_by_key_whether_or_not_they_choose_frames(tmp_path):
    config = f"""grid = [4, 4]
    shapes.x = {{ mask = "missing.png", density = 2 }}
    {RULE}frames = [1]
    sprite = {{ grow = 2, sensor = true, shapes.x.friction = 0.5 }}
    {RULE}sprite = {{ grow = 1, shapes.x.shape = [0, 0, 1, 2] }}"""
    result = configured(tmp_path, ART, config)
    assert boxes(result) == [(-1, -1, 3, 3), (-1, -1, 4, 3)]
    assert [(frame.physics, frame.shapes["x"].physics) for frame in result.record.frames] == [
        (None, Physics(density=2)),
        (Physics(sensor=True), Physics(density=2, friction=0.5)),
    ]


def test_the_command_line_merges_into_a_shape(game):
    game.write("a.png", ART)
    game.write("assetproc.toml", "sprite.shapes.body = { method = 'circle', category = 0b101 }")
    options = ["sprite.shapes.body.method=box", 'sprite.shapes."a.b/\\".sensor=true', "sprite.shapes.c={grow=1}"]
    game.run("build", *(f"--set={option}" for option in options))
    shapes = game.sidecar("a.png")["frames"][0]["shapes"]
    assert {name: (shape["method"], shape.get("physics")) for name, shape in shapes.items()} == {
        "a.b/\\": ("hull", {"sensor": True}),
        "body": ("box", {"category": 5}),
        "c": ("hull", None),
    }


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("shapes.body = 'box'", "sprite.shapes takes tables"),
        ("shapes.body.methd = 'box'", "unknown key 'sprite.shapes.body.methd'; did you mean 'method'"),
        ("shapes.body.grid = [1, 1]", "a shape's keys are shape, layer"),
        ("shapes.body.method = 'capsul'", "sprite.shapes.body.method takes .* did you mean 'capsule'"),
        ("shapes.''.grow = 1", "no name for a shape"),
        ("shapes.x = { layer = 'a', mask = 'b' }", "sprite.shapes.x.layer and sprite.shapes.x.mask cannot both hold"),
        ("crop = [0, 1, 1, 0.9]", "sprite.crop takes"),
        ("core = 50", "sprite.core takes a number from 0 to 1"),
        ("friction = nan", "sprite.friction takes"),
        ("frames = ['1']", "'frames' belongs to a"),
        (RULE + "frames = []", "frames takes a list"),
        (RULE + "frames = [1]\nsprite.grid = [1, 1]", "'sprite.grid' holds for a whole asset"),
    ],
)
def test_a_bad_table_is_refused(config, message):
    with pytest.raises(UsageError, match=message):
        sprite_settings(config)


def test_editing_a_mask_rebuilds_its_sprite(game):
    game.write("a.png", ART)
    game.write("assetproc.toml", "[[rule]]\nmatch = 'a.png'\nsprite.shapes.hit.mask = 'masks\\{stem}.png'")
    areas = []
    for width in (2, 3):
        game.write("masks/a.png", png(blocks((8, 4), (0, 0, width, 1))))
        game.run("build")
        areas.append(game.sidecar("a.png")["frames"][0]["shapes"]["hit"]["area"])
    assert areas == [2, 3]


@pytest.mark.parametrize(("size", "layers"), [((1, 1), 1025), ((16384, 16384), 9)])
def test_a_small_file_cannot_ask_for_endless_work(tmp_path, size, layers):
    data = aseprite(size, [layer(f"hitbox{number}") for number in range(layers)])
    assert codes(configured(tmp_path, data, name="a.ase")) == ["error too-large"]


def test_a_layer_and_a_slice_that_would_be_one_shape_are_a_warning(tmp_path):
    data = aseprite(
        (2, 1), [layer("art"), layer("@x"), cel(0, "##"), cel(1, "#"), named_slice("@x", {0: (1, 0, 1, 1)})]
    )
    result = configured(tmp_path, data, name="a.ase")
    assert (shape_boxes(result, "x"), codes(result)) == ([(0, 0, 1, 1)], ["warning bad-setting"])


@pytest.mark.parametrize(("name", "is_meant"), [("hitbox", False), ("'@féet'", False), ("'Hit Box'", True)])
def test_a_table_that_misspells_an_automatic_shape_is_a_warning(tmp_path, name, is_meant):
    result = configured(tmp_path, FIGHTER, f"shapes.{name}.method = 'box'", name="a.ase")
    assert codes(result) == ([] if is_meant else ["warning bad-setting"])


@pytest.mark.parametrize(
    ("config", "cause"), [("color = '#010203'", "color = '#010203'"), ("shapes.x.layer = 'art'", "the layer 'art'")]
)
def test_the_warning_for_an_empty_frame_names_what_emptied_it(tmp_path, config, cause):
    data = aseprite((1, 1), [layer("art"), cel(0, "#")])
    assert cause in said(configured(tmp_path, data, config, name="a.ase"))


def test_a_box_that_is_painted_past_its_frame_is_a_warning(tmp_path):
    (tmp_path / "m.png").write_bytes(png("........ .##..... ........ ........"))
    result = configured(tmp_path, ART, "grid = 'islands'\nshapes.hit.mask = 'm.png'")
    assert shape_boxes(result, "hit") == [(1, 1, 2, 2), None]
    assert said(result).startswith("warning bad-setting: the mask 'm.png' has pixels outside every frame, as at (2, 1)")
    data = aseprite((3, 1), [layer("art"), layer("hitbox"), cel(0, "#"), cel(1, "###")])
    assert "the layer 'hitbox' has pixels outside" in said(configured(tmp_path, data, "grid = 'islands'", name="a.ase"))
    (tmp_path / "m.png").write_bytes(ART)  # a mask may cover art that no frame shows
    assert codes(configured(tmp_path, ART, "rects = [[0, 0, 2, 2]]\nshapes.hit.mask = 'm.png'")) == []


def test_a_colour_of_a_lossy_mask_is_a_warning(tmp_path):
    mask = Image.new("RGB", (32, 32))
    mask.paste("#fe0000", (3, 3, 29, 29))
    (tmp_path / "m.jpg").write_bytes(saved(mask, "JPEG"))
    result = configured(
        tmp_path, png(blocks((32, 32))), "method = 'none'\nshapes.hit = {mask='m.jpg', color='#fe0000'}"
    )
    assert shape_boxes(result, "hit") not in ([None], [(3, 3, 29, 29)])
    assert "the mask 'm.jpg' has lossy compression, so color = '#fe0000' misses pixels" in said(result)


def test_the_markers_in_a_mask_count_though_the_art_is_lossy(tmp_path):
    (tmp_path / "m.png").write_bytes(png("b..b .... b..b"))
    art = saved(Image.new("RGB", (4, 3)), "JPEG")
    result = configured(tmp_path, art, "shapes.hit = { mask = 'm.png', marker_color = '#2828c8' }", name="a.jpg")
    assert (shape_boxes(result, "hit"), codes(result)) == ([(0.5, 0.5, 3.5, 2.5)], [])
