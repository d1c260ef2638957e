"""Small assets whose shapes are known exactly."""

import io
import json

import trimesh
from PIL import Image

AWKWARD = 'a "b" [c] <d>&amp; \\e;f=%é 😀'  # quotes, brackets, markup, and what ends a line in some format


def picture(size, *blocks):
    """Clear, but for blocks given as (left, top, right, bottom)."""
    image = Image.new("RGBA", size)
    for block in blocks:
        image.paste((200, 40, 40, 255), block)
    return image


def png(size, *blocks):
    return saved(picture(size, *blocks))


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def ring(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def atlas(*frames):
    """TexturePacker's JSON. Each frame is a name, (x, y, w, h), and perhaps more fields."""
    entries = [
        {"filename": name, "frame": dict(zip("xywh", rect, strict=True)), **dict(*more)} for name, rect, *more in frames
    ]
    return json.dumps({"frames": entries})


def write_packed(game, stem):
    """Three frames: plain; trimmed from 20x12 at (9, 3); and 8x4 stored on its side, with art at (0, 0, 3, 2)."""
    trim = {"trimmed": True, "spriteSourceSize": {"x": 9, "y": 3, "w": 6, "h": 5}, "sourceSize": {"w": 20, "h": 12}}
    frames = ("plain", (0, 0, 8, 8)), ("trimmed", (10, 0, 6, 5), trim), ("turned", (20, 0, 8, 4), {"rotated": True})
    game.write(f"{stem}.png", png((32, 8), (1, 2, 5, 8), (10, 0, 16, 5), (22, 0, 24, 3)))
    game.write(f"{stem}.json", atlas(*frames))


def obj(**objects):
    """Each object is a list of points, all of which its triangles use."""
    lines = []
    for name, points in objects.items():
        lines += [f"o {name}", *(f"v {x} {y} {z}" for x, y, z in points)]
        lines += [f"f {first} {first + 1} {first + 2}" for first in range(-len(points), -2)]
    return "\n".join(lines) + "\n"


def write_hero(game):
    """Two 32x32 frames of a trunk at (10, 8, 18, 32). The second has a hit, a circle of radius 5 about (25, 14)."""
    game.write("hero.png", png((64, 32), (10, 8, 18, 32), (42, 8, 50, 32)))
    game.write("hit.png", png((64, 32), (53, 11, 61, 17)))
    config = f"""
        [[rule]]
        match = "hero.png"
        sprite.grid = [32, 32]
        sprite.method = "none"
        [rule.sprite.shapes.body]
        method = "capsule"
        steady = "all"
        friction = 0.5
        restitution = 0.25
        category = 2
        collides_with = 0xFFFFFFFD
        [rule.sprite.shapes]
        feet = {{ method = "box", steady = "all", crop = [0, 0.75, 1, 1], sensor = true }}
        '{AWKWARD}' = {{ method = "circle", mask = "hit.png", sensor = true }}
    """
    game.write("assetproc.toml", config)


def write_sliced(game):
    """A 16x8 frame with art at (0, 2, 10, 6), and Aseprite's JSON with a slice at (12, 1, 15, 5)."""
    grip = {"name": "grip", "keys": [{"frame": 0, "bounds": {"x": 12, "y": 1, "w": 3, "h": 4}}]}
    meta = {"app": "https://www.aseprite.org/", "image": "sword.png", "slices": [grip]}
    game.write("sword.png", png((16, 8), (0, 2, 10, 6)))
    game.write("sword.json", json.dumps(json.loads(atlas(("sword", (0, 0, 16, 8)))) | {"meta": meta}))


def write_tiles(game):
    """8x8 tiles with a margin of 1 and a spacing of 2: a block, a one-way ledge, a decoration and a ball."""
    game.write("tiles.png", png((20, 20), (1, 2, 9, 9), (11, 1, 19, 3), (3, 13, 7, 17), (13, 13, 17, 17)))
    rules = {1: "one_way = true", 2: 'method = "none"', 3: 'method = "circle"'}
    config = "sprite = { grid = [8, 8], margin = 1, spacing = 2, snap = 1 }\n" + "".join(
        f'[[rule]]\nmatch = "tiles.png"\nframes = ["{index}"]\nsprite.{line}\n' for index, line in rules.items()
    )
    game.write("assetproc.toml", config)


def write_crate(game):
    """A cube of art, an artist's collider of each kind along x, and a node that is not to be imported."""
    capsule = trimesh.creation.capsule(height=6, radius=1, count=[8, 8])
    capsule.apply_transform(trimesh.geometry.align_vectors([0, 0, 1], [1, 2, 2]))
    meshes = {
        "Crate": trimesh.creation.box(bounds=[(0, 0, -9), (1, 1, -8)]),
        "UCX_Crate_00": trimesh.convex.convex_hull([(0, 0, 0), (3, 0, 0), (0, 3, 0), (0, 0, 3)]),
        "UBX_Crate_01": trimesh.creation.box(bounds=[(10, 0, 0), (12, 4, 6)]),
        "USP_Crate_02": trimesh.creation.icosphere(1).apply_translation((20, 0, 0)),
        "UCP_Crate_03": capsule.apply_translation((31, 2, 2)),
        "Ramp-colonly": trimesh.Trimesh([(40, 0, 0), (40, 0, 4), (44, 0, 0)], [(0, 1, 2)]),
        "Guide-noimp": trimesh.creation.box(bounds=[(50, 0, 0), (51, 1, 1)]),
    }
    lines = []
    for name, mesh in meshes.items():
        lines += [f"o {name}", *(f"v {x} {y} {z}" for x, y, z in mesh.vertices)]
        lines += [f"f {a} {b} {c}" for a, b, c in mesh.faces - len(mesh.vertices)]
    game.write("crate.obj", "\n".join(lines) + "\n")
