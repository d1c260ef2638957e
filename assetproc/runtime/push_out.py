"""Finds the shortest move that takes a body out of all the pieces of a shape or a level at once.

Pushing a body out of each piece in turn makes it catch on the seams between them. Here a move only counts if it leaves
the body clear of every piece, so the result does not depend on how the ground was divided into pieces.

The shortest such move ends with the body resting against some piece. So for each separating axis of each nearby piece,
the search moves the body out along that axis, and then slides it at right angles to the axis until it is clear.
"""

import math
from collections.abc import Iterator

from msgspec import Struct

from assetproc.runtime.kd_tree import KdTree, pieces_near
from assetproc.runtime.pieces import Overlap, Piece2, grown, overlap_along, overlaps, smallest_overlap
from assetproc.sidecar.base import Point2

# A body that is buried among more pieces than this is pushed straight up, down, left or right, which costs far less.
_MAX_NEARBY = 64
_STRAIGHT: list[Overlap] = [(0, 1, 0), (0, 0, 1)]
_ROUND_STEPS = 6  # Newton's method takes this many steps to find where a body leaves a round edge.
_EPSILON = 1e-9


class PushSearch(Struct):
    body: list[Piece2]
    tree: KdTree
    touch: float
    motion: Point2 = (0, 0)  # the body's last move, which decides whether a one-way piece stops it

    def shortest(self) -> Point2 | None:
        """Return the shortest move that leaves the body clear, or None if it is clear already."""
        deepest = max((overlap for overlap, _, _ in self._contacts(0, 0)), key=lambda found: found[0], default=None)
        if deepest is None:
            return None
        # No move can be shorter than the one out of the deepest piece, and usually it is enough.
        depth, x, y = deepest
        if not any(self._contacts(x * depth, y * depth)):
            return x * depth + 0.0, y * depth + 0.0  # Adding zero turns -0.0 into 0.0.
        reach = 2 * depth
        while (push := self._shortest_within(reach)) is None:
            reach *= 2
        return push

    def along(self, x: float, y: float) -> Point2 | None:
        """Return the shortest move in one direction that leaves the body clear, or None if it is clear already."""
        push = self._slide(0, 0, x, y, math.inf)
        return None if push == (0, 0) else push

    def _shortest_within(self, reach: float) -> Point2 | None:
        pairs = [(part, piece) for part in self.body for piece in self._obstacles(part, reach)]
        axes = _STRAIGHT
        if len(pairs) <= _MAX_NEARBY:
            axes = [overlap for pair in pairs for overlap in overlaps(*pair) if overlap[0] > 0]
        shortest = None
        for depth, x, y in dict.fromkeys(axes):
            for side in 1, -1:
                if depth < reach and (push := self._slide(x * depth, y * depth, side * y, -side * x, reach)):
                    shortest, reach = push, math.hypot(*push) - _EPSILON
        return shortest

    def _slide(self, x: float, y: float, step_x: float, step_y: float, reach: float) -> Point2 | None:
        """Extend the move (x, y) in a direction until the body is clear. Return None if that is beyond `reach`."""
        while contact := next(self._contacts(x, y), None):
            _, part, piece = contact
            distance = _distance_to_clear(part, piece, step_x, step_y)
            x, y = x + step_x * distance, y + step_y * distance
            if not math.hypot(x, y) < reach:
                return None
        return x + 0.0, y + 0.0

    def _contacts(self, x: float, y: float) -> Iterator[tuple[Overlap, Piece2, Piece2]]:
        """Yield each overlap of the moved body, with the part of the body and the piece that overlap."""
        for part in self.body:
            moved = part.moved(x, y)
            for piece in self._obstacles(moved, -self.touch):
                if overlap := smallest_overlap(moved, piece, self.touch):
                    yield overlap, moved, piece

    def _obstacles(self, part: Piece2, margin: float) -> list[Piece2]:
        near = pieces_near(self.tree, grown(part.box, margin))
        return [
            piece for piece in near if piece.role == "solid" or (piece.role == "one_way" and self._was_above(piece))
        ]

    def _was_above(self, piece: Piece2) -> bool:
        """Return whether an axis that points upward separated the body from the piece before its last move."""
        x, y = self.motion
        for part in self.body:
            axes = list(overlaps(part.moved(-x, -y), piece))
            if part.radius:  # A slanted axis may separate a round body that is only beside the piece.
                axes = [min(axes)]
            if not any(depth <= 2 * self.touch and normal_y < -_EPSILON for depth, _, normal_y in axes):
                return False
        return True


def _distance_to_clear(part: Piece2, piece: Piece2, step_x: float, step_y: float) -> float:
    """Return how far a part of the body must move in a direction to come out on the far side of a piece."""
    distance = overlap_along(part, piece, step_x, step_y)[0]
    # The part is now past the piece. Move it back for as long as some axis still separates the two.
    for _ in range(_ROUND_STEPS if part.radius or piece.radius else 1):
        axes = overlaps(part.moved(step_x * distance, step_y * distance), piece)
        back = [depth / speed for depth, x, y in axes if (speed := x * step_x + y * step_y) > _EPSILON]
        distance += min([0, *back])
    return distance
