"""Rounding to the 32 bits that a game reads, and keeping the last bits of 64 from deciding anything."""

import numpy as np
from numpy.typing import ArrayLike

from assetproc.geometry.arrays import Floats, Indices

ROUNDING = 2.0**-24  # the most that one 32-bit operation is off by, as a share of its result


def rounded(values: ArrayLike) -> Floats:
    """The nearest 32-bit values, held in 64 bits."""
    return np.asarray(values, np.float32).astype(float)


def denoised(values: Floats, size: Floats | float) -> Floats:
    """Rounded, and with zero for what is only noise beside that size: it would be written in full, and vary."""
    return rounded(np.where(np.abs(values) < 1e-9 * size, 0, values))


def rounded_up(values: Floats) -> Floats:
    """The least 32-bit values that are no smaller, held in 64 bits."""
    nearest = values.astype(np.float32)
    return np.where(nearest < values, np.nextafter(nearest, np.float32(np.inf)), nearest).astype(float)


def ranked(costs: Floats) -> Indices:
    """Indices from the least cost up. Costs that agree to 32 bits keep their order, so noise breaks no tie."""
    return np.argsort(costs.astype(np.float32), kind="stable")
