"""Covers a mask with few, tight convex polygons: cut until every piece fits well, then merge what can be one piece.

Each piece is a set of whole pixels inside its own enclosing polygon. So containment and Box2D's rule come from
`enclose`, whatever the cuts are, and neighbouring polygons may overlap.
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
_PRICE = 0.015  # under "auto", one more polygon must shed this share of the solid area
_LEAST_SAVING = 0.03  # a cut that sheds less of its piece's waste has missed the cause, such as a hole


class _Piece(NamedTuple):
    hull: Ring
    polygon: Ring
    waste: float  # the clear area in the polygon
    bounds: Bounds


def cover(
    mask: Mask, left: int, top: int, within: Bounds, limits: Limits, tolerance: float | None, budget: int
) -> list[Ring]:
    """The polygons for a mask whose corner is at (left, top). No tolerance means the best trade of fit for pieces."""
    art = SolidRuns(mask, left, top)
    price = _PRICE * art.area
    is_close = None if tolerance is None else art.within(tolerance)

    def piece_around(hull: Ring) -> _Piece:
        polygon = enclose(hull, within, limits)
        return _Piece(hull, polygon, art.waste(polygon), bounds_of(hull))

    def is_loose(piece: _Piece) -> bool:
        return not is_close(piece.polygon) if is_close else piece.waste > price

    def merged(one: _Piece, other: _Piece) -> _Piece | None:
        if not art.are_joined(one.bounds, other.bounds):
            return None
        hull, allowed = convex_hull(one.hull + other.hull), one.waste + other.waste + price
        # The hull is quicker to judge than its polygon, which can only be worse.
        if not (is_close(hull) if is_close else art.waste(hull) <= allowed):
            return None
        piece = piece_around(hull)
        return piece if (is_close(piece.polygon) if is_close else piece.waste <= allowed) else None

    pieces = _split(art, piece_around, is_loose, MAX_PIECES if is_close else _MAX_AUTO_PIECES)
    if len(pieces) < MAX_PIECES:  # at the limit the tolerance is out of reach, and trying each pair would take long
        pieces = _merge(pieces, merged)
    if 0 < budget < len(pieces):
        pieces = _merge(_split(art, piece_around, is_loose, budget), merged)
    return sorted((piece.polygon for piece in pieces), key=lambda ring: [(y, x) for x, y in ring])


def _split(
    art: SolidRuns, piece_around: Callable[[Ring], _Piece], is_loose: Callable[[_Piece], bool], most: int
) -> list[_Piece]:
    """Cut the loose piece that wastes most, again and again."""
    done: list[_Piece] = []
    loose: list[tuple[float, int, _Piece, Chunk]] = []
    serial = count()

    def add(chunk: Chunk) -> None:
        piece = piece_around(art.hull_of(chunk))
        if is_loose(piece) and not chunk.mask.all():
            heapq.heappush(loose, (-piece.waste, next(serial), piece, chunk))
        else:
            done.append(piece)

    add(art.whole)
    while loose and len(done) + len(loose) < most:
        *_, piece, chunk = heapq.heappop(loose)
        for half in cut_in_two(chunk, _LEAST_SAVING * piece.waste / art.block**2):
            add(half)
    return done + [piece for *_, piece, _ in loose]


def _merge(pieces: list[_Piece], merged: Callable[[_Piece, _Piece], _Piece | None]) -> list[_Piece]:
    """Merge the pair that adds the least waste, until no pair may be merged."""
    alive: dict[int, _Piece] = {}
    offers: list[tuple[float, int, int, _Piece]] = []
    serial = count()

    def add(piece: _Piece) -> None:
        number = next(serial)
        for other_number, other in alive.items():
            if both := merged(piece, other):
                heapq.heappush(offers, (both.waste - piece.waste - other.waste, number, other_number, both))
        alive[number] = piece

    for piece in pieces:
        add(piece)
    while offers:
        _, one, other, both = heapq.heappop(offers)
        if one in alive and other in alive:
            del alive[one], alive[other]
            add(both)
    return list(alive.values())
