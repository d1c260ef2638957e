"""Damaged animation gives a diagnostic and never a wrong box. Unless clips are asked for, it is not even read."""

import numpy as np
import pytest

from assetproc.files.sources import Sources
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings
from tests.kinds.model.animation.files import Fbx, animate, assert_box, fbx_bar, fbx_curve, gltf_bar, turn
from tests.kinds.model.files import TRIANGLE, X_HEADER, Gltf, dae, stl_binary, x_mesh
from tests.kinds.model.measuring import boxes, built, measure, refusal, write

MOVE = "translation", [0, 1], [[0, 0, 0], [0, 2, 0]]


def changed(**fields):
    """Build a moving bar, overriding the given fields of its channel, target or sampler."""
    gltf = gltf_bar(MOVE)
    (channel,), (sampler,) = gltf.tree["animations"][0]["channels"], gltf.tree["animations"][0]["samplers"]
    for key, value in fields.items():
        (channel if key in channel else sampler if key in sampler else channel["target"])[key] = value
    return gltf


def warned(path, content, **settings):
    model, warnings = measure_model(Sources(str(write(path, content))), ModelSettings(**settings))
    return model, [f"{each.code}: {each.message}" for each in warnings]


@pytest.mark.parametrize(
    ("gltf", "cause"),
    [
        (gltf_bar(("scale", [0, 2, 1], np.ones((3, 3)))), "the keys of 'Bar' are out of order: 1 s follows 2 s"),
        (gltf_bar(("scale", [0, np.nan], np.ones((2, 3)))), "a key of 'Bar' is NaN or infinite"),
        (gltf_bar(("scale", [0, 1], [[1, 1, 1], [1, np.inf, 1]])), "a key of 'Bar' is NaN or infinite"),
        (gltf_bar(("scale", [0, 1], [1] * 6 + [np.nan] + [1] * 11, "CUBICSPLINE")), "a key of 'Bar' is NaN"),
        (gltf_bar(("scale", [0, 1, 2], np.ones((2, 3)))), "the scale of 'Bar' needs 3 values of type VEC3"),
        (gltf_bar(("rotation", [0, 1], [turn(0), [0] * 4])), "a rotation key of 'Bar' is all zeros"),
        (gltf_bar(("scale", [0, 1], [[1, 1, 1], [3e38, 1, 1]])), "a vertex becomes NaN, infinite or beyond 32 bits"),
        (gltf_bar(MOVE, MOVE), "two channels set the translation of 'Bar'"),
        (changed(node=7), "a channel moves node 7, which the file lacks"),
        (changed(sampler=1), "a channel has sampler 1, which the clip lacks"),
        (changed(output=99), "a sampler has an accessor that the file lacks"),
        (changed(interpolation="SMOOTH"), "in clip 'Move', something is not valid glTF"),
        (changed(extensions={"KHR_animation_pointer": {"pointer": "/nodes/0/weights/1"}}), "/nodes/0/weights/1"),
    ],
)
def test_a_damaged_clip_is_an_error_only_if_clips_are_asked_for(tmp_path, gltf, cause):
    found = refusal(tmp_path / "a.glb", gltf.glb(), clips=("*",))
    assert found.startswith("bad-animation: ")
    assert cause in found
    assert boxes(measure(tmp_path / "a.glb", gltf.glb(), bones=True)) == [(0, 0, 0, 1, 0, 0)]


@pytest.mark.parametrize("damage", [{"node": 7}, {"interpolation": "SMOOTH"}])
def test_a_damaged_clip_can_be_left_out(tmp_path, damage):
    gltf = animate(changed(**damage), (0, *MOVE), name="Sound")
    assert [clip.name for clip in measure(tmp_path / "a.glb", gltf.glb(), clips=("!Move",)).clips] == ["Sound"]


def without_keys():
    gltf = gltf_bar(MOVE)
    for accessor in gltf.tree["accessors"][1:]:
        accessor["count"] = 0
    return gltf


