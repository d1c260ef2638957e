"""What the build says of a description that is damaged, and that it says nothing of a game's own files."""

import json
import plistlib
import subprocess
from pathlib import Path

import pytest

from tests.conftest import COMMAND
from tests.formats.atlases.samples import ATLASES, DESCRIPTIONS, IMAGE, ONE_FRAME, frame_names, names, tsj, tsx
from tests.images import codes, measure, png

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


def in_conflict(text):
    *lines, last = text.rstrip().split("\n")
    return "\n".join([*lines, "<<<<<<< HEAD", last])


def severities(game, *arguments, status=0):
    found = game.report(*arguments, status=status)["diagnostics"]
    return {(each["path"].replace("\\", "/"), each["severity"], each["code"]) for each in found}


def test_damage_to_a_kind_that_would_lose_is_only_a_warning(tmp_path):
    (tmp_path / "z.json").write_text(ONE_FRAME)
    (tmp_path / "a.png.meta").write_text("")
    result = measure(tmp_path, IMAGE, atlases=("a.png.meta", "z.json"))
    assert (names(result), codes(result)) == (["flat é"], ["warning bad-atlas"])


def test_a_damaged_description_fails_its_image_on_every_run_and_costs_no_sidecar(game):
    cases = [(name, text, in_conflict(text)) for name, text in DESCRIPTIONS.items()]
    for name, text in DESCRIPTIONS.items():
        own = "a." + name.partition(".")[2]
        cases += [(own, text, ""), (own, text, "\ufeff\r\n"), (own, text, POINTER)]
        if own not in ("a.atlas", "a.pack", "a.atlas.txt"):  # of which any first lines make an atlas
            cases.append((own, text, text[: len(text) * 2 // 3]))
    for index, (name, text, _) in enumerate(cases):
        game.write(f"{index}/a.png", IMAGE)
        game.write(f"{index}/{name}", text)
    game.run("build", ".", "--strict")
    before = [game.sidecar(f"{index}/a.png") for index in range(len(cases))]
    expected = set()
    for index, (name, _, damaged) in enumerate(cases):
        game.write(f"{index}/{name}", damaged)
        expected.add((f"{index}/a.png", "error", "lfs-pointer" if damaged == POINTER else "bad-atlas"))
    for command in ("build", "build", "check"):
        assert severities(game, command, ".", status=1) == expected
    assert [game.sidecar(f"{index}/a.png") for index in range(len(cases))] == before


def test_a_damaged_description_of_no_image_is_a_warning_on_every_run(game):
    files = {
        "empty.json": "",
        "pointer.plist": POINTER,
        "cut.json": ONE_FRAME[:50],
        "other.tsx": in_conflict(tsx("b.png")),
    }
    for name, content in {"a.png": IMAGE, **files}.items():
        game.write(f"art/{name}", content)
    game.write("no images/empty.json", "")
    for _ in range(2):
        assert severities(game, "build", ".") == {(f"art/{name}", "warning", "bad-atlas") for name in files}
    assert game.codes("build", "art", "--exclude", "*.json", "--exclude", "*.plist") == [("art/other.tsx", "bad-atlas")]


def test_a_games_own_files_fail_nothing(game):
    files = [
        ("a.json", '// a.png\n{"image": "a.png", "frames": [0, 1, 2], "tilewidth": 3, /* fast */ "fps": 12,}'),
        ("a.json", '// steps\n{"frames": [{"frame": {"x": 0, "y": 2}}], "sourceSize": 32}'),
        ("a.json", '// ground\n{"type": "tileset", "image": "a.png", "columns": 3}'),
        ("a.json", json.dumps({"image": "a.png", "tilewidth": 3, "tilecount": 3})),
        ("a.json", json.dumps({"tilewidth": 3, "tilecount": 3, "tiles": 3})),
        ("a.json", json.dumps([json.loads(tsj())])),
        ("b.json", json.dumps({"frames": [{"frame": {"id": 1}}], "image": "a.png"})),
        ("map.json", in_conflict(json.dumps({"layers": [], "tilesets": [json.loads(tsj())]}, indent=1))),
        ("a.xml", '<!-- a -- b --><enemy image="a.png"><frames count="3"></enemy>'),
        ("a.xml", '<!-- ---- --><level><tileset tilewidth="3" tileheight="3"/></level>'),
        ("a.xml", '<!-- ---- --><resources><TextureAtlas path="b.xml"/></resources>'),
        ("a.xml", '<tileset image="a.png" tilewidth="3"/>'),
        ("a.xml", '<?xml version="1.0"?><dictionary/>'),
        ("a.tsx", 'export const A = () => <img src="a.png" />;'),
        ("a.plist", "<plist><dict><key>textureFileName</key><string>a.png</string></dict></plist>"),
        ("a.plist", plistlib.dumps({"frames": {"walk": [0, 1]}, "offsetX": 2})),
        ("a.atlas", 'images {\n  image: "/art/a.png"\n}\n'),
        ("a.pack", b"PACK\0\0\0\2\xff\xfe" + ATLASES["old.atlas"].encode()),
        ("a.png.meta", "fileFormatVersion: 2\nguid: 0\n"),
        ("Script.cs.meta", ""),
    ]
    for index, (name, content) in enumerate(files):
        game.write(f"{index}/a.png", IMAGE)
        game.write(f"{index}/{name}", content)
    assert game.codes("build", ".") == []
    assert [frame_names(game, f"{index}/a.png") for index in range(len(files))] == [["a"]] * len(files)


def test_a_conflict_at_the_first_element_and_a_tileset_that_lost_a_key_are_damage(game):
    texts = [tsx().replace("\n", "\n<<<<<<< HEAD\n", 1), tsx(grid='tiledversion="1.10" tilewidth="3"')]
    for index, text in enumerate(texts):
        game.write(f"{index}/a.png", IMAGE)
        game.write(f"{index}/tiles.tsx", text)
    assert game.codes("build", ".", status=1) == [("0/a.png", "bad-atlas"), ("1/a.png", "bad-atlas")]


@pytest.mark.slow
def test_a_huge_description_is_read_for_the_image_with_its_stem_and_is_otherwise_a_warning(game):
    atlas = ONE_FRAME.replace('"meta"', " " * 2**26 + '"meta"')
    for name, content in {"own/a.json": atlas, "other/b.json": atlas, "data/b.json": f"[{' ' * 2**26}]"}.items():
        game.write(name, content).with_name("a.png").write_bytes(IMAGE)
    (found,) = game.report("build", ".")["diagnostics"]
    assert (Path(found["path"]).as_posix(), found["severity"]) == ("other/b.json", "warning")
    assert "64 MiB" in found["message"]
    assert frame_names(game, "own/a.png") == ["flat é"]


def test_the_file_that_the_report_is_sent_to_is_no_empty_description(game):
    game.write("a.png", IMAGE)
    with (game / "report.json").open("w") as report:
        subprocess.run([*COMMAND, "build", ".", "--strict", "--report", "json"], stdout=report, check=True)


def test_a_description_that_cannot_be_opened_is_reported(game):
    game.write("a.png", IMAGE)
    game.write("b.png", IMAGE)
    game.write("a.json", ONE_FRAME)
    game.write("other.json", ONE_FRAME.replace("a.png", "b.png"))
    game.run("build", ".")
    with game.locked("a.json"):
        assert severities(game, "build", ".", status=1) == {("a.png", "error", "bad-atlas")}
    with game.locked("other.json"):
        assert severities(game, "build", ".") == {("other.json", "warning", "bad-atlas")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.atlas", "héros.png\nsize: 2,2\nfilter: Nearest,Nearest\na\n  xy: 0, 0\n  size: 2, 2\n"),
        ("x.json", '{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}}, "meta": {"image": "héros.png"}}'),
        ("x.xml", '<TextureAtlas imagePath="héros.png"><SubTexture name="a" x="0" y="0" w="2" h="2"/></TextureAtlas>'),
        ("x.tsx", '<tileset tilewidth="1" tileheight="1"><image source="héros.png"/></tileset>'),
    ],
)
def test_an_atlas_file_that_is_not_utf_8_fails_its_image_whatever_its_stem(game, name, text):
    game.write("héros.png", png())
    game.write(name, text.encode("latin-1"))
    assert ("héros.png", "bad-atlas") in game.codes("build", ".", status=1)
