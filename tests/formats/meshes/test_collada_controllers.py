import numpy as np
import pytest

from tests.formats.meshes.collada_rigs import body, joint, matrix, morph, rigged, skin
from tests.kinds.model.files import DAE_INSTANCE, TRIANGLE, TRIANGLE_BOX, dae_geometry, dae_primitive
from tests.kinds.model.measuring import boxes, measure, refusal


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.dae"


def at(x):
    return (x, 0, 0, x + 1, 2, 3)


def test_a_skin_is_posed_unless_the_bind_pose_is_asked_for(path):
    text = rigged(joint() + body(), skin(shape=matrix(y=10, scale=4)))
    posed, stored = measure(path, text), measure(path, text, pose="bind")
    assert (posed.pose, boxes(posed)) == ("posed", [(0, 10, 0, 4, 18, 12)])
    assert (stored.pose, boxes(stored)) == ("bind", [at(100)])


def test_the_bind_shape_acts_first_then_the_inverse_bind_the_joint_and_the_files_units(path):
    nodes = f'<node sid="hip"><rotate>0 0 1 90</rotate></node>{body()}'
    text = rigged(nodes, skin(binds=matrix(x=-1), shape=matrix(scale=4)), asset='<unit meter="0.5"/>')
    assert boxes(measure(path, text)) == [(-4, -0.5, 0, 0, 1.5, 6)]


@pytest.mark.parametrize(
    ("counts", "v", "x"),
    [("2 2 2", "0 0 1 1 " * 3, 14), ("2 2 2", "0 0 -1 1 " * 3, 2), ("0 0 0", "", 0)],
    ids=["weights are normalised", "-1 is the bind shape", "no weight"],
)
def test_influences(path, counts, v, x):
    text = rigged(joint(x=8, inside=joint('sid="knee"', 8)) + body(), skin("hip knee", counts=counts, v=v))
    assert boxes(measure(path, text)) == [at(x)]


def test_each_material_takes_the_weights_of_its_own_vertices(path):
    primitives = dae_primitive(inside="<p>3 4 5</p>") + dae_primitive(inside="<p>0 2 4</p>")
    controller = skin("hip knee", counts="1 " * 6, v="0 0 " * 3 + "1 0 " * 3)
    text = rigged(
        joint() + joint('sid="knee"', 8) + body(), controller, dae_geometry("shape", TRIANGLE * 2, primitives)
    )
    assert boxes(measure(path, text)) == [at(8), (0, 0, 0, 9, 2, 3)]


@pytest.mark.parametrize(
    ("nodes", "array"),
    [
        (joint(x=1) + joint('id="r" sid="hip"', 7) + body("r"), "Name_array"),
        (joint(x=1) + joint('id="q"') + joint('id="r s"', 3, joint(x=4)) + body("q", "r%20s"), "Name_array"),
        (joint('id="r"') + joint(x=7) + body("r"), "Name_array"),
        (joint(x=1) + joint("", 3, joint(x=4) + body()), "Name_array"),
        (joint('id="hip"', 7) + body(), "Name_array"),
        (joint('name="hip"', 7) + body("gone"), "Name_array"),
        (joint(x=1) + joint('id="hip"', 7) + body(), "IDREF_array"),
    ],
    ids=["the root", "below a root", "outside the root", "nearest", "by id", "by name", "idref"],
)
def test_joints_are_found(path, nodes, array):
    assert boxes(measure(path, rigged(nodes, skin(array=array)))) == [at(7)]


def test_a_mesh_exported_without_its_skeleton_stands_as_it_was_bound(path):
    assert boxes(measure(path, rigged(body("gone"), skin(binds=matrix(x=-50), shape=matrix(x=5))))) == [at(5)]


def test_each_copy_of_a_character_follows_its_own_joints(path):
    hero = joint('id="hero"', 0, joint('id="r" sid="hip"', 1) + body("r"))
    copies = "".join(joint("", x, '<instance_node url="#hero"/>') for x in (10, 20))
    text = rigged(copies, skin(), libraries=f"<library_nodes>{hero}</library_nodes>")
    assert boxes(measure(path, text)) == [at(11), at(21)]


@pytest.mark.parametrize(
    ("method", "box"), [("NORMALIZED", (100, 0, 0, 103, 2, 3)), ("RELATIVE", (100, 0, 0, 103.5, 3, 4.5))]
)
def test_a_morph_alone_applies_only_when_posed(path, method, box):
    text = rigged(body(url="morph"), morph(0.5, method))
    assert boxes(measure(path, text, pose="posed")) == [box]
    assert boxes(measure(path, text)) == [at(100)]


def test_one_node_may_draw_several_controllers(path):
    drawn = f'<instance_controller url="#a"/>{DAE_INSTANCE}<instance_controller url="#b"/>'
    text = rigged(f"<node>{drawn}</node>", morph(0.5, id="a") + morph(1, id="b"))
    assert boxes(measure(path, text, pose="posed")) == [(0, 0, 0, 3, 2, 3), TRIANGLE_BOX, (0, 0, 0, 5, 2, 3)]


def test_a_skin_moves_its_morphed_mesh(path):
    text = rigged(joint(x=7) + body(), skin(base="morph", shape=matrix(scale=2)) + morph(0.5))
    assert boxes(measure(path, text)) == [(7, 0, 0, 13, 4, 6)]


def test_a_joint_is_a_bone_whose_box_holds_its_morphs(path):
    text = rigged(joint('sid="hip" name="Hip"', 7) + body(), skin(base="morph", binds=matrix(x=-7)) + morph(0))
    (bone,) = measure(path, text, bones=True).bones
    assert (bone.name, bone.transform[12]) == ("Hip", 7)
    assert np.allclose(bone.box.min + bone.box.max, (-7, 0, 0, -2, 2, 3))


@pytest.mark.parametrize(
    ("controllers", "cause"),
    [
        (skin(v="0 0 0 0 1 0"), "joint or weight is out of range"),
        (skin(v="0 0 0 0 0 2"), "joint or weight is out of range"),
        (skin(v="0 0"), "do not match"),
        (skin(counts="1 1", v="0 0 0 0"), "a skin has fewer vertices than its mesh"),
        (skin("hip knee", binds=matrix()), "without an inverse bind matrix"),
        (skin(shape="1 0 0"), "has 3 numbers, not 16"),
        (skin(base="morph") + morph("1 1"), "1 targets and 2 weights"),
        (skin(base="inner") + skin().replace('id="skin"', 'id="inner"'), "wrapped in another"),
        ('<controller id="skin"><skin source="#shape"/></controller>', "has no <vertex_weights>"),
    ],
    ids=range(9),
)
def test_a_damaged_controller_is_named_and_the_bind_pose_does_without_it(path, controllers, cause):
    text = rigged(joint() + body(), controllers)
    assert cause in refusal(path, text)
    assert 'model.pose = "bind"' in refusal(path, text)
    assert boxes(measure(path, text, pose="bind")) == [at(100)]
