"""A map's card, and what the viewer draws of it in real browsers."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from assetproc.gallery.colors import NAMED, PIECES, WHITE
from assetproc.gallery.map import viewer
from assetproc.kinds.map import MapJobSettings
from assetproc.settings.map import MapSettings
from assetproc.settings.sprite import SpriteSettings
from tests.conftest import Game
from tests.gallery.pictures import drawn, extent, viewer_data, where
from tests.images import COLORS, png
from tests.kinds.map import test_ldtk as ldtk
from tests.kinds.map.maps import FLIP_X, TILES, element, layer, properties, tileset, tmx

SETTINGS = MapJobSettings(MapSettings(), SpriteSettings())
THINGS = element(
    "objectgroup",
    element("object", properties(sensor=True), name="&lt;b>door", x=8, y=8, width=24, height=16),
    element("object", properties(one_way=True), name="ledge", x=40, y=16, width=16, height=8),
    name="Things",
)


def red(pixels):
    """Find the tiles' art, which is dimmed and may be tinted."""
    return (pixels[..., 0] > 120) & (pixels[..., 1] < 90) & (pixels[..., 2] < 90)


def art_of(layer_data):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(layer_data["png"]))))


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("maps"))
    game.write("tiles.png", TILES)
    game.write("level.tmx", tmx(tileset(), layer(".... .... .... 1111"), THINGS, size=(4, 4)))
    game.write("crowded.tmx", tmx(tileset(), layer(np.indices((160, 160)).sum(axis=0) % 2), size=(160, 160)))
    game.write("twins.tmx", tmx(tileset(), layer("1."), layer(".1"), size=(2, 1)))
    levels = ldtk.level("Empty"), ldtk.level("Cave", ldtk.int_grid("1")), ldtk.level("Hall", ldtk.int_grid("2222"))
    game.write("world.ldtk", ldtk.project(*levels))
    game.write("none.ldtk", ldtk.project())
    game.run("preview", ".", "--out", "out", "--strict", cwd=game.folder)
    return game / "out/index.html"


def test_the_card_shows_the_outlines_over_the_tiles(tmp_path):
    (tmp_path / "tiles.png").write_bytes(TILES)
    pixels, figures = drawn(tmp_path / "a.tmx", tmx(tileset(), layer("... 11."), size=(3, 2)), SETTINGS)
    assert extent(where(pixels, PIECES[0])) == pytest.approx((10, 210, 410, 410), abs=2)
    assert extent(red(pixels)) == pytest.approx((10, 210, 410, 410), abs=2)
    assert (figures.summary, figures.counts) == ("48\N{MULTIPLICATION SIGN}32, 1 layer", {"pieces": 1, "vertices": 4})


def test_tiles_are_flipped_keyed_and_stacked_in_the_editors_order(tmp_path):
    (tmp_path / "wide.png").write_bytes(png("b##b"))
    sheet = element("tileset", element("image", source="wide.png"), firstgid=1, tilewidth=2, tileheight=1)
    text = tmx(sheet, layer([[2, 1, 1 | FLIP_X]], offsetx=5), size=(3, 1), tilewidth=1, tileheight=1)
    (found,) = viewer_data(tmp_path / "a.tmx", text, SETTINGS)["levels"][0]["layers"]
    assert found["rect"] == [5, 0, 4, 1]
    assert red(art_of(found)).tolist() == [[True, False, True, False]]
    keyed = text.replace("<image", f'<image trans="{bytes(COLORS["b"][:3]).hex()}"')
    (found,) = viewer_data(tmp_path / "a.tmx", keyed, SETTINGS)["levels"][0]["layers"]
    assert art_of(found)[..., 3].tolist() == [[255, 0, 255, 0]]


def test_an_int_grids_automatic_tiles_are_drawn_and_ldtks_first_layer_is_on_top(tmp_path):
    (tmp_path / "tiles.png").write_bytes(TILES)
    layers = ldtk.int_grid("1", autoLayerTiles=[ldtk.RAMP]), ldtk.layer("Sky", "Tiles")
    sky, walls = viewer_data(tmp_path / "a.ldtk", ldtk.project(ldtk.level("A", *layers)), SETTINGS)["levels"][0][
        "layers"
    ]
    assert (sky["png"], walls["rect"]) == (None, [32, 16, 16, 16])


