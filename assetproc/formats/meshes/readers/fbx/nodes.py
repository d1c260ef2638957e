"""The nodes of an FBX scene, and what they draw."""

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
from assetproc.formats.meshes.readers.fbx.takes import read_take, stated_values
from assetproc.formats.meshes.readers.text import utf8
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

_UNIT_METERS = {"file": None, "cm": 0.01, "m": 1.0}
_STRING_OR_COMMENT = re.compile(rb'"[^"]*"|;[^\r\n]*')


def read(sources: Sources, settings: ModelSettings) -> Graph:
    data = utf8(sources.read())
    if not data.startswith(b"Kaydara") and b"\n" not in data:
        data = data.replace(b"\r", b"\n")  # ufbx ends a comment only at LF
    # ufbx takes seconds and gigabytes to load a million nodes, so first count what starts one in FBX 7.
    check_limit(len(re.findall(rb"Model: \d", data)) + data.count(b"\x05ModelL"), MAX_NODES, "nodes")
    return _read(data, settings, with_keys=bool(settings.clips))


def _read(data: bytes, settings: ModelSettings, *, with_keys: bool) -> Graph:
    unit_meters = _UNIT_METERS[settings.fbx_units]
    with loaded(data, animated=with_keys, unit_meters=unit_meters, y_up=settings.fbx_up == "y") as scene:
        if scene.metadata.ascii and _is_cut_short(data):
            raise damaged("the file is cut short")
        graph = _graph(scene, settings, with_keys)
    return graph or _read(data, settings, with_keys=True)


def _is_cut_short(text: bytes) -> bool:
    """ufbx accepts a text that stops between two statements, and then leaves out or misplaces meshes."""
    bare = _STRING_OR_COMMENT.sub(b"", text)
    return bare.count(b"{") > bare.count(b"}") or (b"Objects:" in bare and not re.search(rb"Connections:\s*\{", bare))


def _graph(scene: Any, settings: ModelSettings, with_keys: bool) -> Graph | None:
    """None if the rest pose cannot be told without the keys."""
    check_limit(len(scene.nodes) - 1, MAX_NODES, "nodes")  # ufbx adds a root, which comes first
    elements = [owned(node) for node in scene.nodes]
    stacks = [owned(stack) for stack in scene.anim_stacks]
    take = cache(lambda stack: read_take(stack, scene.metadata.version))
    stated = stated_values(map(take, stacks), elements)
    if stated and not with_keys and scene.metadata.version < 7000:
        return None  # in FBX 6 ufbx drops a curve with its keys, so a keyed value looks like a stated one
    triangulator = Triangulator(settings)
    nodes, channels = _nodes(elements, triangulator, needs_deformers(settings, "bind"))
    if stated:
        from assetproc.formats.meshes.readers.fbx.placement import restated

        nodes = restated(elements, nodes, stated)
    graph = Graph(nodes, nodes[0].children, crossed_faces=triangulator.crossed_faces)
    if not settings.clips:
        return graph
    from assetproc.formats.meshes.readers.fbx.animation import read_animation

    takes = {stack: take(stack) for stack in stacks}
    return graph._replace(animation=read_animation(takes, elements, nodes, channels, stated, settings.clips))


def _nodes(
    elements: list[Any], triangulator: Triangulator, is_deformed: bool
) -> tuple[list[Node], dict[int, list[Any]]]:
    """The nodes, and ufbx's blend channels of those that have any."""
    contents = cache(lambda mesh: _contents(mesh, triangulator, is_deformed))
    nodes, channels = [], {}
    drawn = 0
    for index, element in enumerate(elements):
        by_slot, own_channels = contents(owned(element.mesh))
        check_limit(drawn := drawn + len(by_slot), MAX_GEOMETRIES, "geometries")
        materials = dict(enumerate(owned(material).name for material in element.materials))  # each instance has its own
        node = Node(
            element.name,
            matrix(element.node_to_world),  # ufbx works it out, with FBX's pivots and ways of inheriting scale
            [owned(child).typed_id for child in element.children],
            [primitive._replace(material=materials.get(slot)) for slot, primitive in by_slot.items()],
            [channel.weight for channel in own_channels],
            geometric=matrix(element.geometry_to_node) if element.has_geometry_transform else IDENTITY,
            is_absolute=True,
        )
        nodes.append(node)
        if own_channels:
            channels[index] = own_channels
    return nodes, channels


def _contents(mesh: Any, triangulator: Triangulator, is_deformed: bool) -> tuple[dict[int, Primitive], list[Any]]:
    """A primitive for each material slot that has triangles, and ufbx's blend channel for each of their morphs."""
    if not mesh or not mesh.num_triangles:
        return {}, []
    starts, sizes = array(mesh.faces).astype(np.int64).T
    corners = integers(mesh.vertex_indices)[np.repeat(starts, sizes) + ranks(sizes)]
    vertices = array(mesh.vertices)
    slots = integers(mesh.face_material) if len(mesh.face_material) else np.zeros(len(sizes), int)
    skin = deform.read_skin(mesh) if is_deformed else None
    channels = deform.blend_channels(mesh) if is_deformed else []
    morphs = [deform.read_morph(channel) for channel in channels]
    every_triangle = triangulator.triangles(vertices, corners, sizes)
    by_slot = {}
    for slot, own in by_first_use(every_triangle, np.repeat(slots, triangle_counts(sizes))):
        used, triangles = used_vertices(own, len(vertices))
        by_slot[slot] = Primitive(None, vertices[used], triangles)
        if skin or morphs:
            rows = np.arange(len(vertices))[used]
            own_morphs = [[deform.target_of(target, rows) for target in morph] for morph in morphs]
            by_slot[slot] = by_slot[slot]._replace(morphs=own_morphs, skin=skin and deform.skin_of(skin, rows))
    return by_slot, channels
