"""What is drawn over a model, one set of shapes at a time: its colliders, its volumes, its clips and its bones."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.gallery.model.wireframes import Wireframe, placed, wireframe
from assetproc.gallery.style import PIECES
from assetproc.sidecar.models import Box3, Clip, Geometry, Model
from assetproc.sidecar.volumes import VOLUMES, volumes_of

_MAX_SHAPES = 1000  # drawn in one layer; more would hide the model
_MAX_LETTERS = 40


class Layer(NamedTuple):
    title: str
    pieces: Sequence[Wireframe]  # each in a colour
    whole: Sequence[Wireframe] = ()  # in grey
    names: Sequence[str] = ()  # of the pieces
    tint: int = 22  # the opacity of each solid piece's silhouette, from 0 to 255


def collider_layer(model: Model) -> Layer:
    """Strongly tinted, so that a doorway which one of them shuts is plain to see."""
    return _of_largest("colliders", list(map(wireframe, model.colliders or [])))._replace(tint=72)


def volume_kinds(model: Model) -> list[str]:
    """Those that the model has, the tightest first. Every model has the last two."""
    return [kind for kind in (*VOLUMES, "box", "sphere") if volumes_of(model.geometries[0], kind)]


def volume_layer(model: Model, kind: str) -> Layer:
    geometries = model.geometries
    if len(geometries) > _MAX_SHAPES:
        geometries = sorted(geometries, key=lambda geometry: -geometry.sphere.radius)[:_MAX_SHAPES]
    pieces = _distinct(wire for geometry in geometries for wire in _volumes(geometry, kind))
    whole = list(map(wireframe, volumes_of(model, kind))) if len(model.geometries) > 1 else []
    return Layer(_title(kind, len(geometries), len(model.geometries)), pieces, whole)


def clip_layer(model: Model, rest: Box3) -> Layer:
    """The clips that reach farthest from the box at rest, as many as there are colours, inside the box of them all."""

    def reach(box: Box3) -> float:
        return float(np.max([np.subtract(rest.min, box.min), np.subtract(box.max, rest.max)]))

    clips = sorted(model.clips or [], key=lambda clip: -reach(clip.box))
    shown = clips[: len(PIECES)]
    return Layer(
        "clips" if len(shown) == len(clips) else f"clips: the {len(shown)} of {len(clips):,} that reach farthest",
        [wireframe(clip.box) for clip in shown],
        [wireframe(model.animated_box)] if model.animated_box else [],
        list(map(clip_title, shown)),
    )


def clip_title(clip: Clip) -> str:
    return f"{clip.name[:_MAX_LETTERS] or '(no name)'}, {clip.seconds:.3g} s"


def bone_layers(model: Model) -> tuple[Layer, Layer]:
    """The hit capsules, and the boxes."""
    bones = model.bones or []
    capsules = [placed(wireframe(bone.capsule), bone.transform) for bone in bones if bone.capsule]
    boxes = [placed(wireframe(bone.box), bone.transform) for bone in bones]
    return _of_largest("bone capsules", capsules), _of_largest("bone boxes", boxes)


def _volumes(geometry: Geometry, kind: str) -> list[Wireframe]:
    wires = list(map(wireframe, volumes_of(geometry, kind)))
    if kind == "local_box" and geometry.transform:
        return [placed(wire, geometry.transform) for wire in wires]
    return wires


def _of_largest(title: str, wires: list[Wireframe]) -> Layer:
    shown = wires if len(wires) <= _MAX_SHAPES else sorted(wires, key=lambda wire: -wire.size)[:_MAX_SHAPES]
    return Layer(_title(title, len(shown), len(wires)), _distinct(shown))


def _distinct(wires: Iterable[Wireframe]) -> list[Wireframe]:
    """Shapes that coincide, as those of nodes left at the origin do, are drawn and measured once."""
    return list({(wire.points.tobytes(), wire.edges.tobytes(), wire.radius): wire for wire in wires}.values())


def _title(title: str, shown: int, count: int) -> str:
    return title if shown == count else f"{title} (the largest {shown:,} of {count:,})"
