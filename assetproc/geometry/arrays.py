"""The array types that the geometry is written in, and rounding to the 32 bits that a game reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def shortest(values: ArrayLike) -> list[float]:
    """The values in one flat list, each rounded to 32 bits and then to the briefest decimal that keeps those bits."""
    rounded = np.asarray(values, np.float32).ravel() + np.float32(0)  # adding zero turns -0.0 into 0.0
    return [float(str(value)) for value in rounded]


def enclosing_radius(reach: float) -> float:
    """A radius that still holds a point at that distance when a game tests it in 32-bit arithmetic.

    Measure the reach from the centre as rounded. The game's subtractions, squares and sums each round once more.
    """
    return shortest(reach * (1 + 4 * 2.0**-23))[0]
