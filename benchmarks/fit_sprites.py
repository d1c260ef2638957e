"""How the polygons fit the PNG sprites in a folder, beside those of arcade, OpenCV and pymunk.

    python benchmarks/fit_sprites.py FOLDER [--max-side 256] [--pixels-per-meter 32]

Each tool is judged on its own pixel convention, moved into one where pixel (x, y) spans x to x + 1. A sprite counts
as cut off when solid area lies over half a pixel outside the shape, which forgives tools that trace pixel centres.
"""

import argparse
import os
import time
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in a build; idle threads would count as CPU time
os.environ.setdefault("ARCADE_HEADLESS", "1")

import cv2
import numpy as np
import pyb2d3
import pymunk
import pymunk.autogeometry
import shapely
from arcade import hitbox
from PIL import Image

from assetproc.kinds.sprite.fitting.methods import fit_shapes, request_shape
from assetproc.kinds.sprite.fitting.regions import Region
from assetproc.kinds.sprite.fitting.verify import verify_shapes
from assetproc.settings.sprite import SpriteSettings


def ours(method, pixels_per_meter, image, mask):
    region = Region(image.size, (0, 0), mask, (0, 0))
    fitted = fit_shapes([request_shape(region, SpriteSettings(method=method), pixels_per_meter)])
    verify_shapes(fitted)
    return fitted[0].shape.polygons


def arcade(algorithm, image, _):
    """Its points are from the image's centre, with y up."""
    return [np.array(algorithm.calculate(image)) * (1, -1) + np.divide(image.size, 2)]


def opencv(_, mask):
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = np.vstack(contours) + np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    hull = cv2.convexHull(corners.reshape(-1, 2).astype(np.float32))
    return [(cv2.approxPolyN(hull, 8, ensure_convex=True) if len(hull) > 8 else hull).reshape(-1, 2)]


def chipmunk(_, mask):
    """Marching squares through the pixels' centres, simplified by 1.5 px, then decomposed. It takes no holes."""
    padded = np.pad(mask, 1)
    height, width = padded.shape
    box = pymunk.BB(0, 0, width - 1, height - 1)
    lines = pymunk.autogeometry.march_hard(
        box, width, height, 0.5, lambda at: float(padded[round(at[1]), round(at[0])])
    )
    pieces = []
    for line in lines:
        simple = pymunk.autogeometry.simplify_curves(line, 1.5)
        if len(simple) > 3 and shapely.Polygon(simple).is_valid and pymunk.area_for_poly(simple[:-1]) > 0:
            pieces += pymunk.autogeometry.convex_decomposition(simple, 1.5)
    return [np.array(piece[:-1]) - 0.5 for piece in pieces]


def sprites(folder, max_side):
    for path in sorted(folder.rglob("*.png")):
        image = Image.open(path).convert("RGBA")
        mask = np.asarray(image)[..., 3] > 0
        if max(image.size) <= max_side and mask.any():
            y, x = np.nonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))), axis=1))
            yield image, mask, shapely.union_all(shapely.box(x[::2], y[::2], x[1::2], y[::2] + 1))


def judge(tool, image, mask, solid, pixels_per_meter):
    start = time.process_time()
    rings = tool(image, mask)
    milliseconds = 1000 * (time.process_time() - start)
    shape = shapely.union_all([shapely.make_valid(shapely.Polygon(ring)) for ring in rings if len(ring) >= 3])
    metres = [np.ascontiguousarray(ring, np.float32) / np.float32(pixels_per_meter) for ring in rings]
    return (
        not shape.buffer(0.501, join_style="mitre").covers(solid),
        not all(3 <= len(ring) <= 8 and pyb2d3.compute_hull(ring).count == len(ring) for ring in metres),
        shape.difference(solid.envelope.buffer(0.01, join_style="mitre")).area > 0,
        len(rings),
        shape.area / solid.area,
        milliseconds,
    )


def judge_all(tool, cases, pixels_per_meter):
    """In another process, since a peer may crash. Those sprites are left out of its figures."""
    pool = ProcessPoolExecutor(1)
    for case in cases:
        try:
            yield pool.submit(judge, tool, *case, pixels_per_meter).result()
        except BrokenProcessPool:
            pool = ProcessPoolExecutor(1)
    pool.shutdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--max-side", type=int, default=256, help="larger images are sheets and backdrops")
    parser.add_argument("--pixels-per-meter", type=float, default=32)
    options = parser.parse_args()
    cases = list(sprites(options.folder, options.max_side))
    if not cases:
        parser.error(f"no PNG sprite under {options.folder}")
    tools = {
        "assetproc hull": partial(ours, "hull", options.pixels_per_meter),
        "assetproc outline": partial(ours, "outline", options.pixels_per_meter),
        "arcade simple": partial(arcade, hitbox.algo_simple),
        "arcade detailed": partial(arcade, hitbox.algo_detailed),
        "OpenCV approxPolyN": opencv,
        "pymunk": chipmunk,
    }
    print("| Tool | Sprites | Cuts off art | Box2D alters | Leaves the box | Polygons | Area / solid | CPU ms |")
    for name, tool in tools.items():
        rows = list(judge_all(tool, cases, options.pixels_per_meter))
        cuts, unfit, leaves, pieces, area, ms = np.mean(rows, axis=0)
        shares = f"{cuts:.1%} | {unfit:.1%} | {leaves:.1%}"
        print(f"| {name} | {len(rows)} | {shares} | {pieces:.2f} | {area:.3f} | {ms:.2f} |", flush=True)


if __name__ == "__main__":
    main()
