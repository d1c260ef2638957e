"""glTF's clips, with boxes that can be worked out by hand."""

import numpy as np
import pytest

from assetproc.diagnostics import AssetError
from assetproc.files.sources import Sources
from assetproc.formats.meshes.animation.rig import Rig
from assetproc.kinds.model.animation.verify import verify_clip
from assetproc.kinds.model.rigged import rigged_meshes
from assetproc.kinds.model.scene import read_scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3
from tests.kinds.model.animation.files import BAR, animate, assert_box, gltf_bar, turn
from tests.kinds.model.files import Gltf
from tests.kinds.model.measuring import measure, write

COS, SIN = np.cos(np.radians(85)), np.sin(np.radians(85))
SWING = "rotation", [0, 1], [turn(-85), turn(85)]
STILL = [0, 0, 0]


@pytest.fixture
def clips(tmp_path):
    return lambda gltf, **settings: measure(tmp_path / "a.glb", gltf.glb(), **{"clips": ("*",)} | settings).clips


@pytest.mark.parametrize(
    ("channels", "box"),
    [
        ([SWING], (0, -SIN, 0, 1, SIN, 0)),
        ([(*SWING, "STEP")], (0, -SIN, 0, COS, SIN, 0)),
        ([("rotation", [0, 1], [turn(-85), np.negative(turn(85))])], (0, -SIN, 0, 1, SIN, 0)),
        ([("rotation", [0, 1], [turn(-95), turn(95)])], (-1, -SIN, 0, 0, SIN, 0)),
        # y = 8 t (1 - t / 2) peaks at 4, though both keys are 0.
        (
            [("translation", [0, 2], [STILL, STILL, [0, 8, 0], [0, -8, 0], STILL, STILL], "CUBICSPLINE")],
            (0, 0, 0, 1, 4, 0),
        ),
        ([("scale", [0, 1], [[1, 1, 1], [3, 1, 1]]), ("translation", [0, 1], [STILL, [0, 0, 5]])], (0, 0, 0, 3, 0, 5)),
        ([("translation", [0, 1, 1, 2], [STILL, [0, 1, 0], [0, -2, 0], STILL])], (0, -2, 0, 1, 1, 0)),
        ([("translation", [3], [[0, 7, 0]])], (0, 7, 0, 1, 7, 0)),
        (
            [("rotation", [0, 1], [[0] * 4, turn(0), [0] * 4, [0] * 4, np.negative(turn(0)), [0] * 4], "CUBICSPLINE")],
            (0, 0, 0, 1, 0, 0),
        ),
    ],
    ids=["170 degrees", "step", "other sign", "shorter way", "overshoot", "two", "jump", "one key", "through zero"],
)
def test_a_box_holds_what_happens_between_the_keys(clips, channels, box):
    (clip,) = clips(gltf_bar(*channels))
    assert_box(clip.box, box)
    assert clip.seconds == channels[0][1][-1]


def test_two_steady_motions_multiply_to_a_curve(clips):
    gltf = gltf_bar()
    parent = gltf.node(children=[0])
    # The tip is at (1 + 2 t) (1 - t), which peaks at 9/8.
    animate(gltf, (0, "scale", [0, 1], [[1, 1, 1], [3, 1, 1]]), (parent, "scale", [0, 1], [[1, 1, 1], [0, 1, 1]]))
    assert_box(clips(gltf)[0].box, (0, 0, 0, 9 / 8, 0, 0))


def test_the_record_lists_clips_in_order_and_joins_them_with_the_rest_pose(tmp_path):
    gltf = gltf_bar(translation=[0, 0, -4])
    animate(gltf, (0, "translation", [0, 0.5], [STILL, [0, 2, 0]]), name="Up")
    animate(gltf, (0, "translation", [1, 1.25], [STILL, [3, 0, 0]]), name=None)
    model = measure(tmp_path / "a.glb", gltf.glb(), clips=("*",))
    assert [(clip.name, clip.seconds) for clip in model.clips] == [("Up", 0.5), ("", 1.25)]
    assert_box(model.animated_box, (0, 0, -4, 4, 2, 0))
    assert (*model.animated_sphere.center, model.animated_sphere.radius) == pytest.approx((2, 1, -2, 3), abs=1e-3)
    assert (*model.clips[0].sphere.center, model.clips[0].sphere.radius) == pytest.approx((0.5, 1, 0, 1.118), abs=1e-3)


