"""The project's files are dependencies of the assets that they decide."""

import time

import pytest

from assetproc.engines.godot import scan
from tests.conftest import slashed
from tests.images import blocks, marked, png
from tests.project.projects import PLAIN, STRIP, scene, sprite

MAP = '<map><tileset tilewidth="16" tileheight="16"><image source="../assets/art/a.png"/></tileset></map>'


def frames(game, asset="art/a.png"):
    return len(game.sidecar(asset)["frames"])


@pytest.fixture
def godot(game):
    game.write("project.godot", "")
    for name in "ab":
        game.write(f"art/{name}.png", PLAIN)
        game.write(f"scenes/{name}.tscn", scene(sprite("hframes = 2", image=name), images=name))
    game.run("build", "art", "--strict")
    return game


def test_editing_a_scene_makes_only_its_image_stale(godot):
    godot.write("scenes/a.tscn", scene(sprite("hframes = 4")))
    assert godot.codes("check", "art", status=1) == [("art/a.png", "stale")]
    assert (godot.report("build", "art")["summary"]["built"], frames(godot)) == (1, 4)


def test_an_edit_that_changes_no_answer_parses_one_scene_and_rebuilds_nothing(godot, monkeypatch):
    parsed, parse = [], scan.parse
    monkeypatch.setattr(scan, "parse", lambda text: parsed.append(text) or parse(text))
    time.sleep(0.05)  # A file that is newer than a tick of the disk's clock is not trusted by its stamp.
    godot.run("build", "art")
    assert parsed == []
    (godot / "scenes/a.tscn").unlink()
    godot.write("scenes/moved.tscn", scene(sprite("hframes = 2", "position = Vector2(5, 5)")))
    output = slashed(godot.run("build", "art", "-v").stdout)
    assert len(parsed) == 1
    assert "art/a.png: it is cut into 2 frames by scenes/moved.tscn" in output and "2 cached" in output


def test_the_depfile_names_each_scene_that_was_read_for_the_asset(godot):
    instance = '[ext_resource path="res://scenes/a.tscn" id="s"]\n[node name="r" instance=ExtResource("s")]'
    godot.write("scenes/a.tscn", scene(sprite("hframes = 2").replace(' parent="."', "")))
    godot.write("scenes/child.tscn", scene(instance, images=""))
    godot.run("build", "art/a.png", "--depfile", "a.d")
    rule = (godot / "a.d").read_text().splitlines()[0]
    assert rule == "art/a.png.bounds.json: art/a.png scenes/a.tscn scenes/child.tscn"


@pytest.mark.parametrize(
    "paths", [["assets"], ["assets/art"], ["assets/art/a.png"], ["assets/art/a.png", "--root", "assets"]]
)
def test_every_way_to_name_an_asset_finds_the_map_that_cuts_it(game, paths):
    game.write("assets/art/a.png", PLAIN)
    game.write("maps/m.tmx", MAP)
    game.run("build", *paths)
    assert frames(game, "assets/art/a.png") == 8


def test_a_folder_inside_a_godot_project_gets_that_whole_project(godot, monkeypatch):
    monkeypatch.chdir("art")
    assert "2 frames by ../scenes/a.tscn" in slashed(godot.run("show", "a.png").stdout)


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_damaged_scene_is_one_warning_and_changes_no_sidecar(godot, has_cache):
    before, options = godot.sidecar("art/a.png"), [] if has_cache else ["--no-cache"]
    godot.write("scenes/a.tscn", "" if has_cache else scene(sprite("<<<<<<< HEAD", "hframes = 2")))
    godot.write("scenes/b.tscn", scene(sprite("hframes = 4", image="b"), images="b"))
    for command in (["build"], ["build", "--force"], ["check"]):
        assert godot.codes(*command, "art", *options) == [("scenes/a.tscn", "unreadable")]
    assert (godot.sidecar("art/a.png"), frames(godot, "art/b.png")) == (before, 4)


def test_a_rule_wins_over_the_project_and_says_when_they_differ(godot):
    godot.write("assetproc.toml", '[[rule]]\nmatch = "a.png"\nsprite.grid = [32, 32]')
    assert godot.codes("build") == []
    godot.write("scenes/a.tscn", scene(sprite("hframes = 4")))
    assert "a setting cuts it into 2 frames, but scenes/a.tscn cuts it into 4" in slashed(godot.run("build").stderr)
    assert frames(godot) == 2


@pytest.mark.parametrize(
    ("config", "counts", "codes"),
    [
        ("", [2, 4], ["guessed-grid"]),
        ('sprite.grid = "none"', [1, 1], []),
        ('sprite.grid = "auto"', [2, 4], []),
        ('ignore = ["looks-like-sheet"]', [2, 1], []),
        ('ignore = ["guessed-grid"]', [2, 4], []),
    ],
)
def test_what_turns_off_the_project_and_the_guess(godot, config, counts, codes):
    godot.write("art/c.png", STRIP)
    godot.run("build", ".")
    godot.write("assetproc.toml", config)
    assert [code for _, code in godot.codes("build")] == codes
    assert [frames(godot), frames(godot, "art/c.png")] == counts


def test_the_terminal_gives_one_line_for_all_guesses(game):
    for name in "abc":
        game.write(f"{name}.png", STRIP)
    (line,) = game.run("build", ".").stderr.splitlines()
    assert line.startswith("a.png: warning guessed-grid: this and 2 more") and "assetproc init" in line
    assert len(game.run("build", ".", "-v").stderr.splitlines()) == len(game.codes("build", ".")) == 3


def test_a_guess_never_breaks_up_a_ring_of_markers(game):
    dots = blocks((64, 16), *((x + 3, 3, 10, 10) for x in range(0, 64, 16)))
    game.write("plain.png", png(dots))
    game.write("ringed.png", marked(dots, (1, 1), (62, 1), (62, 14), (1, 14)))
    game.run("build", ".")
    assert (frames(game, "plain.png"), [f["method"] for f in game.sidecar("ringed.png")["frames"]]) == (4, ["markers"])


def test_the_second_build_finds_what_the_first_one_read_from_a_scene_unchanged(godot):
    godot.write("scenes/a.tscn", scene(sprite("centered = false")))
    time.sleep(0.05)
    assert [godot.report("build", "art")["summary"]["built"] for _ in range(2)] == [1, 0]
