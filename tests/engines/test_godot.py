import numpy as np
import pytest
import trimesh

from tests.engines.art import (
    AWKWARD,
    atlas,
    picture,
    png,
    ring,
    saved,
    write_crate,
    write_hero,
    write_packed,
    write_sliced,
    write_tiles,
)
from tests.engines.programs import godot, run_manual
from tests.kinds.model.files import Gltf

pytestmark = pytest.mark.engine

VOLUMES = ["parts", "hull", "obb", "local_box", "capsule", "min_sphere"]
# A bar along (1, 2, 2), which no box about the axes fits and a transposed rotation misses.
BAR = np.array([(x, y, z) for x in (0, 9) for y in (-0.3, 0.3) for z in (-0.6, 0.6)]) @ [
    [1 / 3, 2 / 3, 2 / 3],
    [2 / 3, 1 / 3, -2 / 3],
    [-2 / 3, 2 / 3, -1 / 3],
] + [5, 0, 0]


def column(body, key):
    return [shape[key] for shape in body["shapes"]]


def test_sprites(game):
    rules = '[[rule]]\nmatch = "pair.png"\nsprite.method = "outline"\nsprite.origin = "bottom-center"'
    game.write("assetproc.toml", rules)
    game.write("pair.png", png((40, 8), (0, 0, 6, 8), (30, 0, 40, 8)))
    game.write("blank.png", png((4, 4)))
    write_packed(game, "packed")
    assert game.codes("export", "godot", "--out", "out") == [("blank.png", "empty")]
    scenes = [
        {"path": "out/pair.png.tscn", "points": [[-17, -4], [0, -4], [15, -4], [15, 4]]},
        {"path": "out/packed.png.tscn"},
        {"path": "out/blank.png.tscn"},
    ]
    pair, packed, blank = godot(game.folder, scenes)
    assert (pair["name"], pair["type"], pair["hits"]) == ("pair", "StaticBody2D", [True, False, True, False])
    assert sorted(column(pair, "points")) == [ring(-20, -8, -14, 0), ring(10, -8, 20, 0)]
    assert column(packed, "points") == [ring(-3, -2, 1, 4), ring(-1, -3, 5, 2), ring(-4, -2, -1, 0)]
    assert column(packed, "groups") == [["frame:plain"], ["frame:trimmed"], ["frame:turned"]]
    assert column(packed, "enabled") == [True, False, False]
    assert blank["shapes"] == []


def test_names_survive_and_nodes_stay_distinct(game):
    names = [AWKWARD, "x/y.png", "x_y_png", "x_y_png", 'two\nlines"]\n[node name="', "nul\0"]
    game.write("v1.2 [é].png", png((4, 4), (0, 0, 4, 4)))
    game.write("v1.2 [é].json", atlas(*[(name, (0, 0, 4, 4)) for name in names]))
    gltf = Gltf()
    for name in (AWKWARD, "", ""):
        gltf.node(mesh=gltf.mesh(), name=name)
    game.write("m.glb", gltf.glb())
    game.run("export", "godot", ".", "--out", ".", "--strict")
    sprite, model = godot(game.folder, [{"path": "v1.2 [é].png.tscn"}, {"path": "m.glb.tscn"}])
    assert sprite["name"] == "v1_2 [é]"
    names[3], names[5] = "x_y_png#2", "nul\ufffd"
    assert column(sprite, "groups") == [[f"frame:{name}"] for name in names]
    assert column(sprite, "name")[:4] == ["a _b_ [c] <d>&amp; \\e;f=_é 😀_0", "x_y_png_0", "x_y_png_1", "x_y_png#2_0"]
    assert column(model, "groups")[0] == [f"node:{AWKWARD}", "volume:box"]
    assert column(model, "name")[1:] == ["box_0", "box_1"]


def test_each_volume_holds_the_model_and_little_else(game):
    rules = [f'[[rule]]\nmatch = "{volume}.obj"\nmodel.volumes = ["{volume}"]' for volume in VOLUMES]
    game.write("assetproc.toml", "\n".join([*rules, f'[[rule]]\nmatch = "all.obj"\nmodel.volumes = {VOLUMES[::-1]}']))
    names = [*VOLUMES, "box", "all"]
    for name in names:
        game.write(f"{name}.obj", trimesh.convex.convex_hull(BAR).export(file_type="obj"))
    game.run("export", "godot", "--out", ".", "--strict")
    corners = BAR + (BAR.mean(axis=0) - BAR) / 20  # a little inside, as Godot 3's Bullet rounds a box's corners
    beside, beyond = [7.8, 1, 3], [9, 8, 8]
    found = godot(
        game.folder, [{"path": f"{name}.obj.tscn", "points": [*corners.tolist(), beside, beyond]} for name in names]
    )
    for name, body in zip(names, found, strict=True):
        assert body["type"] == "StaticBody"
        assert body["hits"] == [True] * 8 + [name in ("local_box", "min_sphere", "box"), False], name
    kinds = {shape["groups"][-1]: (shape["type"], shape["enabled"]) for shape in found[-1]["shapes"]}
    assert list(kinds) == [f"volume:{volume}" for volume in VOLUMES]
    convex = "ConvexPolygonShape"
    assert [kind for kind, _ in kinds.values()] == [convex, convex, "BoxShape", convex, convex, "SphereShape"]
    assert [enabled for _, enabled in kinds.values()] == [True] + [False] * 5


