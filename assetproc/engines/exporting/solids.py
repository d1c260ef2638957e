"""Volumes and colliders as solids that a physics engine takes. Each holds its volume, even once rounded to 32 bits."""

import math
from itertools import product

import numpy as np

from assetproc.geometry.arrays import Floats, shortest
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes.boxes import rotation_axes
from assetproc.runtime.tree import BOX_TRIANGLES
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import (
    Box3,
    BoxCollider,
    Capsule,
    CapsuleCollider,
    Collider,
    Geometry,
    Hull,
    HullCollider,
    MeshCollider,
    OrientedBox,
    Sphere,
    SphereCollider,
)
from assetproc.sidecar.volumes import VOLUMES, VolumeRecord, volumes_of

Solid = Box3 | OrientedBox | Sphere | Capsule | Hull | MeshCollider

_ROUNDING = 8 * 2.0**-23  # of a coordinate: what rounding a solid's numbers, and an engine's use of them, can lose
# The least thickness of a box, as a share of its length. An engine makes no hull of a flat one, but a wide floor must
# not rise by much.
_THICKNESS = 1e-4
_SEGMENTS = 16  # around a sphere or a capsule, whose mesh is then 4% wider than it

_CORNERS = np.array(list(product([-1.0, 1.0], repeat=3)))  # in the order that BOX_TRIANGLES takes


def volume_solids(geometry: Geometry) -> dict[str, list[Solid]]:
    """By volume, the closest-fitting kinds first. The box stands in where no volume was asked for."""
    solids: dict[str, list[Solid]] = {
        name: [_volume_solid(volume, geometry) for volume in volumes]
        for name in VOLUMES
        if (volumes := volumes_of(geometry, name))
    }
    return solids or {"box": [_solid_box(geometry.box)]}


def collider_solid(collider: Collider) -> Solid:
    match collider:
        case BoxCollider():
            return OrientedBox(collider.center, collider.half_extents, collider.rotation)
        case SphereCollider():
            return Sphere(collider.center, collider.radius)
        case CapsuleCollider():
            return Capsule(collider.a, collider.b, collider.radius)
        case HullCollider():
            return Hull(collider.vertices, collider.triangles)
    return collider


def as_mesh(solid: Solid) -> Hull | MeshCollider:
    match solid:
        case Box3():
            return Hull(_points(np.where(_CORNERS > 0, solid.max, solid.min)), BOX_TRIANGLES)
        case OrientedBox():
            return Hull(_points(transformed(_CORNERS * solid.half_extents, placement(solid))), BOX_TRIANGLES)
        case Sphere():
            return _capsule_mesh(Capsule(solid.center, solid.center, solid.radius))
        case Capsule():
            return _capsule_mesh(solid)
    return solid


def axes_along(capsule: Capsule) -> Floats:
    """Right-handed x, y and z as rows, with z from `a` to `b`."""
    length = math.dist(capsule.a, capsule.b)
    along = np.subtract(capsule.b, capsule.a) / length if length else np.array([0.0, 1.0, 0.0])
    across = np.cross(along, np.eye(3)[np.abs(along).argmin()])
    across /= math.hypot(*across)
    return np.array([across, np.cross(along, across), along])


def as_oriented(box: Box3) -> OrientedBox:
    """The centre is rounded first, and the half extents reach from there."""
    center = (np.add(box.min, box.max) / 2).astype(np.float32)
    low, high = np.array([box.min, box.max], np.float32).astype(float)
    reach = np.maximum(high - center, center - low)
    half = reach.astype(np.float32)
    half = np.where(half < reach, np.nextafter(half, np.float32(np.inf)), half)
    return OrientedBox(_point(center), _point(half), (0, 0, 0, 1))


