"""Approximates motion that only ufbx can evaluate, by sampling it adaptively into a piecewise linear curve.

Each round tests two points inside every unfinished segment. If either is too far from the straight line between the
segment's ends, the segment is "bent": both points become samples, and the three new segments are tested next round.
"""

from collections.abc import Callable

import numpy as np

from assetproc.formats.meshes.animation.curves import Curve, simplified
from assetproc.geometry.arrays import Floats

SAMPLE_RATE = 120  # the minimum number of samples per second
_TOLERANCE = 2e-4  # how far a test point may be from the straight line, as a fraction of the value's magnitude
# The test points divide a segment by the golden ratio. A midpoint would look straight if the segment held an even
# number of full turns, or an S-shaped curve. These two points catch both cases.
_TEST_POINTS = np.array([3 - 5**0.5, 5**0.5 - 1]) / 2
_ROUNDS = 9
_MAX_BENT = 500  # the most bent segments per initial sample, which allows over 300 turns per second


def sample_curve(
    evaluate: Callable[[Floats], Floats],
    magnitudes: Callable[[Floats], Floats],
    times: Floats,
    spend: Callable[[int], None],
) -> Curve | None:
    """Sample at `times`, and wherever the path bends between them. Return None if it bends too fast to follow.

    `evaluate` maps (n,) times to (width, n) values. `magnitudes` maps such values to the (width,) typical size of each
    row, which scales the tolerance. `spend` is called with the number of extra evaluations in each round.
    """
    values = evaluate(times)
    is_bent, max_bent = np.ones(len(times) - 1, bool), _MAX_BENT * len(times)
    for _ in range(_ROUNDS):
        segments = np.flatnonzero(is_bent)
        if not len(segments):
            break
        if len(segments) > max_bent:
            return None
        spend(2 * len(segments))
        starts, fractions = np.repeat(segments, 2), np.tile(_TEST_POINTS, len(segments))
        inner = times[starts] + (times[starts + 1] - times[starts]) * fractions
        straight = values[:, starts] + (values[:, starts + 1] - values[:, starts]) * fractions
        found = evaluate(inner)
        allowed = _TOLERANCE * magnitudes(np.hstack([values, found]))[:, None]
        is_bent[segments] = (np.abs(found - straight) > allowed).any(axis=0).reshape(-1, 2).any(axis=1)
        kept = is_bent[starts]
        positions = starts[kept] + 1
        times, values = np.insert(times, positions, inner[kept]), np.insert(values, positions, found[:, kept], axis=1)
        is_bent = np.insert(is_bent, positions, True)
    return simplified(Curve(times, values, is_step=is_bent))  # a segment that is still bent must contain a jump
