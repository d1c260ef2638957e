"""Measures the CPU time of a game's queries in Python, and in C# where Mono or .NET is installed.

    python benchmarks/queries.py                             # 2D maps of 100x100 and of 1,000x1,000 cells
    python benchmarks/queries.py MODEL [--collider static]   # a 3D level

Rays start anywhere in the level, go any way and have no end. Each box or capsule is sunk a little into a surface.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import ndimage

import assetproc

HERE = Path(__file__).resolve().parent
TILESET = HERE.parent / "fixtures/platformer"
SOURCES = [HERE / "Queries.cs", HERE.parent / "tests/runtime/csharp/Xna.cs"]
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework><RollForward>Major</RollForward>
<UseAppHost>false</UseAppHost></PropertyGroup></Project>"""
COMMAND = [sys.executable, "-m", "assetproc"]
IDENTITY = np.eye(4).ravel().tolist()
COUNT, RADIUS, HEIGHT = 2000, 0.4, 1.8  # A capsule is the size of a person, in metres.
TILE, BOX = 32, (18, 40)
RAMP, EARTH, MIRRORED = 2, 5, 1 << 31  # tile ids in the sample game's tileset


def caves(side):
    """Return the tile ids of random caves, which have a ramp on each step."""
    solid = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(side, side)), 2) > 0
    on_ground = ~solid & np.roll(solid, -1, axis=0)
    rising, falling = on_ground & np.roll(solid, -1, axis=1), on_ground & np.roll(solid, 1, axis=1)
    return np.select([solid, rising, falling], [EARTH, RAMP, RAMP | MIRRORED])


def floors(side):
    """Return the tile ids of floors that span the map, so that each merges into one long polygon."""
    return np.tile(EARTH * (np.arange(side) % 4 == 3)[:, None], side)


def build(source, folder, *options):
    out = folder / "out" / source.name
    options = ["--out", out, "--root", source.parent, "--format", "msgpack", "--no-cache", "--quiet", *options]
    subprocess.run([*COMMAND, "build", source, *options], check=True)
    return out / f"{source.name}.bounds.msgpack"


def build_map(cells, path):
    size = f'width="{len(cells)}" height="{len(cells)}"'
    path.write_text(
        f'<map orientation="orthogonal" {size} tilewidth="{TILE}" tileheight="{TILE}">'
        f'<tileset firstgid="1" source="tiles.tsx"/><layer name="Ground" {size}>'
        f'<data encoding="csv">{",".join(map(str, cells.ravel().tolist()))}</data></layer></map>'
    )
    return build(path, path.parent)


def timed(query, cases):
    """Return the time of one query in the fastest of five rounds, and how many of the queries found something."""
    times = []
    for _ in range(5):
        start = time.process_time()
        hits = sum(bool(query(*case)) for case in cases)
        times.append((time.process_time() - start) / len(cases))
    return min(times), hits


def time_map(sidecar):
    """Return the queries for Queries.cs, and what it would print for Python."""
    start = time.process_time()
    [level] = assetproc.load(sidecar, assetproc.Map).levels
    index = assetproc.LevelIndex(level.layers)
    loading = time.process_time() - start

    random = np.random.default_rng(0)
    origins, directions = random.uniform(0, level.size, (COUNT, 2)), random.normal(size=(COUNT, 2))
    hits = [assetproc.raycast_level(index, origin, (0, 1)) for origin in origins]
    corners = np.resize(
        [np.add(hit.point, (-BOX[0] / 2, 2 - BOX[1])) for hit in hits if hit and hit.distance], (COUNT, 2)
    )
    queries = np.stack([origins, directions, corners, np.broadcast_to(BOX, (COUNT, 2))], axis=1).astype("<f4")
    return queries, [
        loading,
        *timed(lambda point: assetproc.overlap_level(index, point), queries[:, :1].tolist()),
        *timed(lambda *ray: assetproc.raycast_level(index, *ray), queries[:, :2].tolist()),
        *timed(lambda *box: assetproc.collide_level(index, box), queries[:, 2:].reshape(-1, 4).tolist()),
    ]


