"""Godot 4 is not run. These hold its files to what its source reads, and to the Godot 3 files that are run."""

import re

import numpy as np
import pytest

from tests.engines.art import write_crate, write_hero, write_tiles


def sections(path):
    """Each section's heading, with its properties."""
    found = {}
    for block in path.read_text("utf-8").strip().split("\n\n"):
        heading, *lines = block.split("\n")
        if heading[0] != ";":
            found[heading] = dict(line.split(" = ", 1) for line in lines)
    return found


def resource(found, kind):
    (properties,) = (value for heading, value in found.items() if heading.startswith(f'[sub_resource type="{kind}"'))
    return properties


def numbers(value):
    return np.array(value[value.index("(") + 1 : -1].split(", "), float)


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


def test_colliders(game):
    write_crate(game)
    game.run("export", "godot4", ".", "--out", ".", "--collider", "static", "--strict")
    game.run("build", ".", "--collider", "static")
    written = {collider["type"]: collider for collider in game.sidecar("crate.obj")["colliders"]}
    found = sections(game / "crate.obj.tscn")
    assert '[node name="crate" type="StaticBody3D"]' in found
    assert resource(found, "ConvexPolygonShape3D")["points"].startswith("PackedVector3Array(")
    assert sorted(numbers(resource(found, "BoxShape3D")["size"])) == pytest.approx([2, 4, 6], abs=0.01)
    assert float(resource(found, "SphereShape3D")["radius"]) == written["sphere"]["radius"]

    mesh = resource(found, "ConcavePolygonShape3D")
    a, b, c = numbers(mesh["data"]).reshape(3, 3)
    assert (np.cross(a - c, a - b).tolist(), mesh["backface_collision"]) == ([0, 16, 0], "true")  # as Godot's Plane

    (node,) = (value for heading, value in found.items() if '"collider:capsule"' in heading)
    assert node["transform"].startswith("Transform3D(")
    *basis, center = numbers(node["transform"]).reshape(4, 3)
    size = {key: float(value) for key, value in resource(found, "CapsuleShape3D").items()}
    to_end = basis @ np.array([0, size["height"] / 2 - size["radius"], 0])
    assert [*center - to_end, *center + to_end] == pytest.approx(
        written["capsule"]["a"] + written["capsule"]["b"], abs=1e-5
    )
    assert np.linalg.det(basis) == pytest.approx(1)
