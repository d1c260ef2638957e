"""FBX's takes, with boxes that can be worked out by hand. The reader is native, so these build in a worker."""

import re
import subprocess
import sys

import numpy as np
import pytest

from tests.kinds.model.animation.files import assert_box, fbx_bar, fbx_curve, random_fbx
from tests.kinds.model.measuring import boxes, built, write

RISE = fbx_curve([0, 1], [0, 2])
BRIEFLY = [0.501, 0.502, 0.503]  # between two samples


def layered(**layer):
    scene = fbx_bar(0, RISE, 0)
    scene.animate(scene.layer(3, **layer), 1, "Lcl Translation", 0, fbx_curve([0, 1], [1, 8]), 0)
    return scene


def twice():
    scene = fbx_bar(0, RISE, 0)
    scene.animate(4, 1, "Lcl Translation", 0, 0, RISE)
    return scene


def weighed():
    scene = fbx_bar(0, 0, 0)
    layer = scene.layer(3, Weight=0)
    scene.animate(layer, 1, "Lcl Translation", 0, 5, 0)
    scene.animate(layer, layer, "Weight", fbx_curve(BRIEFLY, [0, 100, 0]))
    return scene


def linked(curve=RISE):
    scene = fbx_bar(0, curve, 0)
    follower = scene.node("Follower", Lcl_Translation=(0, 0, 0), Lcl_Scaling=(3, 1, 1), Lcl_Rotation=(0, 0, 90))
    scene.mesh(follower)
    scene.property_links += f'C: "PP",1,"Lcl Translation",{follower},"Lcl Translation"\n'
    return scene


def spun(turns):
    scene = fbx_bar(0, 0, 0)
    scene.animate(scene.layer(3), 1, "Lcl Rotation", 0, 0, fbx_curve([0, 1], [0, 360 * turns]))
    return scene


def spiked(mode, take):
    """Only a repetition of its brief rise lies in the take."""
    inside = "".join(f"{side}-Extrapolation: {{\nType: {mode}\n}}\n" for side in ("Pre", "Post"))
    return fbx_bar(0, fbx_curve([0, 0.201, 0.202, 0.203, 1], [0, 0, 2, 0, 0], inside=inside), 0, take=take)


def test_a_box_holds_what_happens_between_the_keys(tmp_path):
    onward = fbx_curve([0, 1], [0, 2], inside="Post-Extrapolation: {\nType: A\n}\n")
    cases = {
        "two turns": (fbx_bar(0, 0, fbx_curve([0, 1], [0, 720]), property="Lcl Rotation"), 1, (-1, -1, 0, 1, 1, 0)),
        "pivot": (
            fbx_bar(0, 0, fbx_curve([0, 1], [0, 180]), property="Lcl Rotation", RotationPivot=(1, 0, 0)),
            1,
            (0, -1, 0, 2, 0, 0),
        ),
        "overshoot": (fbx_bar(0, fbx_curve([0, 2], [0, 0], "cubic", (8, -8)), 0, take=(0, 2)), 2, (0, 0, 0, 1, 4, 0)),
        "part of the keys": (fbx_bar(0, RISE, 0, take=(0.25, 0.75)), 0.5, (0, 0.5, 0, 1, 1.5, 0)),
        "no length": (fbx_bar(0, RISE, 0, take=(0, 0)), 1, (0, 0, 0, 1, 2, 0)),
        "held": (fbx_bar(0, fbx_curve([0, 2], [0, 5], "hold"), 3), 1, (0, 0, 3, 1, 0, 3)),
        "next": (fbx_bar(0, fbx_curve([0, 2], [0, 5], "next"), 0), 1, (0, 0, 0, 1, 5, 0)),
        "repeated": (fbx_bar(0, onward, 0, take=(0, 3)), 3, (0, 0, 0, 1, 6, 0)),
        "additive layer": (layered(Weight=50), 1, (0, 0.5, 0, 1, 6, 0)),
        "override layer": (layered(BlendMode=1), 1, (0, 1, 0, 1, 8, 0)),
        "linked": (linked(), 1, (0, 0, 0, 1, 5, 0)),
        "briefly linked": (linked(fbx_curve(BRIEFLY, [0, 2, 0])), 1, (0, 0, 0, 1, 5, 0)),
        "briefly weighed": (weighed(), 1, (0, 0, 0, 1, 5, 0)),
        "whole turns between samples": (spun(240), 1, (-1, -1, 0, 1, 1, 0)),
        "briefly, again": (spiked("R", (2, 3)), 1, (0, 0, 0, 1, 2, 0)),
        "briefly, before": (spiked("A", (-2, -1)), 1, (0, 0, 0, 1, 2, 0)),
        "briefly, backwards": (spiked("M", (1, 2)), 1, (0, 0, 0, 1, 2, 0)),
        "two curve nodes": (twice(), 1, (0, 0, 0, 1, 2, 0)),
    }
    models = built(tmp_path, {f"{name}.fbx": scene.text() for name, (scene, *_) in cases.items()}, clips=["*"])
    for name, (_, seconds, box) in cases.items():
        (clip,) = models[f"{name}.fbx"].clips
        assert (clip.name, clip.seconds) == ("Move", seconds), name
        assert_box(clip.box, box)


