"""The records that every model reader returns: a file's nodes, with their meshes, skins and morphs.

Vertices are as the file stores them. No transform, skin or morph has been applied yet.
"""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

if TYPE_CHECKING:
    from assetproc.formats.meshes.animation.clips import Animation

Pose = Literal["bind", "posed"]


class Skin(NamedTuple):
    """The joints that move a primitive's n vertices, with up to k joints per vertex.

    Only the joints position a skinned primitive. The transform of the node that draws it is ignored.
    """

    nodes: Sequence[int]  # each joint's index in Graph.nodes
    inverse_binds: Floats  # (joints, 4, 4) from the primitive's space to each joint's space
    joints: Indices  # (n, k) indices into `nodes`; an index may be out of range if its weight is 0
    weights: Floats  # (n, k), each row summing to 1
    dual: Floats | None = None  # (n,) blend factors, from 0 for linear skinning to 1 for dual quaternion skinning


class Target(NamedTuple):
    """A morph target: the offsets that are added to a primitive's vertices when the morph's weight equals `weight`."""

    weight: float
    vertices: Indices | slice  # the sorted indices of the vertices that move, or slice(None) for all of them
    offsets: Floats  # (len(vertices), 3)

    def of(self, rows: Indices) -> Floats:
        """Return the (len(rows), 3) offsets of the given vertices, with zeros for those that do not move."""
        if isinstance(self.vertices, slice):
            return self.offsets[rows].astype(float)
        offsets = np.zeros((len(rows), 3))
        positions = np.searchsorted(self.vertices, rows)
        is_moved = positions < np.searchsorted(self.vertices, rows, "right")
        offsets[is_moved] = self.offsets[positions[is_moved]]
        return offsets


# A morph (blend shape) is a list of targets, sorted by weight. No target has weight 0. A glTF morph has one target, at
# weight 1, and an FBX morph may also have in-between targets.
Morph = Sequence[Target]


class Primitive(NamedTuple):
    """The triangles of a mesh that share one material."""

    material: str | None
    vertices: Floats  # (n, 3), with no unused vertices
    triangles: Indices  # (m, 3) vertex indices, never empty
    morphs: Sequence[Morph] = ()  # one for each of the node's `morph_weights`
    skin: Skin | None = None


class PhysicsShape(NamedTuple):
    """A collider or a trigger that the file states, in its node's space."""

    kind: Literal["box", "sphere", "capsule", "hull", "mesh"]
    vertices: Floats  # (n, 3). For a sphere or a capsule, these are points on its surface
    triangles: Indices  # (m, 3)
    ends: Floats | None = None  # (2, 3): the centres of a capsule's caps, or a sphere's centre twice
    radius: float = 0
    is_trigger: bool = False
    friction: float | None = None
    restitution: float | None = None


class Node(NamedTuple):
    name: str
    transform: Floats  # (4, 4) from the node's space to its parent's space
    children: Sequence[int] = ()  # indices into Graph.nodes; a node with several parents is drawn under each
    primitives: Sequence[Primitive] = ()
    morph_weights: Sequence[float] = ()  # the weights when no clip is playing
    copies: Floats | None = None  # (count, 4, 4) matrices of glTF's GPU instances, applied before `transform`
    geometric: Floats = IDENTITY  # (4, 4) FBX's geometric transform, which moves the primitives but not the children
    is_absolute: bool = False  # whether `transform` goes straight to the file's space, not to the parent's
    mesh_id: Hashable = None  # In a format that shares meshes, nodes that draw the same mesh have the same id.
    mesh_name: str = ""
    physics_shapes: Sequence[PhysicsShape] = ()  # These are only loaded if the settings ask for the artist's colliders.


class Graph(NamedTuple):
    nodes: Sequence[Node]
    roots: Sequence[int]
    hidden_roots: Sequence[int] = ()  # the roots of trees that are not drawn, but may contain joints
    conversion: Floats = IDENTITY  # (4, 4) converts the file's units and axes to the model's
    poses: Sequence[Pose] = ("bind", "posed")  # the available poses; model.pose = "auto" picks the first
    is_posable: bool = True  # False for a format whose skins are never read
    animation: "Animation | None" = None  # This is only loaded if model.clips is set.
    has_only_clips: bool = False  # the file has animation but no mesh
    has_unread_animation: bool = False  # the file is animated, but its reader does not support animation
    has_unread_skin: bool = False  # the file has a skin, but its reader does not support skins
    crossed_faces: int = 0  # the number of faces whose edges cross, if the Triangulator counted them


def needs_deformers(settings: ModelSettings, auto: Pose) -> bool:
    """Return whether the settings need skins and morphs. `auto` is what model.pose = "auto" means for this file."""
    return (auto if settings.pose == "auto" else settings.pose) == "posed" or bool(settings.clips) or settings.bones
