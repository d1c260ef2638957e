"""Frames from stated rectangles, islands, slices and a guessed grid, and which way of cutting wins."""

import json

import numpy as np
import pytest

from tests.aseprite import aseprite, cel, layer, named_slice, tags
from tests.images import blocks, boxes, codes, disc, marked, measure, picture, png, saved
from tests.kinds.sprite.configured import RULE, configured, said, shape_boxes

SHEET = png(np.tile(disc(16, 6), (1, 6)))


def rects(result):
    assert result.record, result.diagnostics
    return [frame.rect for frame in result.record.frames]


def described(folder, description):
    (folder / "a.json").write_text(json.dumps(description))
    return ("a.json",)


def test_stated_rects_keep_their_order_and_may_overlap(tmp_path):
    result = configured(tmp_path, png(".##. ..#."), f"grid = [1, 1]{RULE}sprite.rects = [[2, 0, 2, 2], [0, 0, 3, 1]]")
    assert [frame.name for frame in result.record.frames] == ["a_0", "a_1"]
    assert (boxes(result), codes(result)) == ([(0, 0, 1, 2), (1, 0, 3, 1)], [])


def test_a_rect_past_the_edge_is_an_error(tmp_path):
    message = said(measure(tmp_path, png(), rects=((1, 0, 2, 2),)))
    assert message.startswith("error bad-setting: the frame [1, 0, 2, 2] passes the edge of the 2x2 image")


def test_islands_are_frames_and_the_gap_decides_which_are_one(tmp_path):
    data = png(blocks((12, 4), (0, 0, 2, 2), (3, 0, 2, 3), (7, 1, 4, 3)))
    assert rects(measure(tmp_path, data, grid="islands")) == [(0, 0, 5, 3), (7, 1, 4, 3)]
    assert len(rects(measure(tmp_path, data, grid="islands", island_gap=1))) == 3
    assert codes(measure(tmp_path, png("..."), grid="islands")) == ["warning empty"]


def test_an_island_of_an_animation_holds_the_whole_of_its_movement(tmp_path):
    data = saved(picture("#....#"), save_all=True, append_images=[picture(".#...#")])
    assert rects(measure(tmp_path, data, grid="islands")) == [(0, 0, 2, 1), (5, 0, 1, 1)] * 2


def test_auto_cuts_a_sheet_unless_a_description_does_and_leaves_a_sprite_whole(tmp_path):
    result = measure(tmp_path, SHEET, grid="auto")
    assert (rects(result), codes(result)) == ([(x, 0, 16, 16) for x in range(0, 96, 16)], [])
    atlases = described(tmp_path, {"frames": {"one": {"frame": {"x": 0, "y": 0, "w": 32, "h": 16}}}})
    assert rects(measure(tmp_path, SHEET, atlases=atlases, grid="auto")) == [(0, 0, 32, 16)]
    assert [frame.name for frame in measure(tmp_path, png(disc(32, 14)), grid="auto").record.frames] == ["a"]


def test_a_guess_that_overrules_a_stated_spacing_says_so(tmp_path):
    (found,) = measure(tmp_path, SHEET, grid="auto", spacing=2).diagnostics
    assert found.message.startswith("the guessed grid has a margin of 0 and a spacing of 0, not the stated ones")


def test_slices_are_frames_with_their_pivots_but_for_those_that_are_shapes(tmp_path):
    slices = [
        named_slice("key", {0: (0, 0, 2, 2)}, pivot=(1, 2)),
        named_slice("door", {0: (3, -1, 3, 3)}),
        named_slice("hitbox", {0: (4, 0, 1, 2)}),
    ]
    data = aseprite((6, 2), [layer("art"), cel(0, "#..### ##.###"), *slices])
    result = configured(tmp_path, data, f"grid = 'slices'{RULE}sprite.origin = 'auto'", name="a.ase")
    assert [(f.name, f.rect, f.size, f.offset, f.origin) for f in result.record.frames] == [
        ("key", (0, 0, 2, 2), (2, 2), None, (1, 2)),
        ("door", (3, 0, 3, 2), (3, 3), (0, 1), (1.5, 1.5)),
    ]
    assert shape_boxes(result, "hitbox") == [None, (-0.5, -0.5, 0.5, 1.5)]


def test_the_slices_of_exported_json_are_frames_too(tmp_path):
    keys = [{"frame": 0, "bounds": {"x": 1, "y": 0, "w": 2, "h": 1}}]
    frames = [{"filename": "a", "frame": {"x": 1, "y": 0, "w": 3, "h": 1}}]
    atlases = described(tmp_path, {"frames": frames, "meta": {"slices": [{"name": "key", "keys": keys}]}})
    assert rects(measure(tmp_path, png("####"), atlases=atlases, grid="slices")) == [(2, 0, 2, 1)]
    assert "no Aseprite slices" in said(measure(tmp_path, png("####"), grid="slices"))


