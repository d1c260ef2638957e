"""The show command."""

import json
import os
import re

import pytest

from tests.engines.art import write_sliced
from tests.gallery.pictures import blocks_obj
from tests.images import blocks, png

SHEET = png(blocks((32, 16), (4, 5, 8, 6)))


def cells(output):
    """Split each line into its cells. The sentences that say what decided the cut are left out."""
    return [re.split(r"\s{2,}", line.strip()) for line in output.splitlines() if re.search(r"\w.*(?<!\.)$", line)]


def test_a_sprite_is_measured_with_its_config_and_gets_no_sidecar(game):
    game.write("assetproc.toml", "sprite.grid = [16, 16]")
    game.write("gem.png", SHEET)
    assert cells(game.run("show", "gem.png", "--set", "sprite.origin=top-left").stdout) == [
        ["gem.png: sprite, 32x16, 2 frames"],
        ["#", "Frame", "Size", "Origin", "Method", "Pieces", "Vertices", "Area", "Box"],
        ["0", "gem_0", "16x16", "0, 0", "hull", "1", "4", "48", "4, 5 to 12, 11"],
        ["1", "gem_1", "16x16", "0, 0", "empty"],
    ]
    assert game.files().keys() == {"assetproc.toml", "gem.png"}


def test_frames_share_the_row_of_a_named_shape_that_they_have_alike(game):
    game.write("hero.png", png(blocks((20, 4), (0, 0, 2, 4), (4, 0, 2, 4), (8, 0, 3, 4), (12, 0, 2, 4))))
    shapes = 'hurt.method = "box", body = { method = "box", steady = "all", sensor = true, friction = 0 }'
    game.write(
        "assetproc.toml", f'[sprite]\ngrid = [4, 4]\norigin = "top-left"\nmethod = "none"\nshapes = {{ {shapes} }}'
    )
    assert cells(game.run("show", "hero.png").stdout)[1:] == [
        ["#", "Frame", "Size", "Origin", "Box"],
        *([str(index), f"hero_{index}", "4x4", "0, 0", "empty"] for index in range(5)),
        ["Shape", "Frames", "Method", "Pieces", "Vertices", "Area", "Box", "Physics"],
        ["body", "0-4", "box", "1", "4", "12", "0, 0 to 3, 4", "sensor, friction 0"],
        ["hurt", "0-1, 3", "box", "1", "4", "8", "0, 0 to 2, 4"],
        ["hurt", "2", "box", "1", "4", "12", "0, 0 to 3, 4"],
    ]


def test_a_slice_has_a_row(game):
    write_sliced(game)
    assert cells(game.run("show", "sword.png").stdout)[-1] == ["grip", "0", "slice", "4, -3 to 7, 1"]


def test_a_model_has_a_row_for_each_geometry_and_for_the_whole(game):
    game.write("a.obj", blocks_obj(((0, 0, 0), (2, 3, 6)), ((0, 0, 0), (1, 2, 2)), apart=True))
    assert cells(game.run("show", "a.obj", "--volumes", "min_sphere,local_box").stdout) == [
        ["a.obj: model, 2 geometries, 24 triangles, pose bind"],
        ["#", "Node", "Triangles", "Box min", "Box max", "Radius"],
        ["0", "block0", "12", "0, 0, 0", "2, 3, 6", "3.5"],
        ["1", "block1", "12", "0, 0, 0", "1, 2, 2", "1.5"],
        ["all", "24", "0, 0, 0", "2, 3, 6", "3.5"],
        ["#", "Node", "min_sphere", "local_box"],
        ["0", "block0", "r 3.5", "2x3x6"],
        ["1", "block1", "r 1.5", "1x2x2"],
        ["all", "r 3.5"],
    ]


def test_an_asset_and_its_sidecars_show_the_same(game):
    game.write("gem.png", SHEET)
    game.run("build", "gem.png", "--format", "json", "--format", "msgpack")
    sidecar = (game / "gem.png.bounds.json").read_text()
    game.write("saved on Windows.json", "\ufeff" + sidecar.replace("\n", "\r\n"))
    table = game.run("show", "gem.png").stdout
    for name in ("gem.png", "gem.png.bounds.json", "gem.png.bounds.msgpack", "saved on Windows.json"):
        assert game.run("show", name).stdout == table
        assert game.run("show", name, "--json").stdout == sidecar


@pytest.mark.parametrize("format", ["json", "msgpack"])
def test_a_bundle_has_a_row_for_each_asset(game, format):
    game.write("art/items/gem.png", SHEET)
    game.write("art/a.obj", blocks_obj(((0, 0, 0), (1, 1, 1))))
    game.run("export", "bundle", "art", "--out", "out", "--format", format)
    assert cells(game.run("show", f"out/bounds.bundle.{format}").stdout) == [
        ["Bundle of 2 assets"],
        ["Asset", "Kind", "Holds"],
        ["a.obj", "model", "1 geometry, 12 triangles"],
        ["items/gem.png", "sprite", "32x16, 1 frame"],
    ]


def test_names_stay_text(game):
    game.write("gem.png", SHEET)
    record = json.loads(game.run("show", "gem.png", "--json").stdout)
    name = "[red]é[/blue] :smile: \x1b[2J\n" + "x" * 200
    record["source"] = record["frames"][0]["name"] = name
    record["tags"] = [{"name": name, "from": 0, "to": 0}]
    game.write("a.json", json.dumps(record))
    assert game.run("show", "a.json").stdout.count(r"[red]é[/blue] :smile: \x1b[2J\n" + "x" * 200) == 3


def test_a_narrow_terminal_wraps_and_cuts_nothing_off(sample_game):
    terminal = os.environ | {"FORCE_COLOR": "1", "COLUMNS": "60", "TERM": "xterm"}
    output = sample_game.run("show", "assets/models/tank.glb", env=terminal).stdout
    assert max(map(len, re.sub(r"\x1b\[[\d;]*m", "", output).splitlines())) <= 60
    assert "…" not in output


def test_warnings_go_to_standard_error(game):
    game.write("a.png", png(".. .."))
    done = game.run("show", "a.png", "--json")
    assert json.loads(done.stdout)["frames"][0]["polygons"] == []
    assert done.stderr.startswith("a.png: warning empty: ")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.png", "text", "unreadable"),
        ("a.png.bounds.json", '{"assetproc": 1, "kind": "spr', "unreadable"),
        ("a.png.bounds.json", "", "unreadable"),
        ("a.png.bounds.msgpack", "version https://git-lfs.github.com/spec/v1\n", "lfs-pointer"),
        ("notes.txt", "text", "not-an-asset"),
    ],
)
def test_a_bad_file_is_one_line(game, name, content, code):
    game.write(name, content)
    done = game.run("show", name, status=1)
    assert done.stdout == ""
    assert re.fullmatch(rf"{name}: error {code}: .*\n", done.stderr)


def test_an_excluded_asset_says_so(game):
    game.write("assetproc.toml", 'exclude = ["*.png"]')
    game.write("a.png", png())
    assert "include and exclude" in game.run("show", "a.png", status=1).stderr


def test_bad_usage(game):
    game.write("a.png.bounds.json", "{}")
    assert "does not exist" in game.run("show", "b.png", status=2).stderr
    assert "is a directory" in game.run("show", ".", status=2).stderr
    assert "cannot change a sidecar" in game.run("show", "a.png.bounds.json", "--method", "box", status=2).stderr
