import json

import pytest

from assetproc.gallery.cards import Card
from assetproc.gallery.figures import Figures
from assetproc.gallery.gallery import gallery_page
from tests.conftest import Game
from tests.gallery.browser import BROWSERS, Browser
from tests.gallery.pictures import WALL
from tests.images import blocks, png

CONFIG = """
[[rule]]
match = "backdrop.png"
sidecar = false

[[rule]]
match = "strip.png"
sprite.grid = [4, 4]

[[rule]]
match = "knight.png"
sprite.shapes = { head.shape = [4, 0, 8, 4], feet = { shape = [2, 12, 12, 4], sensor = true } }

[[rule]]
match = "open.obj"
model = { collider = "static", tolerance = 0.01 }

[[rule]]
match = "shut.obj"
model.collider = "box"
"""
ART = {
    "backdrop.png": "#.... ..... ....#",
    "clear.png": ".. ..",
    "Heroes/Zoe\u0301.png": "### #.# #.# #.# #..",
    "tile10.png": "#b ##",
    "tile9.png": "#...~ ..... ~...#",
    "knight.png": blocks((16, 16), (0, 4, 16, 6)),
    "strip.png": ("####" * 47 + "bbbb ") * 4,
    "walk.png": "#.##.###.####",
}


@pytest.fixture(scope="package", params=BROWSERS)
def browser(request):
    browser = Browser(request.param)
    yield browser
    browser.close()


@pytest.fixture(scope="package")
def gallery(tmp_path_factory):
    """The page of a small game."""
    game = Game(tmp_path_factory.mktemp("gallery"))
    game.write("art/assetproc.toml", CONFIG)
    for name, art in ART.items():
        game.write(f"art/{name}", png(art))
    # Frame N is N + 1 pixels wide.
    trimmed = {"sourceSize": {"w": 4, "h": 1}, "duration": 20}
    frames = {f"step{n}": {"frame": {"x": x, "y": 0, "w": n + 1, "h": 1}} | trimmed for n, x in enumerate((0, 2, 5, 9))}
    for frame in frames.values():
        frame["spriteSourceSize"] = frame["frame"] | {"x": 0}
    tags = [{"name": "sway", "from": 1, "to": 3, "direction": "pingpong"}]
    game.write("art/walk.json", json.dumps({"frames": frames, "meta": {"image": "walk.png", "frameTags": tags}}))
    game.write("art/wrecked.png", "no image")
    for name, text in {"open.obj": WALL, "shut.obj": WALL, "bare.obj": "v 0 0 0\n"}.items():
        game.write(f"art/{name}", text)
    game.run("preview", "art", "--out", "out", status=1, cwd=game.folder)
    return game / "out/index.html"


@pytest.fixture(scope="package")
def thousands(tmp_path_factory):
    """A page of 5,000 cards, named in their order."""
    folder = tmp_path_factory.mktemp("thousands")
    figures = (Figures(summary="", fit=n / 5000, counts={"pieces": n}) for n in range(5000))
    cards = [Card(f"{n}.png", "sprite", True, [], f"{n}.png", None, each) for n, each in enumerate(figures)]
    (folder / "index.html").write_bytes(gallery_page(cards))
    return folder / "index.html"
