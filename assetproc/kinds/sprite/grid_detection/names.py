"""Extracts hints about an image's grid from its file name."""

import re
from typing import NamedTuple

from assetproc.formats.atlases.cells import Size

_SIZE = re.compile(r"(?<!\d)(\d{1,4}) ?x ?(\d{1,4})(?!\d)|(?<!\d)(\d{1,4}) ?px")
_STRIP = re.compile(r"strip_?(\d{1,3})(?!\d)")  # GameMaker names a strip of 8 frames NAME_strip8.
_TILE = re.compile(r"tile(?<!projectile)(?<!reptile)(?<!hostile)(?!able)|terrain")
_TILESET = re.compile(r"tile[ _-]?(set|sheet|map)|tiles(?![a-z])|autotile")
_SINGLE_PICTURE = re.compile(
    r"back(ground|drop)|parallax|logo|title|screenshot|mockup|(?<![a-z])(bg|sky)(?![a-z])"
    r"|texture|colou?r_?map|palette|albedo|diffuse|base_?colou?r"
)
_ANIMATION = re.compile(
    r"anim(?!al)|sheet|strip(?!e)|frames|effect|explo|attack|(?<![a-z])(idle|walk|run|jump|hit|hurt|death|v?fx)"
)
_NUMBERED = re.compile(r"\d\.\w+$")  # A file such as walk_3.png is one frame of an animation.


class NameHints(NamedTuple):
    cells: list[Size]  # the cell sizes that the name suggests, each smaller than the image
    is_tileset: bool
    mentions_tiles: bool  # This is weaker than is_tileset, since a single tile's name may also say "tile".
    is_animation: bool
    is_single_picture: bool  # a backdrop, a title or a texture, whose bricks or letters could be mistaken for cells
    is_extruded: bool
    is_jpeg: bool


def name_hints(name: str, size: Size) -> NameHints:
    name = name.lower()
    width, height = size
    cells = []
    if match := _SIZE.search(name):
        first, second = int(match[1] or match[3]), int(match[2] or match[3])
        if min(first, second) > 0 and not width % first and not height % second and match[1]:
            cells.append((width // first, height // second))  # "4x2" may mean 4 columns and 2 rows.
        cells.append((first, second))
    if (match := _STRIP.search(name)) and int(match[1]) and not width % int(match[1]):
        cells.append((width // int(match[1]), height))
    mentions_tiles = bool(_TILE.search(name))
    return NameHints(
        cells=[] if size in cells else [(w, h) for w, h in cells if 4 <= w <= width and 4 <= h <= height],
        is_tileset=mentions_tiles and bool(_TILESET.search(name)),
        mentions_tiles=mentions_tiles,
        is_animation=bool(_ANIMATION.search(name)) and (bool(cells) or not _NUMBERED.search(name)),
        is_single_picture=not mentions_tiles and bool(_SINGLE_PICTURE.search(name)),
        is_extruded="extrude" in name,
        is_jpeg=name.endswith((".jpg", ".jpeg")),
    )
