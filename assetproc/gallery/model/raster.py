"""A depth-buffer rasteriser in numpy: triangles become spans of rows, and spans become pixels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from assetproc.geometry.arrays import Floats, Indices

# Each pixel holds its depth above its shade, so that the greatest number is the nearest surface. 0 is no surface.
Buffer = NDArray[np.int32]

_DEPTH_STEPS = 1 << 22
_CHUNK = 1 << 16  # rows or pixels handled at a time


def rasterise(buffer: Buffer, x: Floats, y: Floats, depth: Floats, shades: Indices) -> None:
    """Draw triangles on the pixels whose centres they cover.

    x and y, in pixels, and depth, from 0 (far) to 1, are (3, n): a row for each corner. A shade is from 1 to 255.
    """
    height, width = buffer.shape
    x, y = x - 0.5, y - 0.5
    first, last = (np.ceil(limit).clip(0, height).astype(int) for limit in (y.min(axis=0), y.max(axis=0)))
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    (seen,) = ((last > first) & (np.abs(area) > 1e-9) & (np.ceil(x.max(axis=0)) > np.ceil(x.min(axis=0)))).nonzero()
    order = y[:, seen].argsort(axis=0, kind="stable"), seen
    corners: Floats = np.stack([x[order], y[order], depth[order]], axis=1)  # from the top one down
    shades, first = shades[seen], first[seen]

    for triangle, step in runs(last[seen] - first):
        row = first[triangle] + step
        top, middle, bottom = corners.take(triangle, axis=2)
        is_upper = row < middle[1]
        one = _crossing(top, bottom, row)
        other = _crossing(np.where(is_upper, top, middle), np.where(is_upper, middle, bottom), row)
        start, stop = np.ceil([np.minimum(one[0], other[0]), np.maximum(one[0], other[0])]).clip(0, width).astype(int)
        slope = (other[2] - one[2]) / np.where(other[0] == one[0], 1, other[0] - one[0])
        start_depth, start_pixel, shade = one[2] + (start - one[0]) * slope, row * width + start, shades[triangle]
        for span, along in runs(stop - start):
            steps = ((start_depth[span] + along * slope[span]).clip(0, 1) * _DEPTH_STEPS).astype(np.int32)
            np.maximum.at(buffer.reshape(-1), start_pixel[span] + along, steps << 8 | shade[span])


def depths(buffer: Buffer) -> Floats:
    return (buffer >> 8).astype(np.float32) / _DEPTH_STEPS


def runs(lengths: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Each index repeated by its length, beside a count from 0 within it. In chunks, to bound the memory."""
    ends = np.cumsum(lengths)
    starts = ends - lengths
    first = 0
    while first < len(lengths):
        last = max(first + 1, int(np.searchsorted(ends, starts[first] + _CHUNK, "right")))
        owners = np.repeat(np.arange(first, last), lengths[first:last])
        yield owners, np.arange(starts[first], ends[last - 1]) - starts[owners]
        first = last


def _crossing(upper: Floats, lower: Floats, row: Indices) -> Floats:
    """Where edges, given by their ends' (x, y, depth), cross their rows."""
    crossing: Floats = upper + (lower - upper) * ((row - upper[1]) / (lower[1] - upper[1]))
    return crossing
