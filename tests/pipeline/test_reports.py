import json
import re
import sys
from xml.etree import ElementTree

import pytest

from tests.conftest import needs_any_name, slashed
from tests.images import blocks, png
from tests.kinds.map.maps import layer, tileset, tmx
from tests.pipeline.test_cache import GLTF, buffer
from tests.pipeline.test_check import sliding

IS_WINDOWS = sys.platform == "win32"
NAME = "a&'c',d%0A.png" if IS_WINDOWS else 'a<b>&"c",d:e%0A\n::error::f.png'


@pytest.fixture
def faulty(game):
    game.write(NAME, "")
    game.write("clear.png", png("."))
    game.write("good.png", png())
    return game


def test_json_is_alone_on_standard_output(faulty):
    report = json.loads(faulty.run("build", ".", "--report", "json", "-v", status=1).stdout)
    assert report["summary"] == {"assets": 3, "built": 2, "cached": 0, "failed": 1, "removed": 0}
    assert report["diagnostics"][0] == {
        "path": NAME,
        "severity": "error",
        "code": "unreadable",
        "message": "the file has no bytes; restore it or export it again",
    }


@needs_any_name
def test_github_annotations_keep_a_name_as_text(faulty):
    first, second, summary = faulty.run("build", ".", "--report", "github", status=1).stdout.splitlines()
    assert first.startswith('::error file=a<b>&"c"%2Cd%3Ae%250A%0A%3A%3Aerror%3A%3Af.png,title=unreadable::the file')
    assert second.startswith("::warning file=clear.png,title=empty::")
    assert summary == "assetproc: 3 assets, 2 built, 1 failed; 1 error, 1 warning"


@pytest.mark.parametrize(("options", "failures"), [((), 1), (("--strict",), 2)])
def test_junit_has_a_case_for_each_asset(faulty, options, failures):
    faulty.run("check", ".", "--no-sidecars", "--report", "junit", "--report-file", "ci/junit.xml", *options, status=1)
    suite = ElementTree.parse("ci/junit.xml").find("testsuite")
    assert [case.get("name") for case in suite] == [NAME.replace("\n", r"\n"), "clear.png", "good.png"]
    assert (suite.get("tests"), suite.get("failures")) == ("3", str(failures))
    assert suite.find("testcase/failure").get("type") == "unreadable"


def test_a_report_replaces_a_report_but_no_file_of_the_users(game):
    game.write("a.png", png())
    for form in ("text", "json", "github", "junit", "text"):
        assert game.run("build", ".", "--report", form, "--report-file", "report").stdout.startswith(
            "assetproc: 1 asset"
        )
    mine = game.write("notes.md", "Last time:\nassetproc: 3 assets, 3 built\n")
    assert "notes.md: error unwritable" in game.run("build", ".", "--report-file", mine.name, status=1).stderr
    assert game.codes("build", ".", "--depfile", mine.name, status=1) == [(mine.name, "unwritable")]
    assert mine.read_text().startswith("Last time")


def log_lines(path):
    lines = [
        re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (.*)", line) for line in path.read_text("utf-8").splitlines()
    ]
    return [slashed(line[1]) for line in lines]


def test_the_log_gets_a_block_for_each_asset_from_the_cache_too(game):
    game.write("art/bad.png", "")
    game.write("art/é.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0.5\nf 1 2 3\n")
    game.write("art/s.png", png())
    game.run("build", "art", status=1)
    assert not (game / "assetproc.log").exists()
    game.run("build", "--log", "art", status=1)
    game.run("build", "art", "--log", status=1)
    assert log_lines(game / "assetproc.log") == 2 * [
        "Process started for art/bad.png",
        "error unreadable: the file has no bytes; restore it or export it again",
        "Process completed for art/bad.png",
        "Process started for art/s.png",
        "Frame s by hull, vertices = (-1, -1) (1, -1) (1, 1) (-1, 1)",
        "Process completed for art/s.png",
        "Process started for art/é.obj",
        "BoundingBox created min = (0, 0, 0), max = (1, 2, 0.5)",
        "Process completed for art/é.obj",
    ]


@pytest.mark.parametrize(("options", "file", "logged"), [((), "my.log", "a"), (("--log", "b/c.log"), "b/c.log", "ac")])
def test_each_asset_has_its_own_log_switch(game, options, file, logged):
    game.write(
        "assetproc.toml", 'log_file = "my.log"\nrule = [{match = "a.png", log = true}, {match = "b.png", log = false}]'
    )
    for name in "abc":
        game.write(f"{name}.png", png())
    game.run("build", *options)
    assert log_lines(game / file)[::3] == [f"Process started for {name}.png" for name in logged]


def test_the_log_is_never_a_buffer_that_a_model_reads(game):
    game.write("m.gltf", json.dumps(GLTF))
    game.write("m.bin", buffer(1))
    assert game.codes("build", ".", "--log", "m.bin", status=1) == [("m.bin", "unwritable")]
    assert (game / "m.bin").read_bytes() == buffer(1)


