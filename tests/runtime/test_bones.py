import math

import numpy as np
import pytest
from msgspec.structs import replace

from assetproc.sidecar.models import Bone, Box3, Capsule
from tests.runtime.samples import EMPTY_MODEL
from tests.runtime.worlds import turn, world

_LIMB = Box3((-1, 0, -1), (1, 4, 1)), Capsule((0, 1, 0), (0, 3, 0), 1)
ARM = replace(
    EMPTY_MODEL,
    bones=[
        Bone("Shoulder", None, world(), Box3((-2, -1, -2), (2, 1, 2)), None),
        Bone("Upper", 0, world(), *_LIMB),
        Bone("Lower", 1, world(0, 4, 0), *_LIMB),
    ],
)
REST = [bone.transform for bone in ARM.bones]
BENT = [*REST[:2], world(0, 4, 0, turn("z", -90))]


def test_a_poses_box_is_around_the_moved_bones_boxes(runtime):
    assert runtime.pose_box(ARM, REST) == {"min": [-2, -1, -2], "max": [2, 8, 2]}
    assert runtime.pose_box(ARM, BENT) == {"min": [-2, -1, -2], "max": pytest.approx([4, 5, 2])}


@pytest.mark.parametrize(
    ("pose", "x", "distance", "bone"),
    [
        pytest.param(REST, 0, 2, 2, id="the nearer of two"),
        pytest.param(REST, 1.5, None, None, id="a bone with no capsule"),
        pytest.param(BENT, 2, 5, 2, id="where the pose put it"),
        pytest.param([*REST[:2], world(linear=np.zeros((3, 3)))], 0, 6, 1, id="past a bone scaled to nothing"),
        pytest.param([*REST[:2], REST[1]], 0, 6, 1, id="the first of two alike"),
    ],
)
def test_a_ray_names_the_bone_that_it_hits(runtime, pose, x, distance, bone):
    hit = runtime.raycast_bones(ARM, pose, (x, 10, 0), (0, -1, 0))
    expected = {"distance": distance, "point": [x, 10 - (distance or 0), 0], "normal": [0, 1, 0], "collider": bone}
    assert hit == (distance and {key: pytest.approx(value) for key, value in expected.items()})
    assert runtime.raycast_bones(ARM, pose, (x, 10, 0), (0, -1, 0), 1.5) is None


@pytest.mark.parametrize(
    ("model", "pose", "message"),
    [
        (EMPTY_MODEL, REST, r"lamp\.glb has no bones; set model\.bones"),
        (replace(EMPTY_MODEL, bones=[]), [], "since it draws nothing"),
        (ARM, REST[:2], "a matrix for each of its 3 bones, not 2"),
        (ARM, [world(math.nan), *REST[1:]], "holds NaN"),
    ],
)
def test_a_pose_that_does_not_fit_the_model_is_refused(runtime, model, pose, message):
    with pytest.raises(ValueError, match=message):
        runtime.pose_box(model, pose)
    with pytest.raises(ValueError, match=message):
        runtime.raycast_bones(model, pose, (0, 0, 0), (1, 0, 0))
