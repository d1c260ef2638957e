"""Seeded assets for the speed benchmark."""

import io
import json

import numpy as np
import trimesh
from PIL import Image, ImageDraw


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
