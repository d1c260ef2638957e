"""Keyed values, and what they do over intervals of time.

Intervals are a (2, n) array of starts and ends. No key lies inside one, and where a value jumps at an interval's end,
the interval has the value from before the jump.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Mask

_HALVINGS = 44  # finds a Bézier's parameter to 13 digits


class Values(NamedTuple):
    """Some numbers over n intervals. For constants, the axes of 2 and n have length 1."""

    ends: Floats  # (width, 2, n)
    sag: Floats  # (width, n): the most that each strays from steady motion between its ends


class Curve(NamedTuple):
    """Straight between keys, unless stated otherwise, and constant before the first and after the last."""

    times: Floats  # (k,), never falling
    values: Floats  # (width, k); or (width, m, k) for m curves with the same times, and then all else gains that axis
    holds: Mask | None = None  # (k - 1,): the segments that keep their first value, and jump at their end
    handles: Floats | None = None  # (width, 2, k - 1): the inner control values of each segment's cubic Bézier
    handle_times: Floats | None = None  # (2, k - 1): where those lie, from 0 to 1. None is at a third and two thirds
    is_spherical: bool = False  # quaternions, which turn the shorter way at a steady rate

    def over(self, intervals: Floats) -> Values:
        if len(self.times) == 1:
            return constant(self.values[:, 0])
        segment = np.searchsorted(self.times[1:-1], intervals[0], "right")
        start, end = self.times[segment], self.times[segment + 1]
        along = np.minimum(np.maximum(intervals - start, 0) / np.where(end > start, end - start, 1), 1)
        if self.holds is not None:
            along[:, self.holds[segment]] = 0
        along[:, intervals[0] >= end] = 1
        first, last = (self.values.take(key[None], axis=-1).astype(float) for key in (segment, segment + 1))
        if self.is_spherical:
            return _slerp(first, last, along)
        if self.handles is None:
            return Values(first + (last - first) * along, np.zeros_like(first[..., 0, :]))
        handles = self.handles.take(segment, axis=-1)
        controls = first, handles[..., :1, :], handles[..., 1:, :], last
        return _bezier(controls, None if self.handle_times is None else self.handle_times[:, segment], along)


def together(curves: Sequence[Curve], intervals: Floats) -> Values:
    """Curves of one number each, which have keys of their own, as one."""
    shape = intervals.shape if any(len(curve.times) > 1 for curve in curves) else (1, 1)
    joined = Values(np.empty((len(curves), *shape)), np.empty((len(curves), shape[1])))
    for row, curve in enumerate(curves):
        joined.ends[row], joined.sag[row] = curve.over(intervals)
    return joined


def constant(values: Floats) -> Values:
    return Values(values.astype(float)[:, None, None], np.zeros((len(values), 1)))


def is_constant(curve: Curve) -> Mask:
    """For each of its m curves, if it has several. Exporters key most of what they could leave out."""
    first = curve.values[..., :1]
    is_level = curve.handles is None or (curve.handles == first[..., None]).all(axis=(0, -2, -1))
    found: Mask = (curve.values == first).all(axis=(0, -1)) & is_level
    return found


def simplified(curve: Curve) -> Curve:
    """The curve with a single key, if it never changes."""
    return Curve(curve.times[:1], curve.values[:, :1]) if is_constant(curve) else curve


def _slerp(first: Floats, last: Floats, along: Floats) -> Values:
    first, last = (key / np.sqrt((key * key).sum(axis=0)) for key in (first, last))
    last = np.where((first * last).sum(axis=0) < 0, -last, last)
    angle = 2 * np.arcsin(np.sqrt(((last - first) ** 2).sum(axis=0)) / 2) + 1e-12  # so as not to divide by 0
    ends = (first * np.sin((1 - along) * angle) + last * np.sin(along * angle)) / np.sin(angle)
    # A path strays from its chord by at most an eighth of its greatest acceleration.
    return Values(ends, np.array([(angle[..., 0, :] * (along[1] - along[0])) ** 2 / 8] * 4))


def _bezier(controls: tuple[Floats, ...], handle_times: Floats | None, along: Floats) -> Values:
    """Each interval's piece is a Bézier too, and lies among its own control points."""
    fractions = np.array([[1 / 3], [2 / 3]])
    if handle_times is not None:
        times = np.zeros(1), handle_times[0], handle_times[1], np.ones(1)
        along = _parameter(times, along)
        ends, inner = _piece(times, along)
        fractions = (inner - ends[0]) / np.where(ends[1] > ends[0], ends[1] - ends[0], 1)
    ends, inner = _piece(controls, along)
    chord = ends[..., :1, :] + np.diff(ends, axis=-2) * fractions
    return Values(ends, 0.75 * np.abs(inner - chord).max(axis=-2))  # the inner two never weigh more than 3/4


def _piece(controls: tuple[Floats, ...], along: Floats) -> tuple[Floats, Floats]:
    """The outer and the inner control points of the piece between two parameters."""
    return _blossom(controls, along, along), _blossom(controls, along, along[::-1])


def _blossom(controls: tuple[Floats, ...], twice: Floats, once: Floats) -> Floats:
    """De Casteljau's algorithm, with another parameter in its last step."""
    for along in twice, twice, once:
        controls = tuple(a + (b - a) * along for a, b in pairwise(controls))
    return controls[0]


def _parameter(times: tuple[Floats, ...], fraction: Floats) -> Floats:
    """Where a Bézier that rises from 0 to 1 reaches this fraction."""
    low = np.zeros_like(fraction)
    for step in 0.5 ** np.arange(1, _HALVINGS):
        low += step * (_blossom(times, low + step, low + step) <= fraction)
    return np.where(fraction >= 1, 1, low)
