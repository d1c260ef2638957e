"""A plain build reads the files of Godot, Tiled, LDtk and Unity."""

import json
import subprocess

import pytest

from tests.conftest import needs, slashed
from tests.project.projects import PLAIN, STRIP, cuts, grid, regions, scene, sprite

WHOLE = [(0, 0, 64, 32)]


def test_godots_sprites_and_regions(game):
    text = scene(
        regions("d", (0, 0, 16, 32), (32, 0, 16, 32)),
        regions("e", (20, 1, 10, 30), (2, 1, 7, 5)),
        regions("f", (0, 0, 16, 16), (17, 0, 16, 16)),
        '[sub_resource type="GDScript" id="s"]\nscript/source = "\n[node \\"x\\"]\nhframes = 9\n"',
        sprite("hframes = 4", "vframes = 2"),
        sprite("hframes = 3", image="b"),
        sprite("hframes = 2", "region_enabled = true", "region_rect = Rect2(10, 12, 20, 8)", image="c"),
        sprite("region_rect = Rect2(0, 0, 8, 8)", image="g"),
        sprite("region_enabled = true", "region_rect = Rect2(0, 0, 640, 32)", image="h"),
        images="abcdefgh",
    )
    assert cuts(game, {"project.godot": "", "scenes/s.tscn": text}, "abcdefgh") == {
        "a": grid(16, 16, 4, 2),
        "b": [(0, 0, 21, 32), (21, 0, 22, 32), (43, 0, 21, 32)],
        "c": [(10, 12, 10, 8), (20, 12, 10, 8)],
        "d": grid(16, 32, 4),
        "e": [(2, 1, 7, 5), (20, 1, 10, 30)],
        "f": grid(16, 16, 3, spacing=(1, 1)),
        "g": [(0, 0, 64, 32)],
        "h": [(0, 0, 64, 32)],
    }
    assert "It is cut into 8 frames by scenes/s.tscn." in slashed(game.run("show", "art/a.png").stdout)


def test_godot_4s_tile_sets(game):
    source = '[sub_resource type="TileSetAtlasSource" id="s{0}"]\ntexture = ExtResource("{0}")\n'.format
    spaced = "margins = Vector2i(4, 2)\nseparation = Vector2i(2, 0)\ntexture_region_size = Vector2i(20, 10)"
    assert cuts(game, {"t.tscn": scene(source("a"), source("b") + spaced, images="ab")}, "ab") == {
        "a": grid(16, 16, 4, 2),
        "b": grid(20, 10, 2, 3, (4, 2), (2, 0)),
    }


@pytest.mark.engine
def test_what_godot_3_itself_saves(game):
    script = """extends SceneTree
func texture(name):
    var texture = ImageTexture.new()
    texture.take_over_path("res://art/%s.png" % name)
    return texture
func _init():
    var tiles = TileSet.new()
    tiles.create_tile(0)
    tiles.tile_set_texture(0, texture("a"))
    tiles.tile_set_region(0, Rect2(0, 0, 64, 32))
    tiles.tile_set_tile_mode(0, TileSet.ATLAS_TILE)
    tiles.autotile_set_size(0, Vector2(20, 15))
    tiles.autotile_set_spacing(0, 2)
    ResourceSaver.save("res://tiles.tres", tiles)
    var sprite = Sprite.new()
    sprite.add_to_group("foes", true)
    sprite.texture = texture("b")
    sprite.hframes = 2
    var scene = PackedScene.new()
    scene.pack(sprite)
    ResourceSaver.save("res://sprite.tscn", scene)
    quit()
"""
    game.write("project.godot", "config_version=4\n")
    game.write("save.gd", script)
    subprocess.run([needs("godot3-server"), "-s", "save.gd"], capture_output=True, timeout=60)
    assert cuts(game, {}, "ab") == {"a": grid(20, 15, 3, 2, spacing=(2, 2)), "b": grid(32, 32, 2)}


def test_each_godot_project_has_its_own_root_and_a_uid_beats_a_path(game):
    for name, frames in (("one", 2), ("two", 4)):
        game.write(f"{name}/project.godot", "")
        game.write(f"{name}/Art/A.png", PLAIN)
        game.write(f"{name}/moved.png", PLAIN)
        game.write(f"{name}/moved.png.import", '[remap]\nuid="uid://b1"\n')
        text = scene(sprite(f"hframes = {frames}"), sprite(f"vframes = {frames}", image="b"), images="ab")
        text = text.replace('path="res://art/b', 'uid="uid://b1" path="res://art/b')
        game.write(f"{name}/scenes/s.tscn", "\ufeff" + text.replace("\n", "\r\n"))
    game.run("build", ".")
    paths = ("one/Art/A.png", "one/moved.png", "two/Art/A.png", "two/moved.png")
    assert [game.sidecar(path)["frames"][0]["rect"][2:] for path in paths] == [[32, 32], [64, 16], [16, 32], [64, 8]]


