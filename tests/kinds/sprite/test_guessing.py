import io
import re

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from assetproc.kinds.sprite.grid_detection import guess_grid
from tests.images import blocks, codes, disc, measure, png, saved
from tests.kinds.sprite.judges import random_mask

STRIP = np.hstack([disc(24, radius) for radius in (8, 9, 10, 9, 8)])
CLOUDS = Image.fromarray(np.random.default_rng(1).integers(90, 160, (23, 31), np.uint8)).resize((512, 384))
SCATTERED = blocks((97, 71), (40, 3, 20, 15), (2, 5, 12, 22), (70, 9, 25, 11), (21, 41, 30, 27), (60, 50, 10, 10))


def tiles(columns, rows, side=16):
    """Opaque and all unalike, each with a grain of its own."""
    random = np.random.default_rng(1)
    colors = np.kron(random.integers(20, 200, (rows, columns, 3)), np.ones((side, side, 1), int))
    grain = random.integers(0, 12, (rows * side, columns * side, 1))
    return np.dstack([colors + grain, np.full_like(grain, 255)]).astype(np.uint8)


def spaced(pixels, side, **padding):
    cells = pixels.reshape(-1, side, pixels.shape[1] // side, side, 4)
    widths = padding.pop("widths")
    padded = np.pad(cells, [(0, 0), widths, (0, 0), widths, (0, 0)], **padding)
    return padded.reshape(-1, padded.shape[2] * padded.shape[3], 4)


def encoded(pixels):
    return saved(Image.fromarray(pixels))


def suggested(folder, data, name="a.png"):
    """The setting that the warning gives."""
    result = measure(folder, data, name)
    is_cut = len(result.record.frames) > 1
    assert codes(result) in ([["warning guessed-grid"]] if is_cut else [[], ["warning looks-like-sheet"]])
    return (
        re.search(r" set (.*?)( to confirm|, or sprite)", result.diagnostics[0].message)[1]
        if result.diagnostics
        else None
    )


def rects(result):
    return [frame.rect for frame in result.record.frames]


@pytest.mark.parametrize(
    ("mask", "cell"),
    [
        (STRIP, [24, 24]),
        (STRIP.T, [24, 24]),
        (STRIP[:, :72], [24, 24]),
        (np.hstack([disc(32, radius) & ~disc(32, radius - 2) for radius in (3, 7, 11, 15)]), [32, 32]),
        (np.kron(blocks((4, 3), (0, 0, 4, 2), (0, 2, 1, 1)), disc(16, 6)), [16, 16]),
        (np.tile(disc(64, 20), (2, 4)), [64, 64]),
        (np.tile(disc(40, 14)[:, 5:35], (1, 6)), [30, 40]),
    ],
    ids=["strip", "upright", "three", "growing effect", "last row ends early", "two rows", "oblong"],
)
def test_a_sheet_gets_the_setting_to_paste(tmp_path, mask, cell):
    assert suggested(tmp_path, png(mask)) == f"sprite.grid = {cell}"
    assert codes(measure(tmp_path, png(mask), grid=tuple(cell))) == []


@pytest.mark.parametrize("side", [8, 16, 24, 32])
def test_a_tileset_is_told_by_its_seams(tmp_path, side):
    assert suggested(tmp_path, encoded(tiles(14, 9, side))) == f"sprite.grid = [{side}, {side}]"


def test_one_row_of_tiles_with_a_little_to_spare(tmp_path):
    data = encoded(np.pad(tiles(9, 1, 64), [(0, 2), (0, 0), (0, 0)]))
    assert suggested(tmp_path, data, "tiles.png") == "sprite.grid = [64, 64]"


def test_a_small_tileset_needs_its_name(tmp_path):
    data = encoded(tiles(3, 2))
    names = ("a.png", "projectiles.png", "Cave_Tiles.png")
    assert [suggested(tmp_path, data, name) for name in names] == [None, None, "sprite.grid = [16, 16]"]


@pytest.mark.parametrize(
    ("pixels", "margin", "spacing"),
    [
        (spaced(tiles(8, 5), 16, widths=(0, 1))[:-1, :-1], 0, 1),
        (np.pad(spaced(tiles(8, 5), 16, widths=(2, 0)), [(0, 2), (0, 2), (0, 0)]), 2, 2),
        (spaced(tiles(8, 5), 16, widths=(1, 1), mode="edge"), 1, 2),
    ],
    ids=["gutters", "margin", "extruded"],
)
def test_tiles_that_do_not_touch(tmp_path, pixels, margin, spacing):
    setting = f"sprite.grid = [16, 16], sprite.margin = {margin} and sprite.spacing = {spacing}"
    assert suggested(tmp_path, encoded(pixels)) == setting
    cut = rects(measure(tmp_path, encoded(pixels), grid="auto"))
    assert (len(cut), cut[1]) == (40, (margin + 16 + spacing, margin, 16, 16))


@pytest.mark.parametrize("name", ["walk (24x24).png", "walk_strip2.png", "walk-24px.png", "walk_2x1.png"])
def test_a_name_settles_what_the_pixels_leave_open(tmp_path, name):
    data = png(blocks((48, 24), (0, 4, 24, 20), (24, 12, 12, 12)))
    assert (suggested(tmp_path, data), suggested(tmp_path, data, name)) == (None, "sprite.grid = [24, 24]")


def test_frames_on_a_flat_colour(tmp_path):
    pixels = np.where(STRIP[..., None], (200, 40, 40), (0, 128, 128)).astype(np.uint8)
    assert suggested(tmp_path, encoded(pixels)) == "sprite.grid = [24, 24]"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (png(disc(64, 30)), "a.png"),
        (png(disc(32, 15)), "icon_16x16@2x.png"),
        (png(np.ones((64, 128))), "a.png"),
        (png(np.ones((1, 300))), "tiles.png"),
        (png(blocks((32, 32), (4, 2, 8, 28), (20, 2, 8, 28))), "pause.png"),
        (png(blocks((64, 32), (8, 8, 16, 16))), "a.png"),
        (png(blocks((99, 99), (20, 20, 60, 60), (2, 2, 9, 9), (88, 5, 9, 9), (3, 87, 9, 9))), "sparks.png"),
        (png(blocks((83, 29), (0, 0, 21, 29), (24, 0, 9, 29), (36, 0, 27, 29), (66, 0, 17, 29))), "word.png"),
        (encoded(np.kron(tiles(20, 14, 1), np.ones((16, 16, 1), np.uint8))), "enlarged.png"),
        (encoded(tiles(14, 9)), "background.png"),
        (encoded(np.tile(tiles(2, 2), (9, 12, 1))), "bricks.png"),
        (saved(Image.open(io.BytesIO(saved(CLOUDS, "JPEG", quality=50)))), "once a JPEG.png"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_single_sprites_raise_no_alarm(tmp_path, data, name):
    assert suggested(tmp_path, data, name) is None


HEART = blocks((16, 16), (1, 0, 6, 6), (9, 0, 6, 6), (2, 4, 12, 6), (5, 10, 6, 4), (7, 14, 2, 2))
LADDER = np.tile(blocks((16, 16), (1, 0, 2, 16), (13, 0, 2, 16), (1, 6, 14, 4)), (6, 1))
EYE = disc(32, 12) & ~np.roll(disc(32, 5), 4, axis=1)
CHEQUERS = np.kron(np.indices((8, 8)).sum(axis=0) % 2 * 120 + 60, np.ones((32, 32))).astype(np.uint8)
GRADIENTS = np.kron(tiles(8, 4, 1), np.ones((128, 64, 1), np.uint8))
GRADIENTS[..., :3] += (np.arange(512, dtype=np.uint8) % 128 // 3)[:, None, None]
BUTTONS = np.where(blocks((160, 80), (20, 50, 34, 20), (106, 48, 34, 20)), 0, 255).astype(np.uint8)
BUTTONS[55:60, 25:30] = 90


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(png(np.tile(HEART, (1, 5))), id="hearts"),
        pytest.param(png(LADDER), id="ladder"),
        pytest.param(png(LADDER.T), id="fence"),
        pytest.param(png(np.hstack([EYE, EYE[:, ::-1]])), id="eyes"),
        pytest.param(png(blocks((96, 32), (8, 8, 16, 16), (38, 8, 20, 16), (74, 8, 12, 16))), id="rectangles"),
        pytest.param(encoded(CHEQUERS), id="chequerboard"),
        pytest.param(encoded(GRADIENTS), id="a model's palette texture"),
        pytest.param(encoded(BUTTONS), id="a menu"),
    ],
)
def test_one_picture_that_repeats_is_not_cut(tmp_path, data):
    assert len(measure(tmp_path, data).record.frames) == 1


@pytest.mark.parametrize("seed", range(8, 12))
def test_random_blobs_are_not_cut(tmp_path, seed):
    random = np.random.default_rng(seed)
    assert {len(measure(tmp_path, png(random_mask(random)), method="box").record.frames) for _ in range(60)} == {1}


def test_a_small_sheet_on_a_key_colour_is_cut(tmp_path):
    frames = np.block([[disc(48, radius + row) for radius in (12, 14, 16, 13)] for row in range(3)])
    pixels = np.where(frames[..., None], tiles(4, 3, 48)[..., :3] // 8 + 150, (0, 0, 255)).astype(np.uint8)
    assert rects(measure(tmp_path, encoded(pixels)))[5] == (48, 48, 48, 48)


def test_a_faint_glow_does_not_hide_the_frames(tmp_path):
    frames = np.block([[disc(64, radius + row) for radius in (12, 16, 20, 24, 20)] for row in range(4)])
    pixels = np.where(frames[..., None], (250, 200, 40, 255), (250, 200, 40, 6)).astype(np.uint8)
    assert rects(measure(tmp_path, encoded(pixels)))[6] == (64, 64, 64, 64)


def test_square_icons_that_nearly_fill_their_cells_have_no_gutters(tmp_path):
    assert suggested(tmp_path, encoded(spaced(tiles(8, 8, 14), 14, widths=(1, 1)))) == "sprite.grid = [16, 16]"


def balls(columns, rows):
    pixels = tiles(columns, rows)
    pixels[..., 3] *= np.tile(disc(16, 7), (rows, columns))
    return pixels


@pytest.mark.parametrize(
    ("pixels", "name", "is_tileset"),
    [
        (tiles(14, 9), "a.png", True),
        (spaced(tiles(8, 5), 16, widths=(0, 1))[:-1, :-1], "a.png", True),
        (spaced(tiles(8, 5), 16, widths=(1, 1), mode="edge"), "a.png", True),
        (tiles(8, 1), "tiles.png", True),
        (tiles(14, 9), "water_anim.png", False),
        (spaced(balls(8, 5), 16, widths=(0, 1))[:-1, :-1], "a_16x16.png", False),
        (balls(8, 5), "a.png", False),
        (balls(8, 1), "tile_break.png", False),
    ],
    ids=["plain", "gutters", "extruded", "named", "named animation", "spaced frames", "frames", "a tile's animation"],
)
def test_tiles_are_told_from_frames(pixels, name, is_tileset):
    guess = guess_grid(Image.fromarray(pixels), pixels[..., 3] > 0, name)
    assert (guess.cell, guess.is_tileset) == ((16, 16), is_tileset)


def test_drawings_on_no_grid_are_islands_in_reading_order(tmp_path):
    assert suggested(tmp_path, png(SCATTERED)) == 'sprite.grid = "islands"'
    result = measure(tmp_path, png(SCATTERED), grid="islands")
    assert rects(result) == [(2, 5, 12, 22), (40, 3, 20, 15), (70, 9, 25, 11), (21, 41, 30, 27), (60, 50, 10, 10)]


@pytest.mark.parametrize(("gap", "widths"), [(1, [1, 1, 1]), (2, [3, 1]), (3, [6]), (1000, [6])])
def test_drawings_nearer_than_the_gap_are_one(tmp_path, gap, widths):
    assert [rect[2] for rect in rects(measure(tmp_path, png("#.#..#"), grid="islands", island_gap=gap))] == widths


@pytest.mark.parametrize("seed", range(20))
def test_islands_agree_with_scipy(tmp_path, seed):
    mask = np.random.default_rng(seed).random((30, 40)) < 0.04 + seed / 100
    filled = np.zeros(mask.shape, int)
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    while True:  # join any drawing whose box overlaps another's
        boxes = {label: box for label, box in enumerate(ndimage.find_objects(labels), 1) if box}
        filled[:] = 0
        for label, box in boxes.items():
            if others := set(filled[box].flat) - {0}:
                labels[labels == label] = others.pop()
                break
            filled[box] = label
        else:
            break
    expected = [(x.start, y.start, x.stop - x.start, y.stop - y.start) for y, x in boxes.values()]
    assert sorted(rects(measure(tmp_path, png(mask), grid="islands", island_gap=1))) == sorted(expected)


def test_a_grid_that_was_not_doubled_with_the_art(tmp_path):
    result = measure(tmp_path, png(np.kron(STRIP, np.ones((2, 2)))), grid=(24, 24))
    assert codes(result) == ["warning bad-setting"]
    assert "set sprite.grid = [48, 48]" in result.diagnostics[0].message


def test_a_tilesets_grid_may_run_through_its_art(tmp_path):
    assert codes(measure(tmp_path, encoded(tiles(6, 4, 32)), grid=(16, 16))) == []


@pytest.mark.parametrize("seed", range(60))
def test_a_guess_always_fits_the_image(tmp_path, seed):
    random = np.random.default_rng(seed)
    size = random.choice([1, 4, 5, 8, 16, 18, 33, 48, 96, 130], 2)
    mask = np.kron(random.random(size) < random.choice([0.01, 0.3, 1]), np.ones((1 + seed % 2,) * 2))
    name = random.choice(["a", "tiles", "a_16x16", "tileset_4x4", "a_strip1", "a_0x0", "a_5x8_extruded", "a_9999px"])
    result = measure(tmp_path, png(mask), f"{name}.png", grid="auto", method="box")
    assert all(x + w <= mask.shape[1] and y + h <= mask.shape[0] for x, y, w, h in rects(result))
