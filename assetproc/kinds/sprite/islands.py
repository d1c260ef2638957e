"""Finds the separate drawings in an image that has no grid.

Pixels are joined a run at a time, by union-find on whole arrays. scipy would do it, but is slow to import.
"""

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Rect
from assetproc.geometry.arrays import Indices, Mask
from assetproc.geometry.planar.masks import Rows, solid_runs

_MAX_RUNS = 1 << 22
_MAX_ISLANDS = 1 << 16
_ROW = 1 << 20  # longer than any row, so that y * _ROW + x sorts as reading does


def island_rects(solid: Mask, gap: int, max_islands: int = _MAX_ISLANDS) -> list[Rect]:
    """A rectangle for each drawing, in reading order.

    Drawings with fewer clear pixels between them than the gap are one. So are those whose boxes overlap,
    since a frame is a rectangle and would hold some of its neighbour.
    """
    if not solid.any():
        return []
    _refuse_specks(int(np.count_nonzero(solid[:, 1:] > solid[:, :-1])), _MAX_RUNS)
    runs, wide = solid_runs(solid), solid_runs(_smeared(solid, gap - 1))
    within = np.searchsorted(wide.y * _ROW + wide.left, runs.y * _ROW + runs.left, "right") - 1
    islands = _groups(len(wide.y), _touching_runs(wide))[within]
    boxes = _merged(np.column_stack([runs.left, runs.y, runs.right, runs.y + 1]), islands)
    _refuse_specks(len(boxes), max_islands)
    boxes = _without_overlaps(boxes)
    return _in_reading_order([(left, top, right - left, bottom - top) for left, top, right, bottom in boxes.tolist()])


def _refuse_specks(count: int, limit: int) -> None:
    if count > limit:
        raise AssetError(
            Code.TOO_LARGE,
            "the image has too many specks to cut into islands; raise sprite.alpha_threshold, or set another grid",
        )


def _smeared(solid: Mask, pixels: int) -> Mask:
    """The art drawn out to the right and downward, which closes gaps of that width."""
    mask = solid.copy()
    for view in (mask, mask.T):
        reached = 0
        while reached < min(pixels, len(view)):  # each pass doubles the reach
            shift = min(reached + 1, pixels - reached)
            view[shift:] |= view[:-shift]
            reached += shift
    return mask


def _touching_runs(runs: Rows) -> Indices:
    """(2, n): each run with each run of the next row that it touches, if only at a corner."""
    row = runs.y * _ROW
    first = np.searchsorted(row + runs.right, row + _ROW + runs.left)
    counts = np.searchsorted(row + runs.left, row + _ROW + runs.right, "right") - first
    upper = np.repeat(np.arange(len(row)), counts)
    return np.stack([upper, np.arange(len(upper)) + (first - np.cumsum(counts) + counts)[upper]])


def _without_overlaps(boxes: Indices) -> Indices:
    """Each box takes in those that it overlaps, until it meets no more. They are sorted by their tops, and stay so."""
    left, top, right, bottom = sides = boxes.T.astype(np.int32, order="C")
    is_kept = np.ones(len(boxes), bool)
    for box, end in enumerate(np.searchsorted(top, bottom).tolist()):
        later = slice(box + 1, end)
        if not is_kept[box] or not np.count_nonzero((left[later] < right[box]) & (right[later] > left[box])):
            continue  # a box that grows to meet this one will take it in
        while True:
            meets = (left < right[box]) & (right > left[box]) & (top < bottom[box]) & (bottom > top[box])
            (group,) = (meets & is_kept).nonzero()
            if len(group) == 1:
                break
            box, is_kept[group[1:]] = group[0], False
            sides[:, box] = *sides[:2, group].min(axis=1), *sides[2:, group].max(axis=1)
    return sides.T[is_kept].astype(int)


def _groups(count: int, pairs: Indices) -> Indices:
    """For each item, the first item that the (2, n) pairs join it to."""
    roots = np.arange(count)
    while pairs.size:
        np.minimum.at(roots, pairs.max(axis=0), pairs.min(axis=0))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        pairs = roots[pairs]
        pairs = pairs[:, pairs[0] != pairs[1]]
    return roots


def _merged(boxes: Indices, groups: Indices) -> Indices:
    """The box round each group of boxes, sorted by their tops."""
    order = np.argsort(groups, kind="stable")
    (starts,) = np.diff(groups[order], prepend=-1).nonzero()
    merged = np.hstack([np.minimum.reduceat(boxes[order, :2], starts), np.maximum.reduceat(boxes[order, 2:], starts)])
    return merged[np.argsort(merged[:, 1], kind="stable")]


def _in_reading_order(rects: list[Rect]) -> list[Rect]:
    """From rectangles sorted by their tops. One joins a row if they share half the height of the lower of the two."""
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
