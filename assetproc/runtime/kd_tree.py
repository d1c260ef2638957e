"""Arranges 2D pieces in a k-d tree, which divides the plane into cells that each touch only a few pieces.

A level's merged polygons can be as long as the level. In a tree of bounding boxes they would enlarge every box above
them, and in a uniform grid they would fill thousands of cells. Here a piece is listed in each cell that it really
crosses, and a cell is only divided where it is crowded.
"""

from msgspec import Struct

from assetproc.runtime.pieces import Bounds, Piece2, grown, within

_LEAF_PIECES = 8
_SMALLEST_CELL = 16  # pixels
# The leaves together list at most this many pieces for each piece of the level, plus _SPARE_ENTRIES. This limits the
# tree's size where many pieces lie on top of each other, so that no division separates them.
_ENTRIES_PER_PIECE = 8
_SPARE_ENTRIES = 50_000


class Split(Struct, gc=False):
    """An inner node, which divides its cell at one coordinate. `axis` is 0 for x and 1 for y."""

    axis: int
    at: float
    low: "KdTree"
    high: "KdTree"


KdTree = Split | list[Piece2]


def build_tree(pieces: list[Piece2]) -> KdTree:
    if not pieces:
        return []
    lefts, tops, rights, bottoms = zip(*[piece.box for piece in pieces], strict=True)
    cell = min(lefts), min(tops), max(rights), max(bottoms)
    tree = _divide(pieces, cell, _ENTRIES_PER_PIECE * len(pieces) + _SPARE_ENTRIES)
    # Surround the level with empty cells, so that a ray that has left it does no more work.
    for axis in 0, 1:
        tree = Split(axis, cell[axis], [], Split(axis, cell[axis + 2], tree, []))
    return tree


def pieces_near(tree: KdTree, box: Bounds) -> list[Piece2]:
    """Return the pieces that may overlap the box. A piece that is in several cells may be listed more than once."""
    found, stack = [], [tree]
    while stack:
        node = stack.pop()
        while isinstance(node, Split):
            if box[node.axis] > node.at:
                node = node.high
            else:
                if box[node.axis + 2] >= node.at:
                    stack.append(node.high)
                node = node.low
        found += node
    return within(found, box)


def _divide(pieces: list[Piece2], cell: Bounds, max_entries: float) -> KdTree:
    """Halve the cell's longer side, and share `max_entries` between the halves by their numbers of pieces."""
    left, top, right, bottom = cell
    if len(pieces) <= _LEAF_PIECES or max(right - left, bottom - top) <= _SMALLEST_CELL:
        return pieces
    axis = 0 if right - left >= bottom - top else 1
    at = (cell[axis] + cell[axis + 2]) / 2
    low_cell = (left, top, at, bottom) if axis == 0 else (left, top, right, at)
    high_cell = (at, top, right, bottom) if axis == 0 else (left, at, right, bottom)
    low, high = [], []
    for piece in pieces:
        if piece.box[axis] >= at:
            high.append(piece)
        elif piece.box[axis + 2] <= at:
            low.append(piece)
        else:
            if _reaches(piece, low_cell):
                low.append(piece)
            if _reaches(piece, high_cell):
                high.append(piece)
    entries = len(low) + len(high)
    if not (0 < entries <= max_entries and cell[axis] < at < cell[axis + 2]):
        return pieces
    share = max_entries / entries
    return Split(axis, at, _divide(low, low_cell, share * len(low)), _divide(high, high_cell, share * len(high)))


def _reaches(piece: Piece2, cell: Bounds) -> bool:
    """Return False if the cell lies wholly outside one of the piece's slanted edges."""
    left, top, right, bottom = grown(cell, piece.radius + 1)  # The extra pixel allows for rounding.
    last_x, last_y = piece.ring[-1]
    for x, y in piece.ring:
        if x != last_x and y != last_y:
            normal_x, normal_y = y - last_y, last_x - x
            corner_x, corner_y = left if normal_x > 0 else right, top if normal_y > 0 else bottom
            if (corner_x - x) * normal_x + (corner_y - y) * normal_y > 0:
                return False
        last_x, last_y = x, y
    return True
