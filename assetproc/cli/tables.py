"""A record as a table: a row for each frame, named shape, geometry, collider, clip, bone or asset."""

import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, starmap

import msgspec
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table
from rich.text import Text

from assetproc.diagnostics import printable
from assetproc.sidecar.models import (
    Bone,
    Box3,
    BoxCollider,
    Capsule,
    CapsuleCollider,
    Collider,
    Geometry,
    Hull,
    HullCollider,
    MeshCollider,
    Model,
    OrientedBox,
    Sphere,
    SphereCollider,
)
from assetproc.sidecar.records import Bundle
from assetproc.sidecar.sprites import Box2, Frame, Shape, Sprite
from assetproc.sidecar.volumes import VOLUMES, VolumeRecord, volumes_of

_NUMERIC = ("#", "ms", "Pieces", "Vertices", "Area", "Triangles", "Radius", "parts", "Seconds", "Parent")
_WHOLE = "all"
_NAMES = ("Frame", "Shape", "Node", "Material", "Clip", "Bone", "Asset")
_NO_LIMIT = 10_000  # columns; a pipe has no width, and whatever reads it wants each row on one line


_Row = dict[str, str]  # by heading


def print_table(record: Sprite | Model | Bundle) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _NO_LIMIT
    match record:
        case Sprite():
            parts = _sprite(record)
        case Model():
            parts = _model(record)
        case Bundle():
            parts = _bundle(record)
    for part in parts:
        if isinstance(part, Text):
            console.print(part, soft_wrap=True)
        elif part:
            console.print(_table(part))


def _table(rows: list[_Row]) -> Table:
    """Without the columns that have nothing in them."""
    headings = [heading for heading in max(rows, key=len) if any(row.get(heading) for row in rows)]
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in headings:
        style = "cyan" if heading in _NAMES else ""
        table.add_column(heading, justify="right" if heading in _NUMERIC else "left", overflow="fold", style=style)
    for row in rows:
        cells = (_text(row.get(heading, "")) for heading in headings)
        table.add_row(*cells, style="bold" if row.get("#") == _WHOLE else "")
    return table


def _text(text: str, style: str = "") -> Text:
    """As a Text, in which rich looks for neither markup nor emoji codes."""
    return Text(printable(text), style)


def _sprite(sprite: Sprite) -> Iterator[Text | list[_Row]]:
    yield _text(f"{sprite.source}: sprite, {_summary(sprite)}", "bold")
    yield [_frame(index, frame) for index, frame in enumerate(sprite.frames)]
    for tag in sprite.tags or ():
        direction = "" if tag.direction == "forward" else f", {tag.direction}"
        yield _text(f"Tag {tag.name}: frames {tag.first} to {tag.last}{direction}")
    if named := _named_shapes(sprite.frames):
        yield _text("")
        yield named


def _frame(index: int, frame: Frame) -> _Row:
    return {
        "#": str(index),
        "Frame": frame.name,
        "Size": _extent(frame.size),
        "ms": "" if frame.duration_ms is None else str(frame.duration_ms),
        "Origin": _point(frame.origin),
    } | _shape(frame)


def _named_shapes(frames: list[Frame]) -> list[_Row]:
    """And the slices. Frames in which one reads the same share a row."""
    uses = defaultdict(list)
    for index, frame in enumerate(frames):
        for name, shape in frame.shapes.items():
            uses[name, tuple(_shape(shape).items())].append(index)
        for name, box in (frame.slices or {}).items():
            uses[name, (("Method", "slice"), ("Box", _corners(box)))].append(index)
    return [
        {"Shape": name, "Frames": _ranges(indices), **dict(cells)}
        for (name, cells), indices in sorted(uses.items(), key=lambda use: use[0][0])
    ]


