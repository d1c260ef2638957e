"""The records that hold a parsed Aseprite file. The pixels in them are still compressed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from assetproc.sidecar.sprites import Tag


class Tileset(NamedTuple):
    tile_size: tuple[int, int]
    tile_count: int
    compressed: memoryview | None  # all the tiles as one tall image, or None if they are in another file
    is_tile_0_empty: bool


class Layer(NamedTuple):
    name: str
    parent: int | None  # the index of its group, which is always an earlier layer
    is_visible: bool
    is_background: bool
    is_reference: bool
    opacity: int
    tileset: int | None


class TileFormat(NamedTuple):
    """How each entry of a tilemap packs a tile's index and its flips."""

    bits: int
    index_mask: int
    x_flip_mask: int
    y_flip_mask: int
    diagonal_flip_mask: int


class Cel(NamedTuple):
    """The image of one layer in one frame."""

    layer: int
    position: tuple[int, int]
    opacity: int
    z_index: int
    size: tuple[int, int]  # in pixels, or in tiles for a tilemap
    data: memoryview
    is_compressed: bool
    tile_format: TileFormat | None


class Frame(NamedTuple):
    duration_ms: int
    cels: dict[int, Cel]  # Each key is a layer's index.
    palette: bytes  # 256 colours as RGBA


class Slice(NamedTuple):
    rect: tuple[int, int, int, int]  # x, y, width and height; it may extend outside the canvas
    pivot: tuple[int, int] | None  # in pixels from the rectangle's top-left


@dataclass
class Document:
    size: tuple[int, int]
    bytes_per_pixel: int  # 4 for RGBA, 2 for grey and alpha, 1 for indexed
    transparent_index: int  # the palette index that is transparent
    layers: list[Layer] = field(default_factory=list)  # The bottom layer comes first.
    frames: list[Frame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[tuple[str, dict[int, Slice]]] = field(default_factory=list)  # each slice's name, and its keys by frame
