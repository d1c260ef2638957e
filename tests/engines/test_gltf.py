import json

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from tests.engines.art import AWKWARD, obj, write_crate
from tests.engines.programs import gltf_issues, run_manual
from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import glb
from tests.kinds.model.files import Gltf

VOLUMES = "parts,hull,obb,local_box,capsule,min_sphere"


def colliders(path):
    """Each node's name, kind and mesh, the meshes as trimesh reads them."""
    data = path.read_bytes()
    tree = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    meshes = trimesh.load_scene(path, process=False).geometry
    return [(node["name"], *node["extras"].values(), meshes[node["name"]]) for node in tree["nodes"]]


def test_boxes_where_no_volume_was_asked_for(game):
    game.write("a.obj", obj(Lid=[(0, 0, 0), (1, 0, 0), (0, 2, 3)], Floor=[(0, 5, 0), (2500, 5, 0), (0, 5, 4)]))
    game.run("export", "gltf", ".", "--out", "out")
    found = [(name, volume, mesh.bounds.tolist()) for name, volume, mesh in colliders(game / "out/a.obj.collision.glb")]
    assert found == [
        ("UCX_Lid_00-convcolonly", "box", [[0, 0, 0], [1, 2, 3]]),
        ("UCX_Floor_00-convcolonly", "box", [[0, 4.875, 0], [2500, 5.125, 4]]),
    ]


def test_the_validator_has_nothing_to_say(game):
    gltf = Gltf()
    for name in (AWKWARD, "Twin", "Twin", ""):
        gltf.node(mesh=gltf.mesh(), name=name)
    gltf.node(mesh=gltf.mesh(), name="Hidden", scale=[0, 0, 0])
    game.write("art/named.glb", gltf.glb())
    game.write("art/points.obj", "v 0 0 0\nv 1 1 1\nl 1 2\n")
    game.run("export", "gltf", "art", "--out", "boxes")
    game.run("export", "gltf", "art", "--out", "all", "--volumes", VOLUMES)
    paths = list(game.folder.glob("*/*.collision.glb"))
    assert len(paths) == 4
    assert gltf_issues(*paths) == []
    names = [name for name, *_ in colliders(game / "boxes/named.glb.collision.glb")]
    assert names == [
        f"UCX_{name}-convcolonly" for name in (f"{AWKWARD}_00", "Twin_00", "Twin_01", "named_00", "Hidden_00")
    ]


@pytest.mark.parametrize("volumes", ["", "hull,obb,local_box,capsule,min_sphere"])
def test_each_mesh_is_a_closed_solid_that_holds_its_geometry(game, volumes):
    """Under shear and mirroring, when flat, and far from the origin, where 32 bits are coarse."""
    random, gltf, placed = np.random.default_rng(7), Gltf(), []
    for index in range(24):
        points = (random.normal(size=(12, 3)) * [3, 1, 0.5 * (index % 4 > 0)]).astype(np.float32)
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(random.normal(size=4)).as_matrix() if index % 8 else np.eye(3)
        matrix[:3, :3] *= random.choice([-2, 0.5, 1], (3, 1))
        matrix[:3, 3] = random.normal(size=3) * 10 ** (index % 6)
        gltf.node(mesh=gltf.mesh(gltf.primitive(points)), name=str(index), matrix=matrix.T.ravel().tolist())
        placed.append((points @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32))
    game.write("cloud.glb", gltf.glb())
    game.run("export", "gltf", ".", "--out", ".", "--volumes", volumes)
    found = colliders(game / "cloud.glb.collision.glb")
    assert len(found) == 24 * len(volumes.split(","))
    for name, volume, mesh in found:
        middle = mesh.vertices.mean(axis=0)
        hull = ConvexHull(mesh.vertices - middle)
        heights = (placed[int(name.split("_")[1])] - middle) @ hull.equations[:, :3].T + hull.equations[:, 3]
        assert heights.max() < 1e-12, (name, volume)
        mesh.apply_translation(-middle)
        assert mesh.is_volume, (name, volume)  # closed, and wound outward


def test_the_mesh_for_a_sphere_or_a_capsule_holds_it_and_is_at_most_4_percent_wider(game):
    game.write("a.obj", obj(Rod=[(0, 0, 0), (1, 0, 0), (0, 1, 1), (7, 5, 3), (8, 5, 4)]))
    game.run("export", "gltf", ".", "--out", ".", "--volumes", "capsule,min_sphere")
    game.run("build", ".", "--volumes", "capsule,min_sphere")
    found = colliders(game / "a.obj.collision.glb")
    assert [volume for _, volume, _ in found] == ["capsule", "min_sphere"]
    for _, volume, mesh in found:
        shape = game.sidecar("a.obj")[volume]
        ends = np.array([shape[key] for key in ("a", "b", "center") if key in shape])
        planes = ConvexHull(mesh.vertices).equations
        assert (ends @ planes[:, :3].T + planes[:, 3]).max() <= -shape["radius"]
        assert np.linalg.norm(mesh.vertices[:, None] - ends, axis=2).min(axis=1).max() < 1.04 * shape["radius"]


def test_several_kinds_of_volume_are_a_warning(game):
    game.write("a.obj", obj(Rod=[(0, 0, 0), (1, 0, 0), (0, 1, 1), (7, 5, 3)]))
    command = ("export", "gltf", ".", "--out", "out", "--volumes")
    assert game.codes(*command, "obb") == []
    assert game.codes(*command, "obb,min_sphere") == [("a.obj", "not-exported")]


