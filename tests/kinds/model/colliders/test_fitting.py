import numpy as np
import pytest
import trimesh

import assetproc
from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import built, glb, holds_surface, is_inside, kinds, placement, sampled_gap

CONVEX_KINDS = ("static", "dynamic", "box", "sphere", "capsule", "hull", "parts")


def pill():
    mesh = trimesh.creation.capsule(2, 0.5, (12, 16))
    return np.array(mesh.vertices), np.array(mesh.faces)


def inside_out(solid):
    return solid[0], solid[1][:, ::-1]


def test_the_command_writes_a_crates_collider(game):
    game.write("crate.glb", glb(("Crate", solids.box((-1, 0, -1), (1, 2, 1)))))
    game.run("build", "crate.glb", "--collider", "static", "--strict")
    box = {"type": "box", "node": "Crate", "center": [0, 1, 0], "half_extents": [1, 1, 1], "rotation": [0, 0, 0, 1]}
    assert game.sidecar("crate.glb")["colliders"] == [box]
    assert game.sidecar("crate.glb")["collider_gap"] == 0
    game.run("build", "crate.glb")
    assert not {"colliders", "collider_gap"} & set(game.sidecar("crate.glb"))


def test_a_sidecar_says_which_body_its_colliders_are_for_and_how_they_were_moved(game):
    game.write("crate.glb", glb(("Crate", solids.box((-1, 0, -1), (1, 2, 1)))))
    game.run("build", "crate.glb", "--collider", "static")
    assert not {"body", "root_transform"} & set(game.sidecar("crate.glb"))
    game.run("build", "crate.glb", "--collider", "dynamic", "--set=model.scale=2", "--set=model.rotate=[0, 0, 90]")
    assert game.sidecar("crate.glb")["body"] == "dynamic"
    assert game.sidecar("crate.glb")["root_transform"] == [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]


def test_another_run_gives_the_same_bytes_and_both_forms_load_alike(game):
    game.write("table.glb", glb(("Table", solids.turned(solids.ell(), 0))))
    options = "--collider", "dynamic", "--format", "json", "--format", "msgpack", "--no-cache"
    game.run("build", "table.glb", "--out", "first", *options)
    game.run("build", "table.glb", "--out", "second", *options)
    assert game.files("first") == game.files("second")
    assert assetproc.load("first/table.glb.bounds.json") == assetproc.load("first/table.glb.bounds.msgpack")


@pytest.mark.parametrize(
    ("solid", "expected"),
    [
        (solids.turned(solids.box((0, 0, 0), (3, 1, 0.5)), 1), ["box"]),
        (solids.ball(2), ["sphere"]),
        (pill(), ["capsule"]),
        (solids.cylinder(1, 1, 16), ["hull"]),
        (solids.ell(), ["box"] * 2),
        (solids.crate(), ["box"] * 5),
    ],
)
def test_the_simplest_colliders_within_the_tolerance_are_chosen(game, solid, expected):
    model, warnings = built(game, "dynamic", ("Prop", solid))
    assert (kinds(model), warnings) == (expected, [])
    assert {collider.node for collider in model.colliders} == {None}
    assert model.collider_gap <= 0.06 * np.linalg.norm(np.ptp(solid[0], axis=0))
    assert holds_surface(model, solid)


@pytest.mark.parametrize("collider", ["static", "dynamic", "parts"])
def test_a_cube_with_a_material_a_face_is_one_box(game, collider):
    vertices, triangles = solids.box()
    normals = trimesh.Trimesh(vertices, triangles).face_normals
    faces = [(vertices, triangles[normals @ side > 0.5]) for side in (*np.eye(3), *-np.eye(3))]
    model, _ = built(game, collider, ("Die", faces))
    assert (len(model.geometries), kinds(model), model.collider_gap) == (6, ["box"], 0)


@pytest.mark.parametrize(
    ("collider", "solid", "gap"),
    [
        ("sphere", solids.box(), 3**0.5 - 1),
        ("box", solids.ell(), 2),
        ("hull", solids.ell(), 1),
        ("box", solids.doorway(), 0.5),
        ("box", inside_out(solids.box()), 1),  # a room is air
        ("box", (solids.box((0, 0, 0), (1, 1, 9))[0], solids.box()[1][[0, 1, 2, 5, 7, 9, 10, 11]]), 0),  # a pillar
    ],
)
def test_a_stated_kind_gets_its_gap_measured(game, collider, solid, gap):
    model, warnings = built(game, collider, ("Prop", solid))
    assert (kinds(model), warnings) == ([collider], [])
    assert model.collider_gap == pytest.approx(gap, rel=0.02)