def time_model(sidecar):
    start = time.process_time()
    model = assetproc.load(sidecar, assetproc.Model)
    assetproc.raycast(model, IDENTITY, (0, 0, 0), (1, 0, 0))  # The first query builds the tree.
    loading = time.process_time() - start

    random = np.random.default_rng(0)
    origins, directions = random.uniform(model.box.min, model.box.max, (COUNT, 3)), random.normal(size=(COUNT, 3))
    hits = [assetproc.raycast(model, IDENTITY, *ray) for ray in zip(origins, directions, strict=True)]
    feet = np.resize([np.add(hit.point, np.multiply(hit.normal, 0.9 * RADIUS)) for hit in hits if hit], (COUNT, 3))
    queries = np.stack([origins, directions, feet, feet + np.array([0, HEIGHT - 2 * RADIUS, 0])], axis=1).astype("<f4")
    return queries, [
        loading,
        *timed(lambda *ray: assetproc.raycast(model, IDENTITY, *ray), queries[:, :2].tolist()),
        *timed(lambda *ends: assetproc.collide_capsule(model, IDENTITY, *ends, RADIUS), queries[:, 2:].tolist()),
    ]


def compile_csharp(folder):
    """Yield each runtime's name, and the command that runs Queries.cs on it."""
    with open(folder / "AssetProc.cs", "wb") as file:
        subprocess.run([*COMMAND, "runtime", "csharp"], stdout=file, check=True)
    for source in SOURCES:
        shutil.copy(source, folder)
    if shutil.which("dotnet"):
        (folder / "Queries.csproj").write_text(PROJECT)
        command = ["dotnet", "build", "-c", "Release", "-o", "net", "--source", ".", "--disable-build-servers"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        yield ".NET", ["dotnet", folder / "net/Queries.dll"]
    if shutil.which("mcs"):
        subprocess.run(["mcs", "-optimize", "-out:Queries.exe", *folder.glob("*.cs")], cwd=folder, check=True)
        yield "Mono", ["mono", folder / "Queries.exe"]


def measure(sidecar, kind, programs):
    """Print a row for each runtime, and return each one's times."""
    in_python, names = {"map": (time_map, ["point", "ray", "box"]), "model": (time_model, ["ray", "capsule"])}[kind]
    queries, figures = in_python(sidecar)
    queries.tofile(path := sidecar.with_name("queries"))
    rows = {"Python": figures}
    for runtime, program in programs:
        rows[runtime] = list(map(float, subprocess.check_output([*program, kind, sidecar, path, str(RADIUS)]).split()))
    for runtime, (loading, *rest) in rows.items():
        cells = zip(names, rest[::2], rest[1::2], strict=True)
        text = "".join(f"   a {name} {each * 1e6:6.2f} us ({hits:.0f} hit)" for name, each, hits in cells)
        print(f"  {runtime:7} loading and indexing {loading:5.2f} s{text}")
    return {runtime: np.array(row[1::2]) for runtime, row in rows.items()}


def compare_maps(folder, programs):
    for name in "tiles.png", "tiles.tsx":
        shutil.copy(TILESET / name, folder)
    for layout in caves, floors:
        times = []
        for side in 100, 1000:
            sidecar = build_map(layout(side), folder / f"{layout.__name__}{side}.tmx")
            polygons = sum(len(shape.polygons) for shape in assetproc.load(sidecar).levels[0].layers[0].shapes)
            print(f"{layout.__name__} of {side}x{side} cells, in {polygons} polygons")
            times.append(measure(sidecar, "map", programs))
        for runtime, small in times[0].items():
            print(f"{runtime:7} large over small:", *(f"{ratio:.2f}x" for ratio in times[1][runtime] / small))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, nargs="?")
    parser.add_argument("--collider", default="static")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = list(compile_csharp(folder))
        if options.model:
            sidecar = build(options.model, folder, "--collider", options.collider)
            model = assetproc.load(sidecar, assetproc.Model)
            print(f"{model.triangles} triangles, in {len(model.colliders)} colliders")
            measure(sidecar, "model", programs)
        else:
            compare_maps(folder, programs)


if __name__ == "__main__":
    main()
