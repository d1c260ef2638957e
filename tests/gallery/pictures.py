"""Draws an asset in this process, and finds things in the picture."""

import io

import numpy as np
from PIL import Image

from assetproc.gallery.drawing import draw
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone

CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
FACES = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]


def drawn(path, data, settings, atlases=()):
    """The pixels, and the figures."""
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    spec = AssetSpec(str(path), settings, atlases)
    result = measure_alone(spec)
    assert result.record, result.diagnostics
    png, _, figures = draw(spec, result.record, [found.code for found in result.diagnostics])
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")), figures


def where(pixels, *colors):
    return np.any([(pixels == color[:3]).all(axis=2) for color in colors], axis=0)


def extent(mask):
    """Left, top, right and bottom."""
    ys, xs = mask.nonzero()
    return np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1])


def blocks_obj(*blocks, apart=False):
    """An OBJ of blocks, each (corner, size): one geometry, or one for each."""
    lines = []
    for index, (corner, size) in enumerate(blocks):
        lines += [f"o block{index}"] if apart else []
        lines += ["v {} {} {}".format(*np.add(corner, np.multiply(size, unit))) for unit in CORNERS]
        lines += ["f " + " ".join(str(int(number) - 9) for number in face.split()) for face in FACES]
    return "\n".join(lines) + "\n"


WALL = blocks_obj(((0, 0, 0), (1, 3, 1)), ((3, 0, 0), (1, 3, 1)), ((0, 3, 0), (4, 1, 1)))  # with a doorway
