"""Reads the colliders and triggers that glTF's physics extensions state: OMI_physics_body and KHR_physics_rigid_bodies.

In both, a node refers by index to a shape in a list of the document's. OMI_physics_shape holds OMI's list, and
KHR_implicit_shapes holds Khronos's. A shape is centred on its node, and a capsule or a cylinder lies along Y.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.graph import Node, PhysicsShape, Primitive
from assetproc.formats.meshes.hierarchy import walk
from assetproc.formats.meshes.limits import MAX_VERTICES, check_limit
from assetproc.formats.meshes.readers.gltf.document import Document, Natural, item
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY, transformed
from assetproc.geometry.volumes.boxes import CUBE
from assetproc.geometry.volumes.polytope import convex_hull

T = TypeVar("T")
_Size = Annotated[float, Meta(ge=0, le=1e30)]
_LIST_EXTENSIONS = (
    "OMI_physics_body",
    "OMI_physics_shape",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_collision_shapes",  # the earlier name of KHR_implicit_shapes
)
_SIDES = 32  # A cylinder's hull has this many sides, and so the 64 vertices that a hull may have by default.
# The radius and the height of a shape that does not state them.
_OMI_DEFAULTS = {"sphere": (0.5, 0.0), "capsule": (0.5, 1.0), "cylinder": (0.5, 2.0)}
_KHR_DEFAULTS = {"sphere": (0.5, 0.0), "capsule": (0.25, 0.5), "cylinder": (0.25, 0.5)}


class _Dimensions(Struct, rename="camel"):
    size: tuple[_Size, _Size, _Size] = (1, 1, 1)
    radius: _Size | None = None
    radius_bottom: _Size | None = None
    radius_top: _Size | None = None
    height: _Size | None = None
    mesh: Natural | None = None
    is_trigger: bool = False


class _Geometry(Struct, rename="camel"):
    shape: int = -1
    node: Natural | None = None
    mesh: Natural | None = None
    convex_hull: bool = False


class _Collider(_Geometry):
    """A collider or a trigger. OMI gives the geometry's fields directly, and Khronos puts them in `geometry`."""

    geometry: _Geometry | None = None
    physics_material: int = -1


class _Body(Struct):
    collider: _Collider | None = None
    trigger: _Collider | None = None
    type: str = ""  # In OMI's first version, the shapes are the children of the body, and this may be "trigger".


class _Material(Struct, rename="camel"):
    static_friction: _Size | None = None
    dynamic_friction: _Size | None = None
    restitution: _Size | None = None


class _Lists(Struct, rename="camel"):
    shapes: list[dict[str, Any]] = []
    physics_materials: list[_Material] = []


