"""The records of a model's sidecar."""

from itertools import chain
from typing import ClassVar, Literal, NotRequired, TypedDict

from assetproc.sidecar.base import Length, Matrix, Point3, Real, Record


class Box3(Record, frozen=True):
    """An axis-aligned box."""

    min: Point3
    max: Point3


class Sphere(Record, frozen=True):
    center: Point3
    radius: Length


class OrientedBox(Record, frozen=True):
    """A box turned about its centre by the quaternion [x, y, z, w]."""

    center: Point3
    half_extents: Point3
    rotation: tuple[Real, Real, Real, Real]


class Capsule(Record, frozen=True):
    """All that lies within `radius` of the segment from `a` to `b`."""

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


class SphereCollider(_Collider, frozen=True, kw_only=True, tag="sphere"):
    type: ClassVar[str] = "sphere"
    center: Point3
    radius: Length
    authored: bool = False


class CapsuleCollider(_Collider, frozen=True, kw_only=True, tag="capsule"):
    type: ClassVar[str] = "capsule"
    a: Point3
    b: Point3
    radius: Length
    authored: bool = False


class HullCollider(_Collider, frozen=True, kw_only=True, tag="hull"):
    type: ClassVar[str] = "hull"
    vertices: list[Point3]
    triangles: list[tuple[int, int, int]]
    authored: bool = False

    def __post_init__(self) -> None:
        _check_indices(self.triangles, len(self.vertices))


class MeshCollider(_Collider, frozen=True, kw_only=True, tag="mesh"):
    type: ClassVar[str] = "mesh"
    vertices: list[Point3]
    triangles: list[tuple[int, int, int]]
    authored: bool = False

    def __post_init__(self) -> None:
        _check_indices(self.triangles, len(self.vertices))


def _check_indices(triangles: list[tuple[int, int, int]], count: int) -> None:
    if triangles and not 0 <= min(chain.from_iterable(triangles)) <= max(chain.from_iterable(triangles)) < count:
        raise ValueError("expected a vertex's index in `triangles`")


Collider = BoxCollider | SphereCollider | CapsuleCollider | HullCollider | MeshCollider


class Clip(Record, frozen=True):
    """Bounds that hold the model at every instant of one animation."""

    name: str
    seconds: Length
    box: Box3
    sphere: Sphere


class Bone(Record, frozen=True):
    """A node that moves vertices. `box` and `capsule` are in its own space, which `transform` places at rest."""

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


# The runtime keeps its tree over the colliders in the instance's __dict__.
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
    clips: list[Clip] | None = None
    animated_box: Box3 | None = None
    animated_sphere: Sphere | None = None
    bones: list[Bone] | None = None

    def geometry(self, node: str) -> Geometry:
        """The first geometry of the node of that name. Raises KeyError if there is none."""
        for geometry in self.geometries:
            if geometry.node == node:
                return geometry
        raise KeyError(f"{self.source} has no geometry named {node!r}")

    def clip(self, name: str) -> Clip:
        """The first clip of that name. Raises KeyError if there is none."""
        for clip in self.clips or []:
            if clip.name == name:
                return clip
        raise KeyError(f"{self.source} has no clip named {name!r}; model.clips (--clips) chooses them")

    def to_tag(self) -> TagDictionary:
        """The dictionary that an XNA content processor left in Model.Tag, in its spelling.

        With mesh colliders, "Vertices" has three corners for each of their triangles, clockwise as XNA's fronts are.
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
