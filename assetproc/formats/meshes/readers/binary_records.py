"""Reads packed binary records whose fields may be lists, such as the elements of a binary PLY or DirectX's faces.

A list is stored as a count followed by its items, so records vary in size. The reader first finds where every record
starts, and then reads each field from all the records together.
"""

import struct
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assetproc.formats.meshes.faces import ranks
from assetproc.formats.meshes.limits import damaged
from assetproc.geometry.arrays import Indices


class Field(NamedTuple):
    name: str
    format: str  # a byte order and a type code that both struct and numpy accept, such as "<f"
    count_format: str | None = None  # the format of the list's count, or None if the field is not a list


class Column(NamedTuple):
    """The values of one field in all the records."""

    values: NDArray[Any]  # flat, one record after another
    sizes: Indices  # (records,) the number of values in each record


def read_records(
    data: memoryview, start: int, count: int, fields: Sequence[Field], wanted: Collection[str]
) -> tuple[dict[str, Column], int]:
    """Read `count` records. Return a Column for each wanted field, and the offset just past the last record."""
    if not count or not fields:
        return {}, start
    bounds = _record_offsets(data, start, count, fields)
    at = bounds[:-1]
    columns = {}
    for field in fields:
        width = struct.calcsize(field.format)
        if field.count_format:
            sizes = _gather(data, at, field.count_format).astype(np.int64)
            at = at + struct.calcsize(field.count_format)
            if field.name in wanted:
                items = np.repeat(at, sizes) + ranks(sizes) * width
                columns[field.name] = Column(_gather(data, items, field.format), sizes)
            at = at + sizes * width
        else:
            if field.name in wanted:
                columns[field.name] = Column(_gather(data, at, field.format), np.broadcast_to(1, count))
            at = at + width
    return columns, int(bounds[-1])


def _record_offsets(data: memoryview, start: int, count: int, fields: Sequence[Field]) -> Indices:
    """Return (count + 1,) offsets: the start of each record, and then the end of the last."""
    lists, tail = _layout(fields)
    if start + count * (tail + sum(gap + count_field.size for gap, count_field, _ in lists)) > len(data):
        raise truncated()
    # Usually every record has the same list lengths as the first, and numpy can check that quickly.
    size = int(_scan_record_offsets(data, start, 1, fields)[1]) - start
    if start + count * size <= len(data):
        bounds = start + size * np.arange(count + 1)
        offset = 0
        for gap, count_field, width in lists:
            sizes = _gather(data, bounds[:-1] + offset + gap, count_field.format)
            if (sizes != sizes[0]).any():
                break
            offset += gap + count_field.size + int(sizes[0]) * width
        else:
            return bounds
    return _scan_record_offsets(data, start, count, fields)


def _layout(fields: Sequence[Field]) -> tuple[list[tuple[int, struct.Struct, int]], int]:
    """Return one tuple for each list field in a record, and the number of bytes after the last list.

    A tuple holds the number of bytes since the previous list, the format of the list's count, and the size of an item.
    """
    lists, gap = [], 0
    for field in fields:
        if field.count_format:
            lists.append((gap, struct.Struct(field.count_format), struct.calcsize(field.format)))
            gap = 0
        else:
            gap += struct.calcsize(field.format)
    return lists, gap


def _scan_record_offsets(data: memoryview, at: int, count: int, fields: Sequence[Field]) -> Indices:
    """Return the same offsets as `_record_offsets`, by stepping through the records one at a time."""
    lists, tail = _layout(fields)
    bounds = np.full(count + 1, at)
    try:
        for record in range(1, count + 1):
            for gap, count_field, width in lists:
                (size,) = count_field.unpack_from(data, at + gap)
                if not 0 <= size < 2**31 or size % 1:
                    raise damaged(f"a list's count is out of range: {size:g}")
                at += gap + count_field.size + int(size) * width
            bounds[record] = at = at + tail
    except struct.error:
        raise truncated() from None
    if at > len(data):
        raise truncated()
    return bounds


def _gather(data: memoryview, offsets: Indices, format: str) -> NDArray[Any]:
    """Return the value that is stored at each byte offset."""
    dtype = np.dtype(format)
    return np.ndarray(max(len(data) - dtype.itemsize + 1, 0), dtype, data, strides=(1,))[offsets]


def truncated() -> Exception:
    return damaged("the file is cut short: it holds less than its counts call for")
