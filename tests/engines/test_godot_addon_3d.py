"""The add-on's importer of models, in the real Godot 4, and the command that writes the add-on."""

import json
import re

import numpy as np
import pytest

import assetproc
from tests.geometry.volumes import solids
from tests.godot4 import errors_in, godot4, import_project, install_addon, run_script
from tests.kinds.model.colliders.building import glb, mesh_in, placement
from tests.kinds.model.files import Gltf, fbx, fbx_geometry, fbx_node

in_godot = pytest.mark.engine

CUBE = solids.box((-1, 0, -1), (1, 2, 1))
WEDGE = np.array([(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1.0)]), np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
DESCRIBE = """
var corners = func(box): return [box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z]
var box_of = func(nodes, points_of):
    var box = null
    for node in nodes:
        for point in node.global_transform * points_of.call(node):
            box = AABB(point, Vector3.ZERO) if box == null else box.expand(point)
    return null if box == null else corners.call(box)
var keys_of = func(body):
    var material = body.get("physics_material_override")
    return [body.collision_layer, body.collision_mask, material.friction if material else null, body.get("mass")]
var found = {}
for path in PATHS:
    var model = load("res://" + path).instantiate()
    root.add_child(model)
    var meshes = model.find_children("*", "MeshInstance3D").filter(func(mesh): return mesh.visible)
    var shapes = model.find_children("*", "CollisionShape3D")
    var bodies = ([model] if model is CollisionObject3D else []) + model.find_children("*", "CollisionObject3D")
    found[path] = {
        "drawn": box_of.call(meshes, func(node): return node.mesh.get_faces()),
        "solid": box_of.call(shapes, func(node): return node.shape.get_debug_mesh().surface_get_arrays(0)[0]),
        "unscaled": shapes.all(func(node): return node.global_basis.get_scale().is_equal_approx(Vector3.ONE)),
        "carried": bodies.any(func(body): return meshes.all(body.is_ancestor_of)),
        "bodies": bodies.map(func(body): return [body.get_class(), body.get_shape_owners().size()]),
        "keys": bodies.map(keys_of),
    }
    model.free()
return found
"""


def imported(*paths):
    return run_script(DESCRIBE.replace("PATHS", json.dumps(paths)))


def at(x, solid=CUBE):
    return solid, placement(offset=(x, 0, 0))


def write_rules(game, **rules):
    game.write("assetproc.toml", "".join(f'[[rule]]\nmatch = "{name}.*"\n{text}\n' for name, text in rules.items()))


def set_import_options(game, name, **options):
    text = (game / f"{name}.import").read_text()
    for key, value in options.items():
        text, count = re.subn(rf"(?m)^nodes/{key}=.*", f"nodes/{key}={json.dumps(value)}", text)
        assert count == 1
    game.write(f"{name}.import", text)


def test_the_command_replaces_only_its_own_files(game):
    game.run("runtime", "godot", "--out", "addon")
    first = game.files("addon")
    assert f'version="{assetproc.__version__}"' in first["plugin.cfg"].decode()
    game.write("addon/plugin.gd", first["plugin.gd"] + b"# old\n")
    game.run("runtime", "godot", "--out", "addon")
    assert game.files("addon") == first
    game.write("other/plugin.cfg", "[plugin]\n")
    assert "did not write this file" in game.run("runtime", "godot", "--out", "other", status=1).stderr
    assert (game / "other/plugin.cfg").read_text() == "[plugin]\n"
    for arguments in (["godot"], ["godot", "--out", "a", "--no-xna"], ["csharp", "--out", "a"]):
        game.run("runtime", *arguments, status=2)


