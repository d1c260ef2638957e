"""The axes of the smallest box around a convex hull.

O'Rourke, "Finding minimal enclosing boxes" (1985), shows that a face of that box lies against an edge of the hull.
So one axis is on the arc between the normals of some edge's two faces. This tries every face normal and steps along
every arc, finds the other two axes exactly by rotating calipers, and then closes in on the best few places.
"""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.calipers import (
    Boxes,
    Creases,
    best_normals,
    creases_of,
    distinct_axes,
    joined,
    smallest_boxes,
)
from assetproc.geometry.volumes.cloud import widths_along
from assetproc.geometry.volumes.polytope import FLAT, convex_hull, subsample
from assetproc.geometry.volumes.rounding import ranked
from assetproc.geometry.volumes.vectors import cross, squares, unit

# Trying every face against every edge is quadratic. These bound the work on a hull as round as a dense ball.
_MAX_VERTICES = 40_000
_ROUGH_VERTICES = 400
_MAX_FACE_EDGE_PAIRS = 1 << 28
_MAX_ARC_STEPS = 3000

_ARC_STEP = 0.1  # radians
_ARC_MARGIN = 1e-5  # radians from an arc's end, where the volume shows whether it falls on leaving the face
_BEST_KEPT = 8
_REFINEMENTS = 6
_REFINING_STEPS = np.linspace(-1, 1, 13)  # so each refinement is 6 times as fine as the last


def box_axes(points: Floats) -> Floats:
    """Three unit rows, for the vertices of a hull."""
    points = points - points[0]
    points = points / (np.sqrt(squares(points).max()) or 1)
    exact = creases_of(convex_hull(subsample(points, _MAX_VERTICES)))
    rough = creases_of(convex_hull(subsample(points, _ROUGH_VERTICES))) if len(points) > _ROUGH_VERTICES else exact

    on_faces = _against_faces(exact, rough)
    boxes = on_faces.only(ranked(on_faces.volumes)[:_BEST_KEPT])
    is_box = boxes.volumes[0] <= exact.hull.volume * (1 + 1e-5)
    if not is_box and len(normals := _along_arcs(rough, on_faces)):
        boxes = joined([boxes, smallest_boxes(normals, exact)])
    frames = boxes.frames()
    volumes = (widths_along(frames, points) + 1e-3 * FLAT).prod(axis=1)  # padded, so that flat boxes can be compared
    best: Floats = frames[np.argmax(volumes <= volumes.min() * (1 + 1e-7))]
    return best


def _against_faces(exact: Creases, rough: Creases) -> Boxes:
    """Boxes that have a side against a face of the hull, with the smallest of all such among them."""
    normals = exact.hull.normals[ranked(-exact.hull.areas)]
    normals = normals[distinct_axes(normals)]
    boxes = smallest_boxes(normals, rough)
    if rough is exact:
        return boxes
    # Fewer points need no larger a box, so only a normal that did well on them can be the best for all.
    order = ranked(boxes.volumes)
    bar = smallest_boxes(normals[order[:_BEST_KEPT]], exact).volumes.min()
    order = order[boxes.volumes[order] <= bar * (1 + 1e-6)][: _MAX_FACE_EDGE_PAIRS // len(exact.vectors)]
    return smallest_boxes(normals[order], exact)


def _along_arcs(creases: Creases, on_faces: Boxes) -> Floats:
    """The best few directions that are square to an edge, of those that may do better than the faces did."""
    left, right = creases.hull.normals[creases.left], creases.hull.normals[creases.right]
    onward = cross(unit(creases.vectors), left)
    angles = np.arctan2(np.abs((onward * right).sum(axis=1)), (left * right).sum(axis=1))
    step = max(_ARC_STEP, angles.sum() / _MAX_ARC_STEPS)
    counts = np.ceil(angles / step - 0.25).astype(int)  # an arc under a quarter of a step is as good as its faces
    if not counts.any():
        return np.empty((0, 3))
    arcs = np.repeat(np.arange(len(angles)), counts)
    steps = angles[arcs] / counts[arcs]
    turns = (np.arange(len(arcs)) - (counts.cumsum() - counts)[arcs] + 0.5) * steps

    def normals(arcs: Indices, turns: Floats) -> Floats:
        found: Floats = left[arcs] * np.cos(turns)[..., None] + onward[arcs] * np.sin(turns)[..., None]
        return found.reshape(-1, 3)

    samples = normals(arcs, turns)
    kept = distinct_axes(samples)
    kept = kept[best_normals(samples[kept], creases, _BEST_KEPT)]
    bar = on_faces.volumes.min()
    known = on_faces.only(np.flatnonzero(on_faces.volumes <= bar * (1 + 1e-4))).frames().reshape(-1, 3)
    widths = widths_along(known[:3], creases.hull.vertices)
    fine_step = _ARC_STEP / 6 * widths.min() / widths.max()  # the thinner a box, the less of a turn changes it
    for _ in range(_REFINEMENTS):
        arcs, turns, steps = arcs[kept], turns[kept], steps[kept]
        trials = turns[:, None] + steps[:, None] * _REFINING_STEPS
        trials = np.clip(trials, _ARC_MARGIN, angles[arcs, None] - _ARC_MARGIN)
        volumes = smallest_boxes(normals(arcs[:, None], trials), creases).volumes.reshape(trials.shape)
        turns, steps = trials[np.arange(len(arcs)), volumes.astype(np.float32).argmin(axis=1)], steps / 6
        # Between two trials the volume can dip by about as much as it changes from one to the next. But most
        # searches are only closing in on the best box against a face, which is known already.
        least, found = volumes.min(axis=1), normals(arcs, turns)
        is_known = (np.abs(found @ known.T).max(axis=1) >= np.cos(steps)) & (steps <= fine_step)
        dips = np.abs(volumes[:, 1:] - volumes[:, :-1]).max(axis=1) * ~is_known
        kept = np.flatnonzero(least - dips < bar * (1 - 1e-7))
        if not len(kept):
            break
    return found[kept]
