"""Opening, leaving and stepping through the viewer, in real browsers."""

import shutil

import pytest

from tests.gallery.pictures import extent, where
from tests.images import COLORS, png

pytestmark = pytest.mark.browser

RED, BLUE = COLORS["#"], COLORS["b"]


def test_it_shows_the_cards_place_and_figures_and_steps_by_button_and_key(browser, gallery):
    browser.visit(gallery)
    browser.click("a[href^=tile9]")
    assert (browser.viewed, browser.text("#position")) == ("tile9.png", "2 of 11")
    assert "fit 26% pieces 1 vertices 4 faint 50%" in browser.text("#details")
    assert 'match = "/tile9.png"' in browser.text("#details")
    browser.click("#previous")
    browser.click("#previous")
    assert (browser.viewed, browser.each("#previous, #next", "it.ariaDisabled")) == ("shut.obj", ["true", "false"])
    browser.click("#next")
    browser.press("ArrowRight", "ArrowRight", "ArrowLeft")
    assert (browser.viewed, browser.text("#position")) == (browser.names[3], "3 of 11")


@pytest.mark.parametrize("way", ["Escape", "button", "back"])
def test_closing_returns_to_the_last_card_seen_and_leaves_no_history(browser, gallery, way):
    browser.visit(gallery)
    browser.click("a[href^=tile9]")
    entries = browser.evaluate("history.length")
    browser.press(*["ArrowRight"] * 10)
    if way == "Escape":
        browser.press(way)
    elif way == "button":
        browser.click("#close")
    else:
        browser.wait_for("location.hash.includes('backdrop')")
        browser.evaluate("history.back()")
    browser.wait_for("!location.hash.includes('open')")
    assert (browser.viewed, browser.focused) == (None, "backdrop.png")
    box = browser.box("a[href^=backdrop]")
    assert browser.box("header")["bottom"] <= box["top"] < box["bottom"] <= browser.evaluate("innerHeight") + 1

    browser.evaluate("history.forward()")
    browser.wait_for("document.querySelector('dialog').open")
    browser.press("Escape")
    browser.press("Enter")
    assert (browser.viewed, browser.evaluate("history.length")) == ("backdrop.png", entries)


def test_a_double_click_opens_it_once_and_closes_it_once(browser, gallery):
    browser.visit(gallery, fragment="#filter=strip")
    browser.act("mouse.click", *browser.middle("article a"), {"count": 2})
    assert browser.viewed == "strip.png"
    assert browser.each("#controls [type=checkbox]", "it.checked")[0]  # The second click has not opened a frame.
    browser.act("mouse.click", *browser.middle("#close"), {"count": 2})
    assert (browser.viewed, browser.focused) == (None, "strip.png")


def test_the_wheel_does_not_scroll_the_list_behind_it(browser, gallery):
    browser.visit(gallery)
    browser.click("a[href^=tile9]")
    for part in ("#stage", "#panel", "nav"):
        browser.wheel(*browser.middle(part), 300)
    browser.press("PageDown", "End", " ")
    assert browser.evaluate("scrollY") == 0


def test_each_asset_keeps_its_own_frame_zoom_and_switches(browser, gallery):
    browser.view(gallery, "walk.png")
    browser.press("ArrowLeft")
    other = browser.stage
    browser.press("ArrowRight")
    browser.press(".", ".", "+", "Shift+ArrowDown")
    browser.click_on("Vertices")
    mine = browser.stage
    browser.press("ArrowLeft")
    assert (browser.stage == other).all()
    browser.press("ArrowRight")
    assert (browser.stage == mine).all()
    assert (browser.text(".frame").split()[1], browser.each("#controls :not(:checked)[type=checkbox]", "1")) == (
        "2",
        [1, 1],
    )


def test_a_reload_keeps_the_open_asset_and_the_zoom_and_shows_the_new_art(browser, game):
    game.write("art/a.png", png("## ##"))
    game.write("art/b.png", png("#b ##"))
    game.run("preview", "art", "--out", "out", "-j1")
    browser.visit(game / "out/index.html")
    browser.click("article a")
    browser.press("ArrowRight", "-", "-", "d")
    before = browser.stage
    game.write("art/b.png", png("b# bb"))
    game.run("preview", "art", "--out", "out", "-j1")
    browser.reload()
    assert browser.viewed == "b.png"
    assert extent(where(browser.stage, RED)).tolist() == extent(where(before, BLUE)).tolist()
    browser.evaluate("history.back()")
    browser.wait_for("!document.querySelector('dialog').open")
    assert browser.focused == "b.png"
    browser.wait_for("[...document.images].every((image) => image.complete)")
    card = browser.screenshot(browser.box("a[href^=b]"))
    assert where(card, BLUE).sum() > 2 * where(card, RED).sum() > 0


def test_only_the_open_assets_data_is_read_and_the_viewer_says_if_it_is_missing(browser, gallery, tmp_path):
    for name in ("index.html", "tile10.png.preview.png", "tile9.png.preview.png", "tile9.png.preview.js"):
        shutil.copy(gallery.with_name(name), tmp_path)
    browser.visit(tmp_path / "index.html", fragment="#filter=tile")
    shutil.move(tmp_path / "tile9.png.preview.js", tmp_path / "tile10.png.preview.js")  # The page has loaded by now.
    browser.click("a[href^=tile9]")
    assert "missing or damaged" in browser.text("#notes")
    browser.press("ArrowRight")
    assert browser.text("#notes") == ""


def test_a_rule_is_copied_ready_to_paste(browser, gallery):
    browser.visit(gallery, fragment="#filter=shut")
    rule = browser.each("pre")[0]
    browser.evaluate("""
        new MutationObserver(([change]) => (window.said ??= change.target.textContent))
          .observe(document.querySelector(".copy"), { childList: true })""")  # The button says so only for a moment.
    browser.click(".copy")
    browser.wait_for("window.said")
    assert browser.evaluate("said") == "Copied"
    browser.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    browser.call("keyboard.down", "Control")
    browser.call("keyboard.press", "v")
    browser.act("keyboard.up", "Control")
    assert browser.each("textarea", "it.value") == [f"\n{rule}\n"]
