"""A sprite's picture has a palette, since that is several times quicker to draw and to compress than true colour."""

import numpy as np
from PIL import Image

from assetproc.gallery import style
from assetproc.gallery.sprite.sheet import Sheet
from assetproc.gallery.style import Color
from assetproc.kinds.sprite.solidity import words_of

_GREY = (72, 78, 93)  # between the chequerboard's two
_FAINT = (194, 73, 124)
_OWN: list[Color] = []


def _entry(color: Color) -> int:
    _OWN.append(color)
    return len(_OWN) - 1


def _mixed(under: Color, over: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


# Lettering is smooth, so it takes a run of shades. The first of them is the background.
LETTERING = [_entry(_mixed(style.BACKGROUND, style.LABEL, step / 5)) for step in range(6)]
BACKGROUND = LETTERING[0]
SQUARES = _entry((66, 72, 86)), _entry((78, 85, 100))
INK, WHITE = _entry(style.INK), _entry(style.WHITE)
BORDER, SLICE, MARKER, FAINT = map(_entry, ((126, 135, 154), (90, 130, 255), (254, 0, 254), _FAINT))
PIECES = list(map(_entry, style.PIECES))
TINTS = [_entry(_mixed(_GREY, color, 0.24)) for color in style.PIECES]
NAMED = list(map(_entry, style.NAMED))

_OWN_BYTES = bytes(part for color in _OWN for part in color)
_ART_COLORS = 256 - len(_OWN)


def indexed(sheet: Sheet) -> tuple[Image.Image, bytes]:
    """The art as entries of a palette, with `BACKGROUND` where it is clear; and the palette.

    Its colours are exact, unless it has too many.
    """
    alpha = sheet.art.getchannel("A")
    flat = Image.new("RGB", sheet.art.size, _GREY)
    flat.paste(sheet.art, mask=alpha)
    if counted := flat.getcolors(_ART_COLORS):
        colors = sorted(color for _, color in counted)
        table = np.array(colors, np.uint8)
        # Big-endian words sort as the colours do.
        keys = table.astype(np.uint32) @ np.array([1 << 24, 1 << 16, 1 << 8], np.uint32)
        entries = keys.searchsorted(words_of(flat.convert("RGBX")).byteswap() & 0xFFFFFF00).astype(np.uint8)
        palette = table.tobytes()
    else:
        quantized = flat.quantize(_ART_COLORS, Image.Quantize.FASTOCTREE)
        entries, palette = np.array(quantized), bytes(quantized.getpalette() or ())[: 3 * _ART_COLORS]
    entries += len(_OWN)
    entries[np.asarray(alpha) == 0] = BACKGROUND
    entries[sheet.faint] = FAINT
    return Image.fromarray(entries), _OWN_BYTES + palette
