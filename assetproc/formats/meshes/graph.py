"""What every reader returns: a file's nodes, with what they draw and what deforms it. Nothing is placed or posed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

if TYPE_CHECKING:
    from assetproc.formats.meshes.animation.clips import Animation

Pose = Literal["bind", "posed"]


class Skin(NamedTuple):
    """The joints that move a primitive. They alone place it: the transform of the node that draws it is ignored."""

    nodes: Sequence[int]  # the node that each joint is
    inverse_binds: Floats  # (joints, 4, 4) from the primitive's space to each joint's own
    joints: Indices  # (n, k): for each vertex, indices into `nodes`. One that has no weight may be out of range
    weights: Floats  # (n, k), each row summing to 1
    dual: Floats | None = None  # (n,): how much of each vertex's move is by dual quaternions, and not linear


class Target(NamedTuple):
    """How some of a primitive's vertices are offset when a morph has this weight."""

    weight: float
    vertices: Indices | slice  # rising, or all of them
    offsets: Floats  # (len(vertices), 3)

    def of(self, rows: Indices) -> Floats:
        """The offsets of these vertices, whether or not it moves them."""
        if isinstance(self.vertices, slice):
            return self.offsets[rows].astype(float)
        offsets = np.zeros((len(rows), 3))
        places = np.searchsorted(self.vertices, rows)
        is_moved = places < np.searchsorted(self.vertices, rows, "right")
        offsets[is_moved] = self.offsets[places[is_moved]]
        return offsets


# A morph's targets, by rising weight, none at 0. glTF has one, at 1; FBX may have more in between.
Morph = Sequence[Target]


class Primitive(NamedTuple):
    """Triangles of one material."""

    material: str | None
    vertices: Floats  # (n, 3); a triangle uses each of them
    triangles: Indices  # (m, 3), with m above 0
    morphs: Sequence[Morph] = ()  # one for each of the node's `morph_weights`
    skin: Skin | None = None


class Node(NamedTuple):
    name: str
    transform: Floats  # (4, 4) to its parent's space
    children: Sequence[int] = ()  # a node with several parents is drawn under each
    primitives: Sequence[Primitive] = ()
    morph_weights: Sequence[float] = ()  # at rest
    copies: Floats | None = None  # (count, 4, 4): glTF's GPU instances, which act before `transform`
    geometric: Floats = IDENTITY  # FBX's transform that moves a node's primitives and not its children
    is_absolute: bool = False  # `transform` leads past its ancestors, to the file's space


class Graph(NamedTuple):
    nodes: Sequence[Node]
    roots: Sequence[int]
    hidden_roots: Sequence[int] = ()  # trees that are not drawn, but may hold joints
    conversion: Floats = IDENTITY  # from the file's space to the model's
    poses: Sequence[Pose] = ("bind", "posed")  # those that it can give; the first is the one for model.pose = "auto"
    is_posable: bool = True  # False for a format whose skins are never read
    animation: "Animation | None" = None  # only if model.clips asks for it
    has_unread_animation: bool = False  # it holds some, in a format whose animation is not read
    has_unread_skin: bool = False  # likewise
    crossed_faces: int = 0  # as a Triangulator counts them


def needs_deformers(settings: ModelSettings, auto: Pose) -> bool:
    """Whether to read skins and morphs, for a format in which model.pose = "auto" means `auto`."""
    return (auto if settings.pose == "auto" else settings.pose) == "posed" or bool(settings.clips) or settings.bones
