"""Array types for the geometry code, and rounding to float32, the precision in which games read our numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

EPSILON32 = 2.0**-24  # the greatest relative error of one float32 operation


def round32(values: ArrayLike) -> Floats:
    """Round to the nearest float32, and return the result as float64."""
    return np.asarray(values, np.float32).astype(float)


def snap32(values: Floats, size: Floats | float) -> Floats:
    """Round like `round32`, and also zero any value so small next to `size` that it is only rounding noise."""
    return round32(np.where(np.abs(values) < 1e-9 * size, 0, values))


def round32_up(values: Floats) -> Floats:
    """Round up to float32, and return the result as float64."""
    nearest = values.astype(np.float32)
    return np.where(nearest < values, np.nextafter(nearest, np.float32(np.inf)), nearest).astype(float)


def argsort32(costs: Floats) -> Indices:
    """Argsort the costs as float32 values, so that noise in the last bits of a float64 cannot reorder ties."""
    return np.argsort(costs.astype(np.float32), kind="stable")


def shortest(values: ArrayLike) -> list[float]:
    """Round to float32, and return a flat list of the shortest decimals that read back as the same float32."""
    singles = np.asarray(values, np.float32).ravel() + np.float32(0)  # adding zero turns -0.0 into 0.0
    return [float(str(value)) for value in singles]


def as_point(coordinates: Floats) -> tuple[float, float, float]:
    """Convert a (3,) array to a sidecar's point."""
    x, y, z = shortest(coordinates)
    return x, y, z


def as_points(rows: Floats) -> list[tuple[float, float, float]]:
    """Convert an (n, 3) array to a sidecar's list of points."""
    if len(rows) < 8:
        values = shortest(rows)
    else:  # `shortest` is slow and a mesh repeats its coordinates, so convert each distinct value once
        distinct, indices = np.unique(rows.ravel(), return_inverse=True)
        values = np.array(shortest(distinct))[indices].tolist()
    return list(zip(values[0::3], values[1::3], values[2::3], strict=True))


def enclosing_radius(distance: float) -> float:
    """Return a radius slightly above `distance`, to allow for the rounding in a game's float32 test.

    Measure `distance` from the centre after the centre has been rounded.
    """
    return shortest(distance * (1 + 4 * 2.0**-23))[0]
