"""Runs the real programs that judge the exports, and gives what each of them read."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from PIL import Image

from tests.chromium import OPTIONS
from tests.conftest import REPOSITORY, needs, npm_package
from tests.engines.art import ring

HERE = Path(__file__).parent


def manual(page, heading):
    """Each block of code under a heading of a page of the manual."""
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    section = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def run_manual(game, page, heading, warned=()):
    """Run the section's command, and give its other code. It must warn of the files with those names, and no other."""
    command, *code = manual(page, heading)
    assert {Path(path).name for path, _ in game.codes(*shlex.split(command)[1:])} == set(warned)
    return code


def _run(*command, **environment):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", timeout=300, env=os.environ | environment
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def phaser(folder, scene):
    """Each sprite that a scene's preload() and create() make, as phaser.html describes it; or what create() gives."""
    chromium = needs("chromium")
    shutil.copy(npm_package("phaser") / "dist/phaser.min.js", folder)
    shutil.copy(HERE / "phaser.html", folder)
    (folder / "scene.js").write_text(scene, encoding="utf-8")
    options = *OPTIONS, "--allow-file-access-from-files", "--virtual-time-budget=600000"
    profile, page = f"--user-data-dir={folder / '.chromium'}", (folder / "phaser.html").as_uri()
    dom = _run(chromium, *options, profile, "--dump-dom", page).stdout
    found = json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", dom, re.DOTALL)[1]))
    assert isinstance(found, list), found
    return found


def tiled(path):
    """A tileset, or a map with its tilesets, as Tiled saves it in JSON."""
    return json.loads(saved_by_tiled(path, "json"))


def corners(item):
    """Return the ring of one of Tiled's rectangles or polygons."""
    x, y = item["x"], item["y"]
    if "polygon" not in item:
        return ring(x, y, x + item["width"], y + item["height"])
    return [[x + point["x"], y + point["y"]] for point in item["polygon"]]


def saved_by_tiled(path, format):
    is_tileset = path.suffix in (".tsx", ".tsj") or (path.suffix == ".json" and b'"layers"' not in path.read_bytes())
    command = ["--export-tileset"] if is_tileset else ["--embed-tilesets", "--export-map"]
    home = str(path.parent / ".tiled")
    saved = path.with_name(f".read-back.{format}")
    _run(needs("tiled"), *command, format, path, saved, QT_QPA_PLATFORM="offscreen", HOME=home, XDG_CONFIG_HOME=home)
    data = saved.read_bytes()
    saved.unlink()
    return data


def tiled_picture(path):
    """A map as Tiled draws it."""
    drawn = path.with_name(".drawn.png")
    _run(needs("tmxrasterizer"), path, drawn, QT_QPA_PLATFORM="offscreen")
    with Image.open(drawn) as image:
        return image.convert("RGBA")


def godot(folder, scenes):
    """Each scene or tile set as godot.gd describes it, given its path, `points` to probe, and perhaps a `frame`."""
    program = needs("godot3-server")
    (folder / "project.godot").write_text("config_version=4\n")
    (folder / "scenes.json").write_text(json.dumps(scenes, ensure_ascii=False), encoding="utf-8")
    (folder / "judge.gd").write_text((HERE / "godot.gd").read_text() + "\n" + manual("godot-exports.md", "Sprites")[-1])
    home = str(folder / ".godot")
    environment = {"HOME": home, "XDG_DATA_HOME": home, "LANG": "en_US.UTF-8"}
    if any(scene["path"].endswith(".tres") for scene in scenes):
        _run(program, "--path", folder, "--editor", "--quit", **environment)  # which imports the images
    done = _run(program, "--path", folder, "-s", "judge.gd", **environment)
    assert "ERROR" not in done.stdout + done.stderr, done.stdout + done.stderr
    return json.loads((folder / "found.json").read_bytes(), strict=False)


def gltf_issues(*paths):
    """Whatever the Khronos validator has to say, down to its hints."""
    node = needs("node")
    npm_package("gltf-validator")
    return json.loads(_run(node, HERE / "validate.js", *paths).stdout)
