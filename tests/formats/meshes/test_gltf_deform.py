"""Morph targets, skins and GPU instances."""

import numpy as np
import pytest

from tests.kinds.model.files import TRIANGLE_BOX, Gltf, gltf_triangle
from tests.kinds.model.measuring import boxes, measure, refusal


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.glb"


def test_default_morph_weights_apply_and_a_nodes_own_beat_its_meshs(path):
    gltf = Gltf()
    targets = [{"POSITION": gltf.accessor([[4, 0, 0]] * 3)}, {}, {"POSITION": gltf.accessor([[0, 8, 0]] * 3)}]
    mesh = gltf.mesh(gltf.primitive(targets=targets), weights=[0.5, 1, 0])
    gltf.node(mesh=mesh)
    gltf.node(mesh=mesh, weights=[0, 0, -1])
    assert boxes(measure(path, gltf.glb())) == [(2, 0, 0, 3, 2, 3), (0, -8, 0, 1, -6, 3)]
    assert boxes(measure(path, gltf.glb(), pose="bind")) == [TRIANGLE_BOX] * 2


def skinned(*influences, dtype="f4"):
    """The triangle, morphed 1 along Z, on a node at x = 100. Joint 0 moves it 8 along X, and joint 1 doubles it."""
    gltf = Gltf()
    attributes = {}
    for n, (joints, weights) in enumerate(influences):
        attributes[f"JOINTS_{n}"] = gltf.accessor([joints] * 3, "u1")
        attributes[f"WEIGHTS_{n}"] = gltf.accessor([weights] * 3, dtype, normalized=dtype != "f4")
    primitive = gltf.primitive(attributes=attributes, targets=[{"POSITION": gltf.accessor([[0, 0, 1]] * 3)}])
    gltf.node(mesh=gltf.mesh(primitive, weights=[1]), skin=0, translation=[100, 0, 0])
    joints = [gltf.node(translation=[7, 0, 0]), gltf.node(scale=[2, 2, 2], translation=[-3, 0, 0])]
    gltf.node(children=joints, translation=[3, 0, 0])
    back_two = [*np.eye(4)[:3].ravel(), -2, 0, 0, 1]
    gltf.add("skins", joints=joints, inverseBindMatrices=gltf.accessor([back_two, np.eye(4).ravel()]))
    gltf.tree["scenes"] = [{"nodes": [0]}]
    return gltf.glb()


HALF_EACH = (4, 0, 1.5, 5.5, 3, 6)


@pytest.mark.parametrize(
    ("content", "box"),
    [
        (skinned(([0, 255, 0, 0], [1, 0, 0, 0])), (8, 0, 1, 9, 2, 4)),
        (skinned(([0, 1, 0, 0], [0.5, 0.5, 0, 0])), HALF_EACH),
        (skinned(([0, 0, 0, 0], [0.5, 0, 0, 0]), ([0, 0, 0, 1], [0, 0, 0, 0.5])), HALF_EACH),
        (skinned(([0, 1, 0, 0], [127, 127, 0, 0]), dtype="u1"), HALF_EACH),
        (skinned(([1, 0, 0, 0], [0, 0, 0, 0])), (0, 0, 2, 2, 4, 8)),
        (skinned(), (100, 0, 1, 101, 2, 4)),
    ],
    ids=["one joint", "two joints", "second set", "bytes short of one", "no weight", "no attributes"],
)
def test_a_skin_follows_the_morph_and_replaces_the_nodes_transform(path, content, box):
    assert boxes(measure(path, content)) == [box]
    assert boxes(measure(path, content, pose="bind")) == [(100, 0, 0, 101, 2, 3)]


def test_a_joint_that_the_skin_lacks_is_refused(path):
    assert "the skin has 2 joints" in refusal(path, skinned(([2, 0, 0, 0], [1, 0, 0, 0])))


@pytest.mark.parametrize("pose", ["bind", "posed"])
def test_gpu_instances_are_one_geometry_placed_before_the_node(path, pose):
    gltf = gltf_triangle(scale=[10, 1, 1])
    attributes = {
        "TRANSLATION": gltf.accessor([[5, 0, 0], [0, 0, 0]]),
        "ROTATION": gltf.accessor([[0, 0, 0, 127], [0, 0, 90, 90]], "i1", normalized=True),
        "SCALE": gltf.accessor([[1, 1, 1], [4, 1, 2]]),
    }
    gltf.tree["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    model = measure(path, gltf.glb(), pose=pose)
    assert (boxes(model), model.triangles) == ([(-20, 0, 0, 60, 4, 6)], 2)
