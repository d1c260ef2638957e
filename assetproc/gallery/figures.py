"""What the gallery says of an asset. It travels in the picture's PNG, so a picture that is current is not redrawn."""

import io
from typing import Any

import msgspec
from msgspec import Struct
from PIL import Image, PngImagePlugin

TIGHT = 0.75  # a lesser fit gets advice
FAIR = 0.5

_KEY = "assetproc"


class Advice(Struct, frozen=True):
    text: str  # the cause, and what leads up to the rule
    values: dict[str, Any] = {}  # of the rule, such as {"sprite.method": "outline"}; none where no setting helps


class Figures(Struct, frozen=True, kw_only=True, omit_defaults=True):
    summary: str  # such as "64x64, 6 frames, hull"
    fit: float | None = None  # 1 where shape and art are the same; None where there is no shape
    gap: float | None = None  # of a model, in its units; shown in place of `fit`, which then only ranks it
    loosest: str | None = None  # the frame that `fit` is of, where there are several
    faint: float = 0  # the share of the solid pixels that are nearly clear
    pieces: int = 0
    vertices: int = 0
    triangles: int | None = None
    advice: list[Advice] = []


_decode = msgspec.json.Decoder(Figures).decode


def percent(fit: float) -> str:
    """Rounded down, so that a fit just short of TIGHT or of perfect does not read as one."""
    return f"{round(fit * 10_000) // 100}%"


def to_png(picture: Image.Image, figures: Figures) -> bytes:
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt(_KEY, msgspec.json.encode(figures))
    file = io.BytesIO()
    picture.save(file, "PNG", pnginfo=chunks, compress_level=2)
    return file.getvalue()


def read_figures(path: str) -> Figures:
    """From a file that `to_png` made. No pixel is decoded."""
    with PngImagePlugin.PngImageFile(path) as picture:
        return _decode(str(picture.info[_KEY]))
