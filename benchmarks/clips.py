"""Time --clips against a three.js script that samples poses, and on ever longer clips. Needs Linux and node.

    python benchmarks/clips.py [--runs N] [FOLDER]

Times each GLB in the folder, and then motion captures that it makes itself. Figures are medians of whole processes.
"""

import argparse
import json
import struct
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from scipy.spatial.transform import Rotation
from speed import BUILD, HERE, launch

RATE = 120


def motion_capture(path, seconds, limbs=5, limb_joints=12, joint_vertices=330):
    """Write a GLB with every joint keyed in every frame. By default it has 61 joints and 19,800 vertices."""
    random = np.random.default_rng(0)
    chunks, accessors = [], []

    def accessor(rows, dtype="<f4"):
        rows = np.asarray(rows, dtype).reshape(len(rows), -1)
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]]
        component = {"<f4": 5126, "<u2": 5123}[dtype]
        accessors.append({"bufferView": len(chunks), "componentType": component, "count": len(rows), "type": kind})
        chunks.append(rows.tobytes())
        return len(chunks) - 1

    def wander(size, hertz):
        return size * np.sin(2 * np.pi * (np.outer(times, random.uniform(0.2, 1, 3) * hertz) + random.uniform(size=3)))

    nodes, places, parents = [{"children": []}], [np.zeros(3)], []
    for step in Rotation.random(limbs, random).apply((0.08, 0, 0)):
        for parent in [0, *range(len(nodes), len(nodes) + limb_joints - 1)]:
            nodes[parent].setdefault("children", []).append(len(nodes))
            nodes.append({"translation": step.tolist()})
            places.append(places[parent] + step)
            parents.append(parent)
    own = np.repeat(np.arange(1, len(nodes)), joint_vertices)
    share = random.uniform(0.5, 1, len(own))
    attributes = {
        "POSITION": accessor(np.array(places)[own] + random.uniform(-0.05, 0.05, (len(own), 3))),
        "JOINTS_0": accessor(np.c_[own, np.array(parents)[own - 1], 0 * own, 0 * own], "<u2"),
        "WEIGHTS_0": accessor(np.c_[share, 1 - share, 0 * share, 0 * share]),
    }
    binds = accessor([[*np.eye(4)[:3].ravel(), *-place, 1] for place in places])

    times = np.arange(seconds * RATE + 1) / RATE
    tracks = [(0, "translation", wander(2, 0.1))]
    tracks += [(node, "rotation", Rotation.from_rotvec(wander(0.3, 1.5)).as_quat()) for node in range(len(nodes))]
    keys = accessor(times)
    animation = {
        "samplers": [{"input": keys, "output": accessor(values)} for *_, values in tracks],
        "channels": [
            {"sampler": n, "target": {"node": node, "path": kind}} for n, (node, kind, _) in enumerate(tracks)
        ],
    }
    starts = np.cumsum([0, *map(len, chunks)]).tolist()
    document = {
        "asset": {"version": "2.0"},
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": attributes}]}],
        "skins": [{"joints": list(range(len(nodes))), "inverseBindMatrices": binds}],
        "animations": [animation],
        "accessors": accessors,
        "bufferViews": [
            {"buffer": 0, "byteOffset": starts[n], "byteLength": len(each)} for n, each in enumerate(chunks)
        ],
        "buffers": [{"byteLength": starts[-1]}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", starts[-1], b"BIN\0") + b"".join(chunks)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    return path


def cost(command, runs):
    """Return the command's median CPU seconds and memory in MiB."""
    results = [launch(command, ["memory"]) for _ in range(runs)]
    return median(each["CPU"] for each in results), median(each["memory"] for each in results) / 2**20


def ours(path, scratch, runs):
    return cost([*BUILD, path, "--clips", "--root", path.parent, "--out", scratch, "--no-cache", "--no-config"], runs)


def compare(path, scratch, runs):
    seconds, _ = ours(path, scratch, runs)
    theirs, _ = cost(["node", HERE / "peers/three_samples.mjs", path, scratch / "sampled.json"], runs)
    sidecar = scratch / f"{path.name}.bounds.json"
    boxes = np.array([list(clip["box"].values()) for clip in json.loads(sidecar.read_bytes())["clips"]])
    if len(boxes):
        sampled = np.array(json.loads((scratch / "sampled.json").read_bytes()))
        short = np.abs(boxes - sampled).max(axis=(1, 2)) / np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1)
        print(
            f"{path.name:30} {len(boxes):3} clips {seconds:6.2f} s CPU; sampled by three.js {theirs:6.2f} s,"
            f" with {(short > 0.01).sum()} boxes over 1% short, the worst by {short.max():.1%}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for path in sorted(options.folder.rglob("*.glb")) if options.folder else ():
            compare(path, scratch, options.runs)
        costs = []
        for seconds in 6, 60, 600:
            costs.append(ours(motion_capture(scratch / "capture.glb", seconds), scratch, options.runs))
            growth = f", {costs[-1][0] / costs[-2][0]:.1f}x a tenth of the keys; at most 12x" if len(costs) > 1 else ""
            print(
                f"A motion capture of {seconds:3} s: {costs[-1][0]:.2f} s CPU, {costs[-1][1]:.0f} MiB{growth}",
                flush=True,
            )
        short, long = (
            ours(motion_capture(scratch / "chain.glb", 2, 1, n, 30), scratch, options.runs) for n in (60, 600)
        )
        print(f"A chain of 600 bones: {long[0]:.2f} s CPU, {long[0] / short[0]:.1f}x a chain of 60; at most 15x")


if __name__ == "__main__":
    main()
