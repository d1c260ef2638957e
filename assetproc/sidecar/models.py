"""The records of a model's sidecar."""

from itertools import chain
from typing import ClassVar, Literal, NotRequired, TypedDict

from assetproc.sidecar.base import Length, Matrix, Physics, Point3, Real, Record


class Box3(Record, frozen=True):
    """An axis-aligned box."""

    min: Point3
    max: Point3


class Sphere(Record, frozen=True):
    center: Point3
    radius: Length


class OrientedBox(Record, frozen=True):
    """A box rotated about its centre by the quaternion [x, y, z, w]."""

    center: Point3
    half_extents: Point3
    rotation: tuple[Real, Real, Real, Real]


class Capsule(Record, frozen=True):
    """All the points within `radius` of the segment from `a` to `b`."""

    a: Point3
    b: Point3
    radius: Length


class Hull(Record, frozen=True):
    """A closed convex mesh whose triangles run anticlockwise seen from outside."""

    vertices: list[Point3]
    triangles: list[tuple[int, int, int]]


class Geometry(Record, frozen=True, kw_only=True):
    """The triangles that one node draws with one material."""

    node: str
    path: list[str]
    material: str | None
    triangles: int
    box: Box3
    sphere: Sphere
    min_sphere: Sphere | None = None
    obb: OrientedBox | None = None
    capsule: Capsule | None = None
    hull: Hull | None = None
    parts: list[Hull] | None = None
    local_box: Box3 | None = None
    transform: Matrix | None = None


class _Collider(Record, frozen=True, tag_field="type"):
    node: str | None  # None for the whole model


class BoxCollider(_Collider, frozen=True, kw_only=True, tag="box"):
    type: ClassVar[str] = "box"
    center: Point3
    half_extents: Point3
    rotation: tuple[Real, Real, Real, Real]
    authored: bool = False
    physics: Physics | None = None


class SphereCollider(_Collider, frozen=True, kw_only=True, tag="sphere"):
    type: ClassVar[str] = "sphere"
    center: Point3
    radius: Length
    authored: bool = False
    physics: Physics | None = None


class CapsuleCollider(_Collider, frozen=True, kw_only=True, tag="capsule"):
    type: ClassVar[str] = "capsule"
    a: Point3
    b: Point3
    radius: Length
    authored: bool = False
    physics: Physics | None = None


class _TriangleCollider(_Collider, frozen=True, kw_only=True):
    vertices: list[Point3]
    triangles: list[tuple[int, int, int]]
    authored: bool = False
    physics: Physics | None = None

    def __post_init__(self) -> None:
        indices = list(chain.from_iterable(self.triangles))
        if indices and not 0 <= min(indices) <= max(indices) < len(self.vertices):
            raise ValueError("expected a vertex's index in `triangles`")


class HullCollider(_TriangleCollider, frozen=True, tag="hull"):
    type: ClassVar[str] = "hull"


class MeshCollider(_TriangleCollider, frozen=True, tag="mesh"):
    type: ClassVar[str] = "mesh"


Collider = BoxCollider | SphereCollider | CapsuleCollider | HullCollider | MeshCollider


class Clip(Record, frozen=True):
    """Bounds that contain the model at every instant of one animation."""

    name: str
    seconds: Length
    box: Box3
    sphere: Sphere


class Bone(Record, frozen=True):
    """A node that moves vertices. `box` and `capsule` are in the bone's space, and `transform` is its rest pose."""

    name: str
    parent: int | None
    transform: Matrix
    box: Box3
    capsule: Capsule | None


class TagDictionary(TypedDict):
    BoundingBoxs: list[Box3]
    BoundingSpheres: list[Sphere]
    Vertices: NotRequired[list[Point3]]
    BoundingSphere: NotRequired[Sphere]


# `dict=True` lets the runtime cache its bounding volume hierarchy of the colliders on the instance.
class Model(Record, frozen=True, kw_only=True, dict=True, gc=True, tag_field="kind", tag="model"):
    """The bounding volumes of a 3D model."""

    kind: ClassVar[str] = "model"
    assetproc: int
    source: str
    pose: Literal["bind", "posed"]
    triangles: int
    box: Box3 | None
    sphere: Sphere | None
    min_sphere: Sphere | None = None
    obb: OrientedBox | None = None
    capsule: Capsule | None = None
    hull: Hull | None = None
    geometries: list[Geometry]
    colliders: list[Collider] | None = None
    collider_gap: Length | None = None
    collider_gap_at: Point3 | None = None
    body: str | None = None  # "dynamic" or "character". Later versions may add others, so any word is accepted.
    root_transform: Matrix | None = None
    clips: list[Clip] | None = None
    animated_box: Box3 | None = None
    animated_sphere: Sphere | None = None
    bones: list[Bone] | None = None

    def geometry(self, node: str) -> Geometry:
        """Return the first geometry of the named node. Raise KeyError if there is none."""
        for geometry in self.geometries:
            if geometry.node == node:
                return geometry
        raise KeyError(f"{self.source} has no geometry named {node!r}")

    def clip(self, name: str) -> Clip:
        """Return the first clip with this name. Raise KeyError if there is none."""
        for clip in self.clips or []:
            if clip.name == name:
                return clip
        raise KeyError(f"{self.source} has no clip named {name!r}; model.clips (--clips) chooses them")

    def to_tag(self) -> TagDictionary:
        """Return the dictionary that an XNA content processor stored in Model.Tag, with the same keys.

        If the model has mesh colliders, "Vertices" lists three corners for each triangle, in XNA's clockwise order.
        """
        tag: TagDictionary = {
            "BoundingBoxs": [geometry.box for geometry in self.geometries],
            "BoundingSpheres": [geometry.sphere for geometry in self.geometries],
        }
        meshes = [collider for collider in self.colliders or [] if isinstance(collider, MeshCollider)]
        corners = [mesh.vertices[i] for mesh in meshes for a, b, c in mesh.triangles for i in (a, c, b)]
        if corners and self.sphere:
            tag["Vertices"] = corners
            tag["BoundingSphere"] = self.min_sphere or self.sphere
        return tag
