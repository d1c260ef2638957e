import struct

import numpy as np
import pytest
from PIL import Image

from tests.formats.images.image_files import bmp, bmp32, chunk, dds, gif, masked_dds, psd, raw_png, tga, tga_attributes
from tests.images import blocks, boxes, codes, measure, picture, png, saved

CORNER = picture(blocks((8, 4), (4, 0, 4, 4)))
STEPS = [picture(blocks((12, 4), (x, 0, 4, 4))) for x in (0, 4, 8)]


@pytest.mark.parametrize(
    ("name", "format", "options"),
    [
        ("a.PNG", "PNG", {}),
        ("a.apng", "PNG", {}),
        ("a.gif", "GIF", {}),
        ("a.webp", "WEBP", {"lossless": True}),
        ("a.bmp", "BMP", {}),
        ("a.tga", "TGA", {"compression": "tga_rle"}),
        ("a.dds", "DDS", {}),
        ("a.dds", "DDS", {"pixel_format": "DXT5"}),
        ("a.qoi", "QOI", {}),
        ("a.tif", "TIFF", {"compression": "tiff_lzw"}),
        ("renamed.jpg", "PNG", {}),
    ],
)
def test_alpha_in_each_format(tmp_path, name, format, options):
    assert boxes(measure(tmp_path, saved(CORNER, format, **options), name)) == [(4, 0, 8, 4)]


@pytest.mark.parametrize(
    ("format", "mode"),
    [("JPEG", "RGB"), ("JPEG", "CMYK"), ("TIFF", "I;16"), ("TIFF", "LAB"), ("TIFF", "F"), ("BMP", "1"), ("DDS", "L")],
)
def test_an_image_without_alpha_is_all_solid(tmp_path, format, mode):
    assert boxes(measure(tmp_path, saved(Image.new(mode, (5, 3)), format))) == [(0, 0, 5, 3)]


