"""Merges a level's tiles into seamless outlines, and splits the outlines into convex polygons.

A general polygon union takes minutes for a million tiles. But a level repeats a few tiles on a grid, so `cells` works
out each different grid cell only once, `boundary` drops the edges that neighbouring cells share, and `pieces` sweeps
the outlines that remain. All three count in whole lattice steps (see lattice.py), so that their sums are exact.
"""
