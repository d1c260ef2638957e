"""Each bone's box and capsule, in its own space."""

import numpy as np
import pytest

from tests.kinds.model.animation.files import Fbx
from tests.kinds.model.files import TRIANGLE, TRIANGLE_BOX, Gltf, fbx_array, gltf_triangle, stl_binary
from tests.kinds.model.measuring import built, measure, refusal


def summary(model):
    return [(bone.name, bone.parent, tuple(bone.transform[12:15]), bone.box.min + bone.box.max) for bone in model.bones]


def arm():
    """Vertices at x = 0, 2 and 4. The last can morph 1 up and 3 down, and Twist has a little of it."""
    gltf = Gltf()
    influences = {
        "JOINTS_0": gltf.accessor([[0, 3, 0, 0], [0, 1, 1, 0], [1, 2, 0, 0]], "u1"),
        "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0], [0.4, 0.3, 0.3, 0], [0.9, 0.1, 0, 0]]),
    }
    targets = [{"POSITION": gltf.accessor([[0, 0, 0], [0, 0, 0], [0, y, 0]])} for y in (1, -3)]
    mesh = gltf.mesh(gltf.primitive([[0, 0, 0], [2, 0, 0], [4, 0, 0]], attributes=influences, targets=targets))
    gltf.node(name="Skin", mesh=mesh, skin=0)
    sword = gltf.node(name="Sword", mesh=gltf.mesh(), translation=[1, 0, 0])
    grip = gltf.node(name="Grip", children=[sword], translation=[1, 0, 0])
    twist = gltf.node(name="Twist")
    elbow = gltf.node(name="Elbow", children=[grip, twist], translation=[2, 0, 0])
    shoulder = gltf.node(name="Shoulder", children=[elbow])
    binds = [[*np.eye(4)[:3].ravel(), -x, 0, 0, 1] for x in (0, 2, 2, 0)]
    gltf.add("skins", joints=[shoulder, elbow, twist, grip], inverseBindMatrices=gltf.accessor(binds))
    return gltf.glb()


@pytest.mark.parametrize("pose", ["posed", "bind"])
def test_a_bone_is_a_node_that_moves_vertices(tmp_path, pose):
    model = measure(tmp_path / "arm.glb", arm(), bones=True, pose=pose)
    assert summary(model) == [
        ("Shoulder", None, (0, 0, 0), (0, 0, 0, 2, 0, 0)),
        ("Elbow", 0, (2, 0, 0), (0, -3, 0, 2, 1, 0)),
        ("Sword", 1, (4, 0, 0), TRIANGLE_BOX),
        ("Twist", 1, (2, 0, 0), (2, -3, 0, 2, 1, 0)),
    ]
    shoulder, elbow, _, twist = (bone.capsule for bone in model.bones)
    assert (shoulder.a, shoulder.b, shoulder.radius) == ((0, 0, 0), (0, 0, 0), pytest.approx(0, abs=1e-3))
    assert (sorted([elbow.a[0], elbow.b[0]]), elbow.radius) == (
        pytest.approx([0, 2], abs=1e-3),
        pytest.approx(0, abs=1e-3),
    )
    assert twist is None


def test_the_settings_change_the_transform_and_not_the_box(tmp_path):
    model = measure(tmp_path / "arm.glb", arm(), bones=True, nodes=("Sword",), scale=2, rotate=(0, 0, 90))
    assert summary(model) == [("Sword", None, (0, 8, 0), TRIANGLE_BOX)]
    assert model.bones[0].transform[:3] == [0, 2, 0]


def test_a_format_without_a_hierarchy_has_a_bone_for_each_node(tmp_path):
    assert summary(measure(tmp_path / "a.stl", stl_binary([TRIANGLE]), bones=True)) == [
        ("", None, (0, 0, 0), TRIANGLE_BOX)
    ]


def test_an_fbx_bone_holds_its_geometric_transform_and_its_in_between_shapes(tmp_path):
    scene = Fbx()
    mesh = scene.mesh(scene.node("Bar", Lcl_Translation=(10, 0, 0), GeometricTranslation=(0, 0, 5)))
    blend = scene.add("Deformer", "", "BlendShape", parent=mesh)
    channel = scene.add("Deformer", "", "BlendShapeChannel", fbx_array("FullWeights", [25, 50]), blend)
    for y in -1, 1:  # past the second, the shape carries on: to 5 at full weight
        scene.add("Geometry", "", "Shape", fbx_array("Indexes", [1]) + fbx_array("Vertices", [0, y, 0]), channel)
    model = built(tmp_path, {"a.fbx": scene.text()}, bones=True)["a.fbx"]
    assert summary(model) == [("Bar", None, (10, 0, 0), (0, -1, 5, 1, 5, 5))]


