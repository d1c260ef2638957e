"""A loose card's rule is pasted where the card says, and must then tighten that asset and no other."""

import html
import re
import sys

import numpy as np
import pytest

from assetproc.gallery.figures import TIGHT, read_figures
from assetproc.settings.model import ModelSettings
from assetproc.settings.sprite import SpriteSettings
from tests.gallery.pictures import WALL, blocks_obj, drawn
from tests.images import blocks, disc, marked, picture, png, saved

ELL = blocks((32, 32), (0, 0, 4, 32), (0, 28, 32, 4))
COMB = blocks((40, 32), (0, 28, 40, 4), *((x, 0, 4, 32) for x in (0, 18, 36)))


def tips(game):
    """Return each rule on the page, with the text that says where to paste it."""
    page = (game / "out/index.html").read_text("utf-8")
    return [tuple(map(html.unescape, tip)) for tip in re.findall(r"<pre>(.*?)</pre>.*?<span>(.*?)<", page, re.DOTALL)]


def paste(config, rules):
    with config.open("a", encoding="utf-8") as file:
        file.writelines(f"\n{rule}\n" for rule in rules)


def fit(game, name):
    return read_figures(game / f"out/{name}.preview.png").fit


def with_faint_speck():
    image = picture(blocks((32, 32), (2, 2, 6, 6)))
    image.putpixel((30, 30), (0, 0, 0, 3))
    return saved(image)


# By file: its content, the settings that it starts with, and the advice that it should get.
LOOSE = {
    "concave.png": (png(ELL), "", 'sprite.method = "outline"'),
    "speck.png": (with_faint_speck(), "", "sprite.alpha_threshold = 25"),
    "sheet.png": (png(np.tile(disc(16, 4), (1, 6))), "sprite.grid = [24, 16]", "sprite.grid = [16, 16]"),
    "boxed.png": (png(np.tri(32)), 'sprite.method = "box"', 'sprite.method = "hull"'),
    "grown.png": (png(blocks((32, 32), (12, 12, 8, 8))), "sprite.grow = 4", "sprite.grow = 0"),
    "marked.png": (marked(np.ones((16, 16)), (3, 3), (12, 3), (12, 12), (3, 12)), "", 'sprite.method = "hull"'),
    "budget.png": (png(COMB), 'sprite = { method = "outline", polygon_budget = 2 }', "sprite.polygon_budget = 4"),
    "coarse.png": (png(COMB), 'sprite = { method = "outline", tolerance = 20 }', 'sprite.tolerance = "auto"'),
    "plank.obj": (blocks_obj(((0, 0, 0), (8, 1, 1))), "model.rotate = [0, 0, 45]", 'model.volumes = ["obb"]'),
    "door.obj": (WALL, "", 'model.collider = "dynamic"'),
    "solid.obj": (WALL, 'model.collider = "hull"', 'model.collider = "dynamic"'),
    "few.obj": (WALL, 'model = { collider = "dynamic", max_parts = 1 }', "model.max_parts = 4"),
}


def test_each_cause_gets_the_rule_that_mends_it(game):
    for name, (content, *_) in LOOSE.items():
        game.write(f"art/{name}", content)
    game.write("art/tight.png", png())
    rules = [f'[[rule]]\nmatch = "{name}"\n{settings}' for name, (_, settings, _) in LOOSE.items() if settings]
    config = game.write("art/assetproc.toml", "\n".join(rules))
    game.run("preview", "art", "--out", "out")
    first = {re.search(r'"/(.*)"', rule)[1]: rule for rule, _ in reversed(tips(game))}
    assert {name: rule.split("\n", 2)[2] for name, rule in first.items()} == {n: v[2] for n, v in LOOSE.items()}
    assert [name for name in LOOSE if fit(game, name) >= TIGHT] == []

    paste(config, first.values())
    assert game.codes("preview", "art", "--out", "out") == []
    assert [name for name in LOOSE if fit(game, name) < TIGHT] == []
    assert tips(game) == []


def test_a_rule_matches_its_asset_alone_whatever_its_name(game):
    names = [
        "a[1].png",
        "#b.png",
        "!c/c.png",
        "{d,e}.png",
        " f/ g.png",
        "Zoe\u0301's 🗡.png",
        "h\u00a0\u200b.png",
        "i.png",
    ]
    others = ["a1.png", "deep/i.png", "j.png", "kx.png"]
    if sys.platform == "linux":
        names += ["*.png", "k?.png", 'l".png', "m\\n.png", "o\n\t.png", "latin\udce9.png", "p /q.png"]
    for name in names:
        game.write(f"art/{name}", png(ELL))
    game.run("preview", "art", "--out", "out")
    assert len(tips(game)) == len(names)
    paste(game / "art/assetproc.toml", [rule for rule, _ in tips(game)])
    for name in others:
        game.write(f"art/{name}", png(ELL))
    assert game.codes("preview", "art", "--out", "out") == []
    assert [name for name in names + others if fit(game, name) < TIGHT] == others


