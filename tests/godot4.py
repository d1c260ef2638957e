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


def install_addon(game):
    enabled = '[editor_plugins]\nenabled=PackedStringArray("res://addons/assetproc/plugin.cfg")\n'
    game.write("project.godot", PROJECT + enabled)
    game.run("runtime", "godot", "--out", "addons/assetproc")


def export_pack(folder, scenes):
    """Export those scenes and what they depend on, into a folder outside the project. Return the pack's path."""
    files = ", ".join(f'"res://{scene}"' for scene in scenes)
    Path("export_presets.cfg").write_text(
        '[preset.0]\nname="Game"\nplatform="Linux"\nrunnable=true\ninclude_filter=""\nexclude_filter=""\n'
        f'export_filter="scenes"\nexport_files=PackedStringArray({files})\n[preset.0.options]\nbinary_format/embed_pck=false\n'
    )
    godot4("--path", ".", "--export-pack", "Game", str(folder / "game.pck"))
    return folder / "game.pck"


def run_script(body, pack=None):
    """Run the body of a GDScript function in the imported project or in a pack, and return what it returns."""
    return result_in(script_output(body, pack))


def script_output(body, pack=None, errors=False):
    indented = "".join(f"    {line}\n" for line in body.strip("\n").splitlines())
    folder = pack.parent if pack else Path()
    (folder / "probe.gd").write_text(
        "extends SceneTree\nfunc _initialize():\n    print('RESULT ', JSON.stringify(await probe()))\n    quit()\n"
        "func steps(count = 3):\n    for step in count:\n        await physics_frame\n"
        f"func probe():\n    await process_frame\n{indented}",
        encoding="utf-8",
    )
    start = ("--main-pack", str(pack), "--script", str(folder / "probe.gd")) if pack else ("--script", "probe.gd")
    # With a fixed frame rate, Godot does not wait for the clock.
    return godot4("--path", str(folder), "--fixed-fps", "60", *start, errors=errors)


def errors_in(output):
    return [line.partition("ERROR: ")[2] for line in output.splitlines() if "ERROR: " in line]


def result_in(output):
    return json.loads(output.partition("RESULT ")[2].splitlines()[0])
