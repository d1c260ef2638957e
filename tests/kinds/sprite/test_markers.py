import io
import math

import numpy as np
import pytest
import shapely
from PIL import Image

from tests.images import codes, marked, measure, picture, png, saved
from tests.kinds.sprite.judges import assert_promises

ART = np.ones((16, 16), bool)


def frame_of(folder, *markers, art=ART, **settings):
    result = measure(folder, marked(art, *markers), **settings)
    assert result.diagnostics == []
    return result.record.frames[0]


def test_a_convex_ring_is_the_polygon_at_its_pixels_centres(tmp_path):
    frame = frame_of(tmp_path, (1, 14), (8, 0), (14, 14), origin="center")
    ring = [(0.5, -7.5), (6.5, 6.5), (-6.5, 6.5)]
    assert (frame.method, frame.convex, frame.area) == ("markers", True, 91)
    assert frame.polygons == [frame.hull] == [frame.outlines[0].outer] == [ring]
    assert (frame.box.min, frame.box.max) == ((-6.5, -7.5), (6.5, 6.5))


def test_a_concave_ring_is_kept_as_drawn_and_tiled_by_pieces(tmp_path):
    frame = frame_of(tmp_path, (8, 0), (15, 15), (8, 10), (0, 15))
    assert frame.outlines[0].outer == [(8.5, 0.5), (15.5, 15.5), (8.5, 10.5), (0.5, 15.5)]
    assert frame.hull == [(8.5, 0.5), (15.5, 15.5), (0.5, 15.5)]
    assert (frame.convex, len(frame.polygons), frame.area) == (False, 2, 75)


def test_a_marker_on_a_side_is_no_dent_and_no_vertex(tmp_path):
    frame = frame_of(tmp_path, (0, 0), (7, 0), (15, 0), (15, 15), (0, 15))
    assert (frame.convex, len(frame.outlines[0].outer), [len(ring) for ring in frame.polygons]) == (True, 5, [4])


def test_the_nearer_of_two_markers_on_one_ray_comes_first(tmp_path):
    frame = frame_of(tmp_path, (0, 0), (15, 0), (15, 15), (11, 11), (0, 15))
    assert frame.outlines[0].outer == [(0.5, 0.5), (15.5, 0.5), (11.5, 11.5), (15.5, 15.5), (0.5, 15.5)]


def test_a_marker_on_the_centre_is_a_dent_unless_the_ring_would_double_back(tmp_path):
    corners, art = [(0, 0), (8, 0), (8, 8), (0, 8)], np.ones((9, 9))
    assert frame_of(tmp_path, *corners, (4, 4), art=art).area == 48
    assert frame_of(tmp_path, *corners, (4, 4), (6, 2), art=art).area == 56


def test_markers_off_to_one_side_are_sorted_about_their_mean(tmp_path):
    frame = frame_of(tmp_path, (0, 0), (5, 1), (6, 6), (1, 5), method="markers")
    assert frame.polygons == [[(0.5, 0.5), (5.5, 1.5), (6.5, 6.5), (1.5, 5.5)]]


def test_a_convex_ring_of_too_many_vertices_is_split_not_loosened(tmp_path):
    ring = [
        (round(40 + 38 * math.cos(n * math.tau / 12)), round(40 + 38 * math.sin(n * math.tau / 12))) for n in range(12)
    ]
    frame = frame_of(tmp_path, *ring, art=np.ones((81, 81)))
    assert frame.convex
    assert [len(polygon) for polygon in frame.polygons] == [7, 7]
    assert frame.area == shapely.Polygon(ring).area


@pytest.mark.parametrize(
    ("markers", "reason"),
    [
        ([(1, 1), (9, 9)], "there are 2"),
        ([(1, 1), (5, 5), (9, 9)], "one line"),
        ([(1, 1), (2, 1), (3, 2)], "touch"),
        ([(x, y) for x in range(0, 40, 2) for y in range(0, 26, 2)], "there are 260"),
    ],
)
def test_stray_markers_warn_under_auto_and_fail_under_markers(tmp_path, markers, reason):
    data = marked(np.ones((40, 40)), *markers)
    result = measure(tmp_path, data)
    assert (result.record.frames[0].method, codes(result)) == ("hull", ["warning stray-markers"])
    assert reason in result.diagnostics[0].message
    assert codes(measure(tmp_path, data, method="markers")) == ["error stray-markers"]
    assert codes(measure(tmp_path, data, method="hull")) == []


def test_a_small_ring_is_taken_for_art_unless_markers_are_demanded(tmp_path):
    data = marked(ART, (5, 5), (10, 5), (8, 10))
    assert codes(measure(tmp_path, data)) == ["warning stray-markers"]
    assert measure(tmp_path, data, method="markers").record.frames[0].area == 12.5


