"""Compare the size and the CPU time of our volumes with trimesh's.

    python benchmarks/fit_models.py [FOLDER] [--volumes obb,hull] [--max-triangles N] [--rings]

Each distinct geometry under FOLDER is measured by itself, where its node places it. Flat ones are left out: they have
no volume to compare. Without a folder, the geometries are seeded solids of the kinds that props are made of.

Both sides start from a mesh in memory and place its vertices. Our time also includes rounding to float32, verifying,
making the record, and reducing a hull to 64 vertices. trimesh does none of those. Neither time includes reading the
file or computing the shape's volume.

trimesh has no capsule, so the peer is its smallest cylinder with a half ball added at each end, or its sphere where
that is smaller. The peer for `hull` and `parts` is its exact hull, which has no limit on vertices.
"""

import argparse
import os
import time
from itertools import pairwise
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in a build; idle threads would count as CPU time

import numpy as np
import trimesh
from scipy.spatial import ConvexHull

from assetproc.diagnostics import AssetError
from assetproc.files.sources import Sources
from assetproc.formats.meshes import READERS
from assetproc.kinds.model.mesh import Mesh, placed_vertices
from assetproc.kinds.model.scene import read_scene
from assetproc.kinds.model.volumes import add_volumes
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Geometry, Model

TIE = 1e-3  # volumes within this fraction count as equal, since only ours carry a margin for float32 arithmetic
HULL_SIZES = 3, 8, 64, 256, np.inf  # times are also given by the number of vertices in the exact hull


def ball(radius):
    return 4 / 3 * np.pi * radius**3


def capsule(radius, length):
    return np.pi * radius**2 * length + ball(radius)


def hull(record):
    vertices = np.array(record.vertices, np.float32).astype(float)
    return np.linalg.det((vertices - vertices[0])[np.array(record.triangles)]).sum() / 6


def peer_sphere(points):
    center, _ = trimesh.nsphere.minimum_nsphere(points)
    return ball(np.linalg.norm(points - center, axis=1).max())


def peer_capsule(points):
    cylinder = trimesh.bounds.minimum_cylinder(points)
    return min(capsule(cylinder["radius"], cylinder["height"]), peer_sphere(points))


def peer_hull(points):
    return trimesh.convex.convex_hull(points - points[0])


# For each kind of volume, three functions: one measures our record, one fits with trimesh, and one measures that fit.
VOLUMES = {
    "min_sphere": (lambda sphere: ball(sphere.radius), peer_sphere, float),
    "obb": (lambda box: 8 * np.prod(box.half_extents), trimesh.bounds.oriented_bounds, lambda box: box[1].prod()),
    "capsule": (lambda it: capsule(it.radius, np.linalg.norm(np.subtract(it.a, it.b))), peer_capsule, float),
    "hull": (hull, peer_hull, lambda mesh: mesh.volume),
    "parts": (lambda parts: sum(map(hull, parts)), peer_hull, lambda mesh: mesh.volume),
}


def geometries_under(folder, max_triangles):
    """Yield the name and the mesh of each distinct geometry that is not flat."""
    seen = set()
    for path in sorted(path for path in folder.rglob("*") if path.suffix[1:].lower() in READERS):
        try:
            meshes = read_scene(Sources(str(path)), ModelSettings()).meshes
        except AssetError as error:
            print(f"skipped {path.relative_to(folder)}: {error}")
            continue
        for index, mesh in enumerate(meshes):
            points = placed_vertices(mesh)
            if len(points) <= 3 or len(mesh.triangles) > max_triangles or not np.isfinite(points).all():
                continue
            spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
            if spreads[2] > 1e-3 * spreads[0] and mesh.vertices.tobytes() not in seen:
                seen.add(mesh.vertices.tobytes())
                yield f"{path.relative_to(folder)} [{index}]", mesh


def seeded_geometries():
    """Yield named meshes as files store them: float32 and unwelded. A third of them are rotated."""
    random, make = np.random.default_rng(0), trimesh.creation

    def boxes(count):
        places = [trimesh.transformations.translation_matrix(place) for place in random.uniform(-1, 1, (count, 3))]
        return trimesh.util.concatenate([make.box(random.uniform(0.2, 2, 3), place) for place in places])

    kinds = {
        "box": lambda: boxes(1),
        "furniture": lambda: boxes(random.integers(2, 8)),
        "cylinder": lambda: make.cylinder(1, 2, sections=random.integers(6, 33)),
        "rock": lambda: trimesh.convex.convex_hull(random.normal(size=(random.integers(20, 400), 3))),
        "ball": lambda: make.uv_sphere(count=[random.integers(4, 13)] * 2),
    }
    for index in range(40):
        for kind, solid in kinds.items():
            corners = (solid().triangles.reshape(-1, 3) * random.uniform(0.5, 2, 3)).astype(np.float32)
            matrix = trimesh.transformations.random_rotation_matrix(random.random(3)) if index % 3 == 0 else np.eye(4)
            yield f"{kind} {index}", Mesh((kind,), None, corners, np.arange(len(corners)).reshape(-1, 3), matrix)


