"""Builds a file's node graph, and walks it in the order that sidecars list geometries.

Nothing here is recursive, so nodes may be nested to any depth.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import msgspec

from assetproc.formats.meshes import limits
from assetproc.formats.meshes.graph import Graph, Node, Primitive
from assetproc.formats.meshes.limits import check_limit, damaged
from assetproc.geometry.transforms import IDENTITY

T = TypeVar("T")


class Instance(NamedTuple):
    """One occurrence of a node in the scene. A node with several parents has several instances."""

    node: int  # an index into Graph.nodes
    parent: int | None  # the index of an earlier instance
    depth: int


def gather(roots: Sequence[T], read_node: Callable[[T], tuple[Node, Sequence[T]]]) -> tuple[Graph, dict[T, int]]:
    """Build a Graph from a format's own node objects. Return it with a map from each object to its index in the graph.

    `read_node` is called once for each object that can be reached from the roots. It returns the object's Node and its
    child objects.
    """
    found = list(dict.fromkeys(roots))
    indices = {item: index for index, item in enumerate(found)}
    nodes = []
    geometries = 0
    for item in found:  # this loop appends to the list as it finds children
        node, children = read_node(item)
        for child in children:
            if indices.setdefault(child, len(found)) == len(found):
                found.append(child)
        geometries += len(node.primitives)
        check_limit(len(found), limits.MAX_NODES, "nodes")
        check_limit(geometries, limits.MAX_GEOMETRIES, "geometries")
        nodes.append(node._replace(children=[indices[child] for child in children]) if children else node)
    return Graph(nodes, [indices[root] for root in roots]), indices


def flat_graph(named: Iterable[tuple[str, Primitive]]) -> Graph:
    """Build a Graph with one root node per (name, primitive) pair, for a format that has no hierarchy."""
    nodes = [Node(name, IDENTITY, (), [primitive]) for name, primitive in named]
    return Graph(nodes, range(len(nodes)))


def walk(nodes: Sequence[Node], roots: Sequence[int]) -> list[Instance]:
    """Return every instance of every node under the roots, depth first. Raise an error if the nodes form a cycle."""
    instances: list[Instance] = []
    ancestors: dict[int, None] = {}  # used as an ordered set, from the root down
    stack = [Instance(root, None, 0) for root in reversed(roots)]
    while stack:
        check_limit(len(instances) + len(stack), limits.MAX_NODES, "nodes")
        index, _, depth = instance = stack.pop()
        while len(ancestors) > depth:
            ancestors.popitem()
        if index in ancestors:
            raise damaged(f"the nodes form a cycle: '{nodes[index].name or index}' is its own ancestor")
        if children := nodes[index].children:
            ancestors[index] = None
            stack += [Instance(child, len(instances), depth + 1) for child in reversed(children)]
        instances.append(instance)
    return instances


def check_size(nodes: Sequence[Node], instances: Sequence[Instance]) -> None:
    """Raise an error if the instances would exceed a limit. Call this before allocating their geometry."""
    geometries = vertices = names = name_bytes = 0
    path_bytes: list[int] = []
    for index, parent, depth in instances:
        node = nodes[index]
        own_bytes = _json_size(node.name)
        path_bytes.append(own_bytes + (0 if parent is None else path_bytes[parent]))
        for primitive in node.primitives:
            vertices += len(primitive.vertices) * (1 if node.copies is None else len(node.copies))
            name_bytes += path_bytes[-1] + own_bytes + (_json_size(primitive.material) if primitive.material else 0)
        geometries += len(node.primitives)
        names += len(node.primitives) * (depth + 1)
        check_limit(geometries, limits.MAX_GEOMETRIES, "geometries")
        check_limit(name_bytes, limits.MAX_NAME_BYTES, "bytes of names in its geometries")
    check_limit(vertices, limits.MAX_VERTICES, "vertices after instancing")
    check_limit(names, limits.MAX_PATH_NAMES, "names in the paths of its geometries")


def _json_size(name: str) -> int:
    """Return the name's size in JSON, without its quotes. An escaped control character takes up to six bytes."""
    return len(msgspec.json.encode(name)) - 2
