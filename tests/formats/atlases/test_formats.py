import io
import json
import plistlib

import pytest
from PIL import Image

from tests.formats.atlases.samples import (
    ATLASES,
    COCOS_FRAMES,
    FORMAT_3,
    HULL,
    IMAGE,
    MONOGAME_FRAMES,
    TRIM,
    cocos,
    frame_names,
    monogame,
    names,
    packed,
    plist,
    rects,
    spritemap,
    tsj,
    tsx,
    unity,
    with_atlas,
)
from tests.images import boxes, codes, measure


@pytest.mark.parametrize("name", ATLASES)
@pytest.mark.parametrize("from_windows", [False, True])
def test_each_format_gives_upright_untrimmed_frames(tmp_path, name, from_windows):
    text = "\ufeff" + ATLASES[name].replace("\n", "\r\n").replace("  ", "\t") if from_windows else ATLASES[name]
    result = with_atlas(tmp_path, name, text)
    assert result.diagnostics == []
    found = [(frame.name, frame.rect[2:], frame.rotated, frame.size, frame.hull) for frame in result.record.frames]
    assert found == [("flat é", (3, 2), False, (8, 6), HULL), ("turned", (2, 3), True, (8, 6), HULL)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps({"frames": {"f": packed(0, False, pivot={"x": 0.25, "y": 1})}})),
        ("a.json", json.dumps({"frames": {"f": packed(0, False, anchor={"x": 0.25, "y": 1})}})),
        ("a.json", monogame({"f": MONOGAME_FRAMES["turned"] | {"pivot": {"x": 0.25, "y": 1}}})),
        (
            "a.xml",
            f'<TextureAtlas><SubTexture x="0" y="0" width="3" height="2" pivotX="2" pivotY="6" {TRIM}/></TextureAtlas>',
        ),
    ],
)
def test_a_pivot_is_the_origin_unless_one_is_set(tmp_path, name, text):
    assert boxes(with_atlas(tmp_path, name, text, origin="auto")) == [(2, -5, 5, -3)]
    assert boxes(with_atlas(tmp_path, name, text, origin="center")) == [(0, -2, 3, 0)]


def test_combine_lays_origin_on_origin(tmp_path):
    frames = {"a": packed(0, False, pivot={"x": 0, "y": 0}), "b": packed(0, False, pivot={"x": 1, "y": 1})}
    assert boxes(with_atlas(tmp_path, "a.json", json.dumps({"frames": frames}), origin="auto", combine=True)) == [
        (-4, -5, 7, 3)
    ]


def test_aseprites_tags_durations_and_slices(game):
    def key(frame, width):
        return {"frame": frame, "bounds": {"x": 1, "y": 2, "w": width, "h": 3}}

    frames = [packed(0, False, filename=str(index), duration=100 + index) for index in range(4)]
    slices = [{"name": "hurt", "keys": [key(1, 2), key(3, 0)]}]
    game.write(
        "a.json",
        json.dumps({"frames": frames, "meta": {"frameTags": [{"name": "run", "from": 1, "to": 2}], "slices": slices}}),
    )
    game.write("a.png", IMAGE)
    game.run("build", "a.png")
    sprite, hurt = game.sidecar("a.png"), {"hurt": {"min": [-3, -1], "max": [-1, 2]}}
    assert sprite["tags"] == [{"name": "run", "from": 1, "to": 2}]
    assert [(f["duration_ms"], f.get("slices")) for f in sprite["frames"]] == [
        (100, None),
        (101, hurt),
        (102, hurt),
        (103, None),
    ]


