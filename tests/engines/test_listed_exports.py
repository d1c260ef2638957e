"""The exports that the config lists under [[export]], and runs that export only some of the assets."""

import subprocess
import sys

import pytest

from tests.engines.art import png
from tests.engines.test_exporting import FILES, OTHER_SPRITE, SPRITE, bundled, each_target, write_asset
from tests.kinds.map.maps import layer, tileset, tmx
from tests.kinds.model.files import fbx, fbx_geometry, fbx_node
from tests.project.projects import scene

FOR_EACH = ["tiled", "godot", "godot4", "gltf"]


def list_export(game, target, more="out = 'out'"):
    game.write("assetproc.toml", f"[[export]]\ntarget = '{target}'\n{more}\n")


@each_target
def test_build_writes_an_export_and_check_verifies_it(game, target):
    list_export(game, target)
    write_asset(game, target, "a")
    write_asset(game, "gltf" if target in ("phaser", "tiled") else target, "b")
    path = f"out/{FILES[target]}"
    assert (path, "missing") in game.codes("check", status=1)
    assert not (game / "out").exists()
    game.run("build", "--strict")
    game.run("export", target, "--out", "by hand")
    assert game.files("out") == game.files("by hand")
    written = (game / path).stat().st_mtime_ns
    for command in ("build", "check", "build"):
        game.run(command, "--strict")
    assert (game / path).stat().st_mtime_ns == written

    write_asset(game, target, "a", is_other=True)
    assert (path, "stale") in game.codes("check", status=1)
    game.run("build")
    game.run("check", "--strict")
    (game / path).write_bytes((game / path).read_bytes()[:-9])
    assert game.codes("check", status=1) == [(path, "stale")]
    (game / path).unlink()
    game.run("build")
    game.run("check", "--strict", "--no-cache")


def test_check_allows_other_line_ends_and_rounding(game):
    list_export(game, "godot4", "out = 'out'\n[sprite]\nmethod = 'circle'")
    game.write("a.png", SPRITE)
    game.run("build")
    text = (game / "out/a.png.tscn").read_bytes()
    assert b"2.8284285" in text
    game.write("out/a.png.tscn", text.replace(b"\n", b"\r\n").replace(b"2.8284285", b"2.8284283"))
    game.run("check", "--strict")
    game.write("out/a.png.tscn", text.replace(b"2.8284285", b"2.83"))
    game.run("check", status=1)


@pytest.mark.parametrize("target", FOR_EACH)
def test_the_export_of_a_deleted_asset_is_an_orphan(game, target):
    list_export(game, target)
    name = write_asset(game, target, "art/a")
    write_asset(game, target, "b")
    game.run("build")
    mine = game.write(f"out/art/{FILES[target].replace('a.', 'mine.', 1)}", "")
    (game / name).unlink()
    orphan = f"out/art/{FILES[target]}", "orphan"
    assert orphan in game.codes("build") and orphan in game.codes("check", status=1)
    assert game.report("build", "--prune")["summary"]["removed"] == 2
    assert len(game.files("out")) == 2
    game.run("clean")
    assert [path for path in (game / "out").rglob("*") if path.is_file()] == [mine]


def test_a_file_that_an_asset_no_longer_gets_is_an_orphan(game):
    list_export(game, "godot4")
    game.write("a.png", png((8, 4), (0, 0, 8, 4)))
    game.run("build", "--grid", "4")
    assert game.codes("build", "--set", "sprite.grid=none") == [("out/a.png.tres", "orphan")]
    game.run("build", "--set", "sidecar=false", "--prune")
    assert not game.files("out")


def test_a_shared_file_follows_partial_builds_deletions_and_clean(game):
    list_export(game, "bundle")
    for name in ("a.png", "art/b.png", "art/c.png", "d.png"):
        game.write(name, SPRITE)
    game.run("build", "a.png")
    game.run("build", "art")
    assert bundled(game) == ["a.png", "art/b.png", "art/c.png"]
    (game / "art/c.png").unlink()
    assert ("out/bounds.bundle.json", "stale") in game.codes("check", "art", status=1)
    game.run("build", "--exclude", "a.png")
    assert bundled(game) == ["a.png", "art/b.png", "d.png"]
    game.run("clean", "art")
    assert bundled(game) == ["a.png", "d.png"]
    game.run("clean")
    assert not game.files("out")


@pytest.mark.slow
def test_parallel_builds_keep_one_anothers_entries(game):
    list_export(game, "bundle")
    names = [game.write(f"{number}.png", SPRITE).name for number in range(6)]
    builds = [subprocess.Popen([sys.executable, "-m", "assetproc", "build", "-q", name]) for name in names]
    assert [each.wait() for each in builds] == [0] * 6
    assert bundled(game) == names


