"""Splits a model's colliders into convex pieces, and arranges them in a bounding volume hierarchy."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec import Struct

from assetproc.runtime.matrices import World
from assetproc.runtime.vectors import AXES, add_scaled, cross, dot, times
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import (
    BoxCollider,
    CapsuleCollider,
    Collider,
    HullCollider,
    MeshCollider,
    Model,
    SphereCollider,
)

Triangle = tuple[int, int, int]

# Bits 4, 2 and 1 of a box corner's index are set if the corner is on the high side of x, y and z respectively.
_BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
BOX_TRIANGLES = [triangle for a, b, c, d in _BOX_FACES for triangle in [(a, b, c), (a, c, d)]]
# Bounding boxes are padded by this fraction of their distance from the origin, so that rounding cannot lose a hit.
_PADDING = 1e-6
_MAX_UNEVEN_DEPTH = 64  # Below this depth each list is simply halved, which limits the recursion.


class Piece(Struct, gc=False):
    """A leaf of the tree, with its bounding box from `low` to `high`.

    A piece with `triangles` is a convex hull. Otherwise three points are one triangle of a mesh, and two are a capsule.
    """

    low: Point3
    high: Point3
    points: Sequence[Point3]
    triangles: Sequence[Triangle]
    radius: float
    collider: int  # an index into the model's colliders
    order: int = 0  # The earlier piece wins a tie, so that results do not depend on the tree's shape.


class Branch(Struct, gc=False):
    """An inner node of the tree. `first` is the child that lies lower along `axis`."""

    low: Point3
    high: Point3
    axis: int
    first: "Tree"
    second: "Tree"


Tree = Branch | Piece


def collider_tree(model: Model, with_sensors: bool = False) -> Tree | None:
    """Return the model's tree, which is built on first use and cached on the model. None if it has no pieces."""
    cache, key = vars(model), "_tree_with_sensors" if with_sensors else "_tree"
    if key not in cache:
        if model.colliders is None:
            raise ValueError(f"{model.source} has no colliders; set model.collider (--collider) and build it again")
        solid = [
            (index, each) for index, each in enumerate(model.colliders) if not (each.physics and each.physics.sensor)
        ]
        if with_sensors and len(solid) == len(model.colliders):
            cache[key] = collider_tree(model)
        else:
            cache[key] = _build(enumerate(model.colliders) if with_sensors else solid)
    tree: Tree | None = cache[key]
    return tree


def _build(colliders: Iterable[tuple[int, Collider]]) -> Tree | None:
    pieces = [piece for index, collider in colliders for piece in _pieces(collider, index)]
    for order, piece in enumerate(pieces):
        piece.order = order
    centers = [[piece.low[axis] + piece.high[axis] for piece in pieces] for axis in range(3)]
    return _split(list(range(len(pieces))), pieces, centers) if pieces else None


def overlaps(tree: Tree, low: Point3, high: Point3) -> bool:
    a, b = tree.low, tree.high
    return (
        a[0] <= high[0] and low[0] <= b[0] and a[2] <= high[2] and low[2] <= b[2] and a[1] <= high[1] and low[1] <= b[1]
    )


def make_piece(points: Sequence[Point3], collider: int, triangles: Sequence[Triangle] = (), radius: float = 0) -> Piece:
    xs, ys, zs = zip(*points, strict=True)
    x0, y0, z0, x1, y1, z1 = min(xs), min(ys), min(zs), max(xs), max(ys), max(zs)
    pad = radius + _PADDING * (max(-x0, -y0, -z0, x1, y1, z1) + radius)
    return Piece((x0 - pad, y0 - pad, z0 - pad), (x1 + pad, y1 + pad, z1 + pad), points, triangles, radius, collider)


def _pieces(collider: Collider, index: int) -> Iterator[Piece]:
    match collider:
        case BoxCollider():
            yield make_piece(_box_corners(collider), index, BOX_TRIANGLES)
        case SphereCollider(center=center, radius=radius):
            yield make_piece((center, center), index, radius=radius)
        case CapsuleCollider(a=a, b=b, radius=radius):
            yield make_piece((a, b), index, radius=radius)
        case HullCollider(vertices=vertices, triangles=triangles) if triangles:
            yield make_piece(vertices, index, triangles)
        case MeshCollider(vertices=vertices, triangles=triangles):
            yield from (make_piece((vertices[a], vertices[b], vertices[c]), index) for a, b, c in triangles)


def _box_corners(box: BoxCollider) -> list[Point3]:
    # A unit quaternion (q, w) rotates v to v + 2 q x (q x v + w v). `scale` allows for any other length.
    q, w = box.rotation[:3], box.rotation[3]
    scale = 2 / (dot(q, q) + w * w or 1)
    x, y, z = (
        times(add_scaled(axis, cross(q, add_scaled(cross(q, axis), axis, w)), scale), half)
        for axis, half in zip(AXES, box.half_extents, strict=True)
    )
    return [World(x, y, z, box.center).point(signs) for signs in product((-1, 1), (-1, 1), (-1, 1))]


def _split(indices: list[int], pieces: list[Piece], centers: list[list[float]], depth: int = 0) -> Tree:
    """Build a tree by splitting the pieces at the midpoint of the axis along which their centres spread most.

    Splitting into equal counts instead would make rays through a level take twice as long.
    """
    if len(indices) == 1:
        return pieces[indices[0]]
    spans = [(min(values), max(values)) for column in centers for values in [[column[i] for i in indices]]]
    spreads = [high - low for low, high in spans]
    axis = spreads.index(max(spreads))
    middle, column = sum(spans[axis]) / 2, centers[axis]
    below, above = [i for i in indices if column[i] < middle], [i for i in indices if column[i] >= middle]
    if not below or depth > _MAX_UNEVEN_DEPTH:
        below, above = indices[: len(indices) // 2], indices[len(indices) // 2 :]
    first, second = _split(below, pieces, centers, depth + 1), _split(above, pieces, centers, depth + 1)
    (x0, y0, z0), (x1, y1, z1) = map(min, first.low, second.low), map(max, first.high, second.high)
    return Branch((x0, y0, z0), (x1, y1, z1), axis, first, second)
