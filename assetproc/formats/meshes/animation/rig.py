"""Nodes' placements, carried down the hierarchy into the model's space."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from assetproc.formats.meshes.animation import arcs
from assetproc.formats.meshes.animation.arcs import ONE, Arc
from assetproc.formats.meshes.animation.clips import Animation, Clip, Placement
from assetproc.formats.meshes.animation.curves import constant
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import product


class TreeNode(Protocol):
    """A node of the scene, with the index of its parent in the scene and its own index in `Graph.nodes`."""

    @property
    def parent(self) -> int | None: ...
    @property
    def graph_node(self) -> int: ...


class World(NamedTuple):
    """A node's transform to the model's space."""

    origin: Arc
    linear: Arc  # `unscaled` times `scale`
    unscaled: Arc
    scale: Arc

    def matrices(self, count: int) -> Floats:
        """(3, 4, 2, count): its top three rows at the ends of so many intervals."""
        matrices = np.empty((3, 4, 2, count))
        matrices[:, :3], matrices[:, 3:] = self.linear.ends, self.origin.ends
        return matrices


def fixed(transform: Floats) -> World:
    linear = arcs.matrix(constant(transform[:3, :3].ravel()))
    return World(arcs.vector(constant(transform[:3, 3])), linear, linear, ONE)


def placed(parent: World, placement: Placement, inherited_scale: Arc | None) -> World:
    """`inherited_scale` is for a node that does not stretch with its parent: see `Animation.scale_ancestors`."""
    if inherited_scale is None:
        unscaled, scale = parent.linear @ placement.rotation, placement.scale
    else:
        unscaled, scale = parent.unscaled @ placement.rotation, placement.scale @ inherited_scale
    return World(parent.origin + parent.linear @ placement.translation, unscaled @ scale, unscaled, scale)


class Rig:
    """Those of a scene's nodes that are joints, or above one."""

    def __init__(self, nodes: Sequence[TreeNode], joints: Iterable[int], animation: Animation, above: Floats) -> None:
        self._nodes, self._animation = nodes, animation
        self._root = fixed(product(above, animation.root))
        self._children: defaultdict[int | None, list[int]] = defaultdict(list)
        self._instances: defaultdict[int, list[int]] = defaultdict(list)
        members: set[int] = set()
        for joint in joints:
            index: int | None = joint
            while index is not None and index not in members:
                members.add(index)
                self._children[nodes[index].parent].append(index)
                self._instances[nodes[index].graph_node].append(index)
                index = nodes[index].parent
        self._rest_placements = {graph_node: animation.rest(graph_node) for graph_node in self._instances}
        self._rest: dict[int, World] = {}
        for index in sorted(members):
            self._rest[index] = self._world(index, self._rest_placements[nodes[index].graph_node], self._rest)

    def moving(self, clip: Clip) -> list[int]:
        """The nodes that the clip moves and all below them, parents first."""
        found = [index for graph_node in clip.nodes for index in self._instances.get(graph_node, ())]
        seen = set(found)
        for index in found:  # the list grows
            found += [child for child in self._children[index] if child not in seen]
            seen.update(self._children[index])
        return sorted(found)

    def over(self, clip: Clip, intervals: Floats) -> Mapping[int, World]:
        worlds, placements = dict(self._rest), clip.placements(intervals)
        for index in self.moving(clip):
            graph_node = self._nodes[index].graph_node
            worlds[index] = self._world(index, placements.get(graph_node) or self._rest_placements[graph_node], worlds)
        return worlds

    def _world(self, index: int, placement: Placement, worlds: Mapping[int, World]) -> World:
        node = self._nodes[index]
        scale = None
        if node.graph_node in self._animation.scale_ancestors:
            ancestor = self._animation.scale_ancestors[node.graph_node]
            scale = ONE if ancestor is None else worlds[self._instances[ancestor][0]].scale
        return placed(self._root if node.parent is None else worlds[node.parent], placement, scale)
