"""The add-on's SpriteCollision2D, in the real Godot 4."""

import json

import pytest

from tests.engines.art import png, write_hero
from tests.godot4 import (
    errors_in,
    export_pack,
    godot4,
    import_project,
    install_addon,
    result_in,
    run_script,
    script_output,
)

pytestmark = [pytest.mark.engine, pytest.mark.slow]

HELPERS = """
var follow = func(sprite, body = StaticBody2D.new()):
    body.add_child(sprite)
    var node = SpriteCollision2D.new()
    body.add_child(node)
    root.add_child(body)
    return node
var sprite_of = func(image, properties = {}):
    var sprite = Sprite2D.new()
    sprite.texture = load(image) if image is String else image
    for key in properties:
        sprite.set(key, properties[key])
    return sprite
var touching = func(point):
    var query = PhysicsPointQueryParameters2D.new()
    query.position = point
    query.collide_with_areas = true
    return root.world_2d.direct_space_state.intersect_point(query).map(func(hit): return hit.collider)
"""
# Godot's own is_pixel_opaque says where each sprite is drawn. The body must be solid there, and nowhere else.
AGAINST_THE_PIXELS = """
var atlas = AtlasTexture.new()
atlas.atlas = load("res://sheet.png")
atlas.region = Rect2(16, 0, 16, 16)
var padded = atlas.duplicate()
padded.margin = Rect2(3, 1, 4, 6)
var cases = {
    "plain": ["res://sheet.png", {"hframes": 2}],
    "second": ["res://sheet.png", {"hframes": 2, "frame": 1}],
    "flipped": ["res://sheet.png", {"hframes": 2, "flip_h": true, "flip_v": true, "offset": Vector2(5, -3)}],
    "corner": ["res://sheet.png", {"hframes": 2, "flip_h": true, "centered": false, "offset": Vector2(-4, 1)}],
    "scaled": ["res://sheet.png", {"hframes": 2, "scale": Vector2(-2, 1.5), "position": Vector2(3, 4), "rotation": 1}],
    "region": ["res://sheet.png", {"region_enabled": true, "region_rect": Rect2(16, 0, 16, 16)}],
    "both frames": ["res://sheet.png", {}],
    "atlas": [atlas, {"flip_h": true}],
    "margin": [padded, {"flip_h": true}],
    "animated": [padded, {"flip_v": true, "offset": Vector2(2, 7), "centered": false}],
}
var found = {}
for name in cases:
    var sprite = sprite_of.call(cases[name][0], cases[name][1])
    var followed = sprite
    if name == "animated":
        followed = AnimatedSprite2D.new()
        followed.sprite_frames = SpriteFrames.new()
        followed.sprite_frames.add_frame("default", load("res://sheet.png"))
        followed.sprite_frames.add_frame("default", padded)
        followed.frame = 1
        for key in cases[name][1]:
            followed.set(key, cases[name][1][key])
    var pivot = Node2D.new()
    pivot.scale.x = -1
    pivot.add_child(followed)
    var body = follow.call(pivot).get_parent()
    body.position = Vector2(100, 50)
    await steps()
    found[name] = [0, 0]
    for y in range(-30, 30):
        for x in range(-30, 30):
            var pixel = Vector2(x + 0.5, y + 0.5)
            var is_solid = not touching.call(followed.to_global(pixel)).is_empty()
            found[name][0] += int(is_solid)
            found[name][1] += int(is_solid != sprite.is_pixel_opaque(pixel))
    if followed != sprite:
        sprite.free()
    body.free()
return found
"""


def test_the_shapes_lie_where_godot_draws_the_frame(game):
    install_addon(game)
    game.write("sheet.png", png((32, 16), (1, 2, 7, 12), (19, 9, 31, 14)))
    game.run("build", ".", "--grid", "16", "--set", "sprite.origin=[0.25, 1]", "--strict")
    import_project()
    found = run_script(HELPERS + AGAINST_THE_PIXELS)
    assert len(found) == 10
    assert found == {name: [120 if name == "both frames" else 60, 0] for name in found}