@in_godot
@pytest.mark.slow
def test_colliders_lie_on_the_mesh_in_the_right_body_at_any_root_scale(game):
    install_addon(game)
    for name in ("level", "prop", "hero", "applied", "unapplied", "turned", "own_root"):
        game.write(f"{name}.glb", glb(("Wedge", *at(4, WEDGE))))
    centimetres = fbx_geometry(2, (WEDGE[0] * 100).tolist(), WEDGE[1].tolist())
    game.write("ship.fbx", fbx(fbx_node(1, "Ship") + centimetres, [(1, 0), (2, 1)], centimetres=1, z_up=True))
    exact = 'model.collider = "dynamic"\nmodel.tolerance = 0.001'
    write_rules(
        game,
        level='model.collider = "mesh"',
        hero='model.collider = "character"',
        turned=f"{exact}\nmodel.rotate = [-90, 30, 0]\nmodel.scale = 7",
        **dict.fromkeys(["prop", "applied", "unapplied", "own_root", "ship"], exact),
    )
    game.run("build")
    import_project()
    set_import_options(game, "applied.glb", root_scale=3.0)
    set_import_options(game, "ship.fbx", root_scale=2.0)
    set_import_options(game, "unapplied.glb", root_scale=0.5, apply_root_scale=False)
    set_import_options(game, "own_root.glb", root_scale=2.0, root_type="RigidBody3D")
    scales = {"level.glb": 1, "prop.glb": 1, "applied.glb": 3, "unapplied.glb": 0.5, "turned.glb": 1, "own_root.glb": 2}

    for _ in ("with sidecars of the old scale", "with sidecars of the new scale"):
        import_project()
        found = imported(*scales, "ship.fbx", "hero.glb")
        for name, scale in scales.items():
            assert found[name]["drawn"] == pytest.approx(np.multiply([4, 0, 0, 7, 2, 1], scale), abs=1e-3), name
        for name in [*scales, "ship.fbx"]:
            model = found[name]
            assert (model["solid"], model["unscaled"]) == (pytest.approx(model["drawn"], abs=0.01), True), name
            is_level = name == "level.glb"
            assert model["bodies"] == [["StaticBody3D" if is_level else "RigidBody3D", 1]], name
            assert model["carried"] != is_level
        assert (found["hero.glb"]["bodies"], found["hero.glb"]["carried"]) == ([["CharacterBody3D", 1]], True)
        game.run("build")
    assert game.sidecar("applied.glb")["box"]["max"] == [21, 6, 3]


@in_godot
@pytest.mark.slow
def test_godots_own_colliders_are_not_doubled_and_physics_keys_apply(game):
    install_addon(game)
    game.write("suffixes.glb", glb(("Wall-col.001", *at(0)), ("Rock-convcolonly", *at(4))))
    game.write("exact.glb", glb(("Wall-col", *at(0)), ("Floor", *at(4))))
    game.write("unreal.glb", glb(("Crate", *at(0)), ("UBX_Crate_00", *at(1))))
    game.write("prop.glb", glb(("Crate", *at(0)), ("Crate-convcolonly", *at(0))))
    game.write("ice.glb", glb(("Ice-col", *at(0))))
    game.write("ghost.glb", glb(("Ghost", *at(0))))
    game.write("plain.glb", glb(("Plain", *at(0))))
    game.write("mixed.glb", glb(("Mixed", *at(0))))
    static = 'model.collider = "static"'
    write_rules(
        game,
        suffixes=static,
        exact='model.collider = "mesh"',
        unreal=static,
        prop='model = { collider = "dynamic", density = 2.5, category = 4, collides_with = 0xFFFFFFFF }',
        ice=f"{static}\nmodel.friction = 0.25",
        ghost=f"{static}\nmodel.sensor = true\nmodel.category = 2",
    )
    game.run("build")
    ball = {"type": "sphere", "node": "Mixed", "center": [0, 0, 0], "radius": 1}
    colliders = [ball, ball | {"physics": {"friction": 0}}, ball | {"physics": {"sensor": True}}, ball]
    game.write("mixed.glb.bounds.json", json.dumps(game.sidecar("mixed.glb") | {"colliders": colliders}))
    import_project()
    found = imported(*(path.name for path in game.folder.glob("*.glb")))
    assert {name[:-4]: model["bodies"] for name, model in found.items()} == {
        "suffixes": [["StaticBody3D", 1]] * 2,
        "exact": [["StaticBody3D", 1]] * 2,
        "unreal": [["StaticBody3D", 1]],
        "prop": [["RigidBody3D", 1]],
        "ice": [["StaticBody3D", 1]],
        "ghost": [["Area3D", 1]],
        "plain": [],
        "mixed": [["StaticBody3D", 2], ["StaticBody3D", 1], ["Area3D", 1]],
    }
    assert found["exact.glb"]["solid"] == [-1, 0, -1, 5, 2, 1]
    assert (found["unreal.glb"]["drawn"], found["unreal.glb"]["solid"]) == ([-1, 0, -1, 1, 2, 1], [0, 0, -1, 2, 2, 1])
    assert found["prop.glb"]["keys"] == [[4, 0xFFFFFFFF, None, pytest.approx(20, rel=1e-3)]]
    assert (found["ice.glb"]["keys"], found["ghost.glb"]["keys"]) == ([[1, 1, 0.25, None]], [[2, 1, None, None]])


