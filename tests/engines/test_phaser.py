import json

import numpy as np
import pytest

from tests.aseprite import aseprite, cel, layer
from tests.engines.art import AWKWARD, atlas, png, ring, write_hero, write_packed, write_sliced
from tests.engines.programs import manual, phaser, run_manual

pytestmark = pytest.mark.engine

CONFIG = """
[[rule]]
match = "pivoted.png"
sprite.origin = [0.1, 1]
[[rule]]
match = "strip.png"
sprite.grid = [10, 10]
[[rule]]
match = ["cross.png", "ell.png"]
sprite.method = "outline"
"""
SCENE = """
function preload() {
  for (const key of ["corner", "pivoted", "ell", "cross"]) this.load.image(key, `${key}.png`);
  this.load.spritesheet("strip", "strip.png", { frameWidth: 10, frameHeight: 10 });
  for (const key of ["packed", "named"]) this.load.atlas(key, `${key}.png`, `${key}.json`);
  this.load.json("shapes", "shapes.phaser.json");
}
function create() {
  for (const shape of Object.values(this.cache.json.get("shapes")).filter((entry) => entry.type)) {
    const key = shape.source.replace(".png", "");
    const frame = key === "strip" ? Number(shape.label.at(-1)) : key === shape.label ? null : shape.label;
    this.matter.add.sprite(100, 100, key, frame, { shape });
  }
}
"""


def shapes(game):
    return json.loads((game / "shapes.phaser.json").read_bytes())


def bounds(points):
    return [*np.min(points, axis=0), *np.max(points, axis=0)]


def assert_lies_on_the_art(sprite, frame):
    assert len(sprite["polygons"]) == len(frame["polygons"])
    for found, written in zip(sprite["polygons"], frame["polygons"], strict=True):
        distances = np.linalg.norm(np.array(found)[:, None] - np.add(written, frame["origin"]), axis=2)
        assert len(found) == len(written)
        assert distances.min(axis=0).max() < 0.01
    if not frame.get("rotated"):  # which only Phaser's WebGL renderer draws upright
        assert sprite["drawn"] == pytest.approx(bounds(np.concatenate(sprite["polygons"])), abs=0.8)


def test_every_body_lies_on_its_art(game):
    game.write("assetproc.toml", CONFIG)
    game.write("corner.png", png((40, 30), (30, 2, 38, 8)))  # symmetric and off centre, which Phaser misplaces
    game.write("pivoted.png", png((40, 30), (2, 20, 12, 30)))
    game.write("ell.png", png((60, 50), (20, 4, 28, 44), (20, 36, 58, 44)))
    game.write("cross.png", png((90, 70), (50, 2, 58, 50), (30, 22, 78, 30)))
    game.write("strip.png", png((30, 10), (1, 1, 4, 5), (25, 5, 30, 10)))
    game.write("named.png", png((8, 8), (0, 0, 4, 4)))
    game.write("named.json", atlas((AWKWARD, (0, 0, 8, 8))))
    write_packed(game, "packed")
    game.run("export", "phaser", "--out", ".", "--strict")
    game.run("build")

    sprites = {sprite["label"]: sprite for sprite in phaser(game.folder, SCENE)}
    frames = [frame for path in game.folder.glob("*.png") for frame in game.sidecar(path.name)["frames"]]
    assert len(sprites) == len(frames) == 11
    assert min(len(sprites[name]["polygons"]) for name in ("ell", "cross")) > 1
    assert [name for name, sprite in sprites.items() if not sprite["collides"]] == ["strip_1"]
    for frame in frames:
        if frame["polygons"]:
            assert_lies_on_the_art(sprites[frame["name"]], frame)


def test_the_manual(sample_game):
    (sprite,) = phaser(sample_game.folder, *run_manual(sample_game, "phaser.md", "A sprite with its body"))
    sample_game.run("build", "assets/sprites/magnet.png", "--method", "outline")
    assert_lies_on_the_art(sprite, sample_game.sidecar("assets/sprites/magnet.png")["frames"][0])


def test_vertices_are_measured_from_the_top_left(game):
    game.write("gem.png", png((16, 10), (1, 2, 5, 8)))
    game.run("export", "phaser", ".", "--out", ".", "--set", "sprite.origin=[0.3, 0.7]")
    (fixture,) = shapes(game)["gem"]["fixtures"]
    assert fixture["vertices"] == [[{"x": x, "y": y} for x, y in ring(1, 2, 5, 8)]]
    assert shapes(game)["gem"]["render"] == {"sprite": {"xOffset": 3 / 16 - 0.5, "yOffset": 0}}


