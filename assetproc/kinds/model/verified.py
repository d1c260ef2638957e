"""A volume becomes its record here: sized to a cloud of points, rounded to 32 bits, then verified as rounded."""

from typing import TYPE_CHECKING

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Floats, Indices, shortest
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes import verify
from assetproc.geometry.volumes.boxes import enclosing_box
from assetproc.geometry.volumes.capsules import enclosing_capsule
from assetproc.geometry.volumes.cloud import Cloud, batches
from assetproc.geometry.volumes.hulls import enclosing_hull
from assetproc.geometry.volumes.rounding import rounded
from assetproc.geometry.volumes.spheres import min_sphere
from assetproc.sidecar.base import Point3
from assetproc.sidecar.models import Capsule, Hull, OrientedBox, Sphere

if TYPE_CHECKING:
    from assetproc.geometry.volumes.parts import Part


def placed_cloud(vertices: Floats, matrix: Floats) -> list[Floats]:
    """Each point under the matrix, both exactly and as a game holds it: far from the origin, the two are well apart."""
    cloud = []
    for batch in batches(vertices):
        exact = transformed(batch, matrix)
        held = rounded(exact)
        cloud.append(exact if np.array_equal(exact, held) else np.concatenate([exact, held]))
    return cloud


def sphere(cloud: Cloud) -> Sphere:
    center, radius = min_sphere(cloud)
    require(verify.sphere_contains(center, radius, cloud), "sphere")
    return Sphere(point(center), radius)


def box(axes: Floats, cloud: Cloud) -> OrientedBox:
    """The box along those three rows."""
    box = enclosing_box(axes, cloud)
    require(verify.box_contains(*box, cloud), "box")
    x, y, z, w = shortest(box.rotation)
    return OrientedBox(point(box.center), point(box.half_extents), (x, y, z, w))


def capsule(ends: Floats, cloud: Cloud) -> Capsule:
    """The capsule about the segment between those two rows."""
    a, b, radius = enclosing_capsule(ends, cloud)
    require(verify.capsule_contains(a, b, radius, cloud), "capsule")
    return Capsule(point(a), point(b), radius)


def hull(outer_vertices: Floats, limit: int, cloud: Cloud) -> Hull:
    """The hull of at most `limit` vertices, from what `hulls.outer_vertices` gave for the cloud."""
    vertices, triangles = enclosing_hull(outer_vertices, limit)
    is_solid = len(vertices) <= limit and verify.is_convex_solid(vertices, triangles)
    require(is_solid and verify.hull_contains(vertices, triangles, cloud), "hull")
    return Hull(points(vertices), triples(triangles))


def require_cover(parts: "list[Part]", vertices: Floats, triangles: Indices) -> None:
    """The parts' shares of each of the mesh's triangles must add up to it."""
    pieces = np.concatenate([part.vertices[part.triangles] for part in parts])
    sources = np.concatenate([part.sources for part in parts])
    require(verify.pieces_cover(vertices[triangles], pieces, sources), "list of parts")


def require(holds: bool, volume: str) -> None:
    if not holds:
        raise AssetError(
            Code.UNVERIFIED,
            f"a {volume} does not hold the mesh once rounded to 32 bits; choose another kind in model.volumes or"
            " model.collider, and please report this",
        )


def point(coordinates: Floats) -> Point3:
    x, y, z = shortest(coordinates)
    return x, y, z


def points(rows: Floats) -> list[Point3]:
    # Finding a number's briefest decimal is slow, and a mesh's coordinates repeat.
    distinct, places = np.unique(rows.ravel(), return_inverse=True)
    return list(zip(*np.array(shortest(distinct))[places].reshape(-1, 3).T.tolist(), strict=True))


def triples(triangles: Indices) -> list[tuple[int, int, int]]:
    return list(zip(*triangles.T.tolist(), strict=True))
