"""Decodes glTF's accessors into arrays, including strided, sparse and normalised accessors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from assetproc.formats.meshes.limits import MAX_VERTICES, check_limit, damaged
from assetproc.formats.meshes.readers.gltf.buffers import Buffers
from assetproc.formats.meshes.readers.gltf.document import Accessor, Document, item

# A closed mesh has about six indices per vertex. Every six indices therefore count as one vertex towards the limit.
CORNERS_PER_VERTEX = 6

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5124: "<i4", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    """Decodes each accessor once, since many primitives may share it."""

    def __init__(self, document: Document, buffers: Buffers) -> None:
        self.document = document
        self.buffers = buffers
        self._arrays: dict[int, NDArray[Any]] = {}

    def header(self, index: int) -> Accessor:
        """Return the accessor's JSON record, without decoding its data."""
        return item(self.document.accessors, index, "accessor")

    def array(self, index: int, type: str) -> NDArray[Any]:
        """Return the accessor's values as a (count, components) array, which may be a view of the file's bytes."""
        accessor = self.header(index)
        if accessor.type != type or accessor.component_type not in _COMPONENTS:
            raise damaged(f"accessor {index} is not the {type} of numbers that its use calls for")
        if index not in self._arrays:
            vertices = accessor.count // CORNERS_PER_VERTEX if type == "SCALAR" else accessor.count
            check_limit(vertices, MAX_VERTICES, "vertices")
            self._arrays[index] = normalized(self._stored(accessor), accessor)
        return self._arrays[index]

    def _stored(self, accessor: Accessor) -> NDArray[Any]:
        component, width = accessor.component_type, _WIDTHS[accessor.type]
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), _COMPONENTS[component])
        else:
            values = self._rows(accessor.buffer_view, accessor.byte_offset, component, accessor.count, width)
        if sparse := accessor.sparse:
            indices, replacements = sparse.indices, sparse.values
            rows = self._rows(indices.buffer_view, indices.byte_offset, indices.component_type, sparse.count, 1)[:, 0]
            if (rows >= accessor.count).any():
                raise damaged("a sparse accessor's index is out of range")
            values = values if accessor.buffer_view is None else values.copy()
            values[rows] = self._rows(
                replacements.buffer_view, replacements.byte_offset, component, sparse.count, width
            )
        return values

    def _rows(self, view: int, offset: int, component: int, count: int, width: int) -> NDArray[Any]:
        data = self.buffers.view(view)
        dtype = np.dtype(_COMPONENTS[component])
        row_bytes = width * dtype.itemsize
        stride = self.document.buffer_views[view].byte_stride or row_bytes
        if not count:
            return np.empty((0, width), dtype)
        if stride < row_bytes or offset + (count - 1) * stride + row_bytes > len(data):
            raise damaged(f"an accessor does not fit in buffer view {view}")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))


def normalized(values: NDArray[Any], accessor: Accessor) -> NDArray[Any]:
    """Convert the integers of a normalised accessor to fractions. Return any other accessor's values unchanged."""
    if not accessor.normalized or values.dtype.kind == "f":
        return values
    fractions: NDArray[Any] = np.maximum(values / np.iinfo(values.dtype).max, -1)
    return fractions
