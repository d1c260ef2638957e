"""What a file's name says of its grid."""

import re
from typing import NamedTuple

from assetproc.formats.atlases.cells import Size

_SIZE = re.compile(r"(?<!\d)(\d{1,4}) ?x ?(\d{1,4})(?!\d)|(?<!\d)(\d{1,4}) ?px")
_STRIP = re.compile(r"strip_?(\d{1,3})(?!\d)")  # GameMaker's way to give the count of frames
_TILE = re.compile(r"tile(?<!projectile)(?<!reptile)(?<!hostile)(?!able)|terrain")
_TILESET = re.compile(r"tile[ _-]?(set|sheet|map)|tiles(?![a-z])|autotile")
_ONE_PICTURE = re.compile(r"back(ground|drop)|parallax|logo|title|screenshot|(?<![a-z])(bg|sky)(?![a-z])")


class NameHints(NamedTuple):
    cells: list[Size]  # smaller than the image
    is_tileset: bool
    mentions_tiles: bool  # as a single tile's name does too
    is_one_picture: bool  # such as a backdrop, whose bricks are no tiles, or a title, whose letters are no frames
    is_extruded: bool
    is_jpeg: bool


def name_hints(name: str, size: Size) -> NameHints:
    name = name.lower()
    width, height = size
    cells = []
    if match := _SIZE.search(name):
        first, second = int(match[1] or match[3]), int(match[2] or match[3])
        if min(first, second) > 0 and not width % first and not height % second and match[1]:
            cells.append((width // first, height // second))  # 4x2 may count columns and rows
        cells.append((first, second))
    if (match := _STRIP.search(name)) and int(match[1]) and not width % int(match[1]):
        cells.append((width // int(match[1]), height))
    mentions_tiles = bool(_TILE.search(name))
    return NameHints(
        cells=[] if size in cells else [(w, h) for w, h in cells if 4 <= w <= width and 4 <= h <= height],
        is_tileset=mentions_tiles and bool(_TILESET.search(name)),
        mentions_tiles=mentions_tiles,
        is_one_picture=not mentions_tiles and bool(_ONE_PICTURE.search(name)),
        is_extruded="extrude" in name,
        is_jpeg=name.endswith((".jpg", ".jpeg")),
    )
