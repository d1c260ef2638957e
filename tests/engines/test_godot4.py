"""The scenes and the tile sets that `export godot4` writes, as text and in the real Godot 4."""

import re

import numpy as np
import pytest

from assetproc.engines.godot.export.models import model_scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.models import Model, SphereCollider
from tests.engines.art import png, write_crate, write_hero, write_tiles
from tests.engines.programs import manual
from tests.geometry.volumes import solids
from tests.godot4 import PROJECT, import_project, run_script
from tests.kinds.model.colliders.building import glb


def sections(path):
    """Each section's heading, with its properties."""
    found = {}
    for block in path.read_text("utf-8").strip().split("\n\n"):
        heading, *lines = block.split("\n")
        if heading[0] != ";":
            found[heading] = dict(line.split(" = ", 1) for line in lines)
    return found


def test_a_sprite_differs_from_godot_3s_only_in_syntax_and_in_the_height_of_a_capsule(game):
    write_hero(game)
    for target in ("godot", "godot4"):
        game.run("export", target, "--out", target, "--strict")
    old, new = ((game / target / "hero.png.tscn").read_text("utf-8") for target in ("godot", "godot4"))
    expected = re.sub(r"(id=|SubResource\()(\d+)", r'\1"\2"', old)
    differences = {
        "format=2": "format=3",
        "extents = Vector2(4, 3)": "size = Vector2(8, 6)",
        "height = 16": "height = 24",
    }
    for before, after in differences.items():
        assert before in expected
        expected = expected.replace(before, after)
    assert new == expected


def test_a_tile_set(game):
    write_tiles(game)
    with open("assetproc.toml", "a") as config:
        config.write('[[rule]]\nmatch = "tiles.png"\nframes = ["1"]\nsprite.friction = 0\nsprite.category = 4\n')
    game.run("export", "godot4", "--out", "out", "--strict")
    found = sections(game / "out/tiles.png.tres")
    assert found == {
        '[gd_resource type="TileSet" load_steps=4 format=3]': {},
        '[ext_resource type="Texture2D" path="../tiles.png" id="1"]': {},
        '[sub_resource type="PhysicsMaterial" id="2"]': {"friction": "0"},
        '[sub_resource type="TileSetAtlasSource" id="3"]': {
            "texture": 'ExtResource("1")',
            "margins": "Vector2i(1, 1)",
            "separation": "Vector2i(2, 2)",
            "texture_region_size": "Vector2i(8, 8)",
            **{f"{n % 2}:{n // 2}/0": "0" for n in range(4)},
            **{f"{n % 2}:{n // 2}/0/custom_data_0": f'"tiles_{n}"' for n in range(4)},
            "0:0/0/physics_layer_0/polygon_0/points": "PackedVector2Array(-4, -4, 4, -4, 4, 4, -4, 4)",
            "1:0/0/physics_layer_1/polygon_0/points": "PackedVector2Array(-4, -4, 4, -4, 4, -2, -4, -2)",
            "1:0/0/physics_layer_1/polygon_0/one_way": "true",
            "1:1/0/physics_layer_0/polygon_0/points": "PackedVector2Array(-2, -2, 2, -2, 2, 2, -2, 2)",
        },
        "[resource]": {
            "tile_size": "Vector2i(8, 8)",
            "physics_layer_0/collision_layer": "1",
            "physics_layer_1/collision_layer": "4",
            "physics_layer_1/physics_material": 'SubResource("2")',
            "custom_data_layer_0/name": '"frame"',
            "custom_data_layer_0/type": "4",
            "sources/0": 'SubResource("3")',
        },
    }


PROBE_2D = """
var hero = load("res://out/hero.png.tscn").instantiate()
root.add_child(hero)
var found = {}
var follower = load("res://follower.gd").new()
for frame in ["hero_0", "hero_1"]:
    follower.show_frame(hero, frame)
    await steps()
    found[frame] = [Vector2(-2, -7.8), Vector2(-5.2, -7.2), Vector2(-5.8, 15.8), Vector2(13.8, -2)].map(func(point):
        var query = PhysicsPointQueryParameters2D.new()
        query.position = point
        query.collide_with_areas = true
        return root.world_2d.direct_space_state.intersect_point(query).map(func(hit): return hit.collider.get_class()))
var atlas = load("res://out/uneven.png.tres").get_source(0)
found.tiles = range(atlas.get_tiles_count()).map(func(index):
    var place = atlas.get_tile_id(index)
    var points = atlas.get_tile_data(place, 0).get_collision_polygon_points(0, 0)
    return [str(atlas.get_tile_texture_region(place)), str(points[0])])
return found
"""
UNEVEN = """\
[gd_resource type="TileSet" format=3]
[ext_resource type="Texture2D" path="res://uneven.png" id="1"]
[sub_resource type="TileSetAtlasSource" id="a"]
texture = ExtResource("1")
margins = Vector2i(4, 10)
separation = Vector2i(2, 0)
texture_region_size = Vector2i(8, 8)
0:1/size_in_atlas = Vector2i(2, 1)
0:1/0 = 0
[resource]
sources/0 = SubResource("a")
"""


