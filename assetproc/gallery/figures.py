"""The figures and advice on an asset's card. A copy is stored in its picture, and marks that file as ours."""

import io
from typing import Any

import msgspec
from msgspec import Struct
from PIL import Image, PngImagePlugin

from assetproc.gallery.colors import Color

TIGHT = 0.75  # A card whose fit is below this gets advice.
FAIR = 0.5  # A fit below this is shown in red.

_PNG_KEY = "assetproc"


class Advice(Struct, frozen=True):
    text: str  # This explains why the shape is loose, and introduces the rule.
    values: dict[str, Any] = {}  # The rule's settings, such as {"sprite.method": "outline"}. Empty if none helps.


class Figures(Struct, frozen=True, kw_only=True, omit_defaults=True):
    summary: str  # For example, "64x64, 6 frames, hull".
    fit: float | None = None  # This orders the cards. It runs from 0 to 1, and is None if the asset is not rated.
    rating: tuple[str, str] | None = None  # The name and value that the card shows for the fit, like ("gap", "0.2").
    counts: dict[str, int] = {}  # For example, {"pieces": 2, "vertices": 9}.
    faint: float = 0  # The share of the solid pixels that are nearly transparent.
    legend: dict[str, Color] = {}  # A label for each named shape, with its colour in the picture.
    advice: list[Advice] = []
    version: str = ""  # A checksum of the picture and the viewer's data. It goes in their URLs, to defeat caches.


_decode = msgspec.json.Decoder(Figures).decode


def percent(fit: float) -> str:
    """Format a fit. It is rounded down, so that only a perfect fit reads as 100%."""
    return f"{round(fit * 10_000) // 100}%"


def to_png(picture: Image.Image, figures: Figures | None = None) -> bytes:
    chunks, file = PngImagePlugin.PngInfo(), io.BytesIO()
    if figures:
        chunks.add_itxt(_PNG_KEY, msgspec.json.encode(figures))
    picture.save(file, "PNG", pnginfo=chunks, compress_level=2)
    return file.getvalue()


def read_figures(path: str) -> Figures:
    """Read the figures that `to_png` stored, without decoding any pixels."""
    with PngImagePlugin.PngImageFile(path) as picture:
        return _decode(str(picture.info[_PNG_KEY]))
