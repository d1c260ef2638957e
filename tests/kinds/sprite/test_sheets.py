import numpy as np
import pytest

from tests.images import boxes, codes, marked, measure, png

SHEET = png("#... ...# .##. ....")


@pytest.mark.parametrize("settings", [{"grid": (2, 2)}, {"cells": (2, 2)}])
def test_cells_are_read_row_by_row(tmp_path, settings):
    result = measure(tmp_path, SHEET, "run.png", **settings)
    assert boxes(result) == [(0, 0, 1, 1), (1, 1, 2, 2), (1, 0, 2, 1), (0, 0, 1, 1)]
    assert [(frame.name, frame.rect) for frame in result.record.frames][1:3] == [
        ("run_1", (2, 0, 2, 2)),
        ("run_2", (0, 2, 2, 2)),
    ]


@pytest.mark.parametrize("art", ["#... ...#", "#. .. .. .#"])
def test_square_cuts_a_strip_either_way(tmp_path, art):
    assert boxes(measure(tmp_path, png(art), grid="square")) == [(0, 0, 1, 1), (1, 1, 2, 2)]


@pytest.mark.parametrize("settings", [{"grid": (2, 2)}, {"cells": (2, 1)}, {"grid": "square"}])
def test_margin_and_spacing(tmp_path, settings):
    result = measure(tmp_path, png("bbbbbbbb b#.bb..b b..bb.#b bbbbbbbb"), margin=1, spacing=2, **settings)
    assert [frame.rect for frame in result.record.frames] == [(1, 1, 2, 2), (5, 1, 2, 2)]
    assert (boxes(result), codes(result)) == ([(0, 0, 1, 1), (1, 1, 2, 2)], [])


def test_cells_need_no_margin_after_the_last(tmp_path):
    assert measure(tmp_path, png(np.ones((17, 33))), cells=(2, 1), margin=1).record.frames[1].rect == (17, 1, 16, 16)


def test_one_empty_cell_is_no_warning(tmp_path):
    result = measure(tmp_path, png("#."), grid=(1, 1))
    assert (boxes(result), codes(result)) == ([(0, 0, 1, 1), None], [])


@pytest.mark.parametrize(
    ("settings", "code"), [({"grid": (8, 8)}, "error"), ({"cells": (3, 1)}, "error"), ({"grid": (3, 4)}, "warning")]
)
def test_a_grid_that_does_not_fit(tmp_path, settings, code):
    assert codes(measure(tmp_path, SHEET, **settings)) == [f"{code} bad-setting"]


def test_each_cell_has_its_own_markers_or_none(tmp_path):
    data = marked(np.ones((8, 16)), (8, 0), (15, 0), (15, 7))
    frames = measure(tmp_path, data, grid=(8, 8)).record.frames
    assert [frame.method for frame in frames] == ["hull", "markers"]
    assert frames[1].polygons == [[(0.5, 0.5), (7.5, 0.5), (7.5, 7.5)]]


def test_combine_gives_one_frame_around_them_all(tmp_path):
    result = measure(tmp_path, png("#..... ...... .....#"), "run.png", grid=(3, 3), combine=True)
    assert (boxes(result), result.record.frames[0].name) == ([(0, 0, 3, 3)], "run")
    assert result.record.frames[0].hull == [(0, 0), (1, 0), (3, 2), (3, 3), (2, 3), (0, 1)]


def test_combine_joins_the_rings_of_marked_frames(tmp_path):
    wide, tall = [(0, 2), (8, 2), (8, 6), (0, 6)], [(11, 0), (15, 0), (15, 8), (11, 8)]
    (frame,) = measure(tmp_path, marked(np.ones((9, 18)), *wide, *tall), grid=(9, 9), combine=True).record.frames
    assert (frame.method, frame.convex, frame.area) == ("markers", False, 48)
