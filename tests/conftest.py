import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.in_process import run_in_process

REPOSITORY = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "assetproc"]


def needs(program):
    """The program's path. Without it the test is skipped, except in CI, where nothing may be."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


needs_any_name = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
makes_links = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets few users make links")


def copy_folder(source, target, ignore=None):
    return shutil.copytree(source, target, ignore=ignore, copy_function=shutil.copy)  # Wine 8 lacks what copy2 calls


def npm_package(name):
    """Its folder. A script anywhere under tests/ can import it by name."""
    folder = REPOSITORY / "tests/node_modules" / name
    if not folder.is_dir():
        reason = f"{name} is not installed; run 'npm install --no-package-lock' in tests/"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return folder


def slashed(text):
    """Output that holds paths, as it would be on Linux."""
    return text.replace(os.sep, "/")


class Game:
    """An empty folder, which is also the current one, and the real command to run in it."""

    def __init__(self, folder):
        self.folder = folder
        self.command = COMMAND

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, content):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments, status=0, as_process=False, **options):
        """Run the command. It gets a process of its own if it needs one, as the native FBX reader does."""
        arguments = list(map(str, arguments))
        if as_process or options or self.command is not COMMAND or any(self.folder.rglob("*.fbx")):
            done = subprocess.run([*self.command, *arguments], capture_output=True, encoding="utf-8", **options)
        else:
            done = run_in_process(arguments)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    @contextlib.contextmanager
    def locked(self, name, mode=0):
        """Takes away the permissions of a file or folder, and with them root's power to ignore that."""
        if sys.platform == "win32":
            pytest.skip("Windows has no modes")
        before = (self / name).stat().st_mode
        if os.geteuid() == 0:
            self.command = [needs("setpriv"), "--inh-caps=-all", "--bounding-set=-all", *COMMAND]
        (self / name).chmod(mode)
        try:
            yield
        finally:
            (self / name).chmod(before)
            self.command = COMMAND

    def report(self, *arguments, status=0, **options):
        return json.loads(self.run(*arguments, "--report", "json", status=status, **options).stdout)

    def codes(self, *arguments, status=0):
        """The diagnostics of a run, as (path, code)."""
        found = self.report(*arguments, status=status)["diagnostics"]
        return [(Path(diagnostic["path"]).as_posix(), diagnostic["code"]) for diagnostic in found]

    def sidecar(self, asset):
        return json.loads((self / f"{asset}.bounds.json").read_bytes())

    def files(self, below="."):
        """The bytes of every file but the cache's, by path."""
        paths = (path for path in sorted((self / below).rglob("*")) if ".assetproc-cache" not in path.parts)
        return {path.relative_to(self / below).as_posix(): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Game(tmp_path)


@pytest.fixture
def sample_game(game):
    """A game whose assets/ is a copy of the fixtures."""
    copy_folder(
        REPOSITORY / "fixtures",
        game / "assets",
        ignore=shutil.ignore_patterns(".*", "__pycache__", "*.py", "*.bounds.*"),
    )
    return game
