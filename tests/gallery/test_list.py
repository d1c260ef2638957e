"""The gallery's list of cards, in real browsers."""

import json
import sys

import pytest

from tests.gallery.browser import PHONE
from tests.gallery.pictures import blocks_obj, where
from tests.images import png

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=\"document.title='run'\">&amp; $cards <!--"
ZOE = "Heroes/Zo\u00e9.png"
FOCUS = 70, 200, 255


def filtered(browser, text):
    browser.call("focus", "#filter")
    browser.evaluate("document.querySelector('#filter').select()")
    browser.act("keyboard.type", text)
    return browser.names


def chosen(browser, menu, value):
    browser.act("select", menu, value)
    return browser.names


def first_in_view(browser):
    tops = browser.each("article", "[it.querySelector('h2').textContent, it.getBoundingClientRect().top]")
    return next((name, top) for name, top in tops if top > 0)


def test_failures_and_the_loosest_come_first(browser, gallery):
    browser.visit(gallery)
    cards = dict(zip(browser.names, browser.each("article"), strict=True))
    assert browser.names[:4] == ["wrecked.png", "shut.obj", "tile9.png", ZOE]
    assert browser.names[-3:] == ["bare.obj", "clear.png", "backdrop.png"]
    assert "error unreadable the content is damaged" in cards["wrecked.png"]
    assert "hull" + "fit26%" + "pieces1" + "vertices4" + "faint50%" in cards["tile9.png"]
    assert "warning empty" in cards["clear.png"]
    assert "no sidecar" in cards["backdrop.png"]


def test_sorting_and_filtering(browser, gallery):
    browser.visit(gallery)
    assert [chosen(browser, "#order", key)[0] for key in ("triangles", "vertices", "faint")] == [
        "shut.obj",
        "open.obj",
        "tile9.png",
    ]
    assert chosen(browser, "#order", "name")[:4] == ["backdrop.png", "bare.obj", "clear.png", ZOE]
    assert chosen(browser, "#kind", "model") == ["bare.obj", "open.obj", "shut.obj"]
    assert chosen(browser, "#kind", "advised") == [ZOE, "shut.obj", "tile9.png"]
    assert {"clear.png", "wrecked.png"} <= set(chosen(browser, "#kind", "troubled")) < set(chosen(browser, "#kind", ""))
    assert filtered(browser, "TILE") == ["tile9.png", "tile10.png"]
    assert filtered(browser, "zoe heroes\\") == [ZOE]


def test_no_match_says_so_and_offers_a_way_back(browser, gallery):
    browser.visit(gallery)
    assert browser.box("#nothing")["height"] == 0
    assert filtered(browser, ".*") == []
    assert browser.text("#count") == "0 of 12 assets"
    assert browser.box("#nothing")["height"] > 0
    browser.click("#show-all")
    assert len(browser.names) == 12


def test_the_header_counts_the_failures_and_leads_to_them(browser, gallery, thousands):
    browser.visit(gallery, fragment="#filter=tile")
    assert browser.text("#failed") == "1 failed"
    browser.click("#failed")
    assert browser.names == ["wrecked.png"]
    browser.visit(thousands)
    assert browser.each("#failed") == []


@pytest.mark.parametrize("button", ["#failed", "#show-all"])
def test_back_restores_the_filter_that_a_button_cleared(browser, gallery, button):
    browser.visit(gallery)
    filtered(browser, "nothing")
    browser.click(button)
    assert browser.names[0] == "wrecked.png"
    browser.back()
    assert (browser.each("#filter, #kind", "it.value"), browser.names) == (["nothing", ""], [])


def test_the_filter_takes_globs_and_paths_as_the_terminal_prints_them(browser, gallery):
    browser.visit(gallery, fragment="#order=name")
    expected = {
        "*.obj": ["bare.obj", "open.obj", "shut.obj"],
        "*.ob": [],
        "tile?.png": ["tile9.png"],
        "**/tile*.png": ["tile9.png", "tile10.png"],
        "art/heroes/*.png": [ZOE],
        "art/Heroes/": [ZOE],
        "./art/tile9.png": ["tile9.png"],
        "art/wrecked.png: error unreadable: a/b": ["wrecked.png"],
        '"C:\\My Game\\art\\Heroes\\Zoe.png"': [ZOE],
        "art/missing.png": [],
        "(*[": [],
    }
    assert {text: filtered(browser, text) for text in expected} == expected


def test_a_change_made_just_before_a_reload_is_kept(browser, gallery):
    browser.visit(gallery)
    type_and_reload = "filter.value = 'tile'; filter.dispatchEvent(new Event('input')); location.reload()"
    browser.call("reloadBy", f"{{ const filter = document.querySelector('#filter'); {type_and_reload} }}")
    browser.wait_for("document.querySelector('#count').value")
    assert browser.names == ["tile9.png", "tile10.png"]


def test_each_link_is_named_for_its_asset(browser, gallery):
    browser.visit(gallery)
    assert browser.each("article a", "it.querySelector('img').alt") == [f"View {name}" for name in browser.names[1:]]


