import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import assetproc
from tests.conftest import COMMAND
from tests.images import png


def imported(game, *arguments):
    """The top-level modules that the command and its workers import."""
    game.write("spy/sitecustomize.py", SPY)
    game.run(*arguments, env=os.environ | {"PYTHONPATH": "spy"})
    return {name.partition(".")[0] for name in (game / "imports").read_text().split()}


SPY = """
import sys
import time
log = open("imports", "a", buffering=1)
sys.addaudithook(lambda event, arguments: event == "import" and log.write(arguments[0] + "\\n"))
"""


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["build", "--help"]])
def test_help_imports_nothing_heavy(game, arguments):
    modules = imported(game, *arguments)
    assert "click" in modules
    assert not modules & {"numpy", "trimesh", "rich", "PIL"}


def test_sprites_import_no_model_library_and_a_cached_run_no_numpy(game):
    game.write("a.png", png())
    modules = imported(game, "build", ".")
    assert "numpy" in modules
    assert not modules & {"trimesh", "scipy", "ufbx", "rich", "pathspec"}
    (game / "imports").unlink()
    assert "numpy" not in imported(game, "build", ".")


def test_exports_that_are_current_import_no_numpy(game):
    game.write("a.png", png("#. ##"))
    game.write("a.tsx", '<tileset tilewidth="2" tileheight="2"><image source="a.png"/></tileset>')
    tables = ["target = 'tiled'\nupdate = true", *(f"target = '{name}'\nout = 'out'" for name in ("godot4", "phaser"))]
    game.write("assetproc.toml", "".join(f"[[export]]\n{table}\n" for table in tables))
    for _ in range(2):
        game.run("build", "--strict")
        time.sleep(0.05)  # A file that has only just been written is not yet trusted by its stamp.
    game.run("build")
    assert "numpy" not in imported(game, "build")


def test_the_script_and_the_module_are_the_same_program(game):
    script = subprocess.run([Path(sys.executable).with_name("assetproc"), "--version"], capture_output=True, text=True)
    assert script.stdout == game.run("--version").stdout == f"assetproc {assetproc.__version__}\n"


def test_quiet_keeps_only_diagnostics(game):
    game.write("a.png", png("."))
    done = game.run("build", ".", "-q")
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_progress_bar_and_colour_unless_told_not_to(game, no_color):
    pty = pytest.importorskip("pty")
    game.write("a.png", png("."))
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    with subprocess.Popen([*COMMAND, "build", "."], stdout=theirs, stderr=theirs, env=environment):
        shown = b""
        while b"1 warning" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"0/1" in shown
    assert (b"\x1b[3" in shown) == (not no_color)


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("assetproc bu", "plain,build"),
        ("assetproc build --method ou", "plain,outline"),
        ("assetproc build a", "file,a"),
    ],
)
def test_shell_completion(game, line, offer):
    asking = {"_ASSETPROC_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert game.run(env=os.environ | asking).stdout == offer + "\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "schema"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)


def test_show_takes_a_file_outside_the_configs_root(game):
    game.write("assetproc.toml", 'root = "art"\nout = "built"')
    game.write("art/a.png", png())
    game.write("other/b.png", png())
    assert "b.png" in game.run("show", "other/b.png").stdout


def test_a_reader_that_closes_the_pipe_causes_no_traceback():
    with subprocess.Popen([*COMMAND, "schema"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert command.stderr.read() == b""