@pytest.mark.parametrize(
    ("config", "text", "arguments", "where"),
    [
        ("art/assetproc.toml", None, ["art"], "Save it as a new assetproc.toml, beside props/"),
        ("assetproc.toml", None, ["art/props/a.png"], "Save it as a new assetproc.toml, beside art/"),
        ("assetproc.toml", "prune = false", ["art"], "Add it at the end of assetproc.toml, beside art/"),
        (
            "own.toml",
            'root = "art"',
            ["--config", "own.toml"],
            "Add it at the end of ../own.toml, from the folder that holds props/",
        ),
    ],
)
def test_the_card_names_the_config_that_the_same_command_reads(game, config, text, arguments, where):
    game.write("art/props/a.png", png(ELL))
    if text:
        game.write(config, text)
    game.run("preview", *arguments, "--out", "out")
    ((rule, said),) = tips(game)
    assert said == where
    paste(game / config, [rule])
    game.run("preview", *arguments, "--out", "out")
    assert tips(game) == []


def test_the_card_names_the_options_that_would_beat_its_rule(game):
    game.write("art/a.png", png(ELL))
    game.run("preview", "art", "--out", "out", "--method", "box", "--no-config")
    assert tips(game)[0][1].endswith(", and run without --no-config, and remove sprite.method from the command")


def test_a_field_of_stars_may_be_scenery(game):
    game.write("art/stars.png", png(blocks((64, 64), (0, 0, 2, 2), (60, 3, 2, 2), (20, 61, 2, 2))))
    game.run("preview", "art", "--out", "out")
    rules = [rule for rule, _ in tips(game)]
    assert [rule.splitlines()[-1] for rule in rules] == ['sprite.method = "outline"', "sidecar = false"]
    paste(game / "art/assetproc.toml", rules[1:])
    game.run("preview", "art", "--out", "out")
    assert tips(game) == []


def test_art_too_fine_for_a_quick_trial_gets_the_likeliest_rule(tmp_path):
    specks = np.random.default_rng(0).random((200, 200)) < 0.3  # Fitting a polygon to each would be slow.
    (advice,) = drawn(tmp_path / "a.png", png(specks), SpriteSettings(method="outline", polygon_budget=1))[1].advice
    assert advice.values == {"sprite.polygon_budget": 2}


def test_where_no_setting_helps_the_card_says_so(tmp_path):
    unseen = blocks_obj(((0, 0, 0), (1, 3, 1)), ((0, 3, 0), (4, 1, 1)))
    (advice,) = drawn(tmp_path / "a.obj", f"o floor-navmesh\n{unseen}", ModelSettings())[1].advice
    assert (advice.values, "no collider can be fitted" in advice.text) == ({}, True)


def test_a_prop_with_fewer_colliders_than_its_limit_is_advised_as_its_warning_says(game):
    corners = "154", "262", "050", "546", "045", "531", "665", "166", "346"
    sizes = "213", "313", "342", "341", "342", "143", "232", "312", "111"
    heap = (([*map(int, corner)], [*map(int, size)]) for corner, size in zip(corners, sizes, strict=True))
    game.write("art/heap.obj", blocks_obj(*heap))
    game.write("art/assetproc.toml", 'model = { collider = "dynamic", tolerance = 0.5 }')
    (warning,) = game.report("preview", "art", "--out", "out")["diagnostics"]
    assert read_figures(game / "out/heap.obj.preview.png").counts["pieces"] < 8
    assert "model.max_parts = 16" in warning["message"]
    assert tips(game)[0][0].endswith("model.max_parts = 16")


def test_the_card_warns_that_cutting_a_sheet_may_lower_its_fit(game):
    game.write("art/sheet.png", png(np.hstack([blocks((32, 32), (2, 2, 28, 28))] * 5 + [np.pad(ELL[2:-2, 2:-2], 2)])))
    game.write("art/assetproc.toml", "sprite.grid = [48, 32]")
    game.run("preview", "art", "--out", "out")
    before = read_figures(game / "out/sheet.png.preview.png")
    assert "The fit may then drop, because the card will show the fit of the loosest frame." in before.advice[0].text
    paste(game / "art/assetproc.toml", [tips(game)[0][0]])
    game.run("preview", "art", "--out", "out")
    after = read_figures(game / "out/sheet.png.preview.png")
    assert after.fit < before.fit
    assert after.summary.endswith("the fit is for frame 5, the loosest")


def test_a_characters_capsule_is_not_rated(tmp_path):
    figures = drawn(tmp_path / "a.obj", WALL, ModelSettings(collider="character"))[1]
    assert (figures.fit, figures.advice) == (None, [])


def test_the_advice_includes_what_the_warning_about_faint_pixels_says(tmp_path):
    image = picture(np.pad(ELL, (0, 32)))
    image.putpixel((62, 62), (0, 0, 0, 3))
    advice = drawn(tmp_path / "a.png", saved(image), SpriteSettings())[1].advice
    assert [each.values for each in advice[:2]] == [{"sprite.alpha_threshold": 25}, {"sprite.method": "outline"}]
