import tracemalloc
import zlib

import numpy as np
import pytest

from assetproc.diagnostics import AssetError
from assetproc.formats.images.image import open_image
from tests.aseprite import (
    DIAGONAL_FLIP,
    GREY,
    INDEXED,
    X_FLIP,
    Y_FLIP,
    aseprite,
    cel,
    chunk,
    layer,
    linked,
    named_slice,
    old_palette,
    packed_cel,
    palette,
    tags,
    tilemap,
    tileset,
)
from tests.images import COLORS, boxes, codes, measure, png

RED, BLUE = COLORS["#"], COLORS["b"]
LETTERS = {color: letter for letter, color in COLORS.items()}


def letters(image):
    rows = np.asarray(image).tolist()
    return " ".join("".join(LETTERS[tuple(pixel)] if pixel[3] else "." for pixel in row) for row in rows)


def art(data, **options):
    return [letters(picture.image) for picture in open_image(data, "a.aseprite", **options).pictures()]


def alphas(data):
    return np.asarray(next(open_image(data, "a.aseprite").pictures()).image)[0, :, 3].tolist()


def test_frames_and_their_durations(tmp_path):
    frames = [layer("a"), cel(0, "#")], [cel(0, "##", at=(1, 1), raw=True)], []
    result = measure(tmp_path, aseprite((3, 2), *frames, durations=[50, 0, 20]), "run.ase")
    assert boxes(result) == [(0, 0, 1, 1), (1, 1, 3, 2), None]
    assert [(f.name, f.duration_ms) for f in result.record.frames] == [("run_0", 50), ("run_1", 70), ("run_2", 20)]


def test_a_cel_may_pass_the_canvas():
    assert art(
        aseprite((2, 1), [layer("a"), cel(0, "bbbb b.#b bbbb", at=(-1, -1)), layer("b"), cel(1, "b", at=(5, 0))])
    ) == [".#"]


def test_grey_pixels():
    assert alphas(aseprite((2, 1), [layer("a"), cel(0, [[[9, 0], [0, 77]]])], depth=GREY)) == [0, 77]


def test_the_clear_index_is_a_colour_only_in_the_background():
    def sprite(background):
        chunks = [palette(RED, BLUE, COLORS["~"]), layer("a", background=background), cel(0, [[0, 1, 2]])]
        return aseprite((3, 1), chunks, depth=INDEXED, clear_index=1)

    assert (art(sprite(False)), art(sprite(True))) == (["#.~"], ["#b~"])


def test_palettes_old_and_new_and_changed_in_a_later_frame():
    def sprite(first, second=()):
        return aseprite((1, 1), [*first, layer("a"), cel(0, [[1]])], [*second, linked(0, 0)], depth=INDEXED)

    assert art(sprite([old_palette(RED[:3], BLUE[:3])])) == ["b", "b"]
    assert art(sprite([old_palette((0, 0, 0), (63, 0, 63), kind=0x0011)])) == ["K", "K"]
    assert art(sprite([palette(RED, RED), old_palette(BLUE[:3], BLUE[:3])], [palette(BLUE, first=1)])) == ["#", "b"]


def test_a_link_has_its_own_place_and_may_lead_to_another_link():
    frames = [layer("a"), cel(0, "#")], [linked(0, 0, at=(1, 0))], [linked(0, 1, at=(2, 0))]
    assert art(aseprite((3, 1), *frames)) == ["#..", ".#.", "..#"]


LAYERED = aseprite(
    (6, 1),
    [
        layer("body"),
        layer("sketch", reference=True),
        layer("gear", group=True, visible=False),
        layer("hands", group=True, level=1),
        layer("sword", level=2),
        layer("axe", level=1, visible=False),
        layer("hitbox", opacity=20),
        layer("body"),
        *(cel(index, "#", at=(x, 0)) for x, index in enumerate([0, 1, 4, 5, 6, 7])),
    ],
    [cel(4, "b")],
)


def test_the_art_is_what_is_visible_less_references_and_shapes():
    assert art(LAYERED) == ["#...~#", "......"]
    assert art(LAYERED, is_shape=lambda name: name == "hitbox") == ["#....#", "......"]


@pytest.mark.parametrize(
    ("name", "frame", "row"),
    [
        ("body", 0, "#....#"),
        ("gear", 0, "..#..."),
        ("axe", 0, "...#.."),
        ("hitbox", 0, "....#."),
        ("sword", 1, "b....."),
    ],
)
def test_each_layer_and_group_is_to_be_had_visible_or_not(name, frame, row):
    sprite = open_image(LAYERED, "a.ase").aseprite
    assert sprite.layer_names == ["body", "gear", "hands", "sword", "axe", "hitbox"]
    assert letters(sprite.layer_picture(name, frame)) == row


