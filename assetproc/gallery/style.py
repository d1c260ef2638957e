"""The colours and lettering that every picture shares."""

from functools import cache

from PIL import ImageFont

Color = tuple[int, int, int]

BACKGROUND = (30, 34, 43)
RULE = (58, 64, 78)
LABEL = (160, 169, 186)
INK = (12, 14, 20)
WHITE = (255, 255, 255)
# Neighbouring pieces differ in colour. None is pink, which is for faint pixels and markers.
PIECES = ((74, 240, 150), (70, 200, 255), (255, 212, 70), (180, 150, 255), (255, 150, 80), (200, 245, 90))
# For named shapes. None is the green of a frame's own first piece.
NAMED = ((70, 200, 255), (255, 212, 70), (255, 84, 74), (180, 150, 255), (255, 150, 80), (200, 245, 90))


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own, so that a picture does not depend on the system's fonts. It has ASCII only."""
    return ImageFont.load_default(size)
