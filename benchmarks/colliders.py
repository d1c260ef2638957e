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
            ("A million triangles", terrain, "mesh"),
        ):
            with tempfile.TemporaryDirectory() as folder:
                make().export(path := Path(folder, "model.glb"))
                time_build(title, path, collider)
