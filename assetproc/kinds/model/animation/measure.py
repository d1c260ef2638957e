"""Add the bounds of each animation clip to a model's record."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.formats.meshes.animation.clips import Animation, Clip, Work, bad_clip
from assetproc.formats.meshes.animation.rig import Rig
from assetproc.formats.meshes.globs import choices
from assetproc.geometry.arrays import Floats, shortest
from assetproc.geometry.transforms import product
from assetproc.kinds.model.animation.patches import split_into_patches
from assetproc.kinds.model.animation.search import ClipReach, diagonal, rest_reaches, search_reach
from assetproc.kinds.model.animation.verify import verify_clip
from assetproc.kinds.model.bounds import LARGEST, boxes_and_spheres, enclosing_bounds
from assetproc.kinds.model.rigged import RiggedMesh, rigged_meshes
from assetproc.kinds.model.scene import Scene, adjustment
from assetproc.settings.model import ModelSettings
from assetproc.sidecar import models as records
from assetproc.sidecar.models import Model

# Margins, as fractions of the box's diagonal. With the search's tolerance added, they stay below the promised 1%.
_ROUNDING_MARGIN = 1e-5  # engines compute poses in float32
_SAMPLING_MARGIN = 0.004  # A clip gets this margin if its curves could only be sampled.
_MIN_INSTANTS = 200  # a clip's fixed overhead makes it cost at least as much as this many keys


def add_clips(model: Model, scene: Scene, settings: ModelSettings) -> tuple[Model, list[Diagnostic]]:
    if scene.graph.has_unread_animation:
        message = "its animation is not read, so it gets no clips; export it as glTF or FBX, or set model.clips = []"
        return model, [warning(Code.BAD_ANIMATION, message)]
    assert model.box is not None
    animation = scene.graph.animation
    with np.errstate(all="ignore"):  # NaN and overflow are reported later, if they affect a box
        clips = list(_measured(model, scene, animation, settings)) if animation and animation.clips else []
    extents = np.array([(box.min, box.max) for box in (model.box, *(clip.box for clip in clips))])
    ((box, sphere),) = boxes_and_spheres(np.array([(extents[:, 0].min(axis=0), extents[:, 1].max(axis=0))]))
    model = replace(model, clips=clips, animated_box=box, animated_sphere=sphere)
    return model, [warning(Code.BAD_ANIMATION, message) for message in _warnings(animation, settings.clips)]


def _warnings(animation: Animation | None, globs: Sequence[str]) -> list[str]:
    if animation is None:
        return []
    if animation.names and not animation.clips:
        return [choices("model.clips", globs, "clip", animation.names)]
    remedy = "export it again, or leave it out of model.clips"
    return [f"clip '{clip.name}' {clip.warning}; {remedy}" for clip in animation.clips if clip.warning]


def _measured(model: Model, scene: Scene, animation: Animation, settings: ModelSettings) -> Iterator[records.Clip]:
    meshes, scenery = _movable(model, scene, animation)
    moved_by: dict[int, list[int]] = {}
    drawn_by: dict[int, list[int]] = {}
    for index, mesh in enumerate(meshes):
        drawn_by.setdefault(mesh.graph_node, []).append(index)
        for joint in np.unique(mesh.skin.joints[mesh.skin.weights != 0]):
            moved_by.setdefault(mesh.skin.nodes[joint], []).append(index)
    rig = Rig(scene.nodes, moved_by, animation, product(adjustment(settings), scene.graph.conversion))

    # Count the work of all the clips first, so that a model over the limit is refused quickly.
    work = Work()
    plans = []
    for clip in animation.clips:
        nodes = rig.moving(clip)
        moving = {index for node in nodes for index in moved_by.get(node, ())}
        moving.update(index for graph_node in clip.morph_weights for index in drawn_by.get(graph_node, ()))
        morphs = sum(len(scene.graph.nodes[graph_node].morph_weights) for graph_node in clip.morph_weights)
        vertices = sum(len(meshes[index].vertices) for index in moving)
        spend = partial(work.spend, nodes=max(len(nodes), len(clip.nodes)) + morphs, vertices=vertices)
        spend(max(len(clip.times), _MIN_INSTANTS))
        plans.append((clip, sorted(moving), spend))

    patched = [(mesh, list(split_into_patches(mesh))) for mesh in meshes]
    rest = np.array([*rest_reaches(rig, patched), scenery])
    for clip, indices, spend in plans:
        still = np.delete(rest, indices, axis=0).max(axis=0)
        found = search_reach(rig, clip, [patched[index] for index in indices], still, spend)
        record = _record(clip, found)
        verify_clip(record.box, rig, clip, [meshes[index] for index in indices], found.critical)
        yield record


def _movable(model: Model, scene: Scene, animation: Animation) -> tuple[list[RiggedMesh], Floats]:
    """Return the meshes that some clip may move, and the (6,) combined reach of the meshes that never move."""
    animated = {graph_node for clip in animation.clips for graph_node in clip.nodes}
    may_move: list[bool] = []
    for node in scene.nodes:
        may_move.append(node.graph_node in animated or (node.parent is not None and may_move[node.parent]))
    meshes, scenery = [], np.full(6, -np.inf)
    for mesh, geometry in zip(rigged_meshes(scene), model.geometries, strict=True):
        if mesh.is_rigid and not any(mesh.morphs) and not may_move[mesh.skin.nodes[0]]:
            scenery = np.maximum(scenery, [*geometry.box.max, *np.negative(geometry.box.min)])
        else:
            meshes.append(mesh)
    return meshes, scenery


def _record(clip: Clip, found: ClipReach) -> records.Clip:
    reach = found.bound + (_SAMPLING_MARGIN if clip.is_sampled else _ROUNDING_MARGIN) * diagonal(found.seen)
    if not (np.abs(reach) <= LARGEST).all():
        raise bad_clip(clip.name, "a vertex becomes NaN, infinite or beyond 32 bits")
    return records.Clip(clip.name, shortest(clip.seconds)[0], *enclosing_bounds(-reach[3:], reach[:3]))