def test_the_depfile_names_each_outputs_inputs_as_typed(game):
    game.write("assetproc.toml", "")
    game.write("art/m.gltf", json.dumps(GLTF))
    game.write("art/m.bin", buffer(1))
    colon = "" if IS_WINDOWS else ":"
    game.write(f"art/a b#${colon}.png", png())
    escaped = r"a\ b\#$$" + (colon and r"\:")
    game.write("art/x=y.png", png())
    for _ in range(2):
        assert game.codes("build", "art/", "--out", "out", "--depfile", "d/all.d") == [("art/x=y.png", "unwritable")]
        assert (game / "d/all.d").read_text().splitlines() == [
            f"out/art/{escaped}.png.bounds.json: art/{escaped}.png assetproc.toml",
            "out/art/m.gltf.bounds.json: art/m.gltf art/m.bin assetproc.toml",
            "assetproc.toml:",
            "art/m.bin:",
        ]


def test_the_log_and_show_name_each_shape_collider_clip_and_bone(game):
    game.write("a.png", png())
    game.write("m.gltf", sliding(2))
    feet = "{ method = 'box', crop = [0, 0.5, 1, 1], sensor = true, friction = 0.5 }"
    game.write(
        "assetproc.toml", f"sprite.shapes.feet = {feet}\nmodel = {{collider = 'mesh', clips = '*', bones = true}}"
    )
    game.run("build", "--log")
    lines = log_lines(game / "assetproc.log")
    assert lines[2] == "Shape feet of frame a by box, vertices = (-1, 0) (1, 0) (1, 1) (-1, 1)"
    assert lines[6:8] == ["Collider mesh for Slider", "Collider gap = 0"]
    assert [line.partition(", min")[0] for line in lines[8:10]] == ["Clip Run of 1 seconds", "Bone Slider"]

    def rows(name):
        return [" ".join(line.split()) for line in game.run("show", name).stdout.splitlines()]

    assert rows("a.png")[-1] == "feet 0 box 1 4 2 -1, 0 to 1, 1 sensor, friction 0.5"
    shown = rows("m.gltf")
    assert {"1 collider, gap 0", "0 mesh Slider 1 triangle"} <= set(shown)
    assert shown[-5].startswith("Run 1 ") and shown[-1].startswith("0 Slider ")


@pytest.mark.parametrize("marker", [".git/HEAD", ".git"], ids=["clone", "worktree"])
def test_github_annotations_name_a_file_from_the_repositorys_root(game, monkeypatch, marker):
    game.write(marker, "")
    game.write("game/assets/bad.png", "no image")
    monkeypatch.chdir("game")
    for typed in ("assets", game / "game/assets"):
        assert game.run("build", typed, "--report", "github", status=1).stdout.startswith(
            "::error file=game/assets/bad.png,"
        )


@needs_any_name
@pytest.mark.parametrize("name", ["::warning::x", " ::error::x", "a ##[error]x", "##vso[task.complete]"])
def test_a_name_never_becomes_a_command_of_a_ci_system(game, name):
    game.write(f"{name}.png", png("."))
    for arguments in (["build", ".", "-v"], ["show", f"{name}.png"], ["clean", ".", "--dry-run"]):
        done = game.run(*arguments)
        assert "x.png" in done.stdout or "complete" in done.stdout
        assert not re.search(r"(?m)^\s*::|##(vso)?\[", done.stdout + done.stderr)


def test_an_asset_whose_sidecar_is_written_again_counts_as_built(game):
    game.write("a.png", png())
    game.run("build", ".")
    game.write("a.png.bounds.json", "{}")
    assert [game.run("build", ".").stdout for _ in range(2)] == [
        "assetproc: 1 asset, 1 built\n",
        "assetproc: 1 asset, 1 cached\n",
    ]


@pytest.mark.parametrize(
    "arguments",
    [["export", "tiled", "--out", "out"], ["preview", "--out", "out"], ["build", "--depfile", "out/sub/a.d"]],
    ids=lambda arguments: arguments[0],
)
def test_a_temporary_file_that_a_killed_run_left_is_deleted_by_the_next(game, arguments):
    game.write("art/sub/a.png", png())
    left = game.write("out/sub/.assetproc-0123.tmp", "half")
    game.run(*arguments, "art")
    assert not left.exists()


def test_the_depfile_and_verbose_name_a_file_once_and_without_detours(game):
    game.write("art/tiles.png", png(blocks((32, 16), (0, 0, 32, 16))))
    game.write("art/ground.tsx", tileset())
    game.write("maps/level.tmx", tmx('<tileset firstgid="1" source="../art/ground.tsx"/>', layer("12")))
    game.run("build", "maps", "--depfile", "all.d")
    rule = (game / "all.d").read_text().splitlines()[0]
    assert rule == "maps/level.tmx.bounds.json: maps/level.tmx art/ground.tsx art/tiles.png"
    game.write("art/tiles.png", png(blocks((32, 16), (0, 0, 16, 16))))
    assert "because art/tiles.png changed" in slashed(game.run("build", "maps", "-v").stdout)


def test_show_and_verbose_speak_of_a_character_and_its_group(game):
    game.write("assetproc.toml", "sprite.method = 'character'\nsprite.group = '{folder}'")
    game.write("a.png", png())
    assert " character " in game.run("show", "a.png").stdout
    game.run("build")
    game.write("b.png", png())
    assert "a.png: measured, because a file joined or left its group" in game.run("build", "-v").stdout
    assert '"{folder}"' in game.run("build", "--set", "sprite.group={dir}", status=2).stderr
