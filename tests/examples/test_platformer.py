"""The recipes in docs/guide-2d.md, and the examples that play the sample level in Box2D, pygame and arcade."""

import json
import os
import runpy
import subprocess
from itertools import pairwise
from pathlib import Path

import pyb2d3 as b2d
import pygame
import pytest
import shapely

import assetproc
from tests.conftest import REPOSITORY, copy_folder, needs
from tests.engines.programs import manual
from tests.examples.test_games import run_example
from tests.runtime.levels import outlined, shape

pytestmark = pytest.mark.engine

TILE, FLOOR, LEDGE = 32, 224, 128  # in pixels
# The ground's surface has a hill with 45 degree ramps, a hill with 2:1 ramps, and then over 200 tiles of floor.
SURFACE = [(1, 7), (6, 7), (8, 5), (10, 5), (12, 7), (14, 7), (18, 5), (19, 5), (23, 7), (230, 7)]
GROUND = shapely.Polygon([(x * TILE, y * TILE) for x, y in [*SURFACE, (230, 9), (1, 9)]])


def example(name):
    return runpy.run_path(str(REPOSITORY / "examples" / name / "platformer.py"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The sample game's platformer folder, with its sidecars."""
    sample = tmp_path_factory.mktemp("sample")
    copy_folder(REPOSITORY / "fixtures/platformer", sample / "platformer")
    (sample / "assetproc.toml").write_bytes((REPOSITORY / "fixtures/assetproc.toml").read_bytes())
    assert assetproc.build(sample / "platformer", jobs=1).diagnostics == []
    return sample / "platformer"


@pytest.fixture(scope="module")
def layer(folder):
    return assetproc.load(folder / "level.tmx.bounds.json").levels[0].layer("Ground")


def follow_recipes(game, asset, *headings):
    """Return the asset's frames after the guide's rules under these headings, which must build with no warning."""
    game.write("assets/assetproc.toml", "".join(manual("guide-2d.md", heading)[0] for heading in headings))
    report = assetproc.build(game / f"assets/platformer/{asset}", out="recipes", jobs=1)
    assert report.diagnostics == []
    [sprite] = report.records.values()
    return sprite.frames


def corners(shape):
    return [*shape.box.min, *shape.box.max]


def test_the_hero_has_one_capsule_that_leaves_out_the_sword(sample_game):
    frames = follow_recipes(sample_game, "hero.png", "A hero")
    assert [(frame.primitive, corners(frame)) for frame in frames] == [("capsule", [-9, -16, 9, 32])] * 12


def test_a_top_down_hero_has_a_capsule_at_its_feet(sample_game):
    frames = follow_recipes(sample_game, "hero.png", "A top-down character")
    assert [(frame.primitive, corners(frame)) for frame in frames] == [("capsule", [-9, 20, 9, 32])] * 12


def test_the_attack_has_the_boxes_that_are_painted(sample_game):
    frames = follow_recipes(sample_game, "hero.png", "A hero", "An attack")
    hits = {index: corners(frame.shapes["hit"]) for index, frame in enumerate(frames) if "hit" in frame.shapes}
    assert hits == {9: [10, -16, 30, 8], 10: [12, -2, 32, 24]}
    assert [frame.shapes["hurt"].box.max[1] for frame in frames] == [28] * 12


def test_the_tileset_has_squares_and_exact_ramps_with_no_rule(sample_game):
    tiles = follow_recipes(sample_game, "tiles.png")
    assert [tile.area / TILE**2 for tile in tiles[:7]] == [1, 1 / 2, 1 / 4, 3 / 4, 1, 9 / 32, 1]


def test_the_sample_games_config_is_the_guides(sample_game, folder):
    for asset in "hero.png", "tiles.png":
        frames = follow_recipes(sample_game, asset, "A hero", "A tileset", "An attack")
        assert frames == assetproc.load(folder / f"{asset}.bounds.json").frames


def test_the_script_that_draws_the_pictures_finds_each_recipe():
    pattern = runpy.run_path(str(REPOSITORY / "docs/images/draw.py"))["RULE_AND_PICTURE"]
    found = pattern.findall((REPOSITORY / "docs/guide-2d.md").read_text(encoding="utf-8"))
    headings = "A hero", "A tileset", "An attack", "A top-down character", "A concave sprite"
    assert [config for config, _, _ in found] == [manual("guide-2d.md", heading)[0] for heading in headings]


def test_the_manual_shows_the_examples_own_code():
    def source(name):
        return (REPOSITORY / "examples" / name / "platformer.py").read_text(encoding="utf-8")

    assert manual("guide-2d.md", "Build and play")[0] == source("pygame")
    assert manual("games.md", "Drawing a frame where its shapes are")[-1] in source("arcade")


def drive(step, start, end, speed):
    """Call step(speed) until a body has gone from start to end, and return its positions, which step returns."""
    path = [step(0) for _ in range(60)][-1:]
    assert path[0][0] == pytest.approx(start, abs=2 * abs(speed))
    while (end - path[-1][0]) * speed > 0:
        path.append(step(speed))
        progress = (path[-1][0] - path[-2][0]) / speed
        # Running into a 45 degree ramp costs about half of the speed. On the flat, nothing may be lost.
        assert progress > (0.99 if path[-1][0] > 25 * TILE else 1 / 3), f"it caught at {path[-1]}"
    return path


def drive_in_box2d(add_ground):
    """Drive a box from wall to wall and back. Return the middle of its underside at each step."""
    world = b2d.World(gravity=(0, 30))
    add_ground(world)
    box = world.create_dynamic_body(position=(2, 6), fixed_rotation=True)
    box.create_shape(b2d.shape_def(material=b2d.surface_material(friction=0)), b2d.box(0.4, 0.5))

    def step(speed):
        box.linear_velocity = speed * 60 / TILE, box.linear_velocity[1]
        world.step(1 / 60, 4)
        return box.position[0] * TILE, (box.position[1] + 0.5) * TILE

    return drive(step, 2 * TILE, 229 * TILE, 3) + drive(step, 229 * TILE, 2 * TILE, -3)


def test_a_box_never_catches_in_box2d(layer):
    path = drive_in_box2d(lambda world: example("box2d")["add_layer"](world, layer))
    assert all(y == pytest.approx(FLOOR, abs=0.2) for x, y in path if x > 26 * TILE)
    assert min(y for _, y in path) < FLOOR - 2 * TILE + 1


def test_the_same_box_catches_in_box2d_on_tiles_that_are_not_merged():
    def add_tiles(world):
        for x in range(231):
            world.create_static_body(position=(x + 0.5, 7.5)).create_shape(b2d.shape_def(), b2d.box(0.5, 0.5))

    with pytest.raises(AssertionError, match="it caught"):
        drive_in_box2d(add_tiles)


def test_the_box2d_example_takes_a_lone_triangle():
    world = b2d.World()
    example("box2d")["add_layer"](world, assetproc.Layer("", [outlined(shape("", [(0, 32), (32, 0), (32, 32)]))]))
    assert list(world.cast_ray_closest((0.25, 0), (0, 2)).point) == pytest.approx([0.25, 0.75])


def test_the_box2d_hero_crosses_the_hills_lands_on_the_ledge_and_strikes_the_bush(folder):
    steps = [json.loads(line) for line in run_example("box2d/platformer.py", folder)]
    run = [step["x"] for step in steps if 2 <= step["frame"] < 8]
    assert run[-1] - run[0] > 24 and all(after - before > 5 / 60 / 3 for before, after in pairwise(run))
    assert steps[-1]["y"] + 1 == pytest.approx(LEDGE / TILE, abs=0.01)
    assert [(step["frame"], step["struck"]) for step in steps if step["struck"]] == [(10, ["bush"])] * 6


@pytest.mark.parametrize("kind", ["box", "capsule"])
def test_a_body_never_catches_or_leaves_the_ground_with_the_runtime_alone(folder, layer, kind):
    hero = assetproc.load(folder / "hero.png.bounds.json").frames[0]
    move, ground, body = example("pygame")["move"], assetproc.LevelIndex(layer), hero.box if kind == "box" else hero
    position, velocity, standing = pygame.Vector2(2 * TILE, 150), pygame.Vector2(), []

    def step(speed):
        velocity.x = speed
        standing.append(move(ground, body, position, velocity))
        return tuple(position)

    path = drive(step, 2 * TILE, 229 * TILE, 3) + drive(step, 229 * TILE, 2 * TILE, -3)
    assert all(standing[30:])
    for x, y in path[::7]:
        capsule = shapely.LineString([(x, y - 7), (x, y + 23)]).buffer(9, quad_segs=32)
        placed = shapely.box(x - 9, y - 16, x + 9, y + 32) if kind == "box" else capsule
        assert GROUND.distance(placed) < 0.01 and not GROUND.intersects(placed.buffer(-0.01))

    assert [step(-3) for _ in range(20)][-1] == (TILE + 9, FLOOR - 32)
    position.update(7 * TILE, 100)
    assert {step(0)[0] for _ in range(60)} == {7 * TILE}  # It does not slide down the ramp.


def test_the_pygame_hero_runs_to_the_ledge_and_jumps_up_through_it(folder, monkeypatch):
    keys = [pygame.K_RIGHT] * 290 + [pygame.K_SPACE] + [None] * 60
    main, positions = example("pygame")["main"], []
    move = main.__globals__["move"]

    def watched_move(ground, body, position, velocity):
        positions.append(position)
        return move(ground, body, position, velocity)

    main.__globals__["move"] = watched_move
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame.event, "get", lambda: [] if keys else [pygame.event.Event(pygame.QUIT)])
    released = dict.fromkeys([pygame.K_LEFT, pygame.K_RIGHT, pygame.K_SPACE], False)
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: released | {keys.pop(0): True})
    main(folder)
    assert 26 * TILE < positions[-1].x < 29 * TILE and positions[-1].y + 32 == LEDGE


