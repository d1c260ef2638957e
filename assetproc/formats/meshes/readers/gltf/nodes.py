"""Converts a glTF file into a Graph. Every node is kept, but only the meshes in the default scene are decoded."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from assetproc.files.sources import Sources
from assetproc.formats.meshes.graph import Graph, Node, Primitive, needs_deformers
from assetproc.formats.meshes.hierarchy import walk
from assetproc.formats.meshes.limits import MAX_GEOMETRIES, MAX_VERTICES, check_limit, damaged
from assetproc.formats.meshes.readers.gltf import deform
from assetproc.formats.meshes.readers.gltf.accessors import Accessors
from assetproc.formats.meshes.readers.gltf.buffers import Buffers
from assetproc.formats.meshes.readers.gltf.document import Document, item
from assetproc.formats.meshes.readers.gltf.parsing import parse
from assetproc.formats.meshes.readers.gltf.primitives import Surface, declared_size, read_surface
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY, composed
from assetproc.settings.model import ModelSettings

_IDENTITY_TRS = (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)  # the default translation, rotation and scale, concatenated


def read(sources: Sources, settings: ModelSettings) -> Graph:
    document, binary_chunk = parse(sources.read())
    accessors = Accessors(document, Buffers(document, binary_chunk, sources))
    nodes = _bare_nodes(document)
    roots = _roots(document, nodes)
    with_deformers = needs_deformers(settings, "posed")
    is_animated = bool(settings.clips) or settings.bones

    @cache
    def surfaces(mesh: int) -> list[tuple[Surface, Floats]]:
        declared = [each for each in document.meshes[mesh].primitives if declared_size(each, accessors)]
        found = [read_surface(primitive, accessors) for primitive in declared]
        return [(surface, _positions(surface)) for surface in found if surface]

    @cache
    def primitives(mesh: int, skin: int | None, morphs: tuple[bool, ...]) -> list[Primitive]:
        return [
            Primitive(
                _material(document, surface.primitive.material),
                vertices,
                surface.triangles,
                deform.read_morphs(surface, morphs),
                None if skin is None else deform.read_skin(surface, skin),
            )
            for surface, vertices in surfaces(mesh)
        ]

    is_skinned = False
    in_scene = [instance.node for instance in walk(nodes, roots)]
    for index, mesh in _drawn_meshes(in_scene, accessors).items():
        node = document.nodes[index]
        weights = _morph_weights(document, mesh, node.weights) if with_deformers else ()
        morphs = tuple([is_animated or weight != 0 for weight in weights])
        drawn = primitives(mesh, node.skin if with_deformers else None, morphs)
        is_skinned = is_skinned or any(primitive.skin for primitive in drawn)
        name, transform, children = nodes[index][:3]
        copies, mesh_name = deform.instance_matrices(node, accessors), str(document.meshes[mesh].name or "")
        nodes[index] = Node(name, transform, children, drawn, weights, copies, mesh_id=mesh, mesh_name=mesh_name)
    if settings.authored and settings.collider_kinds & {"static", "dynamic"}:
        from assetproc.formats.meshes.readers.gltf.physics import PhysicsReader

        def collision_mesh(mesh: int) -> list[Primitive]:
            sizes = [declared_size(each, accessors) for each in item(document.meshes, mesh, "mesh").primitives]
            check_limit(sum(sizes), MAX_VERTICES, "vertices in its physics shapes")
            return [Primitive(None, vertices, surface.triangles) for surface, vertices in surfaces(mesh)]

        reader = PhysicsReader(document, nodes, collision_mesh)
        for index in dict.fromkeys(in_scene):
            if shapes := list(reader.shapes(index)):
                nodes[index] = nodes[index]._replace(physics_shapes=shapes)
    hidden_roots = sorted({*_parentless(nodes)} - {*roots}) if is_skinned else ()
    has_only_clips = bool(document.animations) and not document.meshes
    graph = Graph(nodes, roots, hidden_roots, poses=("posed", "bind"), has_only_clips=has_only_clips)
    if not settings.clips:
        return graph
    from assetproc.formats.meshes.readers.gltf.animation import read_animation

    return graph._replace(animation=read_animation(accessors, nodes, settings.clips))


def _bare_nodes(document: Document) -> list[Node]:
    """Return every node with its name, transform and children, but without its mesh."""
    nodes, transforms = [], _local_transforms(document)
    for index, node in enumerate(document.nodes):
        if node.children:
            item(document.nodes, max(node.children), "node")
        nodes.append(Node(node.name or "", transforms.get(index, IDENTITY), node.children or ()))
    return nodes


def _drawn_meshes(instances: Sequence[int], accessors: Accessors) -> dict[int, int]:
    """Map each of the given nodes that draws triangles to its mesh.

    This also checks the limits before anything is decoded, because a small file can declare a huge mesh.
    """
    document = accessors.document

    @cache
    def sizes(mesh: int) -> tuple[int, int]:
        declared = [declared_size(primitive, accessors) for primitive in item(document.meshes, mesh, "mesh").primitives]
        return sum(map(bool, declared)), sum(declared)

    drawn = {}
    geometries = vertices = 0
    for index in instances:
        node = document.nodes[index]
        if node.mesh is not None and (size := sizes(node.mesh)[1] * deform.instance_count(node, accessors)):
            drawn[index] = node.mesh
            geometries, vertices = geometries + sizes(node.mesh)[0], vertices + size
    check_limit(vertices, MAX_VERTICES, "vertices after instancing")
    check_limit(geometries, MAX_GEOMETRIES, "geometries")
    return drawn


def _morph_weights(document: Document, mesh: int, node_weights: list[float] | None) -> list[float]:
    """Return one weight per morph target. Use the node's weights, or else the mesh's, and pad them with zeros."""
    count = max(len(primitive.targets or ()) for primitive in document.meshes[mesh].primitives)
    return [*(node_weights or document.meshes[mesh].weights or ()), *[0.0] * count][:count]


def _local_transforms(document: Document) -> dict[int, Floats]:
    """Return the (4, 4) transform of each node that has one, by node index."""
    matrices, parts = {}, {}
    for index, node in enumerate(document.nodes):
        if node.has_matrix():
            matrices[index] = node.matrix
        elif (numbers := node.translation + node.rotation + node.scale) != _IDENTITY_TRS:
            parts[index] = numbers
    stacked = np.array(list(matrices.values())).reshape(-1, 4, 4).swapaxes(1, 2).copy()
    stacked[:, 3] = IDENTITY[3]
    transforms = dict(zip(matrices, stacked, strict=True))
    if parts:
        rows = np.array(list(parts.values()), float)
        transforms.update(zip(parts, composed(rows[:, :3], rows[:, 3:7], rows[:, 7:]), strict=True))
    return transforms


def _roots(document: Document, nodes: Sequence[Node]) -> Sequence[int]:
    """Return the roots of the default scene, or else of the first scene, or else all the nodes without a parent."""
    if not document.scenes:
        roots = _parentless(nodes)
        if len({instance.node for instance in walk(nodes, roots)}) < len(nodes):
            raise damaged("the nodes form a cycle")
        return roots
    listed = item(document.scenes, document.scene, "scene").nodes
    if listed:
        item(nodes, max(listed), "node")
    return listed


def _parentless(nodes: Sequence[Node]) -> list[int]:
    children = {child for node in nodes for child in node.children}
    return [index for index in range(len(nodes)) if index not in children]


def _positions(surface: Surface) -> Floats:
    positions = surface.attribute("POSITION")
    return positions if positions.dtype.kind == "f" else positions.astype(float)


def _material(document: Document, index: int | None) -> str | None:
    """Return the material's name. A bad index is not an error, because a material cannot affect the shapes."""
    if index is None or not 0 <= index < len(document.materials):
        return None
    return document.materials[index].name or ""
