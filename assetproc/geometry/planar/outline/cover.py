"""Covers a mask with a few tight convex polygons.

A polygon's *waste* is the transparent area inside it. The piece with the most waste is cut in two, repeatedly, until
every piece fits well. Then pairs of pieces are merged again wherever a single polygon also fits well.

Each piece is a set of whole pixels with its own polygon from `enclose`. So wherever the cuts fall, the polygons contain
the art and suit Box2D. Neighbouring polygons may overlap.
"""

import heapq
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.box2d import Limits
from assetproc.geometry.planar.enclose import enclose_all
from assetproc.geometry.planar.hulls import convex_hulls
from assetproc.geometry.planar.outline.cuts import Chunk, cut_in_two
from assetproc.geometry.planar.outline.runs import SolidRuns
from assetproc.geometry.planar.rings import Bounds, Ring, bounds_of

MAX_PIECES = 1024
_MAX_AUTO_PIECES = 64
_PIECE_PRICE = 0.015  # With no tolerance, an extra polygon must save this fraction of the solid area in waste.
_MIN_SAVING = 0.03  # A cut that saves a smaller fraction of the waste has missed its cause, which may be a hole.


class _Piece(NamedTuple):
    hull: Ring
    polygon: Ring
    waste: float
    bounds: Bounds


def cover(
    mask: Mask, left: int, top: int, within: Bounds, limits: Limits, tolerance: float | None, budget: int
) -> list[Ring]:
    """Return the polygons for a (height, width) mask whose corner is at (left, top).

    `tolerance` is how far a polygon may stray from the art, or None to balance the fit against the number of polygons.
    `budget` is the most polygons allowed, or 0 for no limit.
    """
    art = SolidRuns(mask, left, top)
    price = _PIECE_PRICE * art.area
    is_close = None if tolerance is None else art.tolerance_test(tolerance)

    def pieces_around(hulls: list[Ring]) -> list[_Piece]:
        polygons = enclose_all(hulls, [within] * len(hulls), [limits] * len(hulls))
        return [
            _Piece(hull, ring, art.waste(ring), bounds_of(hull)) for hull, ring in zip(hulls, polygons, strict=True)
        ]

    def is_loose(piece: _Piece) -> bool:
        return not is_close(piece.polygon) if is_close else piece.waste > price

    def merged(pairs: list[tuple[_Piece, _Piece]]) -> list[_Piece | None]:
        hulls = convex_hulls([one.hull + other.hull for one, other in pairs])
        allowed = [one.waste + other.waste + price for one, other in pairs]
        # Test each hull first. It is cheaper to make than its polygon, which can only fit worse.
        hopeful = [i for i, hull in enumerate(hulls) if (is_close(hull) if is_close else art.waste(hull) <= allowed[i])]
        results: list[_Piece | None] = [None] * len(pairs)
        for i, piece in zip(hopeful, pieces_around([hulls[i] for i in hopeful]), strict=True):
            if is_close(piece.polygon) if is_close else piece.waste <= allowed[i]:
                results[i] = piece
        return results

    pieces = _split(art, pieces_around, is_loose, MAX_PIECES if is_close else _MAX_AUTO_PIECES)
    if len(pieces) < MAX_PIECES:  # At the limit the tolerance cannot be met, and trying every pair would be slow.
        pieces = _merge(art, pieces, merged)
    if 0 < budget < len(pieces):
        pieces = _merge(art, _split(art, pieces_around, is_loose, budget), merged)
    return sorted((piece.polygon for piece in pieces), key=lambda ring: [(y, x) for x, y in ring])


def _split(
    art: SolidRuns,
    pieces_around: Callable[[list[Ring]], list[_Piece]],
    is_loose: Callable[[_Piece], bool],
    max_pieces: int,
) -> list[_Piece]:
    """Keep cutting the loose piece with the most waste, until no piece is loose or there are `max_pieces`."""
    done: list[_Piece] = []
    loose: list[tuple[float, int, _Piece, Chunk]] = []
    counter = count()

    def add(chunks: Sequence[Chunk]) -> None:
        for chunk, piece in zip(chunks, pieces_around(art.hulls_of(chunks)), strict=True):
            if is_loose(piece) and not chunk.mask.all():
                heapq.heappush(loose, (-piece.waste, next(counter), piece, chunk))
            else:
                done.append(piece)

    add([art.whole])
    while loose and len(done) + len(loose) < max_pieces:
        *_, piece, chunk = heapq.heappop(loose)
        add(cut_in_two(chunk, _MIN_SAVING * piece.waste / art.block**2))
    return done + [piece for *_, piece, _ in loose]


def _merge(
    art: SolidRuns, pieces: list[_Piece], merged: Callable[[list[tuple[_Piece, _Piece]]], list[_Piece | None]]
) -> list[_Piece]:
    """Keep merging the pair that adds the least waste. `merged` returns None for each pair that must stay apart."""
    alive: dict[int, _Piece] = {}
    candidates: list[tuple[float, int, int, _Piece]] = []
    counter = count()

    def add(new_pieces: list[_Piece]) -> None:
        pairs = []
        for piece in new_pieces:
            number = next(counter)
            pairs += [(number, other) for other in alive if art.are_joined(piece.bounds, alive[other].bounds)]
            alive[number] = piece
        for (one, other), both in zip(pairs, merged([(alive[a], alive[b]) for a, b in pairs]), strict=True):
            if both:
                heapq.heappush(candidates, (both.waste - alive[one].waste - alive[other].waste, one, other, both))

    add(pieces)
    while candidates:
        _, one, other, both = heapq.heappop(candidates)
        if one in alive and other in alive:
            del alive[one], alive[other]
            add([both])
    return list(alive.values())