SENSORS = """
var sprite = sprite_of.call("res://hero.png", {"hframes": 2})
var node = follow.call(sprite, RigidBody2D.new())
var body = node.get_parent()
body.freeze = true
var own = Area2D.new()
own.name = "feet"
node.add_child(own)
var events = []
node.sensor_entered.connect(func(sensor, other): events.append(["entered", sensor, other.name]))
node.sensor_exited.connect(func(sensor, other): events.append(["exited", sensor, other.name]))
var coin = follow.call(sprite_of.call("res://coin.png"), Area2D.new()).get_parent()
coin.name = "coin"
coin.position = Vector2(16, -2)
var name_of = func(each): return "body" if each == body else "own" if each == own else each.get_class()
var at = func(x, y): return touching.call(Vector2(x, y)).map(name_of)
var shape = func(): return body.shape_owner_get_shape(body.get_shape_owners()[0], 0)
var found = {}
await steps()
found.idle = [at.call(-2, -7.8), at.call(-5.2, -7.2), at.call(-5.8, 15.8), at.call(9, -2)]
var material = body.physics_material_override
found.keys = [body.collision_layer, body.collision_mask, material.friction, material.bounce]
var capsule = shape.call()
body.collision_layer = 1
sprite.frame = 1
await steps()
found.attack = [at.call(9, -2), at.call(4.8, -6.2), shape.call() == capsule, body.collision_layer]
sprite.scale = Vector2(2, 2)
await steps()
found.doubled = [shape.call().get_class(), shape.call().radius, shape.call().height]
sprite.scale = Vector2(2, 1)
await steps()
found.squashed = [shape.call().get_class(), at.call(-11.5, 4), at.call(-12.5, 4)]
node.disabled = true
await steps()
found.disabled = at.call(-4, 4)
node.disabled = false
await steps()
found.events = events.duplicate()
node.free()
found.owners = body.get_shape_owners().size()

var plank = follow.call(sprite_of.call("res://plank.png")).get_parent()
plank.position = Vector2(200, 0)
var mover = follow.call(sprite_of.call("res://ball.png"), CharacterBody2D.new()).get_parent()
await steps()
var is_blocked = func(side): return mover.test_move(Transform2D(0, Vector2(200, 12 * side)), Vector2(0, -10 * side))
found.blocked = [-1, 1].map(is_blocked)
return found
"""


def test_sensors_round_shapes_and_physics_keys(game):
    install_addon(game)
    write_hero(game)
    for name, size in {"coin": (6, 6), "ball": (6, 6), "plank": (40, 8)}.items():
        game.write(f"{name}.png", png(size, (0, 0, *size)))
    with open("assetproc.toml", "a") as config:
        config.write('[[rule]]\nmatch = "coin.png"\nsprite.sensor = true\n')
        config.write('[[rule]]\nmatch = "plank.png"\nsprite = { method = "capsule", one_way = true }\n')
    game.run("build", "--strict")
    import_project()
    found = run_script(HELPERS + SENSORS)
    sword = next(name for name in game.sidecar("hero.png")["frames"][1]["shapes"] if name not in ("body", "feet"))
    assert found == {
        "idle": [["body"], [], ["own"], []],  # These are the capsule's tip, its missing corner, the feet and the sword.
        "keys": [2, 0xFFFFFFFD, 0.5, 0.25],
        "attack": [["Area2D"], [], True, 1],
        "doubled": ["CapsuleShape2D", 8, 48],
        "squashed": ["ConvexPolygonShape2D", ["body"], []],
        "disabled": [],
        "events": [[event, sword, "coin"] for event in ("entered", "exited", "entered")],
        "owners": 0,
        "blocked": [True, False],
    }


