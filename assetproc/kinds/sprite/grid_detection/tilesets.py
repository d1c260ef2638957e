"""Guesses the tile size of a tileset.

Tiles fill their cells and differ from each other, so the cues for sprite sheets do not apply. But the colours change
where two tiles meet. An *edge* is the average change of shade between two neighbouring lines, and each tile size is
scored by how much the edges on its seams stand out.
"""

import math

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines, periods_of, repeats_exactly, repetition
from assetproc.kinds.sprite.grid_detection.names import NameHints

_MIN_TILE, _MAX_TILE = 8, 256
_COMMON_TILE_SIZES = (16, 32)
_TILES_WITH_REMAINDER = (16, 32, 48, 64)  # These sizes are tried even when they do not divide the image.
_MIN_TILES = 12  # Fewer tiles are accepted only if the name says that the image is a tileset.
_MIN_SEAM_EDGE = 4  # In a possible backdrop, the seams must exceed the average edge by this many shades.
_MAX_EDGE = 32  # Changes of shade are capped, so that a few outlines cannot outweigh many seams.


def guess_tileset(columns: Lines, rows: Lines, hints: NameHints) -> GridGuess | None:
    size = len(columns.counts), len(rows.counts)
    edges = [np.minimum(np.abs(np.diff(lines.shades)), _MAX_EDGE).mean(axis=0) for lines in (columns, rows)]
    # Upscaled pixel art has an edge only at every `zoom` lines. Those edges must not be mistaken for seams.
    zoom = int(np.gcd.reduce(np.concatenate([np.flatnonzero(edge) + 1 for edge in edges])))
    if not zoom:
        return None
    contrasts = [_contrast(edge[zoom - 1 :: zoom]) for edge in edges]
    named = [w for w, h in hints.cells if w == h]
    min_score = 0.5 if hints.is_tileset else 2 if hints.mentions_tiles else 3
    # A backdrop may be a repeating pattern, or have faint seams left by compression or scaling.
    may_be_backdrop = not (hints.mentions_tiles or named) and bool(columns.shades.all())
    if may_be_backdrop and any(repeats_exactly(columns, period) for period in periods_of(size[0])):
        return None

    scores = {}
    dividing = {*periods_of(math.gcd(*size)), math.gcd(*size)}
    for tile in sorted({*dividing, *_TILES_WITH_REMAINDER, *named}):
        count = (size[0] // tile) * (size[1] // tile)
        if tile % zoom or not _MIN_TILE * zoom <= tile <= _MAX_TILE or count < (3 if hints.is_tileset else _MIN_TILES):
            continue
        axes = [axis for axis in (0, 1) if size[axis] > tile + zoom]
        if may_be_backdrop and any(edges[a][tile - 1 :: tile].mean() < edges[a].mean() + _MIN_SEAM_EDGE for a in axes):
            continue
        score = sum(_seam_score(contrasts[axis], tile // zoom) for axis in axes) / len(axes)
        score += 0.5 if tile in _COMMON_TILE_SIZES else -0.5 if tile < min(_COMMON_TILE_SIZES) else 0
        score += 3 if tile in named else 0 if tile in dividing else -1
        if score > min_score:
            # Repetition only ranks the sizes that have already passed, because a brick wall repeats too.
            repetitions = [repetition((columns, rows)[axis], tile, max(2, tile // 8)) for axis in axes]
            scores[tile] = score + 4 * max(0, sum(repetitions) / len(repetitions))
    if not scores:
        return None
    best = max(scores, key=lambda tile: scores[tile])
    confidence = 1 / sum(math.exp(2 * (s - scores[best])) for s in [min_score, *scores.values()])
    return GridGuess((best, best), confidence, is_tileset=True)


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


def _seam_score(contrast: Floats, period: int) -> float:
    """Return how far the seams stand out, in standard errors. Half or twice the true period scores 0.7 as much."""
    seams = contrast[period - 1 :: period]
    return float(seams.sum()) / math.sqrt(len(seams))