def test_a_cards_two_rules_have_buttons_of_different_names(browser, gallery):
    browser.visit(gallery, fragment="#filter=shut")
    assert browser.each(".copy", "it.ariaLabel") == [
        f'Copy the rule for shut.obj: model.collider = "{kind}"' for kind in ("dynamic", "static")
    ]


def test_on_a_phone_a_failure_is_read_without_scrolling_past_an_empty_picture(browser, gallery):
    browser.visit(gallery, PHONE)
    assert browser.box(".failed .picture")["height"] < 50


@pytest.mark.parametrize("name", ["shut.obj", "tile10.png"])
def test_the_focus_is_plain_to_see(browser, gallery, name):
    browser.visit(gallery, fragment=f"#filter={name}")
    box = browser.box("article a")
    clip = {"x": box["x"] - 5, "y": box["y"] - 5, "width": box["width"] + 10, "height": box["height"]}
    before = where(browser.screenshot(clip), FOCUS).sum()
    browser.call("focus", "#order")
    browser.press("Tab")
    assert browser.focused == name
    assert where(browser.screenshot(clip), FOCUS).sum() - before > 2 * box["width"]


def test_nothing_is_wider_than_a_phone(browser, gallery):
    browser.visit(gallery, PHONE)
    assert max(browser.each("header *, article", "it.getBoundingClientRect().right")) <= PHONE[0]
    browser.click("a[href^=tile9]")
    assert max(browser.each("dialog *", "it.getBoundingClientRect().right")) <= PHONE[0]
    assert browser.box("#stage")["height"] > PHONE[1] / 3


def test_of_thousands_of_cards_few_are_in_the_document_and_all_can_be_found(browser, thousands):
    assert thousands.read_bytes().partition(b"<template")[0].count(b"<article") < 100
    browser.visit(thousands)
    first = browser.names
    browser.act("evaluate", "scrollTo(0, 1e6)")
    assert len(first) < len(browser.names) < 500
    assert browser.names == [f"{n}.png" for n in range(len(browser.names))]
    assert filtered(browser, "1234") == ["1234.png"]


def test_a_reload_keeps_the_filter_the_order_and_the_place(browser, thousands):
    browser.visit(thousands)
    filtered(browser, "7")
    chosen(browser, "#kind", "sprite")
    chosen(browser, "#order", "pieces")
    for _ in range(4):
        browser.act("evaluate", "scrollBy(0, 2345)")
    name, top = first_in_view(browser)
    assert browser.names.index(name) > 60
    browser.reload()
    assert browser.each("#filter, #kind, #order", "it.value") == ["7", "sprite", "pieces"]
    assert first_in_view(browser) == (name, pytest.approx(top, abs=1))


def test_an_address_with_unknown_choices_shows_everything(browser, gallery):
    browser.visit(gallery, fragment="#kind=a+b&order=%&open=gone.png")
    assert (len(browser.names), browser.viewed) == (12, None)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_names_stay_text_and_their_files_load(browser, game):
    names = [f"{MARKUP}.png", "100% #1?.png", "javascript:alert(1).png", "a\\b.png", "<b>/剣 🗡.png"]
    for name in (*names, "two\nlines.png", "latin\udce9.png"):
        game.write(f"art/{name}", png("#... #... #... ####"))
    game.write("art/atlas.png", png("#.## ####"))
    frames = {MARKUP: {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}, "b": {"frame": {"x": 2, "y": 0, "w": 2, "h": 2}}}
    meta = {"frameTags": [{"name": MARKUP, "from": 0, "to": 1}]}
    game.write("art/atlas.json", json.dumps({"frames": frames, "meta": meta}))
    game.write(
        "art/assetproc.toml", f'[[rule]]\nmatch = "atlas.png"\nsprite.shapes.{json.dumps(MARKUP)}.method = "box"'
    )
    game.write("art/lost.obj", "o " + MARKUP + "\n" + blocks_obj(((0, 0, 0), (1, 1, 1))))
    game.run("preview", "art", "--out", "out", "--set", 'model.nodes=["other"]')

    browser.visit(game / "out/index.html", fragment="#order=name")
    assert sorted(browser.names) == sorted([*names, "two\\nlines.png", "latin\ufffd.png", "atlas.png", "lost.obj"])
    assert browser.each("main")[0].count(MARKUP) == 4  # It names a file twice, a shape and a node.
    browser.click("article a")
    for name in browser.names:
        assert (browser.viewed, "missing" in browser.text("#notes")) == (name, False)
        assert browser.each("#controls")[0].count(MARKUP) == (
            3 if name == "atlas.png" else 0
        )  # A tag, a frame and a shape.
        browser.press("ArrowRight")
    browser.press("Escape")
    browser.wait_for("[...document.images].every((image) => image.complete)")
    assert browser.each("img", "it.naturalWidth > 0") == [True] * 9
    assert browser.evaluate("document.title") == "Collision shapes"