def test_artists_colliders_keep_their_names_and_shapes(game):
    write_crate(game)
    assert game.codes("export", "gltf", ".", "--out", "out", "--collider", "static") == []
    path = game / "out/crate.obj.collision.glb"
    assert gltf_issues(path) == []
    found = {name: (kind, mesh) for name, kind, mesh in colliders(path)}
    assert {name: kind for name, (kind, _) in found.items()} == {
        "UCX_Crate_00-convcolonly": "hull",
        "UBX_Crate_01-convcolonly": "box",
        "USP_Crate_02-convcolonly": "sphere",
        "UCP_Crate_03-convcolonly": "capsule",
        "Ramp_00-colonly": "mesh",
    }
    assert found["UCX_Crate_00-convcolonly"][1].volume == pytest.approx(4.5, rel=0.01)
    assert found["UBX_Crate_01-convcolonly"][1].bounds == pytest.approx(np.array([[10, 0, 0], [12, 4, 6]]), abs=0.01)
    assert found["Ramp_00-colonly"][1].face_normals.tolist() == [[0, 1, 0]]


def test_artists_nodes_without_colliders(game):
    write_crate(game)
    assert game.codes("export", "gltf", ".", "--out", "out") == [("crate.obj", "not-exported")]
    names = [name for name, *_ in colliders(game / "out/crate.obj.collision.glb")]
    assert names == [*(f"UCX_Crate_0{index}-convcolonly" for index in range(4)), "UCX_Ramp_00-convcolonly"]
    assert game.codes("export", "gltf", ".", "--out", "out", "--set", "model.authored=false") == []
    ((name, _, mesh),) = colliders(game / "out/crate.obj.collision.glb")
    assert (name, mesh.bounds.tolist()) == ("UCX_Crate_00-convcolonly", [[0, 0, -9], [1, 1, -8]])


def test_clips_and_bones_are_a_warning(game):
    gltf = Gltf()
    node = gltf.node(mesh=gltf.mesh(), name="Door")
    sampler = {"input": gltf.accessor([0, 1]), "output": gltf.accessor([[0, 0, 0], [1, 0, 0]])}
    channel = {"sampler": 0, "target": {"node": node, "path": "translation"}}
    gltf.add("animations", samplers=[sampler], channels=[channel])
    game.write("door.glb", gltf.glb())
    assert game.codes("export", "gltf", ".", "--out", "out") == []
    said = game.run("export", "gltf", ".", "--out", "out", "--clips", "--set", "model.bones=true").stderr
    assert [words in said for words in ("not-exported", "its clips' bounds", "its bones' boxes")] == [True] * 3


def test_a_collider_of_the_whole_model_is_named_after_its_one_mesh(game):
    write_crate(game)
    game.run("export", "gltf", ".", "--out", "out", "--collider", "box")
    assert [name for name, *_ in colliders(game / "out/crate.obj.collision.glb")] == ["UBX_Crate_00-convcolonly"]


def test_the_manual(sample_game):
    run_manual(sample_game, "engines.md", "glTF", warned=["robot.glb"])  # which has clips and bones
    path = sample_game / "collision/models/gate.obj.collision.glb"
    assert gltf_issues(path) == []
    sample_game.run("build", "assets/models/gate.obj", "--collider", "static")
    written = sample_game.sidecar("assets/models/gate.obj")["colliders"]
    assert [kind for _, kind, _ in colliders(path)] == [collider["type"] for collider in written] != []


def test_each_collider_of_a_model_with_several_meshes_is_named_after_the_mesh_that_it_covers(game):
    game.write(
        "tank.glb", glb(("Body", solids.box((0, 0, 0), (4, 1, 6))), ("Turret", solids.box((1, 1, 2), (3, 3, 4))))
    )
    game.run("export", "gltf", ".", "--out", "out", "--collider", "dynamic")
    names = [name for name, *_ in colliders(game / "out/tank.glb.collision.glb")]
    assert names == ["UBX_Body_00-convcolonly", "UBX_Turret_00-convcolonly"]


def test_art_that_no_unreal_node_names_keeps_its_volume(game):
    game.write("a.glb", glb(*((name, solids.box()) for name in ("Floor", "Crate_01", "UCX_Crate_01"))))
    game.run("export", "gltf", ".", "--out", "out")
    names = [name for name, *_ in colliders(game / "out/a.glb.collision.glb")]
    assert names == ["UCX_Floor_00-convcolonly", "UCX_Crate_01_00-convcolonly"]


def test_physics_keys_are_extras_and_a_sensor_is_a_trigger(game):
    game.write("a.glb", glb(("Goal", solids.box())))
    options = "--collider", "static", "--set", "model.sensor=true", "--set", "model.category=2"
    game.run("export", "gltf", ".", "--out", "out", *options)
    path = game / "out/a.glb.collision.glb"
    data = path.read_bytes()
    assert json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["nodes"] == [
        {
            "name": "Goal_00",
            "extensions": {"OMI_physics_body": {"trigger": {"shape": 0}}},
            "extras": {"collider": "box", "physics": {"sensor": True, "category": 2}},
        }
    ]
    assert {issue["code"] for issue in gltf_issues(path)} == {"UNSUPPORTED_EXTENSION", "UNUSED_OBJECT"}
