"""Why a model's shapes are loose, and the settings to try. Where one is not sure to help, it is tried first."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assetproc.diagnostics import AssetError
from assetproc.engines.node_names import role_of
from assetproc.gallery.figures import TIGHT, Advice
from assetproc.gallery.model.layers import volume_kinds
from assetproc.gallery.model.rating import Judge, Rating
from assetproc.kinds.model.colliders.choice import add_colliders
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.model.volumes import add_volumes
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Model
from assetproc.sidecar.volumes import VOLUMES, Volume

_STATIC = {"model.collider": "static"}  # it is sure to help, since it falls back on the very triangles
_MAX_PARTS = 256
_WORTHWHILE = 0.8  # of the gap, which a trial must leave at most
# Beyond these a trial would take long.
_MAX_TRIANGLES = 20_000
_MAX_GEOMETRIES = 64


def model_advice(model: Model, scene: Scene, settings: ModelSettings, judge: Judge, now: Rating) -> Iterator[Advice]:
    """For a loose model. It may be scenery or a prop, so there may be one for each."""

    def trial(**values: Any) -> Rating:
        tried = replace(settings, **values)
        if model.triangles > _MAX_TRIANGLES or len(model.geometries) > _MAX_GEOMETRIES:
            return now
        try:
            if "volumes" in values:
                return judge.rate(add_volumes(model, scene.meshes, tried)) or now
            return judge.rate(add_colliders(model, scene, tried)[0]) or now
        except AssetError:
            return now

    if not any(role_of(mesh.path).is_art for mesh in scene.meshes):
        yield Advice("By its name no node is art, so no collider can be fitted. Rename those that are.")
        return
    kind = volume_kinds(model)[0]
    tighter: tuple[Volume, ...] = ("obb", "hull")
    for volume in () if model.colliders else tighter:
        if (kind == "box" or VOLUMES.index(volume) < VOLUMES.index(kind)) and trial(volumes=(volume,)).fit >= TIGHT:
            cure = "A box that is turned to the mesh" if volume == "obb" else "A convex hull"
            yield Advice(
                f"There is much air in its {kind}. {cure} fits:", {"model.volumes": [*settings.volumes, volume]}
            )
            return

    cause, values = _for_a_prop(model, settings, kind)
    if values and trial(**values).gap <= _WORTHWHILE * now.gap:
        yield Advice(f"{cause} If physics moves it:", {f"model.{key}": value for key, value in values.items()})
        cause = ""
    if settings.collider != "static":
        yield Advice(f"{cause} If it never moves:".lstrip(), _STATIC)


def _for_a_prop(model: Model, settings: ModelSettings, kind: str) -> tuple[str, dict[str, Any]]:
    """The cause, and the settings that may give tighter convex colliders."""
    if not model.colliders:
        return f"There is much air in its {kind}.", {"collider": "dynamic"}
    if settings.collider == "character":
        return "A character's capsule is meant to be loose.", {"collider": "dynamic"}
    if settings.collider not in ("dynamic", "parts"):
        return f"One {settings.collider} leaves much air.", {"collider": "dynamic"}
    if len(model.colliders) < settings.max_parts or settings.max_parts == _MAX_PARTS:
        return "Convex colliders come no closer to this mesh.", {}
    more = min(max(8, 2 * settings.max_parts), _MAX_PARTS)
    return f"A budget of {settings.max_parts} is too few colliders for this mesh.", {"max_parts": more}
