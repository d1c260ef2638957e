import json
from itertools import product

import numpy as np
import pytest
from PIL import Image

from assetproc.engines.references import Use
from assetproc.gallery.colors import NAMED, PIECES, WHITE
from assetproc.gallery.drawing import draw
from assetproc.gallery.sprite.picture import MARGIN
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.settings.sprite import SpriteSettings
from tests.gallery.pictures import drawn, extent, viewer_data, where
from tests.images import COLORS, blocks, marked, picture, png, saved
from tests.kinds.sprite.configured import sprite_settings

RED, BLUE = COLORS["#"], COLORS["b"]
MARKER = 254, 0, 254
ZOOM = 24  # A frame of 16 pixels is enlarged by this factor.


@pytest.fixture
def preview(tmp_path):
    def draw(data, atlases=(), **settings):
        return drawn(tmp_path / "a.png", data, SpriteSettings(**settings), atlases)

    return draw


def in_art_pixels(mask):
    return pytest.approx((extent(mask) - MARGIN) / ZOOM, abs=0.25)


def pink(pixels):
    red, green, blue = pixels.astype(int).transpose(2, 0, 1)
    return (red > green + 60) & (blue > green + 20)


def test_art_is_enlarged_crisply(preview):
    image = picture(blocks((16, 16), (2, 2, 12, 12)))
    image.putpixel((4, 5), BLUE)
    pixels, _ = preview(saved(image))
    blue = where(pixels, BLUE)
    assert (extent(blue) - MARGIN).tolist() == [4 * ZOOM, 5 * ZOOM, 5 * ZOOM, 6 * ZOOM]
    assert blue.sum() == ZOOM**2


@pytest.mark.parametrize("origin", ["center", "top-left", (0.25, 1)])
def test_the_polygon_lies_on_the_art_wherever_the_origin_is(preview, origin):
    pixels, figures = preview(png(blocks((16, 16), (9, 2, 5, 4))), origin=origin)
    assert in_art_pixels(where(pixels, PIECES[0])) == (9, 2, 14, 6)
    assert in_art_pixels(where(pixels, RED)) == (9, 2, 14, 6)
    assert (figures.fit, figures.counts) == (1, {"pieces": 1, "vertices": 4})


def test_markers_are_dots_only_where_they_count(preview):
    data = marked(blocks((16, 16), (1, 1, 14, 14)), (3, 3), (12, 3), (12, 12), (3, 12))
    pixels, figures = preview(data)
    assert in_art_pixels(where(pixels, WHITE)) == (3.25, 3.25, 12.75, 12.75)  # the dots' rims
    assert figures.fit == pytest.approx(9**2 / 14**2, abs=1e-4)
    top_left = slice(MARGIN + 3 * ZOOM, MARGIN + 4 * ZOOM)
    assert where(pixels[top_left, top_left], WHITE).any()
    assert where(preview(data, method="hull")[0][top_left, top_left], MARKER).all()


def test_each_piece_of_an_outline_has_its_colour_and_the_hole_stays_open(preview):
    ring = blocks((16, 16), (0, 0, 16, 16)) & ~blocks((16, 16), (3, 3, 10, 10))
    pixels, figures = preview(png(ring), method="outline", tolerance=0)
    assert (figures.counts["pieces"], figures.fit) == (4, 1)
    assert [where(pixels, color).any() for color in PIECES[:5]] == [True] * 4 + [False]
    assert not where(
        pixels[MARGIN + 4 * ZOOM : MARGIN + 12 * ZOOM, MARGIN + 4 * ZOOM : MARGIN + 12 * ZOOM], *PIECES
    ).any()


def test_nearly_clear_pixels_are_tinted_only_while_they_count_as_solid(preview):
    image = picture(blocks((16, 16), (6, 6, 3, 3)))
    image.putpixel((13, 2), (0, 0, 0, 25))
    pixels, figures = preview(saved(image))
    assert in_art_pixels(pink(pixels)) == (13, 2, 14, 3)
    assert figures.faint == 0.1
    pixels, figures = preview(saved(image), alpha_threshold=25)
    assert not pink(pixels).any()
    assert (figures.faint, figures.fit) == (0, 1)


def test_a_large_image_is_reduced_and_one_stray_pixel_still_shows(preview):
    image = picture(blocks((8192, 200), (0, 0, 8192, 20), (0, 180, 8192, 20)))
    image.putpixel((1001, 101), (0, 0, 0, 1))
    pixels, _ = preview(saved(image))
    assert pixels.shape == (19 + 2 * MARGIN, 745 + 2 * MARGIN, 3)
    assert (extent(pink(pixels)) - MARGIN).tolist() == [91, 9, 92, 10]


def test_the_colour_key_is_drawn_as_clear(preview):
    assert (preview(png("KKKK K##K KKKK"))[0] == preview(png(".... .##. ...."))[0]).all()


@pytest.mark.parametrize("combine", [False, True])
def test_a_rotated_and_trimmed_frame_looks_as_it_did_before_packing(preview, tmp_path, combine):
    upright = picture("#b### ##... #....")
    whole = Image.new("RGBA", (16, 16))
    whole.paste(upright, (7, 3))
    page = Image.new("RGBA", (10, 10))
    page.paste(upright.rotate(-90, expand=True), (2, 1))
    frame = {
        "frame": {"x": 2, "y": 1, "w": 5, "h": 3},
        "rotated": True,
        "spriteSourceSize": {"x": 7, "y": 3, "w": 5, "h": 3},
        "sourceSize": {"w": 16, "h": 16},
    }
    (tmp_path / "a.json").write_text(json.dumps({"frames": {"hero": frame}}))
    assert (preview(saved(page), ("a.json",), combine=combine)[0] == preview(saved(whole))[0]).all()


