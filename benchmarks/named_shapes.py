"""What three named shapes add to the cost of 1,000 frames.

    python benchmarks/named_shapes.py

Makes its own sheet, and prints the least CPU time of several runs.
Starting Python is left out, as it would flatter the ratio.
"""

import io
import tempfile
import time
from pathlib import Path

import inputs
import numpy as np
from PIL import Image

from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.project.config.values import asset_settings, checked
from assetproc.settings import Settings
from assetproc.sidecar.codec import encode

SIDE, COLUMNS, ROWS = 48, 40, 25
RUNS = 5
MOST = 4
COLORS = {"hit": "#ff0000", "hurt": "#00ff00", "push": "#0000ff"}
CASES = {
    "No named shape": {},
    "A steady body and feet, and a hit box from a mask": {
        "body": {"method": "capsule", "steady": "all", "core": 0.5},
        "feet": {"method": "box", "steady": "all", "core": 0.5, "crop": [0, 0.9, 1, 1]},
        "hit": {"method": "box", "mask": "mask.png", "color": COLORS["hit"]},
    },
    "Three boxes from a mask": {name: {"mask": "mask.png", "color": color} for name, color in COLORS.items()},
    "Three more hulls of the art": {name: {"grow": pixels} for pixels, name in enumerate(COLORS, -1)},
}


def draw(folder):
    random = np.random.default_rng(0)
    sheet, mask = (Image.new("RGBA", (COLUMNS * SIDE, ROWS * SIDE)) for _ in range(2))
    for row, column in np.ndindex(ROWS, COLUMNS):
        sheet.paste(Image.open(io.BytesIO(inputs.sprite(random, SIDE))), (column * SIDE, row * SIDE))
        for third, color in enumerate(COLORS.values()):
            x, y = column * SIDE + third * SIDE // 3, row * SIDE + int(random.integers(24))
            mask.paste(color, (x, y, x + int(random.integers(4, 16)), y + int(random.integers(4, 24))))
    sheet.save(folder / "sheet.png")
    mask.save(folder / "mask.png")


def seconds(folder, shapes):
    settings = asset_settings(Settings(), checked({"sprite.grid": [SIDE, SIDE], "sprite.shapes": shapes}, "", ""))
    start = time.process_time()
    record = measure_alone(AssetSpec(str(folder / "sheet.png"), settings.sprite)).record
    encode(record, "json")
    spent = time.process_time() - start
    assert all(frame.shapes.keys() == shapes.keys() for frame in record.frames)
    return spent


def main():
    with tempfile.TemporaryDirectory() as scratch:
        draw(Path(scratch))
        least = np.min([[seconds(Path(scratch), shapes) for shapes in CASES.values()] for _ in range(RUNS)], axis=0)
    for name, spent in zip(CASES, least, strict=True):
        ratio = spent / least[0]
        print(f"{name:50} {spent:5.2f} s = {ratio:4.2f}x  at most {MOST}x: {'met' if ratio <= MOST else 'MISSED'}")


if __name__ == "__main__":
    main()
