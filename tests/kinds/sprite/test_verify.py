"""The verifier is handed shapes that the fitting never makes, and must refuse each."""

import pytest
from msgspec.structs import replace

from assetproc.diagnostics import AssetError
from assetproc.geometry.planar.box2d import polygon_limits
from assetproc.geometry.planar.masks import solid_rows
from assetproc.geometry.planar.rings import Bounds
from assetproc.kinds.sprite.fitting.verify import verify_capsule, verify_outline, verify_pixels
from assetproc.sidecar.sprites import Capsule2
from tests.images import blocks, measure, png

MASK = blocks((16, 16), (4, 5, 8, 6))
LIMITS = polygon_limits(8, 32, 2**-19)


def fitted(folder, method):
    return measure(folder, png(MASK), method=method).record.frames[0]


@pytest.mark.parametrize(
    ("polygon", "fault"),
    [
        ([(4, 5), (12, 5), (12, 11), (4.001, 11)], "cuts off solid pixels"),
        ([(4, 5), (4, 11), (12, 11), (12, 5)], "not convex"),
        ([(8, 4.9), (12, 5), (12, 11), (4, 11), (4, 5)], "Box2D would alter"),
    ],
)
def test_a_wrong_polygon(tmp_path, polygon, fault):
    with pytest.raises(AssetError, match=fault):
        verify_pixels(replace(fitted(tmp_path, "hull"), polygons=[polygon]), (0, 0), solid_rows(MASK), LIMITS)


def test_pieces_that_miss_a_pixel(tmp_path):
    shape = replace(fitted(tmp_path, "outline"), polygons=[Bounds(4, 5, 11, 11).ring()])
    with pytest.raises(AssetError, match="cut off solid pixels"):
        verify_outline(shape, (0, 0), solid_rows(MASK), MASK, 0, 0, LIMITS)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"capsule": Capsule2((7, 8), (8.9, 8), 3)}, "does not fill the box"),
        ({"capsule": Capsule2((6, 7), (10, 9), 2)}, "does not fill the box"),
        ({"polygons": [[(6, 5), (12, 5), (12, 11), (4, 11), (4, 7)]]}, "cuts off part of the capsule"),
    ],
)
def test_a_wrong_capsule(tmp_path, change, fault):
    with pytest.raises(AssetError, match=fault):
        verify_capsule(replace(fitted(tmp_path, "capsule"), **change), (0, 0), Bounds(4, 5, 12, 11), LIMITS)