def test_the_tolerance_decides_how_many_parts_there_are(game):
    counts = [len(built(game, "dynamic", ("L", solids.ell()), tolerance=gap)[0].colliders) for gap in (0, 0.9, 1.1)]
    assert counts == [2, 2, 1]
    assert kinds(built(game, "dynamic", ("L", solids.ell()), tolerance=2.1)[0]) != ["hull"]


def test_too_few_parts_is_a_loose_fit_with_a_tolerance_that_accepts_it(game):
    model, [warning] = built(game, "dynamic", ("Crate", solids.crate()), max_parts=2)
    assert len(model.colliders) <= 2 and holds_surface(model, solids.crate())
    assert warning.startswith("loose-fit: the colliders of the model stand up to") and "max_parts = 4" in warning
    accepted = float(warning.split("model.tolerance = ")[1].split(",")[0])
    assert built(game, "dynamic", ("Crate", solids.crate()), max_parts=2, tolerance=accepted)[1] == []


def test_a_rung_between_two_legs_needs_no_collider_of_its_own(game):
    legs = [solids.box((x, 0, 0), (x + 1, 6, 1)) for x in (0, 3)]
    model, _ = built(
        game, "dynamic", ("H", solids.together(*legs, solids.box((1, 2.8, 0), (3, 3.2, 1)))), tolerance=0.8
    )
    assert len(model.colliders) == 2


def test_static_fits_each_node_and_falls_back_on_its_triangles(game):
    room, crate = inside_out(solids.box((-9, 0, -9), (9, 5, 9))), solids.box((0, 0, 0), (1, 1, 1))
    model, warnings = built(game, "static", ("Room", room), ("", crate), ("", crate, placement(offset=(3, 0, 0))))
    assert [(each.node, each.type) for each in model.colliders] == [("Room", "mesh"), ("", "box"), ("", "box")]
    assert (model.colliders[2].center, model.collider_gap, warnings) == ((3.5, 0.5, 0.5), 0, [])


@pytest.mark.parametrize("thickness", [0.25, 0])
def test_a_doorway_stays_open_however_long_its_wall(game, thickness):
    blocks = ((0, 0), (700, 30)), ((701, 0), (2000, 30)), ((700, 2), (701, 30))
    wall = solids.together(*(solids.box((*low, 0), (*high, thickness or 1)) for low, high in blocks))
    if not thickness:
        wall = wall[0] * [1, 1, 0], wall[1][(wall[0][wall[1], 2] == 1).all(axis=1)]
    model, _ = built(game, "static", ("Wall", wall))
    assert kinds(model) == ["mesh"] or not is_inside(model, [(700.5, 1, thickness / 2)], 0.2).any()


def test_a_doorway_is_found_in_a_finely_divided_wall(game):
    blocks = ((0, 0, 0), (70, 30, 0.25)), ((71, 0, 0), (200, 30, 0.25)), ((70, 2, 0), (71, 30, 0.25))
    wall = solids.together(*(solids.box(*block) for block in blocks))
    for _ in range(4):
        wall = trimesh.remesh.subdivide(*wall)
    for seed in range(4):
        model, _ = built(game, "box", ("Wall", solids.turned(wall, seed)))
        assert model.collider_gap == pytest.approx(0.5, rel=0.02)


def test_nodes_that_share_a_mesh_get_colliders_that_hold_it_however_they_place_it(game):
    vertices, triangles = solids.together(solids.ell(), (pill()[0] + [9, 0, 0], pill()[1]))
    stretches = [1, 1, 1], [-1.2, 1.2, 1.2], [0.9, 0.9, 0.9], [1, 2, 1]
    matrices = [placement(solids.turn(seed) * stretch, (seed * 99, 0, 0)) for seed, stretch in enumerate(stretches)]
    nodes = [(str(n), (vertices, triangles), matrix) for n, matrix in enumerate(matrices)]
    model, _ = built(game, "static", *nodes, tolerance=0.8)
    assert len(model.colliders) > 4 and "mesh" not in kinds(model) and model.collider_gap <= 0.8
    for matrix in matrices:
        assert holds_surface(model, (vertices @ matrix[:3, :3].T + matrix[:3, 3], triangles))


