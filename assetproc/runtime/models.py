"""Transforms boxes and spheres by a world matrix or by bones, and collides two models' boxes."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, product, starmap

from assetproc.runtime.matrices import World, project_box, unpack, unpack_finite
from assetproc.runtime.vectors import AXES, cross, dot
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Bone, Box3, Model, Sphere

_Interval = tuple[float, float]
_Candidate = tuple[Box3, list[_Interval]]  # a box, and its interval on each axis tested so far


def transform_box(box: Box3, world: Iterable[float]) -> Box3:
    """Return the smallest axis-aligned box around all eight transformed corners."""
    return Box3(*unpack(world).box(box.min, box.max))


def transform_sphere(sphere: Sphere, world: Iterable[float]) -> Sphere:
    """Return a sphere that contains the transformed sphere.

    It is the smallest such sphere, unless the matrix shears, or scales non-uniformly after it rotates.
    """
    placed = unpack(world)
    # Bound the largest scale factor by Gershgorin's theorem. The longest axis would underestimate it under a shear.
    stretch = math.sqrt(max(sum(abs(dot(axis, other)) for other in placed[:3]) for axis in placed[:3]))
    return Sphere(placed.point(sphere.center), sphere.radius * stretch)


def pose_box(model: Model, matrices: Iterable[Iterable[float]]) -> Box3:
    """Return the box around a posed model, given one matrix for each of its bones, in order.

    Each matrix transforms from its bone's space to the space of the result, as `bone.transform` does for the rest pose.
    Raises ValueError if the model was built without bones, if the number of matrices is wrong, or for NaN.
    """
    boxes = [world.box(bone.box.min, bone.box.max) for bone, world in posed_bones(model, matrices)]
    lows, highs = zip(*boxes, strict=True)
    (x0, y0, z0), (x1, y1, z1) = map(min, zip(*lows, strict=True)), map(max, zip(*highs, strict=True))
    return Box3((x0, y0, z0), (x1, y1, z1))


def posed_bones(model: Model, matrices: Iterable[Iterable[float]]) -> Iterator[tuple[Bone, World]]:
    if model.bones is None:
        raise ValueError(f"{model.source} has no bones; set model.bones = true and build it again")
    if not model.bones:
        raise ValueError(f"{model.source} has no bones, since it draws nothing")
    worlds = [unpack_finite(matrix) for matrix in matrices]
    if len(worlds) != len(model.bones):
        raise ValueError(f"{model.source} takes a matrix for each of its {len(model.bones)} bones, not {len(worlds)}")
    return zip(model.bones, worlds, strict=True)


def collide_models(
    a: Model | Iterable[Box3], world_a: Iterable[float], b: Model | Iterable[Box3], world_b: Iterable[float]
) -> bool:
    """Return whether any box of `a` touches or overlaps any box of `b`. The boxes rotate with their models."""
    placed_a, placed_b = unpack(world_a), unpack(world_b)
    if isinstance(a, Model) and isinstance(b, Model) and a.box and b.box:
        for axis in AXES:
            onto_a, onto_b = placed_a.project(axis), placed_b.project(axis)
            if not _overlap(project_box(a.box.min, a.box.max, onto_a), project_box(b.box.min, b.box.max, onto_b)):
                return False
    # This is the separating-axis test. A model's boxes all rotate together, so the same axes serve every pair.
    ours, theirs = _candidates(a), _candidates(b)
    for axis in _separating_axes(placed_a, placed_b):
        for candidates, onto in (ours, placed_a.project(axis)), (theirs, placed_b.project(axis)):
            for box, intervals in candidates:
                intervals.append(project_box(box.min, box.max, onto))
        ours, theirs = _prune(ours, theirs), _prune(theirs, ours)
        if not (ours and theirs):
            return False
    return any(all(map(_overlap, intervals, others)) for (_, intervals), (_, others) in product(ours, theirs))


def _candidates(model: Model | Iterable[Box3]) -> list[_Candidate]:
    boxes = [geometry.box for geometry in model.geometries] if isinstance(model, Model) else model
    return [(box, []) for box in boxes]


def _separating_axes(a: World, b: World) -> Iterator[Point3]:
    """Yield the world's axes, which are cheap, and then the cross product of every two edge directions."""
    yield from AXES
    yield from starmap(cross, combinations(a[:3] + b[:3], 2))


def _prune(candidates: list[_Candidate], others: list[_Candidate]) -> list[_Candidate]:
    """Drop the boxes that the latest axis separates from the whole of the other model."""
    if not others:
        return []
    whole = min([intervals[-1][0] for _, intervals in others]), max([intervals[-1][1] for _, intervals in others])
    return [(box, intervals) for box, intervals in candidates if _overlap(intervals[-1], whole)]


def _overlap(a: _Interval, b: _Interval) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]
