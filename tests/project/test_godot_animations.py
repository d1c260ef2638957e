"""`init` on Godot's animations, which change a sprite's texture, frames or region."""

from tests.project.projects import cuts, grid, regions, scene, sprite

ROOT = '[node name="Foe" type="Node2D"]'
PLAYER = '[node name="Player" type="AnimationPlayer" parent="."]\nanims/run = SubResource("run")'


def tracks(keys_by_path, update=1):
    """Each track's keys are its values by their times."""
    return "\n".join(
        f'tracks/{index}/path = NodePath("{path}")\ntracks/{index}/interp = 1\ntracks/{index}/keys = {{\n'
        f'"times": PackedFloat32Array({", ".join(map(str, keys))}),\n"update": {update},\n'
        f'"values": [{", ".join(map(str, keys.values()))}]\n}}'
        for index, (path, keys) in enumerate(keys_by_path.items())
    )


def animation(keys_by_path, update=1):
    return '[sub_resource type="Animation" id="run"]\n' + tracks(keys_by_path, update)


def test_a_texture_that_an_instance_or_an_animation_swaps_in(game):
    swap = animation({"a:texture": {0: 'ExtResource("c")'}, "a:hframes": {0: 8}})
    variant = scene(
        '[ext_resource type="PackedScene" path="base.tscn" id="base"]',
        '[node name="Level" type="Node2D"]',
        '[node name="Boss" parent="." instance=ExtResource("base")]',
        '[node name="a" parent="Boss" index="0"]\ntexture = ExtResource("b")',
        images="b",
    )
    files = {"base.tscn": scene(swap, ROOT, sprite("hframes = 2"), PLAYER, images="ac"), "level.tscn": variant}
    assert cuts(game, files, "abc") == {"a": grid(32, 32, 2), "b": grid(32, 32, 2), "c": grid(8, 32, 8)}


def test_a_track_finds_its_own_sprite_among_several_of_that_name(game):
    swap = animation({"a:texture": {0: 'ExtResource("b")'}, "%u:texture": {0: 'ExtResource("c")'}})
    shadow = '[node name="Shadow" type="Node2D" parent="."]\n[node name="a" type="Sprite2D" parent="Shadow"]'
    unique = '[node name="u" type="Sprite2D" parent="Shadow"]\nunique_name_in_owner = true\nvframes = 2'
    text = scene(swap, ROOT, shadow, unique, sprite("hframes = 2"), PLAYER, images="abc")
    assert cuts(game, {"s.tscn": text}, "abc") == {"a": grid(32, 32, 2), "b": grid(32, 32, 2), "c": grid(64, 16, 1, 2)}


def test_a_library_in_a_file_of_its_own_and_keys_at_different_times(game):
    textures = {0: 'ExtResource("b")', 0.5: 'ExtResource("c")', 1: 'ExtResource("d")'}
    swap = animation({".:texture": textures, ".:hframes": {0: 4, 1: 8}})
    library = scene(swap, '[resource]\n_data = {\n&"run": SubResource("run")\n}', images="bcd")
    player = '[node name="Player" type="AnimationPlayer" parent="."]\nroot_node = NodePath("../a")'
    files = {
        "moves.tres": library.replace("gd_scene", 'gd_resource type="AnimationLibrary"'),
        "s.tscn": scene(
            '[ext_resource type="AnimationLibrary" path="res://moves.tres" id="moves"]',
            ROOT,
            sprite("vframes = 2"),
            player + '\nlibraries = {\n&"": ExtResource("moves")\n}',
        ),
    }
    assert cuts(game, files, "bcd") == {"b": grid(16, 16, 4, 2), "c": grid(16, 16, 4, 2), "d": grid(8, 16, 8, 2)}


def test_a_region_that_jumps_is_frames_and_one_that_slides_is_not(game):
    keys = {0: "Rect2(0, 0, 16, 32)", 1: "Rect2(48, 0, 16, 32)"}
    region = ("region_enabled = true", f"region_rect = {keys[0]}")
    files = {
        f"{name}.tscn": scene(
            animation({f"{name}:region_rect": keys}, update), ROOT, sprite(*region, image=name), PLAYER, images=name
        )
        for name, update in (("a", 1), ("b", 0))
    }
    atlas = '[node name="c" type="TextureRect" parent="."]\ntexture = SubResource("c0")'
    files["c.tscn"] = scene(
        regions("c", (0, 0, 16, 32)), animation({"c:texture:region": keys}), ROOT, atlas, PLAYER, images="c"
    )
    assert cuts(game, files, "abc") == {"a": grid(16, 32, 4), "b": [(0, 0, 64, 32)], "c": grid(16, 32, 4)}
