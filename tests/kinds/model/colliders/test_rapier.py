"""The sample game's colliders in a real physics engine."""

import json
import subprocess
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pytest
import trimesh

from assetproc.files.sources import Sources
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings
from tests.conftest import REPOSITORY, needs, npm_package
from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import built, kinds, placement

pytestmark = pytest.mark.engine

MODELS = REPOSITORY / "fixtures/models"


@cache
def colliders(path, kind):
    model, _ = measure_model(Sources(str(MODELS / path)), ModelSettings(collider=kind))
    return msgspec.to_builtins(model.colliders)


def rapier(scene, **arguments):
    npm_package("@dimforge/rapier3d-compat")
    # Without the option, node takes seconds to optimise all of Rapier.
    command = [needs("node"), "--liftoff-only", Path(__file__).with_name("rapier.mjs")]
    request = json.dumps({"scene": scene, **arguments})
    return json.loads(subprocess.run(command, input=request, stdout=subprocess.PIPE, text=True, check=True).stdout)


def standing(path, level):
    """How many places a player can stand on in the art, and how many of them the level's colliders bury."""
    mesh = trimesh.load_mesh(MODELS / path)
    points, faces = trimesh.sample.sample_surface(mesh, 5000, seed=0)
    floor = points[mesh.face_normals[faces, 1] > 0.9]
    art = {"type": "mesh", "vertices": mesh.vertices.tolist(), "triangles": mesh.faces.tolist()}
    return rapier("stand", level=level, art=art, floor=floor.tolist())


def test_the_guard_walks_through_the_doorway_and_up_the_stairs_but_not_through_the_wall():
    [guard], keep = colliders("guard.glb", "character"), colliders("keep.glb", "static")
    far_wall = 10 - guard["radius"]
    assert rapier("walk", level=keep, character=guard, start=[0, 0.1, 0]) == pytest.approx([0, 1.2, far_wall], abs=0.1)
    stopped = rapier("walk", level=keep, character=guard, start=[2, 0.1, 0])
    assert stopped == pytest.approx([2, 0, 2 - guard["radius"]], abs=0.1)


def test_no_place_to_stand_in_the_keep_is_buried():
    found = standing("keep.glb", colliders("keep.glb", "static"))
    assert found["spots"] > 500 and found["buried"] == 0
    assert standing("keep.glb", colliders("keep.glb", "hull"))["buried"] > found["spots"] / 2


def test_every_prop_comes_to_rest_upright_on_the_floor():
    props = [colliders(name, "dynamic") for name in ("table.glb", "tank.glb", "gate.obj", "guard.glb")]
    for prop in rapier("drop", level=colliders("keep.glb", "static"), props=props, start=[0, 0.2, -1]):
        assert prop == {"asleep": True, "height": pytest.approx(0, abs=0.02), "up": pytest.approx(1, abs=1e-3)}


def test_a_capsule_walks_over_a_kerb_and_stairs_and_into_a_house_as_it_does_on_the_art(game):
    steps = solids.stairs(4, 0.25, 1)
    nodes = [
        ("Road", solids.road()),
        ("Yard", solids.box((0, -0.3, 10), (10, 0.15, 30))),
        ("Up", steps, placement(offset=(1.5, 0.15, 11))),
        ("Down", steps, placement(np.diag([-1, 1, -1]), (3.5, 0.15, 19))),
        ("House", solids.house(has_floor=False), placement(offset=(0, 0.15, 21))),
    ]
    route = [(2.5, z) for z in np.arange(0.5, 26)]
    heights = [0] * 7 + [0.15] * 3 + [0.4, 0.65, 0.9, 1.15, 1.15, 0.9, 0.65, 0.4] + [0.15] * 7
    fitted, art = (built(game, kind, *nodes)[0] for kind in ("static", "mesh"))
    assert kinds(fitted) == ["box"] * 11 + ["mesh"]
    on_fitted, on_art = (
        np.array(rapier("follow", level=msgspec.to_builtins(model.colliders), route=np.array(route).tolist()))
        for model in (fitted, art)
    )
    assert on_fitted == pytest.approx(on_art, abs=0.02)
    assert on_fitted == pytest.approx(np.insert(route[1:], 1, heights, axis=1), abs=0.02)
