"""The manual's recipe for three.js, drawn by the real WebGL renderer in Chromium."""

import html
import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.chromium import OPTIONS
from tests.conftest import REPOSITORY, needs, npm_package

pytestmark = [pytest.mark.engine, pytest.mark.browser]


def test_a_character_whose_rest_box_is_off_screen_is_still_drawn(game):
    game.write("robot.glb", (REPOSITORY / "fixtures/models/robot.glb").read_bytes())
    game.run("build", "robot.glb", "--clips")
    (recipe,) = re.findall(r"```js\n(.*?)```", (REPOSITORY / "docs/animation.md").read_text("utf-8"), re.DOTALL)
    template = Path(__file__).with_name("recipe.html").read_text("utf-8")
    page = game.write(
        "page.html", template.replace("THREE/", f"{npm_package('three').as_uri()}/").replace("RECIPE", recipe)
    )
    options = (
        *OPTIONS,
        "--allow-file-access-from-files",
        "--enable-unsafe-swiftshader",
        f"--user-data-dir={game / '.chromium'}",
    )
    done = subprocess.run(
        [needs("chromium"), *options, "--dump-dom", page.as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=True,
    )
    seen = json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", done.stdout)[1]))
    assert seen["without"] == seen["elsewhere"] == {"calls": 0, "lit": 0}
    assert seen["with"]["calls"] == 1
    assert seen["with"]["lit"] > 300
