"""Seeded assets for the speed benchmark."""

import io
import json

import numpy as np
import trimesh
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter


def sprite(random, side):
    """A few shaded, overlapping ovals."""
    image = Image.new("RGBA", (side, side))
    for _ in range(4):
        center, radii = random.uniform(0.3, 0.7, 2) * side, random.uniform(0.08, 0.3, 2) * side
        color = (*random.integers(0, 250, 3).tolist(), 255)
        ImageDraw.Draw(image).ellipse([*(center - radii), *(center + radii)], color, (20, 20, 40, 255), 1 + side // 64)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def sprites(folder, count, sides=(16, 32, 64, 128)):
    random = np.random.default_rng(0)
    for index in range(count):
        (folder / f"{index}.png").write_bytes(sprite(random, sides[index % len(sides)]))


def sheet(folder, count, side=16):
    """Write one image of `count` different frames, in rows of 128 or fewer."""
    random, columns = np.random.default_rng(0), min(count, 128 if count % 128 == 0 else 100)
    image = Image.new("RGBA", (columns * side, count // columns * side))
    for index in range(count):
        image.paste(Image.open(io.BytesIO(sprite(random, side))), (index % columns * side, index // columns * side))
    image.save(folder / "sheet.png")


def tile_masks(side):
    """Return a block, two ramps, a ledge, a block with tufts and a bush."""
    y, x = np.indices((side, side))
    tufts = y >= np.where(x % 5 == 0, 0, side // 10)
    return [x >= 0, x + y >= side - 1, y >= x, y < side // 4, tufts, np.hypot(x - side / 2, y - side) < side / 2]


def save_mask(mask, path):
    Image.fromarray(np.uint8(mask[..., None] * (90, 160, 60, 255))).save(path)


def tileset(folder, count):
    """Write a tileset in which no two tiles are quite alike, since each lacks one pixel."""
    random, masks = np.random.default_rng(0), tile_masks(32)
    tiles = [masks[index % len(masks)].copy() for index in range(count)]
    for tile in tiles:
        tile[tuple(random.integers(32, size=2))] = False
    save_mask(np.block([tiles[start : start + 50] for start in range(0, count, 50)]), folder / "tiles.png")


def level(folder, count, is_noise=False):
    """Write a square Tiled map of about `count` cells: caves with a ramp on each step, or else scattered blocks."""
    side, random = round(count**0.5), np.random.default_rng(0)
    ids = (random.random((side, side)) < 0.3).astype(int)
    if not is_noise:
        solid = gaussian_filter(random.random((side, side)), 3) > 0.5
        is_on_floor = ~solid & np.roll(solid, -1, axis=0)
        ids = np.select(
            [solid, is_on_floor & np.roll(solid, -1, axis=1), is_on_floor & np.roll(solid, 1, axis=1)], [1, 2, 3]
        )
    save_mask(np.hstack(tile_masks(16)), folder / "tiles.png")
    size, cell = f'width="{side}" height="{side}"', 'tilewidth="16" tileheight="16"'
    (folder / "level.tmx").write_text(
        f'<map version="1.8" orientation="orthogonal" {size} {cell}><tileset firstgid="1" name="tiles" {cell}>'
        f'<image source="tiles.png" width="96" height="16"/></tileset><layer id="1" name="Ground" {size}>'
        f'<data encoding="csv">{",".join(map(str, ids.ravel()))}</data></layer></map>'
    )


def atlas_pages(folder, count):
    """One description of that many pages, each of 8 by 8 frames."""
    random, pages = np.random.default_rng(0), []
    for page in range(count):
        image, frames = Image.new("RGBA", (128, 128)), []
        for index in range(64):
            x, y = index % 8 * 16, index // 8 * 16
            image.paste(Image.open(io.BytesIO(sprite(random, 16))), (x, y))
            frames.append({"filename": f"{page}-{index}", "frame": {"x": x, "y": y, "w": 16, "h": 16}})
        image.save(folder / f"page-{page}.png")
        pages.append({"image": f"page-{page}.png", "size": {"w": 128, "h": 128}, "frames": frames})
    (folder / "atlas.json").write_text(json.dumps({"textures": pages}))


def small_glbs(folder, count):
    random = np.random.default_rng(0)
    for index in range(count):
        scene = trimesh.Scene()
        for _ in range(3):
            place = trimesh.transformations.random_rotation_matrix(random.random(3))
            scene.add_geometry(trimesh.creation.icosphere(2, random.uniform(0.5, 2)), transform=place)
        scene.export(folder / f"{index}.glb")


def terrain(columns, rows):
    """The vertices and the 2 * columns * rows triangles of a rough square."""
    z, x = np.indices((rows + 1, columns + 1)).reshape(2, -1)
    vertices = np.column_stack([x / columns, np.random.default_rng(0).random(len(x)) / 10, z / rows])
    first = np.flatnonzero((x < columns) & (z < rows))[:, None]
    return vertices, (first + np.array([0, columns + 1, 1, 1, columns + 1, columns + 2])).reshape(-1, 3)


def large_glb(folder):
    trimesh.Trimesh(*terrain(1000, 1000), process=False).export(folder / "terrain.glb")


def large_obj(folder):
    vertices, triangles = terrain(1000, 500)
    with open(folder / "terrain.obj", "w") as file:
        np.savetxt(file, vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, vertices[:, ::2], "vt %.6f %.6f")
        np.savetxt(file, vertices / np.linalg.norm(vertices + 1e-9, axis=1)[:, None], "vn %.4f %.4f %.4f")
        np.savetxt(file, triangles.repeat(3, axis=1) + 1, "f" + " %d/%d/%d" * 3)


def many_nodes(folder, count):
    scene = trimesh.Scene(trimesh.creation.box())
    (box,) = scene.geometry
    for index in range(count - 1):
        scene.graph.update(
            f"box{index}", matrix=trimesh.transformations.translation_matrix((index, 0, 0)), geometry=box
        )
    scene.export(folder / "boxes.glb")


def many_objects(folder, count):
    lines = (f"o part{n}\nv {n} 0 0\nv {n} 1 0\nv {n} 0 1\nf -3 -2 -1\n" for n in range(count))
    (folder / "parts.obj").write_text("".join(lines))


def godot_project(folder, count, with_scenes=True):
    """A sheet for each three scenes. Every scene has a sprite, forty other nodes, and an instance of another scene."""
    (folder / "art").mkdir()
    sprites(folder / "art", count // 3, sides=(32,))
    (folder / "scenes").mkdir()
    if with_scenes:
        (folder / "project.godot").write_text("config_version=5\n")
        for index in range(count):
            (folder / f"scenes/{index}.tscn").write_text(godot_scene(index // 3, max(0, index - 1) // 2))


def godot_scene(image, instanced, x=0):
    others = (f'[node name="n{n}" type="Node2D" parent="."]\nposition = Vector2({x}, {n})\n' for n in range(40))
    return (
        f'[gd_scene format=3]\n[ext_resource type="Texture2D" path="res://art/{image}.png" id="1"]\n'
        f'[ext_resource type="PackedScene" path="res://scenes/{instanced}.tscn" id="2"]\n'
        '[node name="Root" type="Sprite2D"]\ntexture = ExtResource("1")\nhframes = 2\n'
        '[node name="Child" parent="." instance=ExtResource("2")]\n' + "".join(others)
    )
