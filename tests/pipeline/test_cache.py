import json
import os
import time

import pytest

import assetproc
from tests.conftest import copy_folder, makes_links, slashed
from tests.images import png

ATLAS = json.dumps({"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "a.png"}})
GLTF = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 12, "byteStride": 4}],
    "buffers": [{"uri": "m.bin", "byteLength": 12}],
}


def buffer(top):
    return bytes([0, 0, 0, 0, 1, 0, 0, 0, 0, top, 0, 0])


@pytest.fixture
def built(game):
    """A sprite and a model, built long enough ago that the cache trusts their stamps."""
    game.write("art/a.png", png())
    game.write("art/m.gltf", json.dumps(GLTF))
    game.write("art/m.bin", buffer(1))
    for _ in range(2):
        assetproc.build("art")
        time.sleep(0.03)
    return game


def reasons(game, *options):
    lines = slashed(game.run("build", "art", "-v", *options).stdout).splitlines()
    return [line for line in lines if ", because " in line]


def stamps(game):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in (game / "art").glob("*.bounds.*")}


def edit_in_secret(path, data):
    """Keep the size, the inode and the modification time."""
    before = path.stat()
    assert len(data) == before.st_size
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_touch_rebuilds_nothing(built):
    before = stamps(built)
    for path in (built / "art").glob("[am].???"):
        path.touch()
    assert (reasons(built), stamps(built)) == ([], before)


def test_an_edit_that_keeps_size_and_time_is_noticed_in_a_buffer_too(built):
    edit_in_secret(built / "art/m.bin", buffer(7))
    assert reasons(built) == ["art/m.gltf: measured, because art/m.bin changed"]
    assert built.sidecar("art/m.gltf")["box"]["max"] == [1, 7, 0]


@pytest.mark.parametrize("name", ["a.json", "other.json"])
def test_an_atlas_that_comes_changes_or_goes_rebuilds_its_image_alone(built, name):
    built.write("art/b.png", png())
    built.run("build", "art")
    atlas = built.write(f"art/{name}", ATLAS)
    assert reasons(built) == ["art/a.png: measured, because what the project's other files say about it changed"]
    edit_in_secret(atlas, ATLAS.replace('"f"', '"g"').encode())
    assert reasons(built) == [f"art/a.png: measured, because art/{name} changed"]
    assert built.sidecar("art/a.png")["frames"][0]["name"] == "g"
    atlas.unlink()
    assert len(reasons(built)) == 1
    assert built.sidecar("art/a.png")["frames"][0]["name"] == "a"


@makes_links
def test_an_atlas_that_could_not_be_opened_is_tried_again(built):
    (built / "art/a.json").symlink_to("../later.json")
    assert built.codes("build", "art", status=1) == [("art/a.png", "bad-atlas")]
    built.write("later.json", ATLAS)
    assert built.codes("build", "art") == []
    assert built.sidecar("art/a.png")["frames"][0]["name"] == "f"


def test_only_settings_that_shape_an_asset_rebuild_it_and_an_unchanged_output_stays(built):
    before = stamps(built)
    assert reasons(built, "--set", "check.max_triangles=5", "--set", "ignore=empty") == []
    assert reasons(built, "--max-vertices", "5") == ["art/a.png: measured, because its settings changed"]
    assert stamps(built) == before


def test_a_deleted_or_damaged_sidecar_is_written_again_from_the_cache(built):
    before = built.files()
    (built / "art/m.gltf.bounds.json").unlink()
    edit_in_secret(built / "art/a.png.bounds.json", before["art/a.png.bounds.json"].replace(b'"area": 4', b'"area": 5'))
    assert reasons(built) == [
        "art/a.png.bounds.json: written again, because it was stale",
        "art/m.gltf.bounds.json: written again, because it was missing",
    ]
    assert built.files() == before


def test_crlf_and_another_systems_last_bit_cause_no_rewrite(built):
    path = built / "art/a.png.bounds.json"
    theirs = path.read_bytes().replace(b"\n", b"\r\n").replace(b'"area": 4', b'"area": 4.0000005')
    path.write_bytes(theirs)
    built.run("check", "art")
    assert (reasons(built), path.read_bytes()) == ([], theirs)


def test_force_measures_and_rewrites(built):
    before = stamps(built)
    assert sorted(reasons(built, "--force")) == [
        f"art/{name}: measured, because --force" for name in ("a.png", "m.gltf")
    ]
    assert not before.items() & stamps(built).items()


def test_a_warning_is_repeated_from_the_cache(game):
    game.write("a.png", png("."))
    assert game.codes("build", ".") == game.codes("build", ".") == [("a.png", "empty")]


def test_a_new_version_of_a_library_empties_the_cache(built):
    (built / "site/pillow-99.0.dist-info").mkdir(parents=True)
    lines = built.run("build", "art", "-v", env=os.environ | {"PYTHONPATH": "site"}).stdout
    assert lines.count("assetproc or one of its libraries changed") == 2


def test_a_new_version_of_assetproc_empties_the_cache(built):
    copy = copy_folder(assetproc.__path__[0], built / "assetproc")  # python -m prefers the current folder's
    built.run("build", "art", as_process=True)
    with open(copy / "diagnostics.py", "a") as source:
        source.write("# changed, under the same version number")
    assert built.report("build", "art", as_process=True)["summary"]["built"] == 2


def test_an_installed_assetproc_is_known_by_the_hashes_that_its_wheel_lists(built):
    copy_folder(assetproc.__path__[0], built / "assetproc")
    counts = []
    for hashed, other in ("ax", "ay", "by"):
        listing = f"assetproc/diagnostics.py,sha256={hashed},9\n../bin/assetproc,sha256={other},9\n"
        built.write(f"assetproc-{assetproc.__version__}.dist-info/RECORD", listing)
        counts.append(built.report("build", "art", as_process=True)["summary"]["built"])
    assert counts == [2, 0, 2]


def test_the_cache_serves_a_copy_of_the_project_and_hides_itself_from_git(built, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(copy_folder(built.folder, tmp_path_factory.mktemp("elsewhere") / "copy"))
    assert assetproc.build("art").summary.cached == 2
    assert (built / ".assetproc-cache/.gitignore").read_text() == "*\n"


def test_a_cache_among_the_users_files_does_not_hide_them(built):
    built.run("build", "art", "--cache-dir", "art")
    assert not (built / "art/.gitignore").exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"garbage" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"a.png", b"z.png").replace(b"triangles", b"trianglez"),
        lambda data: data.replace(b"entry BLOB", b"wrong BLOB"),
    ],
    ids=["garbage", "cut", "inside a value", "schema"],
)
def test_a_damaged_cache_costs_one_rebuild(built, damage):
    before, database = built.files(), built / ".assetproc-cache/assetproc.sqlite"
    database.write_bytes(damage(database.read_bytes()))
    report = assetproc.build("art")
    assert (report.diagnostics, report.summary.built, built.files()) == ([], 2, before)
    assert assetproc.build("art").summary.cached == 2


@pytest.mark.parametrize("blocker", ["cache", "cache/assetproc.sqlite/file"])
def test_a_cache_that_cannot_be_written_costs_time_only(built, blocker):
    built.write(blocker, "in the way")  # root may write to a read-only folder, so block the path instead
    report = assetproc.build("art", cache="cache")
    assert (report.ok, report.diagnostics, report.summary.built) == (True, [], 2)


def test_no_cache_leaves_none(game):
    game.write("a.png", png())
    game.run("build", ".", "--no-cache")
    assert not (game / ".assetproc-cache").exists()
