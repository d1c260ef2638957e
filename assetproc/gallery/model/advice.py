"""Works out why a model's shapes are loose, and which settings to advise. One that may not help is tried first."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assetproc.diagnostics import AssetError
from assetproc.engines.node_names import role_of
from assetproc.gallery.figures import TIGHT, Advice
from assetproc.gallery.model.layers import volume_kinds
from assetproc.gallery.model.rating import Rater, Rating
from assetproc.kinds.model.colliders.choice import add_colliders
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.model.volumes import add_volumes
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Model
from assetproc.sidecar.volumes import VOLUMES, Volume

_STATIC = {"model.collider": "static"}  # This always helps, because its last resort is the mesh itself.
_MAX_PARTS = 256
_WORTHWHILE = 0.8  # A setting is advised only if it shrinks the gap to this share, or less.
# A trial on a larger model than this would take too long.
_MAX_TRIANGLES = 20_000
_MAX_GEOMETRIES = 64


def model_advice(model: Model, scene: Scene, settings: ModelSettings, rater: Rater, now: Rating) -> Iterator[Advice]:
    """Yield the advice for a loose model. We cannot know whether it moves, so there may be advice for both cases."""

    def trial(**values: Any) -> Rating:
        tried = replace(settings, **values)
        if model.triangles > _MAX_TRIANGLES or len(model.geometries) > _MAX_GEOMETRIES:
            return now
        try:
            if "volumes" in values:
                return rater.rate(add_volumes(model, scene.meshes, tried)) or now
            return rater.rate(add_colliders(model, scene, tried)[0]) or now
        except AssetError:
            return now

    if not any(role_of(mesh.path).is_art for mesh in scene.meshes):
        yield Advice("Every node's name marks it as invisible, so no collider can be fitted. Rename the visible nodes.")
        return
    kind = volume_kinds(model)[0]
    tighter: tuple[Volume, ...] = ("obb", "hull")
    for volume in () if model.colliders else tighter:
        if (kind == "box" or VOLUMES.index(volume) < VOLUMES.index(kind)) and trial(volumes=(volume,)).fit >= TIGHT:
            text = f"Much of its {kind} is empty. A {'rotated box' if volume == 'obb' else 'convex hull'} fits well:"
            yield Advice(text, {"model.volumes": [*settings.volumes, volume]})
            return

    cause, values = _for_a_prop(model, settings, kind)
    if values and trial(**values).gap <= _WORTHWHILE * now.gap:
        yield Advice(f"{cause} If physics moves it:", {f"model.{key}": value for key, value in values.items()})
        cause = ""
    if settings.collider != "static":
        yield Advice(f"{cause} If it never moves:".lstrip(), _STATIC)


def _for_a_prop(model: Model, settings: ModelSettings, kind: str) -> tuple[str, dict[str, Any]]:
    """Return the cause of the gap, and the settings that might give a moving body tighter colliders."""
    if not model.colliders:
        return f"Much of its {kind} is empty.", {"collider": "dynamic"}
    if settings.collider == "character":
        return "A character's capsule is meant to be loose.", {"collider": "dynamic"}
    if settings.collider not in ("dynamic", "parts"):
        return f"Much of its {settings.collider} is empty.", {"collider": "dynamic"}
    if len(model.colliders) < settings.max_parts or settings.max_parts == _MAX_PARTS:
        return "Convex colliders come no closer to this mesh.", {}
    more = min(max(8, 2 * settings.max_parts), _MAX_PARTS)
    return f"This mesh needs more colliders than its limit of {settings.max_parts}.", {"max_parts": more}
