"""A model's colliders as convex pieces, in a tree of boxes: a bounding volume hierarchy."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec import Struct

from assetproc.runtime.vectors import AXES, World, along, cross, dot, times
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

Corners = tuple[int, int, int]

# Corner i of a box is on the high side of x, y and z where i has the bits 4, 2 and 1.
_BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
BOX_TRIANGLES = [triangle for a, b, c, d in _BOX_FACES for triangle in [(a, b, c), (a, c, d)]]
# Boxes are this much too large, as a share of their distance from the origin, so that rounding loses no hit.
_PADDING = 1e-6
_UNEVEN_DEPTH = 64  # deeper than this, lists are halved as they stand, which bounds the recursion


class Piece(Struct, gc=False):
    """A hull, which has `triangles`; else one triangle of a mesh, or a capsule about two points."""

    low: Point3
    high: Point3
    points: Sequence[Point3]
    triangles: Sequence[Corners]
    radius: float
    collider: int
    order: int = 0  # of two equal answers the earlier piece's is given, whatever the shape of the tree


class Branch(Struct, gc=False):
    """Two trees, of which `first` is the lower on `axis`."""

    low: Point3
    high: Point3
    axis: int
    first: "Tree"
    second: "Tree"


Tree = Branch | Piece


def tree_of(model: Model) -> Tree | None:
    """Built at the model's first query, and kept with it. None if the model draws nothing."""
    kept = vars(model)
    if "_tree" not in kept:
        if model.colliders is None:
            raise ValueError(f"{model.source} has no colliders; set model.collider (--collider) and build it again")
        pieces = [piece for index, collider in enumerate(model.colliders) for piece in _pieces(collider, index)]
        for order, piece in enumerate(pieces):
            piece.order = order
        centers = [[piece.low[axis] + piece.high[axis] for piece in pieces] for axis in range(3)]
        kept["_tree"] = _split(list(range(len(pieces))), pieces, centers) if pieces else None
    tree: Tree | None = kept["_tree"]
    return tree


def overlaps(tree: Tree, low: Point3, high: Point3) -> bool:
    a, b = tree.low, tree.high
    return (
        a[0] <= high[0] and low[0] <= b[0] and a[2] <= high[2] and low[2] <= b[2] and a[1] <= high[1] and low[1] <= b[1]
    )


def piece_of(points: Sequence[Point3], collider: int, triangles: Sequence[Corners] = (), radius: float = 0) -> Piece:
    xs, ys, zs = zip(*points, strict=True)
    x0, y0, z0, x1, y1, z1 = min(xs), min(ys), min(zs), max(xs), max(ys), max(zs)
    pad = radius + _PADDING * (max(-x0, -y0, -z0, x1, y1, z1) + radius)
    return Piece((x0 - pad, y0 - pad, z0 - pad), (x1 + pad, y1 + pad, z1 + pad), points, triangles, radius, collider)


def _pieces(collider: Collider, index: int) -> Iterator[Piece]:
    match collider:
        case BoxCollider():
            yield piece_of(_corners(collider), index, BOX_TRIANGLES)
        case SphereCollider(center=center, radius=radius):
            yield piece_of((center, center), index, radius=radius)
        case CapsuleCollider(a=a, b=b, radius=radius):
            yield piece_of((a, b), index, radius=radius)
        case HullCollider(vertices=vertices, triangles=triangles) if triangles:
            yield piece_of(vertices, index, triangles)
        case MeshCollider(vertices=vertices, triangles=triangles):
            yield from (piece_of((vertices[a], vertices[b], vertices[c]), index) for a, b, c in triangles)


def _corners(box: BoxCollider) -> list[Point3]:
    """The quaternion (q, w) turns v to v + 2 q x (q x v + w v), if its length is 1."""
    q, w = box.rotation[:3], box.rotation[3]
    scale = 2 / (dot(q, q) + w * w or 1)
    x, y, z = (
        times(along(axis, cross(q, along(cross(q, axis), axis, w)), scale), half)
        for axis, half in zip(AXES, box.half_extents, strict=True)
    )
    return [World(x, y, z, box.center).point(signs) for signs in product((-1, 1), (-1, 1), (-1, 1))]


def _split(chosen: list[int], pieces: list[Piece], centers: list[list[float]], depth: int = 0) -> Tree:
    """Cut their centres' longest spread in the middle. Rays through a level take twice as long with equal counts."""
    if len(chosen) == 1:
        return pieces[chosen[0]]
    spans = [(min(values), max(values)) for column in centers for values in [[column[i] for i in chosen]]]
    spreads = [high - low for low, high in spans]
    axis = spreads.index(max(spreads))
    middle, column = sum(spans[axis]) / 2, centers[axis]
    below, above = [i for i in chosen if column[i] < middle], [i for i in chosen if column[i] >= middle]
    if not below or depth > _UNEVEN_DEPTH:
        below, above = chosen[: len(chosen) // 2], chosen[len(chosen) // 2 :]
    first, second = _split(below, pieces, centers, depth + 1), _split(above, pieces, centers, depth + 1)
    (x0, y0, z0), (x1, y1, z1) = map(min, first.low, second.low), map(max, first.high, second.high)
    return Branch((x0, y0, z0), (x1, y1, z1), axis, first, second)
