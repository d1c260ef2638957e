import tomllib

import numpy as np
import pytest
from PIL import Image

from tests.images import blocks, disc, picture, png, saved
from tests.project.projects import STRIP, scene, sprite

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"
MGCB = """\ufeff/outputDir:bin
#begin Models/big ship.obj
/importer:OpenAssetImporter
/processor:ModelProcessor
/processorParam:ColorKeyEnabled=False
/processorParam:RotationZ=90
/processorParam:Scale=0,5
/build:Models/big ship.obj;Ships/big.obj

/processor:ModelProcessor
/build:plain.obj

/processor:TextureProcessor
/processorParam:ColorKeyColor=40,40,200,255
/build:blue.png
/processor:TextureProcessor
/processorParam:ColorKeyEnabled=False
/build:unkeyed.png
/processor:TextureProcessor
/build:keyed.png
""".replace("\n", "\r\n")
CONTENTPROJ = """<?xml version="1.0" encoding="utf-8"?>
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003"><ItemGroup>
  <Compile Include="Models\\big%20ship.obj"><Processor>ModelProcessor</Processor>
    <ProcessorParameters_Scale>0.5</ProcessorParameters_Scale>
    <ProcessorParameters_RotationZ>90</ProcessorParameters_RotationZ></Compile>
  <Compile Include="plain.obj"/>
  <Compile Include="blue.png">
    <ProcessorParameters_ColorKeyColor>40, 40, 200, 255</ProcessorParameters_ColorKeyColor></Compile>
  <Compile Include="unkeyed.png">
    <ProcessorParameters_ColorKeyEnabled>False</ProcessorParameters_ColorKeyEnabled></Compile>
  <Compile Include="keyed.png"/>
</ItemGroup></Project>"""


def rules(game):
    return tomllib.loads((game / "assetproc.toml").read_text("utf-8-sig"))["rule"]


def test_sheets_get_grids_and_textures_no_sidecars(game):
    files = {f"mobs/{name}.png": STRIP for name in "abc"} | {'ui/[x] "y".png': STRIP, "ui/x.png": png(disc(64, 20))}
    files |= {"tile.png": png(np.ones((64, 64))), "sky.png": png(np.ones((600, 800))), "bad.png": b""}
    files |= {"models/m.obj": TRIANGLE, "models/skin.png": png(), "models/Textures/a.png": png()}
    for name, data in files.items():
        game.write(name, data)
    game.run("init")
    assert rules(game) == [
        {"match": ["mobs/a.png", "mobs/b.png", "mobs/c.png", r'ui/\[x\] "y".png'], "sprite": {"grid": [16, 16]}},
        {"match": ["/sky.png", "models/Textures/a.png", "models/skin.png"], "sidecar": False},
    ]
    assert game.codes("build", status=1) == [("bad.png", "unreadable")]
    assert len(game.sidecar('ui/[x] "y".png')["frames"]) == 4
    assert not (game / "sky.png.bounds.json").exists()


def test_a_sheet_that_is_hard_to_tell_gets_its_siblings_grid(game):
    for name in "abcd":
        game.write(f"mobs/{name}.png", STRIP)
    game.write("mobs/ghost.png", png(np.indices((16, 64))[0] > 2))
    game.run("init")
    (rule,) = rules(game)
    assert rule == {
        "match": [f"mobs/{name}.png" for name in ("a", "b", "c", "d", "ghost")],
        "sprite": {"grid": [16, 16]},
    }


def test_an_opaque_animation_is_no_backdrop_and_a_backdrop_that_repeats_is_no_sheet(game):
    y, x = np.indices((96, 128))
    scenes = [x + y + 30 * (np.hypot(x - 20 - 9 * step, y - 50) < 12) for step in range(6)]
    game.write("falls.png", saved(Image.fromarray(np.hstack(scenes).astype(np.uint8))))
    hills = 100 + 80 * (y > 48 + 20 * np.sin(x * np.pi / 64))
    game.write("hills.png", saved(Image.fromarray(np.tile(hills, 8).astype(np.uint8))))
    game.run("init")
    assert rules(game) == [
        {"match": "/falls.png", "sprite": {"grid": [128, 96]}},
        {"match": "/hills.png", "sidecar": False},
    ]


