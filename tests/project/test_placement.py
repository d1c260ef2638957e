"""Frames, origins and scales come out as the engine shows them, with no config."""

import json

import numpy as np
import pytest

from tests.images import blocks, png
from tests.project.projects import grid, scene, sprite

BOX = "v 0 0 0\nv 100 0 0\nv 0 200 100\nf 1 2 3\n"


def built(game, files, asset="art/a.png"):
    for name, content in files.items():
        game.write(name, content)
    assert game.codes("build", ".") == []
    return game.sidecar(asset)


def boxes(sidecar):
    return [frame["box"] and (*frame["box"]["min"], *frame["box"]["max"]) for frame in sidecar["frames"]]


def atlas_texture(name, region, margin=(0, 0, 0, 0)):
    heading = f'[sub_resource type="AtlasTexture" id="{name}"]'
    return f'{heading}\natlas = ExtResource("a")\nregion = Rect2{region}\nmargin = Rect2{margin}'


def test_trimmed_atlas_textures_lie_where_their_margins_put_them(game):
    textures = [
        atlas_texture("x", (0, 0, 8, 8), (12, 2, 24, 24)),
        atlas_texture("y", (8, 0, 8, 8), (12, 14, 24, 24)),
        atlas_texture("z", (16, 0, 8, 4), (12, 28, 24, 28)),
    ]
    sidecar = built(game, {"art/a.png": png(np.ones((8, 24))), "s.tscn": scene(*textures)})
    assert boxes(sidecar) == [(-4, -14, 4, -6), (-4, -2, 4, 6), (-4, 12, 4, 16)]
    assert {tuple(frame["size"]) for frame in sidecar["frames"]} == {(32, 32)}


def test_a_regions_side_of_0_is_the_images(game):
    textures = [atlas_texture("x", (0, 0, 0, 10)), atlas_texture("y", (0, 10, 0, 22))]
    sidecar = built(game, {"art/a.png": png(np.ones((32, 64))), "s.tscn": scene(*textures)})
    assert [frame["rect"] for frame in sidecar["frames"]] == [[0, 0, 64, 10], [0, 10, 64, 22]]


@pytest.mark.parametrize(
    ("nodes", "top"),
    [
        ([sprite("centered = false", "offset = Vector2(-16, -32)")], -16),
        ([sprite("centered = false", "offset = Vector2(-16, -32)"), sprite("offset = Vector2(0, -16)", name="b")], -16),
        ([sprite("offset = Vector2(0, -16)"), sprite(name="b")], 0),
    ],
    ids=["one", "two that agree", "two that do not"],
)
def test_a_sprites_offset_is_its_origin_if_all_its_uses_agree(game, nodes, top):
    files = {"art/a.png": png(blocks((32, 32), (0, 16, 32, 16))), "s.tscn": scene(*nodes)}
    assert boxes(built(game, files)) == [(-16, top, 16, top + 16)]
    game.run("build", ".", "--set", "sprite.origin=top-left")
    assert boxes(game.sidecar("art/a.png")) == [(0, 16, 32, 32)]


def test_an_animated_sprite_places_the_frames_of_a_resource_in_another_file(game):
    frames = scene('[resource]\nanimations = [{"frames": [{"texture": ExtResource("a")}]}]')
    node = '[node name="n" type="AnimatedSprite2D"]\nsprite_frames = ExtResource("f")\ncentered = false'
    files = {
        "art/a.png": png(np.ones((4, 6))),
        "f.tres": frames.replace("gd_scene", 'gd_resource type="SpriteFrames"'),
        "s.tscn": scene('[ext_resource path="res://f.tres" id="f"]', node, images=""),
    }
    assert boxes(built(game, files)) == [(0, 0, 6, 4)]


@pytest.mark.parametrize(
    ("lines", "origin"), [("alignment: 7", [16, 32]), ("alignment: 9\n  spritePivot: {x: 0.25, y: 0.75}", [8, 8])]
)
def test_a_single_unity_sprite_has_its_pivot(game, lines, origin):
    meta = f"TextureImporter:\n  spriteMode: 1\n  {lines}\n  spriteSheet:\n    sprites:\n    - alignment: 1\n"
    assert built(game, {"art/a.png": png(np.ones((32, 32))), "art/a.png.meta": meta})["frames"][0]["origin"] == origin


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.obj.import", "[params]\nnodes/root_scale=0.01\n"),
        ("m.obj.import", "[params]\nscale_mesh=Vector3(0.01, 0.01, 0.01)\n"),
        ("m.obj.meta", "ModelImporter:\n  meshes:\n    globalScale: 0.01\n  humanDescription:\n    globalScale: 1\n"),
        ("C.mgcb", "/processorParam:Scale=0.01\n/build:m.obj"),
    ],
)
def test_a_model_has_the_projects_scale_unless_a_setting_replaces_it(game, name, text):
    assert built(game, {"m.obj": BOX, name: text}, "m.obj")["box"]["max"] == [1, 2, 1]
    assert f"model.scale = 0.01 comes from {name}" in game.run("show", "m.obj").stdout
    game.write("assetproc.toml", "model.scale = 1")
    assert built(game, {}, "m.obj")["box"]["max"] == [100, 200, 100]


def test_a_triangle_picking_processor_gives_the_tag_its_vertices(game):
    sidecar = built(game, {"m.obj": BOX, "C.mgcb": "/processor:TrianglePickingProcessor\n/build:m.obj"}, "m.obj")
    assert [collider["type"] for collider in sidecar["colliders"]] == ["mesh"]


def test_ldtk_counts_a_partial_column(game):
    project = json.dumps({"defs": {"tilesets": [{"relPath": "art/a.png", "tileGridSize": 16}]}})
    frames = built(game, {"art/a.png": png(np.ones((32, 50))), "w.ldtk": project})["frames"]
    assert [(frame["rect"], frame["size"]) for frame in frames[3:5]] == [
        ([48, 0, 2, 16], [16, 16]),
        ([0, 16, 16, 16], [16, 16]),
    ]


def source(name, *lines):
    return "\n".join([f'[sub_resource type="TileSetAtlasSource" id="{name}"]\ntexture = ExtResource("a")', *lines])


def test_a_godot_tile_of_several_cells_is_one_frame(game):
    tiles = source("s", "separation = Vector2i(2, 0)", "1:0/size_in_atlas = Vector2i(2, 2)", "1:0/0 = 0")
    frames = built(game, {"art/a.png": png(np.ones((32, 52))), "s.tscn": scene(tiles)})["frames"]
    assert [frame["rect"] for frame in frames] == [[0, 0, 16, 16], [18, 0, 34, 32], [0, 16, 16, 16]]


def test_atlas_sources_with_different_grids_give_only_their_tiles(game):
    first = source("s", "margins = Vector2i(3, 5)", "texture_region_size = Vector2i(13, 10)", "0:0/0 = 0", "0:0/1 = 1")
    animated = ["0:0/animation_frame_0/duration = 1.0", "0:0/animation_frame_1/duration = 1.0", "0:0/0 = 0"]
    second = source("t", "margins = Vector2i(20, 16)", "texture_region_size = Vector2i(14, 14)", *animated)
    frames = built(game, {"art/a.png": png(np.ones((32, 64))), "s.tscn": scene(first, second)})["frames"]
    assert [tuple(frame["rect"]) for frame in frames] == [(3, 5, 13, 10), *grid(14, 14, 2, start=(20, 16))]
