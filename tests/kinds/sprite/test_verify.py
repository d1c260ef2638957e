"""The verifier is given shapes that the fitting never makes, and must refuse each one, alone or among right ones."""

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from assetproc.diagnostics import AssetError
from assetproc.geometry.planar.rings import Bounds, convex_hull
from assetproc.geometry.planar.stacks import stack_rings
from assetproc.geometry.planar.validate import contain_spans
from assetproc.kinds.sprite.fitting.methods import fit_shapes, request_shape
from assetproc.kinds.sprite.fitting.regions import Region
from assetproc.kinds.sprite.fitting.verify import verify_shapes
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.sprites import Box2, Capsule2, Circle
from tests.images import blocks, disc

BLOCK = blocks((16, 16), (4, 5, 8, 6))
STAR = [(8, -20), (25, 30), (-19, 0), (35, 0), (-9, 30)]
NINE_SIDES = [(8, -2), (14, 0), (18, 6), (17, 13), (12, 18), (4, 18), (-1, 13), (-2, 6), (2, 0)]


def fitted(mask, method):
    region = Region(mask.shape[::-1], (0, 0), mask, (0, 0))
    return fit_shapes([request_shape(region, SpriteSettings(method=method), 32, as_tile=method == "tile")])[0]


def shrunk(left, top, right, bottom):
    ring = Bounds(left, top, right, bottom).ring()
    return {"hull": ring, "polygons": [ring], "box": Box2(ring[0], ring[2])}


@pytest.mark.parametrize(
    ("method", "change", "problem"),
    [
        ("hull", {"polygons": [[(4, 5), (12, 5), (12, 11), (4.001, 11)]]}, "polygon cuts off solid pixels"),
        ("hull", {"polygons": [[(4, 5), (4, 11), (12, 11), (12, 5)]]}, "polygon is not convex"),
        ("hull", {"polygons": [STAR]}, "polygon is not convex"),
        ("hull", {"polygons": [[(8, 4.9), (12, 5), (12, 11), (4, 11), (4, 5)]]}, "Box2D would alter"),
        ("hull", {"polygons": [[(0, 0), (40, 0), (40, 0.6), (0, 40)]]}, "Box2D would alter"),
        ("hull", {"polygons": [NINE_SIDES]}, "too many vertices"),
        ("hull", {"polygons": []}, "it is empty"),
        ("hull", {"hull": [(4, 5), (8, 5), (12, 5), (12, 11), (4, 11)]}, "hull is not convex"),
        ("hull", {"hull": [(4, 5), (12, 5), (12, 11), (4.001, 11)]}, "hull cuts off solid pixels"),
        ("hull", shrunk(4, 5.001, 12, 11), "hull cuts off solid pixels"),
        ("hull", shrunk(4, 5, 11.999, 11), "hull cuts off solid pixels"),
        ("hull", shrunk(4, 5, 12, 10.999), "hull cuts off solid pixels"),
        ("hull", {"box": Box2((4, 5), (12, 12))}, "box is not the hull's"),
        ("hull", {"circle": Circle((8, 8), 4.999)}, "circle cuts off the hull"),
        ("tile", shrunk(4, 5, 9.4, 11), "more than a fringe"),
        ("outline", {"polygons": [Bounds(4, 5, 11, 11).ring()]}, "polygons cut off solid pixels"),
        ("capsule", {"capsule": Capsule2((7, 8), (8.9, 8), 3)}, "does not fill the box"),
        ("capsule", {"capsule": Capsule2((6, 7), (10, 9), 2)}, "does not fill the box"),
        ("capsule", {"polygons": [[(6, 5), (12, 5), (12, 11), (4, 11), (4, 7)]]}, "cuts off part of the capsule"),
    ],
)
def test_a_wrong_shape_is_refused(method, change, problem):
    right = fitted(BLOCK, method)
    others = [fitted(disc(32, 15), "outline"), fitted(np.ones((32, 32), bool), "tile"), fitted(disc(40, 20), "hull")]
    verify_shapes([*others, right])
    wrong = replace(right, shape=replace(right.shape, **change))
    for shapes in ([wrong], [wrong, *others], [*others, wrong], [*others, wrong, *others]):
        with pytest.raises(AssetError, match=problem):
            verify_shapes(shapes)


def test_a_tile_may_leave_out_a_fringe():
    tile = fitted(BLOCK, "tile")
    verify_shapes([replace(tile, shape=replace(tile.shape, **shrunk(4, 5, 9.5, 11)))])


@pytest.mark.parametrize("seed", range(5))
def test_containment_agrees_with_shapely(seed):
    random = np.random.default_rng(seed)
    rings = [convex_hull(random.integers(-8, 8, (9, 2)).astype(float)) for _ in range(30)]
    rings = [ring[shift:] + ring[:shift] for ring, shift in zip(rings, random.integers(0, 3, 30), strict=True)]
    ring, (y, left) = random.integers(0, 30, 3000), random.integers(-9, 9, (2, 3000))
    right = left + random.integers(0, 4, 3000)
    polygons = np.array([shapely.Polygon(each) for each in rings])[ring]
    expected = shapely.intersects_xy(polygons, left, y) & shapely.intersects_xy(polygons, right, y)
    assert contain_spans(stack_rings(rings), y, left, right, ring).tolist() == expected.tolist()
