"""What the viewer draws of a sprite, in real browsers."""

import json

import numpy as np
import pytest

from assetproc.gallery.colors import NAMED, PIECES
from tests.gallery.browser import PHONE
from tests.gallery.pictures import extent, where
from tests.images import COLORS, png

pytestmark = pytest.mark.browser

RED, BLUE = COLORS["#"], COLORS["b"]


def box_of(browser, color):
    return extent(where(browser.stage, color))


def frame_number(browser):
    return int(browser.text(".frame").split()[1])


def test_small_art_fills_the_stage_with_its_shape_on_its_edge(browser, gallery):
    browser.view(gallery, "tile10.png")
    stage = browser.stage
    art = extent(where(stage, RED, BLUE))
    assert art[3] - art[1] > 0.85 * len(stage)
    assert extent(where(stage, PIECES[0])) == pytest.approx(art, abs=6)
    left, top, right, bottom = art
    assert extent(where(stage, BLUE)) == pytest.approx(((left + right) / 2, top, right, (top + bottom) / 2), abs=2)


def test_the_wheel_zooms_about_the_pointer_and_lines_stay_fine(browser, gallery):
    browser.view(gallery, "tile10.png")
    left, top, *_ = box_of(browser, RED)
    blue_starts = box_of(browser, BLUE)[0]
    browser.wheel(int(left), int(top + browser.box("#stage")["top"]), -150)
    assert box_of(browser, RED)[:2] == pytest.approx((left, top), abs=2)
    assert (box_of(browser, BLUE)[0] - left) / (blue_starts - left) == pytest.approx(2**0.5, abs=0.02)
    assert 1 <= where(browser.stage, PIECES[0])[top + 50].sum() <= 4


def test_the_keys_and_buttons_zoom_and_a_drag_and_the_keys_pan(browser, gallery):
    browser.view(gallery, "tile10.png")
    whole = box_of(browser, BLUE)
    browser.press("-", "-", "+")
    browser.click("#zoom-out")
    small = box_of(browser, BLUE)
    assert small[2] - small[0] == pytest.approx((whole[2] - whole[0]) / 2, abs=3)
    browser.drag(40, -25)
    assert box_of(browser, BLUE) - small == pytest.approx((40, -25, 40, -25), abs=1)
    browser.press("Shift+ArrowRight", "w")
    assert box_of(browser, BLUE) - small == pytest.approx((-20, 5, -20, 5), abs=1)
    browser.click("#fit")
    assert (box_of(browser, BLUE) == whole).all()


def test_on_a_phone_the_keyboard_reaches_the_last_frame_of_a_sheet(browser, gallery):
    browser.view(gallery, "strip.png", PHONE)
    assert where(browser.stage, BLUE).any()
    browser.press(*"++++")
    assert not where(browser.stage, BLUE).any()
    browser.press(*["Shift+ArrowRight"] * 9, *["Shift+ArrowDown"] * 7)
    assert where(browser.stage, BLUE).any()


def test_each_named_shape_has_a_switch_which_a_reload_keeps(browser, gallery):
    def drawn():
        stage = browser.stage
        return [where(stage, color).sum() > 100 for color in (PIECES[0], *NAMED[:2], RED)]

    browser.view(gallery, "knight.png")
    assert drawn() == [True, True, True, True]
    assert box_of(browser, NAMED[0])[1] > box_of(browser, RED)[3]  # These are the feet.
    browser.click_on("feet (sensor)")
    assert drawn() == [True, False, True, True]
    for label in ("Own shape", "Art", "head", "feet (sensor)"):
        browser.click_on(label)
    browser.reload()
    assert drawn() == [False, True, False, False]


