"""A model's colliders or volumes as the meshes of a GLB, named so that Godot and Unreal import them as colliders."""

import os
import re
import struct
from collections import Counter
from typing import Any

import msgspec
import numpy as np

from assetproc.engines.exporting.collision import shapes_of
from assetproc.engines.exporting.solids import as_mesh
from assetproc.engines.exporting.target import FileForEach, OneAsset, Rendered
from assetproc.engines.node_names import bare_name, role_of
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
    whole = _name_of_whole(asset.record)
    nodes: list[dict[str, Any]] = []
    counts: Counter[str] = Counter()
    for shape in shapes:
        owner = bare_name(shape.node or "") or whole
        name = _NAMES[shape.kind if shape.role == "collider" else "hull"].format(f"{owner}_{counts[owner]:02}")
        counts[owner] += 1
        nodes.append({"name": name, "mesh": len(nodes), "extras": {shape.role: shape.kind}})
    return Rendered({_SUFFIX: _glb(nodes, [as_mesh(shape.solid) for shape in shapes])}, omissions)


def _name_of_whole(model: Model) -> str:
    """Unreal gives a collider to the mesh that it is named after."""
    art = {geometry.node for geometry in model.geometries if role_of(geometry.path).is_art}
    return (bare_name(art.pop()) if len(art) == 1 else "") or bare_name(os.path.splitext(model.source)[0])


def _glb(nodes: list[dict[str, Any]], meshes: list[Hull | MeshCollider]) -> bytes:
    tree: dict[str, Any] = {"asset": {"generator": "assetproc", "version": "2.0"}, "scene": 0, "scenes": [{}]}
    if not nodes:  # glTF allows no empty list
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
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [
            {"name": node["name"], "primitives": [{"attributes": {"POSITION": 2 * index}, "indices": 2 * index + 1}]}
            for index, node in enumerate(nodes)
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