@pytest.mark.parametrize(
    ("gltf", "cause"),
    [
        (animate(gltf_bar()), "has no keys"),
        (without_keys(), "has no keys"),
        (changed(path="Translation"), "has a channel with the unknown path 'Translation'"),
        (changed(node=None), "has a translation channel with no node"),
    ],
)
def test_a_clip_that_can_move_nothing_is_a_warning_and_has_the_rest_box(tmp_path, gltf, cause):
    model, (warning,) = warned(tmp_path / "a.glb", gltf.glb(), clips=("*",))
    assert warning.startswith(f"bad-animation: clip 'Move' {cause}")
    assert_box(model.clips[0].box, (0, 0, 0, 1, 0, 0))


def test_globs_that_match_no_clip_are_a_warning(tmp_path):
    model, warnings = warned(tmp_path / "a.glb", gltf_bar(MOVE).glb(), clips=("Run",))
    assert (model.clips, warnings) == (
        [],
        ["""bad-animation: model.clips = ["Run"] matches no clip; choose among 'Move'"""],
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.glb", gltf_bar().glb()), ("a.stl", stl_binary([TRIANGLE])), ("a.dae", dae())],
    ids=["glb", "stl", "dae"],
)
def test_a_model_with_no_animation_is_no_warning(tmp_path, name, content):
    model, warnings = warned(tmp_path / name, content, clips=("Run",))
    assert (model.clips, model.animated_box, model.animated_sphere, warnings) == ([], model.box, model.sphere, [])


KEYS = "AnimationSet { Animation { AnimationKey { 2; 1; 0; 3; 0,0,0;;; } } }"
WEIGHTS = 'SkinWeights { "Bone"; 1; 0; 1.0; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }'
CHANNEL = '<library_animations><animation><channel source="#s" target="n/t"/></animation></library_animations>'


@pytest.mark.parametrize(
    ("name", "content"), [("a.x", X_HEADER + x_mesh() + KEYS), ("a.dae", dae(libraries=CHANNEL))], ids=["x", "dae"]
)
def test_animation_that_is_not_read_is_a_warning_and_gives_no_box(tmp_path, name, content):
    model, (warning,) = warned(tmp_path / name, content, clips=("*",))
    assert warning.startswith("bad-animation: its animation is not read")
    assert (model.clips, model.animated_box) == (None, None)


def test_a_format_that_cannot_be_posed_says_so(tmp_path):
    path, content = tmp_path / "a.x", X_HEADER + x_mesh(inside=WEIGHTS)
    assert warned(path, content)[1] == []
    assert warned(path, content, pose="posed")[1][0].startswith("not-posed: this format cannot be posed")
    model, (warning,) = warned(path, content, bones=True)
    assert (model.bones, warning.partition(";")[0]) == (None, "not-posed: its skin is not read, so it gets no bones")