def placement(box: OrientedBox) -> Floats:
    """The matrix from the box's own space to the model's."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotation_axes(np.divide(box.rotation, math.hypot(*box.rotation))).T
    matrix[:3, 3] = box.center
    return matrix


def _volume_solid(volume: VolumeRecord, geometry: Geometry) -> Solid:
    match volume:
        case OrientedBox(center, half_extents, rotation):
            half = _thickened(np.array(half_extents), math.hypot(*center))
            half += _ROUNDING * (math.hypot(*center) + math.hypot(*half))
            return OrientedBox(center, _point(half), rotation)
        case Box3():  # the local box
            assert geometry.transform
            return _placed_box(volume, np.reshape(geometry.transform, (4, 4)).T)
        case Capsule():
            return _capsule_mesh(volume)
    return volume


def _solid_box(box: Box3) -> Box3:
    center, half = np.add(box.min, box.max) / 2, np.subtract(box.max, box.min) / 2
    thick = _thickened(half, math.hypot(*center))
    is_flat = thick > half
    return Box3(_point(np.where(is_flat, center - thick, box.min)), _point(np.where(is_flat, center + thick, box.max)))


def _thickened(half_extents: Floats, distance: float) -> Floats:
    """Far from the origin, it takes more to keep opposite sides apart in 32 bits."""
    least = max(_THICKNESS * half_extents.max(), _ROUNDING * distance) or _THICKNESS
    return np.maximum(half_extents, least)


def _placed_box(box: Box3, matrix: Floats) -> Hull:
    """As a mesh, since the matrix may shear it."""
    center, half = np.add(box.min, box.max) / 2, np.subtract(box.max, box.min) / 2
    farthest = math.hypot(*transformed((np.abs(center) + half)[None], np.abs(matrix))[0])
    per_unit = np.linalg.norm(np.linalg.pinv(matrix[:3, :3]), axis=1)  # how far a side must go to move by 1 once placed
    length = np.max(half * np.linalg.norm(matrix[:3, :3], axis=0))
    half = np.maximum(half, _THICKNESS * length * per_unit) + _ROUNDING * farthest * per_unit
    is_mirrored = np.linalg.det(matrix[:3, :3]) < 0
    corners = _CORNERS[::-1] if is_mirrored else _CORNERS
    return Hull(_points(transformed(center + corners * half, matrix)), BOX_TRIANGLES)


def _capsule_mesh(capsule: Capsule) -> Hull:
    """Two halves of a globe, large enough that the middles of its faces clear the capsule."""
    a, b, step = np.array(capsule.a), np.array(capsule.b), 2 * math.pi / _SEGMENTS
    farthest = max(math.hypot(*a), math.hypot(*b)) + capsule.radius
    radius = (capsule.radius + _ROUNDING * farthest or _THICKNESS) / math.cos(step / 2) ** 2
    length = math.dist(a, b)
    x, y, along = axes_along(capsule)
    turns = np.arange(_SEGMENTS)[:, None] * step
    circle = np.cos(turns) * x + np.sin(turns) * y

    # A sphere has one equator, and a capsule one at each end.
    quarter = _SEGMENTS // 4
    latitudes = [(a, band) for band in range(1 - quarter, 1)] + [(b, band) for band in range(not length, quarter)]
    rings = [end + radius * (math.cos(band * step) * circle + math.sin(band * step) * along) for end, band in latitudes]
    vertices = np.vstack([*rings, a - radius * along, b + radius * along])

    last, south, north = len(vertices) - 2 - _SEGMENTS, len(vertices) - 2, len(vertices) - 1
    triangles = []
    for here in range(_SEGMENTS):
        after = (here + 1) % _SEGMENTS
        triangles += [(south, after, here), (north, last + here, last + after)]
        for low in range(0, last, _SEGMENTS):
            high = low + _SEGMENTS
            triangles += [(low + here, low + after, high + after), (low + here, high + after, high + here)]
    return Hull(_points(vertices), triangles)


def _points(rows: Floats) -> list[Point3]:
    values = shortest(rows)
    return list(zip(values[0::3], values[1::3], values[2::3], strict=True))


def _point(values: Floats) -> Point3:
    return _points(values)[0]
