"""Finds the separate drawings (islands) in an image that has no grid.

Each row of pixels is split into runs of solid pixels, and union-find joins the runs that touch. scipy can label
connected pixels too, but it is slow to import. Boxes are (n, 4) arrays of left, top, right and bottom.
"""

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Rect
from assetproc.geometry.arrays import Indices, Mask
from assetproc.geometry.planar.masks import Rows, smear, solid_runs

_MAX_RUNS = 1 << 22
_MAX_ISLANDS = 1 << 16
_ROW_STRIDE = 1 << 20  # This exceeds any row's length, so y * _ROW_STRIDE + x sorts pixels in reading order.


def island_rects(solid: Mask, gap: int, max_islands: int = _MAX_ISLANDS) -> list[Rect]:
    """Return a rectangle for each drawing in a (height, width) mask, in reading order.

    Drawings with fewer than `gap` clear pixels between them count as one. Drawings whose boxes overlap also count as
    one, because a frame is a rectangle and would otherwise include part of its neighbour.
    """
    if not solid.any():
        return []
    _check_limit(int(np.count_nonzero(solid[:, 1:] > solid[:, :-1])), _MAX_RUNS)
    # Smearing closes the small gaps. The boxes still come from the original runs.
    runs, wide = solid_runs(solid), solid_runs(smear(solid.copy(), gap - 1))
    containing = np.searchsorted(wide.y * _ROW_STRIDE + wide.left, runs.y * _ROW_STRIDE + runs.left, "right") - 1
    islands = _union_find(len(wide.y), _touching_runs(wide))[containing]
    boxes = _group_boxes(np.column_stack([runs.left, runs.y, runs.right, runs.y + 1]), islands)
    _check_limit(len(boxes), max_islands)
    boxes = _merge_overlapping(boxes)
    return _in_reading_order([(left, top, right - left, bottom - top) for left, top, right, bottom in boxes.tolist()])


def _check_limit(count: int, limit: int) -> None:
    if count > limit:
        raise AssetError(
            Code.TOO_LARGE,
            "the image has too many specks to cut into islands; raise sprite.alpha_threshold, or set another grid",
        )


def _touching_runs(runs: Rows) -> Indices:
    """Return the (2, n) index pairs of runs in neighbouring rows that touch, even if only at a corner."""
    row = runs.y * _ROW_STRIDE
    first = np.searchsorted(row + runs.right, row + _ROW_STRIDE + runs.left)
    counts = np.searchsorted(row + runs.left, row + _ROW_STRIDE + runs.right, "right") - first
    upper = np.repeat(np.arange(len(row)), counts)
    return np.stack([upper, np.arange(len(upper)) + (first - np.cumsum(counts) + counts)[upper]])


def _merge_overlapping(boxes: Indices) -> Indices:
    """Merge overlapping boxes until no two overlap. The boxes must be sorted by their tops, and stay sorted."""
    left, top, right, bottom = sides = boxes.T.astype(np.int32, order="C")
    is_kept = np.ones(len(boxes), bool)
    for box, end in enumerate(np.searchsorted(top, bottom).tolist()):
        later = slice(box + 1, end)
        if not is_kept[box] or not np.count_nonzero((left[later] < right[box]) & (right[later] > left[box])):
            continue  # If another box later grows to overlap this one, that box merges them.
        while True:
            meets = (left < right[box]) & (right > left[box]) & (top < bottom[box]) & (bottom > top[box])
            (group,) = (meets & is_kept).nonzero()
            if len(group) == 1:
                break
            box, is_kept[group[1:]] = group[0], False
            sides[:, box] = *sides[:2, group].min(axis=1), *sides[2:, group].max(axis=1)
    return sides.T[is_kept].astype(int)


def _union_find(count: int, pairs: Indices) -> Indices:
    """Return, for each of `count` items, the lowest item that the (2, n) `pairs` connect it to."""
    roots = np.arange(count)
    while pairs.size:
        np.minimum.at(roots, pairs.max(axis=0), pairs.min(axis=0))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        pairs = roots[pairs]
        pairs = pairs[:, pairs[0] != pairs[1]]
    return roots


def _group_boxes(boxes: Indices, groups: Indices) -> Indices:
    """Return the bounding box of each group, sorted by their tops. `groups` is an (n,) label for each box."""
    order = np.argsort(groups, kind="stable")
    (starts,) = np.diff(groups[order], prepend=-1).nonzero()
    merged = np.hstack([np.minimum.reduceat(boxes[order, :2], starts), np.maximum.reduceat(boxes[order, 2:], starts)])
    return merged[np.argsort(merged[:, 1], kind="stable")]


def _in_reading_order(rects: list[Rect]) -> list[Rect]:
    """Arrange rectangles, already sorted by their tops, into rows, and sort each row from left to right.

    A rectangle joins the current row if they overlap vertically by at least half the height of the shorter one.
    """
    rows: list[list[Rect]] = []
    top = bottom = 0
    for rect in rects:
        _, y, _, height = rect
        if not rows or 2 * (bottom - y) < min(height, bottom - top):
            rows.append([])
            top = bottom = y
        rows[-1].append(rect)
        bottom = max(bottom, y + height)
    return [rect for row in rows for rect in sorted(row)]