def test_an_animation_looks_like_the_sheet_of_its_frames(preview):
    first, second = picture("##.. ##.. .... ...."), picture(".... .bb. .b.. ....")
    animation = saved(first, "PNG", save_all=True, append_images=[second])
    pixels, figures = preview(animation)
    assert (pixels == preview(png("##...... ##...bb. .....b.. ........"), grid=(4, 4))[0]).all()
    assert (figures.summary.endswith("frame 1, the loosest"), figures.fit) == (True, round(3 / 3.5, 4))


def test_combined_frames_are_drawn_over_one_another(preview):
    assert (preview(png("#....b #..#.b"), grid=(3, 2), combine=True)[0] == preview(png("#.b #.b"))[0]).all()


def test_every_frame_of_a_large_sheet_is_drawn(preview):
    sheet = Image.new("RGBA", (4 * 40, 4 * 30), BLUE)
    sheet.paste(RED, (156, 116, 160, 120))
    pixels, figures = preview(saved(sheet), grid=(4, 4))
    assert (extent(where(pixels, RED))[:2] >= extent(where(pixels, BLUE))[2:] - 12).all()
    assert "1,200 frames" in figures.summary


def test_each_named_shape_is_drawn_and_named_in_a_colour_of_its_own(tmp_path):
    config = """method = "none"
    shapes.body = { shape = [2, 2, 6, 12], method = "capsule" }
    shapes."épée".shape = [10, 4, 4, 2]"""
    art, figures = drawn(tmp_path / "a.png", png(np.ones((16, 16))), sprite_settings(config), ())
    assert in_art_pixels(where(art, NAMED[0])) == (2, 2, 8, 14)
    assert not where(art, NAMED[0])[: MARGIN + 3 * ZOOM, : MARGIN + 5 * ZOOM // 2].any()  # its ends are round
    assert in_art_pixels(where(art, NAMED[1])) == (10, 4, 14, 6)
    assert (figures.legend, figures.counts["pieces"]) == ({"body": NAMED[0], "épée": NAMED[1]}, 2)


def test_a_shape_outside_its_frame_is_in_the_picture(preview):
    pixels, figures = preview(png(np.ones((8, 8))), shape=(-8, 0, 12, 8))
    assert in_art_pixels(where(pixels, PIECES[0])) == (0, 0, 12, 8)
    assert figures.fit == 32 / 128


def test_an_empty_sprite_has_a_picture_but_no_fit(preview):
    pixels, figures = preview(png("... ..."))
    assert not where(pixels, *PIECES).any()
    assert (figures.fit, figures.counts["pieces"]) == (None, 0)


def test_no_named_shape_has_a_colour_like_that_of_a_piece():
    assert min(np.linalg.norm(np.subtract(named, piece)) for named, piece in product(NAMED, PIECES)) > 85


@pytest.mark.parametrize(("columns", "rows"), [(20, 2), (2, 20), (5, 5)])
@pytest.mark.parametrize("is_cut_by_tiled", [False, True])
def test_a_tileset_keeps_the_columns_of_its_image(tmp_path, columns, rows, is_cut_by_tiled):
    tileset = f"""<tileset name="a" tilewidth="4" tileheight="4" tilecount="{columns * rows}" columns="{columns}">
    <image source="a.png" width="{4 * columns}" height="{4 * rows}"/></tileset>"""
    (tmp_path / "a.tsx").write_text(tileset)
    cut = (SpriteSettings(), ("a.tsx",)) if is_cut_by_tiled else (SpriteSettings(grid=(4, 4)),)
    frames = viewer_data(tmp_path / "a.png", png(np.ones((4 * rows, 4 * columns))), *cut)["frames"]
    assert [frame["corner"] for frame in frames] == [[5 * x, 5 * y] for y in range(rows) for x in range(columns)]


def test_a_long_strip_of_frames_is_wrapped(tmp_path):
    frames = viewer_data(tmp_path / "a.png", png(np.ones((4, 48))), SpriteSettings(grid=(4, 4)))["frames"]
    assert [frame["corner"] for frame in frames] == [[5 * x, 5 * y] for y in range(3) for x in range(4)]


@pytest.mark.parametrize(
    ("method", "uses", "is_rated"),
    [
        ("auto", (), True),
        ("character", (), False),
        ("tile", (), False),
        ("hull", (Use("tiles", tile=(16, 16)),), False),
    ],
)
def test_shapes_that_are_loose_on_purpose_are_not_rated(tmp_path, method, uses, is_rated):
    (tmp_path / "a.png").write_bytes(png(np.tile(blocks((16, 16), (0, 0, 2, 16), (0, 14, 16, 2)), (1, 2))))
    spec = AssetSpec(str(tmp_path / "a.png"), SpriteSettings(grid=(16, 16), method=method), uses=uses)
    figures = draw(spec, measure_alone(spec).record, []).figures
    assert (figures.fit is not None, bool(figures.advice)) == (is_rated, is_rated)
