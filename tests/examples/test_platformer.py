"""The recipes in docs/guide-2d.md, and the example that plays them in Box2D."""

import json
import runpy
from itertools import pairwise

import pytest

import assetproc
from tests.conftest import REPOSITORY
from tests.engines.programs import manual
from tests.examples.test_games import run_example

pytestmark = pytest.mark.engine

HEADINGS = "A hero", "An attack", "A tileset"
RUN, PIXEL, FLOOR, LEDGE = range(2, 8), 1 / 32, 3, 0


def follow_recipes(game, *headings, then=""):
    """The frames of each asset that the recipes name, which must build with no warning."""
    config = "".join(manual("guide-2d.md", heading)[0] for heading in headings) + then
    game.write("assets/assetproc.toml", config)
    paths = [game / f"assets/platformer/{name}" for name in ("hero.png", "tiles.png") if f'"{name}"' in config]
    report = assetproc.build(*paths, out="recipes", jobs=1)
    assert report.diagnostics == []
    return [report.records[str(path)].frames for path in paths]


def corners(shape):
    return [*shape.box.min, *shape.box.max]


def test_the_heros_body_holds_still_without_the_sword_and_its_feet_reach_into_the_floor(sample_game):
    (frames,) = follow_recipes(sample_game, "A hero")
    assert [(frame.polygons, frame.shapes) for frame in frames] == [([], frames[0].shapes)] * 12
    body, feet = frames[0].shapes["body"], frames[0].shapes["feet"]
    assert (body.capsule.a, body.capsule.b, body.capsule.radius) == ((-2, -36), (-2, -12), 12)
    assert (corners(feet), feet.physics.sensor) == ([-8, -4, 6, 1], True)


def test_a_crouch_lowers_the_body_of_its_frames(sample_game):
    setting = "sprite.shapes.body.crop = [0, 0.4, 1, 1]"
    assert f"`{setting}`" in (REPOSITORY / "docs/guide-2d.md").read_text(encoding="utf-8")
    (frames,) = follow_recipes(sample_game, "A hero", then=f'[[rule]]\nmatch = "hero.png"\nframes = ["1"]\n{setting}')
    assert [corners(frame.shapes["body"])[1::2] for frame in frames[:3]] == [[-48, 0], [-29, 0], [-48, 0]]


def test_the_attack_has_the_boxes_that_are_painted(sample_game):
    (frames,) = follow_recipes(sample_game, "An attack")
    hits = {index: corners(frame.shapes["hit"]) for index, frame in enumerate(frames) if "hit" in frame.shapes}
    assert hits == {9: [10, -48, 30, -24], 10: [12, -34, 32, -8]}
    assert [frame.shapes["hurt"].box.max[1] for frame in frames] == [-4] * 12


def test_the_tileset_has_whole_squares_a_ledge_and_plants_with_no_shape(sample_game):
    (tiles,) = follow_recipes(sample_game, "A tileset")
    square, ledge = ([[(0, 0), (32, 0), (32, height), (0, height)]] for height in (32, 9))
    assert [tile.polygons for tile in tiles] == [square] * 5 + [ledge, [], []]
    assert [index for index, tile in enumerate(tiles) if tile.physics and tile.physics.one_way] == [5]


def test_the_sample_games_config_is_the_three_recipes(sample_game):
    own = assetproc.build("assets/platformer", out="build", jobs=1).records.values()
    assert [sprite.frames for sprite in own] == follow_recipes(sample_game, *HEADINGS)


def test_the_script_that_draws_the_pictures_finds_each_recipe():
    pattern = runpy.run_path(str(REPOSITORY / "docs/images/draw.py"))["RULE_AND_PICTURE"]
    found = pattern.findall((REPOSITORY / "docs/guide-2d.md").read_text(encoding="utf-8"))
    headings = "A concave sprite", *HEADINGS
    assert [config for config, _, _ in found] == [manual("guide-2d.md", heading)[0] for heading in headings]


def play(**sprite):
    """The example's steps, with these settings over the sample game's."""
    assert assetproc.build("assets/platformer", out="build", jobs=1, settings={"sprite": sprite}).ok
    return [json.loads(line) for line in run_example("box2d/platformer.py", "build")]


def faults(steps):
    run = [step for step in steps if step["frame"] in RUN]
    assert run[-1]["x"] - run[0]["x"] > 1
    found = {
        "slowed": any(after["x"] - before["x"] < 0.99 * 5 / 60 for before, after in pairwise(run)),
        "bumped": any(abs(step["y"] - FLOOR) > PIXEL / 10 for step in run),
        "lost the floor": not all(step["floor"] for step in steps[: steps.index(run[-1]) + 1]),
    }
    return {fault for fault, happened in found.items() if happened}


def test_the_hero_crosses_twenty_tiles_strikes_the_crate_and_lands_on_the_ledge(sample_game):
    steps = play()
    assert faults(steps) == set()
    assert steps[-1]["x"] - steps[0]["x"] > 20

    beside_the_crate = [step for step in steps if step["x"] == steps[-1]["x"] and step["floor"]]
    assert {step["frame"] for step in beside_the_crate} >= {0, 1, 8, 9, 10, 11}
    assert [step["frame"] for step in steps if step["hit"]] == [9] * 6 + [10] * 6

    assert not any(step["floor"] for step in steps if LEDGE + 1 < step["y"] < FLOOR - 2 * PIXEL)
    assert (steps[-1]["y"], steps[-1]["floor"]) == (pytest.approx(LEDGE, abs=PIXEL / 10), True)


def test_without_snap_the_hero_stumbles_at_the_seams(sample_game):
    assert faults(play(snap=0)) == {"slowed", "bumped", "lost the floor"}


def test_without_steady_the_hero_bobs_and_loses_the_floor(sample_game):
    unsteady = {"steady": "frame", "core": 0}
    assert faults(play(shapes={"body": unsteady, "feet": unsteady})) == {"bumped", "lost the floor"}
