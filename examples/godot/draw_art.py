"""Draws and models this game's art. Run it from anywhere: python examples/godot/draw_art.py"""

from pathlib import Path

import trimesh
from PIL import Image, ImageDraw
from trimesh.visual.material import PBRMaterial

ART = Path(__file__).parent / "art"
TILE, FRAME = 16, 32
INK, SKIN, TUNIC, HAT, STEEL = "#1d2440", "#f6c9a0", "#3f7fe0", "#ef4f52", "#eef3fb"
GRASS, EARTH, PEBBLE, WOOD, STRAW = "#4fb85a", "#a8693e", "#7c4a2f", "#c98c56", "#f7c63f"

# Each pose is how far the feet are apart, where the sword's tip is, and the rectangle that the sword hits.
POSES = [
    (2, (24, 14), None),  # He stands.
    (4, (25, 16), None),  # He runs.
    (1, (24, 15), None),
    (2, (21, 9), None),  # He lifts the sword, strikes for two frames, and recovers.
    (3, (30, 15), (21, 10, 31, 22)),
    (3, (31, 24), (21, 18, 31, 28)),
    (2, (25, 29), None),
]


def draw_hero():
    """Draw the sheet, and a mask of the same size whose red pixels are the sword's hit box."""
    sheet, mask = (Image.new("RGBA", (FRAME * len(POSES), FRAME)) for _ in range(2))
    for index, (stride, tip, hit) in enumerate(POSES):
        frame, box = (Image.new("RGBA", (FRAME, FRAME)) for _ in range(2))
        pen = ImageDraw.Draw(frame)
        pen.line([(14, 26), (15 - stride, 31)], INK, 2)
        pen.line([(16, 26), (15 + stride, 31)], INK, 2)
        pen.rectangle((11, 18, 20, 26), TUNIC, INK)
        pen.rounded_rectangle((11, 9, 20, 18), 2, SKIN, INK)
        pen.rectangle((12, 10, 19, 12), HAT)
        pen.point([(16, 14), (18, 14)], INK)
        pen.line([(20, 22), tip], STEEL, 2)
        pen.rectangle((19, 21, 21, 23), SKIN)
        if hit:
            ImageDraw.Draw(box).rectangle(hit, "#ff0000")
        sheet.paste(frame, (index * FRAME, 0))
        mask.paste(box, (index * FRAME, 0))
    sheet.save(ART / "hero.png", optimize=True)
    mask.save(ART / "hero.hit.png", optimize=True)


def draw_tiles():
    """Draw grass, earth, a ramp and a plank."""
    sheet = Image.new("RGBA", (4 * TILE, TILE))
    pen = ImageDraw.Draw(sheet)
    pen.rectangle((0, 0, 2 * TILE - 1, TILE - 1), EARTH)
    pen.rectangle((0, 0, TILE - 1, 3), GRASS)
    for step in range(TILE):
        x, top = 2 * TILE + step, TILE - 1 - step
        pen.line([(x, top), (x, TILE - 1)], EARTH)
        pen.line([(x, top), (x, top + 3)], GRASS)
    for x, y in ((3, 8), (10, 12), (20, 3), (27, 9), (19, 12), (43, 12)):
        pen.rectangle((x, y, x + 1, y + 1), PEBBLE)
    pen.rectangle((3 * TILE, 0, 4 * TILE - 1, 4), WOOD, PEBBLE)
    sheet.save(ART / "tiles.png", optimize=True)


def draw_dummy():
    image = Image.new("RGBA", (TILE, FRAME))
    pen = ImageDraw.Draw(image)
    pen.rectangle((7, 24, 8, 31), PEBBLE)
    pen.rounded_rectangle((2, 11, 13, 25), 3, STRAW, INK)
    pen.ellipse((4, 3, 11, 11), STRAW, INK)
    image.save(ART / "dummy.png", optimize=True)


def save_model(name, color, **boxes):
    scene = trimesh.Scene()
    for node, bounds in boxes.items():
        mesh = trimesh.creation.box(bounds=bounds)
        mesh.unmerge_vertices()  # Each face then has its own normals.
        mesh.visual = trimesh.visual.TextureVisuals(material=PBRMaterial(baseColorFactor=color, metallicFactor=0))
        scene.add_geometry(mesh, node_name=node, geom_name=node)
    scene.export(ART / name, include_normals=True)


if __name__ == "__main__":
    draw_hero()
    draw_tiles()
    draw_dummy()
    save_model("crate.glb", (170, 90, 35), Crate=[(-0.5, 0, -0.5), (0.5, 1, 0.5)])
    save_model("yard.glb", (90, 110, 130), Floor=[(-5, -0.5, -5), (5, 0, 5)], Dais=[(-1.5, 0, -1.5), (1.5, 0.75, 1.5)])
