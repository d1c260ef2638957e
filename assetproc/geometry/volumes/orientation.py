"""Search for the axes of the smallest box around a convex hull.

O'Rourke, "Finding minimal enclosing boxes" (1985), shows that a face of the smallest box lies against an edge of the
hull. One axis of the box therefore lies on the arc between the normals of the two faces that share some edge. The
search tries every face normal, and then directions at regular steps along every arc. For each direction, `calipers`
finds the other two axes exactly. The best few directions are then refined with smaller steps.
"""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, argsort32
from assetproc.geometry.volumes.calipers import (
    Boxes,
    Creases,
    best_normals,
    concatenate_boxes,
    creases_of,
    distinct_axes,
    smallest_boxes,
)
from assetproc.geometry.volumes.cloud import widths_along
from assetproc.geometry.volumes.polytope import FLAT, convex_hull, subsample
from assetproc.geometry.volumes.vectors import cross, squared_norms, unit

# Trying every face against every edge takes quadratic time. These limits bound the work on dense, round hulls.
_MAX_VERTICES = 40_000
_COARSE_VERTICES = 400
_MAX_FACE_EDGE_PAIRS = 1 << 28
_MAX_ARC_STEPS = 3000

_ARC_STEP = 0.1  # radians
_ARC_MARGIN = 1e-5  # radians to stay away from an arc's ends, which are face normals and were tried already
_BEST_KEPT = 8
_REFINEMENTS = 6
_REFINING_STEPS = np.linspace(-1, 1, 13)  # With these steps, each refinement is 6 times as fine as the last.


def box_axes(points: Floats) -> Floats:
    """Return the (3, 3) unit axes, as rows, of the smallest box found around a hull's (n, 3) vertices."""
    points = points - points[0]
    points = points / (np.sqrt(squared_norms(points).max()) or 1)
    exact = creases_of(convex_hull(subsample(points, _MAX_VERTICES)))
    coarse = creases_of(convex_hull(subsample(points, _COARSE_VERTICES))) if len(points) > _COARSE_VERTICES else exact

    on_faces = _against_faces(exact, coarse)
    boxes = on_faces.subset(argsort32(on_faces.volumes)[:_BEST_KEPT])
    is_box = boxes.volumes[0] <= exact.hull.volume * (1 + 1e-5)
    if not is_box and len(normals := _along_arcs(coarse, on_faces)):
        boxes = concatenate_boxes([boxes, smallest_boxes(normals, exact)])
    frames = boxes.frames()
    volumes = (widths_along(frames, points) + 1e-3 * FLAT).prod(axis=1)  # padded, so that flat boxes can be compared
    best: Floats = frames[np.argmax(volumes <= volumes.min() * (1 + 1e-7))]
    return best


def _against_faces(exact: Creases, coarse: Creases) -> Boxes:
    """Return boxes that have a side against a face of the hull. The smallest such box is among them."""
    normals = exact.hull.normals[argsort32(-exact.hull.areas)]
    normals = normals[distinct_axes(normals)]
    boxes = smallest_boxes(normals, coarse)
    if coarse is exact:
        return boxes
    # The coarse hull lies inside the exact one, so its volumes are lower bounds that rule out most normals.
    order = argsort32(boxes.volumes)
    best_volume = smallest_boxes(normals[order[:_BEST_KEPT]], exact).volumes.min()
    order = order[boxes.volumes[order] <= best_volume * (1 + 1e-6)][: _MAX_FACE_EDGE_PAIRS // len(exact.vectors)]
    return smallest_boxes(normals[order], exact)


def _along_arcs(creases: Creases, on_faces: Boxes) -> Floats:
    """Search the arcs, and return (k, 3) directions whose boxes may be smaller than those in `on_faces`."""
    left, right = creases.hull.normals[creases.left], creases.hull.normals[creases.right]
    tangents = cross(unit(creases.vectors), left)
    angles = np.arctan2(np.abs((tangents * right).sum(axis=1)), (left * right).sum(axis=1))
    step = max(_ARC_STEP, angles.sum() / _MAX_ARC_STEPS)
    counts = np.ceil(angles / step - 0.25).astype(int)  # skip arcs shorter than a quarter of a step
    if not counts.any():
        return np.empty((0, 3))
    arcs = np.repeat(np.arange(len(angles)), counts)
    steps = angles[arcs] / counts[arcs]
    offsets = (np.arange(len(arcs)) - (counts.cumsum() - counts)[arcs] + 0.5) * steps

    def normals(arcs: Indices, offsets: Floats) -> Floats:
        found: Floats = left[arcs] * np.cos(offsets)[..., None] + tangents[arcs] * np.sin(offsets)[..., None]
        return found.reshape(-1, 3)

    samples = normals(arcs, offsets)
    kept = distinct_axes(samples)
    kept = kept[best_normals(samples[kept], creases, _BEST_KEPT)]
    best_volume = on_faces.volumes.min()
    known = on_faces.subset(np.flatnonzero(on_faces.volumes <= best_volume * (1 + 1e-4))).frames().reshape(-1, 3)
    widths = widths_along(known[:3], creases.hull.vertices)
    fine_step = _ARC_STEP / 6 * widths.min() / widths.max()  # a thin box is more sensitive to rotation
    for _ in range(_REFINEMENTS):
        arcs, offsets, steps = arcs[kept], offsets[kept], steps[kept]
        trials = offsets[:, None] + steps[:, None] * _REFINING_STEPS
        trials = np.clip(trials, _ARC_MARGIN, angles[arcs, None] - _ARC_MARGIN)
        volumes = smallest_boxes(normals(arcs[:, None], trials), creases).volumes.reshape(trials.shape)
        offsets, steps = trials[np.arange(len(arcs)), volumes.astype(np.float32).argmin(axis=1)], steps / 6
        # Keep refining an arc only if it could beat the best volume. Between two trials, the volume can dip by about as
        # much as it differs between them. That allowance is withheld where the search is converging on a known box.
        least, found = volumes.min(axis=1), normals(arcs, offsets)
        is_known = (np.abs(found @ known.T).max(axis=1) >= np.cos(steps)) & (steps <= fine_step)
        dips = np.abs(volumes[:, 1:] - volumes[:, :-1]).max(axis=1) * ~is_known
        kept = np.flatnonzero(least - dips < best_volume * (1 - 1e-7))
        if not len(kept):
            break
    return found[kept]
