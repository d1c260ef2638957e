"""What the viewer draws of a model, in real browsers."""

import numpy as np
import pytest
import trimesh

from assetproc.gallery.colors import WHITE, shape_color
from tests.conftest import REPOSITORY, Game
from tests.gallery.pictures import ELL, blocks_obj, extent, where

pytestmark = pytest.mark.browser


def without_axes(browser):
    stage = browser.stage.astype(int)
    stage[-90:, :90] = 0
    return stage


def cells(mask, rows, columns):
    """Lay a grid over the mask, and return rows of text that show which cells are set at their centres."""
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
    assert mask[bottom - 1].nonzero()[0].mean() < (left + right) / 2  # The foot at -X is nearer, so it is lower.


def test_a_cut_shows_where_the_colliders_are_solid(browser, gallery):
    def cut_through(name):
        browser.view(gallery, name)
        browser.click_on("Top")
        browser.act("mouse.click", *browser.middle("#controls [type=range]"))  # half way down
        stage = without_axes(browser)
        return cells(stage.any(axis=2), 1, 4), tuple(stage[len(stage) // 2, stage.shape[1] // 2])

    assert cut_through("open.obj") == ("#..#", (0, 0, 0))
    assert cut_through("shut.obj") == ("####", pytest.approx(shape_color(0), abs=2))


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


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("robot"))
    game.write("art/robot.glb", (REPOSITORY / "fixtures/models/robot.glb").read_bytes())
    game.run("preview", "art", "--out", "out", "--clips", "--set", "model.bones=true", cwd=game.folder)
    return game / "out/index.html"


def labels(browser):
    """Return the names that the stage draws when it is next redrawn."""
    return browser.evaluate("""new Promise((resolve) => {
        const [written, context] = [[], document.querySelector("#stage").getContext("2d")];
        context.fillText = (text) => text.length > 1 && written.push(text);
        viewer.stage.redraw();
        requestAnimationFrame(() => resolve(delete context.fillText && written));
    })""")


def test_each_clip_has_a_colour_and_a_label(browser, robot):
    browser.view(robot, "robot.glb")
    browser.click_on("box")
    browser.click_on("clips")
    names = ["Walk, 1 s", "Swing, 0.75 s", "Leap, 1 s"]
    assert browser.each(".shapes:not([hidden]) button") == labels(browser) == names
    assert len(set(browser.each(".shapes:not([hidden]) button", "it.style.borderLeftColor"))) == 3
    assert all(where(browser.stage, shape_color(index)).sum() > 100 for index in range(3))


def test_a_bone_is_named_on_hover_and_on_focus_and_can_be_seen_alone(browser, robot):
    browser.view(robot, "robot.glb")
    for label in ("box", "Model", "Front", "bone capsules"):
        browser.click_on(label)
    assert labels(browser) == []
    left, top, right, bottom = extent(covered(browser))
    x = int(covered(browser)[top + 10].nonzero()[0].mean())
    browser.act("mouse.move", x, int(top + 20 + browser.box("#stage")["top"]))
    assert labels(browser) == ["Head"]

    browser.act("mouse.move", 5, 5)
    browser.press("Tab")
    assert (labels(browser), where(browser.stage, WHITE).any()) == (["Hips"], True)
    browser.click_on("Head")
    browser.reload()
    assert (labels(browser), extent(covered(browser))[3] < (top + bottom) / 2) == (["Head"], True)
    browser.click_on("Head")
    assert extent(covered(browser))[[0, 2, 3]].tolist() == [left, right, bottom]


@pytest.mark.parametrize("turn", [lambda it: it.drag(120, 40), lambda it: it.click_on("Side")], ids=["drag", "button"])
def test_a_model_turns_about_what_one_zoomed_in_on(browser, game, turn):
    game.write("art/far.obj", blocks_obj(((0, 0, 0), (1, 1, 1)), ((40, 0, 30), (1, 1, 1))))
    game.run("preview", "art", "--out", "out", "-j1")
    browser.view(game / "out/index.html", "far.obj")
    browser.click_on("box")
    browser.click_on("Front")
    _, top, right, bottom = extent(covered(browser))
    x, y = int(right - 5), int(top + bottom) // 2
    for _ in range(4):
        browser.wheel(x, int(y + browser.box("#stage")["top"]), -150)
    turn(browser)
    assert covered(browser)[y - 2 : y + 3, x - 2 : x + 3].any()
    assert size_of(browser).max() < 150  # Only the one cube is in view.


def test_a_doorway_with_a_room_behind_it_is_open_only_if_it_is_not_solid_in_a_cut(browser, game):
    walls = [((0, 0, 0), (1, 3, 6)), ((5, 0, 0), (1, 3, 6)), ((1, 0, 0), (4, 3, 1))]
    front = [((1, 0, 5), (1, 3, 1)), ((4, 0, 5), (1, 3, 1))]
    game.write("art/hut.obj", blocks_obj(*walls, *front, ((0, 3, 0), (6, 1, 6))))

    def look(collider):
        game.run("preview", "art", "--out", "out", "--collider", collider, "--set", "model.tolerance=0.01")
        browser.view(game / "out/index.html", "hut.obj")
        browser.click_on("Front")
        tinted = browser.stage
        browser.click_on("colliders")
        is_tinted = (browser.stage != tinted)[len(tinted) // 2 + 40, tinted.shape[1] // 2].any()
        browser.click_on("colliders")
        browser.click_on("Top")
        browser.act("mouse.click", *browser.middle("#controls [type=range]"))
        return is_tinted, cells(covered(browser), 6, 6).split()[-1]

    assert look("static") == (True, "##..##")  # From the front, the back wall's tint shows through the doorway.
    assert look("hull") == (True, "######")


def test_a_sensor_is_dashed_and_labelled(browser, game):
    def seen(name):
        """Return how often the brightness jumps along the shape's lowest edge, and the height of all that is drawn."""
        browser.view(game / "out/index.html", name)
        browser.click_on("Front")
        _, top, _, bottom = extent(covered(browser))
        return (np.abs(np.diff(without_axes(browser)[bottom - 1, :, 1])) > 20).sum(), bottom - top

    game.write("assetproc.toml", 'model.collider = "box"\n[[rule]]\nmatch = "goal.obj"\nmodel.sensor = true')
    for name in "goal.obj", "post.obj":
        game.write(name, blocks_obj(((0, 0, 0), (2, 1, 1))))
    game.run("preview", ".", "--out", "out")
    (dashed, labelled), (solid, plain) = seen("goal.obj"), seen("post.obj")
    assert solid < 5 and dashed > 20
    assert labelled == pytest.approx(plain + 18, abs=2)  # The label is written above the shape.
    assert "colliders (box), 1 sensor" in (game / "out/index.html").read_text()


def test_the_largest_gap_is_a_ball_in_the_doorway(browser, gallery):
    browser.view(gallery, "shut.obj")
    browser.click_on("Front")
    width = size_of(browser)[0]
    for switch in "colliders", "Model", "largest gap":
        browser.click_on(switch)
    assert covered(browser).sum() == pytest.approx(np.pi * (width / 4) ** 2, rel=0.3)
