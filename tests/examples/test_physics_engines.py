"""Runs the code of docs/physics-engines.md in each real library, and asks the library what it was given."""

import json
import shlex
import subprocess

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image, ImageDraw

import assetproc
from tests.conftest import REPOSITORY, needs, npm_package
from tests.engines.programs import manual
from tests.test_manual import snippets

pytestmark = pytest.mark.engine

PAGE = "physics-engines.md"
PACKAGES = {"Rapier 2D": "@dimforge/rapier2d-compat", "Rapier 3D": "@dimforge/rapier3d-compat", "Planck": "planck"}


def node(game, engine, code, given=None):
    """What `code` returns, after the engine's function. As in a browser, `fetch` finds the game's files."""
    npm_package(PACKAGES[engine])
    script = f"""
        import {{ readFileSync }} from "node:fs";
        const fetch = async (path) => new Response(readFileSync({json.dumps(str(game.folder))} + "/" + path));
        {manual(PAGE, engine)[0]}
        console.log(JSON.stringify(await (async (given) => {{ {code} }})({json.dumps(given)})));"""
    command = [needs("node"), "--input-type=module"]
    done = subprocess.run(command, input=script, cwd=REPOSITORY / "tests", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def python(*blocks):
    names = {}
    exec("".join(blocks), names)
    return names


def test_the_hero_stands_on_the_level_and_the_tank_on_the_gate(sample_game):
    (sample_game / "assets").rename("fixtures")
    assert sample_game.run(*shlex.split(snippets(PAGE, "sh")[0])[1:]).stderr == ""

    def after(engine, question):
        return node(sample_game, engine, f"{manual(PAGE, engine)[1]} return {question};")

    # The floor is at y = 7 m, and the hero's origin is 1 m above its soles.
    assert after("Rapier 2D", "body.translation().y") == pytest.approx(6, abs=0.005)
    # Box2D 2 keeps a skin of 0.01 m round a polygon.
    assert after("Planck", "body.getPosition().y") == pytest.approx(6, abs=0.011)
    assert python(*manual(PAGE, "pymunk"))["body"].position.y == pytest.approx(6 * 32, abs=0.15)
    assert after("Rapier 3D", "tank.translation().y") == pytest.approx(4, abs=0.15)


CONFIG = """
[sprite]
origin = "top-left"
method = "outline"
[sprite.shapes]
ball = { method = "circle", shape = [2, 4, 6, 8], density = 3, friction = 0, restitution = 0.75 }
tall = { method = "capsule", shape = [20, 2, 8, 26], category = 0x8002, collides_with = 5 }
wide = { method = "capsule", shape = [3, 20, 24, 6] }
squat = { method = "capsule", shape = [10, 10, 12, 12] }
eye = { method = "box", shape = [1, 1, 9, 5], sensor = true }
"""
# Each gives the body's mass in pixels, each shape's settings, and the names of the shapes at each point.
QUESTIONS = {
    "Rapier 2D": """
        await RAPIER.init();
        const world = new RAPIER.World({ x: 0, y: 0 }), body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
        const pieces = Object.entries(addFrame(world, body, given.frame)).flatMap(([name, all]) => all.map((it) => ({
          name, holds: (point) => it.containsPoint(point),
          settings: [it.isSensor(), it.friction(), it.restitution(), it.collisionGroups() >>> 16,
            it.collisionGroups() & 0xffff] })));
        const mass = body.mass();""",
    "Planck": """
        const body = new World().createBody({ type: "dynamic" }), pieces = [];
        addFrame(body, given.frame);
        for (let it = body.getFixtureList(); it; it = it.getNext()) pieces.push({
          name: it.getUserData(), holds: it.testPoint.bind(it),
          settings: [it.isSensor(), it.getFriction(), it.getRestitution(), it.getFilterCategoryBits(),
            it.getFilterMaskBits() & 0xffff] });
        const mass = body.getMass();""",
}
ANSWER = """
    const at = ([x, y]) => pieces.filter((it) => it.holds({ x: x * METERS, y: y * METERS })).map((it) => it.name);
    return [mass / METERS ** 2, Object.fromEntries(pieces.map((it) => [it.name, it.settings])), given.points.map(at)];
"""


def ask_pymunk(frame, points):
    names = python(manual(PAGE, "pymunk")[0])
    space, body = names["pymunk"].Space(), names["pymunk"].Body()
    space.add(body)
    pieces = [(name, it) for name, added in names["add_frame"](space, body, frame).items() for it in added]
    settings = {
        name: [it.sensor, it.friction, it.elasticity, it.filter.categories, it.filter.mask & 0xFFFF]
        for name, it in pieces
    }
    return body.mass, settings, [[name for name, it in pieces if it.point_query(at).distance < 0] for at in points]


@pytest.mark.parametrize(("engine", "friction"), [("Rapier 2D", 0.5), ("Planck", 0.2), ("pymunk", 0.5)])
def test_each_kind_of_shape_lies_where_it_should_with_its_settings(game, engine, friction):
    art = Image.new("RGBA", (32, 32))
    for bar in ((0, 0, 7, 31), (8, 24, 31, 31)):
        ImageDraw.Draw(art).rectangle(bar, "white")
    art.save("ell.png")
    game.write("assetproc.toml", CONFIG)
    assert assetproc.build("ell.png").diagnostics == []
    points = [(x + 0.47, y + 0.58) for x in range(-2, 34) for y in range(-2, 34)]
    (frame,) = assetproc.load("ell.png.bounds.json").frames
    if engine == "pymunk":
        mass, settings, found = ask_pymunk(frame, points)
    else:
        given = {"frame": game.sidecar("ell.png")["frames"][0], "points": points}
        mass, settings, found = node(game, engine, QUESTIONS[engine] + ANSWER, given)

    cores = {
        "ell": (shapely.box(0, 0, 8, 32) | shapely.box(8, 24, 32, 32), 0),
        "ball": (shapely.Point(5, 8), 5),
        "tall": (shapely.LineString([(24, 6), (24, 24)]), 4),
        "wide": (shapely.LineString([(6, 23), (24, 23)]), 3),
        "squat": (shapely.Point(16, 16), 6),
        "eye": (shapely.box(1, 1, 10, 6), 0),
    }
    assert [set(names) for names in found] == [
        {name for name, (core, radius) in cores.items() if core.distance(at) <= radius} for at in shapely.points(points)
    ]
    assert settings == dict.fromkeys(cores, pytest.approx([False, friction, 0, 1, 0xFFFF])) | {
        "ball": [False, 0, 0.75, 1, 0xFFFF],
        "tall": pytest.approx([False, friction, 0, 0x8002, 5]),
        "eye": pytest.approx([True, friction, 0, 1, 0xFFFF]),
    }
    assert mass == pytest.approx(448 + 18 * 8 + 18 * 6 + np.pi * (3 * 5**2 + 4**2 + 3**2 + 6**2), rel=1e-4)


OBJECTS = """<map orientation="orthogonal" width="8" height="8" tilewidth="32" tileheight="32">
<objectgroup name="Things">
<object x="0" y="64" width="32" height="32"/>
<object x="64" y="96" width="32" height="32"><ellipse/></object>
<object x="128" y="160"><polyline points="0,0 32,0 64,32"/></object>
<object x="200" y="32" width="32" height="32">
<properties><property name="sensor" type="bool" value="true"/></properties>
</object></objectgroup></map>"""
# Each returns the height of the first solid shape below x, and whether a sensor holds the point (x, y), in pixels.
LAYER_QUESTIONS = {
    "Rapier 2D": """
        await RAPIER.init();
        const world = new RAPIER.World({ x: 0, y: 0 });
        addLayer(world, world.createRigidBody(RAPIER.RigidBodyDesc.fixed()), given.layer);
        world.step();
        return given.points.map((point) => {
          const [x, y] = point.map((n) => n * METERS), down = new RAPIER.Ray({ x, y: 0 }, { x: 0, y: 1 });
          const hit = world.castRay(down, 9, true, RAPIER.QueryFilterFlags.EXCLUDE_SENSORS);
          const sensed = world.colliders.getAll().some((it) => it.isSensor() && it.containsPoint({ x, y }));
          return [hit && hit.timeOfImpact / METERS, sensed];
        });""",
    "Planck": """
        const world = new World(), body = world.createBody();
        addLayer(body, given.layer);
        return given.points.map(([x, y]) => {
          let height = null, sensed = false;
          const visit = (it, at, normal, fraction) => (it.isSensor() ? -1 : ((height = at.y / METERS), fraction));
          world.rayCast(point([x, 0]), point([x, 288]), visit);
          for (let it = body.getFixtureList(); it; it = it.getNext()) sensed ||= it.testPoint(point([x, y]));
          return [height, sensed];
        });""",
}


@pytest.mark.parametrize("engine", ["Rapier 2D", "Planck", "pymunk"])
def test_a_layers_rectangle_circle_polyline_and_sensor_lie_where_they_should(game, engine):
    game.write("level.tmx", OBJECTS)
    assert assetproc.build("level.tmx").diagnostics == []
    points = [(10, 0), (89.6, 0), (170, 0), (216, 48)]
    if engine == "pymunk":
        names = python(manual(PAGE, engine)[0])
        space, everything = names["pymunk"].Space(), names["pymunk"].ShapeFilter()
        names["add_layer"](space, assetproc.load("level.tmx.bounds.json").levels[0].layers[0])
        hits = [space.segment_query((x, 0), (x, 288), 0, everything) for x, _ in points]
        heights = [min((hit.point.y for hit in each if not hit.shape.sensor), default=None) for each in hits]
        sensed = [any(it.sensor and it.point_query(point).distance < 0 for it in space.shapes) for point in points]
    else:
        given = {"layer": game.sidecar("level.tmx")["levels"][0]["layers"][0], "points": points}
        heights, sensed = map(list, zip(*node(game, engine, LAYER_QUESTIONS[engine], given), strict=True))
    assert heights == pytest.approx([64, 99.2, 170, None], abs=0.01)
    assert sensed == [False, False, False, True]


def test_rapier_refuses_a_category_that_it_would_drop(game):
    frame = {"name": "far", "polygons": [], "physics": {"category": 1 << 16}}
    code = "try { addFrame(null, null, given); } catch (error) { return error.message; }"
    assert node(game, "Rapier 2D", code, frame) == "Rapier's JavaScript has only 16 collision categories"


def test_rapiers_rays_meet_each_kind_of_collider_where_ours_do(game):
    turned = trimesh.transformations.euler_matrix(0.4, 0.9, 2.1)
    trimesh.creation.cone(0.6, 3, sections=7, transform=turned).apply_translation((1, 2, -1)).export("cone.stl")
    kinds = ["box", "sphere", "capsule", "hull", "mesh", "character"]
    for kind in kinds:
        assert assetproc.build("cone.stl", out=kind, settings={"model.collider": kind}).ok
    models = [assetproc.load(f"{kind}/cone.stl.bounds.json") for kind in kinds]
    assert [model.colliders[0].type for model in models] == [*kinds[:-1], "capsule"]

    chance = np.random.default_rng(1)
    origins = models[0].sphere.center + 6 * trimesh.unitize(chance.normal(size=(100, 3)))
    directions = trimesh.unitize(models[0].sphere.center + chance.normal(0, 0.5, (100, 3)) - origins)
    rays = np.stack([origins, directions], axis=1).tolist()
    code = """
        await RAPIER.init();
        return given.models.map((model) => {
          const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
          addModel(world, world.createRigidBody(RAPIER.RigidBodyDesc.fixed()), model);
          world.step();
          const cast = (ray) => world.castRay(new RAPIER.Ray(...ray.map(([x, y, z]) => ({ x, y, z }))), 100, true);
          return given.rays.map((ray) => cast(ray)?.timeOfImpact ?? null);
        });"""
    found = node(game, "Rapier 3D", code, {"models": [game.sidecar(f"{k}/cone.stl") for k in kinds], "rays": rays})
    for model, distances in zip(models, found, strict=True):
        hits = [assetproc.raycast(model, np.eye(4).flat, *ray) for ray in rays]
        assert sum(hit is not None for hit in hits) > 20
        assert distances == pytest.approx([hit and hit.distance for hit in hits], abs=0.01)
