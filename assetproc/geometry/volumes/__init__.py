"""Fit 3D bounding volumes to points and triangles, round them to float32, and verify them.

scipy and trimesh are slow to import. So the modules that spheres and capsules need import scipy only inside functions,
and only `surface`, `gaps` and `parts` load trimesh.
"""