@pytest.mark.engine
@pytest.mark.slow
def test_a_sprite_and_a_tile_set_with_uneven_margins_in_godot(game):
    write_hero(game)
    game.write("project.godot", PROJECT)
    game.write("uneven.png", png((22, 26), (4, 10, 22, 26)))
    game.write("own.tres", UNEVEN)
    game.write("follower.gd", manual("godot-exports.md", "Sprites")[-1])
    game.run("export", "godot4", "--out", "out", "--strict")
    import_project()
    assert run_script(PROBE_2D) == {
        "hero_0": [["StaticBody2D"], [], ["Area2D"], []],
        "hero_1": [["StaticBody2D"], [], ["Area2D"], ["Area2D"]],
        "tiles": [
            ["[P: (4, 10), S: (8, 8)]", "(-4.0, -4.0)"],
            ["[P: (4, 18), S: (18, 8)]", "(-9.0, -4.0)"],
            ["[P: (14, 10), S: (8, 8)]", "(-4.0, -4.0)"],
        ],
    }


PROBE_3D = """
var found = {}
var crate = load("res://out/crate.obj.tscn").instantiate()
root.add_child(crate)
await steps()
found.hits = POINTS.map(func(point):
    var query = PhysicsShapeQueryParameters3D.new()
    query.shape = SphereShape3D.new()
    query.shape.radius = 0.01
    query.transform.origin = Vector3(point[0], point[1], point[2])
    return not root.world_3d.direct_space_state.intersect_shape(query).is_empty())
for name in ["prop", "hero", "ice", "ghost"]:
    var body = load("res://out/%s.glb.tscn" % name).instantiate()
    body.position.z = 100 * found.size()
    root.add_child(body)
    await steps(30)
    var material = body.get("physics_material_override")
    var children = body.get_children().map(func(child): return child.get_class())
    var friction = material.friction if material else null
    found[name] = [body.get_class(), body.position.y < -1, body.collision_layer, friction, children]
    if name == "prop":
        var center = PhysicsServer3D.body_get_direct_state(body.get_rid()).center_of_mass_local
        found.mass = [body.mass, center.x, center.y, center.z]
return found
"""


@pytest.mark.engine
@pytest.mark.slow
def test_colliders_bodies_and_physics_keys_in_godot(game):
    write_crate(game)
    game.write("project.godot", PROJECT)
    corners = np.array([(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1.0)])
    game.write("prop.glb", glb(("Prop", (corners, np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])))))
    for name in ("hero", "ice", "ghost"):
        game.write(f"{name}.glb", glb(("Box", solids.box((0, 0, 0), (1, 3, 1)))))
    config = """
        model.collider = "static"
        rule = [
            { match = "prop.glb", model = { collider = "dynamic", density = 5, tolerance = 0.01 } },
            { match = "hero.glb", model = { collider = "character", category = 2 } },
            { match = "ice.glb", model.friction = 0.25 },
            { match = "ghost.glb", model.sensor = true },
        ]
    """
    game.write("assetproc.toml", config)
    game.run("export", "godot4", "--out", "out")
    inside = [[0.5, 0.5, 0.5], [11.8, 3.8, 5.8], [20, 0.9, 0], [30, 0, 0], [32, 4, 4], [41, 0, 1]]
    outside = [[2, 2, 2], [12.2, 2, 3], [20.8, 0.8, 0], [32, 0, 4], [43, 0, 3], [50.2, 0.2, 0.2]]
    assert run_script(PROBE_3D.replace("POINTS", str(inside + outside))) == {
        "hits": [True] * len(inside) + [False] * len(outside),
        "prop": ["RigidBody3D", True, 1, None, ["CollisionShape3D"]],
        "mass": pytest.approx([5, 0.75, 0.5, 0.25], rel=0.01),
        "hero": ["CharacterBody3D", False, 2, None, ["CollisionShape3D"]],
        "ice": ["StaticBody3D", False, 1, 0.25, ["CollisionShape3D"]],
        "ghost": ["StaticBody3D", False, 1, None, ["Area3D"]],
    }


def test_only_a_static_model_gets_a_body_for_each_friction(game):
    balls = [SphereCollider("a", center=(0, 0, 0), radius=1, physics=Physics(friction=value)) for value in (1, 0, 1)]
    fields = {"assetproc": 1, "source": "m.glb", "pose": "bind", "triangles": 0, "box": None, "sphere": None}
    static, rigid = (
        model_scene(4, Model(**fields, geometries=[], colliders=balls, body=body), ModelSettings())
        for body in (None, "dynamic")
    )
    assert re.findall(r'node name="(.*?)" type="(\w+)"(?: parent="(.*?)")?', static.files[".tscn"].decode()) == [
        ("m", "StaticBody3D", ""),
        ("a_sphere_0", "CollisionShape3D", "."),
        ("a_sphere_1", "CollisionShape3D", "."),
        ("body_0", "StaticBody3D", "."),
        ("a_sphere_2", "CollisionShape3D", "body_0"),
    ]
    assert not static.omissions and "one friction for a whole body" in rigid.omissions[0]
