"""One glTF primitive as triangles, with the attributes that move its vertices."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from assetproc.formats.meshes.faces import fan_triangles, strip_triangles, used_vertices
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.gltf.accessors import CORNERS_PER_VERTEX, Accessors, normalized
from assetproc.formats.meshes.readers.gltf.compression import decode_draco
from assetproc.formats.meshes.readers.gltf.document import Attributes, Primitive
from assetproc.geometry.arrays import Indices

_TRIANGLES, _STRIP = 4, 5  # modes: points and lines come before them, and the fan after
_TYPES = {"POSITION": "VEC3", "JOINTS": "VEC4", "WEIGHTS": "VEC4"}


class Surface(Struct, frozen=True):
    """A primitive's triangles, numbered to the vertices that they use."""

    primitive: Primitive
    triangles: Indices
    accessors: Accessors
    used: Indices | slice
    vertex_count: int  # before those unused were dropped
    unpacked: dict[str, NDArray[Any]]  # the attributes that Draco held

    def attribute(self, name: str, target: Attributes | None = None) -> NDArray[Any]:
        """The used vertices' values of an attribute, or of a morph target's."""
        if target is None and name in self.unpacked:
            values = self.unpacked[name]
        else:
            index = (target or self.primitive.attributes)[name]
            values = self.accessors.array(index, _TYPES[name.partition("_")[0]])
        if len(values) < self.vertex_count:
            raise damaged(f"a primitive has {self.vertex_count:,} vertices but only {len(values):,} of {name}")
        return values[self.used]


def declared_size(primitive: Primitive, accessors: Accessors) -> int:
    """How many vertices it counts for towards the limit, from the JSON alone: 0 if it draws no triangle."""
    if primitive.mode < _TRIANGLES or "POSITION" not in primitive.attributes:
        return 0
    vertices = accessors.header(primitive.attributes["POSITION"]).count
    corners = vertices if primitive.indices is None else accessors.header(primitive.indices).count
    if corners < 3 and not (primitive.extensions and primitive.extensions.draco):
        return 0
    return max(min(vertices, corners), corners // CORNERS_PER_VERTEX, 1)


def read_surface(primitive: Primitive, accessors: Accessors) -> Surface | None:
    position = primitive.attributes["POSITION"]
    draco = primitive.extensions and primitive.extensions.draco
    is_required = "KHR_draco_mesh_compression" in accessors.document.extensions_required
    unpacked = {}
    if draco and (is_required or accessors.header(position).buffer_view is None):
        ids = {
            name: id
            for name, id in draco.attributes.items()
            if name in primitive.attributes and name.partition("_")[0] in _TYPES
        }
        triangles, stored = decode_draco(accessors.buffers.view(draco.buffer_view), ids)
        for name, values in stored.items():
            if np.shape(values)[1:] != (3 if name == "POSITION" else 4,):
                raise damaged(f"its Draco data has no usable {name}")
            unpacked[name] = normalized(values, accessors.header(primitive.attributes[name]))
        vertex_count = len(unpacked["POSITION"] if "POSITION" in unpacked else accessors.array(position, "VEC3"))
    else:
        vertex_count = len(accessors.array(position, "VEC3"))
        triangles = _triangles(primitive, accessors, vertex_count)
    if not len(triangles):
        return None
    used, triangles = used_vertices(triangles, vertex_count)
    return Surface(primitive, triangles, accessors, used, vertex_count, unpacked)


def _triangles(primitive: Primitive, accessors: Accessors, vertex_count: int) -> Indices:
    if primitive.indices is None:
        corners: Indices = np.arange(vertex_count, dtype=np.uint32)
    else:
        corners = accessors.array(primitive.indices, "SCALAR")[:, 0]
        if corners.dtype.kind == "f":
            raise damaged(f"accessor {primitive.indices} holds indices that are not whole numbers")
    if primitive.mode == _TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    return (strip_triangles if primitive.mode == _STRIP else fan_triangles)(corners, np.array([len(corners)]))
