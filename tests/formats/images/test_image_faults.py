"""Metadata that must not matter, formats that are not supported, and Pillow's own limit on size."""

import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from assetproc.diagnostics import AssetError
from assetproc.formats.images.image import open_image
from tests.formats.images.image_files import bmp, chunk, dds, gif, masked_dds, psd, tga
from tests.images import boxes, codes, marked, measure, picture, png, saved

ART = picture(".# ..")
PNGS = {
    "rgba": saved(ART),
    "palette": saved(ART.quantize()),
    "keyed": saved(ART.convert("RGB"), transparency=(0, 0, 0)),
    "animated": saved(ART, save_all=True, append_images=[picture("#. ..")]),
}
PNG_METADATA = {
    "huge text": chunk(b"zTXt", b"Comment\0\0" + zlib.compress(bytes(1_200_000))),
    "huge international text": chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(bytes(1_200_000))),
    "huge profile": chunk(b"iCCP", b"p\0\0" + zlib.compress(bytes(1_200_000))),
    "profile of an unknown compression": chunk(b"iCCP", b"p\0\7abc"),
    "bad checksum": chunk(b"tEXt", b"Comment\0hello")[:-4] + bytes(4),
    "short resolution": chunk(b"pHYs", b"\1"),
    "empty gamma": chunk(b"gAMA", b""),
    "text that is named like pillow's own keys": chunk(b"tEXt", b"transparency\0x") + chunk(b"tEXt", b"interlace\0x"),
    "exif": chunk(b"eXIf", b"II*\0\xff\xff\xff\xff"),
}


@pytest.mark.parametrize("metadata", PNG_METADATA)
@pytest.mark.parametrize("kind", PNGS)
def test_no_metadata_fails_a_png(tmp_path, kind, metadata):
    data, extra = PNGS[kind], PNG_METADATA[metadata]
    result = measure(tmp_path, data[:33] + extra + data[33:-12] + extra + data[-12:])
    assert (boxes(result)[0], codes(result)) == ((1, 0, 2, 1), [])


@pytest.mark.parametrize("kind", [b"IHDR", b"PLTE", b"tRNS"])
def test_damage_to_what_makes_a_pngs_pixels_is_not_passed_over(tmp_path, kind):
    data = bytearray(PNGS["palette"])
    data[data.index(kind) + 4] ^= 1
    assert codes(measure(tmp_path, bytes(data))) == ["error unreadable"]


@pytest.mark.fuzz
@pytest.mark.parametrize("kind", PNGS)
def test_damage_to_a_pngs_pixels_never_gives_other_pixels(kind):
    def pixels(data):
        try:
            return tuple(picture.image.tobytes() for picture in open_image(data, "a.png").pictures())
        except AssetError:
            return None

    data = PNGS[kind]
    start, end = data.rindex(b"fdAT" if kind == "animated" else b"IDAT") + 4, len(data) - 12
    flipped = [(int.from_bytes(data) ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * 12, 8 * (len(data) - start))]
    assert set(map(pixels, flipped)) == {pixels(data), None}
    assert pixels(data[: end - 4] + bytes(4) + data[end:]) == pixels(data)  # only the chunk's checksum is wrong


