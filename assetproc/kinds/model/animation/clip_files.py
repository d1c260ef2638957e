"""Add the clips of the files that `model.clips_from` names to a model's own, matching their bones by name."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.files.sources import Sources, portable_name
from assetproc.formats.meshes import read_graph
from assetproc.formats.meshes.animation.clips import NO_KEYS, Animation, Clip, LocalTransform
from assetproc.formats.meshes.animation.rig import constant_world
from assetproc.formats.meshes.globs import is_chosen, last_match
from assetproc.formats.meshes.graph import Graph
from assetproc.geometry.arrays import Floats
from assetproc.kinds.model.rigged import rigged_meshes
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.wording import quote_names
from assetproc.settings.model import ModelSettings

# Exporters give every clip one of these names, so such a clip is named after its file instead.
_PLACEHOLDER_NAMES = ("", "*mixamo.com*", "Take 001", "Unreal Take")
_MAX_LENGTH_RATIO = 5  # if a file's bones are this many times longer or shorter, it is in other units


def with_clips_from(
    scene: Scene, sources: Sources, paths: Sequence[str], settings: ModelSettings
) -> tuple[Scene, list[Diagnostic]]:
    """Return the scene with the clips of those files after its own. The paths start from the model's folder."""
    own = scene.graph.animation
    if not paths or own is None:
        globs = ", ".join(f'"{glob}"' for glob in settings.clips_from)
        unmatched = f"model.clips_from = [{globs}] matches no glTF or FBX; write its globs from this model's folder"
        unsupported = "only glTF and FBX can take clips from other files; export it as one, or unset model.clips_from"
        return scene, [warning(Code.BAD_SETTING, unsupported if paths else unmatched)]

    names, clips, warnings = list(own.names), list(own.clips), []
    bones = _bones(scene)
    for path in paths:
        label = portable_name(path)
        stem = os.path.splitext(os.path.basename(label))[0].rpartition("@")[2]  # Unity's "Hero@Run.fbx" holds "Run"
        graph = _read(sources.of_dependency(path), label, stem, settings)
        matches = _matches(graph, scene.graph)
        if problem := _mismatch(graph, scene.graph, matches, bones):
            warnings.append(warning(Code.BAD_ANIMATION, f"'{label}' {problem}, or leave it out of model.clips_from"))
            continue
        assert graph.animation
        names += [_name(name, stem) for name in graph.animation.names]
        for clip in graph.animation.clips:
            if clip.warning != NO_KEYS:  # Mixamo writes an empty take beside the real one
                clips.append(_on_model(clip, graph, scene.graph, matches)._replace(name=_name(clip.name, stem)))
    return replace(scene, graph=scene.graph._replace(animation=own._replace(names=names, clips=clips))), warnings


def _read(sources: Sources, label: str, stem: str, settings: ModelSettings) -> Graph:
    sign = "" if is_chosen(stem, settings.clips) else "!"
    clips = (*settings.clips, *(sign + name for name in _PLACEHOLDER_NAMES))
    try:
        with np.errstate(all="ignore"):
            return read_graph(sources, replace(settings, clips=clips, collider="none", node_rules=()))
    except AssetError as error:
        raise AssetError(error.code, f"in '{label}', which model.clips_from names: {error}") from None


def _name(name: str, stem: str) -> str:
    return name if last_match(name, _PLACEHOLDER_NAMES) < 0 else stem


def _bones(scene: Scene) -> set[int]:
    """Return the graph's nodes that can move a vertex: the joints, the nodes of rigid meshes, and their ancestors."""
    found = {node for mesh in rigged_meshes(scene) for node in mesh.skin.nodes}
    for index in reversed(range(len(scene.nodes))):
        if index in found and (parent := scene.nodes[index].parent) is not None:
            found.add(parent)
    return {scene.nodes[index].graph_node for index in found} | {scene.nodes[it.node].graph_node for it in scene.meshes}