ARCADE_SCRIPT = """
import json, runpy, sys
from pathlib import Path
import arcade
game = runpy.run_path(sys.argv[1])["Game"](Path(sys.argv[2]))
path = []
for key in arcade.key.RIGHT, arcade.key.LEFT:
    game.on_key_press(key, 0)
    for _ in range(400):
        game.on_update(1 / 60)
        path.append([game.hero.left, game.hero.bottom])
    game.on_key_release(key, 0)
game.on_draw()
print(json.dumps([path, game.hero.right - game.hero.left, game.hero.top - game.hero.bottom]))
"""


@pytest.mark.engine
def test_the_arcade_hero_runs_over_the_hills_and_back(folder):
    """arcade pins an old pymunk, so it has an environment of its own, which also has msgspec."""
    python = Path(needs("arcade")).resolve().with_name("python")
    command = [python, "-c", ARCADE_SCRIPT, REPOSITORY / "examples/arcade/platformer.py", folder]
    environment = os.environ | {"ARCADE_HEADLESS": "1", "PYTHONPATH": str(REPOSITORY)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    path, *size = json.loads(done.stdout)
    assert size == pytest.approx([18, 48])
    assert (path[399], path[-1]) == (pytest.approx([71 + 1200, 64], abs=1), pytest.approx([71, 64], abs=1))
    assert max(bottom for _, bottom in path[100:]) == pytest.approx(64 + 2 * TILE, abs=1)
