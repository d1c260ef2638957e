"""Runs the code in docs/games.md, games-3d.md and guide-xna.md, on sidecars built from the fixtures."""

import contextlib
import re
import shlex
import shutil
import subprocess
import sys

import msgspec
import numpy as np
import pygame
import pytest
import shapely
from msgspec.structs import replace

import assetproc
from assetproc.sidecar.codec import encode
from tests.conftest import COMMAND, REPOSITORY
from tests.runtime import compilers
from tests.runtime.samples import EMPTY_FRAME, SPRITE
from tests.runtime.worlds import corners, turn, world

pytestmark = pytest.mark.slow  # building the game's content takes a few seconds

PAGES = ["games.md", "games-3d.md"]
CORNERS = [(4, 2), (56, 10), (12, 36)]  # of a triangle, within the frame's `rect`
TRIMMED = replace(
    EMPTY_FRAME,
    rect=(64, 0, 60, 40),
    flip_y=False,
    offset=(7, 5),
    size=(90, 50),
    origin=(17, 35),
    polygons=[[(x - 10, y - 30) for x, y in CORNERS]],
)


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPOSITORY / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    """A game's folder. Its origins are off centre, where mirroring is easy to get wrong."""
    folder = tmp_path_factory.mktemp("game")
    for name in ["sprites/ship.png", "sprites/wing.png", "models/tank.glb", "models/gate.obj", "models/robot.glb"]:
        (folder / "fixtures" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / "fixtures" / name, folder / "fixtures" / name)
    shutil.copytree(REPOSITORY / "fixtures/platformer", folder / "fixtures/platformer")
    rules = [*snippets("games.md", "toml"), *snippets("guide-2d.md", "toml")[:3]]
    (folder / "fixtures/assetproc.toml").write_text("".join(rules))
    [build] = snippets("games-3d.md", "sh")
    _, _, *options = shlex.split(build)
    options += ["--volumes", "local_box", "--set", "sprite.origin=[0.375, 0.625]"]
    subprocess.run([*COMMAND, "build", *options, "--format", "json", "--format", "msgpack"], cwd=folder, check=True)
    subprocess.run([*COMMAND, "export", "bundle", *options], cwd=folder, check=True)
    return folder


def variables_of(page, folder):
    variables = {}
    with contextlib.chdir(folder):
        exec("\n".join(code for code in snippets(page, "python") if "arcade" not in code), variables)
    return variables


@pytest.fixture(scope="module")
def page(content):
    return variables_of("games.md", content)


@pytest.fixture(scope="module")
def page_3d(content):
    return variables_of("games-3d.md", content)


def test_the_python_snippets_collide_sprites(page):
    assert page["push"] and page["blocked"] and page["shield"].primitive == "circle"
    assert page["boxes"] == [geometry.box for geometry in page["tank"].geometries]


def test_the_python_snippets_query_a_frame_and_a_level(page):
    assert page["clicked"] and page["rect_push"] and page["ball_push"] and 50 < page["distance"] < 110
    assert (page["lift"], page["touched"], page["floor"].point) == ((0, -2), ["start"], (80, 224))
    assert [shape.name for shape in assetproc.overlap_level(page["solid"], page["player"])] == [None]


def test_the_python_snippets_query_models(page_3d):
    assert page_3d["part"] == "Turret"
    assert page_3d["hit"].point == pytest.approx((1.5, 1.7, 0), abs=1e-4)
    assert page_3d["feet"] == pytest.approx((2.5, 0, 0.8), abs=1e-4)  # a radius from the post's face
    assert page_3d["crash"] and page_3d["near"]


def test_the_python_snippets_bound_and_shoot_a_character(page_3d):
    around, rest = page_3d["around"], page_3d["robot"].box
    assert [*around.min, *around.max] == pytest.approx([*rest.min, *rest.max], abs=1e-3)
    assert page_3d["leaping"].max[2] > rest.max[2] + 3
    assert page_3d["limb"] == "Head"


def test_a_game_runs_with_only_assetproc_and_msgspec_installed(content, tmp_path, page):
    for package in assetproc, msgspec:
        shutil.copytree(package.__path__[0], tmp_path / package.__name__, ignore=shutil.ignore_patterns("__pycache__"))
    code = [each for name in PAGES for each in snippets(name, "python") if not re.search("pygame|arcade", each)]
    script = "\n".join([f"import sys; sys.path.append({str(tmp_path)!r})", *code, "print(lift, push)"])
    # With -I and -S, Python finds no installed package.
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], cwd=content, capture_output=True, text=True)
    assert done.stdout == f"{page['lift']} {page['push']}\n", done.stderr


