"""Converts ufbx's animation curves, and finds where they repeat or continue outside the range of their keys."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from assetproc.formats.meshes.animation.clips import bad_clip, check_finite, check_times
from assetproc.formats.meshes.animation.curves import Curve
from assetproc.geometry.arrays import Floats

_STEP, _TAKE_NEXT, _CUBIC = 0, 1, 3  # ufbx's interpolation modes; 2 is linear
_REPEAT, _MIRROR, _REPEAT_RELATIVE = 1, 2, 4  # ufbx's extrapolation modes that repeat the curve
_AN_INSTANT = 1e-9  # seconds
_MAX_WEIGHT = 1.001  # a tangent's weight may not exceed 1, apart from rounding


def read_curve(clip: str, name: str, curve: Any, default: float) -> Curve:
    """Convert a ufbx curve's keys, ignoring its extrapolation. A missing or empty curve has the value `default`.

    `clip` and `name` are used only in error messages.
    """
    keys = [(*key[:3], *key.left, *key.right) for key in curve.keyframes] if curve else []
    rows = np.array(keys or [(0, default, _STEP, 0, 0, 0, 0)], float)
    check_times(clip, name, rows[:, 0])
    check_finite(clip, name, rows)
    if (rows[:, 1] == rows[0, 1]).all() and not rows[:, [4, 6]].any():  # most curves never change
        return Curve(np.zeros(1), rows[:1, 1:2].copy())
    # A "take next" segment jumps to the next key's value right after it starts. Convert it into two step segments by
    # inserting a key an instant after its start.
    take_next = np.flatnonzero(rows[:-1, 2] == _TAKE_NEXT)
    rows[take_next, 2] = _STEP
    jumps = rows[take_next]
    jumps[:, 0], jumps[:, 1] = np.minimum(jumps[:, 0] + _AN_INSTANT, rows[take_next + 1, 0]), rows[take_next + 1, 1]
    times, values, kinds, left_dx, left_dy, right_dx, right_dy = np.insert(rows, take_next + 1, jumps, axis=0).T

    is_cubic, lengths = (kinds[:-1] == _CUBIC) & (np.diff(times) > 0), np.diff(times)
    handles = handle_times = None
    if is_cubic.any():
        straight = values[:-1] + np.diff(values) * [[1 / 3], [2 / 3]]
        handles = np.where(is_cubic, [values[:-1] + right_dy[:-1], values[1:] - left_dy[1:]], straight)[None]
        weights = np.where(is_cubic, np.array([right_dx[:-1], left_dx[1:]]) / lengths, 1 / 3)
        if weights.max() > _MAX_WEIGHT:  # the curve may then have two values at one time
            raise bad_clip(clip, f"a tangent of '{name}' has a weight above 1, and so reaches past the next key")
        weights = weights.clip(0, 1)
        if not np.allclose(weights, 1 / 3, rtol=0, atol=2e-6):  # FBX writes a third as 0.333333
            handle_times = np.array([weights[0], 1 - weights[1]])
    return Curve(times.copy(), values[None].copy(), kinds[:-1] == _STEP, handles, handle_times)


def is_extrapolated(curve: Any, start: float, end: float) -> bool:
    """Return whether the curve repeats or keeps sloping outside its keys, at any time from `start` to `end`."""
    before, after = (
        curve.min_time > start and curve.pre_extrapolation,
        curve.max_time < end and curve.post_extrapolation,
    )
    return len(curve.keyframes) > 1 and any(side and side.mode for side in (before, after))


def repeated_key_times(curve: Any, start: float, end: float, spend: Callable[[int], None]) -> Floats:
    """Return the times of the curve's keys. If the curve repeats, include enough cycles to cover `start` to `end`."""
    times = np.array([key.time for key in curve.keyframes], float)
    period = curve.max_time - curve.min_time
    modes = curve.pre_extrapolation.mode, curve.post_extrapolation.mode
    before, after = (period > 0 and mode in (_REPEAT, _MIRROR, _REPEAT_RELATIVE) for mode in modes)
    first = min(math.floor((start - curve.min_time) / period), 0) if before else 0
    last = max(math.ceil((end - curve.max_time) / period), 0) if after else 0
    spend((last - first) * len(times))
    cycles = np.arange(first, last + 1)[:, None]
    is_backwards = (np.where(cycles < 0, *modes) == _MIRROR) & (cycles % 2 == 1)
    return np.ravel(np.where(is_backwards, curve.min_time + curve.max_time - times, times) + cycles * period)
