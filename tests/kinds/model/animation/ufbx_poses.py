"""Prints the box of each FBX file's take over many instants, by ufbx's own evaluation, in metres with Y up."""

import gc
import json
import os
import sys
from pathlib import Path

import numpy as np
import ufbx

from assetproc.formats.meshes.readers.fbx.binding import array, matrix, owned


def points(scene):
    for node in map(owned, scene.nodes):
        if mesh := owned(node.mesh):
            vertices = array(mesh.skinned_position.values)
            transform = matrix(node.geometry_to_world) if mesh.skinned_is_local else np.eye(4)
            yield from vertices @ transform[:3, :3].T + transform[:3, 3]


def box(path):
    scene = owned(ufbx.load_memory(path.read_bytes(), target_unit_meters=1, target_axes=ufbx.axes_right_handed_y_up))
    take = owned(scene.anim_stacks[0])
    keys = [key.time + off for curve in scene.anim_curves for key in owned(curve).keyframes for off in (-1e-7, 0, 1e-7)]
    seen = []
    for time in np.clip([*keys, *np.linspace(take.time_begin, take.time_end, 700)], take.time_begin, take.time_end):
        posed = owned(scene.evaluate(take.anim, float(time), evaluate_skinning=True))
        seen += points(posed)
        posed.free()
    return [*np.min(seen, axis=0), *np.max(seen, axis=0)]


gc.disable()  # the binding does not survive a collection, or Python's own exit
json.dump([box(Path(path)) for path in sys.argv[1:]], sys.stdout)
sys.stdout.flush()
os._exit(0)