def test_a_node_that_is_scaled_flat_gets_colliders(game):
    nodes = [(str(y), solids.box(), placement(np.diag([1, 0, 1]), (0, y, 0))) for y in (0, 1)]
    assert [each.center for each in built(game, "static", *nodes)[0].colliders] == [(0, 0, 0), (0, 1, 0)]


def test_no_part_of_a_prop_reaches_below_it(game):
    slant = np.array([[1, 0.2, 0], [0, 1, 0], [0, 0, 1]])
    legs = [(solids.box((x, 0, 0), (x + 0.5, 3, 0.5))[0] @ slant.T, solids.box()[1]) for x in (0, 3)]
    model, _ = built(game, "dynamic", ("Trestle", solids.together(*legs, solids.box((0, 3, 0), (4.5, 3.5, 0.5)))))
    assert not is_inside(model, [(x, -0.02, 0.25) for x in np.linspace(-1, 5, 600)]).any()


AWKWARD = {
    "open": (solids.box()[0], solids.box()[1][:-3]),
    "twice over": solids.together(solids.ell(), solids.ell()),
    "two-sided": solids.together(solids.ell(), inside_out(solids.ell())),
    "inside out": inside_out(solids.ell()),
    "flat": solids.flat_ell(),
    "flat and turned": solids.turned(solids.flat_ell(), 0),
    "one triangle": solids.scattered([[0, 0, 0], [1, 0, 0.3], [0, 1, 0.7]]),
    "collinear": solids.scattered([[0, 0, 0], [1, 1, 1], [3, 3, 3]]),
    "a point": solids.scattered([[1, 2, 3]] * 3),
    "a point at the origin": solids.scattered([[0, 0, 0]] * 3),
    "a sliver": solids.scattered([[0, 0, 0], [1, 1e-6, 0], [2, 0, 1e-6], [3, 0, 0]]),
    "tiny": (solids.ell()[0] @ solids.turn(0) * 1e-9, solids.ell()[1]),
    "huge": (solids.ell()[0] @ solids.turn(0) * 1e12, solids.ell()[1]),
    "far": (solids.ell()[0] + [1e5, 2e5, -3e5], solids.ell()[1]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_mesh_gets_colliders_of_every_kind(game, name):
    for collider in (*CONVEX_KINDS, "mesh", "character"):
        model, _ = built(game, collider, ("Odd", AWKWARD[name]), max_parts=2)
        assert model.colliders and 0 <= model.collider_gap < np.inf
        assert all(min(each.half_extents) > 0 for each in model.colliders if each.type == "box")
        assert all(each.radius > 0 for each in model.colliders if each.type in ("sphere", "capsule"))
        assert collider == "character" or kinds(model) == ["mesh"] or holds_surface(model, AWKWARD[name])


@pytest.mark.parametrize("collider", ["static", "dynamic"])
@pytest.mark.parametrize("offset", [(0, 0, 0), (1, 2, 3)])
def test_a_node_that_is_scaled_to_nothing_gets_a_box(game, collider, offset):
    model, _ = built(game, collider, ("Hidden", solids.ell(), placement(np.zeros((3, 3)), offset)))
    assert kinds(model) == ["box"] and min(model.colliders[0].half_extents) > 0


@pytest.mark.parametrize("x", [3e5, 1e6])
def test_a_doorway_far_from_the_origin_is_not_taken_for_rounding(game, x):
    blocks = ((0, 0, 0), (2, 3, 0.5)), ((3, 0, 0), (5, 3, 0.5)), ((2, 2, 0), (3, 3, 0.5))
    wall = "Wall", solids.together(*(solids.box(*block) for block in blocks)), placement(offset=(x, 0, 0))
    assert not is_inside(built(game, "static", wall)[0], [(x + 2.5, 1, 0.25)]).any()
    assert built(game, "box", wall)[0].collider_gap == pytest.approx(0.5, rel=0.02)


def test_a_crate_that_is_inside_out_is_solid_with_a_warning(game):
    model, [warning] = built(game, "dynamic", ("Crate", inside_out(solids.box())))
    assert (kinds(model), model.collider_gap) == (["box"], pytest.approx(1, rel=0.02))
    assert "turn its faces that point inward" in warning


@pytest.mark.parametrize("seed", range(8))
def test_the_colliders_of_a_random_prop_hold_it_and_have_no_more_gap_than_is_written(game, seed):
    rng = np.random.default_rng(seed)
    vertices, triangles = solids.turned(solids.blocks(np.append(rng.random(17) < 0.5, True).reshape(3, 3, 2)), seed)
    prop = vertices, triangles[rng.random(len(triangles)) > seed % 2 * 0.15]
    model, warnings = built(game, "dynamic", ("Prop", prop), max_parts=int(rng.integers(1, 7)))
    assert is_inside(model, prop[0][prop[1]].mean(axis=1), 1e-6).all()
    assert sampled_gap(model, prop) <= model.collider_gap + 0.02
    assert bool(warnings) == (model.collider_gap > 0.06 * np.linalg.norm(np.subtract(model.box.max, model.box.min)))


def test_a_model_without_triangles_has_an_empty_list(game):
    model, [warning] = built(game, "dynamic", ("Empty", None))
    assert (model.colliders, model.collider_gap, warning[:6]) == ([], 0, "empty:")


@pytest.mark.parametrize("mirror", [1, -1], ids=["same diagonals", "other diagonals"])
def test_a_closed_two_sided_crate_is_one_box(game, mirror):
    vertices, triangles = solids.box()
    backs = (vertices, triangles[:, ::-1]) if mirror == 1 else (-vertices, triangles)
    model, warnings = built(game, "dynamic", ("Crate", solids.together(solids.box(), backs)))
    assert ([each.half_extents for each in model.colliders], model.collider_gap, warnings) == ([(1, 1, 1)], 0, [])


def test_an_open_two_sided_tray_keeps_its_hollow(game):
    vertices, triangles = solids.box()
    tray = vertices, triangles[vertices[triangles][:, :, 1].min(axis=1) < 1]
    model, _ = built(game, "dynamic", ("Tray", solids.together(tray, inside_out(tray))))
    assert not is_inside(model, [(0, 0, 0)]).any()


def test_an_exact_fit_of_a_prop_beats_a_loose_one_of_as_many_colliders(game):
    model, _ = built(game, "dynamic", ("Stairs", solids.stairs(4, 0.5, 0.5)), tolerance=0.2)
    assert (kinds(model), model.collider_gap) == (["box"] * 4, 0)


def test_the_sidecar_the_warning_and_show_say_where_the_gap_is_largest(game):
    game.write("l.glb", glb(("Base", solids.box((0, 0, 0), (3, 1, 1))), ("Post", solids.box((0, 1, 0), (1, 4, 1)))))
    options = "l.glb", "--collider", "box"
    game.run("build", *options)
    x, y, z = game.sidecar("l.glb")["collider_gap_at"]
    assert [game.sidecar("l.glb")["collider_gap"], x] == pytest.approx([2, 3], abs=0.01) and y >= 3
    assert f" at ({x:g}, {y:g}, {z:g}), near 'Post'" in game.run("show", *options).stdout
    said = game.run("build", "l.glb", "--collider", "dynamic", "--set", "model.max_parts=1").stderr
    assert "off it, at ({:g}, {:g}, {:g}), and".format(*game.sidecar("l.glb")["collider_gap_at"]) in said


def low_hall():
    filled = np.ones((20, 3, 20))
    filled[1:-1, 1, 1:-1] = filled[0, 1, 5] = 0
    return solids.blocks(filled)[0] * 2, solids.blocks(filled)[1]


@pytest.mark.parametrize(("solid", "settings"), [(low_hall(), {}), (solids.crate(), {"max_parts": 2})])
def test_the_volume_parts_warns_when_it_fills_a_room(game, solid, settings):
    _, [warning] = built(game, "none", ("Level", solid), volumes=("parts",), **settings)
    assert warning.startswith("loose-fit: the parts of 'Level' stand up to")
    accepted = float(warning.rpartition(" = ")[2])
    assert built(game, "none", ("Level", solid), volumes=("parts",), tolerance=accepted, **settings)[1] == []


@pytest.mark.parametrize("solid", [solids.crate(), solids.table(), solids.flat_ell(), solids.ball()])
def test_the_volume_parts_does_not_warn_when_it_fits(game, solid):
    assert built(game, "none", ("Prop", solid), volumes=("parts",))[1] == []
