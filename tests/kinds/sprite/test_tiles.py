"""The method "tile": rectangles and ramps that meet their neighbours exactly."""

import numpy as np
import pytest
import shapely

from tests.images import blocks, disc, marked, measure, png

Y, X = np.indices((32, 32))
RAMP = X + Y >= 31
SQUARE = [(0, 0), (0, 32), (32, 0), (32, 32)]
TSX = '<tileset tilewidth="32" tileheight="32" columns="2"><image source="a.png" width="64" height="32"/></tileset>'


def corners(tmp_path, mask, **settings):
    (frame,) = measure(tmp_path, png(mask), method="tile", grid="none", **settings).record.frames
    (polygon,) = frame.polygons
    return sorted(polygon)


@pytest.mark.parametrize("settings", [{}, {"snap": 3}, {"max_vertices": 4}])
@pytest.mark.parametrize("lift", [-1, 0, 1])
def test_a_ramp_has_no_wall_at_its_foot(tmp_path, settings, lift):
    assert corners(tmp_path, X + Y + lift >= 31, **settings) == [(0, 32), (32, 0), (32, 32)]


@pytest.mark.parametrize(
    ("mask", "missing"), [(RAMP[:, ::-1], (32, 0)), (RAMP[::-1], (0, 32)), (RAMP[::-1, ::-1], (32, 32))]
)
def test_a_ramp_may_face_any_way(tmp_path, mask, missing):
    assert corners(tmp_path, mask) == [corner for corner in SQUARE if corner != missing]


def test_the_halves_of_a_shallow_ramp_meet_each_other_and_the_floor(tmp_path):
    assert corners(tmp_path, X // 2 + Y >= 31) == [(0, 32), (32, 16), (32, 32)]
    assert corners(tmp_path, X // 2 + Y >= 15) == [(0, 16), (0, 32), (32, 0), (32, 32)]


def test_rounded_corners_and_tufts_give_a_square(tmp_path):
    rounded = np.hypot(np.maximum(abs(X - 15.5) - 10, 0), np.maximum(abs(Y - 15.5) - 10, 0)) <= 6
    tufts = blocks((32, 32), (0, 3, 32, 29), (4, 0, 1, 3), (17, 1, 2, 2))
    assert corners(tmp_path, rounded) == corners(tmp_path, tufts) == SQUARE


def test_a_ledge_is_a_rectangle_that_reaches_the_cells_sides(tmp_path):
    assert corners(tmp_path, blocks((32, 32), (2, 0, 29, 10))) == [(0, 0), (0, 10), (32, 0), (32, 10)]


@pytest.mark.parametrize("radius", [6, 9, 16])
def test_other_art_gets_its_hull(tmp_path, radius):
    ball = png(disc(32, radius))
    assert measure(tmp_path, ball, method="tile").record == measure(tmp_path, ball, method="hull").record


def test_a_hexagon_is_no_square(tmp_path):
    hexagon = png(abs(X - 15.5) + abs(Y - 15.5) / 2 <= 16)
    assert measure(tmp_path, hexagon, method="tile").record.frames[0].method == "hull"


def test_it_is_the_default_in_a_tileset_unless_a_frame_has_markers(game):
    game.write("a.png", marked(np.hstack([RAMP, RAMP]), (34, 30), (62, 2), (62, 30)))
    game.write("a.tsx", TSX)
    game.write("b.png", png(RAMP))
    game.run("build", ".")
    assert [frame["method"] for name in "ab" for frame in game.sidecar(f"{name}.png")["frames"]] == [
        "tile",
        "markers",
        "hull",
    ]


@pytest.mark.parametrize("seed", range(6))
def test_no_solid_pixel_lies_more_than_an_eighth_of_the_cell_outside(tmp_path, seed):
    random = np.random.default_rng(seed)
    width, height = random.choice([4, 8, 16, 18, 32, 64], 2).tolist()
    y, x = np.indices((height, width))
    cells = []
    for _ in range(60):
        left, right = random.choice([-0.5, 0, 0.25, 0.5, 1], 2) * height + random.normal(0, 1, 2)
        ground = y >= left + (right - left) * x / width + random.normal(0, random.choice([0, 0.5, 2]), width)
        specks = random.random(ground.shape) < random.choice([0, 0, 0.01])
        cells.append((ground | specks)[:: random.choice([1, -1])])
    frames = measure(tmp_path, png(np.hstack(cells)), method="tile", grid=(width, height)).record.frames
    assert {"tile", "hull"} <= {frame.method for frame in frames}
    for frame in (frame for frame in frames if frame.polygons):
        rows, columns = cells[frame.rect[0] // width].nonzero()
        shape = shapely.Polygon(*frame.polygons)
        outside = shapely.distance(shape, shapely.points(columns + 0.5, rows + 0.5)).max()
        assert outside <= max(1, min(width, height) / 8) + 1e-6
        assert frame.method == "hull" or shapely.box(0, 0, width, height).covers(shape)
