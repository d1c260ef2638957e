"""Tight volumes around points and triangles in 3D, rounded to 32 bits, and the validators that judge them.

scipy takes a while to load, so what spheres and capsules use imports it only where it is called. trimesh takes longer,
and only `surface` and the modules that measure by it import that.
"""