RGB_AND_ONE_MORE = [b"\1\1"] * 3 + [b"\0\xff"]
DEEP_RGB_AND_ONE_MORE = [b"\1\1\1\1"] * 3 + [b"\0\0\xff\xff"]
TGA_WITH_ALPHA = tga(32, 8, bytes([9, 9, 9, 0, 9, 9, 9, 255]))
SECOND_PIXEL_ONLY = {
    "grey 1": raw_png(2, 1, 0, b"\x80", chunk(b"tRNS", b"\0\1")),
    "grey 2": raw_png(2, 2, 0, b"\x60", chunk(b"tRNS", b"\0\1")),
    "grey 4": raw_png(2, 4, 0, b"\x57", chunk(b"tRNS", b"\0\5")),
    "grey 16": raw_png(2, 16, 0, b"\x12\x34\x12\x35", chunk(b"tRNS", b"\x12\x34")),
    "rgb 8": raw_png(2, 8, 2, b"\1\2\3\1\2\4", chunk(b"tRNS", b"\0\1\0\2\0\3")),
    "rgb 16": raw_png(2, 16, 2, b"\1\2\3\4\5\6\1\2\3\4\5\7", chunk(b"tRNS", b"\1\2\3\4\5\6")),
    "grey and alpha": raw_png(2, 8, 4, b"\x09\x00\x09\x01"),
    "palette": raw_png(2, 8, 3, b"\0\1", chunk(b"PLTE", bytes(6)), chunk(b"tRNS", b"\0\x80")),
    "magenta bmp": saved(picture("K#").convert("RGB"), "BMP"),
    "32-bit bmp": bmp32(0, 255),
    "32-bit tga": tga(32, 0, bytes([9, 9, 9, 0, 9, 9, 9, 255])),
    "16-bit tga": tga(16, 1, b"\x11\x11\x11\x91"),
    "right-to-left tga": tga(16, 0x11, b"\x11\x91\x11\x11"),
    "palette tga": tga(8, 1, b"\0\1", kind=1, palette=b"\x11\x11\x11\x91"),
    "packed grey tga": tga(16, 8, b"\x80\x09\0\x80\x09\xff", kind=11),
    "tga that declares alpha": tga_attributes(TGA_WITH_ALPHA, 3),
    "premultiplied tga": tga_attributes(TGA_WITH_ALPHA, 4),
    "1555 bmp": bmp(16, (0x7C00, 0x3E0, 0x1F, 0x8000), b"\x11\x11\x11\x91"),
    "5551 bmp": bmp(16, (0xF800, 0x7C0, 0x3E, 1), b"\xfe\xff\x01\x00", header=108),
    "4444 bmp": bmp(16, (0xF00, 0xF0, 0xF, 0xF000), b"\xff\x0f\x00\x10", header=124),
    "magenta 565 bmp": bmp(16, (0xF800, 0x7E0, 0x1F), b"\x1f\xf8\x1e\xf8", header=40),
    "10-bit bmp": bmp(32, (0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000), b"\xff\xff\xff\x3f\0\0\0\x40"),
    "windows ce bmp": bmp(32, (0xFF00, 0xFF0000, 0xFF000000, 0xFF), b"\0\1\1\1\1\0\0\0", header=40, compression=6),
    "4444 dds": masked_dds(0x41, 16, (0xF00, 0xF0, 0xF, 0xF000), b"\xff\x0f\x00\x10"),
    "magenta 24-bit dds": masked_dds(0x40, 24, (0xFF0000, 0xFF00, 0xFF, 0), b"\xff\0\xff\1\2\3"),
    "alpha-only dds": masked_dds(2, 8, (0, 0, 0, 0xFF), b"\0\1"),
    "dx10 4444 dds": dds(b"DX10", b"\xff\x0f\x00\x10", 115),
    "bgra dds": dds(b"DX10", bytes([9, 9, 9, 0, 9, 9, 9, 255]), 87),
    "srgb bc2 dds": dds(b"DX10", b"\xf0" + bytes(15), 75),
    "dxt2 dds": dds(b"DXT2", b"\xf0" + bytes(15)),
    "cmyk psd": psd(4, [b"\1\1"] * 4 + [b"\0\xff"]),
    "psd of five channels": psd(3, [b"\1\1"] * 3 + [b"\0\xff", b"\xff\0"], layers=-1, packed=True),
    "grey psd": psd(1, [b"\1\1", b"\0\xff"]),
    "16-bit psd": psd(3, DEEP_RGB_AND_ONE_MORE, depth=16),
    "16-bit psd with layers": psd(3, DEEP_RGB_AND_ONE_MORE, depth=16, blocks=b"8BIMMt16\0\0\0\08BIMLr16\0\0\0\2\0\1"),
    "32-bit psd": psd(1, [struct.pack(">2f", 9, 9), struct.pack(">2f", 0, 0.5)], depth=32, layers=-1),
    "lab psd": psd(9, RGB_AND_ONE_MORE, layers=-1, packed=True),
    "duotone psd": psd(8, [b"\1\1", b"\0\xff"], layers=-1),
    "indexed psd": psd(2, [b"\7\1"], palette=bytes(768), resources=[(1047, b"\0\7")]),
    "psd with a merged picture": psd(3, RGB_AND_ONE_MORE, layers=-1, resources=[(1057, b"\0\0\0\1\1")]),
    "layerless psd with numbered alpha": psd(3, RGB_AND_ONE_MORE, resources=[(1006, b"\3Alf"), (1053, bytes(4))]),
    "layerless psd with named alpha": psd(3, RGB_AND_ONE_MORE, resources=[(1006, b"\x0cTransparency")]),
}
BOTH_PIXELS = {
    "padded bmp": bmp32(0, 0),
    "padded tga": tga(32, 0, bytes([9, 9, 9, 0] * 2)),
    "15-bit tga": tga(15, 0, b"\x11\x11\x11\x91"),
    "16-bit tga without alpha": tga(16, 0, b"\x11\x11\x11\x11"),
    "psd with a saved selection": psd(3, RGB_AND_ONE_MORE, layers=1, packed=True),
    "16-bit psd with a saved selection": psd(3, DEEP_RGB_AND_ONE_MORE, depth=16, blocks=b"8BIMLr16\0\0\0\2\0\1"),
    "layerless psd with a named selection": psd(3, RGB_AND_ONE_MORE, resources=[(9, b"odd"), (1006, b"\7Alpha 1")]),
    "layerless psd with a numbered selection": psd(3, RGB_AND_ONE_MORE, resources=[(1053, b"\0\0\0\3")]),
    "layerless psd without compatibility": psd(3, [b"\1\1"] * 3, resources=[(1057, b"\0\0\0\1\0")]),
    "opaque lab psd": psd(9, [b"\0\0"] * 3),
    "bitmap psd": psd(0, [b"\x80"], depth=1),
    "multichannel psd": psd(7, [b"\0\1"] * 2),
    "444 bmp": bmp(16, (0xF00, 0xF0, 0xF), b"\x11\x01\x11\xf1", header=40),
    "bgrx dds": dds(b"DX10", bytes([9, 9, 9, 0, 9, 9, 9, 255]), 88),
    **{f"tga of attribute type {kind}": tga_attributes(TGA_WITH_ALPHA, kind) for kind in (0, 1, 2)},
}


