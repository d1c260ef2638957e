"""Combines the animated local transforms of a hierarchy of nodes into transforms to the model's space."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from assetproc.formats.meshes.animation import motions
from assetproc.formats.meshes.animation.clips import Animation, Clip, LocalTransform
from assetproc.formats.meshes.animation.curves import constant
from assetproc.formats.meshes.animation.motions import ONE, Motion
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import product


class TreeNode(Protocol):
    """A node of the scene, with the index of its parent in the scene and its own index in `Graph.nodes`."""

    @property
    def parent(self) -> int | None: ...
    @property
    def graph_node(self) -> int: ...


class World(NamedTuple):
    """A node's transform to the model's space, over some intervals of time."""

    origin: Motion
    linear: Motion  # the 3x3 part of the transform, which equals unscaled @ scale
    unscaled: Motion  # `linear` without the node's own scale, for children that do not inherit that scale
    scale: Motion

    def matrices(self, count: int) -> Floats:
        """Return the matrix's top three rows at both ends of `count` intervals, as a (3, 4, 2, count) array."""
        matrices = np.empty((3, 4, 2, count))
        matrices[:, :3], matrices[:, 3:] = self.linear.ends, self.origin.ends
        return matrices


def constant_world(transform: Floats) -> World:
    """Return a (4, 4) matrix as a World that never changes."""
    linear = motions.matrix(constant(transform[:3, :3].ravel()))
    return World(motions.vector(constant(transform[:3, 3])), linear, linear, ONE)


def child_world(parent: World, local: LocalTransform, inherited_scale: Motion | None) -> World:
    """Return a child's World. `inherited_scale` is None unless the child is in `Animation.scale_ancestors`."""
    if inherited_scale is None:
        unscaled, scale = parent.linear @ local.rotation, local.scale
    else:
        unscaled, scale = parent.unscaled @ local.rotation, local.scale @ inherited_scale
    return World(parent.origin + parent.linear @ local.translation, unscaled @ scale, unscaled, scale)


class Rig:
    """The part of a scene that moves its vertices: the given joints and all their ancestors.

    Nodes are identified by their index in `nodes`. `above` is a (4, 4) transform that applies to the whole scene.
    """

    def __init__(self, nodes: Sequence[TreeNode], joints: Iterable[int], animation: Animation, above: Floats) -> None:
        self._nodes, self._animation = nodes, animation
        self._root = constant_world(product(above, animation.root))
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
        self._rest_locals = {graph_node: animation.rest(graph_node) for graph_node in self._instances}
        self._rest: dict[int, World] = {}
        depths: dict[int | None, int] = {None: 0}
        for index in sorted(members):
            depths[index] = depths[nodes[index].parent] + 1
            self._rest[index] = self._world(index, self._rest_locals[nodes[index].graph_node], self._rest)
        self.depth = max(depths.values())  # the number of nodes in the longest chain

    def moving(self, clip: Clip) -> list[int]:
        """Return the nodes that the clip animates and all their descendants, with parents before children."""
        found = [index for graph_node in clip.nodes for index in self._instances.get(graph_node, ())]
        seen = set(found)
        for index in found:  # this loop appends to the list as it finds children
            found += [child for child in self._children[index] if child not in seen]
            seen.update(self._children[index])
        return sorted(found)

    def over(self, clip: Clip, intervals: Floats) -> Mapping[int, World]:
        """Return the World of every node in the rig, over (2, n) intervals of the clip."""
        worlds, placements = dict(self._rest), clip.placements(intervals)
        for index in self.moving(clip):
            graph_node = self._nodes[index].graph_node
            worlds[index] = self._world(index, placements.get(graph_node) or self._rest_locals[graph_node], worlds)
        return worlds

    def _world(self, index: int, local: LocalTransform, worlds: Mapping[int, World]) -> World:
        node = self._nodes[index]
        scale = None
        if node.graph_node in self._animation.scale_ancestors:
            ancestor = self._animation.scale_ancestors[node.graph_node]
            scale = ONE if ancestor is None else worlds[self._instances[ancestor][0]].scale
        return child_world(self._root if node.parent is None else worlds[node.parent], local, scale)
