"""A file's nodes, gathered and then walked in the sidecar's order. Nothing here recurses, so any depth will do."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import msgspec

from assetproc.formats.meshes.graph import Graph, Node, Primitive
from assetproc.formats.meshes.limits import (
    MAX_GEOMETRIES,
    MAX_NAME_BYTES,
    MAX_NODES,
    MAX_PATH_NAMES,
    MAX_VERTICES,
    check_limit,
    damaged,
)
from assetproc.geometry.transforms import IDENTITY

T = TypeVar("T")


class Instance(NamedTuple):
    """A node at one of its places in the tree."""

    node: int
    parent: int | None  # an earlier instance
    depth: int


def gather(roots: Sequence[T], read_node: Callable[[T], tuple[Node, Sequence[T]]]) -> tuple[Graph, dict[T, int]]:
    """The graph of a format whose own objects refer to each other, and each object's index in it.

    `read_node` is asked once for each object at or below the roots. It gives the node, and its children as objects.
    """
    found = list(dict.fromkeys(roots))
    indices = {item: index for index, item in enumerate(found)}
    nodes = []
    drawn = 0
    for item in found:  # the list grows as children are met
        node, children = read_node(item)
        for child in children:
            if indices.setdefault(child, len(found)) == len(found):
                found.append(child)
        drawn += len(node.primitives)
        check_limit(len(found), MAX_NODES, "nodes")
        check_limit(drawn, MAX_GEOMETRIES, "geometries")
        nodes.append(node._replace(children=[indices[child] for child in children]) if children else node)
    return Graph(nodes, [indices[root] for root in roots]), indices


def flat_graph(named: Iterable[tuple[str, Primitive]]) -> Graph:
    """The graph of a format without a hierarchy: a node for each primitive."""
    nodes = [Node(name, IDENTITY, (), [primitive]) for name, primitive in named]
    return Graph(nodes, range(len(nodes)))


def walk(nodes: Sequence[Node], roots: Sequence[int]) -> list[Instance]:
    """Each instance of each node, depth first."""
    instances: list[Instance] = []
    ancestors: dict[int, None] = {}  # in order, from the root down
    stack = [Instance(root, None, 0) for root in reversed(roots)]
    while stack:
        check_limit(len(instances) + len(stack), MAX_NODES, "nodes")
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
    """Refuse what the instances would come to, before any of it is made."""
    geometries = vertices = names = name_bytes = 0
    path_bytes: list[int] = []
    for index, parent, depth in instances:
        node = nodes[index]
        own_bytes = _bytes(node.name)
        path_bytes.append(own_bytes + (0 if parent is None else path_bytes[parent]))
        for primitive in node.primitives:
            vertices += len(primitive.vertices) * (1 if node.copies is None else len(node.copies))
            name_bytes += path_bytes[-1] + own_bytes + (_bytes(primitive.material) if primitive.material else 0)
        geometries += len(node.primitives)
        names += len(node.primitives) * (depth + 1)
        check_limit(geometries, MAX_GEOMETRIES, "geometries")
        check_limit(name_bytes, MAX_NAME_BYTES, "bytes of names in its geometries")
    check_limit(vertices, MAX_VERTICES, "vertices after instancing")
    check_limit(names, MAX_PATH_NAMES, "names in the paths of its geometries")


def _bytes(name: str) -> int:
    """As JSON spells it, without the quotes. A control character takes six."""
    return len(msgspec.json.encode(name)) - 2
