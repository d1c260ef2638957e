"""Describes a sprite's record for `show` and for the log."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, starmap

import msgspec

from assetproc.kinds.kind import Report, Row
from assetproc.kinds.wording import counted, exact_point, extent, short_number, short_point
from assetproc.sidecar.sprites import Box2, Frame, Shape, Sprite


def summary(sprite: Sprite) -> str:
    return f"{extent(sprite.size)}, {counted(len(sprite.frames), 'frame')}"


def log_lines(sprite: Sprite) -> Iterator[str]:
    for frame in sprite.frames:
        yield f"Frame {frame.name} {_logged_shape(frame)}"
        for name, shape in frame.shapes.items():
            yield f"Shape {name} of frame {frame.name} {_logged_shape(shape)}"


def _logged_shape(shape: Shape) -> str:
    rings = [outline.outer for outline in shape.outlines] if shape.outlines else shape.polygons
    vertices = "; ".join(" ".join(map(exact_point, ring)) for ring in rings) or "none"
    return f"by {shape.method}, vertices = {vertices}"


def tables(sprite: Sprite) -> Report:
    yield f"{sprite.source}: sprite, {summary(sprite)}"
    yield [_frame(index, frame) for index, frame in enumerate(sprite.frames)]
    for tag in sprite.tags or ():
        direction = "" if tag.direction == "forward" else f", {tag.direction}"
        yield f"Tag {tag.name}: frames {tag.first} to {tag.last}{direction}"
    if named := _named_shapes(sprite.frames):
        yield ""
        yield named


def _frame(index: int, frame: Frame) -> Row:
    return {
        "#": str(index),
        "Frame": frame.name,
        "Size": extent(frame.size),
        "ms": "" if frame.duration_ms is None else str(frame.duration_ms),
        "Origin": short_point(frame.origin),
    } | shape_row(frame)


def _named_shapes(frames: list[Frame]) -> list[Row]:
    """Return rows for the named shapes and the slices. Frames in which a shape is the same share one row."""
    uses = defaultdict(list)
    for index, frame in enumerate(frames):
        for name, shape in frame.shapes.items():
            uses[name, tuple(shape_row(shape).items())].append(index)
        for name, box in (frame.slices or {}).items():
            uses[name, (("Method", "slice"), ("Box", _corners(box)))].append(index)
    return [
        {"Shape": name, "Frames": _ranges(indices), **dict(cells)}
        for (name, cells), indices in sorted(uses.items(), key=lambda use: use[0][0])
    ]


def _ranges(indices: list[int]) -> str:
    """Write frame indices as the `frames` of a rule does, such as "0-3, 7"."""
    runs = ([index for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def shape_row(shape: Shape) -> Row:
    if not shape.box:
        return {"Box": "empty"}
    physics = msgspec.to_builtins(shape.physics) or {}
    return {
        "Method": shape.method,
        "Pieces": str(len(shape.polygons)),
        "Vertices": str(sum(map(len, shape.polygons))),
        "Area": short_number(shape.area),
        "Box": _corners(shape.box),
        "Physics": ", ".join(starmap(_physics_key, physics.items())),
    }


def _physics_key(key: str, value: float) -> str:
    return key if value is True else f"{key} {value}".lower().removesuffix(".0")


def _corners(box: Box2) -> str:
    return f"{short_point(box.min)} to {short_point(box.max)}"
