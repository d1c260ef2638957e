"""Plays the sample game of examples/godot in the real Godot 4, from its folder and from an exported pack."""

import re
import shutil

import pytest

from tests.conftest import REPOSITORY, copy_folder
from tests.godot4 import export_pack, import_project, run_script

PLAY = """
var found = {}
var level = load("res://platformer.tscn").instantiate()
root.add_child(level)
var hero = level.get_node("Hero")
var sprite = hero.get_node("Sprite")
await steps(10)
found.start = [hero.position.x, hero.position.y]

for side in ["right", "left"]:
    sprite.flip_h = side == "left"
    var live = {}
    Input.action_press("ui_accept")
    await steps(2)
    Input.action_release("ui_accept")
    var shown = sprite.frame
    var age = 0
    while sprite.animation == &"attack":
        age = age + 1 if sprite.frame == shown else 0
        shown = sprite.frame
        if age == 3:
            var sword = hero.get_node("SpriteCollision2D").get_area("sword")
            live[shown] = sword.get_overlapping_areas().map(func(a): return a.name)
        await steps(1)
    found[side] = live
found.hits = [level.get_node("LeftDummy").hits, level.get_node("RightDummy").hits]

Input.action_press("ui_right")
found.airborne = 0
for step in 300:
    await steps(1)
    found.airborne += int(not hero.is_on_floor())
    if hero.position.x > 184:
        break
found.top = [hero.position.x, hero.position.y]

var yard = load("res://yard.tscn").instantiate()
root.add_child(yard)
var mesh = yard.get_node("Crate").find_children("*", "MeshInstance3D")[0]
found.dropped_from = mesh.global_position.y
await steps(400)
found.crate = [mesh.global_position.y, mesh.global_basis.y.y, mesh.get_parent().sleeping]
return found
"""


@pytest.fixture
def sample(game):
    ignored = shutil.ignore_patterns(".*", "addons", "*.bounds.*", "*.import")
    for path in copy_folder(REPOSITORY / "examples/godot", game / "copy", ignore=ignored).iterdir():
        path.rename(game / path.name)
    return game


def test_the_guide_gives_the_sample_its_shapes(sample):
    guide = (REPOSITORY / "docs/godot.md").read_text("utf-8")
    config, commands = ("".join(re.findall(rf"(?s)```{language}\n(.*?)```", guide)) for language in ("toml", "sh"))
    sample.write("assetproc.toml", config)
    for command in commands.splitlines():
        assert sample.run(*command.split()[1:]).stderr == ""
    assert (sample / "tiles.tres").read_text().count("/points") == 5
    frames = sample.sidecar("art/hero.png")["frames"]
    assert [index for index, frame in enumerate(frames) if "shapes" in frame] == [4, 5]
    assert sample.sidecar("art/crate.glb")["body"] == "dynamic"


@pytest.mark.engine
@pytest.mark.slow
def test_the_hero_climbs_and_strikes_and_the_crate_comes_to_rest(sample, tmp_path_factory):
    sample.run("runtime", "godot", "--out", "addons/assetproc")
    sample.run("build", "--strict")
    import_project()

    pack = export_pack(tmp_path_factory.mktemp("pack"), ["platformer.tscn", "yard.tscn"])
    for found in (run_script(PLAY), run_script(PLAY, pack)):
        assert found["start"] == pytest.approx([64, 160], abs=0.1)
        assert found["right"] == {"0": [], "1": ["RightDummy"], "2": ["RightDummy"], "3": []}
        assert found["left"] == {"0": [], "1": ["LeftDummy"], "2": ["LeftDummy"], "3": []}
        assert found["hits"] == [1, 1]  # A blow that lasts for two frames still counts once.
        assert (found["top"], found["airborne"]) == (pytest.approx([184.7, 128], abs=0.7), 0)
        assert found["dropped_from"] == 3
        assert found["crate"] == [pytest.approx(0.75, abs=0.02), pytest.approx(1, abs=0.001), True]