@pytest.mark.parametrize("case", SECOND_PIXEL_ONLY | BOTH_PIXELS)
def test_each_way_of_storing_transparency(tmp_path, case):
    data, left = (BOTH_PIXELS[case], 0) if case in BOTH_PIXELS else (SECOND_PIXEL_ONLY[case], 1)
    assert boxes(measure(tmp_path, data, "a.tga")) == [(left, 0, 2, 1)]


def test_a_tgas_run_may_cross_rows_which_are_stored_from_the_bottom(tmp_path):
    data = tga(32, 8, bytes([0x82, 0, 0, 0, 0, 0, 9, 9, 9, 255]), kind=10, size=(2, 2))
    assert boxes(measure(tmp_path, data, "a.tga")) == [(1, 0, 2, 1)]
    assert codes(measure(tmp_path, data[:-3], "a.tga")) == ["error unreadable"]


@pytest.mark.parametrize(("height", "box"), [(2, (0, 1, 1, 2)), (-2, (0, 0, 1, 1))])
def test_a_bmps_rows_are_padded_and_stored_from_the_bottom_unless_its_height_is_negative(tmp_path, height, box):
    data = bmp(16, (0xF00, 0xF0, 0xF, 0xF000), b"\0\xf0\xff\xff\0\0\xff\xff", size=(1, height))
    assert boxes(measure(tmp_path, data)) == [box]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_tiff_is_not_turned_by_its_orientation_tag(tmp_path, orientation, compression):
    data = saved(picture("#.. ..."), "TIFF", tiffinfo={274: orientation}, compression=compression)
    result = measure(tmp_path, data)
    assert (result.record.size, boxes(result)) == ((3, 2), [(0, 0, 1, 1)])


@pytest.mark.parametrize(("format", "options"), [("GIF", {"disposal": 2}), ("PNG", {}), ("WEBP", {"lossless": True})])
def test_the_frames_of_an_animation(tmp_path, format, options):
    data = saved(STEPS[0], format, save_all=True, append_images=STEPS[1:], duration=[100, 50, 70], **options)
    result = measure(tmp_path, data, "run.gif")
    assert boxes(result) == [(0, 0, 4, 4), (4, 0, 8, 4), (8, 0, 12, 4)]
    assert [(f.name, f.duration_ms) for f in result.record.frames] == [("run_0", 100), ("run_1", 50), ("run_2", 70)]


@pytest.mark.parametrize(
    ("frames", "spans"),
    [
        ([((1, 1), 2, 0), ((0, 1), 0, 1)], [(0, 2), (1, 2)]),
        ([((1, 0), 1, 1), ((0, 1), 1, 1)], [(0, 1), (0, 2)]),
        ([((1, 0), 1, 1), ((0, 1), 3, 1), ((0, 0), 1, 1)], [(0, 1), (0, 2), (0, 1)]),
    ],
    ids=["opaque first frame", "keep", "restore"],
)
def test_gif_disposal(tmp_path, frames, spans):
    assert boxes(measure(tmp_path, gif(*frames))) == [(left, 0, right, 1) for left, right in spans]