def timed(function, *arguments):
    """Call the function, and return its result and its CPU time in ms."""
    start = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - start)


def fit(volume, meshes):
    """Fit a volume to all the meshes. Return the first mesh's volume, and the total CPU time in ms."""
    geometry = Geometry(node="", path=[], material=None, triangles=0, box=None, sphere=None)
    model = Model(
        assetproc=1, source="", pose="bind", triangles=0, box=None, sphere=None, geometries=[geometry] * len(meshes)
    )
    (model, _), ms = timed(add_volumes, model, meshes, ModelSettings(volumes=(volume,)))
    return getattr(model.geometries[0], volume), ms


def fit_peer(volume, mesh):
    return timed(lambda: VOLUMES[volume][1](placed_vertices(mesh)))


def compare(volume, cases):
    measure, _, measure_peer = VOLUMES[volume]
    fit(volume, [cases[0][1]]), fit_peer(volume, cases[0][1])  # so that neither is charged for its imports
    ratios, times, counts = {}, [], []
    for name, mesh in cases:
        ours, ours_ms = fit(volume, [mesh])
        counts.append(len(ours) if volume == "parts" else 1)
        try:
            theirs, peer_ms = fit_peer(volume, mesh)
        except Exception as error:
            print(f"  trimesh raised {type(error).__name__} on {name}")
            continue
        times.append((len(ConvexHull(placed_vertices(mesh)).vertices), ours_ms, peer_ms))
        ratios[name] = measure(ours) / measure_peer(theirs)

    values, times = np.array(list(ratios.values())), np.array(times)
    print(
        f"{volume}: ours / trimesh median {np.median(values):.3f}, mean {values.mean():.3f}, best {values.min():.3f},"
        f" worst {values.max():.5f}; smaller on {(values < 1 - TIE).sum()}, larger on {(values > 1 + TIE).sum()}"
    )
    print_times("all", times)
    for low, high in pairwise(HULL_SIZES):
        title = f"hulls of {low + 1} to {high} vertices" if high < np.inf else "larger hulls"
        print_times(title, times[(low < times[:, 0]) & (times[:, 0] <= high)])
    if volume == "parts":
        print(f"  {np.mean(counts):.2f} parts on average; one part on {counts.count(1)}")
    for name in sorted(ratios, key=ratios.get, reverse=True)[:3]:
        if ratios[name] > 1 + TIE:
            print(f"  we lose by {ratios[name] - 1:.1%} on {name}")


def print_times(title, times):
    if len(times):
        (_, ours, theirs), (_, our_sum, their_sum) = np.median(times, axis=0), times.sum(axis=0)
        print(
            f"  {title} ({len(times)}): median CPU ms {ours:.2f} against {theirs:.2f}, {ours / theirs:.2f}x;"
            f" summed, {our_sum / their_sum:.2f}x"
        )


def time_rings(volumes):
    """Time large and heavily instanced rings. trimesh fits each node separately, and skips the whole model."""
    for around, across, nodes in (100, 50, 1), (1000, 500, 1), (25, 10, 1000):
        ring = trimesh.creation.torus(2, 0.5, around, across)
        turns = map(trimesh.transformations.random_rotation_matrix, np.random.default_rng(0).random((nodes, 3)))
        meshes = [Mesh(("ring",), None, np.array(ring.vertices), np.array(ring.faces), turn) for turn in turns]
        print(f"ring of {len(ring.faces):,} triangles, drawn by {nodes:,}:")
        for volume in volumes:
            line = f"  {volume}: {fit(volume, meshes)[1] / 1000:.2f} s CPU"
            if volume in ("obb", "hull"):
                line += f" against {sum(fit_peer(volume, mesh)[1] for mesh in meshes) / 1000:.2f}"
            print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--volumes", default=",".join(VOLUMES), help="default: %(default)s")
    parser.add_argument("--max-triangles", type=int, default=100_000, help="skip larger geometries")
    parser.add_argument("--rings", action="store_true", help="also time large and much-repeated meshes")
    options = parser.parse_args()
    volumes = options.volumes.split(",")
    if not set(volumes) <= set(VOLUMES):
        parser.error(f"--volumes takes {', '.join(VOLUMES)}")
    cases = list(geometries_under(options.folder, options.max_triangles) if options.folder else seeded_geometries())
    if not cases:
        parser.error(f"no solid geometry under {options.folder}")
    print(f"{len(cases)} geometries; trimesh {trimesh.__version__}")
    for volume in volumes:
        compare(volume, cases)
    if options.rings:
        time_rings(volumes)


if __name__ == "__main__":
    main()
