"""The cut between two rows or two columns that best divides a set of pixels.

Slanted cuts fit worse: they leave stairs of pixels on both sides, which each half's hull must then span.
"""

from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices, Mask
from assetproc.geometry.planar.masks import Rows, solid_rows

# A hull is estimated by its farthest points in these directions, clockwise. None lies on an axis, so each picks
# one corner of a row; and they are whole numbers, so every system makes the same choices.
_QUARTER = [(64, 1), (4, 1), (3, 2), (2, 3), (1, 4), (1, 64)]
_PROBES = np.array([(x * c - y * s, x * s + y * c) for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in _QUARTER])
_PROBE_X, _PROBE_Y = _PROBES.T


class Chunk(NamedTuple):
    """The solid pixels in a rectangle of the art, which is cropped to them."""

    mask: Mask
    left: int
    top: int
    rows: Rows


def cropped(mask: Mask, left: int, top: int) -> Chunk:
    y, start, end = solid_rows(mask)
    x0, y0 = int(start.min()), int(y[0])
    return Chunk(mask[y0 : y[-1] + 1, x0 : end.max()], left + x0, top + y0, Rows(y - y0, start - x0, end - x0))


def cut_in_two(chunk: Chunk, least_saving: float) -> tuple[Chunk, Chunk]:
    """Cut where the two hulls have the least area together. The chunk must have more than one pixel."""
    mask, left, top, rows = chunk
    columns = solid_rows(mask.T)
    across, down = _savings(rows), _savings(columns)
    if max(across.max(initial=0), down.max(initial=0)) <= least_saving:
        across, down = _openings(mask, rows), _openings(mask.T, columns)
    if across.max(initial=-np.inf) >= down.max(initial=-np.inf):
        at = int(rows.y[across.argmax() + 1])
        return cropped(mask[:at], left, top), cropped(mask[at:], left, top + at)
    at = int(columns.y[down.argmax() + 1])
    return cropped(mask[:, :at], left, top), cropped(mask[:, at:], left + at, top)


def _savings(rows: Rows) -> Floats:
    """The hull area saved by a cut below each row but the last."""
    x = np.where(_PROBE_X > 0, rows.right[:, None], rows.left[:, None])
    y = rows.y[:, None] + (_PROBE_Y > 0)
    # With a corner's place packed below its reach, a running maximum also tells which corner reaches farthest.
    reach = ((_PROBE_X * x + _PROBE_Y * y) << 32) + (x << 16 | y)
    above = _areas(np.maximum.accumulate(reach))
    below = _areas(np.maximum.accumulate(reach[::-1]))[::-1]
    savings: Floats = above[-1] - above[:-1] - below[1:]
    return savings


def _areas(farthest: Indices) -> Floats:
    closed = np.concatenate([farthest, farthest[:, :1]], axis=1)
    x, y = closed >> 16 & 0xFFFF, closed & 0xFFFF
    areas: Floats = (x[:, :-1] * y[:, 1:] - x[:, 1:] * y[:, :-1]).sum(axis=1) / 2
    return areas


def _openings(mask: Mask, rows: Rows) -> Floats:
    """Scores for when no single cut saves much. Cutting a hole open lets later cuts save; with no hole, halve it."""
    gaps = (rows.right - rows.left - mask.sum(axis=1)[rows.y])[1:]
    evenness = np.minimum(rows.y[1:], len(mask) - rows.y[1:]) / 2**16  # under any gap
    scores: Floats = gaps.astype(float) if gaps.any() else evenness
    return scores
