"""Find a box for each animation clip that contains the model at every instant, including between keys.

A clip is divided at its keys into intervals. Over an interval, a moving value is described by its two end values and by
its "sag": an upper bound on how far it strays from linear motion between them. `formats.meshes.animation` computes the
sag of each joint, and `sweeps` derives the sag of the vertices. `search` subdivides an interval only while its vertices
might extend the box. `verify` then checks the box by posing the meshes directly.

Boxes are stored here as a "reach": six numbers that say how far something extends along +X, +Y, +Z, -X, -Y and -Z. The
union of two boxes is then the element-wise maximum of their reaches.
"""