def test_monogame_extendeds_frames_are_untrimmed_and_upright(tmp_path):
    untrimmed = {"frame": MONOGAME_FRAMES["turned"]["frame"], "rotated": 90.0}
    result = with_atlas(tmp_path, "a.json", monogame(MONOGAME_FRAMES | {"whole": untrimmed}))
    assert result.diagnostics == []
    assert [(frame.name, frame.rect, frame.rotated, frame.size, frame.hull) for frame in result.record.frames] == [
        ("flat é", (0, 0, 3, 2), False, (8, 6), HULL),
        ("turned", (4, 0, 2, 3), True, (8, 6), HULL),
        ("whole", (4, 0, 2, 3), True, (3, 2), [(x - 4, y - 1) for x, y in HULL]),
    ]


def test_monogame_extendeds_atlas_is_found_by_its_filename(game):
    """MonoGame's content pipeline forbids an atlas file with the same stem as its image."""
    game.write("hero-texture.png", IMAGE)
    game.write("hero.json", monogame(MONOGAME_FRAMES, filename="hero-texture.png"))
    assert game.codes("build", ".") == []
    assert frame_names(game, "hero-texture.png") == ["flat é", "turned"]


def test_a_monogame_extended_frame_at_another_angle_costs_only_itself(tmp_path):
    frames = MONOGAME_FRAMES | {"turned": MONOGAME_FRAMES["turned"] | {"rotated": 45}}
    result = with_atlas(tmp_path, "a.json", monogame(frames))
    assert (rects(result), codes(result)) == ([(0, 0, 3, 2), (0, 0, 0, 0)], ["warning bad-atlas"])


def test_starlings_pivot_carries_through_an_animation(tmp_path):
    entries = [("run0", 'pivotX="1" pivotY="2"'), ("run1", ""), ("jump0", "")]
    text = "".join(f'<SubTexture name="{name}" x="0" y="0" width="3" height="2" {pivot}/>' for name, pivot in entries)
    frames = with_atlas(tmp_path, "a.xml", f"<TextureAtlas>{text}</TextureAtlas>", origin="auto").record.frames
    assert [frame.origin for frame in frames] == [(1, 2), (1, 2), (1.5, 1)]


def test_aseprites_inner_padding_is_no_part_of_the_frame(tmp_path):
    frame = {"name": "f", "frame": {"x": 3, "y": 0, "w": 3, "h": 3}, "duration": 1, "sourceSize": {"w": 1, "h": 1}}
    text = json.dumps({"frames": [frame | {"spriteSourceSize": {"x": 0, "y": 0, "w": 1, "h": 1}}]})
    (found,) = with_atlas(tmp_path, "a.json", text).record.frames
    assert (found.name, found.box.min) == ("f", (0, -1))


def test_libgdx_lines_may_end_in_a_bare_return(tmp_path):
    assert names(with_atlas(tmp_path, "a.atlas", "a.png\rf\rbounds:0,0,1,1\r")) == ["f"]


def test_libgdx_regions_get_their_index_back(tmp_path):
    text = "a.png\nwalk\nbounds:0,0,1,1\nindex:1\nwalk\nbounds:1,0,1,1\nindex:2\n"
    assert [frame.name for frame in with_atlas(tmp_path, "a.atlas", text).record.frames] == ["walk_1", "walk_2"]


def test_a_libgdx_name_may_hold_a_colon_and_a_region_fields_of_its_own(tmp_path):
    text = "a.png\nsize:9,3\nui:f\nbounds:0,0,1,1\nlife:3\nui:g\nindex:2\nbounds:1,0,1,1\n"
    text += "h\nlife:3\nbounds:2,0,1,1\n\ni\nbounds:3,0,1,1"
    result = with_atlas(tmp_path, "a.atlas", text)
    assert (names(result), result.diagnostics) == (["ui:f", "ui:g_2", "h", "i"], [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.json",
            json.dumps({"frames": {"run": packed(0, False), "r": packed(4, True), "idle": packed(0, False)}}).replace(
                '"r"', '"run"'
            ),
        ),
        (
            "a.plist",
            plist({"run": cocos(0, False), "r": cocos(4, True), "idle": cocos(0, False)}).replace(">r<", ">run<"),
        ),
    ],
)
def test_a_key_that_repeats_is_a_frame_each_time(tmp_path, name, text):
    result = with_atlas(tmp_path, name, text)
    assert (names(result), [rect[0] for rect in rects(result)]) == (["run", "run", "idle"], [0, 4, 0])


