"""What page/model/ draws a model from. Arrays are bytes, and points are 32-bit floats in about the unit cube."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from assetproc.gallery.model.layers import Layer, clip_title
from assetproc.gallery.model.picture import Band
from assetproc.gallery.model.views import Space, space_of, triangle_batches
from assetproc.gallery.model.wireframes import wireframe
from assetproc.gallery.style import PIECES
from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.kinds.model.mesh import Mesh
from assetproc.sidecar.models import Model

# Of one mesh or one layer, so that the viewer still follows the mouse.
MAX_TRIANGLES = 100_000
_MAX_EDGES = 20_000
_MAX_CLIPS = 200
_GRIDS = 2048, 1024, 512, 360, 256, 180, 128, 90, 64  # cells across the model

Batch = tuple[Floats, Indices]  # triangles as (n, 3, 3), and a colour for each


def viewer_data(model: Model, bands: list[Band]) -> object:
    """Each layer is a switch, and has the number of the mesh that it goes with."""
    meshes = {id(band.meshes): band.meshes for band in bands}
    space = space_of(bands[0].meshes)
    left_out = len(model.clips or ()) - _MAX_CLIPS
    notes = [f"The last {left_out:,} clips have no switch."] if left_out > 0 else []
    triangles = [_mesh(each, space, notes) for each in meshes.values()]
    layers = []
    for band in sorted(bands, key=lambda band: bool(band.layer.names)):  # the many clips come last
        mesh = list(meshes).index(id(band.meshes))
        layers += [_layer(each, space, notes) | {"mesh": mesh} for each in _switches(model, band.layer)]
    return {"kind": "model", "notes": list(dict.fromkeys(notes)), "meshes": triangles, "layers": layers}


def _switches(model: Model, layer: Layer) -> list[Layer]:
    """The picture names a few clips in one layer. Here each has its own."""
    if not layer.names:
        return [layer]
    clips = [Layer(f"clip {clip_title(clip)}", [wireframe(clip.box)]) for clip in (model.clips or [])[:_MAX_CLIPS]]
    return [Layer("all clips", layer.whole), *clips]


def _mesh(meshes: Sequence[Mesh], space: Space, notes: list[str]) -> bytes:
    """Adds to `notes` what it leaves out, as does `_layer`."""

    def batches() -> Iterator[Batch]:
        for batch in triangle_batches(meshes, space):
            yield batch.reshape(3, -1, 3).swapaxes(0, 1), np.zeros(len(batch) // 3, int)

    count = sum(len(mesh.triangles) for mesh in meshes)
    triangles, _ = _bounded(batches, count)
    notes += _simplified("The model", len(triangles), count)
    return _floats(triangles)


def _layer(layer: Layer, space: Space, notes: list[str]) -> dict[str, Any]:
    """The volume of the whole model has only its edges, in the colour after the last of the pieces'."""
    pieces = [(wire, index % len(PIECES)) for index, wire in enumerate(layer.pieces)]
    wires = [*pieces, *((wire, len(PIECES)) for wire in layer.whole)]

    def faces(are_solid: bool) -> dict[str, bytes]:
        chosen = [(wire, color) for wire, color in pieces if wire.is_convex == are_solid]
        batches = [(space.normalised(w.points)[w.triangles], np.full(len(w.triangles), c)) for w, c in chosen]
        count = sum(len(wire.triangles) for wire, _ in chosen)
        triangles, colors = _bounded(lambda: batches, count)
        notes.extend(_simplified(f"The layer '{layer.title}'", len(triangles), count))
        return {"points": _floats(triangles), "colors": colors.astype(np.uint8).tobytes()}

    edges, edge_colors = _joined((space.normalised(w.points)[w.edges], np.full(len(w.edges), c)) for w, c in wires)
    if len(edges) > _MAX_EDGES:
        notes.append(f"Of {len(edges):,} edges in '{layer.title}', the longest {_MAX_EDGES:,} are drawn.")
        longest = np.argsort(-np.linalg.norm(edges[:, 0] - edges[:, 1], axis=1), kind="stable")[:_MAX_EDGES]
        edges, edge_colors = edges[longest], edge_colors[longest]
    return {
        "title": layer.title,
        "solids": faces(are_solid=True),
        "surfaces": faces(are_solid=False),
        "edges": _floats(edges),
        "edgeColors": edge_colors.astype(np.uint8).tobytes(),
        "capsules": [  # a sphere is one whose ends meet
            {"ends": space.normalised(w.points[[0, -1]]).round(7).tolist(), "radius": w.radius / space.size, "color": c}
            for w, c in wires
            if w.radius
        ],
    }


def _bounded(batches: Callable[[], Iterable[Batch]], count: int) -> Batch:
    """Too many triangles are thinned by vertex clustering: corners snap to a grid, and those that collapse go."""
    if count <= MAX_TRIANGLES:
        return _joined(batches())
    counts = np.sum([[_survive(triangles, grid).sum() for grid in _GRIDS] for triangles, _ in batches()], axis=0)
    choice = next((index for index, left in enumerate(counts) if left <= MAX_TRIANGLES), -1)
    # A heap of large triangles survives any grid, and a cloud of tiny ones none. Those are sampled instead.
    is_snapped = counts[choice] > 0
    grid, stride = _GRIDS[choice], -(-int(counts[choice] or count) // MAX_TRIANGLES)
    kept, seen = [], 0
    for triangles, colors in batches():
        indices = np.flatnonzero(_survive(triangles, grid)) if is_snapped else np.arange(len(triangles))
        chosen, seen = indices[-seen % stride :: stride], seen + len(indices)
        kept.append((np.rint(triangles[chosen] * grid) / grid if is_snapped else triangles[chosen], colors[chosen]))
    return _joined(kept)


def _survive(triangles: Floats, grid: int) -> Mask:
    """Whether each has its corners in three different cells."""
    x, y, z = np.rint(triangles.T * grid)
    a, b, c = (x * 2**16 + y) * 2**16 + z
    survive: Mask = (a != b) & (b != c) & (c != a)
    return survive


def _joined(batches: Iterable[Batch]) -> Batch:
    found = list(batches) or [(np.empty((0, 3, 3)), np.empty(0, int))]
    return np.concatenate([points for points, _ in found]), np.concatenate([colors for _, colors in found])


def _simplified(subject: str, kept: int, count: int) -> list[str]:
    if kept == count:
        return []
    return [f"{subject} is simplified from {count:,} triangles to {kept:,}, so small parts and openings may be lost."]


def _floats(points: Floats) -> bytes:
    return points.astype("<f4").tobytes()
