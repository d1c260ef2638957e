"""Which description cuts an image."""

import json
import subprocess
import sys
import time

import pytest

from tests.formats.atlases.samples import (
    ATLASES,
    DESCRIPTIONS,
    FRAMES,
    IMAGE,
    ONE_FRAME,
    frame_names,
    names,
    packed,
    tsj,
    tsx,
    unity,
)
from tests.images import codes, measure, png


@pytest.mark.parametrize(
    ("files", "options", "frames", "found"),
    [
        ({"A.JSON": ONE_FRAME.replace("a.png", "old.png")}, [], ["flat é"], []),
        ({"other.json": ONE_FRAME}, [], ["flat é"], []),
        ({"a.json": '{"frames": 4}', "a.xml": "<map/>", "other.json": ONE_FRAME}, [], ["flat é"], []),
        ({"a.xml": ATLASES["sparrow.xml"], "other.json": ONE_FRAME}, [], ["flat é", "turned"], []),
        ({"one.json": ONE_FRAME, "two.json": ONE_FRAME}, [], ["a"], ["bad-atlas"]),
        ({"a.json": ONE_FRAME.replace('"x": 0', '"x": 90')}, [], ["a"], ["bad-atlas"]),
        ({"a.json": ONE_FRAME.replace('"image"', '"size": {"w": 4, "h": 2}, "image"')}, [], ["flat é"], ["bad-atlas"]),
        ({"a.json": ONE_FRAME}, ["--grid", "9x3"], ["a_0"], []),
        ({"a.json": ONE_FRAME}, ["--grid", "auto"], ["flat é"], []),
        ({"a.json": ONE_FRAME}, ["--set", "sprite.atlas=none"], ["a"], []),
        ({"../data/b.json": ONE_FRAME}, ["--set", "sprite.atlas=data/b.json"], ["flat é"], []),
    ],
)
def test_which_atlas_is_used(game, files, options, frames, found):
    for name, content in {"a.png": IMAGE, **files}.items():
        game.write(f"art/{name}", content)
    assert game.codes("build", "art", *options) == [("art/a.png", code) for code in found]
    assert [frame["name"] for frame in game.sidecar("art/a.png")["frames"]] == frames


@pytest.mark.parametrize(("text", "code"), [(None, "missing-reference"), ("{}", "bad-atlas"), ("{", "bad-atlas")])
def test_a_stated_atlas_that_cannot_be_used_is_an_error(game, text, code):
    game.write("a.png", IMAGE)
    if text:
        game.write("b.json", text)
    assert game.codes("build", "a.png", "--set", "sprite.atlas=b.json", status=1) == [("a.png", code)]


def test_every_format_is_found_beside_its_image_and_may_be_stated_under_any_ending(game):
    rules = ""
    for index, (name, text) in enumerate(DESCRIPTIONS.items()):
        for path, content in {
            f"{index}/a.png": IMAGE,
            f"{index}/{name.upper()}": text,
            f"far{index}/a.png": IMAGE,
            f"data/{index}.bytes": text,
        }.items():
            game.write(path, content)
        rules += f'[[rule]]\nmatch = "far{index}/a.png"\nsprite.atlas = "data/{index}.bytes"\n'
    game.write("assetproc.toml", rules)
    assert game.codes("build", ".") == []
    for index in range(len(DESCRIPTIONS)):
        assert len(frame_names(game, f"{index}/a.png")) > 1
        assert game.sidecar(f"{index}/a.png") == game.sidecar(f"far{index}/a.png")


def test_the_better_kind_wins_without_a_word(tmp_path):
    files = {
        "z.json": (ONE_FRAME, "flat é"),
        "y.pack": ("a.png\npacked\nbounds:0,0,1,1", "packed"),
        "x.plist": (ATLASES["two.plist"].replace("flat é", "cocos"), "cocos"),
        "a.tsx": (tsx(), "a_0"),
        "a.png.meta": (unity(("sliced", (0, 1, 3, 2))), "sliced"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_bytes(text.encode())
    for best, (_, first) in enumerate(files.values()):
        result = measure(tmp_path, IMAGE, atlases=tuple(sorted(list(files)[best:])))
        assert (names(result)[0], result.diagnostics) == (first, [])


def test_which_tilesets_describe_an_image(game):
    folders = {
        "both": {"t.tsx": tsx(), "t.tsj": tsj()},
        "json": {"t.json": tsj()},
        "copied": {"t.tsx": tsx("../Downloads/a.png")},
        "original": {"t.tsx": tsx("../both/a.png")},
        "elsewhere": {"a.tsx": tsx("../b/a.png"), "../b/a.png": png()},
        "another": {"a.tsx": tsx("b.png")},
        "ours": {"a.png.tsx": tsx().replace("\n", "\n<!-- Written by assetproc, which replaces this file -->", 1)},
    }
    for folder, files in folders.items():
        for name, content in {"a.png": IMAGE, **files}.items():
            game.write(f"{folder}/{name}", content)
    assert game.codes("build", ".") == []
    cut = [folder for folder in folders if len(frame_names(game, f"{folder}/a.png")) == 3]
    assert cut == ["both", "json", "copied", "original"]


def test_another_images_atlas_with_the_same_stem_must_mostly_fit(tmp_path):
    (tmp_path / "a.json").write_bytes(ATLASES["hash.json"].replace("a.png", "a.webp").encode())
    result = measure(tmp_path, png("##### #...."), atlases=("a.json",))
    assert (names(result), codes(result)) == (["a"], ["warning bad-atlas"])


def test_a_renamed_atlas_loses_only_the_frame_that_passes_the_edge(game):
    frames = FRAMES | {"over": packed(7, False)}
    game.write("a.png", IMAGE)
    game.write("a.json", json.dumps({"frames": frames, "meta": {"image": "sheet.png"}}))
    assert (game.codes("build", "."), frame_names(game, "a.png")) == ([("a.png", "bad-atlas")], list(frames))


def test_a_format_that_is_not_read_is_told_which_are(game):
    game.write("a.png", IMAGE)
    game.write("a.xml", '<TextureAtlas imagePath="a.png"><sprite n="f" x="0" y="0" w="3" h="2"/></TextureAtlas>')
    game.write("a.txt", "f 0 0 3 2")
    for said in (game.run("build", "."), game.run("build", ".", "--set", "sprite.atlas=a.txt", status=1)):
        assert "not supported" in said.stderr
        assert "TexturePacker" in said.stderr
        assert "again" not in said.stderr


def test_a_run_with_nothing_to_do_reads_no_description(game):
    for index, (name, text) in enumerate([*DESCRIPTIONS.items(), ("level.json", "{}"), ("empty.json", "")]):
        game.write(f"art/{index}/a.png", IMAGE)
        game.write(f"art/{index}/{name}", text)
    time.sleep(0.05)  # a file newer than a tick of the disk's clock is not trusted by its stamp
    game.run("build", "art")
    # On Windows a stamp opens the file too, but only a parse imports a reader.
    script = (
        "import assetproc, sys\n"
        "sys.addaudithook(lambda event, args: event == 'open' and sys.platform != 'win32' and print(args[0]))\n"
        "assetproc.build('art', cache=True)\n"
        "print(*sys.modules, sep='\\n')"
    )
    seen = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split("\n")
    assert "assetproc.project.index.atlas_files" in seen
    assert [line for line in seen if line.endswith((*DESCRIPTIONS, "level.json", "empty.json", ".entries"))] == []
