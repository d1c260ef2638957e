"""The writing on a sprite's picture: each frame's number, and the key to the named shapes."""

from functools import lru_cache

from PIL import Image, ImageDraw

from assetproc.gallery.sprite.arrangement import PADDING, Thumbnail
from assetproc.gallery.sprite.palette import BACKGROUND, LETTERING
from assetproc.gallery.style import font

_MAX_NAMES = 24
_MAX_LETTERS = 40
_SHADES = [LETTERING[level * len(LETTERING) // 256] for level in range(256)]


def label(picture: Image.Image, thumbnail: Thumbnail, index: int, name: str) -> None:
    """The frame's number, and as much of its name's end as there is room for, if the font can spell it."""
    letters, room = font(11), thumbnail.size[0] - PADDING
    text = str(index)
    if name.isascii() and name.isprintable():
        endings = (f"{index}  {'..' if start else ''}{name[start:]}" for start in range(len(name))[-(room // 4) :])
        text = next((ending for ending in endings if letters.getlength(ending) <= room), text)
    place = thumbnail.corner[0] + PADDING, thumbnail.corner[1] + thumbnail.size[1] - PADDING + 3
    picture.paste(_written(text, 11), place)


def with_key(picture: Image.Image, colors: dict[str, int]) -> Image.Image:
    """Each named shape's colour and name, under the picture."""
    if not colors:
        return picture
    size = max(14, picture.width // 60)  # a large picture is seen reduced
    x, y, width = size, picture.height, picture.width
    entries: list[tuple[int, int, Image.Image, int]] = []
    for name, color in list(colors.items())[:_MAX_NAMES]:
        text = _written(ascii(name[:_MAX_LETTERS])[1:-1], size)  # the font has no other letters
        if entries and x + text.width + 2 * size > width:
            x, y = size, y + size * 3 // 2
        entries.append((x, y, text, color))
        x += text.width + 2 * size
        width = max(width, x)
    whole = Image.new("L", (width, y + 2 * size), BACKGROUND)
    whole.paste(picture)
    for x, y, text, color in entries:
        whole.paste(color, (x, y + size // 3, x + size * 2 // 3, y + size))
        whole.paste(text, (x + size, y))
    return whole


@lru_cache(maxsize=256)
def _written(text: str, size: int) -> Image.Image:
    coverage = Image.new("L", (round(font(size).getlength(text)) + 1, size * 4 // 3))
    ImageDraw.Draw(coverage).text((0, 0), text, 255, font(size))
    return coverage.point(_SHADES)
