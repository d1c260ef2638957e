"""What the command builds, with every setting that adds to a sidecar, as each loader and runtime takes it."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import trimesh

import assetproc
from tests.conftest import COMMAND, REPOSITORY
from tests.runtime.runtimes import plain
from tests.runtime.worlds import moved, random_world

pytestmark = pytest.mark.slow  # building the models takes a few seconds

CONFIG = """
sprite.shapes.ball = { method = "circle", sensor = true, category = 4294967295 }
sprite.shapes.body = { method = "capsule", steady = "all", friction = 0.5 }
model.collider = "static"
model.clips = ["*"]
model.bones = true

[[rule]]
match = "sprites/coin.png"
sprite.grid = "square"
sprite.method = "none"

[[rule]]
match = "sprites/gem.png"
sprite.method = "circle"

[[rule]]
match = "sprites/key.png"
sprite.method = "capsule"

[[rule]]
match = "models/gate.obj"
model.collider = "mesh"
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    sprites = ["sprites/coin.png", "sprites/gem.png", "sprites/key.png"]
    for name in [*sprites, "models/tank.glb", "models/gate.obj", "models/robot.glb"]:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(REPOSITORY / "fixtures" / name, folder / name)
    (folder / "assetproc.toml").write_text(CONFIG)
    subprocess.run([*COMMAND, "build", "."], cwd=folder, check=True)
    return {path.name.split(".")[0]: path for path in folder.rglob("*.bounds.json")}


def test_csharp_loads_what_python_does(built, csharp):
    def in_32_bits(tree):
        return json.loads(json.dumps(tree), parse_float=np.float32)

    assert len(built) == 6
    for path in built.values():
        record = assetproc.load(path)
        assert in_32_bits(csharp.load(path.read_bytes(), record.kind)) == in_32_bits(plain(record))


@pytest.mark.parametrize("name", ["tank.glb", "gate.obj"])
def test_a_ray_at_the_art_meets_its_colliders_first(built, runtime, name):
    model, dice = assetproc.load(built[name.split(".")[0]]), np.random.default_rng(7)
    art = trimesh.load(REPOSITORY / "fixtures/models" / name, force="mesh")
    for target in trimesh.sample.sample_surface(art, 25, seed=7)[0]:
        matrix, origin = random_world(dice, 3), dice.normal(size=3) * 20
        towards = moved(target, matrix) - origin
        hit = runtime.raycast(model, matrix, origin.tolist(), towards.tolist())
        assert 0 < hit["distance"] < np.linalg.norm(towards) + 1e-3