def test_names_that_repeat_lose_no_body(game):
    for name in ("red/ship.png", "blue/ship.png", "generator_info.png", "sheet.png"):
        game.write(name, png((8, 8), (0, 0, 8, 4)))
    game.write("sheet.json", atlas(("a", (0, 0, 4, 4)), ("a", (4, 0, 4, 4)), ("a#2", (0, 4, 8, 4))))
    warned = game.codes("export", "phaser", ".", "--out", ".")
    assert warned == [
        (name, "not-exported") for name in ("blue/ship.png", "generator_info.png", "red/ship.png", "sheet.png")
    ]
    keys = ["generator_info", "blue/ship.png:ship", "generator_info#2", "red/ship.png:ship", "a", "a#3", "a#2"]
    assert list(shapes(game)) == keys


def test_an_aseprite_file_gives_way_to_the_image_that_was_saved_from_it(game):
    game.write("hero.png", png((8, 8), (0, 0, 4, 4)))
    game.write("hero.aseprite", aseprite((2, 2), [layer("art"), cel(0, "## ##")]))
    assert game.codes("export", "phaser", ".", "--out", ".") == [("hero.aseprite", "not-exported")]
    sources = {key: body["source"] for key, body in shapes(game).items() if key != "generator_info"}
    assert sources == {"hero.aseprite:hero": "hero.aseprite", "hero": "hero.png"}


def test_named_shapes_and_slices_are_labelled_fixtures_on_the_art(game):
    write_hero(game)
    write_sliced(game)
    game.run("export", "phaser", "--out", ".", "--strict")
    scene = """
    function preload() {
      this.load.spritesheet("hero", "hero.png", { frameWidth: 32 }).image("sword", "sword.png");
      this.load.json("shapes", "shapes.phaser.json");
    }
    function create() {
      const shapes = this.cache.json.get("shapes");
      for (const frame of [0, 1]) this.matter.add.sprite(100, 100, "hero", frame, { shape: shapes[`hero_${frame}`] });
      this.matter.add.sprite(100, 100, "sword", null, { shape: shapes.sword });
    }"""
    idle, attack, sword = phaser(game.folder, scene)
    assert [(part["label"], part["isSensor"]) for part in attack["parts"]] == [
        (AWKWARD, True),
        ("body", False),
        ("feet", True),
    ]
    assert [part["mass"] > 0 for part in attack["parts"]] == [False, True, False]
    assert attack["parts"][0]["circleRadius"] == pytest.approx(5, abs=0.01)
    assert np.mean(attack["polygons"][0], axis=0) == pytest.approx([25, 14], abs=0.01)
    assert attack["physics"] == {"friction": 0.5, "restitution": 0.25, "group": 0, "category": 2, "mask": 0xFFFFFFFD}
    for sprite in (idle, attack):
        assert bounds(sprite["polygons"][-2]) == pytest.approx([10, 8, 18, 32], abs=0.01) == sprite["drawn"]
    assert [(part["label"], part["isSensor"]) for part in sword["parts"]] == [("sword", False), ("grip", True)]
    assert bounds(sword["polygons"][1]) == pytest.approx([12, 1, 15, 5], abs=0.01)


def test_a_circle_that_is_off_centre_or_only_a_sensor_lies_on_its_art(game):
    game.write("ball.png", png((40, 30), (28, 2, 36, 8)))
    game.run("export", "phaser", ".", "--out", ".", "--method", "circle", "--set", "sprite.sensor=true", "--strict")
    scene = """
    function preload() { this.load.image("ball", "ball.png").json("shapes", "shapes.phaser.json"); }
    function create() {
      this.matter.add.sprite(99, 99, "ball", null, { shape: this.cache.json.get("shapes").ball });
    }"""
    (ball,) = phaser(game.folder, scene)
    assert np.mean(ball["polygons"][0], axis=0) == pytest.approx([32, 5], abs=0.01)


def test_what_matter_cannot_do_is_a_warning_and_is_left_on_the_fixture(game):
    game.write("ledge.png", png((8, 8), (0, 0, 8, 8)))
    game.write("assetproc.toml", "sprite.one_way = true\nsprite.shapes.eye = { sensor = true, category = 4 }")
    said = game.run("export", "phaser", "--out", ".").stderr
    assert "no one-way shapes" in said
    assert "one category for a whole body, so that of shape 'eye' has no effect" in said
    body = shapes(game)["ledge"]
    own, eye = body["fixtures"]
    assert (own["oneWay"], eye["collisionFilter"]["category"], body["collisionFilter"]["category"]) == (True, 4, 1)


