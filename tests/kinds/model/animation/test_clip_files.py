"""model.clips_from: clips that are kept in other files."""

import numpy as np
import pytest

import assetproc
from tests.kinds.model.animation.files import Fbx, animate, assert_box, fbx_curve, turn
from tests.kinds.model.files import Gltf

BONES = "Hips", "Knee", "Foot"
CONFIG = '[[rule]]\nmatch = "hero.*"\nmodel.clips_from = "anims/*"\n'
CLIPS = {
    "Walk": [(0, "translation", [0, 1], [[0, 2, 0], [0, 2, 3]]), (1, "rotation", [0, 1], [turn(0), turn(90, "x")])],
    "Kick": [(1, "rotation", [0, 0.5], [turn(0), turn(90)]), (2, "scale", [0], [[2, 2, 2]])],
}


def rig(*clips, names=BONES, has_mesh=False, length=1):
    """A leg that hangs from y = 2. In a file with no mesh, other nodes come first, so the indices differ."""
    file = Gltf()
    first = 0 if has_mesh else file.node(name="Camera") + 1
    for n, name in enumerate(names):
        children = {"children": [first + n + 1]} if n < 2 else {}
        file.node(name=name, translation=[0, length * (-1 if n else 2), 0], **children)
    if has_mesh:
        skin = {"JOINTS_0": file.accessor([[n, 0, 0, 0] for n in range(3)], "u1")}
        skin["WEIGHTS_0"] = file.accessor([[1, 0, 0, 0]] * 3)
        file.add("skins", joints=[0, 1, 2], inverseBindMatrices=file.accessor([np.eye(4).ravel()] * 3))
        file.node(mesh=file.mesh(file.primitive([[0, 0, 0], [0, 0, 0], [0, 0, 0.5]], attributes=skin)), skin=0)
    for name, *moves in (clip if isinstance(clip, tuple) else (clip, clip) for clip in clips):
        animate(file, *((first + node, *rest) for node, *rest in CLIPS[moves[0]]), name=name)
    return file


@pytest.fixture
def hero(game):
    game.write("assetproc.toml", CONFIG)
    game.write("hero.glb", rig(has_mesh=True).glb())
    game.write("anims/walk.glb", rig("Walk").glb())
    return game


def names(game, model="hero.glb"):
    return [clip["name"] for clip in game.sidecar(model)["clips"]]


@pytest.mark.parametrize("prefix", ["", "mixamorig1:"])
def test_clips_from_other_files_get_the_boxes_of_one_merged_file(hero, prefix):
    # This file's own bones are longer, which must not matter since the clip does not move them.
    hero.write("anims/kick.gltf", rig("Kick", names=[prefix + name for name in BONES], length=1.5).text())
    hero.write("merged.glb", rig("Kick", "Walk", has_mesh=True).glb())
    hero.run("build", "--clips", "--strict")
    assert hero.sidecar("hero.glb") == hero.sidecar("merged.glb") | {"source": "hero.glb"}
    assert hero.sidecar("hero.glb")["animated_box"]["max"][2] == pytest.approx(3, abs=0.01)
    assert not list(hero.folder.glob("anims/*.json"))


def fbx_leg(has_mesh, take=None, **settings):
    scene = Fbx()
    hips = scene.node("Hips", Lcl_Translation=(0, 2, 0))
    knee = scene.node("Knee", hips, Lcl_Translation=(0, -1, 0), PreRotation=(0, 0, -90))
    if has_mesh:
        scene.mesh(knee)
    scene.layer(scene.take("Take 001"))
    if take:
        layer = scene.layer(scene.take(take))
        scene.animate(layer, knee, "Lcl Rotation", 0, 0, fbx_curve([0, 1], [0, 90]))
        scene.animate(layer, hips, "Lcl Translation", 0, 2, fbx_curve([0, 1], [0, 3]))
    return scene.text(**settings)


def test_fbx_clips_as_mixamo_ships_them(game):
    game.write("assetproc.toml", CONFIG)
    game.write("hero.fbx", fbx_leg(True))
    game.write("anims/Hero@Fast Run.fbx", fbx_leg(False, "mixamo.com"))
    game.write("merged.fbx", fbx_leg(True, "Fast Run"))
    game.run("build", "--set", 'model.clips=["Fast*"]', "--strict")
    assert names(game, "hero.fbx") == ["Fast Run"]
    assert game.sidecar("hero.fbx")["clips"] == game.sidecar("merged.fbx")["clips"]
    assert not list(game.folder.glob("anims/*.json"))


def test_an_fbx_clip_moves_a_gltf_and_is_turned_to_its_axes(hero):
    (hero / "anims/walk.glb").unlink()
    scene = Fbx()
    hips = scene.node("Hips", Lcl_Translation=(0, 0, 2))
    scene.animate(scene.layer(scene.take("Jump")), hips, "Lcl Translation", 0, 0, fbx_curve([0, 1], [2, 5]))
    hero.write("anims/jump.fbx", scene.text(z_up=True))
    hero.run("build", "--strict", "--set", "model.fbx_up=y")
    assert_box(assetproc.load("hero.glb.bounds.json").clip("Jump").box, (0, 0, 0, 0, 5, 0.5))


