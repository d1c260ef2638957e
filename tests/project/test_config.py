import pytest

import assetproc
from assetproc.project.config.values import checked, keys
from assetproc.project.project import Project
from assetproc.project.request import Request
from tests.conftest import makes_links
from tests.images import png

CONFIG = """
root = "art"
out = "built"
format = ["json", "msgpack"]
exclude = "wip/"

[sprite]
origin = "top-left"
grid = [1, 1]

[[rule]]
match = ["art/héros/**"]
sprite.cells = [1, 2]

[[rule]]
match = "big.png"
sprite.cells = "none"
"""


@pytest.mark.parametrize(
    "text", [CONFIG, "\ufeff" + CONFIG.replace("\n", "\r\n\t").replace(" = ", "\t=\t")], ids=["clean", "windows"]
)
@pytest.mark.parametrize("start", ["game", "game/art/wip"])
def test_paths_start_from_the_config_and_later_rules_win(game, monkeypatch, text, start):
    game.write("game/assetproc.toml", text)
    for name in ("a.png", "he\u0301ros/b.png", "he\u0301ros/BIG.PNG", "wip/c.png"):
        game.write(f"game/art/{name}", png())
    monkeypatch.chdir(start)
    game.run("build")
    counts = [
        len(game.sidecar(f"game/built/{name}")["frames"])
        for name in ("a.png", "he\u0301ros/b.png", "he\u0301ros/BIG.PNG")
    ]
    assert (counts, len(game.files("game/built"))) == ([4, 2, 1], 6)
    assert (game / "game/.assetproc-cache").is_dir()


def test_the_command_line_wins_over_every_rule(game):
    game.write("assetproc.toml", '[[rule]]\nmatch = "*"\nsprite = {method = "outline", grow = 1, color_key = "none"}')
    game.write("a.png", png("K#"))
    game.run("build", "--method", "box", "--set", "sprite.color_key=#ff00ff", "--set", "sprite.origin=[0, 0]")
    (frame,) = game.sidecar("a.png")["frames"]
    assert (frame["method"], frame["box"]) == ("box", {"min": [0, -1], "max": [3, 2]})


def test_include_narrows_and_a_bang_takes_a_file_back(game):
    game.write("assetproc.toml", 'include = ["*.png"]\nexclude = ["ui/**", "!ui/keep.png"]')
    for name in ("a.png", "b.gif", "ui/c.png", "ui/keep.png"):
        game.write(name, png())
    assert list(assetproc.build().records) == ["a.png", "ui/keep.png"]


def test_a_rule_written_from_the_root_is_pointed_out(game):
    game.write("assetproc.toml", 'root = "art"\nrule = [{match = "heroes/**"}, {match = "later/**"}]')
    game.write("art/heroes/a.png", png())
    assert game.run("build").stderr == (
        "assetproc.toml: warning bad-setting: "
        'rule 1, for "heroes/**", matches no asset; '
        "globs start from the config, so begin with 'art/'\n"
        'assetproc.toml: warning unused-rule: rule 2, for "later/**", matches no asset; '
        "correct its match, or delete it\n"
    )


@makes_links
def test_rules_hold_however_a_linked_root_is_typed(game):
    game.write("assetproc.toml", 'root = "art"\nrule = [{match = "art/*.png", sprite.method = "box"}]')
    game.write("real/a.png", png())
    (game / "art").symlink_to("real")
    assert assetproc.build("real/a.png").records["real/a.png"].frames[0].method == "box"


def test_a_config_in_another_letter_case_is_read(game):
    game.write("AssetProc.toml", "sprite.grid = [1, 1]")
    game.write("art/a.png", png())
    for path in ("art", "."):
        game.run("build", path)
        assert len(game.sidecar("art/a.png")["frames"]) == 4


def test_one_config_serves_a_run(game):
    for folder in ("one", "two"):
        game.write(f"{folder}/assetproc.toml", "sprite.grid = [1, 1]")
        game.write(f"{folder}/a.png", png())
    assert "by itself" in game.run("build", "one", "two", status=2).stderr
    assert "build one/ by itself" in game.run("build", ".", "--exclude", "two", status=2).stderr
    game.run("build", ".", "--exclude", "*/*")
    game.run("build", "one", "two", "--no-config")
    assert len(game.sidecar("two/a.png")["frames"]) == 1
    game.run("build", "two", "--config", "one/assetproc.toml")
    assert len(game.sidecar("two/a.png")["frames"]) == 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[sprite]\nmax_verts = 6", "unknown key 'sprite.max_verts'; did you mean 'sprite.max_vertices'?"),
        ("[sprites]\ngrow = 1", "did you mean 'sprite.grow'?"),
        ("grid = [8, 8]", "did you mean 'sprite.grid'?"),
        ("[[rules]]\nmatch = 'a'", "[[rule]]"),
        ("[rule]\nmatch = 'a'", "[[rule]]"),
        ("[[rule]]\nmatches = 'a'", "rule 1: 'match' must be a glob or a list of globs; did you mean 'match'"),
        ("[[rule]]\nmatch = 'a'\nout = 'b'", "'out' holds for the whole run"),
        ("sprite.method = 'hul'", "not 'hul'; did you mean 'hull'?"),
        ("ignore = ['emty']", "did you mean 'empty'?"),
        ("sprite.alpha_threshold = 0.5", "takes a whole number from 0 to 254, not 0.5"),
        ("sprite.shape = [0, 0, 0, 4]", "sprite.shape takes"),
        ("sprite.shape = [0, 0, inf, 4]", "sprite.shape takes"),
        ("sprite.grid = [8, 8]\nsprite.cells = [2, 2]", "keep one"),
        ("model.scale = nan", "model.scale takes"),
        ("check.name_pattern = '('", "a regular expression"),
        ("exclude = ['a\\']", "malformed glob"),
        ("[sprite]\nout = 'o'", "move it above"),
        ("model.xyzzy = 1", "pose, nodes, scale"),
        ("check.name_pattern = 'a{99999999999}'", "a regular expression"),
        ("include = '*.{png,gif}'", "one glob for each"),
        ("sprite = 3", "'sprite'"),
        ('root = "art\\heroes"', "not valid TOML"),
        ("log = true".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_config_names_the_file_the_key_and_the_cure(game, text, words):
    game.write("assetproc.toml", text)
    with pytest.raises(assetproc.UsageError, match=r"^assetproc\.toml: ") as raised:
        Project(Request())
    assert words in str(raised.value)


@pytest.mark.parametrize("name", [name for name, key in keys().items() if key.default is not None])
def test_stating_a_default_leaves_the_cache_key_as_it_is(name):
    default = keys()[name].default
    assert repr(checked({name: default}, "", "")[name]) == repr(default)


@pytest.mark.parametrize("name", ["assetProc.toml", "aSSETPROC.Toml"])
def test_the_config_is_found_in_any_letter_case(game, name):
    game.write(name, "sprite.grid = [1, 1]")
    game.write("art/a.png", png())
    game.run("build", "art/a.png")
    assert len(game.sidecar("art/a.png")["frames"]) == 4


@makes_links
@pytest.mark.parametrize("place", ["assetproc.toml", "art/assetproc.toml"])
def test_a_config_that_is_a_dangling_link_is_named_as_one(game, place):
    game.write("art/a.png", png())
    (game / place).symlink_to("gone.toml")
    assert "is a link to 'gone.toml', which does not exist" in game.run("build", ".", status=2).stderr