def test_layers_without_shapes_are_still_drawn_unless_they_are_damaged(tmp_path):
    (tmp_path / "tiles.png").write_bytes(TILES)
    settings = MapJobSettings(MapSettings(layers=("Things",)), SpriteSettings())
    for ground, expected in [(layer("1"), [(True, 0), (False, 2)]), (layer("1").replace("\n1", "x"), [(False, 2)])]:
        layers = viewer_data(tmp_path / "a.tmx", tmx(tileset(), ground, THINGS), settings)["levels"][0]["layers"]
        assert [(bool(each["png"]), len(each["shapes"])) for each in layers] == expected


def test_a_huge_level_is_simplified_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(viewer, "_MAX_VERTICES", 20)
    (tmp_path / "tiles.png").write_bytes(TILES)
    text = tmx(tileset(), layer("1. .1"), THINGS, size=(2, 2), tilewidth=16_000, tileheight=16_000)
    (level,) = viewer_data(tmp_path / "a.tmx", text, SETTINGS)["levels"]
    assert art_of(level["layers"][0]).shape == (4004, 4004, 4)
    assert level["notes"] == [
        "The art is shown at 1/4 of its size. The shapes are exact.",
        "The map has too many vertices to show the shapes of Things.",
    ]


@pytest.mark.browser
def test_each_layer_and_each_form_has_a_switch_which_a_reload_keeps(browser, maps):
    def shown():
        stage = browser.stage
        return [mask.sum() > 100 for mask in (red(stage), where(stage, PIECES[0]), where(stage, NAMED[0]))]

    browser.view(maps, "level.tmx")
    assert extent(where(browser.stage, PIECES[0])) == pytest.approx(extent(red(browser.stage)), abs=4)
    for label, expected in [
        ("Things", [True, True, False]),
        ("Shapes of Ground", [True, False, False]),
        ("Things", [True, False, True]),
        ("Ground", [False, False, True]),
    ]:
        browser.click_on(label)
        assert shown() == expected
    browser.reload()
    assert shown() == [False, False, True]
    browser.click_on("Outlines")
    tinted = browser.stage
    assert shown() == [False, False, False]
    browser.click_on("Polygons")
    assert (browser.stage != tinted).any(axis=2).sum() > 10_000


@pytest.mark.browser
def test_layers_with_the_same_name_have_a_switch_each(browser, maps):
    browser.view(maps, "twins.tmx")
    left, _, right, _ = extent(red(browser.stage))
    browser.click_on("Ground")
    assert extent(red(browser.stage))[0::2] == pytest.approx((left, (left + right) / 2), abs=4)


@pytest.mark.browser
def test_sensors_one_way_and_named_shapes_are_told_apart(browser, maps):
    browser.view(maps, "level.tmx")
    assert browser.each(".layers li") == ["<b>door", "ledge"]
    door, ledge, top_edge = (where(browser.stage, color) for color in (*NAMED[:2], WHITE))
    left, top, right, bottom = extent(door)
    assert 0.3 < door[top, left:right].mean() < 0.7  # The line is dashed.
    assert extent(top_edge)[:3] == pytest.approx(extent(ledge)[:3], abs=5)
    assert np.ptp(extent(top_edge)[1::2]) < 6
    browser.act("mouse.move", int(left + right) // 2, int(top + bottom) // 2 + browser.box("#stage")["top"])
    assert browser.text(".frame") == "Things: <b>door, sensor"


@pytest.mark.browser
def test_a_level_is_chosen_and_a_reload_keeps_it(browser, maps):
    browser.view(maps, "world.ldtk")
    assert (browser.each("#panel select", "it.value"), browser.each(".layers li")) == (["Cave"], ["stone"])
    browser.press(".")
    browser.wait_for("document.querySelector('.layers li').textContent === '2'")
    browser.reload()
    assert np.ptp(extent(where(browser.stage, NAMED[1]))[0::2]) > 0.85 * browser.stage.shape[1]
    browser.act("select", "#panel select", "Empty")
    browser.wait_for("!document.querySelector('.layers li')")
    assert not where(browser.stage, *NAMED).any()
    browser.view(maps, "none.ldtk")
    assert browser.text("#notes") == "The map has no levels."


@pytest.mark.browser
def test_a_crowded_level_shows_its_lines_once_zoomed_in(browser, maps):
    browser.view(maps, "crowded.tmx")
    assert "Zoom in" in browser.text("#controls")
    overview = browser.stage
    browser.click_on("Shapes of Ground")
    assert (browser.stage != overview).any(axis=2).mean() > 0.2
    browser.click_on("Shapes of Ground")
    browser.press(*"+++++++")
    assert "Zoom in" not in browser.text("#controls")
    assert where(browser.stage, PIECES[0]).sum() > 1000