def test_the_models_own_clips_come_first_and_model_clips_chooses_among_all(hero):
    hero.write("hero.glb", rig("Kick", has_mesh=True).glb())
    hero.write("anims/Stroll.glb", rig(("mixamo.com", "Walk")).glb())
    hero.run("build", "--strict")
    assert names(hero) == ["Kick", "Stroll", "Walk"]
    hero.run("build", "--strict", "--set", 'model.clips=["*", "!Stroll"]')
    assert names(hero) == ["Kick", "Walk"]


def test_editing_adding_and_removing_a_clip_file_makes_the_sidecar_stale(hero):
    hero.run("build")
    changes = [
        (lambda: hero.write("anims/walk.glb", rig(("Stride", "Walk")).glb()), ["Stride"]),
        (lambda: hero.write("anims/kick.glb", rig("Kick").glb()), ["Kick", "Stride"]),
        (lambda: (hero / "anims/walk.glb").unlink(), ["Kick"]),
    ]
    for change, expected in changes:
        hero.run("check")
        change()
        assert hero.codes("check", status=1) == [("hero.glb", "stale")]
        hero.run("build")
        assert names(hero) == expected


def test_building_one_file_gives_the_same_bytes_and_lists_its_clip_files_in_the_depfile(hero):
    hero.write("anims/kick.bin", (kick := rig("Kick")).data)
    hero.write("anims/kick.gltf", kick.text("kick.bin"))
    hero.run("build", "--out", "all")
    hero.run("build", "hero.glb", "--out", "one", "--no-cache", "--depfile", "hero.d")
    assert hero.files("one") == hero.files("all") != {}
    assert all(name in (hero / "hero.d").read_text() for name in ("walk.glb", "kick.gltf", "kick.bin"))


def test_a_clip_file_that_has_a_mesh_is_an_asset_too(hero):
    hero.write("anims/walk.glb", rig("Walk", has_mesh=True).glb())
    hero.run("build", "--strict")
    assert (names(hero), hero.sidecar("anims/walk.glb")["triangles"]) == (["Walk"], 1)


@pytest.mark.parametrize("content", [b"", b"glTF", rig("Walk").glb()[:-9], b"version https://git-lfs.github.com/"])
def test_a_damaged_clip_file_is_named_and_the_old_sidecar_is_kept(hero, content):
    hero.run("build")
    hero.write("anims/walk.glb", content)
    [line] = [line for line in hero.run("build", status=1).stderr.splitlines() if line.startswith("hero.glb: error")]
    assert "in 'anims/walk.glb', which model.clips_from names: " in line
    assert names(hero) == ["Walk"]
    hero.write("anims/walk.glb", rig("Kick").glb())
    hero.run("build", "--strict")
    assert names(hero) == ["Kick"]


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (
            rig("Walk", names=["Root", "Wing", "Tip"]),
            "is for another skeleton, so its clips are left out: it moves 'Root', 'Wing', but the model has 'Hips'",
        ),
        (rig("Walk", length=100), "has bones 100 times as long"),
        (rig(), "has no clips"),
    ],
)
def test_a_file_that_cannot_move_the_model_is_a_warning(hero, file, words):
    hero.write("anims/bird.glb", file.glb())
    assert f"hero.glb: warning bad-animation: 'anims/bird.glb' {words}" in hero.run("build").stderr
    assert names(hero) == ["Walk"]


def test_a_wide_glob_takes_neither_the_model_itself_nor_a_model_of_another_format(game):
    game.write("assetproc.toml", '[[rule]]\nmatch = "hero.glb"\nmodel.clips_from = "../art/*"')
    game.write("art/hero.glb", rig("Kick", has_mesh=True).glb())
    game.write("art/walk.glb", rig("Walk").glb())
    game.write("art/rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    game.run("build", "--strict")
    assert (names(game, "art/hero.glb"), game.sidecar("art/rock.obj")["triangles"]) == (["Kick", "Walk"], 1)


def test_globs_that_match_no_file_are_a_warning(hero):
    (hero / "anims/walk.glb").unlink()
    assert hero.codes("build") == [("hero.glb", "bad-setting")]


@pytest.mark.parametrize(
    ("name", "content"), [("run.glb", rig("Walk").glb()), ("run.fbx", fbx_leg(False, "Run"))], ids=["glb", "fbx"]
)
def test_the_warning_for_a_file_of_clips_names_the_setting(game, name, content):
    game.write(name, content)
    said = game.run("build", ".").stderr
    assert f'warning empty: the file holds animation clips but no mesh; set model.clips_from = ["{name}"]' in said
