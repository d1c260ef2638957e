"""Measure the time, memory and fit of `--collider`. Needs Linux.

    python benchmarks/colliders.py [--props FOLDER] [--level FILE]

With no options, it generates its own models and times whole builds of them. CPU and memory include the worker process.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, product, starmap
from pathlib import Path
from statistics import fmean, median

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import inputs
import numpy as np
import trimesh

import assetproc.kinds.model.colliders.choice  # noqa: F401 (so that the first prop is not charged for the import)
from assetproc.files.sources import Sources
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings


def chair():
    """Make a chair of about 1,000 triangles, in six separate shells."""
    legs = [
        trimesh.creation.cylinder(0.03, segment=[(x, 0, z), (0.9 * x, 0.45, 0.9 * z)], sections=40)
        for x in (-0.2, 0.2)
        for z in (-0.2, 0.2)
    ]
    boards = ((-0.25, 0.45, -0.25), (0.25, 0.5, 0.25)), ((-0.25, 0.5, -0.25), (0.25, 1, -0.2))
    boards = [trimesh.creation.box(bounds=board).subdivide().subdivide() for board in boards]
    return trimesh.util.concatenate(legs + boards)


def chairs():
    scene, random = trimesh.Scene({"chair": chair()}), np.random.default_rng(0)
    for index in range(999):
        place = trimesh.transformations.rotation_matrix(random.uniform(0, 7), (0, 1, 0), (index, 0, 0))
        scene.graph.update(f"chair {index}", matrix=place, geometry="chair")
    return scene


def block(low, high):
    return trimesh.creation.box(bounds=[low, high])


def house(random):
    """Make walls with a doorway, a roof, and rows of window frames and sills."""
    width, height, depth = random.uniform((5, 3, 5), (10, 8, 9))
    walls = [((0, 0, 0), (2, height, 0.3)), ((3, 0, 0), (width, height, 0.3)), ((2, 2.2, 0), (3, height, 0.3))]
    walls += [((x, 0, 0.3), (x + 0.3, height, depth)) for x in (0, width - 0.3)]
    walls += [((0, 0, depth), (width, height, depth + 0.3))]
    places = [(y, z) for y in np.arange(1, height - 1, 2.5) for z in np.arange(1, depth - 1, 1.5)]
    for x, (y, z) in product((-0.1, width), places):
        walls += [((x, y, z), (x + 0.1, y + 1, z + 0.8)), ((x - 0.1, y - 0.1, z - 0.1), (x + 0.2, y, z + 0.9))]
    eaves = [(x, height, z) for x in (-0.4, width + 0.4) for z in (-0.4, depth + 0.7)]
    roof = trimesh.convex.convex_hull([*eaves, (width / 2, height + 2, 0), (width / 2, height + 2, depth)])
    return trimesh.util.concatenate([roof, *starmap(block, walls)])


def rock(random):
    mesh = trimesh.creation.icosphere(2)
    mesh.vertices *= random.uniform(0.85, 1.15, (len(mesh.vertices), 1)) * random.uniform(0.5, 1.5, 3)
    return mesh


def tree(random):
    height = random.uniform(2, 4)
    trunk = trimesh.creation.cylinder(0.2, segment=[(0, 0, 0), (0, height, 0)], sections=12)
    crowns = [rock(random).apply_translation((x, height + random.uniform(0, 1), 0)) for x in (-0.6, 0.6)]
    return trimesh.util.concatenate([trunk, *crowns])


def stairs(random):
    rise, run = random.uniform((0.15, 0.25), (0.25, 0.5))
    steps = [
        block((0, 0, step * run), (2, (step + 1) * rise, (step + 1) * run)) for step in range(random.integers(3, 9))
    ]
    return trimesh.util.concatenate(steps)


def street(random):
    length = random.uniform(8, 20)
    pavements = [block((x, 0, 0), (x + 1.5, 0.15, length)) for x in (0, 8.5)]
    return trimesh.util.concatenate([block((0, -0.3, 0), (10, 0, length)), *pavements]).subdivide()


def fountain(random):
    radius = random.uniform(1, 2)
    profile = [(0, 0), (radius, 0), (radius, 0.6), (radius - 0.2, 0.6), (radius - 0.2, 0.2), (0.2, 0.2), (0, 1.5)]
    upright = trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))
    return trimesh.creation.revolve(profile, sections=24, transform=upright)


def town():
    """Make 40 different meshes, and place them until there are 30,000 triangles."""
    scene, random = trimesh.Scene(), np.random.default_rng(0)
    makers = [house] * 4 + [rock, tree, stairs, street, fountain, lambda r: chair().apply_scale(r.uniform(1, 1.5, 3))]
    meshes, triangles = [make(random) for make in makers * 4], 0
    for index, mesh in enumerate(cycle(meshes)):
        place = trimesh.transformations.rotation_matrix(random.uniform(0, 7), (0, 1, 0), (10 * index, 0, 0))
        scene.geometry[name := f"mesh {index % len(meshes)}"] = mesh
        scene.graph.update(f"node {index}", matrix=place, geometry=name)
        if (triangles := triangles + len(mesh.faces)) >= 30_000:
            break
    return scene


def terrain():
    return trimesh.Trimesh(*inputs.terrain(1000, 500), process=False)


def time_build(title, path, collider):
    with tempfile.TemporaryDirectory() as out:
        build = [sys.executable, "-m", "assetproc", "build", path, "--collider", collider, "--out", out, "--no-cache"]
        command = [
            sys.executable,
            Path(__file__).with_name("launch.py"),
            "memory",
            *build,
            "--no-config",
            "--root",
            path.parent,
        ]
        used = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    print(f"{title}, {collider}: {used['CPU']:.1f} s CPU, {used['memory'] / 2**20:.0f} MiB", flush=True)


def fit_props(folder):
    counts, seconds, loose = [], [], 0
    for path in sorted(folder.rglob("*.glb")):
        start = time.process_time()
        model, warnings = measure_model(Sources(str(path)), ModelSettings(collider="dynamic"))
        seconds.append(time.process_time() - start)
        counts.append(len(model.colliders))
        loose += any(warning.code == "loose-fit" for warning in warnings)
        gap = model.collider_gap / np.linalg.norm(np.subtract(model.box.max, model.box.min))
        kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(each.type for each in model.colliders).items())
        print(f"{path.name}: {model.triangles} triangles, {kinds}, gap {gap:.1%}, {seconds[-1]:.2f} s", flush=True)
    print(f"{fmean(counts):.2f} colliders each, and {loose} loose")
    print(f"CPU: median {median(seconds):.2f} s, at most {max(seconds):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--props", type=Path, help="a folder of GLB files, to fit as dynamic")
    parser.add_argument("--level", type=Path, help="a model, to build as static")
    arguments = parser.parse_args()
    if arguments.props:
        fit_props(arguments.props)
    if arguments.level:
        time_build(arguments.level.name, arguments.level, "static")
    if not (arguments.props or arguments.level):
        for title, make, collider in (
            ("A chair of 1,024 triangles", chair, "dynamic"),
            ("1,000 nodes that draw that chair", chairs, "static"),
            ("A town of 30,000 triangles in 40 different meshes", town, "static"),
            ("A million triangles", terrain, "mesh"),
        ):
            with tempfile.TemporaryDirectory() as folder:
                make().export(path := Path(folder, "model.glb"))
                time_build(title, path, collider)
