"""Sorts a model's shapes into layers, such as its colliders or its bones. The viewer has a switch for each layer."""

from collections.abc import Sequence
from typing import NamedTuple

from assetproc.gallery.model.wireframes import Wireframe, wireframe
from assetproc.sidecar.models import Collider, Model, Sphere
from assetproc.sidecar.volumes import VOLUMES, volumes_of

_MAX_SHAPES = 1000  # More shapes than this in one layer would hide the model.


class Layer(NamedTuple):
    title: str
    shapes: Sequence[Wireframe]
    overall: Sequence[Wireframe] = ()  # The whole model's volume, which is drawn as a grey line around the shapes.
    # A layer of clips or bones is drawn over the posed mesh, and the viewer lists its shapes by name.
    is_animated: bool = False
    is_labelled: bool = False  # If this is true, the viewer always writes the names on the shapes.


def layers_of(model: Model) -> list[Layer]:
    """Return the layers. The card shows the first: the colliders, or else the tightest volumes."""
    layers = [_layer("colliders", [*map(_collider_wireframe, model.colliders)])] if model.colliders else []
    if model.collider_gap and model.collider_gap_at:  # The ball is the empty space between that point and the mesh.
        ball = wireframe(Sphere(model.collider_gap_at, model.collider_gap), f"gap {model.collider_gap:g}")
        layers.append(Layer("largest gap", [ball], is_labelled=True))
    layers += [volume_layer(model, kind) for kind in volume_kinds(model)]
    if model.clips and model.animated_box:
        boxes = [wireframe(clip.box, f"{clip.name or '(no name)'}, {clip.seconds:.3g} s") for clip in model.clips]
        overall = [wireframe(model.animated_box, "")]
        layers.append(_layer("clips", boxes)._replace(overall=overall, is_animated=True, is_labelled=True))
    capsules = [wireframe(bone.capsule, bone.name, bone.transform) for bone in model.bones or () if bone.capsule]
    boxes = [wireframe(bone.box, bone.name, bone.transform) for bone in model.bones or ()]
    for title, wires in {"bone capsules": capsules, "bone boxes": boxes}.items():
        layers += [_layer(title, wires)._replace(is_animated=True)] if wires else []
    return layers


def is_sensor(collider: Collider) -> bool:
    return bool(collider.physics and collider.physics.sensor)


def _collider_wireframe(collider: Collider) -> Wireframe:
    name = f"{collider.node or 'collider'} ({collider.type}{', sensor' if is_sensor(collider) else ''})"
    return wireframe(collider, name)._replace(is_sensor=is_sensor(collider))


def volume_kinds(model: Model) -> list[str]:
    """Return the kinds of volume that the model has, the tightest first. Every model has a box and a sphere."""
    return [kind for kind in (*VOLUMES, "box", "sphere") if volumes_of(model.geometries[0], kind)]


def volume_layer(model: Model, kind: str) -> Layer:
    geometries = model.geometries
    if len(geometries) > _MAX_SHAPES:
        geometries = sorted(geometries, key=lambda geometry: -geometry.sphere.radius)[:_MAX_SHAPES]
    wires = [
        wireframe(volume, geometry.node, geometry.transform if kind == "local_box" else None)
        for geometry in geometries
        for volume in volumes_of(geometry, kind)
    ]
    # Nodes that were left at the origin often have identical volumes, and one of them is enough.
    distinct = {(wire.points.tobytes(), wire.edges.tobytes(), wire.radius): wire for wire in wires}
    overall = [wireframe(volume, "") for volume in volumes_of(model, kind)] if len(model.geometries) > 1 else []
    return Layer(_title(kind, len(model.geometries)), list(distinct.values()), overall)


def _layer(name: str, wires: list[Wireframe]) -> Layer:
    shown = wires if len(wires) <= _MAX_SHAPES else sorted(wires, key=lambda wire: -wire.size)[:_MAX_SHAPES]
    return Layer(_title(name, len(wires)), shown)


def _title(name: str, count: int) -> str:
    return name if count <= _MAX_SHAPES else f"{name} (the largest {_MAX_SHAPES:,} of {count:,})"
