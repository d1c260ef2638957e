"""The rules that `check` applies to models. Each returns what is wrong, or None."""

import math

from assetproc.engines.node_names import role_of
from assetproc.files.sources import Sources
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import FileRule, Rule
from assetproc.settings import Settings
from assetproc.sidecar.models import Box3, Model


def _max_triangles(model: Model, limit: int, settings: Settings) -> str | None:
    return f"the model has {model.triangles} triangles, over {limit}; simplify it" if model.triangles > limit else None


def _max_geometries(model: Model, limit: int, settings: Settings) -> str | None:
    count = len(model.geometries)
    return f"the model has {count} geometries, over {limit}; merge meshes or materials" if count > limit else None


def _min_extent(model: Model, limit: float, settings: Settings) -> str | None:
    extent = _extent(model)
    return f"the model's longest side is {extent:g}, under {limit:g}; check its units" if extent < limit else None


def _max_extent(model: Model, limit: float, settings: Settings) -> str | None:
    extent = _extent(model)
    return f"the model's longest side is {extent:g}, over {limit:g}; check its units" if extent > limit else None


def _require_collider(model: Model, is_on: bool, settings: Settings) -> str | None:
    if any(collider.authored for collider in model.colliders or ()):
        return None
    if any(role_of(geometry.path).shape for geometry in model.geometries):
        return None
    return "no node is named as a collider; model one, with a name such as UCX_Crate or Crate-colonly"


def _max_collider_gap(model: Model, limit: float, settings: Settings) -> str | None:
    if model.collider_gap is None:
        return "the model has no colliders to judge; set model.collider" if model.geometries else None
    fault = f"its colliders hold air {model.collider_gap:g} from the mesh, over {limit:g}"
    return f"{fault}; lower model.tolerance or raise model.max_parts" if model.collider_gap > limit else None


def _max_clip_reach(model: Model, limit: float, settings: Settings) -> str | None:
    if not model.box:
        return None
    if not settings.model.clips:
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
    """Return the greatest distance by which a side of the box passes the same side of the rest box."""
    return max(max(rest.min[axis] - box.min[axis], box.max[axis] - rest.max[axis]) for axis in range(3))


def _extent(model: Model) -> float:
    """Return the box's longest side to six figures, so that 32-bit rounding cannot push it past a limit."""
    sides = [high - low for low, high in zip(model.box.min, model.box.max, strict=True)] if model.box else [0]
    return float(f"{max(sides):.6g}")


def _watertight(spec: AssetSpec) -> str | None:
    # Only a worker runs this, so only a worker imports numpy.
    from assetproc.kinds.model.colliders.meshes import open_edges
    from assetproc.kinds.model.scene import read_scene

    holes = open_edges(read_scene(Sources(spec.path), spec.settings))
    return holes and f"{holes}; close the holes"


RULES: dict[str, Rule] = {
    "max_triangles": _max_triangles,
    "max_geometries": _max_geometries,
    "min_extent": _min_extent,
    "max_extent": _max_extent,
    "require_collider": _require_collider,
    "max_collider_gap": _max_collider_gap,
    "max_clip_reach": _max_clip_reach,
}
FILE_RULES: dict[str, FileRule] = {"watertight": _watertight}