def test_a_frame_that_says_it_is_not_trimmed_is_not_shifted(tmp_path):
    result = with_atlas(tmp_path, "a.json", json.dumps({"frames": {"f": packed(0, False, trimmed=False)}}))
    assert (result.record.frames[0].size, boxes(result)) == ((3, 2), [(0, 0, 3, 2)])


@pytest.mark.parametrize(
    ("stored", "flips", "hull"),
    [
        ('x="0" w="3" h="2"', "", HULL),
        ('x="0" w="3" h="2"', 'flipX="true"', [(8 - x, y) for x, y in HULL]),
        ('x="4" w="2" h="3" rotated="true"', 'flipX="true"', [(8 - x, y) for x, y in HULL]),
        ('x="4" w="2" h="3" rotated="true"', 'flipY="true"', [(x, 6 - y) for x, y in HULL]),
    ],
)
def test_sparrows_short_keys_and_flips(tmp_path, stored, flips, hull):
    result = with_atlas(tmp_path, "a.xml", f'<TextureAtlas><SubTexture y="0" {stored} {flips} {TRIM}/></TextureAtlas>')
    assert (set(result.record.frames[0].hull), result.diagnostics) == (set(hull), [])


@pytest.mark.parametrize(
    "data",
    [
        plist(
            {
                "f": {
                    "x": 0,
                    "y": 0,
                    "width": 3,
                    "height": 2,
                    "offsetX": 1.5,
                    "offsetY": 1,
                    "originalWidth": -8,
                    "originalHeight": 6,
                }
            }
        ),
        plist({"f": {"frame": "{{0, 0}, {3, 2}}", "offset": "{1.5, 1}", "sourceSize": "{8, 6}"}}, format=1),
        plist({"f": cocos(0, False) | {"offset": "{1,1}", "sourceColorRect": "{{4,1},{3,2}}"}}, format=2),
        plist({"f": COCOS_FRAMES["turned"]}, plistlib.FMT_BINARY, format=2),
    ],
    ids=["format 0", "format 1", "rounded offset", "binary"],
)
def test_cocos2ds_other_layouts(tmp_path, data):
    (frame,) = with_atlas(tmp_path, "a.plist", data).record.frames
    assert (frame.size, frame.hull) == ((8, 6), HULL)


def test_a_cocos2d_frame_of_no_stated_size_keeps_its_centre(tmp_path):
    text = plist({"f": {"x": 0, "y": 0, "width": 3, "height": 2, "offsetX": -0.5, "offsetY": 2}})
    result = with_atlas(tmp_path, "a.plist", text, origin="center")
    assert (result.record.frames[0].size, boxes(result)) == ((4, 6), [(-2, -3, 1, -1)])


def test_a_plists_number_of_the_wrong_type_costs_at_most_its_frame(tmp_path):
    text = plist({name: {"x": x, "y": 0, "width": 3, "height": 2} for name, x in (("bad", 1), ("good", 4))})
    result = with_atlas(tmp_path, "a.plist", text.replace(">1<", "><").replace(">4<", ">4.0<"))
    assert (rects(result), codes(result)) == ([(0, 0, 0, 0), (4, 0, 3, 2)], ["warning bad-atlas"])


def test_a_plist_describes_the_real_file_of_its_resolution(game):
    game.write("a.png", IMAGE)
    game.write("a-hd.png", IMAGE)
    game.write("a-hd.plist", plist(COCOS_FRAMES, realTextureFileName="a-hd.png"))
    game.run("build", ".")
    assert [len(game.sidecar(image)["frames"]) for image in ("a.png", "a-hd.png")] == [1, 2]


