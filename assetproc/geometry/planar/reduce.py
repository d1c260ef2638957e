"""Finds the smallest polygon with few sides around each of many convex hulls.

Dynamic programming chooses which of a hull's edges to keep, and those edges are extended until they meet (Aggarwal,
Chang and Yap, "Minimum area circumscribing polygons", 1985).
"""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.planar.rings import NOISE, Bounds, Point, Ring, sides
from assetproc.geometry.planar.stacks import group_minima, groups_of

Line = tuple[float, float, float, float]  # the x and y of a point on the line, and of its direction

_AXES = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))


def reduce_sides(hulls: Sequence[Ring], boxes: Sequence[Bounds], count: int) -> list[Ring]:
    """Return, for each hull, the smallest polygon inside its box that is formed from at most `count` tangent lines."""
    # Always keep the top line, which turns the search for a cycle into a search for a path from that line back to
    # itself. This loses nothing for a hull of pixels, which has an edge on each side of its box: a polygon that stays
    # inside the box must keep those edges anyway.
    by_hull = [[*lines, lines[0]] for lines in map(_tangent_lines, hulls)]
    lines, sizes = list(chain.from_iterable(by_hull)), np.array([len(each) for each in by_hull])
    hull, first = groups_of(sizes)
    last = first + sizes - 1
    table, box = np.fromiter(chain.from_iterable(lines), float).reshape(-1, 4).T, np.array(boxes).T[:, hull]

    # A move goes from a source line to a later target line, and makes a corner where the two meet. Each line also has a
    # move to itself. That move is free for a hull's last line, so that a path may make fewer than `count` corners.
    earliest = _earliest_sources(table, box, first)
    target, starts = groups_of(np.arange(len(lines)) - earliest + 1)
    source = np.arange(len(target)) - (starts - earliest)[target]
    cost = _corner_costs(table, box, source, target)
    cost[starts[last] + last - earliest[last]] = 0

    # best[j] is the cost of the cheapest path to line j. Each round allows the paths one more corner.
    best, rounds = np.full(len(lines), np.inf), []
    best[first] = 0
    for _ in range(count):
        best, move = group_minima(cost + best[source], starts)
        rounds.append(source[move])
    paths = [last]
    for previous in reversed(rounds):
        paths.append(previous[paths[-1]])
    chosen = ([lines[index] for index in sorted(set(path))] for path in np.transpose(paths).tolist())
    return [list(dict.fromkeys(map(intersection, kept, kept[1:]))) for kept in chosen]


def intersection(first: Line, second: Line) -> Point:
    # Divide only once, and last, so that an intersection on the lattice is computed exactly.
    (ax, ay, adx, ady), (bx, by, bdx, bdy) = first, second
    sine, along = adx * bdy - ady * bdx, (bx - ax) * bdy - (by - ay) * bdx
    return bx if bdx == 0 else ax + along * adx / sine, by if bdy == 0 else ay + along * ady / sine


def _earliest_sources(table: Floats, box: Floats, first: Indices) -> Indices:
    """Return, for each line, the earliest line from which a move may reach it.

    No move can skip an edge that lies on the box, because its corner would be outside. That rules out most pairs.
    """
    (x, y, dx, dy), (left, top, right, bottom) = table[:, :-1], box[:, :-1]
    is_on_box = ((dx == 0) & ((x == left) | (x == right))) | ((dy == 0) & ((y == top) | (y == bottom)))
    is_edge = (x != table[0, 1:]) | (y != table[1, 1:])  # Other lines only touch the hull, where the next one starts.
    earliest = np.concatenate([[0], np.arange(len(x)) * (is_on_box & is_edge)])
    earliest[first] = first
    return np.maximum.accumulate(earliest)


def _corner_costs(table: Floats, box: Floats, source: Indices, target: Indices) -> Floats:
    """Return the cost of each move. `table` and `box` are (4, lines) arrays, with each line and its hull's box.

    The cost is the shoelace sum from the source's point, through the two lines' intersection, to the target's point. So
    a closed path costs twice its area. The cost is infinite unless the lines meet inside the box.
    """
    (x, y, dx, dy), (next_x, next_y, next_dx, next_dy) = table.take(source, 1), table.take(target, 1)
    gap_x, gap_y, sine = next_x - x, next_y - y, dx * next_dy - dy * next_dx
    sine[sine <= 0] = np.nan  # These lines are parallel or diverge, so they form no corner.
    along = (gap_x * next_dy - gap_y * next_dx) / sine
    x, y = x + along * dx, y + along * dy
    left, top, right, bottom = box.take(source, 1)
    is_inside = (x >= left - NOISE) & (x <= right + NOISE) & (y >= top - NOISE) & (y <= bottom + NOISE)
    return np.where(is_inside, x * gap_y - y * gap_x, np.inf)


def _tangent_lines(hull: Ring) -> list[Line]:
    """Return the lines of the hull's edges and of its box's sides, clockwise from the top.

    Including the box's sides guarantees that there is a solution.
    """
    lines = [(ax, ay, bx - ax, by - ay) for (ax, ay), (bx, by) in sides(hull)]
    present = {(dx / abs(dx + dy), dy / abs(dx + dy)) for _, _, dx, dy in lines if not (dx and dy)}
    if len(present) == len(_AXES) and hull[0][1] == hull[1][1]:  # This is true of every hull of pixels.
        return lines
    for dx, dy in _AXES:
        if (dx, dy) not in present:
            lines.append((*max(hull, key=lambda point: point[0] * dy - point[1] * dx), dx, dy))
    return sorted(lines, key=lambda line: math.atan2(line[3], line[2]) % math.tau)