def test_a_morph_that_is_not_finite_is_refused(tmp_path):
    gltf = gltf_triangle(name="Face")
    gltf.tree["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([[np.nan, 0, 0]] * 3)}]
    assert refusal(tmp_path / "a.glb", gltf.glb(), bones=True).startswith("non-finite: bone 'Face'")


def humanoid():
    """52 bones as Mixamo has them, each with the two ends of a thin rod as its vertices. Return the file and those."""
    gltf, points, owners = Gltf(), [], []
    starts = []

    def chain(parent, start, *bones):
        for name, step in bones:
            node = gltf.node(name=name, translation=(start - (starts[parent] if starts else 0)).tolist(), children=[])
            if starts:
                gltf.tree["nodes"][parent]["children"].append(node)
            starts.append(start)
            width = 0.3 if name.startswith(("Hips", "Spine")) else np.linalg.norm(step) / 3
            points.extend([np.add(start, (0, 0, -width / 2)), np.add(start, (0, 0, width / 2)), start + step])
            owners.extend([node] * 3)
            parent, start = node, start + step
        return parent, start

    hips = chain(None, np.array([0, 1.0, 0]), ("Hips", (0, 0.1, 0)))
    chest = chain(*hips, *((f"Spine{n}", (0, 0.13, 0)) for n in range(3)))
    chain(*chest, ("Neck", (0, 0.08, 0)), ("Head", (0, 0.24, 0)))
    for x in -1, 1:
        arm = ("Shoulder", 0.12), ("Arm", 0.28), ("ForeArm", 0.26), ("Hand", 0.1)
        hand = chain(*chest, *((name, (x * length, 0, 0)) for name, length in arm))
        for finger in range(5):
            chain(*hand, *[("Finger", (0.03 * x, 0, 0.01 * (finger - 2)))] * 3)
    for x in -1, 1:
        chain(
            *hips, ("UpLeg", (0.1 * x, -0.5, 0)), ("Leg", (0, -0.5, 0)), ("Foot", (0, -0.1, 0.14)), ("Toe", (0, 0, 0.1))
        )
    influences = {
        "JOINTS_0": gltf.accessor([[owner, 0, 0, 0] for owner in owners], "u1"),
        "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * len(owners)),
    }
    binds = [[*np.eye(4)[:3].ravel(), *-start, 1] for start in starts]
    gltf.add("skins", joints=list(range(len(starts))), inverseBindMatrices=gltf.accessor(binds))
    gltf.node(mesh=gltf.mesh(gltf.primitive(points, attributes=influences)), skin=0)
    return gltf.glb(), zip(owners, points, strict=True)


def holds(bone, point):
    a, b = (np.add(end, bone.transform[12:15]) for end in (bone.capsule.a, bone.capsule.b))
    along = np.clip((point - a) @ (b - a) / ((b - a) @ (b - a) or 1), 0, 1)
    return np.linalg.norm(point - a - along * (b - a)) <= bone.capsule.radius + 1e-6


def test_max_bones_keeps_the_hitboxes_of_a_ragdoll(tmp_path):
    every, few = (measure(tmp_path / "a.glb", humanoid()[0], bones=True, max_bones=n) for n in (False, 17))
    assert summary(few) == summary(every) and sum(bool(bone.capsule) for bone in every.bones) == 52
    arms, legs = ["Arm", "ForeArm", "Hand"] * 2, ["UpLeg", "Leg", "Foot"] * 2
    kept = [bone.name for bone in few.bones if bone.capsule]
    assert kept == ["Hips", "Spine0", "Spine1", "Spine2", "Head", *arms, *legs]


@pytest.mark.parametrize("limit", [1, 5, 18, 51, 52, 99])
def test_the_vertices_of_the_other_bones_go_to_the_nearest_ancestor_with_a_hitbox(tmp_path, limit):
    data, vertices = humanoid()
    bones = measure(tmp_path / "a.glb", data, bones=True, max_bones=limit).bones
    assert sum(bool(bone.capsule) for bone in bones) == min(limit, 52)
    for owner, point in vertices:
        while not bones[owner].capsule:
            owner = bones[owner].parent
        assert holds(bones[owner], point)


def test_bones_with_no_ancestor_join_the_largest(tmp_path):
    gltf = Gltf()
    for size in 1, 3, 2:
        gltf.node(mesh=gltf.mesh(gltf.primitive(np.multiply(TRIANGLE, size))), translation=[size, 0, 0])
    small, large, middle = measure(tmp_path / "a.glb", gltf.glb(), bones=True, max_bones=2).bones
    assert small.capsule is None and middle.capsule
    assert all(holds(large, np.add(corner, (1, 0, 0))) for corner in TRIANGLE)


def test_what_a_character_carries_is_merged_before_its_limbs(tmp_path):
    bones = measure(tmp_path / "arm.glb", arm(), bones=True, max_bones=2).bones
    assert [bone.name for bone in bones if bone.capsule] == ["Shoulder", "Elbow"]
    assert holds(bones[1], np.array([4, 2, 3]))  # the sword's tip
