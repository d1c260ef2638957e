from itertools import combinations

import numpy as np
import pytest
import shapely

from tests.images import blocks, boxes, codes, disc, measure, png
from tests.kinds.sprite.judges import as_read, assert_promises, random_mask, solid_shape, union_of

GEM = png(blocks((16, 16), (4, 5, 8, 6)))


def test_the_sidecar_of_a_rectangle(game):
    game.write("gem.png", GEM)
    game.run("build", "gem.png")
    corners = [[-4, -3], [4, -3], [4, 3], [-4, 3]]
    frame = {"name": "gem", "rect": [0, 0, 16, 16], "size": [16, 16], "origin": [8, 8], "method": "hull"}
    frame |= {"box": {"min": [-4, -3], "max": [4, 3]}, "circle": {"center": [0, 0], "radius": 5.0000024}}
    frame |= {"hull": corners, "polygons": [corners], "area": 48, "centroid": [0, 0]}
    sprite = {"assetproc": 1, "kind": "sprite", "source": "gem.png", "size": [16, 16], "frames": [frame]}
    assert game.sidecar("gem.png") == sprite


@pytest.mark.parametrize(
    ("settings", "box"),
    [
        ({"origin": "top-left"}, (4, 5, 12, 11)),
        ({"origin": "bottom-center"}, (-4, -11, 4, -5)),
        ({"origin": (0.25, 0.5)}, (0, -3, 8, 3)),
        ({"grow": 2}, (2, 3, 14, 13)),
        ({"grow": 7}, (-3, -2, 19, 18)),
        ({"grow": -2}, (6, 7, 10, 9)),
        ({"grow": -3}, None),
    ],
)
def test_origin_and_grow(tmp_path, settings, box):
    assert boxes(measure(tmp_path, GEM, **settings)) == [box]


def test_shrinking_eats_from_the_frames_edge_too(tmp_path):
    assert boxes(measure(tmp_path, png(np.ones((5, 5))), grow=-1)) == [(1, 1, 4, 4)]


@pytest.mark.parametrize(
    ("art", "settings", "box"),
    [
        ("~#~", {}, (0, 0, 3, 1)),
        ("~#~", {"alpha_threshold": 19}, (0, 0, 3, 1)),
        ("~#~", {"alpha_threshold": 20}, (1, 0, 2, 1)),
        ("K#K", {}, (1, 0, 2, 1)),
        ("K#K", {"color_key": "none"}, (0, 0, 3, 1)),
        ("K#.", {}, (0, 0, 2, 1)),
        ("K#.", {"color_key": "#FF00FF"}, (1, 0, 2, 1)),
        ("b#K", {"color_key": "#2828c8"}, (1, 0, 3, 1)),
    ],
)
def test_what_is_solid(tmp_path, art, settings, box):
    assert boxes(measure(tmp_path, png(art), **settings)) == [box]


def test_an_empty_image_is_a_warning_with_null_shapes(tmp_path):
    result = measure(tmp_path, png(".. .."))
    (frame,) = result.record.frames
    assert (frame.box, frame.circle, frame.centroid, frame.hull, frame.polygons, frame.area) == (*[None] * 3, [], [], 0)
    assert codes(result) == ["warning empty"]


def test_method_box_keeps_the_exact_hull(tmp_path):
    (frame,) = measure(tmp_path, png("#.. ### ###"), method="box").record.frames
    assert frame.polygons == [[(0, 0), (3, 0), (3, 3), (0, 3)]]
    assert frame.hull == [(0, 0), (1, 0), (3, 1), (3, 3), (0, 3)]


def test_no_limit_gives_the_hull_itself(tmp_path):
    (frame,) = measure(tmp_path, png(disc(64, 30)), max_vertices=0).record.frames
    assert frame.polygons == [frame.hull]
    assert len(frame.hull) > 20


@pytest.mark.parametrize("method", ["hull", "box", "outline"])
def test_a_line_too_thin_for_box2d_is_widened_evenly_and_no_longer(tmp_path, method):
    (frame,) = measure(tmp_path, png("#" * 18), method=method, pixels_per_meter=100).record.frames
    assert np.allclose(union_of(frame).bounds, (0, -0.5, 18, 1.5), atol=0.01)
    assert_promises(frame, shapely.box(0, 0, 18, 1), 100)


def test_a_thin_diagonal_stays_thin_at_a_coarse_scale(tmp_path):
    (frame,) = measure(tmp_path, png(np.eye(40)), pixels_per_meter=100).record.frames
    assert frame.area < 170  # its box is 1600


@pytest.mark.parametrize("seed", range(12))
def test_every_promise_on_random_art(tmp_path, seed):
    random = np.random.default_rng(seed)
    for _ in range(30):
        mask = random_mask(random)
        scale, limit = random.choice([1, 16, 32, 50, 100, 300]), int(random.choice([0, 4, 5, 6, 8, 8, 8, 12]))
        origin = tuple(random.random(2).tolist())
        result = measure(
            tmp_path, png(mask), pixels_per_meter=float(scale), max_vertices=limit, origin=origin, grid="none"
        )
        (frame,) = result.record.frames
        art = solid_shape(mask)
        assert_promises(frame, art, scale, limit)
        assert shapely.Polygon(as_read(frame.hull, frame)).equals(art.convex_hull)


@pytest.mark.parametrize("seed", range(8))
def test_no_choice_of_hull_edges_inside_the_box_is_tighter(tmp_path, seed):
    mask = np.random.default_rng(seed).random((90, 90)) < 0.004
    (frame,) = measure(tmp_path, png(mask), max_vertices=6, pixels_per_meter=1).record.frames
    hull = np.array(frame.hull)
    slanted = [(a, b - a) for a, b in zip(hull, np.roll(hull, -1, axis=0), strict=True) if (a != b).all()]
    outside = [shapely.Polygon([a - 999 * d, a + 999 * d, a + 999 * d[::-1] * (1, -1)]) for a, d in slanted]
    box = solid_shape(mask).envelope
    best = min(box.difference(one).difference(other).area for one, other in combinations(outside, 2))
    assert frame.area == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_no_smaller_circle_holds_the_hull(tmp_path, seed):
    (frame,) = measure(tmp_path, png(random_mask(np.random.default_rng(seed), 24))).record.frames
    points = np.array(frame.hull) @ (1, 1j)
    centers = [(a + b) / 2 for a, b in combinations(points, 2)]
    for a, b, c in combinations(points, 3):
        ratio = (c - a) / (b - a)
        centers.append(a + (b - a) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag))
    assert frame.circle.radius == pytest.approx(min(abs(points - center).max() for center in centers), rel=1e-5)