def test_named_shapes(game):
    write_hero(game)
    game.run("export", "godot", "--out", ".", "--strict")
    # From the frame's centre: the capsule's middle, tip and missing corner; the feet; the hit, and its box's corner.
    points = [[-2, 0], [-2, -7.8], [-5.2, -7.2], [-5.8, 15.8], [13.8, -2], [13.2, -6.2]]
    scene = {"path": "hero.png.tscn", "points": points}
    idle, attack = godot(game.folder, [scene, scene | {"frame": "hero_1"}])
    area = "a _b_ [c] <d>&amp; \\e;f=_é 😀"
    assert idle["touched"] == [["hero"], ["hero"], [], ["feet"], [], []]
    assert attack["touched"] == [["hero"], ["hero"], [], ["feet"], [area], []]
    assert column(idle, "type") == ["CapsuleShape2D", "RectangleShape2D", "CircleShape2D"]
    assert column(idle, "parent") == ["StaticBody2D", "Area2D", "Area2D"]
    assert column(idle, "groups") == [
        ["frame:hero_0", "frame:hero_1", "shape:body"],
        ["frame:hero_0", "frame:hero_1", "shape:feet"],
        ["frame:hero_1", f"shape:{AWKWARD}"],
    ]
    assert column(idle, "filter") == [[2, 0xFFFFFFFD], [1, 1], [1, 1]]
    assert idle["material"] == [0.5, 0.25]
    assert not (game / "hero.png.tres").exists()


def test_a_slice_is_a_sensor(game):
    write_sliced(game)
    game.run("export", "godot", ".", "--out", ".", "--strict")
    (sword,) = godot(game.folder, [{"path": "sword.png.tscn", "points": [[-5, 0], [5, 0]]}])
    assert sword["touched"] == [["sword"], ["grip"]]


def test_a_steady_shape_comes_once_but_frames_alike_by_chance_keep_their_nodes(game):
    for name in ("alike", "steady"):
        game.write(f"{name}.png", png((8, 4), (0, 0, 2, 2), (4, 0, 6, 2)))
    game.write("assetproc.toml", 'sprite.grid = "square"\n[[rule]]\nmatch = "steady.png"\nsprite.steady = "all"')
    game.run("export", "godot", "--out", ".", "--strict")
    alike, steady = godot(game.folder, [{"path": "alike.png.tscn"}, {"path": "steady.png.tscn"}])
    assert (column(alike, "name"), column(steady, "name")) == (["alike_0_0", "alike_1_0"], ["steady_0_0"])


@pytest.mark.parametrize(("method", "one_way"), [("box", True), ("capsule", True), ("capsule", False)])
def test_a_platform_blocks_from_above_and_if_it_is_one_way_not_from_below(game, method, one_way):
    game.write("plank.png", png((40, 8), (0, 0, 40, 8)))
    game.run(
        "export", "godot", ".", "--out", ".", "--method", method, "--set", f"sprite.one_way={str(one_way).lower()}"
    )
    (plank,) = godot(game.folder, [{"path": "plank.png.tscn", "moves": [[12, -10, 0, 10], [12, 10, 0, -10]]}])
    assert column(plank, "type") == ["ConvexPolygonShape2D" if one_way else "CapsuleShape2D"]
    assert plank["blocked"] == [True, not one_way]


def test_what_a_body_cannot_carry_is_a_warning(game):
    game.write("rock.png", png((8, 8), (0, 0, 8, 8)))
    game.write("assetproc.toml", "sprite.friction = 1\nsprite.shapes.top = { friction = 0, density = 2 }")
    said = game.run("export", "godot", "--out", ".").stderr
    assert "one friction for a whole body, so that of shape 'top' has no effect" in said
    assert "no density" in said