def _matches(source: Graph, model: Graph) -> dict[int, int]:
    """Map the nodes of a clip's file to the model's, by their names, or else by their names without a namespace."""

    def keys(graph: Graph, has_namespace: bool) -> Iterator[tuple[tuple[str, int], int]]:
        seen: Counter[str] = Counter()  # nodes that share a name are matched in order
        for index, node in enumerate(graph.nodes):
            if name := node.name if has_namespace else node.name.rpartition(":")[2]:
                seen[name] += 1
                yield (name, seen[name]), index

    matches: dict[int, int] = {}
    for has_namespace in True, False:
        taken = set(matches.values())
        free = {key: index for key, index in keys(model, has_namespace) if index not in taken}
        matches = {index: free[key] for key, index in keys(source, has_namespace) if key in free} | matches
    return matches


def _mismatch(source: Graph, model: Graph, matches: Mapping[int, int], bones: set[int]) -> str | None:
    """Say why a file's clips cannot move the model, and how to fix that. Return None if they can."""
    animation, own = source.animation, model.animation
    assert own
    if animation is None or not animation.names:
        return "has no clips; export it with its animation"
    moved = sorted({index for clip in animation.clips for index in (*clip.nodes, *clip.morph_weights)})
    found = [index for index in moved if matches.get(index) in bones]
    # Either skeleton may have more bones than the other, such as fingers.
    if 2 * len(found) < min(len(moved), len(bones)):
        missing = quote_names([source.nodes[index].name for index in sorted(set(moved) - set(found))])
        present = quote_names([model.nodes[index].name for index in sorted(bones)])
        return (
            f"is for another skeleton, so its clips are left out: it moves {missing}, but the model has {present};"
            " retarget it to this skeleton"
        )
    is_translated = any("translation" in parts for clip in animation.clips for parts in clip.nodes.values())
    lengths = [(_length(animation, index), _length(own, bone)) for index, bone in matches.items() if bone in bones]
    ratio = median([theirs / ours for theirs, ours in lengths if theirs and ours] or [1])
    if is_translated and not 1 / _MAX_LENGTH_RATIO < ratio < _MAX_LENGTH_RATIO:
        return (
            f"has bones {ratio:.3g} times as long as the model's, so its clips are left out; export both in the same"
            " units"
        )
    return None


def _length(animation: Animation, node: int) -> float:
    return float(np.linalg.norm(animation.rest(node).translation.ends))


def _on_model(clip: Clip, source: Graph, model: Graph, matches: Mapping[int, int]) -> Clip:
    """Make a clip move the model's nodes. Whatever the clip does not set keeps the model's own rest value."""
    assert source.animation and model.animation
    parts = {index: own for index, own in clip.nodes.items() if index in matches}
    rest = {index: model.animation.rest(matches[index]) for index in parts}
    # A bone at the top of both files is placed in its file's own axes, and two FBX files may differ in those.
    tops = [index for index in source.roots if index in parts and matches[index] in model.roots]
    to_model = constant_world(np.linalg.pinv(model.animation.root) @ source.animation.root).linear

    def placements(intervals: Floats) -> dict[int, LocalTransform]:
        placed = dict(clip.placements(intervals))
        for index in tops:
            translation, rotation, scale = placed[index]
            placed[index] = LocalTransform(to_model @ translation, to_model @ rotation, scale)
        return {
            matches[index]: rest[index]._replace(**{part: getattr(placed[index], part) for part in own})
            for index, own in parts.items()
        }

    morph_weights = {
        matches[index]: weights
        for index, weights in clip.morph_weights.items()
        if index in matches and len(source.nodes[index].morph_weights) == len(model.nodes[matches[index]].morph_weights)
    }
    nodes = {matches[index]: own for index, own in parts.items()}
    return clip._replace(nodes=nodes, placements=placements, morph_weights=morph_weights)
