"""Random rigs, judged by three.js and by ufbx's own evaluation."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from assetproc import pose_box
from tests.conftest import needs, npm_package
from tests.kinds.model.animation.files import assert_box, random_fbx, random_gltf, stand_off
from tests.kinds.model.measuring import built, measure

HERE = Path(__file__).parent
SEEDS = range(16)


def judged(*command):
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=HERE).stdout)


@pytest.fixture(scope="module")
def rigs(tmp_path_factory):
    """Each rig's record, with what three.js saw of it."""
    npm_package("three")
    paths = [tmp_path_factory.mktemp("rig") / "rig.glb" for _ in SEEDS]
    models = [measure(paths[seed], random_gltf(seed), clips=("*",), bones=True) for seed in SEEDS]
    return list(zip(models, judged(needs("node"), "three_poses.mjs", *paths), strict=True))


@pytest.mark.engine
@pytest.mark.parametrize("seed", SEEDS)
def test_a_gltf_clips_box_holds_every_instant_and_is_tight(rigs, seed):
    model, seen = rigs[seed]
    for clip, sampled in zip(model.clips, seen["clips"], strict=True):
        assert (clip.name, clip.seconds) == (sampled["name"], pytest.approx(sampled["seconds"]))
        assert_box(clip.box, sampled["box"])


@pytest.mark.engine
@pytest.mark.parametrize("seed", SEEDS)
def test_the_bones_boxes_hold_any_pose(rigs, seed):
    model, seen = rigs[seed]
    for pose in seen["poses"]:
        box = pose_box(model, [pose["matrices"][bone.name] for bone in model.bones])
        assert stand_off(box, pose["box"]).min() > -1e-6


@pytest.mark.fuzz
@pytest.mark.parametrize(
    ("layers", "skinning", "seeds"),
    [(1, "Linear", range(6)), (2, "Linear", range(3)), (1, "DualQuaternion", range(2)), (1, "Blend", range(2, 4))],
)
def test_an_fbx_takes_box_holds_every_instant_and_is_tight(tmp_path, layers, skinning, seeds):
    files = {f"{seed}.fbx": random_fbx(seed, layers, skinning) for seed in seeds}
    models = built(tmp_path, files, clips=["*"], fbx_units="m", fbx_up="y")
    for name, seen in zip(files, judged(sys.executable, "ufbx_poses.py", *map(tmp_path.joinpath, files)), strict=True):
        assert_box(models[name].clips[0].box, seen)
