"""A build where a project's uses of one image do not simply add up to a grid."""

import json

import pytest

from tests.project.projects import PLAIN, STRIP, cuts, grid, regions, scene, sprite

WHOLE = [(0, 0, 64, 32)]


def frames_of(image, *rects):
    listed = ", ".join(f'{{"texture": SubResource("{image}{index}")}}' for index in range(len(rects)))
    return f'{regions(image, *rects)}\n[sub_resource type="SpriteFrames" id="f"]\nanimations = [{listed}]'


def test_a_use_of_the_whole_image_beats_a_guess_and_a_cut_beats_both(game):
    files = {f"art/{name}.png": STRIP for name in "abcd"} | {
        "s.tscn": scene(sprite(), sprite(image="b"), images="ab"),
        "t.tscn": scene(sprite("hframes = 4", image="b"), images="b"),
        "art/c.png.meta": "fileFormatVersion: 2\nTextureImporter:\n  spriteMode: 1\n",
        "ours.tscn": "; Written by assetproc\n" + scene(sprite(image="d"), images="d"),
    }
    assert [len(frames) for frames in cuts(game, files, "abcd", ["guessed-grid"]).values()] == [1, 4, 1, 4]


def test_files_that_disagree_are_named(game):
    files = {f"{name}.tscn": scene(sprite(f"hframes = {count}")) for name, count in (("r", 2), ("s", 4), ("t", 4))}
    assert cuts(game, files, "a", ["bad-setting"]) == {"a": grid(16, 32, 4)}
    assert "16x32 as s.tscn states, but r.tscn cuts it into 32x32" in game.run("build", ".").stderr
    assert game.codes("build", ".", "--grid", "32") == []


def test_a_portrait_cropped_from_a_sprite_does_not_cut_it(game):
    files = {"hero.tscn": scene(sprite()), "hud.tscn": scene(regions("a", (20, 0, 12, 12)))}
    assert cuts(game, files, "a") == {"a": WHOLE}


def test_one_region_of_what_looks_like_a_sheet_is_doubtful(game):
    files = {"art/a.png": STRIP, "hud.tscn": scene(regions("a", (2, 2, 9, 9)))}
    assert cuts(game, files, "a", ["looks-like-sheet"]) == {"a": [(2, 2, 9, 9)]}


def test_an_animation_keeps_its_wider_frames(game):
    rects = [*grid(16, 16, 4), (0, 16, 32, 16)]
    assert cuts(game, {"s.tscn": scene(frames_of("a", *rects))}, "a") == {"a": rects}


def test_an_animation_that_a_tile_set_cuts_through_is_named(game):
    tiles = scene('[sub_resource type="TileSetAtlasSource" id="s"]\ntexture = ExtResource("a")')
    files = {"tiles.tscn": tiles, "torch.tscn": scene(frames_of("a", *grid(16, 32, 2)))}
    assert cuts(game, files, "a", ["bad-setting"]) == {"a": grid(16, 16, 4, 2)}


def test_regions_far_apart_show_no_spacing(game):
    rects = [(0, 0, 10, 10), (52, 0, 10, 10)]
    assert cuts(game, {"s.tscn": scene(regions("a", *rects))}, "a") == {"a": rects}


def test_frames_that_overhang_the_image_are_still_frames(game):
    assert cuts(game, {"s.tscn": scene(frames_of("a", *grid(16, 40, 4)))}, "a") == {"a": grid(16, 32, 4)}


@pytest.mark.parametrize("region", [(0, 0, 640, 20), (24, 0, 64, 32), (-24, 0, 64, 32)])
def test_a_texture_that_repeats_is_whole(game, region):
    text = scene(sprite("region_enabled = true", f"region_rect = Rect2{region}"))
    assert cuts(game, {"s.tscn": text}, "a") == {"a": WHOLE}


def test_a_map_that_has_lost_its_images_finds_them_by_name_and_size(game):
    tile = {"firstgid": 1, "tilewidth": 32, "tileheight": 16, "imagewidth": 64, "imageheight": 32}
    paths = ["../../Desktop/A.png", "C:\\art\\b.png", "../source/d.png"]
    tilesets = [*({**tile, "image": path} for path in paths), {**tile, "image": "c.png", "imagewidth": 96}]
    moved = '<tileset tilewidth="16" tileheight="16"><image source="e.png" width="64" height="32"/></tileset>'
    files = {"maps/m.json": json.dumps({"tilesets": tilesets}), "maps/e.tsx": moved, "source/d.png": PLAIN}
    found = cuts(game, files, "abcde")
    assert found == {"a": grid(32, 16, 2, 2), "b": grid(32, 16, 2, 2), "c": WHOLE, "d": WHOLE, "e": grid(16, 16, 4, 2)}


def test_an_ldtk_tileset_that_only_pictures_an_entity_is_not_cut_into_tiles(game):
    tilesets = [{"uid": uid, "relPath": f"art/{name}.png", "tileGridSize": 16} for uid, name in enumerate("abc")]
    sizes = [(64, 32), (64, 32), (16, 16)]
    entities = [{"tileRect": {"tilesetUid": uid, "x": 0, "y": 0, "w": w, "h": h}} for uid, (w, h) in enumerate(sizes)]
    defs = {"tilesets": tilesets, "entities": [*entities, {"tileRect": None}], "layers": [{"tilesetDefUid": 1}]}
    found = cuts(game, {"w.ldtk": json.dumps({"defs": defs})}, "abc")
    assert found == {"a": WHOLE, "b": grid(16, 16, 4, 2), "c": grid(16, 16, 4, 2)}