def test_a_tileset_is_a_tile_set(game):
    write_tiles(game)
    game.run("export", "godot", "--out", "out", "--strict")
    assert list(game.files("out")) == ["tiles.png.tres"]
    # godot.gd lays the tiles in a row, 16 pixels apart.
    points = [[4, 4], [20, 1], [20, 6], [36, 4], [52, 4], [49.7, 1.7]]
    moves = [[20, -5, 0, 6], [20, 8, 0, -7], [4, 14, 0, -7]]
    (found,) = godot(game.folder, [{"path": "out/tiles.png.tres", "points": points, "moves": moves}])
    assert found["tiles"] == [
        [f"tiles_{n}", "res://tiles.png", [1 + 10 * (n % 2), 1 + 10 * (n // 2), 8, 8]] for n in range(4)
    ]
    assert found["hits"] == [True, True, False, False, True, False]
    assert found["blocked"] == [True, False, True]


def test_a_plain_grid_is_written_both_ways_and_a_file_that_is_left_behind_is_a_warning(game):
    game.write("sheet.png", png((8, 4), (0, 0, 8, 4)))
    command = ("export", "godot", ".", "--out", "out", "--grid", "4")
    assert game.codes(*command) == []
    assert list(game.files("out")) == ["sheet.png.tres", "sheet.png.tscn"]
    said = game.run(*command, "--set", "sprite.sensor=true").stderr
    assert "sheet.png.tres" in said
    said = game.run(
        *command, "--set", "sprite.sensor=true", "--set", "sprite.snap=1", "--set", "sprite.shapes.top.friction=0"
    ).stderr
    assert all(words in said for words in ("sheet.png.tscn", "has no sensors", "has no friction"))


@pytest.mark.parametrize("target", ["godot", "godot4"])
def test_what_a_tileset_loses_is_a_warning(game, target):
    sheet = picture((8, 4), (0, 0, 8, 4))
    game.write("named.png", saved(sheet))
    game.write("uneven.png", saved(sheet))
    game.write("unloadable.gif", saved(sheet, "GIF"))
    config = """
        sprite = { grid = [4, 4], snap = 1 }
        rule = [
            { match = "named.png", sprite.shapes.top.one_way = true },
            { match = "uneven.png", sprite.rects = [[0, 0, 4, 4], [4, 0, 3, 4]] },
        ]
    """
    game.write("assetproc.toml", config)
    named, uneven, unloadable = game.run("export", target, "--out", "out").stderr.splitlines()
    assert named.startswith("named.png: warning not-exported: a TileSet cannot name shapes, so shape 'top' ")
    assert uneven.startswith("uneven.png: warning not-exported: its frames do not lie on an even grid")
    assert unloadable.startswith("unloadable.gif: warning not-exported: Godot cannot load the image")
    assert list(game.files("out")) == ["named.png.tres", "uneven.png.tscn", "unloadable.gif.tscn"]


def test_an_image_that_a_tiled_tileset_cuts_is_a_tile_set(game):
    game.write("sheet.png", png((8, 4), (0, 0, 8, 4)))
    game.write("ground.tsx", '<tileset tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>')
    game.run("export", "godot", ".", "--out", "out", "--strict")
    assert list(game.files("out")) == ["sheet.png.tres"]


def test_colliders(game):
    write_crate(game)
    game.run("export", "godot", ".", "--out", ".", "--collider", "static", "--strict")
    inside = [[0.5, 0.5, 0.5], [11.8, 3.8, 5.8], [20, 0.9, 0], [30, 0, 0], [32, 4, 4], [41, 0, 1]]
    outside = [[2, 2, 2], [12.2, 2, 3], [20.8, 0.8, 0], [32, 0, 4], [43, 0, 3], [0.5, 0.5, -8.5], [50.2, 0.2, 0.2]]
    (crate,) = godot(game.folder, [{"path": "crate.obj.tscn", "points": inside + outside}])
    assert crate["hits"] == [True] * len(inside) + [False] * len(outside)
    kinds = ["ConvexPolygonShape", "BoxShape", "SphereShape", "CapsuleShape", "ConcavePolygonShape"]
    assert column(crate, "type") == kinds
    assert column(crate, "groups")[0] == ["collider:hull", "node:UCX_Crate_00"]


@pytest.mark.parametrize(("collider", "body"), [("dynamic", "RigidBody"), ("character", "KinematicBody")])
def test_the_root_follows_the_collider_setting(game, collider, body):
    game.write("bar.obj", trimesh.convex.convex_hull(BAR).export(file_type="obj"))
    game.run("export", "godot", ".", "--out", ".", "--collider", collider)
    assert godot(game.folder, [{"path": "bar.obj.tscn"}])[0]["type"] == body


def test_a_node_that_is_not_imported_does_not_collide(game):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(), name="Wall")
    gltf.node(mesh=gltf.mesh(), name="Guide-noimp")
    game.write("m.glb", gltf.glb())
    game.run("export", "godot", ".", "--out", ".", "--strict")
    assert column(*godot(game.folder, [{"path": "m.glb.tscn"}]), "name") == ["Wall_box_0"]


def test_the_manual(sample_game):
    run_manual(sample_game, "godot-exports.md", "Sprites")
    run_manual(sample_game, "godot-exports.md", "Models", warned=["robot.glb"])  # which has clips and bones
    coin = {"path": "collision/sprites/coin.png.tscn", "points": [[0, 0], [13, 0]]}
    scenes = [coin, coin | {"frame": "coin_2"}, {"path": "collision/models/tank.glb.tscn"}]
    facing, turned, tank = godot(sample_game.folder, scenes)
    assert (facing["hits"], turned["hits"]) == ([True, True], [True, False])
    assert column(turned, "enabled") == [index == 2 for index in range(6)]
    assert {groups[0].partition(":")[0] for groups in column(tank, "groups")} == {"collider"}
