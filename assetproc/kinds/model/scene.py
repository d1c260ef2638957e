"""Read a model file into a scene, whose meshes are selected, posed and transformed as the settings ask."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from assetproc.files.sources import Sources
from assetproc.formats.meshes import read_graph
from assetproc.formats.meshes.globs import is_kept, last_match
from assetproc.formats.meshes.graph import Graph, Node, Pose, Primitive, Skin
from assetproc.formats.meshes.hierarchy import Instance, check_size, walk
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.posing import copied, morphed, skinned
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY, product, rotation, scaling
from assetproc.kinds.model.mesh import Mesh
from assetproc.settings.model import ModelSettings


class SceneNode(NamedTuple):
    """One occurrence of a node in the hierarchy. A node with several parents occurs several times."""

    name: str
    parent: int | None  # an index into `Scene.nodes`. Parents come before their children
    transform: Floats  # (4, 4) from its own space to the model's, at rest
    is_chosen: bool  # true if the node is in the file's scene and model.nodes selects it
    graph_node: int  # an index into `Graph.nodes`


class Scene(Struct, frozen=True):
    pose: Pose
    meshes: list[Mesh]
    left_out: list[Mesh]  # the meshes that model.nodes excludes
    nodes: list[SceneNode]  # These are in depth-first order.
    graph: Graph

    def path(self, node: int | None) -> tuple[str, ...]:
        """Return the node names from the root down to `nodes[node]`."""
        names = []
        while node is not None:
            names.append(self.nodes[node].name)
            node = self.nodes[node].parent
        return tuple(reversed(names))


def read_scene(sources: Sources, settings: ModelSettings) -> Scene:
    with np.errstate(all="ignore"):  # NaN and overflow are reported later, if they affect a box
        return _scene(read_graph(sources, settings), settings)


def adjustment(settings: ModelSettings) -> Floats:
    """Return the (4, 4) matrix that applies model.rotate and model.scale."""
    if settings.scale == 1 and not any(settings.rotate):
        return IDENTITY
    x, y, z = settings.rotate
    turn = product(rotation((0, 1, 0), y), rotation((1, 0, 0), x), rotation((0, 0, 1), z))
    return product(scaling([settings.scale] * 3), turn)


def _scene(graph: Graph, settings: ModelSettings) -> Scene:
    pose = settings.pose if settings.pose != "auto" and settings.pose in graph.poses else graph.poses[0]
    instances = walk(graph.nodes, [*graph.roots, *graph.hidden_roots])
    tops = [index for index, instance in enumerate(instances) if instance.parent is None]
    drawn = instances[: tops[len(graph.roots)]] if graph.hidden_roots else instances
    check_size(graph.nodes, drawn)
    chosen = selected([(graph.nodes[index].name, parent) for index, parent, _ in drawn], settings.nodes)
    chosen += [False] * (len(instances) - len(drawn))
    absolutes = _absolute_transforms(graph.nodes, instances)
    by_node = {instance.node: absolute for instance, absolute in zip(instances, absolutes, strict=True)}
    adjust = adjustment(settings)

    def to_model(transform: Floats) -> Floats:
        return product(adjust, product(graph.conversion, transform))

    scene = Scene(pose, [], [], [], graph)
    names: list[str] = []
    for index, (graph_node, parent, depth) in enumerate(instances):
        node = graph.nodes[graph_node]
        placed = to_model(absolutes[index])
        scene.nodes.append(SceneNode(node.name, parent, placed, chosen[index], graph_node))
        names[depth:] = [node.name]
        if not node.primitives or index >= len(drawn):
            continue
        path = tuple(names)
        rigid = placed if node.geometric is IDENTITY else to_model(product(absolutes[index], node.geometric))
        for primitive in node.primitives:
            transform = to_model(IDENTITY) if pose == "posed" and primitive.skin else rigid
            mesh = Mesh(path, primitive.material, *_at_rest(primitive, node, pose, by_node), transform, index)
            (scene.meshes if chosen[index] else scene.left_out).append(mesh)
    return scene


def _absolute_transforms(nodes: Sequence[Node], instances: Sequence[Instance]) -> list[Floats]:
    absolutes: list[Floats] = []
    for index, parent, _ in instances:
        node = nodes[index]
        above = IDENTITY if parent is None or node.is_absolute else absolutes[parent]
        absolutes.append(product(above, node.transform))
    return absolutes


def _at_rest(primitive: Primitive, node: Node, pose: Pose, absolutes: dict[int, Floats]) -> tuple[Floats, Indices]:
    """Return a primitive's (n, 3) vertices and (m, 3) triangles in the given pose, with no clip playing."""
    vertices = primitive.vertices
    if pose == "posed" and primitive.morphs:
        vertices = morphed(vertices, zip(primitive.morphs, node.morph_weights, strict=True))
    if primitive.skin:
        matrices = _joint_matrices(primitive.skin, absolutes)  # also validates the joints, for clips and bones
        vertices = skinned(vertices, primitive.skin, matrices) if pose == "posed" else vertices
    if node.copies is None:
        return vertices, primitive.triangles
    return copied(vertices, primitive.triangles, node.copies)


def _joint_matrices(skin: Skin, absolutes: dict[int, Floats]) -> Floats:
    if any(node not in absolutes for node in skin.nodes):
        raise damaged("a skin's joint is out of range, or lies in a cycle of nodes")
    return product(np.array([absolutes[node] for node in skin.nodes]), skin.inverse_binds)


def selected(tree: Sequence[tuple[str, int | None]], globs: Sequence[str]) -> list[bool]:
    """Return whether the globs select each (name, parent) node. The last glob to match it or an ancestor decides."""
    if globs == ("*",):
        return [True] * len(tree)
    match = cache(lambda name: last_match(name, globs))
    deciding: list[int] = []
    for name, parent in tree:
        deciding.append(max(match(name), -1 if parent is None else deciding[parent]))
    return [is_kept(glob, globs) for glob in deciding]
