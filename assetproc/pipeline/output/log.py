"""The log: one unbroken block of time-stamped lines for each asset."""

import os
import sys
import time
from collections.abc import Iterator, Sequence

from assetproc.diagnostics import Diagnostic, printable
from assetproc.sidecar.models import Box3, Model
from assetproc.sidecar.sprites import Shape, Sprite


def log_block(path: str, record: Sprite | Model | None, diagnostics: list[Diagnostic]) -> str:
    lines = [
        f"Process started for {path}",
        *(_model_lines(record) if isinstance(record, Model) else _sprite_lines(record) if record else ()),
        *(f"{diagnostic.severity} {diagnostic.code}: {diagnostic.message}" for diagnostic in diagnostics),
        f"Process completed for {path}",
    ]
    now = time.strftime("%Y-%m-%d %H:%M:%S")
    return "".join(f"{now} {printable(line)}\n" for line in lines)


def append_blocks(path: str, blocks: list[str]) -> None:
    """In one write, so that the blocks of builds that share the log never interleave."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "ab") as file:
        if sys.platform == "win32":  # there an append is a seek and then a write; closing the file unlocks it
            import msvcrt

            file.seek(2**31 - 2)  # a byte far past the end, so that readers are not locked out
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        file.write("".join(blocks).encode())


def _model_lines(model: Model) -> Iterator[str]:
    for geometry in model.geometries:
        yield f"BoundingBox created {_box(geometry.box)}"
    for collider in model.colliders or ():
        yield f"Collider {collider.type} for {'the whole model' if collider.node is None else collider.node}"
    if model.collider_gap is not None:
        yield f"Collider gap = {model.collider_gap:g}"
    for clip in model.clips or ():
        yield f"Clip {clip.name} of {clip.seconds:g} seconds, {_box(clip.box)}"
    for bone in model.bones or ():
        yield f"Bone {bone.name}, {_box(bone.box)}"


def _sprite_lines(sprite: Sprite) -> Iterator[str]:
    for frame in sprite.frames:
        yield f"Frame {frame.name} {_shape(frame)}"
        for name, shape in frame.shapes.items():
            yield f"Shape {name} of frame {frame.name} {_shape(shape)}"


def _shape(shape: Shape) -> str:
    rings = [outline.outer for outline in shape.outlines] if shape.outlines else shape.polygons
    vertices = "; ".join(" ".join(map(_point, ring)) for ring in rings) or "none"
    return f"by {shape.primitive or shape.method}, vertices = {vertices}"


def _box(box: Box3) -> str:
    return f"min = {_point(box.min)}, max = {_point(box.max)}"


def _point(coordinates: Sequence[float]) -> str:
    return "(" + ", ".join(str(value).removesuffix(".0") for value in coordinates) + ")"
