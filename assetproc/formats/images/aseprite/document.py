"""What an Aseprite file holds, with its pixels still packed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from assetproc.sidecar.sprites import Tag


class Tileset(NamedTuple):
    tile_size: tuple[int, int]
    tile_count: int
    compressed: memoryview | None  # the tiles in one column, unless they are in another file
    is_tile_0_empty: bool


class Layer(NamedTuple):
    name: str
    parent: int | None  # a group, which comes before its children
    is_visible: bool
    is_background: bool
    is_reference: bool
    opacity: int
    tileset: int | None


class TileFormat(NamedTuple):
    bits: int
    index_mask: int
    x_flip_mask: int
    y_flip_mask: int
    diagonal_flip_mask: int


class Cel(NamedTuple):
    """What one layer holds in one frame."""

    layer: int
    position: tuple[int, int]
    opacity: int
    z_index: int
    size: tuple[int, int]  # in pixels, or in tiles
    data: memoryview
    is_compressed: bool
    tile_format: TileFormat | None


class Frame(NamedTuple):
    duration_ms: int
    cels: dict[int, Cel]  # by layer
    palette: bytes  # 256 colours as RGBA


class Slice(NamedTuple):
    rect: tuple[int, int, int, int]  # which may pass the canvas's edge
    pivot: tuple[int, int] | None  # in pixels from the rectangle's top-left


@dataclass
class Document:
    size: tuple[int, int]
    bytes_per_pixel: int  # 4 for RGBA, 2 for grey and alpha, 1 for indexed
    clear_index: int
    layers: list[Layer] = field(default_factory=list)  # from the bottom
    frames: list[Frame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[tuple[str, dict[int, Slice]]] = field(default_factory=list)  # each with its keys, by frame