def _ranges(indices: list[int]) -> str:
    """As a rule's `frames` has them: 0-3, 7."""
    runs = ([index for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _shape(shape: Shape) -> _Row:
    if not shape.box:  # its method would mislead, since a sidecar writes "none" as an empty hull
        return {"Box": "empty"}
    physics = msgspec.to_builtins(shape.physics) or {}
    return {
        "Method": shape.primitive or shape.method,
        "Pieces": str(len(shape.polygons)),
        "Vertices": str(sum(map(len, shape.polygons))),
        "Area": _number(shape.area),
        "Box": _corners(shape.box),
        "Physics": ", ".join(starmap(_physics_key, physics.items())),
    }


def _physics_key(key: str, value: float) -> str:
    return key if value is True else f"{key} {value}".lower().removesuffix(".0")


def _corners(box: Box2) -> str:
    return f"{_point(box.min)} to {_point(box.max)}"


def _model(model: Model) -> Iterator[Text | list[_Row]]:
    yield _text(f"{model.source}: model, {_summary(model)}, pose {model.pose}", "bold")
    owners: list[tuple[_Row, Geometry | Model]] = [
        ({"#": str(index), "Node": geometry.node}, geometry) for index, geometry in enumerate(model.geometries)
    ]
    if len(owners) > 1:
        owners.append(({"#": _WHOLE}, model))
    yield [names | _bounds(owner) for names, owner in owners]
    if any(any(_volumes(geometry).values()) for geometry in model.geometries):
        yield _text("")
        yield [names | volumes for names, owner in owners if any((volumes := _volumes(owner)).values())]
    if model.colliders is not None:
        yield _text("")
        yield _text(
            f"{_counted(len(model.colliders), 'collider', 'colliders')}, gap {_number(model.collider_gap or 0)}"
        )
        yield [_collider(index, collider) for index, collider in enumerate(model.colliders)]
    if model.clips:
        yield _text("")
        yield [{"Clip": clip.name or '""', "Seconds": _number(clip.seconds)} | _box(clip.box) for clip in model.clips]
    if model.bones:
        yield _text("")
        yield [_bone(index, bone) for index, bone in enumerate(model.bones)]


def _collider(index: int, collider: Collider) -> _Row:
    return {
        "#": str(index),
        "Collider": collider.type,
        "Node": _WHOLE if collider.node is None else collider.node,
        "Size": _size(collider),
        "By": "artist" if collider.authored else "",
    }


def _bone(index: int, bone: Bone) -> _Row:
    names = {"#": str(index), "Bone": bone.name, "Parent": "" if bone.parent is None else str(bone.parent)}
    return names | _box(bone.box) | {"Capsule": _size(bone.capsule) if bone.capsule else ""}


def _box(box: Box3 | None) -> _Row:
    return {"Box min": _point(box.min) if box else "", "Box max": _point(box.max) if box else ""}


def _bounds(owner: Geometry | Model) -> _Row:
    return {
        "Material": owner.material or "" if isinstance(owner, Geometry) else "",
        "Triangles": f"{owner.triangles:,}",
        **_box(owner.box),
        "Radius": _number(owner.sphere.radius) if owner.sphere else "",
    }


def _volumes(owner: Geometry | Model) -> _Row:
    found = {name: volumes_of(owner, name) for name in reversed(VOLUMES)}
    return {
        name: "" if not each else str(len(each)) if name == "parts" else _size(each[0]) for name, each in found.items()
    }


def _size(volume: VolumeRecord | Collider) -> str:
    match volume:
        case Sphere() | SphereCollider():
            return f"r {_number(volume.radius)}"
        case OrientedBox() | BoxCollider():
            return _extent(2 * half for half in volume.half_extents)
        case Capsule() | CapsuleCollider():
            return f"r {_number(volume.radius)}, axis {_number(math.dist(volume.a, volume.b))}"
        case Box3():
            return _extent(map(operator.sub, volume.max, volume.min))
        case Hull() | HullCollider():
            return f"{len(volume.vertices)} vertices"
        case MeshCollider():
            return _counted(len(volume.triangles), "triangle", "triangles")


def _bundle(bundle: Bundle) -> Iterator[Text | list[_Row]]:
    yield _text(f"Bundle of {_counted(len(bundle.assets), 'asset', 'assets')}", "bold")
    yield [{"Asset": path, "Kind": record.kind, "Holds": _summary(record)} for path, record in bundle.assets.items()]


def _summary(record: Sprite | Model) -> str:
    if isinstance(record, Sprite):
        return f"{_extent(record.size)}, {_counted(len(record.frames), 'frame', 'frames')}"
    geometries = _counted(len(record.geometries), "geometry", "geometries")
    return f"{geometries}, {_counted(record.triangles, 'triangle', 'triangles')}"


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _point(coordinates: Sequence[float]) -> str:
    # What a turn leaves of a zero, such as 4e-17, is noise beside the other coordinates.
    noise = 1e-7 * max(map(abs, coordinates))
    return ", ".join(_number(value if abs(value) > noise else 0) for value in coordinates)


def _extent(sides: Iterable[float]) -> str:
    return "x".join(map(_number, sides))


def _number(value: float) -> str:
    """Four significant digits, but every digit of a whole part."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"
