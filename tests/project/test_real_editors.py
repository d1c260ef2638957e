"""A build reads what the real editors save, and puts the shapes where the editors put the art."""

import shutil

import numpy as np
import pytest

from tests.engines.programs import saved_by_tiled
from tests.godot4 import PROJECT, import_project, run_script
from tests.images import blocks, png
from tests.kinds.model.files import fbx, fbx_geometry, fbx_node
from tests.project.projects import PLAIN, grid

pytestmark = pytest.mark.engine

# This saves one scene for each sprite, and returns the box of the points at which Godot says that each one is opaque.
SPRITES = """
var boxes = {}
for image in ["margin", "zero", "nested", "offset"]:
    var sprite = Sprite2D.new()
    var atlas = AtlasTexture.new()
    atlas.atlas = load("res://%s.png" % image)
    atlas.region = Rect2(0, 4, 0, 12) if image == "zero" else Rect2(6, 4, 20, 12)
    atlas.margin = Rect2() if image == "zero" else Rect2(3, 9, 12, 20)
    sprite.texture = atlas.atlas if image == "offset" else atlas
    if image == "nested":
        sprite.texture = AtlasTexture.new()
        sprite.texture.atlas = atlas
        sprite.texture.region = Rect2(3, 9, 20, 12)
        sprite.texture.margin = Rect2(4, 2, 6, 8)
        atlas.margin = Rect2(3, 9, 12, 20)
    if image == "offset":
        sprite.hframes = 2
        sprite.centered = false
        sprite.offset = Vector2(-5, -31)
    var scene = PackedScene.new()
    scene.pack(sprite)
    ResourceSaver.save(scene, "res://%s.tscn" % image)
    var box = null
    for y in range(-40, 40):
        for x in range(-40, 40):
            if sprite.is_pixel_opaque(Vector2(x + 0.5, y + 0.5)):
                box = Rect2(x, y, 1, 1) if box == null else box.merge(Rect2(x, y, 1, 1))
    boxes[image] = [box.position.x, box.position.y, box.end.x, box.end.y]
    sprite.free()
return boxes
"""
TILES = """
var source = TileSetAtlasSource.new()
source.texture = load("res://tiles.png")
source.margins = Vector2i(4, 1)
source.separation = Vector2i(2, 0)
source.texture_region_size = Vector2i(12, 10)
source.create_tile(Vector2i(0, 0))
source.create_tile(Vector2i(1, 1), Vector2i(3, 2))
var tiles = TileSet.new()
tiles.add_source(source)
ResourceSaver.save(tiles, "res://tiles.tres")
var regions = [source.get_tile_texture_region(Vector2i(0, 0)), source.get_tile_texture_region(Vector2i(1, 1))]
return regions.map(func(r): return [r.position.x, r.position.y, r.size.x, r.size.y])
"""
BOUNDS = """
var model = load("res://ship.fbx").instantiate()
root.add_child(model)
var mesh = model.find_children("*", "MeshInstance3D")[0]
var box = mesh.global_transform * mesh.get_aabb()
return [box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z]
"""


def test_sprites_and_tiles_lie_where_godot_4_draws_them(game):
    game.write("project.godot", PROJECT)
    for name in ("margin", "zero", "nested", "offset"):
        game.write(f"{name}.png", png(blocks((64, 32), (9, 6, 10, 7))))
    game.write("tiles.png", PLAIN)
    import_project()
    drawn, regions = run_script(SPRITES), run_script(TILES)

    game.run("build", ".", "--strict")
    for name, box in drawn.items():
        assert box in [
            [*f["box"]["min"], *f["box"]["max"]] for f in game.sidecar(f"{name}.png")["frames"] if f["box"]
        ], name
    rects = [frame["rect"] for frame in game.sidecar("tiles.png")["frames"]]
    assert len(rects) == 4 * 3 - 5 and all(region in rects for region in regions)


@pytest.mark.parametrize("z_up", [False, True])
def test_an_fbx_has_the_size_and_the_pose_that_godot_4_gives_it(game, z_up):
    game.write("project.godot", PROJECT)
    triangle = fbx_geometry(2, [(0, 0, 0), (100, 0, 0), (0, 200, 50)])
    game.write("ship.fbx", fbx(fbx_node(1, "Ship") + triangle, [(1, 0), (2, 1)], centimetres=1, z_up=z_up))
    import_project()
    game.write("ship.fbx.import", (game / "ship.fbx.import").read_text().replace("root_scale=1.0", "root_scale=3.0"))
    shutil.rmtree(game / ".godot")  # Godot misses an edit that is made in the same second as its import.
    import_project()
    game.run("build", ".", "--strict")
    box = game.sidecar("ship.fbx")["box"]
    assert np.allclose(box["min"] + box["max"], run_script(BOUNDS), atol=1e-4)
    assert np.subtract(box["max"], box["min"]).max() == pytest.approx(6)


@pytest.mark.parametrize("form", ["tmx", "json"])
def test_a_map_that_tiled_has_saved(game, form):
    game.write("art/a.png", PLAIN)
    tileset = '<tileset firstgid="1" name="a" tilewidth="14" tileheight="13" spacing="2" margin="1">'
    image = '<image source="../art/a.png" width="64" height="32"/>'
    size = 'orientation="orthogonal" width="1" height="1" tilewidth="14" tileheight="13"'
    draft = game.write("maps/draft.tmx", f"<map {size}>{tileset}{image}</tileset></map>")
    saved = saved_by_tiled(draft, form)
    draft.unlink()
    game.write(f"maps/level.{form}", saved)
    game.run("build", "art", "--strict")
    assert [tuple(f["rect"]) for f in game.sidecar("art/a.png")["frames"]] == grid(14, 13, 4, 2, (1, 1), (2, 2))
