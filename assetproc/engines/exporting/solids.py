"""Convert volumes and colliders to shapes that physics engines accept, with a margin for float32 rounding."""

import math

import numpy as np

from assetproc.geometry.arrays import Floats, as_point, as_points, round32_up
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes.boxes import CUBE, rotation_axes
from assetproc.runtime.tree import BOX_TRIANGLES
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

_ROUNDING = 8 * 2.0**-23  # the relative error allowed for our rounding and for an engine's arithmetic
# A box's minimum thickness, as a fraction of its length. Engines cannot build a hull from a flat box, but the value is
# small so that a wide floor barely rises.
_THICKNESS = 1e-4
_SEGMENTS = 16  # A sphere's or a capsule's mesh has this many sides, which makes it 4% wider than the true shape.


def volume_solids(geometry: Geometry) -> dict[str, list[Solid]]:
    """Return a geometry's solids by volume name, tightest first. With no volumes, return its bounding box."""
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
            return Hull(as_points(np.where(CUBE > 0, solid.max, solid.min)), BOX_TRIANGLES)
        case OrientedBox():
            return Hull(as_points(transformed(CUBE * solid.half_extents, placement(solid))), BOX_TRIANGLES)
        case Sphere():
            return _capsule_mesh(Capsule(solid.center, solid.center, solid.radius))
        case Capsule():
            return _capsule_mesh(solid)
    return solid


def axes_along(capsule: Capsule) -> Floats:
    """Return a right-handed frame as the rows of a (3, 3) array, with z pointing from `a` to `b`."""
    length = math.dist(capsule.a, capsule.b)
    along = np.subtract(capsule.b, capsule.a) / length if length else np.array([0.0, 1.0, 0.0])
    across = np.cross(along, np.eye(3)[np.abs(along).argmin()])
    across /= math.hypot(*across)
    return np.array([across, np.cross(along, across), along])


def as_oriented(box: Box3) -> OrientedBox:
    """Convert a box to a centre and half extents. The half extents are measured from the rounded centre."""
    center = (np.add(box.min, box.max) / 2).astype(np.float32)
    low, high = np.array([box.min, box.max], np.float32).astype(float)
    reach = np.maximum(high - center, center - low)
    return OrientedBox(as_point(center), as_point(round32_up(reach)), (0, 0, 0, 1))


def placement(box: OrientedBox) -> Floats:
    """Return the (4, 4) matrix from the box's own space to the model's."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotation_axes(np.divide(box.rotation, math.hypot(*box.rotation))).T
    matrix[:3, 3] = box.center
    return matrix


def _volume_solid(volume: VolumeRecord, geometry: Geometry) -> Solid:
    match volume:
        case OrientedBox(center, half_extents, rotation):
            half = _thickened(np.array(half_extents), math.hypot(*center))
            half += _ROUNDING * (math.hypot(*center) + math.hypot(*half))
            return OrientedBox(center, as_point(half), rotation)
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
    return Box3(*as_points(np.where(is_flat, [center - thick, center + thick], [box.min, box.max])))


def _thickened(half_extents: Floats, distance: float) -> Floats:
    """Thicken flat (3,) half extents. A box at a greater `distance` from the origin needs more in float32."""
    least = max(_THICKNESS * half_extents.max(), _ROUNDING * distance) or _THICKNESS
    return np.maximum(half_extents, least)


def _placed_box(box: Box3, matrix: Floats) -> Hull:
    """Transform a box by a (4, 4) matrix. The result is a hull, since the matrix may shear it."""
    center, half = np.add(box.min, box.max) / 2, np.subtract(box.max, box.min) / 2
    farthest = math.hypot(*transformed((np.abs(center) + half)[None], np.abs(matrix))[0])
    per_unit = np.linalg.norm(np.linalg.pinv(matrix[:3, :3]), axis=1)  # local units per model unit, on each axis
    length = np.max(half * np.linalg.norm(matrix[:3, :3], axis=0))
    half = np.maximum(half, _THICKNESS * length * per_unit) + _ROUNDING * farthest * per_unit
    is_mirrored = np.linalg.det(matrix[:3, :3]) < 0
    corners = CUBE[::-1] if is_mirrored else CUBE
    return Hull(as_points(transformed(center + corners * half, matrix)), BOX_TRIANGLES)


def _capsule_mesh(capsule: Capsule) -> Hull:
    """Build a mesh of two hemispheres, enlarged so that even the centres of its faces are outside the capsule."""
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
    return Hull(as_points(vertices), triangles)