@pytest.mark.parametrize("target", ["bundle", "phaser"])
@pytest.mark.parametrize(("whole", "part"), [(".", "art/a.png"), ("art", "art/a.png"), ("art", "art/more")])
def test_exporting_some_assets_keeps_the_others(game, target, whole, part):
    for name in ("art/a.png", "art/b.png", "art/more/c.png"):
        game.write(name, SPRITE)
    game.run("export", target, whole, "--out", "out")
    game.write(part if part.endswith(".png") else f"{part}/c.png", OTHER_SPRITE)
    game.run("export", target, part, "--out", "out", "--strict")
    game.run("export", target, whole, "--out", "fresh")
    assert game.files("out") == game.files("fresh")


def test_an_update_is_written_before_the_maps_and_is_never_deleted(game):
    rule = "[[rule]]\nmatch = 'tiles.png'\nframes = ['0']\nsprite.method = 'box'"
    list_export(game, "tiled", f"update = true\n{rule}")
    game.write("tiles.png", png((32, 16), (0, 0, 32, 16)))
    game.write("hero.png", SPRITE)
    game.write("level.tmx", tmx('<tileset firstgid="1" source="ground.tsx"/>', layer("12")))
    path = game.write("ground.tsx", tileset())
    assert ("ground.tsx", "stale") in game.codes("check", status=1)
    assert "ground.tsx: changed 1 tile" in game.run("build", "--strict").stdout
    game.run("check", "--strict")
    assert game.sidecar("level.tmx")["levels"][0]["layers"][0]["shapes"][0]["area"] == 256
    updated = path.read_bytes()
    game.run("clean")
    assert path.read_bytes() == updated


def test_an_fbx_is_exported_in_metres_while_its_sidecar_keeps_its_units(game):
    list_export(game, "godot4")
    triangle = fbx_geometry(2, [(0, 0, 0), (100, 0, 0), (0, 50, 220)])
    game.write("a.fbx", fbx(fbx_node(1, "Hero") + triangle, [(1, 0), (2, 1)], centimetres=1, z_up=True))
    game.run("build")
    game.run("export", "godot4", "--out", "by hand", "--no-cache")
    assert game.files("out") == game.files("by hand")
    assert game.sidecar("a.fbx")["box"]["max"] == [100, 50, 220]
    assert "measured" not in game.run("build", "-v").stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[export]\ntarget = 'tiled'", "head each one with [[export]]"),
        ("[[export]]\ntarget = 'unity'\nout = 'a'", "'target' must be one of"),
        ("[[export]]\ntarget = 'tiled'", "give either a folder"),
        ("[[export]]\ntarget = 'tiled'\nout = 'a'\nupdate = true", "give either a folder"),
        ("[[export]]\ntarget = 'phaser'\nupdate = true", "cannot update"),
        ("[[export]]\ntarget = 'phaser'\nfolder = 'a'", "unknown key 'folder'"),
        ("[[export]]\ntarget = 'phaser'\nout = 3", "a path"),
        ("export = [{target = 'godot', out = 'a'}, {target = 'godot4', out = 'a'}]", "separate folders"),
        ("export = [{target = 'tiled', out = '.'}, {target = 'tiled', out = 'a'}]", "export 2 writes Tiled files"),
    ],
)
def test_a_bad_table_is_one_line(game, text, words):
    game.write("assetproc.toml", text)
    (line,) = game.run("build", status=2).stderr.splitlines()
    assert words in line


def test_a_rule_can_ignore_the_orphans_of_an_export_beside_the_assets(game):
    list_export(game, "tiled", "out = '.'\n[[rule]]\nmatch = 'a*.png'\nignore = ['orphan']")
    for name in ("a.png", "a2.png", "b.png"):
        game.write(name, SPRITE)
    assert "\nb.png.tsx: exported" in game.run("build", "-v").stdout
    (game / "a.png").unlink()
    (game / "b.png").unlink()
    assert game.codes("build") == [("b.png.bounds.json", "orphan"), ("b.png.tsx", "orphan")]
    assert game.report("build", "--prune")["summary"]["removed"] == 4


def test_an_image_of_a_damaged_scene_keeps_its_entry_or_gets_a_first_one(game):
    list_export(game, "bundle")
    game.write("project.godot", "")
    game.write("art/a.png", SPRITE)
    game.write("main.tscn", scene("<<<<<<< HEAD", "=======", ">>>>>>> other"))
    assert game.codes("build") == [("main.tscn", "unreadable")]
    assert bundled(game) == ["art/a.png"]
    before = game.files("out")
    game.write("art/a.png", OTHER_SPRITE)
    game.run("build")
    assert game.files("out") == before
