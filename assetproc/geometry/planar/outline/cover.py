"""Covers a mask with a few tight convex polygons.

A polygon's *waste* is the transparent area inside it. The piece with the most waste is cut in two, repeatedly, until
every piece fits well. Then pairs of pieces are merged again wherever a single polygon also fits well.

Each piece is a set of whole pixels with its own polygon from `enclose`. So wherever the cuts fall, the polygons contain
the art and suit Box2D. Neighbouring polygons may overlap.
"""

import heapq
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.box2d import Limits
from assetproc.geometry.planar.enclose import enclose
from assetproc.geometry.planar.outline.cuts import Chunk, cut_in_two
from assetproc.geometry.planar.outline.runs import SolidRuns
from assetproc.geometry.planar.rings import Bounds, Ring, bounds_of, convex_hull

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

    def piece_around(hull: Ring) -> _Piece:
        polygon = enclose(hull, within, limits)
        return _Piece(hull, polygon, art.waste(polygon), bounds_of(hull))

    def is_loose(piece: _Piece) -> bool:
        return not is_close(piece.polygon) if is_close else piece.waste > price

    def merged(one: _Piece, other: _Piece) -> _Piece | None:
        if not art.are_joined(one.bounds, other.bounds):
            return None
        hull, allowed = convex_hull(one.hull + other.hull), one.waste + other.waste + price
        # Test the hull first. It is cheaper to make than its polygon, which can only fit worse.
        if not (is_close(hull) if is_close else art.waste(hull) <= allowed):
            return None
        piece = piece_around(hull)
        return piece if (is_close(piece.polygon) if is_close else piece.waste <= allowed) else None

    pieces = _split(art, piece_around, is_loose, MAX_PIECES if is_close else _MAX_AUTO_PIECES)
    if len(pieces) < MAX_PIECES:  # At the limit the tolerance cannot be met, and trying every pair would be slow.
        pieces = _merge(pieces, merged)
    if 0 < budget < len(pieces):
        pieces = _merge(_split(art, piece_around, is_loose, budget), merged)
    return sorted((piece.polygon for piece in pieces), key=lambda ring: [(y, x) for x, y in ring])


def _split(
    art: SolidRuns, piece_around: Callable[[Ring], _Piece], is_loose: Callable[[_Piece], bool], max_pieces: int
) -> list[_Piece]:
    """Keep cutting the loose piece with the most waste, until no piece is loose or there are `max_pieces`."""
    done: list[_Piece] = []
    loose: list[tuple[float, int, _Piece, Chunk]] = []
    counter = count()

    def add(chunk: Chunk) -> None:
        piece = piece_around(art.hull_of(chunk))
        if is_loose(piece) and not chunk.mask.all():
            heapq.heappush(loose, (-piece.waste, next(counter), piece, chunk))
        else:
            done.append(piece)

    add(art.whole)
    while loose and len(done) + len(loose) < max_pieces:
        *_, piece, chunk = heapq.heappop(loose)
        for half in cut_in_two(chunk, _MIN_SAVING * piece.waste / art.block**2):
            add(half)
    return done + [piece for *_, piece, _ in loose]


def _merge(pieces: list[_Piece], merged: Callable[[_Piece, _Piece], _Piece | None]) -> list[_Piece]:
    """Keep merging the pair that adds the least waste. `merged` returns None for a pair that must stay apart."""
    alive: dict[int, _Piece] = {}
    candidates: list[tuple[float, int, int, _Piece]] = []
    counter = count()

    def add(piece: _Piece) -> None:
        number = next(counter)
        for other_number, other in alive.items():
            if both := merged(piece, other):
                heapq.heappush(candidates, (both.waste - piece.waste - other.waste, number, other_number, both))
        alive[number] = piece

    for piece in pieces:
        add(piece)
    while candidates:
        _, one, other, both = heapq.heappop(candidates)
        if one in alive and other in alive:
            del alive[one], alive[other]
            add(both)
    return list(alive.values())
