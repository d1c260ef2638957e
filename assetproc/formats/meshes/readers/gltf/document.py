"""The schema of the parts of a glTF 2.0 document that affect geometry and animation. msgspec validates against it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

from assetproc.formats.meshes.limits import damaged

T = TypeVar("T")
Natural = Annotated[int, Meta(ge=0, le=2**53)]
Attributes = dict[str, Natural]

_IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]


class _Object(Struct, rename="camel", gc=False):
    pass


class Buffer(_Object):
    uri: str | None = None


class MeshoptView(_Object):
    buffer: Natural
    byte_length: Natural
    byte_stride: Annotated[int, Meta(ge=1, le=256)]
    count: Natural
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Natural = 0
    filter: str = "NONE"


class Draco(_Object):
    buffer_view: Natural
    attributes: Attributes


class Instancing(_Object):
    attributes: Attributes = {}


class Extensions(_Object):
    draco: Draco | None = field(name="KHR_draco_mesh_compression", default=None)
    instancing: Instancing | None = field(name="EXT_mesh_gpu_instancing", default=None)
    meshopt: MeshoptView | None = field(name="EXT_meshopt_compression", default=None)
    khr_meshopt: MeshoptView | None = field(name="KHR_meshopt_compression", default=None)
    # These are validated only when colliders are requested.
    omi_body: Any = field(name="OMI_physics_body", default=None)
    omi_shape: Any = field(name="OMI_physics_shape", default=None)
    khr_body: Any = field(name="KHR_physics_rigid_bodies", default=None)


class BufferView(_Object):
    buffer: Natural
    byte_length: Natural
    byte_offset: Natural = 0
    byte_stride: Annotated[int, Meta(ge=0, le=2**31)] = 0
    extensions: Extensions | None = None


class SparseValues(_Object):
    buffer_view: Natural
    byte_offset: Natural = 0


class SparseIndices(SparseValues, kw_only=True):
    component_type: Literal[5121, 5123, 5125]


class Sparse(_Object):
    count: Natural
    indices: SparseIndices
    values: SparseValues


class Accessor(_Object):
    component_type: int
    count: Natural
    type: str
    buffer_view: Natural | None = None
    byte_offset: Natural = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(_Object):
    attributes: Attributes = {}
    indices: Natural | None = None
    material: int | None = None
    mode: Annotated[int, Meta(ge=0, le=6)] = 4
    targets: list[Attributes] | None = None
    extensions: Extensions | None = None


class Mesh(_Object):
    name: Any = None
    primitives: Sequence[Primitive] = ()
    weights: list[float] | None = None


class Skin(_Object):
    joints: Annotated[list[Natural], Meta(min_length=1)]
    inverse_bind_matrices: Natural | None = None


class Node(_Object):
    name: str | None = None
    children: Sequence[Natural] | None = None
    mesh: Natural | None = None
    skin: Natural | None = None
    weights: list[float] | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    extensions: Extensions | None = None

    def has_matrix(self) -> bool:
        # Some exporters write an identity matrix as well as the real translation, rotation and scale.
        return self.matrix not in (None, _IDENTITY)


class Pointer(_Object):
    pointer: str


class TargetExtensions(_Object):
    pointer: Pointer | None = field(name="KHR_animation_pointer", default=None)


class ChannelTarget(_Object):
    path: str
    node: Natural | None = None
    extensions: TargetExtensions | None = None

    def pointer(self) -> str | None:
        return self.extensions.pointer.pointer if self.extensions and self.extensions.pointer else None


class Channel(_Object):
    sampler: Natural
    target: ChannelTarget


class Sampler(_Object):
    input: Natural
    output: Natural
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Named(_Object):
    name: str | None = None


class Animation(Named):
    channels: Sequence[Channel] = ()
    samplers: Sequence[Sampler] = ()


class Scene(_Object):
    nodes: Sequence[Natural] = ()


class Document(_Object):
    scene: Natural = 0
    scenes: Sequence[Scene] = ()
    nodes: Sequence[Node] = ()
    meshes: Sequence[Mesh] = ()
    materials: Sequence[Named] = ()
    skins: Sequence[Skin] = ()
    accessors: Sequence[Accessor] = ()
    buffer_views: Sequence[BufferView] = ()
    buffers: Sequence[Buffer] = ()
    animations: Any = None  # validated only when clips are requested, so that a bad clip breaks nothing else
    extensions: Any = None
    extensions_required: Sequence[str] = ()


def item(items: Sequence[T], index: int, kind: str) -> T:
    """Return items[index], or raise an error that names the missing `kind` of object."""
    if index >= len(items):
        raise damaged(f"an index is out of range: there is no {kind} {index}")
    return items[index]