def test_frames_are_stepped_and_stay_in_place(browser, gallery):
    browser.view(gallery, "walk.png")
    boxes = {}
    for _ in range(4):
        browser.press(".")
        boxes[frame_number(browser)] = box_of(browser, RED)
    assert list(boxes) == [1, 2, 3, 0]
    assert len({left for left, *_ in boxes.values()}) == 1
    widths = [boxes[n][2] - boxes[n][0] for n in range(4)]
    assert [4 * width / widths[3] for width in widths] == pytest.approx([1, 2, 3, 4], abs=0.05)
    browser.click_on("Previous frame")
    assert browser.text(".frame") == "Frame 3 (0 to 3): step3, fit 100%"


def test_the_frames_keys_work_on_dvorak_and_with_caps_lock(browser, gallery):
    browser.view(gallery, "walk.png")
    comma = "new KeyboardEvent('keydown', { key: ',', code: 'KeyW', bubbles: true })"
    browser.act("evaluate", f"document.activeElement.dispatchEvent({comma})")
    assert (frame_number(browser), browser.each("#controls [type=checkbox]", "it.checked")[0]) == (3, False)
    browser.press("F")
    assert browser.each("#controls [type=checkbox]", "it.checked")[0]


def test_a_fit_just_short_of_tight_reads_so_on_the_card_and_in_the_viewer(browser, game):
    holed = np.ones((20, 20), bool)
    holed[5:15, 5:15] = holed[2, 2] = False  # 299 of 400
    game.write("art/a.png", png(np.tile(holed, (1, 2))))
    game.run("preview", "art", "--out", "out", "-j1", "--grid", "20x20")
    browser.view(game / "out/index.html", "a.png")
    assert (browser.text("#details .fair dd"), browser.text(".frame").split()[-1]) == ("74%", "74%")


def test_a_rotated_and_trimmed_frame_lies_under_its_shape_whatever_the_origin(browser, game):
    game.write("art/a.png", png(".... .##. .##. .##b .###"))
    frame = {
        "frame": {"x": 1, "y": 1, "w": 4, "h": 3},
        "rotated": True,
        "spriteSourceSize": {"x": 5, "y": 2, "w": 4, "h": 3},
        "sourceSize": {"w": 10, "h": 8},
    }
    game.write("art/a.json", json.dumps({"frames": {"a": frame}, "meta": {"image": "a.png"}}))
    game.run("preview", "art", "--out", "out", "-j1", "--method", "box", "--set", "sprite.origin=[0.13, 0.91]")
    browser.view(game / "out/index.html", "a.png")
    left, top, right, bottom = art = extent(where(browser.stage, RED, BLUE))
    assert box_of(browser, PIECES[0]) == pytest.approx(art, abs=6)
    pixel = (right - left) / 4
    assert bottom - top == pytest.approx(3 * pixel, abs=3)
    assert box_of(browser, BLUE) == pytest.approx((right - 2 * pixel, top, right - pixel, top + pixel), abs=3)


def test_a_tag_is_played_in_its_direction_until_it_is_paused(browser, gallery):
    browser.view(gallery, "walk.png")
    browser.act("select", "#controls select", "sway")
    browser.evaluate("""
        window.played = [];
        new MutationObserver(([change]) => played.push(Number(change.target.textContent.split(" ")[1])))
          .observe(document.querySelector(".frame"), { childList: true })""")
    browser.press(" ")
    browser.wait_for("played.length >= 6")
    browser.click_on("Pause")
    played = browser.evaluate("played")
    assert played[:6] == [1, 2, 3, 2, 1, 2]
    assert browser.evaluate("new Promise((resolve) => setTimeout(() => resolve(played), 100))") == played


def test_a_click_on_the_sheet_opens_that_frame(browser, gallery):
    browser.view(gallery, "strip.png")
    left, top, *_ = box_of(browser, BLUE)
    browser.act("mouse.click", int(left + 8), int(top + 8 + browser.box("#stage")["top"]))
    assert frame_number(browser) == 47
    assert not where(browser.stage, RED).any()
    browser.press("f")
    assert where(browser.stage, RED).any()


