"""Rules for some nodes, the physics keys, and the budgets of `check`."""

import pytest

from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import glb, mesh_in
from tests.kinds.model.files import Gltf


@pytest.fixture
def park(game):
    """Return a function that builds a park under a config, and returns its colliders as (node, type, physics)."""
    file = Gltf()
    trunk, leaves = (mesh_in(file, solids.box(*box)) for box in [((0, 0, 0), (1, 4, 1)), ((-2, 4, -2), (3, 7, 3))])
    file.node(name="Ground", mesh=mesh_in(file, solids.box((-9, -1, -9), (19, 0, 9))))
    for n in range(2):
        crown = file.node(name=f"Leaves{n}", mesh=leaves, children=[file.node(name="Apple", mesh=trunk)])
        file.node(name=f"Tree{n}", translation=[9 * n, 0, 0], children=[file.node(name="Trunk", mesh=trunk), crown])
    file.node(name="Trigger", mesh=mesh_in(file, solids.torus(12, 6)))
    game.write("park.glb", file.glb())

    def build(*rules, options=(), top='model.collider = "static"'):
        game.write("assetproc.toml", "\n[[rule]]\nmatch = '*.glb'\n".join([top, *rules]))
        game.run("build", "--strict", *options)
        return [(each["node"], each["type"], each.get("physics")) for each in game.sidecar("park.glb")["colliders"]]

    return build


NO_LEAVES = 'nodes = ["Leaves*"]\nmodel.collider = "none"'


def test_rules_give_nodes_and_all_below_them_their_own_colliders(game, park):
    found = park(
        NO_LEAVES,
        'nodes = "Trunk"\nmodel = { collider = "capsule", friction = 0.5 }',
        'nodes = ["Trigger"]\nmodel = { collider = "box", sensor = true, category = 0b100 }',
    )
    trunk = "Trunk", "capsule", {"friction": 0.5}
    assert found == [("Ground", "box", None), trunk, trunk, ("Trigger", "box", {"sensor": True, "category": 4})]
    sidecar = game.sidecar("park.glb")
    assert [each["a"][0] for each in sidecar["colliders"][1:3]] == pytest.approx([0.5, 9.5], abs=1e-3)
    assert sidecar["box"]["max"][1] == 7
    assert "sensor = true, category = 4" in game.run("show", "park.glb").stdout


def test_a_rule_can_give_colliders_to_a_model_that_has_none(park):
    assert park('nodes = ["Tree0", "!Leaves*"]\nmodel.collider = "box"', top="") == [("Trunk", "box", None)]


def test_the_later_setting_wins(park):
    rules = 'nodes = ["*"]\nmodel = { friction = 1, density = 2 }', "model.friction = 3"
    assert park(*rules)[0] == ("Ground", "box", {"friction": 3, "density": 2})
    assert park(*reversed(rules))[0] == ("Ground", "box", {"friction": 1, "density": 2})
    assert "Leaves0" in [node for node, *_ in park(NO_LEAVES, options=["--collider", "static"])]


def test_a_rule_sets_the_tolerance_of_its_nodes(park):
    assert park()[-1] == ("Trigger", "mesh", None)
    assert park('nodes = ["Trigger"]\nmodel.tolerance = 30')[-1] == ("Trigger", "box", None)


def test_a_sensor_is_solid_so_that_it_reports_what_is_inside(park):
    found = park('nodes = ["Trigger"]\nmodel.sensor = true', options=["--set", "model.max_parts=16"])
    assert {kind for node, kind, _ in found if node == "Trigger"} <= {"box", "hull"}


def test_the_rest_of_a_prop_is_fitted_together(park):
    rule = 'nodes = ["Trigger"]\nmodel = { collider = "sphere", sensor = true }'
    found = park(NO_LEAVES, rule, top='[model]\ncollider = "box"\nrestitution = 0.25')
    assert found == [(None, "box", {"restitution": 0.25}), ("Trigger", "sphere", {"sensor": True, "restitution": 0.25})]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("friction = 1", [("UCX_Crate_00", "hull", {"friction": 1})]),
        ('collider = "box"', [("UCX_Crate_00", "box", None)]),
        ('collider = "none"', []),
        ("authored = false", [("Crate", "box", None)]),
    ],
)
def test_a_rule_for_a_mesh_reaches_the_artists_collider_for_it(game, park, keys, expected):
    game.write("park.glb", glb(("Crate", solids.box()), ("UCX_Crate_00", solids.box()), ("Floor", solids.box())))
    assert park(f'nodes = ["Crate"]\nmodel.{keys}') == [*expected, ("Floor", "box", None)]


def test_a_rule_can_leave_only_the_artists_colliders(game, park):
    game.write("park.glb", glb(("Crate", solids.box()), ("UCX_Crate_00", solids.box()), ("Floor", solids.box())))
    assert park('nodes = ["*", "!UCX_*"]\nmodel.collider = "none"') == [("UCX_Crate_00", "hull", None)]


@pytest.mark.parametrize(("kind", "added"), [("static", [("Floor", "box", None)]), ("none", [])])
def test_a_rule_settles_art_that_godots_names_leave_out(game, park, kind, added):
    game.write("park.glb", glb(("Post-col", solids.box()), ("Floor", solids.box((-9, -2, -9), (9, -1, 9)))))
    assert park(f'nodes = ["Floor"]\nmodel.collider = "{kind}"') == [("Post-col", "mesh", None), *added]


def test_a_glob_that_matches_no_node_is_a_warning(game, park):
    park()
    game.write("assetproc.toml", '[[rule]]\nmatch = "*"\nnodes = ["Leafs"]\nmodel.collider = "box"')
    assert "bad-setting: nodes = [\"Leafs\"] matches no node; choose among 'Ground'" in game.run("build").stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("nodes = []", "nodes takes a list of globs"),
        ("nodes = [3]", "nodes takes a list of globs"),
        ('nodes = "a"\nmodel.scale = 2', "'model.scale' holds for a whole asset"),
        ('nodes = "a"\nframes = 1', "give each a rule of its own"),
        ("model.node_rules = []", "unknown key"),
    ],
)
def test_a_bad_rule_stops_the_run(game, keys, message):
    game.write("assetproc.toml", f'[[rule]]\nmatch = "*"\n{keys}')
    assert message in game.run("build", status=2).stderr


@pytest.mark.parametrize(("key", "count"), [("max_colliders", 8), ("max_collider_triangles", 144)])
def test_budgets(game, park, key, count):
    park()
    code = key.replace("_", "-")
    assert game.codes("check", "--set", f"check.{key}={count}") == []
    assert game.codes("check", "--set", f"check.{key}={count - 1}", status=1) == [("park.glb", code)]
    said = game.run("check", "--no-sidecars", "--collider", "none", "--set", f"check.{key}={count}", status=1).stderr
    assert "no colliders to judge" in said
