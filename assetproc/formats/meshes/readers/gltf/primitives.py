"""Reads a glTF primitive's triangles, and the attributes that position its vertices."""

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

_TRIANGLES, _STRIP = 4, 5  # primitive modes; 0 to 3 are points and lines, and 6 is a fan
_TYPES = {"POSITION": "VEC3", "JOINTS": "VEC4", "WEIGHTS": "VEC4"}


class Surface(Struct, frozen=True):
    """A primitive's triangles, renumbered so that unused vertices are left out."""

    primitive: Primitive
    triangles: Indices  # (m, 3)
    accessors: Accessors
    used: Indices | slice  # the original indices of the vertices that the triangles use
    vertex_count: int  # This includes the unused vertices.
    draco_attributes: dict[str, NDArray[Any]]  # the attributes that were decoded from Draco data

    def attribute(self, name: str, target: Attributes | None = None) -> NDArray[Any]:
        """Return an attribute's (used vertices, components) values, from the morph target if one is given."""
        if target is None and name in self.draco_attributes:
            values = self.draco_attributes[name]
        else:
            index = (target or self.primitive.attributes)[name]
            values = self.accessors.array(index, _TYPES[name.partition("_")[0]])
        if len(values) < self.vertex_count:
            raise damaged(f"a primitive has {self.vertex_count:,} vertices but only {len(values):,} of {name}")
        return values[self.used]


def declared_size(primitive: Primitive, accessors: Accessors) -> int:
    """Estimate the primitive's vertex count for the limits, without decoding it. Return 0 if it has no triangles."""
    if primitive.mode < _TRIANGLES or "POSITION" not in primitive.attributes:
        return 0
    vertices = accessors.header(primitive.attributes["POSITION"]).count
    corners = vertices if primitive.indices is None else accessors.header(primitive.indices).count
    if corners < 3 and not (primitive.extensions and primitive.extensions.draco):
        return 0
    return max(min(vertices, corners), corners // CORNERS_PER_VERTEX, 1)


def read_surface(primitive: Primitive, accessors: Accessors) -> Surface | None:
    """Decode a primitive. Return None if it has no triangles."""
    position = primitive.attributes["POSITION"]
    draco = primitive.extensions and primitive.extensions.draco
    is_required = "KHR_draco_mesh_compression" in accessors.document.extensions_required
    draco_attributes = {}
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
            draco_attributes[name] = normalized(values, accessors.header(primitive.attributes[name]))
        vertex_count = len(
            draco_attributes["POSITION"] if "POSITION" in draco_attributes else accessors.array(position, "VEC3")
        )
    else:
        vertex_count = len(accessors.array(position, "VEC3"))
        triangles = _triangles(primitive, accessors, vertex_count)
    if not len(triangles):
        return None
    used, triangles = used_vertices(triangles, vertex_count)
    return Surface(primitive, triangles, accessors, used, vertex_count, draco_attributes)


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
