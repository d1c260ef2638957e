"""Reads the atlas XML of Sparrow and Starling, including the flips that HaxeFlixel adds."""

from collections.abc import Iterator
from xml.etree import ElementTree

from assetproc.formats.atlases.cells import Cell, Page
from assetproc.formats.atlases.entries import read_cells, upright_size


def read_pages(data: bytes) -> list[Page]:
    root = ElementTree.fromstring(data.lstrip())
    if root.tag != "TextureAtlas":
        return []
    cells, warnings = read_cells(_subtextures(root), _read_subtexture)
    return [Page(root.get("imagePath", ""), None, cells, warnings=warnings)]


def _subtextures(root: ElementTree.Element) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the name and the attributes of each SubTexture element."""
    pivots: dict[str, dict[str, str]] = {}
    for entry in root.iter("SubTexture"):
        # Adobe Animate writes a pivot only on an animation's first frame. Starling reuses it for the later frames.
        name = entry.get("name", "")
        animation = name.rstrip("0123456789")
        if own := {key: value for key, value in entry.attrib.items() if key.startswith("pivot")}:
            pivots[animation] = own
        # Sparrow's first version wrote w and h for width and height.
        sides = {side: entry.attrib[side[0]] for side in ("width", "height") if side[0] in entry.attrib}
        yield name, pivots.get(animation, {}) | sides | entry.attrib


def _read_subtexture(name: str, attributes: dict[str, str]) -> Cell:
    def number(key: str, default: float | None = None) -> float:
        if key not in attributes and default is not None:
            return default
        try:
            return float(attributes[key])
        except (KeyError, ValueError):
            raise ValueError(f"it has no number for {key}") from None

    rotated, flip_x, flip_y = (
        attributes.get(key, "").lower() in ("true", "1") for key in ("rotated", "flipX", "flipY")
    )
    # A rotated frame's width and height are measured as it lies in the image.
    rect = round(number("x")), round(number("y")), round(number("width")), round(number("height"))
    size = width, height = upright_size(rect, rotated)
    left = top = 0
    if number("frameWidth", 0) > 0 and number("frameHeight", 0) > 0:
        size = round(number("frameWidth")), round(number("frameHeight"))
        left, top = -round(number("frameX", 0)), -round(number("frameY", 0))
    # A flip mirrors the whole untrimmed frame.
    offset = size[0] - width - left if flip_x else left, size[1] - height - top if flip_y else top
    has_pivot = ("pivotX" in attributes or "pivotY" in attributes) and all(size)
    pivot = (number("pivotX", 0) / size[0], number("pivotY", 0) / size[1]) if has_pivot else None
    return Cell(name, rect, size, offset, int(rotated), pivot, flip_x=flip_x, flip_y=flip_y)