def test_doubtful_guesses_stand_apart(game):
    game.write("run.png", STRIP)
    game.write("props.png", png(blocks((97, 71), (40, 3, 20, 15), (2, 5, 12, 22), (21, 41, 30, 17))))
    assert "doubtful guess for 1 image" in game.run("init").stdout
    sure, doubtful = (game / "assetproc.toml").read_text().split("doubtful")
    assert ("run.png" in sure, 'props.png"  # 3 drawings\nsprite.grid = "islands"' in doubtful) == (True, True)


def test_update_appends_and_keeps_every_byte(game):
    mine = "\ufeff# mine\r\n[[rule]]\r\nmatch = 'old.png'\r\nsprite.grid = [32, 16]\r\n"
    mine += "[[rule]]\r\nmatch = 'ui/'\r\nignore = ['looks-like-sheet'] # no line break"
    config = game.write("assetproc.toml", mine)
    for name in ("old.png", "ui/bar.png", "mobs/new.png"):
        game.write(name, STRIP)
    assert "Added 1 rule" in game.run("init", "--update", "mobs").stdout
    updated = config.read_bytes()
    assert updated.startswith(mine.encode())
    assert updated.count(b"\n") == updated.count(b"\r\n")
    assert rules(game)[2:] == [{"match": "mobs/new.png", "sprite": {"grid": [16, 16]}}]
    assert "unchanged" in game.run("init", "--update").stdout
    assert config.read_bytes() == updated


def test_a_rule_of_init_never_applies_to_art_that_is_added_later(game):
    for name in "abc":
        game.write(f"art/{name}.png", png(np.ones((600, 800))))
        game.write(f"mobs/{name}.png", STRIP)
    game.run("init")
    for folder in ("art", "mobs"):
        game.write(f"{folder}/rock.png", png(disc(32, 12)))
    assert game.codes("build") == []
    assert [len(game.sidecar(f"{folder}/rock.png")["frames"]) for folder in ("art", "mobs")] == [1, 1]


def test_init_copies_nothing_that_the_project_states(game):
    game.write("art/a.png", STRIP)
    game.write("s.tscn", scene(sprite("hframes = 2")))
    assert "with 0 rules" in game.run("init").stdout
    game.write("s.tscn", scene(sprite("hframes = 4")))
    game.run("build", "--strict")
    assert len(game.sidecar("art/a.png")["frames"]) == 4


def test_a_config_in_the_assets_folder_still_finds_the_maps_beside_it(game):
    game.write("art/a.png", STRIP)
    game.write("maps/w.ldtk", '{"defs": {"tilesets": [{"relPath": "../art/a.png", "tileGridSize": 8}]}}')
    game.run("init", "art")
    game.run("build", "art", "--strict")
    assert len(game.sidecar("art/a.png")["frames"]) == 16


def test_update_keeps_to_the_root_but_reads_scenes_outside_it(game):
    game.write("assetproc.toml", 'root = "art"\nout = "build"\n[[rule]]\nmatch = "art/sky/"\nsidecar = false\n')
    game.write("w.ldtk", '{"defs": {"tilesets": [{"relPath": "art/a.png", "tileGridSize": 8}]}}')
    for name in ("art/a.png", "art/sky/bird.png", "concept/b.png"):
        game.write(name, STRIP)
    game.run("init", "--update")
    assert rules(game)[1:] == []
    game.run("build")
    assert len(game.sidecar("build/a.png")["frames"]) == 16


def test_update_leaves_a_config_that_cannot_take_more_rules(game):
    game.write("assetproc.toml", "rule = []\n")
    game.write("a.png", STRIP)
    before = game.files()
    assert "[[rule]]" in game.run("init", "--update", status=2).stderr
    assert game.files() == before


@pytest.mark.parametrize("folder", ["art", "art/below", "."])
def test_a_config_is_never_overwritten_or_hidden(game, folder):
    game.write("art/assetproc.toml", "# mine")
    game.write("art/below/a.png", png())
    before = game.files()
    assert "art/assetproc.toml: " in game.run("init", folder, status=2).stderr
    assert game.files() == before


