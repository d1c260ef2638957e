"""The preview command: what it writes, and what it leaves alone."""

import shutil
import subprocess
import sys

import pytest

from tests.gallery.pictures import blocks_obj
from tests.images import png


def drawn(game, *arguments):
    lines = game.run("preview", "-v", *arguments).stdout.splitlines()
    return sorted(line.removesuffix(": drawn").replace("\\", "/") for line in lines if line.endswith(": drawn"))


def test_each_asset_gets_a_picture_and_no_sidecar(sample_game):
    before = sample_game.files("assets")
    done = sample_game.run("preview", "assets")
    assert done.stderr == ""
    assert done.stdout.replace("\\", "/").endswith("Open assetproc-preview/index.html in a browser.\n")
    assets = [name for name in before if not name.endswith((".toml", ".tsx", ".boxes.png"))]
    pictures = {f"{name}.preview.{ending}" for name in assets for ending in ("png", "js")}
    assert sample_game.files("assetproc-preview").keys() == pictures | {"index.html"}
    assert sample_game.files("assets") == before


def test_the_bytes_do_not_depend_on_the_folder_the_jobs_or_the_cache(game):
    game.write("art/deep/a.png", png("#... #... #... ###~"))
    game.write("art/b.obj", blocks_obj(((0, 0, 0), (1, 2, 3))))
    shutil.copytree(game / "art", game / "moved/copy")
    game.run("build", "art")
    game.run("preview", "art", "--out", "one", "-j2")
    game.run("preview", game / "moved/copy", "--out", "other/place", "-j1", "--no-cache")
    assert game.files("one") == game.files("other/place")


def test_only_what_changed_is_drawn_again(game):
    for name in "abcde":
        game.write(f"art/{name}.png", png())
    game.run("preview", "art", "--out", "out")
    first = game.files("out")
    times = [path.stat().st_mtime_ns for path in sorted((game / "out").iterdir())]
    game.run("preview", "art", "--out", "out")  # a file that was only just written is not trusted yet
    assert drawn(game, "art", "--out", "out") == []
    assert len(drawn(game, "art", "--out", "out", "--no-cache")) == 5
    assert [path.stat().st_mtime_ns for path in sorted((game / "out").iterdir())] == times

    game.write("art/a.png", png("bb bb"))  # the same shapes
    game.write("out/b.png.preview.png", first["b.png.preview.png"][:-40])
    (game / "out/c.png.preview.png").unlink()
    (game / "out/d.png.preview.js").unlink()
    assert drawn(game, "art", "--out", "out") == [f"out/{name}.png.preview.png" for name in "abcd"]
    changed = [name for name, data in game.files("out").items() if data != first[name]]
    assert changed == ["a.png.preview.js", "a.png.preview.png", "index.html"]
    assert len(drawn(game, "art", "--out", "out", "--set", "sprite.grow=1")) == 5


def test_a_games_own_index_stays_whole(game):
    game.write("art/a.png", png())
    page = game.write("site/index.html", "<h1>My game, built with assetproc</h1>")
    assert game.codes("preview", "art", "--out", "site", status=1) == [("site/index.html", "unwritable")]
    assert page.read_text() == "<h1>My game, built with assetproc</h1>"
    assert (game / "site/a.png.preview.png").is_file()


def test_a_games_own_script_stays_whole_and_the_gallery_does_not_run_it(game):
    game.write("art/a.png", png())
    script = game.write("site/a.png.preview.js", "start();")
    assert game.codes("preview", "art", "--out", "site", status=1) == [("site/a.png.preview.js", "unwritable")]
    assert script.read_text() == "start();"
    assert "a.png.preview.js" not in (game / "site/index.html").read_text("utf-8")


def test_a_bad_asset_or_a_blocked_picture_costs_only_itself(game):
    for name, data in {"bad.png": b"not an image", "blocked.png": png(), "good.png": png()}.items():
        game.write(f"art/{name}", data)
    game.write("out/blocked.png.preview.png/mine.txt", "mine")
    assert game.codes("preview", "art", "--out", "out", status=1) == [
        ("art/bad.png", "unreadable"),
        ("out/blocked.png.preview.png", "unwritable"),
    ]
    files = game.files("out")
    assert files.keys() == {
        "blocked.png.preview.png/mine.txt",
        "good.png.preview.js",
        "good.png.preview.png",
        "index.html",
    }
    assert b"error unreadable" in files["index.html"]
    assert b"error unwritable" in files["index.html"]


