"""Fit 3D bounding volumes to points and triangles, round them to float32, and verify them.

scipy is slow to import, and spheres and capsules do not need it, so it is imported only inside functions.
"""