@pytest.mark.parametrize(("name", "text", "units"), [("C.mgcb", MGCB, None), ("C.contentproj", CONTENTPROJ, "cm")])
def test_a_content_projects_parameters_apply_with_no_config(game, name, text, units):
    game.write(f"Content/{name}", text)
    for model in ("Models/big ship.obj", "plain.obj"):
        game.write(f"Content/{model}", TRIANGLE)
    for image in ("blue", "unkeyed", "keyed"):
        game.write(f"Content/{image}.png", png("b#K."))
    game.run("build", "Content", "--set", "sprite.origin=top-left")
    assert game.sidecar("Content/Models/big ship.obj")["box"] == {"min": [-1, 0, 0], "max": [0, 0.5, 0]}
    assert game.sidecar("Content/plain.obj")["box"]["max"] == [1, 2, 0]
    frames = [game.sidecar(f"Content/{image}.png")["frames"][0] for image in ("blue", "unkeyed", "keyed")]
    assert [(frame["box"]["min"][0], frame["box"]["max"][0]) for frame in frames] == [(1, 3), (0, 3), (0, 2)]
    assert ("model.fbx_units" in game.run("show", "Content/plain.obj").stdout) == bool(units)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mgcb", "/processorParam:Scale=big\n/build:a.fbx"),
        ("a.mgcb", "/processorParam:Scale=0\n/build:a.fbx"),
        ("a.contentproj", "<Project"),
        ("a.mgcb", "hello"),
        ("a.txt", ""),
    ],
)
def test_a_bad_content_project_is_one_line_and_no_config(game, name, text):
    game.write(name, text)
    assert game.run("init", "--from", name, status=2).stderr.startswith(f"assetproc: error: {name}: ")
    assert list(game.files()) == [name]


def test_short_flags_links_and_files_that_are_not_keyed(game):
    lines = ["/p:ModelProcessor", "/P:Scale=2", "/b:../Common/ship.obj;Models/ship.obj", "/copy:icon.png"]
    lines += ["/p:TextureProcessor", "/P:TextureFormat:DxtCompressed", "/b:packed.dds", "/b:raw.dds"]
    game.write("Content/C.mgcb", "\n".join(lines))
    game.write("Common/ship.obj", TRIANGLE)
    art = picture("####KKKK " * 4)
    game.write("Content/icon.png", saved(art))
    game.write("Content/packed.dds", saved(art, "DDS", pixel_format="DXT1"))
    game.write("Content/raw.dds", saved(art, "DDS"))
    assert game.run("init", "--from", "Content/C.mgcb").stderr == ""
    assert game.codes("build", "--set", "sprite.origin=top-left") == []
    assert game.sidecar("Common/ship.obj")["box"]["max"] == [2, 4, 0]
    frames = [game.sidecar(f"Content/{name}")["frames"][0] for name in ("icon.png", "packed.dds", "raw.dds")]
    assert [frame["box"]["max"][0] for frame in frames] == [8, 8, 4]


def test_what_cannot_be_carried_over_is_said(game):
    lines = ["/processor:BoxProcessor", "/P:Scale=2", "/build:../Common/ship.obj;ship.obj", "/build:gone.obj"]
    lines += ["/build:rock.obj;small", "/P:Scale=3", "/build:rock.obj;big", "/@:more.mgcb"]
    lines += ["/processor:TextureProcessor", "/P:ResizeToPowerOfTwo=True", "/build:odd.png", "/build:even.png"]
    game.write("Content/C.mgcb", "\n".join(lines))
    for name in ("Common/ship.obj", "Content/rock.obj"):
        game.write(name, TRIANGLE)
    game.write("Content/odd.png", png(disc(20, 8)))
    game.write("Content/even.png", png(disc(16, 6)))
    said = game.run("init", "Content", "--from", "Content/C.mgcb").stderr.splitlines()
    phrases = ["'/@:more.mgcb'", "'rock.obj' is built twice", "'BoxProcessor'", "'../Common/ship.obj' is not among"]
    phrases = [*phrases[:2], "'odd.png' to 32x32", *phrases[2:], "it does not exist"]
    config = (game / "Content/assetproc.toml").read_text()
    assert all(phrase in line and phrase in config for phrase, line in zip(phrases, said, strict=True))
    assert game.codes("build", "Content") == []
    assert game.sidecar("Content/rock.obj")["box"]["max"] == [3, 6, 0]


