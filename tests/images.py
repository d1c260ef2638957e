"""Small images, drawn as text or with numpy."""

import io

import numpy as np
from PIL import Image

from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.settings.sprite import SpriteSettings

COLORS = {
    ".": (0, 0, 0, 0),
    "#": (200, 40, 40, 255),
    "b": (40, 40, 200, 255),
    "~": (200, 40, 40, 20),
    "M": (254, 0, 254, 255),
    "m": (254, 0, 254, 0),
    "K": (255, 0, 255, 255),
}


def picture(art):
    """From rows of the letters above, or from a mask."""
    if isinstance(art, str):
        return Image.fromarray(np.array([[COLORS[letter] for letter in row] for row in art.split()], np.uint8))
    return Image.fromarray(np.array([COLORS["."], COLORS["#"]], np.uint8)[np.asarray(art, np.uint8)])


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def png(art="## ##"):
    return saved(picture(art))


def blocks(size, *rects):
    """A mask of that width and height, solid in each (x, y, w, h)."""
    mask = np.zeros(size[::-1], bool)
    for x, y, width, height in rects:
        mask[y : y + height, x : x + width] = True
    return mask


def disc(size, radius):
    y, x = np.indices((size, size)) + 0.5 - size / 2
    return np.hypot(x, y) <= radius


def marked(mask, *markers):
    image = picture(mask)
    for marker in markers:
        image.putpixel(marker, COLORS["M"])
    return saved(image)


def measure(folder, data, name="a.png", atlases=(), **settings):
    """The result for one image, in this process, which is quick enough for hundreds of cases."""
    (folder / name).write_bytes(data)
    return measure_alone(AssetSpec(str(folder / name), SpriteSettings(**{"origin": "top-left"} | settings), atlases))


def boxes(result):
    assert result.record, result.diagnostics
    return [frame.box and (*frame.box.min, *frame.box.max) for frame in result.record.frames]


def codes(result):
    return [f"{diagnostic.severity} {diagnostic.code}" for diagnostic in result.diagnostics]
