"""Boxes and spheres moved by a world matrix or by bones, and the separating-axis test between two models' boxes."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, product, starmap

from assetproc.runtime.vectors import AXES, World, cross, dot, finite_world, span, unpack
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Bone, Box3, Model, Sphere

_Span = tuple[float, float]
_Candidate = tuple[Box3, list[_Span]]  # a box, and its span on each axis tried so far


def transform_box(box: Box3, world: Iterable[float]) -> Box3:
    """The smallest axis-aligned box around all eight moved corners."""
    return Box3(*unpack(world).box(box.min, box.max))


def transform_sphere(sphere: Sphere, world: Iterable[float]) -> Sphere:
    """A sphere around the moved one: the smallest, unless the matrix shears or scales unevenly after it turns."""
    placed = unpack(world)
    # Gershgorin's bound on the greatest stretch. The longest axis alone is too short when the axes are skew.
    stretch = math.sqrt(max(sum(abs(dot(axis, other)) for other in placed[:3]) for axis in placed[:3]))
    return Sphere(placed.point(sphere.center), sphere.radius * stretch)


def pose_box(model: Model, matrices: Iterable[Iterable[float]]) -> Box3:
    """The box around a pose, given a matrix for each of the model's bones, in order.

    Each takes its bone's own space to the space that the box is wanted in, as `bone.transform` does at rest.
    Raises ValueError for a model built without bones, for another count of matrices, and for NaN.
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
    worlds = [finite_world(matrix) for matrix in matrices]
    if len(worlds) != len(model.bones):
        raise ValueError(f"{model.source} takes a matrix for each of its {len(model.bones)} bones, not {len(worlds)}")
    return zip(model.bones, worlds, strict=True)


def collide_models(
    a: Model | Iterable[Box3], world_a: Iterable[float], b: Model | Iterable[Box3], world_b: Iterable[float]
) -> bool:
    """Whether any box of `a` touches or overlaps any of `b`. Each box turns with its model, and does not grow."""
    placed_a, placed_b = unpack(world_a), unpack(world_b)
    if isinstance(a, Model) and isinstance(b, Model) and a.box and b.box:
        for axis in AXES:
            onto_a, onto_b = placed_a.project(axis), placed_b.project(axis)
            if not _meet(span(a.box.min, a.box.max, onto_a), span(b.box.min, b.box.max, onto_b)):
                return False
    # All of a model's boxes turn alike, so one set of axes serves every pair.
    ours, theirs = _candidates(a), _candidates(b)
    for axis in _separating_axes(placed_a, placed_b):
        for candidates, onto in (ours, placed_a.project(axis)), (theirs, placed_b.project(axis)):
            for box, spans in candidates:
                spans.append(span(box.min, box.max, onto))
        ours, theirs = _within(ours, theirs), _within(theirs, ours)
        if not (ours and theirs):
            return False
    return any(all(map(_meet, spans, others)) for (_, spans), (_, others) in product(ours, theirs))


def _candidates(model: Model | Iterable[Box3]) -> list[_Candidate]:
    boxes = [geometry.box for geometry in model.geometries] if isinstance(model, Model) else model
    return [(box, []) for box in boxes]


def _separating_axes(a: World, b: World) -> Iterator[Point3]:
    """The normal to each two edge directions. The world's own axes come first, being free."""
    yield from AXES
    yield from starmap(cross, combinations(a[:3] + b[:3], 2))


def _within(candidates: list[_Candidate], others: list[_Candidate]) -> list[_Candidate]:
    """Drop the boxes that the latest axis parts from the whole of the other model."""
    if not others:
        return []
    whole = min([spans[-1][0] for _, spans in others]), max([spans[-1][1] for _, spans in others])
    return [(box, spans) for box, spans in candidates if _meet(spans[-1], whole)]


def _meet(a: _Span, b: _Span) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]
