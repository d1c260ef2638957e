"""Runs the real Godot 4, with no window, on the project in the current folder."""

import json
import subprocess
from pathlib import Path

from tests.conftest import needs

PROJECT = "config_version=5\n"


def godot4(*arguments, errors=False):
    """Run Godot and return all that it prints. Unless errors are expected, it must report none."""
    done = subprocess.run(
        [needs("godot4"), "--headless", *arguments], capture_output=True, encoding="utf-8", timeout=300
    )
    output = done.stdout + done.stderr
    assert errors or (done.returncode == 0 and "ERROR" not in output), output
    return output


def import_project():
    return godot4("--path", ".", "--import")


def run_script(body):
    """Run the body of a GDScript function in the imported project, and return what it returns."""
    indented = "".join(f"    {line}\n" for line in body.strip("\n").splitlines())
    Path("probe.gd").write_text(
        "extends SceneTree\nfunc _initialize():\n    print('RESULT ', JSON.stringify(await probe()))\n    quit()\n"
        f"func probe():\n    await process_frame\n{indented}",
        encoding="utf-8",
    )
    return result_in(godot4("--path", ".", "--script", "probe.gd"))


def result_in(output):
    return json.loads(output.partition("RESULT ")[2].splitlines()[0])
