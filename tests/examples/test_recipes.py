"""The Makefile, the ninja file and the CI jobs, run with the real programs."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time

import pytest

from tests.conftest import REPOSITORY, needs
from tests.images import png
from tests.pipeline.test_cache import ATLAS, GLTF, buffer

pytestmark = pytest.mark.engine


def run(program, *arguments):
    time.sleep(0.02)  # both programs go by file times, which have a coarse tick
    environment = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
    environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), environment["PATH"]])
    done = subprocess.run([needs(program), *arguments], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    time.sleep(0.02)
    return done.stdout


def test_the_makefile_repacks_only_when_a_shape_changes_and_restores_a_sidecar(sample_game):
    shutil.copy(REPOSITORY / "examples/make/Makefile", ".")
    assert "tar " in run("make")
    (sample_game / "assets/sprites/ship.png").touch()
    assert "tar " not in run("make")
    sample_game.write("assets/sprites/ship.png", png())
    assert "tar " in run("make")
    (sample_game / "build/assets/models/tank.glb.bounds.json").unlink()
    assert "tar " in run("make")


def test_the_ninja_file_follows_the_asset_and_the_config(sample_game):
    shutil.copy(REPOSITORY / "examples/ninja/build.ninja", ".")
    assert "[2/2]" in run("ninja")
    assert "no work to do" in run("ninja")
    (sample_game / "assets/sprites/gem.png").touch()
    assert "[1/1]" in run("ninja")
    assert "no work to do" in run("ninja")
    sample_game.write("assets/assetproc.toml", "sprite.method = 'box'")
    assert "[2/2]" in run("ninja")
    assert sample_game.sidecar("build/assets/sprites/gem.png")["frames"][0]["method"] == "box"


@pytest.mark.parametrize("folder", ["a b#$", "100%", "pack[1]", "king's r&d"])
def test_make_reads_a_depfile_with_awkward_names(game, folder):
    game.write(f"{folder}/m.gltf", json.dumps(GLTF))
    game.write(f"{folder}/m.bin", buffer(1))
    game.run("build", f"{folder}/m.gltf", "--depfile", "deps.d")
    game.write("Makefile", "include deps.d\n%.bounds.json:\n\t@echo rebuilt")
    goal = f"{folder}/m.gltf.bounds.json"  # make never picks a target with a % in its name as the default goal.
    assert "rebuilt" not in run("make", goal)
    game.write(f"{folder}/m.bin", buffer(2))
    assert "rebuilt" in run("make", goal)
    (game / f"{folder}/m.bin").unlink()
    assert "rebuilt" in run("make", goal)


@pytest.mark.parametrize(
    "job", ["examples/ci/github-actions.yml", "examples/ci/gitlab-ci.yml", ".pre-commit-hooks.yaml"]
)
def test_each_jobs_command_passes_a_built_game_and_fails_a_stale_one(sample_game, job):
    command = re.search(r"(?:run:|entry:|-) assetproc (check.*)", (REPOSITORY / job).read_text())[1]
    arguments = shlex.split(command if "assets" in command else f"{command} assets")
    sample_game.run("build", "assets")
    sample_game.run(*arguments)
    sample_game.write("assets/sprites/gem.png", png())
    assert "error stale" in sample_game.run(*arguments, status=1).stderr


@pytest.mark.parametrize("name", ["king's", "r&d", "100%", "a^b"])
def test_ninja_settles_on_a_name_that_its_depfiles_cannot_hold(game, name):
    rule = (REPOSITORY / "examples/ninja/build.ninja").read_text().partition("\nbuild ")[0]
    game.write("build.ninja", f"{rule}\nbuild build/assets/{name}.png.bounds.json: bounds assets/{name}.png\n")
    game.write("assets/assetproc.toml", "")
    game.write(f"assets/{name}.png", png())
    assert "warning" not in run("ninja")
    assert "no work to do" in run("ninja")
    for path, data in {f"{name}.png": png("###"), "assetproc.toml": "sprite.method = 'box'"}.items():
        game.write(f"assets/{path}", data)
        assert "[1/1]" in run("ninja")
    game.write(f"assets/{name}.png", png("####"))
    game.write(f"assets/{name}.json", ATLAS)
    assert (f"ninja cannot read assets/{name}.json" in run("ninja")) == ("^" in name)  # Current ninja reads the rest.