def test_neither_output_folder_is_searched(game):
    game.write("assetproc.toml", 'out = "built"')
    for folder in ("art", "built", "assetproc-preview"):
        game.write(f"{folder}/a.png", png())
    assert drawn(game) == ["assetproc-preview/art/a.png.preview.png"]


def test_pictures_beside_their_assets_are_not_assets(game):
    game.write("a.png", png())
    game.run("preview", ".", "--out", ".")
    assert game.report("preview", ".", "--out", ".")["summary"]["assets"] == 1


def test_an_asset_outside_the_root_is_refused(game):
    game.write("art/a.png", png())
    game.write("other/b.png", png())
    assert "outside the root" in game.run("preview", "other", "--root", "art", status=2).stderr
    assert not (game / "assetproc-preview").exists()


def test_finding_no_asset_keeps_the_last_gallery(game):
    game.write("art/a.png", png())
    game.run("preview", "art")
    before = game.files("assetproc-preview")
    assert game.codes("preview", "art", "--exclude", "*.png") == [("art", "no-assets")]
    assert game.files("assetproc-preview") == before


@pytest.mark.parametrize("command", ["preview", "show"])
def test_help_imports_no_heavy_library(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "assetproc", command, "--help"]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "click" in modules
    assert not modules & {"numpy", "rich", "PIL"}


def test_warnings_that_belong_to_no_asset_are_on_the_page(game):
    game.write("art/a.png", png())
    game.write("art/assetproc.toml", '[[rule]]\nmatch = "<b>.png"\nsidecar = false')
    game.write("art/notes.txt", "")
    assert len(game.codes("preview", game / "art", "art/notes.txt", "--out", "out")) == 2
    section = game.files("out")["index.html"].decode().partition("<section")[2].partition("</section>")[0]
    assert "<b>warning unused-rule</b> assetproc.toml: rule 1, for &quot;&lt;b&gt;.png&quot;" in section
    assert "<b>warning not-an-asset</b> notes.txt: " in section


def pictured(game):
    """Return the assets that have a picture in out/, after checking that each also has a script."""
    files = game.files("out")
    names = [name.removesuffix(".preview.png") for name in files if name.endswith(".preview.png")]
    assert [f"{name}.preview.js" for name in names] == [name for name in files if name.endswith(".js")]
    return names


def test_the_pictures_of_deleted_assets_are_deleted(game):
    for name in ("a.png", "b.png", "deep/c.png"):
        game.write(f"art/{name}", png())
    game.run("preview", "art", "--out", "out")
    (game / "art/b.png").unlink()
    shutil.rmtree(game / "art/deep")
    assert game.report("preview", "art", "--out", "out")["summary"]["removed"] == 4
    assert (pictured(game), (game / "out/deep").exists()) == (["a.png"], False)


def test_the_pictures_of_assets_outside_the_run_stay(game):
    for name in ("one/a.png", "one/b.png", "one/deep/c.png", "two/d.png"):
        game.write(name, png())
    game.run("preview", "one", "--out", "out")
    game.run("preview", "one", "--out", "out", "--exclude", "b.png")
    game.run("preview", "one/deep", "--root", "one", "--out", "out")
    game.run("preview", "two", "--out", "out")  # This root has no a.png.
    game.run("preview", "one/deep", "--out", "out")
    assert pictured(game) == ["a.png", "b.png", "c.png", "d.png", "deep/c.png"]


def test_files_that_assetproc_did_not_write_are_not_deleted(game):
    for name in "abcd":
        game.write(f"art/{name}.png", png())
    game.run("preview", "art", "--out", "out")
    mine = {
        "b.png.preview.png": png(),
        "c.png.preview.js": b"start();",
        "d.png.preview.png": b"",
        "e.png.preview.png": png(),
    }
    for name, data in mine.items():
        game.write(f"out/{name}", data)
    for name in "bcd":
        (game / f"art/{name}.png").unlink()
    game.run("preview", "art", "--out", "out")
    assert mine.items() <= game.files("out").items()
    assert not (game / "out/c.png.preview.png").exists()
