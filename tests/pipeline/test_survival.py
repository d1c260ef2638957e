"""Kills, Ctrl-C, a full disk, crashes and builds that race."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import pytest

from assetproc.pipeline.pool import in_workers
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.worker import Crash, run_batch
from tests.conftest import COMMAND
from tests.images import disc, png

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these watch processes through /proc")


@pytest.fixture(autouse=True)
def _ctrl_c_reaches_children():
    """A shell starts a background job with SIGINT ignored. Children inherit that, but they do not inherit a handler."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def session_members(session):
    """The live processes of a session that the test started."""
    members = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, their_session = path.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        if their_session == str(session) and state != "Z":
            members.append(int(path.parent.name))
    return members


def start(*arguments, env=None):
    return subprocess.Popen(
        [*COMMAND, *arguments],
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=env,
    )


@pytest.fixture
def busy(game):
    """Enough sprites to be caught in the middle of, with a quiet build of them in quiet/."""
    game.write("art/assetproc.toml", 'sprite.method = "outline"')  # slower, so that the build cannot end first
    images = [png(disc(48, radius)) for radius in range(8, 24)]
    for index in range(400):
        game.write(f"art/{index}.png", images[index % len(images)])
    game.run("build", "art", "--out", "quiet", "--no-cache")
    return game


@pytest.mark.parametrize(("how", "after"), [("kill", 1), ("kill", 150), ("ctrl-c", 1), ("ctrl-c", 150)])
@pytest.mark.slow
def test_a_stopped_build_leaves_no_torn_file_or_worker_and_the_next_finishes_it(busy, how, after):
    (busy / "out").mkdir()
    with start("build", "art", "--out", "out", "-j2") as build:
        wait_until(lambda: len(os.listdir("out")) >= after)
        if how == "kill":
            build.kill()
        else:
            os.killpg(build.pid, signal.SIGINT)
        errors = build.stderr.read()
    assert build.returncode == (-signal.SIGKILL if how == "kill" else 130)
    assert all(": stopped while " in line for line in errors.strip().splitlines())
    wait_until(lambda: not session_members(build.pid))
    quiet = busy.files("quiet")
    assert all(data == quiet[name] for name, data in busy.files("out").items() if not name.startswith("."))
    busy.write("out/.assetproc-0123456789abcdef.tmp", "as if the kill fell between the write and the rename")
    busy.run("build", "art", "--out", "out")
    assert busy.files("out") == quiet


@pytest.mark.slow
def test_four_builds_at_once_share_outputs_cache_and_log(busy):
    builds = [start("build", "art", "--out", "out", "--log") for _ in range(4)]
    assert [(build.communicate()[1], build.returncode) for build in builds] == [("", 0)] * 4
    assert busy.files("out") == busy.files("quiet")
    lines = (busy / "art/assetproc.log").read_text().splitlines()
    assert [line.split()[3:] for line in lines[::3]] == [["started", *line.split()[4:]] for line in lines[2::3]]
    assert len(lines) == 4 * 400 * 3
    assert busy.report("build", "art", "--out", "out")["summary"]["cached"] == 400


