"""Shapes that keep the promises, but are probably not what the artist meant."""

import numpy as np
import pyb2d3
import pytest
from PIL import Image, ImageDraw

from tests.images import COLORS, blocks, boxes, codes, marked, measure, png, saved
from tests.kinds.sprite.configured import configured, said


def haloed(halo, core=(12, 12, 20, 20)):
    image = Image.new("RGBA", (32, 32))
    image.paste((255, 255, 255, 5), halo)
    image.paste(COLORS["#"], core)
    return saved(image)


def test_faint_pixels_that_swell_a_shape_get_the_threshold_to_set(tmp_path):
    data = haloed((0, 0, 32, 32))
    message = said(measure(tmp_path, data))
    assert message.startswith("warning faint-pixels")
    assert "32x32 around art of 8x8; set sprite.alpha_threshold = 25" in message
    cured = measure(tmp_path, data, alpha_threshold=25)
    assert (boxes(cured), codes(cured)) == ([(12, 12, 20, 20)], [])


def test_one_faint_speck_far_from_the_art_is_enough(tmp_path):
    result = configured(tmp_path, haloed((0, 0, 1, 1)), "method = 'none'\nshapes.body = {}")
    assert "set sprite.shapes.body.alpha_threshold = 25" in said(result)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (haloed((9, 9, 23, 23)), {}),
        (haloed((0, 0, 32, 32), core=(0, 0, 0, 0)), {}),
        (haloed((0, 0, 32, 32)), {"shape": (0, 0, 4, 4)}),
    ],
    ids=["a soft edge", "fading out", "a stated shape"],
)
def test_harmless_faint_pixels(tmp_path, data, settings):
    assert codes(measure(tmp_path, data, **settings)) == []


def inertia_in_box2d(frame):
    world = pyb2d3.World()
    body = world.create_dynamic_body(position=(0, 0))
    body.create_shape(pyb2d3.shape_def(density=1), pyb2d3.polygon(points=np.float32(frame.polygons[0]) / 32))
    return body.rotational_inertia() * 32**4


def test_a_pixel_far_from_the_origin_has_no_inertia_until_the_origin_moves(tmp_path):
    data = saved(Image.fromarray(blocks((4096, 4096), (0, 0, 1, 1))), transparency=0)
    far, near = (measure(tmp_path, data, origin=origin, cells=(1, 1)) for origin in ("center", "top-left"))
    assert (inertia_in_box2d(far.record.frames[0]), codes(far)) == (0, ["warning far-origin"])
    assert "sprite.origin" in far.diagnostics[0].message
    assert (inertia_in_box2d(near.record.frames[0]), codes(near)) == (pytest.approx(1 / 6), [])


def test_box2d_keeps_the_inertia_of_every_shape_that_gets_no_warning(tmp_path):
    random, warned = np.random.default_rng(0), 0
    for _ in range(200):
        (x, y), (width, height) = random.integers(-3000, 3000, 2).tolist(), random.integers(1, 7, 2).tolist()
        result = measure(tmp_path, png(), shape=(x, y, width, height))
        warned += bool(result.diagnostics)
        exact = width * height * (width**2 + height**2) / 12
        assert result.diagnostics or inertia_in_box2d(result.record.frames[0]) == pytest.approx(exact, rel=0.5)
    assert 20 < warned < 150


def corners(x, y, width, height):
    return [(x, y), (x + width - 1, y), (x, y + height - 1), (x + width - 1, y + height - 1)]


@pytest.mark.parametrize("feet", [(4, 40, 24, 6), (11, 42, 10, 4), (2, 36, 28, 4), (16, 40, 12, 6)])
def test_the_markers_of_a_body_and_its_feet_are_not_taken_for_one_ring_in_silence(tmp_path, feet):
    body = (8, 2, 16, 26)
    message = said(measure(tmp_path, marked(blocks((32, 48), body, feet), *corners(*body), *corners(*feet))))
    assert message.startswith("warning stray-markers")
    assert "sprite.shapes.feet.marker_color" in message


@pytest.mark.parametrize(
    "ring",
    [
        [(16, 0), (18, 13), (31, 16), (18, 18), (16, 31), (13, 18), (0, 16), (13, 13)],
        [(12, 0), (19, 0), (19, 8), (27, 14), (27, 31), (4, 31), (4, 14), (12, 8)],
        [(0, 0), (31, 0), (31, 19), (21, 19), (21, 31), (10, 31), (10, 19), (0, 19)],
        [(8, 0), (23, 0), (23, 31), (16, 18), (8, 31)],
    ],
    ids=["star", "bottle", "tee", "legs"],
)
def test_a_dented_ring_that_follows_the_art_is_no_warning(tmp_path, ring):
    art = Image.new("1", (32, 32))
    ImageDraw.Draw(art).polygon(ring, 1)
    result = measure(tmp_path, marked(np.asarray(art) > 0, *ring))
    assert (result.record.frames[0].convex, codes(result)) == (False, [])
