"""The check.* rules. Each takes the setting's value, and says what is wrong or nothing."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.engines.node_names import role_of
from assetproc.files.sources import Sources
from assetproc.pipeline.measure import Measured
from assetproc.process import Job
from assetproc.settings import Settings
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Model
from assetproc.sidecar.sprites import Shape, Sprite


def broken_rules(measured: Measured) -> list[Diagnostic]:
    """All but check.watertight, for which the record is not enough."""
    settings = measured.asset.settings
    found = []
    for key, (subject, rule) in _RULES.items():
        if is_on(key, settings):
            target = measured if subject is Measured else measured.record
            if isinstance(target, subject) and (fault := rule(target, getattr(settings.check, key))):
                found.append(broken(key, fault))
    return found


def is_on(key: str, settings: Settings) -> bool:
    value = getattr(settings.check, key)
    return value is not False and value != () and key.replace("_", "-") not in settings.ignore


def broken(key: str, fault: str) -> Diagnostic:
    return error(Code(key.replace("_", "-")), f"{fault}, or change check.{key}")


def holes_in(job: Job) -> str | None:
    """For check.watertight. This reads the model again, so it runs in a worker."""
    from assetproc.kinds.model.colliders.meshes import open_edges
    from assetproc.kinds.model.scene import read_scene

    assert isinstance(job.settings, ModelSettings)
    holes = open_edges(read_scene(Sources(job.path), job.settings))
    return holes and f"{holes}; close the holes"


def _max_file_kb(measured: Measured, limit: float) -> str | None:
    size = measured.input_files[0].size / 1024
    return f"the file is {size:.1f} KB, over {limit:g}; make it smaller" if size > limit else None


def _name_pattern(measured: Measured, pattern: str) -> str | None:
    matches = re.fullmatch(pattern, measured.record.source)
    return None if matches else f"the whole file name must match '{pattern}'; rename it"


def _max_image_size(sprite: Sprite, limit: int) -> str | None:
    width, height = sprite.size
    return f"the image is {width}x{height}, over {limit} a side; scale it down" if max(width, height) > limit else None


def _power_of_two(sprite: Sprite, _: bool) -> str | None:
    width, height = sprite.size
    is_power = width.bit_count() == height.bit_count() == 1
    return None if is_power else f"the image is {width}x{height}, not powers of two; pad or scale it"


def _require_markers(sprite: Sprite, _: bool) -> str | None:
    frame = next((f for f in sprite.frames if f.polygons and f.method not in ("markers", "given")), None)
    return f"frame '{frame.name}' has no ring of markers; draw one" if frame else None


def _require_convex(sprite: Sprite, _: bool) -> str | None:
    for label, shape in _shapes(sprite):
        if not (len(shape.polygons) < 2 if shape.convex is None else shape.convex):
            return f"{label} is concave; remove its dents"
    return None


def _max_polygons(sprite: Sprite, limit: int) -> str | None:
    label, shape = max(_shapes(sprite), key=lambda labelled: len(labelled[1].polygons))
    fault = f"{label} has {len(shape.polygons)} polygons, over {limit}"
    return f"{fault}; use fewer markers or set sprite.polygon_budget" if len(shape.polygons) > limit else None


def _shapes(sprite: Sprite) -> Iterator[tuple[str, Shape]]:
    for frame in sprite.frames:
        yield f"the shape of frame '{frame.name}'", frame
        yield from ((f"shape '{name}' of frame '{frame.name}'", shape) for name, shape in frame.shapes.items())


def _require_shapes(sprite: Sprite, names: tuple[str, ...]) -> str | None:
    present = {name: None for frame in sprite.frames for name in frame.shapes}
    absent = next((name for name in names if name not in present), None)
    others = f" (there are {', '.join(map(repr, present))})" if present else ""
    return None if absent is None else f"no frame has a shape '{absent}'{others}; draw it or set sprite.shapes.{absent}"


def _max_triangles(model: Model, limit: int) -> str | None:
    return f"the model has {model.triangles} triangles, over {limit}; simplify it" if model.triangles > limit else None


def _max_geometries(model: Model, limit: int) -> str | None:
    count = len(model.geometries)
    return f"the model has {count} geometries, over {limit}; merge meshes or materials" if count > limit else None


def _min_extent(model: Model, limit: float) -> str | None:
    extent = _extent(model)
    return f"the model's longest side is {extent:g}, under {limit:g}; check its units" if extent < limit else None


def _max_extent(model: Model, limit: float) -> str | None:
    extent = _extent(model)
    return f"the model's longest side is {extent:g}, over {limit:g}; check its units" if extent > limit else None


def _require_collider(model: Model, _: bool) -> str | None:
    if any(collider.authored for collider in model.colliders or ()):
        return None
    if any(role_of(geometry.path).shape for geometry in model.geometries):
        return None
    return "no node is named as a collider; model one, with a name such as UCX_Crate or Crate-colonly"


def _max_collider_gap(model: Model, limit: float) -> str | None:
    if model.collider_gap is None:
        return "the model has no colliders to judge; set model.collider" if model.geometries else None
    fault = f"its colliders hold air {model.collider_gap:g} from the mesh, over {limit:g}"
    return f"{fault}; lower model.tolerance or raise model.max_parts" if model.collider_gap > limit else None


def _max_clip_reach(measured: Measured, limit: float) -> str | None:
    model = measured.record
    if not isinstance(model, Model) or not model.box:
        return None
    if not measured.asset.settings.model.clips:
        return 'its clips are not measured; set model.clips = ["*"]'
    if model.clips is None:
        return "its animation is not read; export it as glTF or FBX"
    diagonal = math.dist(model.box.min, model.box.max)
    reach, name = max(((_overhang(clip.box, model.box), clip.name) for clip in model.clips), default=(0, ""))
    if not diagonal or reach <= limit * diagonal:
        return None
    fault = f"clip '{name}' strays {reach / diagonal:.3g} diagonals from the rest box, over {limit:g}"
    return f"{fault}; export it without root motion"


def _overhang(box: Box3, rest: Box3) -> float:
    """How far the side that sticks out most does so."""
    return max(max(rest.min[axis] - box.min[axis], box.max[axis] - rest.max[axis]) for axis in range(3))


def _extent(model: Model) -> float:
    """To six figures, so that a side of exactly the limit does not break it by a 32-bit rounding."""
    sides = [high - low for low, high in zip(model.box.min, model.box.max, strict=True)] if model.box else [0]
    return float(f"{max(sides):.6g}")


# By setting: what the rule looks at, and the rule.
_RULES: dict[str, tuple[type, Callable[[Any, Any], str | None]]] = {
    "max_file_kb": (Measured, _max_file_kb),
    "name_pattern": (Measured, _name_pattern),
    "max_image_size": (Sprite, _max_image_size),
    "power_of_two": (Sprite, _power_of_two),
    "require_markers": (Sprite, _require_markers),
    "require_convex": (Sprite, _require_convex),
    "max_polygons": (Sprite, _max_polygons),
    "require_shapes": (Sprite, _require_shapes),
    "max_triangles": (Model, _max_triangles),
    "max_geometries": (Model, _max_geometries),
    "min_extent": (Model, _min_extent),
    "max_extent": (Model, _max_extent),
    "require_collider": (Model, _require_collider),
    "max_collider_gap": (Model, _max_collider_gap),
    "max_clip_reach": (Measured, _max_clip_reach),
}
