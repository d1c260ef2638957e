"""Finds the best horizontal or vertical cut through a set of pixels.

The best cut leaves the two halves with the smallest hulls. Slanted cuts fit worse, because they leave a staircase of
pixels on both sides, which each half's hull must then enclose.
"""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.planar.masks import Rows, solid_rows

# A hull is approximated by its farthest points in these 24 directions, which run clockwise. No direction lies on an
# axis, so each one picks a single corner of a row. They are integers, so every platform makes the same choices.
_QUARTER = [(64, 1), (4, 1), (3, 2), (2, 3), (1, 4), (1, 64)]
_PROBES = np.array([(x * c - y * s, x * s + y * c) for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in _QUARTER])
_PROBE_X, _PROBE_Y = _PROBES.T


class Chunk(NamedTuple):
    """A part of the art: its (height, width) mask cropped to the solid pixels, the mask's position, and its rows."""

    mask: Mask
    left: int
    top: int
    rows: Rows


def cropped(mask: Mask, left: int, top: int) -> Chunk:
    y, start, end = solid_rows(mask)
    x0, y0 = int(start.min()), int(y[0])
    return Chunk(mask[y0 : y[-1] + 1, x0 : end.max()], left + x0, top + y0, Rows(y - y0, start - x0, end - x0))


def cut_in_two(chunk: Chunk, min_saving: float) -> tuple[Chunk, Chunk]:
    """Cut a chunk of two or more pixels where the halves' hulls have the least total area."""
    mask, left, top, rows = chunk
    columns = solid_rows(mask.T)
    across, down = _savings(rows), _savings(columns)
    if max(across.max(initial=0), down.max(initial=0)) <= min_saving:
        across, down = _fallback_scores(mask, rows), _fallback_scores(mask.T, columns)
    if across.max(initial=-np.inf) >= down.max(initial=-np.inf):
        at = int(rows.y[across.argmax() + 1])
        return cropped(mask[:at], left, top), cropped(mask[at:], left, top + at)
    at = int(columns.y[down.argmax() + 1])
    return cropped(mask[:, :at], left, top), cropped(mask[:, at:], left + at, top)


def _savings(rows: Rows) -> Floats:
    """Return the (n - 1,) hull area that is saved by cutting below each of the n rows except the last."""
    x = np.where(_PROBE_X > 0, rows.right[:, None], rows.left[:, None])
    y = rows.y[:, None] + (_PROBE_Y > 0)
    # Pack each corner's x and y into the low bits of its reach, so that a running maximum also identifies the corner.
    reach = ((_PROBE_X * x + _PROBE_Y * y) << 32) + (x << 16 | y)
    above = _hull_areas(np.maximum.accumulate(reach))
    below = _hull_areas(np.maximum.accumulate(reach[::-1]))[::-1]
    savings: Floats = above[-1] - above[:-1] - below[1:]
    return savings


def _hull_areas(farthest: Indices) -> Floats:
    """Return the (n,) areas of n hulls, from their (n, 24) packed corners."""
    closed = np.concatenate([farthest, farthest[:, :1]], axis=1)
    x, y = closed >> 16 & 0xFFFF, closed & 0xFFFF
    areas: Floats = (x[:, :-1] * y[:, 1:] - x[:, 1:] * y[:, :-1]).sum(axis=1) / 2
    return areas


def _fallback_scores(mask: Mask, rows: Rows) -> Floats:
    """Return (n - 1,) scores for cuts between n rows, for when no single cut saves much area.

    Cutting through a hole lets later cuts save area. If there is no hole, the cut nearest the middle scores best.
    """
    gaps = (rows.right - rows.left - mask.sum(axis=1)[rows.y])[1:]
    evenness = np.minimum(rows.y[1:], len(mask) - rows.y[1:]) / 2**16
    scores: Floats = gaps.astype(float) if gaps.any() else evenness
    return scores