def test_a_uid_that_was_copied_with_its_image_leaves_the_path_to_decide(game):
    files = {f"art/{name}.png.import": 'uid="uid://b1"' for name in "ab"}
    files["s.tscn"] = scene(sprite("hframes = 2")).replace("path=", 'uid="uid://b1" path=')
    assert cuts(game, files, "ab") == {"a": grid(32, 32, 2), "b": WHOLE}


def test_a_texture_made_unique_is_found_by_its_import(game):
    imported = f'"res://.godot/imported/a.png-{"0f" * 16}.ctex"'
    unique = f'[sub_resource type="CompressedTexture2D" id="a"]\nload_path = {imported}'
    text = scene(unique, sprite("hframes = 2", '"metadata/vie à 2" = 3').replace("Ext", "Sub"), images="")
    assert cuts(game, {"s.tscn": text, "art/a.png.import": f"[remap]\npath={imported}"}, "a") == {"a": grid(32, 32, 2)}


def test_tiled_and_ldtk(game):
    tileset = '<tileset tilewidth="{1}" tileheight="16" {2}><image source="../art/{0}.png" {3}/></tileset>'.format
    tiles = {"tilewidth": 32, "tileheight": 8, "tilecount": 8}
    ldtk = [{"relPath": "../art/f.png", "tileGridSize": 14, "padding": 1, "spacing": 2}, {"tileGridSize": 16}]
    files = {
        "maps/a.tsx": tileset("a", 16, "", 'width="64" height="32"'),
        "maps/h.tsx": tileset("h", 32, "", 'width="32" height="32"'),
        "maps/m.tmx": "<map>" + tileset("b", 20, 'spacing="2"', "") + "</map>",
        "maps/c.tsj": json.dumps({"image": "../art/c.png", **tiles}),
        "maps/m.json": json.dumps({"tilesets": [{"firstgid": 1, "image": "..\\art\\d.png", **tiles}]}),
        "maps/m.tmj": json.dumps({"tilesets": [], "layers": [{"layers": [{"image": "../art/e.png"}]}]}),
        "maps/w.ldtk": json.dumps({"defs": {"tilesets": ldtk}, "levels": [{"bgRelPath": "../art/g.png"}]}),
        "art/e.png": STRIP,
        "art/g.png": STRIP,
        "src/App.tsx": "export const App = () => <div/>;",
        "src/stats.json": '// a comment\n{"tilewidth": 3}',
    }
    assert cuts(game, files, "abcdefgh") == {
        "a": grid(16, 16, 4, 2),
        "b": grid(20, 16, 3, spacing=(2, 2)),
        "c": grid(32, 8, 2, 4),
        "d": grid(32, 8, 2, 4),
        "e": [(0, 0, 64, 16)],
        "f": grid(14, 14, 4, 2, (1, 1), (2, 2)),
        "g": [(0, 0, 64, 16)],
        "h": grid(32, 16, 2, 2),
    }


def test_project_files_as_other_programs_save_them(game):
    tileset = '<tileset tilewidth="16" tileheight="32"><image source="../art/b.png"/></tileset>'
    files = {
        "old mac.tscn": scene(sprite("hframes = 2")).replace("\n", "\r"),
        "maps/wide.tsx": tileset.encode("utf-16"),
        "reals.ldtk": json.dumps({"defs": {"tilesets": [{"relPath": "art/c.png", "tileGridSize": 16.0}]}}),
    }
    assert cuts(game, files, "abc") == {"a": grid(32, 32, 2), "b": grid(16, 32, 4), "c": grid(16, 16, 4, 2)}


def test_a_damaged_project_file_is_named_and_costs_only_what_it_states(game):
    good = scene(sprite("hframes = 2"))
    damaged = {
        "conflict.tscn": good.replace("hframes", "<<<<<<< HEAD\nhframes"),
        "cut.tscn": good[:-16],
        "empty.tres": "",
        "far.ldtk": json.dumps({"defs": {"tilesets": [{"relPath": "art/a.png", "tileGridSize": 8, "spacing": 2**70}]}}),
        "number.tscn": good.replace("= 2", "= 1e999"),
        "pointer.tmx": "version https://git-lfs.github.com/spec/v1\n",
        "short.ldtk": '{"defs": {"tilesets": [',
        "tags.tsx": '<tileset tilewidth="0" tileheight="8"><image source="art/a.png"/></tileset>',
        "text.tscn": b"\xff\x00",
        "wrong.tmj": "[1]",
    }
    ring = '[ext_resource path="ring.tscn" id="r"]\n[node name="r" instance=ExtResource("r")]'
    for name, content in (damaged | {"good.tscn": good, "ring.tscn": scene(ring), "art/a.png": PLAIN}).items():
        game.write(name, content)
    lines = [line.split(": ")[:2] for line in game.run("build", ".", status=1).stderr.splitlines()]
    assert [name for name, _ in lines] == list(damaged)
    assert [name for name, what in lines if "error" in what] == ["far.ldtk", "pointer.tmx", "short.ldtk", "wrong.tmj"]
    assert len(game.sidecar("art/a.png")["frames"]) == 2
