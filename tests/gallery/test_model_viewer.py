"""What the viewer draws of a model, in real browsers."""

import numpy as np
import pytest
import trimesh

from tests.gallery.pictures import ELL, extent

pytestmark = pytest.mark.browser


def without_axes(browser):
    stage = browser.stage.astype(int)
    stage[-90:, :90] = 0
    return stage


def cells(mask, rows, columns):
    """Which cells of a grid over the mask are set in their middles, as rows of text."""
    left, top, right, bottom = extent(mask)
    ys = (top + (np.arange(rows) + 0.5) * (bottom - top) / rows).astype(int)
    xs = (left + (np.arange(columns) + 0.5) * (right - left) / columns).astype(int)
    return " ".join("".join(".#"[int(cell)] for cell in row) for row in mask[np.ix_(ys, xs)])


def covered(browser):
    return without_axes(browser).any(axis=2)


def size_of(browser):
    left, top, right, bottom = extent(covered(browser))
    return np.array([right - left, bottom - top])


@pytest.mark.parametrize(("name", "seen"), [("open.obj", "#### #..# #..# #..#"), ("shut.obj", "#### #### #### ####")])
def test_one_sees_through_a_doorway_only_if_the_colliders_keep_it(browser, gallery, name, seen):
    browser.view(gallery, name)
    browser.click_on("Front")
    assert cells(covered(browser), 4, 4) == seen
    browser.click_on("colliders")
    assert cells(covered(browser), 4, 4) == "#### #..# #..# #..#"
    browser.click_on("Model")
    assert not covered(browser).any()
    browser.click_on("sphere")
    assert covered(browser).sum() == pytest.approx(np.pi / 4 * size_of(browser).prod(), rel=0.02)


def test_a_drag_and_the_keys_turn_it_and_the_wheel_zooms(browser, gallery):
    def aspect():
        return np.divide(*size_of(browser))

    browser.view(gallery, "open.obj")  # 4 wide, 4 high and 1 deep
    browser.click_on("Front")
    assert aspect() == pytest.approx(1, abs=0.01)
    browser.drag(180, 0)
    assert aspect() == pytest.approx(1 / 4, abs=0.01)
    browser.press(*"aaaaaa", *"wwwwww")
    assert aspect() == pytest.approx(4, abs=0.1)
    size, place = size_of(browser), extent(covered(browser))
    browser.drag(30, 20, "right")
    assert extent(covered(browser)) - place == pytest.approx((30, 20, 30, 20), abs=1)
    browser.wheel(*browser.middle("#stage"), 150)
    browser.reload()
    assert size_of(browser) == pytest.approx(size / 2**0.5, abs=3)


def test_the_cameras_names_stay_on_one_line_in_a_narrow_panel(browser, gallery):
    browser.view(gallery, "open.obj", (300, 700))
    lines = "{ const text = new Range(); text.selectNodeContents(it); return text.getClientRects().length }"
    assert browser.each(".even button", lines) == [1] * 4


def test_the_corner_view_is_not_mirrored(browser, gallery):
    browser.view(gallery, "open.obj")
    browser.click_on("colliders")
    mask = covered(browser)
    left, _, right, bottom = extent(mask)
    assert mask[bottom - 1].nonzero()[0].mean() < (left + right) / 2  # the foot at -X is the nearer, so the lower


def test_a_cut_shows_where_the_colliders_are_solid(browser, gallery):
    def cut_through(name):
        browser.view(gallery, name)
        browser.click_on("Top")
        browser.act("mouse.click", *browser.middle("#controls [type=range]"))  # half way down
        stage = without_axes(browser)
        return cells(stage.any(axis=2), 1, 4), tuple(stage[len(stage) // 2, stage.shape[1] // 2])

    assert cut_through("open.obj") == ("#..#", (0, 0, 0))
    assert cut_through("shut.obj") == ("####", pytest.approx((74, 240, 150), abs=2))


def test_a_model_with_no_triangles_says_so(browser, gallery):
    browser.view(gallery, "bare.obj")
    assert browser.text("#notes") == "The model has no triangles."


@pytest.mark.parametrize(("camera", "seen"), [("Front", "#... #... ####"), ("Side", "#. #. ##"), ("Top", "#### #...")])
def test_the_front_side_and_top_face_the_right_way(browser, game, camera, seen):
    game.write("art/ell.obj", ELL)
    game.run("preview", "art", "--out", "out")
    browser.view(game / "out/index.html", "ell.obj")
    browser.click_on("box")
    browser.click_on(camera)
    assert cells(covered(browser), len(seen.split()), len(seen.split()[0])) == seen


def test_a_mesh_of_too_many_triangles_is_simplified_and_the_viewer_says_so(browser, game):
    ring = trimesh.creation.torus(2, 0.5, major_sections=400, minor_sections=130)
    game.write("art/ring.ply", ring.export(file_type="ply"))
    game.run("preview", "art", "--out", "out")
    browser.view(game / "out/index.html", "ring.ply")
    assert browser.text("#notes").startswith("The model is simplified from 104,000 triangles to ")
    browser.click_on("Front")
    browser.click_on("box")
    assert covered(browser).sum() / size_of(browser).prod() == pytest.approx(np.pi * (2.5**2 - 1.5**2) / 25, abs=0.01)
