"""Small game projects, for the tests of what a build takes from them."""

import numpy as np

from tests.images import disc, png

PLAIN = png(np.ones((32, 64)))  # its pixels suggest nothing
STRIP = png(np.hstack([disc(16, 6)] * 4))


def scene(*lines, images="a"):
    """As Godot 4 writes one. Each letter is an image's name and id."""
    external = (f'[ext_resource type="Texture2D" path="res://art/{name}.png" id="{name}"]' for name in images)
    return "\n".join(["[gd_scene format=3]", *external, *lines, ""])


def sprite(*lines, image="a", name=None):
    return "\n".join(
        [f'[node name="{name or image}" type="Sprite2D" parent="."]', f'texture = ExtResource("{image}")', *lines]
    )


def regions(image, *rects):
    return "\n".join(
        f'[sub_resource type="AtlasTexture" id="{image}{index}"]\natlas = ExtResource("{image}")\nregion = Rect2{rect}'
        for index, rect in enumerate(rects)
    )


def cuts(game, files, images, warnings=()):
    """Return each image's frames after a plain build, which must give just those warnings."""
    for name, content in ({f"art/{name}.png": PLAIN for name in images} | files).items():
        game.write(name, content)
    assert [code for _, code in game.codes("build", ".")] == list(warnings)
    return {name: [tuple(frame["rect"]) for frame in game.sidecar(f"art/{name}.png")["frames"]] for name in images}


def grid(width, height, columns, rows=1, start=(0, 0), spacing=(0, 0)):
    xs = [start[0] + column * (width + spacing[0]) for column in range(columns)]
    return [(x, start[1] + row * (height + spacing[1]), width, height) for row in range(rows) for x in xs]
