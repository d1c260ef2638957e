"""Draws the guides' pictures from the sample game, with the guides' own rules: python docs/images/draw.py"""

import json
import re
import shutil
import tempfile
from pathlib import Path
from subprocess import run
from sys import executable

from PIL import Image, ImageChops, ImageDraw, ImageFont

import assetproc
from assetproc.files.sources import Sources
from assetproc.gallery.colors import BACKGROUND, LABEL
from assetproc.gallery.model.layers import layers_of
from assetproc.gallery.model.picture import draw_picture
from assetproc.gallery.model.triangles import Space, model_triangles
from assetproc.gallery.sprite.picture import MARGIN
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.model.scene import read_scene
from assetproc.kinds.process import measure_alone
from assetproc.settings.model import ModelSettings

IMAGES = Path(__file__).parent
FIXTURES = IMAGES.parent.parent / "fixtures"
RULE_AND_PICTURE = re.compile(r'```toml\n(\[\[rule\]\]\nmatch = "([^"]+)"[^`]*)```\n\n!\[.*\]\(images/(.*)\)')
PANEL, CAPTION = 300, 32


def preview(asset, config=""):
    """Return the picture that `assetproc preview` draws for a file of the sample game."""
    [source] = FIXTURES.glob(f"*/{asset}")
    with tempfile.TemporaryDirectory() as folder:
        game = shutil.copytree(source.parent, Path(folder, "game"))
        (game / "assetproc.toml").write_text(config, encoding="utf-8")
        run([executable, "-m", "assetproc", "preview", asset, "--quiet"], cwd=game, check=True)
        script = (game / f"assetproc-preview/{asset}.preview.js").read_text("utf-8")
        data = json.loads(script[script.index("{") : script.rindex(")")])
        with Image.open(game / f"assetproc-preview/{asset}.preview.png") as picture:
            return labelled(picture, data) if len(data.get("frames", ())) > 1 else picture.convert("RGB")


def labelled(sheet, data):
    """Add the frames' numbers and the shapes' names, which the gallery shows in its viewer and not in the picture."""
    picture = Image.new("RGB", (sheet.width, sheet.height + (36 if data["named"] else 10)), BACKGROUND)
    picture.paste(sheet)
    pen, frames = ImageDraw.Draw(picture), data["frames"]
    scale = (sheet.width - 2 * MARGIN) / max(frame["corner"][0] + frame["size"][0] for frame in frames)
    for number, frame in enumerate(frames):
        x, y = frame["corner"]
        place = MARGIN + x * scale, MARGIN + (y + frame["size"][1]) * scale
        pen.text(place, str(number), LABEL, ImageFont.load_default(11))
    for index, shape in enumerate(data["named"]):
        place = MARGIN + 70 * index, sheet.height + 10
        pen.text(place, shape["name"], tuple(shape["color"]), ImageFont.load_default(16))
    return picture


def robot_with(layer_title):
    """Draw the robot with one of the viewer's layers. A card's picture only shows the first layer."""
    spec = AssetSpec(str(FIXTURES / "models/robot.glb"), ModelSettings(clips=("*",), bones=True))
    model = measure_alone(spec).record
    [layer] = [layer for layer in layers_of(model) if layer.title == layer_title]
    space = Space.around(model.box)
    return draw_picture(model_triangles(read_scene(Sources(spec.path), spec.settings).meshes, space, []), layer, space)


def side_by_side(panels):
    """Join pictures in a row. `panels` maps each caption to its picture."""
    row = Image.new("RGB", (PANEL * len(panels), PANEL + CAPTION), BACKGROUND)
    for index, (caption, picture) in enumerate(panels.items()):
        picture = picture.crop(ImageChops.difference(picture, Image.new("RGB", picture.size, BACKGROUND)).getbbox())
        picture.thumbnail((PANEL - 16, PANEL - 16), Image.Resampling.LANCZOS)
        middle = index * PANEL + PANEL // 2
        row.paste(picture, (middle - picture.width // 2, (PANEL - picture.height) // 2))
        ImageDraw.Draw(row).text((middle, PANEL + 4), caption, "#dde1e8", ImageFont.load_default(16), anchor="ma")
    return row


def guide_2d():
    recipes = RULE_AND_PICTURE.findall((IMAGES / "../guide-2d.md").read_text(encoding="utf-8"))
    heros_rule = recipes[0][0]
    for config, asset, name in recipes:
        picture = preview(asset, heros_rule + config if asset == "hero.png" else config)
        yield name, side_by_side({"default": preview(asset), "outline": picture}) if "outline" in config else picture
    yield "2d-level.png", start_of_level()


def start_of_level():
    """Draw the ground's outlines over Tiled's own picture of the sample level."""
    source = FIXTURES / "platformer/level.tmx"
    with tempfile.TemporaryDirectory() as out:
        [level] = assetproc.build(source, out=out, cache=False).records[str(source)].levels
        run(["tmxrasterizer", "-platform", "offscreen", "--hide-layer", "Things", source, f"{out}/map.png"], check=True)
        picture = Image.new("RGBA", (960, level.size[1]), BACKGROUND)
        with Image.open(f"{out}/map.png") as tiles:
            picture.alpha_composite(tiles.convert("RGBA"))
    for shape in level.layer("Ground").shapes:
        for outline in shape.outlines:
            ImageDraw.Draw(picture).line([*outline.outer, outline.outer[0]], "white", 3, "curve")
    return picture.convert("RGB")


def guide_3d():
    config = "".join(re.findall(r"```toml\n(.*?)```", (IMAGES / "../guide-3d.md").read_text("utf-8"), re.DOTALL))
    models = {"static": "gate.obj", "dynamic": "table.glb", "character": "guard.glb"}
    yield "3d-colliders.png", side_by_side({kind: preview(name, config) for kind, name in models.items()})
    yield "3d-animation.png", side_by_side({"clips": robot_with("clips"), "bones": robot_with("bone capsules")})


def guide_xna():
    yield "xna.png", side_by_side({"boxes for the Tag": preview("tank.glb"), "markers": preview("ship.png")})


def guide_ci():
    with tempfile.TemporaryDirectory() as out:
        [gem] = assetproc.build(FIXTURES / "sprites/gem.png", out=out, cache=False).records.values()
    with Image.open(FIXTURES / "sprites/asteroid.png") as asteroid:
        outdated = [[x + asteroid.width / 2, y + asteroid.height / 2] for x, y in gem.frames[0].polygons[0]]
    before, stale = preview("gem.png"), preview("asteroid.png", f"sprite.shape = {outdated}")
    before.thumbnail((PANEL * gem.size[0] / asteroid.width,) * 2, Image.Resampling.LANCZOS)  # Match the rock's scale.
    yield (
        "ci-stale.png",
        side_by_side({"built": before, "new art: stale": stale, "built again": preview("asteroid.png")}),
    )


if __name__ == "__main__":
    for guide in (guide_2d, guide_3d, guide_xna, guide_ci):
        for name, picture in guide():
            picture.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)
