"""Rounds 2D coordinates so that 32-bit floats hold them exactly.

Every coordinate in a frame is a multiple of one *step*, which is the spacing of 32-bit floats at the frame's far edge.
The *lattice* is the grid of such points. A lattice coordinate stays exact even after the origin is subtracted from it,
so a polygon that contains the art here still contains it in the game.
"""

import math

from assetproc.geometry.planar.rings import Point, Ring, vertex_triples

# Rounding moves a point by at most 0.71 steps, so a side that is first pushed out this far cannot end up inside.
_PUSH_STEPS = 1.5


def lattice_step(max_coordinate: float) -> float:
    """Return the step to use when no coordinate, and no difference between two, exceeds `max_coordinate`."""
    return math.ldexp(1, math.frexp(max_coordinate)[1] - 24)


def round_point(point: Point, step: float) -> Point:
    return round(point[0] / step) * step, round(point[1] / step) * step


def round_outward(ring: Ring, step: float) -> Ring:
    """Round a clockwise ring's points to the lattice, without moving any side inward."""
    rounded = []
    for before, (x, y), after in vertex_triples(ring):
        if x % step or y % step:
            in_x, in_y, in_push = _direction_and_push(before, (x, y), step)
            out_x, out_y, out_push = _direction_and_push((x, y), after, step)
            sine = in_x * out_y - in_y * out_x
            x, y = round_point(
                (x + (out_push * in_x - in_push * out_x) / sine, y + (out_push * in_y - in_push * out_y) / sine), step
            )
        rounded.append((x, y))
    return rounded


def _direction_and_push(a: Point, b: Point, step: float) -> tuple[float, float, float]:
    """Return a side's unit direction as x and y, and how far to push the side outward.

    A side that already lies on a lattice line is not pushed, so that a character's feet stay exactly on the floor.
    """
    length = math.dist(a, b)
    on_lattice_line = (a[0] == b[0] and not a[0] % step) or (a[1] == b[1] and not a[1] % step)
    return (b[0] - a[0]) / length, (b[1] - a[1]) / length, 0 if on_lattice_line else _PUSH_STEPS * step