def test_a_full_disk_keeps_the_old_sidecar_whole(game):
    import resource

    game.write("a.png", png())
    game.run("build", ".")
    game.write("a.png", png("###"))
    before = game.files()
    done = game.run("build", ".", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert done.stderr.startswith("a.png.bounds.json: error unwritable: ")
    assert game.files() == before
    game.run("build", ".")
    assert game.sidecar("a.png")["size"] == [3, 1]


@pytest.mark.slow
def test_a_worker_that_dies_for_another_reason_costs_no_asset(busy):
    (busy / "out").mkdir()
    with start("build", "art", "--out", "out", "-j1") as build:
        wait_until(lambda: os.listdir("out"))
        (worker,) = set(session_members(build.pid)) - {build.pid}
        os.kill(worker, signal.SIGKILL)
    assert (build.returncode, busy.files("out")) == (0, busy.files("quiet"))


def test_a_reader_that_crashes_costs_one_asset(game):
    game.write("broken/ufbx.py", "import ctypes\nctypes.string_at(0)")
    for name in ("a.png", "z.png"):
        game.write(f"art/{name}", png())
    game.write("art/m.fbx", "; FBX 7.4.0 project file\n")
    done = game.run("build", "art", "-j1", status=1, env=os.environ | {"PYTHONPATH": "broken"})
    assert done.stderr.startswith("art/m.fbx: error crashed: reading it crashed (signal 11)")
    assert done.stdout == "assetproc: 3 assets, 2 built, 1 failed; 1 error\n"


def evaluated(times):
    """Steps that evaluate an item that many times. A worker can import these, as it cannot a test's own function."""
    return defaultdict(partial(list, [eval] * times)).__getitem__


@pytest.mark.parametrize("steps", [1, 3])
def test_only_the_guilty_item_of_a_batch_is_blamed_and_printing_garbles_nothing(steps):
    items = [f"print('noise') or {index}" for index in range(40)]
    items[3], items[5] = "__import__('os')._exit(3)", "1 / 0"
    for _ in range(steps - 1):
        items = list(map(repr, items))
    answers = dict(in_workers(evaluated(steps), items, items, 1, Progress()))
    assert answers.pop(3) == Crash("exit status 3")
    assert answers.pop(5).cause.startswith("ZeroDivisionError")
    assert answers == {index: index for index in range(40) if index not in (3, 5)}


@pytest.mark.parametrize(("seconds", "order"), [(0, "abcabc"), (0.1, "aabbcc")])
def test_quick_items_take_each_step_together_and_a_slow_one_is_finished_first(monkeypatch, seconds, order):
    def step(name):
        taken.append(name)
        return name

    taken = []
    monkeypatch.setattr(time, "perf_counter", lambda: seconds * len(taken))
    list(run_batch(lambda _: [step, step], list(enumerate("abc")), lambda _: None))
    assert "".join(taken) == order


def test_the_library_needs_no_main_guard(game):
    game.write("a.png", png())
    script = game.write("script.py", "import assetproc\nprint(assetproc.build('.', jobs=2).summary.built)")
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "1\n"


@pytest.mark.slow
def test_watch_follows_edits_new_folders_deleted_sidecars_a_replaced_folder_and_the_config(game):
    def frames_of(asset):
        return (game / f"{asset}.bounds.json").exists() and len(game.sidecar(asset)["frames"])

    game.write("art/a.png", png())
    with subprocess.Popen(
        [*COMMAND, "build", "art", "--watch", "--log"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as watch:
        try:
            wait_until(lambda: frames_of("art/a.png"))
            game.write("art/new/b.png", png())
            wait_until(lambda: frames_of("art/new/b.png"))
            game.write("art/a.png", png("###"))
            wait_until(lambda: game.sidecar("art/a.png")["size"] == [3, 1])
            (game / "art/a.png.bounds.json").unlink()
            wait_until(lambda: frames_of("art/a.png"))
            shutil.copytree("art", "copy")
            (game / "art").rename("old")
            (game / "copy").rename("art")
            game.write("art/new/b.png", png("####"))
            wait_until(lambda: game.sidecar("art/new/b.png")["size"] == [4, 1])
            game.write("assetproc.toml", "sprite.grid = [1,")
            assert any(b"not valid TOML" in line for line in watch.stderr)
            game.write("assetproc.toml", "sprite.grid = [1, 1]")
            wait_until(lambda: frames_of("art/a.png") == 3)
        finally:
            watch.send_signal(signal.SIGINT)
        builds = watch.stdout.read().count(b"assetproc: ")
    assert watch.returncode == 130
    assert builds < 12  # its own outputs set off none


@pytest.mark.slow
def test_watch_prunes_an_orphan_that_turns_up(game):
    game.write("art/a.png", png())
    with subprocess.Popen([*COMMAND, "build", "art", "--watch", "--prune"], stdout=subprocess.PIPE) as watch:
        try:
            watch.stdout.readline()
            orphan = shutil.copy("art/a.png.bounds.json", "art/gone.png.bounds.json")
            assert b"1 removed" in watch.stdout.readline()
        finally:
            watch.send_signal(signal.SIGINT)
    assert not os.path.exists(orphan)


@pytest.mark.slow
def test_watch_writes_an_export_again_that_is_deleted_between_builds_or_during_one(game):
    # The build that restores the first scene has passed the Phaser file, and is still busy with the other scenes.
    for name in ["a", *(f"b{index}" for index in range(300))]:
        game.write(f"{name}.png", png())
    game.write("assetproc.toml", "export = [{target = 'phaser', out = 'out'}, {target = 'godot4', out = 'out'}]")
    with subprocess.Popen([*COMMAND, "build", "--watch"], stdout=subprocess.PIPE) as watch:
        try:
            watch.stdout.readline()
            for path in (game / "out/a.png.tscn", game / "out/shapes.phaser.json"):
                path.unlink()
                wait_until(path.exists)
        finally:
            watch.send_signal(signal.SIGINT)


def test_ctrl_c_names_the_asset_in_hand(game):
    game.write("stuck/ufbx.py", "import time\nopen('started', 'w')\ntime.sleep(600)")
    game.write("art/a.png", png())
    game.write("art/m.fbx", "; FBX 7.4.0 project file\n")
    with start("build", "art", "-j1", env=os.environ | {"PYTHONPATH": "stuck"}) as build:
        wait_until(lambda: os.path.exists("started") and os.path.exists("art/a.png.bounds.json"))
        os.killpg(build.pid, signal.SIGINT)
        assert build.stderr.read().startswith("art/m.fbx: stopped while ")
    assert build.returncode == 130


def test_the_very_item_that_takes_long_is_named_once(game):
    class Listener(Progress):
        def alert(self, path, what):
            alerts.append(path)
            if path == "slow":
                game.write("heard", "")

    alerts, items, paths = [], ["0"] * 40, ["quick"] * 40
    items[2], paths[2] = "import os, time\nwhile not os.path.exists('heard'): time.sleep(0.3)", "slow"
    assert (
        len(
            list(
                in_workers(defaultdict(partial(list, [exec])).__getitem__, items, paths, 1, Listener(), slow_seconds=2)
            )
        )
        == 40
    )
    assert alerts == ["slow"]