def test_an_apng_blends_over_and_its_default_image_is_no_frame(tmp_path):
    frames = [picture(".~"), picture("~.")]
    data = saved(picture("##"), save_all=True, append_images=frames, default_image=True, blend=[0, 1], disposal=0)
    assert boxes(measure(tmp_path, data, alpha_threshold=19)) == [(1, 0, 2, 1), (0, 0, 2, 1)]


def test_magenta_is_a_key_only_if_every_frame_is_opaque(tmp_path):
    def animation(second):
        return saved(picture("K#"), save_all=True, append_images=[picture(second)])

    assert boxes(measure(tmp_path, animation("#K"))) == [(1, 0, 2, 1), (0, 0, 1, 1)]
    assert boxes(measure(tmp_path, animation("#."))) == [(0, 0, 2, 1), (0, 0, 1, 1)]


def test_the_stripped_copy_of_an_animation_keeps_frames_that_differed_only_in_markers(tmp_path):
    frames = [
        picture(art) for art in ("M...M ..#.. ..M..", "..M.. ..#.. M...M", "..M.. .##.. M...M", "M.M.. ..#.. ....M")
    ]
    data = saved(frames[0], save_all=True, append_images=frames[1:], duration=40)
    stripped = measure(tmp_path, data, strip_markers=True, method="markers").stripped
    assert boxes(measure(tmp_path, stripped)) == [(2, 1, 3, 2), (2, 1, 3, 2), (1, 1, 3, 2), (2, 1, 3, 2)]


def test_a_picture_of_several_bands_is_read_whole(tmp_path):
    assert boxes(measure(tmp_path, png(blocks((600, 1000), (7, 300, 5, 5), (500, 990, 3, 3))))) == [(7, 300, 503, 993)]


@pytest.mark.parametrize(
    ("data", "settings", "code"),
    [
        (b"", {}, "unreadable"),
        (b"<html>", {}, "unreadable"),
        (png(np.random.default_rng(0).random((64, 64)) < 0.5)[:200], {}, "unreadable"),
        (gif(((1, 1), 0, 0), ((1, 1), 0, 0))[:-4], {}, "unreadable"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", {}, "lfs-pointer"),
        (raw_png(16_385, 8, 0, b""), {}, "too-large"),
        (gif(*[((1, 1), 0, 0)] * 65_537), {}, "too-large"),
        (gif(*[((1, 1), 0, 0)] * 5).replace(b"a\2\0\1\0", b"a\0\x40\0\x40", 1), {}, "too-large"),
        (png(np.ones((300, 300), bool)), {"grid": (1, 1)}, "too-large"),
    ],
    ids=["no bytes", "text", "cut png", "cut gif", "lfs", "side", "frames", "pixels", "cells"],
)
def test_bad_images(tmp_path, data, settings, code):
    assert codes(measure(tmp_path, data, **settings)) == [f"error {code}"]


@pytest.mark.fuzz
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["apng", "gif", "JPEG", "TIFF", "WEBP", *SECOND_PIXEL_ONLY])
def test_any_bytes_give_a_result_or_a_diagnostic(tmp_path, kind):
    animations = {"apng": saved(STEPS[0], save_all=True, append_images=STEPS[1:]), "gif": gif(*[((0, 1), 3, 1)] * 2)}
    stills = {format: saved(CORNER.convert("RGB"), format, xmp=b"<x/>") for format in ("JPEG", "TIFF", "WEBP")}
    original, random = (SECOND_PIXEL_ONLY | animations | stills)[kind], np.random.default_rng(0)
    for _ in range(60):
        data = bytearray(original[: random.choice([len(original), random.integers(1, len(original))], p=[0.8, 0.2])])
        data[random.integers(len(data))] = random.choice([0, 1, 2, 3, 255, random.integers(256)])
        result = measure(tmp_path, bytes(data), "a.tga")
        assert result.record or codes(result) in (["error unreadable"], ["error too-large"])
