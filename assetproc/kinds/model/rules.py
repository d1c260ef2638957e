"""The rules that `check` applies to models. Each returns what is wrong, or None."""

import math

from msgspec.structs import replace

from assetproc.files.sources import Sources
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import FileRule, Rule
from assetproc.kinds.wording import short_point
from assetproc.settings import Settings
from assetproc.sidecar.models import Box3, MeshCollider, Model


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


def _max_colliders(model: Model, limit: int, settings: Settings) -> str | None:
    count = len(model.colliders or ())
    remedy = 'set model.collider = "none" for some nodes, raise model.tolerance or lower model.max_parts'
    return f"the model has {count} colliders, over {limit}; {remedy}" if count > limit else _lacks_colliders(model)


def _max_collider_triangles(model: Model, limit: int, settings: Settings) -> str | None:
    meshes = [(len(each.triangles), each.node) for each in model.colliders or () if isinstance(each, MeshCollider)]
    if (count := sum(triangles for triangles, _ in meshes)) <= limit:
        return _lacks_colliders(model)
    most, node = max(meshes, key=lambda mesh: mesh[0])
    problem = f"its mesh colliders have {count} triangles, over {limit}, and the largest is {node!r} with {most}"
    return f"{problem}; model a simpler collider, or set a convex model.collider for some nodes"


def _lacks_colliders(model: Model) -> str | None:
    is_lacking = model.colliders is None and model.geometries
    return "the model has no colliders to judge; set model.collider" if is_lacking else None


def _max_collider_gap(model: Model, limit: float, settings: Settings) -> str | None:
    if model.collider_gap is None:
        return _lacks_colliders(model)
    where = f" at ({short_point(model.collider_gap_at)})" if model.collider_gap_at else ""
    problem = f"its colliders stand {model.collider_gap:g} off the mesh{where}, which is over the limit of {limit:g}"
    return f"{problem}; lower model.tolerance or raise model.max_parts" if model.collider_gap > limit else None


def _max_clip_reach(model: Model, limit: float, settings: Settings) -> str | None:
    if not model.box:
        return None
    if not (settings.model.clips or settings.model.clips_from):
        return 'its clips are not measured; set model.clips = ["*"]'
    if model.clips is None:
        return "its animation is not read; export it as glTF or FBX"
    diagonal = math.dist(model.box.min, model.box.max)
    reach, name = max(((_overhang(clip.box, model.box), clip.name) for clip in model.clips), default=(0, ""))
    if not diagonal or reach <= limit * diagonal:
        return None
    problem = f"clip '{name}' strays {reach / diagonal:.3g} diagonals from the rest box, over {limit:g}"
    return f"{problem}; export it without root motion"


def _overhang(box: Box3, rest: Box3) -> float:
    """Return the greatest distance by which a side of the box passes the same side of the rest box."""
    return max(max(rest.min[axis] - box.min[axis], box.max[axis] - rest.max[axis]) for axis in range(3))


def _extent(model: Model) -> float:
    """Return the box's longest side to six figures, so that 32-bit rounding cannot push it past a limit."""
    sides = [high - low for low, high in zip(model.box.min, model.box.max, strict=True)] if model.box else [0]
    return float(f"{max(sides):.6g}")


def _require_collider(spec: AssetSpec) -> str | None:
    """Look in the file itself, because a sidecar shows an artist's colliders only if the settings use them."""
    from assetproc.kinds.model.colliders.nodes import mesh_nodes, stated_nodes
    from assetproc.kinds.model.scene import read_scene

    scene = read_scene(Sources(spec.path), replace(spec.settings, collider="static", authored=True, clips=()))
    if any(node.role.shape for node in [*mesh_nodes(scene), *stated_nodes(scene)]):
        return None
    return "no node is named as a collider; model one, with a name such as UCX_Crate or Crate-colonly"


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
    "max_colliders": _max_colliders,
    "max_collider_triangles": _max_collider_triangles,
    "max_collider_gap": _max_collider_gap,
    "max_clip_reach": _max_clip_reach,
}
FILE_RULES: dict[str, FileRule] = {"require_collider": _require_collider, "watertight": _watertight}
