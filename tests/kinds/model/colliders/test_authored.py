import numpy as np
import pytest
import trimesh

from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import built, glb, holds_surface, kinds, placement
from tests.kinds.model.measuring import built as built_files

ART = "Crate", solids.box()
LARGER = solids.box((-2, -2, -2), (2, 2, 2))


def summary(model):
    return [(each.node, each.type, each.authored) for each in model.colliders]


@pytest.mark.parametrize("collider", ["static", "dynamic"])
def test_an_artists_nodes_are_the_colliders(game, collider):
    pill = trimesh.creation.capsule(2, 0.5, (8, 8))
    nodes = [
        ("UBX_Crate_00", solids.box(), placement(solids.turn(0) * [3, 2, 1], (5, 0, 0))),
        ("USP_Crate_00", solids.ball(1), placement(offset=(0, 4, 0))),
        ("UCP_Crate_00", (pill.vertices, pill.faces)),
        ("UCX_Crate_00", LARGER),
        ("Rock-convcol", solids.ell()),
    ]
    model, warnings = built(game, collider, ART, *nodes)
    expected = "box", "sphere", "capsule", "hull", "hull"
    assert summary(model) == [(node[0], kind, True) for node, kind in zip(nodes, expected, strict=True)]
    assert (len(model.geometries), model.collider_gap, warnings) == (6, 0, [])
    box, sphere, capsule, hull, _ = model.colliders
    assert sorted(box.half_extents) == pytest.approx([1, 2, 3], abs=1e-4)
    assert [*sphere.center, sphere.radius] == pytest.approx([0, 4, 0, 1], abs=1e-5)
    assert [capsule.b[2] - capsule.a[2], capsule.radius] == pytest.approx([2, 0.5], rel=0.03)
    assert np.abs(hull.vertices).tolist() == [[2, 2, 2]] * 8


def test_an_artists_mesh_stays_a_mesh_unless_the_model_moves(game):
    assert summary(built(game, "static", ART, ("L-colonly", solids.ell()))[0]) == [("L-colonly", "mesh", True)]
    assert summary(built(game, "dynamic", ART, ("L-col", solids.ell()))[0]) == [("L-col", "box", True)] * 2


@pytest.mark.parametrize(
    ("collider", "settings"),
    [("static", {"authored": False}), ("dynamic", {"nodes": ("!UCX_*", "!*-colonly")}), ("box", {}), ("parts", {})],
)
def test_nothing_is_fitted_to_a_node_that_is_not_art(game, collider, settings):
    others = [(name, LARGER) for name in ("UCX_Crate", "a-colonly", "a-noimp", "a-navmesh", "a-occonly")]
    model, _ = built(game, collider, ART, *others, **settings)
    assert [(each.half_extents, each.authored) for each in model.colliders] == [((1, 1, 1), False)]
    assert model.box.max == (2, 2, 2)


@pytest.mark.parametrize("solid", [solids.ell(), solids.flat_ell(), (solids.ell()[0] * [1, 1, 0.01], solids.ell()[1])])
def test_an_unreal_hull_that_is_not_convex_is_a_warning(game, solid):
    model, [warning] = built(game, "static", ART, ("UCX_Crate", solid))
    assert warning.startswith("bad-collider: the mesh of 'UCX_Crate' is not convex")
    assert kinds(model) == ["hull"] and holds_surface(model, solid)


def test_an_unreal_hull_may_be_open_inside_out_or_in_separate_pieces(game):
    vertices, triangles = solids.box()
    pair = solids.together(solids.box(), solids.box((3, 0, 0), (4, 1, 1)))
    nodes = ("UCX_a", (vertices, triangles[1:])), ("UCX_b", (vertices, triangles[:, ::-1])), ("UCX_c", pair)
    model, warnings = built(game, "static", *nodes)
    assert ([each.node for each in model.colliders], warnings) == (["UCX_a", "UCX_b", "UCX_c", "UCX_c"], [])


def test_an_unreal_hull_may_be_two_sided(game):
    vertices, triangles = solids.box()
    model, warnings = built(game, "static", ("UCX_a", (vertices, np.concatenate([triangles, triangles[:, ::-1]]))))
    assert (kinds(model), warnings) == (["hull"], [])


def test_a_hull_that_the_limit_on_vertices_enlarges_is_a_warning_with_the_limit_that_keeps_it(game):
    ball = trimesh.creation.icosphere(1)
    solid = ball.vertices, ball.faces
    _, [warning] = built(game, "static", ("UCX_Ball", solid), max_hull_vertices=12)
    assert warning.startswith("bad-collider: the hull of 'UCX_Ball'") and warning.endswith("max_hull_vertices = 42")
    model, warnings = built(game, "static", ("UCX_Ball", solid), max_hull_vertices=42)
    assert np.linalg.norm(model.colliders[0].vertices, axis=1) == pytest.approx([1] * 42, abs=1e-4) and not warnings
    assert built(game, "static", ("Ball-convcol", solid), max_hull_vertices=12)[1] == []


def test_an_object_and_its_group_may_both_be_named_as_the_collider(game):
    game.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no UCX_Crate\ng UCX_Crate\nf 1 2 3\n")
    game.run("build", "a.obj", "--collider", "static", "--strict")
    assert [each["node"] for each in game.sidecar("a.obj")["colliders"]] == ["UCX_Crate"]


