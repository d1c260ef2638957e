"""A model's colliders or volumes as the meshes of a GLB, named so that Godot and Unreal import them as colliders."""

import os
import re
import struct
from collections import Counter
from typing import Any

import msgspec
import numpy as np

from assetproc.engines.exporting.collision import CollisionShape, shapes_of
from assetproc.engines.exporting.solids import as_mesh
from assetproc.engines.exporting.target import FileForEach, OneAsset, Rendered
from assetproc.engines.node_names import bare_name, geometry_roles
from assetproc.sidecar.models import Hull, MeshCollider, Model

_SUFFIX = ".collision.glb"
# Unreal reads the start of a name, and Godot the end. Unreal has no mark for triangles.
_NAMES = {
    "box": "UBX_{}-convcolonly",
    "sphere": "USP_{}-convcolonly",
    "capsule": "UCP_{}-convcolonly",
    "hull": "UCX_{}-convcolonly",
    "mesh": "{}-colonly",
}
_FLOAT, _UNSIGNED_INT = 5126, 5125
_ARRAY_BUFFER, _ELEMENT_ARRAY_BUFFER = 34962, 34963


def render(asset: OneAsset[Model]) -> Rendered:
    shapes, omissions = shapes_of(asset.record, asset.settings.model)
    if not all(shape.is_closest for shape in shapes):
        omissions.append(
            "glTF cannot switch a collider off, so it collides as all its kinds of volume together; "
            "keep one in model.volumes, or set model.collider"
        )
    meshes, owners = [as_mesh(shape.solid) for shape in shapes], _Owners(asset.record)
    names = []
    counts: Counter[str] = Counter()
    for shape, mesh in zip(shapes, meshes, strict=True):
        owner = owners.of(shape, mesh)
        pattern = "{}" if _is_sensor(shape) else _NAMES[shape.kind if shape.role == "collider" else "hull"]
        names.append(pattern.format(f"{owner}_{counts[owner]:02}"))
        counts[owner] += 1
    return Rendered({_SUFFIX: _glb(names, shapes, meshes)}, omissions)


class _Owners:
    """Finds the mesh that each shape is named after. Unreal ignores a collider unless a mesh has exactly that name."""

    def __init__(self, model: Model) -> None:
        roles = geometry_roles(model.geometries)
        self._file_name = bare_name(os.path.splitext(model.source)[0])
        self._art = [each for each, role in zip(model.geometries, roles, strict=True) if role.is_art and each.node]
        self._boxes = np.reshape([(each.box.min, each.box.max) for each in self._art], (-1, 2, 3))
        self._by_node: dict[str | None, str] = {}
        for geometry, role in zip(model.geometries, roles, strict=True):
            if role.stands_for:
                self._by_node[geometry.node] = model.geometries[role.stands_for[0]].node
            else:
                self._by_node[geometry.node] = bare_name(geometry.node) if role.shape else geometry.node

    def of(self, shape: CollisionShape, mesh: Hull | MeshCollider) -> str:
        if shape.node in self._by_node or (shape.node and _is_sensor(shape)):
            return self._by_node.get(shape.node, shape.node) or self._file_name
        if not self._art:
            return self._file_name
        # The shape is for the whole model or for a node with no mesh, so take the mesh whose box is most like its own.
        own = np.array([np.min(mesh.vertices, axis=0), np.max(mesh.vertices, axis=0)])
        return self._art[int(np.abs(self._boxes - own).sum(axis=(1, 2)).argmin())].node


def _is_sensor(shape: CollisionShape) -> bool:
    return bool(shape.physics and shape.physics.sensor)


def _nodes(names: list[str], shapes: list[CollisionShape]) -> dict[str, Any]:
    """Return the document's nodes, and the extensions that they need. Node i refers to mesh i."""
    nodes, triggers = [], list[dict[str, Any]]()
    for index, (name, shape) in enumerate(zip(names, shapes, strict=True)):
        extras = {shape.role: shape.kind} | ({"physics": shape.physics} if shape.physics else {})
        content: dict[str, Any] = {"mesh": index}
        if _is_sensor(shape):  # No node name can mark a sensor, but Godot imports this extension's trigger as an area.
            kind = "trimesh" if shape.kind == "mesh" else "convex"
            content = {"extensions": {"OMI_physics_body": {"trigger": {"shape": len(triggers)}}}}
            triggers.append({"type": kind, kind: {"mesh": index}})
        nodes.append({"name": name, **content, "extras": extras})
    if not triggers:
        return {"nodes": nodes}
    used = ["OMI_physics_body", "OMI_physics_shape"]
    return {"nodes": nodes, "extensionsUsed": used, "extensions": {"OMI_physics_shape": {"shapes": triggers}}}


def _glb(names: list[str], shapes: list[CollisionShape], meshes: list[Hull | MeshCollider]) -> bytes:
    tree: dict[str, Any] = {"asset": {"generator": "assetproc", "version": "2.0"}, "scene": 0, "scenes": [{}]}
    if not names:  # glTF allows no empty list
        return _container(tree, b"")

    accessors, positions, indices = [], bytearray(), bytearray()
    for mesh in meshes:
        vertices, corners = np.array(mesh.vertices, "<f4"), np.array(mesh.triangles, "<u4").ravel()
        bounds = {"min": vertices.min(axis=0).tolist(), "max": vertices.max(axis=0).tolist()}
        accessors.append(_accessor(0, len(positions), _FLOAT, "VEC3", len(vertices)) | bounds)
        accessors.append(_accessor(1, len(indices), _UNSIGNED_INT, "SCALAR", len(corners)))
        positions += vertices.tobytes()
        indices += corners.tobytes()
    tree |= {
        "scenes": [{"nodes": list(range(len(names)))}],
        **_nodes(names, shapes),
        "meshes": [
            {"name": name, "primitives": [{"attributes": {"POSITION": 2 * index}, "indices": 2 * index + 1}]}
            for index, name in enumerate(names)
        ],
        "accessors": accessors,
        "bufferViews": [
            {"buffer": 0, "byteLength": len(positions), "byteStride": 12, "target": _ARRAY_BUFFER},
            {"buffer": 0, "byteOffset": len(positions), "byteLength": len(indices), "target": _ELEMENT_ARRAY_BUFFER},
        ],
        "buffers": [{"byteLength": len(positions) + len(indices)}],
    }
    return _container(tree, bytes(positions + indices))


def _accessor(view: int, offset: int, component: int, shape: str, count: int) -> dict[str, Any]:
    return {"bufferView": view, "byteOffset": offset, "componentType": component, "type": shape, "count": count}


def _container(tree: dict[str, Any], buffer: bytes) -> bytes:
    text = msgspec.json.encode(tree)
    text += b" " * (-len(text) % 4)
    chunks = [struct.pack("<I4s", len(data), tag) + data for tag, data in ((b"JSON", text), (b"BIN\0", buffer)) if data]
    return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])


TARGETS = {
    "gltf": FileForEach(suffixes=(_SUFFIX,), mark=re.compile(rb'\{"asset":\{"generator":"assetproc"'), render=render)
}
