"""Draws an asset in this process, and finds things in the picture."""

import io
import json

import numpy as np
from PIL import Image

from assetproc.gallery.drawing import draw
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone

CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
FACES = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]


def _draw(path, data, settings, atlases=()):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    spec = AssetSpec(str(path), settings, atlases)
    result = measure_alone(spec)
    assert result.record, result.diagnostics
    return draw(spec, result.record, [found.code for found in result.diagnostics])


def drawn(*arguments):
    """Write a file and draw it. Return the picture's pixels and the card's figures."""
    png, _, figures = _draw(*arguments)
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")), figures


def viewer_data(*arguments):
    """Write a file and draw it. Return the data that the viewer loads."""
    return json.loads(_draw(*arguments).script.removeprefix(b"assetprocLoaded(").removesuffix(b");\n"))


def where(pixels, *colors):
    return np.any([(pixels == color[:3]).all(axis=2) for color in colors], axis=0)


def extent(mask):
    """Return the left, top, right and bottom of the pixels that are set."""
    ys, xs = mask.nonzero()
    return np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1])


def blocks_obj(*blocks, apart=False):
    """Return an OBJ of blocks, each given as (corner, size). With `apart`, each block is a geometry of its own."""
    lines = []
    for index, (corner, size) in enumerate(blocks):
        lines += [f"o block{index}"] if apart else []
        lines += ["v {} {} {}".format(*np.add(corner, np.multiply(size, unit))) for unit in CORNERS]
        lines += ["f " + " ".join(str(int(number) - 9) for number in face.split()) for face in FACES]
    return "\n".join(lines) + "\n"


WALL = blocks_obj(((0, 0, 0), (1, 3, 1)), ((3, 0, 0), (1, 3, 1)), ((0, 3, 0), (4, 1, 1)))  # with a doorway
ELL = blocks_obj(((0, 0, 0), (4, 1, 1)), ((0, 1, 0), (1, 2, 1)), ((0, 0, 1), (1, 1, 1)))
