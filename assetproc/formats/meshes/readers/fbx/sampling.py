"""Curves that stand in for what only ufbx can work out: blended layers, extrapolation and linked properties."""

from collections.abc import Callable

import numpy as np

from assetproc.formats.meshes.animation.curves import Curve, simplified
from assetproc.geometry.arrays import Floats

RATE = 120  # samples a second, at the least
_STRAIGHT = 2e-4  # how far a sample may lie from the line between its neighbours, as a share of its size
# Where a segment is tried. No whole number of turns between its ends brings these back to the line, as it would the
# middle; and an S-shaped path, which crosses the line, cannot do so at both.
_TRIED = np.array([3 - 5**0.5, 5**0.5 - 1]) / 2
_ROUNDS = 9
_MOST_BENT = 500  # segments at once, for each first sample: over 300 turns a second


def sampled(
    evaluate: Callable[[Floats], Floats], sizes: Callable[[Floats], Floats], times: Floats, spend: Callable[[int], None]
) -> Curve | None:
    """More samples are taken between `times` wherever the path bends. None if it bends too fast to be followed.

    `evaluate` gives (width, n) values for n times, and `sizes` says from those what is large for each of the width.
    """
    values = evaluate(times)
    is_bent, most = np.ones(len(times) - 1, bool), _MOST_BENT * len(times)
    for _ in range(_ROUNDS):
        segments = np.flatnonzero(is_bent)
        if not len(segments):
            break
        if len(segments) > most:
            return None
        spend(2 * len(segments))
        starts, along = np.repeat(segments, 2), np.tile(_TRIED, len(segments))
        inner = times[starts] + (times[starts + 1] - times[starts]) * along
        straight = values[:, starts] + (values[:, starts + 1] - values[:, starts]) * along
        found = evaluate(inner)
        allowed = _STRAIGHT * sizes(np.hstack([values, found]))[:, None]
        is_bent[segments] = (np.abs(found - straight) > allowed).any(axis=0).reshape(-1, 2).any(axis=1)
        kept = is_bent[starts]
        places = starts[kept] + 1
        times, values = np.insert(times, places, inner[kept]), np.insert(values, places, found[:, kept], axis=1)
        is_bent = np.insert(is_bent, places, True)
    return simplified(Curve(times, values, holds=is_bent))  # what still bends is a jump
