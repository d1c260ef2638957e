"""What the targets share, and the bundle."""

import codecs
import json
import os
import sys

import pytest

import assetproc
from tests.aseprite import aseprite, cel, layer, named_slice
from tests.engines.art import obj, png
from tests.engines.programs import run_manual
from tests.kinds.model.files import fbx, fbx_geometry, fbx_node

SPRITE, OTHER_SPRITE = png((8, 8), (1, 1, 5, 5)), png((8, 8), (2, 2, 8, 8))
MODEL, OTHER_MODEL = (obj(A=[(0, 0, 0), (size, 0, 0), (0, 2, 3)]) for size in (1, 4))
FILES = {
    "bundle": "bounds.bundle.json",
    "phaser": "shapes.phaser.json",
    "tiled": "a.png.tsx",
    "godot": "a.png.tscn",
    "godot4": "a.png.tscn",
    "gltf": "a.obj.collision.glb",
}
each_target = pytest.mark.parametrize("target", FILES)


def write_asset(game, target, stem, is_other=False):
    """An asset that the target can express. Gives its name."""
    ending, contents = (".obj", (MODEL, OTHER_MODEL)) if target == "gltf" else (".png", (SPRITE, OTHER_SPRITE))
    game.write(stem + ending, contents[is_other])
    return stem + ending


def bundled(game, folder="out"):
    return list(assetproc.load(game / folder / "bounds.bundle.json", assetproc.Bundle).assets)


def test_the_manuals_bundle_holds_every_sidecar_in_both_formats(sample_game):
    run_manual(sample_game, "engines.md", "Bundle")
    assert "measured" not in sample_game.run("build", "assets", "-v").stdout  # they share the cache
    bundle = json.loads((sample_game / "Content/bounds.bundle.json").read_bytes())
    names = sorted(name.removesuffix(".bounds.json") for name in sample_game.files("assets") if ".bounds." in name)
    assert list(bundle["assets"]) == names
    assert bundle == {
        "assetproc": 1,
        "kind": "bundle",
        "assets": {n: sample_game.sidecar(f"assets/{n}") for n in names},
    }
    assert assetproc.load("Content/bounds.bundle.msgpack") == assetproc.load("Content/bounds.bundle.json")


@each_target
def test_same_input_same_bytes_with_out_at_the_root(game, target):
    names = [write_asset(game, target, f"art/{stem}") for stem in ("a", "deep/é b", "z")]
    game.run("export", target, "art", "--out", "art", "--strict")
    first, written = game.files("art"), os.stat(f"art/{FILES[target]}").st_mtime_ns
    assert game.report("export", target, "art", "--out", "art")["summary"]["cached"] == 3
    assert os.stat(f"art/{FILES[target]}").st_mtime_ns == written
    (game / "art" / FILES[target]).unlink()
    game.run("export", target, *names[::-1], "--root", game / "art", "--out", game / "art", "--no-cache", "-j", 2)
    assert game.files("art") == first


@each_target
def test_a_foreign_file_stays_whole_and_our_own_is_replaced(game, target):
    write_asset(game, target, "a")
    path = game.write(f"out/{FILES[target]}", '{"mine": "assetproc"}')
    assert game.codes("export", target, ".", "--out", "out", status=1)[-1] == (f"out/{FILES[target]}", "unwritable")
    assert path.read_text() == '{"mine": "assetproc"}'
    path.unlink()
    game.run("export", target, ".", "--out", "out")
    first = path.read_bytes()
    path.write_bytes(first.replace(b"\n", b"\r\n")[:-9])  # as git or a full disk might leave it
    game.run("export", target, ".", "--out", "out")
    assert path.read_bytes() == first


@each_target
def test_a_failed_asset_keeps_what_it_had_and_stops_no_other(game, target):
    def export_to(out, status=0):
        formats = ["--format", "json", "--format", "msgpack"] if target == "bundle" else []
        return game.codes("export", target, "art", "--out", out, *formats, status=status)

    name = write_asset(game, target, "art/a")
    write_asset(game, target, "art/b")
    export_to("out")
    for path in game.folder.glob("out/*.json"):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    write_asset(game, target, "art/b", is_other=True)
    export_to("expected")
    game.write(name, b"")
    assert export_to("out", status=1) == [(name, "unreadable")]
    assert game.files("out") == game.files("expected")


def test_a_folder_that_cannot_be_listed_keeps_its_entries(game):
    for name in ("art/locked/a.png", "art/b.png", "art/gone.png"):
        game.write(name, SPRITE)
    game.run("export", "bundle", "art", "--out", "out")
    (game / "art/gone.png").unlink()
    with game.locked("art/locked"):
        game.run("export", "bundle", "art", "--out", "out", status=1)
    assert bundled(game) == ["b.png", "locked/a.png"]


