"""Describes a model's record for `show` and for the log."""

import json
import math
import operator
from collections.abc import Iterator, Sequence

import msgspec

from assetproc.kinds.kind import Report, Row
from assetproc.kinds.wording import WHOLE, counted, exact_point, extent, short_number, short_point
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import (
    Bone,
    Box3,
    BoxCollider,
    Capsule,
    CapsuleCollider,
    Collider,
    Geometry,
    Hull,
    HullCollider,
    MeshCollider,
    Model,
    OrientedBox,
    Sphere,
    SphereCollider,
)
from assetproc.sidecar.volumes import VOLUMES, VolumeRecord, volumes_of


def summary(model: Model) -> str:
    return f"{counted(len(model.geometries), 'geometry', 'geometries')}, {counted(model.triangles, 'triangle')}"


def log_lines(model: Model) -> Iterator[str]:
    for geometry in model.geometries:
        yield f"BoundingBox created {_logged_box(geometry.box)}"
    for collider in model.colliders or ():
        yield f"Collider {collider.type} for {'the whole model' if collider.node is None else collider.node}"
    if model.collider_gap is not None:
        yield f"Collider gap = {model.collider_gap:g}"
    for clip in model.clips or ():
        yield f"Clip {clip.name} of {clip.seconds:g} seconds, {_logged_box(clip.box)}"
    for bone in model.bones or ():
        yield f"Bone {bone.name}, {_logged_box(bone.box)}"


def _logged_box(box: Box3) -> str:
    return f"min = {exact_point(box.min)}, max = {exact_point(box.max)}"


def tables(model: Model) -> Report:
    yield f"{model.source}: model, {summary(model)}, pose {model.pose}"
    owners: list[tuple[Row, Geometry | Model]] = [
        ({"#": str(index), "Node": geometry.node}, geometry) for index, geometry in enumerate(model.geometries)
    ]
    if len(owners) > 1:
        owners.append(({"#": WHOLE}, model))
    yield [names | _bounds(owner) for names, owner in owners]
    if any(any(_volumes(geometry).values()) for geometry in model.geometries):
        yield ""
        yield [names | volumes for names, owner in owners if any((volumes := _volumes(owner)).values())]
    if model.colliders is not None:
        yield ""
        gap = f"{short_number(model.collider_gap or 0)} {gap_place(model)}".rstrip()
        yield f"{counted(len(model.colliders), 'collider')}, gap {gap}"
        yield [_collider(index, collider) for index, collider in enumerate(model.colliders)]
    if model.clips:
        yield ""
        yield [
            {"Clip": clip.name or '""', "Seconds": short_number(clip.seconds)} | _box(clip.box) for clip in model.clips
        ]
    if model.bones:
        yield ""
        yield [_bone(index, bone) for index, bone in enumerate(model.bones)]


def gap_place(model: Model) -> str:
    """Say where the colliders' gap is largest, as in "at (1, 0, 2), near 'Seat'". Return "" if there is no gap."""
    at = model.collider_gap_at
    if at is None:
        return ""

    def distance_then_size(geometry: Geometry) -> tuple[float, float]:
        return math.dist(at, [*map(min, map(max, at, geometry.box.min), geometry.box.max)]), geometry.sphere.radius

    # The gap lies between the art and its collider, so it is in or beside the box of that art.
    name = min(model.geometries, key=distance_then_size).node if model.geometries else ""
    return f"at ({short_point(at)})" + (f", near {name!r}" if name else "")


def rounded_place(gap: float, at: Sequence[float]) -> Point3:
    """Round the place of a gap to about a hundredth of the gap, since the search finds it no more exactly."""
    x, y, z = (round(value, 2 - math.ceil(math.log10(gap))) + 0.0 for value in at)
    return x, y, z


def _collider(index: int, collider: Collider) -> Row:
    return {
        "#": str(index),
        "Collider": collider.type,
        "Node": WHOLE if collider.node is None else collider.node,
        "Size": _size(collider),
        "By": "artist" if collider.authored else "",
        "Physics": ", ".join(
            f"{key} = {json.dumps(value)}" for key, value in msgspec.to_builtins(collider.physics or {}).items()
        ),
    }


def _bone(index: int, bone: Bone) -> Row:
    names = {"#": str(index), "Bone": bone.name, "Parent": "" if bone.parent is None else str(bone.parent)}
    return names | _box(bone.box) | {"Capsule": _size(bone.capsule) if bone.capsule else ""}


def _box(box: Box3 | None) -> Row:
    return {"Box min": short_point(box.min) if box else "", "Box max": short_point(box.max) if box else ""}


def _bounds(owner: Geometry | Model) -> Row:
    return {
        "Material": owner.material or "" if isinstance(owner, Geometry) else "",
        "Triangles": f"{owner.triangles:,}",
        **_box(owner.box),
        "Radius": short_number(owner.sphere.radius) if owner.sphere else "",
    }


def _volumes(owner: Geometry | Model) -> Row:
    found = {name: volumes_of(owner, name) for name in reversed(VOLUMES)}
    return {
        name: "" if not each else str(len(each)) if name == "parts" else _size(each[0]) for name, each in found.items()
    }


def _size(volume: VolumeRecord | Collider) -> str:
    match volume:
        case Sphere() | SphereCollider():
            return f"r {short_number(volume.radius)}"
        case OrientedBox() | BoxCollider():
            return extent(2 * half for half in volume.half_extents)
        case Capsule() | CapsuleCollider():
            return f"r {short_number(volume.radius)}, axis {short_number(math.dist(volume.a, volume.b))}"
        case Box3():
            return extent(map(operator.sub, volume.max, volume.min))
        case Hull() | HullCollider():
            return f"{len(volume.vertices)} vertices"
        case MeshCollider():
            return counted(len(volume.triangles), "triangle")
