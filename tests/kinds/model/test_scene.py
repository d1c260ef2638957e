"""The settings that choose and place a model's meshes."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from assetproc.files.sources import Sources
from assetproc.kinds.model.mesh import placed_vertices
from assetproc.kinds.model.scene import read_scene
from assetproc.settings.model import ModelSettings
from tests.kinds.model.files import TRIANGLE, X_HEADER, Gltf, dae, gltf_triangle, stl_binary, x_mesh
from tests.kinds.model.measuring import boxes, measure, write


@pytest.mark.parametrize(
    ("globs", "chosen"),
    [
        (["UCX_*"], ["UCX_Hull"]),
        (["ucx_*"], []),
        (["Turret"], ["Turret", "Barrel"]),
        (["*", "!*_LOD1"], ["Turret", "Barrel", "UCX_Hull", "Wheel[1]"]),
        (["!Tank"], ["Wheel[1]"]),
        (["Tank", "!Turret", "Barrel", "!*_*"], ["Barrel"]),
        (["Wheel[1]"], ["Wheel[1]"]),
    ],
)
def test_the_last_glob_to_match_a_node_or_its_ancestor_decides(tmp_path, globs, chosen):
    gltf = Gltf()
    mesh = gltf.mesh()
    turret = gltf.node(name="Turret", mesh=mesh, children=[gltf.node(name="Barrel", mesh=mesh)])
    far = gltf.node(name="Tank_LOD1", children=[gltf.node(name="Coarse", mesh=mesh)])
    gltf.node(name="Tank", children=[turret, far, gltf.node(name="UCX_Hull", mesh=mesh)])
    gltf.node(name="Wheel[1]", mesh=mesh)
    model = measure(tmp_path / "tank.glb", gltf.glb(), nodes=tuple(globs))
    assert [geometry.node for geometry in model.geometries] == chosen


def test_quarter_turns_and_scale_are_exact(tmp_path):
    model = measure(tmp_path / "a.glb", gltf_triangle(translation=[1, 0, 0]).glb(), rotate=(-90, 0, 0), scale=2)
    assert boxes(model) == [(2, 0, -4, 4, 6, 0)]


def test_rotation_is_about_z_then_x_then_y(tmp_path):
    path = write(tmp_path / "a.glb", gltf_triangle().glb())
    (mesh,) = read_scene(Sources(str(path)), ModelSettings(rotate=(20, 50, -110), scale=3)).meshes
    expected = 3 * Rotation.from_euler("zxy", [-110, 20, 50], degrees=True).apply(TRIANGLE)
    np.testing.assert_allclose(placed_vertices(mesh), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "content", "poses"),
    [
        ("a.glb", gltf_triangle().glb(), ["posed", "bind", "posed"]),
        ("a.stl", stl_binary([TRIANGLE]), ["bind", "bind", "posed"]),
        ("a.x", X_HEADER + x_mesh(), ["bind", "bind", "bind"]),
        ("a.dae", dae(), ["bind", "bind", "bind"]),
    ],
    ids=["glb", "stl", "x", "dae"],
)
def test_the_record_says_which_pose_was_applied(tmp_path, name, content, poses):
    assert [measure(tmp_path / name, content, pose=pose).pose for pose in ("auto", "bind", "posed")] == poses