def test_an_asset_that_is_gone_or_has_no_sidecar_leaves_the_bundle(game):
    for name in ("a.png", "gone.png", "sky.png"):
        game.write(name, SPRITE)
    game.run("export", "bundle", ".", "--out", "out")
    (game / "gone.png").unlink()
    game.write("assetproc.toml", '[[rule]]\nmatch = "sky.png"\nsidecar = false')
    assert game.codes("export", "bundle", "--out", "out") == []
    assert bundled(game) == ["a.png"]


@pytest.mark.parametrize(("target", "name"), [("phaser", "a.obj"), ("tiled", "a.obj"), ("gltf", "a.png")])
def test_the_wrong_kind_of_asset_is_a_warning_and_is_not_read(game, target, name):
    game.write(name, b"")
    assert game.codes("export", target, ".", "--out", "out") == [(name, "not-exported")]
    assert game.codes("export", target, ".", "--out", "out", "--set", 'ignore=["not-exported"]') == []
    game.run("export", target, ".", "--out", "out", "--strict", status=1)


@pytest.mark.parametrize("target", ["phaser", "tiled", "godot"])
def test_a_slice_that_a_shape_is_made_of_is_no_sensor_of_its_own(game, target):
    slices = [named_slice(name, {0: (0, 0, 2, 1)}) for name in ("collision", "trunk", "unwanted", "grip")]
    game.write("a.aseprite", aseprite((2, 2), [layer("art"), cel(0, "## ##"), *slices]))
    shapes = 'collision.method = "none", unwanted.method = "none", body.slice = "trunk"'
    game.write("assetproc.toml", f"sprite.shapes = {{ {shapes} }}")
    game.run("export", target, "--out", "out")
    (data,) = game.files("out").values()
    names = (b"collision", b"trunk", b"unwanted", b"grip", b"body")
    assert [name for name in names if name + b'"' in data] == [b"grip", b"body"]


def test_neither_output_folder_is_searched(game):
    game.write("assetproc.toml", 'out = "build"')
    for name in ("art/a.png", "build/copy.png", "dist/copy.png"):
        game.write(name, SPRITE)
    game.run("export", "bundle", "--out", "dist")
    assert bundled(game, "dist") == ["art/a.png"]
    assert list(game.files("build")) == ["copy.png"]


def test_out_may_hold_the_assets(game):
    game.write("public/art/a.png", SPRITE)
    game.run("export", "bundle", "public/art", "--out", "public")
    assert bundled(game, "public") == ["a.png"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take these for one file, or refuse them")
def test_paths_that_would_share_a_key(game):
    for name in ("e\u0301.png", "\xe9.png", os.fsdecode(b"\xff.png")):
        game.write(name, SPRITE)
    assert game.codes("export", "bundle", ".", "--out", "out") == [("\xe9.png", "not-exported")]
    assert bundled(game) == ["\xe9.png", "\ufffd.png"]


def test_no_assets_is_a_warning(game):
    assert game.codes("export", "godot", ".", "--out", "out") == [(".", "no-assets")]


@pytest.mark.parametrize("target", ["bundle", "phaser"])
def test_no_assets_leaves_a_file_for_all_as_it_was(game, target):
    game.write("a.png", SPRITE)
    game.run("export", target, ".", "--out", "out")
    before = game.files("out")
    warned = game.codes("export", target, ".", "--out", "out", "--exclude", "*.png")
    assert warned == [(".", "no-assets"), (f"out/{FILES[target]}", "not-exported")]
    assert game.files("out") == before


@each_target
def test_an_output_folder_that_cannot_be_made(game, target):
    write_asset(game, target, "a")
    game.write("file", "")
    assert [code for _, code in game.codes("export", target, ".", "--out", "file/out", status=1)] == ["unwritable"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("unity art --out out", "'bundle', 'phaser'"),
        ("godot art", "--out"),
        ("godot art --update", "only for tiled"),
        ("phaser art --out out --format msgpack", "leave out --format"),
        ("godot art --root other --out out", "outside the root"),
    ],
)
def test_bad_usage(game, arguments, words):
    game.write("art/a.png", SPRITE)
    game.write("other/b.png", SPRITE)
    assert words in game.run("export", *arguments.split(), status=2).stderr
    assert not (game / "out").exists()


@pytest.mark.parametrize("target", ["godot", "godot4", "gltf"])
def test_an_fbx_is_in_metres_with_y_up_unless_the_config_says_otherwise(game, target):
    triangle = fbx_geometry(2, [(0, 0, 0), (100, 0, 0), (0, 50, 220)])
    game.write("a.fbx", fbx(fbx_node(1, "Hero") + triangle, [(1, 0), (2, 1)], centimetres=1, z_up=True))

    def exported(*settings):
        game.run("export", target, ".", "--out", "out", *(f"--set=model.{each}" for each in settings))
        return game.files("out")

    assert exported() == exported("fbx_units=m", "fbx_up=y")
    assert exported() != exported("fbx_units=file")
    assert exported() != exported("fbx_up=file")