@pytest.mark.parametrize(
    ("globs", "names"), [(["Run*"], ["Run", "Run[2]"]), (["!Run"], ["Run[2]", "Die"]), (["Run[2]"], ["Run[2]"])]
)
def test_globs_choose_clips(clips, globs, names):
    gltf = gltf_bar()
    for name in "Run", "Run[2]", "Die":
        animate(gltf, (0, *SWING), name=name)
    assert [clip.name for clip in clips(gltf, clips=tuple(globs))] == names


def test_what_stands_still_counts_and_the_settings_apply_as_at_rest(clips):
    gltf = gltf_bar(("translation", [0, 1], [STILL, [0, 2, 0]]))
    gltf.node(name="Floor", mesh=0, translation=[0, 0, 5])
    other = gltf.node(name="Other", mesh=0, translation=[-3, 0, 0])
    animate(gltf, (other, "translation", [0], [[9, 0, 0]]))
    assert_box(clips(gltf)[0].box, (-3, 0, 0, 1, 2, 5))
    assert_box(clips(gltf, nodes=("Bar",), scale=2, rotate=(0, 0, 90))[0].box, (-4, 0, 0, 0, 2, 0))


def test_a_node_given_by_its_matrix_keeps_what_is_not_animated(clips):
    matrix = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 9, 9, 9, 1]
    assert_box(clips(gltf_bar(("translation", [0, 1], [STILL, [1, 0, 0]]), matrix=matrix))[0].box, (0, 0, 0, 1, 2, 0))


def test_gpu_instances_morph_and_move_with_their_node(clips):
    gltf = Gltf()
    mesh = gltf.mesh(gltf.primitive(BAR, targets=[{"POSITION": gltf.accessor([[0, 1, 0]] * 3)}]))
    attributes = {"SCALE": gltf.accessor([[1, 1, 1], [-2, 3, 1]]), "TRANSLATION": gltf.accessor([STILL, [0, 0, 7]])}
    gltf.node(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    animate(gltf, (0, "weights", [0, 1], [0, 2]), (0, "translation", [0, 1], [STILL, [0, 0, 1]]))
    assert_box(clips(gltf)[0].box, (-2, 0, 0, 1, 6, 8))


@pytest.mark.parametrize("pose", ["posed", "bind"])
def test_a_joint_outside_the_scene_moves_its_skin_whatever_the_pose(clips, pose):
    gltf = Gltf()
    influences = {"JOINTS_0": gltf.accessor([[0] * 4] * 3, "u1"), "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 3)}
    gltf.node(mesh=gltf.mesh(gltf.primitive(BAR, attributes=influences)), skin=0, translation=[100, 0, 0])
    gltf.add("skins", joints=[gltf.node()])
    gltf.tree["scenes"] = [{"nodes": [0]}]
    assert_box(clips(animate(gltf, (1, *SWING)), pose=pose)[0].box, (0, -SIN, 0, 1, SIN, 0))


def test_an_animation_pointer_to_a_node_is_a_channel_and_one_to_a_colour_only_takes_time(clips):
    gltf = gltf_bar(SWING, ("scale", [0, 4], [STILL, STILL]))
    pointers = "/nodes/0/rotation", "/materials/0/emissiveFactor"
    for channel, pointer in zip(gltf.tree["animations"][0]["channels"], pointers, strict=True):
        channel["target"] = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    (clip,) = clips(gltf)
    assert_box(clip.box, (0, -SIN, 0, 1, SIN, 0))
    assert clip.seconds == 4


def test_one_stray_key_among_many_is_found_on_a_mesh_of_many_patches(clips):
    gltf = Gltf()
    vertices = np.random.default_rng(0).uniform(size=(3000, 3))
    vertices[[5, 2000]] = STILL, [1, 1, 1]
    gltf.node(mesh=gltf.mesh(gltf.primitive(vertices)))
    moves = np.zeros((9000, 3))
    moves[7001, 1] = 0.5
    assert_box(clips(animate(gltf, (0, "translation", np.arange(9000), moves)))[0].box, (0, 0, 0, 1, 1.5, 1))


def test_a_box_that_holds_only_the_keys_fails_verification(tmp_path):
    scene = read_scene(Sources(str(write(tmp_path / "a.glb", gltf_bar(SWING).glb()))), ModelSettings(clips=("*",)))
    animation, meshes = scene.graph.animation, list(rigged_meshes(scene))
    rig = Rig(scene.nodes, [0], animation, np.eye(4))
    verify_clip(Box3((0, -1, 0), (1, 1, 0)), rig, animation.clips[0], meshes, np.zeros((2, 6)))
    with pytest.raises(AssetError, match="the box of clip 'Move' leaves a vertex outside"):
        verify_clip(Box3((0, -1, 0), (0.1, 1, 0)), rig, animation.clips[0], meshes, np.zeros((2, 6)))
