"""Guesses the tile of a tileset. Tiles fill their cells and are unalike, but colours change where two of them meet."""

import math

import numpy as np

from assetproc.geometry.arrays import Floats
from assetproc.kinds.sprite.grid_detection.lines import GridGuess, Lines, periods_of, repeats_exactly, repetition
from assetproc.kinds.sprite.grid_detection.names import NameHints

_MIN_TILE, _MAX_TILE = 8, 256
_USUAL_TILES = (16, 32)
_TILES_WITH_REMAINDER = (16, 32, 48, 64)  # only these are tried where they do not divide the image
_MIN_TILES = 12  # unless the name says that it is a tileset
_PLAIN_SEAM = 4  # shades more than the average edge
_FULL_EDGE = 32  # a greater change of shade counts for no more, so that a few outlines do not outweigh many seams


def guess_tileset(columns: Lines, rows: Lines, hints: NameHints) -> GridGuess | None:
    size = len(columns.counts), len(rows.counts)
    edges = [np.minimum(np.abs(np.diff(lines.shades)), _FULL_EDGE).mean(axis=0) for lines in (columns, rows)]
    # Enlarged pixel art has edges only at every few lines, and those are no seams.
    zoom = int(np.gcd.reduce(np.concatenate([np.flatnonzero(edge) + 1 for edge in edges])))
    if not zoom:
        return None
    contrasts = [_contrast(edge[zoom - 1 :: zoom]) for edge in edges]
    named = [w for w, h in hints.cells if w == h]
    needed = 0.5 if hints.is_tileset else 2 if hints.mentions_tiles else 3
    # A backdrop may be a pattern, or have faint seams from having been compressed or stretched.
    may_be_backdrop = not (hints.mentions_tiles or named) and bool(columns.shades.all())
    if may_be_backdrop and any(repeats_exactly(columns, period) for period in periods_of(size[0])):
        return None

    scores = {}
    dividing = {*periods_of(math.gcd(*size)), math.gcd(*size)}
    for tile in sorted({*dividing, *_TILES_WITH_REMAINDER, *named}):
        count = (size[0] // tile) * (size[1] // tile)
        if tile % zoom or not _MIN_TILE * zoom <= tile <= _MAX_TILE or count < (3 if hints.is_tileset else _MIN_TILES):
            continue
        cut = [axis for axis in (0, 1) if size[axis] > tile + zoom]
        if may_be_backdrop and any(edges[a][tile - 1 :: tile].mean() < edges[a].mean() + _PLAIN_SEAM for a in cut):
            continue
        score = sum(_seam_score(contrasts[axis], tile // zoom) for axis in cut) / len(cut)
        score += 0.5 if tile in _USUAL_TILES else -0.5 if tile < min(_USUAL_TILES) else 0
        score += 3 if tile in named else 0 if tile in dividing else -1
        if score > needed:
            # A wall of bricks repeats too, so this only chooses between tiles and does not make a tileset.
            alike = [repetition((columns, rows)[axis], tile, max(2, tile // 8)) for axis in cut]
            scores[tile] = score + 4 * max(0, sum(alike) / len(alike))
    if not scores:
        return None
    best = max(scores, key=lambda tile: scores[tile])
    return GridGuess((best, best), 1 / sum(math.exp(2 * (s - scores[best])) for s in [needed, *scores.values()]))


def _contrast(edges: Floats) -> Floats:
    """Each edge against those near it, in standard deviations, so that busy and calm parts weigh the same."""
    if not len(edges):
        return edges
    around = np.array([1, 1, 1, 1, 0, 1, 1, 1, 1])
    near = np.convolve(edges, around)[4:-4] / np.maximum(1, np.convolve(edges > 0, around)[4:-4])
    contrast = (edges - near) / (edges + near + 0.5)
    scaled: Floats = (contrast - contrast.mean()) / (contrast.std() + 0.05)
    return scaled


def _seam_score(contrast: Floats, period: int) -> float:
    """How far the seams stand out, in standard errors. Half the true period, or twice it, scores 0.7 of its score."""
    seams = contrast[period - 1 :: period]
    return float(seams.sum()) / math.sqrt(len(seams))
