"""Turns a hull and its polygons into the Shape record that a sidecar holds."""

from functools import lru_cache

import numpy as np

from assetproc.geometry.arrays import enclosing_radius
from assetproc.geometry.planar import rings
from assetproc.geometry.planar.circle import distances, smallest_circle_center
from assetproc.geometry.planar.lattice import round_point
from assetproc.geometry.planar.rings import Point, Ring
from assetproc.settings.sprite import Method
from assetproc.sidecar.sprites import Box2, Circle, Outline, Shape


def shape_record(method: str, hull: Ring, polygons: list[Ring], origin: Point, step: float) -> Shape:
    """Return the record for rings that are measured from the frame's top-left, and lie on the lattice of `step`."""
    left, top, right, bottom = rings.bounds_of(hull)
    center = round_point(smallest_circle_center(hull), step)
    area, centroid = rings.area_and_centroid(polygons)
    low, high, written_center, written_centroid = written_points(
        [(left, top), (right, bottom), center, round_point(centroid, step)], origin
    )
    return Shape(
        method=method,
        box=Box2(low, high),
        circle=Circle(written_center, enclosing_radius(max(distances(center, hull)))),
        hull=written_points(hull, origin),
        polygons=[written_points(polygon, origin) for polygon in polygons],
        area=written_number(area),
        centroid=written_centroid,
    )


def empty_shape(method: Method) -> Shape:
    outlines: list[Outline] | None = [] if method in ("markers", "outline") else None
    return Shape(
        method="hull" if method == "auto" else method,
        box=None,
        circle=None,
        hull=[],
        polygons=[],
        area=0.0,
        centroid=None,
        outlines=outlines,
    )


def written_points(points: Ring, origin: Point) -> Ring:
    """Return the points as a sidecar holds them, which is measured from the origin and rounded to float32."""
    origin_x, origin_y = origin
    return [(written_number(x - origin_x), written_number(y - origin_y)) for x, y in points]


@lru_cache(maxsize=1 << 12)  # Most coordinates are whole or half pixels, so the same ones come again and again.
def written_number(value: float) -> float:
    """Round to float32, and return the shortest decimal that reads back as the same float32."""
    return float(str(np.float32(value))) + 0.0  # Adding zero turns -0.0 into 0.0.
