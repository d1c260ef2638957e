"""Holds many rings in flat arrays, so that one numpy call works on all of them.

A sprite's hull has about twenty points. At that size a numpy call costs far more than the arithmetic in it, so the
costly steps take the shapes of many frames at once. No shape's result may depend on the others in its stack.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.planar.rings import Ring


class RingStack(NamedTuple):
    """The p points of n rings, one ring after another. Every ring has at least one point."""

    x: Floats  # (p,)
    y: Floats  # (p,)
    ring: Indices  # (p,) the index of each point's ring
    starts: Indices  # (n,) the index of each ring's first point

    def sides(self) -> tuple[Indices, Floats, Floats]:
        """Return, for each point, the index of the next one around its ring, and the x and y of the way there."""
        following = np.arange(1, len(self.x) + 1)
        following[self.starts[1:] - 1], following[-1] = self.starts[:-1], self.starts[-1]
        return following, self.x[following] - self.x, self.y[following] - self.y


def stack_rings(rings: Sequence[Ring]) -> RingStack:
    x, y = np.fromiter(chain.from_iterable(chain.from_iterable(rings)), float).reshape(-1, 2).T
    return RingStack(x, y, *groups_of([len(ring) for ring in rings]))


def split_rings(x: Floats, y: Floats, counts: Indices) -> list[Ring]:
    """Split (p,) coordinates into rings that have the given numbers of points."""
    points = list(zip(x.tolist(), y.tolist(), strict=True))
    return [points[start:end] for start, end in pairwise([0, *counts.cumsum().tolist()])]


def groups_of(sizes: Sequence[int] | Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes that are laid end to end, return each item's group and each group's first item."""
    counts = np.asarray(sizes, int)
    return np.arange(len(counts)).repeat(counts), counts.cumsum() - counts


def group_minima(values: Floats, starts: Indices) -> tuple[Floats, Indices]:
    """Return the least value in each group, and the index of the first item that has it."""
    # numpy compares complex numbers by their real parts, and breaks ties by their imaginary parts.
    least = np.minimum.reduceat(values + 1j * np.arange(len(values)), starts)
    return least.real, least.imag.astype(int)