def test_update_follows_the_project_for_new_sheets_that_outnumber_a_wildcards(game):
    for name in "abc":
        game.write(f"art/{name}.png", STRIP)
    game.run("init")
    for name in "defg":
        game.write(f"art/{name}.png", STRIP)
    halves = [sprite("hframes = 2", image=name) for name in "def"]
    game.write("s.tscn", scene(*halves, sprite("hframes = 3", image="g"), images="defg"))
    game.run("init", "--update")
    game.run("build")
    assert [len(game.sidecar(f"art/{name}.png")["frames"]) for name in "adg"] == [4, 2, 3]
    assert "unchanged" in game.run("init", "--update").stdout


@pytest.mark.skipif("sys.platform != 'linux'", reason="other systems refuse some of these names")
def test_any_name_is_matched_as_it_is(game):
    names = ["#a", "!a", " a", "a*", "{a,b}", "a\\b", "a\nb", "a\x7f", "e\u0301", "a\udce9", "b /c", "d\t/e", "[f]/g"]
    for name in names:
        game.write(f"{name}.png", STRIP)
    game.write("ab.png", png(disc(16, 6)))
    game.run("init")
    assert game.run("build").stderr == ""
    assert "unchanged" in game.run("init", "--update").stdout


def test_characters_are_proposed_as_groups(game):
    art = png(blocks((8, 8), (2, 2, 4, 6)))
    hero = ["art/hero_idle.png", "art/hero_run_0.png", "art/hero_run_1.png"]
    bat, animated = ["bat/Flying/0.png", "bat/Flying/1.png", "bat/hit/0.png"], ["art/a.png", "art/b.png"]
    for name in [*hero, *bat, *animated, "art/tree_0.png", "art/tree_1.png", "FlyingEnemy.png", "WalkingEnemy.png"]:
        game.write(name, art)
    frames = ", ".join(f'{{"duration": 1.0, "texture": ExtResource("{name}")}}' for name in "ab")
    lines = '[sub_resource type="SpriteFrames" id="f"]', f'animations = [{{"frames": [{frames}], "name": &"x"}}]'
    game.write("main.tscn", scene(*lines, images="ab"))
    game.write("project.godot", "")
    game.run("init", ".")
    text = (game / "assetproc.toml").read_text()
    groups = {rule["sprite"]["group"]: rule["match"] for rule in tomllib.loads(text)["rule"]}
    assert {name: [glob.lstrip("/") for glob in globs] for name, globs in groups.items()} == {
        "art/hero": hero,
        "bat": bat,
        "art": animated,
    }
    game.run("init", ".", "--update")
    assert (game / "assetproc.toml").read_text() == text
    game.write("assetproc.toml", text.replace('# sprite.method = "character"', 'sprite.method = "character"'))
    game.run("build", "--strict")
    assert game.sidecar("bat/hit/0.png")["frames"][0]["method"] == "character"


def test_new_frames_join_the_group_that_their_character_has(game):
    for name in ("run_0", "run_1"):
        game.write(f"{{hero}}/{name}.png", png(blocks((8, 8), (2, 2, 4, 6))))
    game.run("init", ".")
    text = (game / "assetproc.toml").read_text()
    game.write("assetproc.toml", text.replace('# sprite.method = "character"', 'sprite.method = "character"'))
    game.write("{hero}/duck.png", png(blocks((8, 8), (2, 4, 4, 4))))
    game.run("init", ".", "--update")
    game.run("build", "--strict")
    ducking, running = (game.sidecar(f"{{hero}}/{name}.png")["frames"][0] for name in ("duck", "run_0"))
    assert ducking["method"] == "character" and ducking["box"] == running["box"]


def test_no_guess_is_written_for_an_image_that_a_damaged_scene_uses(game):
    game.write("art/a.png", png(blocks((128, 32), *[(8 + 32 * i, 8, 12 + i, 24) for i in range(4)])))
    game.write("project.godot", "")
    game.write("main.tscn", scene("<<<<<<< HEAD", "=======", ">>>>>>> other"))
    game.run("init", ".")
    assert "[[rule]]" not in (game / "assetproc.toml").read_text()
    (game / "main.tscn").unlink()
    game.run("init", ".", "--update")
    assert "sprite.grid = [32, 32]" in (game / "assetproc.toml").read_text()