@pytest.mark.parametrize(
    ("marker", "body"),
    [
        (0xE0, b"JFIF\0"),
        (0xE1, b"Exif\0\0II*\0\x08\0\0\0\xff\xff"),
        (0xE2, b"ICC_PROFILE\0"),
        (0xED, b"Photoshop 3.0\08BIM\x03\xed\xff"),
        (0xEE, b"Adobe"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_no_metadata_fails_a_jpeg(tmp_path, marker, body):
    data = saved(Image.new("RGB", (3, 2)), "JPEG")
    segment = struct.pack(">2BH", 0xFF, marker, 2 + len(body)) + body
    assert boxes(measure(tmp_path, data[:2] + segment + data[2:])) == [(0, 0, 3, 2)]


def test_a_webp_may_lose_the_end_of_its_metadata_but_no_frame(tmp_path):
    data = saved(ART, "WEBP", lossless=True, save_all=True, append_images=[picture("#. ..")], xmp=bytes(100))
    assert boxes(measure(tmp_path, data[:-50])) == [(1, 0, 2, 1), (0, 0, 1, 1)]
    assert codes(measure(tmp_path, data[: data.rindex(b"ANMF")])) == ["error unreadable"]


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
@pytest.mark.filterwarnings("error")
def test_no_metadata_fails_or_turns_a_tiff(tmp_path, compression):
    tags = {270: "a description", 700: b'<x tiff:Orientation="3"/>'}
    data = bytearray(saved(ART, "TIFF", tiffinfo=tags, compression=compression))
    assert boxes(measure(tmp_path, bytes(data))) == [(1, 0, 2, 1)]
    entry = data.index(struct.pack("<2H", 270, 2))
    data[entry + 8 : entry + 12] = b"\xff\xff\xff\x7f"
    assert boxes(measure(tmp_path, bytes(data))) == [(1, 0, 2, 1)]


def test_a_big_tiff(tmp_path):
    assert boxes(measure(tmp_path, saved(ART, "TIFF", big_tiff=True))) == [(1, 0, 2, 1)]


def test_no_metadata_fails_a_gif_or_a_psd(tmp_path):
    animation = gif(((0, 1), 0, 1))
    comment = b"!\xfe" + (b"\xff" + b";" * 255) * 5000 + b"\0"
    assert boxes(measure(tmp_path, animation[:19] + comment + animation[19:])) == [(1, 0, 2, 1)]
    document = psd(1, [b"\1\1", b"\0\xff"], resources=[(1039, b"profile!")])
    assert boxes(measure(tmp_path, document.replace(b"\0\0\0\x08profile", b"\xff\xff\0\0profile"))) == [(1, 0, 2, 1)]


JPEG = saved(Image.new("L", (1, 1)), "JPEG")
UNSUPPORTED = {
    "AVIF": b"\0\0\0\x1cftypmif1\0\0\0\0mif1avifmiaf",
    "HEIF": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
    "KTX": b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(68),
    "JPEG XL": b"\0\0\0\x0cJXL \r\n\x87\n",
    "SVG": b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<!-- drawn -->\r\n<svg/>',
    "ICO": saved(picture(".# ..").resize((16, 16)), "ICO"),
    "PCX": saved(ART.convert("RGB"), "PCX"),
    "Netpbm": saved(ART.convert("RGB"), "PPM"),
    "a format": b"a format of some studio's own",
    "Xcode": png()[:8] + chunk(b"CgBI", bytes(4)) + png()[8:],
    "PSB": psd(3, [b"\1\1"] * 3, version=2),
    "maximize compatibility": psd(3, [b"\xff\xff"] * 3, layers=1, resources=[(1057, b"\0\0\0\1\0")]),
    "DXGI format 2": dds(b"DX10", bytes(32), 2),
    "format ETC1": dds(b"ETC1", bytes(8)),
    "this pixel format": masked_dds(0x20000, 16, (0xFFFF, 0, 0, 0), bytes(4)),
    "BMP of 64 bits": bmp(64, (), bytes(16), compression=0),
    "compression 5": bmp(0, (), png(), compression=5),
    "TGA of type 1 with 16 bits": tga(16, 0, bytes(4), kind=1, palette=bytes(4)),
    "JPEG of 12 bits": JPEG.replace(b"\xff\xc0\0\x0b\x08", b"\xff\xc1\0\x0b\x0c"),
    "big-endian BigTIFF": b"MM\0+\0\x08\0\0" + struct.pack(">3Q", 16, 0, 0),
    "TIFF's compression": saved(ART, "TIFF").replace(b"\3\1\3\0\1\0\0\0\1\0", b"\3\1\3\0\1\0\0\0\x98\x87"),
}


@pytest.mark.parametrize("kind", UNSUPPORTED)
def test_a_valid_file_that_is_not_read_is_told_so_and_what_would_be(tmp_path, kind):
    (fault,) = measure(tmp_path, UNSUPPORTED[kind], "a.tga").diagnostics
    assert fault.code == "unreadable"
    assert all(words in fault.message for words in (kind, "is not supported", "PNG")), fault.message


@pytest.mark.parametrize(
    ("format", "options"),
    [("PNG", {}), ("GIF", {"disposal": 2}), ("WEBP", {"lossless": True}), ("TIFF", {"compression": "tiff_lzw"})],
)
@pytest.mark.filterwarnings("error")
def test_pillows_limit_on_size_neither_applies_nor_changes(tmp_path, monkeypatch, format, options):
    data = saved(picture("##. ##."), format, save_all=True, append_images=[picture(".## .##")], **options)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1)
    assert boxes(measure(tmp_path, data))[0] == (0, 0, 2, 2)
    assert Image.MAX_IMAGE_PIXELS == 1


def test_a_build_leaves_the_callers_pillow_alone(tmp_path):
    (tmp_path / "a.png").write_bytes(marked([[1] * 5] * 5, (0, 0), (4, 0), (4, 4), (0, 4)))
    (tmp_path / "assetproc.toml").write_text("sprite.strip_markers = true\n")
    script = """if __name__ == "__main__":
        import assetproc
        from PIL import Image
        Image.MAX_IMAGE_PIXELS = 7
        assetproc.build(".")
        Image.new("RGBA", (5, 5)).save("a.png.stripped.png")  # which the next build reads, to compare it
        assetproc.build(".")
        print(Image.MAX_IMAGE_PIXELS)
    """
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (run.stdout, run.stderr) == ("7\n", "")