def test_cocos2ds_anchor_counts_from_the_bottom_and_aliases_come_last(tmp_path):
    frames = {
        "f": cocos(0, False, FORMAT_3) | {"anchor": "{0.25,0}", "aliases": ["f", "too"]},
        "g": cocos(4, True, FORMAT_3),
    }
    found = with_atlas(tmp_path, "a.plist", plist(frames, format=3), origin="auto").record.frames
    assert [(frame.name, frame.origin) for frame in found] == [("f", (2, 6)), ("g", (4, 3)), ("too", (2, 6))]


def test_unity_counts_from_the_bottom(tmp_path):
    text = unity(
        ("007", (0, 1, 3, 2), "alignment: 0", "pivot: {x: 0, y: 0}"),
        ("off", (3.6, 0, 2.3, 2.9), "alignment: 7"),
        ("'é: 1'", (4, 0, 4, 2), "alignment: 9", "pivot: {x: .25, y: 1}"),
    )
    result = with_atlas(tmp_path, "a.png.meta", "\ufeff" + text.replace("\n", "\r\n"), origin="auto")
    assert (names(result), result.diagnostics) == (["007", "off", "é: 1"], [])
    assert rects(result) == [(0, 0, 3, 2), (4, 0, 2, 3), (4, 1, 4, 2)]
    assert [frame.origin for frame in result.record.frames] == [(1.5, 1), (1, 3), (1, 0)]


@pytest.mark.parametrize("text", [unity(("left over", (0, 0, 1, 1)), mode=1), unity(), '{"ver": "1.0", "uuid": ""}'])
def test_a_meta_that_slices_nothing_leaves_the_image_whole(tmp_path, text):
    result = with_atlas(tmp_path, "a.png.meta", text)
    assert (names(result), result.diagnostics) == (["a"], [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.tsx", tsx(grid='tilewidth="2" tileheight="1" margin="1" spacing="1"')),
        ("t.tsj", tsj(tilewidth=2, tileheight=1, margin=1, spacing=1)),
    ],
)
def test_a_tilesets_tiles_are_the_frames(tmp_path, name, text):
    result = with_atlas(tmp_path, name, text)
    assert (names(result), rects(result)) == (["a_0", "a_1", "a_2"], [(1, 1, 2, 1), (4, 1, 2, 1), (7, 1, 2, 1)])


@pytest.mark.parametrize(("color_key", "box"), [("auto", (1, 0, 2, 1)), ("none", (0, 0, 3, 1))])
def test_a_tilesets_transparent_colour_is_clear_unless_a_key_is_set(tmp_path, color_key, box):
    image = Image.new("RGB", (3, 1), "#00ff00")
    image.putpixel((1, 0), (9, 9, 9))
    image.save(saved := io.BytesIO(), "PNG")
    (tmp_path / "t.tsx").write_text(tsx(grid='tilewidth="3" tileheight="1"', more='trans="00FF00"'))
    assert boxes(measure(tmp_path, saved.getvalue(), atlases=("t.tsx",), color_key=color_key)) == [box]


@pytest.mark.parametrize(("part", "found"), [("", ["a"]), ('x="4" y="0" width="2" height="3"', ["a_7"])])
def test_a_collections_tile_is_the_whole_image_or_a_part(tmp_path, part, found):
    tile = f'<tile id="7" {part}><image source="a.png" width="9" height="3"/></tile>'
    assert names(with_atlas(tmp_path, "t.tsx", f'<tileset tilewidth="9" tileheight="3">{tile}</tileset>')) == found


def test_animates_parts_are_set_upright(tmp_path):
    text = "\ufeff" + spritemap(("0000", 0, 0, 3, 2, False), ("0001", 4, 0, 2, 3, True))
    hull = [(x - 4, y - 1) for x, y in HULL]
    assert [frame.hull for frame in with_atlas(tmp_path, "spritemap1.json", text).record.frames] == [hull, hull]