def test_a_bad_sidecar_is_one_error_however_many_sprites_use_it(game):
    install_addon(game)
    names = ["missing", "cut", "odd", "newer", "msgpack", "resized", "whole", "model", "good"]
    for name in names:
        game.write(f"{name}.png", png((16, 8), (0, 0, 16, 8)))
    game.run("build", ".", "--grid", "8", "--format", "json", "--format", "msgpack")
    game.run("build", "whole.png")
    good = game.sidecar("good.png")
    for name in ("missing.png.bounds.json", "missing.png.bounds.msgpack", "msgpack.png.bounds.json"):
        (game / name).unlink()
    game.write("cut.png.bounds.json", json.dumps(good)[:200])
    game.write("odd.png.bounds.json", json.dumps(good | {"frames": [good["frames"][0] | {"polygons": [[1, 2]]}]}))
    game.write("newer.png.bounds.json", json.dumps({"assetproc": 2}))
    game.write("model.png.bounds.json", json.dumps(good | {"kind": "model"}))
    game.write("good.png.bounds.json", "\ufeff" + json.dumps(good | {"later": 1}, indent="\t").replace("\n", "\r\n"))
    game.write("resized.png", png((32, 8)))
    import_project()
    script = f"""
var counts = []
for name in {names}:
    for frame in 2:
        var node = follow.call(sprite_of.call("res://%s.png" % name, {{"hframes": 2, "frame": frame}}))
        await steps()
        counts.append(node.get_parent().get_shape_owners().size())
return counts
"""
    output = script_output(HELPERS + script, errors=True)
    assert result_in(output) == [0] * 16 + [1, 1]
    causes = ["missing", "damaged", "damaged", "format 2", "reads JSON", "of 16x8", "no frame of 8x8", "damaged"]
    for name, cause, message in zip(names[:-1], causes, errors_in(output), strict=True):
        assert message.startswith(f"assetproc: res://{name}.png gets no collision shapes") and cause in message


WATCHER = """\
@tool
extends EditorPlugin
func _enter_tree():
    await EditorInterface.get_resource_filesystem().sources_changed
    var body = StaticBody2D.new()
    body.add_child(Sprite2D.new())
    body.get_child(0).texture = load("res://rock.png")
    body.add_child(load("res://addons/assetproc/sprite_collision_2d.gd").new())
    add_child(body)
    var found = []
    for step in 2:
        await get_tree().create_timer(0.5).timeout
        found.append([body.shape_owner_get_shape(0, 0).get_class(), body.collision_layer])
        DirAccess.copy_absolute("res://round/rock.png.bounds.json", "res://rock.png.bounds.json")
        EditorInterface.get_resource_filesystem().scan_sources()
        await EditorInterface.get_resource_filesystem().sources_changed
    print("RESULT ", JSON.stringify(found))
    get_tree().quit()
"""


def test_the_editor_has_the_shapes_and_follows_a_new_build_without_changing_the_body(game):
    install_addon(game)
    game.write("rock.png", png((8, 8), (1, 2, 5, 8)))
    game.run("build", ".", "--set", "sprite.category=4")
    game.run("build", ".", "--method", "circle", "--out", "round")
    import_project()
    game.write("addons/watcher/watcher.gd", WATCHER)
    game.write(
        "addons/watcher/plugin.cfg",
        (game / "addons/assetproc/plugin.cfg").read_text().replace("plugin.gd", "watcher.gd"),
    )
    game.write(
        "project.godot",
        (game / "project.godot").read_text().replace('cfg")', 'cfg", "res://addons/watcher/plugin.cfg")'),
    )
    output = godot4("--path", ".", "--editor", errors=True)  # Godot reports leaks when a script quits its editor.
    assert result_in(output) == [["ConvexPolygonShape2D", 1], ["CircleShape2D", 1]]


def test_sidecars_under_out_are_found_and_packed(game, tmp_path_factory):
    install_addon(game)
    out = tmp_path_factory.mktemp("shapes")
    with open("project.godot", "a") as project:
        project.write(f'[assetproc]\nsidecars/root="art"\nsidecars/out="../{out.name}"\n')
    game.write("art/é b/rock.png", png((8, 8), (1, 2, 5, 8)))
    scene = """
        [gd_scene format=3]
        [ext_resource type="Texture2D" path="res://art/é b/rock.png" id="1"]
        [ext_resource type="Script" path="res://addons/assetproc/sprite_collision_2d.gd" id="2"]
        [node name="Rock" type="StaticBody2D"]
        [node name="Shapes" type="Node2D" parent="."]
        script = ExtResource("2")
        [node name="Sprite" type="Sprite2D" parent="."]
        texture = ExtResource("1")
    """
    game.write("rock.tscn", scene)
    game.run("build", "art", "--out", out, "--strict")
    import_project()
    script = """
var rock = load("res://rock.tscn").instantiate()
root.add_child(rock)
await steps()
return str(rock.shape_owner_get_transform(0) * rock.shape_owner_get_shape(0, 0).get_rect())
"""
    pack = export_pack(tmp_path_factory.mktemp("pack"), ["rock.tscn"])
    assert run_script(script) == run_script(script, pack) == "[P: (-3.0, -2.0), S: (4.0, 6.0)]"
