"""The user's own files are changed without losing anybody's work."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from assetproc.commands import init
from assetproc.files.editing import edit_file
from tests.conftest import makes_links
from tests.images import blocks, png

SHEET = png(blocks((128, 32), *((x + 8, 8, 16, 16) for x in range(0, 128, 32))))
ROCK = png("#. ##")  # A tileset with no clear pixel would be left walkable.


def collection(*images):
    tiles = "".join(f'<tile id="{n}"><image source="{image}"/></tile>' for n, image in enumerate(images))
    return f'<tileset version="1.8" name="things" tilewidth="2" tileheight="2" columns="0">{tiles}</tileset>'


def test_writers_that_run_at_once_keep_every_change(tmp_path):
    (path := tmp_path / "list.txt").write_bytes(b"")

    def add(number):
        try:
            return edit_file(str(path), lambda old: old + b"%d\n" % number) and number
        except OSError:  # It lost the race too often, and must then have changed nothing.
            return None

    with ThreadPoolExecutor(4) as pool:
        written = set(pool.map(add, range(1, 41))) - {None}
    assert len(written) > 20
    assert sorted(map(int, path.read_bytes().split())) == sorted(written)
    assert os.listdir(tmp_path) == ["list.txt"]


@pytest.mark.parametrize("saves_by_renaming", [False, True])
def test_a_save_in_an_editor_just_after_the_read_is_kept(tmp_path, saves_by_renaming):
    (path := tmp_path / "a.tsx").write_bytes(b"old")

    def change(old):
        if old == b"old":
            (saved := tmp_path / "saved" if saves_by_renaming else path).write_bytes(b"saved")
            saved.replace(path)
        return old + b" and ours"

    assert edit_file(str(path), change)
    assert path.read_bytes() == b"saved and ours"


def test_a_file_that_never_settles_is_left_to_the_other_program(tmp_path):
    (path := tmp_path / "a.tsx").write_bytes(b"x")
    with pytest.raises(OSError, match="keeps changing"):
        edit_file(str(path), lambda old: path.write_bytes(old + b"x") and b"ours")
    assert set(path.read_bytes()) == set(b"x")


@makes_links
@pytest.mark.parametrize("new", [b"s", b"a longer text"])
def test_an_edited_file_keeps_its_links_owner_and_attributes(tmp_path, new):
    (path := tmp_path / "a.tsx").write_bytes(b"short")
    (tmp_path / "b.tsx").hardlink_to(path)
    if os.geteuid() == 0:
        os.chown(path, 1234, 1234)
    before = path.stat()
    edit_file(str(path), lambda _: new)
    assert (tmp_path / "b.tsx").read_bytes() == new
    assert (path.stat().st_ino, path.stat().st_uid) == (before.st_ino, before.st_uid)  # Attributes go with the inode.


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_the_tileset_as_it_was(game):
    import resource

    game.write("a.png", ROCK)
    tileset = game.write("things.tsx", collection("a.png"))
    limit = tileset.stat().st_size + 20
    options = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    options["env"] = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would leave cut-off bytecode behind.
    assert "cannot edit it" in game.run("export", "tiled", ".", "--update", "--no-cache", status=1, **options).stderr
    assert game.files() == {"a.png": ROCK, "things.tsx": collection("a.png").encode()}


def test_two_updates_of_one_collection_keep_both_sets_of_shapes(game):
    for folder in "ab":
        game.write(f"{folder}/art.png", ROCK)
    game.write("things.tsx", collection("a/art.png", "b/art.png"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda folder: game.run("export", "tiled", folder, "--update", as_process=True), "ab"))
    assert (game / "things.tsx").read_text().count("<objectgroup") == 2


@pytest.mark.parametrize("arguments", [[], ["--update"]])
def test_a_config_that_is_saved_while_init_runs_is_not_touched(game, monkeypatch, arguments):
    def save_meanwhile(*given):
        game.write("assetproc.toml", "log = true\n")
        return rules_text(*given)

    rules_text = init.rules_text
    monkeypatch.setattr(init, "rules_text", save_meanwhile)
    game.write("run.png", SHEET)
    if arguments:
        game.write("assetproc.toml", "")
    assert "while init was running" in game.run("init", *arguments, status=2).stderr
    assert (game / "assetproc.toml").read_text() == "log = true\n"


@pytest.mark.parametrize(
    "damage",
    ["<<<<<<< HEAD\n{0}\n=======\n{0}\n>>>>>>> other\n", '<?xml version="1.0"?>{0}<'],
    ids=["conflict", "junk"],
)
def test_a_damaged_tileset_is_named_as_damaged(game, damage):
    game.write("art/a.png", ROCK)
    game.write("maps/things.tsx", damage.format(collection("../art/a.png")))
    assert game.codes("export", "tiled", ".", "--update", status=1) == [
        ("art/a.png", "unwritable"),
        ("maps/things.tsx", "unreadable"),
    ]


def test_a_tileset_with_a_blank_first_line_is_updated(game):
    game.write("a.png", ROCK)
    tileset = game.write("things.tsx", '\n<?xml version="1.0"?>\n' + collection("a.png"))
    game.run("export", "tiled", ".", "--update", "--strict")
    assert tileset.read_text().startswith("\n<?xml") and "<objectgroup" in tileset.read_text()
