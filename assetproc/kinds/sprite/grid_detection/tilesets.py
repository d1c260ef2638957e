"""Measures the evidence for each tile size of a tileset.

Tiles fill their cells and differ from each other, so the cues for sprite sheets do not apply. But the colours change
where two tiles meet, and artists copy parts of one tile to the same place in the next. An *edge* is the average change
of shade between two neighbouring lines.
"""

import math
from collections.abc import Iterator
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assetproc.formats.atlases.cells import Size
from assetproc.geometry.arrays import Floats
from assetproc.kinds.sprite.grid_detection.lines import Lines, periods_of, repeats_exactly
from assetproc.kinds.sprite.grid_detection.names import NameHints

_MIN_TILE, _MAX_TILE = 8, 256
_COMMON_TILE_SIZES = (16, 32)
_TILES_WITH_REMAINDER = (16, 32, 48, 64)  # These sizes are tried even when they do not divide the image.
_MIN_TILES = 9  # Fewer tiles are accepted only if the name says that the image is a tileset.
_MAX_EDGE = 32  # Changes of shade are capped, so that a few outlines cannot outweigh many seams.
_MIN_DETAIL = 5  # A smaller change of shade is a gradient or noise, and not a drawn detail.
_FULL_DETAIL = 0.1  # Art with this share of detailed pixels is as detailed as a typical tileset.


class TileCues(NamedTuple):
    """The evidence for or against one tile size."""

    cut: float  # always 1, as a bias against cutting, because most images are single sprites
    seams: float  # how far every other seam stands out, since the rest would also be seams of a tile twice the size
    middles: float  # how far the lines through the tiles' middles stand out, which suggests a tile half the size
    jump: float  # log of the ratio between the edges on the seams and the average edge
    copies: float  # how much more of the detail recurs exactly one tile further on than at a slightly other distance
    plain: float  # how little detail the image has, as in a palette, a flag or a panel
    few: float  # log2 of the factor by which there are fewer than 64 tiles
    small: float  # 1 if the tile is smaller than 16 pixels
    remainder: float  # 1 if the tile does not divide the image
    one_piece: float  # 1 if the art has no gaps, as in a backdrop or a texture, unless it is named as a tileset
    tile_name: float  # 1 if the file is named as a tileset, and 0.5 if its name only has "tile" in it
    common: float  # 1 if the tile is 16 or 32 pixels
    named: float  # 1 if the file name states this tile size

    def score(self) -> float:
        return float(sum(map(mul, TILE_WEIGHTS, self)))


TILE_WEIGHTS = TileCues(-3.7, 1.7, -0.9, 5.6, 10.2, -4.1, -1.9, -3.9, -4.5, -3.8, 3.6, 1, 6)


def tile_candidates(columns: Lines, rows: Lines, hints: NameHints, one_piece: bool) -> Iterator[tuple[Size, TileCues]]:
    """Yield each plausible size of square tile, with its cues."""
    size, named = (len(columns.counts), len(rows.counts)), [w for w, h in hints.cells if w == h]
    if not (hints.mentions_tiles or named) and any(repeats_exactly(columns, period) for period in periods_of(size[0])):
        return  # This is a repeating pattern, such as a brick wall or a scrolling backdrop.
    changes = [np.diff(lines.shades) for lines in (columns, rows)]
    # Upscaled pixel art changes only at every `zoom` lines. The lines between would make those look like seams.
    zoom = int(np.gcd.reduce(np.concatenate([np.flatnonzero(change.any(axis=0)) + 1 for change in changes])))
    if not zoom:
        return
    axes = [_Axis(change[:, zoom - 1 :: zoom]) for change in changes]
    detail = sum(axis.details.sum() for axis in axes) / max(
        1, sum(map(np.count_nonzero, (columns.shades, rows.shades)))
    )
    dividing = {*periods_of(math.gcd(*size)), math.gcd(*size)}
    for tile in sorted({*dividing, *_TILES_WITH_REMAINDER, *named}):
        count = (size[0] // tile) * (size[1] // tile)
        if tile % zoom or not _MIN_TILE * zoom <= tile <= _MAX_TILE or count < (3 if hints.is_tileset else _MIN_TILES):
            continue
        divided = [axis for axis, length in zip(axes, size, strict=True) if length > tile + zoom]
        seams, middles, jump, copies = np.mean([axis.measure(tile // zoom) for axis in divided], axis=0).tolist()
        cues = TileCues(
            cut=1,
            seams=math.asinh(seams),
            middles=math.asinh(max(0, middles)) if tile >= 2 * _MIN_TILE else 0,
            jump=jump,
            copies=math.sqrt(max(0, copies)),
            plain=-math.log(min(1, detail * zoom / _FULL_DETAIL + 0.02)),
            few=max(0, math.log2(64 / count)),
            small=tile < min(_COMMON_TILE_SIZES),
            remainder=tile not in dividing,
            one_piece=one_piece and not hints.is_tileset,
            tile_name=(hints.mentions_tiles + hints.is_tileset) / 2,
            common=tile in _COMMON_TILE_SIZES,
            named=tile in named,
        )
        yield (tile, tile), cues


class _Axis:
    """The changes of shade along one axis. They are (samples, n), where change i lies between lines i and i + 1."""

    def __init__(self, changes: NDArray[np.int16]) -> None:
        sizes = np.abs(changes)
        self._changes = changes
        self._edges = np.minimum(sizes, _MAX_EDGE).mean(axis=0)
        self._contrast = _contrast(self._edges)
        self.details = sizes >= _MIN_DETAIL

    def measure(self, period: int) -> tuple[float, float, float, float]:
        """Return the cues `seams`, `middles`, `jump` and `copies` for a period, before they are scaled."""
        return (
            _standard_score(self._contrast[period - 1 :: 2 * period]),
            0 if period % 2 else _standard_score(self._contrast[period // 2 - 1 :: period]),
            math.log((self._edges[period - 1 :: period].mean() + 1) / (self._edges.mean() + 1)),
            self._copied_share(period) - max(self._copied_share(period - 2), self._copied_share(period + 2)),
        )

    def _copied_share(self, shift: int) -> float:
        """Return the share of the details that recur exactly `shift` lines away."""
        details = self.details[:, shift:]
        copies = (self._changes[:, shift:] == self._changes[:, :-shift]) & details
        return int(np.count_nonzero(copies)) / (int(np.count_nonzero(details)) + 20)  # A few details prove nothing.


def _contrast(edges: Floats) -> Floats:
    """Return how much each of the (n,) edges exceeds its neighbours, in standard deviations.

    Comparing locally gives the detailed and the flat parts of an image the same weight.
    """
    if not len(edges):
        return edges
    window = np.array([1, 1, 1, 1, 0, 1, 1, 1, 1])
    near = np.convolve(edges, window)[4:-4] / np.maximum(1, np.convolve(edges > 0, window)[4:-4])
    contrast = (edges - near) / (edges + near + 0.5)
    scaled: Floats = (contrast - contrast.mean()) / (contrast.std() + 0.05)
    return scaled


def _standard_score(contrasts: Floats) -> float:
    """Return how far the mean of the (n,) contrasts lies above 0, in standard errors."""
    return float(contrasts.sum()) / math.sqrt(len(contrasts))
