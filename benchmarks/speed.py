"""assetproc's time and memory beside those of the script that a user would write instead. Needs Linux.

    python benchmarks/speed.py [--runs N] [WORD]...

Makes its own inputs, runs the two in turn as whole processes, and prints the ratio of their medians.
CPU and memory count every worker. Words choose the rows whose names hold them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import inputs
import numpy as np

HERE = Path(__file__).resolve().parent
ASSETPROC = [sys.executable, "-m", "assetproc"]
BUILD = [*ASSETPROC, "build", "--quiet"]
# Idle BLAS threads would count against the peers. Bytecode is kept, as it is for any installed package.
ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
UNITS = {"CPU": (1, "s"), "wall": (1, "s"), "memory": (2**20, "MiB")}
LEAST_SECONDS = 10  # for each row, since a quick one needs many runs for a steady median
SERIAL = count()


def peer(script, *arguments):
    return [sys.executable, HERE / "peers" / script, *arguments]


def fresh():
    """Return a folder name that is not yet used. Deleting thousands of files would slow the disk for the next run.

    The folder lies outside the current one, where a build would search the other script's JSON files for maps.
    """
    return f"../out-{next(SERIAL)}"


def made(name, make):
    Path(name).mkdir()
    make(Path(name))
    return name


def from_empty_cache(source, *settings):
    # Random ovals make lopsided characters, and the warnings about them would bury the results.
    options = [f"--set={setting}" for setting in (*settings, 'ignore=["bad-setting"]')]
    return lambda: [*BUILD, source, *options, "--out", fresh(), "--cache-dir", fresh()]


def against(script, make, *settings):
    source = made("assets", make)
    return from_empty_cache(source, *settings), lambda: peer(script, source, fresh())


def two_settings(make, common, one, other):
    source = made("assets", make)
    return from_empty_cache(source, common, one), from_empty_cache(source, common, other)


def with_frame_rules(larger, glob):
    """Build a sheet in which each frame has a rule of its own, which names it by a glob."""

    def built(count):
        name = made(f"assets-{count}", partial(inputs.sheet, count=count))
        rule = f'[[rule]]\nmatch = "sheet.png"\nframes = ["{glob}"]\nsprite.friction = 0.5\n'
        Path(name, "assetproc.toml").write_text("sprite.grid = [16, 16]\n" + "".join(map(rule.format, range(count))))
        return from_empty_cache(name)

    return built(larger), built(larger // 10)


def showing(count):
    source = made("assets", partial(inputs.sheet, count=count))
    show = [*ASSETPROC, "show", f"{source}/sheet.png", "--grid", "16"]
    return lambda: [*show, "--cache-dir", fresh()], from_empty_cache(source, "sprite.grid=[16, 16]")


def tenfold(make, larger):
    return [from_empty_cache(made(f"assets-{size}", partial(make, count=size))) for size in (larger, larger // 10)]


def up_to_date(rival, edits=False):
    source = made("assets", partial(inputs.sprites, count=10_000, sides=(16,)))
    command, random = [*BUILD, source, "--out", "built"], np.random.default_rng(1)
    subprocess.run(command, check=True)
    names = os.listdir(source)
    rules = [f"built/{name}.bounds.json: assets/{name}\n\tfalse\n" for name in names]
    Path("Makefile").write_text(
        "all: " + " ".join(f"built/{name}.bounds.json" for name in names) + "\n" + "".join(rules)
    )

    def ours():
        if edits:
            Path(source, "0.png").write_bytes(inputs.sprite(random, 16))
        return command

    return ours, lambda: rival


def with_and_without_rules(count):
    def built(name, config):
        made(name, partial(inputs.sprites, count=count, sides=(16,)))
        Path(name, "assetproc.toml").write_text(config)
        subprocess.run([*BUILD, name], check=True)
        return lambda: [*BUILD, name]

    rules = (f'[[rule]]\nmatch = "{index}.png"\nsprite.origin = [0.5, {index / count}]\n' for index in range(count))
    return built("ruled", "".join(rules)), built("plain", "")


def with_and_without_scenes(count, edits=False):
    def built(name, with_scenes):
        made(name, partial(inputs.godot_project, count=count, with_scenes=with_scenes))
        command = [*BUILD, name, "--cache-dir", f"{name}-cache"]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)

        def ours():
            if edits and with_scenes:
                Path(name, "scenes/0.tscn").write_text(inputs.godot_scene(0, 0, x=next(SERIAL)))
            return command

        return ours

    Path("game").mkdir()  # Each project must be its own, or a build of one would read the other's scenes.
    os.chdir("game")
    return built(os.path.abspath("../with"), True), built(os.path.abspath("../without"), False)


def reading_scenes(larger):
    """Build one image from an empty cache, so that nearly all the work is reading the project."""
    folders = [made(f"game-{size}", partial(inputs.godot_project, count=size)) for size in (larger, larger // 10)]
    Path("elsewhere").mkdir()
    os.chdir("elsewhere")
    return [lambda folder=folder: [*BUILD, f"../{folder}/art/0.png", "--cache-dir", fresh()] for folder in folders]


def previewing(count):
    source = made("assets", partial(inputs.sprites, count=count))
    preview = [*ASSETPROC, "preview", "--quiet", source]
    return lambda: [*preview, "--out", fresh(), "--cache-dir", fresh()], from_empty_cache(source)


PYTMX = "pytmx_load.py"
MAP_TARGETS = {"CPU": 10, "memory": 34}  # pytmx needs 30 MiB, so this allows 1 GiB.
OPENCV, TRIMESH, STAT = "opencv_hulls.py", "trimesh_boxes.py", peer("stat_files.py", "assets", "built")
# By row: what sets up the two commands, and the ratios that we hold ourselves to.
ROWS = {
    "5,000 small sprites / OpenCV": (
        partial(against, OPENCV, partial(inputs.sprites, count=5000)),
        {"CPU": 3.5, "wall": 1.8},
    ),
    "5,000 small sprites, none cut / OpenCV": (
        partial(against, OPENCV, partial(inputs.sprites, count=5000), "sprite.grid=none"),
        {"wall": 1.5},
    ),
    "A character of 200 files / no group": (
        partial(
            two_settings,
            partial(inputs.sprites, count=200, sides=(64,)),
            "sprite.method=character",
            "sprite.group=a",
            "sprite.group=none",
        ),
        {"CPU": 2, "wall": 2},
    ),
    "3,000 tiles by tile / by hull": (
        partial(
            two_settings,
            partial(inputs.tileset, count=3000),
            "sprite.grid=[32, 32]",
            "sprite.method=tile",
            "sprite.method=hull",
        ),
        {"CPU": 1},
    ),
    "6,000 frames and s*_N rules / a tenth": (partial(with_frame_rules, 6000, "s*_{}"), {"CPU": 15}),
    "6,000 frames and sheet_N* rules / a tenth": (partial(with_frame_rules, 6000, "sheet_{}*"), {"CPU": 15}),
    "Showing 16,384 frames / their build": (partial(showing, 16_384), {"wall": 1.5}),
    "A map of a million cells / pytmx": (
        partial(against, PYTMX, partial(inputs.level, count=10**6)),
        MAP_TARGETS,
    ),
    "A million cells of noise / pytmx": (
        partial(against, PYTMX, partial(inputs.level, count=10**6, is_noise=True)),
        MAP_TARGETS,
    ),
    "A map of a million cells / a tenth as many": (partial(tenfold, inputs.level, 10**6), {"CPU": 12}),
    "One 4096 px sprite / OpenCV": (
        partial(against, OPENCV, partial(inputs.sprites, count=1, sides=(4096,))),
        {"CPU": 2, "memory": 1},
    ),
    "One tiny sprite / OpenCV": (partial(against, OPENCV, partial(inputs.sprites, count=1)), {"CPU": 3}),
    "300 small GLBs / trimesh": (
        partial(against, TRIMESH, partial(inputs.small_glbs, count=300)),
        {"CPU": 1, "wall": 0.7},
    ),
    "A GLB of 2M triangles / trimesh": (partial(against, TRIMESH, inputs.large_glb), {"CPU": 0.8, "memory": 0.5}),
    "An OBJ of 1M triangles / trimesh": (partial(against, TRIMESH, inputs.large_obj), {"CPU": 0.35, "memory": 0.5}),
    "10,000 sprites / a tenth as many": (partial(tenfold, inputs.sprites, 10_000), {"CPU": 12}),
    "20,000 glTF nodes / a tenth as many": (partial(tenfold, inputs.many_nodes, 20_000), {"CPU": 12}),
    "20,000 OBJ objects / a tenth as many": (partial(tenfold, inputs.many_objects, 20_000), {"CPU": 12}),
    "An atlas of 100 pages / a tenth as many": (partial(tenfold, inputs.atlas_pages, 100), {"CPU": 10}),
    "Preview of 5,000 sprites / their build": (partial(previewing, 5000), {"wall": 5}),
    "3,000 rules, nothing to do / no rules": (partial(with_and_without_rules, 3000), {"CPU": 4}),
    "750 scenes, nothing to do / no scenes": (partial(with_and_without_scenes, 750), {"CPU": 1.4}),
    "750 scenes, one edited / no scenes": (partial(with_and_without_scenes, 750, edits=True), {"CPU": 3}),
    "Reading 7,500 scenes / a tenth as many": (partial(reading_scenes, 7500), {"CPU": 10, "memory": 10}),
    "10,000 assets, nothing to do / stat": (partial(up_to_date, STAT), {"CPU": 3.8}),
    "10,000 assets, nothing to do / make -r": (partial(up_to_date, ["make", "-r"]), {"CPU": 5}),
    "10,000 assets, one edited / stat": (partial(up_to_date, STAT, edits=True), {"CPU": 7}),
}


def launch(command, targets):
    mode = "memory" if "memory" in targets else "time"
    arguments = [sys.executable, HERE / "launch.py", mode, *command]
    return json.loads(subprocess.run(arguments, stdout=subprocess.PIPE, check=True, env=ENVIRONMENT).stdout)


def run_row(name, runs):
    set_up, targets = ROWS[name]
    ours, theirs = set_up()
    pairs = []
    while len(pairs) <= runs or sum(side["wall"] for pair in pairs for side in pair) < LEAST_SECONDS:
        pairs.append((launch(ours(), targets), launch(theirs(), targets)))
    del pairs[0]  # it warmed the disk's cache
    for measure, target in targets.items():
        divisor, unit = UNITS[measure]
        mine, other = (median(pair[side][measure] for pair in pairs) / divisor for side in (0, 1))
        verdict = "met" if mine / other <= target else "MISSED"
        figures = f"{mine:7.3g} / {other:<7.3g}{unit:3} = {mine / other:5.2f}x"
        print(f"{name:44} {measure:6} {figures}  at most {target}x: {verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=5, help="the least number for each row")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in ROWS:
            if not options.words or any(word in name for word in options.words):
                os.chdir(tempfile.mkdtemp(dir=scratch))
                run_row(name, options.runs)
        os.chdir(HERE)


if __name__ == "__main__":
    main()