def test_after_a_new_cut_a_reload_shows_all_the_frames(browser, game):
    game.write("art/a.png", png("##bb ##bb"))
    game.run("preview", "art", "--out", "out", "-j1")
    browser.view(game / "out/index.html", "a.png")
    game.run("preview", "art", "--out", "out", "-j1", "--grid", "2x2")
    browser.reload()
    assert box_of(browser, BLUE)[0] > box_of(browser, RED)[2] + 20


def test_the_tag_survives_a_reload_and_back_then_forward(browser, gallery):
    browser.view(gallery, "walk.png")
    browser.act("select", "#controls select", "sway")
    browser.press(".")
    browser.reload()
    assert (browser.each("#controls select", "it.value"), frame_number(browser)) == (["sway"], 2)
    browser.back()
    browser.back(-1)
    assert (browser.each("#controls select", "it.value"), frame_number(browser)) == (["sway"], 2)


@pytest.mark.parametrize("control", ["[aria-label='Next frame']", ".switches label:last-child", "#zoom-in", "#fit"])
def test_space_plays_after_a_control_has_been_clicked(browser, gallery, control):
    browser.view(gallery, "walk.png")
    browser.click(f"dialog {control}")
    origin_switch = browser.each(".switches label:last-child input", "it.checked")
    browser.press(" ")
    assert (browser.text(".play"), browser.each(".switches label:last-child input", "it.checked")) == (
        "Pause",
        origin_switch,
    )


def test_space_still_presses_a_control_that_was_reached_with_tab(browser, gallery):
    browser.view(gallery, "walk.png")
    browser.click_on("Art")
    browser.press("Tab", " ")
    assert browser.text(".play") == "Play"
    assert browser.each(".switches label:has(:not(:checked))") == ["Art", "Vertices"]


def test_stepping_from_a_zoomed_sheet_goes_on_from_that_frame_at_that_scale(browser, game):
    game.write("art/a.png", png("############ " * 2 + "######bb#### " * 2))
    game.run("preview", "art", "--out", "out", "-j1", "--grid", "2x2")
    browser.view(game / "out/index.html", "a.png")
    left, top, right, bottom = box_of(browser, BLUE)
    for _ in range(3):
        browser.wheel(int(left + right) // 2, int((top + bottom) / 2 + browser.box("#stage")["top"]), -150)
    zoomed = box_of(browser, BLUE)
    assert frame_number(browser) == 9
    browser.press(".")
    assert frame_number(browser) == 10
    assert box_of(browser, RED) == pytest.approx(zoomed, abs=2)


def test_a_sensor_is_dashed_and_a_timeline_shows_the_frames_that_have_it(browser, game):
    game.write("art/a.png", png(np.ones((16, 64))))
    config = """sprite.grid = [16, 16]
    sprite.shapes.body.shape = [2, 2, 12, 4]
    [[rule]]
    match = "a.png"
    frames = [1, 2]
    sprite.shapes.hit = { shape = [2, 10, 12, 4], sensor = true }"""
    game.write("art/assetproc.toml", config)
    game.run("preview", "art", "--out", "out", "-j1")
    browser.view(game / "out/index.html", "a.png")
    assert browser.each(".legend li") == ["body", "hit (sensor), frames 1-2"]
    assert browser.each(".named :is(label, .when)") == ["body", "", "hit (sensor)", "frames 1-2"]
    opacities = "[...it.getContext('2d').getImageData(0, 0, 4, 1).data].filter((_, at) => at % 4 === 3)"
    assert browser.each(".timeline canvas", opacities) == [[255] * 4, [0, 255, 255, 0]]

    browser.press(".")
    stage = browser.stage
    body, hit = (where(stage, color).mean(axis=1).max() for color in NAMED[:2])
    assert hit / body == pytest.approx(0.5, abs=0.1)  # About half of a dashed line is drawn.
