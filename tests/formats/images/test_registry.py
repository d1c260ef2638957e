"""The tables of image and model formats, and what gets imported to use them."""

import subprocess
import sys

from assetproc.formats.images import IMAGE_FORMATS
from tests.images import boxes, codes, measure, picture, png, saved


def imported_by(script):
    command = [sys.executable, "-c", f"{script}\nimport sys; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_the_registries_import_no_heavy_library():
    modules = imported_by("import assetproc.formats.images.signatures, assetproc.formats.meshes")
    assert not modules & {"numpy", "PIL"}


def test_opening_an_image_imports_only_its_own_reader():
    modules = imported_by(f"from assetproc.formats.images.image import open_image\nopen_image({png()!r}, 'a.png')")
    assert [format.name for format in IMAGE_FORMATS if f"assetproc.formats.images.{format.reader}" in modules] == [
        "PNG"
    ]


def test_a_tga_is_recognised_only_by_its_extension(tmp_path):
    data = saved(picture(".# .."), "TGA")
    assert boxes(measure(tmp_path, data, "a.TGA")) == [(1, 0, 2, 1)]
    assert codes(measure(tmp_path, data, "a.png")) == ["error unreadable"]


def test_the_error_for_unknown_content_lists_the_formats(tmp_path):
    (error,) = measure(tmp_path, b"no image at all").diagnostics
    assert "(assetproc reads PNG, Aseprite, GIF, WebP, BMP, TGA, DDS, QOI, PSD, TIFF and JPEG)" in error.message