def test_an_empty_node_named_as_a_collider_is_a_warning(game):
    model, [warning] = built(game, "static", ART, ("Trigger-colonly", None), ("Socket", None))
    assert summary(model) == [("Crate", "box", False)]
    assert warning.startswith("bad-collider: no collider is made of 'Trigger-colonly': ")
    assert built(game, "static", ART, ("Trigger-colonly", None), nodes=("Crate",))[1] == []


def test_a_model_with_no_art_says_why_it_has_no_colliders(game):
    model, [warning] = built(game, "hull", ("UCX_Crate", LARGER))
    assert model.colliders == [] and warning.startswith("bad-collider: there are no colliders")


def test_names_count_in_any_format_that_has_them(game):
    cube = trimesh.Trimesh(*solids.box())
    lines = [f"v {x} {y} {z}" for x, y, z in cube.vertices]
    faces = [f"f {a} {b} {c}" for a, b, c in cube.faces + 1]
    files = {
        "a.obj": "\n".join([*lines, "o Crate", *faces, "o UBX_Crate", *faces]),
        "a.stl": trimesh.exchange.stl.export_stl_ascii(cube).replace("solid", "solid UBX_Crate", 1),
    }
    models = built_files(game.folder, files, collider="static")
    assert [summary(models[name]) for name in files] == [[("UBX_Crate", "box", True)]] * 2


FLOOR = "Floor", solids.box((-10, -2, -10), (10, -1, 10))
WALL = "Wall", solids.box((-10, -1, 9), (10, 2, 10))


def test_an_unreal_collider_replaces_only_the_mesh_that_it_names(game):
    nodes = FLOOR, WALL, ART, ("UCX_Crate_00", solids.box())
    model, warnings = built(game, "static", *nodes)
    assert summary(model) == [("Floor", "box", False), ("Wall", "box", False), ("UCX_Crate_00", "hull", True)]
    assert not warnings
    model, _ = built(game, "dynamic", *nodes)
    assert [(each.node, each.authored) for each in model.colliders] == [(None, False)] * 2 + [("UCX_Crate_00", True)]


def test_a_second_mesh_of_the_same_name_elsewhere_is_still_fitted(game):
    model, _ = built(game, "static", ART, (*ART, placement(offset=(9, 0, 0))), ("UCX_Crate_00", solids.box()))
    assert summary(model) == [("Crate", "box", False), ("UCX_Crate_00", "hull", True)]
    assert model.colliders[0].center == (9, 0, 0)


def test_a_misnamed_unreal_collider_stands_for_the_only_mesh(game):
    model, warnings = built(game, "static", ART, ("UCX_Box_00", LARGER))
    assert (summary(model), warnings) == ([("UCX_Box_00", "hull", True)], [])


@pytest.mark.parametrize("others", [["Frame", "Grip"], ["Frame"], ["USP_Frame"]])
def test_the_slide_of_a_pistol_is_art(game, others):
    parts = [(name, solids.box((0, -n, 0), (1, 1 - n, 6))) for n, name in enumerate(["USP_Slide", *others])]
    model, [warning] = built(game, "dynamic", *parts)
    assert summary(model) == [(None, "box", False)]
    assert warning.startswith("bad-collider: no mesh has the name that follows the prefix of 'USP_Slide'")
    assert built(game, "dynamic", *parts, authored=False) == (model, [])


def test_a_column_that_is_named_like_a_collider_does_not_become_the_only_one(game):
    model, [warning] = built(game, "static", FLOOR, WALL, ("Temple_Col_01", solids.box()))
    assert summary(model) == [("Floor", "box", False), ("Wall", "box", False), ("Temple_Col_01", "mesh", True)]
    assert warning.startswith("bad-collider: Godot takes 'Temple_Col_01'") and "'Floor', 'Wall'" in warning


@pytest.mark.parametrize("others", [[("Post-col", solids.box())], [ART, ("Crate-colonly", solids.box())]])
def test_art_that_godots_names_leave_without_a_collider_is_named_in_a_warning(game, others):
    model, [warning] = built(game, "static", FLOOR, WALL, *others)
    assert summary(model) == [(others[-1][0], "mesh", True)]
    assert warning.startswith("bad-collider: nothing collides with 'Floor', 'Wall', because")


def test_art_beside_or_around_a_collider_gets_no_warning(game):
    poster, tree = solids.box((0, 0, 8.95), (1, 1, 9)), solids.box((-2, 0, -2), (2, 6, 2))
    nodes = (
        ("Wall-col", WALL[1]),
        ("Poster", poster),
        ("Tree", tree),
        ("Trunk-colonly", solids.box((0, 0, 0), (1, 2, 1))),
    )
    assert built(game, "static", *nodes)[1] == []


def test_require_collider_reads_the_file_whatever_the_settings(game):
    game.write("good.glb", glb(ART, ("UCX_Crate", LARGER)))
    game.write("stray.glb", glb(FLOOR, WALL, ("UCX_Crate", LARGER)))
    found = game.codes("check", ".", "--no-sidecars", "--set", "check.require_collider=true", status=1)
    assert found == [("stray.glb", "require-collider")]