@pytest.mark.parametrize("mirror_x", [False, True])
def test_pygame_draws_a_frame_where_its_polygons_are(page, mirror_x):
    sheet, screen = pygame.Surface((128, 40), pygame.SRCALPHA), pygame.Surface((400, 400), pygame.SRCALPHA)
    pygame.draw.polygon(sheet, "white", [(x + 64, y) for x, y in CORNERS])

    page["draw"](screen, sheet, TRIMMED, (200, 200), 0.7, 3, mirror_x)

    drawn = shapely.multipoints(np.argwhere(pygame.surfarray.array_alpha(screen)) + 0.5).convex_hull
    [placed] = assetproc.place_polygons(TRIMMED, assetproc.Placement((200, 200), 0.7, 3, mirror_x=mirror_x))
    assert shapely.hausdorff_distance(drawn, shapely.Polygon(placed)) < 2 * 3  # two pixels of the art


def run_csharp(folder, page, ending):
    """Run a page's statements in order, and then `ending`. Gives the numbers on each line that is printed."""
    code = snippets(page, "csharp")
    members = [snippet for snippet in code if snippet.startswith(("static ", "class "))]
    statements = "".join(snippet for snippet in code if snippet not in members).replace("using AssetProc;", "")
    (folder / "Page.cs").write_text(
        "using System.Collections.Generic; using AssetProc;"
        "using Microsoft.Xna.Framework; using Microsoft.Xna.Framework.Graphics;"
        f"static partial class Manual {{ {''.join(members)} static void Main() {{\n{statements}{ending}}} }}"
    )
    program = compilers.mcs(folder / "Manual.exe", folder / "Page.cs", compilers.CSHARP / "Manual.cs")
    lines = subprocess.run(program, capture_output=True, text=True, check=True).stdout.splitlines()
    return [[float(word) for word in line.split()] for line in lines]


@pytest.mark.engine
def test_the_csharp_snippets_collide_sprites_as_pythons_do(content, page):
    ending = """
        Print(position.X, position.Y, inMeters[0][0].X, inMeters[0][0].Y, blocked ? push.X : 0);
        Print(tank.Geometries.Length, sameWing.Polygons.Length);
        Print(clicked ? rectPush.X : 0, ballPush.Y, shot.Value.Distance, lift.Y, touched.Count, floor.Value.Point.Y);
        Print(Collision.OverlapLevel(solid, new Vector2(80, 200)) ? 1 : 0);
        Frame hero = Sidecar.ReadSprite(TitleContainer.OpenStream("Content/platformer/hero.png.bounds.json")).Frames[0];
        Vector2 at = new Vector2(80, 100), velocity = new Vector2(3, 0);
        for (int i = 0; i < 290; i++) Move(ground, hero, ref at, ref velocity);
        velocity = new Vector2(0, -11);
        while (!Move(ground, hero, ref at, ref velocity)) { }
        Print(at.Y + hero.Box.Value.Max.Y);
        Frame trimmed = Sidecar.ReadSprite(TitleContainer.OpenStream("trimmed.json")).Frames[0];
        foreach (bool mirrorX in new[] { false, true }) PrintDrawnAndPlaced(Draw, trimmed, mirrorX);
    """
    (content / "trimmed.json").write_bytes(encode(replace(SPRITE, frames=[TRIMMED]), "json"))
    collisions, counts, queries, [left_out], [soles], *vertices = run_csharp(content, "games.md", ending)
    assert collisions == pytest.approx([*page["position"], *page["in_meters"][0][0], page["blocked"][0]])
    assert counts == [len(page["boxes"]), len(page["same_wing"].polygons)]
    assert queries == pytest.approx([page["rect_push"][0], page["ball_push"][1], page["distance"], -2, 1, 224])
    assert (left_out, soles) == (0, 128)  # The hero has crossed both hills, and jumped up through the ledge.
    assert len(vertices) == 2 * len(CORNERS)
    assert np.array(vertices)[:, :2] == pytest.approx(np.array(vertices)[:, 2:], abs=1e-3)


