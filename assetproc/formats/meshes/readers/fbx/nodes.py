"""Converts the nodes and meshes of an FBX scene into a Graph. An "element" is one of ufbx's own objects."""

import re
from functools import cache
from typing import Any

import numpy as np

from assetproc.files.sources import Sources
from assetproc.formats.meshes.faces import by_first_use, ranks, triangle_counts, used_vertices
from assetproc.formats.meshes.graph import Graph, Node, Primitive, needs_deformers
from assetproc.formats.meshes.limits import MAX_GEOMETRIES, MAX_NODES, check_limit, damaged
from assetproc.formats.meshes.readers.fbx import deform
from assetproc.formats.meshes.readers.fbx.binding import array, integers, loaded, matrix, owned
from assetproc.formats.meshes.readers.fbx.takes import read_take, rest_overrides
from assetproc.formats.meshes.readers.text import to_utf8
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

_UNIT_METERS = {"file": None, "cm": 0.01, "m": 1.0}
_STRING_OR_COMMENT = re.compile(rb'"[^"]*"|;[^\r\n]*')


def read(sources: Sources, settings: ModelSettings) -> Graph:
    data = to_utf8(sources.read())
    if not data.startswith(b"Kaydara") and b"\n" not in data:
        data = data.replace(b"\r", b"\n")  # ufbx ends a comment only at LF
    # ufbx needs seconds and gigabytes to load a million nodes, so first count FBX 7's node headers in the raw bytes.
    check_limit(len(re.findall(rb"Model: \d", data)) + data.count(b"\x05ModelL"), MAX_NODES, "nodes")
    return _read(data, settings, with_keys=bool(settings.clips))


def _read(data: bytes, settings: ModelSettings, *, with_keys: bool) -> Graph:
    """Read the file. If it turns out to need its animation keys and they were skipped, read it again with them."""
    unit_meters = _UNIT_METERS[settings.fbx_units]
    with loaded(data, animated=with_keys, unit_meters=unit_meters, y_up=settings.fbx_up == "y") as scene:
        if scene.metadata.ascii and _is_truncated(data):
            raise damaged("the file is cut short")
        graph = _graph(scene, settings, with_keys)
    return graph or _read(data, settings, with_keys=True)


def _is_truncated(text: bytes) -> bool:
    """Return whether an ASCII file is truncated. ufbx can accept such a file, and then drops or misplaces meshes."""
    bare = _STRING_OR_COMMENT.sub(b"", text)
    return bare.count(b"{") > bare.count(b"}") or (b"Objects:" in bare and not re.search(rb"Connections:\s*\{", bare))


def _graph(scene: Any, settings: ModelSettings, with_keys: bool) -> Graph | None:
    """Build the Graph. Return None if the rest pose depends on animation keys that were not loaded."""
    check_limit(len(scene.nodes) - 1, MAX_NODES, "nodes")  # ufbx adds a root, which comes first
    elements = [owned(node) for node in scene.nodes]
    stacks = [owned(stack) for stack in scene.anim_stacks]
    take = cache(lambda stack: read_take(stack, scene.metadata.version))
    overrides = rest_overrides(map(take, stacks), elements)
    if overrides and not with_keys and scene.metadata.version < 7000:
        return None  # in FBX 6, skipping the keys drops whole curves, so an animated value looks like an override
    triangulator = Triangulator(settings)
    nodes, channels = _nodes(elements, triangulator, needs_deformers(settings, "bind"))
    if overrides:
        from assetproc.formats.meshes.readers.fbx.transforms import apply_overrides

        nodes = apply_overrides(elements, nodes, overrides)
    has_only_clips = not len(scene.meshes) and any(map(take, stacks))
    graph = Graph(nodes, nodes[0].children, has_only_clips=has_only_clips, crossed_faces=triangulator.crossed_faces)
    if not settings.clips:
        return graph
    from assetproc.formats.meshes.readers.fbx.animation import read_animation

    takes = {stack: take(stack) for stack in stacks}
    return graph._replace(animation=read_animation(takes, elements, nodes, channels, overrides, settings))


def _nodes(
    elements: list[Any], triangulator: Triangulator, with_deformers: bool
) -> tuple[list[Node], dict[int, list[Any]]]:
    """Return the nodes, and a map from node index to ufbx blend channels for the nodes that have any."""
    read_mesh = cache(lambda mesh: _read_mesh(mesh, triangulator, with_deformers))
    nodes, channels = [], {}
    geometries = 0
    for index, element in enumerate(elements):
        mesh = owned(element.mesh)
        by_slot, own_channels = read_mesh(mesh)
        check_limit(geometries := geometries + len(by_slot), MAX_GEOMETRIES, "geometries")
        # Nodes that share a mesh can each have their own materials.
        materials = dict(enumerate(owned(material).name for material in element.materials))
        node = Node(
            element.name,
            matrix(element.node_to_world),  # ufbx has already applied FBX's pivots and scale inheritance
            [owned(child).typed_id for child in element.children],
            [primitive._replace(material=materials.get(slot)) for slot, primitive in by_slot.items()],
            [channel.weight for channel in own_channels],
            geometric=matrix(element.geometry_to_node) if element.has_geometry_transform else IDENTITY,
            is_absolute=True,
            mesh_id=mesh.typed_id if mesh else None,
            mesh_name=mesh.name if mesh else "",
        )
        nodes.append(node)
        if own_channels:
            channels[index] = own_channels
    return nodes, channels


def _read_mesh(mesh: Any, triangulator: Triangulator, with_deformers: bool) -> tuple[dict[int, Primitive], list[Any]]:
    """Return a primitive for each material slot that has triangles, and the ufbx blend channel of each morph."""
    if not mesh or not mesh.num_triangles:
        return {}, []
    starts, sizes = array(mesh.faces).astype(np.int64).T
    corners = integers(mesh.vertex_indices)[np.repeat(starts, sizes) + ranks(sizes)]
    vertices = array(mesh.vertices)
    slots = integers(mesh.face_material) if len(mesh.face_material) else np.zeros(len(sizes), int)
    skin = deform.read_skin(mesh) if with_deformers else None
    channels = deform.blend_channels(mesh) if with_deformers else []
    morphs = [deform.read_morph(channel) for channel in channels]
    all_triangles = triangulator.triangles(vertices, corners, sizes)
    by_slot = {}
    for slot, slot_triangles in by_first_use(all_triangles, np.repeat(slots, triangle_counts(sizes))):
        used, triangles = used_vertices(slot_triangles, len(vertices))
        by_slot[slot] = Primitive(None, vertices[used], triangles)
        if skin or morphs:
            rows = np.arange(len(vertices))[used]
            own_morphs = [[deform.target_of(target, rows) for target in morph] for morph in morphs]
            by_slot[slot] = by_slot[slot]._replace(morphs=own_morphs, skin=skin and deform.skin_of(skin, rows))
    return by_slot, channels