@pytest.mark.parametrize(("flags", "expected"), [(0, [128, 255, 255]), (1, [64, 255, 255]), (3, [64, 100, 100])])
def test_opacity_counts_where_the_header_says_so_and_a_groups_counts_once(flags, expected):
    layers = [layer("a", opacity=128), layer("g", group=True, opacity=100), layer("b", level=1), layer("c", level=1)]
    cels = [cel(0, "#", opacity=128), cel(2, "##", at=(1, 0)), cel(3, "#", at=(2, 0))]
    assert alphas(aseprite((3, 1), layers + cels, flags=flags)) == expected


@pytest.mark.parametrize(("lower", "upper", "top"), [(0, 0, "b"), (1, 0, "#"), (0, -1, "#"), (1, 1, "b")])
def test_z_index(lower, upper, top):
    chunks = [layer("a"), layer("b"), cel(0, "#", z_index=lower), cel(1, "b", z_index=upper)]
    assert art(aseprite((1, 1), chunks)) == [top]


@pytest.mark.parametrize(
    ("entry", "tile"),
    [
        (0, ".. .."),
        (1, "#b .."),
        (9, ".. .."),
        (1 | X_FLIP, "b# .."),
        (1 | Y_FLIP, ".. #b"),
        (1 | DIAGONAL_FLIP, "#. b."),
        (1 | DIAGONAL_FLIP | X_FLIP, ".# .b"),
        (1 | DIAGONAL_FLIP | X_FLIP | Y_FLIP, ".b .#"),
    ],
)
def test_a_tile_and_its_flips(entry, tile):
    chunks = [tileset(3, "## ##", "#b .."), layer("map", tileset=3), tilemap(0, [[entry]])]
    assert art(aseprite((2, 2), chunks)) == [tile]


def test_a_map_of_oblong_indexed_tiles_in_the_old_numbering():
    tiles = tileset(0, [[0, 1]], [[1, 0]], flags=2)
    chunks = [palette(RED, BLUE, RED), tiles, layer("map", tileset=0), tilemap(0, [[0, 1], [2**32 - 1, 0]], at=(1, 0))]
    assert art(aseprite((5, 2), chunks, depth=INDEXED, clear_index=2)) == [".#bb# ...#b"]


def test_an_external_tileset_fails_only_where_its_tiles_are_needed_and_absent(tmp_path):
    def result(flags, visible):
        chunks = [tileset(0, ".", "#", flags=flags), layer("map", visible, tileset=0), tilemap(0, [[1]])]
        return measure(tmp_path, aseprite((2, 1), [*chunks, layer("a"), cel(1, ".#")]))

    assert "external tileset of layer 'map' is not supported" in result(5, True).diagnostics[0].message
    assert (boxes(result(5, False)), boxes(result(7, True))) == ([(1, 0, 2, 1)], [(0, 0, 2, 1)])


@pytest.mark.parametrize("rows", ["M...M ..#.. M...M", "KKKKK KK#KK KKKKK"], ids=["markers", "colour key"])
def test_special_colours_work_as_in_a_png(tmp_path, rows):
    data = aseprite((5, 3), [layer("a"), cel(0, rows)])
    assert measure(tmp_path, data).record == measure(tmp_path, png(rows)).record


def test_tags_keep_their_directions_and_stay_within_the_frames():
    runs = tags(("idle", 0, 0), ("zurück", 0, 1, 1), ("swing", 1, 1, 2), ("long", 1, 5, 3), ("gone", 4, 5))
    sprite = open_image(aseprite((1, 1), [runs], []), "a.ase").aseprite
    assert [(tag.name, tag.first, tag.last, tag.direction) for tag in sprite.tags] == [
        ("idle", 0, 0, "forward"),
        ("zurück", 0, 1, "reverse"),
        ("swing", 1, 1, "pingpong"),
        ("long", 1, 1, "pingpong_reverse"),
    ]
    assert ["'long'" in warning.message for warning in sprite.warnings] == [True]


def test_a_slices_key_holds_until_the_next():
    keys = {1: (-1, 2, 3, 4), 3: (0, 0, 0, 0)}
    data = aseprite((1, 1), [named_slice("hit", keys, pivot=(1, -2), nine_patch=True)], [], [], [])
    sprite, shown = open_image(data, "a.ase").aseprite, {"hit": ((-1, 2, 3, 4), (1, -2))}
    assert [sprite.slices_at(frame) for frame in range(4)] == [{}, shown, shown, {}]


