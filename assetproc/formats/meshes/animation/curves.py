"""Keyframe curves, evaluated over intervals of time.

`intervals` is always a (2, n) array of start and end times, and no key may lie strictly inside an interval. For each
interval, a curve returns its values at the two ends, and its "sag": the most that it can differ from linear
interpolation between those values. If a curve jumps at the end of an interval, the value before the jump is used.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Mask

_BISECTION_STEPS = 44  # This many steps find a Bézier curve's parameter to 13 digits.


class Values(NamedTuple):
    """A group of `width` numbers over n intervals. For constants, the axes of length 2 and n have length 1."""

    ends: Floats  # (width, 2, n) values at the start and the end of each interval
    sag: Floats  # (width, n) upper bounds on the distance from linear interpolation between the ends


class Curve(NamedTuple):
    """A curve with k keys of `width` numbers. It is linear by default, and constant outside the range of its keys.

    One Curve may hold a batch of m curves that share their key times. Then `values`, `handles` and the results of
    `over` all have an extra axis of length m after the first axis.
    """

    times: Floats  # (k,), sorted
    values: Floats  # (width, k)
    is_step: Mask | None = None  # (k - 1,) marks the step segments, which keep their first value until the next key
    handles: Floats | None = None  # (width, 2, k - 1) inner control values, if the segments are cubic Béziers
    handle_times: Floats | None = None  # (2, k - 1) handle times as fractions of a segment; None means 1/3 and 2/3
    is_slerp: bool = False  # whether the values are quaternions, to be interpolated by shortest-path slerp

    def over(self, intervals: Floats) -> Values:
        if len(self.times) == 1:
            return constant(self.values[:, 0])
        segment = np.searchsorted(self.times[1:-1], intervals[0], "right")
        start, end = self.times[segment], self.times[segment + 1]
        fraction = np.minimum(np.maximum(intervals - start, 0) / np.where(end > start, end - start, 1), 1)
        if self.is_step is not None:
            fraction[:, self.is_step[segment]] = 0
        fraction[:, intervals[0] >= end] = 1
        first, last = (self.values.take(key[None], axis=-1).astype(float) for key in (segment, segment + 1))
        if self.is_slerp:
            return _slerp(first, last, fraction)
        if self.handles is None:
            return Values(first + (last - first) * fraction, np.zeros_like(first[..., 0, :]))
        handles = self.handles.take(segment, axis=-1)
        controls = first, handles[..., :1, :], handles[..., 1:, :], last
        return _bezier(controls, None if self.handle_times is None else self.handle_times[:, segment], fraction)


def evaluate_together(curves: Sequence[Curve], intervals: Floats) -> Values:
    """Evaluate curves of width 1, which may have different keys, and stack the results into one Values."""
    shape = intervals.shape if any(len(curve.times) > 1 for curve in curves) else (1, 1)
    joined = Values(np.empty((len(curves), *shape)), np.empty((len(curves), shape[1])))
    for row, curve in enumerate(curves):
        joined.ends[row], joined.sag[row] = curve.over(intervals)
    return joined


def constant(values: Floats) -> Values:
    """Return a (width,) array as Values that never change."""
    return Values(values.astype(float)[:, None, None], np.zeros((len(values), 1)))


def is_constant(curve: Curve) -> Mask:
    """Return whether the curve never changes, or an (m,) mask for a batch. Exporters write many such curves."""
    first = curve.values[..., :1]
    has_flat_handles = curve.handles is None or (curve.handles == first[..., None]).all(axis=(0, -2, -1))
    found: Mask = (curve.values == first).all(axis=(0, -1)) & has_flat_handles
    return found


def simplified(curve: Curve) -> Curve:
    """Reduce the curve to a single key if it never changes."""
    return Curve(curve.times[:1], curve.values[:, :1]) if is_constant(curve) else curve


def _slerp(first: Floats, last: Floats, fraction: Floats) -> Values:
    first, last = (key / np.sqrt((key * key).sum(axis=0)) for key in (first, last))
    last = np.where((first * last).sum(axis=0) < 0, -last, last)
    angle = 2 * np.arcsin(np.sqrt(((last - first) ** 2).sum(axis=0)) / 2) + 1e-12  # the tiny term avoids dividing by 0
    ends = (first * np.sin((1 - fraction) * angle) + last * np.sin(fraction * angle)) / np.sin(angle)
    # A path differs from linear interpolation by at most an eighth of its greatest acceleration.
    return Values(ends, np.array([(angle[..., 0, :] * (fraction[1] - fraction[0])) ** 2 / 8] * 4))


def _bezier(controls: tuple[Floats, ...], handle_times: Floats | None, fraction: Floats) -> Values:
    """Evaluate one cubic segment per interval. `fraction` holds the (2, n) ends as fractions of the segment's time.

    Any piece of a Bézier curve is itself a Bézier curve. The sag comes from how far that piece's two inner control
    points lie from the straight line between its ends.
    """
    inner_fractions = np.array([[1 / 3], [2 / 3]])
    if handle_times is not None:
        times = np.zeros(1), handle_times[0], handle_times[1], np.ones(1)
        fraction = _parameter(times, fraction)
        ends, inner = _piece(times, fraction)
        inner_fractions = (inner - ends[0]) / np.where(ends[1] > ends[0], ends[1] - ends[0], 1)
    ends, inner = _piece(controls, fraction)
    chord = ends[..., :1, :] + np.diff(ends, axis=-2) * inner_fractions
    return Values(ends, 0.75 * np.abs(inner - chord).max(axis=-2))  # the inner points' weights sum to 3/4 at most


def _piece(controls: tuple[Floats, ...], parameters: Floats) -> tuple[Floats, Floats]:
    """Return the end points and the inner control points of the piece of a Bézier between the (2, n) parameters."""
    return _blossom(controls, parameters, parameters), _blossom(controls, parameters, parameters[::-1])


def _blossom(controls: tuple[Floats, ...], twice: Floats, once: Floats) -> Floats:
    """Run de Casteljau's algorithm with the parameter `twice` in its first two steps and `once` in its last step."""
    for parameter in twice, twice, once:
        controls = tuple(a + (b - a) * parameter for a, b in pairwise(controls))
    return controls[0]


def _parameter(times: tuple[Floats, ...], target: Floats) -> Floats:
    """Find by bisection the parameter at which a Bézier curve that rises from 0 to 1 reaches `target`."""
    low = np.zeros_like(target)
    for step in 0.5 ** np.arange(1, _BISECTION_STEPS):
        low += step * (_blossom(times, low + step, low + step) <= target)
    return np.where(target >= 1, 1, low)
