"""Packed records whose fields may be counted lists, as a binary PLY's elements and DirectX's faces are."""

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
    format: str  # a byte order and a letter that both struct and numpy know, as in "<f"
    count_format: str | None = None  # for a list, that of the count which leads it


class Column(NamedTuple):
    """One field of every record, end to end."""

    values: NDArray[Any]
    sizes: Indices


def read_records(
    data: memoryview, start: int, count: int, fields: Sequence[Field], wanted: Collection[str]
) -> tuple[dict[str, Column], int]:
    """The wanted fields of that many records, and where the last ends."""
    if not count or not fields:
        return {}, start
    bounds = _bounds(data, start, count, fields)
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


def _bounds(data: memoryview, start: int, count: int, fields: Sequence[Field]) -> Indices:
    """Where each record starts, and where the last ends."""
    steps, tail = _layout(fields)
    if start + count * (tail + sum(gap + head.size for gap, head, _ in steps)) > len(data):
        raise cut_short()
    # Nearly always each record is laid out as the first is, which can be checked for all at once.
    size = int(_follow(data, start, 1, fields)[1]) - start
    if start + count * size <= len(data):
        bounds = start + size * np.arange(count + 1)
        offset = 0
        for gap, head, width in steps:
            sizes = _gather(data, bounds[:-1] + offset + gap, head.format)
            if (sizes != sizes[0]).any():
                break
            offset += gap + head.size + int(sizes[0]) * width
        else:
            return bounds
    return _follow(data, start, count, fields)


def _layout(fields: Sequence[Field]) -> tuple[list[tuple[int, struct.Struct, int]], int]:
    """For each list, the bytes before it, its count and the bytes of an item; and the bytes after the last list."""
    steps, gap = [], 0
    for field in fields:
        if field.count_format:
            steps.append((gap, struct.Struct(field.count_format), struct.calcsize(field.format)))
            gap = 0
        else:
            gap += struct.calcsize(field.format)
    return steps, gap


def _follow(data: memoryview, at: int, count: int, fields: Sequence[Field]) -> Indices:
    """The same a record at a time, since only its counts tell where the next one starts."""
    steps, tail = _layout(fields)
    bounds = np.full(count + 1, at)
    try:
        for record in range(1, count + 1):
            for gap, head, width in steps:
                (size,) = head.unpack_from(data, at + gap)
                if not 0 <= size < 2**31 or size % 1:
                    raise damaged(f"a list's count is out of range: {size:g}")
                at += gap + head.size + int(size) * width
            bounds[record] = at = at + tail
    except struct.error:
        raise cut_short() from None
    if at > len(data):
        raise cut_short()
    return bounds


def _gather(data: memoryview, offsets: Indices, format: str) -> NDArray[Any]:
    """The values that start at these bytes."""
    dtype = np.dtype(format)
    return np.ndarray(max(len(data) - dtype.itemsize + 1, 0), dtype, data, strides=(1,))[offsets]


def cut_short() -> Exception:
    return damaged("the file is cut short: it holds less than its counts call for")
