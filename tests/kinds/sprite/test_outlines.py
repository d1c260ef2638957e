import numpy as np
import pytest
import shapely

from tests.images import blocks, codes, disc, measure, png
from tests.kinds.sprite.judges import as_read, assert_promises, random_mask, solid_shape, union_of

HARD = {
    "small hole in a disc": disc(64, 30) & ~disc(64, 2),
    "doughnut": disc(64, 30) & ~disc(64, 18),
    "blocks that touch at a corner": blocks((16, 16), (0, 0, 8, 8), (8, 8, 8, 8)),
    "chequerboard": np.indices((12, 12)).sum(axis=0) % 2 == 0,
    "1x18": np.ones((18, 1), bool),
    "18x1": np.ones((1, 18), bool),
    "one pixel": np.ones((1, 1), bool),
}


def outline(folder, mask, **settings):
    result = measure(folder, png(mask), method="outline", **settings)
    assert result.record, result.diagnostics
    (frame,) = result.record.frames
    solid = solid_shape(mask)
    assert_promises(frame, solid, settings.get("pixels_per_meter", 32), settings.get("max_vertices", 8))
    islands = [shapely.Polygon(as_read(o.outer, frame), [as_read(h, frame) for h in o.holes]) for o in frame.outlines]
    assert all(island.exterior.is_ccw and not any(hole.is_ccw for hole in island.interiors) for island in islands)
    assert shapely.MultiPolygon(islands).buffer(1e-4).covers(solid)
    return frame


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("settings", [{}, {"tolerance": 1}, {"pixels_per_meter": 100}, {"polygon_budget": 2}])
def test_what_breaks_other_tracers(tmp_path, name, settings):
    outline(tmp_path, HARD[name], **settings)


@pytest.mark.parametrize(
    ("rects", "pieces", "islands", "holes"),
    [
        ([(0, 0, 32, 32)], 1, 1, 0),
        ([(0, 0, 8, 32), (0, 24, 32, 8)], 2, 1, 0),
        ([(12, 0, 8, 32), (0, 12, 32, 8)], 2, 1, 0),
        ([(0, 0, 32, 15), (0, 17, 32, 15)], 2, 2, 0),
        ([(0, 0, 32, 6), (0, 26, 32, 6), (0, 0, 6, 32), (26, 0, 6, 32)], 4, 1, 1),
    ],
    ids=["square", "L", "cross", "corridor", "window"],
)
def test_blocks_are_covered_exactly_by_the_fewest_pieces(tmp_path, rects, pieces, islands, holes):
    mask = blocks((32, 32), *rects)
    frame = outline(tmp_path, mask)
    assert (len(frame.polygons), len(frame.outlines), len(frame.outlines[0].holes)) == (pieces, islands, holes)
    assert frame.area == mask.sum()


def test_a_tolerance_opens_a_hole_that_is_too_small_to_pay_for_itself(tmp_path):
    mask, center = HARD["small hole in a disc"], shapely.Point(32, 32)
    assert union_of(outline(tmp_path, mask, tolerance=3)).covers(center)
    assert not union_of(outline(tmp_path, mask, tolerance=1)).covers(center)


@pytest.mark.parametrize("seed", range(8))
def test_promises_tolerance_and_budget_on_random_art(tmp_path, seed):
    random = np.random.default_rng(seed)
    for _ in range(4):
        mask = random_mask(random, 32)
        scale, limit = float(random.choice([16, 32, 100])), int(random.choice([0, 4, 6, 8]))
        outline(tmp_path, mask, pixels_per_meter=scale, max_vertices=limit, origin=tuple(random.random(2).tolist()))
        tolerance, budget = float(random.choice([0, 0.5, 1, 2.5])), int(random.integers(1, 5))
        frame = outline(tmp_path, mask, tolerance=tolerance)
        assert solid_shape(mask).buffer(tolerance + 0.02, quad_segs=16).covers(union_of(frame))
        assert len(outline(tmp_path, mask, tolerance=tolerance, polygon_budget=budget).polygons) <= budget


def test_art_with_too_many_runs_is_taken_in_blocks_and_still_contained(tmp_path):
    mask = blocks((451, 511), (0, 0, 120, 511), (0, 400, 451, 111))
    mask[:, 1::2] = False  # over 49,000 runs
    assert outline(tmp_path, mask).area < 0.7 * mask.size


def test_scattered_specks_get_a_bounded_number_of_pieces(tmp_path):
    assert len(outline(tmp_path, np.random.default_rng(0).random((256, 256)) < 0.01).polygons) <= 64


def test_a_tolerance_that_takes_too_many_pieces_is_a_warning(tmp_path):
    result = measure(tmp_path, png(np.indices((48, 48)).sum(axis=0) % 2), method="outline", tolerance=0)
    assert (len(result.record.frames[0].polygons), codes(result)) == (1024, ["warning bad-setting"])


def test_filling_notches_at_a_coarse_scale_never_cuts_a_polygon(tmp_path):
    rows = "#.....#. #.#####. ....#... ..##.#.# .#...... ##.#..#. .#...... ....#..."
    outline(tmp_path, np.array([[pixel == "#" for pixel in row] for row in rows.split()]), pixels_per_meter=200)


def test_a_tolerance_finer_than_the_blocks_is_a_warning(tmp_path):
    stripes = np.indices((400, 100))[1] % 2
    result = measure(tmp_path, png(stripes), method="outline", tolerance=1)
    assert codes(result) == ["warning bad-setting"]
    assert result.diagnostics[0].message.endswith("raise that to 2")
    assert codes(measure(tmp_path, png(stripes), method="outline", tolerance=2)) == []


# With these seeds a slanted side leaves the art between the middles of two rows, where measuring by rows sees nothing.
@pytest.mark.parametrize("seed", [10, 52, 140, 159, 224, 249])
def test_a_tolerance_of_0_with_no_vertex_limit_is_the_art_itself(tmp_path, seed):
    mask = random_mask(np.random.default_rng(seed), 12)
    frame = outline(tmp_path, mask, tolerance=0, max_vertices=0)
    assert union_of(frame).symmetric_difference(solid_shape(mask)).area < 1e-6
