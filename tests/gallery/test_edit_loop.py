"""The loop of fixing a card, running preview again and reloading, in real browsers."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from assetproc.gallery.colors import PIECES
from tests.gallery.browser import DESKTOP, PHONE
from tests.gallery.pictures import where
from tests.images import blocks, png

pytestmark = pytest.mark.browser


class CachingHandler(SimpleHTTPRequestHandler):
    """Serves files as a static host does: a browser may keep everything except the page."""

    def end_headers(self):
        self.send_header("Cache-Control", "no-store" if "index.html" in self.path else "max-age=3600")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(game):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(CachingHandler, directory=game / "out")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/index.html"
        server.shutdown()


@pytest.fixture
def fix(game):
    """Make 30 loose sprites whose names follow their order. Return a function that fixes some and runs preview."""
    for number in range(30):
        side = 70 - number
        game.write(f"art/{number}.png", png(blocks((side, side), (0, 0, 4, side), (0, side - 4, side, 4))))

    def fix(*numbers):
        rules = (f'[[rule]]\nmatch = "{number}.png"\nsprite.method = "outline"\n' for number in numbers)
        game.write("art/assetproc.toml", "".join(rules))
        game.run("preview", "art", "--out", "out", "-j1")

    fix()
    return fix


def scroll_to(browser, index):
    browser.act("evaluate", f"document.querySelectorAll('article')[{index}].scrollIntoView()")


def test_over_http_a_fixed_card_and_its_viewer_show_the_new_shapes(browser, fix, server):
    def shows_second_piece():
        browser.wait_for("[...document.images].every((image) => image.complete)")
        on_card = browser.screenshot(browser.box("article a")).astype(int)
        browser.click("article a")
        in_viewer = where(browser.stage, PIECES[1]).any()
        browser.press("Escape")
        browser.evaluate("document.activeElement.blur()")
        return bool((abs(on_card - PIECES[1]).max(axis=2) < 30)[10:-10, 10:-10].any()), bool(in_viewer)

    browser.visit(server, fragment="#filter=29")
    assert shows_second_piece() == (False, False)
    fix(29)
    browser.reload()
    assert shows_second_piece() == (True, True)


@pytest.mark.parametrize(("size", "scrolled_to"), [(PHONE, 2), (PHONE, 3), (DESKTOP, 3), (DESKTOP, 9)])
@pytest.mark.parametrize("fragment", ["", "#kind=advised"])
def test_after_fixing_the_top_cards_the_next_worst_is_in_view(browser, game, fix, size, scrolled_to, fragment):
    browser.visit(game / "out/index.html", size, fragment)
    assert browser.names[:5] == [f"{number}.png" for number in range(5)]
    scroll_to(browser, scrolled_to)
    fix(0, 1, 2)
    browser.reload()
    assert browser.names_in_view[0] == "3.png"


def test_cards_that_were_skipped_do_not_pull_the_list_back(browser, game, fix):
    browser.visit(game / "out/index.html", PHONE)
    scroll_to(browser, 14)
    fix(12, 13, 14)
    browser.reload()
    assert browser.names_in_view[0] == "15.png"


def test_the_viewer_stays_on_the_fixed_asset_and_then_leads_to_the_next_worst(browser, game, fix):
    browser.view(game / "out/index.html", "10.png")
    fix(10)
    browser.reload()
    browser.reload()
    assert (browser.viewed, browser.text("#details .tight dd")) == ("10.png", "100%")
    browser.press("ArrowRight")
    assert browser.viewed == "11.png"
    fix(10, 11)
    browser.reload()
    browser.press("Escape")
    assert (browser.focused, "12.png" in browser.names_in_view) == ("12.png", True)


def test_a_reload_keeps_the_focus_or_moves_it_to_the_next_card_to_fix(browser, game, fix):
    browser.visit(game / "out/index.html")
    scroll_to(browser, 13)
    browser.act("focus", "[aria-label^='Copy the rule for 13.png']")
    browser.reload()
    assert (browser.focused, browser.each(":focus")) == ("13.png", ["Copy"])
    fix(13)
    browser.reload()
    assert (browser.focused, "14.png" in browser.names_in_view) == ("14.png", True)


@pytest.mark.parametrize("focused", [None, "#order"])
def test_tab_enters_the_list_where_the_user_is(browser, game, fix, focused):
    browser.visit(game / "out/index.html")
    if focused:
        browser.call("focus", focused)
    scroll_to(browser, 15)
    browser.reload()
    before = browser.names_in_view
    browser.press("Tab")
    assert (browser.focused, browser.names_in_view) == ("15.png", before)


def test_a_reload_keeps_the_focus_in_the_viewer(browser, gallery):
    browser.view(gallery, "knight.png")
    browser.click_on("head")
    browser.reload()
    assert browser.each(":focus", "it.parentElement.textContent") == ["head"]