@in_godot
@pytest.mark.slow
def test_a_changed_sidecar_causes_one_new_import_and_a_bad_one_one_error(game):
    install_addon(game)
    names = ["changed", "deleted", "late", "newer", "odd", "same"]
    for name in names:
        game.write(f"{name}.glb", glb(("Crate", *at(0))))
    game.run("build", ".", "--collider", "static", "--exclude", "late.glb")
    import_project()

    def stamps():
        return {path.name.partition(".")[0]: path.stat().st_mtime_ns for path in game.folder.glob(".godot/*/*.scn")}

    before = stamps()
    game.run("build", "changed.glb", "late.glb", "--collider", "dynamic")
    (game / "deleted.glb.bounds.json").unlink()
    game.write("newer.glb.bounds.json", json.dumps(game.sidecar("same.glb") | {"assetproc": 2}))
    broken = {"type": "mesh", "node": None, "vertices": [[0, 0, 0]], "triangles": [[0, 1, 2]]}
    game.write("odd.glb.bounds.json", json.dumps(game.sidecar("same.glb") | {"colliders": [broken]}))
    errors = sorted(errors_in(godot4("--path", ".", "--import", errors=True)))
    assert len(errors) == 3
    for message, name, cause in zip(
        errors, ("deleted", "newer", "odd"), ("missing", "format 2", "damaged"), strict=True
    ):
        assert message.startswith(f"assetproc: res://{name}.glb gets no collision shapes") and cause in message
    after = stamps()
    assert [name for name in names if after[name] == before[name]] == ["same"]
    found = imported(*(f"{name}.glb" for name in names))
    rigid, static = [["RigidBody3D", 1]], [["StaticBody3D", 1]]
    assert [found[f"{name}.glb"]["bodies"] for name in names] == [rigid, [], rigid, [], [], static]
    import_project()
    assert stamps() == after


@in_godot
@pytest.mark.parametrize("collider", ["static", "dynamic"])
def test_colliders_that_godot_reads_from_a_physics_extension_are_not_doubled(game, collider):
    install_addon(game)
    file = Gltf()
    file.tree["extensionsUsed"] = ["OMI_physics_body", "OMI_physics_shape"]
    file.tree["extensions"] = {"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [0.5, 2, 0.5]}}]}}
    trunk = file.node(name="Trunk", translation=[0, 1, 0], extensions={"OMI_physics_body": {"collider": {"shape": 0}}})
    file.node(name="Tree", mesh=mesh_in(file, CUBE), children=[trunk])
    game.write("tree.glb", file.glb())
    game.run("build", ".", "--collider", collider)
    import_project()
    tree = imported("tree.glb")["tree.glb"]
    assert sum(count for _, count in tree["bodies"]) == 1
    assert tree["solid"] == pytest.approx([-0.25, 0, -0.25, 0.25, 2, 0.25])
