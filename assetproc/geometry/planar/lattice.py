"""Rounding for 2D shapes.

Every coordinate of a frame is a multiple of one step: the spacing of 32-bit floats at the frame's far edge.
So a coordinate keeps its exact value as a 32-bit float, before and after the origin is taken from it, and a
polygon that contains the art here still contains it in the game.
"""

import math

from assetproc.geometry.planar.rings import Point, Ring, vertex_triples

# Rounding moves a point by at most 0.71 steps, so a side pushed out this far cannot fall back inside.
_PUSH_STEPS = 1.5


def lattice_step(reach: float) -> float:
    """The step for coordinates, and differences of them, that are no larger than the reach."""
    return math.ldexp(1, math.frexp(reach)[1] - 24)


def round_point(point: Point, step: float) -> Point:
    return round(point[0] / step) * step, round(point[1] / step) * step


def round_outward(ring: Ring, step: float) -> Ring:
    """Put each point on the lattice so that no side moves to its right, which is inward on a clockwise ring."""
    rounded = []
    for before, (x, y), after in vertex_triples(ring):
        if x % step or y % step:
            in_x, in_y, in_push = _heading(before, (x, y), step)
            out_x, out_y, out_push = _heading((x, y), after, step)
            sine = in_x * out_y - in_y * out_x
            x, y = round_point(
                (x + (out_push * in_x - in_push * out_x) / sine, y + (out_push * in_y - in_push * out_y) / sine), step
            )
        rounded.append((x, y))
    return rounded


def _heading(a: Point, b: Point, step: float) -> tuple[float, float, float]:
    """A side's unit direction, and how far to push it. One along a lattice line stays, so feet rest on the floor."""
    length = math.dist(a, b)
    on_lattice_line = (a[0] == b[0] and not a[0] % step) or (a[1] == b[1] and not a[1] % step)
    return (b[0] - a[0]) / length, (b[1] - a[1]) / length, 0 if on_lattice_line else _PUSH_STEPS * step