def test_slices_that_share_a_name_are_all_kept():
    slices = [named_slice(name, {0: (x, 0, 1, 1)}) for x, name in enumerate(["hit", "hit", "hit_2"])]
    sprite = open_image(aseprite((1, 1), slices), "a.ase").aseprite
    assert {name: key.rect[0] for name, key in sprite.slices_at(0).items()} == {"hit": 0, "hit_3": 1, "hit_2": 2}
    assert ["'hit'" in warning.message for warning in sprite.warnings] == [True]


@pytest.mark.fuzz
def test_a_damaged_cel_never_gives_pixels_that_fail_its_checksum():
    pixels = np.random.default_rng(0).choice([0, 101], (16, 4, 4)).repeat(4, axis=1).astype(np.uint8)
    pixels[..., 3] = 255
    packed, pictures = zlib.compress(pixels.tobytes()), set()
    for bit in range(8 * len(packed)):
        damaged = (int.from_bytes(packed) ^ 1 << bit).to_bytes(len(packed))
        data = aseprite((16, 16), [layer("a"), packed_cel(0, (16, 16), damaged)])
        try:
            pictures.add(next(open_image(data, "a.ase").pictures()).image.tobytes())
        except AssetError:
            pictures.add(None)
    wrong = pictures - {pixels.tobytes(), None}
    assert None in pictures and {zlib.adler32(other) for other in wrong} <= {zlib.adler32(pixels.tobytes())}


def test_a_cel_is_inflated_little_further_than_its_size():
    data = aseprite((1, 1), [layer("a"), packed_cel(0, (1, 1), zlib.compress(bytes(RED) * 5_000_000))])
    tracemalloc.start()
    try:
        assert art(data) == ["#"]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


BIG_CEL = packed_cel(0, (16_384, 16_384), b"")
BAD_FILES = {
    "unreadable": [
        aseprite((1, 1)),
        aseprite((0, 1), []),
        LAYERED[:-1],
        aseprite((1, 1), [cel(0, "#")]),
        aseprite((1, 1), [layer("a"), linked(0, 0)]),
        aseprite((1, 1), [layer("a"), tilemap(0, [[1]])]),
        aseprite((1, 1), [layer("a"), packed_cel(0, (2, 1), zlib.compress(bytes(4)))]),
        aseprite((1, 1), [layer("a"), packed_cel(0, (1, 1), b"", kind=9)]),
        aseprite((1, 1), [bytes(6)]),
    ],
    "too-large": [
        aseprite((16_385, 1), []),
        aseprite((16_384, 16_384), *[[]] * 5),
        aseprite((1, 1), [layer("a"), packed_cel(0, (65_535, 65_535), b"")]),
        aseprite((1, 1), [layer("a"), BIG_CEL], *[[linked(0, 0)]] * 16),
        aseprite((1, 1), [tileset(0, np.zeros((256, 256, 4))), layer("a", tileset=0), tilemap(0, np.ones((65, 65)))]),
        aseprite((1, 1), [layer("g", group=True, level=level, opacity=9) for level in range(17)], flags=3),
        aseprite((1, 1), [layer("a")] * 4097),
        aseprite((1, 1), [named_slice("s", {})] * 1025, *[[]] * 1024),
    ],
}


@pytest.mark.parametrize(("code", "index"), [(code, i) for code in BAD_FILES for i in range(len(BAD_FILES[code]))])
def test_bad_files(tmp_path, code, index):
    assert codes(measure(tmp_path, BAD_FILES[code][index], "a.aseprite")) == [f"error {code}"]


@pytest.mark.fuzz
@pytest.mark.parametrize("depth", [32, INDEXED])
def test_any_bytes_give_a_result_or_a_diagnostic(tmp_path, depth):
    tile = "#b .#" if depth == 32 else [[1, 0], [0, 1]]
    first = [old_palette(RED[:3]), palette(RED, BLUE), chunk(0x2020, bytes(4)), tileset(0, tile, tile)]
    first += [layer("g", group=True, opacity=99), layer("map", level=1, tileset=0), layer("hitbox"), tags(("a", 0, 1))]
    first += [named_slice("@s", {0: (0, 0, 2, 2)}, (1, 1)), tilemap(1, [[1, 1 | X_FLIP]]), cel(2, tile)]
    original = aseprite((4, 2), first, [linked(1, 0), cel(2, tile, raw=True)], depth=depth, flags=3)
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(300):
        data = bytearray(original)
        for place in random.choice(np.flatnonzero(data), 2):  # most of the zeros are reserved, and never read
            data[min(place + random.integers(2), len(data) - 1)] = random.choice(
                [0, 1, 2, 3, 255, random.integers(256)]
            )
        result = measure(tmp_path, bytes(data), "a.aseprite")
        outcomes.add("built" if result.record else codes(result)[0])
    assert outcomes - {"error too-large"} == {"built", "error unreadable"}