@pytest.mark.parametrize("settings", [{}, {"clips": ["*"], "pose": "posed"}])
def test_a_curve_node_with_no_curve_gives_its_node_its_value(tmp_path, settings):
    turned, posed = (fbx_bar(0, 0, 90, property="Lcl Rotation") for _ in range(2))
    turned.mesh(turned.node("Tip", 1, Lcl_Translation=(5, 0, 0)))
    own = fbx_bar(0, 0, 90, property="Lcl Rotation", Lcl_Rotation=(0, 0, 180))
    posed.animate(posed.layer(posed.take("Other")), 1, "Lcl Rotation", 0, 0, 45)
    files = {"turned.fbx": turned.text(), "own.fbx": own.text(), "posed.fbx": posed.text()}
    files["unstated.fbx"] = re.sub(
        r'P: "d.*', "", fbx_bar(5, 5, 5, property="Lcl Scaling", Lcl_Scaling=(2, 2, 2)).text()
    )
    found = {name: np.round(boxes(model), 9).tolist() for name, model in built(tmp_path, files, **settings).items()}
    assert found == {
        "turned.fbx": [[0, 0, 0, 0, 1, 0], [0, 5, 0, 0, 6, 0]],
        "own.fbx": [[0, 0, 0, 0, 1, 0]],
        "unstated.fbx": [[0, 0, 0, 2, 0, 0]],
        "posed.fbx": [[0, 0, 0, 1, 0, 0]],  # takes that disagree are poses, and neither is the rest
    }


FBX_6 = """; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: { Model: "Model::Bar", "Mesh" { Vertices: 0,0,0,1,0,0,0,2,3 PolygonVertexIndex: 0,1,-3 } }
Connections: { Connect: "OO", "Model::Bar", "Model::Scene" }
Takes: { Take: "Move" { Model: "Model::Bar" { Channel: "Transform" { Channel: "T" {
    Channel: "X" { Default: 5 KEYS } Channel: "Y" { Default: 0 } Channel: "Z" { Default: 0 }
} } } } }
"""


@pytest.mark.parametrize("settings", [{}, {"clips": ["*"]}])
def test_the_default_of_an_fbx_6_channel_counts_only_if_it_has_no_keys(tmp_path, settings):
    keys = {"keyed.fbx": "KeyVer: 4005 KeyCount: 2 Key: 0,5,L,46186158000,7,L", "stated.fbx": ""}
    models = built(tmp_path, {name: FBX_6.replace("KEYS", own) for name, own in keys.items()}, **settings)
    assert [boxes(models[name]) for name in keys] == [[(0, 0, 0, 1, 2, 3)], [(5, 0, 0, 6, 2, 3)]]


MANY_LOADS = """
import gc, resource, sys
from assetproc.kinds.model.scene import read_scene
from assetproc.settings.model import ModelSettings
from assetproc.files.sources import Sources

for load in range(1000):
    scene = read_scene(Sources(sys.argv[1 + (load % 10 == 0)]), ModelSettings(clips=("*",)))
    assert len(scene.graph.animation.clips) == 1
    if load in (99, 999):
        gc.collect()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, sys.getallocatedblocks())
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
def test_memory_stays_flat_over_a_thousand_animated_files(tmp_path):
    paths = write(tmp_path / "layers.fbx", layered().text()), write(tmp_path / "rig.fbx", random_fbx(0))
    # Development mode overwrites freed memory, so that a reference too few crashes.
    done = subprocess.run([sys.executable, "-X", "dev", "-c", MANY_LOADS, *paths], capture_output=True, check=True)
    early_peak, early_blocks, late_peak, late_blocks = map(int, done.stdout.split())
    assert late_peak < early_peak * 1.05
    assert late_blocks < early_blocks + 800  # under one for each load, and over what Python's own caches vary by
