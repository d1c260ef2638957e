"""The method "character", and groups of files that share their shapes."""

import numpy as np
import pytest

from tests.images import blocks, measure, png
from tests.kinds.sprite.configured import configured, said

TRUNK = 11, 4, 10, 28
RULE = '[[rule]]\nmatch = "hero/*"\nsprite.group = "{folder}"\n'


def body(game, name):
    box = game.sidecar(name)["frames"][0]["box"]
    return [*box["min"], *box["max"]]


def test_arms_and_weapons_stick_out_of_one_upright_capsule(tmp_path):
    sword, jump = blocks((32, 32), TRUNK, (21, 12, 11, 2)), blocks((32, 32), (11, 4, 10, 22))
    sheet = png(np.hstack([blocks((32, 32), TRUNK), sword, jump]))
    frames = measure(tmp_path, sheet, method="character", grid=(32, 32), origin="center").record.frames
    assert {(f.method, f.capsule.a, f.capsule.b, f.capsule.radius, f.box.min, f.box.max) for f in frames} == {
        ("character", (0, -7), (0, 11), 5, (-5, -12), (5, 16))
    }
    assert all(len(polygon) <= 8 for frame in frames for polygon in frame.polygons)


def test_a_nearly_centred_body_stays_in_place_when_it_is_mirrored(tmp_path):
    result = measure(tmp_path, png(blocks((32, 32), (13, 4, 10, 28))), method="character", origin="center")
    assert (result.record.frames[0].box.min, result.diagnostics) == ((-5, -12), [])


def test_a_body_far_from_the_origin_stays_on_the_art_and_is_a_warning(tmp_path):
    result = measure(tmp_path, png(blocks((64, 32), TRUNK)), method="character", origin="center", grid="none")
    assert result.record.frames[0].box.min == (-21, -12)
    assert "mirror" in said(result)


def test_a_group_follows_the_editing_adding_and_removing_of_a_file(game):
    game.write("assetproc.toml", RULE + 'sprite.steady = "all"\nsprite.method = "box"')
    game.write("hero/a.png", png(blocks((8, 8), (2, 2, 2, 2))))
    game.write("hero/b.png", png(blocks((8, 8), (4, 2, 2, 2))))
    seen = []
    for name, rect in [("b", (4, 2, 2, 2)), ("b", (4, 2, 3, 2)), ("c", (2, 2, 1, 5))]:
        game.write(f"hero/{name}.png", png(blocks((8, 8), rect)))
        game.run("build", "--strict")
        seen.append(body(game, "hero/a.png"))
    (game / "hero/b.png").unlink()
    assert ("hero/a.png", "stale") in game.codes("check", status=1)
    game.run("build", "--prune")
    assert [*seen, body(game, "hero/a.png")] == [[-2, -2, 2, 0], [-2, -2, 3, 0], [-2, -2, 3, 3], [-2, -2, 0, 3]]


@pytest.mark.parametrize("group", ["{folder}", "hero"])
def test_one_file_gives_the_same_bytes_as_the_whole_folder(game, group):
    game.write("assetproc.toml", RULE.replace("{folder}", group) + 'sprite.method = "character"')
    for index in range(3):
        game.write(f"hero/{index}.png", png(blocks((32, 32), (11, 8 - 2 * index, 10, 24 + 2 * index))))
    game.run("build", "hero/0.png", "--no-cache", "--depfile", "a.d")
    assert not (game / "hero/1.png.bounds.json").exists()
    assert "hero/2.png" in (game / "a.d").read_text()
    alone = (game / "hero/0.png.bounds.json").read_bytes()
    game.run("build")
    assert (game / "hero/0.png.bounds.json").read_bytes() == alone
    assert body(game, "hero/0.png") == body(game, "hero/2.png") == [-5, -12, 5, 16]


def test_a_damaged_member_changes_no_other_sidecar(game):
    game.write("assetproc.toml", RULE + 'sprite.method = "character"')
    game.write("hero/a.png", png(blocks((32, 32), (11, 14, 10, 18))))
    game.write("hero/b.png", png(blocks((32, 32), TRUNK)))
    game.run("build")
    before = body(game, "hero/a.png")
    game.write("hero/b.png", b"")
    for path in (".", "hero/a.png"):
        assert game.codes("build", path, status=1) == [("hero/b.png", "unreadable")]
    assert body(game, "hero/a.png") == before


def test_frames_of_different_sizes_that_do_not_line_up_are_told_the_origin(game):
    game.write("assetproc.toml", RULE + 'sprite.method = "character"\n')
    game.write("hero/idle.png", png(blocks((32, 32), TRUNK)))
    game.write("hero/attack.png", png(blocks((64, 64), (27, 36, 10, 28))))
    assert 'sprite.origin = "bottom-center"' in game.run("build").stderr
    game.run("build", "--strict", "--set", "sprite.origin=bottom-center")
    assert body(game, "hero/idle.png") == body(game, "hero/attack.png") == [-5, -28, 5, 0]


def test_each_file_of_a_group_counts_as_a_tag(game):
    game.write("assetproc.toml", RULE + 'sprite.steady = "tag"\nsprite.grid = [4, 4]')
    game.write("hero/a.png", png(blocks((8, 4), (0, 0, 1, 1), (5, 0, 1, 1))))
    game.write("hero/b.png", png(blocks((8, 4), (0, 2, 4, 2), (4, 2, 4, 2))))
    game.run("build", "--strict")
    assert (body(game, "hero/a.png"), body(game, "hero/b.png")) == ([-2, -2, 0, -1], [-2, 0, 2, 2])


def test_steady_in_a_file_of_one_frame_points_to_group(tmp_path):
    assert "sprite.group" in said(configured(tmp_path, png(), 'steady = "all"'))


@pytest.mark.parametrize(
    "rule", ['frames = ["0"]\nsprite.shapes.hrut.crop = [0, 0, 1, 0.5]', 'sprite.shapes.Hurt.method = "none"']
)
def test_a_misspelt_shape_is_asked_about(tmp_path, rule):
    config = f"shapes.hurt.sensor = true\n[[rule]]\nmatch = '*'\n{rule}"
    assert said(configured(tmp_path, png(), config)).endswith("did you mean 'hurt'?")


def test_a_mask_that_a_rule_names_as_an_asset_is_built(game):
    for name in ("run_0.png", "run_1.png"):
        game.write(name, png("#. ##"))
    game.write("assetproc.toml", '[[rule]]\nmatch = "run_*.png"\nsprite.shapes.body.mask = "run_0.png"')
    assert game.report("build", "--strict")["summary"]["built"] == 2