def test_too_much_work_is_refused_before_it_is_done(tmp_path):
    declared = gltf_bar(MOVE)
    declared.tree["accessors"][1] |= {"bufferView": None, "count": 50_000_001}
    colour = changed(path="pointer", extensions={"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}})
    colour.tree["accessors"][1] |= {"bufferView": None, "count": 50_000_001}
    face = Gltf()
    face.node(mesh=face.mesh(face.primitive(targets=[{"POSITION": 0}] * 100)))
    animate(face, (0, "weights", face.accessor([0], bufferView=None, count=500_001), [0]))
    deep = gltf_bar()
    for child in range(1000):
        deep.node(children=[child])
    animate(deep, (1000, "translation", np.arange(50_001), np.arange(150_003)))
    dense = Gltf()
    dense.node(mesh=dense.mesh(dense.primitive(dense.accessor(TRIANGLE, bufferView=None, count=3_000_000))))
    animate(dense, (0, "translation", np.arange(20_000), np.arange(60_000)))
    nodes, vertices = "50,000,000 poses of nodes", "50,000,000,000 poses of vertices"
    for gltf, limit in (declared, nodes), (colour, nodes), (face, nodes), (deep, nodes), (dense, vertices):
        assert refusal(tmp_path / "a.glb", gltf.glb(), clips=("*",)).startswith(
            f"too-large: its clips come to more than {limit}"
        )


def test_fbx_takes_that_are_damaged_or_empty(game):
    still, mixed = Fbx(), fbx_bar(0, fbx_curve([0, 1], [0, 2]), 0)
    still.mesh(still.node("Bar"))
    for scene in still, mixed:
        scene.layer(scene.take("Take 001"))
    forever = fbx_curve([0, 1], [0, 2], inside="Post-Extrapolation: {\nType: R\n}\n")
    layered = fbx_bar(0, 0, 0)
    layered.animate(layered.layer(3), 1, "GeometricTranslation", 0, forever, 0)
    blurred, lost, all_lost = fbx_bar(0, 0, 0), fbx_bar(0, fbx_curve([0, 1], [0, 2]), 0), fbx_bar(0, 0, 0)
    blurred.animate(blurred.layer(3), 1, "Lcl Rotation", 0, 0, fbx_curve([0, 1], [0, 360 * 24_000]))
    for scene in lost, all_lost:
        scene.animate(4, 99, "Lcl Translation", 0, fbx_curve([0, 1], [0, 2]), 0)
    lacks = "warning", "bad-animation", "clip 'Move' has keys for something that the file lacks, which are passed over"
    geometric = (
        "error",
        "bad-animation",
        "in clip 'Move', the GeometricTranslation of 'Bar' is animated, which is not read",
    )
    files = {
        "order.fbx": fbx_bar(0, fbx_curve([0, 2, 1], [0, 1, 2]), 0),
        "nan.fbx": fbx_bar(0, fbx_curve([0, 1], [0, "nan"]), 0),
        "geometric.fbx": fbx_bar(0, fbx_curve([0, 1], [0, 2]), 0, property="GeometricTranslation"),
        "layered.fbx": layered,
        "endless.fbx": fbx_bar(0, forever, 0, take=(0, 10**6)),
        "blurred.fbx": blurred,
        "tangent.fbx": fbx_bar(0, fbx_curve([0, 1], [0, 2], "weighted", (8, -8), (3, 0.3)), 0),
        "lost.fbx": lost,
        "all lost.fbx": all_lost,
        "still.fbx": still,
        "mixed.fbx": mixed,
    }
    for name, scene in files.items():
        game.write(name, scene.text())
    found = game.report("build", ".", "--clips", status=1)["diagnostics"]
    assert {each["path"]: (each["severity"], each["code"], each["message"].partition(";")[0]) for each in found} == {
        "order.fbx": ("error", "bad-animation", "in clip 'Move', the keys of 'Bar' are out of order: 1 s follows 2 s"),
        "nan.fbx": ("error", "bad-animation", "in clip 'Move', a key of 'Bar' is NaN or infinite"),
        "geometric.fbx": geometric,
        "layered.fbx": geometric,
        "endless.fbx": ("error", "too-large", "its clips come to more than 50,000,000 poses of nodes"),
        "blurred.fbx": (
            "error",
            "bad-animation",
            "in clip 'Move', 'Bar' moves too fast to be sampled unless its animation is baked",
        ),
        "tangent.fbx": (
            "error",
            "bad-animation",
            "in clip 'Move', a tangent of 'Bar' has a weight above 1, and so reaches past the next key",
        ),
        "lost.fbx": lacks,
        "all lost.fbx": lacks,
        "mixed.fbx": ("warning", "bad-animation", "clip 'Take 001' has no keys, so its box is that of a still pose"),
    }
    assert game.sidecar("still.fbx")["clips"] == []
    assert {tuple(boxes(model)) for model in built(game.folder, {}).values()} == {((0, 0, 0, 1, 0, 0),)}