@pytest.fixture(scope="module")
def csharp_3d(content):
    """What the page's queries give, and then its class, for the robot at x = 5 with its chest turned a quarter."""
    ending = """
        Vector3 feet = PushOut(gate, here, new Vector3(2.5f, 0, 0.6f), 1.8f, 0.4f);
        Print(part == "Turret" && crash && near ? 1 : 0, hit.Value.Distance, feet.X, feet.Y, feet.Z);
        Print(box.Max.X, sphere.Radius, turretBox.Min.Y, turretBox.Max.Y);

        ModelBounds bounds = Sidecar.ReadModel(TitleContainer.OpenStream("Content/models/robot.glb.bounds.json"));
        Model model = Processed(bounds);
        var character = new CharacterBounds(model, bounds);
        model.Bones["Chest"].Transform = Matrix.CreateRotationY(1.5707964f) * model.Bones["Chest"].Transform;
        Matrix world = Matrix.CreateTranslation(5, 0, 0);
        Print(character.ClipBox("Leap", world));
        Print(character.PoseBox(world));
        Vector3 overTheSword = new Vector3(5.7f, 9, 0.3f), whereItWas = new Vector3(4.7f, 9, 0.7f);
        foreach (Vector3 above in new[] { overTheSword, whereItWas })
        {
            string name = character.BoneHit(new Ray(above, new Vector3(0, -1, 0)), world);
            Print(System.Array.FindIndex(bounds.Bones, bone => bone.Name == name));
        }
    """
    return run_csharp(content, "games-3d.md", ending)


@pytest.mark.engine
def test_the_csharp_snippets_query_models_as_pythons_do(csharp_3d, page_3d):
    queries, boxes = csharp_3d[:2]
    box = page_3d["box"]
    assert queries == pytest.approx([1, page_3d["hit"].distance, *page_3d["feet"]], abs=1e-6)
    assert boxes == pytest.approx([box.max[0], page_3d["sphere"].radius, box.min[1], box.max[1]])  # aimed, as high


@pytest.mark.engine
def test_an_xna_models_bones_give_its_box_and_the_bone_that_is_hit(csharp_3d, page_3d):
    clip_box, pose_box, [hit], [miss] = csharp_3d[2:]
    robot = page_3d["robot"]
    leap = robot.clip("Leap").box
    assert clip_box == pytest.approx(np.add([*leap.min, *leap.max], [5, 0, 0] * 2), abs=1e-5)

    def matrix(bone):
        """The chest stands on the Y axis, so it and all that it carries turn about that."""
        turned = bone.name == "Chest" or bone.name.endswith(("Arm", "Forearm", "Head", "Sword"))
        placed = world(5, 0, 0, turn("y", 90 if turned else 0))
        return np.reshape(bone.transform, (4, 4)) @ np.reshape(placed, (4, 4))

    points = np.concatenate([corners(bone.box, matrix(bone)) for bone in robot.bones])
    assert pose_box == pytest.approx([*points.min(axis=0), *points.max(axis=0)], abs=1e-5)
    assert (robot.bones[int(hit)].name, miss) == ("Sword", -1)


@pytest.mark.engine
def test_the_tag_has_each_layout_and_keeps_skinning_data(content, tmp_path):
    options = ["--root", content / "fixtures", "--out", tmp_path / "Content", "--no-cache", "--collider", "mesh"]
    subprocess.run([*COMMAND, "build", content / "fixtures/models/tank.glb", *options], check=True)
    ending = """
        Print(boxes[0].Min.X, spheres.Count, corners.Length, whole.Radius, ((BoundingBox)model.Tag).Max.Y, hit ? 1 : 0);
        model.Tag = new Dictionary<string, object> { { "SkinningData", model } };
        AddToTag(model, bounds);
        Print(((Dictionary<string, object>)model.Tag).Count);
    """
    layouts, keys = run_csharp(tmp_path, "guide-xna.md", ending)
    tank = assetproc.load(tmp_path / "Content/models/tank.glb.bounds.json")
    first, count = tank.geometries[0].box, len(tank.geometries)
    assert layouts == pytest.approx([first.min[0], count, 3 * tank.triangles, tank.sphere.radius, tank.box.max[1], 1])
    assert keys == [5]