class PhysicsReader:
    """`primitives` returns the triangles of the mesh with a given index."""

    def __init__(
        self, document: Document, nodes: Sequence[Node], primitives: Callable[[int], Sequence[Primitive]]
    ) -> None:
        self._document, self._nodes, self._primitives = document, nodes, primitives
        self._parents = {child: index for index, node in enumerate(nodes) for child in node.children}
        self._vertices = 0
        lists = _validated(document.extensions or {}, dict[str, Any])
        self._lists = {name: _validated(lists.get(name, {}), _Lists) for name in _LIST_EXTENSIONS}

    def shapes(self, index: int) -> Iterator[PhysicsShape]:
        """Yield the shapes of a node, in the node's own space."""
        extensions = self._document.nodes[index].extensions
        if extensions is None:
            return
        for body, is_omi in (self._omi_body(index), True), (_validated(extensions.khr_body or {}, _Body), False):
            for collider in body.collider, body.trigger:
                if collider and (shape := self._shape(collider.geometry or collider, is_omi)):
                    check_limit(self._vertices + len(shape.vertices), MAX_VERTICES, "vertices in its physics shapes")
                    self._vertices += len(shape.vertices)
                    shape = self._with_material(shape, collider.physics_material, is_omi)
                    yield shape._replace(is_trigger=shape.is_trigger or collider is body.trigger)

    def _omi_body(self, index: int) -> _Body:
        extensions, parent = self._document.nodes[index].extensions, self._parents.get(index)
        assert extensions
        body = _validated(extensions.omi_body or {}, _Body)
        if not extensions.omi_shape:
            return body
        above = None if parent is None else self._document.nodes[parent].extensions
        collider = _validated(extensions.omi_shape, _Collider)
        is_trigger = (body.type or _validated((above and above.omi_body) or {}, _Body).type) == "trigger"
        return _Body(trigger=collider) if is_trigger else _Body(collider)

    def _with_material(self, shape: PhysicsShape, index: int, is_omi: bool) -> PhysicsShape:
        if index < 0:
            return shape
        materials = self._lists["OMI_physics_body" if is_omi else "KHR_physics_rigid_bodies"].physics_materials
        material = item(materials, index, "physics material")
        friction = material.static_friction if material.dynamic_friction is None else material.dynamic_friction
        return shape._replace(friction=friction, restitution=material.restitution)

    def _shape(self, geometry: _Geometry, is_omi: bool) -> PhysicsShape | None:
        """Return None for a collider that has no shape of its own, and only groups its children's."""
        if geometry.node is not None:
            return _mesh_shape(self._meshes_below(geometry.node), geometry.convex_hull)
        if geometry.mesh is not None:
            return _mesh_shape([(each, IDENTITY) for each in self._primitives(geometry.mesh)], geometry.convex_hull)
        if geometry.shape < 0:
            return None
        shapes = self._lists["KHR_implicit_shapes"].shapes or self._lists["KHR_collision_shapes"].shapes
        stated = item(self._lists["OMI_physics_shape"].shapes if is_omi else shapes, geometry.shape, "physics shape")
        kind = _validated(stated.get("type"), str)
        dimensions = _validated(stated.get(kind, stated), _Dimensions)  # OMI's first version does not nest them
        shape: PhysicsShape | None
        if dimensions.mesh is not None and kind in ("convex", "hull", "trimesh", "mesh"):
            is_convex = kind in ("convex", "hull") or bool(stated.get(kind, stated).get("convexHull"))
            shape = _mesh_shape([(each, IDENTITY) for each in self._primitives(dimensions.mesh)], is_convex)
        elif kind == "box":
            cube = convex_hull(CUBE)
            shape = PhysicsShape("box", cube.vertices * dimensions.size / 2, cube.triangles)
        elif kind in _OMI_DEFAULTS:
            shape = _round_shape(kind, dimensions, *(_OMI_DEFAULTS if is_omi else _KHR_DEFAULTS)[kind])
        else:
            raise _bad_physics(f"a shape has the type {kind[:40]!r}, which is not supported or lacks its mesh")
        return shape and shape._replace(is_trigger=dimensions.is_trigger)

    def _meshes_below(self, top: int) -> list[tuple[Primitive, Floats]]:
        """Return the triangles of a node and its descendants, each with a (4, 4) matrix to that node's space."""
        item(self._nodes, top, "node")
        found: list[tuple[Primitive, Floats]] = []
        matrices: list[Floats] = []
        for index, parent, _ in walk(self._nodes, [top]):
            matrices.append(IDENTITY if parent is None else matrices[parent] @ self._nodes[index].transform)
            if (mesh := self._document.nodes[index].mesh) is not None:
                found += [(primitive, matrices[-1]) for primitive in self._primitives(mesh)]
        return found


def _mesh_shape(placed: Sequence[tuple[Primitive, Floats]], is_convex: bool) -> PhysicsShape | None:
    if not placed:
        return None
    starts = np.cumsum([0, *(len(primitive.vertices) for primitive, _ in placed)])
    check_limit(starts[-1], MAX_VERTICES, "vertices in its physics shapes")
    vertices = np.concatenate([transformed(primitive.vertices, matrix) for primitive, matrix in placed])
    triangles = np.concatenate([each.triangles + start for (each, _), start in zip(placed, starts, strict=False)])
    return PhysicsShape("hull" if is_convex else "mesh", vertices, triangles)


def _round_shape(kind: str, stated: _Dimensions, radius: float, height: float) -> PhysicsShape:
    """Return a sphere, a capsule or a cylinder. `radius` and `height` are the defaults."""
    if stated.radius is not None:
        radius = stated.radius
    if stated.height is not None and kind != "sphere":
        height = stated.height
    if kind == "capsule" and stated.radius is not None:
        # A capsule with one `radius` follows OMI's first version, as Godot does. Its height includes the caps.
        height = max(0, (2 if stated.height is None else height) - 2 * radius)
    bottom, top = (radius if each is None else each for each in (stated.radius_bottom, stated.radius_top))

    turns = np.arange(_SIDES) * 2 * np.pi / _SIDES
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, 9)[:, None] if kind != "cylinder" else np.zeros((1, 1))
    across, up = np.cos(latitudes), np.sin(latitudes)
    ball = np.stack(np.broadcast_arrays(across * np.cos(turns), up, across * np.sin(turns)), axis=-1).reshape(-1, 3)
    ends = np.array([[0, -height / 2, 0], [0, height / 2, 0]])
    hull = convex_hull(np.concatenate([ends[0] + bottom * ball, ends[1] + top * ball]).round(12))
    if kind == "cylinder" or bottom != top:
        return PhysicsShape("hull", hull.vertices, hull.triangles)
    return PhysicsShape("capsule" if height else "sphere", hull.vertices, hull.triangles, ends, top)


def _validated(raw: object, schema: type[T]) -> T:
    try:
        return msgspec.convert(raw, schema, strict=False)
    except msgspec.ValidationError as error:
        raise _bad_physics(str(error)) from None


def _bad_physics(cause: str) -> AssetError:
    message = f"its physics extension cannot be read ({cause}); export it again, or set model.authored = false"
    return AssetError(Code.UNREADABLE, message)