@pytest.mark.parametrize("pivot", [{}, {"pivot": {"x": 0.25, "y": 1}}])
def test_the_manuals_animation_keeps_art_and_body_together(game, pivot):
    trim = {"trimmed": True, "spriteSourceSize": {"x": 9, "y": 3, "w": 6, "h": 12}, "sourceSize": {"w": 24, "h": 48}}
    game.write("run.png", png((96, 48), (2, 20, 10, 48), (30, 4, 46, 20), (48, 0, 54, 12)))
    rects = [(0, 0, 24, 48), (24, 0, 24, 48), (48, 0, 6, 12), (72, 0, 24, 48)]
    game.write(
        "run.json", atlas(*((f"run{n}", rect, pivot | (trim if n == 2 else {})) for n, rect in enumerate(rects)))
    )
    game.run("export", "phaser", ".", "--out", ".", "--strict")
    scene = """
    function preload() { this.load.atlas("run", "run.png", "run.json").json("shapes", "shapes.phaser.json"); }
    function create() {
      const shapes = this.cache.json.get("shapes"), seen = [];
      this.anims.create({ key: "run", frames: this.anims.generateFrameNames("run"), frameRate: 30, repeat: -1 });
      const sprite = this.matter.add.sprite(100, 100, "run", "run0", { shape: shapes.run0 });
      sprite.setScale(2).setFixedRotation().setFrictionAir(0).setVelocity(1, 0);
      followFrames(sprite, (frame) => shapes[frame.name]);
      sprite.play("run");
      for (let turn = 0; turn < 24; turn++) {
        sprite.setFlipX(turn >= 8).setAngle(turn >= 16 ? 90 : 0);
        step(this);
        const { x, y, body } = sprite, { min, max } = body.bounds, world = { x: 0, y: 0 };
        const corners = body.parts.slice(1).flatMap((part) => part.vertices.map((vertex) => [vertex.x, vertex.y]));
        seen.push({ ...describe(this, sprite), x, y, corners, frame: sprite.frame.name, inertia: String(body.inertia),
          bounds: [min.x, min.y, max.x, max.y], drawn: drawnBox(this, sprite, world) });
      }
      return seen;
    }"""
    seen = phaser(game.folder, manual("phaser.md", "Animation")[0] + scene)
    assert np.diff([turn["x"] for turn in seen]) == pytest.approx(1)
    assert {(round(turn["y"], 6), turn["inertia"]) for turn in seen} == {(100, "Infinity")}
    for start in (0, 8, 16):
        assert {turn["frame"] for turn in seen[start : start + 8]} == {"run0", "run1", "run2", "run3"}
    for turn in seen:
        assert turn["collides"] == (turn["frame"] != "run3")
        if turn["collides"]:
            assert bounds(turn["corners"]) == pytest.approx(turn["drawn"], abs=0.01)
            assert turn["bounds"] == pytest.approx(turn["drawn"], abs=1.01)  # Matter adds the velocity


def test_the_manuals_hero_stands_on_its_feet_and_hits_only_in_its_attack(game):
    write_hero(game)
    config = game / "assetproc.toml"
    config.write_text(config.read_text("utf-8").replace(AWKWARD, "hit").replace("restitution = 0.25", ""), "utf-8")
    game.run("export", "phaser", "--out", ".", "--strict")
    follow, start = manual("phaser.md", "Animation")
    scene = f"""
    function preload() {{
      this.load.spritesheet("coin", "hero.png", {{ frameWidth: 32 }}).json("shapes", "shapes.phaser.json");
    }}
    function create() {{
      const {{ hero_0, hero_1 }} = this.cache.json.get("shapes"), shapes = {{ coin_0: hero_0, coin_1: hero_1 }};
      this.anims.create({{ key: "spin", frames: this.anims.generateFrameNumbers("coin"), frameRate: 6, repeat: -1 }});
      {start}
      {manual("phaser.md", "Named shapes")[0]}
      coin.setFixedRotation();
      this.matter.world.setGravity(0, 1);
      this.matter.add.rectangle(200, 126, 200, 20, {{ isStatic: true }});
      const foe = this.matter.add.image(226, 98, "coin", 0, {{ isStatic: true }}), hurt = [], landings = [];
      foe.on("hurt", () => hurt.push(coin.frame.name));
      this.matter.world.on("collisionstart", ({{ pairs }}) => landings.push(...pairs.filter(
        ({{ bodyA, bodyB }}) => [bodyA.label, bodyB.label].includes("feet"))));
      for (let turn = 0; turn < 60; turn++) step(this);
      return [hurt, landings.length, coin.x, coin.y];
    }}"""
    hurt, landings, *position = phaser(game.folder, follow + scene)
    assert (hurt, landings) == ([1, 1, 1], 1)
    assert position == pytest.approx([200, 100], abs=0.5)