def test_a_grid_over_an_aseprite_file_spreads_its_tags_and_cuts_its_slices(tmp_path):
    first = [layer("art"), cel(0, "####"), named_slice("collider", {0: (1, 0, 2, 1)}), tags(("wet", 1, 1))]
    result = configured(tmp_path, aseprite((4, 1), first, [cel(0, "####")]), "grid = [2, 1]", name="a.ase")
    assert [(tag.first, tag.last) for tag in result.record.tags] == [(2, 3)]
    assert shape_boxes(result, "collider") == [(1, 0, 2, 1), (0, 0, 1, 1)] * 2


@pytest.mark.parametrize(
    ("place", "size", "offset"), [((0, 0), (2, 1), None), ((0, 0), (4, 4), (0, 0)), ((1, 2), (4, 4), (1, 2))]
)
def test_only_a_trimmed_frame_has_an_offset(tmp_path, place, size, offset):
    entry = {
        "frame": {"x": 0, "y": 0, "w": 2, "h": 1},
        "rotated": True,
        "trimmed": True,
        "spriteSourceSize": {"x": place[0], "y": place[1], "w": 2, "h": 1},
        "sourceSize": {"w": size[0], "h": size[1]},
    }
    (frame,) = measure(tmp_path, png("# #"), atlases=described(tmp_path, {"frames": {"a": entry}})).record.frames
    assert frame.offset == offset


@pytest.mark.parametrize("combine", [False, True])
def test_a_frame_says_that_its_atlas_mirrors_it(tmp_path, combine):
    entry = '<SubTexture name="a" x="0" y="0" width="3" height="1" flipX="true"/>'
    (tmp_path / "a.xml").write_text(f'<TextureAtlas imagePath="a.png">{entry}</TextureAtlas>')
    result = measure(tmp_path, png("#.."), atlases=("a.xml",), combine=combine)
    (frame,) = result.record.frames
    assert (frame.flip_x, frame.flip_y, boxes(result)) == (True, False, [(2, 0, 3, 1)])


def test_auto_cuts_by_the_grid_that_the_warning_names_though_markers_lie_on_its_seams(tmp_path):
    corners = [(left + x, y) for left in (0, 16, 32) for x in (0, 15) for y in (0, 15)]
    data = marked(np.tile(disc(16, 4), (1, 3)), *corners)
    assert any("sprite.grid = [16, 16]" in warning.message for warning in measure(tmp_path, data).diagnostics)
    assert rects(measure(tmp_path, data, grid="auto")) == [(x, 0, 16, 16) for x in (0, 16, 32)]


def test_islands_on_a_flat_background_are_a_warning_until_it_is_keyed(tmp_path):
    data = png("#bb#")
    assert "set sprite.color_key" in said(measure(tmp_path, data, grid="islands"))
    assert rects(measure(tmp_path, data, grid="islands", color_key="#2828c8")) == [(0, 0, 1, 1), (3, 0, 1, 1)]


def test_a_slice_whose_pivot_is_far_away_is_refused(tmp_path):
    data = aseprite((2, 2), [layer("a"), cel(0, "## ##"), named_slice("s", {0: (0, 0, 2, 2)}, pivot=(2**31 - 1, 0))])
    message = said(measure(tmp_path, data, name="a.ase", grid="slices"))
    assert message.startswith("error too-large: the slice 's' or its pivot reaches over 16384 pixels")


def test_a_stated_atlas_says_that_it_leaves_out_an_animations_later_pictures(tmp_path):
    data = saved(picture("#."), save_all=True, append_images=[picture(".#")])
    atlases = described(tmp_path, {"frames": {"one": {"frame": {"x": 0, "y": 0, "w": 2, "h": 1}}}})
    result = measure(tmp_path, data, atlases=atlases, atlas="a.json")
    assert boxes(result) == [(0, 0, 1, 1)]
    assert "cuts only the first of its 2 pictures" in said(result)


def test_an_image_with_no_shapes_needs_no_cutting(tmp_path):
    assert codes(configured(tmp_path, SHEET, "method = 'none'")) == []
    assert codes(configured(tmp_path, SHEET, "method = 'none'\nshapes.body.method = 'box'")) == ["warning guessed-grid"]


@pytest.mark.parametrize("grid", ["", "grid = [8, 8]"])
def test_the_setting_to_paste_undoes_a_margin_that_does_not_fit(tmp_path, grid):
    message = configured(tmp_path, SHEET, f"margin = 1\n{grid}").diagnostics[-1].message
    assert "set sprite.grid = [16, 16], sprite.margin = 0 and sprite.spacing = 0" in message
