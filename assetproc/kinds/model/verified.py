"""Make the sidecar's record of a volume: size it to the points, round it to float32, and verify the result."""

from typing import TYPE_CHECKING

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.geometry.arrays import Floats, Indices, as_point, as_points, round32, shortest
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes import verify
from assetproc.geometry.volumes.boxes import enclosing_box
from assetproc.geometry.volumes.capsules import enclosing_capsule
from assetproc.geometry.volumes.cloud import Cloud, batches
from assetproc.geometry.volumes.hulls import enclosing_hull
from assetproc.geometry.volumes.spheres import min_sphere
from assetproc.sidecar.models import Capsule, Hull, OrientedBox, Sphere

if TYPE_CHECKING:
    from assetproc.geometry.volumes.parts import Part


def placed_cloud(vertices: Floats, matrix: Floats) -> list[Floats]:
    """Return the transformed (n, 3) vertices in batches, both exact and in float32. A volume must contain both."""
    cloud = []
    for batch in batches(vertices):
        exact = transformed(batch, matrix)
        single = round32(exact)
        cloud.append(exact if np.array_equal(exact, single) else np.concatenate([exact, single]))
    return cloud


def sphere(cloud: Cloud) -> Sphere:
    center, radius = min_sphere(cloud)
    require(verify.sphere_contains(center, radius, cloud), "sphere")
    return Sphere(as_point(center), radius)


def box(axes: Floats, cloud: Cloud) -> OrientedBox:
    """Return the box whose axes are the rows of `axes` (3, 3)."""
    box = enclosing_box(axes, cloud)
    require(verify.box_contains(*box, cloud), "box")
    x, y, z, w = shortest(box.rotation)
    return OrientedBox(as_point(box.center), as_point(box.half_extents), (x, y, z, w))


def capsule(ends: Floats, cloud: Cloud) -> Capsule:
    """Return the capsule around the segment with the (2, 3) `ends`."""
    a, b, radius = enclosing_capsule(ends, cloud)
    require(verify.capsule_contains(a, b, radius, cloud), "capsule")
    return Capsule(as_point(a), as_point(b), radius)


def hull(outer_vertices: Floats, limit: int, cloud: Cloud) -> Hull:
    """Return a hull of at most `limit` vertices, given the (n, 3) result of `hulls.outer_vertices` for the cloud."""
    vertices, triangles = enclosing_hull(outer_vertices, limit)
    is_solid = len(vertices) <= limit and verify.is_convex_solid(vertices, triangles)
    require(is_solid and verify.hull_contains(vertices, triangles, cloud), "hull")
    return Hull(as_points(vertices), triples(triangles))


def require_cover(parts: "list[Part]", vertices: Floats, triangles: Indices) -> None:
    """Raise an error unless the parts together contain the whole of every triangle of the mesh."""
    pieces = np.concatenate([part.vertices[part.triangles] for part in parts])
    sources = np.concatenate([part.sources for part in parts])
    require(verify.pieces_cover(vertices[triangles], pieces, sources), "list of parts")


def require(holds: bool, volume: str) -> None:
    """Raise the error `unverified` if a check failed. `volume` is the kind of shape to name in the message."""
    if not holds:
        raise AssetError(
            Code.UNVERIFIED,
            f"a {volume} does not hold the mesh once rounded to 32 bits; choose another kind in model.volumes or"
            " model.collider, and please report this",
        )


def triples(triangles: Indices) -> list[tuple[int, int, int]]:
    return list(zip(*triangles.T.tolist(), strict=True))
