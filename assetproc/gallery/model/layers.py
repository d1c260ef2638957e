"""Sorts a model's shapes into layers, such as its colliders or its bones. The viewer has a switch for each layer."""

from collections.abc import Sequence
from typing import NamedTuple

from assetproc.gallery.model.wireframes import Wireframe, wireframe
from assetproc.sidecar.models import Model
from assetproc.sidecar.volumes import VOLUMES, volumes_of

_MAX_SHAPES = 1000  # More shapes than this in one layer would hide the model.
_MAX_CLIPS = 200


class Layer(NamedTuple):
    title: str
    shapes: Sequence[Wireframe]
    overall: Sequence[Wireframe] = ()  # The whole model's volume, which is drawn as a grey line around the shapes.
    is_posed: bool = False  # Whether the shapes line up with the posed mesh, even if the sidecar has the bind pose.


def layers_of(model: Model) -> list[Layer]:
    """Return the layers. The card shows the first: the colliders, or else the tightest volumes."""
    layers = [_layer("colliders", list(map(wireframe, model.colliders)))] if model.colliders else []
    layers += [volume_layer(model, kind) for kind in volume_kinds(model)]
    if model.bones:
        capsules = [wireframe(bone.capsule, bone.transform) for bone in model.bones if bone.capsule]
        boxes = [wireframe(bone.box, bone.transform) for bone in model.bones]
        layers += [_layer("bone capsules", capsules, is_posed=True), _layer("bone boxes", boxes, is_posed=True)]
    if model.clips and model.animated_box:
        layers.append(_layer("all clips", [wireframe(model.animated_box)], is_posed=True))
        for clip in model.clips[:_MAX_CLIPS]:
            layers.append(_layer(f"clip {clip.name}, {clip.seconds:.3g} s", [wireframe(clip.box)], is_posed=True))
    return layers


def volume_kinds(model: Model) -> list[str]:
    """Return the kinds of volume that the model has, the tightest first. Every model has a box and a sphere."""
    return [kind for kind in (*VOLUMES, "box", "sphere") if volumes_of(model.geometries[0], kind)]


def volume_layer(model: Model, kind: str) -> Layer:
    geometries = model.geometries
    if len(geometries) > _MAX_SHAPES:
        geometries = sorted(geometries, key=lambda geometry: -geometry.sphere.radius)[:_MAX_SHAPES]
    wires = [
        wireframe(volume, geometry.transform if kind == "local_box" else None)
        for geometry in geometries
        for volume in volumes_of(geometry, kind)
    ]
    # Nodes that were left at the origin often have identical volumes, and one of them is enough.
    distinct = {(wire.points.tobytes(), wire.edges.tobytes(), wire.radius): wire for wire in wires}
    overall = list(map(wireframe, volumes_of(model, kind))) if len(model.geometries) > 1 else []
    return Layer(_title(kind, len(model.geometries)), list(distinct.values()), overall)


def _layer(name: str, wires: list[Wireframe], is_posed: bool = False) -> Layer:
    shown = wires if len(wires) <= _MAX_SHAPES else sorted(wires, key=lambda wire: -wire.size)[:_MAX_SHAPES]
    return Layer(_title(name, len(wires)), shown, is_posed=is_posed)


def _title(name: str, count: int) -> str:
    return name if count <= _MAX_SHAPES else f"{name} (the largest {_MAX_SHAPES:,} of {count:,})"