def test_only_the_exact_colour_with_some_alpha_marks(tmp_path):
    assert measure(tmp_path, png("m#m ### K#m")).record.frames[0].method == "hull"
    assert measure(tmp_path, png("b#b ### b#b"), marker_color="#2828C8").record.frames[0].method == "markers"
    assert codes(measure(tmp_path, png("##"), method="markers")) == ["error stray-markers"]


def test_the_stripped_copy_fills_markers_in_the_art_and_clears_those_in_the_open(tmp_path):
    result = measure(
        tmp_path, png("M...... ..Mbbb. ..bbbb. ..bbMb. ..bbbb. ...M..."), strip_markers=True, method="markers"
    )
    stripped = Image.open(io.BytesIO(result.stripped))
    assert stripped.tobytes() == picture("....... ..bbbb. ..bbbb. ..bbbb. ..bbbb. .......").tobytes()


def test_the_stripped_copy_of_a_keyed_image_is_clear_where_the_key_was(tmp_path):
    result = measure(tmp_path, png("MKKKM KK#KK KKMKK"), strip_markers=True)
    assert Image.open(io.BytesIO(result.stripped)).tobytes() == picture("..... ..#.. .....").tobytes()


def test_stray_pixels_are_art_and_are_not_stripped(tmp_path):
    result = measure(tmp_path, png("#M# ##."), strip_markers=True)
    assert Image.open(io.BytesIO(result.stripped)).tobytes() == picture("#M# ##.").tobytes()


@pytest.mark.parametrize(
    ("shape", "outer"),
    [
        ((2.0, 3.0, 10.0, 20.0), [(2, 3), (12, 3), (12, 23), (2, 23)]),
        (((0, 9), (9, 9), (4, 1)), [(4, 1), (9, 9), (0, 9)]),
        (((0, 0), (16, 16), (16, 0), (0, 16)), [(0, 0), (16, 0), (16, 16), (0, 16)]),
        (u := ((0, 0), (3, 0), (3, 13), (13, 13), (13, 0), (16, 0), (16, 16), (0, 16)), list(u)),
    ],
)
def test_a_given_shape_beats_markers_and_keeps_its_order_unless_that_crosses(tmp_path, shape, outer):
    frame = frame_of(tmp_path, (1, 14), (8, 0), (14, 14), shape=shape)
    assert (frame.method, frame.outlines[0].outer, frame.area) == ("given", outer, shapely.Polygon(outer).area)


def test_a_sliver_that_ends_in_a_corner_of_its_box_stays_a_sliver(tmp_path):
    shape = ((0.5, 0.5), (40.5, 39.5), (39.5, 40.5))
    frame = frame_of(tmp_path, shape=shape, pixels_per_meter=100)
    assert frame.area < 200  # its box is 1600
    assert_promises(frame, shapely.Polygon(shape), 100)


def test_a_jpegs_specks_of_the_marker_colour_are_no_markers(tmp_path):
    data = saved(Image.new("RGB", (8, 8), "#fe00fe"), "JPEG")
    result = measure(tmp_path, data, marker_color="#" + Image.open(io.BytesIO(data)).tobytes()[:3].hex())
    assert (result.record.frames[0].method, result.diagnostics) == ("hull", [])


def test_a_given_shape_with_no_area_is_refused(tmp_path):
    assert codes(measure(tmp_path, png(), shape=((0, 0), (1, 1), (2, 2)))) == ["error bad-setting"]


@pytest.mark.parametrize("seed", range(10))
def test_every_promise_on_random_rings(tmp_path, seed):
    random = np.random.default_rng(seed)
    for _ in range(20):
        size = int(random.choice([9, 16, 33, 200]))
        points = {tuple(point) for point in random.integers(0, size, (random.integers(4, 20), 2)).tolist()}
        scale, limit = float(random.choice([8, 32, 100])), int(random.choice([0, 4, 6, 8]))
        data = marked(np.zeros((size, size)), *points)
        result = measure(tmp_path, data, method="markers", pixels_per_meter=scale, max_vertices=limit)
        if codes(result) == ["error stray-markers"]:
            continue
        assert result.diagnostics == []
        (frame,) = result.record.frames
        ring = frame.outlines[0].outer
        drawn = {(x + 0.5, y + 0.5) for x, y in points}
        assert set(ring) == drawn or drawn - set(ring) == {(size / 2, size / 2)}
        assert frame.convex == shapely.Polygon(ring).equals(shapely.Polygon(frame.hull))
        assert_promises(frame, shapely.Polygon(ring), scale, limit)
